//! When each cluster and mapping reaches its first limit, as traffic grows and data piles up.

mod chart;
mod course;
mod disks;

use std::collections::BTreeSet;

use self::course::{Course, Gauge, Scene, Subject};
use super::document::{Forecast, Headroom};
use crate::engine::plan::Planned;
use crate::knowledge::forecast::{Case, HORIZON_DAYS, LEAST_DAYS, Trends};
use crate::vocabulary::diagnostic::Caveats;
use crate::vocabulary::units::Day;

pub fn add_to(headroom: &mut [Headroom], planned: &Planned, caveats: &mut Caveats) {
    if planned.plan.load.is_some() {
        return;
    }
    let scene = Scene::after(planned, &planned.workload);
    let today = scene.workload.measured_until.map(Day::of);
    let mut trends = Trends::new(scene.workload);
    let mut without_history = BTreeSet::new();
    let mut without_sizes = Vec::new();
    for entry in headroom {
        let Some(course) = Course::of(&entry.address, &scene, &mut trends) else { continue };
        let crossing = course.first_crossing(HORIZON_DAYS, Case::Expected);
        entry.days_left = crossing.map(|crossing| crossing.days);
        let sources =
            course.sources().into_iter().filter(|&(source, _)| !scene.index.estate.clusters.contains_key(source));
        without_history.extend(sources.filter(|&(_, has_trend)| !has_trend).map(|(source, _)| source.clone()));
        if crossing.is_none() && !course.has_trend() {
            continue;
        }
        let Some(gauge) = crossing.map(|it| it.gauge).or_else(|| course.most_used(HORIZON_DAYS)) else { continue };
        entry.forecast = forecast(&course, gauge, entry.days_left, today);
        if let (Subject::Cluster { topics, .. }, Gauge::Disks, Some(_)) = (&course.subject, gauge, crossing) {
            without_sizes.extend(topics.iter().filter(|it| it.lacks_sizes()).map(|it| it.address.clone()));
        }
    }
    let what = format!("Growth, as there is no forecast with under {LEAST_DAYS} days of history");
    caveats.not_checked.add(what, &without_history);
    caveats.assumed.add(
        "Until its sizes are imported, a topic holds all that it retains, or without a limit only what its history shows",
        &without_sizes,
    );
}

fn forecast(course: &Course, gauge: Gauge, days_left: Option<u32>, today: Option<Day>) -> Option<Forecast> {
    let reached = course.read(gauge, days_left.unwrap_or(HORIZON_DAYS), Case::Expected)?;
    let [earliest, latest] = [Case::High, Case::Low].map(|case| course.days_until_over(gauge, HORIZON_DAYS, case));
    Some(Forecast {
        limit: reached.limit,
        detail: reached.detail,
        from: today,
        least_days_left: earliest,
        most_days_left: latest,
        history: today.map(|today| chart::history(course, gauge, today)).unwrap_or_default(),
        ahead: today.map(|today| chart::ahead(course, gauge, today, days_left)).unwrap_or_default(),
    })
}
