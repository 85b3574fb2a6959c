//! Each opening check of Kafka refuses, says what differs, and changes nothing.

use serde_json::json;

use super::kafka::drain;
use super::stage::{Stage, own_cluster};
use crate::support::*;

#[test]
fn a_tool_is_missing() {
    let stage = drain();
    std::fs::remove_file(stage.path("bin/kafka-leader-election.sh")).unwrap();
    stage.shell("KAFKA_BIN=bin bash run/apply.sh").exits(1).says("kafka-leader-election.sh was not found");
    assert_eq!(stage.changes(), ["create topic t"]);
}

#[test]
fn a_broker_that_the_moves_need_is_down() {
    let stage = drain();
    stage.edit_world(|world| world["brokers"]["1"]["is_up"] = json!(false));
    stage.assert_refused("brokers that are not up: broker 1");
}

#[test]
fn another_reassignment_is_running() {
    let stage = drain();
    stage.edit_world(|world| {
        world["topics"]["t"]["partitions"][1] =
            json!({ "replicas": [1, 2, 3], "leader": 1, "target": [4, 2, 3], "looks_left": 100 });
    });
    stage.assert_refused("another reassignment is running: t-1");
}

#[test]
fn a_partition_is_not_where_the_plan_thinks() {
    let stage = drain();
    stage.edit_world(|world| world["topics"]["t"]["partitions"][0]["replicas"] = json!([4, 1, 3]));
    stage.assert_refused("t-0 is on 4,1,3, not 4,2,3");
}

#[test]
fn a_topic_to_move_is_gone() {
    let stage = drain();
    stage.kafka("topics", "--delete --topic=t");
    stage.assert_refused("t-0 does not exist");
}

#[test]
fn a_departing_broker_holds_a_topic_that_the_plan_does_not_know() {
    let stage = drain();
    stage.create_topic("__transaction_state", "2:3:4");
    stage.assert_refused("__transaction_state-0 is on 2,3,4");
}

#[test]
fn the_minimum_has_risen_so_that_a_move_would_stop_writes() {
    let stage = drain();
    stage.edit_world(|world| world["topics"]["t"]["configs"]["min.insync.replicas"] = json!("4"));
    stage.assert_refused("t-0 has 3, and a minimum of 4");
}

#[test]
fn the_only_replica_is_on_a_dead_broker() {
    let stage = Stage::with_brokers(4);
    stage.create_topic("t", "4");
    stage.write("main.hcl", own_cluster(4));
    stage.import_topics();
    stage.export(&(own_cluster(3) + &topic("t", 1, r#"replication_factor = 1; lifecycle {; allow = ["min-isr"]; }"#)));
    stage.edit_world(|world| world["brokers"]["4"]["is_up"] = json!(false));
    stage.assert_refused("there is no replica to copy from: t-0");
}

#[test]
fn a_new_topic_exists_in_another_shape() {
    let stage = Stage::with_brokers(3);
    stage.export(&(own_cluster(3) + &topic("t", 1, "")));
    stage.create_topic("t", "1:2,2:3");
    stage.assert_refused("t exists already: partitions is 2, but the plan creates it with 1");
}

#[test]
fn a_topic_to_delete_is_not_as_it_was_recorded() {
    let stage = Stage::with_brokers(3);
    stage.deploy(&(own_cluster(3) + &topic("t", 1, "")));
    stage.export(&own_cluster(3));
    stage.kafka("topics", "--alter --topic=t --partitions=5");
    stage.assert_refused("t: partitions is 5, but the plan goes from 1 to (absent)");
}

#[test]
fn a_batch_file_is_missing() {
    let stage = drain();
    std::fs::remove_file(stage.path("run/c/001.rollback.json")).unwrap();
    stage.assert_refused("are not this plan's");
}

#[test]
fn a_destruction_is_not_confirmed() {
    let stage = drain();
    stage.export(&(own_cluster(4) + &topic("other", 1, "")));
    stage.shell("echo y | CONFIRM= bash run/apply.sh").exits(1).says("Delete the topic t").says("was not yes");
    assert_eq!(stage.changes(), ["create topic t"]);
    stage.shell("echo yes | CONFIRM= bash run/apply.sh").exits(0);
    assert_eq!(stage.changes(), ["create topic t", "create topic other", "delete topic t"]);
}
