//! Suggests a larger `batch_size` for a mapping that more pollers wouldn't help.
//!
//! Such a mapping is short of concurrent invocations. Partitions would give it more, but they can't be removed again,
//! and a batch size can be changed back.

use super::poller_costs::PollerCosts;
use super::report::{Advice, AdviceKind};
use crate::knowledge::capacity::pollers::EsmCapacity;
use crate::knowledge::pricing::Prices;
use crate::model::{Caveats, EsmSpec, Index};
use crate::vocabulary::diagnostic::Suggestion;
use crate::vocabulary::phrases::{counted, grouped};
use crate::vocabulary::units::Rate;

const ROUND_SIZES: [u32; 13] = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000];

pub fn advise(index: &Index, prices: Prices, caveats: &mut Caveats) -> Vec<Advice> {
    let mut costs = PollerCosts::new(index, prices);
    let mut advice = Vec::new();
    for (address, esm) in index.estate.esms.iter().filter(|(_, esm)| esm.spec.enabled) {
        let reader = EsmCapacity::new(index, &esm.spec);
        let Some(traffic) = reader.traffic else { continue };
        let Some(batch_size) = better_batch_size(reader, traffic.produce) else { continue };
        let spec = EsmSpec { batch_size, ..esm.spec.clone() };
        let saving = costs.record_change(address, EsmCapacity { spec: &spec, ..reader });
        let reason = format!(
            "Batches of {} take ~{} at once, and it can run {}. Batches of {} are large enough.",
            grouped(esm.spec.batch_size),
            counted(reader.invocations_for(traffic.produce).unwrap_or(0), "invocation"),
            grouped(reader.concurrency(reader.poller_limit())),
            grouped(batch_size),
        );
        let suggestion = Suggestion { batch_size: Some(batch_size), ..Suggestion::default() };
        advice.push(Advice::new(AdviceKind::BatchSize, [address], suggestion, saving, reason));
    }
    if !advice.is_empty() {
        let assumption = "A function takes no longer with a larger batch. If it does, raise `duration` and ask again.";
        caveats.assumed.insert(assumption.into());
    }
    advice
}

/// `None` if the batches are large enough, or if none that Lambda accepts would be.
fn better_batch_size(reader: EsmCapacity, produced: Rate) -> Option<u32> {
    // A partition has one poller, so no batch size spares the partitions that the bytes alone need.
    let for_bytes = u32::try_from(produced.get().div_ceil(reader.poller().carries.get())).ok()?;
    let reader = EsmCapacity { partitions: reader.partitions.map(|partitions| partitions.max(for_bytes)), ..reader };
    let keeps_up_with = |batch_size: u32| {
        let spec = EsmSpec { batch_size, ..reader.spec.clone() };
        let processed = EsmCapacity { spec: &spec, ..reader }.processed(reader.poller_limit());
        processed.is_none_or(|processed| processed >= produced)
    };
    if keeps_up_with(reader.spec.batch_size) {
        return None;
    }
    let is_accepted = |&size: &u32| size <= reader.largest_batch_size() && !reader.lacks_window_for(size);
    ROUND_SIZES.into_iter().filter(is_accepted).find(|&size| keeps_up_with(size))
}
