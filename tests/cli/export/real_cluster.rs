//! The kill-and-resume run on a real cluster. `docs/guides/export.md` says how to start it.
//!
//! It touches only topics that it creates, but it does throttle three brokers while they move.

use std::time::UNIX_EPOCH;

use super::stage::{Journal, Stage};
use crate::support::*;

fn setting(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("set {name}"))
}

/// The ids of the brokers that are up, in order.
fn live_brokers(stage: &Stage) -> Vec<u32> {
    let listing = stage.kafka("broker-api-versions", "");
    let id = |rest: &str| rest.split(' ').next().unwrap().parse().unwrap();
    let mut ids: Vec<u32> = listing.split("(id: ").skip(1).map(id).collect();
    ids.sort();
    ids
}

fn broker_throttles(stage: &Stage) -> Vec<String> {
    let mut throttles = Vec::new();
    let mut heading = "";
    let listing = stage.kafka("configs", "--describe --entity-type=brokers");
    for line in listing.lines() {
        if !line.starts_with(' ') {
            heading = line;
        } else if line.contains("throttled") {
            throttles.push(format!("{heading}{line}"));
        }
    }
    throttles.sort();
    throttles
}

#[test]
#[ignore = "needs a Kafka cluster, named by BROKERPLAN_TEST_BOOTSTRAP and BROKERPLAN_TEST_KAFKA_BIN"]
fn it_goes_on_after_kills_on_a_real_cluster() {
    let kill_every = std::env::var("BROKERPLAN_TEST_KILL_EVERY").unwrap_or_else(|_| "1".to_owned());
    let servers = setting("BROKERPLAN_TEST_BOOTSTRAP");
    let stage = Stage::on_real_cluster(&servers, &setting("BROKERPLAN_TEST_KAFKA_BIN"), &kill_every);
    let [a, b, c, ..] = live_brokers(&stage)[..] else { panic!("the cluster needs three brokers") };
    let prefix = format!("brokerplan-test-{}", UNIX_EPOCH.elapsed().unwrap().as_millis());
    let ours = format!("'--topic={prefix}-.*'");
    let throttles = broker_throttles(&stage);

    stage.create_topic(&format!("{prefix}-thin"), &format!("{a} --config=min.insync.replicas=2"));
    stage.create_topic(&format!("{prefix}-wide"), &format!("{a}:{b} --config=min.insync.replicas=1"));
    stage.create_topic(&format!("{prefix}-old"), &format!("{c}"));
    let brokers = format!(r#"brokers = {{ {a} = "a", {b} = "b", {c} = "c" }}"#);
    let cluster = self_managed(&format!(r#"bootstrap_servers = ["{servers}"]; {brokers}"#));
    stage.write("main.hcl", &cluster);
    stage.write("describe.txt", stage.kafka("topics", &format!("--describe {ours}")));
    stage.ok("import describe.txt");

    let named = |label: &str, partitions, more: &str| {
        let common = r#"configs = { "min.insync.replicas" = 2 }; lifecycle {; allow = ["min-isr"]; }"#;
        topic(label, partitions, &format!(r#"name = "{prefix}-{label}"; {common}; {more}"#))
    };
    let thin = named("thin", 1, &format!("replication_factor = 1; assignment = {{ 0 = [{b}] }}"));
    let wide = named("wide", 2, &format!("assignment = {{ 0 = [{c}, {a}, {b}] }}"));
    stage.export(&(cluster + &thin + &wide + &named("fresh", 2, "")));
    let kills = stage.run_script_through_kills(Journal::LostAtEveryThirdKill);

    let described = stage.kafka("topics", &format!("--describe {ours}"));
    stage.kafka("topics", &format!("--delete {ours}"));
    assert!(kills > 0);
    assert_eq!(broker_throttles(&stage), throttles);
    assert!(!described.contains("throttled") && !described.contains(&format!("{prefix}-old")), "{described}");
    assert_eq!(described.matches("min.insync.replicas=2").count(), 3, "{described}");
    stage.ok(&format!("apply --auto-approve {ALLOWING_HARM}"));
    for label in ["thin", "wide", "fresh"] {
        for (partition, replicas) in items(&recorded_layout(&stage, &format!("topic.{label}"))).iter().enumerate() {
            let all = replicas.to_string().replace(['[', ']'], "");
            let line = format!("-{label}\tPartition: {partition}\tLeader: {}\tReplicas: {all}\t", replicas[0]);
            assert!(described.contains(&line), "no {line:?} in:\n{described}");
        }
    }
}
