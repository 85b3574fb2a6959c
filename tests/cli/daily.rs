//! The commands that Terraform users type every day.

mod data_files;
mod fmt;
mod generated;
mod misspelling;
mod values;

use std::fs::File;

use crate::support::*;

#[track_caller]
fn piped(repo: &Repo, line: &str, input: impl AsRef<[u8]>) -> Run {
    repo.write(".input", input);
    Run::of(repo.command(line).stdin(File::open(repo.path(".input")).unwrap()))
}

#[test]
fn the_starter_plans_with_no_finding() {
    let repo = Repo::empty();
    repo.ok("init").says("Wrote main.hcl and .gitignore.");
    let plan = repo.json("plan");
    assert_eq!(actions(&plan), ["create cluster.events", "create topic.orders", "create esm.billing"]);
    assert_eq!(findings(&plan), [""; 0]);
}

#[test]
fn git_sees_only_what_should_be_committed_after_init() {
    let repo = Repo::empty();
    repo.git("init");
    repo.ok("init -upgrade -backend=false -input=false");
    repo.ok("apply --auto-approve");
    repo.edit("main.hcl", "partitions = 12", "partitions = 18");
    repo.ok("plan --out saved.plan");
    repo.ok("apply saved.plan");
    assert_eq!(repo.git("status --short").out, "?? .gitignore\n?? brokerplan.state.json\n?? main.hcl\n");
}

#[test]
fn init_adds_only_what_a_gitignore_lacks() {
    let repo = Repo::empty();
    repo.write(".gitignore", "*.plan\r\ntarget");
    repo.ok("init").says("added to .gitignore");
    let ignored = repo.read(".gitignore");
    assert!(ignored.starts_with("*.plan\r\ntarget\r\n# "), "{ignored}");
    assert!(ignored.ends_with(".\r\n*.backup\r\n*.json.lock\r\n/run/\r\n"), "{ignored}");
}

#[test]
fn init_writes_nothing_where_work_has_begun() {
    let beside_terraform = Repo::empty();
    beside_terraform.write("main.tf", "");
    let only_a_state = Repo::applied(&google(3, ""));
    std::fs::remove_file(only_a_state.path("main.hcl")).unwrap();
    for (repo, reason) in [
        (Repo::with("not even HCL"), "a configuration here already"),
        (beside_terraform, "a Terraform configuration"),
        (only_a_state, "plan would destroy"),
    ] {
        let before = files_under(&repo.path("."));
        repo.ok("init").says(reason);
        assert_eq!(files_under(&repo.path(".")), before);
    }
}

#[test]
fn terraforms_other_commands_are_answered_with_our_way() {
    let repo = Repo::empty();
    repo.fails("destroy -auto-approve").says("brokerplan apply --destroy");
    repo.fails("-chdir=. state list").says("`brokerplan show` lists");
    repo.fails("state rm topic.t").says("removed { from = ADDRESS }");
    repo.fails("state").says("brokerplan show [ADDRESS]");
    repo.fails("workspace select prod").says("--state prod.state.json");
    repo.fails("plna").says("similar subcommands exist");
    assert_eq!(repo.ok("version").out, repo.ok("--version").out);
    assert!(text(&repo.json("destroy")["diagnostics"][0]["help"]).contains("--destroy"));
}
