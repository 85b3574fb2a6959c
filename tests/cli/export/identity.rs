//! Only what was identified is destroyed, and only what was made is recorded.

use serde_json::json;

use super::clouds::{GOOGLE, MSK};
use super::stage::{Stage, own_cluster};
use crate::support::*;

fn export_of(before: &str, after: &str) -> Run {
    let repo = Repo::applied(before);
    repo.write("main.hcl", after);
    repo.run(&format!("export script --out run {ALLOWING_HARM}"))
}

#[test]
fn a_tools_default_never_chooses_what_is_destroyed() {
    let other = own_cluster(3).replace(r#""c""#, r#""other""#);
    let kept = |millis: u32| topic("t", 3, &format!(r#"configs = {{ "retention.ms" = {millis} }}"#));
    for (bare, placed, words) in
        [(google(3, ""), google(3, GOOGLE), "add `project`"), (msk(3, ""), msk(3, MSK), "add `region` or `arn`")]
    {
        let changes = |cluster: &String| {
            let before = cluster.clone() + &kept(900_000_000);
            [&other, cluster, &(cluster.clone() + &kept(1_000))].map(|after| export_of(&before, after))
        };
        for refused in changes(&bare) {
            refused.exits(1).says(words);
        }
        for exported in changes(&placed) {
            exported.exits(0);
        }
        export_of(&(bare.clone() + &kept(1_000)), &(bare + &kept(900_000_000))).exits(0);
    }
}

#[test]
fn a_mapping_needs_a_uuid_an_arn_or_a_region() {
    let base = own_cluster(3) + &topic("t", 3, "");
    export_of(&(base.clone() + &esm("e", "")), &base).exits(1).says("add `uuid`");
    export_of(&(base.clone() + &esm("e", r#"uuid = "0000-1""#)), &base).exits(0);
    let by_arn =
        esm("e", "").replace(r#"function = "e""#, r#"function = "arn:aws:lambda:eu-west-1:123456789012:function:e""#);
    export_of(&(base.clone() + &by_arn), &base).exits(0);
}

#[test]
fn the_help_for_a_bare_name_leads_to_a_script() {
    let repo = Repo::applied(&(google(3, "") + &topic("t", 3, "")));
    repo.apply(&(google(3, r#"project = "p""#) + &topic("t", 3, "")));
    repo.ok("export script --destroy --out run");
    assert!(repo.read("run/apply.sh").contains("use_google_cluster p us-central1 c"));
}

#[test]
fn a_mapping_without_a_uuid_that_is_not_found_is_not_done() {
    let stage = Stage::with_brokers(0);
    let base = msk(3, MSK) + &topic("t", 1, "");
    stage.deploy(&(base.clone() + &esm("e", "")));
    stage.export(&base);
    stage.edit_world(|world| world["mappings"] = json!({}));
    stage.assert_refused("esm.e was not found in this account and region");
}

#[test]
fn a_mapping_is_deleted_only_in_the_account_of_its_queue() {
    let stage = Stage::with_brokers(0);
    stage.deploy(&block(r#"esm "e""#, r#"function = "e"; queue = "arn:aws:sqs:eu-west-1:123456789012:jobs""#));
    stage.ok("export script --destroy --out run");
    stage.edit_world(|world| world["account"] = json!("999999999999"));
    stage.assert_refused("these credentials are for 999999999999");
}

#[test]
fn an_applied_plan_deletes_again_only_by_id_and_apply_says_how_to_get_its_script() {
    for is_imported in [false, true] {
        let stage = Stage::with_brokers(3);
        stage.deploy(&(own_cluster(3) + &topic("t", 1, "")));
        if is_imported {
            stage.import_topics();
        }
        stage.write("main.hcl", own_cluster(3));
        stage.ok(&format!("plan --out saved {ALLOWING_HARM}"));
        let from_backup = "export script --plan saved --state brokerplan.state.json.backup --out run";
        stage
            .ok("apply saved")
            .says("This deleted nothing, and no later plan will show the deletion of topic.t")
            .says(from_backup);
        stage.ok(from_backup);
        stage.run_script().exits(0);

        stage.create_topic("t", "1:2:3");
        let again = stage.run("export script --plan saved --out run");
        if is_imported {
            again.exits(0);
            stage.run_script().exits(0).says("that is left alone");
        } else {
            again.exits(1).says("saved has been applied").says("could delete a later one of the same name");
        }
        assert_eq!(stage.changes(), ["create topic t", "delete topic t", "create topic t"]);
    }
}

#[test]
fn a_factor_that_no_script_makes_is_not_recorded_and_holds_its_minimum_back() {
    let stage = Stage::with_brokers(3);
    let estate = |factor: u32, codec: &str| {
        let configs =
            format!(r#"configs = {{ "min.insync.replicas" = {}, "compression.type" = "{codec}" }}"#, factor - 1);
        self_managed(r#"bootstrap_servers = ["kafka-1.example.com:9092"]"#)
            + &topic("t", factor, &format!("replication_factor = {factor}; {configs}"))
    };
    stage.deploy(&estate(2, "lz4"));
    stage.import_topics();
    stage.export(&estate(3, "zstd"));
    stage
        .run_script()
        .exits(0)
        .says("these are left to you")
        .says("Its new min.insync.replicas waits")
        .never_says("Done");
    assert_eq!(
        stage.world()["topics"]["t"]["configs"],
        json!({ "min.insync.replicas": "1", "compression.type": "zstd" })
    );
    stage.ok("apply --auto-approve").says("The new replication factor of topic.t is not recorded");
    let plan = stage.json("plan");
    let left: Vec<&str> = items(&plan["changes"][0]["attributes"]).iter().map(|it| text(&it["name"])).collect();
    assert_eq!(left, ["configs", "replication_factor"]);
}
