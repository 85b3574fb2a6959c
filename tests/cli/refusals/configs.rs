//! Topic configs.

use std::collections::BTreeMap;

use super::*;

const VERDICTS: &str = include_str!("../../fixtures/config-verdicts.tsv");
const TIERED: &str = "tiered_storage = true";

fn configured(configs: &str) -> String {
    topic("t", 3, &format!("configs = {{ {configs} }}"))
}

#[test]
fn they_are_judged_as_a_real_broker_judged_them() {
    let verdicts: Vec<_> = VERDICTS.lines().skip(1).map(|line| line.split_once('\t').unwrap()).collect();
    let mut hcl = self_managed(r#"bootstrap_servers = ["kafka:9092"]"#);
    for (number, (_, configs)) in verdicts.iter().enumerate() {
        hcl += &topic(&format!("t{number}"), 1, &format!("configs = {configs}"));
    }
    let plan = Repo::empty().plan(&hcl);
    let about_configs = items(&plan["diagnostics"]).iter().filter(|found| found["code"] == "topic-config");
    let severities: BTreeMap<&str, &str> =
        about_configs.map(|found| (text(&found["address"]), text(&found["severity"]))).collect();
    for (number, &(verdict, configs)) in verdicts.iter().enumerate() {
        let ours = match severities.get(format!("topic.t{number}").as_str()) {
            None => "ok",
            Some(&"warning") => "unknown key",
            Some(_) => "refused",
        };
        assert_eq!(ours, verdict, "{configs}");
    }
}

#[test]
fn a_brokers_config_leads_to_the_topics() {
    for (key, help) in [
        ("log.retention.ms", "write `retention.ms` instead"),
        ("log.retention.hours", "write `retention.ms` instead, in milliseconds"),
        ("message.max.bytes", "write `max.message.bytes` instead"),
        ("num.partitions", "remove it, and set `partitions` on the topic"),
    ] {
        let plan = Repo::empty().plan(&(msk(3, "") + &configured(&format!(r#""{key}" = 1"#))));
        assert_eq!(findings(&plan), ["warning topic-config"]);
        assert_eq!(finding(&plan, "topic-config")["help"], help);
    }
}

#[test]
fn a_key_is_known_only_where_the_brokers_have_it() {
    let of_msk = configured(r#""remote.log.msk.disable.policy" = "Delete""#);
    assert_eq!(findings_of(&(msk(3, "") + &of_msk)), NONE);
    assert_eq!(findings_of(&(google(3, "") + &of_msk)), ["warning topic-config"]);

    let of_kafka_3 = configured(r#""message.format.version" = "2.8""#);
    assert_eq!(findings_of(&(msk(3, r#"kafka_version = "3.9.x""#) + &of_kafka_3)), NONE);
    assert_eq!(findings_of(&(msk(3, r#"kafka_version = "4.0.x.kraft""#) + &of_kafka_3)), ["warning topic-config"]);
}

#[test]
fn remote_storage_needs_a_cluster_with_tiers() {
    let remote = configured(r#""remote.storage.enable" = true"#);
    assert_eq!(findings_of(&(msk(3, TIERED) + &remote)), NONE);
    assert_eq!(findings_of(&(msk(3, "tiered_storage = false") + &remote)), ["error topic-config"]);
    assert_eq!(findings_of(&(msk(3, "") + &remote)), ["warning topic-config"]);
    assert_eq!(findings_of_change(&msk(3, TIERED), &msk(3, "tiered_storage = false")), ["warning unsupported-change"]);
}

#[test]
fn turning_remote_storage_off_deletes_what_is_not_local() {
    let estate = |more: &str| msk(3, TIERED) + &configured(&format!(r#""local.retention.ms" = 86400000, {more}"#));
    let repo = Repo::applied(&estate(r#""remote.storage.enable" = true"#));

    let without_consent = repo.plan(&estate(r#""remote.storage.enable" = false"#));
    assert!(text(&finding(&without_consent, "topic-config")["help"]).contains("remote.log.msk.disable.policy"));
    assert!(items(&without_consent["irreversible"]).is_empty());

    let plan = repo.plan(&estate(r#""remote.storage.enable" = false, "remote.log.msk.disable.policy" = "Delete""#));
    assert_eq!(findings(&plan), ["error data-loss"]);
    assert!(text(&plan["irreversible"][0]["message"]).contains("older than 1 day"), "{}", plan["irreversible"]);
}
