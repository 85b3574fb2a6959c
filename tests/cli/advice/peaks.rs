//! `--load PATTERN=TIMES` and `--for`.

use serde_json::{Value, json};

use super::{advice_of_kind, sized_msk};
use crate::support::*;

const GIB: f64 = (1u64 << 30) as f64;

fn stream(label: &str, partitions: u32, rate: &str, more: &str) -> String {
    topic(label, partitions, &format!(r#"{more}; traffic {{ produce = "{rate}" }}"#))
}

fn kept_for_hours(hours: u32) -> String {
    format!(r#"configs = {{ "retention.ms" = {} }}"#, hours * 3_600_000)
}

fn shop() -> Repo {
    let teams = stream("team", 3, "1MB/s", r#"for_each = toset(["a", "b"]); name = "team.${each.key}""#);
    let orders = stream("orders", 3, "1MB/s", r#"name = "shop.orders.v1""#);
    Repo::applied(&(msk(3, "") + &stream("audit", 3, "1MB/s", "") + &orders + &teams))
}

#[test]
fn a_pattern_picks_topics_by_name_label_or_address() {
    let repo = shop();
    for (loads, rates) in [
        ("--load shop.orders.v1=2", [1, 2, 1, 1]),
        ("--load orders=2", [1, 2, 1, 1]),
        ("--load 'shop.*=2'", [1, 2, 1, 1]),
        ("--load topic.team=3", [1, 1, 3, 3]),
        (r#"--load 'topic.team["b"]=3'"#, [1, 1, 1, 3]),
        ("--load 't*=3'", [1, 1, 3, 3]),
        ("--load orders=8 --load 2", [2, 8, 2, 2]),
        ("--load '*=2' --load team.?=5x", [2, 2, 5, 5]),
    ] {
        let plan = repo.json(&format!("plan {loads}"));
        let topics = plan["topics"].as_object().unwrap().values();
        let supposed: Vec<f64> = topics.map(|topic| number(&topic["after"]["produce_mb_s"])).collect();
        assert_eq!(supposed, rates.map(f64::from), "{loads}");
    }
}

#[test]
fn what_is_supposed_is_said_and_a_mistake_is_refused() {
    let repo = shop();
    let plan = repo.json("plan --load orders=4 --for 6h");
    assert_eq!(plan["supposed"]["loads"], json!([{ "pattern": "orders", "times": 4 }]));
    repo.ok("plan --load 'shop.*=4' --for 6h").says("4 times the known traffic of shop.* for 6h").says("--for 6h`");
    for command in ["plan", "advise", "report"] {
        repo.fails(&format!("{command} --load audti=2")).says("matches no topic").says("did you mean `audit`?");
    }
    repo.ok("report --load orders=4 --for 6h").says("At 4 times today's traffic of orders for 6h");
    repo.fails("plan --load =2").says("before the =");
    repo.fails("plan --load orders=0").says("write a number above 0");
    repo.fails("plan --for 6h").says("required arguments were not provided");
    repo.fails("plan --load 2 --for 0s").says("above zero");
    repo.fails("plan --load orders=2 --out saved.plan").says("can't be saved");
}

#[test]
fn a_mapping_grows_with_its_topic_or_its_queue() {
    let own_traffic = esm("e", r#"traffic { produce = "2MB/s" }"#);
    let source = r#"function = "q"; queue = "arn:aws:sqs:us-east-1:123456789012:jobs"; traffic { produce = "1MB/s" }"#;
    let repo =
        Repo::applied(&(msk(3, "") + &stream("t", 6, "1MB/s", "") + &own_traffic + &block(r#"esm "q""#, source)));
    let plan = repo.json("plan --load t=3 --load jobs=5");
    let rate = |esm: &str| number(&plan["esms"][esm]["after"]["traffic_mb_s"]);
    assert_eq!([rate("esm.e"), rate("esm.q")], [6.0, 5.0]);
}

fn settled_gib(repo: &Repo, flags: &str) -> f64 {
    let plan = repo.json(&format!("plan {flags}"));
    number(&plan["clusters"]["cluster.c"]["after"]["brokers"][0]["disk_gib_settled"])
}

#[test]
fn disks_take_only_the_extra_bytes() {
    let repo = Repo::applied(&(sized_msk("kafka.m5.2xlarge", 3, 1000) + &stream("t", 6, "4MB/s", &kept_for_hours(24))));
    let added = settled_gib(&repo, "--load 4 --for 2h") - settled_gib(&repo, "");
    assert!((added - 12e6 * 7_200.0 / GIB).abs() < 0.1, "{added}");
    // Retention deletes the start of a peak that outlasts it, and a lull frees nothing for long.
    assert_eq!(settled_gib(&repo, "--load 4 --for 30d"), settled_gib(&repo, "--load 4"));
    assert_eq!(settled_gib(&repo, "--load 0.5 --for 2h"), settled_gib(&repo, ""));
    repo.ok("plan --load 4 --for 20h").says("at the end of the peak");

    let grows_disks = |flags| repo.json(&format!("advise {flags}"))["advice"].to_string().contains("disk_gib");
    assert!(grows_disks("--load 4") && !grows_disks("--load 4 --for 2h"));
}

#[test]
fn a_short_peak_is_no_part_of_the_monthly_bill() {
    let repo = Repo::applied(&(google(24, "") + &stream("t", 24, "5MB/s", &kept_for_hours(1))));
    let monthly = |flags| number(&repo.json(&format!("plan {flags}"))["cost"]["after"]["monthly"]);
    assert_eq!(monthly("--load 4 --for 6h"), monthly(""));
    assert!(monthly("--load 4") > monthly(""));
    let peak = &repo.json("advise --load 4 --for 6h")["peak"];
    let extra_each_day = number(&peak["daily_cost"]) - number(&peak["usual_daily_cost"]);
    assert!((number(&peak["extra_cost"]) - extra_each_day / 4.0).abs() < 0.01);
}

/// One partition, from which 5 MB/s can be read.
fn slow_reader(settings: &str) -> Repo {
    Repo::applied(&(msk(3, "") + &stream("t", 1, "2.5MB/s", settings) + &esm("e", "")))
}

#[test]
fn a_mapping_that_falls_behind_for_a_while_is_judged_by_its_backlog() {
    // Two hours at 10 MB/s leave 36 GB, which takes two hours to read, and four to work off beside the usual traffic.
    let judged = |settings: &str| -> Value {
        finding(&slow_reader(settings).json("plan --load 4 --for 2h"), "esm-underprovisioned").clone()
    };
    for (settings, severity, words) in [
        (
            kept_for_hours(24),
            "note",
            "~34 GiB unread, and its last record waits ~2 h. Catching up takes ~4 h more, within",
        ),
        (kept_for_hours(3), "warning", "No record is lost yet"),
        (kept_for_hours(1), "warning", "retention starts to delete"),
        (r#"configs = { "retention.bytes" = 30000000000 }"#.to_owned(), "warning", "retention starts to delete"),
    ] {
        let found = judged(&settings);
        assert!(found["severity"] == severity && text(&found["message"]).contains(words), "{found:#}");
    }
}

#[test]
fn the_report_ranks_a_mapping_by_its_backlog_as_the_plan_judges_it() {
    let by_size = r#"configs = { "retention.bytes" = 30000000000 }"#.to_owned();
    // With a day's retention, reading 5 MB/s would do for (10 * 2 + 2.5 * 24) / 26 MB/s.
    for (settings, times, loses_records) in
        [(kept_for_hours(24), 1.625, false), (kept_for_hours(3), 0.909, false), (by_size, 0.917, true)]
    {
        let repo = slow_reader(&settings);
        let report = repo.json("report --load 4 --for 2h");
        let reader = items(&report["headroom"]).iter().find(|it| it["address"] == "esm.e").unwrap();
        assert_eq!(number(&reader["times"]), times);
        let backlog = json!({ "bytes": 36_000_000_000_u64, "longest_wait_seconds": 7_200, "catch_up_seconds": 14_400, "loses_records": loses_records });
        assert_eq!(reader["backlog"], backlog);

        for (near, severity) in [(0.99, "note"), (1.01, "warning")] {
            let grown = stream("t", 1, &format!("{:.4}MB/s", 2.5 * times * near), &settings);
            repo.write("main.hcl", msk(3, "") + &grown + &esm("e", ""));
            assert_eq!(finding(&repo.json("plan --load 4 --for 2h"), "esm-underprovisioned")["severity"], severity);
        }
    }
}

#[test]
fn partitions_are_advised_only_as_far_as_the_backlog_needs_them() {
    let partitions = |hours, flags: &str| {
        let report = slow_reader(&kept_for_hours(hours)).json(&format!("advise --load 8 {flags}"));
        advice_of_kind(&report, "partitions").first().map(|piece| number(&piece["suggestion"]["partitions"]))
    };
    assert_eq!(
        [partitions(1, ""), partitions(1, "--for 2h"), partitions(48, "--for 2h")],
        [Some(4.0), Some(3.0), None]
    );

    let repo = slow_reader(&kept_for_hours(1));
    repo.edit("main.hcl", "partitions = 1", "partitions = 3");
    assert_eq!(finding(&repo.json("plan --load 8 --for 2h"), "esm-underprovisioned")["severity"], "note");
}

#[test]
fn a_very_large_cluster_is_sized_in_a_few_steps() {
    let repo = Repo::with(&(sized_msk("kafka.m5.large", 999, 1000) + &stream("t", 999, "10MB/s", &kept_for_hours(1))));
    let size = &advice_of_kind(&repo.json("advise --load 1000"), "cluster-size")[0]["suggestion"];
    assert!((31.0..999.0).contains(&number(&size["brokers"])), "{size}");
}
