//! `import`

mod adoption;
mod clouds;
mod configs;
mod kafka;

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{Index, subsequence};
use proptest::{collection, option};
use serde_json::{Value, json};

use crate::support::*;

const FILES: [&str; 5] = ["cluster.json", "topics.json", "describe.txt", "log-dirs.txt", "esms.json"];

/// A self-managed cluster's block, and what the tools print about it, an MSK cluster and a Google one.
fn listings() -> Repo {
    Repo::copy_of("tests/fixtures/import")
}

fn listings_without_blocks() -> Repo {
    let repo = listings();
    std::fs::remove_file(repo.path("main.hcl")).unwrap();
    repo
}

fn imported(repo: &Repo, cluster: &str) -> Value {
    repo.read_json(STATE)["clusters"][cluster]["imported"].clone()
}

#[test]
fn the_order_of_the_files_does_not_matter_and_a_repeat_changes_nothing() {
    let forward = Repo::copy_of("examples/adopt");
    let backward = Repo::copy_of("examples/adopt");
    forward.ok(&format!("import {}", FILES.join(" ")));
    for _ in 0..2 {
        backward.ok(&format!("import {}", FILES.into_iter().rev().collect::<Vec<_>>().join(" ")));
        assert_eq!(forward.read(STATE), backward.read(STATE));
    }
}

#[test]
fn one_cut_file_fails_it_all() {
    for name in FILES {
        let repo = Repo::copy_of("examples/adopt");
        let whole = repo.read(name);
        repo.write(name, &whole[..whole.len() * 4 / 5]);
        let run = repo.fails(&format!("import {} --generate-config main.hcl", FILES.join(" ")));
        run.says(&format!("{name} is cut short"));
        assert!(!repo.path(STATE).exists() && !repo.path("main.hcl").exists());
    }
}

#[test]
fn an_unknown_starting_position_is_not_dropped() {
    let repo = Repo::copy_of("examples/adopt");
    repo.edit("esms.json", "LATEST", "EARLIEST");
    repo.fails("import esms.json").says("unknown StartingPosition");
}

#[test]
fn what_a_listing_lacks_is_named_and_kept() {
    let repo = Repo::copy_of("examples/adopt");
    repo.ok(&format!("import {} --generate-config main.hcl", FILES.join(" ")));
    repo.write("esms.json", r#"{"EventSourceMappings":[]}"#);
    repo.edit("describe.txt", "customers", "__customers");
    repo.ok("import esms.json describe.txt").says("missing from this listing: esm.billing, topic.customers");
    repo.ok("plan --detailed-exitcode");
}

#[test]
fn a_cluster_that_its_block_calls_external_loses_no_broker() {
    let repo = Repo::copy_of("examples/adopt");
    repo.ok("import esms.json --generate-config main.hcl");
    repo.ok("import cluster.json").says("its block says `external`");
    let plan = repo.ok("plan").says("someone else's from now on");
    assert!(!plan.out.contains("removed"), "{}", plan.out);
}

#[test]
fn a_state_that_could_not_be_read_back_is_not_written() {
    let repo = Repo::copy_of("examples/adopt");
    repo.edit("cluster.json", "\"30\"", "\"2147483647\"");
    repo.fails("import cluster.json --generate-config main.hcl").says("error: limit-exceeded");
    assert!(!repo.path(STATE).exists() && !repo.path("main.hcl").exists());
}

#[test]
fn generating_overwrites_nothing() {
    let mine = block("locals", "mine = true");
    let repo = Repo::copy_of("examples/adopt");
    repo.write("main.hcl", &mine);
    repo.fails("import cluster.json --generate-config main.hcl").says("can't create main.hcl");
    assert_eq!(repo.read("main.hcl"), mine);
    assert!(!repo.path(STATE).exists());
}

#[test]
fn imported_sizes_give_the_bytes_that_a_move_copies() {
    let repo = Repo::copy_of("examples/adopt");
    repo.ok(&format!("import {} --generate-config main.hcl", FILES.join(" ")));
    repo.edit("main.hcl", "= 30", "= 90");
    repo.ok("plan").says("GiB copied");
}

/// Partition 1 is always on brokers 2 and 3.
fn reassignment(first_replicas: [u32; 2]) -> String {
    let partitions = json!([
        { "topic": "t", "partition": 0, "replicas": first_replicas },
        { "topic": "t", "partition": 1, "replicas": [2, 3] },
    ]);
    format!(r#"{{"version":1,"partitions":{partitions}}}"#)
}

#[test]
fn kafkas_formats_give_one_layout() {
    let generated = format!(
        "Current partition replica assignment\n{}\n\nProposed partition reassignment configuration\n{}\n",
        reassignment([3, 1]),
        reassignment([1, 2])
    );
    let described_during_a_move = concat!(
        "[2026-03-01 09:00:00,000] WARN slow\n",
        "Topic:t PartitionCount:2 ReplicationFactor:2 Configs:\n",
        " Topic: t Partition: 0 Leader: 1 Replicas: 3,1,2 Isr: 1,2 Adding Replicas: 3 Removing Replicas: 2\n",
        " Topic: t Partition: 1 Leader: none Replicas: 2,3 Isr:\n",
    );
    let kcat = json!({
        "brokers": [{ "id": 1, "name": "k:9092" }],
        "topics": [{
            "topic": "t",
            "partitions": [
                { "partition": 1, "replicas": [{ "id": 2 }, { "id": 3 }] },
                { "partition": 0, "replicas": [{ "id": 3 }, { "id": 1 }] },
            ],
        }],
    });
    for listing in [reassignment([3, 1]), generated, described_during_a_move.to_owned(), kcat.to_string()] {
        let repo = Repo::applied(&(msk(3, "") + &topic("t", 2, "replication_factor = 2")));
        repo.write("listing", &listing);
        repo.ok("import listing");
        assert_eq!(recorded_layout(&repo, "topic.t"), json!([[3, 1], [2, 3]]), "{listing}");
    }
}

#[test]
fn a_page_of_a_listing_says_that_it_is_partial() {
    let repo = Repo::copy_of("examples/adopt");
    repo.edit("esms.json", r#""EventSourceMappings""#, r#""NextToken": "abc", "EventSourceMappings""#);
    repo.ok("import esms.json").says("esms.json is partial: it ends with a token for the next page");
}

const ARN: &str = "arn:aws:kafka:us-east-1:123456789012:cluster/shop/0000-1";

/// Each topic's partitions, and each of those its replicas.
type Layouts = BTreeMap<String, Vec<Vec<u32>>>;

#[derive(Clone, Debug)]
struct Mapping {
    topic: Index,
    max_pollers: Option<u32>,
    /// Text that HCL must escape.
    filter_word: String,
}

fn cluster_description(brokers: u32) -> Value {
    json!({
        "ClusterInfo": {
            "ClusterArn": ARN,
            "ClusterName": "shop",
            "NumberOfBrokerNodes": brokers,
            "BrokerNodeGroupInfo": {
                "ClientSubnets": ["subnet-0", "subnet-1", "subnet-2"],
                "InstanceType": "kafka.m5.large",
                "StorageInfo": { "EbsStorageInfo": { "VolumeSize": 100 } },
            },
        },
    })
}

fn node_listing(brokers: u32) -> Value {
    let mut nodes = Vec::new();
    for id in 1..=brokers {
        nodes.push(json!({
            "NodeARN": format!("{}/{id}", ARN.replace(":cluster/", ":broker/")),
            "BrokerNodeInfo": { "BrokerId": f64::from(id), "ClientSubnet": format!("subnet-{}", id % 3) },
        }));
    }
    json!({ "NodeInfoList": nodes })
}

fn layout_listing(topics: &Layouts) -> Value {
    let mut partitions = Vec::new();
    for (name, layout) in topics {
        for (number, replicas) in layout.iter().enumerate() {
            partitions.push(json!({ "topic": name, "partition": number, "replicas": replicas }));
        }
    }
    json!({ "version": 1, "partitions": partitions })
}

fn mapping_listing(mappings: &[Mapping], topics: &Layouts) -> Value {
    let names: Vec<&String> = topics.keys().collect();
    let mut listed = Vec::new();
    for (number, mapping) in mappings.iter().enumerate() {
        let pattern = json!({ "value": [mapping.filter_word] });
        let pollers = mapping.max_pollers.map(|most| json!({ "MinimumPollers": 1, "MaximumPollers": most }));
        listed.push(json!({
            "UUID": format!("uuid-{number}"),
            "EventSourceArn": ARN,
            "FunctionArn": format!("arn:aws:lambda:us-east-1:123456789012:function:f{number}"),
            "Topics": [mapping.topic.get(&names)],
            "StartingPosition": "LATEST",
            "BatchSize": 50,
            "State": "Enabled",
            "FilterCriteria": { "Filters": [{ "Pattern": pattern.to_string() }] },
            "ProvisionedPollerConfig": pollers,
        }));
    }
    json!({ "EventSourceMappings": listed })
}

fn layouts(brokers: u32) -> impl Strategy<Value = Layouts> {
    let layout = (1..=3_usize).prop_flat_map(move |factor| {
        let ids: Vec<u32> = (1..=brokers).collect();
        collection::vec(subsequence(ids, factor).prop_shuffle(), 1..9)
    });
    collection::btree_map("[a-b0-1][a-b.-]{0,3}", layout, 1..6)
}

fn brokers_and_layouts() -> impl Strategy<Value = (u32, Layouts)> {
    (1..=3_u32).prop_flat_map(|per_zone| (Just(per_zone * 3), layouts(per_zone * 3)))
}

prop_compose! {
    fn mappings()(
        topic in any::<Index>(),
        max_pollers in option::of(1..300_u32),
        filter_word in r#"[a"$%{}\\é\n]{0,8}"#,
    ) -> Mapping {
        Mapping { topic, max_pollers, filter_word }
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn import_generate_plan_is_empty(
        (brokers, topics) in brokers_and_layouts(),
        mappings in collection::vec(mappings(), 0..4),
    ) {
        let repo = Repo::empty();
        repo.write("cluster.json", cluster_description(brokers).to_string());
        repo.write("nodes.json", node_listing(brokers).to_string());
        repo.write("layout.json", layout_listing(&topics).to_string());
        repo.write("esms.json", mapping_listing(&mappings, &topics).to_string());
        repo.ok("import cluster.json nodes.json layout.json esms.json --generate-config main.hcl");
        repo.ok("plan --detailed-exitcode");
        prop_assert_eq!(repo.json("show")["topics"].as_object().unwrap().len(), topics.len());
    }
}
