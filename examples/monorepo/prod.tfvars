environment     = "prod"
vcpu            = 24
partition_scale = 4
