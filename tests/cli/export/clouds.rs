//! The script, run against the stand-ins for `aws` and `gcloud`.

use serde_json::{Value, json};

use super::stage::{Journal, Stage};
use crate::support::*;

pub const MSK: &str = r#"region = "eu-west-1"; kafka_version = "3.8.x"; subnets = ["s-1", "s-2", "s-3"]"#;
pub const GOOGLE: &str = r#"project = "p"; subnets = ["projects/p/regions/us-central1/subnetworks/s"]"#;
pub const GOOGLE_NAME: &str = "projects/p/locations/us-central1/clusters/c";
const OTHER_CLUSTER: &str = "arn:aws:kafka:eu-west-1:123456789012:cluster/other/1";

pub fn values(table: &Value) -> Vec<&Value> {
    table.as_object().unwrap().values().collect()
}

pub fn mappings_of<'a>(world: &'a Value, function: &str) -> Vec<&'a Value> {
    let mut mappings = values(&world["mappings"]);
    mappings.retain(|mapping| text(&mapping["FunctionArn"]).ends_with(&format!(":{function}")));
    mappings
}

/// Shrinks an MSK cluster in number and type, grows its disks, and updates, replaces and deletes its mappings.
fn change_aws_through_kills(journal: Journal) {
    let stage = Stage::with_brokers(0);
    let before = msk(6, &format!(r#"{MSK}; disk_per_broker = "100GiB""#)).replace("m5.large", "m5.xlarge");
    stage.deploy(&(before + &topic("t", 2, "") + &esm("tuned", "") + &esm("replayed", "") + &esm("retired", "")));
    stage.import_topics();
    if let Journal::Lost = journal {
        // Nothing else tells a mapping that was deleted from one that is elsewhere.
        stage.import_mappings();
    }
    // The same function reads a topic of the same name on another cluster.
    let mut namesake = mappings_of(&stage.world(), "tuned")[0].clone();
    namesake["UUID"] = json!("namesake");
    namesake["EventSourceArn"] = json!(OTHER_CLUSTER);
    stage.edit_world(|world| world["mappings"]["namesake"] = namesake.clone());
    let earlier = stage.changes().len();

    let after = msk(3, &format!(r#"{MSK}; disk_per_broker = "300GiB""#)) + &topic("t", 2, "");
    let replayed = esm("replayed", "").replace("LATEST", "TRIM_HORIZON");
    stage.export(&(after + &esm("tuned", "batch_size = 7; enabled = false") + &replayed));
    assert!(stage.run_script_through_kills(journal) > 14);

    let mut changes = stage.changes().split_off(earlier);
    // An update of a mapping is safe to repeat, and the moves have tests of their own.
    changes.retain(|change| !change.contains(' ') && change != "update-event-source-mapping");
    let expected = [
        "update-broker-storage",
        "delete-event-source-mapping",
        "delete-event-source-mapping",
        "create-event-source-mapping",
        "update-broker-count",
        "update-broker-type",
    ];
    assert_eq!(changes, expected);
    let world = stage.world();
    let cluster = &values(&world["msk"])[0]["Provisioned"];
    assert_eq!(cluster["NumberOfBrokerNodes"], 3);
    assert_eq!(cluster["BrokerNodeGroupInfo"]["InstanceType"], "kafka.m5.large");
    assert_eq!(cluster["BrokerNodeGroupInfo"]["StorageInfo"]["EbsStorageInfo"]["VolumeSize"], 300);
    assert_eq!(world["mappings"]["namesake"], namesake);
    let tuned = mappings_of(&world, "tuned").into_iter().find(|it| **it != namesake).unwrap();
    assert_eq!([&tuned["BatchSize"], &tuned["State"]], [&json!(7), &json!("Disabled")]);
    assert_eq!(mappings_of(&world, "replayed")[0]["StartingPosition"], "TRIM_HORIZON");
    assert_eq!(values(&world["mappings"]).len(), 3);
    assert!(!world.to_string().contains("throttled"));
}

#[test]
fn aws_goes_on_after_a_kill_at_every_change() {
    change_aws_through_kills(Journal::Kept);
}

#[test]
fn aws_goes_on_after_a_kill_at_every_change_without_its_journal() {
    change_aws_through_kills(Journal::Lost);
}

#[test]
fn google_goes_on_after_a_kill_at_every_change() {
    for journal in [Journal::Kept, Journal::Lost] {
        let stage = Stage::with_brokers(0);
        stage.deploy(&(google(3, GOOGLE) + &topic("t", 3, "") + &topic("grown", 1, "") + &topic("old", 1, "")));
        let earlier = stage.changes().len();
        let grown = topic("grown", 4, r#"configs = { "cleanup.policy" = "compact,delete" }"#);
        stage.export(&(google(6, GOOGLE) + &topic("t", 3, "replication_factor = 2") + &grown));
        assert_eq!(stage.run_script_through_kills(journal), 12);

        let mut changes = stage.changes().split_off(earlier);
        changes.retain(|change| !change.starts_with("update"));
        assert_eq!(changes, ["delete c/topics/t", "create c/topics/t", "delete c/topics/old"]);
        let resources = &stage.world()["google"];
        assert_eq!(resources[GOOGLE_NAME]["capacityConfig"]["vcpuCount"], 6);
        assert_eq!(resources[format!("{GOOGLE_NAME}/topics/t")]["replicationFactor"], 2);
        let grown =
            json!({ "partitionCount": 4, "replicationFactor": 3, "configs": { "cleanup.policy": "compact,delete" } });
        assert_eq!(resources[format!("{GOOGLE_NAME}/topics/grown")], grown);
    }
}

#[test]
fn a_google_cluster_is_replaced_only_once_and_its_mapping_follows() {
    let stage = Stage::with_brokers(0);
    let estate = |key: &str| {
        let key = format!("projects/p/locations/us-central1/keyRings/r/cryptoKeys/{key}");
        google(3, &format!(r#"{GOOGLE}; kms_key = "{key}""#)) + &topic("t", 3, "") + &esm("e", "")
    };
    stage.deploy(&estate("old"));
    let earlier = stage.changes().len();
    let mut cluster = stage.world()["google"][GOOGLE_NAME].clone();
    cluster["name"] = json!(GOOGLE_NAME);
    stage.write("cluster.json", cluster.to_string());
    stage.ok("import cluster.json");
    stage.import_mappings();
    stage.export(&estate("new"));
    stage.run_script_through_kills(Journal::Lost);
    let expected =
        ["delete-event-source-mapping", "delete c", "create c", "create c/topics/t", "create-event-source-mapping"];
    assert_eq!(stage.changes()[earlier..], expected);
    let world = stage.world();
    let servers = &mappings_of(&world, "e")[0]["SelfManagedEventSource"]["Endpoints"]["KAFKA_BOOTSTRAP_SERVERS"];
    assert_eq!(servers[0], world["google"][GOOGLE_NAME]["bootstrapAddress"]);
}

/// An imported MSK cluster with settings that brokerplan doesn't model, and a script that replaces it.
pub fn msk_replacement() -> Stage {
    let stage = Stage::with_brokers(0);
    let hcl = msk(3, &format!(r#"{MSK}; disk_per_broker = "100GiB""#));
    stage.deploy(&hcl);
    stage.edit_world(|world| {
        let cluster = world["msk"].as_object_mut().unwrap().values_mut().next().unwrap();
        cluster["Provisioned"]["ClientAuthentication"] = json!({ "Sasl": { "Iam": { "Enabled": true } } });
        cluster["Provisioned"]["EncryptionInfo"] = json!({ "EncryptionAtRest": { "DataVolumeKMSKeyId": "key" } });
    });
    stage.write("cluster.json", json!({ "ClusterInfo": values(&stage.world()["msk"])[0] }).to_string());
    stage.ok("import cluster.json");
    stage.export(&hcl.replace("s-3", "s-4"));
    stage
}

#[test]
fn an_msk_cluster_is_replaced_only_once_and_keeps_what_was_imported() {
    let stage = msk_replacement();
    let mut expected = values(&stage.world()["msk"])[0]["Provisioned"].clone();
    expected["BrokerNodeGroupInfo"]["ClientSubnets"][2] = json!("s-4");
    stage.run_script_through_kills(Journal::Lost);
    assert_eq!(stage.changes(), ["create-cluster", "delete-cluster", "create-cluster"]);
    assert_eq!(values(&stage.world()["msk"])[0]["Provisioned"], expected);
}

#[test]
fn nothing_is_deleted_if_the_tool_cannot_create_its_successor() {
    let stage = msk_replacement();
    stage.edit_world(|world| world["unknown_field"] = json!("Iam"));
    stage.assert_refused("the installed aws can't give Iam");
}

#[test]
fn nothing_is_taken_for_gone_in_the_wrong_account() {
    let stage = msk_replacement();
    stage.edit_world(|world| world["account"] = json!("999999999999"));
    stage.assert_refused("these credentials are for 999999999999");
}

#[test]
fn a_failed_operation_is_not_done_although_the_cluster_is_active_again() {
    let stage = Stage::with_brokers(0);
    stage.deploy(&msk(3, MSK));
    stage.export(&msk(3, MSK).replace("m5.large", "m5.xlarge"));
    stage.edit_world(|world| world["failing_operation"] = json!("update-broker-type"));
    stage.run_script().exits(1).says("UPDATE_FAILED: The zone has no capacity").says("Stopped in step 1 of 1");
    stage.edit_world(|world| world["failing_operation"] = Value::Null);
    stage.run_script().exits(0).says("==> Done");
}

#[test]
fn a_mapping_to_update_must_exist() {
    let stage = Stage::with_brokers(0);
    stage.deploy(&(google(3, GOOGLE) + &topic("t", 3, "") + &esm("e", "")));
    stage.export(&(google(6, GOOGLE) + &topic("t", 3, "") + &esm("e", "batch_size = 7")));
    stage.edit_world(|world| world["mappings"] = json!({}));
    stage.assert_refused("esm.e was not found");
}

#[test]
fn a_value_reaches_the_tool_as_it_was_written() {
    let stage = Stage::with_brokers(0);
    let value = "it's $(touch ran) `touch ran`";
    let filters = format!(r#"filters = [jsonencode({{ value = ["{value}"] }})]"#);
    stage.deploy(&(google(3, GOOGLE) + &topic("t", 3, "") + &esm("e", &filters)));
    let world = stage.world();
    let pattern = &mappings_of(&world, "e")[0]["FilterCriteria"]["Filters"][0]["Pattern"];
    assert_eq!(text(pattern), json!({ "value": [value] }).to_string());
    assert!(!stage.path("ran").exists());
}

#[test]
fn each_of_msks_other_updates_is_made() {
    let stage = Stage::with_brokers(0);
    let large = |more: &str| {
        msk(3, &format!(r#"{MSK}; disk_per_broker = "100GiB"; {more}"#)).replace("m5.large", "m5.16xlarge")
    };
    stage.deploy(&large(""));
    stage.export(&large(r#"tiered_storage = true; provisioned_throughput = "1000MiB/s""#).replace("3.8.x", "3.9.x"));
    stage.run_script_through_kills(Journal::Lost);
    stage.ok("apply --auto-approve");
    assert_eq!(stage.changes()[1..], ["update-cluster-kafka-version", "update-storage", "update-storage"]);
    let cluster = values(&stage.world()["msk"])[0].clone();
    let settings = &cluster["Provisioned"];
    assert_eq!(settings["CurrentBrokerSoftwareInfo"]["KafkaVersion"], "3.9.x");
    assert_eq!(settings["StorageMode"], "TIERED");
    let volume = &settings["BrokerNodeGroupInfo"]["StorageInfo"]["EbsStorageInfo"];
    assert_eq!(volume["ProvisionedThroughput"]["VolumeThroughput"], 1000);
    stage.write("cluster.json", json!({ "ClusterInfo": cluster }).to_string());
    stage.ok("import cluster.json");
    assert_eq!(stage.json("plan")["steps"], json!([]));

    let stage = Stage::with_brokers(0);
    let express = |mode: &str| msk(3, &format!(r#"{MSK}; rebalance = "{mode}""#)).replace("kafka.m5", "express.m7g");
    stage.deploy(&express("manual"));
    stage.deploy(&express("auto"));
    assert_eq!(values(&stage.world()["msk"])[0]["Provisioned"]["Rebalancing"]["Status"], "ACTIVE");
}

#[test]
fn a_failed_operation_of_googles_is_not_done() {
    let stage = Stage::with_brokers(0);
    stage.deploy(&google(3, GOOGLE));
    stage.export(&google(6, GOOGLE));
    stage.edit_world(|world| world["failing_operation"] = json!("The quota is used up"));
    stage.run_script().exits(1).says("Google is still at work").says("operation failed: The quota is used up");
}
