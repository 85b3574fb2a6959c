//! A change in the words that consent is given to: from what to what, for a reviewer to read.

use super::resource::ClusterRef;
use super::review::Review;
use crate::model::{Action, AttributeChange, Change, Changes, Data, Kind, differing_keys};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::naming::fingerprint;
use crate::vocabulary::phrases::{clipped, joined};

const MOST_LISTED: usize = 4;
const LONGEST: usize = 300;

/// `delete the topic orders`, `replace the topic orders: name orders -> sales`, or only the edited attributes.
pub fn describe(change: &Change, changes: &Changes) -> String {
    let name = name_of(change, changes).unwrap_or_else(|| change.address.to_string());
    let it = format!("the {} {name}", change.kind.noun());
    let verb = if change.to.is_some() { "replace" } else { "delete" };
    let cause = edits(change, |attribute| attribute.forces_replacement);
    match &change.because_of {
        Some(cluster) => format!("{verb} {it} with {cluster}"),
        None if change.destroys() && cause.is_empty() => format!("{verb} {it}"),
        None if change.destroys() => format!("{verb} {it}: {}", in_brief(cause)),
        None if change.action == Some(Action::Create) => format!("create {it}"),
        None => in_brief(edits(change, |_| true)),
    }
}

/// Every change to a cluster and its topics that bears on what the brokers hold.
pub fn on_cluster(review: &Review, cluster: ClusterRef) -> String {
    let Some(baseline) = review.baseline else { return String::new() };
    let topics = review.index.topics_on(cluster.address).iter().map(|&(address, _)| address);
    let mut items = Vec::new();
    for change in std::iter::once(cluster.address).chain(topics).filter_map(|address| baseline.change(address)) {
        let edited =
            edits(change, |it| !it.name.starts_with("lifecycle") && !it.is(Attr::Owner) && !it.is(Attr::Labels));
        if change.continues().is_none() {
            items.push(format!("create {} with {}", change.address, joined(edited, ", ")));
        } else {
            items.extend(edited.into_iter().map(|edit| format!("{} {edit}", change.address)));
        }
    }
    if items.is_empty() { "rebalance".to_owned() } else { in_brief(items) }
}

/// What the cloud calls it. A mapping goes by its function.
fn name_of(change: &Change, changes: &Changes) -> Option<String> {
    let (estate, address) = match &change.from {
        Some(from) => (&changes.before, from),
        None => (&changes.after, change.to.as_ref()?),
    };
    Some(match change.kind {
        Kind::Cluster => estate.clusters.get(address)?.spec.name.to_string(),
        Kind::Topic => estate.topics.get(address)?.spec.name.to_string(),
        Kind::Esm => format!("of {}", estate.esms.get(address)?.spec.function.name()),
    })
}

/// `name before -> after`, for each attribute that is picked, or for each key that changes in it.
pub fn edits(change: &Change, is_picked: impl Fn(&AttributeChange) -> bool) -> Vec<String> {
    let mut edits = Vec::new();
    for attribute in change.attributes.iter().filter(|attribute| is_picked(attribute)) {
        let AttributeChange { name, before, after, .. } = attribute;
        if [before, after].into_iter().all(|it| it.as_object().is_none_or(|map| map.is_empty())) {
            edits.push(edit(name, before, after));
        }
        for key in differing_keys(before, after) {
            edits.push(edit(&format!("{name}.{key}"), &before[key], &after[key]));
        }
    }
    edits
}

fn edit(name: &str, before: &Data, after: &Data) -> String {
    let shown = |value: &Data| match value {
        Data::Null => "unset".to_owned(),
        Data::String(text) => text.clone(),
        other => other.to_string(),
    };
    if before.is_null() {
        format!("{name} = {}", shown(after))
    } else {
        format!("{name} {} -> {}", shown(before), shown(after))
    }
}

/// The first few items. A digest stands for the rest, so that another list never has the same words.
pub fn in_brief(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let whole = joined(&items, ", ");
    let shown = clipped(&joined(items.iter().take(MOST_LISTED), ", "), LONGEST).replace('…', "...");
    if shown == whole {
        return whole;
    }
    let more =
        if items.len() > MOST_LISTED { format!(" and {} more", items.len() - MOST_LISTED) } else { String::new() };
    format!("{shown}{more} [{}]", fingerprint(&whole))
}
