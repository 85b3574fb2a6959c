//! Finds provisioned mappings whose pollers are all but idle. On-demand pollers are free.

use rust_decimal::Decimal;

use super::report::{Choice, ChoiceKind};
use crate::knowledge::capacity::groups::{Member, groups};
use crate::knowledge::capacity::pollers::{Demand, EsmCapacity};
use crate::knowledge::pricing::Prices;
use crate::model::{ConsumptionMode, EsmSpec, Index};

/// A mapping is idle if one poller would carry this many times its peak, so that it seldom has to wait for a second.
const SPARE: u64 = 5;

pub fn choices(index: &Index, prices: Prices) -> Vec<Choice> {
    let mut choices = Vec::new();
    // A pool's EPUs are rounded up together, so only the pool has a saving.
    for pool in groups(index).iter().flat_map(|group| group.pools().into_values()) {
        let (idle, busy): (Vec<&Member>, Vec<&Member>) = pool.iter().partition(|member| is_idle(member.reader));
        let Some(first) = idle.first() else { continue };
        let cost = |demand: Demand| prices.pool_month(demand, &first.esm.spec);
        let left = if busy.is_empty() { Decimal::ZERO } else { cost(busy.iter().map(|it| it.steady()).sum()) };
        let saving = cost(pool.iter().map(Member::steady).sum()) - left;
        let peak = idle.iter().filter_map(|member| Some(member.reader.traffic?.produce)).max().unwrap_or_default();
        let whose = if idle.len() == 1 { "Its" } else { "The highest" };
        if saving > Decimal::ZERO {
            choices.push(Choice {
                kind: ChoiceKind::OnDemand,
                addresses: idle.iter().map(|member| member.address.clone()).collect(),
                monthly_saving: Some(saving.normalize()),
                reason: format!("{whose} peak is ~{}.", peak.rounded()),
            });
        }
    }
    choices
}

fn is_idle(reader: EsmCapacity) -> bool {
    let Some(traffic) = reader.traffic else { return false };
    reader.spec.enabled && works_on_demand(reader.spec) && traffic.produce.times(SPARE) <= reader.throughput(1)
}

fn works_on_demand(spec: &EsmSpec) -> bool {
    match spec.kafka() {
        Some(_) => spec.consumption_mode == ConsumptionMode::Stream && spec.provisioned_only_settings().is_empty(),
        None => {
            let may_be_fifo = spec.source.is_fifo_queue() || !spec.source.name().is_known();
            !may_be_fifo || (spec.batching_window.is_none() && spec.batch_size <= spec.source.default_batch_size())
        }
    }
}
