//! An estate's workload on a day to come.

use super::horizon::DaysAhead;
use super::traffic::Trends;
use super::trend::{Case, LEAST_DAYS};
use crate::knowledge::capacity::traffic::mean_produce;
use crate::model::{Estate, Index, Workload};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Caveats;
use crate::vocabulary::growth::Growth;

/// `None` if no traffic has a trend. What has none stays as it is today.
pub fn workload_at(days: DaysAhead, estate: &Estate, today: &Workload, caveats: &mut Caveats) -> Option<Workload> {
    let index = Index::new(estate).under(today);
    let mut trends = Trends::new(today);
    for address in estate.clusters.keys().chain(estate.esms.keys()) {
        trends.fit(address, &index, today);
    }

    let mut workload = today.clone();
    let mut forecast = Vec::new();
    let mut without_history = Vec::new();
    for (address, source, declared) in index.sources() {
        let Some(traffic) = index.traffic(address, declared) else { continue };
        let Some(grown) = trends.traffic(source, traffic, days.0.into(), Case::Expected) else {
            without_history.push(address);
            continue;
        };
        let times = mean_produce(&grown).get() as f64 / mean_produce(traffic).get().max(1) as f64;
        workload.growth.insert(address.clone(), Growth { times: times.max(1.0), surge: None });
        workload.traffic.insert(address.clone(), grown);
        forecast.push(address);
    }
    if forecast.is_empty() {
        return None;
    }
    caveats.assumed.add("Traffic keeps to its trend, and what falls stays as it is", forecast);
    note_lack_of_history(without_history, caveats);
    Some(workload)
}

pub fn note_lack_of_history<'a>(sources: impl IntoIterator<Item = &'a Address>, caveats: &mut Caveats) {
    caveats
        .not_checked
        .add(format!("Growth, as there is no forecast with under {LEAST_DAYS} days of history"), sources);
}
