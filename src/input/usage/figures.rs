//! From all the series of one topic, queue or function to its few figures.
//!
//! Figures are rounded to four digits. They can bear no more, and the usage file's diffs stay readable.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rust_decimal::Decimal;
use rust_decimal::prelude::{FromPrimitive, ToPrimitive};

use super::history;
use super::series::{Quantity, Sample, Sampling, Series};
use super::timeline::Timeline;
use crate::model::{Coverage, Days, Measure, MeasuredFunction, MeasuredTraffic, PeakAndMean, Period};
use crate::store::usage::MOST_PER_SECOND;
use crate::vocabulary::order::{IntoMap, Order};
use crate::vocabulary::units::{Bytes, Duration, Rate, Timestamp};

const DIGITS: u32 = 4;
/// A partition is hot when its share is more than this many times an even one.
const HOT: f64 = 1.2;
const MOST_HOT_PARTITIONS: usize = 32;

/// Each reporter's samples, in order of time and with no time twice.
type Reporters = BTreeMap<String, Vec<Sample>>;

/// The series of one subject.
pub struct Gathered(BTreeMap<Quantity, BTreeMap<Sampling, Reporters>>);

impl Gathered {
    pub fn new(all: Vec<Series>) -> Self {
        let mut gathered: BTreeMap<Quantity, BTreeMap<Sampling, Reporters>> = BTreeMap::new();
        for series in all {
            // A partition has one end, whoever reports it.
            let reporter = if series.sampling == Sampling::Offset { String::new() } else { series.reporter };
            let reporters = gathered.entry(series.quantity).or_default().entry(series.sampling).or_default();
            reporters.entry(reporter).or_default().extend(series.samples);
        }
        for samples in gathered.values_mut().flat_map(BTreeMap::values_mut).flat_map(BTreeMap::values_mut) {
            samples.sort_by(|a, b| a.from.total_cmp(&b.from).then(b.value.total_cmp(&a.value)));
            samples.dedup_by_key(|sample| sample.from);
        }
        Self(gathered)
    }

    /// Keeps only the time that plans use. Each quantity may come from an export of its own, so each has its own end.
    pub fn keep_newest(&mut self) {
        for reporters in self.0.values_mut().flat_map(BTreeMap::values_mut) {
            let end = reporters.values().filter_map(|samples| samples.last()).map(|last| last.to).fold(0.0, f64::max);
            let start = end - Coverage::AMPLE.in_seconds();
            reporters.retain(|_, samples| samples.last().is_none_or(|last| last.to > start));
            for samples in reporters.values_mut() {
                // A counter's first rate needs the sample before it.
                samples.drain(..samples.partition_point(|sample| sample.from <= start).saturating_sub(1));
            }
        }
    }

    /// `most_series` is how many brokers the topic is on.
    pub fn days_of(&self, quantity: Quantity, most_series: Option<u32>) -> Days {
        let days = |timeline| history::of_rates(&timeline, most_series.unwrap_or(u32::MAX));
        self.timeline(quantity).map(days).unwrap_or_default()
    }

    pub fn days_of_function(&self) -> Days {
        let days = |period| history::of_durations(self.samples(Quantity::Milliseconds), period, self.weight());
        self.timeline(Quantity::Milliseconds).as_ref().and_then(period).map(days).unwrap_or_default()
    }

    pub fn timeline(&self, quantity: Quantity) -> Option<Timeline> {
        let (&sampling, reporters) = self.0.get(&quantity)?.first_key_value()?;
        Timeline::sum(sampling, reporters.values().map(Vec::as_slice))
    }

    /// From the partitions' offsets, if the brokers' own count is missing.
    pub fn records(&self, partitions: Option<u32>) -> Option<Timeline> {
        if let Some(records) = self.timeline(Quantity::Records) {
            return Some(records);
        }
        if self.lacks_partitions(partitions) {
            return None;
        }
        Timeline::sum(Sampling::Offset, self.partitions().map(|partition| self.samples(Quantity::Offset(partition))))
    }

    /// True if there are offsets, but not those of every partition. `recorded` is how many the topic is known to have.
    pub fn lacks_partitions(&self, recorded: Option<u32>) -> bool {
        let Some(highest) = self.partitions().last() else { return false };
        let count = self.partitions().count();
        count <= highest as usize || count < recorded.unwrap_or(0) as usize
    }

    fn has_skew(&self, recorded: Option<u32>) -> bool {
        self.partitions().next().is_some() && !self.lacks_partitions(recorded)
    }

    pub fn traffic(&self, partitions: Option<u32>) -> MeasuredTraffic {
        let produce = self.timeline(Quantity::BytesIn);
        let consume = self.timeline(Quantity::BytesOut);
        let records = self.records(partitions);
        let record_size = match (&produce, &records) {
            (Some(bytes), Some(records)) => size_of_records(bytes.peak_and_mean().mean / records.peak_and_mean().mean),
            _ => size_of_records(self.weighted_mean(Quantity::RecordSize)),
        };
        let leading = produce.as_ref().or(records.as_ref()).or(consume.as_ref());
        let is_by_broker =
            self.0.get(&Quantity::Records).is_some_and(|it| it.values().flatten().any(|(name, _)| !name.is_empty()));
        let coverage = [
            (Measure::Produce, produce.as_ref().and_then(coverage_of_sum)),
            (Measure::Consume, consume.as_ref().and_then(coverage_of_sum)),
            (Measure::Records, records.as_ref().and_then(if is_by_broker { coverage_of_sum } else { coverage })),
            (Measure::RecordSize, self.coverage_of_samples(Quantity::RecordSize)),
            (Measure::Skew, self.coverage_of_skew(partitions)),
        ];
        MeasuredTraffic {
            coverage: coverage.into_iter().filter_map(|(measure, it)| Some((measure, it?))).into_map(),
            produce: produce.as_ref().map(|bytes| both(bytes.peak_and_mean(), rate)),
            consume: consume.as_ref().map(|bytes| both(bytes.peak_and_mean(), rate)),
            records_per_second: records.as_ref().map(|records| both(records.peak_and_mean(), rounded)),
            record_size,
            hot_partitions: if self.has_skew(partitions) { self.hot_partitions() } else { BTreeMap::new() },
            period: leading.and_then(period),
            days: Days::default(),
        }
    }

    /// The peak is the slowest period's mean, and not the slowest invocation.
    pub fn function(&self) -> Option<MeasuredFunction> {
        let peak = self.samples(Quantity::Milliseconds).iter().map(|sample| sample.value).reduce(f64::max)?;
        let mean = self.weighted_mean(Quantity::Milliseconds).min(peak);
        Some(MeasuredFunction {
            duration: both(PeakAndMean { peak, mean }, duration),
            period: self.timeline(Quantity::Milliseconds).as_ref().and_then(period),
            coverage: self.coverage_of_samples(Quantity::Milliseconds),
            days: Days::default(),
        })
    }

    /// Each period counts by its number of messages or invocations, where that is known.
    fn weight(&self) -> impl Fn(&Sample) -> f64 {
        let counts: HashMap<u64, f64> =
            self.samples(Quantity::Records).iter().map(|count| (count.from.to_bits(), count.value)).collect();
        move |sample| counts.get(&sample.from.to_bits()).copied().unwrap_or(1.0)
    }

    fn weighted_mean(&self, quantity: Quantity) -> f64 {
        let weight = self.weight();
        let samples = self.samples(quantity);
        samples.iter().map(|sample| sample.value * weight(sample)).sum::<f64>()
            / samples.iter().map(&weight).sum::<f64>()
    }

    /// Even a single sample has a time.
    fn coverage_of_samples(&self, quantity: Quantity) -> Option<Coverage> {
        let of_one_sample = || {
            let moment = Timestamp::from_second(self.samples(quantity).last()?.to as i64)?;
            Some(Coverage::of(Period { from: moment, to: moment }))
        };
        self.timeline(quantity).as_ref().and_then(coverage).or_else(of_one_sample)
    }

    fn coverage_of_skew(&self, recorded: Option<u32>) -> Option<Coverage> {
        if !self.has_skew(recorded) {
            return None;
        }
        let offsets = self.partitions().map(|partition| self.samples(Quantity::Offset(partition)));
        coverage_of_sum(&Timeline::sum(Sampling::Offset, offsets)?)
    }

    fn hot_partitions(&self) -> BTreeMap<u32, Decimal> {
        let written = |partition| self.timeline(Quantity::Offset(partition)).map_or(0.0, |records| records.total());
        let mut records: Vec<(u32, f64)> = self.partitions().map(|partition| (partition, written(partition))).collect();
        let total: f64 = records.iter().map(|(_, records)| records).sum();
        let even = total / records.len() as f64;
        records.retain(|&(_, records)| records > even * HOT);
        records.order_by(|a, b| b.1.total_cmp(&a.1));
        records.truncate(MOST_HOT_PARTITIONS);
        records.into_iter().map(|(partition, records)| (partition, share(records / total))).into_map()
    }

    fn partitions(&self) -> impl Iterator<Item = u32> {
        self.0.keys().filter_map(|quantity| match quantity {
            Quantity::Offset(partition) => Some(*partition),
            _ => None,
        })
    }

    /// For a quantity that has a single reporter.
    fn samples(&self, quantity: Quantity) -> &[Sample] {
        let mut series = self.0.get(&quantity).into_iter().flat_map(BTreeMap::values).flat_map(BTreeMap::values);
        series.next().map_or(&[], Vec::as_slice)
    }
}

pub fn both<T: Copy, U>(figures: PeakAndMean<T>, convert: impl Fn(T) -> U) -> PeakAndMean<U> {
    PeakAndMean { peak: convert(figures.peak), mean: convert(figures.mean) }
}

pub fn rate(bytes_per_second: f64) -> Rate {
    Rate::per_second(whole(bytes_per_second))
}

/// `None` if there were no records, or no bytes.
pub fn size_of_records(bytes: f64) -> Option<Bytes> {
    if bytes.is_finite() && bytes > 0.0 { Bytes::new(whole(bytes).max(1)) } else { None }
}

pub fn duration(milliseconds: f64) -> Duration {
    Duration::from_micros(whole(milliseconds * 1e3).max(1))
}

fn whole(value: f64) -> u64 {
    rounded(value).round().to_u64().unwrap_or(0)
}

pub fn rounded(value: f64) -> Decimal {
    let exact = Decimal::from_f64(value.min(MOST_PER_SECOND as f64)).unwrap_or_default().round_dp(6);
    exact.round_sf(DIGITS).unwrap_or(exact).normalize()
}

/// Rounded down, so that the shares never add up to more than 1.
fn share(fraction: f64) -> Decimal {
    Decimal::from_f64(fraction).unwrap_or_default().round_dp(9).trunc_with_scale(DIGITS).normalize()
}

fn period(timeline: &Timeline) -> Option<Period> {
    Some(Period {
        from: Timestamp::from_second(timeline.start as i64)?,
        to: Timestamp::from_second(timeline.end as i64)?,
    })
}

fn coverage(timeline: &Timeline) -> Option<Coverage> {
    period(timeline).map(Coverage::of)
}

fn coverage_of_sum(timeline: &Timeline) -> Option<Coverage> {
    Some(Coverage { series: Some(timeline.series()), ..coverage(timeline)? })
}
