//! Puts new figures in among the old ones. Whatever was not measured again is kept.
//!
//! Any metrics may raise a figure. Only those that are newer and whole may lower it. Only whole ones add days.

use std::collections::{BTreeMap, BTreeSet};

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::clusters::Spread;
use super::figures::{both, duration, rate, rounded, size_of_records};
use super::history;
use crate::model::{
    CloudName, Coverage, Days, Measure, MeasuredFunction, MeasuredTraffic, PeakAndMean, Period, Shortfall, Traffic,
    find_named,
};

/// Takes out the entry that `name` means, and gives the name to file it under: whichever says where the thing is.
pub fn take<N: CloudName, T>(entries: &mut BTreeMap<N, T>, name: N) -> (N, Option<T>) {
    let Some((old_name, _)) = find_named(entries, &name) else { return (name, None) };
    let old_name = old_name.clone();
    let entry = entries.remove(&old_name);
    (if name.is_placed() { name } else { old_name }, entry)
}

/// The update of one topic, queue or function.
#[derive(Default)]
pub struct Update {
    /// An export said that something is missing.
    is_partial: bool,
    spread: Spread,
    /// The figures that the new metrics would have lowered, each with why they may not.
    pub kept: BTreeSet<(Shortfall, Measure)>,
    /// Of the figures so far: at first the old ones, and in the end the result.
    coverage: BTreeMap<Measure, Coverage>,
    new: BTreeMap<Measure, Coverage>,
    /// The figures that are wholly from the new metrics.
    taken: BTreeSet<Measure>,
}

impl Update {
    pub fn new(is_partial: bool, spread: Spread) -> Self {
        Self { is_partial, spread, ..Self::default() }
    }

    pub fn topic(&mut self, old: MeasuredTraffic, mut new: MeasuredTraffic) -> MeasuredTraffic {
        self.begin(old.coverage, new.coverage);
        let days = self.days(Measure::Produce, &old.days, &new.days);
        let were_measured_together = are_alike(&self.new, Measure::Produce, Measure::Records);
        let bytes = new.produce.map(|produce| both(produce, |rate| rate.get() as f64));
        if let Some(longer) = self.lengthen(Measure::Produce, bytes, &mut new.period, &old.days) {
            new.produce = Some(both(longer, rate));
        }
        let produce = self.figure(Measure::Produce, old.produce, new.produce, PeakAndMean::max);
        // Until it is measured, `consume` is taken to be `produce`, and that is a figure to keep too.
        let is_below_default = new.consume.zip(produce).is_some_and(|(consume, produce)| consume.peak < produce.peak);
        let consume = match self.shortfall_beside_produce(Measure::Consume) {
            Some(shortfall) if old.consume.is_none() && is_below_default => {
                self.kept.insert((shortfall, Measure::Consume));
                None
            }
            _ => self.figure(Measure::Consume, old.consume, new.consume, PeakAndMean::max),
        };
        let records = self.figure(Measure::Records, old.records_per_second, new.records_per_second, PeakAndMean::max);
        // A topic that was found to be even has no hot partitions, but has their coverage.
        let new_skew = self.new.contains_key(&Measure::Skew).then_some(new.hot_partitions);
        let old_skew = Some(old.hot_partitions).filter(|skew| !skew.is_empty());
        let skew = self.figure(Measure::Skew, old_skew, new_skew, more_skewed);

        let is_taken = |measure| self.taken.contains(&measure);
        let is_stated = new.period.is_none();
        let record_size = if is_stated {
            new.record_size.filter(|_| produce == new.produce)
        } else if is_taken(Measure::Produce) && is_taken(Measure::Records) {
            new.record_size.filter(|_| were_measured_together)
        } else if !are_alike(&self.coverage, Measure::Produce, Measure::Records) {
            None
        } else if (is_taken(Measure::Produce) || is_taken(Measure::Records)) && new.record_size.is_none() {
            produce.zip(records).and_then(|(bytes, count)| size_of_records(bytes.mean.get() as f64 / float(count.mean)))
        } else {
            None
        };
        // The period is that of the produce rate, once there is one.
        let period = match (old.produce, produce) {
            (None, _) => new.period,
            (earlier, now) => self.period(Measure::Produce, earlier != now, old.period, new.period),
        };
        MeasuredTraffic {
            produce,
            consume,
            records_per_second: records,
            record_size: record_size.or(old.record_size),
            hot_partitions: skew.unwrap_or_default(),
            period,
            coverage: std::mem::take(&mut self.coverage),
            days,
        }
    }

    /// SQS counts messages and not bytes. Without their size the default serves, which still gives the right count.
    pub fn queue(&mut self, old: MeasuredTraffic, mut new: MeasuredTraffic) -> MeasuredTraffic {
        self.begin(old.coverage, new.coverage);
        let days = self.days(Measure::Records, &old.days, &new.days);
        let count = new.records_per_second.map(|records| both(records, float));
        if let Some(longer) = self.lengthen(Measure::Records, count, &mut new.period, &old.days) {
            new.records_per_second = Some(both(longer, rounded));
        }
        let records = self.figure(Measure::Records, old.records_per_second, new.records_per_second, PeakAndMean::max);
        let record_size = self.figure(Measure::RecordSize, old.record_size, new.record_size, Ord::max);
        let bytes = record_size.unwrap_or(Traffic::DEFAULT_RECORD_SIZE).get() as f64;
        let produce = records.map(|records| both(records, |records| rate(float(records) * bytes)));
        MeasuredTraffic {
            produce: produce.or(old.produce),
            records_per_second: records,
            record_size,
            period: self.period(Measure::Records, records != old.records_per_second, old.period, new.period),
            coverage: std::mem::take(&mut self.coverage),
            days,
            ..old
        }
    }

    pub fn function(&mut self, old: Option<MeasuredFunction>, mut new: MeasuredFunction) -> MeasuredFunction {
        let by_measure = |coverage: Option<Coverage>| coverage.map(|it| (Measure::Duration, it)).into_iter().collect();
        self.begin(by_measure(old.as_ref().and_then(|old| old.coverage)), by_measure(new.coverage));
        let recorded = old.as_ref().map(|old| old.days.clone()).unwrap_or_default();
        let days = self.days(Measure::Duration, &recorded, &new.days);
        let milliseconds = both(new.duration, |it| it.in_seconds() * 1e3);
        if let Some(longer) = self.lengthen(Measure::Duration, Some(milliseconds), &mut new.period, &recorded) {
            new.duration = both(longer, duration);
        }
        let earlier = old.as_ref().map(|old| old.duration);
        let duration = self.figure(Measure::Duration, earlier, Some(new.duration), PeakAndMean::max);
        MeasuredFunction {
            duration: duration.unwrap_or(new.duration),
            period: self.period(Measure::Duration, duration != earlier, old.and_then(|old| old.period), new.period),
            coverage: self.coverage.remove(&Measure::Duration),
            days,
        }
    }

    fn begin(&mut self, earlier: BTreeMap<Measure, Coverage>, mut new: BTreeMap<Measure, Coverage>) {
        for (&measure, coverage) in &mut new {
            let lacks_brokers = coverage.series.is_some_and(|count| count < self.spread.leaders);
            coverage.is_partial = self.is_partial || (lacks_brokers && measure != Measure::Skew);
        }
        self.coverage = earlier;
        self.new = new;
        self.taken.clear();
    }

    /// Days that lack some of their traffic would flatten a trend. The first metrics set the bar for later ones.
    fn days(&self, measure: Measure, recorded: &Days, new: &Days) -> Days {
        let earlier = self.coverage.get(&measure).copied();
        let lacks_series = earlier.is_some() && self.shortfall(measure, earlier) == Some(Shortfall::FewerSeries);
        if self.is_partial || lacks_series { recorded.clone() } else { recorded.with(new.iter().copied()) }
    }

    /// The new figures together with the recorded days before them, if they may lower a figure but for their length.
    fn lengthen(
        &mut self,
        measure: Measure,
        new: Option<PeakAndMean<f64>>,
        period: &mut Option<Period>,
        recorded: &Days,
    ) -> Option<PeakAndMean<f64>> {
        if !matches!(self.shortfall(measure, self.coverage.get(&measure).copied()), None | Some(Shortfall::Shorter)) {
            return None;
        }
        let longer = history::lengthened(new?, *self.new.get(&measure)?, recorded)?;
        self.new.insert(measure, longer.coverage);
        *period = Some(Period { from: longer.from, to: longer.coverage.until });
        Some(longer.figures)
    }

    /// The new value if it may replace the old one, and else the `larger` of the two. Its coverage follows.
    fn figure<T: Clone + PartialEq>(
        &mut self,
        measure: Measure,
        old: Option<T>,
        new: Option<T>,
        larger: fn(T, T) -> T,
    ) -> Option<T> {
        let Some(new) = new else { return old };
        let earlier = self.coverage.remove(&measure);
        let coverage = self.new.get(&measure).copied();
        let (Some(old), Some(shortfall)) = (old, self.shortfall(measure, earlier)) else {
            self.coverage.extend(coverage.map(|coverage| (measure, coverage)));
            self.taken.insert(measure);
            return Some(new);
        };
        let value = larger(old.clone(), new.clone());
        if value != new {
            self.kept.insert((shortfall, measure));
        }
        // Metrics that fall short and raise nothing have no part in the figure.
        let has_a_part = value != old || value == new;
        let coverage = earlier.into_iter().chain(coverage.filter(|_| has_a_part)).reduce(Coverage::with);
        self.coverage.extend(coverage.map(|coverage| (measure, coverage)));
        Some(value)
    }

    /// `None` if the new metrics may lower a figure that rests on `earlier`. A spreadsheet's rests on nothing.
    fn shortfall(&self, measure: Measure, earlier: Option<Coverage>) -> Option<Shortfall> {
        let Some(&new) = self.new.get(&measure) else { return earlier.map(|_| Shortfall::Undated) };
        if self.is_partial {
            Some(Shortfall::Partial)
        } else if new.series.is_some_and(|count| count < self.series_needed(measure, earlier)) {
            Some(Shortfall::FewerSeries)
        } else {
            new.shortfall_in_time(earlier?)
        }
    }

    /// As many as before, within what the topic's layout allows by now.
    fn series_needed(&self, measure: Measure, earlier: Option<Coverage>) -> u32 {
        match (earlier.and_then(|earlier| earlier.series), measure) {
            (count, Measure::Skew) => count.unwrap_or(0).min(self.spread.partitions.unwrap_or(u32::MAX)),
            // One series may be the brokers' sum, and then it always is.
            (Some(1), _) => 1,
            (Some(count), _) => count.max(self.spread.leaders).min(self.spread.holders.unwrap_or(u32::MAX)),
            (None, _) => self.spread.leaders,
        }
    }

    fn shortfall_beside_produce(&self, measure: Measure) -> Option<Shortfall> {
        let produce = self.coverage.get(&Measure::Produce).copied();
        let is_alike = self.new.get(&measure).zip(produce).is_some_and(|(new, produce)| new.is_like(produce));
        if is_alike && !self.is_partial { None } else { self.shortfall(measure, produce) }
    }

    fn period(&self, measure: Measure, is_raised: bool, old: Option<Period>, new: Option<Period>) -> Option<Period> {
        if self.taken.contains(&measure) {
            new
        } else if is_raised {
            Period::spanning(old, new)
        } else {
            old
        }
    }
}

fn are_alike(coverage: &BTreeMap<Measure, Coverage>, one: Measure, other: Measure) -> bool {
    let both = coverage.get(&one).zip(coverage.get(&other));
    both.is_some_and(|(one, other)| one.is_like(*other) && one.is_partial == other.is_partial)
}

/// The one whose busiest partition takes more.
fn more_skewed(old: BTreeMap<u32, Decimal>, new: BTreeMap<u32, Decimal>) -> BTreeMap<u32, Decimal> {
    if new.values().max() > old.values().max() { new } else { old }
}

fn float(number: Decimal) -> f64 {
    number.to_f64().unwrap_or(0.0)
}
