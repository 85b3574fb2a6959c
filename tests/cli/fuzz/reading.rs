//! What a command made of a file, as facts that can be compared.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::readers::Reader;
use crate::support::*;

/// Where it shows what was read.
#[derive(Clone, Copy)]
pub enum Evidence {
    State,
    /// In the usage file of this name.
    Usage(&'static str),
    Shown,
    Replay,
    Findings,
}

/// One value, and its place in a record such as a topic.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fact {
    pub record: String,
    pub path: String,
    pub value: String,
}

pub struct Reading {
    pub facts: BTreeSet<Fact>,
    /// What the command found, assumed or left unchecked, without the examples that follow a colon.
    pub remarks: BTreeSet<String>,
}

impl Reading {
    /// `None` if the file is refused.
    pub fn of(reader: &Reader, repo: &Repo) -> Option<Self> {
        let run = repo.run(&format!("{} --format json", reader.line));
        let printed = run.json();
        if run.code != 0 {
            assert!(run.code == 1 && !errors(&printed).is_empty(), "no error is given: {run:?}");
            return None;
        }
        let mut facts = BTreeSet::new();
        for (record, value) in records(reader.evidence, repo, &printed) {
            add_facts(&mut facts, &record, "", &value);
        }
        let lists = ["diagnostics", "assumed", "not_checked"].map(|list| printed[list].as_array());
        let sentences = lists.into_iter().flatten().flatten().map(|it| text(it.get("message").unwrap_or(it)));
        let remarks = sentences.map(|it| it.split_once(": ").map_or(it, |(remark, _)| remark).to_owned()).collect();
        Some(Self { facts, remarks })
    }

    pub fn records(&self) -> BTreeSet<&str> {
        self.facts.iter().map(|fact| fact.record.as_str()).collect()
    }
}

fn records(evidence: Evidence, repo: &Repo, printed: &Value) -> BTreeMap<String, Value> {
    // With nothing to record, no file is written.
    let stored = |name: &str| if repo.path(name).exists() { repo.read_json(name) } else { json!({}) };
    let resources = |all: &Value| {
        let kinds = ["clusters", "topics", "esms", "outputs"].map(|kind| all[kind].as_object().cloned());
        kinds.into_iter().flatten().flatten().collect()
    };
    let named = |list: &Value, name: &dyn Fn(&Value) -> String| -> Vec<_> {
        list.as_array().into_iter().flatten().map(|item| (name(item), item.clone())).collect()
    };
    match evidence {
        Evidence::State => resources(&stored(STATE)),
        Evidence::Shown => resources(printed),
        Evidence::Usage(file) => {
            let usage = stored(file);
            let of_clusters = usage["topics"].as_object().into_iter().flatten().map(|(name, list)| (&**name, list));
            let lists = of_clusters.chain(["queues", "functions"].map(|kind| (kind, &usage[kind])));
            lists.flat_map(|(group, list)| named(list, &|it| format!("{group}/{}", it["name"]))).collect()
        }
        Evidence::Replay => {
            named(&printed["on_demand"]["series"], &|it| it["second"].to_string()).into_iter().collect()
        }
        Evidence::Findings => {
            let findings = named(&printed["diagnostics"], &|it| format!("{} {}", it["code"], it["address"]));
            findings.into_iter().map(|(name, it)| (name, json!([it["message"], it["accepted"]]))).collect()
        }
    }
}

/// What brokerplan has only estimated is no fact of the file.
fn add_facts(facts: &mut BTreeSet<Fact>, record: &str, path: &str, value: &Value) {
    let mut add = |step: String, inner| add_facts(facts, record, &format!("{path}/{step}"), inner);
    match value {
        Value::Null => {}
        _ if value["known"] == "estimated" || value["estimated"] == true => {}
        Value::Object(fields) if !fields.contains_key("withheld") => {
            fields.iter().for_each(|(name, inner)| add(name.clone(), inner))
        }
        Value::Array(items) => items.iter().zip(0..).for_each(|(inner, number)| add(number.to_string(), inner)),
        _ => drop(facts.insert(Fact { record: record.to_owned(), path: path.to_owned(), value: value.to_string() })),
    }
}
