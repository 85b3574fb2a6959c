//! What was measured: the traffic of topics and queues, and the duration of functions.
//!
//! Everything is filed under the cloud's names and never under an address, so that any front end finds it with no state.

use std::collections::{BTreeMap, BTreeSet};

use rust_decimal::Decimal;

use super::cloud_names::{Function, Locator, same_project};
use super::cluster::ClusterSpec;
use super::coverage::{Coverage, Measure, Period};
use super::data::may_agree;
use super::days::Days;
use super::esm::QueueSource;
use super::text::Text;
use super::traffic::{Traffic, TrafficSource};
use crate::vocabulary::units::{Bytes, Duration, Rate};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Usage {
    /// By cluster, and then by the topic's name.
    pub topics: BTreeMap<ClusterName, BTreeMap<String, MeasuredTraffic>>,
    pub queues: BTreeMap<RegionalName, MeasuredTraffic>,
    pub functions: BTreeMap<RegionalName, MeasuredFunction>,
}

impl Usage {
    pub fn is_empty(&self) -> bool {
        self.topics.is_empty() && self.queues.is_empty() && self.functions.is_empty()
    }

    pub fn topic(&self, cluster: &ClusterSpec, name: &Text) -> Option<&MeasuredTraffic> {
        find_named(&self.topics, &ClusterName::of(cluster)?)?.1.get(name.known()?)
    }

    pub fn topic_named(&self, name: &TopicName) -> Option<&MeasuredTraffic> {
        find_named(&self.topics, &name.cluster)?.1.get(&name.topic)
    }

    pub fn queue(&self, source: &QueueSource) -> Option<&MeasuredTraffic> {
        find_named(&self.queues, &RegionalName::of_queue(source)?).map(|(_, traffic)| traffic)
    }

    pub fn function(&self, function: &Function) -> Option<&MeasuredFunction> {
        find_named(&self.functions, &RegionalName::of_function(function)?).map(|(_, measured)| measured)
    }
}

/// A name that may leave out where the thing is.
pub trait CloudName: Ord + Clone {
    /// Whether both may name one thing. A part that either leaves out matches anything.
    fn may_be(&self, other: &Self) -> bool;

    /// True if it has its region or project.
    fn is_placed(&self) -> bool;
}

/// The entry with exactly this name, or else the only one that may be meant.
pub fn find_named<'a, N: CloudName, T>(entries: &'a BTreeMap<N, T>, name: &N) -> Option<(&'a N, &'a T)> {
    if let Some(exact) = entries.get_key_value(name) {
        return Some(exact);
    }
    let mut candidates = entries.iter().filter(|(known, _)| known.may_be(name));
    let first = candidates.next()?;
    if candidates.next().is_some() { None } else { Some(first) }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ClusterName {
    Google {
        project: Option<String>,
        location: String,
        name: String,
    },
    Msk(RegionalName),
    /// Its bootstrap servers, or its name if it has none.
    Servers(BTreeSet<String>),
}

impl ClusterName {
    /// `None` if Terraform withholds the name.
    pub fn of(cluster: &ClusterSpec) -> Option<Self> {
        Some(match cluster.locator() {
            Locator::Google(google) => Self::Google {
                location: google.location.known()?.to_owned(),
                name: google.name.known()?.to_owned(),
                project: google.project,
            },
            Locator::Msk { name, region, arn: _ } => Self::Msk(RegionalName { name: name.known()?.to_owned(), region }),
            Locator::Servers(servers) if servers.is_empty() => Self::Servers([cluster.name.known()?.to_owned()].into()),
            Locator::Servers(servers) => Self::Servers(servers),
        })
    }
}

impl CloudName for ClusterName {
    fn may_be(&self, other: &Self) -> bool {
        match (self, other) {
            (
                Self::Google { project, location, name },
                Self::Google { project: other_project, location: other_location, name: other_name },
            ) => {
                name == other_name
                    && location == other_location
                    && same_project(project.as_deref(), other_project.as_deref())
            }
            (Self::Msk(own), Self::Msk(other)) => own.may_be(other),
            (Self::Servers(own), Self::Servers(other)) => !own.is_disjoint(other),
            _ => false,
        }
    }

    fn is_placed(&self) -> bool {
        match self {
            Self::Google { project, .. } => project.is_some(),
            Self::Msk(name) => name.is_placed(),
            Self::Servers(_) => true,
        }
    }
}

/// What a topic's usage is filed under.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TopicName {
    pub cluster: ClusterName,
    pub topic: String,
}

impl TopicName {
    /// `None` if Terraform withholds either name.
    pub fn of(cluster: &ClusterSpec, name: &Text) -> Option<Self> {
        Some(Self { cluster: ClusterName::of(cluster)?, topic: name.known()?.to_owned() })
    }
}

/// The name of something in AWS. CloudWatch's answers don't say which region they are from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RegionalName {
    pub name: String,
    pub region: Option<String>,
}

impl RegionalName {
    pub fn of_queue(source: &QueueSource) -> Option<Self> {
        Some(Self { name: source.name()?.to_owned(), region: source.region().map(str::to_owned) })
    }

    pub fn of_function(function: &Function) -> Option<Self> {
        let name = function.name_without_alias()?;
        Some(Self { name: name.to_owned(), region: function.arn().map(|arn| arn.region.to_owned()) })
    }
}

impl CloudName for RegionalName {
    fn may_be(&self, other: &Self) -> bool {
        self.name == other.name && may_agree(self.region.as_ref(), other.region.as_ref())
    }

    fn is_placed(&self) -> bool {
        self.region.is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PeakAndMean<T> {
    pub peak: T,
    pub mean: T,
}

impl<T: Ord> PeakAndMean<T> {
    /// The higher peak and the higher mean.
    pub fn max(self, other: Self) -> Self {
        Self { peak: self.peak.max(other.peak), mean: self.mean.max(other.mean) }
    }
}

/// Of a topic or a queue. Each figure may come from another export, so any may be missing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeasuredTraffic {
    pub produce: Option<PeakAndMean<Rate>>,
    pub consume: Option<PeakAndMean<Rate>>,
    pub records_per_second: Option<PeakAndMean<Decimal>>,
    pub record_size: Option<Bytes>,
    /// As in [`Traffic::hot_partitions`].
    pub hot_partitions: BTreeMap<u32, Decimal>,
    /// A spreadsheet has none.
    pub period: Option<Period>,
    /// Of each figure that came from series.
    pub coverage: BTreeMap<Measure, Coverage>,
    /// Of a topic's `produce`, or a queue's `records_per_second`.
    pub days: Days,
}

impl MeasuredTraffic {
    /// Whether `produce` is known to lack some series.
    pub fn is_partial(&self) -> bool {
        self.coverage.get(&Measure::Produce).is_some_and(|coverage| coverage.is_partial)
    }

    /// What a `traffic` block would say of the peak, with that block's defaults. `None` until `produce` is measured.
    pub fn at_peak(&self) -> Option<Traffic> {
        let produce = self.produce?;
        Some(Traffic {
            produce: produce.peak,
            consume: self.consume.unwrap_or(produce).peak,
            record_size: self.record_size.unwrap_or(Traffic::DEFAULT_RECORD_SIZE),
            hot_partitions: self.hot_partitions.clone(),
            source: TrafficSource::Measured { mean: produce.mean, declared: None },
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct MeasuredFunction {
    pub duration: PeakAndMean<Duration>,
    pub period: Option<Period>,
    pub coverage: Option<Coverage>,
    pub days: Days,
}
