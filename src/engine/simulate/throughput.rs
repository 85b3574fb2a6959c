//! How fast a mapping reads with each number of pollers. Rates are in records a second.

use crate::knowledge::capacity::pollers::{Demand, EsmCapacity};
use crate::knowledge::capacity::services::lambda;
use crate::model::EsmSpec;
use crate::vocabulary::units::{Bytes, Rate};

pub struct Throughput<'a> {
    spec: &'a EsmSpec,
    record_bytes: f64,
    /// The rate with one poller, with two, and so on.
    rates: Vec<f64>,
    /// The same, if the function had no limit on its concurrency.
    unthrottled_rates: Vec<f64>,
}

impl<'a> Throughput<'a> {
    pub fn new(reader: EsmCapacity<'a>, record_size: Bytes) -> Self {
        let record_bytes = record_size.get().max(1) as f64;
        let max_pollers = if reader.is_on_demand_sqs() {
            lambda::ON_DEMAND_SQS_CONCURRENCY / lambda::SQS.invocations
        } else {
            reader.most_pollers().clamp(1, reader.poller_limit())
        };
        let unlimited = EsmSpec { reserved_concurrency: None, ..reader.spec.clone() };
        Self {
            spec: reader.spec,
            record_bytes,
            rates: rates_up_to(max_pollers, reader, record_bytes),
            unthrottled_rates: rates_up_to(max_pollers, EsmCapacity { spec: &unlimited, ..reader }, record_bytes),
        }
    }

    pub fn reads_sqs(&self) -> bool {
        self.spec.kafka().is_none()
    }

    pub fn max_pollers(&self) -> u32 {
        self.rates.len() as u32
    }

    pub fn rate_with(&self, pollers: u32) -> f64 {
        self.rates[pollers as usize - 1]
    }

    /// True if the function's concurrency limit slows this many pollers down.
    pub fn is_throttled_with(&self, pollers: u32) -> bool {
        self.rate_with(pollers) < self.unthrottled_rates[pollers as usize - 1]
    }

    /// The fewest pollers that read at `rate`. If none do, the fewest that read as fast as the mapping can.
    pub fn pollers_for(&self, rate: f64) -> u32 {
        fewest_pollers(&self.rates, rate)
    }

    pub fn pollers_for_if_unthrottled(&self, rate: f64) -> u32 {
        fewest_pollers(&self.unthrottled_rates, rate)
    }

    /// The EPUs that provisioned pollers are billed for while they read at `rate`.
    pub fn epus(&self, pollers: u32, rate: f64) -> u64 {
        let carried = Rate::per_second((rate * self.record_bytes).round() as u64);
        Demand { pollers: pollers.into(), carried }.epus(self.spec)
    }
}

fn rates_up_to(max_pollers: u32, reader: EsmCapacity, record_bytes: f64) -> Vec<f64> {
    (1..=max_pollers).map(|pollers| rate_of(reader, pollers).get() as f64 / record_bytes).collect()
}

fn rate_of(reader: EsmCapacity, pollers: u32) -> Rate {
    if reader.is_on_demand_sqs()
        && let Some(processed) = reader.processed(pollers)
    {
        return processed;
    }
    reader.throughput(pollers)
}

fn fewest_pollers(rates: &[f64], wanted: f64) -> u32 {
    let attainable = rates.last().map_or(wanted, |&fastest| wanted.min(fastest));
    rates.partition_point(|&rate| rate < attainable) as u32 + 1
}
