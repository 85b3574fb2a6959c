//! Which steps create something in the place of what another step deletes. Steps are numbered from 1.

use foldhash::HashMap;

use crate::engine::steps::{Life, Operation, Step, Target};
use crate::model::{Esm, Service, Topic};
use crate::vocabulary::address::Address;

#[derive(Default)]
pub struct Succession {
    /// From a creation to the earlier deletion of what has its name until then.
    blockers: HashMap<usize, usize>,
    /// From a creation to the deletion of what it inherits from, which is a mapping or an MSK cluster.
    predecessors: HashMap<usize, usize>,
    heirs: HashMap<usize, usize>,
}

/// What a look for a resource goes by.
#[derive(PartialEq, Eq, Hash)]
enum Name<'a> {
    Cluster(String),
    Topic { cluster: &'a Address, name: String },
    Mapping { cluster: Option<&'a Address>, function: String, source: String },
}

impl<'a> Name<'a> {
    fn of_cluster(target: Target) -> Self {
        Self::Cluster(target.cluster.spec.name.to_string())
    }

    fn of_topic(on: Target<'a>, topic: &Topic) -> Self {
        Self::Topic { cluster: on.address, name: topic.spec.name.to_string() }
    }

    fn of_mapping(on: Option<Target<'a>>, esm: &Esm) -> Self {
        let (function, source) = (esm.spec.function.name().to_string(), esm.spec.source.name().to_string());
        Self::Mapping { cluster: on.map(|on| on.address), function, source }
    }
}

impl Succession {
    pub fn new(steps: &[Step]) -> Self {
        let mut succession = Self::default();
        let mut freed = HashMap::default();
        let mut bequeathing = HashMap::default();
        for (number, step) in (1..).zip(steps) {
            match step.operation {
                Operation::DeleteCluster { target } => {
                    if matches!(target.life, Life::Ends { namesake: Some(_) }) {
                        freed.insert(Name::of_cluster(target), number);
                    }
                    if is_msk(target) {
                        bequeathing.insert(step.address, number);
                    }
                }
                Operation::DeleteTopic { on, topic, successor: Some(_) } => {
                    freed.insert(Name::of_topic(on, topic), number);
                }
                Operation::DeleteEsm { on, esm, .. } => {
                    freed.insert(Name::of_mapping(on, esm), number);
                    bequeathing.insert(step.address, number);
                }
                _ => {}
            }
        }
        for (number, step) in (1..).zip(steps) {
            let (name, can_inherit) = match step.operation {
                Operation::CreateCluster { target, .. } => (Name::of_cluster(target), is_msk(target)),
                Operation::CreateTopic { on, topic, .. } => (Name::of_topic(on, topic), false),
                Operation::CreateEsm { on, esm, .. } => (Name::of_mapping(on, esm), true),
                _ => continue,
            };
            succession.blockers.extend(freed.get(&name).map(|&blocker| (number, blocker)));
            if can_inherit && let Some(&predecessor) = bequeathing.get(step.address) {
                succession.predecessors.insert(number, predecessor);
                succession.heirs.insert(predecessor, number);
            }
        }
        succession
    }

    pub fn blocker_of(&self, creation: usize) -> Option<usize> {
        self.blockers.get(&creation).copied()
    }

    pub fn predecessor_of(&self, creation: usize) -> Option<usize> {
        self.predecessors.get(&creation).copied()
    }

    pub fn heir_of(&self, deletion: usize) -> Option<usize> {
        self.heirs.get(&deletion).copied()
    }
}

fn is_msk(target: Target) -> bool {
    matches!(target.cluster.spec.service, Service::Msk(_))
}
