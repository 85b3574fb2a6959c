//! Which zone each broker is in, and what it means for a partition to be spread over the zones.

use std::collections::BTreeMap;

use smallvec::SmallVec;

/// A broker's position in its cluster's list of brokers, which is not its id.
pub type Broker = u16;
pub type Brokers = SmallVec<[Broker; 8]>;

#[expect(clippy::manual_contains, reason = "`contains` is made for long lists, and is slow on three brokers")]
#[inline]
pub fn has(replicas: &[Broker], broker: Broker) -> bool {
    replicas.iter().any(|&replica| replica == broker)
}

/// A broker, as one partition sees it.
#[derive(Clone, Copy)]
pub struct Seat {
    pub broker: Broker,
    pub zone: usize,
    replicas_in_zone: usize,
}

impl Seat {
    /// Whether the partition would be no less spread.
    #[inline]
    pub fn can_move_to(self, other: Self) -> bool {
        other.zone == self.zone || other.replicas_in_zone < self.replicas_in_zone
    }
}

/// Zones are numbered from 0, in the order in which they first appear.
#[derive(Clone, Debug)]
pub struct Zones {
    zone_of_broker: Vec<usize>,
    brokers_in_zone: Vec<Vec<Broker>>,
    zone_after_zone: Vec<Broker>,
}

impl Zones {
    /// Takes the zone of each broker, in order.
    pub fn new<Name: Ord>(names: impl IntoIterator<Item = Name>) -> Self {
        let mut numbers = BTreeMap::new();
        let mut zone_of_broker = Vec::new();
        let mut brokers_in_zone: Vec<Vec<Broker>> = Vec::new();
        for (broker, name) in names.into_iter().enumerate() {
            let next_number = numbers.len();
            let zone = *numbers.entry(name).or_insert(next_number);
            if zone == next_number {
                brokers_in_zone.push(Vec::new());
            }
            brokers_in_zone[zone].push(broker as Broker);
            zone_of_broker.push(zone);
        }
        Self { zone_of_broker, zone_after_zone: brokers_in_zone.concat(), brokers_in_zone }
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

    #[inline]
    pub fn zone_of(&self, broker: Broker) -> usize {
        self.zone_of_broker[usize::from(broker)]
    }

    #[inline]
    pub fn brokers_in(&self, zone: usize) -> &[Broker] {
        &self.brokers_in_zone[zone]
    }

    /// How many of `replicas` are in `zone`.
    #[inline]
    pub fn count_in(&self, replicas: &[Broker], zone: usize) -> usize {
        replicas.iter().filter(|&&broker| self.zone_of(broker) == zone).count()
    }

    #[inline]
    pub fn seat(&self, replicas: &[Broker], broker: Broker) -> Seat {
        let zone = self.zone_of(broker);
        Seat { broker, zone, replicas_in_zone: self.count_in(replicas, zone) }
    }

    /// True if the replica is alone in its zone, and every other zone has one. That is the usual case.
    #[inline]
    pub fn is_confined(&self, replicas: &[Broker], from: Seat) -> bool {
        from.replicas_in_zone == 1 && replicas.len() >= self.zone_count()
    }

    /// The brokers that the replica on `from` can move to, among some that it can't.
    #[inline]
    pub fn within_reach(&self, replicas: &[Broker], from: Broker) -> &[Broker] {
        let from = self.seat(replicas, from);
        if self.is_confined(replicas, from) { self.brokers_in(from.zone) } else { &self.zone_after_zone }
    }

    /// The zones that the replica on `from` can move to without making its partition less spread.
    pub fn destinations(&self, replicas: &[Broker], from: Broker) -> impl Iterator<Item = usize> {
        let from = self.seat(replicas, from);
        let candidates = if self.is_confined(replicas, from) { from.zone..from.zone + 1 } else { 0..self.zone_count() };
        candidates.filter(move |&zone| zone == from.zone || self.count_in(replicas, zone) < from.replicas_in_zone)
    }

    /// True if `to` has no replica of the partition yet, and the move leaves the partition no less spread.
    #[inline]
    pub fn allows_move(&self, replicas: &[Broker], from: Broker, to: Broker) -> bool {
        let stays_in_zone = self.zone_of(from) == self.zone_of(to);
        !has(replicas, to) && (stays_in_zone || self.seat(replicas, from).can_move_to(self.seat(replicas, to)))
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
