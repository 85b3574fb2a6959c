//! `refresh` and `import --complete`, with shell scripts in place of the tools.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::json;

use crate::support::*;

const CLUSTER: &str = r#"bootstrap_servers = ["kafka.invalid:9092"]; brokers = { 1 = "a", 2 = "b", 3 = "c" }"#;
const BROKERS: &str = "k:1 (id: 1 rack: a) -> (\n)\nk:2 (id: 2 rack: b) -> (\n)\nk:3 (id: 3 rack: c) -> (\n)\n";
const ACCOUNT: &str = "111122223333";

fn install(repo: &Repo, tool: &str, code: &str) {
    let path = format!("bin/{tool}");
    fs::create_dir_all(repo.path("bin")).unwrap();
    repo.write(&path, format!("#!/bin/sh\n{code}\n"));
    fs::set_permissions(repo.path(&path), fs::Permissions::from_mode(0o755)).unwrap();
}

/// The stand-ins come first on the PATH.
fn with_tools(repo: &Repo, command: &mut Command) -> Run {
    let tools = repo.path("bin");
    Run::of(command.env("KAFKA_BIN", &tools).env("PATH", format!("{}:/usr/bin:/bin", tools.display())))
}

fn refresh(repo: &Repo, flags: &str) -> Run {
    with_tools(repo, &mut repo.command(&format!("refresh {flags}")))
}

/// Makes these the topics that exist. Each has one partition, and the given `retention.ms`.
fn set_topics(repo: &Repo, topics: &[(&str, u32)]) {
    let mut described = String::new();
    let mut configs = String::new();
    for (name, retention) in topics {
        described += &format!(
            "Topic: {name}\tPartitionCount: 1\tReplicationFactor: 3\tConfigs: retention.ms={retention}\n\
             \tTopic: {name}\tPartition: 0\tLeader: 1\tReplicas: 1,2,3\tIsr: 1,2,3\n"
        );
        configs += &format!(
            "Dynamic configs for topic {name} are:\n  retention.ms={retention} sensitive=false \
             synonyms={{DYNAMIC_TOPIC_CONFIG:retention.ms={retention}}}\n"
        );
    }
    repo.write("describe.txt", described);
    repo.write("configs.txt", configs);
}

/// The topics `t` and `audit` are declared, exist, and are recorded as they are.
fn in_step() -> Repo {
    let retention = r#"configs = { "retention.ms" = 1000 }"#;
    let repo = Repo::applied(&(self_managed(CLUSTER) + &topic("t", 1, retention) + &topic("audit", 1, retention)));
    install(&repo, "kafka-topics.sh", "cat describe.txt");
    install(&repo, "kafka-configs.sh", "cat configs.txt");
    install(&repo, "kafka-broker-api-versions.sh", "cat brokers.txt");
    install(&repo, "kafka-log-dirs.sh", "");
    repo.write("brokers.txt", BROKERS);
    set_topics(&repo, &[("t", 1000), ("audit", 1000)]);
    refresh(&repo, "--auto-approve").exits(0);
    repo
}

/// `t` has changed, `audit` is gone, and `theirs` is new.
fn drifted() -> Repo {
    let repo = in_step();
    set_topics(&repo, &[("t", 5000), ("theirs", 1000)]);
    repo
}

#[test]
fn without_drift_nothing_is_written() {
    let repo = in_step();
    let state = repo.read(STATE);
    refresh(&repo, "--auto-approve --detailed-exitcode").exits(0).says("No drift");
    assert_eq!(repo.read(STATE), state);
}

#[test]
fn drift_is_shown_and_recorded_only_once_approved() {
    let repo = drifted();
    let state = repo.read(STATE);
    assert_snapshot("refresh.txt", &refresh(&repo, "--dry-run --detailed-exitcode").exits(2).out);
    assert_snapshot("refresh.md", &refresh(&repo, "--dry-run --format markdown").exits(0).out);
    let report = refresh(&repo, "--dry-run --format json").json();
    assert_eq!(report["gone"], json!(["topic.audit"]));
    assert_eq!(report["observed"], json!(["topic.theirs"]));
    refresh(&repo, "").exits(1).says("error: not-approved");
    assert_eq!(repo.read(STATE), state);

    refresh(&repo, "--auto-approve").exits(0);
    let plan = repo.json("plan");
    let changed: Vec<_> =
        items(&plan["changes"]).iter().map(|it| (text(&it["address"]), text(&it["action"]))).collect();
    assert_eq!(changed, [("topic.audit", "create"), ("topic.t", "update")]);
}

#[test]
fn only_keeps_to_what_it_names() {
    let repo = drifted();
    let report = refresh(&repo, "--dry-run --format json --only topic.t").json();
    assert_eq!(report["changed"][0]["address"], "topic.t");
    assert_eq!(report["gone"], json!([]));
    assert_eq!(report["added"], json!([]));
    refresh(&repo, "--only topic.audti").exits(1).says("did you mean `topic.audit`");
}

#[test]
fn a_tool_that_prints_nothing_means_no_topics_but_an_empty_file_is_refused() {
    let repo = in_step();
    set_topics(&repo, &[]);
    assert_eq!(refresh(&repo, "--dry-run --format json").json()["gone"], json!(["topic.audit", "topic.t"]));
    repo.fails("import --complete describe.txt").says("describe.txt is empty");
}

#[test]
fn a_tool_that_fails_or_hangs_is_named_and_nothing_is_written() {
    let repo = drifted();
    let state = repo.read(STATE);
    install(&repo, "kafka-configs.sh", "echo 'Authentication failed' >&2; exit 1");
    let failed = refresh(&repo, "--auto-approve").exits(1);
    assert_file("tests/codes/tool-failed.txt", &failed.err[failed.err.find("error: ").unwrap()..]);

    install(&repo, "kafka-configs.sh", "exec sleep 600");
    refresh(&repo, "--auto-approve --timeout 1s").exits(1).says("timed out");
    assert_eq!(repo.read(STATE), state);
}

#[test]
fn a_mapping_is_gone_only_by_the_word_of_its_own_account() {
    let function = format!("arn:aws:lambda:us-east-1:{ACCOUNT}:function:jobs");
    let queue = format!("arn:aws:sqs:us-east-1:{ACCOUNT}:jobs");
    let repo = Repo::applied(&block(r#"esm "jobs""#, &format!(r#"function = "{function}"; queue = "{queue}""#)));
    let aws = r#"if [ "$1" = sts ]; then cat account.txt; else echo '{"EventSourceMappings": []}'; fi"#;
    install(&repo, "aws", aws);

    repo.write("account.txt", "999988887777");
    refresh(&repo, "--auto-approve").exits(1).says(&format!("account {ACCOUNT}"));
    repo.write("account.txt", ACCOUNT);
    assert_eq!(refresh(&repo, "--dry-run --format json").json()["gone"], json!(["esm.jobs"]));
}

#[test]
fn a_cluster_is_gone_only_if_its_cloud_says_not_found() {
    let repo = Repo::applied(&(google(3, r#"project = "shop""#) + &topic("t", 1, "")));
    install(&repo, "gcloud", "echo 'proxy: host not found' >&2; exit 1");
    refresh(&repo, "--auto-approve").exits(1).says("error: tool-failed");

    install(&repo, "gcloud", "echo 'ERROR: (gcloud.managed-kafka.clusters.describe) NOT_FOUND: none' >&2; exit 1");
    assert_eq!(refresh(&repo, "--dry-run --format json").json()["gone"], json!(["cluster.c", "topic.t"]));
}

#[test]
fn aws_says_not_found_in_one_way_whatever_its_settings() {
    let arn = format!("arn:aws:kafka:us-east-1:{ACCOUNT}:cluster/c/1");
    let repo = Repo::applied(&msk(3, &format!(r#"arn = "{arn}""#)));
    let aws = format!(
        r#"[ "$1" = sts ] && echo {ACCOUNT} && exit
[ "$1" = lambda ] && echo '{{"EventSourceMappings": []}}' && exit
[ "$AWS_CLI_ERROR_FORMAT" = legacy ] && echo 'An error occurred (NotFoundException)' >&2
exit 254"#
    );
    install(&repo, "aws", &aws);
    assert_eq!(refresh(&repo, "--dry-run --format json").json()["gone"], json!(["cluster.c"]));
    repo.write("read.sh", refresh(&repo, "--print").out);
    with_tools(&repo, repo.program("bash").args(["read.sh", "saved"])).exits(0);
}

#[test]
fn the_printed_script_and_import_come_to_the_same_as_a_refresh() {
    let repo = drifted();
    let script = refresh(&repo, "--print").exits(0).out;
    assert_snapshot("scripts/refresh.sh", &script);
    repo.write("read.sh", script);
    with_tools(&repo, repo.program("bash").args(["read.sh", "saved"])).exits(0);
    let imported = repo.json("import --complete --dry-run saved");
    let refreshed = refresh(&repo, "--dry-run --format json").json();
    for field in ["changed", "gone", "observed"] {
        assert_eq!(items(&imported[field]).len(), 1, "{imported:#}");
        assert_eq!(imported[field], refreshed[field]);
    }

    install(&repo, "kafka-log-dirs.sh", "exit 1");
    with_tools(&repo, repo.program("bash").args(["read.sh", "saved"])).exits(1);
    repo.fails("import --complete saved").says("half written");
}

#[test]
fn an_import_removes_only_when_complete_and_observes_only_when_asked() {
    let repo = drifted();
    let plain = repo.json("import --dry-run describe.txt");
    assert_eq!(plain["gone"], json!([]));
    assert_eq!(plain["without_block"], json!(["topic.theirs"]));

    let complete = repo.json("import --dry-run --complete --observe describe.txt");
    assert_eq!(complete["gone"], json!(["topic.audit"]));
    assert_eq!(complete["without_block"], json!([]));

    repo.write("page.json", r#"{"EventSourceMappings": [], "NextToken": "more"}"#);
    repo.fails("import --complete page.json").says("is partial");
}
