//! A value that Terraform marked as sensitive, or that a template leaves open, stays withheld, though the clouds' tools print it.

use crate::model::{ClusterSpec, EsmSpec, Estate, Service, Settings, Spec, Text, TextMap, TopicSpec, Withheld};
use crate::vocabulary::address::Address;

pub fn keep_in_cluster(listed: &mut ClusterSpec, recorded: &ClusterSpec) {
    let reported = listed.service.clone();
    keep_attributes(listed, recorded);
    if let (Service::Google(kept), Service::Google(reported), Service::Google(recorded)) =
        (&mut listed.service, reported, &recorded.service)
    {
        kept.labels = reported.labels;
        keep_entries(&mut kept.labels, &recorded.labels);
    }
}

pub fn keep_in_topic(listed: &mut TopicSpec, recorded: &TopicSpec) {
    keep_entries(&mut listed.configs, &recorded.configs);
}

pub fn keep_in_mapping(listed: &mut EsmSpec, recorded: &EsmSpec) {
    // Of this block only the group can be sensitive, and the numbers of pollers may have drifted.
    let mut provisioned = listed.provisioned.clone();
    if let Some(provisioned) = &mut provisioned
        && recorded.group().is_some_and(is_sensitive)
    {
        provisioned.group = recorded.group().cloned();
    }
    keep_attributes(listed, recorded);
    listed.provisioned = provisioned;
}

/// The clusters on which a topic that seems new may be one whose name is sensitive.
pub fn clusters_with_secret_topics(estate: &Estate) -> Vec<&Address> {
    let secret = estate.topics.values().filter(|topic| is_sensitive(&topic.spec.name));
    secret.map(|topic| &topic.spec.cluster).collect()
}

fn is_sensitive(text: &Text) -> bool {
    match text {
        Text::Known(_) => false,
        // It may stand for a secret, and the template has no other way to say it.
        Text::Symbol(_) => true,
        Text::Withheld(reason) | Text::WithheldMember(reason, _) => *reason != Withheld::Unknown,
    }
}

/// A list or a block with one sensitive part is kept whole, since nothing tells which listed part that is.
fn keep_attributes<S: Spec>(listed: &mut S, recorded: &S) {
    if !recorded.has_withheld_text() {
        return;
    }
    let Settings(settings) = Settings::of(recorded);
    let has_placeholder = |name: &str| {
        let shown = settings.get(name).map(ToString::to_string).unwrap_or_default();
        shown.contains(Withheld::Sensitive.placeholder()) || Text::shows_symbol(&shown)
    };
    listed.copy_attributes(recorded, &|it| recorded.withholds_text(it.name) && has_placeholder(it.name));
}

fn keep_entries(listed: &mut TextMap, recorded: &TextMap) {
    if matches!(recorded, TextMap::Withheld(reason) if *reason != Withheld::Unknown) {
        listed.clone_from(recorded);
    }
    let TextMap::Listed(entries) = listed else { return };
    for (key, earlier) in recorded.entries() {
        if is_sensitive(earlier)
            && let Some(value) = entries.get_mut(key)
        {
            value.clone_from(earlier);
        }
    }
}
