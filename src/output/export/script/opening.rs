//! The opening checks that need Kafka's tools. They are gathered for each cluster, so that it is described only once.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::connection::connect;
use super::kafka::{self, load_moves};
use super::writer::{Lines, Writer};
use crate::engine::steps::conditions::Need;
use crate::engine::steps::{Life, MskUpdate, Operation, Step, Target};
use crate::model::{BrokerId, MIN_ISR};
use crate::output::export::reassignment::Reassignment;
use crate::output::export::shell::Command;
use crate::vocabulary::address::Address;
use crate::vocabulary::order::IntoMap;
use crate::vocabulary::phrases::joined;

pub struct KafkaChecks<'a> {
    reassignments: BTreeMap<&'a Address, &'a Reassignment<'a>>,
    /// A replaced cluster shares its address with its successor, so the key also says whether it is the one that ends.
    clusters: BTreeMap<(&'a Address, bool), OfCluster<'a>>,
    /// The clusters to which this script may add brokers.
    resized: HashSet<&'a Address>,
    /// By cluster, the topics whose `min.insync.replicas` is changed before they move.
    lowered: BTreeMap<&'a Address, Vec<String>>,
}

/// What the steps take for granted about one cluster.
pub struct OfCluster<'a> {
    on: Target<'a>,
    /// The steps whose rows are compared in one go.
    pub compared: Vec<usize>,
    pub needs_configs: bool,
    pub needs_defaults: bool,
    /// The checks of the topics that go, and of those that take their names.
    pub deletions: Lines,
    pub deleted: Vec<String>,
    brokers: BTreeSet<BrokerId>,
    broker_count: u32,
    minimums: Lines,
    departing: &'a [BrokerId],
}

impl<'a> KafkaChecks<'a> {
    pub fn new(steps: &'a [Step], reassignments: &'a [Reassignment]) -> Self {
        let mut checks = Self {
            reassignments: reassignments.iter().map(|it| (it.on.address, it)).into_map(),
            clusters: BTreeMap::new(),
            resized: HashSet::default(),
            lowered: BTreeMap::new(),
        };
        for step in steps.iter().filter(|step| !step.follows_the_moves()) {
            let edit = match &step.operation {
                Operation::LowerMinIsr { edit, .. } => edit,
                Operation::SetConfigs { edit, changes, .. } if changes.touches(MIN_ISR) => edit,
                Operation::UpdateGoogle { target, .. }
                | Operation::UpdateMsk { target, update: MskUpdate::AddBrokers { .. } } => {
                    checks.resized.insert(target.address);
                    continue;
                }
                _ => continue,
            };
            checks.lowered.entry(edit.on.address).or_default().push(edit.new.spec.name.to_string());
        }
        checks
    }

    pub fn reassignment(&self, on: Target) -> Option<&'a Reassignment<'a>> {
        self.reassignments.get(on.address).copied().filter(|_| !matches!(on.life, Life::Ends { .. }))
    }

    pub fn of(&mut self, on: Target<'a>) -> &mut OfCluster<'a> {
        self.clusters.entry((on.address, matches!(on.life, Life::Ends { .. }))).or_insert_with(|| OfCluster {
            on,
            compared: Vec::new(),
            needs_configs: false,
            needs_defaults: false,
            deletions: Lines::default(),
            deleted: Vec::new(),
            brokers: BTreeSet::new(),
            broker_count: 0,
            minimums: Lines::default(),
            departing: &[],
        })
    }

    /// Adds the need to the opening checks. Hours may pass after those, so the step checks it again where it matters.
    pub fn add(&mut self, writer: &mut Writer, on: Target<'a>, need: Need<'a>) {
        let arriving = if self.resized.contains(on.address) { on.arriving_brokers() } else { Vec::new() };
        match need {
            Need::BrokersUp(brokers) => {
                if on.is_created_by_script() || !arriving.is_empty() {
                    kafka::begin(writer, on, &["broker-api-versions"]);
                    writer.step.add(Command::new("wait_for_brokers").args(&brokers));
                    if let Some(check) = check_guessed_zones(on) {
                        writer.step.add(check);
                    }
                }
                self.of(on).brokers.extend(brokers.into_iter().filter(|broker| !arriving.contains(broker)));
            }
            Need::BrokerCount(count) => {
                let cluster = self.of(on);
                cluster.broker_count = cluster.broker_count.max(count.saturating_sub(arriving.len() as u32));
            }
            Need::InSync(topic, count) => {
                let check = Command::new("check_in_sync").arg(&topic.spec.name).arg(count);
                self.of(on).minimums.add(format!("! is_pending {} || {check}", writer.step_number()));
                kafka::begin(writer, on, &["topics"]);
                writer.step.add(format!("moves=\n{}\n{check}", Command::new("describe_topics").arg(&topic.spec.name)));
            }
            Need::MovesCanRun => {
                self.of(on);
                kafka::begin(writer, on, &["topics", "configs", "broker-api-versions"]);
                writer.step.add(format!("describe_topics\n{}", self.check_moves(on)));
            }
            Need::Drained(brokers) => {
                self.of(on).departing = brokers;
                kafka::begin(writer, on, &["topics"]);
            }
        }
    }

    pub fn write(&self, writer: &mut Writer) {
        for cluster in self.clusters.values().filter(|cluster| !cluster.on.is_created_by_script()) {
            let lines = self.checks(writer, cluster);
            writer.check(lines);
        }
    }

    fn checks(&self, writer: &mut Writer, cluster: &OfCluster) -> Lines {
        writer.require("need_kafka_tools topics");
        let mut lines = Lines::default();
        lines.add(connect(writer, cluster.on));
        let has_rows = !cluster.compared.is_empty() || !cluster.deletions.is_empty();
        lines.add(if has_rows { "read_topic_facts" } else { "describe_topics" });
        if cluster.needs_configs {
            lines.add("add_config_facts");
        }
        if cluster.needs_defaults {
            lines.add("add_default_facts");
        }
        if !cluster.compared.is_empty() {
            lines.add(Command::new("compare").args(&cluster.compared));
        }
        lines.extend(&cluster.deletions);

        let has_moves = self.reassignment(cluster.on).is_some();
        if has_moves || !cluster.brokers.is_empty() || cluster.broker_count > 1 {
            writer.require("need_kafka_tools broker-api-versions");
            lines.add("find_live_brokers");
        }
        if cluster.broker_count > 1 {
            lines.add(Command::new("check_broker_count").arg(cluster.broker_count));
        }
        if !cluster.brokers.is_empty() {
            lines.add(Command::new("check_brokers_are_up").args(&cluster.brokers));
            if let Some(check) = check_guessed_zones(cluster.on) {
                lines.add(check);
            }
        }

        if has_moves {
            lines.add(self.check_moves(cluster.on));
            lines.add("check_throttles");
        } else if !cluster.departing.is_empty() {
            lines.add("moves=\ncheck_no_other_reassignment");
        } else if !cluster.minimums.is_empty() {
            lines.add("moves=");
        }
        lines.extend(&cluster.minimums);
        if !cluster.departing.is_empty() {
            lines.add(
                Command::new("check_drain_is_complete")
                    .arg(joined(cluster.departing, ","))
                    .arg(cluster.deleted.join(",")),
            );
        }
        lines
    }

    /// By `$described`. It also reads the throttles.
    fn check_moves(&self, on: Target) -> Lines {
        let mut lines = Lines::default();
        let Some(reassignment) = self.reassignment(on) else { return lines };
        lines.add(load_moves(reassignment));
        lines.add("check_no_other_reassignment");
        lines.add(Command::new("check_moves").arg(joined(self.lowered.get(on.address).into_iter().flatten(), ",")));
        lines.add(Command::new("use_throttle").arg(&reassignment.folder).arg(reassignment.throttle.get()));
        lines
    }
}

/// `None` where every broker's zone was declared or imported.
fn check_guessed_zones(on: Target) -> Option<Command> {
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
