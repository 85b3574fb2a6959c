//! What counts as harm, and what the verdict says of everything else.

use serde_json::json;

use crate::support::*;

const DAY: u64 = 86_400_000;

fn configured(configs: &str, more: &str) -> String {
    topic("t", 6, &format!("configs = {{ {configs} }}; {more}"))
}

fn kept(days: f64, more: &str) -> String {
    configured(&format!(r#""retention.ms" = {}"#, (days * DAY as f64) as u64), more)
}

fn with_disks(topics: &str) -> String {
    msk(3, r#"disk_per_broker = "1000GiB""#) + topics
}

const FUNCTIONS: &str = "arn:aws:lambda:us-east-1:123456789012:function";
const BUSY: &str = r#"traffic { produce = "2MB/s" }"#;

#[test]
fn keeping_less_deletes_records() {
    for (old, new, words) in [
        ("", r#""retention.ms" = 86400000"#, "retention.ms 7d -> 1d"),
        (r#""retention.ms" = -1"#, "", "retention.ms unlimited -> 7d"),
        (r#""retention.bytes" = 9000"#, r#""retention.bytes" = 1000"#, "retention.bytes 9KB -> 1KB"),
        (r#""cleanup.policy" = "compact""#, "", "cleanup.policy compact -> delete"),
        ("", r#""cleanup.policy" = "compact""#, "cleanup.policy delete -> compact"),
    ] {
        let repo = Repo::applied(&(msk(3, "") + &configured(old, "")));
        let plan = repo.plan(&(msk(3, "") + &configured(new, "")));
        assert_eq!(errors(&plan), ["error data-loss"]);
        assert!(text(&plan["accept"]).contains(words), "{}", plan["accept"]);
    }
}

#[test]
fn a_disk_past_full_is_harm_and_blocks_only_those_who_add_to_it() {
    let repo = Repo::applied(&with_disks(&kept(1.0, BUSY)));
    assert_eq!(findings(&repo.plan(&with_disks(&kept(5.6, BUSY)))), ["warning disk-full"]);
    assert_eq!(findings(&repo.plan(&with_disks(&kept(8.0, BUSY)))), ["error disk-full"]);
    repo.ok("validate");
    repo.ok("report");

    repo.apply(&with_disks(&kept(8.0, BUSY)));
    assert_eq!(repo.json("plan")["verdict"], "safe");
    // A day is 16 points.
    assert_eq!(findings(&repo.plan(&with_disks(&kept(8.25, BUSY)))), ["warning disk-full"]);
    assert_eq!(findings(&repo.plan(&with_disks(&kept(8.5, BUSY)))), ["error disk-full"]);
}

#[test]
fn a_full_disk_that_rests_on_a_guessed_layout_is_a_warning() {
    let estate = |rebalance: &str| {
        msk(6, &format!(r#"disk_per_broker = "1000GiB"; rebalance = "{rebalance}""#)) + &topic("t", 1, BUSY)
    };
    assert_eq!(findings(&Repo::empty().plan(&estate("manual"))), ["error disk-full"]);
    assert_eq!(findings(&Repo::empty().plan(&estate("none"))), ["warning disk-full"]);
}

#[test]
fn supposed_traffic_harms_nothing() {
    let repo = Repo::applied(&with_disks(&kept(2.0, BUSY)));
    assert!(findings(&repo.ok("plan --load 4 --format json").json()).contains(&"warning disk-full".to_owned()));
}

#[test]
fn an_upgrade_cannot_be_undone_and_its_revert_is_stopped() {
    let estate = |version| msk(3, &format!(r#"kafka_version = "{version}""#)) + &topic("t", 3, "");
    let repo = Repo::applied(&estate("3.6.0"));
    let upgrade = repo.plan(&estate("3.8.x"));
    assert_eq!(upgrade["irreversible"][0]["kind"], "kafka_upgraded");
    assert_eq!(upgrade["steps"][0]["irreversible"], true);
    repo.apply(&estate("3.8.x"));
    repo.write("main.hcl", estate("3.6.0"));
    repo.fails("plan").says(r#"keep `kafka_version = "3.8.x"` on the cluster"#);
}

#[test]
fn a_mapping_may_not_be_left_without_its_topic() {
    let by_name = esm("e", "cluster = cluster.c").replace("topic.t", "\"t\"");
    let repo = Repo::applied(&(msk(3, "") + &topic("t", 3, "") + &by_name));
    assert_eq!(errors(&repo.plan(&(msk(3, "") + &by_name))), ["error data-loss", "error breaks-consumer"]);
    assert_eq!(errors(&repo.plan(&msk(3, ""))), ["error data-loss"]);
}

#[test]
fn a_mapping_with_a_new_label_and_function_probably_loses_its_place() {
    let estate = |label, more| msk(3, "") + &topic("t", 3, "") + &esm(label, more);
    let repo = Repo::applied(&estate("billing", r#"consumer_group = "g""#));
    assert_eq!(findings(&repo.plan(&estate("invoicing", ""))), ["warning offsets-lost"]);
    assert_eq!(findings(&repo.plan(&estate("invoicing", r#"consumer_group = "g""#))), [""; 0]);
}

#[test]
fn a_mapping_that_was_found_gone_does_not_start_again_in_silence() {
    let repo = Repo::applied(
        &(msk(3, "") + &topic("t", 3, "") + &esm("e", r#"uuid = "1""#))
            .replace("function = \"e\"", &format!("function = \"{FUNCTIONS}:e\"")),
    );
    let other = json!({ "UUID": "2", "FunctionArn": format!("{FUNCTIONS}:f"), "EventSourceArn": "arn:aws:sqs:us-east-1:123456789012:q" });
    repo.write("list.json", json!({ "EventSourceMappings": [other] }).to_string());
    repo.ok("import --complete --observe list.json");
    let plan = repo.json("plan");
    assert_eq!((actions(&plan), errors(&plan)), (vec!["create esm.e".into()], vec!["error offsets-lost".into()]));
    repo.ok("apply --auto-approve --allow offsets-lost");
    assert_eq!(repo.read_json(STATE).get("vanished"), None);
}

#[test]
fn only_a_safe_change_gets_a_tick() {
    let quiet = r#"traffic { produce = "100KB/s" }"#;
    let repo = Repo::applied(&with_disks(&(kept(1.0, quiet) + &topic("blind", 3, ""))));
    let blind = |more| topic("blind", 3, more);
    for (topics, verdict) in [
        (kept(2.0, quiet) + &blind(""), "safe"),
        (kept(1.0, quiet) + &blind(r#"owner = "search""#), "safe"),
        (kept(1.0, quiet) + &blind(r#"configs = { "retention.ms" = 9000000000 }"#), "unchecked"),
        (kept(1.0, quiet) + &blind("") + &topic("lone", 1, &format!("replication_factor = 1; {quiet}")), "risky"),
        (kept(1.0, quiet), "blocked"),
    ] {
        assert_eq!(repo.plan(&with_disks(&topics))["verdict"], verdict);
        assert_eq!(repo.run("plan --format markdown").out.contains('✅'), verdict == "safe");
        assert_eq!(repo.run("plan --fail-on unchecked").code == 0, verdict == "safe");
        assert_eq!(repo.run("plan").code == 0, verdict != "blocked");
    }
}

#[test]
fn an_unchecked_change_names_the_figure_and_the_command() {
    let repo = Repo::applied(&with_disks(&kept(1.0, "")));
    repo.write("main.hcl", with_disks(&kept(90.0, "")));
    repo.ok("plan").says("lack the traffic of topic.t. Run `brokerplan refresh --metrics 14d`");

    let repo = Repo::applied(&msk(3, "").replace("m5.large", "m5.4xlarge"));
    assert_eq!(repo.plan(&msk(3, ""))["missing"][0]["figure"], "topics");
}

#[test]
fn help_announces_the_harm_that_it_leads_to() {
    let busy = topic("t", 48, r#"traffic { produce = "50MB/s" }"#) + &topic("lone", 1, "replication_factor = 1");
    let repo = Repo::applied(&(google(9, "") + &busy.replace("50MB/s", "1MB/s")));
    repo.write("main.hcl", google(9, "") + &busy);
    repo.ok("plan").says("those values raise `restart-outage` on cluster.c");
    repo.ok("advise").says("Those values raise `restart-outage` on cluster.c");
    repo.ok("plan --verbose").says("move its clients to a new topic with 3 replicas");
}

#[test]
fn advice_adds_no_broker_that_would_stay_idle() {
    let repo =
        Repo::applied(&(google(45, r#"rebalance = "none""#) + &topic("t", 96, r#"traffic { produce = "135MB/s" }"#)));
    let advice = repo.json("advise");
    assert_eq!(items(&advice["advice"]).len(), 0, "{advice:#}");
    assert!(advice["not_checked"].to_string().contains("rebalance"));
}
