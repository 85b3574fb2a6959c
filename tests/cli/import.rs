//! `import`

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::*;

const FILES: [&str; 5] = ["cluster.json", "topics.json", "describe.txt", "log-dirs.txt", "esms.json"];

#[test]
fn the_order_of_the_files_does_not_matter_and_a_repeat_changes_nothing() {
    let [forward, backward] = [(); 2].map(|()| Repo::copy_of("examples/adopt"));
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
        repo.write(name, &repo.read(name)[..repo.read(name).len() * 4 / 5]);
        repo.fails(&format!("import {} --generate-config main.hcl", FILES.join(" "))).says(name);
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
    repo.ok("import esms.json describe.txt")
        .says("in the listing: esm.billing")
        .says("in the listing: topic.customers");
    repo.ok("plan --detailed-exitcode");
}

#[test]
fn a_cluster_that_its_block_calls_external_loses_no_broker() {
    let repo = Repo::copy_of("examples/adopt");
    repo.ok("import esms.json --generate-config main.hcl");
    repo.ok("import cluster.json").says("its block says `external`");
    assert!(!repo.ok("plan").says("their history is forgotten").out.contains("removed"));
}

#[test]
fn a_state_that_could_not_be_read_back_is_not_written() {
    let repo = Repo::copy_of("examples/adopt");
    repo.edit("cluster.json", "\"30\"", "\"2147483647\"");
    repo.fails("import cluster.json --generate-config main.hcl");
    assert!(!repo.path(STATE).exists() && !repo.path("main.hcl").exists());
}

#[test]
fn generating_overwrites_nothing() {
    let repo = Repo::copy_of("examples/adopt");
    repo.write("main.hcl", "# mine\n");
    repo.fails("import cluster.json --generate-config main.hcl");
    assert!(repo.read("main.hcl") == "# mine\n" && !repo.path(STATE).exists());
}

#[test]
fn imported_sizes_give_the_bytes_that_a_move_copies() {
    let repo = Repo::copy_of("examples/adopt");
    repo.ok(&format!("import {} --generate-config main.hcl", FILES.join(" ")));
    repo.edit("main.hcl", "= 30", "= 90");
    repo.ok("plan").says("GiB copied");
}

#[test]
fn kafkas_formats_give_one_layout() {
    let reassignment = |first| {
        format!(
            r#"{{"version":1,"partitions":[{{"topic":"t","partition":0,"replicas":{first}}},{{"topic":"t","partition":1,"replicas":[2,3]}}]}}"#
        )
    };
    let kcat = |replicas: [u32; 2]| replicas.map(|id| json!({ "id": id }));
    for listing in [
        reassignment("[3,1]"),
        format!("Current partition replica assignment\n{}\n\nProposed partition reassignment configuration\n{}\n", reassignment("[3,1]"), reassignment("[1,2]")),
        "[2026-03-01 09:00:00,000] WARN slow\nTopic:t PartitionCount:2 ReplicationFactor:2 Configs:\n Topic: t Partition: 0 Leader: 1 Replicas: 3,1,2 Isr: 1,2 Adding Replicas: 3 Removing Replicas: 2\n Topic: t Partition: 1 Leader: none Replicas: 2,3 Isr:\n".into(),
        json!({ "brokers": [{ "id": 1, "name": "k:9092" }], "topics": [{ "topic": "t", "partitions": [{ "partition": 1, "replicas": kcat([2, 3]) }, { "partition": 0, "replicas": kcat([3, 1]) }] }] }).to_string(),
    ] {
        let repo = Repo::applied(&(msk(3, "") + &topic("t", 2, "replication_factor = 2")));
        repo.write("listing", &listing);
        repo.ok("import listing");
        assert_eq!(repo.json("show")["topics"]["topic.t"]["assignment"], json!([[3, 1], [2, 3]]), "{listing}");
    }
}

#[test]
fn a_page_of_a_listing_says_that_it_is_partial() {
    let repo = Repo::copy_of("examples/adopt");
    repo.edit("esms.json", r#""EventSourceMappings""#, r#""NextToken": "abc", "EventSourceMappings""#);
    repo.ok("import esms.json").says("partial");
}

const ARN: &str = "arn:aws:kafka:us-east-1:123456789012:cluster/shop/0000-1";

/// What AWS prints for a cluster with this many brokers in each of three zones.
pub fn msk_listings(per_zone: u32) -> [Value; 2] {
    let nodes = json!({ "ClientSubnets": ["subnet-0", "subnet-1", "subnet-2"], "InstanceType": "kafka.m5.large", "StorageInfo": { "EbsStorageInfo": { "VolumeSize": 100 } } });
    let cluster = json!({ "ClusterArn": ARN, "ClusterName": "shop", "BrokerNodeGroupInfo": nodes, "NumberOfBrokerNodes": per_zone * 3 });
    let node = |id: u32| json!({ "NodeARN": format!("{}/{id}", ARN.replace(":cluster/", ":broker/")), "BrokerNodeInfo": { "BrokerId": f64::from(id), "ClientSubnet": format!("subnet-{}", id % 3) } });
    [json!({ "ClusterInfo": cluster }), json!({ "NodeInfoList": (1..=per_zone * 3).map(node).collect::<Vec<_>>() })]
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn import_generate_plan_is_empty(
        (per_zone, topics) in (1..4_u32).prop_flat_map(|per_zone| {
            let replicas = move |factor| prop::sample::subsequence((1..=per_zone * 3).collect::<Vec<_>>(), factor).prop_shuffle();
            let layout = (1..=3_usize).prop_flat_map(move |factor| prop::collection::vec(replicas(factor), 1..9));
            (Just(per_zone), prop::collection::btree_map("[a-b0-1][a-b.-]{0,3}", layout, 1..6))
        }),
        mappings in prop::collection::vec((any::<prop::sample::Index>(), prop::option::of(1..300_u32), r#"[a"$%{}\\é\n]{0,8}"#), 0..4),
    ) {
        let partitions = topics.iter().flat_map(|(name, layout)| layout.iter().enumerate().map(move |(number, replicas)| json!({ "topic": name, "partition": number, "replicas": replicas })));
        let mappings = mappings.iter().enumerate().map(|(number, (topic, most, word))| json!({
            "UUID": format!("uuid-{number}"), "EventSourceArn": ARN, "StartingPosition": "LATEST", "BatchSize": 50, "State": "Enabled",
            "FunctionArn": format!("arn:aws:lambda:us-east-1:123456789012:function:f{number}"),
            "Topics": [topics.keys().nth(topic.index(topics.len()))],
            "FilterCriteria": { "Filters": [{ "Pattern": json!({ "value": [word] }).to_string() }] },
            "ProvisionedPollerConfig": most.map(|most| json!({ "MinimumPollers": 1, "MaximumPollers": most })),
        }));
        let rest = [json!({ "version": 1, "partitions": partitions.collect::<Vec<_>>() }), json!({ "EventSourceMappings": mappings.collect::<Vec<_>>() })];
        let repo = Repo::empty();
        msk_listings(per_zone).iter().chain(&rest).enumerate().for_each(|(name, listing)| repo.write(&name.to_string(), listing.to_string()));
        repo.ok("import 0 1 2 3 --generate-config main.hcl");
        repo.ok("plan --detailed-exitcode");
        prop_assert_eq!(repo.json("show")["topics"].as_object().unwrap().len(), topics.len());
    }
}
