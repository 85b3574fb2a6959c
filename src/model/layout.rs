//! Where a topic's replicas are, and how that is known.

use smallvec::SmallVec;

use super::fleet::BrokerId;
use crate::vocabulary::keyword::keywords;

/// The brokers of one partition, with its preferred leader first.
pub type Replicas = SmallVec<[BrokerId; 4]>;

/// By partition number. Empty where placement is not planned and none was imported.
pub type Layout = Vec<Partition>;

keywords! {
    pub enum Basis {
        Imported = "imported",
        Pinned = "pinned",
        /// By a reassignment that the user is to run.
        Planned = "planned",
        /// Kafka or the service chose it.
        Estimated = "estimated",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partition {
    pub replicas: Replicas,
    pub known: Basis,
    /// The size of its largest replica, as imported.
    pub bytes: Option<u64>,
}

impl Partition {
    pub fn repeats_a_broker(replicas: &[BrokerId]) -> bool {
        let mut sorted = Replicas::from_slice(replicas);
        sorted.sort_unstable();
        sorted.windows(2).any(|pair| pair[0] == pair[1])
    }
}
