//! The moves that the user must run, in batches, each with the file that undoes it.

use std::num::NonZeroUsize;

use foldhash::HashSet;

use super::file::{BATCH_OPENING, File, SCRIPT};
use super::shell::Command;
use crate::engine::plan::{Move, Plan};
use crate::engine::steps::{Operation, Step, Target};
use crate::model::{Basis, BrokerId, Cluster, Index};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::{counted, joined};
use crate::vocabulary::units::Rate;

/// What the command line says in place of each cluster's own settings.
#[derive(Clone, Copy)]
pub struct Overrides {
    pub batch_size: Option<NonZeroUsize>,
    pub throttle: Option<Rate>,
}

/// One cluster's moves.
pub struct Reassignment<'a> {
    pub on: Target<'a>,
    pub folder: String,
    /// For each broker.
    pub throttle: Rate,
    pub moves: &'a [&'a Move],
    batch_size: usize,
}

pub fn reassignments<'a>(plan: &Plan, steps: &'a [Step], overrides: Overrides) -> Vec<Reassignment<'a>> {
    let mut folders = HashSet::default();
    let mut reassignments = Vec::new();
    for step in steps {
        let Operation::Reassign { on, moves } = &step.operation else { continue };
        let spec = &on.cluster.spec;
        reassignments.push(Reassignment {
            on: *on,
            folder: folder(on.cluster, &mut folders),
            throttle: overrides.throttle.unwrap_or_else(|| planned_throttle(plan, *on)),
            moves,
            batch_size: overrides.batch_size.map_or(spec.service.default_batch_size(), NonZeroUsize::get),
        });
    }
    reassignments
}

/// The one that the moves were reviewed at, which `plan --throttle` may have set. The plan has it rounded to a kB/s.
fn planned_throttle(plan: &Plan, on: Target) -> Rate {
    let own = on.cluster.spec.throttle();
    let reviewed = plan.clusters.get(on.address).and_then(|report| report.throttle_mb_s);
    let other = reviewed.filter(|&mb_s| mb_s != own.in_mb()).and_then(|mb_s| format!("{mb_s}MB/s").parse().ok());
    other.filter(|rate: &Rate| rate.get() > 0).unwrap_or(own)
}

/// The cluster's name, made safe for a path, and numbered if another cluster has taken it.
fn folder(cluster: &Cluster, taken: &mut HashSet<String>) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() || "._-".contains(c) { c } else { '_' };
    let name: String = cluster.spec.name.to_string().chars().take(100).map(safe).collect();
    let name = name.trim_start_matches(['.', '-']);
    let stem = if name.is_empty() || name == SCRIPT { "cluster" } else { name };
    let mut folder = stem.to_owned();
    let mut number = 1;
    // Some file systems ignore case.
    while !taken.insert(folder.to_ascii_lowercase()) {
        number += 1;
        folder = format!("{stem}-{number}");
    }
    folder
}

/// The script reads these too, and relies on one partition to a line.
fn document(batch: &[&Move], replicas: fn(&Move) -> &[BrokerId]) -> String {
    let line = |planned: &&Move| {
        let topic = serde_json::Value::from(&*planned.topic);
        let replicas = joined(replicas(planned), ",");
        format!("{{\"topic\":{topic},\"partition\":{},\"replicas\":[{replicas}]}}", planned.partition)
    };
    format!("{BATCH_OPENING}{}\n]}}\n", joined(batch.iter().map(line), ",\n"))
}

/// Some moves that run at once.
pub struct Batch<'a> {
    /// Its path, without `.json`.
    pub name: String,
    pub moves: &'a [&'a Move],
}

impl<'a> Reassignment<'a> {
    /// Numbered to one width, so that they sort in the order that they run in.
    pub fn batches(&self) -> impl Iterator<Item = Batch<'a>> {
        let batches = self.moves.chunks(self.batch_size);
        let width = batches.len().to_string().len().max(3);
        (1..)
            .zip(batches)
            .map(move |(number, moves)| Batch { name: format!("{}/{number:0width$}", self.folder), moves })
    }

    pub fn files(&self) -> impl Iterator<Item = File> {
        self.batches().flat_map(|Batch { name, moves }| {
            let forward = (format!("{name}.json"), document(moves, |planned| &planned.to));
            let rollback = (format!("{name}.rollback.json"), document(moves, |planned| &planned.from));
            [forward, rollback]
        })
    }

    /// Counts the partitions whose present replicas are only an estimate, among those that move. If brokers are
    /// drained it counts among all partitions, since any of them could be on a departing broker.
    fn estimated_partitions(&self, before: &Index) -> usize {
        let moved: HashSet<(&str, usize)> = self.moves.iter().map(|it| (&*it.topic, it.partition as usize)).collect();
        let drains = self.on.is_drained_by_script();
        let mut count = 0;
        for (_, topic) in before.all_topics_on(self.on.earlier_address) {
            let name = topic.spec.name.known().unwrap_or_default();
            let estimated =
                topic.layout.iter().enumerate().filter(|(_, partition)| partition.known == Basis::Estimated);
            count += estimated.filter(|&(number, _)| drains || moved.contains(&(name, number))).count();
        }
        count
    }

    /// Warns if the moves start from an estimated layout, since they may then copy more than planned or miss a replica.
    pub fn warning(&self, before: &Index) -> Option<Diagnostic> {
        let estimated = self.estimated_partitions(before);
        if estimated == 0 {
            return None;
        }
        let risk = if self.on.is_drained_by_script() {
            "may leave replicas on the brokers that go"
        } else {
            "may copy more than planned"
        };
        let message = format!(
            "the present place of {} is only an estimate, so the moves {risk}, and a rollback would restore a guess. \
             The script stops if the guess is wrong",
            counted(estimated, "partition")
        );
        let describe = Command::new("kafka-topics.sh")
            .flag("bootstrap-server", self.on.cluster.known_servers().as_deref().unwrap_or("HOST:PORT"))
            .switch("describe");
        let import = Command::new("brokerplan import -").flag("cluster", self.on.address);
        let help = format!("run `{} | {}`, then plan and export again", describe.one_line(), import.one_line());
        Some(Diagnostic::warning(Code::LayoutNotImported, message).about(self.on.address).help(help))
    }
}
