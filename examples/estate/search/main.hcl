# The search team's repository. The topic is new, and has not been applied.

cluster "external" "events" {
  arn = "arn:aws:kafka:us-east-1:123456789012:cluster/events/5f2c1e9a-2"
}

topic "clicks" {
  cluster    = cluster.events
  partitions = 6
  configs    = { "retention.ms" = 86400000 }

  traffic {
    produce = "7MB/s"
  }
}
