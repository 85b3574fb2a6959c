//! Describes the estate as a plan leaves it: what runs out first, what the loss of a zone does, and who pays.

mod bill;
mod document;
mod forecast;
mod headroom;
mod inventory;

use std::collections::BTreeMap;

pub use document::{Bill, Forecast, Headroom, Point, Report};
pub use forecast::limit_shifts;
pub use inventory::{Inventory, ResourceLine};

use crate::engine::plan::{OutageSnapshot, Plan, Planned};
use crate::knowledge::capacity::figures::Survey;
use crate::vocabulary::diagnostic::Caveats;
use crate::vocabulary::order::IntoMap;

pub fn report(planned: &Planned) -> Report {
    let survey = Survey::of(&planned.after, &planned.workload);
    let mut caveats = Caveats::default();
    let mut headroom = headroom::rank(&survey, &mut caveats);
    forecast::add_to(&mut headroom, planned, &mut caveats);
    let cost = bill::split(&planned.plan, &survey.index, &mut caveats);

    let mut zone_loss = BTreeMap::new();
    let mut with_estimated_layout = Vec::new();
    let mut without_brokers = Vec::new();
    for (&address, figures) in &survey.figures {
        if figures.brokers.is_empty() {
            without_brokers.push(address);
            continue;
        }
        if figures.layout_estimated {
            with_estimated_layout.push(address);
        }
        let zones = figures.zone_loss.iter().map(|(zone, &outage)| (zone.clone(), OutageSnapshot::from(outage)));
        zone_loss.insert(address.clone(), zones.into_map());
    }
    caveats.assumed.add("The replicas are where Kafka might put them, until imported", with_estimated_layout);
    caveats.not_checked.add("Zones and headroom, where the brokers aren't known", without_brokers);

    let Plan { refused, load, .. } = planned.plan;
    Report {
        format_version: 1,
        refused,
        load,
        supposed: planned.plan.supposed.clone(),
        headroom,
        zone_loss,
        cost,

        caveats,
        diagnostics: Vec::new(),
    }
}
