//! A new resource that is made while one that goes still exists. For that time, the two must not collide.
//!
//! CloudFormation does that with everything, and Terraform under `create_before_destroy`.

use foldhash::HashMap;

use super::resource::Location;
use super::review::{Baseline, Review};
use crate::model::{Action, Change, Cluster, Esm, Resource, Spec, Table, Text, Topic};
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::message::{Message, message};
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::quoted;

pub fn check(review: &mut Review) {
    let Some(baseline) = review.baseline else { return };
    let (before, after) = (&baseline.changes.before, review.estate);
    for cluster in side_by_side(baseline, &before.clusters, &after.clusters, |it| [it.spec.name.clone()]) {
        check_cluster(review, &cluster);
    }
    for topic in side_by_side(baseline, &before.topics, &after.topics, |it| [it.spec.name.clone()]) {
        check_topic(review, &topic);
    }
    let names = |it: &Esm| [it.spec.source.name(), it.spec.consumer_group.clone().unwrap_or(Text::UNKNOWN)];
    for esm in side_by_side(baseline, &before.esms, &after.esms, names) {
        check_mapping(review, &esm);
    }
}

struct Succession<'a, R> {
    location: Location<'a>,
    /// What becomes of `old`.
    departure: &'a Change,
    old: &'a R,
    new: &'a R,
    /// Both are on one cluster, which stays.
    shares_cluster: bool,
}

/// Each new resource, with each that is still there when it is made and has one of its `names`.
fn side_by_side<'a, R: Resource, const N: usize>(
    baseline: &'a Baseline,
    before: &'a Table<R>,
    after: &'a Table<R>,
    names: impl Fn(&R) -> [Text; N],
) -> Vec<Succession<'a, R>> {
    let changes = || baseline.changes.of(R::Spec::KIND).filter(|it| !it.observed && it.continues().is_none());
    let mut departing: HashMap<Text, Vec<(&Change, &R)>> = HashMap::default();
    for (change, old) in changes().filter_map(|change| Some((change, before.get(change.from.as_ref()?)?))) {
        for name in names(old).into_iter().filter(|name| name.identity().is_some()) {
            departing.entry(name).or_default().push((change, old));
        }
    }
    if departing.is_empty() {
        return Vec::new();
    }
    let mut successions = Vec::new();
    for (address, new) in changes().filter_map(|change| after.get_key_value(change.to.as_ref()?)) {
        let deletes_last = new.manager().creates_before_deleting();
        if !deletes_last && !new.origin().provider.is_created_first {
            continue;
        }
        let mut namesakes: Vec<_> =
            names(new).iter().filter_map(|name| departing.get(name)).flatten().copied().collect();
        let is_on_its_cluster =
            |old: &R| old.spec().cluster().is_some() && old.spec().cluster() == new.spec().cluster();
        namesakes.retain(|(change, old)| {
            let is_of_a_sibling = old.manager().is_sibling_of(new.manager()) && is_on_its_cluster(old);
            if deletes_last { old.manager() == new.manager() || is_of_a_sibling } else { change.address == *address }
        });
        namesakes.order_by_key(|(change, _)| change.address.clone());
        namesakes.dedup_by_key(|(change, _)| change.address.clone());
        let cluster_before = new.spec().cluster().and_then(|cluster| baseline.earlier_address(cluster));
        successions.extend(namesakes.into_iter().map(|(departure, old)| Succession {
            location: Location { address, origin: new.origin() },
            departure,
            old,
            new,
            shares_cluster: cluster_before.is_some() && cluster_before == old.spec().cluster(),
        }));
    }
    successions
}

fn same<'a>(old: &Text, new: &'a Text) -> Option<&'a str> {
    new.identity().filter(|_| old == new)
}

/// `way_out` is what makes the two differ.
fn report<R: Resource>(
    review: &mut Review,
    succession: &Succession<R>,
    setting: Attr,
    code: Code,
    refusal: Message,
    way_out: &str,
) {
    let Succession { location, departure, old, new, .. } = *succession;
    if old.manager().is_sibling_of(new.manager()) {
        let message = message!("{}, unless {} is deleted first", refusal, departure.address);
        review.warning(location, setting, code, message).help("deploy the stack that it leaves before this one");
        return;
    }
    let (why, help) = explain(departure, location.address, new.origin().provider.is_created_first);
    let finding = review.error(location, setting, code, message!("{}: {why}", refusal));
    finding.other = Some(departure.address.clone());
    finding.help(format!("{help}, or {way_out}"));
}

/// Why the old one is still there, and what to do about that.
fn explain(departure: &Change, new: &Address, was_asked_for: bool) -> (String, String) {
    let is_replaced = departure.from.as_ref() == Some(new);
    let old = if is_replaced { "the one that it replaces".to_owned() } else { departure.address.to_string() };
    if was_asked_for {
        let help = "remove `create_before_destroy` from it and from what depends on it";
        return (format!("`create_before_destroy` makes it while {old} still exists"), help.to_owned());
    }
    let undo = if is_replaced {
        "undo what replaces it".to_owned()
    } else {
        format!("keep the logical id {}", departure.address.label())
    };
    if departure.action == Some(Action::Forget) {
        (format!("{old} is retained, so the stack will roll back"), undo)
    } else {
        let why = format!("CloudFormation deletes {old} only after it has made this one, so the stack will roll back");
        (
            why,
            format!("{undo}, or take two deployments: remove the old one in the first, and add this one in the second"),
        )
    }
}

fn check_cluster(review: &mut Review, cluster: &Succession<Cluster>) {
    let (old, new) = (&cluster.old.spec, &cluster.new.spec);
    // A stack is in one place, even where nothing says which.
    let has_one_place = cluster.new.manager.creates_before_deleting() || old.place().is(&new.place());
    if let Some(name) = same(&old.name, &new.name).filter(|_| has_one_place) {
        let refusal = message!("a second cluster called {} will be refused", quoted(name));
        report(review, cluster, Attr::Name, Code::Duplicate, refusal, "give the new cluster another name");
    }
}

fn check_topic(review: &mut Review, topic: &Succession<Topic>) {
    if let Some(name) = same(&topic.old.spec.name, &topic.new.spec.name).filter(|_| topic.shares_cluster) {
        let refusal = message!("Kafka will refuse a second topic called {}", quoted(name));
        report(review, topic, Attr::Name, Code::Duplicate, refusal, "give the new topic another name");
    }
}

fn check_mapping(review: &mut Review, esm: &Succession<Esm>) {
    let (old, new) = (&esm.old.spec, &esm.new.spec);
    let has_same_source = match old.kafka().zip(new.kafka()) {
        Some((old, new)) => esm.shares_cluster && same(&old.topic, &new.topic).is_some(),
        None => old.source == new.source && new.source.name().identity().is_some(),
    };
    let group = old.consumer_group.as_ref().zip(new.consumer_group.as_ref()).and_then(|(old, new)| same(old, new));
    if has_same_source && new.function.0.identity().is_some() && new.function.is(&old.function) {
        let refusal = message!("Lambda will refuse a second mapping from this source to {}", new.function.name());
        report(review, esm, Attr::Function, Code::DuplicateEsm, refusal, "point the new mapping at another alias");
    } else if let Some(group) = group.filter(|_| esm.shares_cluster) {
        let refusal = message!("Lambda will refuse a second mapping in the consumer group {}", quoted(group));
        report(
            review,
            esm,
            Attr::ConsumerGroup,
            Code::DuplicateConsumerGroup,
            refusal,
            "give the new mapping another group",
        );
    }
}
