//! Disks, throughput, lost zones and moves.

mod disks;
mod failures;
mod moves;
mod racks;
mod throughput;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::*;

const GIB: u64 = 1 << 30;
const DAY_MS: i64 = 86_400_000;

/// Each of three brokers leads one partition.
const RING: &str = "assignment = { 0 = [1, 2, 3], 1 = [2, 3, 1], 2 = [3, 1, 2] }";

fn msk_of(instance_type: &str, brokers: u32, more: &str) -> String {
    msk(brokers, more).replace("kafka.m5.large", instance_type)
}

fn traffic(produce_mb: f64, consume_mb: f64) -> String {
    block("traffic", &format!(r#"produce = "{produce_mb}MB/s"; consume = "{consume_mb}MB/s""#))
}

fn keeping_days(days: i64) -> String {
    format!(r#"configs = {{ "retention.ms" = {} }}; "#, days * DAY_MS)
}

fn cluster(plan: &Value) -> &Value {
    &plan["clusters"]["cluster.c"]
}

fn has_disk_warning(plan: &Value) -> bool {
    findings(plan).contains(&"warning disk-full".to_owned())
}

#[track_caller]
fn assert_near(actual: &Value, expected: f64) {
    assert!((number(actual) - expected).abs() <= 0.001 + expected / 1e4, "{actual} is not {expected}");
}

#[track_caller]
fn assert_each_broker(plan: &Value, field: &str, expected: f64) {
    let brokers = items(&cluster(plan)["after"]["brokers"]);
    assert!(!brokers.is_empty());
    for broker in brokers {
        assert_near(&broker[field], expected);
    }
}

/// Imports the recorded layouts as Kafka's own, with `gib` in every partition.
fn import_sizes(repo: &Repo, gib: u64) {
    let mut described = String::new();
    let mut held: BTreeMap<u64, Vec<Value>> = BTreeMap::new();
    for topic in repo.json("show")["topics"].as_object().unwrap().values() {
        let name = text(&topic["name"]);
        let configs = topic["configs"].as_object().unwrap().iter();
        let configs: Vec<String> = configs.map(|(key, value)| format!("{key}={}", text(value))).collect();
        described += &format!(
            "Topic: {name}\tPartitionCount: {}\tReplicationFactor: {}\tConfigs: {}\n",
            topic["partitions"],
            topic["replication_factor"],
            configs.join(",")
        );
        for (partition, replicas) in items(&topic["assignment"]).iter().enumerate() {
            let ids = replicas.to_string().replace(['[', ']'], "");
            let leader = &replicas[0];
            described +=
                &format!("\tTopic: {name}\tPartition: {partition}\tLeader: {leader}\tReplicas: {ids}\tIsr: {ids}\n");
            for broker in items(replicas) {
                let log = json!({ "partition": format!("{name}-{partition}"), "size": gib * GIB, "isFuture": false });
                held.entry(broker.as_u64().unwrap()).or_default().push(log);
            }
        }
    }
    let brokers: Vec<Value> = held
        .into_iter()
        .map(|(broker, logs)| json!({ "broker": broker, "logDirs": [{ "logDir": "/kafka", "partitions": logs }] }))
        .collect();
    repo.write("describe.txt", described);
    repo.write("log-dirs.json", json!({ "version": 1, "brokers": brokers }).to_string());
    repo.ok("import describe.txt log-dirs.json");
}
