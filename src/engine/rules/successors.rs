//! Terraform's `create_before_destroy`. A resource and its successor then exist side by side, so they must not collide.

use super::resource::Location;
use super::review::{Baseline, Review};
use crate::model::{Cluster, Esm, Resource, Spec, Table, Text, Topic};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::message::{Message, message};
use crate::vocabulary::phrases::quoted;

pub fn check(review: &mut Review) {
    let Some(baseline) = review.baseline else { return };
    let (before, after) = (&baseline.changes.before, review.estate);
    for cluster in created_first(baseline, &before.clusters, &after.clusters) {
        check_cluster(review, &cluster);
    }
    for topic in created_first(baseline, &before.topics, &after.topics) {
        check_topic(review, &topic);
    }
    for esm in created_first(baseline, &before.esms, &after.esms) {
        check_mapping(review, &esm);
    }
}

struct Succession<'a, R> {
    location: Location<'a>,
    old: &'a R,
    new: &'a R,
    /// Both are on one cluster, which stays.
    shares_cluster: bool,
}

fn created_first<'a, R: Resource>(
    baseline: &'a Baseline,
    before: &'a Table<R>,
    after: &'a Table<R>,
) -> impl Iterator<Item = Succession<'a, R>> {
    let replaced = after.iter().filter(|(_, new)| new.origin().provider.is_created_first);
    replaced.filter_map(|(address, new): (&Address, &R)| {
        let old = before.get(baseline.change(address)?.from.as_ref()?)?;
        let cluster_before = new.spec().cluster().and_then(|cluster| baseline.earlier_address(cluster));
        let shares_cluster = cluster_before.is_some() && cluster_before == old.spec().cluster();
        Some(Succession { location: Location { address, origin: new.origin() }, old, new, shares_cluster })
    })
}

fn same<'a>(old: &Text, new: &'a Text) -> Option<&'a str> {
    new.known().filter(|_| old == new)
}

fn report<R>(
    review: &mut Review,
    succession: &Succession<R>,
    setting: &str,
    code: Code,
    refusal: Message,
    way_out: &str,
) {
    let message = message!("{}: `create_before_destroy` makes it while the one that it replaces still exists", refusal);
    review
        .error(succession.location, setting, code, message)
        .help(format!("remove `create_before_destroy` from it and from what depends on it, or {way_out}"));
}

fn check_cluster(review: &mut Review, cluster: &Succession<Cluster>) {
    if let Some(name) = same(&cluster.old.spec.name, &cluster.new.spec.name)
        && cluster.old.spec.place().is(&cluster.new.spec.place())
    {
        let refusal = message!("a second cluster called {} will be refused", quoted(name));
        report(review, cluster, "name", Code::Duplicate, refusal, "give the new cluster another name");
    }
}

fn check_topic(review: &mut Review, topic: &Succession<Topic>) {
    if let Some(name) = same(&topic.old.spec.name, &topic.new.spec.name).filter(|_| topic.shares_cluster) {
        let refusal = message!("Kafka will refuse a second topic called {}", quoted(name));
        report(review, topic, "name", Code::Duplicate, refusal, "give the new topic another name");
    }
}

fn check_mapping(review: &mut Review, esm: &Succession<Esm>) {
    let (old, new) = (&esm.old.spec, &esm.new.spec);
    let has_same_source = match old.kafka().zip(new.kafka()) {
        Some((old, new)) => esm.shares_cluster && same(&old.topic, &new.topic).is_some(),
        None => old.source == new.source && new.source.name().is_known(),
    };
    let group = old.consumer_group.as_ref().zip(new.consumer_group.as_ref()).and_then(|(old, new)| same(old, new));
    if has_same_source && new.function.0.is_known() && new.function.is(&old.function) {
        let refusal = message!("Lambda will refuse a second mapping from this source to {}", new.function.name());
        report(review, esm, "function", Code::DuplicateEsm, refusal, "point the new mapping at another alias");
    } else if let Some(group) = group.filter(|_| esm.shares_cluster) {
        let refusal = message!("Lambda will refuse a second mapping in the consumer group {}", quoted(group));
        report(
            review,
            esm,
            "consumer_group",
            Code::DuplicateConsumerGroup,
            refusal,
            "give the new mapping another group",
        );
    }
}
