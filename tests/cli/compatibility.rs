//! Files of each released format, which every later version must open whole. Never regenerate these fixtures.

use crate::support::*;

const FORMATS: [&str; 2] = ["format-1", "format-2"];

#[test]
fn a_state_opens_with_nothing_lost() {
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
fn traffic(plan: &serde_json::Value, cluster: &str) -> [[Option<f64>; 3]; 2] {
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
fn an_imported_state_and_its_usage_are_written_back_whole() {
    let repo = Repo::copy_of("tests/fixtures/format-2-imported");
    let tag = r#""team": "checkout""#;
    let sealed = repo.read(STATE).replace(tag, r#""team": "(secret sha256:89ce2e65d5889dec)""#);
    let original: serde_json::Value = serde_json::from_str(&sealed).unwrap();
    assert_snapshot("format-2-imported.txt", &repo.ok("report").out);
    repo.write("passing.hcl", r#"output "passing" { value = 1 }"#);
    repo.ok("apply --auto-approve");
    let rewritten = repo.read_json(STATE);
    assert_ne!(rewritten, original);
    for resources in ["clusters", "topics", "esms"] {
        assert!(original[resources].is_object());
        assert_eq!(rewritten[resources], original[resources]);
    }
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
    for format in FORMATS {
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
    for format in FORMATS {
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
    for format in FORMATS {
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
