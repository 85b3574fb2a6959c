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

/// It has what only an import records: observed resources, internal topics, sizes and the clouds' other settings.
#[test]
fn an_imported_state_and_its_usage_are_written_back_whole() {
    let repo = Repo::copy_of("tests/fixtures/format-2-imported");
    let original = repo.read_json(STATE);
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
