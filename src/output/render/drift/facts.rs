//! What is said about an import or a refresh, in any format.

use std::path::{Path, PathBuf};

use crate::input::import::{Changed, Difference, Report};
use crate::model::{Basis, Cluster, Data, Esm, Estate, Text, Topic};
use crate::output::render::figures::named_setting;
use crate::vocabulary::address::Address;
use crate::vocabulary::phrases::{counted, examples, grouped, joined};

/// Beyond this many, the moved partitions of a topic are only counted.
const MOST_MOVES: usize = 3;
const MOST_FILES: usize = 10;

pub struct Drift<'a> {
    pub report: &'a Report,
    pub before: &'a Estate,
    pub after: &'a Estate,
    pub closing: Closing<'a>,
}

/// What became of the drift.
#[derive(Clone, Copy)]
pub enum Closing<'a> {
    DryRun,
    /// The question comes next.
    Undecided,
    Written(Written<'a>),
}

/// The files that have changed.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub state: Option<&'a Path>,
    pub usage: Option<&'a Path>,
    /// What `--generate-config` wrote.
    pub blocks: &'a [PathBuf],
}

impl Written<'_> {
    pub fn describe(self) -> String {
        let mut sentences = Vec::new();
        if let Some(state) = self.state {
            sentences.push(format!("Recorded in {}.", state.display()));
        }
        if let Some(usage) = self.usage {
            sentences.push(format!("The usage is recorded in {}.", usage.display()));
        }
        if !self.blocks.is_empty() {
            let files = examples(self.blocks.iter().map(|path| path.display()), MOST_FILES);
            sentences.push(format!("The new blocks are in {files}."));
        }
        if sentences.is_empty() { "Nothing to record.".to_owned() } else { sentences.join(" ") }
    }
}

pub struct DriftedValue {
    pub name: String,
    pub before: String,
    pub after: String,
}

impl Drift<'_> {
    pub fn headline(&self) -> String {
        let Report { changed, gone, added, .. } = self.report;
        let counts = [(changed.len(), "changed"), (gone.len(), "gone"), (added.len(), "new")];
        let found = counts.into_iter().filter(|(count, _)| *count > 0);
        let found = joined(found.map(|(count, what)| format!("{} {what}", grouped(count))), ", ");
        if found.is_empty() && !self.report.has_listings && self.report.usage.is_some() {
            "Only metrics were read".to_owned()
        } else if found.is_empty() {
            "No drift".to_owned()
        } else if changed.is_empty() && gone.is_empty() {
            format!("Found {}", counted(added.len(), "new resource"))
        } else {
            format!("Drift: {found}")
        }
    }

    pub fn describe_gone(&self, address: &Address) -> String {
        describe(address, self.before)
    }

    pub fn describe_new(&self, address: &Address) -> String {
        let description = describe(address, self.after);
        if self.report.observed.contains(address) { format!("{description}; observed") } else { description }
    }

    /// `None` unless something was learned that is not drift.
    pub fn other_updates(&self) -> Option<String> {
        let count = self.report.updated.len() - self.report.changed.len();
        if count == 0 {
            return None;
        }
        Some(format!("Not drift: newer sizes, layouts or details of {}.", counted(count, "resource")))
    }

    pub fn closing(&self) -> Option<String> {
        match self.closing {
            Closing::DryRun => Some("This was a dry run: nothing was written.".to_owned()),
            Closing::Undecided => None,
            Closing::Written(written) => Some(written.describe()),
        }
    }
}

pub fn drifted_values(changed: &Changed, verbose: bool) -> Vec<DriftedValue> {
    let is_move = |difference: &&Difference| difference.name.starts_with("assignment.");
    let moves = changed.values.iter().filter(is_move).count();
    if verbose || moves <= MOST_MOVES {
        return changed.values.iter().map(value).collect();
    }
    let mut values: Vec<DriftedValue> = changed.values.iter().filter(|it| !is_move(it)).map(value).collect();
    let after = format!("{} moved", counted(moves, "partition"));
    values.push(DriftedValue { name: "assignment".to_owned(), before: "as recorded".to_owned(), after });
    values
}

fn value(Difference { name, before, after }: &Difference) -> DriftedValue {
    let shown = |data: &Data| named_setting(name, data, data.as_str().and_then(Text::from_placeholder).is_some());
    let name = if name == "id" { "id (deleted and made again)" } else { name };
    DriftedValue { name: name.to_owned(), before: shown(before), after: shown(after) }
}

fn describe(address: &Address, estate: &Estate) -> String {
    if let Some(cluster) = estate.clusters.get(address) {
        describe_cluster(cluster)
    } else if let Some(topic) = estate.topics.get(address) {
        describe_topic(topic)
    } else if let Some(esm) = estate.esms.get(address) {
        describe_esm(esm)
    } else {
        String::new()
    }
}

fn describe_cluster(cluster: &Cluster) -> String {
    let mut description = cluster.spec.kind().to_string();
    if !cluster.fleet.is_empty() {
        description += &format!(", {}", counted(cluster.fleet.count(), "broker"));
    }
    if cluster.fleet.brokers.iter().any(|broker| broker.estimated) {
        description += " (estimated)";
    }
    if !cluster.imported.internal_topics.is_empty() {
        description += &format!(", {}", counted(cluster.imported.internal_topics.len(), "internal topic"));
    }
    description
}

fn describe_topic(topic: &Topic) -> String {
    let Some(partitions) = topic.spec.partitions else { return format!("only its configs, on {}", topic.spec.cluster) };
    let partitions = counted(partitions, "partition");
    let layout = match topic.layout.iter().map(|partition| partition.known).max() {
        Some(Basis::Estimated) => ", layout estimated",
        Some(_) => ", with its layout",
        None => "",
    };
    format!("{partitions} on {}{layout}", topic.spec.cluster)
}

fn describe_esm(esm: &Esm) -> String {
    let pollers = match &esm.spec.provisioned {
        Some(provisioned) => format!("{}..{} pollers", provisioned.min_pollers, provisioned.max_pollers),
        None => "on-demand".to_owned(),
    };
    format!("reads {}, {pollers}", esm.spec.source.name())
}
