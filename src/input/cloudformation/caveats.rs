//! What a plan of stacks rests on, and what their templates keep from being checked.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::deployment::Deployment;
use super::translation::Reading;
use crate::input::history::{BySide, Side};
use crate::model::{Changes, Estate, Spec, Text};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{CaveatList, Caveats, Figure};
use crate::vocabulary::dialect::Dialect;
use crate::vocabulary::phrases::{counted, examples, joined, quoted};

/// No rule's verdict rests on these. They are mostly the names and ids of other resources.
const NEEDED_BY_NO_RULE: [&str; 9] = [
    "function",
    "queue",
    "security_groups",
    "subnets",
    "source_access",
    "on_failure",
    "consumer_group",
    "schema_registry.uri",
    "schema_registry.access",
];

pub fn of(changes: &Changes, readings: &BySide<Reading>, deployment: &Deployment) -> Caveats {
    let mut caveats = Caveats::default();
    let changed: HashSet<&Address> =
        changes.list.iter().filter(|it| it.action.is_some()).map(|it| &it.address).collect();
    add_open_values(&mut caveats.not_checked, &changes.after, &changed);
    add_doubts(&mut caveats.not_checked, changes, &changed);
    add_unread(&mut caveats.not_checked, readings);
    add_macros(&mut caveats.not_checked, deployment);
    let defaults: BTreeSet<_> = readings.after.defaults.values().flatten().collect();
    if !defaults.is_empty() {
        let values = examples(defaults.iter().map(|(name, value)| format!("{name} is {}", quoted(value))), 5);
        caveats
            .assumed
            .add_sentence(format!("Parameters have their defaults, which may not be what is deployed: {values}."));
    }
    caveats
}

/// One caveat for each set of properties that aren't known, with the resources that they aren't known of.
fn add_open_values(caveats: &mut CaveatList, estate: &Estate, changed: &HashSet<&Address>) {
    let is_symbolic = |cluster: Option<&Address>| {
        cluster
            .and_then(|it| estate.clusters.get_key_value(it))
            .is_some_and(|(at, it)| at.declaration().is_none() && matches!(it.spec.name, Text::Symbol(_)))
    };
    let withholds_text = |address: &Address, name: &str| match (estate.topics.get(address), estate.esms.get(address)) {
        (Some(topic), _) => topic.spec.withholds_text(name) || (name == "cluster" && is_symbolic(topic.spec.cluster())),
        (_, Some(esm)) => esm.spec.withholds_text(name) || (name == "cluster" && is_symbolic(esm.spec.cluster())),
        _ => estate.clusters.get(address).is_some_and(|cluster| name != "name" && cluster.spec.withholds_text(name)),
    };
    let mut by_properties: BTreeMap<BTreeSet<&str>, Vec<&Address>> = BTreeMap::new();
    for address in estate.addresses() {
        let Some((declaration, origin)) =
            address.declaration().zip(estate.origin(address).filter(|it| it.block.is_some()))
        else {
            continue;
        };
        let open = declaration.kind.terms().iter().filter(|term| {
            let is_text =
                !NEEDED_BY_NO_RULE.contains(&term.ours) && !["provisioned", "schema_registry"].contains(&term.ours);
            origin.withholds(term.setting()) || (is_text && withholds_text(address, term.ours))
        });
        let names: BTreeSet<&str> = open.filter_map(|term| Dialect::of(address).name(term.ours)).collect();
        if !names.is_empty() {
            by_properties.entry(names).or_default().push(address);
        }
    }
    for (names, addresses) in by_properties {
        let names = joined(names.iter().map(|name| format!("`{name}`")), ", ");
        caveats.add_lacking(
            addresses.iter().any(|address| changed.contains(address)).then_some(Figure::OpenValues),
            format!("Whatever rests on {names}, which the template leaves to the deployment or keeps secret"),
            addresses,
        );
    }
}

fn add_doubts(caveats: &mut CaveatList, changes: &Changes, changed: &HashSet<&Address>) {
    let mut by_reason: BTreeMap<&str, Vec<&Address>> = BTreeMap::new();
    for (address, doubt) in &changes.doubts {
        by_reason.entry(&doubt.why).or_default().push(address);
    }
    for (why, addresses) in by_reason {
        let bears_on_change = addresses.iter().any(|address| changed.contains(address));
        caveats.add_lacking(
            bears_on_change.then_some(Figure::OpenValues),
            format!("What becomes of a resource, since {why}"),
            addresses,
        );
    }
}

fn add_unread(caveats: &mut CaveatList, readings: &BySide<Reading>) {
    let [before, after] = Side::BOTH.map(|side| &readings[side].unread);
    let count: usize = after.resources.values().map(BTreeMap::len).sum();
    if count > 0 {
        let types = examples(after.resources.keys(), 3);
        caveats
            .add_sentence(format!("{} of a type that brokerplan doesn't read: {types}.", counted(count, "resource")));
    }
    // The state doesn't have them, so only another template can tell that one changes.
    if !readings.before.qualifiers.is_empty() {
        let [old, new] = [before, after]
            .map(|it| it.resources.values().flatten().filter(|(_, print)| print.is_some()).collect::<BTreeSet<_>>());
        let changed: BTreeSet<&Address> = old.symmetric_difference(&new).map(|&(address, _)| address).collect();
        caveats.add_lacking(
            Some(Figure::UnreadResources),
            "Changes to resources of Kafka's that brokerplan doesn't read",
            changed,
        );
    }
    caveats.add(
        format!("{} of a source other than Kafka or SQS", counted(after.mappings.len(), "mapping")),
        &after.mappings,
    );
    caveats.add("A topic that has another's name, under a condition that isn't known", &after.alternatives);
    caveats.add_lacking(
        Some(Figure::UnreadResources),
        "What is in a nested stack whose template is no local file",
        &after.stacks,
    );
    caveats.add_lacking(
        Some(Figure::UnreadResources),
        "What changes in a nested stack, without its deployed template or a record of it",
        &readings.before.assumed_unchanged,
    );
}

fn add_macros(caveats: &mut CaveatList, deployment: &Deployment) {
    let mut names = BTreeSet::new();
    for scope in deployment.scopes() {
        let template = &scope.frame.template;
        names.extend(template.macros().into_iter().map(Address::new));
        names.extend(
            scope.frame.unexpanded.iter().filter(|key| &***key != "Fn::Transform").map(|key| Address::new(key)),
        );
        template.root.walk(&mut |node| {
            let calls = node.get("Fn::Transform").into_iter().flat_map(|it| [it].into_iter().chain(it.items()));
            names.extend(calls.filter_map(|call| call.text_at(&["Name"])).map(Address::new));
        });
    }
    caveats.add_lacking(
        Some(Figure::UnreadResources),
        "What a macro, a transform or a loop adds, or could change in all the rest",
        &names,
    );
}
