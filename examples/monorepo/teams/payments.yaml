topics:
  charges:
    partitions: 6
    retention_days: 30
    consumer: settle-charges
  refunds:
    partitions: 3
    retention_days: 30
    consumer: settle-refunds
