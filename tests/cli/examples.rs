//! Each example, run as the manual says.

use std::fs;

use crate::support::*;

/// Runs each line in a copy of the example, and compares what they print with its snapshot.
fn transcript(example: &str, lines: &[&str]) -> Repo {
    let repo = Repo::copy_of(&format!("examples/{example}"));
    let mut printed = String::new();
    for line in lines {
        let run = repo.screen(line);
        printed += &format!("$ brokerplan {line}\n{}[exit {}]\n\n", run.text(), run.code);
    }
    assert_snapshot(&format!("examples/{example}.txt"), &printed);
    repo
}

#[test]
fn scale_up() {
    let lines = ["validate", "plan --detailed-exitcode --out saved.plan", "apply saved.plan", "plan", "show"];
    let repo = transcript("scale-up", &lines);
    repo.ok("plan --detailed-exitcode");
}

#[test]
fn refused() {
    let repo = transcript("refused", &["plan", "explain upscale-shrinks-brokers"]);
    repo.fails("apply --auto-approve").says("error: upscale-shrinks-brokers");
}

#[test]
fn consent() {
    transcript("consent", &["plan"]);
}

#[test]
fn estate() {
    transcript("estate", &["plan --chdir search --with ..", "advise --with ."]);
}

#[test]
fn review() {
    transcript("review", &["plan"]);
}

#[test]
fn measured() {
    transcript("measured", &["plan", "import traffic.csv", "plan"]);
}

#[test]
fn poller_group() {
    transcript("poller-group", &["advise --var group=", "plan"]);
}

#[test]
fn rebalance() {
    transcript("rebalance", &["plan --verbose", "export reassignment --out moves --batch-size 8"]);
}

#[test]
fn monorepo() {
    let repo = transcript("monorepo", &["plan --var-file prod.tfvars --state prod.state.json"]);
    for environment in ["staging", "prod"] {
        let flags = format!("--var-file {environment}.tfvars --state {environment}.state.json");
        repo.ok(&format!("apply --auto-approve {flags}"));
        repo.ok(&format!("plan --detailed-exitcode --fail-on warning {flags}"));
    }
}

#[test]
fn spike() {
    let repo =
        transcript("spike", &["advise", "simulate esm.billing --traffic sale.csv --max-lag 1000000 --svg sale.svg"]);
    assert_file("docs/images/replay.svg", &repo.read("sale.svg"));
}

#[test]
fn peak() {
    transcript("peak", &["report", "report --load 4 --format markdown", "plan --load 4", "advise --load 4"]);
}

#[test]
fn growth() {
    transcript("growth", &["report --fail-within 90d", "plan --at 120d", "advise --at 180d"]);
}

#[test]
fn policies() {
    let allowing = "plan --policy policies --allow policy.small:topic.refunds --format github";
    transcript("policies", &["plan --policy policies", allowing]);
}

#[test]
fn beside_terraform() {
    transcript("beside-terraform", &["plan --terraform tfplan.json"]);
}

#[test]
fn stack() {
    transcript("stack", &["plan --cloudformation template.yaml --deployed deployed.yaml"]);
}

#[test]
fn adopt() {
    let import = "import cluster.json topics.json describe.txt log-dirs.txt esms.json --generate-config main.hcl";
    let repo = transcript("adopt", &[import, "plan --detailed-exitcode"]);
    assert_snapshot("examples/adopt.hcl", &repo.read("main.hcl"));
}

#[test]
fn every_example_is_run() {
    for entry in fs::read_dir(in_project("examples")).unwrap() {
        let entry = entry.unwrap();
        if entry.path().is_dir() {
            let snapshot = format!("tests/snapshots/examples/{}.txt", entry.file_name().display());
            assert!(in_project(&snapshot).exists(), "there is no {snapshot}");
        }
    }
}
