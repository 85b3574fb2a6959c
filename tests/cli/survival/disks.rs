//! What disks hold, and what a change of retention deletes.

use super::*;

const DISK: &str = r#"disk_per_broker = "1000GiB"; "#;

fn sized(hcl: &str, gib: u64) -> Repo {
    let repo = Repo::applied(hcl);
    import_sizes(&repo, gib);
    repo
}

#[test]
fn imported_data_that_cannot_fit_is_an_error() {
    let repo = sized(&(msk(6, DISK) + &topic("t", 10, "")), 140);
    let plan = repo.plan(&(msk(3, DISK) + &topic("t", 10, "")));
    assert_eq!(errors(&plan), ["error disk-full"]);
    assert_each_broker(&plan, "disk_gib", 1_400.0);
    assert_snapshot("survival/shrink.txt", &repo.fails("plan").text());
    repo.ok("plan --allow disk-full");

    let disk = format!(r#"disk_per_broker = "{}GiB""#, finding(&plan, "disk-full")["suggestion"]["disk_gib"]);
    assert!(!has_disk_warning(&repo.plan(&(msk(3, &disk) + &topic("t", 10, "")))));
    repo.ok("plan");
}

#[test]
fn it_is_only_a_warning_if_shorter_retention_makes_room() {
    let repo = sized(&(msk(6, DISK) + &topic("t", 10, "")), 140);
    assert!(has_disk_warning(&repo.plan(&(msk(3, DISK) + &topic("t", 10, &keeping_days(1))))));
}

#[test]
fn longer_retention_scales_the_imported_sizes_even_once_it_is_applied() {
    let repo = sized(&(msk(3, DISK) + &topic("t", 10, &keeping_days(5))), 30);
    let longer = msk(3, DISK) + &topic("t", 10, &keeping_days(20));
    assert_each_broker(&repo.plan(&longer), "disk_gib_settled", 1_200.0);
    // It gains 60 GiB a day, and has 550 to go.
    let run = repo.fails("plan").says("within ~9 days");
    assert_snapshot("survival/longer-retention.txt", &run.text());

    repo.apply(&longer);
    let plan = repo.json("plan");
    assert_each_broker(&plan, "disk_gib_settled", 1_200.0);
    assert_eq!(finding(&plan, "disk-full")["existing"], true);
}

#[test]
fn a_change_to_unlimited_retention_without_traffic_is_not_checked() {
    let repo = sized(&(msk(3, DISK) + &topic("t", 10, "")), 30);
    assert!(findings(&repo.plan(&(msk(3, DISK) + &topic("t", 10, r#"configs = { "retention.ms" = -1 }"#)))).is_empty());
    repo.ok("plan").says("was unlimited, the growth of topics without `traffic` or imported metrics: topic.t");
}

#[test]
fn traffic_settles_at_the_retention_that_is_on_the_disk() {
    let one_day = 1e6 * 86_400.0 / GIB as f64;
    // Each of the four replicas also holds a segment: 1 GiB, or 128 MiB on a tiered cluster.
    let tiered = r#""remote.storage.enable" = true, "local.retention.ms" = 86400000"#;
    for (cluster, configs, expected) in [
        (msk(3, ""), "", 7.0 * one_day + 4.0),
        (msk(3, r#"topic_defaults = { "retention.ms" = 172800000 }"#), "", 2.0 * one_day + 4.0),
        (msk(3, ""), r#""retention.bytes" = 1073741824"#, 4.0 + 4.0),
        (msk(3, "tiered_storage = true"), tiered, one_day + 0.5),
        (msk(3, "tiered_storage = true"), r#""local.retention.ms" = 86400000"#, 7.0 * one_day + 0.5),
        (msk(3, ""), r#""retention.ms" = 0, "segment.bytes" = 1073741824000"#, 7.0 * one_day),
        (google(3, ""), r#""retention.ms" = -1"#, 4.0 * 450.0 / 1_024.0),
    ] {
        let settings = format!("configs = {{ {configs} }}; {}", traffic(1.0, 1.0));
        assert_each_broker(&Repo::empty().plan(&(cluster + &topic("t", 4, &settings))), "disk_gib_settled", expected);
    }
}

#[test]
fn a_compacted_topic_keeps_its_imported_size() {
    let compacted = topic("t", 4, &format!(r#"configs = {{ "cleanup.policy" = "compact" }}; {}"#, traffic(9.0, 9.0)));
    let plan = sized(&(msk(3, DISK) + &compacted), 10).json("plan");
    assert_each_broker(&plan, "disk_gib_settled", 40.0);
}

#[test]
fn without_retention_it_warns_90_days_ahead() {
    let plan_at = |mb| {
        let settings = format!(r#"configs = {{ "retention.ms" = -1 }}; {}"#, traffic(mb, mb));
        Repo::empty().plan(&(msk(3, DISK) + &topic("t", 3, &settings)))
    };
    // 850 GiB in 90 days is 0.1174 MB/s.
    assert!(findings(&plan_at(0.117)).is_empty());
    let plan = plan_at(0.118);
    assert!(text(&finding(&plan, "disk-full")["message"]).ends_with("within ~90 days"));
    assert!(cluster(&plan)["after"]["brokers"][0]["disk_gib_settled"].is_null());
}

#[test]
fn the_plan_says_what_new_configs_delete() {
    for (before, after, expected) in [
        (
            r#""retention.ms" = 345600000"#,
            r#""retention.ms" = 86400000"#,
            "records older than 1 day are deleted: ~300 GiB",
        ),
        ("", r#""retention.bytes" = 10737418240"#, "records beyond 10 GiB in a partition are deleted: ~360 GiB"),
        (r#""cleanup.policy" = "compact""#, "", "records older than 7 days are deleted: up to ~400 GiB"),
        ("", r#""cleanup.policy" = "compact""#, "records with a newer one of the same key are deleted: up to ~400 GiB"),
    ] {
        let estate = |configs| msk(3, DISK) + &topic("t", 4, &format!("configs = {{ {configs} }}"));
        let plan = sized(&estate(before), 100).plan(&estate(after));
        assert_eq!(
            plan["irreversible"],
            json!([{ "address": "topic.t", "kind": "records_deleted", "message": expected }])
        );
    }
}

#[test]
fn nothing_is_deleted_by_longer_retention_or_by_describing_the_defaults() {
    let repo = Repo::applied(&(msk(3, "") + &topic("t", 4, "")));
    let described = msk(3, r#"topic_defaults = { "retention.ms" = 1000 }"#);
    for hcl in [msk(3, "") + &topic("t", 4, &keeping_days(8)), described + &topic("t", 4, "")] {
        assert_eq!(repo.plan(&hcl)["irreversible"], json!([]));
    }
}

#[test]
fn msk_refuses_storage_that_it_does_not_offer() {
    for (instance_type, settings, is_refused) in [
        ("kafka.m5.4xlarge", r#"provisioned_throughput = "250MB/s""#, false),
        ("kafka.m7g.8xlarge", r#"provisioned_throughput = "1000MiB/s""#, false),
        ("kafka.m5.4xlarge", r#"provisioned_throughput = "249MB/s""#, true),
        ("kafka.m5.4xlarge", r#"provisioned_throughput = "1100MB/s""#, true),
        ("kafka.m5.2xlarge", r#"provisioned_throughput = "250MB/s""#, true),
        ("express.m7g.4xlarge", r#"provisioned_throughput = "250MB/s""#, true),
        ("kafka.m5.large", r#"tiered_storage = true; kafka_version = "2.8.2.tiered""#, false),
        ("kafka.m5.large", r#"tiered_storage = true; kafka_version = "3.5.1""#, true),
        ("kafka.t3.small", "tiered_storage = true", true),
    ] {
        assert_eq!(Repo::empty().plan(&msk_of(instance_type, 3, settings))["refused"], is_refused, "{settings}");
    }
    let repo = Repo::applied(&msk(3, DISK));
    let plan = repo.plan(&msk(3, r#"disk_per_broker = "1009GiB""#));
    assert_eq!(finding(&plan, "invalid-value")["suggestion"]["disk_gib"], 1_010);
}

#[test]
fn kafka_refuses_remote_storage_with_compaction_or_more_local_retention() {
    for configs in [r#""cleanup.policy" = "compact""#, r#""retention.ms" = 1000, "local.retention.ms" = 1001"#] {
        let tiered = topic("t", 3, &format!(r#"configs = {{ "remote.storage.enable" = true, {configs} }}"#));
        assert_eq!(errors(&Repo::empty().plan(&(msk(3, "tiered_storage = true") + &tiered))), ["error topic-config"]);
    }
}
