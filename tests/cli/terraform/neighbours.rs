//! The configurations, queues and functions that clusters and mappings use.

use serde_json::{Value, json};

use super::plans::*;
use crate::support::*;

const CLUSTER: &str = "aws_msk_cluster.c";
const CONFIGURATION: &str = "aws_msk_configuration.c";
const ARN: &str = "arn:aws:kafka:eu-west-1:123456789012:configuration/c/77aa-4";
const MAPPING: &str = "aws_lambda_event_source_mapping.e";

fn configuration(properties: &str, latest: impl Into<Value>) -> Value {
    json!({ "arn": ARN, "server_properties": properties, "latest_revision": latest.into() })
}

fn on_revision(revision: impl Into<Value>) -> Value {
    cluster(json!({ "configuration_info": [{ "arn": ARN, "revision": revision.into() }] }))
}

fn retention_is_raised() -> Resource {
    change(CONFIGURATION, configuration("log.retention.hours=1", 1), configuration("log.retention.hours=2", UNKNOWN))
}

/// The row of an attribute, as before and after.
fn row(plan: &Value, name: &str) -> Option<[Value; 2]> {
    let mut rows = items(&plan["changes"]).iter().flat_map(|change| items(&change["attributes"]));
    rows.find(|row| row["name"] == name).map(|row| [row["before"].clone(), row["after"].clone()])
}

#[test]
fn a_cluster_has_the_defaults_of_the_revision_that_it_uses() {
    let raised = Some([json!({ "retention.ms": "3600000" }), json!({ "retention.ms": "7200000" })]);
    let follows_latest =
        json!({ "configuration_info": [{ "revision": refers_to("aws_msk_configuration.c.latest_revision") }] });
    for (cluster, expected) in [
        (change(CLUSTER, on_revision(1), on_revision(UNKNOWN)), &raised),
        (change(CLUSTER, on_revision(1), on_revision(2)), &raised),
        (kept(CLUSTER, on_revision(1)).written(follows_latest), &raised),
        (kept(CLUSTER, on_revision(1)), &None),
    ] {
        assert_eq!(row(&judge(&[retention_is_raised(), cluster]), "topic_defaults"), *expected);
    }
}

#[test]
fn a_first_configuration_takes_the_place_of_msks_defaults() {
    let attached = change(CLUSTER, cluster(json!({ "configuration_info": [] })), on_revision(1));
    let topic = kept("aws_msk_topic.t", msk_topic(json!({})));
    let plan = judge(&[kept(CONFIGURATION, configuration("log.retention.hours=1", 1)), attached, topic]);
    assert_eq!(errors(&plan), ["error data-loss"]);
}

#[test]
fn a_revision_that_the_plan_lacks_is_not_taken_for_the_one_before() {
    let back = change(CLUSTER, on_revision(2), on_revision(1));
    let repo = Repo::empty();
    let plan = judge_in(&repo, &[kept(CONFIGURATION, configuration("log.retention.hours=1", 2)), back], Value::Null);
    assert_eq!(plan["verdict"], "unchecked");
    repo.ok("apply --terraform plan.json --auto-approve");
    assert!(!repo.read(STATE).contains("retention.ms"));
}

#[test]
fn a_new_revision_may_restart_the_brokers() {
    let with_factor = |factor: u32| {
        let topic = kept("aws_msk_topic.t", msk_topic(json!({ "replication_factor": factor })));
        new_findings(&judge(&[retention_is_raised(), change(CLUSTER, on_revision(1), on_revision(UNKNOWN)), topic]))
    };
    assert_eq!(with_factor(2), ["warning restart-outage"]);
    assert_eq!(with_factor(3), [""; 0]);
}

#[test]
fn a_configuration_cannot_be_detached() {
    let detached = change(CLUSTER, on_revision(1), cluster(json!({ "configuration_info": [] })));
    assert_eq!(findings(&judge(&[detached])), ["error unsupported-change"]);
}

#[test]
fn a_change_to_a_queue_or_a_function_shows_on_the_mapping_that_uses_it() {
    let queue = |days: u32| json!({ "arn": QUEUE_ARN, "name": "jobs", "message_retention_seconds": days * 86_400 });
    let function = |reserved: i32| json!({ "function_name": "worker", "reserved_concurrent_executions": reserved });
    let neighbours =
        || [change("aws_sqs_queue.q", queue(4), queue(7)), change("aws_lambda_function.f", function(-1), function(20))];
    let mut resources = Vec::from(neighbours());
    resources.push(kept(MAPPING, queue_mapping(json!({}))));
    let plan = judge(&resources);
    assert_eq!(actions(&plan), [format!("update {MAPPING}")]);
    assert_eq!(row(&plan, "message_retention"), Some([json!("4d"), json!("7d")]));
    assert_eq!(row(&plan, "reserved_concurrency"), Some([Value::Null, json!(20)]));
    assert_eq!(actions(&judge(&neighbours())), [""; 0]);
}

#[test]
fn another_roots_mapping_is_judged_with_the_queue_that_this_root_changes() {
    let repo = Repo::empty();
    let function = json!({ "function_name": "worker", "timeout": 60 });
    let created = [
        change("aws_lambda_function.f", Value::Null, function),
        change(MAPPING, Value::Null, queue_mapping(json!({}))),
    ];
    write_plan(&repo, &created, Value::Null);
    repo.ok("apply --terraform plan.json --auto-approve --root workers");

    let errors_of = |arn: &str, seconds: u32| {
        let queue = |seconds: u32| json!({ "arn": arn, "name": "jobs", "visibility_timeout_seconds": seconds });
        errors(&judge_in(&repo, &[change("aws_sqs_queue.q", queue(360), queue(seconds))], Value::Null))
    };
    assert_eq!(errors_of(QUEUE_ARN, 30), ["error visibility-timeout"]);
    assert_eq!(errors_of(QUEUE_ARN, 60), [""; 0]);
    assert_eq!(errors_of(&QUEUE_ARN.replace("eu-west-1", "us-east-1"), 30), [""; 0]);
}
