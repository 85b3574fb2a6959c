//! What the clouds' tools print, and what a replacement must keep of it.

use serde_json::{Value, json};

use super::{imported, listings_without_blocks};
use crate::support::*;

const GOOGLE_HOST: &str = "bootstrap-k3x9.0a1b2c3d.us-east1.managedkafka.s.cloud.goog";

fn mailer(repo: &Repo) -> Value {
    repo.read_json(STATE)["esms"]["esm.mailer"].clone()
}

/// The listed mapping, with `more` fields.
fn mapping_with(repo: &Repo, more: Value) -> Value {
    let mut mapping = repo.read_json("esms.json")["EventSourceMappings"][0].clone();
    mapping.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    mapping
}

fn import_list(repo: &Repo, mapping: Value) -> Run {
    repo.write("list.json", json!({ "EventSourceMappings": [mapping] }).to_string());
    repo.ok("import list.json")
}

#[test]
fn generated_blocks_are_short_and_plan_clean() {
    let repo = listings_without_blocks();
    repo.ok("import msk-cluster.json msk-topic.json google-cluster.yaml esms.json --generate-config new.hcl");
    assert_snapshot("import/clouds.hcl", &repo.read("new.hcl"));
    repo.ok("plan --detailed-exitcode");
}

#[test]
fn msks_other_settings_are_shaped_as_its_create_call_takes_them() {
    let repo = listings_without_blocks();
    repo.edit("msk-cluster.json", r#""ZoneIds""#, r#""Novelty": { "Level": 2 }, "Unused": [], "ZoneIds""#);
    repo.ok("import msk-cluster.json");
    let expected = json!({
        "ClientAuthentication": { "Sasl": { "Iam": { "Enabled": true } }, "Unauthenticated": { "Enabled": false } },
        "ConfigurationInfo": { "Arn": "arn:aws:kafka:eu-west-1:123456789012:configuration/store/7", "Revision": 4 },
        "EnhancedMonitoring": "PER_BROKER",
        "Novelty": { "Level": 2 },
        "Tags": { "team": "(secret sha256:89ce2e65d5889dec)" },
    });
    assert_eq!(imported(&repo, "cluster.store")["other_settings"], expected);
}

#[test]
fn a_change_of_msks_storage_is_drift() {
    let repo = listings_without_blocks();
    repo.ok("import msk-cluster.json");
    assert!(repo.read(STATE).contains("provisioned_throughput"));
    repo.edit("msk-cluster.json", "LOCAL", "TIERED");
    repo.write("msk-cluster.json", repo.read("msk-cluster.json").replacen("true", "false", 1));
    repo.ok("import msk-cluster.json")
        .says("tiered_storage false -> true")
        .says("provisioned_throughput 300MB/s -> (unset)");
    assert!(!repo.read(STATE).contains("provisioned_throughput"));
}

#[test]
fn msks_topics_lose_the_defaults_among_their_configs() {
    let repo = listings_without_blocks();
    repo.ok("import msk-cluster.json msk-topics.json").says("configs of these new topics are not known yet");
    repo.ok("import msk-topic.json");
    assert_eq!(repo.json("show")["topics"]["topic.carts"]["configs"], json!({ "retention.ms": "60000" }));
    assert_eq!(recorded_layout(&repo, "topic.carts"), json!([[3, 1], [2, 3]]));

    // These are the lines `retention.ms=5` and `preallocate=false`.
    let mut topic = repo.read_json("msk-topics.json")["Topics"][0].clone();
    topic["Configs"] = json!("cmV0ZW50aW9uLm1zPTUKcHJlYWxsb2NhdGU9ZmFsc2U=");
    topic["OutOfSyncReplicaCount"] = json!(2);
    repo.write("lines.json", topic.to_string());
    repo.ok("import lines.json").says("2 replicas are out of sync, in carts");
    assert_eq!(repo.json("show")["topics"]["topic.carts"]["configs"], json!({ "retention.ms": "5" }));

    repo.write("alone.json", r#"{"Partitions":[]}"#);
    repo.fails("import alone.json").says("without naming their topic");
}

#[test]
fn googles_yaml_keeps_its_labels_its_tls_and_one_port() {
    for address in [GOOGLE_HOST.to_owned(), format!("{GOOGLE_HOST}:9092")] {
        let repo = listings_without_blocks();
        repo.edit("google-cluster.yaml", &format!("{GOOGLE_HOST}:9092"), &address);
        repo.ok("import google-cluster.yaml");
        let labels = &repo.read_json(STATE)["clusters"]["cluster.analytics"]["settings"]["labels"];
        assert_eq!(*labels, json!({ "on": "off", "reviewed": "no", "topic": "invoices" }));
        let pools = json!([{ "caPool": "projects/example/locations/us-east1/caPools/clients" }]);
        let expected = json!({
            "bootstrap_address": format!("{GOOGLE_HOST}:9092"),
            "other_settings": { "tlsConfig": { "trustConfig": { "casConfigs": pools } } },
        });
        assert_eq!(imported(&repo, "cluster.analytics"), expected);
    }
}

#[test]
fn googles_version_of_kafka_is_kept_unless_it_is_the_default() {
    let repo = listings_without_blocks();
    repo.edit("google-cluster.yaml", "3.7.x", "4.3.x");
    repo.ok("import google-cluster.yaml");
    assert_eq!(imported(&repo, "cluster.analytics")["other_settings"]["kafkaVersion"], "4.3.x");
}

#[test]
fn damaged_yaml_is_refused_with_the_cause() {
    let repo = listings_without_blocks();
    let clean = repo.read("google-cluster.yaml");
    repo.write("tabs.yaml", clean.replace("\n  ", "\n\t"));
    repo.fails("import tabs.yaml").says("is not valid YAML");
    repo.write("ports.yaml", clean.replace(":9092", ":9092:9092"));
    repo.fails("import ports.yaml").says("which is not HOST or HOST:PORT");
}

#[test]
fn a_folded_line_of_yaml_may_start_with_a_brace() {
    let repo = listings_without_blocks();
    let lines = [
        "BatchSize: 10",
        "EventSourceArn: arn:aws:sqs:eu-west-1:123456789012:mail",
        "FilterCriteria:",
        "  Filters:",
        r#"  - Pattern: '{"body":"#,
        r#"      {"kind": ["a"]}}'"#,
        "FunctionArn: arn:aws:lambda:eu-west-1:123456789012:function:mailer",
        "UUID: uuid-1",
    ];
    repo.write("esm.yaml", lines.join("\n"));
    repo.ok("import esm.yaml");
    assert_eq!(mailer(&repo)["settings"]["filters"], json!([r#"{"body":{"kind":["a"]}}"#]));
}

#[test]
fn a_mapping_finds_its_cluster_by_the_bootstrap_address_in_any_order() {
    let orders: [&[&str]; 3] = [
        &["esms.json google-cluster.yaml"],
        &["google-cluster.yaml", "esms.json"],
        &["esms.json", "google-cluster.yaml"],
    ];
    for imports in orders {
        let repo = listings_without_blocks();
        for files in imports {
            repo.ok(&format!("import {files}"));
        }
        let state = repo.json("show");
        assert_eq!(state["esms"]["esm.mailer"]["cluster"], "cluster.analytics", "{imports:?}");
        assert_eq!(state["clusters"].as_object().unwrap().len(), 1, "{imports:?}");
    }
}

#[test]
fn a_mapping_is_not_replaced_while_a_block_calls_its_cluster_external() {
    let repo = listings_without_blocks();
    repo.ok("import esms.json --generate-config first.hcl");
    repo.ok("import google-cluster.yaml esms.json --generate-config second.hcl")
        .says("its servers are the bootstrap address of cluster.analytics");
    repo.ok("plan --detailed-exitcode");
}

#[test]
fn a_mappings_other_settings_have_all_that_is_unknown_but_no_secret() {
    let repo = listings_without_blocks();
    let more = json!({
        "ScalingConfig": { "Burst": 3 },
        "Login": { "Password": "hunter2", "SecretArn": "arn:aws:secretsmanager:eu-west-1:123456789012:secret:s" },
    });
    import_list(&repo, mapping_with(&repo, more));
    let expected = json!({
        "Login": { "Password": "(not recorded)", "SecretArn": "arn:aws:secretsmanager:eu-west-1:123456789012:secret:s" },
        "MetricsConfig": { "Metrics": ["EventCount"] },
        "ScalingConfig": { "Burst": 3 },
    });
    assert_eq!(mailer(&repo)["other_settings"], expected);
}

#[test]
fn a_list_does_not_erase_encrypted_filters() {
    let repo = listings_without_blocks();
    let listed = mapping_with(&repo, json!({ "KMSKeyArn": "arn:aws:kms:eu-west-1:123456789012:key/k" }));
    let mut fetched = listed.clone();
    fetched["FilterCriteria"] = json!({ "Filters": [{ "Pattern": r#"{"key":["a"]}"# }] });
    repo.write("get.json", fetched.to_string());

    repo.ok("import get.json");
    let filters = mailer(&repo)["settings"]["filters"].clone();
    assert!(text(&filters[0]).starts_with("(secret sha256:"), "{filters}");
    import_list(&repo, listed).says("its filters are encrypted");
    assert_eq!(mailer(&repo)["other_settings"]["EncryptedFilters"], true);
    assert_eq!(mailer(&repo)["settings"]["filters"], filters);
    repo.ok("import list.json get.json");
    assert_eq!(mailer(&repo)["other_settings"]["EncryptedFilters"], Value::Null);
}

#[test]
fn a_listing_without_a_consumption_mode_keeps_the_recorded_or_declared_one() {
    let repo = listings_without_blocks();
    repo.write(
        "queue.json",
        repo.read("esms.json").replace(r#""ConsumerGroupId""#, r#""ConsumptionMode": "Queue", "ConsumerGroupId""#),
    );
    repo.ok("import queue.json");
    repo.ok("import esms.json --generate-config new.hcl");
    assert_eq!(mailer(&repo)["settings"]["consumption_mode"], "queue");

    std::fs::remove_file(repo.path(STATE)).unwrap();
    repo.ok("import esms.json");
    assert_eq!(mailer(&repo)["settings"]["consumption_mode"], "queue");
}

#[test]
fn a_mapping_with_a_problem_is_unhealthy() {
    let repo = listings_without_blocks();
    assert!(!repo.ok("import esms.json").err.contains("unhealthy"));
    import_list(&repo, mapping_with(&repo, json!({ "LastProcessingResult": "PROBLEM: Connection error." })))
        .says("warning: unhealthy")
        .says("PROBLEM: Connection error.");
}
