//! Kills, failed writes, links and races lose nothing.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::symlink;
use std::process::{Child, Stdio};
use std::time::Instant;

use crate::support::*;

fn start(repo: &Repo, line: &str) -> Child {
    repo.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

/// With no file allowed past 512 bytes, as on a full disk.
fn short_of_space(repo: &Repo, line: &str) -> Run {
    let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {line}");
    Run::of(repo.program("sh").args(["-c", &script, env!("CARGO_BIN_EXE_brokerplan")]))
}

fn contents(repo: &Repo) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let kept = files_under(&repo.path("")).into_iter().filter(|path| path.extension().is_none_or(|it| it != "lock"));
    kept.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[test]
fn a_kill_leaves_the_old_state_or_the_new() {
    let repo = Repo::applied(&(google(45, "") + &topic("t", 2_000, "")));
    let old = repo.read(STATE);
    repo.write("main.hcl", google(90, "") + &topic("t", 2_000, ""));
    let began = Instant::now();
    repo.ok("apply --auto-approve");
    let (whole, new) = (began.elapsed(), repo.read(STATE));
    for twentieth in 0..=20 {
        repo.write(STATE, &old);
        let mut child = start(&repo, "apply --auto-approve");
        std::thread::sleep(whole * twentieth / 20);
        child.kill().unwrap();
        child.wait().unwrap();
        assert!([&old, &new].contains(&&repo.read(STATE)));
    }
    repo.ok("apply --auto-approve");
}

#[test]
fn a_full_disk_changes_no_file() {
    let (scale, adopt) = (Repo::copy_of("examples/rebalance"), Repo::copy_of("examples/adopt"));
    scale.ok("plan --out saved.plan");
    scale.ok("export script --out run --batch-size 1");
    for (repo, line, name) in [
        (&scale, "apply --auto-approve", STATE),
        (&scale, "plan --destroy --out saved.plan", "saved.plan"),
        (&scale, "export script --out run", "export to run"),
        (&adopt, "import cluster.json --generate-config main.hcl", STATE),
    ] {
        let before = contents(repo);
        short_of_space(repo, line).exits(1).says(name);
        assert!(contents(repo) == before, "{line}");
    }
}

#[test]
fn a_linked_state_stays_a_link_and_keeps_a_backup() {
    let repo = Repo::applied(&google(3, ""));
    let old = repo.read(STATE);
    repo.write("shared/real.json", &old);
    fs::remove_file(repo.path(STATE)).unwrap();
    symlink("shared/real.json", repo.path(STATE)).unwrap();
    repo.apply(&google(6, ""));
    assert!(repo.path(STATE).is_symlink() && repo.read("shared/real.json") != old);
    assert_eq!(repo.read("shared/real.json.backup"), old);
}

#[test]
fn an_apply_with_nothing_to_do_leaves_the_file_alone() {
    let repo = Repo::applied(&google(3, ""));
    repo.write(STATE, repo.read(STATE).replace('\n', "\r\n"));
    let before = contents(&repo);
    repo.ok("apply --auto-approve");
    assert!(contents(&repo) == before);
}

#[test]
fn racing_saved_plans_have_one_winner() {
    let repo = Repo::empty();
    for racer in 1..=6 {
        repo.write("main.hcl", google(3, "") + &topic("t", racer, ""));
        repo.ok(&format!("plan --out {racer}.plan"));
    }
    let racers: Vec<Child> =
        (1..=6).map(|racer| start(&repo, &format!("apply --lock-timeout 60s {racer}.plan"))).collect();
    let winners: Vec<u32> =
        (1..).zip(racers).filter_map(|(racer, mut child)| child.wait().unwrap().success().then_some(racer)).collect();
    assert_eq!(winners, [number(&repo.json("show")["topics"]["topic.t"]["partitions"]) as u32]);
}

#[test]
fn a_damaged_state_names_its_cause_and_is_never_overwritten() {
    let repo = Repo::applied(&google(3, ""));
    let good = repo.read(STATE);
    for (damaged, cause) in
        [("", "empty"), (&good[..100], "cut"), ("{}", "format_version"), (&good.replacen(": 1,", ": 2,", 1), "newer")]
    {
        repo.write(STATE, damaged);
        repo.fails("apply --auto-approve").says(cause);
        assert_eq!(repo.read(STATE), damaged);
    }
}
