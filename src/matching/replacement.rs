//! Which changes can't be made in place. Only a change between two known values is one.

use crate::model::{ClusterSpec, EsmSpec, Origin, Service, Source, Spec, TopicSpec, withheld};

pub trait Replaceable: Spec {
    /// The settings that force replacement, apart from moving to another cluster. `cluster` is the one that it was on.
    fn forcing(before: &Self, after: &Self, cluster: Option<&ClusterSpec>) -> Vec<&'static str>;

    /// Forgets the ids that the cloud gave to the resource that is being replaced.
    fn drop_identity(&mut self, _before: &Self, _origin: &Origin) {}
}

fn differ<T: PartialEq>(before: Option<T>, after: Option<T>) -> bool {
    before.zip(after).is_some_and(|(before, after)| before != after)
}

fn texts_differ(before: &str, after: &str) -> bool {
    differ(withheld::known(before), withheld::known(after))
}

fn those<const N: usize>(settings: [(&'static str, bool); N]) -> Vec<&'static str> {
    settings.into_iter().filter_map(|(name, forces)| forces.then_some(name)).collect()
}

impl Replaceable for ClusterSpec {
    fn forcing(before: &Self, after: &Self, _: Option<&ClusterSpec>) -> Vec<&'static str> {
        let (renamed, is_elsewhere) = (texts_differ(&before.name, &after.name), !before.locator().is(&after.locator()));
        match (&before.service, &after.service) {
            (Service::Google(old), Service::Google(new)) => those([
                ("name", renamed),
                ("project", differ(old.project.as_ref(), new.project.as_ref())),
                ("location", texts_differ(&old.location, &new.location)),
                ("kms_key", differ(old.kms_key.as_ref(), new.kms_key.as_ref())),
            ]),
            (Service::Msk(old), Service::Msk(new)) => those([
                ("name", renamed),
                ("arn", differ(old.arn.as_ref(), new.arn.as_ref())),
                ("region", differ(old.region(), new.region())),
                ("zones", differ(old.zones.as_ref(), new.zones.as_ref())),
                ("subnets", differ(old.subnets.as_ref(), new.subnets.as_ref())),
                ("security_groups", differ(old.security_groups.as_ref(), new.security_groups.as_ref())),
                (
                    "kafka_version",
                    old.version().zip(new.version()).is_some_and(|(old, new)| new.is_before(old.numbers())),
                ),
            ]),
            (Service::SelfManaged(_), Service::SelfManaged(_)) => Vec::new(),
            (Service::External(old), Service::External(new)) => those([
                ("arn", differ(old.arn.as_ref(), new.arn.as_ref())),
                ("resource_name", is_elsewhere && differ(old.resource_name.as_ref(), new.resource_name.as_ref())),
            ]),
            // The same cluster may be taken over from its owner, or handed to one.
            _ => those([("kind", is_elsewhere)]),
        }
    }

    fn drop_identity(&mut self, _: &Self, origin: &Origin) {
        if let Service::Msk(msk) = &mut self.service {
            msk.arn.take_if(|_| !origin.wrote("arn"));
        }
    }
}

impl Replaceable for TopicSpec {
    fn forcing(before: &Self, after: &Self, cluster: Option<&ClusterSpec>) -> Vec<&'static str> {
        let refactored = differ(before.replication_factor, after.replication_factor);
        those([
            ("name", texts_differ(&before.name, &after.name)),
            ("replication_factor", refactored && cluster.is_some_and(ClusterSpec::is_on_google)),
        ])
    }
}

impl Replaceable for EsmSpec {
    fn forcing(before: &Self, after: &Self, _: Option<&ClusterSpec>) -> Vec<&'static str> {
        let (topic, queue) = match (&before.source, &after.source) {
            (Source::Kafka(old), Source::Kafka(new)) => (texts_differ(&old.topic, &new.topic), false),
            (Source::Queue(old), Source::Queue(new)) => (false, texts_differ(&old.queue, &new.queue)),
            _ => (true, true),
        };
        those([
            ("topic", topic),
            ("queue", queue),
            ("uuid", differ(before.uuid.as_ref(), after.uuid.as_ref())),
            ("starting_position", differ(before.starting_position, after.starting_position)),
            ("starting_timestamp", differ(before.starting_timestamp, after.starting_timestamp)),
            ("consumer_group", differ(before.consumer_group.as_ref(), after.consumer_group.as_ref())),
            ("consumption_mode", before.consumption_mode != after.consumption_mode),
        ])
    }

    fn drop_identity(&mut self, before: &Self, origin: &Origin) {
        self.uuid.take_if(|_| !origin.wrote("uuid"));
        // Lambda names a group that it makes after the mapping.
        self.consumer_group.take_if(|group| !origin.wrote("consumer_group") && Some(&*group) == before.uuid.as_ref());
    }
}
