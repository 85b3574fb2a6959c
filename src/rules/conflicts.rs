//! Two resources that can't both exist.

use std::collections::HashMap;

use super::review::{Finding, Review, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{ClusterKind, Source, withheld};
use crate::words::quoted;

pub fn check(review: &mut Review) {
    check_clusters(review);
    check_topics(review);
    check_mappings(review);
    check_consumer_groups(review);
}

/// Reports on `second`, and shows both places.
fn clash<'r>(
    review: &'r mut Review,
    first: Subject,
    second: Subject,
    setting: &str,
    mut diagnostic: Diagnostic,
) -> &'r mut Finding {
    let place = first.origin.span(setting);
    diagnostic.message +=
        &format!(" {}{}", first.address, place.map(|place| format!(" ({place})")).unwrap_or_default());
    let diagnostic = diagnostic.at(second.origin.span(setting)).also(place, "the other");
    review.report(second, setting, diagnostic)
}

fn check_clusters(review: &mut Review) {
    let mut seen = HashMap::new();
    for subject @ (_, cluster) in &review.estate.clusters {
        let place = match cluster.spec.kind() {
            ClusterKind::Google => {
                cluster.spec.google().map(|google| (google.project.as_deref(), Some(google.location.as_str())))
            }
            ClusterKind::Msk => cluster.spec.msk().map(|msk| (msk.arn.as_deref(), msk.region())),
            ClusterKind::SelfManaged | ClusterKind::External => None,
        };
        let Some(key) = place.zip(withheld::known(&cluster.spec.name)) else { continue };
        if let Some(first) = seen.insert((cluster.spec.kind(), key), subject) {
            let message = format!("the name {} is taken in this place by", quoted(key.1));
            clash(review, first.into(), subject.into(), "name", Diagnostic::error(Code::Duplicate, message));
        }
    }
}

fn check_topics(review: &mut Review) {
    let (mut exact, mut loose) = (HashMap::new(), HashMap::new());
    for subject @ (_, topic) in &review.estate.topics {
        let (cluster, Some(name)) = (&topic.spec.cluster, withheld::known(&topic.spec.name)) else { continue };
        if let Some(first) = exact.insert((cluster, name), subject) {
            let error =
                Diagnostic::error(Code::Duplicate, format!("the name {} is taken on {cluster} by", quoted(name)));
            clash(review, first.into(), subject.into(), "name", error).fatal();
        } else if let Some(first) = loose.insert((cluster, name.replace('.', "_")), subject) {
            let message = format!(
                "Kafka can't tell . from _, so {} collides with {} of",
                quoted(name),
                quoted(&first.1.spec.name)
            );
            clash(review, first.into(), subject.into(), "name", Diagnostic::error(Code::Duplicate, message));
        }
    }
}

fn check_mappings(review: &mut Review) {
    let (mut by_source, mut by_uuid) = (HashMap::new(), HashMap::new());
    for subject @ (_, esm) in &review.estate.esms {
        let spec = &esm.spec;
        let source = match &spec.source {
            Source::Kafka(kafka) => &kafka.topic,
            Source::Queue(queue) => &queue.queue,
        };
        let function = withheld::known(source).and(withheld::known(spec.function.name()));
        let twin = function.and_then(|function| by_source.insert((&spec.source, function), subject));
        if let Some(first) = twin.filter(|(_, first)| first.spec.function.is(&spec.function)) {
            let message = format!("{} is sent to {} already, by", quoted(source), quoted(spec.function.name()));
            clash(review, first.into(), subject.into(), "function", Diagnostic::error(Code::DuplicateEsm, message));
        } else if let Some(first) =
            spec.uuid.as_deref().and_then(withheld::known).and_then(|uuid| by_uuid.insert(uuid, subject))
        {
            clash(
                review,
                first.into(),
                subject.into(),
                "uuid",
                Diagnostic::error(Code::Duplicate, "this `uuid` is also that of"),
            )
            .fatal();
        }
    }
}

fn check_consumer_groups(review: &mut Review) {
    let (mut on_cluster, mut anywhere) = (HashMap::new(), HashMap::new());
    for subject @ (_, esm) in &review.estate.esms {
        let Some((source, group)) = esm.spec.kafka().zip(esm.spec.consumer_group.as_deref().and_then(withheld::known))
        else {
            continue;
        };
        let (code, name) = (Code::DuplicateConsumerGroup, quoted(group));
        let (first, diagnostic) =
            match (on_cluster.insert((&source.cluster, group), subject), anywhere.insert(group, subject)) {
                (Some(first), _) => {
                    (first, Diagnostic::error(code, format!("the consumer group {name} is used on this cluster by")))
                }
                (None, Some(first)) => (
                    first,
                    Diagnostic::warning(
                        code,
                        format!("Lambda may refuse the consumer group {name}, which is used on another cluster by"),
                    ),
                ),
                (None, None) => continue,
            };
        clash(review, first.into(), subject.into(), "consumer_group", diagnostic).detail(group);
    }
}
