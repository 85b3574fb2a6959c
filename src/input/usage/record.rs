//! Turns exports into figures, and records those in the usage.

use std::collections::{BTreeMap, BTreeSet};

use super::clusters::Known;
use super::figures::Gathered;
use super::series::{ClusterHint, Export, Series, Subject};
use super::update;
use crate::model::{ClusterName, MeasuredTraffic, RegionalName, Usage};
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
            Subject::Queue(name) => recorder.queue(name, &Gathered::new(evidence.series)),
            Subject::Function(name) => recorder.function(name, &Gathered::new(evidence.series)),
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
        for series in export.series {
            if let Some(subject) = placed(&series.subject, &clusters) {
                evidence.entry(subject).or_default().series.push(series);
            }
        }
        for stated in export.stated {
            if let Some(subject) = placed(&stated.subject, &clusters) {
                evidence.entry(subject).or_default().stated = Some(stated.traffic);
            }
        }
        Ok(())
    }

    fn topic(&mut self, cluster: ClusterName, name: String, evidence: Evidence) {
        let partitions = self.recorded_partitions(&cluster, &name);
        let series = Gathered::new(evidence.series);
        if series.lacks_partitions(partitions) {
            self.remark(Remark::MissingPartitions, &name);
        }
        let measured = series.traffic(partitions);
        if evidence.stated.is_none() && measured == MeasuredTraffic::default() {
            if !series.lacks_partitions(partitions) {
                self.remark(Remark::TooShort, &name);
            }
            return;
        }

        let (cluster, topics) = update::take(&mut self.usage.topics, cluster);
        let mut topics = topics.unwrap_or_default();
        let mut traffic = topics.remove(&name).unwrap_or_default();
        // Series know more than a spreadsheet does, so they come last.
        if let Some(stated) = evidence.stated {
            traffic = update::topic(traffic, stated, false);
        }
        traffic = update::topic(traffic, measured, series.has_skew(partitions));
        if traffic.produce.is_none() {
            self.remark(Remark::NoProduce, &name);
        }
        self.measured.topics.entry(cluster.clone()).or_default().insert(name.clone(), traffic.clone());
        topics.insert(name, traffic);
        self.usage.topics.insert(cluster, topics);
    }

    /// Also remarks on a cluster or a topic that isn't known. With no state and no configuration, nothing is.
    fn recorded_partitions(&mut self, cluster: &ClusterName, topic: &str) -> Option<u32> {
        let known = self.known;
        let Some(known_cluster) = known.cluster(cluster) else {
            if known.has_clusters() {
                self.remark(Remark::UnknownCluster, cluster);
            }
            return None;
        };
        let is_internal = topic.starts_with("__");
        if !is_internal && !known_cluster.topics.contains_key(topic) {
            self.remark(Remark::UnknownTopic, topic);
        }
        *known_cluster.topics.get(topic)?
    }

    fn queue(&mut self, name: RegionalName, series: &Gathered) {
        let (name, old) = update::take(&mut self.usage.queues, name);
        let traffic = update::queue(old.unwrap_or_default(), series.traffic(None));
        if traffic.produce.is_none() {
            self.remark(Remark::NoProduce, &name);
        } else if traffic.record_size.is_none() {
            self.remark(Remark::NoMessageSize, &name);
        }
        self.measured.queues.insert(name.clone(), traffic.clone());
        self.usage.queues.insert(name, traffic);
    }

    fn function(&mut self, name: RegionalName, series: &Gathered) {
        let Some(function) = series.function() else { return self.remark(Remark::TooShort, name) };
        let (name, _) = update::take(&mut self.usage.functions, name);
        self.measured.functions.insert(name.clone(), function.clone());
        self.usage.functions.insert(name, function);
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
            Self::NoMessageSize => {
                ("these queues' messages are assumed to be 1KB each", "import their SentMessageSize to measure that")
            }
        };
        Diagnostic::note(Code::ImportNote, format!("{message}: {}", examples(names, 5))).help(help)
    }
}
