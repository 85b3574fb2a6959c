//! Whether a step that destroys something says well enough which thing that is.

use super::step::{Operation, Step};
use super::target::{Life, Target};
use crate::model::{Arn, Esm, Locator, Service, Source};
use crate::vocabulary::address::Address;

/// What the state must have before a script may destroy anything. Without it, the tool's own default would choose.
pub enum Lack<'a> {
    Project {
        cluster: &'a Address,
    },
    Region {
        cluster: &'a Address,
    },
    MappingsRegion,
    /// Nothing else tells an MSK cluster from its successor.
    Arn,
}

impl Step<'_> {
    pub fn lack(&self) -> Option<Lack<'_>> {
        if !self.destroys() || self.deletes_by_id() {
            return None;
        }
        match self.operation {
            Operation::DeleteCluster { target } if looks_like_its_successor(target) => Some(Lack::Arn),
            Operation::DeleteCluster { target: on } | Operation::DeleteTopic { on, .. } => place_lacked_by(on),
            Operation::SetConfigs { edit, .. } => place_lacked_by(edit.on),
            Operation::DeleteEsm { on, esm, .. }
                if arn_of(on, esm).is_none() && on.and_then(Target::aws_region).is_none() =>
            {
                Some(Lack::MappingsRegion)
            }
            _ => None,
        }
    }

    /// An id is never given twice, so the step can't take a later resource of the same name.
    pub fn deletes_by_id(&self) -> bool {
        match self.operation {
            Operation::DeleteCluster { target } => target.cluster.spec.service.arn().is_some(),
            Operation::DeleteTopic { on, topic, .. } => on.id_of(topic).is_some(),
            Operation::DeleteEsm { esm, .. } => esm.spec.uuid.is_some(),
            _ => false,
        }
    }

    /// For a deletion through `aws`, an ARN that has the account which it belongs in.
    pub fn deletes_in(&self) -> Option<Arn<'_>> {
        match self.operation {
            Operation::DeleteCluster { target } => Arn::parse(target.cluster.spec.service.arn()?),
            Operation::DeleteEsm { on, esm, .. } => arn_of(on, esm),
            _ => None,
        }
    }
}

fn looks_like_its_successor(target: Target) -> bool {
    let Life::Ends { namesake: Some(successor) } = target.life else { return false };
    let (Service::Msk(old), Service::Msk(new)) = (&target.cluster.spec.service, &successor.spec.service) else {
        return false;
    };
    (&old.subnets, &old.security_groups, &old.kafka_version) == (&new.subnets, &new.security_groups, &new.kafka_version)
}

fn place_lacked_by(on: Target<'_>) -> Option<Lack<'_>> {
    match on.cluster.spec.locator() {
        Locator::Google(name) if name.project.is_none() => Some(Lack::Project { cluster: on.address }),
        Locator::Msk { region: None, .. } => Some(Lack::Region { cluster: on.address }),
        Locator::Google(_) | Locator::Msk { .. } | Locator::Servers(_) => None,
    }
}

/// A function that is known only by name is where its source is.
fn arn_of<'a>(on: Option<Target<'a>>, esm: &'a Esm) -> Option<Arn<'a>> {
    let source = match &esm.spec.source {
        Source::Queue(source) => source.queue.known(),
        Source::Kafka(_) => on.and_then(|on| on.cluster.spec.service.arn()),
    };
    esm.spec.function.arn().or(source.and_then(Arn::parse))
}
