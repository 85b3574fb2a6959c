//! A topic's own configs, and its cluster's defaults.

use serde_json::{Value, json};

use super::listings;
use crate::support::*;

fn own_configs(repo: &Repo) -> Value {
    let topics = repo.json("show")["topics"].clone();
    topics.as_object().unwrap().values().map(|topic| (text(&topic["name"]), topic["configs"].clone())).collect()
}

fn defaults(repo: &Repo) -> Value {
    repo.read_json(STATE)["clusters"]["cluster.c"]["settings"]["topic_defaults"].clone()
}

#[track_caller]
fn assert_told_apart(repo: &Repo) {
    let own = json!({
        "invoices": { "min.insync.replicas": "2" },
        "ledger": { "cleanup.policy": "compact,delete", "retention.ms": "-1" },
        "visits": {},
    });
    assert_eq!(own_configs(repo), own);
    assert_eq!(defaults(repo), json!({ "min.insync.replicas": "2", "retention.ms": "3600000" }));
}

#[test]
fn defaults_are_told_from_overrides_in_any_order() {
    let orders: [&[&str]; 5] = [
        &["describe.txt configs.txt"],
        &["both.txt"],
        &["describe.txt", "configs.txt"],
        &["configs.txt", "describe.txt"],
        &["configs.txt describe.txt", "describe.txt", "configs.txt"],
    ];
    for imports in orders {
        let repo = listings();
        repo.write("both.txt", repo.read("configs.txt") + &repo.read("describe.txt"));
        for files in imports {
            repo.ok(&format!("import --verbose {files}")).never_says("state-drift");
        }
        assert_told_apart(&repo);
    }
}

#[test]
fn colors_and_no_break_spaces_change_nothing() {
    let repo = listings();
    let pasted = repo.read("configs.txt").replace(' ', "\u{a0}").replace("Dynamic", "\x1b[1mDynamic\x1b[0m");
    repo.write("configs.txt", pasted);
    repo.ok("import describe.txt configs.txt");
    assert_told_apart(&repo);
}

#[test]
fn a_description_alone_says_that_it_cannot_tell() {
    let repo = listings();
    repo.ok("import describe.txt").says("may be the brokers' defaults: min.insync.replicas");
    assert_eq!(own_configs(&repo)["visits"], json!({ "min.insync.replicas": "2", "retention.ms": "3600000" }));
}

#[test]
fn a_later_description_tells_a_new_override_from_a_new_default() {
    let repo = listings();
    repo.ok("import describe.txt configs.txt");
    repo.write("describe.txt", repo.read("describe.txt").replace("3600000", "7200000"));
    repo.edit("describe.txt", "retention.ms=-1", "retention.ms=-1,segment.ms=1000");
    repo.ok("import describe.txt").says("taken for defaults: retention.ms");
    assert_eq!(defaults(&repo), json!({ "min.insync.replicas": "2", "retention.ms": "7200000" }));
    assert_eq!(own_configs(&repo)["visits"], json!({}));
    assert_eq!(own_configs(&repo)["ledger"]["segment.ms"], "1000");
}

#[test]
fn a_default_that_is_gone_from_the_brokers_is_forgotten() {
    let repo = listings();
    repo.ok("import describe.txt configs.txt");
    repo.write("describe.txt", repo.read("describe.txt").replace(",retention.ms=3600000", ""));
    repo.ok("import describe.txt configs.txt");
    assert_eq!(defaults(&repo), json!({ "min.insync.replicas": "2" }));
}

#[test]
fn all_configs_give_the_defaults_that_are_not_kafkas() {
    let repo = listings();
    let lines = [
        "All configs for topic visits are:",
        "  cleanup.policy=delete sensitive=false synonyms={DEFAULT_CONFIG:log.cleanup.policy=delete}",
        "  max.message.bytes=99 sensitive=false synonyms={DYNAMIC_TOPIC_CONFIG:max.message.bytes=99}",
        "  min.insync.replicas=2 sensitive=false synonyms={STATIC_BROKER_CONFIG:min.insync.replicas=2}",
        "  retention.ms=3600000 sensitive=false synonyms={}",
        "  segment.ms=604800000 sensitive=false synonyms={}",
        "  vendor.key=null sensitive=true synonyms={DYNAMIC_TOPIC_CONFIG:vendor.key=null}",
    ];
    repo.write("all.txt", lines.join("\n"));
    repo.ok("import all.txt").says("the partitions of these new topics are not known yet");
    assert_eq!(own_configs(&repo), json!({ "visits": { "max.message.bytes": "99" } }));
    assert_eq!(defaults(&repo), json!({ "min.insync.replicas": "2", "retention.ms": "3600000" }));
}

#[test]
fn kafkas_spelling_of_a_value_is_no_drift() {
    let repo = listings();
    let ledger = topic("ledger", 1, r#"configs = { "cleanup.policy" = "compact, delete", "retention.ms" = -1 }"#);
    repo.apply(&(repo.read("main.hcl") + &ledger));
    let report = repo.json("import describe.txt configs.txt");
    assert!(!findings(&report).contains(&"note state-drift".to_owned()), "{report:#}");
    repo.edit("configs.txt", "retention.ms=-1 ", "retention.ms=5 ");
    repo.ok("import configs.txt").says("configs.retention.ms unlimited -> 5ms");
}

#[test]
fn sizes_are_recorded_with_the_retention_in_force() {
    let repo = listings();
    let logs = json!([{ "partition": "visits-0", "size": 700 }, { "partition": "__consumer_offsets-1", "size": 900 }]);
    repo.write("sizes.json", json!({ "brokers": [{ "broker": 1, "logDirs": [{ "partitions": logs }] }] }).to_string());
    repo.ok("import describe.txt configs.txt sizes.json");
    let state = repo.read_json(STATE);
    assert!(state["topics"]["topic.visits"].to_string().contains("3600000"), "{state:#}");
    assert!(!state["topics"]["topic.invoices"].to_string().contains("3600000"), "{state:#}");
    assert!(state["clusters"]["cluster.c"]["imported"].to_string().contains("900"), "{state:#}");
    assert_eq!(repo.json("import describe.txt configs.txt sizes.json")["updated"], json!([]));
}

#[test]
fn other_files_of_configs_are_refused_with_the_cause() {
    let repo = listings();
    repo.write("of-brokers.txt", "Dynamic configs for broker 1 are:\n");
    repo.fails("import of-brokers.txt").says("describe with `--entity-type topics`");
    repo.write("cut.txt", &repo.read("configs.txt")[..70]);
    repo.fails("import cut.txt").says("cut.txt is cut short");
    repo.write("tail.txt", repo.read("configs.txt").split_once('\n').unwrap().1);
    repo.fails("import tail.txt").says("a config comes before any topic");
}
