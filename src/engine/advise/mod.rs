//! Suggests sizes that fit the declared or measured traffic.
//!
//! Advice comes in a fixed order: batch sizes, partitions, pollers, poller groups, clusters. Each kind is worked out on an
//! estate in which the earlier advice was followed. So the savings add up to what following all of it saves, and
//! partitions, which can't be removed, are advised only where a larger batch is not enough.

mod batches;
mod broker_family;
mod edits;
mod google;
mod groups;
mod literals;
mod msk;
mod on_demand;
mod partitions;
mod peak;
mod poller_costs;
mod pollers;
mod report;
mod selection;
mod unused;

use std::cmp::Reverse;

use rust_decimal::Decimal;

pub use report::{Advice, AdviceKind, Choice, ChoiceKind, Edit, Peak, Reach, Report};
pub use selection::{Objection, Subject, Trial, select};

use crate::engine::plan::side_effects::{self, SideEffects};
use crate::engine::rules::ReviewOptions;
use crate::engine::sizing::follow;
use crate::knowledge::capacity::fleet;
use crate::knowledge::capacity::measured::Workloads;
use crate::knowledge::capacity::services::price_assumption;
use crate::knowledge::capacity::supposition::Supposition;
use crate::knowledge::placement;
use crate::knowledge::pricing::Prices;
use crate::model::{Changes, Estate, History, Index, PriceOverrides, Usage, Workload};
use crate::vocabulary::diagnostic::{Caveats, Diagnostic};
use crate::vocabulary::dialect::Dialect;
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::capitalized;

/// Later advice assumes only those pieces for which `will_be_followed` holds.
pub fn advise(
    changes: &Changes,
    usage: &Usage,
    prices: &PriceOverrides,
    supposed: &Supposition,
    will_be_followed: impl Fn(&Advice) -> bool,
) -> Result<Report, Diagnostic> {
    let prices = Prices(prices);
    let history = changes.history();

    placement::check_limits(&changes.after, |address, cluster| fleet::count(&cluster.spec, history.fleet(address)))?;

    let mut estate = changes.after.clone();
    let mut caveats = changes.caveats.clone();
    let workloads = Workloads::of(changes, usage, &mut caveats);
    let usual = &workloads.after;
    let workload = &supposed.apply(&estate, usual, &mut caveats)?;
    let mut advice = Vec::new();
    // What another state manages gets advice too, under its owner's name.
    let mut observed = changes.observed();
    observed.retain(|address| !changes.after.elsewhere(address).is_some_and(|state| state.is_claimed));
    let is_ours_to_follow = |piece: &Advice| !piece.addresses.iter().any(|address| observed.contains(address));
    for adviser in [batches::advise, partitions::advise, pollers::advise, groups::advise] {
        let pieces = adviser(&Index::new(&estate).under(workload), prices, &mut caveats);
        for piece in pieces.into_iter().filter(is_ours_to_follow) {
            for address in piece.addresses.iter().filter(|_| will_be_followed(&piece)) {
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
    let mut peak = None;
    if !supposed.loads.is_empty() {
        let written = with_brokers(changes.after.clone(), &history);
        peak = Some(peak::costs(supposed, &written, usual, workload, monthly_saving, prices));
        peak::add_daily_savings(&mut advice, prices);
        caveats.assumed.add_sentence(match supposed.duration {
            Some(_) => {
                "The peak comes once, in the busiest hours of a day. Its price is for that time, at its own rates."
            }
            None => {
                "The peak lasts as long as the retention, so disks are sized for it; `--for` says that it is shorter."
            }
        });
    } else if !advice.is_empty() {
        caveats.assumed.add_sentence("The declared or measured traffic is the peak to size for.");
    }

    // These are for months, which a peak that passes says nothing of.
    let mut choices = Vec::new();
    if supposed.duration.is_none() {
        for piece in advice.iter().filter(|piece| piece.kind == AdviceKind::ClusterSize) {
            piece.addresses.iter().for_each(|address| follow(&mut estate, address, &piece.suggestion));
        }
        choices = choices_in(&with_brokers(estate, &history), workload, &history, usage, prices, &mut caveats);
        choices.retain(|choice| !choice.addresses.iter().any(|address| observed.contains(address)));
    }
    if peak.is_some() || !advice.is_empty() || !choices.is_empty() {
        caveats.assumed.add_sentence(price_assumption());
    }
    let supposed = supposed.shown();
    Ok(Report { format_version: 1, advice, monthly_saving, choices, supposed, peak, caveats, diagnostics: Vec::new() })
}

/// By kind, and then with the largest saving first.
fn choices_in<'a>(
    estate: &'a Estate,
    workload: &'a Workload,
    history: &History<'a>,
    usage: &Usage,
    prices: Prices,
    caveats: &mut Caveats,
) -> Vec<Choice> {
    let index = Index::new(estate).under(workload);
    let mut choices = unused::choices(&index, usage, prices, caveats);
    choices.extend(on_demand::choices(&index, prices));
    choices.extend(broker_family::choices(&index, history, prices, caveats));
    choices.order_by_key(|choice| (choice.kind, Reverse(choice.monthly_saving)));
    choices
}

/// With the brokers that a plan would give each cluster, which its price depends on.
fn with_brokers(mut estate: Estate, history: &History) -> Estate {
    for (address, cluster) in &mut estate.clusters {
        cluster.fleet = fleet::after_change(&cluster.spec, history.fleet(address));
    }
    estate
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
