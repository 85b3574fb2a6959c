//! What is lost when a resource is destroyed or replaced.

use super::review::{Review, Subject};
use crate::diagnostic::Code;
use crate::model::{Change, Changes, EsmSpec, Kind, Origin, StartingPosition};

pub fn check(review: &mut Review) {
    let Some(past) = review.past else { return };
    let (changes, nowhere) = (past.changes, Origin::default());
    for change in changes.list.iter().filter(|change| change.destroys() && change.from.is_some()) {
        let origin = change.to.as_ref().and_then(|to| changes.after.common(to)).map_or(&nowhere, |(_, origin)| origin);
        let subject = Subject { address: &change.address, origin };
        let setting = cause(change).unwrap_or_default();
        if change.protected {
            let help = match change.to {
                Some(_) => "undo the change, or remove `prevent_destroy`",
                None => {
                    "keep its block, or forget it with `removed`; to destroy it, first apply the block without `prevent_destroy`"
                }
            };
            review
                .error(
                    subject,
                    setting,
                    Code::PreventDestroy,
                    format!("it has `prevent_destroy`, and would be {}", fate(change)),
                )
                .help(help);
        }
        if change.kind == Kind::Topic {
            review.warning(
                subject,
                setting,
                Code::DataLoss,
                format!("the topic is {}, and all its records are lost", fate(change)),
            );
        }
        let cluster = change.from.as_ref().and_then(|from| changes.before.clusters.get_key_value(from));
        if let Some((from, cluster)) = cluster
            && cluster.spec.kind().is_managed()
            && past.index.topics_on(from).is_empty()
        {
            let message = format!("the cluster is {}, and any topics on it are lost; none is recorded", fate(change));
            review.warning(subject, setting, Code::DataLoss, message);
        }
        if let Some(id) = kept_id(change, changes).filter(|id| origin.wrote(id)) {
            review
                .warning(
                    subject,
                    id,
                    Code::StaleId,
                    format!("it is {}, so this `{id}` will name nothing", fate(change)),
                )
                .help(format!("remove `{id}` from the block; an import records the new one"));
        }
        if let Some(message) = lost_offsets(change, changes) {
            review
                .warning(subject, setting, Code::OffsetsLost, message)
                .help("keep the same `consumer_group`, or copy its offsets to the new one first");
        }
    }
}

fn cause(change: &Change) -> Option<&str> {
    change.attributes.iter().find(|attribute| attribute.forces_replacement).map(|attribute| attribute.name.as_str())
}

fn fate(change: &Change) -> String {
    let verb = if change.to.is_some() { "replaced" } else { "destroyed" };
    match (&change.because_of, cause(change)) {
        (Some(cluster), _) => format!("{verb} along with {cluster}"),
        (None, Some(setting)) => format!("{verb} because `{setting}` changes"),
        (None, None) => verb.to_owned(),
    }
}

/// The setting in which a replacement still has the id that the cloud gave to the original.
fn kept_id(change: &Change, Changes { before, after, .. }: &Changes) -> Option<&'static str> {
    let (from, to) = change.from.as_ref().zip(change.to.as_ref())?;
    let (setting, ids) = match change.kind {
        Kind::Cluster => {
            ("arn", [before.clusters.get(from)?, after.clusters.get(to)?].map(|it| it.spec.msk()?.arn.as_ref()))
        }
        Kind::Esm => ("uuid", [before.esms.get(from)?, after.esms.get(to)?].map(|it| it.spec.uuid.as_ref())),
        Kind::Topic => return None,
    };
    (ids[0].is_some() && ids[0] == ids[1]).then_some(setting)
}

fn lost_offsets(change: &Change, changes: &Changes) -> Option<String> {
    let before: &EsmSpec = &changes.before.esms.get(change.from.as_ref()?)?.spec;
    let after = &changes.after.esms.get(change.to.as_ref()?)?.spec;
    before.kafka().and(after.kafka())?;
    if after.consumer_group.is_some() && after.consumer_group == before.consumer_group {
        return None;
    }
    let consequence = match after.starting_position {
        Some(StartingPosition::Latest) => "from LATEST it skips the backlog",
        Some(StartingPosition::TrimHorizon) => "from TRIM_HORIZON it replays the whole topic",
        Some(StartingPosition::AtTimestamp) => "it starts again from `starting_timestamp`",
        None => "it starts afresh",
    };
    Some(format!("the mapping is {}, and gets a new consumer group: {consequence}", fate(change)))
}
