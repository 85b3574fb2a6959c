//! What Kafka and the services do, as arithmetic: what brokers carry, where replicas go, and what it costs.

pub mod capacity;
pub mod placement;
pub mod pricing;
