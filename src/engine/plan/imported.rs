//! Carries what only imports know from the estate before the change to the estate after it.

use crate::model::{Changes, Cluster, EffectiveConfigs, Kind, Retention, Table, Topic};

/// Defaults that are known on only one side are knowledge, and no change. So they held on both.
pub fn learn_defaults(changes: &mut Changes) {
    let Changes { before, after, list, .. } = changes;
    for (from, to) in list.iter().filter_map(|change| change.continues().zip(change.to.as_ref())) {
        if let Some((old, new)) = before.clusters.get_mut(from).zip(after.clusters.get(to))
            && old.spec.topic_defaults.is_some() != new.spec.topic_defaults.is_some()
        {
            old.spec.topic_defaults.clone_from(&new.spec.topic_defaults);
        }
    }
}

pub fn carry_over(changes: &mut Changes) {
    let Changes { before, after, list, .. } = changes;
    for change in list.iter() {
        let Some((from, to)) = change.from.as_ref().zip(change.to.as_ref()) else { continue };
        let continues = change.continues().is_some();
        match change.kind {
            Kind::Cluster => {
                let Some((old, new)) = before.clusters.get(from).zip(after.clusters.get_mut(to)) else { continue };
                if continues {
                    new.imported = old.imported.clone();
                    new.imported.set_cluster(to);
                } else if new.spec.kind() == old.spec.kind() {
                    // The script gives a replacement the same settings. All the rest goes with the old cluster.
                    new.imported.other_settings.clone_from(&old.imported.other_settings);
                }
            }
            Kind::Topic => {
                if continues && let Some((old, new)) = before.topics.get(from).zip(after.topics.get_mut(to)) {
                    new.id.clone_from(&old.id);
                    new.retention_when_sized = old.retention_when_sized;
                    if new.retention_when_sized.is_none() && old.layout.iter().any(|it| it.bytes.is_some()) {
                        // Older states don't say, so it is the recorded one. That needs keeping only once it changes.
                        let recorded = retention(old, &before.clusters);
                        if recorded != retention(new, &after.clusters) {
                            new.retention_when_sized = recorded;
                        }
                    }
                }
            }
            Kind::Esm => {
                if let Some((old, new)) = before.esms.get(from).zip(after.esms.get_mut(to)) {
                    new.other_settings.clone_from(&old.other_settings);
                }
            }
        }
    }
}

fn retention(topic: &Topic, clusters: &Table<Cluster>) -> Option<Retention> {
    let cluster = clusters.get(&topic.spec.cluster)?;
    EffectiveConfigs { topic: &topic.spec, cluster: &cluster.spec }.retention()
}
