//! What a plan makes of a change, given what is recorded.

use serde_json::{Value, json};

use crate::support::*;

fn brokers(plan: &Value) -> usize {
    items(&plan["clusters"]["cluster.c"]["after"]["brokers"]).len()
}

#[test]
fn googles_examples() {
    assert_eq!(brokers(&Repo::empty().plan(&google(75, ""))), 5);

    let plan = Repo::applied(&google(45, "")).plan(&google(48, ""));
    assert_eq!(errors(&plan), ["error upscale-shrinks-brokers"]);
    assert_eq!(plan["diagnostics"][0]["suggestion"], json!({ "vcpu": 54, "memory_gib": 216 }));

    let repo = Repo::applied(&google(75, r#"memory = "130GiB""#));
    assert_eq!(errors(&repo.plan(&google(80, r#"memory = "140GiB""#))), ["error upscale-shrinks-brokers"]);
    assert!(errors(&repo.plan(&google(85, r#"memory = "150GiB""#))).is_empty());
}

#[test]
fn brokers_and_disks_outlast_their_vcpu() {
    let plan = Repo::applied(&google(90, "")).plan(&google(45, ""));
    let after = &plan["clusters"]["cluster.c"]["after"];
    assert_eq!(brokers(&plan), 6);
    assert_eq!(number(&after["vcpu_per_broker"]), 7.5);
    assert_eq!(number(&after["disk_gib_per_broker"]), 1500.0);
}

#[test]
fn a_renamed_block_is_a_move_that_keeps_its_history() {
    let repo = Repo::applied(&(google(90, "") + &topic("t", 6, "")));
    let cluster = google(45, r#"name = "c""#).replace(r#""google" "c""#, r#""google" "d""#);
    let its_topic = topic("t", 6, "").replace("cluster.c", "cluster.d");
    let plan = repo.plan(&(cluster + &its_topic));
    assert_eq!(actions(&plan), ["update cluster.d"]);
    assert_eq!(plan["changes"][0]["previous_address"], "cluster.c");
    assert_eq!(items(&plan["clusters"]["cluster.d"]["after"]["brokers"]).len(), 6);
}

#[test]
fn a_replaced_cluster_takes_its_topics_and_mappings_along() {
    let rest = topic("t", 3, "") + &esm("e", "");
    let repo = Repo::applied(&(google(3, "") + &rest));
    assert_eq!(
        actions(&repo.plan(&(google(3, r#"name = "other""#) + &rest))),
        ["replace cluster.c", "replace topic.t", "replace esm.e"]
    );
    assert_snapshot("replacement.txt", &repo.fails("plan").text());
}

#[test]
fn deleting_a_block_does_not_lift_its_protection() {
    let repo = Repo::applied(&(msk(3, "") + &topic("t", 3, "lifecycle { prevent_destroy = true }")));
    assert_eq!(errors(&repo.plan(&msk(3, ""))), ["error prevent-destroy", "error data-loss"]);
    repo.fails("plan --allow prevent-destroy").says("error: prevent-destroy");
    assert_eq!(actions(&repo.plan(&(msk(3, "") + "removed { from = topic.t }"))), ["forget topic.t"]);
}

#[test]
fn a_mapping_follows_its_topic() {
    let with = |partitions| msk(3, "") + &topic("t", partitions, "") + &esm("e", "provisioned {}");
    let repo = Repo::applied(&with(12));
    assert_eq!(actions(&repo.plan(&with(27))), ["update topic.t"]);
    repo.ok("plan").says("usable max 12 -> 27");
}

#[test]
fn an_allowed_or_existing_finding_blocks_nothing() {
    let large = msk(3, "") + &topic("t", 1001, "");
    let repo = Repo::with(&large);
    repo.fails("plan --fail-on warning").says("warning: broker-replica-limit");
    repo.fails("plan --fail-on warning --allow broker-replica-limit:cluster.other")
        .says("warning: broker-replica-limit");
    assert_eq!(findings(&repo.json("plan --allow broker-replica-limit:cluster.c")), ["note broker-replica-limit"]);
    repo.apply(&large);
    assert_eq!(repo.plan(&(large.clone() + &esm("e", "")))["diagnostics"][0]["existing"], true);
    repo.ok("plan --fail-on warning");
    repo.write("main.hcl", large + &topic("more", 1, ""));
    repo.fails("plan --fail-on warning").says("warning: broker-replica-limit");
}

#[test]
fn manual_rebalancing_drains_repairs_and_pins() {
    let four_brokers =
        self_managed(r#"bootstrap_servers = ["k:9092"]; brokers = { 1 = "a", 2 = "b", 3 = "c", 4 = "a" }"#);
    let three_brokers = four_brokers.replace(r#", 4 = "a""#, "");
    let repo = Repo::applied(&(four_brokers + &topic("t", 12, "")));
    let drained = repo.plan(&(three_brokers.clone() + &topic("t", 12, "")));
    assert_eq!(drained["clusters"]["cluster.c"]["replicas_moved"], 6);

    repo.apply(&(three_brokers + &topic("t", 12, "replication_factor = 2; assignment = { 5 = [3, 1] }")));
    let layout = recorded_layout(&repo, "topic.t");
    assert_eq!(layout[5], json!([3, 1]));
    for replicas in items(&layout) {
        assert_eq!(items(replicas).len(), 2);
        assert!(!items(replicas).contains(&json!(4)), "{replicas}");
    }
}

#[test]
fn balancing_by_traffic_relieves_the_busiest_broker() {
    let hot = topic(
        "t",
        24,
        r#"replication_factor = 1; traffic {; produce = "60MB/s"; hot_partitions = { 0 = 0.15, 3 = 0.15, 6 = 0.15 }; }"#,
    );
    let plan = Repo::applied(&(msk(6, "") + &hot)).plan(&(msk(6, r#"balance_by = "traffic""#) + &hot));
    let busiest = |side: &str| {
        items(&plan["clusters"]["cluster.c"][side]["brokers"])
            .iter()
            .map(|it| number(&it["load_mb_s"]))
            .fold(0.0, f64::max)
    };
    assert!(busiest("after") < 0.8 * busiest("before"), "{} from {}", busiest("after"), busiest("before"));
}

/// The planned figures of a mapping whose topic has this traffic.
fn planned_mapping(traffic: &str, settings: &str) -> Value {
    let source = topic("t", 100, &block("traffic", traffic));
    let plan = Repo::empty().plan(&(msk(3, "") + &source + &esm("e", settings)));
    plan["esms"]["esm.e"]["after"].clone()
}

#[test]
fn awss_examples_of_pollers() {
    let large_records = planned_mapping(
        r#"produce = "4MB/s"; record_size = "1MB""#,
        r#"batch_size = 1; duration = "1s"; provisioned { max_pollers = 1 }"#,
    );
    assert_eq!(large_records["capacity_mb_s"], 5);
    let small_records =
        planned_mapping(r#"produce = "2MB/s"; record_size = "100B""#, r#"batch_size = 20; duration = "50ms""#);
    assert_eq!(small_records["pollers_needed"], 10);
}

#[test]
fn a_cluster_with_no_recorded_topics_may_still_lose_data() {
    let plan = Repo::applied(&google(3, r#"name = "a""#)).plan(&google(3, r#"name = "b""#));
    assert_eq!(findings(&plan), ["error data-loss"]);
}

#[test]
fn new_servers_replace_the_mappings_and_say_so() {
    let estate =
        |servers: &str| self_managed(&format!("bootstrap_servers = [{servers}]")) + &topic("t", 1, "") + &esm("e", "");
    let repo = Repo::applied(&estate(r#""a:9092""#));
    assert_eq!(actions(&repo.plan(&estate(r#""a:9092", "b:9092""#))), ["update cluster.c", "replace esm.e"]);
    repo.fails("plan").says("replaced because `bootstrap_servers` changes");
}
