# The recorded state has 45 vCPU, 12 partitions of orders, and 2 to 12 pollers.

cluster "google" "events" {
  location = "us-central1"
  vcpu     = 75
}

topic "orders" {
  cluster    = cluster.events
  partitions = 27
}

topic "clicks" {
  cluster    = cluster.events
  partitions = 33
}

esm "billing" {
  function          = "billing"
  topic             = topic.orders
  starting_position = "LATEST"
  consumer_group    = "billing"

  provisioned {
    min_pollers = 4
    max_pollers = 27
  }
}
