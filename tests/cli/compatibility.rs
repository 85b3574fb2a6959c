//! Files of each released format, which every later version must open whole. Never regenerate these fixtures.

use serde_json::Value;

use crate::support::*;

/// Each has a state, the configuration that gave it, the next configuration, and its saved plan.
const FORMATS: [&str; 3] = ["format-1", "format-2", "format-3"];
/// Those that are migrated.
const EARLY_FORMATS: [&str; 2] = ["format-1", "format-2"];
const USAGE: &str = "brokerplan.usage.json";

/// The facts that today's formats spell differently, each with its folder.
const RESPELLINGS: [(&str, &str, &str); 4] = [
    (
        "format-1-adopted",
        r#""projects/partner/locations/us-central1/clusters/feeds""#,
        r#"{"project": "partner", "location": "us-central1", "name": "feeds"}"#,
    ),
    ("format-1-terraform", r#""(known after apply)""#, r#"{"withheld": "unknown"}"#),
    ("format-1-terraform", r#""(sensitive)""#, r#"{"withheld": "sensitive"}"#),
    ("format-2-imported", r#""team": "checkout""#, r#""team": "(secret sha256:89ce2e65d5889dec)""#),
];

/// A mapping that no fixture has. Importing it makes brokerplan write the state anew.
const STRANGER: &str = r#"{"EventSourceMappings": [{
    "UUID": "stranger", "State": "Enabled", "BatchSize": 10,
    "EventSourceArn": "arn:aws:sqs:eu-north-1:999999999999:stranger",
    "FunctionArn": "arn:aws:lambda:eu-north-1:999999999999:function:stranger"
}]}"#;

/// The folder and the name of each frozen file whose name ends so.
fn frozen_files(ending: &str) -> Vec<(String, String)> {
    let fixtures = in_project("tests/fixtures");
    let mut found = Vec::new();
    for path in files_under(&fixtures) {
        let path = path.strip_prefix(&fixtures).unwrap();
        let folder = path.parent().unwrap().to_str().unwrap();
        let name = path.file_name().unwrap().to_str().unwrap();
        if folder.starts_with("format-") && name.ends_with(ending) {
            found.push((folder.to_owned(), name.to_owned()));
        }
    }
    assert!(!found.is_empty());
    found
}

fn as_spelt_today(repo: &Repo, folder: &str, name: &str) -> Value {
    let mut text = repo.read(name);
    for (_, old, new) in RESPELLINGS.iter().filter(|respelling| respelling.0 == folder) {
        text = text.replace(old, new);
    }
    serde_json::from_str(&text).unwrap()
}

/// A state has its root before every address, where a saved plan has that only before other roots' addresses.
fn without_roots(state: &Value) -> Value {
    serde_json::from_str(&state.to_string().replace("\"Shipping/", "\"").replace("\"ledger/", "\"")).unwrap()
}

/// `read` may have more keys than `stored`, and a later version, but has each of its other values in the same place.
#[track_caller]
fn assert_has_all_of(stored: &Value, read: &Value, place: &str) {
    match (stored, read) {
        (Value::Object(fields), Value::Object(_)) => {
            for (key, value) in fields.iter().filter(|(key, _)| *key != "format_version") {
                assert_has_all_of(value, &read[key], &format!("{place}/{key}"));
            }
        }
        (Value::Array(stored), Value::Array(read)) if stored.len() == read.len() => {
            for (index, (stored, read)) in stored.iter().zip(read).enumerate() {
                assert_has_all_of(stored, read, &format!("{place}/{index}"));
            }
        }
        _ => assert_eq!(stored, read, "at {place}"),
    }
}

#[test]
fn every_fact_of_a_state_is_written_back() {
    for (folder, name) in frozen_files(STATE) {
        let repo = Repo::copy_of(&format!("tests/fixtures/{folder}"));
        let stored = as_spelt_today(&repo, &folder, &name);
        repo.write("stranger.json", STRANGER);
        repo.ok("import --observe stranger.json");
        let rewritten = repo.read_json(STATE);
        assert!(rewritten["esms"]["esm.stranger"].is_object());
        assert_has_all_of(&stored, &rewritten, &folder);
    }
}

#[test]
fn every_fact_of_a_saved_plan_is_shown_or_recorded() {
    for (folder, name) in frozen_files(".plan") {
        let repo = Repo::copy_of(&format!("tests/fixtures/{folder}"));
        let place = format!("{folder}/{name}");
        assert_has_all_of(&repo.read_json(&name)["plan"], &repo.json(&format!("show {name}")), &place);
        repo.ok(&format!("apply {name}"));
        let stored = without_roots(&as_spelt_today(&repo, &folder, &name)["after"]);
        assert_has_all_of(&stored, &without_roots(&repo.read_json(STATE)), &place);
    }
}

#[test]
fn every_fact_of_a_usage_file_is_written_back() {
    for folder in ["format-1-usage", "format-2-usage"] {
        let repo = Repo::copy_of(&format!("tests/fixtures/{folder}"));
        let stored = repo.read_json(USAGE);
        repo.write("main.hcl", google(3, r#"project = "stranger""#));
        repo.write("stranger.csv", "topic,produce\nstranger,1MB/s\n");
        repo.ok("import stranger.csv");
        let rewritten = repo.read_json(USAGE);
        assert!(rewritten["topics"]["projects/stranger/locations/us-central1/clusters/c"].is_array());
        assert_has_all_of(&stored, &rewritten, folder);
    }
}

#[test]
fn a_plan_uses_the_figures_of_each_usage_file() {
    for (folder, peak) in [("format-1-usage", 8.0), ("format-2-usage", 6.368)] {
        let plan = Repo::copy_of(&format!("tests/fixtures/{folder}")).json("plan");
        assert_eq!(plan["topics"]["topic.t"]["after"]["produce_mb_s"], peak, "{folder}");
    }
}

#[test]
fn a_stored_history_gives_a_forecast() {
    let report = Repo::copy_of("tests/fixtures/format-2-usage").ok("report");
    report.says("Forecast from 1 March 2026");
}

#[test]
fn a_state_still_matches_its_configuration() {
    for format in FORMATS {
        let repo = Repo::copy_of(&format!("tests/fixtures/{format}"));
        repo.write("main.hcl", repo.read("applied.txt"));
        repo.ok("plan --detailed-exitcode");
        assert_snapshot(&format!("{format}-state.txt"), &repo.ok("show --verbose").out);
    }
}

#[test]
fn a_saved_plan_is_shown_exported_and_applied() {
    for format in FORMATS {
        let repo = Repo::copy_of(&format!("tests/fixtures/{format}"));
        assert_eq!(actions(&repo.json("show saved.plan")), actions(&repo.json("plan")));
        repo.ok("export script --plan saved.plan --out run");
        repo.ok("apply saved.plan");
        repo.ok("plan --detailed-exitcode");
    }
}

/// Of each side of `cluster`: what is produced, what is consumed, and the load.
fn traffic(plan: &Value, cluster: &str) -> [[Option<f64>; 3]; 2] {
    let figures = ["produce_mb_s", "consume_mb_s", "load_mb_s"];
    ["before", "after"].map(|side| figures.map(|figure| plan["clusters"][cluster][side][figure].as_f64()))
}

#[test]
fn a_plan_that_was_saved_with_only_the_load_shows_its_traffic() {
    let repo = Repo::copy_of("tests/fixtures/format-1");
    let plan = repo.json("show saved.plan");
    assert_eq!(traffic(&plan, "cluster.events"), [[Some(4.0), Some(4.0), Some(15.0)]; 2]);
    assert_eq!(traffic(&plan, "cluster.ledger"), [[None; 3]; 2]);
    repo.ok("show saved.plan").says("4 MB/s in, 4 out").says("using ~2% -> ~1% of the cluster");
}

#[test]
fn that_traffic_follows_a_cluster_from_its_former_address() {
    let repo = Repo::copy_of("tests/fixtures/format-1");
    let mut file = repo.read_json("saved.plan");
    let before = file["before"].to_string().replace("cluster.events", "cluster.former").replace("4MB/s", "3MB/s");
    file["before"] = serde_json::from_str(&before).unwrap();
    let changes = file["plan"]["changes"].as_array_mut().unwrap();
    changes.iter_mut().find(|it| it["address"] == "cluster.events").unwrap()["previous_address"] =
        "cluster.former".into();
    repo.write("saved.plan", file.to_string());
    repo.ok("show saved.plan").says("3 -> 4 MB/s in, 3 -> 4 out");
}

/// It has what only an import records: observed resources, internal topics, sizes and the clouds' other settings.
#[test]
fn an_imported_state_and_its_usage_give_a_report() {
    let repo = Repo::copy_of("tests/fixtures/format-2-imported");
    assert_snapshot("format-2-imported.txt", &repo.ok("report").out);
}

#[test]
fn a_state_keeps_its_format_until_something_changes() {
    let repo = Repo::copy_of("tests/fixtures/format-1");
    let original = repo.read(STATE);
    let next = repo.read("main.hcl");
    repo.apply(&repo.read("applied.txt"));
    assert_eq!(repo.read(STATE), original);

    repo.apply(&next);
    assert_eq!(repo.read_json(STATE)["format_version"], 3);
    assert_eq!(repo.json("plan")["format_version"], 1);
    repo.fails("apply saved.plan").says("error: stale-plan");
}

#[test]
fn a_saved_plan_knows_its_state_in_a_later_format() {
    for format in EARLY_FORMATS {
        let repo = Repo::copy_of(&format!("tests/fixtures/{format}"));
        let recorded = repo.read("applied.txt");
        repo.apply(&format!("{recorded}\noutput \"passing\" {{ value = 1 }}\n"));
        repo.fails("apply saved.plan").says("made from another state");
        repo.apply(&recorded);
        assert_eq!(repo.read_json(STATE)["format_version"], 3);
        repo.ok("apply saved.plan");
    }
}

#[test]
fn what_terraform_recorded_is_the_default_roots() {
    for format in EARLY_FORMATS {
        let repo = Repo::copy_of(&format!("tests/fixtures/{format}-terraform"));
        assert_eq!(actions(&repo.plan("")), [""; 0]);
        repo.ok("apply saved.plan");
        let state = repo.read_json(STATE);
        for kind in ["clusters", "topics", "esms"] {
            let records = state[kind].as_object().unwrap();
            assert!(!records.is_empty());
            assert!(records.values().all(|record| record["ownership"]["terraform"] == "default"), "{records:?}");
        }
    }
}

#[test]
fn what_terraform_withheld_stays_withheld() {
    for format in EARLY_FORMATS {
        let repo = Repo::copy_of(&format!("tests/fixtures/{format}-terraform"));
        assert!(repo.read("saved.plan").contains("sensitive"));
        assert!(!repo.ok("show saved.plan").out.contains("\"(sensitive)\""));
        repo.ok("apply saved.plan");
        let state = repo.read(STATE);
        assert!(state.contains("\"withheld\": \"sensitive\"") && !state.contains("(sensitive)"), "{state}");
    }
}

#[test]
fn a_users_label_stays_text_even_if_it_reads_like_a_placeholder() {
    let repo = Repo::copy_of("tests/fixtures/format-1");
    repo.write("main.hcl", repo.read("applied.txt"));
    for file in ["main.hcl", STATE] {
        repo.edit(file, "\"data\"", "\"(sensitive)\"");
    }
    assert_eq!(actions(&repo.json("plan")), [""; 0]);
}
