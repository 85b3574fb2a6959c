//! When limits are reached: `days_left`, `--fail-within`, `--at`, and what a plan says of them.

use std::ops::Range;

use regex::Regex;
use serde_json::{Value, json};

use crate::support::*;

/// 1 March 2026.
pub const START: i64 = 1_772_323_200;
pub const MB: f64 = 1e6;
const GIB: f64 = (1 << 30) as f64;
/// The rate at which a day of retention, and a segment on each of six partitions, is 85% of 1,000 GiB.
const FULL: f64 = 844.0 * GIB / 86_400.0;

type Rate<'a> = &'a dyn Fn(f64) -> f64;

/// Prometheus's answer with a sample an hour from three brokers, for each topic's bytes a second by the day.
pub fn export(days: Range<i64>, topics: &[(&str, Rate)]) -> Value {
    let mut result = Vec::new();
    for (topic, rate) in topics {
        let mut total = 0.0;
        let mut values = Vec::new();
        for hour in days.start * 24..=days.end * 24 {
            values.push(json!([START + hour * 3_600, format!("{total:.0}")]));
            total += 1_200.0 * rate((hour as f64 + 0.5) / 24.0);
        }
        let name = "kafka_server_brokertopicmetrics_bytesin_total";
        let series =
            |broker| json!({ "metric": { "__name__": name, "topic": topic, "instance": broker }, "values": values });
        result.extend(["b1", "b2", "b3"].map(series));
    }
    json!({ "status": "success", "data": { "resultType": "matrix", "result": result } })
}

pub fn import(repo: &Repo, days: Range<i64>, rate: impl Fn(f64) -> f64) -> Run {
    repo.write("metrics.json", export(days, &[("t", &rate)]).to_string());
    repo.ok("import metrics.json")
}

fn estate(disk_gib: u32, retention_days: i64) -> String {
    let retention = format!(r#"configs = {{ "retention.ms" = {} }}"#, (retention_days * 86_400_000).max(-1));
    msk(3, &format!(r#"disk_per_broker = "{disk_gib}GiB""#)) + &topic("t", 6, &retention)
}

/// Sixty days of history, and as many to go.
fn half_way() -> Repo {
    let repo = Repo::applied(&estate(1_000, 1));
    import(&repo, 0..60, |day| FULL * (0.2 + 0.8 * day / 120.0));
    repo
}

fn headroom(repo: &Repo, flags: &str, address: &str) -> Value {
    let report = repo.json(&format!("report {flags}"));
    items(&report["headroom"]).iter().find(|entry| entry["address"] == address).unwrap().clone()
}

#[track_caller]
fn assert_near(value: &Value, expected: f64, margin: f64) {
    assert!((number(value) - expected).abs() <= margin, "{value} is not about {expected}");
}

#[test]
fn steady_growth_has_a_date_a_range_and_a_chart() {
    let repo = half_way();
    let cluster = headroom(&repo, "", "cluster.c");
    assert_near(&cluster["days_left"], 60.0, 2.0);
    let forecast = &cluster["forecast"];
    assert_eq!([&forecast["limit"], &forecast["from"]], ["disk", "2026-04-30"]);
    assert!((50.0..=60.0).contains(&number(&forecast["least_days_left"])));
    assert!((60.0..=70.0).contains(&number(&forecast["most_days_left"])));
    assert_eq!(items(&forecast["history"]).len(), 60);
    assert_near(&forecast["history"][30]["value"], 0.4, 0.02);
    assert_near(&forecast["ahead"][0]["value"], 0.6, 0.02);
    assert_near(&forecast["ahead"][10]["value"], 1.2, 0.04);
    repo.ok("report").says("cluster.c: a disk is 85% full around").says("Forecast from 30 April 2026");
}

#[test]
fn a_range_that_ends_in_another_year_has_a_year_in_each_date() {
    let repo = Repo::applied(&estate(1_000, 1));
    import(&repo, 0..60, |day| FULL * (0.36 + day / 480.0 + (day * 2.0).sin() / 100.0));
    let report = repo.ok("report").out;
    let dates = Regex::new(r"around \d+ \w+ 202\d \(\d+ \w+ 2026 to \d+ \w+ 2027\)").unwrap();
    assert!(dates.is_match(&report), "{report}");
}

#[test]
fn fail_within_fails_on_a_limit_that_is_near_or_passed() {
    let repo = half_way();
    repo.ok("report --fail-within 30d");
    repo.fails("report --fail-within 90d").says("within 90 days: cluster.c");
    repo.fails("report --fail-within 0d --load 3");
    repo.fails("report --fail-within 3m").says("whole days");

    let declared = msk(3, r#"disk_per_broker = "100GiB""#) + &topic("t", 6, r#"traffic { produce = "1MB/s" }"#);
    Repo::applied(&declared).fails("report --fail-within 1d");
}

#[test]
fn there_is_no_date_without_history_or_without_growth() {
    let repo = Repo::applied(&estate(1_000, 1));
    import(&repo, 0..13, |day| FULL * (0.2 + day / 50.0));
    assert!(headroom(&repo, "", "cluster.c")["days_left"].is_null());
    repo.ok("report --fail-within 365d").says("no forecast with under 14 days of history: topic.t");

    let repo = Repo::applied(&estate(1_000, 1));
    let weekend = |day: f64| if day % 7.0 >= 5.0 { 0.5 } else { 1.0 };
    import(&repo, 0..56, |day| FULL * 0.7 * weekend(day) * if (52.0..53.0).contains(&day) { 2.0 } else { 1.0 });
    assert!(headroom(&repo, "", "cluster.c")["days_left"].is_null());
    repo.ok("report").says("Nothing that has a history is growing").never_says("no forecast");
}

#[test]
fn data_that_piles_up_counts_too() {
    let ten_gib_a_day = |_| 10.0 * GIB / 86_400.0;
    let repo = Repo::applied(&estate(1_000, -1));
    import(&repo, 0..30, ten_gib_a_day);
    assert_near(&headroom(&repo, "", "cluster.c")["days_left"], 55.0, 2.0);

    // It holds a week today, whatever the retention is about to be.
    let repo = Repo::applied(&estate(1_000, 7));
    import(&repo, 0..30, ten_gib_a_day);
    repo.write("main.hcl", estate(1_000, 365));
    assert_near(&headroom(&repo, "", "cluster.c")["days_left"], 78.0, 2.0);
}

#[test]
fn growth_that_each_topic_hides_in_its_noise_shows_in_their_sum() {
    let names: Vec<String> = (0..40).map(|number| format!("t{number}")).collect();
    let topics = names.iter().map(|name| topic(name, 3, r#"configs = { "retention.ms" = 86400000 }"#));
    let repo = Repo::applied(&(msk(3, r#"disk_per_broker = "1000GiB""#) + &topics.collect::<String>()));
    let rate = |seed: u64| {
        move |day: f64| {
            let noise = 0.4 + 1.2 * fastrand::Rng::with_seed(seed * 1_000 + day as u64).f64();
            FULL / 40.0 * (0.5 + 0.002 * day) * noise
        }
    };
    let rates: Vec<_> = (0..40).map(rate).collect();
    let topics: Vec<(&str, Rate)> =
        names.iter().zip(&rates).map(|(name, rate)| (name.as_str(), rate as Rate)).collect();
    repo.write("metrics.json", export(0..56, &topics).to_string());
    repo.ok("import metrics.json");
    assert_near(&headroom(&repo, "", "cluster.c")["days_left"], 130.0, 60.0);
}

#[test]
fn a_mapping_falls_behind_as_its_topic_grows() {
    let repo = Repo::applied(&(estate(16_000, 1) + &esm("e", "provisioned {\n min_pollers = 1\n max_pollers = 2\n}")));
    import(&repo, 0..30, |day| MB * (4.0 + day / 10.0));
    let mapping = headroom(&repo, "", "esm.e");
    assert_eq!(mapping["forecast"]["limit"], "pollers");
    assert_near(&mapping["days_left"], 30.0, 2.0);
}

#[test]
fn at_judges_the_estate_on_the_traffic_of_that_day() {
    let repo = half_way();
    assert!(!findings(&repo.json("plan --at 55d")).iter().any(|found| found.contains("disk-full")));
    let plan = repo.json("plan --at 65d");
    assert_eq!(finding(&plan, "disk-full")["severity"], "warning");
    assert_near(&plan["topics"]["topic.t"]["after"]["produce_mb_s"], FULL / MB * (0.2 + 0.8 * 125.0 / 120.0), 0.2);
    let doubled = repo.json("plan --at 30d --load 2");
    assert_near(&doubled["topics"]["topic.t"]["after"]["produce_mb_s"], FULL / MB * 1.6, 0.3);

    assert_near(&headroom(&repo, "--at 45d", "cluster.c")["days_left"], 15.0, 2.0);
    assert!(number(&headroom(&repo, "--at 65d", "cluster.c")["times"]) < 1.0);
    repo.ok("advise --at 200d").says("forecast in 200 days").says("+ disk_per_broker = ");
    repo.fails("plan --at 30d --out saved.plan").says("can't be saved");
    Repo::applied(&estate(1_000, 1)).fails("plan --at 30d").says("there is no forecast");
}

#[test]
fn a_plan_says_when_it_brings_a_limit_near_or_moves_it_away() {
    let repo = half_way();
    let shifts = repo.plan(&estate(2_000, 1))["limit_shifts"].clone();
    assert_near(&shifts[0]["days_left"]["before"], 60.0, 2.0);
    assert_near(&shifts[0]["days_left"]["after"], 210.0, 5.0);
    assert!(repo.plan(&(estate(1_000, 1) + &topic("idle", 1, "")))["limit_shifts"].is_null());

    repo.apply(&estate(2_000, 1));
    assert_near(&repo.plan(&estate(2_000, 2))["limit_shifts"][0]["days_left"]["after"], 60.0, 2.0);
    for format in ["text", "markdown"] {
        repo.ok(&format!("plan --format {format}")).says("Limits that this change moves").says("where it had");
    }
}
