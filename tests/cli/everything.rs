//! The estate with every kind of resource, attribute and change in it.
//!
//! Only its HCL is kept, in `tests/fixtures/everything`. The binary under test makes the state and the saved plan, so
//! they are always in today's format. Add a new attribute there, and the snapshots, schemas and fuzzer all meet it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde_json::Value;

use crate::support::*;

const BEFORE: &str = include_str!("../fixtures/everything/before.hcl");
const AFTER: &str = include_str!("../fixtures/everything/after.hcl");

struct Generated {
    state: String,
    saved_plan: String,
}

static GENERATED: LazyLock<Generated> = LazyLock::new(|| {
    let repo = Repo::applied(BEFORE);
    repo.write("main.hcl", AFTER);
    repo.ok(&format!("plan --out saved.plan {ALLOWING_HARM}"));
    Generated { state: repo.read(STATE), saved_plan: repo.read("saved.plan") }
});

/// `before.hcl` is applied, `after.hcl` is `main.hcl`, and `saved.plan` leads from the one to the other.
pub fn repo() -> Repo {
    let repo = Repo::with(AFTER);
    repo.write(STATE, &GENERATED.state);
    repo.write("saved.plan", &GENERATED.saved_plan);
    repo
}

/// The name of each property at any depth of a JSON Schema.
fn collect_properties<'a>(schema: &'a Value, names: &mut BTreeSet<&'a str>) {
    match schema {
        Value::Object(keywords) => {
            if let Some(Value::Object(properties)) = keywords.get("properties") {
                names.extend(properties.keys().map(String::as_str));
            }
            for inner in keywords.values() {
                collect_properties(inner, names);
            }
        }
        Value::Array(alternatives) => {
            for inner in alternatives {
                collect_properties(inner, names);
            }
        }
        _ => {}
    }
}

#[test]
fn it_has_every_attribute_of_every_resource() {
    // These belong to the language, and have tests of their own.
    const META_ARGUMENTS: [&str; 3] = ["count", "for_each", "ignore_changes"];

    let schema = Repo::empty().ok("schema configuration").json();
    let mut names = BTreeSet::new();
    for kind in ["cluster", "topic", "esm"] {
        collect_properties(&schema["properties"][kind], &mut names);
    }
    assert!(names.contains("max_pollers"), "the schema has another shape now: {names:?}");

    let written: BTreeSet<&str> = BEFORE.split([' ', '"', '\n']).chain(AFTER.split([' ', '"', '\n'])).collect();
    let missing: Vec<_> = names.difference(&written).filter(|name| !META_ARGUMENTS.contains(name)).collect();
    assert!(missing.is_empty(), "add these to tests/fixtures/everything: {missing:?}");
}

#[test]
fn its_plan() {
    assert_snapshot("every-kind.txt", &repo().fails("plan").text());
}

#[test]
fn its_saved_plan_leaves_nothing_to_do() {
    let repo = repo();
    repo.ok("apply saved.plan");
    repo.ok("plan --detailed-exitcode");
}
