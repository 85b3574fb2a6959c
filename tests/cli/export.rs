//! `export`

mod attributes;
#[cfg(unix)]
mod checks;
#[cfg(unix)]
mod ci;
#[cfg(unix)]
mod clouds;
#[cfg(unix)]
mod conditions;
#[cfg(unix)]
mod identity;
#[cfg(unix)]
mod kafka;
mod order;
#[cfg(unix)]
mod real_cluster;
#[cfg(unix)]
mod running;
#[cfg(unix)]
mod stage;
#[cfg(unix)]
mod successors;

use serde_json::Value;

use crate::everything;
use crate::support::*;

fn names(repo: &Repo, folder: &str) -> Vec<String> {
    let folder = repo.path(folder);
    let mut names = Vec::new();
    for path in files_under(&folder) {
        let relative = path.strip_prefix(&folder).unwrap();
        names.push(relative.to_str().unwrap().replace('\\', "/"));
    }
    names
}

/// The layout after Kafka has run these reassignment files.
fn reassigned(repo: &Repo, layout: &Value, files: [&str; 2]) -> Value {
    let mut layout = layout.clone();
    for file in files {
        let batch = repo.read_json(&format!("moves/ledger/{file}"));
        for entry in items(&batch["partitions"]) {
            layout[number(&entry["partition"]) as usize] = entry["replicas"].clone();
        }
    }
    layout
}

#[test]
fn the_batches_lead_to_the_new_layout_and_their_rollbacks_to_the_old() {
    let repo = Repo::copy_of("examples/rebalance");
    let before = recorded_layout(&repo, "topic.entries");
    repo.ok("export reassignment --out moves --batch-size 6");
    repo.ok("apply --auto-approve");
    let after = recorded_layout(&repo, "topic.entries");
    assert_ne!(after, before);
    assert_eq!(reassigned(&repo, &before, ["001.json", "002.json"]), after);
    assert_eq!(reassigned(&repo, &after, ["001.rollback.json", "002.rollback.json"]), before);
}

#[test]
fn an_earlier_export_is_removed_and_nothing_else() {
    let repo = Repo::copy_of("examples/rebalance");
    repo.ok("export script --out moves --batch-size 1");
    repo.write("moves/ledger/notes.txt", "mine");
    repo.ok("export reassignment --out moves");
    assert_eq!(names(&repo, "moves"), ["apply.sh", "ledger/001.json", "ledger/001.rollback.json", "ledger/notes.txt"]);
    repo.ok("apply --auto-approve");
    repo.ok("export reassignment --out moves");
    assert_eq!(names(&repo, "moves"), ["ledger/notes.txt"]);
}

#[test]
fn scripts_that_create_change_and_destroy_every_kind() {
    let repo = everything::repo();
    // A bare name is not enough to destroy it.
    repo.edit(STATE, "billing:live", "arn:aws:lambda:us-east-1:123456789012:function:billing:live");
    for (name, flags) in [("create", "--state none.json"), ("change", ""), ("destroy", "--destroy")] {
        repo.ok(&format!("export script --out {name} {flags} {ALLOWING_HARM}"));
        assert_snapshot(&format!("scripts/{name}.sh"), &repo.read(&format!("{name}/apply.sh")));
    }
}

#[test]
fn draining_from_a_guess_says_that_replicas_may_stay() {
    let repo = Repo::applied(&(msk(6, r#"rebalance = "none""#) + &topic("t", 12, "")));
    repo.edit("main.hcl", "brokers = 6", "brokers = 3");
    repo.ok("export reassignment --out moves")
        .says("12 partitions is only an estimate, so the moves may leave replicas");
}

#[test]
fn no_script_names_what_it_has_deleted() {
    let repo = Repo::applied(&(google(3, "") + &topic("t", 3, "") + &esm("e", r#"uuid = "0000-1""#)));
    repo.edit("main.hcl", "LATEST", "TRIM_HORIZON");
    repo.fails("export script --out run --allow offsets-lost").says("error: stale-id");
}

#[test]
fn a_users_text_is_never_taken_for_a_placeholder() {
    let base = google(3, "project = \"p\"") + &topic("t", 3, "");
    let repo = Repo::applied(&(base.clone() + &esm("e", "")));
    let filters = r#"filters = [{ value = { team = ["HR (sensitive)", "(known after apply)"] } }]"#;
    repo.write("main.hcl", base + &esm("e", filters));
    repo.ok("export script --out run");
    assert!(repo.read("run/apply.sh").contains("HR (sensitive)"));
}

#[test]
fn a_throttle_of_zero_is_refused() {
    let repo = Repo::copy_of("examples/rebalance");
    repo.fails("export script --out run --throttle 0MB/s").says("no move would ever end");
    assert_ne!(errors(&Repo::empty().plan(&msk(3, r#"throttle = "0MB/s""#))), [""; 0]);
}

#[test]
fn batches_are_as_large_as_aws_advises() {
    for (instance_type, size) in [("kafka.m5.large", 10), ("express.m7g.large", 20)] {
        let cluster = |brokers| msk(brokers, r#"rebalance = "manual""#).replace("kafka.m5.large", instance_type);
        let repo = Repo::applied(&(cluster(3) + &topic("t", 60, "")));
        repo.write("main.hcl", cluster(6) + &topic("t", 60, ""));
        repo.ok("export reassignment --out moves");
        assert_eq!(items(&repo.read_json("moves/c/001.json")["partitions"]).len(), size);
    }
}
