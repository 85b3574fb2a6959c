//! The usage file. It is made to be committed: sorted, with one topic, queue or function to a line.

mod coverage;
mod days;

use std::collections::BTreeMap;
use std::fmt::Display;

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::coverage::CoverageEntry;
pub use self::days::as_stored;
use self::days::{EarlierDays, Months};
use super::names::{self, ClusterKey};
use crate::model::{Coverage, Measure, MeasuredFunction, MeasuredTraffic, PeakAndMean, Period, Usage, is_default};
use crate::store::state::{Unreadable, Versioned};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::order::IntoMap;
use crate::vocabulary::phrases::quoted;
use crate::vocabulary::units::{Bytes, Duration, Rate, Timestamp};
use crate::vocabulary::{json, limits, text};

const FORMAT_VERSION: u32 = 2;
const AFTER_DAMAGE: &str = "restore it from git, or delete it and import the metrics again";
/// Of bytes or of records: 1 TB/s is the most that a rate can be.
pub const MOST_PER_SECOND: u64 = 1_000_000_000_000;

/// Measured traffic and durations, by the clouds' own names.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "Usage")]
pub struct UsageFile {
    format_version: u32,
    /// By cluster: `projects/PROJECT/locations/LOCATION/clusters/NAME`, `msk/REGION/NAME`, `msk/NAME` or `kafka/SERVERS`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub topics: BTreeMap<String, Vec<TrafficEntry>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub queues: Vec<TrafficEntry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub functions: Vec<FunctionEntry>,
    #[serde(default, skip_serializing_if = "is_default")]
    earlier_days: EarlierDays,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TrafficEntry {
    /// A queue's may have its region before it, as `us-east-1/jobs`.
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub produce: Option<Figures<Rate>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub consume: Option<Figures<Rate>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub records_per_second: Option<Figures<Decimal>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub record_size: Option<Bytes>,
    /// Shares of the records, by partition. The other partitions split the rest.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub hot_partitions: BTreeMap<u32, Decimal>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub period: Option<PeriodEntry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    coverage: Vec<CoverageEntry>,
    /// The newest month of its history.
    #[serde(default, skip_serializing_if = "is_default")]
    days: Months,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FunctionEntry {
    /// It may have its region before it, as `us-east-1/billing`.
    pub name: String,
    pub duration: Figures<Duration>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub period: Option<PeriodEntry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    coverage: Vec<CoverageEntry>,
    /// The newest month of its history.
    #[serde(default, skip_serializing_if = "is_default")]
    days: Months,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "{T}Figures")]
pub struct Figures<T> {
    pub peak: T,
    pub mean: T,
}

/// The time that the metrics cover.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Period")]
pub struct PeriodEntry {
    pub from: Timestamp,
    pub to: Timestamp,
}

pub fn to_text(usage: &Usage) -> String {
    json::to_string(&UsageFile { earlier_days: earlier_days(usage), ..UsageFile::of(usage) })
}

fn earlier_days(usage: &Usage) -> EarlierDays {
    let of_clusters = usage.topics.iter().map(|(cluster, topics)| {
        (cluster.to_string(), days::earlier(topics.iter().map(|(name, topic)| (name, &topic.days))))
    });
    EarlierDays {
        topics: of_clusters.filter(|(_, topics)| !topics.is_empty()).into_map(),
        queues: days::earlier(usage.queues.iter().map(|(name, queue)| (name, &queue.days))),
        functions: days::earlier(usage.functions.iter().map(|(name, function)| (name, &function.days))),
    }
}

pub fn parse(bytes: &[u8], name: &str) -> Result<Usage, Diagnostic> {
    let text = text::decode(bytes, name, Code::InvalidInput)?;
    if json::values(&text) > limits::STATE_VALUES {
        return Err(Diagnostic::error(Code::LimitExceeded, format!("{name} is larger than brokerplan reads")));
    }
    read(&text).map_err(|Unreadable { cause, help }| {
        let invalid = |cause: &str| {
            let error = Diagnostic::error(Code::InvalidInput, format!("{name} {cause}"));
            error.in_file(name).help(help.unwrap_or(AFTER_DAMAGE))
        };
        match text.lines().position(|line| line.starts_with("<<<<<<<")) {
            Some(line) => invalid("has an unresolved merge conflict").on_line(line + 1),
            None => invalid(&cause),
        }
    })
}

fn read(text: &str) -> Result<Usage, Unreadable> {
    let file: UsageFile = Versioned::open(text, "usage file", FORMAT_VERSION)?.read()?;
    file.into_usage().map_err(|why| Unreadable::because(format!("is not a valid usage file: {why}")))
}

impl UsageFile {
    /// Only the lines, without the earlier days.
    pub fn of(usage: &Usage) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            topics: usage.topics.iter().map(|(cluster, topics)| (cluster.to_string(), entries(topics))).into_map(),
            queues: entries(&usage.queues),
            functions: usage.functions.iter().map(|(name, function)| FunctionEntry::of(name, function)).collect(),
            earlier_days: EarlierDays::default(),
        }
    }

    fn into_usage(self) -> Result<Usage, String> {
        let mut usage = Usage::default();
        let mut earlier = self.earlier_days;
        for (key, entries) in self.topics {
            let mut of_cluster = earlier.topics.remove(&key).unwrap_or_default();
            let ClusterKey(cluster) = key.try_into()?;
            let topics = usage.topics.entry(cluster).or_default();
            for entry in entries {
                let months = of_cluster.remove(&entry.name);
                add(topics, entry.name.clone(), entry.into_traffic(months))?;
            }
        }
        for entry in self.queues {
            let months = earlier.queues.remove(&entry.name);
            add(&mut usage.queues, names::regional(&entry.name), entry.into_traffic(months))?;
        }
        for entry in self.functions {
            let months = earlier.functions.remove(&entry.name);
            add(&mut usage.functions, names::regional(&entry.name), entry.into_function(months))?;
        }
        Ok(usage)
    }
}

fn entries(traffic: &BTreeMap<impl Display, MeasuredTraffic>) -> Vec<TrafficEntry> {
    traffic.iter().map(|(name, traffic)| TrafficEntry::of(name, traffic)).collect()
}

/// A fault in `entry` reads on from its name.
fn add<N: Ord + Display, T>(entries: &mut BTreeMap<N, T>, name: N, entry: Result<T, &str>) -> Result<(), String> {
    let shown = quoted(&name.to_string());
    let entry = entry.map_err(|why| format!("{shown} {why}"))?;
    match entries.insert(name, entry) {
        Some(_) => Err(format!("{shown} is listed twice")),
        None => Ok(()),
    }
}

impl TrafficEntry {
    fn of(name: &impl Display, traffic: &MeasuredTraffic) -> Self {
        Self {
            name: name.to_string(),
            produce: traffic.produce.map(Figures::of),
            consume: traffic.consume.map(Figures::of),
            records_per_second: traffic.records_per_second.map(Figures::of),
            record_size: traffic.record_size,
            hot_partitions: traffic.hot_partitions.clone(),
            period: traffic.period.map(PeriodEntry::of),
            coverage: coverage::grouped(traffic.coverage.clone()),
            days: Months::newest_of(&traffic.days),
        }
    }

    fn into_traffic(self, earlier: Option<Months>) -> Result<MeasuredTraffic, &'static str> {
        if self.record_size.is_some_and(|size| size.get() == 0) {
            return Err("has a record_size of 0");
        }
        if let Some(records) = self.records_per_second
            && (records.mean < Decimal::ZERO || records.peak > MOST_PER_SECOND.into())
        {
            return Err("has a records_per_second that is out of range");
        }
        let is_share = |share: &Decimal| (Decimal::ZERO..=Decimal::ONE).contains(share);
        if !self.hot_partitions.values().all(is_share) || !is_share(&self.hot_partitions.values().sum()) {
            return Err("has hot_partitions whose shares are negative, or add up to more than 1");
        }
        let period = self.period.map(PeriodEntry::checked).transpose()?;
        let coverage = self.coverage_given(period);
        Ok(MeasuredTraffic {
            produce: self.produce.map(Figures::checked).transpose()?,
            consume: self.consume.map(Figures::checked).transpose()?,
            records_per_second: self.records_per_second.map(Figures::checked).transpose()?,
            record_size: self.record_size,
            hot_partitions: self.hot_partitions,
            period,
            coverage,
            days: self.days.into_days(earlier)?,
        })
    }

    /// In a line of format 1, every figure is taken to be of the line's period.
    fn coverage_given(&self, period: Option<Period>) -> BTreeMap<Measure, Coverage> {
        let Some(period) = period.filter(|_| self.coverage.is_empty()) else {
            return coverage::by_measure(&self.coverage);
        };
        let figures = [
            (Measure::Produce, self.produce.is_some()),
            (Measure::Consume, self.consume.is_some()),
            (Measure::Records, self.records_per_second.is_some()),
            (Measure::RecordSize, self.record_size.is_some()),
            (Measure::Skew, !self.hot_partitions.is_empty()),
        ];
        figures
            .into_iter()
            .filter(|&(_, is_there)| is_there)
            .map(|(measure, _)| (measure, Coverage::of(period)))
            .collect()
    }
}

impl FunctionEntry {
    fn of(name: &impl Display, function: &MeasuredFunction) -> Self {
        Self {
            name: name.to_string(),
            duration: Figures::of(function.duration),
            period: function.period.map(PeriodEntry::of),
            coverage: coverage::grouped(function.coverage.map(|coverage| (Measure::Duration, coverage))),
            days: Months::newest_of(&function.days),
        }
    }

    fn into_function(self, earlier: Option<Months>) -> Result<MeasuredFunction, &'static str> {
        if self.duration.mean.is_zero() {
            return Err("has a duration of 0");
        }
        let period = self.period.map(PeriodEntry::checked).transpose()?;
        let coverage = coverage::by_measure(&self.coverage).remove(&Measure::Duration).or(period.map(Coverage::of));
        Ok(MeasuredFunction {
            duration: self.duration.checked()?,
            period,
            coverage,
            days: self.days.into_days(earlier)?,
        })
    }
}

impl<T: Ord> Figures<T> {
    fn of(PeakAndMean { peak, mean }: PeakAndMean<T>) -> Self {
        Self { peak, mean }
    }

    fn checked(self) -> Result<PeakAndMean<T>, &'static str> {
        if self.mean > self.peak {
            return Err("has a mean above its peak");
        }
        Ok(PeakAndMean { peak: self.peak, mean: self.mean })
    }
}

impl PeriodEntry {
    fn of(Period { from, to }: Period) -> Self {
        Self { from, to }
    }

    fn checked(self) -> Result<Period, &'static str> {
        if self.from > self.to {
            return Err("has a period that ends before it starts");
        }
        Ok(Period { from: self.from, to: self.to })
    }
}
