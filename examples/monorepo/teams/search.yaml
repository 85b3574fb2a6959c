topics:
  queries:
    partitions: 12
    retention_days: 1
  clicks:
    partitions: 12
    consumer: rank-results
  index-updates:
    partitions: 3
