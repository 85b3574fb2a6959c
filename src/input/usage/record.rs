//! Turns exports into figures, and records those in the usage.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use super::clusters::{Known, Spread};
use super::figures::Gathered;
use super::series::{ClusterHint, Export, Quantity, Series, Subject};
use super::update::{self, Update};
use crate::model::{ClusterName, MeasuredFunction, MeasuredTraffic, RegionalName, Shortfall, Usage};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::{examples, quoted};

pub struct Recording {
    /// The earlier usage, with the new figures in it.
    pub usage: Usage,
    /// Only the entries that the exports were about.
    pub measured: Usage,
    pub notes: Vec<Diagnostic>,
}

/// Everything that the exports say about one subject.
#[derive(Default)]
struct Evidence {
    series: Vec<Series>,
    stated: Option<MeasuredTraffic>,
    /// Some of the series are from an export that says it is not whole.
    is_partial: bool,
}

/// Something worth knowing about some of the subjects.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Remark {
    UnknownLabel,
    GuessedLabel,
    UnknownCluster,
    UnknownTopic,
    TooShort,
    MissingPartitions,
    NoProduce,
    NoMessageSize,
    LacksBrokers,
    Kept(Shortfall),
}

struct Recorder<'a> {
    known: &'a Known<'a>,
    usage: Usage,
    measured: Usage,
    remarks: BTreeMap<Remark, BTreeSet<String>>,
}

/// The order of the exports doesn't matter.
pub fn record(earlier: Usage, mut exports: Vec<Export>, known: &Known) -> Result<Recording, Diagnostic> {
    exports.order_by(|a, b| a.name.cmp(&b.name));
    let mut notes: Vec<Diagnostic> = exports.iter().flat_map(Export::notes).collect();
    let mut recorder = Recorder { known, usage: earlier, measured: Usage::default(), remarks: BTreeMap::new() };
    let mut evidence = BTreeMap::new();
    for export in exports {
        recorder.gather(export, &mut evidence)?;
    }
    for (subject, evidence) in evidence {
        match subject {
            Subject::Topic { cluster, name } => recorder.topic(cluster, name, evidence),
            Subject::Queue(name) => recorder.queue(name, evidence),
            Subject::Function(name) => recorder.function(name, evidence),
        }
    }
    notes.extend(recorder.remarks.iter().map(|(remark, names)| remark.note(names)));
    Ok(Recording { usage: recorder.usage, measured: recorder.measured, notes })
}

impl Recorder<'_> {
    fn gather(
        &mut self,
        export: Export,
        evidence: &mut BTreeMap<Subject<ClusterName>, Evidence>,
    ) -> Result<(), Diagnostic> {
        let hints = export.cluster_hints();
        let clusters = self.known.resolve(hints.clone(), &export.name)?;
        let mut unknown_labels = Vec::new();
        for hint in &hints {
            let ClusterHint::Label(label) = hint else { continue };
            match clusters.get(hint) {
                None => unknown_labels.push(quoted(label)),
                Some(cluster) if self.known.only_guesses(label) => {
                    self.remark(Remark::GuessedLabel, format!("{} as {cluster}", quoted(label)));
                }
                Some(_) => {}
            }
        }
        if clusters.is_empty() && !unknown_labels.is_empty() {
            let message =
                format!("{} is about clusters that aren't known: {}", export.name, examples(unknown_labels, 5));
            let help = "export one cluster at a time, and name it with --cluster";
            return Err(Diagnostic::error(Code::InvalidInput, message).help(help).in_file(&export.name));
        }
        for label in unknown_labels {
            self.remark(Remark::UnknownLabel, label);
        }
        let is_partial = export.is_partial();
        for series in export.series {
            if let Some(subject) = placed(&series.subject, &clusters) {
                let evidence = evidence.entry(subject).or_default();
                evidence.series.push(series);
                evidence.is_partial |= is_partial;
            }
        }
        for stated in export.stated {
            if let Some(subject) = placed(&stated.subject, &clusters) {
                // Neither of two spreadsheets is known to be the newer.
                let known = &mut evidence.entry(subject).or_default().stated;
                let peak = |traffic: &MeasuredTraffic| traffic.produce.map(|produce| produce.peak);
                *known = known.take().into_iter().chain([stated.traffic]).max_by_key(peak);
            }
        }
        Ok(())
    }

    fn topic(&mut self, cluster: ClusterName, name: String, evidence: Evidence) {
        let spread = self.recorded_spread(&cluster, &name);
        let partitions = spread.partitions;
        let mut series = Gathered::new(evidence.series);
        let days = series.days_of(Quantity::BytesIn, spread.holders);
        series.keep_newest();
        if series.lacks_partitions(partitions) {
            self.remark(Remark::MissingPartitions, &name);
        }
        let measured = MeasuredTraffic { days, ..series.traffic(partitions) };
        if evidence.stated.is_none() && measured == MeasuredTraffic::default() {
            if !series.lacks_partitions(partitions) {
                self.remark(Remark::TooShort, &name);
            }
            return;
        }

        let (cluster, topics) = update::take(&mut self.usage.topics, cluster);
        let mut topics = topics.unwrap_or_default();
        let mut traffic = topics.remove(&name).unwrap_or_default();
        let mut update = Update::new(evidence.is_partial, spread);
        // Series know more than a spreadsheet does, so they come last.
        if let Some(stated) = evidence.stated {
            traffic = update.topic(traffic, stated);
        }
        if measured != MeasuredTraffic::default() {
            traffic = update.topic(traffic, measured);
        }
        self.remark_on_kept(&name, &update);
        if !evidence.is_partial && traffic.is_partial() {
            self.remark(Remark::LacksBrokers, &name);
        }
        if traffic.produce.is_none() {
            self.remark(Remark::NoProduce, &name);
        }
        self.measured.topics.entry(cluster.clone()).or_default().insert(name.clone(), traffic.clone());
        topics.insert(name, traffic);
        self.usage.topics.insert(cluster, topics);
    }

    /// Also remarks on a cluster or a topic that isn't known. With no state and no configuration, nothing is.
    fn recorded_spread(&mut self, cluster: &ClusterName, topic: &str) -> Spread {
        let known = self.known;
        let Some(known_cluster) = known.cluster(cluster) else {
            if known.has_clusters() {
                self.remark(Remark::UnknownCluster, cluster);
            }
            return Spread::default();
        };
        let is_internal = topic.starts_with("__");
        if !is_internal && !known_cluster.topics.contains_key(topic) {
            self.remark(Remark::UnknownTopic, topic);
        }
        known_cluster.topics.get(topic).copied().unwrap_or_default()
    }

    fn queue(&mut self, name: RegionalName, evidence: Evidence) {
        let (name, old) = update::take(&mut self.usage.queues, name);
        let mut update = Update::new(evidence.is_partial, Spread::default());
        let mut series = Gathered::new(evidence.series);
        let days = series.days_of(Quantity::Records, None);
        series.keep_newest();
        let traffic = update.queue(old.unwrap_or_default(), MeasuredTraffic { days, ..series.traffic(None) });
        self.remark_on_kept(&name, &update);
        if traffic.produce.is_none() {
            self.remark(Remark::NoProduce, &name);
        } else if traffic.record_size.is_none() {
            self.remark(Remark::NoMessageSize, &name);
        }
        self.measured.queues.insert(name.clone(), traffic.clone());
        self.usage.queues.insert(name, traffic);
    }

    fn function(&mut self, name: RegionalName, evidence: Evidence) {
        let mut series = Gathered::new(evidence.series);
        let days = series.days_of_function();
        series.keep_newest();
        let Some(function) = series.function() else {
            return self.remark(Remark::TooShort, name);
        };
        let (name, old) = update::take(&mut self.usage.functions, name);
        let mut update = Update::new(evidence.is_partial, Spread::default());
        let function = update.function(old, MeasuredFunction { days, ..function });
        self.remark_on_kept(&name, &update);
        self.measured.functions.insert(name.clone(), function.clone());
        self.usage.functions.insert(name, function);
    }

    fn remark_on_kept(&mut self, name: &impl Display, update: &Update) {
        for (shortfall, measure) in &update.kept {
            self.remark(Remark::Kept(*shortfall), format!("{measure} of {name}"));
        }
    }

    fn remark(&mut self, remark: Remark, name: impl ToString) {
        self.remarks.entry(remark).or_default().insert(name.to_string());
    }
}

/// `None` if its cluster's label was not recognized.
fn placed(
    subject: &Subject<ClusterHint>,
    clusters: &BTreeMap<ClusterHint, ClusterName>,
) -> Option<Subject<ClusterName>> {
    Some(match subject {
        Subject::Topic { cluster, name } => {
            Subject::Topic { cluster: clusters.get(cluster)?.clone(), name: name.clone() }
        }
        Subject::Queue(name) => Subject::Queue(name.clone()),
        Subject::Function(name) => Subject::Function(name.clone()),
    })
}

impl Remark {
    fn note(self, names: &BTreeSet<String>) -> Diagnostic {
        let (message, help) = match self {
            Self::UnknownLabel => (
                "the metrics of these unknown clusters are left out",
                "export one cluster at a time, and name it with --cluster",
            ),
            Self::GuessedLabel => (
                "a label names no known cluster, so its metrics were taken to be from the only one",
                "if that is right, --cluster says so",
            ),
            Self::UnknownCluster => (
                "these clusters are unknown to the state and the configuration",
                "their usage is kept, for any plan that has them",
            ),
            Self::UnknownTopic => (
                "these topics are unknown to the state and the configuration",
                "their usage is kept, and counts once they are imported or declared",
            ),
            Self::TooShort => ("these have too few samples to give a figure", "export a longer time"),
            Self::MissingPartitions => (
                "these topics have offsets for only some partitions, so their skew is not measured",
                "export the offsets of every partition",
            ),
            Self::NoProduce => (
                "these have no produce rate yet, so plans don't use their other figures",
                "import a topic's bytes in, or a queue's NumberOfMessagesSent",
            ),
            Self::LacksBrokers => (
                "these topics have series from fewer brokers than lead their partitions, so their figures may be too low",
                "export every broker's series",
            ),
            Self::Kept(Shortfall::Undated) => (
                "a spreadsheet has no date, so these higher figures were kept",
                "to take its figures, first delete those lines of the usage file",
            ),
            Self::Kept(Shortfall::NotNewer) => (
                "the metrics are no newer than those imported before, so these higher figures were kept",
                "import newer metrics; or to take these, first delete those lines of the usage file",
            ),
            Self::Kept(Shortfall::Shorter) => (
                "the metrics cover less time than those imported before, so these higher figures were kept",
                "export as long a time as before, or 14 days",
            ),
            Self::Kept(Shortfall::FewerSeries) => (
                "the metrics lack some brokers or partitions, so these higher figures were kept",
                "export every series; or if there are no more, first delete those lines of the usage file",
            ),
            Self::Kept(Shortfall::Partial) => {
                ("the metrics are partial, so these higher figures were kept", "export them again, whole")
            }
            Self::NoMessageSize => {
                ("these queues' messages are assumed to be 1KB each", "import their SentMessageSize to measure that")
            }
        };
        Diagnostic::note(Code::ImportNote, format!("{message}: {}", examples(names, 5))).help(help)
    }
}
