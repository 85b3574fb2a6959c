//! What becomes of records. A judge that knows nothing of the rules sends a few through random changes.

use proptest::prelude::*;
use proptest::{option, sample};
use serde_json::Value;

use crate::support::*;

const DAY: i64 = 86_400_000;

/// Some configs, as a topic or a cluster's defaults set them.
#[derive(Clone, Copy, Debug)]
struct Configs {
    days: Option<i64>,
    kept_bytes: Option<i64>,
    cleanup: Option<&'static str>,
    largest: Option<i64>,
}

#[derive(Clone, Copy, Debug)]
struct World {
    defaults: Configs,
    topic: Configs,
    is_enabled: bool,
    reserved: Option<u32>,
    /// The key of the event that its one filter looks under.
    filter: Option<&'static str>,
    retries: Option<u32>,
    has_destination: bool,
}

prop_compose! {
    fn configs()(
        days in option::weighted(0.4, sample::select(&[-1_i64, 1, 7, 30])),
        kept_bytes in option::weighted(0.2, sample::select(&[-1_i64, 1 << 30, 1 << 31])),
        cleanup in option::weighted(0.3, sample::select(&["delete", "compact", "compact,delete"])),
        largest in option::weighted(0.3, sample::select(&[50_000_i64, 500_000, 2_000_000])),
    ) -> Configs {
        Configs { days, kept_bytes, cleanup, largest }
    }
}

prop_compose! {
    fn worlds()(
        defaults in configs(),
        topic in configs(),
        is_enabled in prop::bool::weighted(0.85),
        reserved in option::weighted(0.3, sample::select(&[0_u32, 50])),
        filter in option::weighted(0.3, sample::select(&["value", "body"])),
        retries in option::weighted(0.3, Just(3_u32)),
        has_destination: bool,
    ) -> World {
        World { defaults, topic, is_enabled, reserved, filter, retries, has_destination }
    }
}

impl Configs {
    fn hcl(self) -> String {
        let millis = self.days.map(|days| if days < 0 { days } else { days * DAY });
        let numbers =
            [("retention.ms", millis), ("retention.bytes", self.kept_bytes), ("max.message.bytes", self.largest)];
        let mut entries: Vec<String> =
            numbers.iter().filter_map(|(key, value)| Some(format!("\"{key}\" = {}", (*value)?))).collect();
        entries.extend(self.cleanup.map(|policy| format!("\"cleanup.policy\" = \"{policy}\"")));
        format!("{{ {} }}", entries.join(", "))
    }
}

const RECORD_BYTES: i64 = 100_000;

/// A record in a partition's log.
#[derive(Clone, Copy)]
struct Stored {
    age_in_days: i64,
    bytes_after_it: i64,
    has_newer_of_its_key: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fate {
    Refused,
    Waiting,
    Throttled,
    FilteredOut,
    Processed,
}

impl World {
    fn hcl(self) -> String {
        let mut mapping = format!("enabled = {}; provisioned {{ max_pollers = 3 }}; ", self.is_enabled);
        mapping.extend(self.reserved.map(|count| format!("reserved_concurrency = {count}; ")));
        mapping.extend(self.filter.map(|key| format!("filters = [{{ {key} = {{ kind = [\"sale\"] }} }}]; ")));
        mapping.extend(self.retries.map(|count| format!("max_retries = {count}; ")));
        mapping.extend(self.has_destination.then_some("on_failure = \"arn:aws:s3:::failed\""));
        let traffic = format!("traffic {{\nproduce = \"1KB/s\"\nrecord_size = \"{RECORD_BYTES}B\"\n}}");
        msk(3, &format!("topic_defaults = {}", self.defaults.hcl()))
            + &topic("t", 3, &format!("configs = {}; {traffic}", self.topic.hcl()))
            + &esm("e", &mapping)
    }

    fn keeps(self, record: Stored) -> bool {
        let cleanup = self.topic.cleanup.or(self.defaults.cleanup).unwrap_or("delete");
        let days = self.topic.days.or(self.defaults.days).unwrap_or(7);
        let bytes = self.topic.kept_bytes.or(self.defaults.kept_bytes).unwrap_or(-1);
        let is_expired = (0..record.age_in_days).contains(&days) || (0..record.bytes_after_it).contains(&bytes);
        let is_deleted = cleanup.contains("delete") && is_expired;
        let is_compacted = cleanup.contains("compact") && record.has_newer_of_its_key;
        !is_deleted && !is_compacted
    }

    fn refuses_a_sale(self) -> bool {
        RECORD_BYTES > self.topic.largest.or(self.defaults.largest).unwrap_or(1_048_588)
    }

    /// Every way in which a new record of a sale fails to be processed.
    fn obstacles(self) -> Vec<Fate> {
        let obstacles = [
            (self.refuses_a_sale(), Fate::Refused),
            (!self.is_enabled, Fate::Waiting),
            (self.is_enabled && self.reserved == Some(0), Fate::Throttled),
            (self.is_enabled && self.filter == Some("body"), Fate::FilteredOut),
        ];
        let found: Vec<Fate> = obstacles.iter().filter(|(holds, _)| *holds).map(|&(_, fate)| fate).collect();
        if found.is_empty() { vec![Fate::Processed] } else { found }
    }

    fn drops_what_fails(self) -> bool {
        self.is_enabled && self.retries.is_some() && !self.has_destination
    }
}

fn log() -> impl Iterator<Item = Stored> {
    let at_age = |age_in_days| {
        [0, 3 << 29, 1 << 32].into_iter().flat_map(move |bytes_after_it| {
            [false, true].map(|has_newer_of_its_key| Stored { age_in_days, bytes_after_it, has_newer_of_its_key })
        })
    };
    [0, 3, 10, 90].into_iter().flat_map(at_age)
}

fn has_new(plan: &Value, code: &str, address: &str) -> bool {
    items(&plan["diagnostics"])
        .iter()
        .any(|it| it["code"] == code && it["address"] == address && it["existing"] == false)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_plan_says_what_a_judge_sees(before in worlds(), after in worlds()) {
        let plan = Repo::applied(&before.hcl()).plan(&after.hcl());
        let found = &plan["diagnostics"];

        let loses_records = log().any(|record| before.keeps(record) && !after.keeps(record));
        prop_assert_eq!(has_new(&plan, "data-loss", "topic.t"), loses_records, "{:#}", found);

        let begins = |fate| after.obstacles().contains(&fate) && !before.obstacles().contains(&fate);
        prop_assert_eq!(has_new(&plan, "flow-stops", "topic.t"), begins(Fate::Refused), "{:#}", found);
        let stops_reading = begins(Fate::Throttled) || begins(Fate::FilteredOut);
        prop_assert_eq!(has_new(&plan, "flow-stops", "esm.e"), stops_reading, "{:#}", found);
        let may_lose = begins(Fate::Waiting) || (after.drops_what_fails() && !before.drops_what_fails());
        prop_assert_eq!(has_new(&plan, "records-at-risk", "esm.e"), may_lose, "{:#}", found);
        prop_assert_eq!(plan["refused"] == true, loses_records || begins(Fate::Refused) || stops_reading, "{:#}", found);
    }
}

fn changed(old: &str, new: &str) -> Vec<String> {
    let estate = |configs| {
        self_managed(r#"bootstrap_servers = ["a:9092"]; brokers = { 1 = "a", 2 = "b", 3 = "c" }"#)
            + &topic("t", 6, &format!("configs = {{ {configs} }}"))
    };
    findings(&Repo::applied(&estate(old)).plan(&estate(new)))
}

#[test]
fn a_config_that_makes_a_loss_possible_is_a_warning() {
    let compact = r#""cleanup.policy" = "compact""#;
    for (old, new) in [
        ("", r#""unclean.leader.election.enable" = true"#),
        ("", r#""segment.ms" = 60000"#),
        ("", r#""max.message.bytes" = 500000"#),
        ("", r#""message.timestamp.before.max.ms" = 60000"#),
        (compact, &format!(r#"{compact}, "delete.retention.ms" = 1000"#)),
    ] {
        assert_eq!(changed(old, new), ["warning records-at-risk"], "{new}");
        assert_eq!(changed(new, old), [""; 0], "{old}");
    }
    assert_eq!(changed("", r#""segment.ms" = 3600000, "delete.retention.ms" = 1000"#), [""; 0]);
}

#[test]
fn defaults_that_are_first_written_down_are_no_change() {
    let estate = |defaults: &str| msk(3, defaults) + &topic("t", 3, "");
    let repo = Repo::applied(&estate(""));
    let plan = repo.plan(&estate(r#"topic_defaults = { "retention.ms" = 1000, "min.insync.replicas" = 3 }"#));
    assert_eq!((text(&plan["verdict"]), &finding(&plan, "min-isr")["existing"]), ("safe", &Value::Bool(true)));
}

#[test]
fn more_partitions_misplace_keys_only_where_those_matter() {
    for (name, configs, found) in [
        ("t", r#""cleanup.policy" = "compact""#, vec!["warning records-at-risk"]),
        ("app-store-changelog", r#""cleanup.policy" = "compact""#, vec!["warning topic-role"]),
        ("t", "", vec![]),
    ] {
        let estate = |count| msk(3, "") + &topic("t", count, &format!(r#"name = "{name}"; configs = {{ {configs} }}"#));
        assert_eq!(findings(&Repo::applied(&estate(3)).plan(&estate(6))), found, "{name}");
    }
}

#[test]
fn a_role_is_an_error_only_where_it_is_declared() {
    for (more, found) in [
        (r#"name = "connect-cluster-configs""#, vec!["warning topic-role"; 2]),
        (r#"role = "connect_offsets""#, vec!["error topic-role"]),
        (r#"name = "product-changelog"; role = "none""#, vec![]),
        (r#"name = "feature-configs""#, vec![]),
    ] {
        assert_eq!(findings(&Repo::empty().plan(&(msk(3, "") + &topic("t", 3, more)))), found, "{more}");
    }
}

#[test]
fn streams_purges_its_repartition_topics() {
    let estate = |name| {
        let unlimited =
            format!(r#"name = "{name}"; configs = {{ "retention.ms" = -1 }}; traffic {{ produce = "5MB/s" }}"#);
        msk(3, r#"disk_per_broker = "100GiB""#) + &topic("t", 3, &unlimited)
    };
    assert_eq!(findings(&Repo::empty().plan(&estate("app-by-account"))), ["error disk-full"]);
    assert_eq!(findings(&Repo::empty().plan(&estate("app-by-account-repartition"))), [""; 0]);
}

#[test]
fn a_segment_outlives_retention() {
    let quiet = topic("t", 120, r#"configs = { "retention.bytes" = 104857600 }; traffic { produce = "2MB/s" }"#);
    let plan = Repo::empty().plan(&(msk(3, "") + &quiet));
    let settled = number(&plan["clusters"]["cluster.c"]["after"]["brokers"][0]["disk_gib_settled"]);
    assert!((settled - 120.0 * (1.0 + 100.0 / 1_024.0)).abs() < 0.01, "{settled}");
}

#[test]
fn each_filter_is_judged_against_its_sources_event() {
    let on_kafka = |filters: &str| msk(3, "") + &topic("t", 3, "") + &esm("e", &format!("filters = [{filters}]"));
    let on_sqs = |filters: &str| {
        block(
            r#"esm "e""#,
            &format!(r#"function = "f"; queue = "arn:aws:sqs:us-east-1:123456789012:q"; filters = [{filters}]"#),
        )
    };
    for (estate, found) in [
        (on_kafka(r#"{ value = { kind = ["a"] } }, { partition = [1] }"#), vec![]),
        (on_kafka(r#"{ body = [{ exists = false }] }"#), vec![]),
        (on_kafka(r#"{ "$or" = [{ body = ["a"] }, { value = ["a"] }] }"#), vec![]),
        (on_kafka(r#"{ value = { kind = "a" } }"#), vec!["error invalid-value"]),
        (on_kafka(r#"{ topic = ["other"] }"#), vec!["error flow-stops"]),
        (on_kafka(r#"{ value = ["a"] }, { kind = ["a"] }"#), vec!["warning records-at-risk"]),
        (on_sqs(r#"{ body = { kind = ["a"] } }"#), vec!["warning records-at-risk"]),
        (on_sqs(r#"{ value = { kind = ["a"] } }"#), vec!["error flow-stops"]),
    ] {
        assert_eq!(findings(&Repo::empty().plan(&estate)), found, "{estate}");
    }
}

#[test]
fn a_queue_that_keeps_less_loses_what_is_waiting() {
    let reader = |kept| {
        block(
            r#"esm "e""#,
            &format!(r#"function = "f"; queue = "arn:aws:sqs:us-east-1:123456789012:q"; message_retention = "{kept}""#),
        )
    };
    let repo = Repo::applied(&reader("4d"));
    assert_eq!(findings(&repo.plan(&reader("1h"))), ["error data-loss"]);
    assert_eq!(findings(&repo.plan(&reader("14d"))), [""; 0]);
}

#[test]
fn show_says_who_sets_each_config() {
    let cluster = google(3, r#"topic_defaults = { "retention.ms" = 1000, "cleanup.policy" = "compact" }"#);
    let repo = Repo::applied(&(cluster + &topic("t", 1, r#"configs = { "cleanup.policy" = "delete" }"#)));
    let configs = &repo.json("show topic.t")["effective_configs"]["topic.t"];
    for (key, value, origin) in [
        ("cleanup.policy", "delete", "topic"),
        ("retention.ms", "1000", "cluster"),
        ("max.message.bytes", "10485760", "service"),
    ] {
        assert_eq!((text(&configs[key]["value"]), text(&configs[key]["origin"])), (value, origin));
    }
    repo.ok("show topic.t").says("retention.ms 1000 cluster");
}
