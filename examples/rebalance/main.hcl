# The recorded state has three brokers. MSK leaves added ones empty until partitions are reassigned.

cluster "msk" "ledger" {
  instance_type = "kafka.m7g.large"
  brokers       = 6
  zones         = ["us-east-1a", "us-east-1b", "us-east-1c"]
}

topic "entries" {
  cluster    = cluster.ledger
  partitions = 12
  configs    = { "retention.ms" = 86400000 }

  traffic {
    produce = "6MB/s"
  }
}
