# The billing team's repository: a function that reads the platform's topic.

cluster "external" "events" {
  arn = "arn:aws:kafka:us-east-1:123456789012:cluster/events/5f2c1e9a-2"
}

esm "invoice" {
  cluster           = cluster.events
  topic             = "orders"
  function          = "invoice"
  starting_position = "LATEST"

  provisioned {
    max_pollers = 6
  }
}
