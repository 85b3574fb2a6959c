//! The order of a plan's steps.

use serde_json::Value;

use crate::support::*;

fn steps(before: &str, after: &str) -> Vec<Value> {
    let plan = Repo::applied(before).plan_allowing_harm(after);
    assert_eq!(errors(&plan), [""; 0]);
    items(&plan["steps"]).to_vec()
}

#[track_caller]
fn assert_order(before: &str, after: &str, openings: &[&str]) {
    let steps = steps(before, after);
    let summaries: Vec<&str> = steps.iter().map(|step| text(&step["summary"])).collect();
    let is_as_expected = summaries.len() == openings.len()
        && summaries.iter().zip(openings).all(|(summary, opening)| summary.starts_with(opening));
    assert!(is_as_expected, "{summaries:#?}");
}

fn large_msk(brokers: u32) -> String {
    msk(brokers, "").replace("m5.large", "m5.2xlarge")
}

fn with_minimum(factor: u32, minimum: u32) -> String {
    topic("t", 6, &format!(r#"replication_factor = {factor}; configs = {{ "min.insync.replicas" = {minimum} }}"#))
}

#[test]
fn capacity_is_added_first() {
    assert_order(
        &(msk(3, "") + &topic("t", 6, "")),
        &(large_msk(6) + &topic("t", 6, "") + &topic("u", 1, "") + &esm("e", "")),
        &["Change the brokers", "Grow cluster.c to 6", "Create the topic u", "Create esm.e", "Move "],
    );
}

#[test]
fn brokers_are_drained_then_removed_and_only_then_made_smaller() {
    assert_order(
        &(large_msk(9) + &topic("t", 9, "")),
        &(msk(3, "") + &topic("t", 9, "")),
        &["Move ", "Confirm that nothing", "Shrink cluster.c to 6", "Shrink cluster.c to 3", "Change the brokers"],
    );
}

#[test]
fn google_gets_larger_disks_first_and_fewer_cpus_last() {
    assert_order(
        &google(12, r#"disk_per_broker = "400GiB""#),
        &(google(6, r#"disk_per_broker = "900GiB""#) + &topic("t", 3, "")),
        &["Update the disk_per_broker of", "Create the topic t", "Update the vcpu and memory of"],
    );
}

#[test]
fn the_minimum_rises_after_the_replicas_and_falls_before_them() {
    let narrow = msk(3, "") + &with_minimum(2, 1);
    let wide = msk(3, "") + &with_minimum(3, 2);
    assert_order(&narrow, &wide, &["Move 6", "Set min.insync.replicas of t to 2"]);
    assert_order(&wide, &narrow, &["Change min.insync.replicas", "Move 6"]);
}

#[test]
fn a_minimum_above_the_factor_is_lowered_for_the_move_and_restored() {
    let thin = topic("t", 6, r#"replication_factor = 1; lifecycle {; allow = ["min-isr"]; }"#);
    assert_order(
        &(msk(3, "") + &thin),
        &(msk(3, "") + &topic("t", 6, "")),
        &["Lower min.insync.replicas of t to 1", "Move 6", "Set min.insync.replicas of t to the brokers' default"],
    );
}

#[test]
fn what_is_not_in_the_way_is_deleted_after_its_successor_exists() {
    assert_order(
        &(msk(3, "") + &topic("t", 3, "") + &esm("e", "")),
        &(msk(3, "") + &topic("t", 3, r#"name = "renamed""#) + &esm("e", "")),
        &["Create the topic renamed", "Delete esm.e", "Create esm.e", "Delete the topic t"],
    );
}

#[test]
fn a_name_is_freed_before_it_is_taken() {
    assert_order(
        &(msk(3, "") + &topic("t", 3, r#"name = "a.b""#)),
        &(msk(3, "") + &topic("t", 3, r#"name = "a_b""#)),
        &["Delete the topic a.b", "Create the topic a_b"],
    );
}

#[test]
fn a_factor_without_known_brokers_is_left_to_the_user() {
    let cluster = self_managed(r#"bootstrap_servers = ["kafka.example.com:9092"]"#);
    let steps = steps(&(cluster.clone() + &topic("t", 3, "replication_factor = 2")), &(cluster + &topic("t", 6, "")));
    let kinds: Vec<_> = steps.iter().map(|step| (text(&step["kind"]), step["irreversible"] == true)).collect();
    assert_eq!(kinds, [("add_partitions", true), ("manual", false)]);
}
