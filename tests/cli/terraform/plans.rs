//! Small plans, in the shape that `terraform show -json` gives them.

use serde_json::{Value, json};

use crate::support::*;

pub const CLUSTER_ARN: &str = "arn:aws:kafka:eu-west-1:123456789012:cluster/ledger/0b5c-4";
pub const QUEUE_ARN: &str = "arn:aws:sqs:eu-west-1:123456789012:jobs";
/// Stands for a value that is known only after the apply.
pub const UNKNOWN: &str = "?";

pub struct Resource {
    address: &'static str,
    actions: Vec<&'static str>,
    before: Value,
    after: Value,
    expressions: Value,
}

/// A side is null where the resource doesn't exist.
pub fn change(address: &'static str, before: Value, after: Value) -> Resource {
    let action = match (&before, &after) {
        (Value::Null, _) => "create",
        (_, Value::Null) => "delete",
        _ if before == after => "no-op",
        _ => "update",
    };
    Resource { address, actions: vec![action], before, after, expressions: json!({}) }
}

pub fn kept(address: &'static str, values: Value) -> Resource {
    change(address, values.clone(), values)
}

impl Resource {
    pub fn doing(self, actions: [&'static str; 2]) -> Self {
        Self { actions: actions.into(), ..self }
    }

    pub fn written(self, expressions: Value) -> Self {
        Self { expressions, ..self }
    }
}

pub fn refers_to(target: &str) -> Value {
    json!({ "references": [target] })
}

pub fn with(mut values: Value, more: Value) -> Value {
    values.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    values
}

fn unknown_parts(value: &Value) -> Value {
    match value {
        Value::Object(fields) => fields.iter().map(|(name, it)| (name.clone(), unknown_parts(it))).collect(),
        Value::Array(items) => items.iter().map(unknown_parts).collect(),
        other => (other == UNKNOWN).into(),
    }
}

/// `servers` is the expression of the Kafka provider's.
pub fn write_plan(repo: &Repo, resources: &[Resource], servers: Value) {
    let listed = resources.iter().map(|Resource { address, actions, before, after, .. }| {
        let mode = if address.starts_with("data.") { "data" } else { "managed" };
        let change =
            json!({ "actions": actions, "before": before, "after": after, "after_unknown": unknown_parts(after) });
        json!({ "address": address, "mode": mode, "type": address.rsplit('.').nth(1), "change": change })
    });
    let blocks = resources.iter().map(|it| {
        json!({ "address": it.address, "provider_config_key": it.address.split('_').next(), "expressions": it.expressions })
    });
    let configuration = json!({
        "provider_config": { "kafka": { "expressions": { "bootstrap_servers": servers } } },
        "root_module": { "resources": blocks.collect::<Value>() },
    });
    let plan = json!({ "format_version": "1.2", "resource_changes": listed.collect::<Value>(), "configuration": configuration });
    repo.write("plan.json", plan.to_string());
}

pub fn judge_in(repo: &Repo, resources: &[Resource], servers: Value) -> Value {
    write_plan(repo, resources, servers);
    repo.json("plan --terraform plan.json")
}

pub fn judge(resources: &[Resource]) -> Value {
    judge_in(&Repo::empty(), resources, Value::Null)
}

/// As [`findings`], without those that were there before the change.
pub fn new_findings(plan: &Value) -> Vec<String> {
    let new: Value = items(&plan["diagnostics"]).iter().filter(|it| it["existing"] != true).cloned().collect();
    findings(&json!({ "diagnostics": new }))
}

pub fn cluster(more: Value) -> Value {
    let nodes = json!({ "instance_type": "kafka.m5.large", "client_subnets": ["a", "b", "c"] });
    let values = json!({
        "arn": CLUSTER_ARN,
        "cluster_name": "ledger",
        "kafka_version": "3.8.x",
        "number_of_broker_nodes": 3,
        "broker_node_group_info": [nodes],
    });
    with(values, more)
}

pub fn msk_topic(more: Value) -> Value {
    with(json!({ "cluster_arn": CLUSTER_ARN, "name": "orders", "partition_count": 6, "replication_factor": 3 }), more)
}

pub fn kafka_topic(more: Value) -> Value {
    with(json!({ "name": "orders", "partitions": 6, "replication_factor": 3 }), more)
}

pub fn topic_mapping(more: Value) -> Value {
    let source = json!({ "event_source_arn": CLUSTER_ARN, "topics": ["orders"], "starting_position": "LATEST" });
    with(queue_mapping(source), more)
}

pub fn queue_mapping(more: Value) -> Value {
    with(json!({ "function_name": "worker", "event_source_arn": QUEUE_ARN }), more)
}
