//! What the readers make of a file of metrics, whatever its source.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{ClusterName, MeasuredTraffic, RegionalName};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::{clipped, examples};

/// Seconds from 1970 to the year 3000. A later time is a mistake.
const LATEST_TIME: f64 = 32_503_680_000.0;

/// What an export says about the cluster that a topic is on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ClusterHint {
    Named(ClusterName),
    /// A label or a cell, which may or may not be the name of a known cluster.
    Label(String),
    Absent,
}

/// What was measured. `C` is how much is known of a topic's cluster.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject<C> {
    Topic { cluster: C, name: String },
    Queue(RegionalName),
    Function(RegionalName),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quantity {
    BytesIn,
    BytesOut,
    Records,
    /// The end offset of this partition.
    Offset(u32),
    RecordSize,
    Milliseconds,
}

/// What a sample's value means. Where one quantity comes in several ways, only the first of these is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sampling {
    /// A running total, which starts again from 0 when its broker does.
    Counter,
    /// The count in the sample's own interval. An interval without a sample had nothing to count.
    Count,
    /// The mean over the step that starts at the sample.
    MeanFrom,
    /// The mean over the step that ends at the sample.
    MeanUpTo,
    /// A running total that survives restarts, though a replica may report one that is a little behind.
    Offset,
}

/// In seconds since 1970. Only a [`Sampling::Count`] has a `to` that differs from its `from`.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub from: f64,
    pub to: f64,
    pub value: f64,
}

impl Sample {
    pub fn at(time: f64, value: f64) -> Self {
        Self { from: time, to: time, value }
    }

    fn is_usable(&self) -> bool {
        (0.0..=self.to).contains(&self.from) && self.to < LATEST_TIME && (0.0..1e20).contains(&self.value)
    }
}

pub struct Series {
    pub subject: Subject<ClusterHint>,
    pub quantity: Quantity,
    pub sampling: Sampling,
    /// Tells the brokers apart. Series with the same reporter are pieces or copies of one, and are never added up.
    pub reporter: String,
    pub samples: Vec<Sample>,
}

/// A topic's figures as a spreadsheet states them.
pub struct Stated {
    pub subject: Subject<ClusterHint>,
    pub traffic: MeasuredTraffic,
}

/// Why a series is left out, or can't be wholly trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    Nameless,
    Unlabelled,
    OtherMetric,
    NoTopic,
    TooFewSamples,
    BadSamples,
    NoRate,
    Total,
    OtherColumn,
    AboveTheData,
    Partial,
    Paged,
    Warned,
}

impl Flaw {
    /// A message that reads on from the file's name, and its help.
    fn wording(self) -> (&'static str, &'static str) {
        match self {
            Self::Nameless => (
                "has series with no metric name, which are unusable",
                "query the metric itself: rate() and sum drop its name, and brokerplan does both for you",
            ),
            Self::Unlabelled => (
                "has series whose labels don't say what was measured, which are unusable",
                "label each query as `BytesInPerSec CLUSTER BROKER TOPIC`, `Duration FUNCTION` or `NumberOfMessagesSent QUEUE`",
            ),
            Self::OtherMetric => {
                ("has metrics that brokerplan doesn't use", "docs/guides/usage.md lists those that it does")
            }
            Self::NoTopic => ("has only totals, with no topic", "export the metric for each topic"),
            Self::TooFewSamples => {
                ("has series with too few samples to give a rate", "export a longer time, or use a shorter step")
            }
            Self::BadSamples => {
                ("has samples without a possible time and value, which are left out", "export those series again")
            }
            Self::AboveTheData => {
                ("has lines above its start, which are left out", "start the file with its JSON, or with its headings")
            }
            Self::NoRate => ("has rows with no produce rate, which are left out", "write 0MB/s for an idle topic"),
            Self::Total => ("has a row of totals, which is left out", "if that is a topic, move its row up"),
            Self::OtherColumn => {
                ("has columns that brokerplan doesn't use", "it reads topic, produce, consume, record_size and cluster")
            }
            Self::Partial => {
                ("has partial series, so their figures may be too low", "export them again, with every page")
            }
            Self::Paged => (
                "is one page of a longer answer, so its figures are partial without the other pages",
                "join all the pages into one file, as with cat",
            ),
            Self::Warned => ("came with warnings, so it may be partial", "export it again once they are dealt with"),
        }
    }
}

/// One file of metrics.
pub struct Export {
    pub(super) name: String,
    pub(super) series: Vec<Series>,
    pub(super) stated: Vec<Stated>,
    /// With the names of the series that have each.
    flaws: BTreeMap<Flaw, BTreeSet<String>>,
}

impl Export {
    pub(super) fn new(name: &str) -> Self {
        Self { name: name.to_owned(), series: Vec::new(), stated: Vec::new(), flaws: BTreeMap::new() }
    }

    /// Leaves out the samples that are no measurement. NaN is how a source says so itself.
    pub(super) fn add(&mut self, mut series: Series) {
        if series.samples.iter().any(|sample| !sample.is_usable() && !sample.value.is_nan()) {
            self.flag(Flaw::BadSamples, series.subject.name());
        }
        series.samples.retain(Sample::is_usable);
        let is_rate = !matches!(series.quantity, Quantity::RecordSize | Quantity::Milliseconds);
        // A rate needs a length of time, which only a count brings with it.
        let least = if is_rate && series.sampling != Sampling::Count { 2 } else { 1 };
        if series.samples.len() >= least {
            self.series.push(series);
        } else {
            self.flag(Flaw::TooFewSamples, series.subject.name());
        }
    }

    pub(super) fn flag(&mut self, flaw: Flaw, example: &str) {
        let examples = self.flaws.entry(flaw).or_default();
        if !example.is_empty() {
            examples.insert(clipped(example, 120));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.series.is_empty() && self.stated.is_empty()
    }

    /// Whether it shows that something is missing. That may be any of its subjects' series.
    pub(super) fn is_partial(&self) -> bool {
        [Flaw::BadSamples, Flaw::Partial, Flaw::Paged, Flaw::Warned].iter().any(|flaw| self.flaws.contains_key(flaw))
    }

    pub(super) fn cluster_hints(&self) -> BTreeSet<ClusterHint> {
        let of_series = self.series.iter().map(|series| &series.subject);
        let subjects = of_series.chain(self.stated.iter().map(|stated| &stated.subject));
        subjects.filter_map(Subject::cluster).cloned().collect()
    }

    /// For a page whose following pages are all fetched too.
    pub(super) fn forget_paging(&mut self) {
        self.flaws.remove(&Flaw::Paged);
    }

    pub(super) fn notes(&self) -> Vec<Diagnostic> {
        let mut notes = Vec::new();
        for (&flaw, names) in &self.flaws {
            // A broker reports its total beside its topics, so totals are remarkable only when they are alone.
            if flaw == Flaw::NoTopic && !self.is_empty() {
                continue;
            }
            let (problem, help) = flaw.wording();
            let mut message = format!("{} {problem}", self.name);
            if !names.is_empty() {
                message += &format!(": {}", examples(names, 3));
            }
            notes.push(Diagnostic::note(Code::ImportNote, message).help(help).in_file(&self.name));
        }
        notes
    }

    /// The error for a file that gave nothing, with the first of its flaws as the reason.
    pub(super) fn refusal(&self) -> Diagnostic {
        let mut message = format!("{} has no usable series", self.name);
        let mut help = "it holds no data; if it came from a query, check the metric's name and the range of time";
        if let Some((flaw, names)) = self.flaws.first_key_value() {
            let (problem, its_help) = flaw.wording();
            message += &format!(": it {problem}");
            if !names.is_empty() {
                message += &format!(" ({})", examples(names, 3));
            }
            help = its_help;
        }
        Diagnostic::error(Code::InvalidInput, message).help(help).in_file(&self.name)
    }
}

impl<C> Subject<C> {
    fn cluster(&self) -> Option<&C> {
        match self {
            Self::Topic { cluster, .. } => Some(cluster),
            Self::Queue(_) | Self::Function(_) => None,
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Topic { name, .. } => name,
            Self::Queue(queue) => &queue.name,
            Self::Function(function) => &function.name,
        }
    }
}
