//! The trends of topics and queues, and the traffic that they lead to.

use foldhash::{HashMap, HashSet};

use super::trend::{Case, Level, Trend};
use crate::knowledge::capacity::traffic::{mean_produce, multiplied};
use crate::model::{Daily, Days, Index, Traffic, TrafficSource, Workload};
use crate::vocabulary::address::Address;
use crate::vocabulary::units::{Day, Rate};

/// Fitting is slow beside the rest of a plan, so it is done only for what is asked about.
#[derive(Default)]
pub struct Trends {
    /// The newest sample, where a day's number stands for its noon.
    now: f64,
    by_source: HashMap<Address, TrafficTrend>,
    /// The clusters whose topics are done.
    clusters: HashSet<Address>,
}

struct TrafficTrend {
    mean: Trend,
    peak: Trend,
    /// As in [`crate::model::TrafficHistory`].
    bytes_each: f64,
}

impl Trends {
    pub fn new(workload: &Workload) -> Self {
        let now = workload.measured_until.map_or(0.0, |until| until.as_second() as f64 / Day::SECONDS - 0.5);
        Self { now, ..Self::default() }
    }

    /// Fits all that a cluster or a mapping depends on.
    pub fn fit(&mut self, address: &Address, index: &Index, workload: &Workload) {
        match index.estate.esms.get(address).map(|esm| index.topic_of(&esm.spec)) {
            Some(Some((_, topic))) => self.fit_cluster(&topic.spec.cluster, index, workload),
            Some(None) => self.fit_source(address, workload),
            None => self.fit_cluster(address, index, workload),
        }
    }

    /// For the other side of a plan, where a cluster may have more topics.
    pub fn for_another_estate(self) -> Self {
        Self { clusters: HashSet::default(), ..self }
    }

    fn fit_cluster(&mut self, cluster: &Address, index: &Index, workload: &Workload) {
        if !self.clusters.insert(cluster.clone()) {
            return;
        }
        let topics = index.topics_on(cluster).iter().map(|&(address, _)| address);
        let unfitted: Vec<&Address> = topics.filter(|&address| !self.has(address)).collect();
        for address in &unfitted {
            self.fit_source(address, workload);
        }
        self.pool(&unfitted, workload);
    }

    fn fit_source(&mut self, address: &Address, workload: &Workload) {
        let Some(history) = workload.histories.get(address) else { return };
        if let Some(trend) = TrafficTrend::of(&history.days, history.bytes_each) {
            self.by_source.insert(address.clone(), trend);
        }
    }

    /// Growth that is lost in the noise of each topic may show in their sum. Each is then taken to grow as that does.
    fn pool(&mut self, topics: &[&Address], workload: &Workload) {
        let is_flat = |address: &&Address| self.by_source.get(*address).is_some_and(|trend| trend.mean.is_flat());
        let flat: Vec<&Address> = topics.iter().copied().filter(is_flat).collect();
        let histories: Vec<&Days> = flat.iter().filter_map(|it| Some(&workload.histories.get(*it)?.days)).collect();
        let Some(whole) = TrafficTrend::of(&sum(&histories), 1.0) else { return };
        for address in flat {
            let Some(trend) = self.by_source.get_mut(address) else { continue };
            trend.mean.follow(&whole.mean);
            trend.peak.follow(&whole.peak);
        }
    }

    pub fn has(&self, source: &Address) -> bool {
        self.by_source.contains_key(source)
    }

    /// Whether a mapping's source has a trend, or any of a cluster's topics.
    pub fn bear_on(&self, address: &Address, index: &Index) -> bool {
        match index.estate.esms.get(address) {
            Some(esm) => self.has(index.source_of(address, &esm.spec)),
            None => index.topics_on(address).iter().any(|(topic, _)| self.has(topic)),
        }
    }

    /// The traffic this many days on, which is never less than `today`'s. `None` without enough history.
    pub fn traffic(&self, source: &Address, today: &Traffic, days: f64, case: Case) -> Option<Traffic> {
        let trend = self.by_source.get(source)?;
        let rate = |of: &Trend| Rate::per_second((of.on(self.now + days, case) * trend.bytes_each).min(1e12) as u64);
        let mean = rate(&trend.mean).max(mean_produce(today));
        let produce = rate(&trend.peak).max(today.produce).max(mean);
        let grown = multiplied(today, produce.get() as f64 / today.produce.get().max(1) as f64);
        let consume = if today.produce.get() == 0 { produce.max(today.consume) } else { grown.consume };
        Some(Traffic { produce, consume, source: TrafficSource::Measured { mean, declared: None }, ..grown })
    }
}

impl TrafficTrend {
    fn of(days: &[Daily], bytes_each: f64) -> Option<Self> {
        let series = |figure: fn(&Daily) -> f32| days.iter().map(move |it| (it.day.number(), figure(it).into()));
        let mean = Trend::of(series(|daily| daily.mean), Level::MeanDay)?;
        Some(Self { mean, peak: Trend::of(series(|daily| daily.peak), Level::BusiestDay)?, bytes_each })
    }
}

/// On each day of the longest. A topic that is added must not look like growth, so each counts on every day.
fn sum(histories: &[&Days]) -> Vec<Daily> {
    let longest = histories.iter().max_by_key(|days| days.len()).filter(|_| histories.len() > 1);
    let on = |day: Day| {
        let figures = histories.iter().filter_map(|days| days.nearest(day));
        figures.fold(Daily { day, mean: 0.0, peak: 0.0 }, |sum, it| Daily {
            day,
            mean: sum.mean + it.mean,
            peak: sum.peak + it.peak,
        })
    };
    longest.into_iter().flat_map(|days| days.iter()).map(|daily| on(daily.day)).collect()
}
