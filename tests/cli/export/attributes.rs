//! A change of any attribute reaches the script, or is a manual step, or is local. None is recorded in silence.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use self::Outcome::{Local, Manual, Refused, Script};
use crate::support::*;

enum Outcome {
    /// The script has these words.
    Script(&'static str),
    /// The export refuses with these words.
    Refused(&'static str),
    /// There is a manual step, and no other.
    Manual,
    /// Only brokerplan reads it, so there is no step.
    Local,
}

/// An attribute's path within its block, its value before and after, and what the change gives.
type Case = (&'static str, &'static str, &'static str, Outcome);

/// The block whose attributes change.
struct Subject {
    /// Its JSON pointer in the schema.
    schema: &'static str,
    header: &'static str,
    /// What it needs besides, as paths and values.
    settings: &'static [(&'static str, &'static str)],
    /// The other blocks.
    neighbours: String,
}

/// These belong to the language.
const META_ARGUMENTS: [&str; 3] = ["count", "for_each", "ignore_changes"];

const OF_EVERY_RESOURCE: [Case; 3] = [
    ("owner", r#""a""#, r#""b""#, Local),
    ("lifecycle.allow", "[]", r#"["min-isr"]"#, Local),
    ("lifecycle.prevent_destroy", "false", "true", Local),
];
const TOPIC_DEFAULTS: Case = ("topic_defaults", "{}", r#"{ "retention.ms" = 86400000 }"#, Local);
const OF_REBALANCING: [Case; 3] = [
    ("balance_by", r#""count""#, r#""traffic""#, Local),
    ("rebalance_tolerance", "10", "5", Local),
    ("throttle", r#""10MB/s""#, r#""20MB/s""#, Local),
];
const OF_TRAFFIC: [Case; 4] = [
    ("traffic.produce", r#""1MB/s""#, r#""2MB/s""#, Local),
    ("traffic.consume", r#""1MB/s""#, r#""2MB/s""#, Local),
    ("traffic.record_size", r#""1KB""#, r#""2KB""#, Local),
    ("traffic.hot_partitions", "{}", "{ 0 = 0.5 }", Local),
];

/// The paths of a block's attributes, nested blocks included.
fn attribute_paths(block: &Value, prefix: &str) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    for (name, schema) in block["properties"].as_object().unwrap() {
        let inner = schema.get("items").unwrap_or(schema);
        if inner.get("properties").is_some() {
            paths.extend(attribute_paths(inner, &format!("{prefix}{name}.")));
        } else if !META_ARGUMENTS.contains(&name.as_str()) {
            paths.insert(format!("{prefix}{name}"));
        }
    }
    paths
}

fn nested_block(header: &str, settings: &BTreeMap<&str, &str>) -> String {
    let mut body = String::new();
    let mut inner: BTreeMap<&str, BTreeMap<&str, &str>> = BTreeMap::new();
    for (path, value) in settings {
        match path.split_once('.') {
            Some((name, rest)) => drop(inner.entry(name).or_default().insert(rest, value)),
            None => body += &format!("{path} = {value}\n"),
        }
    }
    for (name, settings) in &inner {
        body += &nested_block(name, settings);
    }
    format!("{header} {{\n{body}}}\n")
}

impl Subject {
    fn with(&self, path: &str, value: &str) -> String {
        let mut settings: BTreeMap<&str, &str> = self.settings.iter().copied().chain([(path, value)]).collect();
        if settings.get("consumption_mode") == Some(&r#""queue""#) {
            settings.remove("starting_position");
        }
        self.neighbours.clone() + &nested_block(self.header, &settings)
    }

    /// What is wrong with the outcome, if anything.
    fn fault(&self, (path, before, after, outcome): &Case) -> Option<String> {
        let repo = Repo::with(&self.with(path, before));
        let applied = repo.run("apply --auto-approve");
        let plan = repo.plan_allowing_harm(&self.with(path, after));
        if applied.code != 0 || plan["refused"] == true || plan["changes_state"] == false {
            return Some(format!("{path} is no valid change: {}{}", applied.err, plan["diagnostics"]));
        }
        let steps = items(&plan["steps"]);
        let is_right = match outcome {
            Local => steps.is_empty(),
            Manual => !steps.is_empty() && steps.iter().all(|step| step["kind"] == "manual"),
            Refused(words) => repo.run(&format!("export script --out run {ALLOWING_HARM}")).err.contains(words),
            Script(words) => {
                repo.run(&format!("export script --out run {ALLOWING_HARM}"));
                let script = std::fs::read_to_string(repo.path("run/apply.sh")).unwrap_or_default();
                script.split_once("\napply() {").is_some_and(|(_, steps)| steps.contains(words))
            }
        };
        if is_right { None } else { Some(format!("{path} gives {}", plan["steps"])) }
    }
}

/// The subjects are blocks of one kind. Together, their cases must cover its schema.
#[track_caller]
fn assert_all(subjects: &[(Subject, Vec<&Case>)]) {
    let schema = Repo::empty().ok("schema configuration").json();
    let mut untested = attribute_paths(&schema.pointer(subjects[0].0.schema).unwrap()["additionalProperties"], "");
    let mut faults = Vec::new();
    for (subject, cases) in subjects {
        for case in cases {
            untested.remove(case.0);
            faults.extend(subject.fault(case));
        }
    }
    assert!(untested.is_empty(), "say here what a change of each gives: {untested:?}");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn cases<'a>(lists: &[&'a [Case]]) -> Vec<&'a Case> {
    lists.iter().copied().flatten().collect()
}

#[test]
fn every_kind_of_block_has_a_test_here() {
    let schema = Repo::empty().ok("schema configuration").json();
    let names = |schema: &Value| schema["properties"].as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    assert_eq!(names(&schema), ["cluster", "esm", "pricing", "topic"]);
    assert_eq!(names(&schema["properties"]["cluster"]), ["external", "google", "msk", "self_managed"]);
}

#[test]
fn of_a_google_cluster() {
    let subject = Subject {
        schema: "/properties/cluster/properties/google",
        header: r#"cluster "google" "c""#,
        settings: &[
            ("project", r#""p""#),
            ("location", r#""us-central1""#),
            ("vcpu", "3"),
            ("rebalance", r#""manual""#),
        ],
        neighbours: String::new(),
    };
    let own = [
        ("name", r#""one""#, r#""two""#, Script("us-central1 two")),
        ("project", r#""one""#, r#""two""#, Script("use_google_cluster two")),
        ("location", r#""us-central1""#, r#""us-east1""#, Script("us-east1")),
        ("vcpu", "3", "6", Script("--cpu=6")),
        ("memory", r#""12GiB""#, r#""18GiB""#, Script("--memory=18GiB")),
        ("disk_per_broker", r#""100GiB""#, r#""200GiB""#, Script("--broker-disk=200GiB")),
        ("labels", "{}", r#"{ team = "data" }"#, Script("team=data")),
        ("rebalance", r#""manual""#, r#""auto""#, Script("--auto-rebalance")),
        (
            "subnets",
            r#"["projects/p/regions/us-central1/subnetworks/one"]"#,
            r#"["projects/p/regions/us-central1/subnetworks/two"]"#,
            Script("subnetworks/two"),
        ),
        (
            "kms_key",
            r#""projects/p/locations/us-central1/keyRings/r/cryptoKeys/one""#,
            r#""projects/p/locations/us-central1/keyRings/r/cryptoKeys/two""#,
            Script("--encryption-key="),
        ),
        ("zones", r#"["a", "b", "c"]"#, r#"["a", "b", "f"]"#, Manual),
        // It is sent with each change of size, and does nothing by itself.
        ("allow_broker_downscale", "false", "true", Local),
        TOPIC_DEFAULTS,
    ];
    assert_all(&[(subject, cases(&[&own, &OF_REBALANCING, &OF_EVERY_RESOURCE]))]);
}

#[test]
fn of_an_msk_cluster() {
    let subject = Subject {
        schema: "/properties/cluster/properties/msk",
        header: r#"cluster "msk" "c""#,
        settings: &[
            ("region", r#""eu-west-1""#),
            ("instance_type", r#""kafka.m5.4xlarge""#),
            ("brokers", "3"),
            ("disk_per_broker", r#""100GiB""#),
        ],
        neighbours: String::new(),
    };
    let own = [
        ("name", r#""one""#, r#""two""#, Script("--cluster-name=two")),
        ("region", r#""us-east-1""#, r#""eu-west-1""#, Script("region=eu-west-1")),
        ("instance_type", r#""kafka.m5.large""#, r#""kafka.m5.xlarge""#, Script("type=kafka.m5.xlarge")),
        ("brokers", "3", "6", Script("broker-nodes=6")),
        ("disk_per_broker", r#""100GiB""#, r#""200GiB""#, Script(r#""VolumeSizeGB":200"#)),
        ("disk_per_broker", "null", r#""200GiB""#, Script(r#""VolumeSizeGB":200"#)),
        ("provisioned_throughput", r#""250MB/s""#, r#""300MB/s""#, Script(r#""VolumeThroughput":300"#)),
        ("tiered_storage", "false", "true", Script("--storage-mode=TIERED")),
        ("kafka_version", r#""3.6.0""#, r#""3.8.x""#, Script("kafka-version=3.8.x")),
        ("zones", r#"["a", "b", "c"]"#, r#"["a", "b", "f"]"#, Refused("nothing else tells it from its successor")),
        ("subnets", r#"["s-1", "s-2", "s-3"]"#, r#"["s-1", "s-2", "s-4"]"#, Script(r#""s-4""#)),
        ("security_groups", r#"["sg-1"]"#, r#"["sg-2"]"#, Script(r#""sg-2""#)),
        ("arn", "null", r#""arn:aws:kafka:eu-west-1:123456789012:cluster/c/1""#, Manual),
        ("vpc", r#""vpc-1""#, r#""vpc-2""#, Manual),
        ("rebalance", r#""manual""#, r#""none""#, Local),
        TOPIC_DEFAULTS,
    ];
    let express = Subject {
        settings: &[("instance_type", r#""express.m7g.large""#), ("brokers", "3")],
        neighbours: String::new(),
        ..subject
    };
    let of_express = [("rebalance", r#""auto""#, r#""manual""#, Script("PAUSED"))];
    assert_all(&[(subject, cases(&[&own, &OF_REBALANCING, &OF_EVERY_RESOURCE])), (express, cases(&[&of_express]))]);
}

#[test]
fn of_a_self_managed_cluster() {
    let subject = Subject {
        schema: "/properties/cluster/properties/self_managed",
        header: r#"cluster "self_managed" "c""#,
        settings: &[("bootstrap_servers", r#"["one:9092"]"#), ("brokers", r#"{ 1 = "a" }"#)],
        neighbours: String::new(),
    };
    let own = [
        ("name", r#""one""#, r#""two""#, Manual),
        ("bootstrap_servers", r#"["one:9092"]"#, r#"["two:9092"]"#, Manual),
        ("brokers", r#"{ 1 = "a" }"#, r#"{ 1 = "a", 2 = "b" }"#, Manual),
        ("brokers", r#"{ 1 = "a" }"#, r#"{ 1 = "b" }"#, Manual),
        ("vpc", r#""vpc-1""#, r#""vpc-2""#, Manual),
        ("disk_per_broker", r#""1TiB""#, r#""2TiB""#, Local),
        ("throughput_per_broker", r#""100MB/s""#, r#""200MB/s""#, Local),
        ("rebalance", r#""manual""#, r#""none""#, Local),
        TOPIC_DEFAULTS,
    ];
    assert_all(&[(subject, cases(&[&own, &OF_REBALANCING, &OF_EVERY_RESOURCE]))]);
}

#[test]
fn of_an_external_cluster() {
    let subject = |settings| Subject {
        schema: "/properties/cluster/properties/external",
        header: r#"cluster "external" "c""#,
        settings,
        neighbours: String::new(),
    };
    // A block that names another cluster changes neither of the two.
    let identities = [
        (
            "arn",
            r#""arn:aws:kafka:eu-west-1:123456789012:cluster/c/1""#,
            r#""arn:aws:kafka:eu-west-1:123456789012:cluster/c/2""#,
            Local,
        ),
        (
            "resource_name",
            r#""projects/p/locations/us-east1/clusters/one""#,
            r#""projects/p/locations/us-east1/clusters/two""#,
            Local,
        ),
    ];
    let own = [
        ("name", r#""one""#, r#""two""#, Manual),
        ("bootstrap_servers", r#"["one:9092"]"#, r#"["two:9092"]"#, Manual),
        ("vpc", r#""vpc-1""#, r#""vpc-2""#, Manual),
        ("serverless", "false", "true", Manual),
        TOPIC_DEFAULTS,
    ];
    assert_all(&[
        (subject(&[]), cases(&[&identities])),
        (subject(&[("bootstrap_servers", r#"["one:9092"]"#)]), cases(&[&own, &OF_EVERY_RESOURCE])),
    ]);
}

fn two_clusters() -> String {
    let cluster = msk(3, r#"region = "eu-west-1""#);
    cluster.clone() + &cluster.replace(r#""c""#, r#""other""#)
}

#[test]
fn of_a_topic() {
    let subject = Subject {
        schema: "/properties/topic",
        header: r#"topic "t""#,
        settings: &[
            ("cluster", "cluster.c"),
            ("partitions", "3"),
            ("traffic.produce", r#""1MB/s""#),
            ("configs", r#"{ "retention.ms" = -1 }"#),
        ],
        neighbours: two_clusters(),
    };
    let own = [
        ("name", r#""one""#, r#""two""#, Script("create_topic two")),
        ("cluster", "cluster.c", "cluster.other", Script("connect_to_OTHER")),
        ("partitions", "3", "6", Script("add_partitions t 6")),
        ("replication_factor", "3", "2", Script("move_batch")),
        ("configs", "{}", r#"{ "compression.type" = "lz4" }"#, Script("compression.type=lz4")),
        ("assignment", "{ 0 = [1, 2, 3] }", "{ 0 = [3, 2, 1] }", Script("move_batch")),
        ("role", r#""none""#, r#""streams_repartition""#, Local),
    ];
    let on_google = Subject { neighbours: google(3, r#"project = "p""#), ..subject };
    let of_google = [
        ("replication_factor", "3", "2", Script("--replication-factor=2")),
        ("configs", r#"{ "compression.type" = "lz4" }"#, "{}", Script("set_configs t '' compression.type")),
    ];
    assert_all(&[(subject, cases(&[&own, &OF_TRAFFIC, &OF_EVERY_RESOURCE])), (on_google, cases(&[&of_google]))]);
}

#[test]
fn of_an_esm() {
    const SECRET: &str = r#""arn:aws:secretsmanager:eu-west-1:123456789012:secret:one""#;
    const OTHER_SECRET: &str = r#""arn:aws:secretsmanager:eu-west-1:123456789012:secret:two""#;
    const FUNCTION: &str = r#""arn:aws:lambda:eu-west-1:123456789012:function:f""#;
    const QUEUE: &str = r#""arn:aws:sqs:eu-west-1:123456789012:one""#;
    const OTHER_QUEUE: &str = r#""arn:aws:sqs:eu-west-1:123456789012:two""#;

    let subject = |settings| Subject {
        schema: "/properties/esm",
        header: r#"esm "e""#,
        settings,
        neighbours: two_clusters() + &self_managed(r#"bootstrap_servers = ["one:9092"]"#).replace(r#""c""#, r#""own""#),
    };
    let on_kafka = subject(&[
        ("function", FUNCTION),
        ("cluster", "cluster.own"),
        ("topic", r#""t""#),
        ("starting_position", r#""LATEST""#),
        ("provisioned.max_pollers", "5"),
        ("source_access.type", r#""SASL_SCRAM_512_AUTH""#),
        ("source_access.uri", SECRET),
        ("schema_registry.uri", r#""https://one.example.com""#),
        ("schema_registry.format", r#""JSON""#),
        ("schema_registry.validate", r#"["VALUE"]"#),
        ("schema_registry.access.type", r#""BASIC_AUTH""#),
        ("schema_registry.access.uri", SECRET),
        ("traffic.produce", r#""1MB/s""#),
    ]);
    let of_kafka = [
        ("function", r#""one""#, r#""two""#, Script("--function-name=two")),
        ("cluster", "cluster.c", "cluster.other", Script("find_msk_cluster other")),
        ("topic", r#""one""#, r#""two""#, Script(r#"["two"]"#)),
        ("starting_position", r#""LATEST""#, r#""TRIM_HORIZON""#, Script("--starting-position=TRIM_HORIZON")),
        ("consumer_group", r#""one""#, r#""two""#, Script(r#""ConsumerGroupId":"two""#)),
        ("enabled", "true", "false", Script("--no-enabled")),
        ("batch_size", "100", "7", Script("--batch-size=7")),
        ("batching_window", r#""1s""#, r#""7s""#, Script("window-in-seconds=7")),
        ("filters", "[]", r#"[{ value = ["two"] }]"#, Script("--filter-criteria")),
        ("on_failure", QUEUE, OTHER_QUEUE, Script(":two")),
        ("max_retries", "1", "7", Script("--maximum-retry-attempts=7")),
        ("max_record_age", r#""1h""#, r#""2h""#, Script("age-in-seconds=7200")),
        ("bisect_on_error", "false", "true", Script("--bisect-batch")),
        ("report_batch_item_failures", "false", "true", Script("ReportBatchItemFailures")),
        ("provisioned.min_pollers", "1", "2", Script(r#""MinimumPollers":2"#)),
        ("provisioned.max_pollers", "5", "7", Script(r#""MaximumPollers":7"#)),
        ("provisioned.group", r#""one""#, r#""two""#, Script(r#""PollerGroupName":"two""#)),
        ("source_access.type", r#""SASL_SCRAM_512_AUTH""#, r#""SASL_SCRAM_256_AUTH""#, Script("SCRAM_256")),
        ("source_access.uri", SECRET, OTHER_SECRET, Script("secret:two")),
        ("schema_registry.uri", r#""https://one.example.com""#, r#""https://two.example.com""#, Script("//two.")),
        ("schema_registry.format", r#""JSON""#, r#""SOURCE""#, Script(r#""SOURCE""#)),
        ("schema_registry.validate", r#"["VALUE"]"#, r#"["KEY"]"#, Script(r#""KEY""#)),
        ("schema_registry.access.type", r#""BASIC_AUTH""#, r#""CLIENT_CERTIFICATE_TLS_AUTH""#, Script("_TLS_AUTH")),
        ("schema_registry.access.uri", SECRET, OTHER_SECRET, Script("secret:two")),
        ("uuid", "null", r#""0000-1""#, Manual),
        ("vpc", r#""vpc-1""#, r#""vpc-2""#, Manual),
        ("duration", r#""10ms""#, r#""20ms""#, Local),
        ("reserved_concurrency", "10", "20", Local),
    ];
    let from_a_moment = subject(&[
        ("function", FUNCTION),
        ("cluster", "cluster.own"),
        ("topic", r#""t""#),
        ("starting_position", r#""AT_TIMESTAMP""#),
    ]);
    let of_a_moment =
        [("starting_timestamp", r#""2026-01-01T00:00:00Z""#, r#""2026-02-01T00:00:00Z""#, Script("2026-02-01"))];
    let provisioned = subject(&[
        ("function", FUNCTION),
        ("cluster", "cluster.own"),
        ("topic", r#""t""#),
        ("starting_position", r#""LATEST""#),
        ("provisioned.max_pollers", "5"),
    ]);
    let of_provisioned = [("consumption_mode", r#""stream""#, r#""queue""#, Script(r#""ConsumptionMode":"Queue""#))];
    let on_a_queue = subject(&[("function", FUNCTION), ("queue", QUEUE)]);
    let of_a_queue = [
        ("queue", QUEUE, OTHER_QUEUE, Script(":two")),
        ("maximum_concurrency", "5", "7", Script(r#""MaximumConcurrency":7"#)),
        ("function_timeout", r#""10s""#, r#""20s""#, Local),
        ("visibility_timeout", r#""30s""#, r#""60s""#, Local),
        ("message_retention", r#""1d""#, r#""2d""#, Local),
    ];
    assert_all(&[
        (on_kafka, cases(&[&of_kafka, &OF_TRAFFIC, &OF_EVERY_RESOURCE])),
        (from_a_moment, cases(&[&of_a_moment])),
        (provisioned, cases(&[&of_provisioned])),
        (on_a_queue, cases(&[&of_a_queue])),
    ]);
}
