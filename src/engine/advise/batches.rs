//! Suggests a larger `batch_size` for a mapping that more pollers wouldn't help.
//!
//! Such a mapping is short of concurrent invocations. Partitions would give it more, but they can't be removed again,
//! and a batch size can be changed back.

use super::poller_costs::PollerCosts;
use super::report::{Advice, AdviceKind};
use crate::engine::sizing::mapping::larger_batch;
use crate::knowledge::capacity::pollers::EsmCapacity;
use crate::knowledge::pricing::Prices;
use crate::model::{EsmSpec, Index};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Caveats, Suggestion};
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::{counted, grouped};

pub fn advise(index: &Index, prices: Prices, caveats: &mut Caveats) -> Vec<Advice> {
    let mut costs = PollerCosts::new(index, prices);
    let mut advice = Vec::new();
    for (address, esm) in index.estate.esms.iter().filter(|(_, esm)| esm.spec.enabled) {
        let reader = EsmCapacity::new(index, address, &esm.spec);
        let Some(traffic) = reader.traffic else { continue };
        let Some(batch_size) = larger_batch(reader).filter(|&size| !reader.lacks_window_for(size)) else { continue };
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
        let assumption = message!(
            "A function takes no longer with a larger batch. If it does, raise {} and ask again.",
            Attr::Duration
        );
        caveats.assumed.add_sentence(assumption);
    }
    advice
}
