//! What balancing replicas and balancing leaders have in common, so that one algorithm does both.

use super::links::{Cost, Links};
use super::zones::{Broker, Zones};

/// Each partition has chosen some brokers (as its replicas, or as its leader), and can swap one of them for another at
/// a cost. Partitions are given by their position in the problem.
pub trait Choice<'a> {
    fn zones(&self) -> &'a Zones;

    /// True if only swaps that cost nothing are allowed.
    fn free_swaps_only(&self) -> bool;

    fn is_movable(&self, partition: usize) -> bool;

    fn chosen(&self, partition: usize) -> &[Broker];

    /// `None` if the swap is not allowed.
    fn swap_cost(&self, partition: usize, from: Broker, to: Broker) -> Option<Cost>;

    /// Every broker that `from` can be swapped for. It may have others too, so check `swap_cost`.
    fn targets(&self, partition: usize, from: Broker) -> &[Broker];

    fn swap(&mut self, partition: usize, from: Broker, to: Broker);

    /// Adds `change` to the link of each swap that the partition allows: 1 to enter them, or -1 to take them out.
    fn count_swaps(&self, partition: usize, links: &mut Links, change: i32);
}
