//! What `advise` leaves to a person: unused topics, idle pollers, and Express against Standard.

use serde_json::{Value, json};

use super::{producing, sized_msk};
use crate::support::*;

fn choices(repo: &Repo, kind: &str) -> Vec<Value> {
    items(&repo.json("advise")["choices"]).iter().filter(|choice| choice["kind"] == kind).cloned().collect()
}

fn monthly(plan: &Value) -> f64 {
    number(&plan["cost"]["after"]["monthly"])
}

#[test]
fn topics_that_nobody_uses_are_found_by_their_metrics_and_priced() {
    let topics = [
        topic("idle", 100, ""),
        topic("unread", 3, r#"configs = { "retention.ms" = 86400000 }"#),
        topic("replayed", 3, ""),
        topic("table", 3, r#"configs = { "cleanup.policy" = "compact" }"#),
        topic("launching", 3, r#"traffic { produce = "1MB/s" }"#),
        topic("t", 3, "") + &esm("e", ""),
        topic("unmeasured", 3, ""),
    ];
    let repo = Repo::applied(&(sized_msk("kafka.m7g.large", 3, 1000) + &topics.concat()));
    let measured = |name: &str, written: &str, read: &str| {
        let rate = |mb_s| json!({ "peak": format!("{mb_s}MB/s"), "mean": format!("{mb_s}MB/s") });
        json!({ "name": name, "produce": rate(written.to_owned()), "consume": rate(read.to_owned()) })
    };
    let mut usage = vec![measured("unread", "1", "0"), measured("replayed", "0", "1")];
    usage.extend(["idle", "table", "launching", "t"].map(|name| measured(name, "0", "0")));
    repo.write("brokerplan.usage.json", json!({ "format_version": 1, "topics": { "msk/c": usage } }).to_string());

    let [idle] = &choices(&repo, "idle-topic")[..] else { panic!("{:#}", repo.json("advise")) };
    let [unread] = &choices(&repo, "unread-topic")[..] else { panic!("{:#}", repo.json("advise")) };
    assert_eq!(json!([idle["addresses"], unread["addresses"]]), json!([["topic.idle"], ["topic.unread"]]));
    // 300 of the 3,000 replicas that these brokers should hold.
    let brokers = number(&repo.json("plan")["cost"]["after"]["compute_monthly"]);
    assert!((number(&idle["monthly_saving"]) - brokers / 10.0).abs() < 0.01, "{idle}");
    // Three copies of a day at 1 MB/s are 241 GiB, at $0.10 each.
    assert!((24.0..28.0).contains(&number(&unread["monthly_saving"])), "{unread}");
    repo.ok("advise").says("Topics that nobody uses").says("is silent: topic.unmeasured");
}

#[test]
fn idle_pollers_could_be_on_demand_unless_a_setting_needs_them() {
    let with = |rate: &str, more: &str| msk(3, "") + &producing(6, rate) + &esm("e", more);
    let repo = Repo::with(&with("100KB/s", "provisioned {}"));
    let saving = number(&choices(&repo, "on-demand")[0]["monthly_saving"]);
    repo.ok("advise --write");
    assert!(repo.read("main.hcl").contains("provisioned"));
    let saved = monthly(&repo.plan(&with("100KB/s", "provisioned {}"))) - monthly(&repo.plan(&with("100KB/s", "")));
    assert!((saved - saving).abs() < 0.01 && saving > 0.0);

    for hcl in [with("4MB/s", "provisioned {}"), with("100KB/s", "max_retries = 3; provisioned {}")] {
        assert_eq!(choices(&Repo::with(&hcl), "on-demand"), [""; 0]);
    }
}

#[test]
fn express_and_standard_are_priced_on_the_same_traffic() {
    let traffic = producing(12, "10MB/s");
    let standard = sized_msk("kafka.m7g.large", 3, 7050) + &traffic;
    let express = msk(3, "").replace("kafka.m5.large", "express.m7g.large") + &traffic;
    let repo = Repo::empty();
    let difference = monthly(&repo.plan(&standard)) - monthly(&repo.plan(&express));
    assert!(difference > 0.0, "a week's retention costs less in one copy");

    let to_express = &choices(&Repo::applied(&standard), "express-brokers")[0];
    assert!((number(&to_express["monthly_saving"]) - difference).abs() < 0.01, "{to_express}");
    let to_standard = &choices(&Repo::applied(&express), "standard-brokers")[0];
    assert!((number(&to_standard["monthly_saving"]) + difference).abs() < 10.0, "{to_standard}");
}
