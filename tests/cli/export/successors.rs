//! A replacement deletes nothing until its successor can be made, and the successor inherits what only the live one has.

use serde_json::{Value, json};

use super::clouds::{MSK, msk_replacement, values};
use super::stage::{Journal, Stage};
use crate::support::*;

const KEY: &str = "arn:aws:kms:eu-west-1:123456789012:key/1";

/// A mapping with tags and encrypted filters, and a script that replaces it. `import` records it first.
fn mapping_replacement(import: fn(&Stage, Value)) -> (Stage, Value) {
    let stage = Stage::with_brokers(0);
    let hcl = msk(3, MSK) + &topic("t", 1, "") + &esm("e", r#"on_failure = "arn:aws:sqs:eu-west-1:123456789012:dead""#);
    stage.deploy(&hcl);
    stage.edit_world(|world| {
        let (uuid, mapping) = world["mappings"].as_object_mut().unwrap().iter_mut().next().unwrap();
        mapping["KMSKeyArn"] = json!(KEY);
        mapping["FilterCriteria"] = json!({ "Filters": [{ "Pattern": "{\"value\": [\"hunter2\"]}" }] });
        let uuid = uuid.clone();
        world["tags"][uuid] = json!({ "team": "it's \"ours\", $(x)", "aws:cloudformation:stack-name": "s" });
    });
    let old = values(&stage.world()["mappings"])[0].clone();
    import(&stage, old.clone());
    stage.export(&hcl.replace("LATEST", "TRIM_HORIZON"));
    (stage, old)
}

/// A list leaves encrypted filters out.
fn import_as_listed(stage: &Stage, mut mapping: Value) {
    mapping.as_object_mut().unwrap().remove("FilterCriteria");
    stage.write("mappings.json", json!({ "EventSourceMappings": [mapping] }).to_string());
    stage.ok("import mappings.json");
}

#[test]
fn a_replaced_mapping_keeps_its_tags_its_key_and_its_encrypted_filters() {
    let (stage, old) = mapping_replacement(import_as_listed);
    stage.shell("bash run/apply.sh --check").exits(0).never_says("hunter2");
    stage.shell("grep -r hunter2 run").exits(1);
    stage.run_script_through_kills(Journal::Kept);
    let world = stage.world();
    let [new] = values(&world["mappings"])[..] else { panic!("{world}") };
    assert_eq!(new["StartingPosition"], "TRIM_HORIZON");
    assert_eq!([&new["KMSKeyArn"], &new["FilterCriteria"]], [&old["KMSKeyArn"], &old["FilterCriteria"]]);
    assert_eq!(world["tags"][text(&new["UUID"])], json!({ "team": "it's \"ours\", $(x)" }));
    stage.shell("grep -r hunter2 run").exits(1);
}

#[test]
fn filters_that_are_recorded_as_digests_are_inherited_too() {
    let (stage, old) = mapping_replacement(|stage, _| stage.import_mappings());
    stage.export(&stage.read("main.hcl").replace("on_failure", "filters = [{ value = [\"hunter2\"] }]\non_failure"));
    stage.shell("grep -r hunter2 run").exits(1);
    stage.run_script().exits(0);
    let new = values(&stage.world()["mappings"])[0].clone();
    assert_ne!(new["UUID"], old["UUID"]);
    assert_eq!(new["FilterCriteria"], old["FilterCriteria"]);
}

#[test]
fn a_mapping_is_never_made_without_the_filters_that_were_lost_with_the_journal() {
    let (stage, _) = mapping_replacement(import_as_listed);
    while !stage.changes().contains(&"delete-event-source-mapping".to_owned()) {
        stage.interrupt_script();
    }
    stage.shell("rm run/apply-*.journal*").exits(0);
    stage.assert_refused("the filters of esm.e could only be read from its predecessor");
}

#[test]
fn a_mapping_is_not_deleted_while_its_successor_lacks_something() {
    let (stage, _) = mapping_replacement(|_, _| {});
    for (missing, words) in [("e", "the function e does not exist"), ("dead", ":dead does not exist")] {
        stage.edit_world(|world| world["missing"] = json!([missing]));
        stage.assert_refused(words);
    }
}

#[test]
fn an_msk_cluster_is_not_deleted_while_its_successor_lacks_something() {
    let stage = msk_replacement();
    stage.edit_world(|world| world["missing"] = json!(["s-4"]));
    stage.assert_refused("the subnet s-4 does not exist");
    stage.export(&stage.read("main.hcl").replace("3.8.x", "3.6.0"));
    stage.assert_refused("MSK makes no new cluster with Kafka 3.6.0");
}

#[test]
fn a_replaced_msk_cluster_keeps_its_live_tags() {
    let stage = msk_replacement();
    let tags = json!({ "team": "data" });
    stage.edit_world(|world| world["msk"].as_object_mut().unwrap().values_mut().next().unwrap()["Tags"] = tags.clone());
    stage.run_script().exits(0);
    assert_eq!(stage.changes(), ["create-cluster", "delete-cluster", "create-cluster"]);
    assert_eq!(values(&stage.world()["msk"])[0]["Tags"], tags);
}

#[test]
fn a_topic_is_not_deleted_while_its_successor_lacks_brokers() {
    let stage = Stage::with_brokers(3);
    let cluster = self_managed(r#"bootstrap_servers = ["kafka-1.example.com:9092"]"#);
    stage.deploy(&(cluster.clone() + &topic("t", 1, r#"name = "a.b""#)));
    stage.export(&(cluster + &topic("t", 1, r#"name = "a_b""#)));
    stage.edit_world(|world| world["brokers"]["3"]["is_up"] = json!(false));
    stage.assert_refused("a new topic needs 3 brokers");
}
