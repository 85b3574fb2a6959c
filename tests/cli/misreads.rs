//! A damaged or unusual file reads as the clean one does, or fails with its cause.

use serde_json::{Value, json};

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
fn a_description_that_is_chopped_or_broken_into_is_refused() {
    let repo = estate();
    let (header, partitions) = DESCRIBED.split_once('\n').unwrap();
    let up_to = |end: &str| &header[..header.find(end).unwrap() + end.len()];
    for damaged in [
        up_to("ReplicationFac"),
        &format!("{}>", up_to("3\tCon")),
        up_to("=2,clea"),
        up_to("=comp"),
        &format!("{}>", up_to("retention.ms=8")),
        &format!("{header}[2026-11-27 08:30:00,123] WARN [AdminClient clientId=adminclient-1] no connection"),
    ] {
        repo.write("listing", format!("{damaged}\n{partitions}"));
        repo.fails("import listing").says("cut short").says("on line 1");
    }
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

#[test]
fn every_document_of_a_file_is_read_and_every_other_line_is_named() {
    let repo = Repo::copy_of("tests/fixtures/readers");
    repo.write("listing", format!("From Monday\n{}and Tuesday\n{}", repo.read("kcat.json"), repo.read("log-dirs.txt")));
    repo.ok("import listing").says("2 lines of something else, passed over: line 1, line 7");
    let directories = &repo.read_json(STATE)["clusters"]["cluster.c"]["imported"]["log_directories"];
    assert_eq!(directories["2"], json!({ "/first": 6400, "/second": 8360 }));

    let repo = Repo::copy_of("tests/fixtures/import");
    repo.write("listing", repo.read("brokers.txt") + "java.lang.RuntimeException: no answer from broker 4\n");
    repo.ok("import listing").says("1 line of something else");
}

/// A file of the fixtures, an edit of it, the command that reads it, and what that says.
type Edited = (&'static str, [&'static str; 2], &'static str, &'static str);

fn run_edited((path, [old, new], line, words): Edited) -> Run {
    let (folder, file) = path.rsplit_once('/').unwrap();
    let repo = Repo::copy_of(&format!("tests/fixtures/{folder}"));
    repo.edit(file, old, new);
    repo.run(&line.replace("FILE", file)).says(words)
}

#[test]
fn a_value_that_cannot_be_read_is_refused_by_name() {
    let (import, terraform, sam) = ("import FILE", "plan --terraform FILE", "plan --cloudformation FILE");
    for case in [
        (
            "readers/log-dirs.txt",
            [r#""broker":2"#, r#""broker":null"#],
            import,
            "brokers[0].broker: invalid type: null",
        ),
        (
            "readers/esms.yaml",
            ["Pollers: 6", "Pollers: many"],
            import,
            r#"MaximumPollers: "many" is not a whole number"#,
        ),
        ("readers/esms.yaml", ["Attempts: 4", "Attempts: -4"], import, "MaximumRetryAttempts below -1"),
        ("readers/esms.yaml", ["Disabled", "Paused"], import, r#"unknown State, "Paused""#),
        ("readers/esms.yaml", ["'2026-02-03", "'2026-02-33"], import, "unknown StartingPositionTimestamp"),
        ("import/esms.json", ["VALUE", "HEADERS"], import, r#"unknown Attribute, "HEADERS""#),
        ("readers/msk-cluster.yaml", ["500", "500GiB"], import, r#"VolumeSize: "500GiB" is not a whole number"#),
        ("readers/msk-cluster.yaml", ["TIERED", "COLD"], import, r#"unknown StorageMode, "COLD""#),
        ("import/google-cluster.yaml", ["state:", "rebalanceConfig: {mode: AUTO}\nstate:"], import, "an unknown mode"),
        ("import/configs.txt", ["{DYNAMIC_TOPIC", "{DYNAMIC"], import, "unknown source of a config"),
        ("import/configs.txt", ["  retention.ms", "  retention ms"], import, "a config without a name, on line 5"),
        ("import/describe.txt", ["Replicas: 3,1,2", "Replicas: 3,1 2"], import, "which is not a broker id"),
        ("import/describe.txt", ["Configs: min.insync.replicas=", "Configs: "], import, "which is not NAME=VALUE"),
        ("import/brokers.txt", ["kafka-2.example.com:9092 (id: 2", "2"], import, "lost the first line of a broker"),
        ("terraform/change.json", [r#""update""#, r#""mend""#], terraform, r#"the unknown action "mend""#),
        ("cloudformation/sam/template.yaml", ["Timeout: 20", "Timeout: 20s"], sam, r#"is "20s", and must be a whole"#),
        ("cloudformation/sam/template.yaml", ["VALUE", "VALUES"], sam, r#"can't have "VALUES""#),
        ("cloudformation/sam/template.yaml", ["Queue: true", "Queue: 1"], sam, "must be true or false"),
        ("cloudformation/sam/template.yaml", ["!Ref Cluster", "{Ref: null}"], sam, "`Ref` needs a value"),
    ] {
        run_edited(case).exits(1);
    }
}

#[test]
fn what_is_left_out_is_named() {
    let (import, sam) = ("import FILE", "plan --cloudformation FILE");
    let offline = [r#""/second","error":null"#, r#""/second","error":"KafkaStorageException""#];
    let headings = "topic,produce,consume,record_size\n";
    for case in [
        ("readers/log-dirs.txt", offline, "import kcat.json FILE", "passed over: /second on broker 1"),
        ("import/configs.txt", ["-1 sensitive=false", "null sensitive=true"], import, "retention.ms of ledger"),
        ("usage/prometheus.json", ["7120000000", "-7"], import, "samples without a possible time and value"),
        (
            "usage/cloud-monitoring.json",
            [r#""startTime": "2026-03-01T09:03:00Z", "#, ""],
            import,
            "samples without a possible time",
        ),
        ("usage/cloudwatch.json", [r#"{"MetricData"#, "Monday\n{\"MetricData"], import, "has lines above its start"),
        ("usage/topics.csv", [headings, "alerts,1MB/s\ntopic,produce,consume,record_size\n"], import, "out: alerts"),
        ("terraform/main.tf", ["resource", "resource {"], "plan --terraform create.json", "can't be read: main.tf"),
        ("cloudformation/sam/template.yaml", ["Type: MSK", "Type: Msk"], sam, r#"doesn't read: SAM's event "Msk""#),
    ] {
        run_edited(case).exits(0);
    }
}

#[test]
fn replicas_may_be_typed_with_spaces() {
    let repo = estate();
    repo.write("listing", DESCRIBED.replace("2,3,1", "2, 3, 1"));
    repo.ok("import listing");
    assert_eq!(recorded_layout(&repo, "topic.t"), json!([[1, 2, 3], [2, 3, 1]]));
}

#[test]
fn configs_that_are_cut_between_lines_are_betrayed_by_the_description() {
    let repo = Repo::copy_of("tests/fixtures/import");
    let whole = repo.read("configs.txt");
    repo.write("cut.txt", whole.replace(whole.lines().nth(4).unwrap(), ""));
    repo.ok("import describe.txt configs.txt --dry-run").never_says("several defaults");
    repo.ok("import describe.txt cut.txt").says("the files give several defaults for these: retention.ms");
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
        ("topic,produce (MB/s),team\nt,7.5,\"\nu,0.25,\"\n", None),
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
fn a_number_that_a_heading_or_a_comma_would_change_is_refused() {
    let repo = estate();
    for (csv, cause) in [
        ("topic,produce (1000 B/s)\nt,75\n", "has more than a unit"),
        ("topic,produce 2026 MB/s\nt,7\n", "has more than a unit"),
        ("topic,produce in thousands (B/s)\nt,75\n", "has more than a unit"),
        ("topic,produce (KB/s),notes\nt,7,500,\n", "7,500 looks like one number in two cells"),
    ] {
        repo.write("usage.csv", csv);
        repo.fails("import usage.csv").says(cause);
    }
}

#[cfg(unix)]
#[test]
fn nothing_behind_a_broken_link_is_taken_for_absent() {
    let searches = r#"output "teams" { value = fileset("teams", "*/*.yaml") }"#;
    for (link, line) in [
        ("platform/brokerplan.usage.json", "report --with ."),
        ("payments", "plan --chdir search --with .."),
        ("search/brokerplan.accept.hcl", "plan --chdir search"),
        ("search/teams", "plan --chdir search"),
        ("search/teams/billing", "plan --chdir search"),
    ] {
        let repo = Repo::copy_of("examples/estate");
        repo.write("search/teams.hcl", searches);
        let link = repo.path(link);
        let _ = std::fs::remove_file(&link);
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        repo.run(line).never_says("broken link");
        std::os::unix::fs::symlink("gone", link).unwrap();
        repo.fails(line).says("is a broken link to");
    }
}

#[test]
fn a_generated_filter_keeps_an_accent_apart_from_its_letter() {
    let repo = Repo::copy_of("tests/fixtures/import");
    let mut listing = repo.read_json("esms.json");
    let pattern = json!({ "value": { "city": ["Montre\u{301}al 🍁"] } }).to_string();
    listing["EventSourceMappings"][0]["FilterCriteria"] = json!({ "Filters": [{ "Pattern": pattern }] });
    repo.write("esms.json", listing.to_string());
    repo.ok("import esms.json google-cluster.yaml --generate-config new.hcl");
    assert!(repo.read("new.hcl").contains("Montre"));
    let plan = repo.run("plan --format json").json();
    assert!(actions(&plan).iter().all(|action| !action.contains("esm.")), "{plan}");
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
