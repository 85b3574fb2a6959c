//! Kills, failed writes, links and races lose nothing.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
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

/// Every file but the lock.
fn contents(repo: &Repo) -> Vec<(PathBuf, Vec<u8>)> {
    let mut contents = Vec::new();
    for path in files_under(&repo.path("")) {
        if path.extension() != Some("lock".as_ref()) {
            let bytes = fs::read(&path).unwrap();
            contents.push((path, bytes));
        }
    }
    contents
}

#[test]
fn a_kill_leaves_the_old_state_or_the_new() {
    let repo = Repo::applied(&(google(45, "") + &topic("t", 2_000, "")));
    let old = repo.read(STATE);
    repo.write("main.hcl", google(90, "") + &topic("t", 2_000, ""));
    let began = Instant::now();
    repo.ok("apply --auto-approve");
    let whole_run = began.elapsed();
    let new = repo.read(STATE);
    for twentieth in 0..=20 {
        repo.write(STATE, &old);
        let mut child = start(&repo, "apply --auto-approve");
        std::thread::sleep(whole_run * twentieth / 20);
        child.kill().unwrap();
        child.wait().unwrap();
        let left = repo.read(STATE);
        assert!(left == old || left == new, "a kill after {twentieth}/20 of the run left a third state");
    }
    repo.ok("apply --auto-approve");
}

#[test]
fn a_kill_leaves_no_empty_configuration() {
    let repo = Repo::copy_of("examples/adopt");
    let before = contents(&repo);
    // The system kills it as it writes its first byte.
    let script = "ulimit -c 0; ulimit -f 0; exec \"$0\" import cluster.json --generate-config main.hcl";
    let killed = repo.program("sh").args(["-c", script, env!("CARGO_BIN_EXE_brokerplan")]).output().unwrap();
    assert_eq!(killed.status.code(), None, "{killed:?}");
    assert!(!repo.path("main.hcl").exists() && !repo.path(STATE).exists());
    // Elsewhere, the file that was being staged has a name, and stays.
    assert!(!cfg!(target_os = "linux") || contents(&repo) == before);
}

/// Runs `line` on a disk that fails the sync of this number, from 1. `None` if there were fewer.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn with_failing_sync(repo: &Repo, line: &str, number: u32) -> Option<Run> {
    const IN_PLACE_OF_FSYNC: &str = r#"
        #include <errno.h>
        #include <stdio.h>
        int fsync(int file) {
            static int calls;
            if (++calls != NUMBER) return 0;
            fputs("a sync failed\n", stderr);
            errno = EIO;
            return -1;
        }"#;
    let library = Repo::empty();
    library.write("sync.c", IN_PLACE_OF_FSYNC.replace("NUMBER", &number.to_string()));
    Run::of(library.program("cc").args(["-shared", "-fPIC", "-o", "sync.so", "sync.c"])).exits(0);
    let run = Run::of(repo.command(line).env("LD_PRELOAD", library.path("sync.so")));
    run.err.contains("a sync failed").then_some(run)
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn whichever_sync_fails_the_message_says_what_was_recorded() {
    let outputs = ["main.hcl", STATE, "brokerplan.usage.json"];
    let mut outcomes = Vec::new();
    for number in 1.. {
        let repo = Repo::copy_of("examples/adopt");
        repo.write("usage.csv", "topic,produce\norders,1MB/s\n");
        let line = "import cluster.json topics.json usage.csv --generate-config main.hcl";
        let Some(run) = with_failing_sync(&repo, line, number) else { break };
        let written = outputs.map(|name| repo.path(name).exists());
        match written {
            [false, false, false] => run.exits(1).says("can't write"),
            [true, true, false] => run.exits(1).says("it is as it was, but all else was recorded"),
            [true, true, true] => run.exits(0),
            _ => panic!("sync {number} left {written:?}"),
        };
        outcomes.push(written);
    }
    // Each file has one sync of its folder, after the rename.
    assert_eq!(outcomes.iter().filter(|written| **written == [true; 3]).count(), outputs.len());
}

#[test]
fn a_read_only_file_is_not_formatted_and_stops_no_other() {
    let repo = Repo::with("a=1\n");
    repo.write("other.hcl", "b=1\n");
    fs::set_permissions(repo.path("main.hcl"), fs::Permissions::from_mode(0o444)).unwrap();
    assert_eq!(repo.run("fmt").exits(2).says("can't write main.hcl").out, "other.hcl\n");
    assert_eq!([repo.read("main.hcl"), repo.read("other.hcl")], ["a=1\n", "b = 1\n"]);
}

#[test]
fn a_full_disk_changes_no_file() {
    let rebalance = Repo::copy_of("examples/rebalance");
    let adopt = Repo::copy_of("examples/adopt");
    rebalance.ok("plan --out saved.plan");
    rebalance.ok("export script --out run --batch-size 1");
    for (repo, line, failure) in [
        (&rebalance, "apply --auto-approve", "can't write brokerplan.state.json"),
        (&rebalance, "plan --destroy --out saved.plan", "can't write saved.plan"),
        (&rebalance, "export script --out run", "can't export to run"),
        (&adopt, "import cluster.json --generate-config main.hcl", "can't write brokerplan.state.json"),
    ] {
        let before = contents(repo);
        short_of_space(repo, line).exits(1).says(failure);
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
    let mut winners: Vec<u32> = Vec::new();
    for (racer, mut child) in (1..).zip(racers) {
        if child.wait().unwrap().success() {
            winners.push(racer);
        }
    }
    assert_eq!(winners, [number(&repo.json("show")["topics"]["topic.t"]["partitions"]) as u32]);
}

#[test]
fn a_damaged_state_names_its_cause_and_is_never_overwritten() {
    let repo = Repo::applied(&google(3, ""));
    let good = repo.read(STATE);
    let mut from_the_future = repo.read_json(STATE);
    from_the_future["format_version"] = 99.into();
    for (damaged, cause) in [
        ("", "brokerplan.state.json is empty"),
        (&good[..100], "is cut short at line"),
        ("{}", "it has no format_version"),
        (&from_the_future.to_string(), "has format 99, which is newer"),
    ] {
        repo.write(STATE, damaged);
        repo.fails("apply --auto-approve").says(cause);
        assert_eq!(repo.read(STATE), damaged);
    }
}

#[test]
fn a_state_that_is_replaced_while_apply_asks_is_kept() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;

    let pulled = Repo::applied(&msk(6, "")).read(STATE);
    let repo = Repo::with(&msk(3, ""));
    let mut apply =
        repo.command("apply").stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stderr = BufReader::new(apply.stderr.take().unwrap());
    let mut asked = Vec::new();
    while !asked.ends_with(b"to confirm:") {
        assert_ne!(stderr.read_until(b':', &mut asked).unwrap(), 0, "it never asked");
    }

    repo.write(STATE, &pulled);
    apply.stdin.take().unwrap().write_all(b"yes\n").unwrap();
    assert!(std::io::read_to_string(stderr).unwrap().contains("stale-plan"));
    assert_eq!(apply.wait().unwrap().code(), Some(1));
    assert_eq!(repo.read(STATE), pulled);
}

#[test]
fn a_broken_link_is_not_a_missing_state() {
    let repo = Repo::with(&google(3, ""));
    symlink("gone/state.json", repo.path(STATE)).unwrap();
    symlink("gone", repo.path("states")).unwrap();
    repo.fails("plan").says("broken link");
    repo.fails("plan --state states/prod.json").says("broken link");
}

#[test]
fn a_backup_is_as_private_as_its_state() {
    let repo = Repo::applied(&google(3, ""));
    fs::set_permissions(repo.path(STATE), fs::Permissions::from_mode(0o600)).unwrap();
    repo.apply(&google(6, ""));
    assert_eq!(fs::metadata(repo.path(&format!("{STATE}.backup"))).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn imports_for_different_states_all_reach_the_usage_file() {
    let topics: String = (0..12).map(|number| topic(&format!("t{number}"), 1, "")).collect();
    let repo = Repo::applied(&(msk(3, "") + &topics));
    for number in 0..12 {
        repo.write(&format!("{number}.json"), repo.read(STATE));
        repo.write(&format!("{number}.csv"), format!("topic,produce\nt{number},1MB/s\n"));
    }
    let imports: Vec<Child> =
        (0..12).map(|number| start(&repo, &format!("import {number}.csv --state {number}.json"))).collect();
    for mut import in imports {
        assert!(import.wait().unwrap().success());
    }
    let usage = repo.read("brokerplan.usage.json");
    assert!((0..12).all(|number| usage.contains(&format!("\"t{number}\""))), "{usage}");
}
