//! A damaged or unusual file reads as the clean one does, or fails with its cause.

use serde_json::Value;

use crate::support::*;

const USAGE: &str = "brokerplan.usage.json";
const DESCRIBED: &str = "\
Topic: t\tPartitionCount: 2\tReplicationFactor: 3\tConfigs: min.insync.replicas=2,cleanup.policy=compact,retention.ms=86400000
\tTopic: t\tPartition: 0\tLeader: 1\tReplicas: 1,2,3\tIsr: 1,2,3
\tTopic: t\tPartition: 1\tLeader: 2\tReplicas: 2,3,1\tIsr: 2,3,1
";
const CONFIGS: &str = "\
Dynamic configs for topic t are:
  retention.ms=86400000 sensitive=false synonyms={DYNAMIC_TOPIC_CONFIG:retention.ms=86400000}
  segment.ms=3600000 sensitive=false synonyms={DYNAMIC_TOPIC_CONFIG:segment.ms=3600000}
";

fn estate() -> Repo {
    Repo::applied(&(msk(3, "") + &topic("t", 2, "") + &topic("u", 2, "")))
}

/// What importing `text` would do, unless it is refused.
fn imported(repo: &Repo, text: &str) -> Option<Value> {
    repo.write("listing", text);
    let run = repo.run("import listing --dry-run --format json");
    (run.code == 0).then(|| run.json())
}

fn wrapped(text: &str, width: usize) -> String {
    let pieces = text.lines().flat_map(|line| line.as_bytes().chunks(width));
    pieces.map(|piece| String::from_utf8_lossy(piece) + "\n").collect()
}

#[test]
fn a_wrapped_listing_is_refused() {
    let repo = estate();
    for whole in [DESCRIBED, CONFIGS] {
        assert!(imported(&repo, whole).is_some());
        for width in (20..whole.lines().map(str::len).max().unwrap()).step_by(3) {
            assert_eq!(imported(&repo, &wrapped(whole, width)), None, "{width}");
        }
    }
    repo.write("listing", wrapped(DESCRIBED, 80));
    repo.fails("import listing").says("cut short or wrapped").says("on line 2");
}

#[test]
fn configs_that_are_cut_within_a_line_are_refused() {
    let repo = estate();
    for end in (1..CONFIGS.len()).step_by(2) {
        let is_between_lines = CONFIGS[..end].trim_end_matches(' ').ends_with('\n') || CONFIGS[end..].starts_with('\n');
        assert_eq!(imported(&repo, &CONFIGS[..end]).is_some(), is_between_lines, "{}", &CONFIGS[..end]);
    }
}

#[test]
fn a_line_of_something_else_is_named() {
    let repo = estate();
    repo.write("listing", format!("From the morning\n$ kafka-topics.sh --describe\n{DESCRIBED}me@host:~$ \n"));
    repo.ok("import listing").says("1 line of something else");
}

fn usage_from(csv: &str) -> (Value, Run) {
    let repo = estate();
    repo.write("usage.csv", csv);
    let run = repo.ok("import usage.csv");
    (repo.read_json(USAGE), run)
}

#[test]
fn every_way_of_saving_a_spreadsheet_gives_one_usage() {
    let (clean, _) = usage_from("topic,produce (MB/s)\nt,7.5\nu,0.25\n");
    for (csv, note) in [
        ("topic,produce (MB/s)\nt,\"7,500\"\nu,\"0,25\"\n", None),
        ("topic;produce (MB/s)\nt;7.500\nu;0.25\n", None),
        ("topic,\"produce\n(MB/s)\"\nt,7.5\nu,0.25\n", None),
        ("topic,produce (MB/s),remark\nt,7.5,\"as for\nv,9,earlier\"\nu,0.25,\n", Some("doesn't use: remark")),
        ("topic,produce (MB/s)\nt,7.5\nu,0.25\nTotal,7.75\n", Some("a row of totals")),
    ] {
        let (usage, run) = usage_from(csv);
        assert_eq!(usage, clean, "{csv}");
        if let Some(note) = note {
            run.says(note);
        }
    }
}

#[test]
fn with_both_decimal_marks_a_number_that_fits_either_is_refused() {
    let repo = estate();
    repo.write("usage.csv", "topic,produce (MB/s),consume (MB/s)\nt,\"7,500\",1.5\nu,\"0,25\",1\n");
    repo.fails("import usage.csv").says("could be thousands or a fraction");
}

#[test]
fn generated_text_is_the_text_that_was_imported() {
    let repo = Repo::applied(&msk(3, ""));
    let text = r#"${a} $${b} %%{c} %{d} $$${e} "f" \g é"#;
    repo.write("listing", DESCRIBED.replace("retention.ms=86400000", &format!("vendor.note={text}")));
    repo.ok("import listing --generate-config topics.hcl");
    assert_eq!(actions(&repo.json("plan")), [""; 0], "{}", repo.read("topics.hcl"));
}

#[test]
fn a_value_that_kafkas_tool_would_split_gets_no_script() {
    let estate = |value: &str| msk(3, "") + &topic("t", 2, &format!(r#"configs = {{ "vendor.note" = "{value}" }}"#));
    let repo = Repo::applied(&estate("a"));
    repo.write("main.hcl", estate("a],retention.ms=[1"));
    repo.fails("export script --out run").says("would misread the punctuation");
}
