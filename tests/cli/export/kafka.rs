//! The script, run against the stand-in for Kafka.

use serde_json::json;

use super::stage::{Journal, Stage, own_cluster};
use crate::support::*;

const LEADER_RATE: &str = "leader.replication.throttled.rate";
const LEADER_LIST: &str = "leader.replication.throttled.replicas";
const THIN: &str = r#"replication_factor = 1; lifecycle {; allow = ["min-isr"]; }"#;

/// Drains broker 4, and changes topics in every way. An operator has throttles of their own.
fn busy_change() -> Stage {
    let stage = Stage::with_brokers(4);
    stage.create_topic("__consumer_offsets", "4:2:3,1:2:3");
    stage.create_topic("thin", "4");
    stage.create_topic("wide", "1:2 --config=min.insync.replicas=1");
    stage.create_topic("grown", "1:2:3 --config=retention.ms=86400000");
    stage.create_topic("old.logs", "4:2:3");
    stage.create_topic("oldXlogs", "1:2:3");
    stage.write("main.hcl", own_cluster(4));
    stage.import_topics();
    stage.edit_world(|world| {
        world["brokers"]["2"]["configs"][LEADER_RATE] = json!("7000000");
        world["topics"]["wide"]["configs"][LEADER_LIST] = json!("9:1");
    });
    let topics = [
        topic("thin", 1, THIN),
        topic("wide", 2, r#"configs = { "min.insync.replicas" = 2 }"#),
        topic("grown", 2, r#"configs = { "cleanup.policy" = "compact,delete" }"#),
        topic("oldXlogs", 1, ""),
        topic("fresh", 2, r#"name = "--help""#),
    ];
    stage.write("main.hcl", own_cluster(3) + &topics.concat());
    stage.ok(&format!("export script --out run --batch-size 2 {ALLOWING_HARM}"));
    stage
}

fn assert_busy_change_is_made(stage: &Stage) {
    stage.ok(&format!("apply --auto-approve {ALLOWING_HARM}"));
    for (label, name) in [("thin", "thin"), ("wide", "wide"), ("grown", "grown"), ("fresh", "--help")] {
        assert_eq!(stage.layout(name), recorded_layout(stage, &format!("topic.{label}")), "{name}");
    }
    let world = stage.world();
    let mut configs = json!({});
    for (name, topic) in world["topics"].as_object().unwrap() {
        configs[name] = topic["configs"].clone();
        for partition in items(&topic["partitions"]) {
            assert!(!items(&partition["replicas"]).contains(&json!(4)), "{name} is still on broker 4");
            assert_eq!(partition["leader"], partition["replicas"][0], "{name}");
        }
    }
    let expected = json!({
        "__consumer_offsets": {}, "thin": {}, "oldXlogs": {}, "--help": {},
        "wide": { "min.insync.replicas": "2", LEADER_LIST: "9:1" },
        "grown": { "cleanup.policy": "compact,delete" },
    });
    assert_eq!(configs, expected);
    let rates = ["1", "2", "3", "4"].map(|id| world["brokers"][id]["configs"].clone());
    assert_eq!(rates, [json!({}), json!({ LEADER_RATE: "7000000" }), json!({}), json!({})]);

    let changes = stage.changes();
    let deletions: Vec<&String> = changes.iter().filter(|change| change.starts_with("delete")).collect();
    assert_eq!(deletions, ["delete topic old.logs"]);
    for (name, number) in [("__consumer_offsets", 1), ("oldXlogs", 0)] {
        let has_moved = stage.layout(name)[number] != json!([1, 2, 3]);
        assert_eq!(changes.contains(&format!("elect {name}-{number}")), has_moved, "{name}-{number}");
    }
}

#[test]
fn a_busy_change_is_checked_made_and_then_left_alone() {
    let stage = busy_change();
    let before = stage.changes();
    stage.shell("bash run/apply.sh --check").exits(0).says("The checks pass");
    assert_eq!(stage.changes(), before);
    stage.run_script().exits(0).says("Broker 2 keeps its own").says("partitions have arrived").says("==> Done");
    let after = stage.changes();
    stage.run_script().exits(0).says("==> Done");
    assert_eq!(stage.changes(), after);
    assert_busy_change_is_made(&stage);
}

#[test]
fn it_goes_on_after_a_kill_at_every_change() {
    let stage = busy_change();
    assert!(stage.run_script_through_kills(Journal::Kept) > 40);
    assert_busy_change_is_made(&stage);
}

#[test]
fn it_goes_on_after_a_kill_at_every_change_without_its_journal() {
    let stage = busy_change();
    assert!(stage.run_script_through_kills(Journal::Lost) > 40);
    assert_busy_change_is_made(&stage);
}

/// Four brokers, with `topic.t` imported and a script that drains broker 4.
pub fn drain() -> Stage {
    let stage = Stage::with_brokers(4);
    stage.create_topic("t", "4:2:3,1:2:3");
    stage.write("main.hcl", own_cluster(4));
    stage.import_topics();
    stage.export(&(own_cluster(3) + &topic("t", 2, "")));
    stage
}

/// Stops the script once its first batch is running.
pub fn start_moving(stage: &Stage) -> Run {
    loop {
        let stopped = stage.interrupt_script();
        if stage.changes().iter().any(|change| change.starts_with("execute")) {
            return stopped;
        }
    }
}

#[test]
fn a_dead_broker_is_drained() {
    let stage = drain();
    stage.edit_world(|world| world["brokers"]["4"]["is_up"] = json!(false));
    stage.run_script().exits(0).says("==> Done");
    stage.ok("apply --auto-approve");
    assert_eq!(stage.layout("t"), recorded_layout(&stage, "topic.t"));
}

#[test]
fn a_throttle_on_a_broker_that_dies_meanwhile_is_named() {
    let stage = drain();
    start_moving(&stage);
    stage.edit_world(|world| world["brokers"]["4"]["is_up"] = json!(false));
    stage.run_script().exits(0).says("Broker 4 is down, so it keeps the script's throttle");
}

#[test]
fn an_interruption_says_how_to_resume_and_the_rollback_that_it_prints_works() {
    let stage = drain();
    let before = stage.layout("t");
    let stopped = start_moving(&stage).says("Stopped in step 1 of 3").says("To resume, run it again");
    assert!(stage.kafka("topics", "--describe").contains("Adding Replicas"));
    stage.shell(stopped.err.lines().find(|line| line.contains("rollback.json")).unwrap()).exits(0);
    assert!(!stage.kafka("topics", "--describe").contains("Adding Replicas"));
    assert_eq!(stage.layout("t"), before);
}

#[test]
fn no_broker_is_called_empty_on_an_earlier_runs_word() {
    let stage = drain();
    stage.run_script().exits(0).says("Stop broker 4");
    stage.edit_world(|world| world["topics"]["t"]["partitions"][0]["replicas"] = json!([4, 2, 3]));
    stage.run_script().exits(1).says("still hold replicas").never_says("Stop broker 4");
}

#[test]
fn the_minimum_falls_before_replicas_go() {
    let stage = Stage::with_brokers(3);
    stage.deploy(&(own_cluster(3) + &topic("t", 1, r#"configs = { "min.insync.replicas" = 3 }"#)));
    stage.deploy(
        &(own_cluster(3) + &topic("t", 2, r#"replication_factor = 2; configs = { "min.insync.replicas" = 1 }"#)),
    );
    assert_eq!(stage.changes(), ["create topic t", "configure topic t", "execute run/c/001.json", "grow topic t"]);
    assert_eq!(stage.layout("t"), recorded_layout(&stage, "topic.t"));
}

#[test]
fn the_minimum_does_not_rise_above_the_replicas_in_sync() {
    let stage = Stage::with_brokers(3);
    stage.deploy(&(own_cluster(3) + &topic("t", 1, "")));
    stage.export(&(own_cluster(3) + &topic("t", 1, r#"configs = { "min.insync.replicas" = 3 }"#)));
    stage.edit_world(|world| world["brokers"]["3"]["is_up"] = json!(false));
    stage.assert_refused("t-0 has 2 in sync");
}

#[test]
fn a_change_that_is_planned_again_is_made_again() {
    let stage = Stage::with_brokers(3);
    for codec in ["lz4", "zstd", "lz4", "zstd"] {
        stage.deploy(&(own_cluster(3) + &topic("t", 1, &format!(r#"configs = {{ "compression.type" = "{codec}" }}"#))));
        assert_eq!(stage.world()["topics"]["t"]["configs"]["compression.type"], codec);
    }
}

#[test]
fn exporting_again_keeps_the_journal_of_an_unfinished_run() {
    let stage = drain();
    stage.interrupt_script();
    stage.ok("export script --out run");
    stage.shell("test -s run/apply-*.journal").exits(0);
}

#[test]
fn a_topic_that_was_made_anew_is_not_deleted() {
    let stage = drain();
    stage.export(&own_cluster(4));
    stage.run_script().exits(0);
    stage.create_topic("t", "4:2:3,1:2:3");
    stage.shell("rm run/apply-*.journal").exits(0);
    stage.run_script().exits(0).says("that is left alone");
    assert_eq!(stage.changes(), ["create topic t", "delete topic t", "create topic t"]);
}

#[test]
fn the_script_of_export_reassignment_makes_the_moves_and_nothing_else() {
    let stage = Stage::with_brokers(4);
    stage.create_topic("t", "4:2:3,2:3:4,3:4:2");
    stage.create_topic("thin", "4");
    stage.write("main.hcl", own_cluster(4));
    stage.import_topics();
    let t = topic("t", 3, r#"configs = { "compression.type" = "lz4", "min.insync.replicas" = 1 }"#);
    stage.write("main.hcl", own_cluster(3) + &t + &topic("thin", 1, THIN) + &topic("new", 1, ""));
    stage.ok("export reassignment --out 'my moves' --batch-size 2").says("makes only the moves").never_says("kafka-");
    stage.shell("bash 'my moves/apply.sh'").exits(0).says("==> Done");
    assert_eq!(stage.world()["topics"]["t"]["configs"], json!({ "min.insync.replicas": "1" }));
    assert!(stage.world()["topics"]["new"].is_null());
    stage.ok("apply --auto-approve");
    assert_eq!(stage.layout("t"), recorded_layout(&stage, "topic.t"));
    assert_eq!(stage.world()["topics"]["thin"]["configs"], json!({}));
    assert!(!stage.world().to_string().contains("throttled"));
}
