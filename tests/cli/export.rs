//! `export`

use serde_json::Value;

use crate::support::*;

fn names(repo: &Repo, folder: &str) -> Vec<String> {
    let relative =
        |path: std::path::PathBuf| path.strip_prefix(repo.path(folder)).unwrap().to_str().unwrap().replace('\\', "/");
    files_under(&repo.path(folder)).into_iter().map(relative).collect()
}

#[test]
fn the_batches_lead_to_the_new_layout_and_their_rollbacks_to_the_old() {
    let repo = Repo::copy_of("examples/rebalance");
    let layout = || repo.json("show")["topics"]["topic.entries"]["assignment"].clone();
    let run = |mut layout: Value, suffix: &str| {
        for batch in ["001", "002"] {
            let file: Value = serde_json::from_str(&repo.read(&format!("moves/ledger/{batch}{suffix}"))).unwrap();
            items(&file["partitions"])
                .iter()
                .for_each(|it| layout[number(&it["partition"]) as usize] = it["replicas"].clone());
        }
        layout
    };
    let before = layout();
    repo.ok("export reassignment --out moves --batch-size 6");
    repo.ok("apply --auto-approve");
    assert_ne!(layout(), before);
    assert_eq!((run(before.clone(), ".json"), run(layout(), ".rollback.json")), (layout(), before));
}

#[test]
fn an_earlier_export_is_removed_and_nothing_else() {
    let repo = Repo::copy_of("examples/rebalance");
    repo.ok("export script --out moves --batch-size 1");
    repo.write("moves/ledger/notes.txt", "mine");
    repo.ok("export reassignment --out moves");
    assert_eq!(names(&repo, "moves"), ["ledger/001.json", "ledger/001.rollback.json", "ledger/notes.txt"]);
    repo.ok("apply --auto-approve");
    repo.ok("export reassignment --out moves");
    assert_eq!(names(&repo, "moves"), ["ledger/notes.txt"]);
}

#[test]
fn scripts_that_create_change_and_destroy_every_kind() {
    let repo = Repo::copy_of("tests/fixtures/format-1");
    for (name, flags) in [("create", "--state none.json"), ("change", ""), ("destroy", "--destroy")] {
        repo.ok(&format!("export script --out {name} {flags}"));
        assert_snapshot(&format!("scripts/{name}.sh"), &repo.read(&format!("{name}/apply.sh")));
    }
}

/// Runs the script with stand-ins for the tools, and gives each argument that they were called with on a line.
#[cfg(unix)]
fn calls(repo: &Repo, confirm: &str) -> (Run, String) {
    use std::os::unix::fs::PermissionsExt;

    repo.ok("export script --out run");
    repo.write("calls", "");
    for tool in ["bin/gcloud", "bin/aws"] {
        repo.write(tool, "#!/bin/sh\nprintf '%s\\n' \"$@\" >> calls\necho word\n");
        std::fs::set_permissions(repo.path(tool), std::fs::Permissions::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}", repo.path("bin").display(), std::env::var("PATH").unwrap());
    (Run::of(repo.program("bash").arg("run/apply.sh").env("PATH", path).env("CONFIRM", confirm)), repo.read("calls"))
}

#[test]
#[cfg(unix)]
fn a_value_reaches_the_tool_as_it_was_written() {
    let repo = Repo::applied(&(google(3, "") + &topic("t", 3, "") + &esm("e", "")));
    repo.write(
        "main.hcl",
        google(3, "")
            + &topic("t", 3, "")
            + &esm("e", r#"filters = [jsonencode({ value = ["it's $(touch ran) `touch ran`"] })]"#),
    );
    let (run, calls) = calls(&repo, "");
    run.exits(0);
    assert!(calls.contains("it's $(touch ran) `touch ran`") && !repo.path("ran").exists(), "{calls}");
}

#[test]
#[cfg(unix)]
fn nothing_runs_until_a_destruction_is_confirmed() {
    let repo = Repo::applied(&(google(3, "") + &topic("t", 3, "")));
    repo.write("main.hcl", google(6, ""));
    let (run, unconfirmed) = calls(&repo, "");
    assert_eq!((run.code, unconfirmed.as_str()), (1, ""));
    assert!(calls(&repo, "yes").1.contains("topics\ndelete"));
}

#[test]
fn new_partitions_are_placed_where_kafka_would_get_them_wrong() {
    let placed = |brokers: u32, factor: u32| {
        let repo = Repo::applied(&(msk(6, "") + &topic("t", 2, "replication_factor = 2")));
        repo.write("main.hcl", msk(brokers, "") + &topic("t", 4, &format!("replication_factor = {factor}")));
        repo.ok("export script --out run");
        let file = std::fs::read_to_string(repo.path("run/c/new-partitions.json")).ok()?;
        assert!(repo.read("run/apply.sh").contains("c/new-partitions.json"));
        let file: Value = serde_json::from_str(&file).unwrap();
        assert!(
            items(&file["partitions"])
                .iter()
                .flat_map(|it| items(&it["replicas"]))
                .all(|id| number(id) <= brokers.into())
        );
        Some(
            items(&file["partitions"])
                .iter()
                .map(|it| (number(&it["partition"]), items(&it["replicas"]).len()))
                .collect(),
        )
    };
    assert_eq!(placed(6, 2), None::<Vec<_>>);
    assert_eq!(placed(6, 3), Some(vec![(2.0, 3), (3.0, 3)]));
    assert_eq!(placed(3, 2), Some(vec![(2.0, 2), (3.0, 2)]));
}

#[test]
fn draining_from_a_guess_says_that_replicas_may_stay() {
    let repo = Repo::applied(&(msk(6, "") + &topic("t", 12, "")));
    repo.edit("main.hcl", "brokers = 6", "brokers = 3");
    repo.ok("export reassignment --out moves")
        .says("12 partitions is only an estimate, so the moves may leave replicas");
}

#[test]
fn no_script_names_what_it_has_deleted() {
    let repo = Repo::applied(&(google(3, "") + &topic("t", 3, "") + &esm("e", r#"uuid = "0000-1""#)));
    repo.edit("main.hcl", "LATEST", "TRIM_HORIZON");
    repo.fails("export script --out run").says("stale-id");
}
