//! How many bytes each broker holds, and how many it should.

use crate::knowledge::placement::assignment::Assignment;
use crate::knowledge::placement::repair::ZoneQuota;
use crate::knowledge::placement::zones::Zones;

/// Wide enough for the sum of any sizes, and for the difference of two sums.
pub type ByteCount = i128;

/// What each broker holds after placement. `sizes` has an entry for each partition.
pub fn bytes_per_broker(partitions: &[Assignment], sizes: &[u64], broker_count: usize) -> Vec<ByteCount> {
    let mut bytes = vec![0; broker_count];
    for (partition, &size) in partitions.iter().zip(sizes) {
        for &broker in &partition.new {
            bytes[usize::from(broker)] += ByteCount::from(size);
        }
    }
    bytes
}

/// What each broker would hold if replicas could be cut to any size.
///
/// That is the same for all brokers, except in a zone that has to hold more, or can only hold less, for each partition
/// to be spread over the zones.
pub fn fair_shares(partitions: &[Assignment], sizes: &[u64], zones: &Zones) -> Vec<ByteCount> {
    let rooms = zone_rooms(partitions, sizes, zones);
    let total: ByteCount = bytes_per_broker(partitions, sizes, zones.broker_count()).iter().sum();

    // A binary search for the lowest level at which the zones hold everything.
    let mut level = 0;
    let mut high_enough = total;
    while level < high_enough {
        let middle = level.midpoint(high_enough);
        if rooms.iter().map(|room| room.filled_to(middle)).sum::<ByteCount>() >= total {
            high_enough = middle;
        } else {
            level = middle + 1;
        }
    }
    let rooms_of_brokers = zones.all_brokers().map(|broker| &rooms[zones.zone_of(broker)]);
    rooms_of_brokers.map(|room| room.filled_to(level) / room.brokers).collect()
}

/// The bytes that one zone may hold in all.
struct ZoneRoom {
    brokers: ByteCount,
    least: ByteCount,
    most: ByteCount,
}

impl ZoneRoom {
    /// What the zone holds if each broker comes as near to `level` as it can.
    fn filled_to(&self, level: ByteCount) -> ByteCount {
        (level * self.brokers).clamp(self.least, self.most)
    }
}

fn zone_rooms(partitions: &[Assignment], sizes: &[u64], zones: &Zones) -> Vec<ZoneRoom> {
    let quotas = ZoneQuota::for_each_factor(partitions, zones);
    let mut rooms = Vec::new();
    for zone in 0..zones.zone_count() {
        let brokers = zones.brokers_in(zone).len();
        let mut room = ZoneRoom { brokers: brokers as ByteCount, least: 0, most: 0 };
        for (partition, &size) in partitions.iter().zip(sizes) {
            let replicas = if partition.fixed {
                let pinned = zones.count_in(&partition.new, zone);
                pinned..=pinned
            } else {
                quotas[partition.factor].in_zone_of(brokers)
            };
            room.least += ByteCount::from(size) * *replicas.start() as ByteCount;
            room.most += ByteCount::from(size) * *replicas.end() as ByteCount;
        }
        rooms.push(room);
    }
    rooms
}
