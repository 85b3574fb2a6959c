//! What a mapping leaves unread in a peak that passes, and whether its source keeps that for long enough.

use super::pollers::EsmCapacity;
use super::retention::RetentionPolicy;
use super::services::lambda;
use super::traffic::{mean_produce, rate_throughout};
use crate::model::Index;
use crate::vocabulary::address::Address;
use crate::vocabulary::units::Rate;

/// What takes a record away before a mapping has read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expiry {
    Retention,
    QueueRetention,
    MaxRecordAge,
}

/// How much a mapping may leave unread.
#[derive(Clone, Copy, Debug, Default)]
pub struct Allowance {
    /// In seconds. `None` if no age is known to be too old.
    pub age: Option<(f64, Expiry)>,
    /// In all partitions together.
    pub bytes: Option<f64>,
}

impl Allowance {
    pub fn of(index: &Index, reader: EsmCapacity) -> Self {
        let mut ages = Vec::new();
        let mut bytes = None;
        if reader.spec.kafka().is_none() {
            let retention = reader.spec.message_retention.unwrap_or(lambda::SQS_DEFAULT_RETENTION);
            ages.push((retention.in_seconds(), Expiry::QueueRetention));
        }
        ages.extend(reader.spec.max_record_age.map(|age| (age.in_seconds(), Expiry::MaxRecordAge)));
        if let Some((_, topic)) = index.topic_of(reader.spec)
            && let Some(cluster) = index.cluster_of(reader.spec)
            && let Some(policy) = RetentionPolicy::of(&topic.spec, &cluster.spec)
        {
            let limit = policy.deletes_beyond();
            ages.extend(limit.millis.map(|millis| (millis as f64 / 1_000.0, Expiry::Retention)));
            bytes = limit.bytes.zip(topic.spec.partitions).map(|(each, count)| each as f64 * f64::from(count));
        }
        Self { age: ages.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)), bytes }
    }

    /// How many seconds pass until the first record is lost, if it starts with none unread and reads less than is
    /// written. `None` if nothing deletes unread records.
    pub fn first_loss(self, written: Rate, read: Rate) -> Option<(f64, Expiry)> {
        let left_each_second = written.get().checked_sub(read.get()).filter(|&left| left > 0)? as f64;
        // The oldest unread record is of some age once the backlog holds that many seconds of traffic.
        let by_age = self.age.map(|(age, expiry)| (age * written.get() as f64 / left_each_second, expiry));
        let by_size = self.bytes.map(|bytes| (bytes / left_each_second, Expiry::Retention));
        by_age.into_iter().chain(by_size).min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// A surge, as one mapping meets it.
#[derive(Clone, Copy, Debug)]
pub struct Peak {
    pub seconds: f64,
    /// What is written each second while it lasts.
    pub during: Rate,
    /// The mean afterwards.
    usual: Rate,
    /// The highest rate on an ordinary day.
    usual_peak: Rate,
    pub allowance: Allowance,
}

/// What is unread at the end of a peak.
#[derive(Clone, Copy, Debug)]
pub struct Backlog {
    pub bytes: u64,
    /// How long the peak's last record waits, which is longer than any other does.
    pub longest_wait_seconds: f64,
    /// From the end of the peak until nothing is unread.
    pub catch_up_seconds: f64,
    /// What deletes some of it unread.
    pub loss: Option<Expiry>,
    /// Nothing is lost, and it has caught up in less time than records are kept.
    pub is_bearable: bool,
}

impl Peak {
    /// `None` unless more traffic is supposed for a while.
    pub fn of(index: &Index, address: &Address, reader: EsmCapacity) -> Option<Self> {
        let surge = index.growth(address).surge.filter(|surge| surge.times > 1.0)?;
        let traffic = reader.traffic?;
        let outside = |rate: Rate| Rate::per_second((rate.get() as f64 / surge.times).round() as u64);
        Some(Self {
            seconds: surge.seconds,
            during: rate_throughout(traffic, surge.seconds),
            usual: outside(mean_produce(traffic)),
            usual_peak: outside(traffic.produce),
            allowance: Allowance::of(index, reader),
        })
    }

    /// Whether a mapping that can read this much keeps up on ordinary days.
    pub fn is_only_strain_on(self, capacity: Rate) -> bool {
        capacity >= self.usual_peak && capacity > self.usual
    }

    /// The multiple of all its traffic up to which a mapping that can read `capacity` keeps up on ordinary days.
    pub fn times_until_behind(self, capacity: Rate) -> f64 {
        capacity.get() as f64 / self.usual_peak.get() as f64
    }

    /// The multiple up to which its backlog is bearable. `None` if nothing deletes unread records.
    pub fn times_until_unbearable(self, capacity: Rate) -> Option<f64> {
        let capacity = capacity.get() as f64;
        let by_age = self.least_for_age().map(|least| capacity / least);
        let by_size = self.allowance.bytes.map(|bytes| (capacity + bytes / self.seconds) / self.during.get() as f64);
        by_age.into_iter().chain(by_size).reduce(f64::min)
    }

    /// What it must read each second to have caught up in as long as records are kept.
    fn least_for_age(self) -> Option<f64> {
        let (age, _) = self.allowance.age?;
        Some((self.during.get() as f64 * self.seconds + self.usual.get() as f64 * age) / (self.seconds + age))
    }

    /// For a mapping that can read `capacity`. `None` if it keeps up, or if it falls behind on ordinary days too.
    pub fn backlog(self, capacity: Rate) -> Option<Backlog> {
        if capacity >= self.during || !self.is_only_strain_on(capacity) {
            return None;
        }
        let bytes = (self.during.get() - capacity.get()) as f64 * self.seconds;
        let longest_wait_seconds = bytes / capacity.get() as f64;
        let catch_up_seconds = bytes / (capacity.get() - self.usual.get()) as f64;
        let by_age = self.allowance.age.filter(|&(age, _)| longest_wait_seconds > age).map(|(_, expiry)| expiry);
        let by_size = self.allowance.bytes.filter(|&most| bytes > most).map(|_| Expiry::Retention);
        let loss = by_age.or(by_size);
        let is_bearable = loss.is_none() && self.allowance.age.is_none_or(|(age, _)| catch_up_seconds <= age);
        Some(Backlog { bytes: bytes as u64, longest_wait_seconds, catch_up_seconds, loss, is_bearable })
    }

    /// The least that a mapping must read each second for its backlog to be bearable.
    pub fn least_capacity(self) -> Rate {
        let (during, usual) = (self.during.get() as f64, self.usual.get() as f64);

        let for_size = self.allowance.bytes.map(|bytes| during - bytes / self.seconds);
        let least = self.least_for_age().into_iter().chain(for_size).fold(usual + 1.0, f64::max);
        Rate::per_second(least.ceil() as u64).max(self.usual_peak)
    }
}
