//! `schemas/` is up to date, and real outputs fit it.

use serde_json::{Value, json};

use crate::support::*;

fn validator(name: &str) -> jsonschema::Validator {
    jsonschema::validator_for(&serde_json::from_str(&Repo::empty().ok(&format!("schema {name}")).out).unwrap()).unwrap()
}

#[track_caller]
fn assert_fits(name: &str, documents: impl IntoIterator<Item = Value>) {
    let validator = validator(name);
    assert!(!validator.is_valid(&json!({ "format_version": "one", "topic": 1 })), "{name} takes anything");
    for document in documents {
        validator.validate(&document).unwrap_or_else(|error| panic!("{name}, at {}: {error}", error.instance_path()));
    }
}

#[test]
fn the_files_are_up_to_date() {
    for name in ["configuration", "plan", "saved-plan", "state", "show", "import", "advise", "simulate"] {
        assert_file(&format!("schemas/{name}.schema.json"), &Repo::empty().ok(&format!("schema {name}")).out);
    }
}

#[test]
fn plans_and_states_fit() {
    let [all, refused, terraform] =
        ["tests/fixtures/format-1", "examples/refused", "tests/fixtures/terraform"].map(Repo::copy_of);
    let (broken, file) = (Repo::with("topic {"), |name| serde_json::from_str(&all.read(name)).unwrap());
    let plans = [
        all.json("plan"),
        all.json("plan --destroy"),
        refused.json("plan"),
        broken.json("plan"),
        broken.json("plan --no-such-flag"),
    ];
    assert_fits(
        "plan",
        plans
            .into_iter()
            .chain(["create", "change"].map(|name| terraform.json(&format!("plan --terraform {name}.json")))),
    );
    all.ok("plan --out new.plan");
    all.ok("apply new.plan");
    assert_fits("saved-plan", [file("new.plan")]);
    assert_fits("state", [file(STATE)]);
    assert_fits("show", [all.json("show")]);
}

#[test]
fn other_results_fit() {
    let spike = Repo::copy_of("examples/spike");
    assert_fits("advise", [spike.json("advise")]);
    assert_fits("simulate", [spike.json("simulate billing --traffic sale.csv")]);
    assert_fits("import", [Repo::copy_of("examples/adopt").json("import cluster.json topics.json")]);
}

#[test]
fn a_configuration_fits_unless_it_is_misspelt() {
    let written = |hcl: String| hcl::from_str::<Value>(&hcl).unwrap();
    let sound = google(45, r#"memory = "180GiB""#)
        + &topic("t", 3, r#"traffic { produce = "1MB/s" }"#)
        + &esm("e", "provisioned { max_pollers = 3 }");
    assert_fits("configuration", [written(sound)]);
    assert!(!validator("configuration").is_valid(&written(google(45, "vcpus = 3"))));
}
