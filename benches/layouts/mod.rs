//! Seeded clusters, laid out as Kafka lays out new topics.

use fastrand::Rng;

/// Each topic's partitions, and each of those its replicas.
pub type Layout = Vec<Vec<Vec<u16>>>;

/// Brokers before and after.
pub const SCALINGS: [(usize, usize); 4] = [(3, 4), (6, 7), (6, 9), (9, 30)];

/// Topics of 1 to 100 partitions. Brokers take three zones in turn, so `brokers` is a multiple of three.
pub fn kafka_layout(partitions: usize, factor: usize, brokers: usize, random: &mut Rng) -> Layout {
    let (mut topics, mut left) = (Vec::new(), partitions);
    while left > 0 {
        let size = random.usize(1..=100).min(left);
        let (start, shift) = (random.usize(..brokers), random.usize(..brokers));
        let replicas = |partition: usize| {
            // Kafka shifts the followers each time that the leaders have been round all the brokers.
            let followers = 3 * (shift + partition / brokers);
            let offsets = (0..factor).map(|replica| if replica == 0 { 0 } else { followers + replica });
            offsets.map(|offset| ((start + partition + offset) % brokers) as u16).collect()
        };
        topics.push((0..size).map(replicas).collect());
        left -= size;
    }
    topics
}
