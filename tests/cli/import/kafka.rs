//! Internal topics, brokers and health, from Kafka's own tools.

use serde_json::{Value, json};

use super::{imported, listings};
use crate::support::*;

const SERVERS: &str = r#"bootstrap_servers = ["kafka.example.com:9092"]"#;

/// A topic with one partition, as `kafka-topics.sh --describe` prints it.
fn described(name: &str, replicas: &str) -> String {
    format!(
        "Topic: {name}\tPartitionCount: 1\tReplicationFactor: 3\tConfigs: \n\
         \tTopic: {name}\tPartition: 0\tLeader: 1\tReplicas: {replicas}\tIsr: {replicas}\n"
    )
}

fn import_topics(repo: &Repo, names: &[&str]) -> Run {
    repo.write("topics.txt", names.iter().map(|name| described(name, "1,2,3")).collect::<String>());
    repo.ok("import topics.txt")
}

fn internal_names(repo: &Repo) -> Vec<String> {
    imported(repo, "cluster.c")["internal_topics"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, _)| name.clone())
        .collect()
}

fn is_whole(repo: &Repo) -> bool {
    imported(repo, "cluster.c")["has_whole_listing"] == true
}

fn zones(repo: &Repo) -> Value {
    repo.read_json(STATE)["clusters"]["cluster.c"]["settings"]["brokers"].clone()
}

#[test]
fn internal_topics_are_recorded_with_their_cluster() {
    let repo = Repo::applied(&msk(3, ""));
    import_topics(&repo, &["t", "__transaction_state", "__consumer_offsets", "__amazon_msk_canary"])
        .says("1 topic that MSK keeps for itself");
    assert_eq!(internal_names(&repo), ["__consumer_offsets", "__transaction_state"]);
    assert_eq!(actions(&repo.plan(&(msk(3, "") + &topic("t", 1, "")))), [""; 0]);

    import_topics(&repo, &["t", "__consumer_offsets"]).says("no longer recorded: __transaction_state");
    import_topics(&repo, &["t"]);
    assert_eq!(internal_names(&repo), ["__consumer_offsets"]);
}

#[test]
fn a_topic_with_a_block_is_a_resource_whatever_its_name() {
    let blocks = msk(3, "") + &topic("beat", 1, r#"name = "__heartbeat""#);
    for repo in [Repo::applied(&blocks), Repo::with(&blocks)] {
        import_topics(&repo, &["__heartbeat", "__consumer_offsets"]);
        assert_eq!(internal_names(&repo), ["__consumer_offsets"]);
        assert_eq!(repo.json("show")["topics"].as_object().unwrap().len(), 1);
    }
}

#[test]
fn an_estimated_layout_of_an_internal_topic_follows_the_real_brokers() {
    let repo = Repo::copy_of("examples/adopt");
    repo.ok("import cluster.json topics.json");
    repo.edit("cluster.json", r#""nodeId": "12""#, r#""nodeId": "77""#);
    repo.ok("import cluster.json");
    let layout = imported(&repo, "cluster.events")["internal_topics"]["__remote_log_metadata"]["layout"].to_string();
    assert!(layout.contains("77") && !layout.contains("12"), "{layout}");
}

#[test]
fn a_description_is_whole_only_with_the_consumer_offsets() {
    let repo = Repo::applied(&(msk(3, "") + &topic("t", 1, "") + &esm("e", "")));
    import_topics(&repo, &["u", "__consumer_offsets"]).says("may not list all of its topics: it lacks t");
    import_topics(&repo, &["t", "u"]).says("it lacks __consumer_offsets");
    assert!(!is_whole(&repo));
    import_topics(&repo, &["t", "u", "__consumer_offsets"]);
    assert!(is_whole(&repo));

    let repo = Repo::applied(&msk(3, ""));
    import_topics(&repo, &["__consumer_offsets"]).says("it has only one");
    assert!(!is_whole(&repo));

    let repo = Repo::applied(&msk(3, ""));
    import_topics(&repo, &["t", "u"]).says("it lacks __consumer_offsets");
    assert!(!is_whole(&repo));
    repo.ok("import --complete topics.txt");
    assert!(is_whole(&repo));
}

fn kcat(query: &str, leader: i32, in_sync: &[u32]) -> String {
    let ids = |ids: &[u32]| -> Value { ids.iter().map(|id| json!({ "id": id })).collect() };
    let partition = json!({ "partition": 0, "leader": leader, "replicas": ids(&[1, 2]), "isrs": ids(in_sync) });
    json!({ "query": { "topic": query }, "brokers": [], "topics": [{ "topic": "t", "partitions": [partition] }] })
        .to_string()
}

#[test]
fn kcat_says_whether_it_is_whole_and_healthy() {
    let repo = Repo::applied(&msk(3, ""));
    repo.write("kcat.json", kcat("t", 1, &[1]));
    repo.ok("import kcat.json").says("1 partition is under-replicated, in t");
    assert!(!is_whole(&repo));
    repo.write("kcat.json", kcat("*", -1, &[1]));
    repo.ok("import kcat.json").says("1 partition is offline, in t");
    assert!(is_whole(&repo));
}

#[test]
fn a_cluster_that_a_mapping_adds_does_not_make_the_only_one_ambiguous() {
    let repo = listings();
    repo.write("main.hcl", block(r#"cluster "external" "c""#, SERVERS));
    repo.ok("import describe.txt esms.json");
    assert!(is_whole(&repo));
}

#[test]
fn plain_kcat_is_told_to_add_a_flag() {
    let repo = listings();
    repo.write("kcat.txt", "Metadata for all topics (from broker 1: kafka.example.com:9092/1):\n 3 brokers:\n");
    repo.fails("import kcat.txt").says("add -J");
}

#[test]
fn unhealthy() {
    let repo = listings();
    assert!(!repo.ok("import describe.txt configs.txt").err.contains("unhealthy"));
    repo.edit("describe.txt", "Isr: 1,2,3", "Isr: 1,2");
    repo.edit("describe.txt", "Leader: 2\tReplicas: 2,1,3", "Leader: none\tReplicas: 2,1,3");
    repo.edit("describe.txt", "1,3,2\tIsr: 1,3,2", "1,3,2,4\tIsr: 1,3,2\tAdding Replicas: 4\tRemoving Replicas: ");
    let run = repo.ok("import describe.txt").says("1 partition is being moved, in visits");
    assert_file("tests/codes/unhealthy.txt", &run.err);
}

#[test]
fn brokers_report_their_racks_and_one_that_is_down_is_kept() {
    let repo = listings();
    let racks = json!({ "1": "north", "2": "east", "3": "west" });
    repo.ok("import brokers.txt describe.txt");
    assert_eq!(zones(&repo), racks);

    // The block has no `brokers`, which doesn't remove them.
    repo.ok("apply --auto-approve --allow data-loss");
    assert_eq!(zones(&repo), racks);

    repo.write("up.txt", "k:9092 (id: 1 rack: null isFenced: false) -> (\nk:9093 (id: 2 rack: east) -> (\n");
    repo.ok("import up.txt").says("didn't answer: 3");
    assert_eq!(zones(&repo), racks);

    repo.write("cut.txt", repo.read("brokers.txt").trim_end().trim_end_matches(')'));
    repo.fails("import cut.txt").says("cut.txt is cut short");
}

#[test]
fn a_managed_cluster_takes_racks_only_from_all_of_its_brokers() {
    let repo = listings();
    repo.apply(&msk(6, ""));
    repo.ok("import brokers.txt").says("only 3 brokers of 6 answered");
    assert!(!repo.read(STATE).contains("north"));

    let repo = listings();
    repo.apply(&msk(3, ""));
    repo.ok("import brokers.txt");
    assert!(repo.read(STATE).contains("north"));
}

#[test]
fn a_half_made_change_imports() {
    let own = |more: &str| self_managed(&format!(r#"{SERVERS}; brokers = {{ 1 = "a", 2 = "b", 3 = "c"{more} }}"#));
    for (before, after, replicas) in [
        (own(""), own(r#", 4 = "a""#), [4, 2, 3]),
        (msk(3, ""), msk(6, ""), [4, 2, 3]),
        (google(3, ""), google(90, ""), [10, 11, 15]),
    ] {
        let repo = Repo::applied(&(before + &topic("t", 1, "")));
        let first = recorded_layout(&repo, "topic.t")[0].to_string();
        let moved = replicas.map(|id| id.to_string()).join(",");
        repo.write(
            "topics.txt",
            described("t", &moved) + &described("__consumer_offsets", first.trim_matches(['[', ']'])),
        );
        repo.fails("import topics.txt").says("the layouts name the broker");
        repo.write("main.hcl", after + &topic("t", 1, ""));
        repo.ok("import topics.txt");
        assert_eq!(recorded_layout(&repo, "topic.t"), json!([replicas]));
        repo.ok("plan");
    }
}
