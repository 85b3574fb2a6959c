//! What a plan of Terraform's keeps from being checked.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::document::Document;
use super::instance::Type;
use crate::model::{Changes, Kind};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{CaveatList, Figure};
use crate::vocabulary::dialect::last_name;
use crate::vocabulary::phrases::{counted, joined};

/// No rule's verdict rests on these, or the rule says so itself. They are mostly the ids of other new resources.
const NEEDED_BY_NO_RULE: [&str; 4] = ["security_groups", "source_access", "uri", "access"];

/// `followed` are the withheld settings whose references gave the rules all that they need.
pub fn not_checked(document: &Document, changes: &Changes, followed: &HashSet<(Address, &str)>) -> CaveatList {
    let mut caveats = CaveatList::default();
    add_withheld_settings(&mut caveats, changes, followed);
    add_passed_over(&mut caveats, document, changes);
    add_unread_configurations(&mut caveats, changes);
    if !document.is_complete {
        caveats.add_sentence("Whatever Terraform left for a later plan: this one is marked incomplete.");
    }
    caveats
}

/// One caveat for each set of settings that Terraform withholds, with the resources that it withholds them of.
fn add_withheld_settings(caveats: &mut CaveatList, changes: &Changes, followed: &HashSet<(Address, &str)>) {
    let mut by_arguments: BTreeMap<BTreeSet<&str>, Vec<&Address>> = BTreeMap::new();
    for change in &changes.list {
        let Some(resource) = Type::at(&change.address) else { continue };
        let is_ours = |name: &str| resource.terms().iter().any(|term| term.ours == name);
        let texts = change.attributes.iter().filter(|it| it.after_withheld && is_ours(&it.name));
        let mut settings: BTreeSet<&str> = texts.map(|attribute| last_name(&attribute.name)).collect();
        if let Some(origin) = changes.after.origin(&change.address) {
            settings.extend(origin.withheld.iter().map(|&(setting, _)| setting));
        }
        settings.retain(|&it| !NEEDED_BY_NO_RULE.contains(&it) && !followed.contains(&(change.address.clone(), it)));
        if !settings.is_empty() {
            let arguments = settings.into_iter().map(|it| resource.term(it).map_or(it, |term| term.name()));
            by_arguments.entry(arguments.collect()).or_default().push(&change.address);
        }
    }
    let changed: HashSet<&Address> =
        changes.list.iter().filter(|it| it.action.is_some()).map(|it| &it.address).collect();
    for (arguments, addresses) in by_arguments {
        let names = joined(arguments.iter().map(|name| format!("`{name}`")), ", ");
        caveats.add_lacking(
            addresses.iter().any(|address| changed.contains(address)).then_some(Figure::WithheldValues),
            format!("Whatever rests on {names}, which Terraform doesn't know yet or marks sensitive"),
            addresses,
        );
    }
}

fn add_unread_configurations(caveats: &mut CaveatList, changes: &Changes) {
    let history = changes.history();
    let unread = changes.after.clusters.iter().filter(|(address, new)| {
        history.cluster(address).is_some_and(|old| {
            old.origin.provider.configuration != new.origin.provider.configuration
                && (old.spec.topic_defaults.is_none() || new.spec.topic_defaults.is_none())
        })
    });
    let what = "What another configuration does to the topics, without the properties of both revisions";
    caveats.add_lacking(Some(Figure::WithheldValues), what, unread.map(|(address, _)| address));
}

/// The resources of which the plan says nothing.
fn add_passed_over(caveats: &mut CaveatList, document: &Document, changes: &Changes) {
    let listed: HashSet<Address> = changes.of(Kind::Esm).map(|change| change.address.before_departing()).collect();
    let mappings = document.instances.iter().filter(|instance| instance.planned_as() == Some(Kind::Esm));
    let of_other_sources = mappings.map(|it| &it.address).filter(|address| !listed.contains(address)).collect();
    let unread = Some(Figure::UnreadResources);
    let kinds: [(Vec<&Address>, &str, &str, Option<Figure>); 3] = [
        (of_other_sources, "mapping", "of a source other than Kafka or SQS", None),
        (document.deposed.iter().collect(), "deposed object", "that an unfinished replacement left behind", unread),
        (document.unread.iter().collect(), "changed Kafka resource", "of a type that brokerplan doesn't read", unread),
    ];
    for (addresses, noun, which, lacks) in kinds {
        caveats.add_lacking(lacks, format!("{} {which}", counted(addresses.len(), noun)), addresses);
    }
}
