//! Suggests sizes that fit the declared or measured traffic.
//!
//! Advice comes in a fixed order: batch sizes, partitions, pollers, poller groups, clusters. Each kind is worked out on an
//! estate in which the earlier advice was followed. So the savings add up to what following all of it saves, and
//! partitions, which can't be removed, are advised only where a larger batch is not enough.

mod batches;
mod caveats;
mod edits;
mod google;
mod groups;
mod msk;
mod partitions;
mod peak;
mod poller_costs;
mod pollers;
mod report;
mod terraform;

use rust_decimal::Decimal;

pub use report::{Advice, AdviceKind, Edit, Peak, Reach, Report};

use self::caveats::note_not_checked;
use crate::knowledge::capacity::fleet;
use crate::knowledge::capacity::services::price_assumption;
use crate::knowledge::capacity::traffic::LoadFactor;
use crate::knowledge::placement;
use crate::knowledge::pricing::Prices;
use crate::model::{Changes, Estate, Fleet, Index, PriceOverrides};
use crate::vocabulary::diagnostic::Diagnostic;

/// With `load`, the advice is for that multiple of the declared traffic.
pub fn advise(changes: &Changes, prices: &PriceOverrides, load: Option<LoadFactor>) -> Result<Report, Diagnostic> {
    let prices = Prices(prices);
    let history = changes.history();
    let no_brokers = Fleet::default();
    placement::check_limits(&changes.after, |address, cluster| {
        let earlier_fleet = history.cluster(address).map_or(&no_brokers, |earlier| &earlier.fleet);
        fleet::count(&cluster.spec, earlier_fleet)
    })?;

    let mut estate = changes.after.clone();
    if let Some(load) = load {
        load.apply(&mut estate);
    }
    let mut advice = Vec::new();
    let mut caveats = changes.caveats.clone();
    let observed = changes.observed();
    let is_ours_to_follow = |piece: &Advice| !piece.addresses.iter().any(|address| observed.contains(address));
    for adviser in [batches::advise, partitions::advise, pollers::advise, groups::advise] {
        let pieces = adviser(&Index::new(&estate), prices, &mut caveats);
        for piece in pieces.into_iter().filter(is_ours_to_follow) {
            follow(&mut estate, &piece);
            advice.push(piece);
        }
    }
    let index = Index::new(&estate);
    advice.extend(google::advise(&index, &history, prices, &mut caveats));
    advice.extend(msk::advise(&index, &history, prices, &mut caveats));
    advice.retain(is_ours_to_follow);
    note_not_checked(
        &mut caveats,
        "The sizes of observed resources, which are up to their owners",
        observed.iter().copied().collect(),
    );
    edits::add_to(&mut advice, &changes.after);

    let monthly_saving = advice.iter().map(|piece| piece.monthly_saving).sum::<Decimal>().normalize();
    let peak = load.map(|load| peak::daily_costs(load, &changes.after, &history, monthly_saving, prices));
    if load.is_some() {
        peak::add_daily_savings(&mut advice, prices);
        caveats
            .assumed
            .insert("The peak lasts as long as the retention, so disks and storage are sized for it.".into());
    } else if !advice.is_empty() {
        caveats.assumed.insert("The declared or measured traffic is the peak to size for.".into());
    }
    if load.is_some() || !advice.is_empty() {
        caveats.assumed.insert(price_assumption());
    }
    crate::input::terraform::reword_caveats(&mut caveats);
    Ok(Report { format_version: 1, advice, monthly_saving, peak, caveats, diagnostics: Vec::new() })
}

/// Changes the estate as the advice says. Cluster sizes are left out, because no advice comes after them.
fn follow(estate: &mut Estate, advice: &Advice) {
    let suggestion = &advice.suggestion;
    for address in &advice.addresses {
        if let Some(topic) = estate.topics.get_mut(address)
            && let Some(partitions) = suggestion.partitions
        {
            topic.spec.partitions = Some(partitions);
        }
        if let Some(esm) = estate.esms.get_mut(address)
            && let Some(batch_size) = suggestion.batch_size
        {
            esm.spec.batch_size = batch_size;
        }
        if let Some(esm) = estate.esms.get_mut(address)
            && let Some(provisioned) = &mut esm.spec.provisioned
        {
            if let Some(min_pollers) = suggestion.min_pollers {
                provisioned.min_pollers = min_pollers;
            }
            if let Some(max_pollers) = suggestion.max_pollers {
                provisioned.max_pollers = max_pollers;
            }
            if let Some(group) = &suggestion.group {
                provisioned.group = Some(group.as_str().into());
            }
        }
    }
}
