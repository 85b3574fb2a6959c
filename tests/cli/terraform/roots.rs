//! Several Terraform roots in one state.

use serde_json::{Value, json};

use crate::support::*;

const CLUSTER: &str = "google_managed_kafka_cluster.this";
const TOPIC: &str = "google_managed_kafka_topic.this";

fn cluster(name: &str, vcpu: u64) -> Value {
    let capacity = json!({ "vcpu_count": vcpu.to_string(), "memory_bytes": ((4 * vcpu) << 30).to_string() });
    json!({ "cluster_id": name, "location": "us-central1", "project": "p", "capacity_config": [capacity] })
}

fn topic_on(cluster: &str, name: &str) -> Value {
    json!({
        "topic_id": name,
        "cluster": cluster,
        "location": "us-central1",
        "project": "p",
        "partition_count": 3,
        "replication_factor": 3,
    })
}

/// Either side may be null.
fn change(address: &str, before: &Value, after: &Value) -> Value {
    let action = match (before, after) {
        (Value::Null, _) => "create",
        (_, Value::Null) => "delete",
        _ if before == after => "no-op",
        _ => "update",
    };
    let change = json!({ "actions": [action], "before": before, "after": after });
    json!({ "address": address, "type": address.split('.').next(), "change": change })
}

fn create(address: &str, values: &Value) -> Value {
    change(address, &Value::Null, values)
}

fn keep(address: &str, values: &Value) -> Value {
    change(address, values, values)
}

fn write_plan(repo: &Repo, name: &str, changes: &[Value]) {
    repo.write(name, json!({ "format_version": "1.2", "resource_changes": changes }).to_string());
}

/// Two roots that are made from one module. `NAME.json` creates each, and `NAME-kept.json` changes nothing.
fn shop_and_logs() -> Repo {
    let repo = Repo::empty();
    for name in ["shop", "logs"] {
        let (cluster, topic) = (cluster(name, 3), topic_on(name, "events"));
        write_plan(&repo, &format!("{name}.json"), &[create(CLUSTER, &cluster), create(TOPIC, &topic)]);
        write_plan(&repo, &format!("{name}-kept.json"), &[keep(CLUSTER, &cluster), keep(TOPIC, &topic)]);
    }
    repo
}

fn apply(plan_and_flags: &str) -> String {
    format!("apply --auto-approve --terraform {plan_and_flags}")
}

/// Each as `ADDRESS NAME`.
fn recorded(repo: &Repo, kind: &str) -> Vec<String> {
    let view = repo.json("show");
    view[kind].as_object().unwrap().iter().map(|(address, it)| format!("{address} {}", text(&it["name"]))).collect()
}

#[test]
fn two_roots_with_the_same_addresses_live_side_by_side() {
    let repo = shop_and_logs();
    repo.ok(&apply("shop.json"));
    repo.ok(&apply("logs.json --root envs/logs"));
    assert_eq!(recorded(&repo, "clusters"), [format!("envs/logs/{CLUSTER} logs"), format!("{CLUSTER} shop")]);
    let topic = &repo.read_json(STATE)["topics"][format!("envs/logs/{TOPIC}")];
    assert_eq!(topic["ownership"], json!({ "terraform": "envs/logs" }));
    assert_eq!(topic["settings"]["cluster"], format!("envs/logs/{CLUSTER}"));

    let state = repo.read(STATE);
    for again in ["shop.json", "shop-kept.json", "logs.json --root envs/logs", "logs-kept.json --root envs/logs"] {
        repo.ok(&format!("plan --detailed-exitcode --terraform {again}"));
        repo.ok(&apply(again));
        assert_eq!(repo.read(STATE), state, "{again}");
    }
    assert_eq!(actions(&repo.plan("")), [""; 0]);
    assert_eq!(repo.json("show envs/logs/")["settings"].as_object().unwrap().len(), 2);
}

#[test]
fn a_plan_has_terraforms_addresses_and_leaves_the_other_root_alone() {
    let repo = shop_and_logs();
    repo.ok(&apply("shop.json"));
    repo.ok(&apply("logs.json --root logs"));
    let gone = [(CLUSTER, cluster("logs", 3)), (TOPIC, topic_on("logs", "events"))];
    write_plan(&repo, "destroy.json", &gone.map(|(address, values)| change(address, &values, &Value::Null)));

    let plan = repo.json("plan --terraform destroy.json --root logs --allow data-loss --out saved.plan");
    assert_eq!(actions(&plan), [format!("destroy {CLUSTER}"), format!("destroy {TOPIC}")]);
    assert_eq!(plan["clusters"][format!("default/{CLUSTER}")]["after"]["name"], "shop");
    repo.ok("apply saved.plan");
    assert_eq!(recorded(&repo, "topics"), [format!("{TOPIC} events")]);
    repo.fails("apply saved.plan").says("has been applied already");
}

#[test]
fn a_root_counts_the_topics_that_another_has_on_its_cluster() {
    let repo = shop_and_logs();
    repo.ok(&apply("shop.json --root platform"));
    write_plan(&repo, "team.json", &[create(TOPIC, &topic_on("shop", "orders"))]);
    repo.ok(&apply("team.json --root team"));
    let both = [format!("platform/{TOPIC} events"), format!("team/{TOPIC} orders")];
    assert_eq!(recorded(&repo, "topics"), both);
    repo.ok(&apply("shop.json --root platform"));
    assert_eq!(recorded(&repo, "topics"), both);

    write_plan(&repo, "twin.json", &[create(TOPIC, &topic_on("shop", "orders"))]);
    assert_eq!(errors(&repo.json("plan --terraform twin.json --root twin")), ["error duplicate"]);

    write_plan(&repo, "destroy.json", &[change(CLUSTER, &cluster("shop", 3), &Value::Null)]);
    let plan = repo.json("plan --terraform destroy.json --root platform");
    assert!(actions(&plan).contains(&format!("destroy team/{TOPIC}")), "{:?}", actions(&plan));
}

#[test]
fn apply_never_records_over_what_its_plan_does_not_destroy() {
    for flags in ["", "--root same"] {
        let repo = shop_and_logs();
        write_plan(&repo, "logs-gone.json", &[change(CLUSTER, &cluster("logs", 3), &Value::Null)]);
        repo.ok(&apply(&format!("shop.json {flags}")));
        let state = repo.read(STATE);
        for plan in ["logs.json", "logs-kept.json", "logs-gone.json"] {
            repo.ok(&format!("plan --terraform {plan} {flags} --allow data-loss --out saved.plan"))
                .says("warning: root-conflict");
            repo.fails("apply saved.plan").says("error: root-conflict");
            repo.fails(&apply(&format!("{plan} {flags}"))).says("error: root-conflict");
            assert_eq!(repo.read(STATE), state);
        }
    }
}

#[test]
fn the_help_of_a_conflict_works() {
    let repo = shop_and_logs();
    repo.ok(&apply("shop.json"));
    let refusal = repo.fails(&apply("logs.json"));
    assert_file("tests/codes/root-conflict.txt", &refusal.err);
    refusal.says(&format!("--forget {CLUSTER}"));
    repo.ok(&apply(&format!("logs.json --forget {CLUSTER}"))).says("drops 2 records");
    assert_eq!(recorded(&repo, "clusters"), [format!("{CLUSTER} logs")]);

    repo.ok(&apply("shop.json --root shop"));
    repo.ok(&apply("logs-kept.json --forget shop/"));
    assert_eq!(recorded(&repo, "topics"), [format!("{TOPIC} events")]);
    repo.ok(&apply("logs-kept.json --forget shop/")).says("names no record");
}

#[test]
fn a_root_that_gets_a_name_keeps_its_history() {
    let repo = Repo::empty();
    write_plan(&repo, "create.json", &[create(CLUSTER, &cluster("shop", 90))]);
    write_plan(&repo, "shrink.json", &[change(CLUSTER, &cluster("shop", 90), &cluster("shop", 45))]);
    write_plan(&repo, "kept.json", &[keep(CLUSTER, &cluster("shop", 45))]);
    repo.ok(&apply("create.json"));
    repo.ok(&apply("shrink.json"));
    let fleet = repo.read_json(STATE)["clusters"][CLUSTER]["fleet"].clone();
    assert_eq!(items(&fleet["brokers"]).len(), 6);

    for name in ["shop", "store"] {
        repo.ok(&apply(&format!("kept.json --root {name}"))).says("takes over 1 resource");
        assert_eq!(recorded(&repo, "clusters"), [format!("{name}/{CLUSTER} shop")]);
        assert_eq!(repo.read_json(STATE)["clusters"][format!("{name}/{CLUSTER}")]["fleet"], fleet);
    }
}

#[test]
fn a_name_that_is_left_out_takes_nothing_from_its_root() {
    for plan in ["shop.json", "shop-kept.json"] {
        let repo = shop_and_logs();
        repo.ok(&apply("shop.json --root shop"));
        repo.fails(&apply(plan)).says("add `--root shop`");
    }
    let repo = shop_and_logs();
    repo.ok(&apply("shop.json --root shop"));
    repo.ok(&apply("shop-kept.json --root default"));
    assert_eq!(recorded(&repo, "topics"), [format!("{TOPIC} events")]);
}

/// Until it exists, an MSK cluster has nothing that tells it from its like in another account.
#[test]
fn a_new_cluster_is_not_taken_for_its_twin_in_another_account() {
    let repo = Repo::empty();
    let nodes = json!({ "instance_type": "kafka.m5.large", "client_subnets": ["a", "b", "c"] });
    let mut cluster =
        json!({ "cluster_name": "kafka", "number_of_broker_nodes": 3, "broker_node_group_info": [nodes] });
    write_plan(&repo, "prod.json", &[create("aws_msk_cluster.this", &cluster)]);
    cluster["arn"] = json!("arn:aws:kafka:us-east-1:123456789012:cluster/kafka/1");
    write_plan(&repo, "staging.json", &[keep("aws_msk_cluster.this", &cluster)]);
    repo.ok(&apply("staging.json"));
    repo.ok(&apply("prod.json --root prod"));
    assert_eq!(recorded(&repo, "clusters"), ["aws_msk_cluster.this kafka", "prod/aws_msk_cluster.this kafka"]);
}

/// It has mappings, modules, and values that are withheld.
#[test]
fn naming_a_root_late_gives_the_state_of_naming_it_at_once() {
    let state_after = |applies: &[&str]| {
        let repo = Repo::copy_of("tests/fixtures/terraform");
        for plan_and_flags in applies {
            repo.ok(&format!("{} {ALLOWING_HARM}", apply(plan_and_flags)));
        }
        repo.read(STATE)
    };
    let named = state_after(&["create.json --root shop", "change.json --root shop"]);
    assert_eq!(state_after(&["create.json", "change.json --root shop"]), named);
    assert_eq!(state_after(&["create.json", "create.json --root shop", "change.json --root shop"]), named);
    assert_eq!(state_after(&["create.json", "change.json", "change.json --root shop"]), named);
}

#[test]
fn topics_on_a_cluster_that_nobody_knows_are_kept_apart() {
    let repo = Repo::empty();
    let topic = json!({ "name": "orders", "partitions": 3, "replication_factor": 3 });
    write_plan(&repo, "kept.json", &[keep("kafka_topic.this", &topic)]);
    repo.ok(&apply("kept.json"));
    repo.ok(&apply("kept.json --root prod")).says("--forget default/");
    assert_eq!(recorded(&repo, "topics"), ["kafka_topic.this orders", "prod/kafka_topic.this orders"]);
    repo.ok(&apply("kept.json --root prod --forget default/"));
    assert_eq!(recorded(&repo, "topics"), ["prod/kafka_topic.this orders"]);
}

#[test]
fn a_root_needs_a_plan_and_a_plain_name() {
    let repo = shop_and_logs();
    repo.fails("plan --root shop").says("--terraform <PLAN.json>");
    for name in ["a.b", "shop/", "a[0]"] {
        repo.fails(&format!("plan --terraform shop.json --root {name}")).says("letters, digits");
    }
}

#[test]
fn a_record_under_the_wrong_manager_is_inconsistent() {
    let repo = shop_and_logs();
    repo.ok(&apply("shop.json"));
    let state = repo.read_json(STATE);
    for ownership in [json!("managed"), json!({ "terraform": "shop" })] {
        let mut edited = state.clone();
        edited["topics"][TOPIC]["ownership"] = ownership;
        repo.write(STATE, edited.to_string());
        repo.fails("show").says(&format!("is inconsistent: {TOPIC}"));
    }
}
