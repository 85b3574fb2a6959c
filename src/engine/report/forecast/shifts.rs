//! The limits that a change brings near, or moves away.

use std::collections::BTreeSet;

use super::course::{Course, Scene};
use crate::engine::plan::{LimitShift, Planned, Sides};
use crate::knowledge::capacity::forecast::{Case, HORIZON_DAYS, Trends};
use crate::vocabulary::address::Address;
use crate::vocabulary::order::Order;

/// A forecast can't bear a smaller change, as a part of the days left.
const LEAST_SHIFT: f64 = 0.1;

/// Only of what has a trend. The soonest come first.
pub fn limit_shifts(planned: &Planned) -> Vec<LimitShift> {
    if planned.plan.changes.is_empty() || planned.plan.supposed.is_some() || planned.workload.histories.is_empty() {
        return Vec::new();
    }
    let after = Scene::after(planned);
    let touched = touched(planned, &after);
    let mut trends = Trends::new(after.workload);
    let limits_after: Vec<_> = touched.iter().map(|address| first_limit(address, &after, &mut trends)).collect();

    let before = Scene::before(planned);
    let mut trends = trends.for_another_estate();
    let mut shifts = Vec::new();
    for (address, limit_after) in touched.into_iter().zip(limits_after) {
        let limit_before = first_limit(after.earlier_address(address), &before, &mut trends);
        let limits = Sides { before: limit_before, after: limit_after };
        let Some((soonest, detail)) = limits.before.iter().chain(&limits.after).min() else { continue };
        let days_left = limits.map(|&(days, _)| Some(days));
        let is_alike =
            days_left.both().is_some_and(|(a, b)| f64::from(a.abs_diff(*b)) <= LEAST_SHIFT * f64::from(*soonest));
        if *soonest <= LimitShift::NEAR_DAYS && !is_alike && trends.bear_on(address, &after.index) {
            shifts.push(LimitShift { address: address.clone(), detail: detail.clone(), days_left });
        }
    }
    shifts.order_by_key(|shift| shift.days_left.after.unwrap_or(u32::MAX));
    shifts
}

/// The clusters and mappings that stay, and that change or have a topic that does.
fn touched<'a>(planned: &'a Planned, after: &Scene<'a>) -> BTreeSet<&'a Address> {
    let Planned { before, after: estate, .. } = planned;
    let mut changed = BTreeSet::new();
    for change in &planned.plan.changes {
        let topics = [before.topics.get(after.earlier_address(&change.address)), estate.topics.get(&change.address)];
        changed.extend(topics.into_iter().flatten().map(|topic| &topic.spec.cluster).chain([&change.address]));
    }
    let clusters = estate.clusters.keys().filter(|address| changed.contains(address));
    let esms = estate.esms.iter().filter(|(address, esm)| {
        let topic = after.index.topic_of(&esm.spec);
        esm.spec.enabled && (changed.contains(address) || topic.is_some_and(|(topic, _)| changed.contains(topic)))
    });
    clusters.chain(esms.map(|(address, _)| address)).collect()
}

/// The days left, and what happens then.
fn first_limit(address: &Address, scene: &Scene, trends: &mut Trends) -> Option<(u32, String)> {
    let course = Course::of(address, scene, trends)?;
    let crossing = course.first_crossing(HORIZON_DAYS, Case::Expected)?;
    Some((crossing.days, course.read(crossing.gauge, crossing.days, Case::Expected)?.detail))
}
