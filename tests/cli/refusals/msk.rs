//! MSK's versions, quotas and Express brokers.

use super::*;

const STANDARD: &str = "kafka.m5.large";
const EXPRESS: &str = "express.m7g.large";

fn running(instance_type: &str, version: &str, brokers: u32) -> String {
    msk(brokers, &format!(r#"kafka_version = "{version}""#)).replace(STANDARD, instance_type)
}

#[test]
fn express_fixes_some_settings() {
    let with_topic = |more: &str| findings_of(&(running(EXPRESS, "3.6.0", 6) + &topic("t", 6, more)));
    assert_eq!(
        with_topic(r#"configs = { "min.insync.replicas" = 2, "unclean.leader.election.enable" = "FALSE" }"#),
        NONE
    );
    assert_eq!(with_topic("replication_factor = 6"), ["error invalid-value"]);
    assert_eq!(with_topic(r#"configs = { "min.insync.replicas" = 1 }"#), ["error topic-config"]);
    assert_eq!(with_topic(r#"configs = { "unclean.leader.election.enable" = true }"#), ["error topic-config"]);
    assert_eq!(findings_of(&running(EXPRESS, "3.5.1", 3)), ["error invalid-value"]);
}

#[test]
fn the_way_to_kraft_starts_from_3_9() {
    for (from, to, expected) in [
        ("3.6.0", "3.9.x", &[][..]),
        ("3.9.x", "3.9.x.kraft", &[]),
        ("3.9.x", "4.0.x.kraft", &[]),
        ("3.7.x.kraft", "4.0.x.kraft", &[]),
        ("3.8.x", "3.8.x.kraft", &["error unsupported-change"]),
        ("3.6.0", "4.0.x", &["error unsupported-change"]),
        ("3.7.x.kraft", "3.9.x", &["warning unsupported-change"]),
    ] {
        assert_eq!(findings_of_change(&running(STANDARD, from, 3), &running(STANDARD, to, 3)), expected, "{from} {to}");
    }
}

#[test]
fn quotas_of_brokers() {
    for (version, most) in [("3.9.x", 30), ("3.9.x.kraft", 60)] {
        assert_eq!(findings_of(&running(STANDARD, version, most)), NONE);
        assert_eq!(findings_of(&running(STANDARD, version, most + 3)), ["warning quota"]);
    }
    let beside_sixty = |brokers, region: &str| {
        let other = msk(brokers, &format!(r#"region = "{region}""#)).replace(r#""c""#, r#""d""#);
        findings_of(&(msk(60, r#"region = "us-east-1""#) + &other))
    };
    assert_eq!(beside_sixty(30, "us-east-1"), NONE);
    assert_eq!(beside_sixty(33, "us-east-1"), ["warning quota"]);
    assert_eq!(beside_sixty(33, "eu-west-1"), NONE);
}

#[test]
fn too_many_replicas_block_smaller_brokers() {
    let shrinking_with = |partitions| {
        let of_type = |instance_type| running(instance_type, "3.9.x", 3) + &topic("t", partitions, "");
        let mut found = findings_of_change(&of_type("kafka.m5.2xlarge"), &of_type(STANDARD));
        found.retain(|found| found.ends_with("unsupported-change"));
        found
    };
    assert_eq!(shrinking_with(1_500), NONE);
    assert_eq!(shrinking_with(1_501), ["warning unsupported-change"]);
    assert_eq!(shrinking_with(3_001), ["error unsupported-change"]);
}

#[test]
fn standard_becomes_express_in_stages_and_by_hand() {
    let estate = |instance_type| running(instance_type, "3.9.x.kraft", 3) + &topic("t", 3, "");
    let repo = Repo::applied(&estate(STANDARD));
    let plan = repo.plan(&estate(EXPRESS));
    assert_eq!(findings(&plan), ["warning unsupported-change"]);
    repo.ok("plan").says("will double, from 3 to 6").says("staged upgrade in place");
    repo.fails("export script --out run --allow unsupported-change").says("which no script carries out");
    assert!(!repo.path("run").exists());
}

#[test]
fn the_upgrade_to_express_names_each_condition_that_fails() {
    let topics = topic("a", 3, "replication_factor = 2") + &topic("b", 3, r#"configs = { "segment.ms" = 60000 }"#);
    let repo = Repo::applied(&(msk(3, r#"kafka_version = "3.9.x"; tiered_storage = true"#) + &topics));
    let plan = repo.plan(&(running(EXPRESS, "3.9.x", 3) + &topics));
    assert_eq!(
        finding(&plan, "unsupported-change")["message"],
        "MSK is likely to refuse to go from Standard to Express: it runs Kafka 3.9.x, not 3.9.x.kraft; it has tiered \
         storage; the replication factor is not 3 in a; segment.ms is overridden in b"
    );
}

#[test]
fn versions_have_the_names_that_msk_gives_them() {
    for version in ["2.8.2.tiered", "3.6.0", "3.7.x", "3.9.x.kraft", "4.1.x.kraft"] {
        assert_eq!(findings_of(&running(STANDARD, version, 3)), NONE, "{version}");
    }
    for version in ["3.8.0", "3.6.x", "3.6.0.kraft", "3.0.0", "3.9", "3", "3.9.x.tiered"] {
        assert_eq!(findings_of(&running(STANDARD, version, 3)), ["error invalid-value"], "{version}");
    }
    assert_eq!(findings_of(&running(EXPRESS, "3.9.x", 3)), ["error invalid-value"]);
    assert_eq!(findings_of(&running(EXPRESS, "3.9.x.kraft", 3)), NONE);
}

fn with_config(cluster: &str, config: &str) -> String {
    format!("{cluster}{}", topic("t", 3, &format!("configs = {{ {config} }}")))
}

#[test]
fn express_manages_segments_and_compaction() {
    let with = |config| findings_of(&with_config(&running(EXPRESS, "3.8.x", 3), config));
    assert_eq!(with(r#""segment.bytes" = 1073741824"#), ["error topic-config"]);
    assert_eq!(with(r#""max.compaction.lag.ms" = 604799999"#), ["error topic-config"]);
    assert_eq!(with(r#""max.compaction.lag.ms" = 604800000"#), NONE);
}

#[test]
fn serverless_takes_few_configs() {
    let external = |locator: &str| block(r#"cluster "external" "c""#, locator);
    let arn =
        |cell: &str| external(&format!(r#"arn = "arn:aws:kafka:us-east-1:123456789012:cluster/my-s1/0b5c-{cell}""#));
    assert_eq!(findings_of(&with_config(&arn("4"), r#""min.insync.replicas" = 2"#)), NONE);
    for cluster in [
        arn("s2"),
        external(r#"bootstrap_servers = ["boot-a1.c1.kafka-serverless.us-east-1.amazonaws.com:9098"]"#),
        external(r#"bootstrap_servers = ["kafka.example.com:9098"]; serverless = true"#),
    ] {
        let with = |config| with_config(&cluster, config);
        assert_eq!(findings_of(&with(r#""retention.ms" = -1, "max.message.bytes" = 8388608"#)), NONE);
        assert_eq!(findings_of(&with(r#""min.insync.replicas" = 2"#)), ["error topic-config"]);
        assert_eq!(findings_of(&with(r#""max.message.bytes" = 8388609"#)), ["error topic-config"]);
        let both = with(r#""cleanup.policy" = "compact,delete""#);
        assert_eq!(findings_of_change(&both, &with(r#""cleanup.policy" = "compact""#)), ["error unsupported-change"]);
        assert_eq!(findings_of_change(&both, &with(r#""cleanup.policy" = "delete,compact""#)), NONE);
    }
}

#[test]
fn a_topic_gets_tiers_only_once() {
    let with = |config| with_config(&msk(3, "tiered_storage = true"), config);
    let on = with(r#""remote.storage.enable" = true"#);
    let given_up = with(r#""remote.storage.enable" = false, "remote.log.msk.disable.policy" = "Delete""#);
    assert_eq!(findings_of_change(&with(""), &on), NONE);
    assert_eq!(findings_of_change(&given_up, &on), ["error topic-config"]);
    assert_eq!(findings_of_change(&with(r#""remote.storage.enable" = false"#), &on), ["warning topic-config"]);
    assert_eq!(
        findings_of(&with(r#""remote.storage.enable" = true, "retention.ms" = 86400000"#)),
        ["warning topic-config"]
    );
}

#[test]
fn each_type_has_its_own_most_throughput() {
    let provisioned = |instance_type, rate: &str, gib: u32| {
        let settings = format!(r#"provisioned_throughput = "{rate}"; disk_per_broker = "{gib}GiB""#);
        findings_of(&msk(3, &settings).replace(STANDARD, instance_type))
    };
    for (instance_type, most) in [("kafka.m7g.2xlarge", 312), ("kafka.m5.4xlarge", 593), ("kafka.m5.8xlarge", 850)] {
        for unit in ["MB/s", "MiB/s"] {
            assert_eq!(provisioned(instance_type, &format!("{most}{unit}"), 10), NONE);
            assert_eq!(provisioned(instance_type, &format!("{}{unit}", most + 1), 10), ["error invalid-value"]);
        }
    }
    assert_eq!(provisioned("kafka.m5.4xlarge", "250MB/s", 9), ["error invalid-value"]);
}
