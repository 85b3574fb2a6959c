# The recorded state has 45 vCPU and 24 partitions. Terraform would plan all of this without a word.

cluster "google" "events" {
  location = "us-central1"
  vcpu     = 48
}

topic "orders" {
  cluster    = cluster.events
  partitions = 12
}

esm "billing" {
  function          = "billing"
  topic             = topic.orders
  starting_position = "LATEST"
  max_retries       = 3
}
