//! Partitions whose brokers aren't ours to choose: Confluent's constraints fix their racks, or Terraform's Kafka provider
//! picks them. They are placed here one by one, and the solver works around them.

use std::cmp::Reverse;

use super::zones::{Broker, Brokers, Zones};
use crate::knowledge::capacity::services::confluent::Constraints;
use crate::model::{BrokerId, Fleet};
use crate::vocabulary::order::Order;

/// A replica stays where it is, and one whose broker goes stays in its rack. `None` if some rack has too few brokers.
pub fn within_constraints(
    constraints: &Constraints,
    number: u32,
    old: &[BrokerId],
    earlier: &Fleet,
    fleet: &Fleet,
) -> Option<Brokers> {
    let places: Vec<(Option<usize>, Option<&str>)> = if old.is_empty() {
        constraints.racks().map(|rack| (None, rack)).collect()
    } else {
        old.iter().map(|&id| (fleet.position(id), earlier.zone_of(id))).collect()
    };
    let mut chosen: Vec<Option<usize>> = places.iter().map(|&(kept, _)| kept).collect();
    // A place that may be in any rack takes what the others leave.
    let mut open: Vec<usize> = (0..places.len()).filter(|&place| chosen[place].is_none()).collect();
    open.order_by_key(|&place| places[place].1.is_none());
    for place in open {
        let is_in_rack = |position: usize| places[place].1.is_none_or(|rack| fleet.brokers[position].zone == rack);
        let free: Vec<usize> =
            (0..fleet.brokers.len()).filter(|&it| is_in_rack(it) && !chosen.contains(&Some(it))).collect();
        chosen[place] = Some(free[(number as usize).checked_rem(free.len())?]);
    }
    chosen.into_iter().map(|position| Some(position? as Broker)).collect()
}

/// Stands for a choice with no regard for zones. The partitions take the free brokers in turn, and the first one starts
/// with those that share a zone with its replicas. So the estimate has a bad choice in it wherever one can be made.
pub fn at_random(number: u32, old: &[Broker], factor: usize, zones: &Zones) -> Brokers {
    let mut free: Vec<Broker> = zones.all_brokers().filter(|broker| !old.contains(broker)).collect();
    free.order_by_key(|&broker| {
        let zone = zones.zone_of(broker);
        (Reverse(zones.count_in(old, zone)), zone)
    });
    let first = (number as usize).checked_rem(free.len()).unwrap_or(0);
    free.rotate_left(first);
    old.iter().copied().chain(free).take(factor).collect()
}
