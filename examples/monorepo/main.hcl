variable "environment" {
  type = string

  validation {
    condition     = contains(["staging", "prod"], var.environment)
    error_message = "The environment is staging or prod."
  }
}

variable "vcpu" {
  type = number
}

variable "partition_scale" {
  description = "Multiplies the partitions that each team asks for."
  type        = number
  default     = 1
}

locals {
  teams = {
    for name in fileset(path.module, "teams/*.yaml") :
    trimsuffix(basename(name), ".yaml") => yamldecode(file(name))
  }
}

cluster "google" "events" {
  name     = "events-${var.environment}"
  location = "us-central1"
  vcpu     = var.vcpu

  lifecycle {
    prevent_destroy = true
  }
}

module "team" {
  source   = "./modules/team"
  for_each = local.teams

  name            = each.key
  cluster         = cluster.events
  topics          = each.value.topics
  partition_scale = var.partition_scale
  provisioned     = var.environment == "prod"
}

output "topics" {
  value = { for name, team in module.team : name => team.topics }
}
