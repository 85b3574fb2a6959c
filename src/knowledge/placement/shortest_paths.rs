//! The cheapest chains of swaps between brokers. A swap can have a negative cost, so this uses Bellman-Ford.

use super::links::{Cost, Links};
use super::zones::Broker;

/// The length of a chain. Of two with the same cost, the one with fewer swaps is shorter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance {
    pub cost: i32,
    pub swaps: u32,
}

impl Distance {
    pub const ZERO: Self = Self { cost: 0, swaps: 0 };

    pub fn plus_swap(self, cost: Cost) -> Self {
        Self { cost: self.cost + i32::from(cost), swaps: self.swaps + 1 }
    }
}

/// Each broker's distance from the nearest source.
pub struct Distances(Vec<Option<Distance>>);

impl Distances {
    /// Follows only the links among `brokers`. `broker_count` is that of the whole cluster.
    pub fn new(links: &Links, sources: Vec<Broker>, brokers: &[Broker], broker_count: usize) -> Self {
        let mut distances = vec![None; broker_count];
        for &source in &sources {
            distances[usize::from(source)] = Some(Distance::ZERO);
        }
        let mut improved = sources;
        for _ in 0..brokers.len() {
            for from in std::mem::take(&mut improved) {
                let Some(start) = distances[usize::from(from)] else { continue };
                for &to in brokers {
                    let Some(cost) = links.cheapest(from, to) else { continue };
                    let distance = start.plus_swap(cost);
                    if distances[usize::from(to)].is_none_or(|known| distance < known) {
                        distances[usize::from(to)] = Some(distance);
                        improved.push(to);
                    }
                }
            }
            improved.sort_unstable();
            improved.dedup();
        }
        Self(distances)
    }

    /// `None` if no chain reaches the broker.
    pub fn to(&self, broker: Broker) -> Option<Distance> {
        self.0[usize::from(broker)]
    }
}

/// A price for each broker, known in flow theory as its potential. A swap keeps the layout among the cheapest exactly
/// when its cost is the new broker's price less the old one's.
pub fn broker_prices(links: &Links, broker_count: usize) -> Vec<i32> {
    let brokers: Vec<Broker> = (0..broker_count as Broker).collect();
    let distances = Distances::new(links, brokers.clone(), &brokers, broker_count);
    brokers.iter().map(|&broker| distances.to(broker).map_or(0, |distance| distance.cost)).collect()
}
