//! What a cluster's disks hold, as the days go by.

use crate::knowledge::capacity::disk::{ReplicaSize, replica_sizes};
use crate::knowledge::capacity::forecast::{Case, Trends};
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::knowledge::capacity::traffic::{mean_produce, multiplied};
use crate::model::{Cluster, ClusterSpec, Days, Topic, Traffic};
use crate::vocabulary::address::Address;
use crate::vocabulary::units::Day;

/// A topic, and what it holds today.
pub struct Filling<'a> {
    pub address: &'a Address,
    pub topic: PlacedTopic<'a>,
    pub history: Option<&'a Days>,
    held: Held,
}

/// Besides any imported sizes, in seconds' worth of today's traffic.
#[derive(Clone, Copy)]
enum Held {
    /// It is larger where the trend has passed today's figure, which is a mean of two weeks.
    Retained(f64),
    Written(f64),
}

impl Held {
    fn seconds(self, times_today: f64) -> f64 {
        match self {
            Self::Retained(seconds) => seconds * times_today,
            Self::Written(seconds) => seconds,
        }
    }
}

impl<'a> Filling<'a> {
    /// Without imported sizes, it holds all that it retained `earlier`, or else what its history shows.
    pub fn new(
        address: &'a Address,
        topic: PlacedTopic<'a>,
        history: Option<&'a Days>,
        earlier: Option<(&Topic, &ClusterSpec)>,
    ) -> Self {
        let mut filling = Self { address, topic, history, held: Held::Written(0.0) };
        if filling.lacks_sizes() {
            let retained = earlier.and_then(|(earlier, cluster)| {
                let as_before = PlacedTopic { spec: &earlier.spec, layout: &earlier.layout, ..topic };
                replica_sizes(as_before, cluster)
                    .map(|size| size.likely().map(|bytes| bytes as f64))
                    .sum::<Option<f64>>()
            });
            let means = history.into_iter().flat_map(|days| days.iter()).map(|daily| f64::from(daily.mean));
            filling.held = match retained {
                Some(bytes) => Held::Retained(bytes / filling.rate_today()),
                None => Held::Written(means.sum::<f64>() * Day::SECONDS / filling.rate_today()),
            };
        }
        filling
    }

    pub fn lacks_sizes(&self) -> bool {
        self.topic.traffic.is_some() && self.topic.layout.iter().all(|partition| partition.bytes.is_none())
    }

    pub fn traffic(&self, trends: &Trends, days: f64, case: Case) -> Option<Traffic> {
        trends.traffic(self.address, self.topic.traffic?, days, case)
    }

    /// `grown` stands in for today's traffic, where there is a forecast.
    pub fn with<'b>(&'b self, grown: Option<&'b Traffic>) -> PlacedTopic<'b> {
        PlacedTopic { traffic: grown.or(self.topic.traffic), growth: self.times(grown), ..self.topic }
    }

    fn rate_today(&self) -> f64 {
        self.topic.traffic.map_or(0, |traffic| mean_produce(traffic).get()).max(1) as f64
    }

    fn times(&self, grown: Option<&Traffic>) -> f64 {
        grown.map_or(1.0, |traffic| (mean_produce(traffic).get() as f64 / self.rate_today()).max(1.0))
    }

    /// Each partition's size, once this many seconds' worth of today's traffic is added to its imported size.
    fn sizes(&self, grown: Option<&Traffic>, seconds: f64, cluster: &ClusterSpec) -> impl Iterator<Item = u64> {
        let seconds_at_last = seconds / self.times(grown);
        let sizes: Vec<ReplicaSize> = replica_sizes(self.with(grown), cluster).collect();
        sizes.into_iter().map(move |size| size.after(seconds_at_last).max(size.still_kept))
    }

    /// On all its replicas.
    pub fn held_today(&self, cluster: &ClusterSpec) -> f64 {
        self.total(None, self.held.seconds(1.0), cluster) * self.copies()
    }

    fn total(&self, grown: Option<&Traffic>, seconds: f64, cluster: &ClusterSpec) -> f64 {
        self.sizes(grown, seconds, cluster).map(|bytes| bytes as f64).sum()
    }

    fn copies(&self) -> f64 {
        self.topic.layout.first().map_or(0, |partition| partition.replicas.len()) as f64
    }

    /// What all its replicas held at the end of each of `days`, worked back from today through its history.
    pub fn held_on(&self, days: &[Day], cluster: &ClusterSpec) -> Vec<f64> {
        let held = self.total(None, self.held.seconds(1.0), cluster);
        let in_the_end = self.total(None, f64::MAX, cluster);
        let doubled = self.topic.traffic.map(|traffic| multiplied(traffic, 2.0));
        let follows_traffic = self.total(doubled.as_ref(), f64::MAX, cluster) > 1.5 * in_the_end;
        let is_piling_up = in_the_end > 2.0 * held;
        let Some(history) = self.history.filter(|_| follows_traffic || is_piling_up) else {
            return vec![held * self.copies(); days.len()];
        };
        // The means of the days before each, added up.
        let mut sums = vec![0.0];
        for (index, &day) in days.iter().enumerate() {
            sums.push(sums[index] + history.nearest(day).map_or(0.0, |daily| f64::from(daily.mean)));
        }
        let days_held = (held / self.rate_today() / Day::SECONDS).round().max(1.0) as usize;
        let after = |count: usize| {
            if is_piling_up {
                return (held - (sums[days.len()] - sums[count]) * Day::SECONDS).max(0.0);
            }
            let retained = days_held.min(count);
            held * (sums[count] - sums[count - retained]) / retained as f64 / self.rate_today()
        };
        (1..=days.len()).map(|count| after(count) * self.copies()).collect()
    }
}

/// The bytes on the fullest disk, this many days on.
pub fn fullest(cluster: &Cluster, topics: &[Filling], trends: &Trends, days: f64, case: Case) -> u64 {
    let mut disks = vec![0_u64; cluster.fleet.brokers.len()];
    for topic in topics {
        let [first, middle, last] = [0.0, days / 2.0, days].map(|days| topic.traffic(trends, days, case));
        // Simpson's rule.
        let times =
            (topic.times(first.as_ref()) + 4.0 * topic.times(middle.as_ref()) + topic.times(last.as_ref())) / 6.0;
        let seconds = topic.held.seconds(topic.times(first.as_ref())) + times * days * Day::SECONDS;
        let sizes = topic.sizes(last.as_ref(), seconds, &cluster.spec);
        for (partition, size) in topic.topic.layout.iter().zip(sizes) {
            for position in partition.replicas.iter().filter_map(|&id| cluster.fleet.position(id)) {
                disks[position] = disks[position].saturating_add(size);
            }
        }
    }
    disks.into_iter().max().unwrap_or(0)
}
