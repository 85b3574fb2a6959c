//! `--terraform`, on plans that OpenTofu made.

mod neighbours;
mod plans;
mod providers;
mod references;
mod roots;
mod words;

use serde_json::{Value, json};

use crate::support::*;

fn edited(folder: &str, name: &str, edit: impl FnOnce(&mut Value)) -> Repo {
    let repo = Repo::copy_of(folder);
    let mut plan = repo.read_json(name);
    edit(&mut plan);
    repo.write(name, plan.to_string());
    repo
}

#[test]
fn references_are_followed_through_modules_and_no_secret_is_copied() {
    let repo = Repo::copy_of("tests/fixtures/terraform");
    for name in ["create", "change"] {
        assert!(repo.read(&format!("{name}.json")).contains("s3cr3t"));
        let run =
            repo.ok(&format!("plan --terraform {name}.json --out saved.plan --allow data-loss --allow offsets-lost"));
        assert_snapshot(&format!("terraform-{name}.txt"), &run.text());
        repo.ok("apply saved.plan");
        assert!(!(repo.read("saved.plan") + &repo.read(STATE)).contains("s3cr3t"));
    }
}

#[test]
fn a_whole_number_may_have_a_point() {
    let repo = Repo::copy_of("examples/beside-terraform");
    repo.edit("tfplan.json", "\"partition_count\":24", "\"partition_count\":24.0");
    let topics = &repo.json("plan --terraform tfplan.json")["topics"];
    assert_eq!(topics["google_managed_kafka_topic.orders"]["after"]["partitions"], 24);
}

#[test]
fn a_repeated_apply_changes_nothing() {
    let repo = Repo::copy_of("tests/fixtures/terraform");
    repo.ok("apply --terraform change.json --auto-approve --allow data-loss --allow offsets-lost");
    let recorded = repo.read(STATE);
    repo.ok("apply --terraform change.json --auto-approve --allow data-loss --allow offsets-lost");
    assert_eq!(repo.read(STATE), recorded);
}

#[test]
fn a_guess_only_warns_until_an_import_settles_it() {
    let repo = Repo::copy_of("examples/beside-terraform");
    assert!(findings(&repo.json("plan --terraform tfplan.json")).contains(&"warning upscale-shrinks-brokers".into()));
    for (brokers, expected) in [(3, vec!["error upscale-shrinks-brokers"]), (6, vec![])] {
        let details: Vec<_> = (0..brokers)
            .map(|index| json!({ "nodeId": (10 + index).to_string(), "rack": format!("zone-{}", index % 3) }))
            .collect();
        let capacity = json!({ "vcpuCount": "45", "memoryBytes": (180_u64 << 30).to_string() });
        let cluster = json!({
            "name": "projects/example/locations/us-central1/clusters/events",
            "capacityConfig": capacity,
            "brokerDetails": details,
        });
        repo.write("cluster.json", cluster.to_string());
        repo.ok("import cluster.json");
        assert_eq!(errors(&repo.json("plan --terraform tfplan.json")), expected);
    }
}

#[test]
fn a_targeted_plan_destroys_nothing_that_it_leaves_out() {
    let repo = edited("tests/fixtures/terraform", "change.json", |plan| {
        plan["resource_changes"].as_array_mut().unwrap().retain(|change| change["type"] == "aws_msk_cluster");
        plan["complete"] = false.into();
    });
    assert_eq!(actions(&repo.json("plan --terraform change.json")), ["update aws_msk_cluster.ledger"]);
    repo.ok("plan --terraform change.json").says("Whatever Terraform left for a later plan");
}

#[test]
fn a_replaced_cluster_loses_the_topics_that_terraform_calls_unchanged() {
    let repo = edited("examples/beside-terraform", "tfplan.json", |plan| {
        let changes = plan["resource_changes"].as_array_mut().unwrap();
        let cluster = changes.iter_mut().find(|change| change["type"] == "google_managed_kafka_cluster").unwrap();
        cluster["change"]["actions"] = json!(["delete", "create"]);
    });
    let found = findings(&repo.json("plan --terraform tfplan.json"));
    assert!(found.contains(&"error data-loss".into()), "{found:?}");
    assert!(!found.iter().any(|finding| finding.ends_with("upscale-shrinks-brokers")), "{found:?}");
}

#[test]
fn the_wrong_file_gets_the_command_that_makes_the_right_one() {
    let repo = edited("examples/beside-terraform", "tfplan.json", |plan| plan["errored"] = true.into());
    assert_eq!(errors(&repo.json("plan --terraform tfplan.json")), ["error invalid-input"]);
    repo.write(
        "terraform.tfstate",
        r#"{"version":4,"terraform_version":"1.11.5","serial":1,"lineage":"x","resources":[]}"#,
    );
    repo.fails("plan --terraform terraform.tfstate").says("terraform show -json");
}

/// The example's plan, in which the mapping is created and `edit` has changed its values.
fn with_new_mapping(edit: impl Fn(&mut Value)) -> Repo {
    edited("examples/beside-terraform", "tfplan.json", |plan| {
        for resource in plan["resource_changes"].as_array_mut().unwrap() {
            if resource["type"] == "aws_lambda_event_source_mapping" {
                resource["change"]["actions"] = json!(["create"]);
                edit(&mut resource["change"]);
            }
        }
    })
}

#[test]
fn a_kafka_mapping_needs_a_starting_position_unless_it_is_withheld() {
    let missing = with_new_mapping(|change| change["after"]["starting_position"] = Value::Null);
    assert_eq!(errors(&missing.json("plan --terraform tfplan.json")), ["error missing-attribute"]);
    let hidden = with_new_mapping(|change| change["after_sensitive"]["starting_position"] = json!(true));
    assert_eq!(errors(&hidden.json("plan --terraform tfplan.json")), [""; 0]);
}

#[test]
fn a_users_text_is_judged_even_if_it_reads_like_a_placeholder() {
    let repo = with_new_mapping(|change| change["after"]["function_name"] = json!("(sensitive)"));
    repo.fails("plan --terraform tfplan.json").says("Lambda will refuse \"(sensitive)\"");
}

/// A plan that takes an MSK cluster from six brokers to three.
fn fewer_msk_brokers() -> Repo {
    let cluster = |brokers: u32| {
        json!({
            "arn": "arn:aws:kafka:us-east-1:123456789012:cluster/shop/1",
            "cluster_name": "shop",
            "kafka_version": "3.8.x",
            "number_of_broker_nodes": brokers,
            "broker_node_group_info": [{ "instance_type": "kafka.m5.large", "client_subnets": ["a", "b", "c"] }],
        })
    };
    let plan = |change: Value| {
        let resource = json!({ "address": "aws_msk_cluster.shop", "type": "aws_msk_cluster", "change": change });
        json!({ "format_version": "1.2", "resource_changes": [resource] }).to_string()
    };
    let repo = Repo::empty();
    repo.write("create.json", plan(json!({ "actions": ["create"], "after": cluster(6) })));
    repo.write("shrink.json", plan(json!({ "actions": ["update"], "before": cluster(6), "after": cluster(3) })));
    repo
}

#[test]
fn msk_removes_only_brokers_that_are_known_to_be_empty() {
    let repo = fewer_msk_brokers();
    assert_eq!(findings(&repo.json("plan --terraform shrink.json")), ["warning brokers-not-empty"]);
    assert_file("tests/codes/brokers-not-empty.txt", &repo.ok("plan --terraform shrink.json").err);

    repo.ok("apply --auto-approve --terraform create.json");
    let import_layout = |replicas: &str| {
        let header = "Topic: orders\tPartitionCount: 1\tReplicationFactor: 3\tConfigs: ";
        let partition = format!("\tTopic: orders\tPartition: 0\tLeader: 2\tReplicas: {replicas}\tIsr: {replicas}");
        repo.write("describe.txt", format!("{header}\n{partition}\n"));
        repo.ok("import describe.txt");
    };
    import_layout("2,3,5");
    repo.write("more.json", r#"{"version":1,"partitions":[{"topic":"audit","partition":0,"replicas":[4,5,6]}]}"#);
    repo.ok("import more.json");
    assert_eq!(errors(&repo.json("plan --terraform shrink.json")), ["error brokers-not-empty"]);

    // Any one broker of each zone may be the empty one.
    import_layout("4,2,6");
    repo.edit("more.json", "4,5,6", "4,2,6");
    repo.ok("import more.json");
    assert_eq!(errors(&repo.json("plan --terraform shrink.json")), [""; 0]);
}

#[test]
fn a_tag_or_a_label_names_the_owner() {
    let repo = edited("examples/beside-terraform", "tfplan.json", |plan| {
        for resource in plan["resource_changes"].as_array_mut().unwrap() {
            if resource["type"] == "aws_lambda_event_source_mapping" {
                resource["change"]["after"]["tags"] = json!({ "Team": "payments" });
            }
        }
    });
    repo.ok("apply --terraform tfplan.json --auto-approve");
    let csv = repo.ok("report --format csv").out;
    assert!(csv.lines().any(|line| line.starts_with("esm,") && line.contains(",payments,")), "{csv}");
}
