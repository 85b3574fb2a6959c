//! Utilisation against worked examples, and `--load`.

use super::*;

fn ring(produce_mb: f64, consume_mb: f64) -> String {
    topic("t", 3, &format!("{RING}; {}", traffic(produce_mb, consume_mb)))
}

#[test]
fn each_kind_of_broker_has_its_own_limit() {
    let own =
        r#"bootstrap_servers = ["k:9092"]; brokers = { 1 = "a", 2 = "b", 3 = "c" }; throughput_per_broker = "100MB/s""#;
    for (cluster, produce, consume, expected) in [
        // Each broker writes all that is produced, and sends a third of two copies and of what is consumed.
        (msk(3, ""), 45.0, 0.0, 45.0 / 81.0),
        (msk(3, ""), 15.0, 120.0, 50.0 / 96.0),
        (msk_of("kafka.t3.small", 3, ""), 6.0, 0.0, 6.0 / 16.0),
        (msk_of("kafka.m7g.4xlarge", 3, ""), 150.0, 0.0, 150.0 / 250.0),
        (msk_of("kafka.m7g.4xlarge", 3, r#"provisioned_throughput = "500MB/s""#), 150.0, 0.0, 150.0 / 500.0),
        (msk_of("kafka.m7g.4xlarge", 3, r#"provisioned_throughput = "900MB/s""#), 150.0, 0.0, 150.0 / 625.0),
        (msk_of("express.m7g.xlarge", 3, ""), 36.0, 36.0, 12.0 / 31.2),
        (msk_of("express.m7g.xlarge", 3, ""), 9.0, 120.0, 40.0 / 62.5),
        (self_managed(own), 30.0, 90.0, 50.0 / 100.0),
    ] {
        assert_each_broker(&Repo::empty().plan(&(cluster + &ring(produce, consume))), "utilization", expected);
    }
}

#[test]
fn an_overload_suggests_brokers_that_also_survive_a_zone() {
    for (instance_type, produce, expected) in [
        ("kafka.t3.small", 100.0, json!({ "instance_type": "kafka.m5.2xlarge" })),
        ("kafka.m5.8xlarge", 240.0, json!({ "provisioned_throughput_mb_s": 480 })),
        ("express.m7g.large", 42.0, json!({ "instance_type": "express.m7g.xlarge" })),
    ] {
        let repo = Repo::empty();
        let plan = repo.plan(&(msk_of(instance_type, 3, "") + &ring(produce, produce)));
        assert_eq!(findings(&plan), ["warning cluster-overloaded"]);
        assert_eq!(finding(&plan, "cluster-overloaded")["suggestion"], expected);

        let larger = match expected["instance_type"].as_str() {
            Some(larger) => msk_of(larger, 3, ""),
            None => msk_of(instance_type, 3, r#"provisioned_throughput = "480MB/s""#),
        };
        assert!(findings(&repo.plan(&(larger + &ring(produce, produce)))).is_empty());
    }
}

#[test]
fn curing_an_overload_is_not_blamed_for_the_zone_loss_that_it_hid() {
    let repo = Repo::applied(&(msk(3, "") + &ring(30.0, 300.0)));
    assert_eq!(findings(&repo.plan(&(msk(3, "") + &ring(30.0, 160.0)))), ["warning zone-loss"]);
    repo.ok("plan --fail-on warning");
}

#[test]
fn express_limits_each_partition() {
    let findings_at = |mb| findings(&Repo::empty().plan(&(msk_of("express.m7g.4xlarge", 3, "") + &ring(mb, mb))));
    assert!(findings_at(45.0).is_empty());
    assert_eq!(findings_at(46.0), ["warning hot-partition"]);
}

#[test]
fn more_load_makes_findings_new_and_changes_nothing() {
    let repo = Repo::applied(&(msk(3, "") + &ring(20.0, 20.0)));
    let plan = repo.json("plan --load 4");
    assert_each_broker(&plan, "utilization", 80.0 / 81.0);
    assert_eq!(finding(&plan, "cluster-overloaded")["existing"], false);
    assert_snapshot("survival/load.txt", &repo.ok("plan --load 4 --detailed-exitcode").text());

    repo.fails("plan --load 4 --out saved.plan").says("can't be saved");
    assert!(!repo.path("saved.plan").exists());
    for factor in ["0", "-1", "1001", "NaN", "''"] {
        repo.fails(&format!("plan --load {factor}")).says("write a number above 0");
    }
}

#[test]
fn a_full_batch_from_kafka_leaves_room_for_base64() {
    let traffic = block("traffic", r#"produce = "1MB/s"; record_size = "100KB""#);
    let plan = Repo::empty().plan(&(msk(3, "") + &topic("t", 1, &traffic) + &esm("e", r#"duration = "1s""#)));
    assert_eq!(plan["esms"]["esm.e"]["after"]["capacity_mb_s"], 4.5);
}

#[test]
fn a_mapping_whose_topic_is_deleted_has_no_capacity() {
    for mode in ["", "provisioned {}"] {
        let settings =
            r#"function = "f"; cluster = cluster.c; topic = "t"; starting_position = "LATEST"; duration = "1ms""#;
        let mapping = block(r#"esm "e""#, &format!("{settings}; {mode}; {}", block("traffic", r#"produce = "1MB/s""#)));
        let plan = Repo::applied(&(msk(3, "") + &topic("t", 2, "") + &mapping)).plan(&(msk(3, "") + &mapping));
        assert_eq!(plan["esms"]["esm.e"]["before"]["capacity_mb_s"], 10);
        assert!(plan["esms"]["esm.e"]["after"]["capacity_mb_s"].is_null(), "{mode}");
    }
}
