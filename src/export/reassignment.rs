//! The moves that the user must run, in batches, each with the file that undoes it.

use std::collections::HashSet;

use super::File;
use super::shell::{Command, Word};
use crate::address::Address;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{Action, Basis, BrokerId, Cluster, Estate, Locator, Rebalance, Service};
use crate::plan::{Move, Planned};
use crate::units::Rate;
use crate::words::{counted, joined};

/// Kafka's own tools put no line break here, so it also marks the file as ours.
const OPENING: &str = "{\"version\":1,\"partitions\":[\n";
pub(super) const NEW_PARTITIONS: &str = "new-partitions.json";

#[derive(Clone, Copy)]
pub struct Pace {
    /// Partitions in one batch.
    pub batch_size: usize,
    /// For each broker.
    pub throttle: Rate,
}

/// One cluster's moves.
pub struct Reassignment<'a> {
    pub address: &'a Address,
    pub cluster: &'a Cluster,
    pub folder: String,
    /// Some brokers go, and the service doesn't empty them by itself.
    pub drains: bool,
    batches: Vec<Vec<&'a Move>>,
}

pub(super) fn is_ours(name: &str, opening: &str) -> bool {
    let stem = name.strip_suffix(".json").map(|stem| stem.trim_end_matches(".rollback"));
    (name == NEW_PARTITIONS || stem.is_some_and(|stem| stem.parse::<u32>().is_ok()))
        && opening.replace('\r', "").starts_with(OPENING)
}

/// For every cluster, in order of address. Moves that the service makes by itself are left out.
pub fn reassignments<'a>(planned: &'a Planned, batch_size: usize) -> Vec<Reassignment<'a>> {
    let (mut folders, actions) = (HashSet::new(), planned.plan.actions());
    let reassignment = |(address, cluster): (_, &'a Cluster)| {
        let report = planned.plan.clusters.get(address);
        let continues = actions.get(address).is_some_and(|change| change.action == Action::Update);
        let earlier = report.and_then(|report| report.before.as_ref()).filter(|_| continues);
        let drains = cluster.spec.rebalance != Rebalance::Auto
            && !cluster.facts.is_empty()
            && earlier.is_some_and(|earlier| earlier.brokers.iter().any(|broker| !cluster.facts.has(broker.id)));
        let moves = report.into_iter().flat_map(|report| &report.moves);
        let by_hand: Vec<&Move> = moves.filter(|it| !it.automatic).collect();
        let batches = by_hand.chunks(batch_size.max(1)).map(<[_]>::to_vec).collect();
        Reassignment { address, cluster, folder: folder(cluster, &mut folders), drains, batches }
    };
    planned.after.clusters.iter().map(reassignment).collect()
}

/// The cluster's name, as far as it is safe in a path and not taken.
fn folder(cluster: &Cluster, taken: &mut HashSet<String>) -> String {
    let name = cluster
        .spec
        .name
        .chars()
        .take(100)
        .map(|it| if it.is_ascii_alphanumeric() || "._-".contains(it) { it } else { '_' });
    let name = name.collect::<String>().trim_start_matches(['.', '-']).to_owned();
    let stem = if name.is_empty() || name == super::script::NAME { "cluster" } else { &name };
    let candidates = [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
    candidates.into_iter().find(|candidate| taken.insert(candidate.to_ascii_lowercase())).unwrap_or_default()
}

pub(super) fn document<'a>(partitions: impl Iterator<Item = (&'a str, u32, &'a [BrokerId])>) -> String {
    let line = |(topic, partition, replicas): (&str, u32, &[BrokerId])| {
        format!(
            "{{\"topic\":{},\"partition\":{partition},\"replicas\":[{}]}}",
            serde_json::Value::from(topic),
            joined(replicas, ",")
        )
    };
    format!("{OPENING}{}\n]}}\n", joined(partitions.map(line), ",\n"))
}

/// The servers, where the settings tell them.
pub(super) fn bootstrap(cluster: &Cluster) -> Option<String> {
    match (&cluster.spec.service, cluster.spec.locator()) {
        (Service::SelfManaged(own), _) => Some(joined(&own.bootstrap_servers, ",")),
        (Service::External(other), _) if !other.bootstrap_servers.is_empty() => {
            Some(joined(&other.bootstrap_servers, ","))
        }
        (_, Locator::Google(name)) => name.bootstrap(),
        _ => None,
    }
}

impl Reassignment<'_> {
    pub fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    pub fn describe(&self) -> String {
        let (partitions, batches) = (self.batches.iter().map(Vec::len).sum::<usize>(), self.batches.len());
        format!(
            "{}: {} in {batches} batch{}",
            self.address,
            counted(partitions, "partition"),
            if batches == 1 { "" } else { "es" }
        )
    }

    /// Numbered to one width, so that they sort in the order that they run in.
    pub fn paths(&self) -> impl Iterator<Item = String> {
        let width = self.batches.len().to_string().len().max(3);
        (1..=self.batches.len()).map(move |number| format!("{}/{number:0width$}.json", self.folder))
    }

    pub fn files(&self) -> impl Iterator<Item = File> {
        self.paths().zip(&self.batches).flat_map(|(path, batch)| {
            let rollback = document(batch.iter().map(|it| (&*it.topic, it.partition, it.from.as_slice())));
            let rollback = (format!("{}.rollback.json", path.trim_end_matches(".json")), rollback);
            [(path, document(batch.iter().map(|it| (&*it.topic, it.partition, it.to.as_slice())))), rollback]
        })
    }

    pub fn changes_leaders(&self) -> bool {
        self.batches.iter().flatten().any(|it| it.from.first() != it.to.first())
    }

    /// For a person to run, in order. `out` is where the files are.
    pub fn commands(&self, out: &str, throttle: Rate) -> Vec<String> {
        let servers = bootstrap(self.cluster);
        let unknown = servers.is_none().then(|| "# Set BOOTSTRAP to the cluster's bootstrap servers first.".to_owned());
        let tool = |name: &str| {
            Command::new(name)
                .flag("bootstrap-server", servers.as_ref().map_or_else(|| Word::variable("BOOTSTRAP"), Word::from))
        };
        let batches = self.paths().flat_map(|path| {
            let reassign = tool("kafka-reassign-partitions.sh").flag("reassignment-json-file", format!("{out}/{path}"));
            [reassign.clone().switch("execute").flag("throttle", throttle.get()), reassign.switch("verify")]
        });
        let election = self.changes_leaders().then(|| {
            tool("kafka-leader-election.sh").flag("election-type", "preferred").switch("all-topic-partitions")
        });
        let drained =
            self.drains.then(|| "# Create no topic or partition until the departing brokers are gone.".to_owned());
        unknown.into_iter().chain(drained).chain(batches.chain(election).map(|command| command.one_line())).collect()
    }

    /// Moves from a guessed layout may copy more than they say or miss a replica, and their rollback restores the guess.
    pub fn warning(&self, before: &Estate) -> Option<Diagnostic> {
        let moved: HashSet<(&str, usize)> =
            self.batches.iter().flatten().map(|it| (&*it.topic, it.partition as usize)).collect();
        let is_here = |cluster: &Address| {
            before
                .clusters
                .get(cluster)
                .is_some_and(|old| cluster == self.address || old.spec.name == self.cluster.spec.name)
        };
        let partitions = before.topics.values().filter(|topic| is_here(&topic.spec.cluster)).flat_map(|topic| {
            topic.facts.iter().enumerate().map(|(number, it)| (topic.spec.name.as_str(), number, it.known))
        });
        let guessed = partitions
            .filter(|&(topic, number, known)| {
                known == Basis::Estimated && (self.drains || moved.contains(&(topic, number)))
            })
            .count();
        let risk = if self.drains { "may leave replicas on the brokers that go" } else { "may copy more than planned" };
        let message = format!(
            "the present place of {} is only an estimate, so the moves {risk}, and a rollback would restore a guess",
            counted(guessed, "partition")
        );
        let describe = Command::new("kafka-topics.sh")
            .flag("bootstrap-server", bootstrap(self.cluster).as_deref().unwrap_or("HOST:PORT"))
            .switch("describe");
        let import = Command::new("brokerplan import -").flag("cluster", self.address);
        let help = format!("run `{} | {}`, then plan and export again", describe.one_line(), import.one_line());
        (guessed > 0).then(|| Diagnostic::warning(Code::LayoutNotImported, message).about(self.address).help(help))
    }
}
