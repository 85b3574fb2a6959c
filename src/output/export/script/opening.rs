//! The opening checks that need Kafka's tools. They are gathered for each cluster, so that it is described only once.

use std::collections::{BTreeMap, BTreeSet};

use super::connection::connect;
use super::writer::{Lines, Writer};
use crate::engine::plan::StepKind;
use crate::engine::steps::{ConfigChanges, Life, Step, Target};
use crate::model::{BrokerId, MIN_ISR, TopicSpec};
use crate::output::export::reassignment::Reassignment;
use crate::output::export::shell::{Command, Word};
use crate::vocabulary::address::Address;
use crate::vocabulary::order::IntoMap;
use crate::vocabulary::phrases::joined;

pub struct KafkaChecks<'a> {
    reassignments: BTreeMap<&'a Address, &'a Reassignment<'a>>,
    /// A replaced cluster shares its address with its successor, so the key also says whether it is the one that ends.
    clusters: BTreeMap<(&'a Address, bool), Expected<'a>>,
}

/// What the steps take for granted about one cluster.
pub struct Expected<'a> {
    on: Target<'a>,
    /// The lines that `check_topics` reads.
    topics: BTreeSet<String>,
    brokers: BTreeSet<BrokerId>,
    /// The topics whose `min.insync.replicas` is changed before they move.
    pub lowered: Vec<String>,
    pub deleted: Vec<String>,
    pub old_topics: Lines,
    pub departing: Vec<BrokerId>,
}

impl<'a> KafkaChecks<'a> {
    pub fn new(reassignments: &'a [Reassignment]) -> Self {
        Self { reassignments: reassignments.iter().map(|it| (it.on.address, it)).into_map(), clusters: BTreeMap::new() }
    }

    pub fn reassignment(&self, on: Target) -> Option<&'a Reassignment<'a>> {
        self.reassignments.get(on.address).copied()
    }

    pub fn of(&mut self, on: Target<'a>) -> &mut Expected<'a> {
        self.clusters.entry((on.address, matches!(on.life, Life::Ends { .. }))).or_insert_with(|| Expected {
            on,
            topics: BTreeSet::new(),
            brokers: BTreeSet::new(),
            lowered: Vec::new(),
            deleted: Vec::new(),
            old_topics: Lines::default(),
            departing: Vec::new(),
        })
    }

    pub fn expect_existing(&mut self, on: Target<'a>, topic: &TopicSpec) {
        self.of(on).topics.insert(format!("exists {}", topic.name));
    }

    pub fn expect_new(&mut self, on: Target<'a>, topic: &TopicSpec) {
        let factor = topic.replication_factor.map_or("-".to_owned(), |factor| factor.to_string());
        self.of(on).topics.insert(format!("new {} {} {factor}", topic.name, topic.partitions.unwrap_or(1)));
    }

    pub fn expect_up(&mut self, on: Target<'a>, brokers: impl IntoIterator<Item = BrokerId>) {
        self.of(on).brokers.extend(brokers);
    }

    pub fn note_changed_configs(&mut self, on: Target<'a>, topic: &TopicSpec, changes: &ConfigChanges, step: &Step) {
        let is_before_moves = step.kind() == StepKind::SetConfigs && self.reassignment(on).is_some();
        if is_before_moves && changes.touches(MIN_ISR) {
            self.of(on).lowered.push(topic.name.to_string());
        }
    }

    pub fn write(&self, writer: &mut Writer) {
        for expected in self.clusters.values().filter(|expected| !expected.on.is_created_by_script()) {
            let is_ending = matches!(expected.on.life, Life::Ends { .. });
            let reassignment = if is_ending { None } else { self.reassignment(expected.on) };
            let lines = expected.checks(writer, reassignment);
            writer.check(lines);
        }
    }
}

impl Expected<'_> {
    fn checks(&self, writer: &mut Writer, reassignment: Option<&Reassignment>) -> Lines {
        writer.require("need_kafka_tools topics");
        let mut lines = Lines::default();
        lines.add(connect(writer, self.on));
        lines.add("describe_topics");
        if !self.topics.is_empty() {
            lines.add(format!("check_topics <<<{}", Word::from(joined(&self.topics, "\n")).as_code()));
        }
        if !self.old_topics.is_empty() {
            lines.add(&self.old_topics);
        }
        // The brokers that the script adds are waited for later.
        let mut brokers = self.brokers.clone();
        if self.on.cluster.spec.kind().is_managed() {
            for arriving in self.on.arriving_brokers() {
                brokers.remove(&arriving);
            }
        }
        if !brokers.is_empty() {
            writer.require("need_kafka_tools broker-api-versions");
            lines.add(Command::new("check_brokers_are_up").args(&brokers));
            if let Some(check) = check_guessed_zones(self.on) {
                lines.add(check);
            }
        }
        match reassignment {
            Some(reassignment) => lines.add(format!("{}\n{}", load_moves(reassignment), self.check_moves())),
            None if !self.departing.is_empty() => lines.add("moves=\ncheck_no_other_reassignment"),
            None => {}
        }
        if !self.departing.is_empty() {
            lines.add(
                Command::new("check_drain_is_complete").arg(joined(&self.departing, ",")).arg(self.deleted.join(",")),
            );
        }
        lines
    }

    pub fn check_moves(&self) -> String {
        format!("check_no_other_reassignment\n{}", Command::new("check_moves").arg(self.lowered.join(",")))
    }
}

pub fn load_moves(reassignment: &Reassignment) -> Command {
    Command::new("load_moves").arg(&reassignment.folder).arg(reassignment.moves.len())
}

/// `None` where every broker's zone was declared or imported.
pub fn check_guessed_zones(on: Target) -> Option<Command> {
    let fleet = &on.cluster.fleet;
    if !fleet.brokers.iter().any(|broker| broker.estimated) {
        return None;
    }
    let zones: Vec<&str> = fleet.zone_sizes().into_keys().collect();
    let guesses = fleet
        .brokers
        .iter()
        .filter_map(|broker| Some(format!("{}={}", broker.id, zones.binary_search(&&*broker.zone).ok()?)));
    Some(Command::new("check_guessed_zones").args(guesses))
}
