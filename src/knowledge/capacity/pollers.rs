//! What a mapping's pollers can read. AWS publishes the parts; how they combine is inferred.

pub use super::demand::Demand;
use super::services::lambda;
use super::traffic::mean_produce;
use crate::model::{ConsumptionMode, EsmSpec, Index, Traffic};
use crate::vocabulary::address::Address;
use crate::vocabulary::keyword::keywords;
use crate::vocabulary::units::{Duration, Rate};

const MICROS_PER_SECOND: u128 = 1_000_000;

keywords! {
    /// What a mapping runs out of first.
    pub enum Bottleneck {
        Pollers = "pollers",
        Partitions = "partitions",
        Concurrency = "concurrency",
        BatchSize = "batch_size",
    }
}

/// What limits a mapping's concurrent invocations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConcurrencyCap {
    /// The function's `reserved_concurrency`.
    Reserved,
    /// The mapping's `maximum_concurrency`.
    Maximum,
    /// Lambda's own limit.
    OnDemandSqs,
}

/// A mapping, with what it reads.
#[derive(Clone, Copy)]
pub struct EsmCapacity<'a> {
    pub spec: &'a EsmSpec,
    /// Its topic's partitions, which cap its pollers and invocations. `None` if unknown, or if it reads as a queue.
    pub partitions: Option<u32>,
    pub traffic: Option<&'a Traffic>,
    pub duration: Option<Duration>,
}

impl<'a> EsmCapacity<'a> {
    pub fn new(index: &Index<'a>, address: &Address, spec: &'a EsmSpec) -> Self {
        let topic = index.topic_of(spec);
        let partitions = match spec.consumption_mode {
            ConsumptionMode::Stream => topic.and_then(|(_, topic)| topic.spec.partitions),
            ConsumptionMode::Queue => None,
        };
        let of_topic = || topic.and_then(|(address, topic)| index.traffic(address, &topic.spec.traffic));
        let traffic = index.traffic(address, &spec.traffic).or_else(of_topic);
        Self { spec, partitions, traffic, duration: index.duration(address, spec) }
    }

    pub fn poller(&self) -> &'static lambda::Poller {
        lambda::poller(&self.spec.source)
    }

    /// The lower of `max_pollers` and the partition count. An on-demand mapping has only the second.
    pub fn usable_max(&self) -> Option<u32> {
        let maximum = self.spec.provisioned.as_ref().map(|provisioned| provisioned.max_pollers);
        maximum.into_iter().chain(self.partitions).min()
    }

    /// Lambda scales such a mapping by its invocations, and doesn't publish what its pollers carry.
    pub fn is_on_demand_sqs(&self) -> bool {
        self.spec.kafka().is_none() && self.spec.provisioned.is_none()
    }

    /// The lowest cap on concurrent invocations, however many pollers there are.
    pub fn concurrency_cap(&self) -> Option<(ConcurrencyCap, u32)> {
        let caps = [
            (ConcurrencyCap::Reserved, self.spec.reserved_concurrency),
            (ConcurrencyCap::Maximum, self.spec.maximum_concurrency),
            (ConcurrencyCap::OnDemandSqs, self.is_on_demand_sqs().then_some(lambda::ON_DEMAND_SQS_CONCURRENCY)),
        ];
        caps.into_iter().filter_map(|(cap, invocations)| Some((cap, invocations?))).min_by_key(|&(_, most)| most)
    }

    /// The invocations that can run at once with `pollers`.
    pub fn concurrency(&self, pollers: u32) -> u32 {
        let by_pollers = pollers.saturating_mul(self.poller().invocations);
        let by_partitions = self.partitions.unwrap_or(u32::MAX);
        let by_cap = self.concurrency_cap().map_or(u32::MAX, |(_, most)| most);
        by_pollers.min(by_partitions).min(by_cap)
    }

    /// The size of a full batch, within Lambda's limit on a payload.
    fn batch_bytes(&self) -> Option<u64> {
        let bytes = self.traffic?.record_size.get().saturating_mul(self.spec.batch_size.into());
        Some(bytes.clamp(1, self.poller().batch_bytes))
    }

    fn duration_micros(&self) -> Option<u128> {
        self.duration.map(|duration| u128::from(duration.in_micros().max(1)))
    }

    /// Concurrent invocations that keep up with `rate`.
    pub fn invocations_for(&self, rate: Rate) -> Option<u32> {
        let needed = (u128::from(rate.get()) * self.duration_micros()?)
            .div_ceil(u128::from(self.batch_bytes()?) * MICROS_PER_SECOND);
        Some(u32::try_from(needed).unwrap_or(u32::MAX))
    }

    pub fn pollers_for(&self, rate: Rate) -> u32 {
        let by_bytes = u32::try_from(rate.get().div_ceil(self.poller().carries.get())).unwrap_or(u32::MAX);
        let by_invocations = self.invocations_for(rate).unwrap_or(0).div_ceil(self.poller().invocations);
        by_bytes.max(by_invocations)
    }

    pub fn pollers_needed(&self) -> Option<u32> {
        Some(self.pollers_for(self.traffic?.produce))
    }

    /// The declared traffic, or as much of it as any number of pollers and partitions could take.
    pub fn attainable(&self) -> Option<Rate> {
        let produced = self.traffic?.produce;
        let with_enough_partitions = Self { partitions: None, ..*self };
        Some(produced.min(with_enough_partitions.throughput(self.poller_limit())))
    }

    /// The most pollers that Lambda gives any mapping of this source.
    pub fn poller_limit(&self) -> u32 {
        *self.poller().maximum.end()
    }

    /// What `pollers` can fetch, however slow the function is.
    fn polled(&self, pollers: u32) -> Rate {
        self.poller().carries.times(pollers.into())
    }

    /// What the function gets through with `pollers` feeding it.
    pub fn processed(&self, pollers: u32) -> Option<Rate> {
        let bytes = u128::from(self.concurrency(pollers)) * u128::from(self.batch_bytes()?);
        Some(Rate::per_second(u64::try_from(bytes * MICROS_PER_SECOND / self.duration_micros()?).unwrap_or(u64::MAX)))
    }

    /// The most that `pollers` can read. Without a duration, the function is taken to keep up.
    pub fn throughput(&self, pollers: u32) -> Rate {
        let polled = self.polled(pollers);
        match self.processed(pollers) {
            Some(processed) => processed.min(polled),
            None => polled,
        }
    }

    /// The most pollers that it can use. With no maximum and no known partitions, that is Lambda's limit.
    pub fn most_pollers(&self) -> u32 {
        self.usable_max().unwrap_or(self.poller_limit())
    }

    /// Its throughput with the most pollers that it can use. `None` without traffic and a duration, or if the
    /// partitions are all that would limit it, and they aren't known.
    pub fn capacity(&self) -> Option<Rate> {
        if self.usable_max().is_none()
            && self.spec.kafka().is_some()
            && self.spec.consumption_mode == ConsumptionMode::Stream
        {
            return None;
        }
        let pollers = self.most_pollers();
        Some(self.processed(pollers)?.min(self.polled(pollers)))
    }

    pub fn bottleneck(&self) -> Bottleneck {
        let pollers = self.most_pollers();
        let function_is_slower = self.processed(pollers).is_some_and(|processed| processed < self.polled(pollers));
        if function_is_slower {
            let concurrency = self.concurrency(pollers);
            if self.concurrency_cap().is_some_and(|(_, most)| most == concurrency) {
                return Bottleneck::Concurrency;
            }
            if self.partitions == Some(concurrency) {
                return Bottleneck::Partitions;
            }
            // It would take more pollers than Lambda allows to make this many invocations, so batches must grow.
            if self.pollers_needed().is_some_and(|needed| needed > self.poller_limit()) {
                return Bottleneck::BatchSize;
            }
        }
        if self.partitions == Some(pollers) { Bottleneck::Partitions } else { Bottleneck::Pollers }
    }

    /// The most that Lambda accepts, if need be with a batching window.
    pub fn largest_batch_size(&self) -> u32 {
        if self.spec.source.is_fifo_queue() && self.is_on_demand_sqs() {
            lambda::SQS_MAX_BATCH_WITHOUT_WINDOW
        } else {
            *lambda::BATCH_SIZE.end()
        }
    }

    /// True if Lambda would accept this `batch_size` only once the mapping has a batching window.
    pub fn lacks_window_for(&self, batch_size: u32) -> bool {
        self.spec.kafka().is_none()
            && self.spec.batching_window.is_none()
            && batch_size > lambda::SQS_MAX_BATCH_WITHOUT_WINDOW
    }

    /// The pollers that a provisioned mapping is expected to run at the mean traffic, and what they carry.
    pub fn steady(&self) -> Option<Demand> {
        let minimum = self.spec.provisioned.as_ref()?.min_pollers;
        let Some(produced) = self.traffic.map(mean_produce) else {
            return Some(Demand { pollers: minimum.into(), carried: Rate::default() });
        };
        let pollers = self.pollers_for(produced).max(minimum).min(self.most_pollers());
        Some(Demand { pollers: pollers.into(), carried: produced.min(self.polled(pollers)) })
    }

    /// Every usable poller at full throughput.
    pub fn ceiling(&self) -> Option<Demand> {
        let usable = u64::from(self.most_pollers());
        Some(Demand { pollers: usable.max(self.steady()?.pollers), carried: self.poller().carries.times(usable) })
    }
}
