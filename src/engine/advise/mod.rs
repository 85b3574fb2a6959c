//! Suggests sizes that fit the declared or measured traffic.
//!
//! Advice comes in a fixed order: batch sizes, partitions, pollers, poller groups, clusters. Each kind is worked out on an
//! estate in which the earlier advice was followed. So the savings add up to what following all of it saves, and
//! partitions, which can't be removed, are advised only where a larger batch is not enough.

mod batches;
mod edits;
mod google;
mod groups;
mod msk;
mod partitions;
mod peak;
mod poller_costs;
mod pollers;
mod report;

use rust_decimal::Decimal;

pub use report::{Advice, AdviceKind, Edit, Peak, Reach, Report};

use crate::engine::plan::side_effects::{self, SideEffects};
use crate::engine::rules::ReviewOptions;
use crate::engine::sizing::follow;
use crate::knowledge::capacity::fleet;
use crate::knowledge::capacity::measured::Workloads;
use crate::knowledge::capacity::services::price_assumption;
use crate::knowledge::capacity::traffic::LoadFactor;
use crate::knowledge::placement;
use crate::knowledge::pricing::Prices;
use crate::model::{Changes, Fleet, Index, PriceOverrides, Usage};
use crate::vocabulary::diagnostic::Diagnostic;
use crate::vocabulary::dialect::Dialect;
use crate::vocabulary::phrases::capitalized;

/// With `load`, the advice is for that multiple of the declared traffic.
pub fn advise(
    changes: &Changes,
    usage: &Usage,
    prices: &PriceOverrides,
    load: Option<LoadFactor>,
) -> Result<Report, Diagnostic> {
    let prices = Prices(prices);
    let history = changes.history();
    let no_brokers = Fleet::default();
    placement::check_limits(&changes.after, |address, cluster| {
        let earlier_fleet = history.cluster(address).map_or(&no_brokers, |earlier| &earlier.fleet);
        fleet::count(&cluster.spec, earlier_fleet)
    })?;

    let mut estate = changes.after.clone();
    let mut caveats = changes.caveats.clone();
    let workloads = Workloads::of(changes, usage, &mut caveats);
    let usual = &workloads.after;
    let at_peak = load.map(|load| load.apply(&estate, usual));
    let workload = at_peak.as_ref().unwrap_or(usual);
    let mut advice = Vec::new();
    // What another state manages gets advice too, under its owner's name.
    let mut observed = changes.observed();
    observed.retain(|address| !changes.after.elsewhere(address).is_some_and(|state| state.is_claimed));
    let is_ours_to_follow = |piece: &Advice| !piece.addresses.iter().any(|address| observed.contains(address));
    for adviser in [batches::advise, partitions::advise, pollers::advise, groups::advise] {
        let pieces = adviser(&Index::new(&estate).under(workload), prices, &mut caveats);
        for piece in pieces.into_iter().filter(is_ours_to_follow) {
            for address in &piece.addresses {
                follow(&mut estate, address, &piece.suggestion);
            }
            advice.push(piece);
        }
    }
    let index = Index::new(&estate).under(workload);
    advice.extend(google::advise(&index, &history, prices, &mut caveats));
    advice.extend(msk::advise(&index, &history, prices, &mut caveats));
    advice.retain(is_ours_to_follow);
    caveats.not_checked.add("The sizes of observed resources, which are up to their owners", observed.iter().copied());
    announce_side_effects(&mut advice, changes, &workloads);
    edits::add_to(&mut advice, &changes.after);

    let monthly_saving = advice.iter().map(|piece| piece.monthly_saving).sum::<Decimal>().normalize();
    let peak = load.map(|load| peak::daily_costs(load, &changes.after, usual, &history, monthly_saving, prices));
    if load.is_some() {
        peak::add_daily_savings(&mut advice, prices);
        caveats.assumed.add_sentence("The peak lasts as long as the retention, so disks and storage are sized for it.");
    } else if !advice.is_empty() {
        caveats.assumed.add_sentence("The declared or measured traffic is the peak to size for.");
    }
    if load.is_some() || !advice.is_empty() {
        caveats.assumed.add_sentence(price_assumption());
    }
    Ok(Report { format_version: 1, advice, monthly_saving, peak, caveats, diagnostics: Vec::new() })
}

/// Says what error the next plan would have because of a size. Other advice changes nothing that brokers hold.
fn announce_side_effects(advice: &mut [Advice], changes: &Changes, workloads: &Workloads) {
    let is_size = |piece: &Advice| matches!(piece.kind, AdviceKind::ClusterSize | AdviceKind::Partitions);
    let sizes = advice.iter().filter(|piece| is_size(piece));
    let edits: Vec<_> =
        sizes.flat_map(|piece| piece.addresses.iter().map(|address| (address, &piece.suggestion))).collect();
    if edits.is_empty() {
        return;
    }
    let options = ReviewOptions::default();
    let present = side_effects::errors_with(changes, workloads, &options, &[]);
    let effects = SideEffects::of(changes, workloads, &options, &edits, &present);
    for piece in advice.iter_mut().filter(|piece| is_size(piece)) {
        if let Some(effect) = piece.addresses.first().and_then(|it| effects.announcement(&changes.after, it)) {
            piece.reason += &format!(" {}.", capitalized(&effect.spelled(Dialect::Ours)));
        }
    }
}
