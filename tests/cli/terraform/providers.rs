//! What each provider does in its own way, and the resources that aren't read.

use serde_json::{Value, json};

use super::plans::*;
use crate::support::*;

const CLUSTER: &str = "aws_msk_cluster.c";
const MAPPING: &str = "aws_lambda_event_source_mapping.e";
const CREATED_FIRST: [&str; 2] = ["create", "delete"];
const NONE: [&str; 0] = [];

fn confluent_topic(cluster: &str, config: Value) -> Value {
    json!({ "kafka_cluster": [{ "id": cluster }], "topic_name": "orders", "partitions_count": 6, "config": config })
}

fn aiven_topic(more: Value) -> Value {
    let values =
        json!({ "project": "p", "service_name": "s", "topic_name": "orders", "partitions": 6, "replication": 3 });
    with(values, more)
}

fn self_managed_mapping(servers: &str) -> Value {
    let source = json!([{ "endpoints": { "KAFKA_BOOTSTRAP_SERVERS": servers } }]);
    topic_mapping(json!({ "event_source_arn": null, "self_managed_event_source": source }))
}

#[test]
fn confluents_topics_are_judged_like_any_other() {
    let keeping = |millis: &str| {
        confluent_topic("lkc-1", json!({ "retention.ms": millis, "confluent.key.schema.validation": "true" }))
    };
    let to = |after| findings(&judge(&[change("confluent_kafka_topic.t", keeping("86400000"), after)]));
    assert_eq!(to(Value::Null), ["error data-loss"]);
    assert_eq!(to(keeping("3600000")), ["error data-loss"]);
    assert_eq!(to(keeping("-1")), NONE);

    let beside = |cluster| {
        let other = change("confluent_kafka_topic.u", Value::Null, confluent_topic(cluster, json!(UNKNOWN)));
        errors(&judge(&[kept("confluent_kafka_topic.t", keeping("-1")), other]))
    };
    assert_eq!(beside("lkc-1"), ["error duplicate"]);
    assert_eq!(beside("lkc-2"), NONE);
}

#[test]
fn a_mapping_finds_confluents_cluster_by_its_server() {
    let plan = judge(&[
        kept(
            "confluent_kafka_cluster.c",
            json!({ "id": "lkc-1", "bootstrap_endpoint": "SASL_SSL://pkc-1.example.com:9092" }),
        ),
        change("confluent_kafka_topic.t", confluent_topic("lkc-1", json!({})), Value::Null),
        kept(MAPPING, self_managed_mapping("pkc-1.example.com:9092")),
    ]);
    assert!(findings(&plan).iter().any(|it| it.ends_with("breaks-consumer")), "{:?}", findings(&plan));
}

#[test]
fn aivens_configs_have_underscores_and_are_never_reset() {
    let keeping = |millis: &str| {
        let config =
            json!({ "retention_ms": millis, "segment_ms": "", "preallocate": false, "min_cleanable_dirty_ratio": 0 });
        aiven_topic(json!({ "config": [config] }))
    };
    let to = |after| findings(&judge(&[change("aiven_kafka_topic.t", keeping("-1"), after)]));
    assert_eq!(to(keeping("3600000")), ["error data-loss"]);
    assert_eq!(to(aiven_topic(json!({ "config": [] }))), NONE);
    assert_eq!(to(with(keeping("-1"), json!({ "partitions": 3 }))), ["error partitions-decrease"]);

    let protected = aiven_topic(json!({ "termination_protection": true }));
    let plan = judge(&[change("aiven_kafka_topic.t", protected, Value::Null)]);
    assert!(errors(&plan).contains(&"error prevent-destroy".into()), "{:?}", errors(&plan));
}

#[test]
fn other_providers_topics_are_recorded_and_found_again() {
    let repo = Repo::empty();
    let topics = [
        ("confluent_kafka_topic.t", confluent_topic("lkc-1", json!({}))),
        ("aiven_kafka_topic.t", aiven_topic(json!({}))),
    ];
    write_plan(&repo, &topics.clone().map(|(address, values)| change(address, Value::Null, values)), Value::Null);
    repo.ok("apply --terraform plan.json --auto-approve");
    let plan = judge_in(&repo, &topics.map(|(address, values)| kept(address, values)), Value::Null);
    assert_eq!(findings(&plan), NONE);
    repo.ok("plan --terraform plan.json").says("No changes.");
}

#[test]
fn a_plan_that_changes_what_is_not_read_is_never_called_safe() {
    let strimzi = json!({ "manifest": { "apiVersion": "kafka.strimzi.io/v1beta2" } });
    for (address, values, is_kafkas) in [
        ("kafka_acl.a", json!({}), true),
        ("aws_msk_replicator.r", json!({}), true),
        ("aws_mskconnect_connector.c", json!({}), true),
        ("google_managed_kafka_acl.a", json!({}), true),
        ("confluent_kafka_cluster.c", json!({}), true),
        ("aiven_kafka.s", json!({}), true),
        ("kubernetes_manifest.t", strimzi, true),
        ("kubernetes_manifest.t", json!({}), false),
        ("aiven_pg.kafka", json!({}), false),
    ] {
        let repo = Repo::empty();
        let plan = judge_in(&repo, &[change(address, values.clone(), Value::Null)], Value::Null);
        assert_eq!(plan["verdict"] == "unchecked", is_kafkas, "{address}");
        for format in ["text", "markdown"] {
            let shown = repo.ok(&format!("plan --terraform plan.json --format {format}")).text();
            assert_eq!(shown.contains("No changes"), !is_kafkas, "{shown}");
        }
        assert_ne!(judge(&[kept(address, values)])["verdict"], "unchecked", "{address}");
    }
}

/// It has three brokers, with names of the user's own.
fn with_imported_cluster() -> Repo {
    let nodes = (1..=3).map(|id| {
        let broker = json!({ "BrokerId": id, "ClientSubnet": format!("subnet-{id}"), "Endpoints": [format!("b{id}.example.com")] });
        json!({ "NodeARN": format!("{}/{id}", CLUSTER_ARN.replace(":cluster/", ":broker/")), "BrokerNodeInfo": broker })
    });
    let provisioned = json!({
        "BrokerNodeGroupInfo": { "InstanceType": "kafka.m5.large" },
        "NumberOfBrokerNodes": 3,
        "ClientAuthentication": { "Sasl": { "Iam": { "Enabled": true } } },
    });
    let repo = Repo::empty();
    let described = json!({ "ClusterArn": CLUSTER_ARN, "ClusterName": "ledger", "Provisioned": provisioned });
    repo.write("cluster.json", json!({ "ClusterInfo": described }).to_string());
    repo.write("nodes.json", json!({ "NodeInfoList": nodes.collect::<Value>() }).to_string());
    repo.ok("import cluster.json nodes.json");
    repo
}

#[test]
fn a_kafka_topic_finds_an_imported_cluster_by_any_of_its_brokers() {
    let repo = with_imported_cluster();
    let errors_with = |servers: Value| {
        let resources = [
            change("kafka_topic.t", Value::Null, kafka_topic(json!({ "replication_factor": 4 }))),
            kept("data.aws_msk_bootstrap_brokers.b", json!({ "cluster_arn": CLUSTER_ARN })),
            kept(
                "data.terraform_remote_state.s",
                json!({ "outputs": { "brokers": "b3.example.com:9096", "key": "s3cr3t:1" } }),
            ),
        ];
        let plan = judge_in(&repo, &resources, servers);
        assert!(!plan.to_string().contains("s3cr3t"));
        errors(&plan)
    };
    for servers in [
        json!({ "constant_value": ["a.example.com:9092", "B2.example.com:9098"] }),
        json!({ "constant_value": ["a.example.com:9092", "b-1.ledger.x1.c2.kafka.eu-west-1.amazonaws.com:9098"] }),
        refers_to("data.aws_msk_bootstrap_brokers.b.bootstrap_brokers_tls"),
        refers_to("data.terraform_remote_state.s.outputs.brokers"),
    ] {
        assert_eq!(errors_with(servers.clone()), ["error replication-exceeds-brokers"], "{servers}");
    }
    assert_eq!(errors_with(json!({ "constant_value": ["b4.example.com:9098"] })), NONE);
    assert_eq!(errors_with(refers_to("data.terraform_remote_state.s.outputs.key")), NONE);
}

#[test]
fn a_kafka_topic_gets_its_added_replicas_in_any_zone() {
    let on_brokers = |brokers: u32| {
        let factor = |factor: u32| kafka_topic(json!({ "replication_factor": factor }));
        let resources = [
            kept(CLUSTER, cluster(json!({ "number_of_broker_nodes": brokers }))),
            change("kafka_topic.t", factor(2), factor(3)),
        ];
        judge_in(&Repo::empty(), &resources, refers_to("aws_msk_cluster.c.bootstrap_brokers"))
    };
    assert_eq!(new_findings(&on_brokers(3)), NONE);
    let plan = on_brokers(6);
    assert_eq!(new_findings(&plan), ["warning zone-loss"]);
    assert!(text(&finding(&plan, "zone-loss")["message"]).contains("at random"));
    assert_eq!(plan["clusters"][CLUSTER]["moves_estimated"], true);
}

#[test]
fn a_successor_that_is_created_first_must_not_collide() {
    let in_group = |function: &str| {
        let config = json!([{ "consumer_group_id": "billing" }]);
        topic_mapping(json!({ "function_name": function, "amazon_managed_kafka_event_source_config": config }))
    };
    let earliest = json!({ "starting_position": "TRIM_HORIZON" });
    for (address, before, after, expected) in [
        (MAPPING, topic_mapping(json!({})), topic_mapping(earliest), Some("error duplicate-esm")),
        (MAPPING, topic_mapping(json!({})), topic_mapping(json!({ "topics": ["refunds"] })), None),
        (MAPPING, in_group("one"), in_group("another"), Some("error duplicate-consumer-group")),
        (MAPPING, queue_mapping(json!({})), queue_mapping(json!({})), Some("error duplicate-esm")),
        ("aws_msk_topic.t", msk_topic(json!({})), msk_topic(json!({ "partition_count": 3 })), Some("error duplicate")),
        (CLUSTER, cluster(json!({})), cluster(json!({ "arn": UNKNOWN })), Some("error duplicate")),
        (CLUSTER, cluster(json!({})), cluster(json!({ "arn": UNKNOWN, "cluster_name": "next" })), None),
    ] {
        let collision = |actions| {
            let plan = judge(&[change(address, before.clone(), after.clone()).doing(actions)]);
            errors(&plan).into_iter().find(|it| it.contains("duplicate"))
        };
        assert_eq!(collision(CREATED_FIRST).as_deref(), expected, "{after}");
        assert_eq!(collision(["delete", "create"]), None, "{after}");
    }
}

#[test]
fn brokers_are_removed_before_kafka_is_upgraded() {
    let from = |version: &str| {
        let before = cluster(json!({ "number_of_broker_nodes": 6, "kafka_version": version }));
        errors(&judge(&[change(CLUSTER, before, cluster(json!({})))]))
    };
    assert_eq!(from("2.7.0"), ["error unsupported-change"]);
    assert_eq!(from("2.8.1"), NONE);
}

#[test]
fn a_mappings_server_has_no_scheme() {
    let at = |servers| errors(&judge(&[change(MAPPING, Value::Null, self_managed_mapping(servers))]));
    assert_eq!(at("a.example.com:9092,SASL_SSL://b.example.com:9092"), ["error invalid-value"]);
    assert_eq!(at("a.example.com:9092,b.example.com:9092"), NONE);
}

#[test]
fn scram_needs_a_cluster_that_takes_it() {
    let access =
        json!([{ "type": "SASL_SCRAM_512_AUTH", "uri": "arn:aws:secretsmanager:eu-west-1:123456789012:secret:s" }]);
    let mapping = topic_mapping(json!({ "source_access_configuration": access }));
    let taking =
        |scram: bool| cluster(json!({ "client_authentication": [{ "sasl": [{ "iam": true, "scram": scram }] }] }));
    let created = || change(MAPPING, Value::Null, mapping.clone());
    let refused = ["error invalid-value"];
    assert_eq!(errors(&judge(&[kept(CLUSTER, taking(true)), created()])), NONE);
    assert_eq!(errors(&judge(&[created()])), NONE);
    assert_eq!(errors(&judge(&[kept(CLUSTER, taking(false)), created()])), refused);
    assert_eq!(
        errors(&judge(&[change(CLUSTER, taking(true), taking(false)), kept(MAPPING, mapping.clone())])),
        refused
    );
    assert_eq!(errors(&judge_in(&with_imported_cluster(), &[created()], Value::Null)), refused);
}

#[test]
fn serverless_is_known_by_its_resource_before_it_has_an_arn() {
    let topic = kafka_topic(json!({ "config": { "segment.ms": "86400000" } }));
    let resources = [
        change("aws_msk_serverless_cluster.c", Value::Null, json!({ "arn": UNKNOWN, "cluster_name": "c" })),
        change("kafka_topic.t", Value::Null, topic),
    ];
    let plan =
        judge_in(&Repo::empty(), &resources, refers_to("aws_msk_serverless_cluster.c.bootstrap_brokers_sasl_iam"));
    assert_eq!(errors(&plan), ["error topic-config"]);
}
