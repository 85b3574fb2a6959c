//! What plans make of the usage file.

use serde_json::{Value, json};

use crate::support::*;

const USAGE: &str = "brokerplan.usage.json";
const ONE_DAY: &str = r#"configs = { "retention.ms" = 86400000 }"#;

/// It peaks at 30 MB/s, with a mean of 20, and is read twice.
fn busy(name: &str) -> Value {
    json!({
        "name": name,
        "produce": { "peak": "30MB/s", "mean": "20MB/s" },
        "consume": { "peak": "60MB/s", "mean": "40MB/s" },
        "record_size": "4KB",
        "period": { "from": "2026-03-01T00:00:00Z", "to": "2026-03-08T00:00:00Z" },
    })
}

fn usage(cluster: &str, topic: Value) -> String {
    let functions = json!([{ "name": "e", "duration": { "peak": "3s", "mean": "100ms" } }]);
    json!({ "format_version": 1, "topics": { cluster: [topic] }, "functions": functions }).to_string()
}

fn cluster() -> String {
    msk(3, r#"disk_per_broker = "4000GiB""#).replace("m5.large", "m5.2xlarge")
}

fn measured(more: &str) -> Repo {
    let repo = Repo::applied(&(cluster() + &topic("t", 12, ONE_DAY) + more));
    repo.write(USAGE, usage("msk/c", busy("t")));
    repo
}

fn declaring(traffic: &str) -> String {
    cluster() + &topic("t", 12, &format!("{ONE_DAY}; {}", block("traffic", traffic)))
}

#[test]
fn the_peak_sizes_brokers_and_the_mean_fills_disks() {
    let repo = measured("");
    let plan = repo.json("plan");
    for side in ["before", "after"] {
        let topic = &plan["topics"]["topic.t"][side];
        assert_eq!((number(&topic["produce_mb_s"]), text(&topic["traffic_source"])), (30.0, "measured"));
    }
    let cluster = &plan["clusters"]["cluster.c"]["after"];
    assert_eq!(number(&cluster["consume_mb_s"]), 60.0);
    let a_day_at_the_mean = 20e6 * 86_400.0 / f64::from(1 << 30);
    assert!((number(&cluster["brokers"][0]["disk_gib_settled"]) - a_day_at_the_mean).abs() < 40.0);
    assert!(plan["assumed"].to_string().contains("measured from 2026-03-01T00:00:00Z to 2026-03-08T00:00:00Z"));
    assert_eq!(number(&repo.json("plan --load 2")["topics"]["topic.t"]["after"]["produce_mb_s"]), 60.0);
}

#[test]
fn usage_is_no_change_and_never_reaches_the_state() {
    let repo = measured(&esm("e", ""));
    repo.ok("plan --detailed-exitcode");
    let grown = cluster() + &topic("t", 24, ONE_DAY) + &esm("e", "");
    assert_eq!(items(&repo.plan(&grown)["changes"][0]["attributes"]).len(), 1);

    repo.ok("plan --out saved.plan");
    repo.write(USAGE, "damaged since");
    repo.ok("apply saved.plan");
    let declared = Repo::applied(
        &(cluster() + &topic("t", 3, r#"traffic { produce = "1MB/s" }"#) + &esm("e", r#"duration = "1s""#)),
    );
    for word in ["traffic", "duration"] {
        assert!(declared.read(STATE).contains(word) && !repo.read(STATE).contains(word), "{word}");
    }
    repo.fails("plan").says("restore it from git");
    repo.fails("plan --usage missing.json").says("there is no such file");
}

#[test]
fn a_mapping_is_judged_on_the_measured_size_and_duration() {
    let reader = esm("e", &format!("batch_size = 10; {}", block("provisioned", "min_pollers = 1; max_pollers = 12")));
    let repo = measured("");
    let plan = repo.plan(&(cluster() + &topic("t", 12, ONE_DAY) + &reader));
    // 12 partitions, each with 10 records of 4 KB every 100 ms.
    assert_eq!(number(&plan["esms"]["esm.e"]["after"]["capacity_mb_s"]), 4.8);
    assert!(findings(&plan).contains(&"warning esm-underprovisioned".to_owned()));
    assert!(findings(&repo.json("validate")).contains(&"warning esm-underprovisioned".to_owned()));
}

#[test]
fn a_queue_has_its_measured_rate() {
    let repo = Repo::with(&block(r#"esm "e""#, r#"function = "e"; queue = "arn:aws:sqs:us-east-1:123456789012:jobs""#));
    repo.write(USAGE, json!({ "format_version": 1, "queues": [busy("jobs")] }).to_string());
    assert_eq!(number(&repo.json("plan")["esms"]["esm.e"]["after"]["traffic_mb_s"]), 30.0);
}

#[test]
fn measured_skew_finds_a_hot_partition_and_is_never_an_error() {
    let repo = measured("");
    let mut skewed = busy("t");
    skewed["hot_partitions"] = json!({ "0": 0.5, "40": 0.1 });
    repo.write(USAGE, usage("msk/c", skewed));
    let plan = repo.json("plan");
    assert!(findings(&plan).contains(&"warning hot-partition".to_owned()));
    assert!(!plan["diagnostics"].to_string().contains("invalid-value"));
}

#[test]
fn a_block_wins_but_is_held_to_what_was_measured() {
    let repo = measured("");
    let plan = repo.plan(&declaring(r#"produce = "20MB/s""#));
    let topic = &plan["topics"]["topic.t"]["after"];
    assert_eq!((number(&topic["produce_mb_s"]), text(&topic["traffic_source"])), (20.0, "declared"));
    assert_eq!(number(&plan["clusters"]["cluster.c"]["after"]["consume_mb_s"]), 40.0);
    assert!(!findings(&plan).contains(&"warning traffic-exceeded".to_owned()));

    let plan = repo.plan(&declaring(r#"produce = "19MB/s"; consume = "19MB/s""#));
    assert_eq!(number(&plan["clusters"]["cluster.c"]["after"]["consume_mb_s"]), 19.0);
    assert_file("tests/codes/traffic-exceeded.txt", &repo.ok("plan").says("the measured peak is 30").err);
}

#[test]
fn traffic_that_is_first_declared_is_no_new_spending_but_its_findings_are_new() {
    let with_rate = |rate: &str| google(3, "") + &topic("t", 12, &block("traffic", &format!(r#"produce = "{rate}""#)));
    let repo = Repo::applied(&(google(3, "") + &topic("t", 12, "")));
    let plan = repo.plan(&with_rate("80MB/s"));
    assert_eq!(plan["cost"]["before"], plan["cost"]["after"]);
    let overload = items(&plan["diagnostics"]).iter().find(|found| found["code"] == "cluster-overloaded");
    assert_ne!(overload.unwrap()["existing"], true);

    repo.apply(&with_rate("80MB/s"));
    let cost = &repo.plan(&with_rate("90MB/s"))["cost"];
    assert!(number(&cost["after"]["monthly"]) > number(&cost["before"]["monthly"]));
}

#[test]
fn terraform_uses_it_with_no_state() {
    let repo = Repo::copy_of("examples/beside-terraform");
    repo.write("week.json", usage("projects/example/locations/us-central1/clusters/events", busy("orders")));
    let plan = repo.json("plan --terraform tfplan.json --usage week.json");
    assert_eq!(plan["topics"]["google_managed_kafka_topic.orders"]["after"]["traffic_source"], "measured");
    repo.ok("advise --terraform tfplan.json --usage week.json").says("+ vcpu_count =");
    assert!(!repo.ok("advise --terraform tfplan.json").says("from imported metrics").out.contains("`traffic`"));
}

#[test]
fn a_measured_topic_that_the_plan_lacks_is_named() {
    let repo = measured("");
    repo.write(USAGE, usage("msk/c", busy("by-hand")));
    assert!(repo.json("plan")["not_checked"].to_string().contains("topics that this plan lacks: by-hand"));
}
