# AWS's example: ten quiet ESMs pay for an EPU each, and for one between them in a group.
# The recorded state has them apart. With `--var group=` they stay so, and `advise` proposes the group.

variable "group" {
  type    = string
  default = "orders"
}

pricing {
  hours_per_month = 720
}

cluster "msk" "shop" {
  instance_type = "kafka.m7g.large"
  brokers       = 3
  vpc           = "vpc-0a1b2c3d"
}

topic "orders" {
  cluster    = cluster.shop
  partitions = 10

  traffic {
    produce = "1.5MB/s"
  }
}

esm "consumer" {
  count = 10

  function          = "consumer-${count.index}"
  topic             = topic.orders
  starting_position = "LATEST"
  duration          = "100ms"

  provisioned {
    min_pollers = 1
    max_pollers = 10
    group       = var.group
  }
}
