environment = "staging"
vcpu        = 3
