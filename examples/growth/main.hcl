# A shop whose traffic grows. The four months in brokerplan.usage.json are made up: clicks compound, and orders grow
# steadily, with quiet weekends and one day's sale.

cluster "msk" "shop" {
  instance_type   = "kafka.m7g.xlarge"
  brokers         = 3
  disk_per_broker = "1000GiB"
}

topic "clicks" {
  cluster    = cluster.shop
  partitions = 24
  configs    = { "retention.ms" = 24 * 3600 * 1000 }
}

topic "orders" {
  cluster    = cluster.shop
  partitions = 12
  configs    = { "retention.ms" = 24 * 3600 * 1000 }
}

esm "billing" {
  function          = "billing"
  topic             = topic.orders
  starting_position = "LATEST"

  provisioned {
    min_pollers = 1
    max_pollers = 1
  }
}
