//! Brokers without a rack, Confluent's observers and constraints, and log directories.

use serde_json::{Value, json};

use crate::support::*;

const TWO_RACKS: &str = r#"1 = "east", 2 = "east", 3 = "east", 4 = "west", 5 = "west""#;

fn own_cluster(brokers: &str, more: &str) -> String {
    self_managed(&format!(r#"bootstrap_servers = ["k:9092"]; brokers = {{ {brokers} }}; {more}"#))
}

/// Imports `topic.t`, with two partitions on the same brokers.
fn import_layout(repo: &Repo, replicas: &str, rest_of_row: &str, configs: &str) -> Value {
    let factor = replicas.split(',').count();
    let row = |number| format!("\tTopic: t\tPartition: {number}\tLeader: 1\tReplicas: {replicas}\t{rest_of_row}\n");
    let header = format!("Topic: t\tPartitionCount: 2\tReplicationFactor: {factor}\tConfigs: {configs}\n");
    repo.write("describe.txt", header + &row(0) + &row(1));
    repo.json("import describe.txt")
}

#[test]
fn a_broker_without_a_rack_may_be_lost_with_any_zone() {
    let repo = Repo::with(&self_managed(r#"bootstrap_servers = ["k:9092"]"#));
    let broker = |(id, rack)| format!("k{id}:9092 (id: {id} rack: {rack}) -> (\n)\n");
    repo.write("racks.txt", [(1, "a"), (2, "b"), (3, "null")].map(broker).concat());
    repo.ok("import racks.txt");
    repo.write("t.hcl", topic("t", 3, r#"configs = { "min.insync.replicas" = 2 }"#));
    let plan = repo.json("plan");
    assert_eq!(findings(&plan), ["warning zone-loss"; 2]);
    let lost = plan["clusters"]["cluster.c"]["after"]["zone_loss"].as_object().unwrap();
    assert_eq!(lost.keys().collect::<Vec<_>>(), ["a", "b"]);
    assert_eq!(lost["a"]["unwritable"], 3);

    assert_eq!(findings(&repo.plan(&own_cluster(r#"1 = "a", 2 = "b", 3 = "c""#, ""))), [""; 0]);
}

fn constraints(version: u32, in_east: u32, in_west: u32, west_holds: &str) -> String {
    let group = |count, rack| json!({ "count": count, "constraints": { "rack": rack } });
    let mut all = json!({ "version": version, "replicas": [group(in_east, "east")], "observers": [] });
    all[west_holds].as_array_mut().unwrap().push(group(in_west, "west"));
    all.to_string()
}

fn constrained(partitions: u32, constraints: &str, more: &str) -> String {
    let configs = format!(r#""min.insync.replicas" = 2, "confluent.placement.constraints" = {}"#, json!(constraints));
    topic("t", partitions, &format!("configs = {{ {configs} }}; {more}"))
}

#[test]
fn an_observer_keeps_no_partition_writable_unless_it_is_promoted() {
    let plan = |version| {
        let topic = constrained(2, &constraints(version, 2, 1, "observers"), "");
        findings(&Repo::empty().plan(&(own_cluster(TWO_RACKS, "") + &topic)))
    };
    assert_eq!(plan(1), ["warning min-isr"]);
    assert_eq!(plan(2), ["warning zone-loss"]);
}

#[test]
fn an_observer_is_not_out_of_sync() {
    let repo = Repo::with(&own_cluster(TWO_RACKS, ""));
    let is_unhealthy = |row| findings(&import_layout(&repo, "1,2,4", row, "")).contains(&"warning unhealthy".into());
    assert!(!is_unhealthy("Isr: 1,2\tOffline: \tObservers: 4"));
    assert!(is_unhealthy("Isr: 1\tOffline: 2\tObservers: 4"));
}

#[test]
fn no_move_breaks_a_constraint() {
    let three_in_east = constraints(1, 3, 1, "replicas");
    let estate = |brokers: &str, partitions, more: &str| {
        own_cluster(brokers, "") + &constrained(partitions, &three_in_east, &format!("replication_factor = 4; {more}"))
    };
    let repo = Repo::with(&estate(TWO_RACKS, 2, ""));
    import_layout(&repo, "1,2,3,4", "Isr: 1,2,3,4", &format!("confluent.placement.constraints={three_in_east}"));
    // Without constraints, two replicas would go to each rack.
    repo.apply(&estate(TWO_RACKS, 4, ""));
    assert_eq!(recorded_layout(&repo, "topic.t"), json!([[1, 2, 3, 4], [1, 2, 3, 4], [3, 1, 2, 4], [1, 3, 2, 5]]));

    let refused = ["error invalid-assignment"];
    assert_eq!(errors(&repo.plan(&estate(&TWO_RACKS.replace(r#"3 = "east", "#, ""), 4, ""))), refused);
    assert_eq!(errors(&repo.plan(&estate(TWO_RACKS, 4, "assignment = { 0 = [1, 2, 4, 5] }"))), refused);
    assert_eq!(errors(&repo.plan(&estate(TWO_RACKS, 4, "").replace("factor = 4", "factor = 5"))), refused);

    repo.apply(&estate(&TWO_RACKS.replace("3 =", "6 ="), 4, ""));
    assert_eq!(recorded_layout(&repo, "topic.t")[0], json!([1, 2, 6, 4]));
}

#[test]
fn an_observer_is_left_to_confluents_tools() {
    let estate = |brokers: &str| own_cluster(brokers, "") + &constrained(2, &constraints(1, 2, 1, "observers"), "");
    let plan = Repo::applied(&estate(TWO_RACKS)).plan(&estate(&TWO_RACKS.replace("4 =", "6 =")));
    assert_eq!(errors(&plan), ["error invalid-assignment"]);
}

#[test]
fn one_log_directory_can_fill_alone() {
    let with_gib = |sizes: [u64; 2]| {
        let repo = Repo::with(
            &(own_cluster(r#"1 = "a", 2 = "b", 3 = "c""#, r#"disk_per_broker = "1000GiB""#) + &topic("t", 2, "")),
        );
        import_layout(&repo, "1,2,3", "Isr: 1,2,3", "");
        let directories = [0, 1].map(|number| {
            let log = json!({ "partition": format!("t-{number}"), "size": sizes[number] << 30 });
            json!({ "logDir": format!("/disk{number}"), "partitions": [log] })
        });
        repo.write(
            "sizes.json",
            json!({ "version": 1, "brokers": [{ "broker": 2, "logDirs": directories }] }).to_string(),
        );
        repo.ok("import sizes.json");
        repo.json("plan")
    };
    assert_eq!(findings(&with_gib([250, 240])), [""; 0]);
    let plan = with_gib([10, 480]);
    assert_eq!(findings(&plan), ["warning disk-full"]);
    assert!(text(&finding(&plan, "disk-full")["message"]).contains(r#""/disk1" of broker 2"#));
}
