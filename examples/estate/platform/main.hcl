# The platform team's repository: the cluster, and a topic of its own.

cluster "msk" "events" {
  arn             = "arn:aws:kafka:us-east-1:123456789012:cluster/events/5f2c1e9a-2"
  instance_type   = "kafka.m5.large"
  brokers         = 3
  disk_per_broker = "1000GiB"
}

topic "orders" {
  cluster    = cluster.events
  partitions = 6
  configs    = { "retention.ms" = 86400000 }

  traffic {
    produce = "7MB/s"
  }
}
