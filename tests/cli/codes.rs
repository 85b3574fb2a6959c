//! Every code, on each side of its boundary and as a user reads it.
//!
//! In a fixture of `tests/codes`, `@` takes each of the values in its heading: first `applied`, if there is one, then
//! those that are `clear` of the code and those where it is `found`. Codes that need more than a plan follow.

use std::fs;

use crate::support::*;

fn values<'a>(fixture: &'a str, heading: &str) -> Vec<&'a str> {
    let line = fixture.lines().find_map(|line| line.strip_prefix(&format!("# {heading}: ")));
    line.map(|line| line.split(" | ").collect()).unwrap_or_default()
}

#[track_caller]
fn assert_reads(code: &str, run: &Run) {
    assert!(run.err.contains(&format!(": {code}")), "no {code} in {run:?}");
    assert_file(&format!("tests/codes/{code}.txt"), &run.err);
}

#[test]
fn each_fixture_crosses_its_boundary() {
    for path in files_under(&in_project("tests/codes")) {
        let Some(code) = path.file_name().unwrap().to_str().unwrap().strip_suffix(".hcl.in") else { continue };
        let (fixture, repo) = (fs::read_to_string(&path).unwrap(), Repo::empty());
        let with = |value: &str| fixture.split_once("\n\n").unwrap().1.replace('@', value);
        values(&fixture, "applied").into_iter().for_each(|value| repo.apply(&with(value)));
        for (heading, is_found) in [("clear", false), ("found", true)] {
            assert!(!values(&fixture, heading).is_empty(), "{code} has no {heading}");
            // The first is last, and so is left for the snapshot.
            for value in values(&fixture, heading).into_iter().rev() {
                let plan = repo.plan(&with(value));
                assert_eq!(
                    findings(&plan).iter().any(|found| found.ends_with(&format!(" {code}"))),
                    is_found,
                    "{code} at {value}: {:#}",
                    plan["diagnostics"]
                );
                assert!(is_found || errors(&plan).is_empty(), "{code} at {value}: {:?}", errors(&plan));
            }
        }
        assert_reads(code, &repo.run("plan"));
    }
}

#[test]
fn every_code_has_a_snapshot_and_an_explanation() {
    let repo = Repo::empty();
    for code in repo.ok("explain").out.lines().map(|line| line.split(' ').next().unwrap()) {
        assert!(in_project(&format!("tests/codes/{code}.txt")).exists(), "{code}");
        repo.ok(&format!("explain {code}")).says("Source");
    }
}

#[test]
fn ambiguous_match() {
    let mapping = |label, more| esm(label, more).replace(&format!("function = \"{label}\""), "function = \"f\"");
    let repo = Repo::applied(&(msk(3, "") + &topic("t", 3, "") + &mapping("a", "")));
    assert_eq!(actions(&repo.plan(&(msk(3, "") + &topic("t", 3, "") + &mapping("b", "")))), ["move esm.b"]);
    repo.write("main.hcl", msk(3, "") + &topic("t", 3, "") + &mapping("b", "") + &mapping("c", ""));
    assert_reads("ambiguous-match", &repo.fails("plan"));
}

#[test]
fn invalid_state() {
    let repo = Repo::applied(&google(3, ""));
    repo.write(STATE, &repo.read(STATE)[..80]);
    assert_reads("invalid-state", &repo.fails("plan"));
}

#[test]
fn stale_plan() {
    let repo = Repo::with(&google(3, ""));
    repo.ok("plan --out saved.plan");
    repo.ok("apply saved.plan");
    repo.apply(&google(6, ""));
    assert_reads("stale-plan", &repo.fails("apply saved.plan"));
}

#[test]
fn state_locked() {
    let repo = Repo::with(&google(3, ""));
    let lock = fs::File::create(repo.path(&format!("{STATE}.lock"))).unwrap();
    lock.lock().unwrap();
    assert_reads("state-locked", &repo.fails("apply --auto-approve"));
    lock.unlock().unwrap();
    repo.ok("apply --auto-approve");
}

#[test]
fn not_approved() {
    let repo = Repo::with(&google(3, ""));
    let answering = |answer: &str| {
        repo.write("answer", answer);
        Run::of(repo.command("apply").stdin(fs::File::open(repo.path("answer")).unwrap()))
    };
    assert_reads("not-approved", &answering("y\n").exits(1));
    assert!(!repo.path(STATE).exists());
    answering("yes\n").exits(0);
    repo.ok("plan --detailed-exitcode");
}

#[test]
fn invalid_input() {
    let repo = Repo::empty();
    repo.write("tfplan", b"PK\x03\x04");
    assert_reads("invalid-input", &repo.fails("plan --terraform tfplan"));
}

#[test]
#[cfg(unix)]
fn io() {
    let repo = Repo::with(&google(3, ""));
    assert_reads("io", &repo.fails("plan --out main.hcl/saved.plan"));
}

#[test]
fn import_note_and_state_drift() {
    let repo = Repo::copy_of("examples/adopt");
    assert_reads("import-note", &repo.ok("import cluster.json topics.json"));
    assert!(!repo.ok("import cluster.json").err.contains("state-drift"));
    repo.edit("cluster.json", r#""vcpuCount": "30""#, r#""vcpuCount": "36""#);
    assert_reads("state-drift", &repo.ok("import cluster.json"));
}

#[test]
fn layout_not_imported() {
    let repo = Repo::applied(&(msk(3, "") + &topic("t", 2, "")));
    repo.write("main.hcl", msk(6, "") + &topic("t", 2, ""));
    assert_reads("layout-not-imported", &repo.ok("export reassignment --out moves"));
    repo.write("layout.json", r#"{"version":1,"partitions":[{"topic":"t","partition":0,"replicas":[1,2,3]},{"topic":"t","partition":1,"replicas":[2,3,1]}]}"#);
    repo.ok("import layout.json");
    assert!(!repo.ok("export reassignment --out moves").err.contains("layout-not-imported"));
}
