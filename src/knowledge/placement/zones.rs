//! Which zone each broker is in, and what it means for a partition to be spread over the zones.

use std::collections::BTreeMap;

use smallvec::SmallVec;

/// A broker's position in its cluster's list of brokers, which is not its id.
pub type Broker = u16;
pub type Brokers = SmallVec<[Broker; 8]>;

/// Zones are numbered from 0, in the order in which they first appear.
#[derive(Clone, Debug)]
pub struct Zones {
    zone_of_broker: Vec<usize>,
    brokers_in_zone: Vec<Vec<Broker>>,
}

impl Zones {
    /// Takes the zone of each broker, in order.
    pub fn new<Name: Ord>(names: impl IntoIterator<Item = Name>) -> Self {
        let mut numbers = BTreeMap::new();
        let mut zone_of_broker = Vec::new();
        let mut brokers_in_zone = Vec::new();
        for (broker, name) in names.into_iter().enumerate() {
            let next_number = numbers.len();
            let zone = *numbers.entry(name).or_insert(next_number);
            if zone == next_number {
                brokers_in_zone.push(Vec::new());
            }
            brokers_in_zone[zone].push(broker as Broker);
            zone_of_broker.push(zone);
        }
        Self { zone_of_broker, brokers_in_zone }
    }

    pub fn broker_count(&self) -> usize {
        self.zone_of_broker.len()
    }

    pub fn all_brokers(&self) -> impl Iterator<Item = Broker> + use<> {
        0..self.broker_count() as Broker
    }

    pub fn zone_count(&self) -> usize {
        self.brokers_in_zone.len()
    }

    pub fn zone_of(&self, broker: Broker) -> usize {
        self.zone_of_broker[usize::from(broker)]
    }

    pub fn brokers_in(&self, zone: usize) -> &[Broker] {
        &self.brokers_in_zone[zone]
    }

    /// How many of `replicas` are in `zone`.
    pub fn count_in(&self, replicas: &[Broker], zone: usize) -> usize {
        replicas.iter().filter(|&&broker| self.zone_of(broker) == zone).count()
    }

    /// The zones that the replica on `from` can move to without making its partition less spread.
    pub fn destinations(&self, replicas: &[Broker], from: Broker) -> impl Iterator<Item = usize> {
        let own_zone = self.zone_of(from);
        let in_own_zone = self.count_in(replicas, own_zone);
        // A shortcut for the usual case: with a replica in every zone, this one has to stay in its own.
        let is_in_every_zone = in_own_zone == 1 && replicas.len() >= self.zone_count();
        let candidates = if is_in_every_zone { own_zone..own_zone + 1 } else { 0..self.zone_count() };
        candidates.filter(move |&zone| zone == own_zone || self.count_in(replicas, zone) < in_own_zone)
    }

    /// True if `to` has no replica of the partition yet, and the move leaves the partition no less spread.
    pub fn allows_move(&self, replicas: &[Broker], from: Broker, to: Broker) -> bool {
        if replicas.contains(&to) {
            return false;
        }
        let from_zone = self.zone_of(from);
        let to_zone = self.zone_of(to);
        to_zone == from_zone || self.count_in(replicas, to_zone) < self.count_in(replicas, from_zone)
    }

    /// True unless some zone has at least two more of the replicas than a zone that still has a free broker.
    pub fn is_spread(&self, replicas: &[Broker]) -> bool {
        let fullest = replicas.iter().map(|&broker| self.count_in(replicas, self.zone_of(broker))).max().unwrap_or(0);
        if fullest <= 1 {
            return true;
        }
        (0..self.zone_count()).all(|zone| self.count_in(replicas, zone) >= self.brokers_in(zone).len().min(fullest - 1))
    }
}
