# A quiet morning, and then a sale: see sale.csv.

cluster "google" "events" {
  location = "us-central1"
  vcpu     = 45
}

topic "orders" {
  cluster    = cluster.events
  partitions = 48

  traffic {
    produce     = "10MB/s"
    consume     = "20MB/s"
    record_size = "1KB"
  }
}

esm "billing" {
  function          = "billing"
  topic             = topic.orders
  starting_position = "LATEST"
  batch_size        = 500
  duration          = "400ms"

  provisioned {
    min_pollers = 2
    max_pollers = 24
  }
}
