//! What a mapping needs to keep up with its traffic.
//!
//! A batch size can be changed back and partitions can't, so a larger batch does all that it can first.

use crate::knowledge::capacity::pollers::EsmCapacity;
use crate::model::EsmSpec;
use crate::vocabulary::units::Rate;

const ROUND_BATCH_SIZES: [u32; 13] = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000];

/// `None` if the batches are large enough, or if none that Lambda accepts would be.
pub fn larger_batch(reader: EsmCapacity) -> Option<u32> {
    let produced = reader.traffic?.produce;
    // No batch size spares the partitions that it needs even with full batches.
    let with_full_batches = EsmSpec { batch_size: reader.largest_batch_size(), ..reader.spec.clone() };
    let least = partitions_for(EsmCapacity { spec: &with_full_batches, ..reader }, produced);
    let reader = EsmCapacity { partitions: reader.partitions.map(|partitions| partitions.max(least)), ..reader };
    let keeps_up_with = |batch_size: u32| {
        let spec = EsmSpec { batch_size, ..reader.spec.clone() };
        let processed = EsmCapacity { spec: &spec, ..reader }.processed(reader.poller_limit());
        processed.is_none_or(|processed| processed >= produced)
    };
    if keeps_up_with(reader.spec.batch_size) {
        return None;
    }
    ROUND_BATCH_SIZES.into_iter().filter(|&size| size <= reader.largest_batch_size()).find(|&size| keeps_up_with(size))
}

/// A partition has one poller and one invocation at a time, so it takes as many as the larger of those.
pub fn partitions_for(reader: EsmCapacity, rate: Rate) -> u32 {
    reader.pollers_for(rate).max(reader.invocations_for(rate).unwrap_or(0))
}

/// Each is `None` if the mapping has enough of it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Needs {
    pub batch_size: Option<u32>,
    pub partitions: Option<u32>,
    pub max_pollers: Option<u32>,
    pub concurrency: Option<u32>,
    /// With all of those it still falls behind, since Lambda gives no mapping that many pollers.
    pub faster_function: bool,
}

impl Needs {
    /// With batches of `batch_size`, or else with those that it has.
    pub fn of(reader: EsmCapacity, batch_size: Option<u32>) -> Self {
        let Some(produced) = reader.traffic.map(|traffic| traffic.produce) else { return Self::default() };
        let spec = EsmSpec { batch_size: batch_size.unwrap_or(reader.spec.batch_size), ..reader.spec.clone() };
        let reader = EsmCapacity { spec: &spec, ..reader };
        let if_over = |present: Option<u32>, needed: u32| present.is_some_and(|it| needed > it).then_some(needed);

        let pollers = reader.pollers_for(produced);
        let max_pollers = spec.provisioned.as_ref().map(|provisioned| provisioned.max_pollers);
        let cap = reader.concurrency_cap().map(|(_, most)| most);
        Self {
            batch_size,
            partitions: if_over(reader.partitions, partitions_for(reader, produced)),
            max_pollers: if_over(max_pollers, pollers.min(reader.poller_limit())),
            concurrency: if_over(cap, reader.invocations_for(produced).unwrap_or(0)),
            faster_function: pollers > reader.poller_limit(),
        }
    }
}
