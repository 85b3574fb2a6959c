//! Several clusters at once, their zones, and drift that is to be kept.

use serde_json::json;

use crate::support::*;

fn arn(kind: &str, name: &str) -> String {
    format!("arn:aws:kafka:us-east-1:123456789012:{kind}/{name}/1a-2")
}

fn description(name: &str) -> String {
    let nodes = json!({ "InstanceType": "kafka.m5.large", "ClientSubnets": ["subnet-b", "subnet-a"], "ZoneIds": ["use1-az4", "use1-az1"] });
    json!({ "ClusterInfo": { "ClusterArn": arn("cluster", name), "ClusterName": name, "NumberOfBrokerNodes": 2, "BrokerNodeGroupInfo": nodes } }).to_string()
}

fn listing(topic: &str, configs: &str) -> String {
    format!(
        "Topic: {topic}\tPartitionCount: 1\tReplicationFactor: 2\tConfigs: {configs}\n\
         \tTopic: {topic}\tPartition: 0\tLeader: 1\tReplicas: 1,2\tIsr: 1,2\n"
    )
}

#[test]
fn one_folder_holds_a_folder_for_each_cluster() {
    let repo = Repo::empty();
    repo.write("saved/first/cluster.json", description("events"));
    repo.write("saved/first/describe.txt", listing("orders", ""));
    repo.write("saved/logs.json", description("logs"));
    repo.write("saved/us/logs/describe.txt", listing("audit", ""));
    repo.ok("import saved --generate-config main.hcl");
    let topics = &repo.json("show")["topics"];
    assert_eq!(
        [&topics["topic.orders"]["cluster"], &topics["topic.audit"]["cluster"]],
        ["cluster.events", "cluster.logs"]
    );
    repo.ok("plan --detailed-exitcode");

    repo.write("saved/unknown/describe.txt", listing("stray", ""));
    repo.fails("import saved").says("which cluster");
}

#[test]
fn a_brokers_zone_is_that_of_its_subnet() {
    let node = |id: u32, subnet| json!({ "NodeARN": format!("{}/{id}", arn("broker", "events")), "BrokerNodeInfo": { "BrokerId": id, "ClientSubnet": subnet } });
    let repo = Repo::empty();
    repo.write("cluster.json", description("events"));
    repo.write("nodes.json", json!({ "NodeInfoList": [node(1, "subnet-a"), node(2, "subnet-b")] }).to_string());
    repo.ok("import cluster.json nodes.json");
    let brokers = &repo.json("show")["clusters"]["cluster.events"]["brokers"];
    assert_eq!([&brokers[0]["zone"], &brokers[1]["zone"]], ["use1-az1", "use1-az4"]);
    repo.ok("import nodes.json --detailed-exitcode");
}

#[test]
fn drift_comes_with_the_edit_that_keeps_it() {
    let brokers = r#"bootstrap_servers = ["kafka:9092"]; brokers = { 1 = "a", 2 = "b" }"#;
    let configs = "configs = {; \"retention.ms\" = 604800000; \"segment.ms\" = 3600000; }";
    let repo =
        Repo::applied(&(self_managed(brokers) + &topic("orders", 1, &format!("replication_factor = 1; {configs}"))));
    repo.write("describe.txt", listing("orders", "retention.ms=2592000000,segment.ms=3600000"));
    repo.ok("import describe.txt --dry-run")
        .says("7d -> 30d")
        .says("To keep it, edit the HCL")
        .says("+ replication_factor = 2");
    let report = repo.json("import describe.txt");
    assert_eq!(items(&report["keep"]).len(), 2);
    for edit in items(&report["keep"]) {
        repo.edit("main.hcl", text(&edit["before"]), text(&edit["after"]));
    }
    repo.ok("plan --detailed-exitcode");
}
