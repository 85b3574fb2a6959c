//! `import` of metrics, and `simulate` on them.
//!
//! In every fixture, two brokers take 2, 6, 2, 2 and 2, 2, 4, 0 MB/s of the topic `t`: a peak of 8 and a mean of 5.

mod history;
mod lowering;
mod refresh;

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

const USAGE: &str = "brokerplan.usage.json";
const CLUSTER: &str = "msk/us-east-1/c";

fn unmeasured() -> Repo {
    let repo = Repo::copy_of("tests/fixtures/usage");
    fs::remove_file(repo.path(USAGE)).unwrap();
    repo
}

fn first_topic(repo: &Repo, cluster: &str) -> Value {
    repo.read_json(USAGE)["topics"][cluster][0].clone()
}

fn eight_and_five() -> Value {
    json!({ "peak": "8MB/s", "mean": "5MB/s" })
}

/// The fixture's series that `is_kept`, as an answer of their own.
fn write_prometheus(repo: &Repo, name: &str, is_kept: impl Fn(&str) -> bool) {
    let mut answer = repo.read_json("prometheus.json");
    answer["data"]["result"].as_array_mut().unwrap().retain(|series| is_kept(&series["metric"].to_string()));
    repo.write(name, answer.to_string());
}

#[test]
fn every_source_gives_the_peak_of_the_brokers_sum() {
    let google = "projects/shop/locations/us-central1/clusters/c";
    for (file, cluster) in
        [("prometheus.json", CLUSTER), ("cloudwatch.json", CLUSTER), ("cloud-monitoring.json", google)]
    {
        let repo = unmeasured();
        repo.ok(&format!("import {file}"));
        assert_eq!(first_topic(&repo, cluster)["produce"], eight_and_five(), "{file}");
        assert!(!repo.path(STATE).exists());
    }
}

#[test]
fn cloud_monitoring_gives_the_skew_of_partitions() {
    let repo = unmeasured();
    let mut answer = repo.read_json("cloud-monitoring.json");
    let bytes = answer["timeSeries"][0].clone();
    for (partition, records_per_point) in [(0, 8_000), (1, 1_000), (2, 1_000)] {
        let mut offsets = bytes.clone();
        offsets["metric"]["type"] = json!("managedkafka.googleapis.com/last_offset");
        offsets["resource"]["labels"]["partition_index"] = json!(partition.to_string());
        offsets["metricKind"] = json!("GAUGE");
        // The newest point comes first.
        for (point, number) in offsets["points"].as_array_mut().unwrap().iter_mut().rev().zip(1..) {
            point["value"] = json!({ "int64Value": (number * records_per_point).to_string() });
        }
        answer["timeSeries"].as_array_mut().unwrap().push(offsets);
    }
    repo.write("offsets.json", answer.to_string());
    repo.ok("import offsets.json");
    let topic = first_topic(&repo, "projects/shop/locations/us-central1/clusters/c");
    assert_eq!(topic["hot_partitions"], json!({ "0": 0.8 }));
}

#[test]
fn the_file_has_every_figure_and_counts_nothing_twice() {
    let repo = unmeasured();
    repo.write(
        "again.json",
        repo.read("prometheus.json").replace("\"topic\"", "\"prometheus_replica\": \"2\", \"topic\""),
    );
    let run = repo.ok("import prometheus.json cloudwatch.json again.json");
    assert_snapshot("usage/import.txt", &run.text());
    assert_file(&format!("tests/fixtures/usage/{USAGE}"), &repo.read(USAGE));
}

#[test]
fn separate_imports_add_up_to_one() {
    let whole = unmeasured();
    whole.ok("import prometheus.json");
    let repo = unmeasured();
    for metric in ["messagesin", "bytesin", "offset", "bytesout"] {
        write_prometheus(&repo, "part.json", |labels| labels.contains(metric));
        repo.ok("import part.json");
    }
    assert_eq!(repo.read(USAGE), whole.read(USAGE));

    repo.write("other.csv", "topic,produce\nu,1MB/s\n");
    repo.ok("import other.csv").says("unknown to the state and the configuration: u");
    assert_eq!(first_topic(&repo, CLUSTER), first_topic(&whole, CLUSTER));
}

#[test]
fn an_export_that_names_its_cluster_needs_nothing_else() {
    let repo = unmeasured();
    fs::remove_file(repo.path("main.hcl")).unwrap();
    repo.fails("import prometheus.json").says("doesn't say which cluster");
    repo.ok("import cloudwatch.json --usage other.json");
    assert_eq!(repo.read_json("other.json")["topics"]["msk/c"][0]["produce"], eight_and_five());
    assert!(!repo.path(USAGE).exists());
}

#[test]
fn among_several_clusters_a_flag_or_a_label_must_choose() {
    let repo = unmeasured();
    repo.write("more.hcl", msk(3, "").replace("\"c\"", "\"d\""));
    repo.fails("import prometheus.json").says("name it with --cluster");
    repo.ok("import prometheus.json --cluster d");
    assert_eq!(first_topic(&repo, "msk/d")["produce"], eight_and_five());

    repo.edit("prometheus.json", "\"instance\": \"a:9404\"", "\"cluster\": \"c\"");
    repo.edit("prometheus.json", "\"instance\": \"b:9404\"", "\"cluster\": \"elsewhere\"");
    write_prometheus(&repo, "two.json", |labels| labels.contains("bytesin"));
    repo.ok("import two.json").says("left out: \"elsewhere\"");
    assert_eq!(first_topic(&repo, CLUSTER)["produce"], json!({ "peak": "6MB/s", "mean": "3MB/s" }));
}

#[test]
fn a_spreadsheet_is_read_however_it_was_saved() {
    for sheet in [
        "topic,produce,record_size\nt,1250.5KB/s,400B\n",
        "\u{feff}sep=;\r\nWeek 9;;\r\n\r\nTopic;Produce;Record size\r\nt;1.250,5 KB/s;400 B\r\n;;\r\n",
        "Owner\tRecord Size (bytes)\tProduce (KB/s)\tTopic name\nweb\t400\t1,250.5\tt\n",
        "\"topic\",\"produce_mb_s\",\"record_size_bytes\"\n\"t\",\"1.2505E+00\",\"400\"\n",
        "Topic,Produce rates of March\ntopic,produce,record_size\nt,1250.5KB/s,400B\ntopic,produce,record_size\n",
        "| topic | produce | recordSize |\n|---|--:|--:|\n| t | 1250.5 KB/s | 0.4KB |\n",
    ] {
        let repo = unmeasured();
        repo.write("sheet.csv", sheet);
        repo.ok("import sheet.csv");
        let expected =
            json!({ "name": "t", "produce": { "peak": "1250500B/s", "mean": "1250500B/s" }, "record_size": "400B" });
        assert_eq!(first_topic(&repo, CLUSTER), expected, "{sheet}");
    }
}

#[test]
fn what_is_partial_is_said_to_be() {
    let repo = unmeasured();
    assert!(!repo.ok("import cloudwatch.json").text().contains("partial"));
    repo.edit("cloudwatch.json", "\"Complete\"", "\"PartialData\"");
    repo.ok("import cloudwatch.json").says("partial series");
    repo.edit("cloud-monitoring.json", "\"unit\"", "\"nextPageToken\": \"2\", \"unit\"");
    repo.ok("import cloud-monitoring.json").says("one page");
    write_prometheus(&repo, "some.json", |labels| !labels.contains("\"partition\":\"1\""));
    repo.ok("import some.json").says("only some partitions");
    assert_eq!(first_topic(&repo, CLUSTER)["hot_partitions"], Value::Null);
}

#[test]
fn one_useless_file_changes_nothing() {
    let repo = Repo::copy_of("tests/fixtures/usage");
    let before = repo.read(USAGE);
    let good = repo.read("prometheus.json");
    repo.write("describe.txt", "Topic: t\tPartitionCount: 1\tReplicationFactor: 1\tConfigs:\n\tTopic: t\tPartition: 0\tLeader: 1\tReplicas: 1\tIsr: 1\n");
    for (content, reason) in [
        (&good[..good.len() - 30], "cut short"),
        (&good.replace("__name__", "was"), "no metric name"),
        (&good.replace("\"topic\"", "\"other\""), "only totals"),
        (&good.replace("matrix", "vector"), "not a range of time"),
        (r#"{"status":"error","errorType":"timeout","error":"it took too long"}"#, "it took too long"),
        (r#"{"MetricDataResults":[{"Label":"BytesInPerSec"}]}"#, "labels don't say"),
        ("topic,produce\n**t**,1MB/s\n", "not a topic's name"),
        ("topic,produce\nt,7.5\n", "has no unit"),
        ("topic,produce\nt,7,5MB/s\n", "more cells"),
        ("topic;produce\nt;1.250MB/s\n", "thousands or a fraction"),
        ("topic,produce\nt,1MB/s\nt,2MB/s\n", "is in row 2 too"),
    ] {
        repo.write("bad", content);
        repo.fails("import topics.csv describe.txt bad").says(reason);
    }
    repo.ok("import topics.csv describe.txt --dry-run");
    repo.fails(&format!("import topics.csv describe.txt --usage {STATE}")).says("would overwrite");
    repo.fails("import topics.csv describe.txt --usage nowhere/usage.json").says("can't lock");
    assert_eq!(repo.read(USAGE), before);
    assert!(!repo.path(STATE).exists());

    let report = repo.json("import topics.csv describe.txt");
    assert_eq!(report["usage"]["topics"][CLUSTER][1]["produce"]["mean"], "7500KB/s");
    assert!(repo.path(STATE).exists());
}

#[test]
fn a_damaged_usage_file_is_named_and_kept() {
    for (old, new, reason) in [
        ("\"format_version\": 2", "\"format_version\": 3", "upgrade brokerplan"),
        ("\"peak\": \"8MB/s\"", "\"peak\": \"1MB/s\"", "a mean above its peak"),
        ("\"0\": 0.6", "\"0\": 1.6", "shares are negative, or add up"),
        ("  \"queues\"", "<<<<<<< HEAD\n  \"queues\"", "merge conflict"),
    ] {
        let repo = Repo::copy_of("tests/fixtures/usage");
        repo.edit(USAGE, old, new);
        let before = repo.read(USAGE);
        repo.fails("import topics.csv").says(reason);
        assert_eq!(repo.read(USAGE), before);
    }
}

#[test]
fn a_replay_takes_the_series_of_its_own_source() {
    let repo = unmeasured();
    let arrived = |line: &str| number(&repo.json(&format!("simulate {line}"))["on_demand"]["records_arrived"]);
    assert_eq!(arrived("e --traffic prometheus.json"), 20_000.0 * 240.0);
    assert_eq!(arrived("e --traffic cloudwatch.json --record-size 500B"), 10_000.0 * 240.0);
    assert_eq!(arrived("jobs --traffic cloudwatch.json"), 24_000.0);
    repo.fails("simulate jobs --traffic prometheus.json").says("no series of what is written to \"jobs\"");
}
