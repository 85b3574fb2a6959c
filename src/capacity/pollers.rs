//! What a mapping's pollers can read. AWS publishes the parts; how they combine is inferred.

use super::services::lambda;
use crate::model::{ConsumptionMode, EsmSpec, Index, Traffic};
use crate::units::Rate;
use crate::words::words;

words! {
    /// What a mapping runs out of first.
    pub enum Bottleneck {
        Pollers = "pollers",
        Partitions = "partitions",
        Concurrency = "concurrency",
        BatchSize = "batch_size",
    }
}

/// A mapping, with what it reads.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub spec: &'a EsmSpec,
    /// The partitions that cap its pollers and invocations, if they do and are known.
    pub partitions: Option<u32>,
    pub traffic: Option<&'a Traffic>,
}

impl<'a> Reader<'a> {
    pub fn new(index: &Index<'a>, spec: &'a EsmSpec) -> Self {
        let topic = index.topic_of(spec).map(|(_, topic)| &topic.spec);
        let ordered = topic.filter(|_| spec.consumption_mode == ConsumptionMode::Stream);
        Self {
            spec,
            partitions: ordered.and_then(|topic| topic.partitions),
            traffic: spec.traffic.as_ref().or(topic.and_then(|topic| topic.traffic.as_ref())),
        }
    }

    pub fn poller(&self) -> &'static lambda::Poller {
        lambda::poller(&self.spec.source)
    }

    /// On-demand has no maximum but the partitions.
    pub fn usable_max(&self) -> Option<u32> {
        let maximum = self.spec.provisioned.as_ref().map(|provisioned| provisioned.max_pollers);
        maximum.into_iter().chain(self.partitions).min()
    }

    /// The function's or the mapping's own cap on concurrent invocations.
    pub fn concurrency_cap(&self) -> Option<u32> {
        self.spec.reserved_concurrency.into_iter().chain(self.spec.maximum_concurrency).min()
    }

    pub fn concurrency(&self, pollers: u32) -> u32 {
        let caps = self.partitions.into_iter().chain(self.concurrency_cap());
        caps.fold(pollers.saturating_mul(self.poller().invocations), u32::min)
    }

    fn batch_bytes(&self) -> Option<u64> {
        let uncut = self.traffic?.record_size.get().saturating_mul(self.spec.batch_size.into());
        Some(uncut.clamp(1, lambda::BATCH_BYTES))
    }

    fn micros(&self) -> Option<u128> {
        self.spec.duration.map(|duration| u128::from(duration.in_micros().max(1)))
    }

    /// Concurrent invocations that keep up with `rate`.
    pub fn invocations_for(&self, rate: Rate) -> Option<u32> {
        let needed = (u128::from(rate.get()) * self.micros()?).div_ceil(u128::from(self.batch_bytes()?) * 1_000_000);
        Some(u32::try_from(needed).unwrap_or(u32::MAX))
    }

    pub fn pollers_for(&self, rate: Rate) -> u32 {
        let by_bytes = u32::try_from(rate.get().div_ceil(self.poller().carries.get())).unwrap_or(u32::MAX);
        by_bytes.max(self.invocations_for(rate).unwrap_or(0).div_ceil(self.poller().invocations))
    }

    pub fn pollers_needed(&self) -> Option<u32> {
        Some(self.pollers_for(self.traffic?.produce))
    }

    /// The declared traffic, or as much of it as any number of pollers and partitions could take.
    pub fn attainable(&self) -> Option<Rate> {
        Some(self.traffic?.produce.min(Self { partitions: None, ..*self }.throughput(*self.poller().maximum.end())))
    }

    /// What the function gets through with `pollers` feeding it.
    fn processed(&self, pollers: u32) -> Option<Rate> {
        let bytes = u128::from(self.concurrency(pollers)) * u128::from(self.batch_bytes()?);
        Some(Rate::per_second(u64::try_from(bytes * 1_000_000 / self.micros()?).unwrap_or(u64::MAX)))
    }

    /// The most that `pollers` can read. Without a duration, the function is taken to keep up.
    pub fn throughput(&self, pollers: u32) -> Rate {
        let polled = self.poller().carries.times(pollers.into());
        self.processed(pollers).map_or(polled, |processed| processed.min(polled))
    }

    /// The pollers at which it reads fastest; an uncapped on-demand mapping scales as far as any may.
    pub fn most_pollers(&self) -> u32 {
        self.usable_max().unwrap_or(*self.poller().maximum.end())
    }

    /// At the usable maximum; `None` without traffic and a duration.
    pub fn capacity(&self) -> Option<Rate> {
        self.processed(self.most_pollers()).map(|_| self.throughput(self.most_pollers()))
    }

    pub fn bottleneck(&self) -> Bottleneck {
        let pollers = self.most_pollers();
        let concurrency = self.concurrency(pollers);
        let polled = self.poller().carries.times(pollers.into());
        match self.processed(pollers) {
            Some(processed) if processed < polled && self.concurrency_cap() == Some(concurrency) => {
                Bottleneck::Concurrency
            }
            Some(processed) if processed < polled && self.partitions == Some(concurrency) => Bottleneck::Partitions,
            // Each poller makes all the calls that it may, and they are too small to fill it.
            Some(processed) if processed < polled && self.is_at_the_most_pollers() => Bottleneck::BatchSize,
            _ if self.partitions == Some(pollers) => Bottleneck::Partitions,
            _ => Bottleneck::Pollers,
        }
    }

    fn is_at_the_most_pollers(&self) -> bool {
        self.pollers_needed().is_some_and(|needed| needed > *self.poller().maximum.end())
    }

    /// The least `batch_size` that would keep up with nothing else changed, if there is one.
    pub fn sufficient_batch_size(&self) -> Option<u32> {
        let (traffic, pollers) = (self.traffic?, self.most_pollers());
        let per_call = (u128::from(traffic.produce.get()) * self.micros()?)
            .div_ceil(u128::from(self.concurrency(pollers)).max(1) * 1_000_000);
        let batch_size = u32::try_from(per_call.div_ceil(traffic.record_size.get().max(1).into())).ok()?;
        let larger = EsmSpec { batch_size, ..self.spec.clone() };
        let keeps_up = Reader { spec: &larger, ..*self }.throughput(pollers) >= traffic.produce;
        (keeps_up && lambda::BATCH_SIZE.contains(&batch_size)).then_some(batch_size)
    }

    /// The pollers that a provisioned mapping is expected to run, and what they carry.
    pub fn steady(&self) -> Option<Demand> {
        let minimum = self.spec.provisioned.as_ref()?.min_pollers;
        let pollers = self.pollers_needed().map_or(minimum, |needed| needed.max(minimum).min(self.most_pollers()));
        let carried = self.traffic.map_or(Rate::default(), |traffic| traffic.produce);
        Some(Demand { pollers: pollers.into(), carried: carried.min(self.poller().carries.times(pollers.into())) })
    }

    /// Every usable poller at full throughput.
    pub fn ceiling(&self) -> Option<Demand> {
        let usable = u64::from(self.most_pollers());
        Some(Demand { pollers: usable.max(self.steady()?.pollers), carried: self.poller().carries.times(usable) })
    }
}

/// Provisioned pollers, and the traffic through them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Demand {
    pub pollers: u64,
    pub carried: Rate,
}

impl Demand {
    /// A lower bound, since AWS publishes no formula.
    pub fn kafka_epus(self) -> u64 {
        self.pollers.div_ceil(lambda::EPU_POLLERS).max(self.carried.get().div_ceil(lambda::EPU_CARRIES.get())).max(1)
    }

    pub fn without(self, part: Self) -> Self {
        Self {
            pollers: self.pollers - part.pollers,
            carried: Rate::per_second(self.carried.get().saturating_sub(part.carried.get())),
        }
    }

    pub fn epus(self, spec: &EsmSpec) -> u64 {
        if spec.kafka().is_some() { self.kafka_epus() } else { self.pollers }
    }
}

impl std::iter::Sum for Demand {
    fn sum<I: Iterator<Item = Self>>(demands: I) -> Self {
        demands.fold(Self::default(), |a, b| Self { pollers: a.pollers + b.pollers, carried: a.carried + b.carried })
    }
}
