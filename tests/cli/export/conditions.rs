//! A step runs only on the values that the plan was made from, or on those that it sets.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::clouds::{GOOGLE, GOOGLE_NAME, MSK};
use super::stage::{Stage, own_cluster};
use crate::support::*;

const DAY: i64 = 86_400_000;

/// A change, what someone does by hand after its review, and how the script refuses.
struct Case {
    kind: &'static str,
    brokers: usize,
    before: String,
    after: String,
    by_hand: fn(&mut Value),
    refusal: &'static str,
}

fn first(table: &mut Value) -> &mut Value {
    table.as_object_mut().unwrap().values_mut().next().unwrap()
}

fn with_config(key: &str, value: impl std::fmt::Display) -> String {
    own_cluster(3) + &topic("t", 1, &format!(r#"configs = {{ "{key}" = "{value}" }}"#))
}

fn on_kafka() -> Vec<Case> {
    let case = |kind, before, after, by_hand, refusal| Case { kind, brokers: 4, before, after, by_hand, refusal };
    let plain = |brokers, partitions| own_cluster(brokers) + &topic("t", partitions, "");
    let narrow = r#"replication_factor = 2; configs = { "min.insync.replicas" = 1 }"#;
    vec![
        case(
            "create_topic",
            own_cluster(3) + &topic("old", 1, ""),
            with_config("retention.ms", DAY) + &topic("old", 1, ""),
            |world| world["topics"]["t"] = world["topics"]["old"].clone(),
            "t exists already: retention.ms is 604800000, but the plan creates it with 86400000",
        ),
        case(
            "add_partitions",
            plain(3, 1),
            plain(3, 2),
            |world| world["topics"]["t"]["partitions"] = json!(vec![&world["topics"]["t"]["partitions"][0]; 3]),
            "t: partitions is 3, but the plan goes from 1 to 2",
        ),
        case(
            "set_configs",
            with_config("retention.ms", DAY),
            with_config("retention.ms", 3 * DAY),
            |world| world["topics"]["t"]["configs"]["retention.ms"] = json!((30 * DAY).to_string()),
            "t: retention.ms is 2592000000, but the plan goes from 86400000 to 259200000",
        ),
        case(
            "set_min_isr",
            own_cluster(3) + &topic("t", 1, narrow),
            with_config("min.insync.replicas", 3),
            |world| world["topics"]["t"]["configs"]["min.insync.replicas"] = json!("2"),
            "t: min.insync.replicas is 2, but the plan goes from 1 to 3",
        ),
        case(
            "delete_topic",
            plain(3, 1),
            own_cluster(3),
            |world| world["topics"]["t"]["partitions"][0]["replicas"] = json!([1, 2]),
            "t: replication_factor is 2, but the plan goes from 3 to (absent)",
        ),
        case(
            "reassign",
            own_cluster(4) + &topic("t", 1, "assignment = { 0 = [1, 2, 3] }"),
            own_cluster(4) + &topic("t", 1, "assignment = { 0 = [4, 2, 3] }"),
            |world| world["topics"]["t"]["partitions"][0]["replicas"] = json!([1, 4, 3]),
            "t-0 is on 1,4,3, not 1,2,3 or 4,2,3",
        ),
        case(
            "confirm_empty",
            own_cluster(4),
            own_cluster(3),
            |world| {
                world["topics"]["t"] =
                    json!({ "id": "x", "configs": {}, "partitions": [{ "replicas": [4], "leader": 4 }] })
            },
            "t-0 is on 4",
        ),
        case(
            "manual",
            own_cluster(3),
            own_cluster(5) + &topic("t", 1, ""),
            |world| world["brokers"]["4"]["is_up"] = json!(false),
            "brokers that are not up: broker 4",
        ),
    ]
}

fn in_the_clouds() -> Vec<Case> {
    let case = |kind, before, after, by_hand, refusal| Case { kind, brokers: 0, before, after, by_hand, refusal };
    let on_msk = |more: &str| msk(3, MSK) + &topic("t", 1, "") + more;
    let on_google = |partitions, more: &str| google(3, GOOGLE) + &topic("t", partitions, more);
    fn google_topic(world: &mut Value) -> &mut Value {
        &mut world["google"][format!("{GOOGLE_NAME}/topics/t")]
    }
    vec![
        case(
            "create_cluster",
            google(3, GOOGLE),
            google(3, GOOGLE)
                + &google(3, &format!(r#"{GOOGLE}; labels = {{ team = "a" }}"#)).replace(r#""c""#, r#""d""#),
            |world| {
                world["google"][GOOGLE_NAME.replace("clusters/c", "clusters/d")] = world["google"][GOOGLE_NAME].clone()
            },
            "cluster.d exists already: labels is (unset), but the plan creates it with team=a",
        ),
        case(
            "update_cluster",
            google(3, GOOGLE),
            google(6, GOOGLE),
            |world| world["google"][GOOGLE_NAME]["capacityConfig"]["vcpuCount"] = json!(12),
            "cluster.c: vcpu is 12, but the plan goes from 3 to 6",
        ),
        case(
            "update_cluster",
            msk(3, MSK),
            msk(3, MSK).replace("m5.large", "m5.xlarge"),
            |world| {
                first(&mut world["msk"])["Provisioned"]["BrokerNodeGroupInfo"]["InstanceType"] =
                    json!("kafka.m5.4xlarge")
            },
            "instance_type is kafka.m5.4xlarge, but the plan goes from kafka.m5.large to kafka.m5.xlarge",
        ),
        case(
            "remove_brokers",
            msk(6, MSK),
            msk(3, MSK),
            |world| first(&mut world["msk"])["Provisioned"]["NumberOfBrokerNodes"] = json!(9),
            "cluster.c: brokers is 9, but the plan goes from 6 to 3",
        ),
        case(
            "delete_cluster",
            msk(3, MSK),
            own_cluster(3).replace(r#""c""#, r#""d""#),
            |world| first(&mut world["msk"])["Provisioned"]["BrokerNodeGroupInfo"]["ClientSubnets"] = json!(["other"]),
            "cluster.c: subnets is other, but the plan goes from s-1,s-2,s-3 to (absent)",
        ),
        case(
            "add_partitions",
            on_google(1, ""),
            on_google(2, ""),
            |world| google_topic(world)["partitionCount"] = json!(6),
            "t: partitions is 6, but the plan goes from 1 to 2",
        ),
        case(
            "set_configs",
            on_google(1, ""),
            on_google(1, r#"configs = { "retention.ms" = 2592000000 }"#),
            |world| google_topic(world)["configs"] = json!({ "cleanup.policy": "delete", "retention.ms": "-1" }),
            "t: its own retention.ms is -1, but the plan goes from (unset) to 2592000000",
        ),
        case(
            "create_esm",
            on_msk(&esm("other", "batch_size = 7")),
            on_msk(&(esm("other", "batch_size = 7") + &esm("e", ""))),
            |world| {
                let mut copy = first(&mut world["mappings"]).clone();
                copy["FunctionArn"] = json!(text(&copy["FunctionArn"]).replace(":other", ":e"));
                copy["UUID"] = json!("copy");
                world["mappings"]["copy"] = copy;
            },
            "esm.e exists already: batch_size is 7, but the plan creates it with 100",
        ),
        case(
            "update_esm",
            on_msk(&esm("e", r#"filters = [{ value = { a = ["x"], b = ["y"] } }]"#)),
            on_msk(&esm("e", r#"filters = [{ value = { a = ["z"] } }]"#)),
            |world| {
                first(&mut world["mappings"])["FilterCriteria"]["Filters"][0]["Pattern"] =
                    json!(r#"{"value":{"a":["y"],"b":["x"]}}"#);
            },
            r#"esm.e: filters is {"value":{"a":["y"],"b":["x"]}}, but"#,
        ),
        case(
            "delete_esm",
            on_msk(&esm("e", "")),
            on_msk(""),
            |world| first(&mut world["mappings"])["StartingPosition"] = json!("TRIM_HORIZON"),
            "esm.e: starting_position is TRIM_HORIZON, but the plan goes from LATEST to (absent)",
        ),
    ]
}

/// Makes and records `before`, and exports the change to `after`.
fn reviewed(brokers: usize, before: &str, after: &str) -> Stage {
    let stage = Stage::with_brokers(brokers);
    stage.export(before);
    if stage.path("run/apply.sh").exists() {
        stage.run_script().exits(0);
    }
    stage.ok(&format!("apply --auto-approve {ALLOWING_HARM}"));
    stage.export(after);
    stage
}

fn assert_each_refuses(cases: Vec<Case>) {
    for Case { kind, brokers, before, after, by_hand, refusal } in cases {
        let stage = reviewed(brokers, &before, &after);
        assert!(
            items(&stage.json(&format!("plan {ALLOWING_HARM}"))["steps"]).iter().any(|step| step["kind"] == kind),
            "no {kind}"
        );
        stage.edit_world(by_hand);
        stage.assert_refused(refusal);
    }
}

#[test]
fn every_kind_of_step_has_a_case() {
    let schema = Repo::empty().ok("schema plan").json()["$defs"]["StepKind"].clone();
    let spelled = |it: &Value| it["enum"].as_array().cloned().unwrap_or_else(|| vec![it["const"].clone()]);
    let kinds: BTreeSet<String> =
        items(&schema["oneOf"]).iter().flat_map(spelled).map(|it| text(&it).to_owned()).collect();
    let tested = on_kafka().into_iter().chain(in_the_clouds()).map(|case| case.kind.to_owned()).collect();
    assert_eq!(kinds, tested);
}

#[test]
fn each_step_on_kafka_refuses_what_was_changed_by_hand() {
    assert_each_refuses(on_kafka());
}

#[test]
fn each_step_in_a_cloud_refuses_what_was_changed_by_hand() {
    assert_each_refuses(in_the_clouds());
}

#[test]
fn a_default_that_the_plan_never_knew_is_refused_only_if_the_change_would_cut_it() {
    let stage = reviewed(3, &(own_cluster(3) + &topic("t", 1, "")), &with_config("retention.ms", 14 * DAY));
    for longer in [30 * DAY, -1] {
        stage.edit_world(|world| world["defaults"]["retention.ms"] = json!(longer.to_string()));
        stage.assert_refused(&format!("retention.ms is {longer}, but the plan goes from (unknown) to 1209600000"));
    }
    stage.edit_world(|world| world["defaults"]["retention.ms"] = json!(DAY.to_string()));
    stage.run_script().exits(0).says("==> Done");
}

#[test]
fn an_override_is_not_removed_in_favour_of_a_shorter_default_than_the_plan_assumed() {
    let stage = reviewed(3, &with_config("retention.ms", 3 * DAY), &(own_cluster(3) + &topic("t", 1, "")));
    stage.edit_world(|world| world["defaults"]["retention.ms"] = json!(DAY.to_string()));
    stage.assert_refused("the brokers: retention.ms is 86400000, but the plan rests on 604800000");
    stage.edit_world(|world| world["defaults"]["retention.ms"] = json!((5 * DAY).to_string()));
    stage.run_script().exits(0).says("==> Done");
}

#[test]
fn a_policy_that_starts_to_delete_rests_on_the_retention() {
    let stage =
        reviewed(3, &with_config("cleanup.policy", "compact"), &with_config("cleanup.policy", "compact,delete"));
    stage.edit_world(|world| world["topics"]["t"]["configs"]["retention.ms"] = json!("1000"));
    stage.assert_refused("t: retention.ms is 1000, but the plan rests on 604800000");
}

#[test]
fn another_spelling_of_a_value_is_no_difference() {
    let ratio = |value| with_config("min.cleanable.dirty.ratio", value);
    let stage = reviewed(3, &ratio("0.00010"), &ratio("0.5"));
    stage.edit_world(|world| world["topics"]["t"]["configs"]["min.cleanable.dirty.ratio"] = json!("1.0E-4"));
    stage.run_script().exits(0);

    let filtered =
        |filter: &str| msk(3, MSK) + &topic("t", 1, "") + &esm("e", &format!("filters = [{{ value = {filter} }}]"));
    let stage = reviewed(0, &filtered(r#"{ a = ["x y"], b = [1, 2] }"#), &filtered(r#"{ a = ["z"] }"#));
    let respelled = "{ \"value\": {\n\t\"b\" : [1, 2],\n\t\"a\": [\"x y\"]\n} }";
    stage.edit_world(|world| {
        first(&mut world["mappings"])["FilterCriteria"]["Filters"][0]["Pattern"] = json!(respelled)
    });
    stage.run_script().exits(0);
}

#[test]
fn a_topic_that_exists_exactly_as_planned_is_taken_as_made() {
    let stage = reviewed(3, &own_cluster(3), &with_config("retention.ms", DAY));
    stage.create_topic("t", "3:2:1 --config=retention.ms=86400000 --config=cleanup.policy=compact");
    stage.assert_refused("but the plan creates it with retention.ms");
    stage.kafka("configs", "--alter --entity-type=topics --entity-name=t --delete-config=cleanup.policy");
    stage.run_script().exits(0).says("It exists already, as planned");
}

#[test]
fn a_step_looks_again_just_before_it_acts() {
    let stage = reviewed(3, &with_config("retention.ms", DAY), &with_config("retention.ms", 3 * DAY));
    // By hand, between the opening checks and the step, which is when the script makes its journal.
    let by_hand = "kafka-configs.sh --alter --entity-type=topics --entity-name=t --add-config=retention.ms=-1";
    let run = stage.shell(&format!("touch() {{ {by_hand}; }}; export -f touch; bash run/apply.sh"));
    run.exits(1).says("retention.ms is -1").says("Stopped in step 1");
    assert_eq!(stage.world()["topics"]["t"]["configs"]["retention.ms"], "-1");
}
