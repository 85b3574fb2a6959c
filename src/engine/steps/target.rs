//! The cluster that a step works on.

use foldhash::HashMap;

use super::transition::transitions;
use crate::engine::plan::Planned;
use crate::model::{BrokerId, Cluster, Kind, Locator, Rebalance, Topic};
use crate::vocabulary::address::Address;

#[derive(Clone, Copy)]
pub struct Target<'a> {
    /// As the plan writes it.
    pub address: &'a Address,
    /// Its address in the estate before the change.
    pub earlier_address: &'a Address,
    /// After the change, unless it is deleted.
    pub cluster: &'a Cluster,
    pub life: Life<'a>,
    /// It is replaced, so another cluster has its address afterwards.
    pub has_successor: bool,
}

/// What the plan does to a cluster.
#[derive(Clone, Copy)]
pub enum Life<'a> {
    Created,
    Continues {
        before: &'a Cluster,
    },
    /// It is destroyed, replaced or forgotten. `namesake` is the new cluster that takes its name in the cloud.
    Ends {
        namesake: Option<&'a Cluster>,
    },
}

impl<'a> Target<'a> {
    fn new(address: &'a Address, cluster: &'a Cluster, life: Life<'a>) -> Self {
        Self { address, earlier_address: address, cluster, life, has_successor: false }
    }

    /// With the settings that it had before the change, such as its earlier servers.
    pub fn as_it_was(self) -> Self {
        match self.life {
            Life::Continues { before } => Self { cluster: before, ..self },
            Life::Created | Life::Ends { .. } => self,
        }
    }

    /// The script itself creates it, so it isn't there for the opening checks.
    pub fn is_created_by_script(self) -> bool {
        matches!(self.life, Life::Created) && self.cluster.spec.kind().is_made_by_service()
    }

    pub fn is_on_google(self) -> bool {
        matches!(self.cluster.spec.locator(), Locator::Google(_))
    }

    pub fn aws_region(self) -> Option<String> {
        match self.cluster.spec.locator() {
            Locator::Msk { region, .. } => region,
            Locator::Google(_) | Locator::Servers(_) => None,
        }
    }

    /// The id by which a script can know one of its topics. `gcloud` shows none.
    pub fn id_of(self, topic: &Topic) -> Option<&str> {
        topic.id.as_deref().filter(|_| !self.is_on_google())
    }

    pub fn arriving_brokers(self) -> Vec<BrokerId> {
        match self.life {
            Life::Continues { before } if !before.fleet.is_empty() => {
                self.cluster.fleet.ids_missing_from(&before.fleet)
            }
            _ => Vec::new(),
        }
    }

    pub fn departing_brokers(self) -> Vec<BrokerId> {
        match self.life {
            Life::Continues { before } if !self.cluster.fleet.is_empty() => {
                before.fleet.ids_missing_from(&self.cluster.fleet)
            }
            _ => Vec::new(),
        }
    }

    /// Brokers go, and no service empties them.
    pub fn is_drained_by_script(self) -> bool {
        self.cluster.spec.rebalance != Rebalance::Auto && !self.departing_brokers().is_empty()
    }

    pub fn has_withheld_identity(self) -> bool {
        let spec = &self.cluster.spec;
        let is_named = spec.name.is_known() && spec.service.location().is_none_or(|location| location.is_known());
        !is_named && spec.service.arn().is_none()
    }
}

/// Every cluster, by its address before the change and by its address after it.
pub struct Targets<'a> {
    before: HashMap<Address, Target<'a>>,
    after: HashMap<&'a Address, Target<'a>>,
}

impl<'a> Targets<'a> {
    pub fn new(planned: &'a Planned) -> Self {
        let mut targets = Self { before: HashMap::default(), after: HashMap::default() };
        for (address, cluster) in &planned.after.clusters {
            let before = planned.before.clusters.get(address).unwrap_or(cluster);
            targets.after.insert(address, Target::new(address, cluster, Life::Continues { before }));
        }
        for (address, cluster) in &planned.before.clusters {
            let unchanged = targets.after.get(address).copied();
            let target = unchanged.unwrap_or(Target::new(address, cluster, Life::Ends { namesake: None }));
            targets.before.insert(address.clone(), target);
        }

        let changed = transitions(&planned.plan, Kind::Cluster, &planned.before.clusters, &planned.after.clusters);
        let mut created_by_name: HashMap<_, Vec<&Cluster>> = HashMap::default();
        for cluster in changed.iter().filter_map(|transition| transition.created()) {
            created_by_name.entry(&cluster.spec.name).or_default().push(cluster);
        }
        for transition in &changed {
            let address = transition.address();
            if let Some(cluster) = transition.created() {
                targets.after.insert(address, Target::new(address, cluster, Life::Created));
            }
            let Some((earlier_address, old)) = planned.before.clusters.get_key_value(&transition.old_address) else {
                continue;
            };
            if transition.old.is_none() {
                continue;
            }
            let target = match transition.new {
                Some(cluster) if transition.deleted().is_none() => {
                    let target =
                        Target { earlier_address, ..Target::new(address, cluster, Life::Continues { before: old }) };
                    targets.after.insert(address, target);
                    target
                }
                _ => {
                    let mut same_name = created_by_name.get(&old.spec.name).into_iter().flatten().copied();
                    let namesake = same_name.find(|new| is_in_same_place(old, new));
                    let has_successor = transition.new.is_some();
                    Target { address, earlier_address, cluster: old, life: Life::Ends { namesake }, has_successor }
                }
            };
            targets.before.insert(transition.old_address.clone(), target);
        }
        targets
    }

    pub fn before(&self, address: &Address) -> Option<Target<'a>> {
        self.before.get(address).copied()
    }

    pub fn after(&self, address: &Address) -> Option<Target<'a>> {
        self.after.get(address).copied()
    }
}

/// Whether two clusters of one name can't both exist.
fn is_in_same_place(old: &Cluster, new: &Cluster) -> bool {
    old.spec.kind().is_made_by_service() && old.spec.kind() == new.spec.kind() && old.spec.place().is(&new.spec.place())
}
