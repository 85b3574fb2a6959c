# A shop that runs comfortably today, and expects four times the orders for a sale.

cluster "msk" "shop" {
  region          = "us-east-1"
  instance_type   = "kafka.m7g.large"
  brokers         = 3
  kafka_version   = "3.9.x"
  disk_per_broker = "1000GiB"
  owner           = "platform"
}

topic "clicks" {
  cluster    = cluster.shop
  partitions = 24
  configs    = { "retention.ms" = 4 * 3600 * 1000 }
  owner      = "analytics"

  traffic {
    produce = "15MB/s"
    consume = "30MB/s"
  }
}

topic "orders" {
  cluster    = cluster.shop
  partitions = 12
  configs    = { "retention.ms" = 12 * 3600 * 1000 }
  owner      = "checkout"

  traffic {
    produce = "3MB/s"
  }
}

esm "billing" {
  function          = "billing"
  topic             = topic.orders
  starting_position = "LATEST"
  duration          = "250ms"
  owner             = "checkout"

  provisioned {
    min_pollers = 2
    max_pollers = 12
  }
}
