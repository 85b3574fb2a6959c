//! Under `--terraform`, everything is said in the provider's names and units, and nothing is dropped in silence.

use serde_json::{Value, json};

use super::{edited, with_new_mapping};
use crate::support::*;

const PLAN: &str = "plan --terraform tfplan.json";

/// A plan with one change to an MSK cluster.
fn msk_plan(actions: &[&str], edit: impl FnOnce(&mut Value)) -> Repo {
    let cluster = json!({
        "cluster_name": "shop",
        "kafka_version": "3.8.x",
        "number_of_broker_nodes": 3,
        "broker_node_group_info": [{
            "instance_type": "kafka.m5.large",
            "client_subnets": ["a", "b", "c"],
            "storage_info": [{ "ebs_storage_info": [{ "volume_size": 2662 }] }],
        }],
    });
    let mut change = json!({ "actions": actions, "before": cluster, "after": cluster });
    edit(&mut change);
    let resource = json!({ "address": "aws_msk_cluster.shop", "type": "aws_msk_cluster", "change": change });
    let repo = Repo::empty();
    repo.write("tfplan.json", json!({ "format_version": "1.2", "resource_changes": [resource] }).to_string());
    repo
}

/// The example's plan, in which the topic is deleted under this `deletion_policy`.
fn with_deleted_topic(policy: &str) -> Value {
    let repo = edited("examples/beside-terraform", "tfplan.json", |plan| {
        let mut resources = plan["resource_changes"].as_array_mut().unwrap().iter_mut();
        let change = &mut resources.find(|it| it["type"] == "google_managed_kafka_topic").unwrap()["change"];
        change["actions"] = json!(["delete"]);
        change["before"]["deletion_policy"] = json!(policy);
        change["after"] = Value::Null;
    });
    repo.json(PLAN)
}

#[test]
fn a_fix_can_be_pasted_and_the_json_has_both_names() {
    let repo = msk_plan(&["update"], |change| {
        change["after"]["broker_node_group_info"][0]["storage_info"][0]["ebs_storage_info"][0]["volume_size"] =
            json!(1000);
    });
    for format in ["text", "markdown", "github"] {
        let printed = repo.fails(&format!("{PLAN} --format {format}")).says("`volume_size = 2662`").text();
        assert!(!printed.contains("disk_per_broker"), "{printed}");
    }
    let plan = repo.json(PLAN);
    let suggestion = &plan["diagnostics"][0]["suggestion"];
    assert_eq!(suggestion["disk_gib"], 2662);
    assert_eq!(suggestion["terraform"]["broker_node_group_info.storage_info.ebs_storage_info.volume_size"], 2662);
    let attribute = &plan["changes"][0]["attributes"][0];
    assert_eq!([&attribute["name"], &attribute["terraform"]["name"]], ["disk_per_broker", "volume_size"]);
}

#[test]
fn a_replacement_names_its_cause_even_if_no_rule_reads_it() {
    let repo = msk_plan(&["delete", "create"], |change| {
        for (side, is_encrypted) in [("before", true), ("after", false)] {
            change[side]["encryption_info"] = json!([{ "encryption_in_transit": [{ "in_cluster": is_encrypted }] }]);
        }
        change["replace_paths"] = json!([["encryption_info", 0, "encryption_in_transit", 0, "in_cluster"]]);
    });
    let printed = repo.fails(PLAN).out;
    let row = printed.lines().find(|line| line.contains("in_cluster")).unwrap();
    assert!(row.contains("true -> false") && row.contains("forces replacement"), "{printed}");
}

#[test]
fn a_deletion_policy_decides_what_a_delete_does() {
    let forgets = "forget google_managed_kafka_topic.orders".to_owned();
    let abandoned = with_deleted_topic("ABANDON");
    assert!(actions(&abandoned).contains(&forgets));
    assert!(!findings(&abandoned).contains(&"error data-loss".to_owned()));

    assert!(findings(&with_deleted_topic("DELETE")).contains(&"error data-loss".to_owned()));
    assert_eq!(
        errors(&with_deleted_topic("PREVENT")),
        ["error prevent-destroy", "error data-loss", "error breaks-consumer"]
    );
}

#[test]
fn a_mapping_has_exactly_one_topic() {
    let several = with_new_mapping(|change| change["after"]["topics"] = json!(["orders", "refunds", "audit"]));
    several.fails(PLAN).says("it has 3 topics, and Lambda takes exactly one");
    let none = with_new_mapping(|change| change["after"]["topics"] = json!([]));
    assert!(errors(&none.json(PLAN)).contains(&"error missing-attribute".to_owned()));
}

#[test]
fn an_argument_of_another_source_is_refused() {
    for argument in ["parallelization_factor", "tumbling_window_in_seconds"] {
        with_new_mapping(|change| change["after"][argument] = json!(2))
            .fails(PLAN)
            .says(&format!("Lambda refuses `{argument}` with a Kafka source"));
    }
}

#[test]
fn help_names_the_providers_block() {
    let repo = with_new_mapping(|change| {
        change["after"]["provisioned_poller_config"] = json!([]);
        change["after"]["function_response_types"] = json!(["ReportBatchItemFailures"]);
    });
    let printed = repo.fails(PLAN).says("`provisioned_poller_config {}` block").text();
    assert!(printed.contains("function_response_types") && !printed.contains("report_batch"), "{printed}");
}
