//! The merge jobs of `docs/ci`, whose own shell runs here against the stand-ins.

use serde_json::json;

use super::stage::{Stage, own_cluster};
use crate::support::*;

const DAY: u64 = 86_400_000;

/// The lines of each job that plan, export and run the script.
fn merge_jobs() -> [String; 2] {
    [("github.yml", "brokerplan plan --out", "      - "), ("gitlab.yml", "work=$(mktemp", "brokerplan apply")].map(
        |(file, start, end)| {
            let text = std::fs::read_to_string(in_project(&format!("docs/ci/{file}"))).unwrap();
            let job = &text[text.find(start).unwrap()..];
            job[..job.find(end).unwrap()].to_owned()
        },
    )
}

/// Each attempt has a new folder for the script, and the journals of those before it.
fn attempt(stage: &Stage, job: &str) -> Run {
    let binary = env!("CARGO_BIN_EXE_brokerplan");
    let runner =
        "rm -rf runner/run; mkdir -p runner; export RUNNER_TEMP=$PWD/runner CI_PROJECT_DIR=$PWD TMPDIR=$PWD/runner";
    stage.shell(&format!("set -e; unset CONFIRM; {runner}; brokerplan() {{ '{binary}' \"$@\"; }}\n{job}"))
}

fn keeping(days: u64) -> String {
    own_cluster(3) + &topic("t", 1, &format!(r#"configs = {{ "retention.ms" = {} }}"#, days * DAY))
}

fn deployed() -> Stage {
    let stage = Stage::with_brokers(3);
    stage.deploy(&keeping(1));
    for command in ["init", "add brokerplan.state.json", "commit --message state"] {
        stage.git(command).exits(0);
    }
    stage
}

#[test]
fn drift_that_turns_a_harmless_merge_into_a_cut_stops_the_job() {
    for job in merge_jobs() {
        let stage = deployed();
        let set_by_hand = |days: u64| {
            stage.edit_world(|world| world["topics"]["t"]["configs"]["retention.ms"] = json!((days * DAY).to_string()));
        };
        stage.write("main.hcl", keeping(3));
        stage.ok("plan").never_says("data-loss");

        set_by_hand(30);
        attempt(&stage, &job).exits(1).says("retention.ms is 2592000000").says("This run changed nothing");
        // The nightly job records the drift, and then the plan itself knows.
        stage.import_topics();
        attempt(&stage, &job).exits(1).says("error: data-loss");
        assert_eq!(stage.changes(), ["create topic t"]);

        set_by_hand(1);
        stage.import_topics();
        attempt(&stage, &job).exits(0).says("==> Done");
        assert_eq!(stage.world()["topics"]["t"]["configs"]["retention.ms"], (3 * DAY).to_string());
    }
}

#[test]
fn a_second_attempt_has_the_journal_of_the_first() {
    for job in merge_jobs() {
        let stage = deployed();
        stage.write("main.hcl", keeping(3));
        attempt(&stage, &job).exits(0).never_says("An earlier run did this");
        attempt(&stage, &job).exits(0).says("An earlier run did this");
    }
}
