//! `advise`

mod choices;
mod edits;
mod peaks;
mod placement;
mod report;
mod writing;

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::estates::{Estate, estates};
use crate::support::*;

fn suggestions(repo: &Repo) -> Vec<Value> {
    items(&repo.json("advise")["advice"]).iter().map(|piece| piece["suggestion"].clone()).collect()
}

fn producing(partitions: u32, rate: &str) -> String {
    topic("t", partitions, &format!("traffic {{ produce = \"{rate}\" }}"))
}

#[test]
fn googles_sizing_example() {
    let repo =
        Repo::with(&(google(45, "") + &topic("t", 48, r#"traffic {; produce = "50MB/s"; consume = "100MB/s"; }"#)));
    assert_eq!(suggestions(&repo), [json!({ "vcpu": 20, "memory_gib": 80 })]);
}

#[test]
fn a_size_respects_history() {
    let too_small = Repo::applied(&(google(45, "") + &producing(96, "125MB/s")));
    assert_eq!(suggestions(&too_small)[0]["vcpu"], 54);
    let too_large = Repo::applied(&(google(90, "") + &producing(96, "1MB/s")));
    assert_eq!(suggestions(&too_large)[0]["vcpu"], 6);
}

#[test]
fn equal_zones_are_preferred_where_they_are_cheap() {
    for (rate, vcpu) in [("130MB/s", 49), ("192MB/s", 76)] {
        let repo = Repo::with(&(google(3, "") + &producing(120, rate)));
        assert_eq!(suggestions(&repo)[0]["vcpu"], vcpu, "at {rate}");
    }
}

#[test]
fn partitions_come_before_the_pollers_that_need_them() {
    let repo = Repo::with(&(msk(3, "") + &producing(4, "40MB/s") + &esm("e", "provisioned { max_pollers = 4 }")));
    assert_eq!(suggestions(&repo)[..2], [json!({ "partitions": 8 }), json!({ "min_pollers": 8, "max_pollers": 8 })]);
}

fn advice_of_kind(report: &Value, kind: &str) -> Vec<Value> {
    items(&report["advice"]).iter().filter(|piece| piece["kind"] == kind).cloned().collect()
}

#[test]
fn a_larger_batch_comes_before_partitions() {
    // 4 MB/s in batches of 100 KB that take a second each is 40 invocations at once.
    let slow = esm("e", r#"duration = "1s""#);
    let report = Repo::with(&(msk(3, "") + &producing(3, "4MB/s") + &slow)).json("advise");
    assert_eq!(advice_of_kind(&report, "batch-size")[0]["suggestion"], json!({ "batch_size": 2000 }));
    assert_eq!(advice_of_kind(&report, "partitions"), [""; 0]);

    // 20 MB/s takes five invocations even with full batches, but not 200.
    let report = Repo::with(&(msk(3, "") + &producing(3, "20MB/s") + &slow)).json("advise");
    assert_eq!(advice_of_kind(&report, "batch-size")[0]["suggestion"], json!({ "batch_size": 5000 }));
    assert_eq!(advice_of_kind(&report, "partitions")[0]["suggestion"], json!({ "partitions": 5 }));
}

fn queue(name: &str, more: &str) -> String {
    let source = format!(r#"function = "f"; queue = "arn:aws:sqs:us-east-1:123456789012:{name}""#);
    block(r#"esm "e""#, &format!(r#"{source}; duration = "1s"; traffic {{ produce = "50MB/s" }}; {more}"#))
}

#[test]
fn on_demand_sqs_stops_at_1250_invocations() {
    let capacity = |more| Repo::with(&queue("q", more)).json("plan")["esms"]["esm.e"]["after"]["capacity_mb_s"].clone();
    assert_eq!(capacity(""), 12.5);
    assert_eq!(capacity("maximum_concurrency = 100"), 1);
    assert_eq!(capacity("provisioned { max_pollers = 1000 }"), 100);
    Repo::with(&queue("q", "")).ok("plan").says("set a `batch_size` of 50 and a `batching_window`");
}

#[test]
fn a_batch_that_lambda_would_refuse_is_not_advised() {
    assert_eq!(suggestions(&Repo::with(&queue("q", r#"batching_window = "1s""#))), [json!({ "batch_size": 50 })]);
    assert_eq!(suggestions(&Repo::with(&queue("q", ""))), [""; 0]);
    Repo::with(&queue("q.fifo", "")).ok("plan").never_says("batch_size` of");
}

#[test]
fn a_mapping_that_falls_behind_says_when_records_are_lost() {
    // It reads 5 of 10 MB/s, so its oldest unread record ages by half a second each second.
    let plan = |configs: &str| {
        let settings = format!(r#"configs = {{ {configs} }}; traffic {{ produce = "10MB/s" }}"#);
        Repo::with(&(msk(3, "") + &topic("t", 10, &settings) + &esm("e", "provisioned { max_pollers = 1 }"))).ok("plan")
    };
    plan("").says("After ~14 days, retention starts to delete");
    plan(r#""retention.ms" = 10800000"#).says("After ~6 h, retention starts to delete");
    plan(r#""retention.bytes" = 300000000"#).says("After ~10 min, retention starts to delete");
    for kept in [r#""retention.ms" = -1"#, r#""cleanup.policy" = "compact""#] {
        plan(kept).says("it will fall behind").never_says("After ~");
    }
}

fn sized_msk(instance_type: &str, brokers: u32, disk_gib: u32) -> String {
    msk(brokers, &format!(r#"disk_per_broker = "{disk_gib}GiB""#)).replace("kafka.m5.large", instance_type)
}

#[test]
fn no_cheaper_msk_cluster_is_free_of_warnings() {
    let busy = topic(
        "t",
        180,
        r#"configs = { "retention.ms" = 3600000 }; traffic {; produce = "90MB/s"; consume = "400MB/s"; }"#,
    );
    let repo = Repo::applied(&(sized_msk("kafka.m5.large", 3, 100) + &busy));
    let size = suggestions(&repo).remove(0);
    let brokers = size["brokers"].as_u64().unwrap_or(3) as u32;
    let advised =
        repo.plan(&(sized_msk(text(&size["instance_type"]), brokers, number(&size["disk_gib"]) as u32) + &busy));
    assert_eq!(findings(&advised), [""; 0]);

    let compute = |plan: &Value| number(&plan["cost"]["after"]["compute_monthly"]);
    let mut cheaper = 0;
    for instance_type in ["kafka.m5.large", "kafka.m7g.large", "kafka.m7g.xlarge", "kafka.m7g.2xlarge"] {
        for brokers in [3, 6, 9, 12] {
            let plan = repo.plan(&(sized_msk(instance_type, brokers, 1000) + &busy));
            if compute(&plan) < compute(&advised) {
                let figures = &plan["clusters"]["cluster.c"]["after"];
                let without_a_zone = number(&figures["zone_loss"]["a"]["utilization"]);
                assert!(number(&figures["utilization"]) > 0.8 || without_a_zone > 1.0, "{brokers} of {instance_type}");
                cheaper += 1;
            }
        }
    }
    assert!(cheaper >= 4);
}

#[test]
fn msk_advice_keeps_to_what_msk_can_change() {
    let quiet = producing(6, "10KB/s");
    let advised = |cluster: String| suggestions(&Repo::applied(&(cluster + &quiet)));
    assert_eq!(
        advised(sized_msk("kafka.m5.4xlarge", 6, 500)),
        [json!({ "instance_type": "kafka.m7g.large", "brokers": 3 })]
    );
    assert_eq!(advised(sized_msk("kafka.t3.small", 6, 500)), [""; 0]);
    assert_eq!(advised(msk(6, r#"kafka_version = "2.7.0""#)), [""; 0]);
    let express = msk(3, "").replace("kafka.m5.large", "express.m7g.4xlarge");
    assert_eq!(advised(express), [json!({ "instance_type": "express.m7g.large" })]);
}

#[test]
fn advice_for_a_peak_has_its_daily_cost_and_what_stays() {
    let repo = Repo::applied(&(google(45, "") + &producing(96, "100MB/s")));
    let report = repo.json("advise --load 2");
    let piece = &advice_of_kind(&report, "cluster-size")[0];
    assert_eq!(piece["suggestion"]["vcpu"], 81);
    assert_eq!(piece["irreversible"], "You can return to 45 vCPU, but the 6 brokers and their disks stay.");
    assert_eq!(number(&piece["daily_saving"]), -number(&report["peak"]["daily_cost_of_advice"]));

    let daily = |plan: Value| number(&plan["cost"]["after"]["monthly"]) * 24.0 / 730.0;
    assert!((number(&report["peak"]["usual_daily_cost"]) - daily(repo.json("plan"))).abs() < 0.01);
    let followed = repo.plan(&(google(81, "") + &producing(96, "200MB/s")));
    assert!((number(&report["peak"]["daily_cost"]) - daily(followed)).abs() < 0.01);
}

/// The estate's configuration once all of the advice is followed.
fn followed(mut estate: Estate, report: &Value) -> String {
    let mut replacements = Vec::new();
    for piece in items(&report["advice"]) {
        let suggestion = &piece["suggestion"];
        for address in items(&piece["addresses"]) {
            estate.follow(text(address), suggestion);
            if let Some(instance_type) = suggestion["instance_type"].as_str() {
                replacements.push(("kafka.m5.large".to_owned(), instance_type.to_owned()));
            }
            if let Some(batch_size) = suggestion["batch_size"].as_u64() {
                let function = format!("function = \"{}\"", text(address).trim_start_matches("esm."));
                replacements.push((function.clone(), format!("{function}\nbatch_size = {batch_size}")));
            }
        }
    }
    let mut hcl = estate.hcl();
    for (old, new) in replacements {
        hcl = hcl.replace(&old, &new);
    }
    hcl
}

#[test]
fn groups_keep_to_one_vpc_and_to_the_limits_and_leave_out_the_busy() {
    let many = |label: &str, count: u32, more: &str| {
        esm(label, &format!("count = {count}; {more}"))
            .replace(&format!("function = \"{label}\""), &format!("function = \"{label}${{count.index}}\""))
    };
    let hcl = msk(3, r#"vpc = "vpc-1""#)
        + &topic("t", 12, "")
        + &many("a", 130, "provisioned {}")
        + &many("b", 3, r#"vpc = "vpc-2"; provisioned {}"#)
        + &many("busy", 2, "provisioned { min_pollers = 10 }");
    let report = Repo::with(&hcl).json("advise");
    let groups = items(&report["advice"]).iter().filter(|piece| piece["kind"] == "poller-group");
    let groups: Vec<_> =
        groups.map(|piece| (text(&piece["suggestion"]["group"]), items(&piece["addresses"]).len())).collect();
    assert_eq!(groups, [("vpc-1-pollers", 100), ("vpc-1-pollers-2", 30), ("vpc-2-pollers", 3)]);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn following_all_of_it_raises_no_error_unannounced_and_saves_what_it_says(mut estate in estates(), is_applied: bool) {
        let repo = Repo::empty();
        let Some(before) = estate.mend(&repo) else { return Ok(()) };
        if is_applied {
            repo.apply(&estate.hcl());
        }
        let report = repo.json("advise");
        let after = repo.plan(&followed(estate, &report));
        for error in items(&after["diagnostics"]).iter().filter(|found| found["severity"] == "error") {
            let was_there = items(&before["diagnostics"]).iter().any(|it| it["code"] == error["code"] && it["allowed"] == true);
            let is_announced = report.to_string().contains(&format!("`{}`", text(&error["code"])));
            prop_assert!(is_announced || (was_there && !is_applied), "{report:#}\n{error:#}");
        }
        let saved = number(&before["cost"]["after"]["monthly"]) - number(&after["cost"]["after"]["monthly"]);
        let stated: f64 = items(&report["advice"]).iter().map(|piece| number(&piece["monthly_saving"])).sum();
        prop_assert!((saved - stated).abs() < 0.011, "{saved} saved: {report:#}");
    }
}

#[test]
fn a_mapping_that_its_function_holds_back_is_named() {
    let mapping = esm("e", r#"duration = "10s"; reserved_concurrency = 5"#);
    let repo = Repo::with(&(msk(3, "") + &topic("t", 48, r#"traffic { produce = "15MB/s" }"#) + &mapping));
    repo.ok("advise").says("concurrency or `batch_size`: esm.e");
}
