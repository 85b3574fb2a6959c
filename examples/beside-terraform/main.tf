# Applied with 45 vCPU, 24 partitions and 12 pollers. tfplan.json is OpenTofu's plan for what stands here now.

resource "google_managed_kafka_cluster" "events" {
  cluster_id = "events"
  location   = "us-central1"

  capacity_config {
    vcpu_count   = 48
    memory_bytes = 192 * 1024 * 1024 * 1024
  }

  gcp_config {
    access_config {
      network_configs {
        subnet = "projects/example/regions/us-central1/subnetworks/kafka"
      }
    }
  }

  rebalance_config {
    mode = "AUTO_REBALANCE_ON_SCALE_UP"
  }
}

resource "google_managed_kafka_topic" "orders" {
  topic_id           = "orders"
  cluster            = google_managed_kafka_cluster.events.cluster_id
  location           = google_managed_kafka_cluster.events.location
  partition_count    = 24
  replication_factor = 3
}

resource "aws_lambda_event_source_mapping" "billing" {
  function_name     = "billing"
  topics            = [google_managed_kafka_topic.orders.topic_id]
  starting_position = "LATEST"

  self_managed_event_source {
    endpoints = {
      KAFKA_BOOTSTRAP_SERVERS = "bootstrap.events.us-central1.managedkafka.example.cloud.goog:9092"
    }
  }

  source_access_configuration {
    type = "BASIC_AUTH"
    uri  = "arn:aws:secretsmanager:us-east-1:123456789012:secret:kafka"
  }

  provisioned_poller_config {
    minimum_pollers = 2
    maximum_pollers = 40
  }
}
