//! The commands that `export reassignment` prints, to be pasted into a shell in one go.
//!
//! A cluster's commands are one chain, so the shell reads them all before it starts any, and stops at a failure. The
//! comments hold no quotes, since zsh doesn't take pasted lines for comments.

use std::collections::{HashMap, HashSet};

use super::reassignment::{Reassignment, known_servers};
use super::shell::{Command, Word};
use super::variables::VariableNames;
use crate::engine::plan::Planned;
use crate::engine::steps::{Operation, Step};
use crate::model::MIN_ISR;
use crate::vocabulary::address::Address;
use crate::vocabulary::phrases::counted;

const CLOSING: [&str; 3] = [
    "# Start once any new brokers are up. Each --verify loop waits for its batch, and then lifts every throttle.",
    "# To undo, run the .rollback.json files the same way, last first.",
    "# If a broker is down, or others have set throttles, use export script: it allows for both.",
];

/// `out` is the folder that the files are in.
pub fn commands(planned: &Planned, steps: &[Step], reassignments: &[Reassignment], out: &str) -> Vec<String> {
    if reassignments.is_empty() {
        let by_service = planned.plan.clusters.values().any(|cluster| !cluster.moves.is_empty());
        let why = if by_service { "The service makes these moves by itself" } else { "Nothing moves" };
        return vec![format!("# {why}, so nothing was written.")];
    }
    let mut lines = Vec::new();
    let names = VariableNames::new(planned.plan.clusters.keys());
    let is_only_cluster = reassignments.len() == 1;
    let minimums_by_cluster = min_isr_changes(steps);
    for reassignment in reassignments {
        let on = reassignment.on;
        let batches = reassignment.batches().count();
        let noun = if batches == 1 { "batch" } else { "batches" };
        lines.push(format!("# {}: {} in {batches} {noun}", on.address, counted(reassignment.moves.len(), "partition")));
        let servers = match known_servers(on.cluster) {
            Some(servers) => Word::from(servers),
            None => {
                let variable = format!("BOOTSTRAP_{}", names.of(on.address));
                lines.push(format!("# Set {variable} to its bootstrap servers first."));
                let otherwise = if is_only_cluster { ":-${BOOTSTRAP:?}" } else { ":?" };
                Word::code(format!("\"${{{variable}{otherwise}}}\""))
            }
        };
        if on.is_drained_by_script() {
            lines.push("# Create no topic or partition until the departing brokers are gone.".to_owned());
        }
        let changes = minimums_by_cluster.get(on.address).map_or(&[][..], Vec::as_slice);
        let minimums = MinIsrCommands::new(changes, reassignment, &servers);
        let moves = cluster_commands(reassignment, &servers, out);
        lines.extend(chained([minimums.before_moves, moves, minimums.after_moves].concat()));
    }
    lines.extend(CLOSING.map(str::to_owned));
    lines
}

/// A step that sets a topic's `min.insync.replicas`.
struct MinIsrChange<'a> {
    topic: &'a str,
    /// `None` goes back to the brokers' default.
    minimum: Option<String>,
    follows_the_moves: bool,
}

fn min_isr_changes<'a>(steps: &'a [Step]) -> HashMap<&'a Address, Vec<MinIsrChange<'a>>> {
    let mut by_cluster: HashMap<_, Vec<_>> = HashMap::new();
    for step in steps {
        let (on, topic, minimum) = match &step.operation {
            Operation::LowerMinIsr { on, topic, to } => (on, topic, Some(to.to_string())),
            Operation::SetConfigs { on, topic, changes, .. } if changes.touches(MIN_ISR) => {
                (on, topic, changes.set.get(MIN_ISR).cloned())
            }
            _ => continue,
        };
        let Some(topic) = topic.spec.name.known() else { continue };
        let change = MinIsrChange { topic, minimum, follows_the_moves: step.follows_the_moves() };
        by_cluster.entry(on.address).or_default().push(change);
    }
    by_cluster
}

/// The changes of `min.insync.replicas` that keep the moving topics taking writes.
#[derive(Default)]
struct MinIsrCommands {
    before_moves: Vec<String>,
    after_moves: Vec<String>,
}

impl MinIsrCommands {
    fn new(changes: &[MinIsrChange], reassignment: &Reassignment, servers: &Word) -> Self {
        let moving: HashSet<&str> = reassignment.moves.iter().map(|planned| &*planned.topic).collect();
        let mut commands = Self::default();
        for change in changes.iter().filter(|change| moving.contains(change.topic)) {
            let alter = Command::new("kafka-configs.sh").flag("bootstrap-server", servers.clone()).switch("alter");
            let alter = alter.flag("entity-type", "topics").flag("entity-name", change.topic);
            let command = match &change.minimum {
                Some(minimum) => alter.flag("add-config", format!("{MIN_ISR}={minimum}")),
                None => alter.flag("delete-config", MIN_ISR),
            };
            let list = if change.follows_the_moves { &mut commands.after_moves } else { &mut commands.before_moves };
            list.push(command.one_line());
        }
        commands
    }
}

fn cluster_commands(reassignment: &Reassignment, servers: &Word, out: &str) -> Vec<String> {
    let tool = |name: &str| Command::new(name).flag("bootstrap-server", servers.clone());
    let mut commands = Vec::new();
    for batch in reassignment.batches() {
        let file = format!("{out}/{}.json", batch.name);
        let reassign = tool("kafka-reassign-partitions.sh").flag("reassignment-json-file", &file);
        commands.push(reassign.clone().switch("execute").flag("throttle", reassignment.throttle.get()).one_line());
        let verify = reassign.switch("verify").one_line();
        commands.push(format!("while {verify} | grep 'is still in progress'; do sleep 15; done"));
        if batch.moves.iter().any(|planned| planned.from.first() != planned.to.first()) {
            let election = tool("kafka-leader-election.sh").flag("election-type", "preferred");
            commands.push(election.flag("path-to-json-file", &file).one_line());
        }
    }
    commands
}

fn chained(mut commands: Vec<String>) -> Vec<String> {
    for command in commands.iter_mut().rev().skip(1) {
        command.push_str(" &&");
    }
    commands
}
