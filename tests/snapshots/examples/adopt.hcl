cluster "google" "events" {
  project  = "example"
  location = "us-central1"
  vcpu     = 30
  subnets  = ["projects/example/regions/us-central1/subnetworks/kafka"]
}

topic "customers" {
  cluster    = cluster.events
  partitions = 2
  configs    = { "cleanup.policy" = "compact" }
}

topic "orders" {
  cluster    = cluster.events
  partitions = 4
}

esm "billing" {
  function          = "arn:aws:lambda:us-east-1:123456789012:function:billing"
  topic             = topic.orders
  batch_size        = 200
  consumer_group    = "billing"
  starting_position = "LATEST"

  provisioned {
    min_pollers = 1
    max_pollers = 4
  }

  source_access {
    type = "BASIC_AUTH"
    uri  = "arn:aws:secretsmanager:us-east-1:123456789012:secret:kafka"
  }
}
