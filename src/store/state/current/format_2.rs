//! How format 2, that of release 0.2.0, differs from today's.
//!
//! It didn't record Terraform as a manager. There was one root, and what it managed was told by its address.

use super::State;
use super::common::Ownership;
use crate::model::Estate;
use crate::store::state::format_1::implied_manager;
use crate::vocabulary::address::Address;

pub const VERSION: u32 = 2;

impl State {
    pub(super) fn upgrade_format_2(&mut self) {
        for (address, ownership) in self.ownerships() {
            if *ownership == Ownership::Managed {
                *ownership = implied_manager(address).into();
            }
        }
    }

    /// As release 0.2.0 would write `estate`. Its saved plans know their state by the digest of that.
    pub fn in_format_2(estate: &Estate) -> Self {
        let mut state = Self { format_version: VERSION, ..Self::of(estate) };
        for (address, ownership) in state.ownerships() {
            if *ownership == implied_manager(address).into() {
                *ownership = Ownership::Managed;
            }
        }
        state
    }

    fn ownerships(&mut self) -> impl Iterator<Item = (&Address, &mut Ownership)> {
        let of_clusters = self.clusters.iter_mut().map(|(address, cluster)| (address, &mut cluster.ownership));
        let of_topics = self.topics.iter_mut().map(|(address, topic)| (address, &mut topic.ownership));
        of_clusters.chain(of_topics).chain(self.esms.iter_mut().map(|(address, esm)| (address, &mut esm.ownership)))
    }
}
