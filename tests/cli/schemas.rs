//! `schemas/` is up to date, and real outputs fit it.

use boon::{Compiler, SchemaIndex, Schemas};
use serde_json::{Value, json};

use crate::everything;
use crate::support::*;

struct Validator {
    schemas: Schemas,
    index: SchemaIndex,
}

impl Validator {
    fn of(name: &str) -> Self {
        let url = format!("urn:brokerplan:{name}");
        let mut compiler = Compiler::new();
        compiler.add_resource(&url, Repo::empty().ok(&format!("schema {name}")).json()).unwrap();
        let mut schemas = Schemas::new();
        let index = compiler.compile(&url, &mut schemas).unwrap();
        Self { schemas, index }
    }

    fn check(&self, document: &Value) -> Result<(), String> {
        self.schemas.validate(document, self.index).map_err(|error| format!("{error:#}"))
    }
}

#[track_caller]
fn assert_fits(name: &str, documents: impl IntoIterator<Item = Value>) {
    let validator = Validator::of(name);
    assert!(validator.check(&json!({ "format_version": "one", "topic": 1 })).is_err(), "{name} takes anything");
    for document in documents {
        if let Err(error) = validator.check(&document) {
            panic!("{error}");
        }
    }
}

#[test]
fn the_files_are_up_to_date() {
    for name in
        ["configuration", "plan", "saved-plan", "state", "usage", "show", "import", "report", "advise", "simulate"]
    {
        assert_file(&format!("schemas/{name}.schema.json"), &Repo::empty().ok(&format!("schema {name}")).out);
    }
}

#[test]
fn plans_fit() {
    let everything = everything::repo();
    let broken = Repo::with("topic {");
    let terraform = Repo::copy_of("tests/fixtures/terraform");
    let plans = [
        everything.json("plan"),
        everything.json("plan --destroy"),
        Repo::copy_of("examples/refused").json("plan"),
        broken.json("plan"),
        broken.json("plan --no-such-flag"),
        terraform.json("plan --terraform create.json"),
        terraform.json("plan --terraform change.json"),
    ];
    assert_fits("plan", plans);
}

#[test]
fn saved_plans_and_states_fit() {
    let repo = everything::repo();
    let state_before = repo.read_json(STATE);
    repo.ok("apply saved.plan");
    assert_fits("saved-plan", [repo.read_json("saved.plan")]);
    assert_fits("state", [state_before, repo.read_json(STATE)]);
    assert_fits("show", [repo.json("show")]);
}

#[test]
fn a_wrong_value_deep_in_a_result_does_not_fit() {
    let validator = Validator::of("show");
    let shown = everything::repo().json("show");
    for wrong in [json!(-1), json!(1.5), json!("6"), json!([6])] {
        let mut changed = shown.clone();
        changed["topics"]["topic.orders"]["partitions"] = wrong;
        assert!(validator.check(&changed).unwrap_err().contains("partitions"));
    }
}

#[test]
fn other_results_fit() {
    let spike = Repo::copy_of("examples/spike");
    let peak = Repo::copy_of("examples/peak");
    assert_fits("report", [peak.json("report"), peak.json("report --load 4"), everything::repo().json("report")]);
    assert_fits("advise", [spike.json("advise"), peak.json("advise --load 4")]);
    assert_fits("simulate", [spike.json("simulate billing --traffic sale.csv")]);
    assert_fits("import", [Repo::copy_of("examples/adopt").json("import cluster.json topics.json")]);
}

/// Each command that has `--format json`, with its schema.
const COMMANDS: [(&str, &str); 9] = [
    ("validate", "plan"),
    ("plan", "plan"),
    ("apply --auto-approve", "plan"),
    ("show", "show"),
    ("import missing.json", "import"),
    ("refresh", "refresh"),
    ("report", "report"),
    ("advise", "advise"),
    ("simulate e --traffic missing.csv", "simulate"),
];

#[test]
fn a_command_that_fails_prints_its_own_kind_of_document() {
    let repo = Repo::with("topic {");
    repo.write(STATE, "{");
    for (command, schema) in COMMANDS {
        let ways_to_fail = [
            format!("{command} --format json"),
            format!("{command} --format json --chdir nowhere"),
            format!("{command} --no-such-flag --format=json"),
            format!("--no-such-flag --state report {command} --format json"),
        ];
        let documents = ways_to_fail.map(|line| repo.fails(&line).json());
        for document in &documents {
            assert!(!errors(document).is_empty(), "{command}");
            assert_eq!(document.get("changes").is_some(), schema == "plan", "{command}");
        }
        assert_fits(schema, documents);
    }
    assert_fits("plan", [repo.fails("show main.hcl --json").json()]);
    assert_fits("show", [repo.fails("show --json --no-such-flag").json()]);
}

#[test]
fn every_command_with_a_format_is_among_those_that_fail_above() {
    let repo = Repo::empty();
    let help = repo.ok("--help").out;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).filter(|name| !name.is_empty());
    let with_format: Vec<&str> =
        names.filter(|name| repo.ok(&format!("help {name}")).out.contains("--format <")).collect();
    assert_eq!(with_format, COMMANDS.map(|(command, _)| command.split(' ').next().unwrap()));
}

#[test]
fn a_refused_report_has_its_errors() {
    let repo = Repo::copy_of("examples/refused");
    let report = repo.fails("report --format json").json();
    assert_eq!(findings(&report), errors(&repo.json("plan")));
    assert_fits("report", [report]);
}

#[test]
fn usage_fits() {
    let repo = Repo::copy_of("tests/fixtures/usage");
    assert_fits("import", [repo.json("import prometheus.json cloudwatch.json topics.csv")]);
    assert_fits("usage", [repo.read_json("brokerplan.usage.json")]);
}

#[test]
fn a_configuration_fits_unless_it_is_misspelt() {
    let written = |hcl: String| hcl::from_str::<Value>(&hcl).unwrap();
    let sound = google(45, r#"memory = "180GiB""#)
        + &topic("t", 3, r#"traffic { produce = "1MB/s" }"#)
        + &esm("e", "provisioned { max_pollers = 3 }");
    assert_fits("configuration", [written(sound)]);
    let misspelt = written(google(45, "vcpus = 3"));
    assert!(Validator::of("configuration").check(&misspelt).unwrap_err().contains("vcpus"));
}
