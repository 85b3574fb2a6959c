//! When each cluster and mapping reaches its first limit, as traffic grows and data piles up.

mod chart;
mod course;
mod disks;
mod shifts;

use std::collections::BTreeSet;

use self::course::{Course, Gauge, Scene, Subject};
pub use self::shifts::limit_shifts;
use super::document::{Forecast, Headroom};
use crate::engine::plan::Planned;
use crate::knowledge::capacity::forecast::{Case, HORIZON_DAYS, Trends, note_lack_of_history};
use crate::vocabulary::diagnostic::Caveats;
use crate::vocabulary::units::Day;

pub fn add_to(headroom: &mut [Headroom], planned: &Planned, caveats: &mut Caveats) {
    let supposed = planned.plan.supposed.as_ref();
    if supposed.is_some_and(|supposed| !supposed.loads.is_empty()) {
        return;
    }
    let days_gone = supposed.and_then(|supposed| supposed.at).map_or(0, |at| at.0);
    let scene = Scene::after(planned);
    let today = scene.workload.measured_until.map(Day::of);
    let mut trends = Trends::new(scene.workload);
    let mut without_history = BTreeSet::new();
    let mut without_sizes = Vec::new();
    for entry in headroom {
        let Some(course) = Course::of(&entry.address, &scene, &mut trends) else { continue };
        let crossing = course.first_crossing(HORIZON_DAYS, Case::Expected);
        let days_left = crossing.map(|crossing| crossing.days);
        entry.days_left = days_left.map(|days| days.saturating_sub(days_gone));
        let sources =
            course.sources().into_iter().filter(|&(source, _)| !scene.index.estate.clusters.contains_key(source));
        without_history.extend(sources.filter(|&(_, has_trend)| !has_trend).map(|(source, _)| source.clone()));
        if crossing.is_none() && !course.has_trend() {
            continue;
        }
        let Some(gauge) = crossing.map(|it| it.gauge).or_else(|| course.most_used(HORIZON_DAYS)) else { continue };
        entry.forecast = forecast(&course, gauge, days_left, today).map(|it| it.seen_after(days_gone));
        if let (Subject::Cluster { topics, .. }, Gauge::Disks, Some(_)) = (&course.subject, gauge, crossing) {
            without_sizes.extend(topics.iter().filter(|it| it.lacks_sizes()).map(|it| it.address.clone()));
        }
    }
    note_lack_of_history(&without_history, caveats);
    caveats.assumed.add(
        "Until its sizes are imported, a topic holds all that it retains, or without a limit only what its history shows",
        &without_sizes,
    );
}

impl Forecast {
    /// The dates stay, and the days count from later.
    fn seen_after(self, days: u32) -> Self {
        let less = |left: Option<u32>| left.map(|left| left.saturating_sub(days));
        Self {
            from: self.from.map(|from| from.plus(days as i32)),
            least_days_left: less(self.least_days_left),
            most_days_left: less(self.most_days_left),
            ..self
        }
    }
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
