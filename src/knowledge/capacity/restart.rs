//! Which changes restart a cluster's brokers, one at a time.

use std::ops::RangeInclusive;

use super::services::msk;
use crate::model::{Cluster, Service, Text};
use crate::vocabulary::attr::Attr;

pub struct Restart {
    /// The attributes whose change causes it. Never empty.
    pub causes: Vec<Attr>,
    /// How long it takes in all, if the provider says.
    pub minutes: Option<RangeInclusive<u64>>,
}

impl Restart {
    /// For a cluster that is updated in place.
    pub fn between(before: &Cluster, after: &Cluster) -> Option<Self> {
        let mut causes = Vec::new();
        let mut minutes = None;
        match (&before.spec.service, &after.spec.service) {
            (Service::Google(old), Service::Google(new)) => {
                if old.vcpu != new.vcpu {
                    causes.push(Attr::Vcpu);
                }
                if old.memory != new.memory {
                    causes.push(Attr::Memory);
                }
            }
            (Service::Msk(old), Service::Msk(new)) => {
                if is_known_to_differ(Some(&old.instance_type), Some(&new.instance_type)) {
                    causes.push(Attr::InstanceType);
                }
                if is_known_to_differ(old.kafka_version.as_ref(), new.kafka_version.as_ref()) {
                    causes.push(Attr::KafkaVersion);
                }
                if takes_another_configuration(before, after) {
                    causes.push(Attr::Configuration);
                }
                // MSK makes one update at a time, so each cause is a round of its own.
                let restarts = u64::from(old.brokers.max(new.brokers)) * causes.len() as u64;
                minutes = Some(restarts * msk::RESTART_MINUTES.start()..=restarts * msk::RESTART_MINUTES.end());
            }
            _ => {}
        }
        if causes.is_empty() { None } else { Some(Self { causes, minutes }) }
    }

    /// A new configuration restarts the brokers only where its settings need that.
    pub fn is_certain(&self) -> bool {
        self.causes != [Attr::Configuration]
    }
}

/// MSK refuses to go on without one, so that restarts nothing.
fn takes_another_configuration(before: &Cluster, after: &Cluster) -> bool {
    let new = &after.origin.provider.configuration;
    new.is_some() && *new != before.origin.provider.configuration
}

fn is_known_to_differ(before: Option<&Text>, after: Option<&Text>) -> bool {
    match (before.and_then(Text::known), after.and_then(Text::known)) {
        (Some(before), Some(after)) => before != after,
        _ => false,
    }
}
