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
fn a_declared_size_or_duration_counts_only_where_it_is_worse() {
    let repo = measured("");
    let judged_on = |size: &str, duration: &str| {
        let topic = declaring(&format!(r#"produce = "30MB/s"; record_size = "{size}""#));
        let plan = repo.plan(&(topic + &esm("e", &format!(r#"batch_size = 10; duration = "{duration}""#))));
        let warnings = findings(&plan).iter().filter(|it| *it == "warning traffic-exceeded").count();
        (number(&plan["esms"]["esm.e"]["after"]["capacity_mb_s"]), warnings)
    };
    assert_eq!(judged_on("4KB", "100ms"), (4.8, 0));
    assert_eq!(judged_on("40KB", "10ms"), (4.8, 2));
    assert_eq!(judged_on("2KB", "200ms"), (1.2, 0));

    let limited = r#"configs = { "max.message.bytes" = 3000, "#;
    for size in ["2KB", "5KB"] {
        let hcl = declaring(&format!(r#"produce = "30MB/s"; record_size = "{size}""#)).replace("configs = { ", limited);
        let message = finding(&repo.plan(&hcl), "flow-stops")["message"].clone();
        assert!(text(&message).contains(&format!("records of {}", size.max("4KB"))), "{message}");
    }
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
fn a_block_can_suppose_growth_but_hides_no_load() {
    let repo = measured("");
    // The peak and its source, what is read, and the mean that fills the disks.
    let judged_on = |traffic: &str| {
        let plan = repo.plan(&declaring(traffic));
        let (topic, cluster) = (&plan["topics"]["topic.t"]["after"], &plan["clusters"]["cluster.c"]["after"]);
        let mean = number(&cluster["brokers"][0]["disk_gib_settled"]) * f64::from(1 << 30) / 86_400e6;
        let source = text(&topic["traffic_source"]);
        format!("{} {source}, {} out, {mean:.0} mean", topic["produce_mb_s"], cluster["consume_mb_s"])
    };
    assert_eq!(judged_on(r#"produce = "40MB/s""#), "40 declared, 80 out, 40 mean");
    assert_eq!(judged_on(r#"produce = "40MB/s"; consume = "1MB/s""#), "40 declared, 60 out, 40 mean");
    assert_eq!(judged_on(r#"produce = "25MB/s"; consume = "90MB/s""#), "30 measured, 90 out, 25 mean");
    assert!(!findings(&repo.json("plan")).contains(&"warning traffic-exceeded".to_owned()));
    assert_eq!(judged_on(r#"produce = "19MB/s"; consume = "19MB/s""#), "30 measured, 60 out, 20 mean");
    assert_file("tests/codes/traffic-exceeded.txt", &repo.ok("plan").says("the measured peak is 30").err);
}

/// `label`, named `t`, on the cluster `on`. There are three clusters.
fn placed(label: &str, on: &str) -> String {
    let clusters = ["c", "d", "e"].map(|label| cluster().replacen("\"c\"", &format!("{label:?}"), 1)).concat();
    clusters + &topic(label, 12, &format!(r#"name = "t"; {ONE_DAY}"#)).replace("cluster.c", &format!("cluster.{on}"))
}

#[test]
fn a_topic_takes_its_load_wherever_it_moves() {
    let repo = measured("");
    let peak = |label: &str| number(&repo.json("plan")["topics"][format!("topic.{label}")]["after"]["produce_mb_s"]);
    for (label, cluster) in [("u", "c"), ("u", "d"), ("v", "e")] {
        repo.write("main.hcl", placed(label, cluster));
        assert_eq!(peak(label), 30.0);
        repo.ok("apply --auto-approve --allow data-loss");
        assert_eq!(peak(label), 30.0);
        repo.ok("plan --detailed-exitcode");
    }

    // Its own figures count once they are as good.
    let mut file = repo.read_json(USAGE);
    for (to, expected) in [("2026-03-10T00:00:00Z", 30.0), ("2026-03-16T00:00:00Z", 2.0)] {
        let period = json!({ "from": "2026-03-09T00:00:00Z", "to": to });
        file["topics"]["msk/e"] =
            json!([{ "name": "t", "produce": { "peak": "2MB/s", "mean": "1MB/s" }, "period": period }]);
        repo.write(USAGE, file.to_string());
        assert_eq!(peak("v"), expected);
        repo.ok("plan --detailed-exitcode");
    }
}

#[test]
fn records_are_lost_at_the_mean_rate() {
    let repo = measured("");
    let message = |batch_size: u32| {
        let reader = esm("e", &format!("batch_size = {batch_size}; {}", block("provisioned", "max_pollers = 12")));
        let plan = repo.plan(&(cluster() + &topic("t", 12, ONE_DAY) + &reader));
        text(&finding(&plan, "esm-underprovisioned")["message"]).to_owned()
    };
    // It reads 4.8 of 20 MB/s, so a day's retention is passed after 24 h * 20 / 15.2.
    assert!(message(10).contains("After ~32 h, retention"), "{}", message(10));
    assert!(message(50).contains("It catches up afterwards"), "{}", message(50));
}

fn describe(name: &str) -> String {
    let partition = |number| format!("\tTopic: {name}\tPartition: {number}\tLeader: 1\tReplicas: 1,2,3\tIsr: 1,2,3\n");
    let heading = format!("Topic: {name}\tPartitionCount: 6\tReplicationFactor: 3\tConfigs: retention.ms=86400000\n");
    heading + &(0..6).map(partition).collect::<String>()
}

/// Each disk of 4,000 GiB holds 3,120, with a day's retention.
fn sized(traffic: &str) -> Repo {
    let repo = Repo::applied(&(cluster() + &topic("t", 6, &format!("{ONE_DAY}; {traffic}"))));
    let partitions: Vec<_> =
        (0..6).map(|it| json!({ "partition": format!("t-{it}"), "size": 520_u64 << 30 })).collect();
    let brokers = json!([{ "broker": 1, "logDirs": [{ "logDir": "/data", "partitions": partitions }] }]);
    repo.write("sizes.json", json!({ "version": 1, "brokers": brokers }).to_string());
    repo.write("describe.txt", describe("t"));
    repo.ok("import describe.txt sizes.json");
    repo
}

fn times_until_full(repo: &Repo) -> f64 {
    let report = repo.json("report");
    assert_eq!(report["headroom"][0]["limit"], "disk");
    number(&report["headroom"][0]["times"])
}

#[test]
fn a_low_rate_hides_no_imported_size() {
    for traffic in ["", &block("traffic", r#"produce = "1KB/s""#)] {
        let repo = sized(traffic);
        assert!((times_until_full(&repo) - 0.85 / 0.78).abs() < 0.01);
        let is_full = |line: &str| findings(&repo.json(line)).iter().any(|it| it.ends_with("disk-full"));
        assert!(!is_full("plan --load 1.05") && is_full("plan --load 1.15"));
        repo.edit("main.hcl", "86400000", "172800000");
        assert!(is_full("plan"));
    }
}

#[test]
fn a_report_grows_the_measured_mean() {
    let repo = measured("");
    repo.edit("main.hcl", "4000GiB", "4001GiB");
    repo.edit("main.hcl", "m5.2xlarge", "m5.24xlarge");
    let a_day_at_the_mean = 20e6 * 86_400.0 / f64::from(1 << 30);
    assert!((times_until_full(&repo) - 3_400.0 / a_day_at_the_mean).abs() < 0.05);
}

#[test]
fn the_load_of_kafkas_own_topics_counts() {
    let repo = Repo::applied(&cluster());
    repo.write("describe.txt", describe("__consumer_offsets"));
    repo.ok("import describe.txt");
    repo.write(USAGE, usage("msk/c", busy("__consumer_offsets")));
    assert_eq!(number(&repo.json("plan")["clusters"]["cluster.c"]["after"]["produce_mb_s"]), 30.0);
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
    repo.ok("advise --terraform tfplan.json --usage week.json")
        .says("`memory_bytes` is computed")
        .says("Set vcpu_count to");
    assert!(!repo.ok("advise --terraform tfplan.json").says("from imported metrics").out.contains("`traffic`"));
}

#[test]
fn a_measured_topic_that_the_plan_lacks_is_named() {
    let repo = measured("");
    repo.write(USAGE, usage("msk/c", busy("by-hand")));
    assert!(repo.json("plan")["not_checked"].to_string().contains("topics that this plan lacks: by-hand"));
}
