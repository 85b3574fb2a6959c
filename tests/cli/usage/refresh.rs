//! `refresh --metrics`, with shell scripts in place of `aws`, `gcloud` and `curl`.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::{CLUSTER, USAGE, eight_and_five, first_topic, unmeasured};
use crate::support::*;

const TOKEN: &str = "token-canary";
const GOOGLE_CLUSTER: &str = "projects/shop/locations/us-central1/clusters/c";

/// It finds no cluster by name, so the refresh leaves the state's as it is.
const AWS: &str = r#"case "$2" in
  get-caller-identity) echo 111122223333 ;;
  list-event-source-mappings) cat mappings.json ;;
  list-metrics) cat listing.json ;;
  get-metric-data) cat cloudwatch.json ;;
esac"#;

const GCLOUD: &str = r#"case "$1 $2" in
  "auth print-access-token") echo token-canary ;;
  "config get") echo http://monitoring.invalid/ ;;
  "managed-kafka clusters") cat cluster.json ;;
  "managed-kafka topics") echo '[]' ;;
esac"#;

const CURL: &str = r#"cat >> input.log
case "$*" in
  *byte_in_count*pageToken=a%2Bb) cat page-2.json ;;
  *byte_in_count*) cat page-1.json ;;
  *timeSeries*) echo '{}' ;;
  *query_range*) cat prometheus.json ;;
esac"#;

fn install(repo: &Repo, tool: &str, code: &str) {
    let path = format!("bin/{tool}");
    fs::create_dir_all(repo.path("bin")).unwrap();
    repo.write(&path, format!("#!/bin/sh\nprintf '%s\\n' \"$*\" >> {tool}.log\n{code}\n"));
    fs::set_permissions(repo.path(&path), fs::Permissions::from_mode(0o755)).unwrap();
}

/// Only the stand-ins are on the PATH.
fn refresh(repo: &Repo, flags: &str) -> Run {
    let mut command = repo.command(&format!("refresh --metrics 14d {flags}"));
    Run::of(command.env("PATH", repo.path("bin")))
}

fn with_tools(repo: Repo) -> Repo {
    for (tool, code) in [("aws", AWS), ("gcloud", GCLOUD), ("curl", CURL)] {
        install(&repo, tool, &format!("PATH=/usr/bin:/bin\n{code}"));
    }
    repo.ok("apply --auto-approve");
    repo
}

fn on_aws() -> Repo {
    let repo = unmeasured();
    let dimensions = [("Topic", "t"), ("Broker ID", "1"), ("Cluster Name", "c")]
        .map(|(name, value)| json!({ "Name": name, "Value": value }));
    let metric =
        |dimensions: &[_]| json!({ "Namespace": "AWS/Kafka", "MetricName": "BytesInPerSec", "Dimensions": dimensions });
    repo.write("listing.json", json!({ "Metrics": [metric(&dimensions), metric(&dimensions[1..])] }).to_string());
    let mapping = json!({
        "UUID": "1",
        "FunctionArn": "arn:aws:lambda:us-east-1:111122223333:function:e",
        "EventSourceArn": "arn:aws:sqs:us-east-1:111122223333:jobs",
        "BatchSize": 10,
        "State": "Enabled",
    });
    repo.write("mappings.json", json!({ "EventSourceMappings": [mapping] }).to_string());
    with_tools(repo)
}

fn on_google() -> Repo {
    let repo = unmeasured();
    repo.write("main.hcl", google(3, r#"project = "shop""#));
    let capacity = json!({ "vcpuCount": "3", "memoryBytes": (12_u64 << 30).to_string() });
    repo.write(
        "cluster.json",
        json!({ "name": GOOGLE_CLUSTER, "capacityConfig": capacity, "state": "ACTIVE" }).to_string(),
    );
    let series = &repo.read_json("cloud-monitoring.json")["timeSeries"];
    repo.write("page-1.json", json!({ "timeSeries": [series[0]], "nextPageToken": "a+b" }).to_string());
    repo.write("page-2.json", json!({ "timeSeries": [series[1]] }).to_string());
    with_tools(repo)
}

#[test]
fn cloudwatch_is_asked_for_topics_queues_and_functions() {
    let repo = on_aws();
    refresh(&repo, "--dry-run --format markdown").exits(0).says("Measured 1 topic, 1 queue, 1 function");
    refresh(&repo, "").exits(1);
    assert!(!repo.path(USAGE).exists());

    refresh(&repo, "--auto-approve").exits(0);
    assert_eq!(first_topic(&repo, CLUSTER)["produce"], eight_and_five());
    let asked = repo.read("aws.log");
    for label in ["BytesInPerSec c 1 t", "NumberOfMessagesSent jobs", "SentMessageSize jobs", "Duration e"] {
        assert!(asked.contains(&format!("\"Label\":\"{label}\"")), "{label}: {asked}");
    }
    assert!(asked.contains("list-metrics"));
    assert!(!asked.contains("\"BytesInPerSec c 1\""), "{asked}");
}

#[test]
fn beyond_two_weeks_it_also_asks_for_the_series_that_a_listing_leaves_out() {
    for (lookback, asks) in [("14d", false), ("30d", true)] {
        let repo = on_aws();
        Run::of(repo.command(&format!("refresh --dry-run --metrics {lookback}")).env("PATH", repo.path("bin")))
            .exits(0);
        assert_eq!(repo.read("aws.log").contains(r#""Label":"BytesInPerSec c 3 t""#), asks, "{lookback}");
    }
}

#[test]
fn prometheus_takes_the_place_of_the_clouds_for_topics() {
    let repo = on_aws();
    repo.write("cloudwatch.json", r#"{"MetricDataResults": []}"#);
    refresh(&repo, "--auto-approve --prometheus http://me:p%40ss@prometheus.invalid/").exits(0);
    assert_eq!(first_topic(&repo, CLUSTER)["produce"], eight_and_five());
    assert!(!repo.read("aws.log").contains("list-metrics"));
    assert!(repo.read("curl.log").contains("--url http://prometheus.invalid/api/v1/query_range?"));
    assert!(repo.read("input.log").contains("Authorization: Basic bWU6cEBzcw=="));
}

#[test]
fn cloud_monitoring_is_paged_through_with_a_token_that_is_never_shown() {
    let repo = on_google();
    let run = refresh(&repo, "--auto-approve").exits(0).never_says("one page");
    assert_eq!(first_topic(&repo, GOOGLE_CLUSTER)["produce"], eight_and_five());
    assert!(repo.read("curl.log").contains("--url http://monitoring.invalid/v3/projects/shop/timeSeries?"));
    assert!(repo.read("input.log").contains(&format!("Authorization: Bearer {TOKEN}")));
    for text in [run.text(), repo.read("curl.log"), repo.read(USAGE), repo.read(STATE)] {
        assert!(!text.contains(TOKEN), "{text}");
    }
}

#[test]
fn a_failing_tool_writes_nothing_and_leaks_nothing() {
    let repo = on_google();
    let state = repo.read(STATE);
    install(&repo, "curl", "echo \"403 for $(/bin/cat)\" >&2; exit 22");
    let run = refresh(&repo, "--auto-approve").exits(1).says("403 for Authorization");
    assert!(!run.text().contains(TOKEN), "{run:?}");
    assert_eq!(repo.read(STATE), state);
    assert!(!repo.path(USAGE).exists());
}
