# The state has clicks kept for 30 days. This keeps them for 7, which deletes the rest.

cluster "msk" "shop" {
  region          = "us-east-1"
  instance_type   = "kafka.m7g.large"
  brokers         = 3
  disk_per_broker = "1000GiB"
}

topic "clicks" {
  cluster    = cluster.shop
  partitions = 3
  configs    = { "retention.ms" = 7 * 24 * 60 * 60 * 1000 }

  traffic {
    produce = "200KB/s"
  }
}
