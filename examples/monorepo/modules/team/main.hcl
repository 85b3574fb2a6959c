variable "name" {
  type = string
}

variable "cluster" {}

variable "topics" {
  type = map(object({
    partitions     = number
    retention_days = optional(number, 7)
    consumer       = optional(string)
  }))
}

variable "partition_scale" {
  type = number
}

variable "provisioned" {
  type = bool
}

topic "all" {
  for_each = var.topics

  name       = "${var.name}.${each.key}"
  cluster    = var.cluster
  partitions = each.value.partitions * var.partition_scale
  configs    = { "retention.ms" = each.value.retention_days * 24 * 60 * 60 * 1000 }
}

esm "consumer" {
  for_each = { for key, topic in var.topics : key => topic if topic.consumer != null }

  function          = each.value.consumer
  topic             = topic.all[each.key]
  starting_position = "TRIM_HORIZON"

  dynamic "provisioned" {
    for_each = var.provisioned ? [1] : []

    content {
      max_pollers = topic.all[each.key].partitions
      group       = var.name
    }
  }
}

output "topics" {
  value = sort([for topic in topic.all : topic.name])
}
