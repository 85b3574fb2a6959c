//! Destroying or replacing a resource.
//!
//! Whatever deletes records is harm. A resource with `prevent_destroy` can't be destroyed even with consent.

use foldhash::HashSet;

use super::edits;
use super::finding::Finding;
use super::resource::Location;
use super::review::{Baseline, Review};
use crate::model::{Change, Changes, Kind, attributes_of};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::dialect::Dialect;
use crate::vocabulary::message::{Message, Phrase, assignment, message};
use crate::vocabulary::phrases::{counted, grouped};

pub fn check(review: &mut Review) {
    let Some(baseline) = review.baseline else { return };
    let changes = baseline.changes;

    for change in &changes.list {
        if !change.destroys() || change.from.is_none() {
            continue;
        }

        let resource = baseline.location_of(change);

        check_prevent_destroy(review, resource, change);
        check_topic_data_loss(review, resource, change, baseline);
        check_cluster_data_loss(review, resource, change, baseline);
        check_stale_id(review, resource, change, changes);
    }
    check_queue_data_loss(review, baseline);
    check_state_is_the_right_one(review, changes);
}

/// A queue has no change of its own in a plan, so the first of its mappings gets the finding.
fn check_queue_data_loss(review: &mut Review, baseline: &Baseline) {
    let changes = baseline.changes;

    let mut reported = HashSet::default();
    for change in &changes.list {
        let earlier = change.from.as_ref().and_then(|from| changes.before.esms.get(from));
        let queue = earlier.and_then(|esm| esm.origin.provider.deleted_queue.as_ref());
        let Some(queue) = queue.filter(|&queue| reported.insert(queue)) else { continue };

        let message = message!("its queue, {queue}, will be deleted, and the messages that wait in it will be lost");
        review
            .harm(baseline.location_of(change), Attr::Queue, Code::DataLoss, message, format!("delete {queue}"))
            .help("make a second queue beside this one, and delete the first once it has run empty");
    }
}

fn check_prevent_destroy(review: &mut Review, resource: Location, change: &Change) {
    const SETTING: Attr = Attr::PreventDestroy;
    if !change.protected {
        return;
    }
    let (protection, help) = match Dialect::of(resource.address) {
        Dialect::Ours if change.to.is_some() => (SETTING.to_part(), message!("undo the change, or remove {}", SETTING)),
        Dialect::Ours => (
            SETTING.to_part(),
            message!(
                "keep its block, or forget it with `removed`. To destroy it, first apply the block without {}",
                SETTING
            ),
        ),
        Dialect::Terraform(_) | Dialect::CloudFormation(_) => (
            assignment(SETTING, true),
            message!(
                "undo the change; or first apply {} by itself, or \"ABANDON\" to leave it running",
                assignment(SETTING, false)
            ),
        ),
    };
    let message = message!("it is protected by {}, but would be {}", protection, describe_destruction(change));
    report_destruction(review, resource, change, Code::PreventDestroy, message).help(help);
}

fn check_topic_data_loss(review: &mut Review, resource: Location, change: &Change, baseline: &Baseline) {
    if change.kind == Kind::Topic {
        let message = message!("the topic will be {}, and all its records will be lost", describe_destruction(change));
        report_data_loss(review, resource, change, message, baseline);
    }
}

fn report_data_loss(review: &mut Review, resource: Location, change: &Change, message: Message, baseline: &Baseline) {
    // The cause is in its cluster's block, if it goes with that.
    let cause = change.because_of.as_ref().and_then(|cluster| baseline.change(cluster)).unwrap_or(change);
    let mut harm = edits::describe(change, baseline.changes);
    let forcing = edits::edits(cause, |attribute| attribute.forces_replacement);
    if change.because_of.is_some() && !forcing.is_empty() {
        harm += &format!(": {}", edits::in_brief(forcing));
    }
    report_destruction(review, resource, change, Code::DataLoss, message).is_harm(harm).help(how_to_keep(cause));
}

fn how_to_keep(change: &Change) -> Message {
    let noun = change.kind.noun();
    let forcing = change.attributes.iter().find(|attribute| attribute.forces_replacement);
    let known = forcing.and_then(|it| Some((attr_at(change, &it.name)?, it)));
    match known {
        _ if change.to.is_none() => {
            message!("to keep the {noun}, {}", Dialect::of(&change.address).how_to_keep())
        }
        Some((name, edit)) if edit.is_between_known_values() && name != Attr::Cluster => {
            message!("keep {} on the {noun}, since that can't change in place", assignment(name, edit.before.clone()))
        }
        _ => message!("undo that change, or make a second {noun} beside this one and move the clients to it"),
    }
}

fn check_state_is_the_right_one(review: &mut Review, changes: &Changes) {
    const FEWEST: usize = 8;
    let recorded: Vec<&Change> =
        changes.list.iter().filter(|change| change.from.is_some() && !change.observed).collect();
    let destroyed = recorded.iter().filter(|change| change.destroys()).count();
    if destroyed >= FEWEST && destroyed * 2 > recorded.len() {
        let message = message!(
            "the state or the variables are probably the wrong ones: this destroys or replaces {} of the {} recorded",
            grouped(destroyed),
            counted(recorded.len(), "resource")
        );
        let help = "check that --state, --chdir and --var-file are all for one environment";
        review.findings.push(Finding::new(Diagnostic::warning(Code::WrongState, message).help(help), ""));
    }
}

/// Recorded topics each get their own finding, so this one is for a cluster that has none.
fn check_cluster_data_loss(review: &mut Review, resource: Location, change: &Change, baseline: &Baseline) {
    let Some(from) = &change.from else { return };
    let Some(cluster) = baseline.changes.before.clusters.get(from) else { return };
    if cluster.spec.kind().is_made_by_service() && baseline.index.topics_on(from).is_empty() {
        let message = message!(
            "the cluster will be {}. No topic is recorded on it, but any that it has will be lost",
            describe_destruction(change)
        );
        report_data_loss(review, resource, change, message, baseline);
    }
}

fn check_stale_id(review: &mut Review, resource: Location, change: &Change, changes: &Changes) {
    let Some(setting) = setting_with_old_id(change, changes) else { return };
    if resource.origin.wrote(setting) {
        let message =
            message!("it will be {}, so this {} will then name nothing", describe_destruction(change), setting);
        review
            .warning(resource, setting, Code::StaleId, message)
            .help(message!("remove {} from the block. The next import or refresh records the new one", setting));
    }
}

/// The setting in which a replacement still has the id that the cloud gave to the original.
fn setting_with_old_id(change: &Change, changes: &Changes) -> Option<Attr> {
    let from = change.from.as_ref()?;
    let to = change.to.as_ref()?;
    match change.kind {
        Kind::Cluster => {
            let old = &changes.before.clusters.get(from)?.spec;
            let new = &changes.after.clusters.get(to)?.spec;
            let is_made_anew = old.kind().is_made_by_service() && new.kind().is_made_by_service();
            (is_made_anew && old.service.arn()? == new.service.arn()?).then_some(Attr::Arn)
        }
        Kind::Esm => {
            let old = changes.before.esms.get(from)?.spec.uuid.as_ref()?;
            let new = changes.after.esms.get(to)?.spec.uuid.as_ref()?;
            (old == new).then_some(Attr::Uuid)
        }
        Kind::Topic => None,
    }
}

fn setting_that_forces_replacement(change: &Change) -> Option<&str> {
    let attribute = change.attributes.iter().find(|attribute| attribute.forces_replacement)?;
    Some(&attribute.name)
}

/// `None` for an argument of Terraform's that this kind of resource has no attribute for.
fn attr_at(change: &Change, path: &str) -> Option<Attr> {
    Attr::named(attributes_of(change.kind).named(path)?.name)
}

/// An error that underlines the setting that forces a replacement, if one does.
pub fn report_destruction<'r>(
    review: &'r mut Review,
    resource: Location,
    change: &Change,
    code: Code,
    message: Message,
) -> &'r mut Finding {
    let setting = setting_that_forces_replacement(change).unwrap_or_default();
    review.report_at(resource, setting, Diagnostic::error(code, message))
}

/// Such as "replaced because `name` changes".
pub fn describe_destruction(change: &Change) -> Message {
    let verb = Message::from(if change.to.is_some() { "replaced" } else { "destroyed" });
    match (&change.because_of, setting_that_forces_replacement(change)) {
        (Some(cluster), _) => message!("{} along with {cluster}", verb),
        (None, Some(path)) => match attr_at(change, path) {
            Some(setting) => message!("{} because {} changes", verb, setting),

            None => message!("{} because `{path}` changes", verb),
        },
        (None, None) => verb,
    }
}
