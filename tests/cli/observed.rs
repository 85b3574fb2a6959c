//! Resources that are someone else's: observed ones, and those that the other of HCL and Terraform recorded.

use serde_json::{Value, json};

use crate::support::*;

const ARN: &str = "arn:aws:kafka:us-east-1:123456789012:cluster/shared-events/abcd";
const NO_BLOCKS: &str = "locals { unused = 1 }";
const THREE_BROKERS: &str = r#"bootstrap_servers = ["k:9092"]; brokers = { 1 = "a", 2 = "b", 3 = "c" }"#;

/// Applies `hcl`, and marks some of the result as `import --observe` would have.
fn observing(hcl: &str, addresses: &[&str]) -> Repo {
    let repo = Repo::applied(hcl);
    let mut state = repo.read_json(STATE);
    for address in addresses {
        let (kind, _) = address.split_once('.').unwrap();
        state[format!("{kind}s")][address]["ownership"] = json!("observed");
    }
    repo.write(STATE, state.to_string());
    repo
}

fn with_observed_topic(cluster: &str) -> Repo {
    observing(&(cluster.to_owned() + &topic("theirs", 6, "")), &["topic.theirs"])
}

fn with_observed_reader() -> Repo {
    observing(&(msk(3, "") + &topic("t", 3, "") + &esm("theirs", "")), &["esm.theirs"])
}

fn shared_cluster() -> String {
    let settings = format!(r#"name = "shared-events"; arn = "{ARN}"; instance_type = "kafka.m5.large"; brokers = 3"#);
    block(r#"cluster "msk" "shared""#, &settings)
}

fn external(settings: &str) -> String {
    block(r#"cluster "external" "c""#, settings)
}

fn has(plan: &Value, finding: &str) -> bool {
    findings(plan).iter().any(|found| found == finding)
}

#[test]
fn it_counts_and_stays_without_a_block() {
    let repo = with_observed_topic(&msk(3, ""));
    let plan = repo.plan(&msk(3, ""));
    assert_eq!(plan["changes_state"], false);
    assert_eq!(plan["clusters"]["cluster.c"]["after"]["brokers"][0]["replicas"], 6);
    assert_eq!(repo.json("show")["topics"]["topic.theirs"]["observed"], true);
    repo.ok("show").says("topic.theirs (observed)");
}

#[test]
fn a_block_adopts_it_by_name() {
    for (label, action) in [("theirs", "update topic.theirs"), ("mine", "move topic.mine")] {
        let repo = with_observed_topic(&msk(3, ""));
        let hcl = msk(3, "") + &topic(label, 6, r#"name = "theirs""#);
        assert_eq!(actions(&repo.plan(&hcl)), [action]);
        repo.ok("plan").says("adopted by this block");
        repo.apply(&hcl);
        assert_eq!(actions(&repo.plan(&msk(3, ""))), [format!("destroy topic.{label}")]);
    }
}

#[test]
fn an_unrelated_block_may_take_its_address() {
    let repo = with_observed_topic(&msk(3, ""));
    let hcl = msk(3, "") + &topic("theirs", 3, r#"name = "other""#);
    assert_eq!(actions(&repo.plan(&hcl)), ["create topic.theirs"]);
    repo.apply(&hcl);
    let moved = &repo.json("show")["topics"]["topic.theirs_2"];
    assert_eq!((text(&moved["name"]), &moved["observed"]), ("theirs", &json!(true)));

    let repo = observing(&(msk(3, "") + &topic("t", 3, "")), &["cluster.c", "topic.t"]);
    assert_eq!(actions(&repo.plan(&google(3, ""))), ["create cluster.c"]);
    repo.apply(&google(3, ""));
    assert_eq!(repo.json("show")["topics"]["topic.t"]["cluster"], "cluster.c_2");
}

#[test]
fn it_follows_a_renamed_cluster_and_is_moved_by_a_rebalance() {
    let repo = with_observed_topic(&msk(3, ""));
    let renamed = msk(6, r#"name = "c""#).replace(r#""msk" "c""#, r#""msk" "main""#);
    let plan = repo.plan(&renamed);
    assert_eq!(actions(&plan), ["update cluster.main"]);
    assert_eq!(plan["clusters"]["cluster.main"]["replicas_moved"], 9);
    assert_eq!(plan["clusters"]["cluster.main"]["moves"][0]["topic"], "theirs");
    repo.apply(&renamed);
    assert_eq!(repo.json("show")["topics"]["topic.theirs"]["cluster"], "cluster.main");
}

#[test]
fn its_records_go_with_its_cluster_but_no_step_deletes_it() {
    let cases = [
        (msk(3, ""), NO_BLOCKS.to_owned(), "destroy topic.theirs"),
        (msk(3, ""), msk(3, r#"name = "another""#), "destroy topic.theirs"),
        (self_managed(THREE_BROKERS), NO_BLOCKS.to_owned(), "forget topic.theirs"),
    ];
    for (before, after, action) in cases {
        let plan = with_observed_topic(&before).plan(&after);
        assert_eq!(actions(&plan)[1], action);
        assert_eq!(plan["changes"][1]["because_of"], "cluster.c");
        assert!(has(&plan, "error data-loss"));
        assert!(items(&plan["steps"]).iter().all(|step| step["address"] != "topic.theirs"));
    }
}

#[test]
fn removed_forgets_it_by_itself_or_with_its_cluster() {
    let repo = with_observed_topic(&msk(3, ""));
    let plan = repo.plan("removed { from = cluster.c }");
    assert_eq!(actions(&plan), ["forget cluster.c", "forget topic.theirs"]);
    assert!(findings(&plan).is_empty());
    assert_eq!(actions(&repo.plan(&(msk(3, "") + "removed { from = topic.theirs }"))), ["forget topic.theirs"]);
}

#[test]
fn destroying_what_an_observed_mapping_reads_breaks_it() {
    let repo = with_observed_reader();
    assert!(findings(&repo.plan(&(msk(3, "") + &topic("t", 6, "")))).is_empty());
    assert!(findings(&repo.plan(&(msk(3, "") + "removed { from = topic.t }"))).is_empty());

    let plan = repo.plan(&msk(3, ""));
    assert_eq!(actions(&plan), ["destroy topic.t"]);
    assert_eq!(findings(&plan).len(), 2);
    let run = repo.fails("plan").says("esm.theirs still reads it");
    assert_file("tests/codes/breaks-consumer.txt", &run.err);

    let plan = repo.plan(NO_BLOCKS);
    assert_eq!(actions(&plan), ["destroy cluster.c", "destroy topic.t", "forget esm.theirs"]);
    let broken = items(&plan["diagnostics"]).iter().filter(|found| found["code"] == "breaks-consumer");
    assert_eq!(broken.map(|found| text(&found["address"])).collect::<Vec<_>>(), ["cluster.c"]);
}

#[test]
fn its_faults_block_only_the_plan_that_causes_them() {
    let repo = with_observed_reader();
    repo.edit(STATE, r#""batch_size":100"#, r#""batch_size":99999"#);
    assert!(errors(&repo.plan(&(msk(3, "") + &topic("t", 6, "")))).is_empty());

    let repo = observing(&(msk(6, "") + &topic("theirs", 6, "replication_factor = 4")), &["topic.theirs"]);
    assert!(has(&repo.plan(&msk(3, "")), "error replication-exceeds-brokers"));
    repo.fails("plan").says("a change to it is up to its owner");
}

#[test]
fn hcl_observes_what_terraform_recorded_and_only_destroy_covers_it() {
    let repo = observing(&shared_cluster(), &["cluster.shared"]);
    repo.write("create.json", include_str!("../fixtures/terraform/create.json"));
    repo.ok("apply --auto-approve --terraform create.json");
    assert_eq!(actions(&repo.plan(&google(3, ""))), ["create cluster.c"]);
    repo.apply(&google(3, ""));

    repo.ok("apply --auto-approve --terraform create.json");
    repo.ok("plan --detailed-exitcode");

    repo.ok("apply --auto-approve --destroy");
    let left = repo.json("show");
    assert_eq!(left["clusters"].as_object().unwrap().keys().collect::<Vec<_>>(), ["cluster.shared"]);
    assert_eq!(left["esms"], json!({}));
}

#[test]
fn an_external_block_gets_the_limits_of_the_recorded_cluster() {
    let by_servers = r#"bootstrap_servers = ["b-1.sharedevents.a1b2c3.c2.kafka.us-east-1.amazonaws.com:9094"]"#;
    for settings in [&format!(r#"arn = "{ARN}""#), by_servers] {
        let repo = observing(&shared_cluster(), &["cluster.shared"]);
        let plan = repo.plan(&(external(settings) + &topic("t", 3, "replication_factor = 4")));
        assert_eq!(errors(&plan), ["error replication-exceeds-brokers"]);

        let hcl = external(settings) + &topic("t", 3, "");
        assert_eq!(actions(&repo.plan(&hcl)), ["create topic.t"]);
        repo.apply(&hcl);
        assert_eq!(actions(&repo.plan(&(hcl + &shared_cluster()))), ["update cluster.shared"]);
        assert_eq!(actions(&repo.plan(NO_BLOCKS)), ["destroy topic.t"]);
    }
}

#[test]
fn an_observed_cluster_is_not_rebalanced() {
    let pinned = topic("t", 6, "replication_factor = 1; assignment = { for n in range(6) : n => [1] }");
    let repo = Repo::applied(&(self_managed(THREE_BROKERS) + &pinned));
    let unpinned = topic("t", 6, "replication_factor = 1");
    assert_eq!(repo.plan(&(self_managed(THREE_BROKERS) + &unpinned))["clusters"]["cluster.c"]["replicas_moved"], 4);

    let handed_over = external(r#"bootstrap_servers = ["k:9092"]"#) + &unpinned;
    assert_eq!(repo.plan(&handed_over)["clusters"]["cluster.c"]["replicas_moved"], 0);
    assert_eq!(actions(&repo.json("plan --destroy")), ["destroy topic.t"]);
    repo.apply(&handed_over);
    assert_eq!(repo.json("show")["clusters"]["cluster.c"]["observed"], true);
}

fn kafka_topic_plan(action: &str, factor: u32) -> String {
    let values = json!({ "name": "app", "partitions": 3, "replication_factor": factor });
    let (before, after) = if action == "create" { (Value::Null, values) } else { (values, Value::Null) };
    let servers = json!({ "constant_value": ["b-2.sharedevents.a1b2c3.c2.kafka.us-east-1.amazonaws.com:9094"] });
    let plan = json!({
        "format_version": "1.2",
        "planned_values": {},
        "resource_changes": [{
            "address": "kafka_topic.app", "mode": "managed", "type": "kafka_topic", "name": "app",
            "change": { "actions": [action], "before": before, "after": after },
        }],
        "configuration": {
            "provider_config": { "kafka": { "name": "kafka", "expressions": { "bootstrap_servers": servers } } },
            "root_module": {},
        },
    });
    plan.to_string()
}

#[test]
fn a_kafka_topic_gets_the_limits_of_the_recorded_cluster_and_leaves_it_recorded() {
    let hcl = shared_cluster() + &topic("t", 3, "").replace("cluster.c", "cluster.shared");
    let repo = Repo::applied(&hcl);
    let recorded = repo.read(STATE);
    repo.write("plan.json", kafka_topic_plan("create", 4));
    assert_eq!(errors(&repo.json("plan --terraform plan.json")), ["error replication-exceeds-brokers"]);

    for action in ["create", "delete"] {
        repo.write("plan.json", kafka_topic_plan(action, 3));
        repo.ok("apply --auto-approve --terraform plan.json --allow data-loss");
        repo.ok("plan --detailed-exitcode");
    }
    assert_eq!(repo.read(STATE), recorded);
}

#[test]
fn removed_takes_one_instance() {
    let each = |keys: &str| msk(3, "") + &topic("all", 3, &format!("for_each = toset({keys}); name = each.key"));
    let repo = Repo::applied(&each(r#"["kept", "old", "dropped"]"#));
    let plan = repo.plan(&(each(r#"["kept"]"#) + r#"removed { from = topic.all["old"] }"#));
    assert_eq!(actions(&plan), [r#"destroy topic.all["dropped"]"#, r#"forget topic.all["old"]"#]);

    repo.write("main.hcl", each(r#"["kept"]"#) + r#"removed { from = topic.all["kept"] }"#);
    repo.fails("plan").says("this instance is still declared");
    repo.write("main.hcl", each(r#"["kept"]"#) + "removed { from = topic.all[var.key] }");
    repo.fails("plan").says("must be an address without quotes");
}
