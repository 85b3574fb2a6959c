//! Suggests `min_pollers` and `max_pollers` for provisioned mappings.
//!
//! A maximum below the need is raised to twice the need. One above the partition count is lowered, if it was written or
//! if it takes up room in a group. A minimum below the need is raised to it. One above the need is lowered only if that
//! saves an EPU.

use foldhash::HashSet;

use super::poller_costs::PollerCosts;
use super::report::{Advice, AdviceKind};
use crate::knowledge::capacity::groups::{Group, Member, groups, sets_sharing_a_vpc};
use crate::knowledge::capacity::pollers::{Demand, EsmCapacity};
use crate::knowledge::capacity::services::lambda::GROUP_POLLERS;
use crate::knowledge::pricing::Prices;
use crate::model::{EsmSpec, Index, Provisioned};
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Caveats, Suggestion, declared_or_measured};
use crate::vocabulary::message::message;
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::{counted, joined};

/// A raised maximum is this many times the need, so that a backlog can be cleared.
const HEADROOM: u32 = 2;

pub fn advise(index: &Index, prices: Prices, caveats: &mut Caveats) -> Vec<Advice> {
    let groups = groups(index);
    let pools = present_and_possible_pools(&groups);
    let paying_for_idle = members_of_pools_where(&pools, saves_by_lower_minimums);
    let over_group_limit = members_of_pools_where(&pools, exceeds_group_limit);

    let mut costs = PollerCosts::new(index, prices);
    let mut advice = Vec::new();
    let mut without_traffic = Vec::new();
    for group in &groups {
        let mut room = match group.name {
            Some(_) => GROUP_POLLERS.saturating_sub(group.max_pollers()),
            None => u64::MAX,
        };
        for member in &group.members {
            if !member.esm.spec.enabled {
                continue;
            }
            if member.reader.traffic.is_none() {
                without_traffic.push(member.address);
            }
            let pool = PoolStatus {
                pays_for_idle_pollers: paying_for_idle.contains(member.address),
                exceeds_group_limit: over_group_limit.contains(member.address),
                room,
            };
            if let Some(better) = better_range(member, &pool) {
                room = room.saturating_add(member.max_pollers()).saturating_sub(better.range.max_pollers.into());
                advice.push(better.into_advice(member, &mut costs));
            }
        }
    }
    advice.order_by(|a, b| a.addresses.cmp(&b.addresses));

    caveats
        .not_checked
        .add(message!("The pollers needed, without {}", declared_or_measured(Attr::Traffic)), without_traffic);
    let what =
        message!("Keeping up, where no number of pollers can; raise the function's concurrency or {}", Attr::BatchSize);
    caveats.not_checked.add(what, unable_to_keep_up(index));
    advice
}

/// The sets of mappings that share pollers now, and those that may after the advice on groups.
fn present_and_possible_pools<'a>(groups: &[Group<'a>]) -> Vec<Vec<Member<'a>>> {
    let mut pools = Vec::new();
    let mut ungrouped = Vec::new();
    for group in groups {
        pools.extend(group.pools().into_values());
        if group.name.is_none() {
            ungrouped.extend_from_slice(&group.members);
        }
    }
    pools.extend(sets_sharing_a_vpc(ungrouped));
    pools
}

fn members_of_pools_where<'a>(pools: &[Vec<Member<'a>>], test: fn(&[Member]) -> bool) -> HashSet<&'a Address> {
    pools.iter().filter(|pool| test(pool)).flatten().map(|member| member.address).collect()
}

fn exceeds_group_limit(pool: &[Member]) -> bool {
    pool.len() > 1 && pool.iter().map(Member::max_pollers).sum::<u64>() > GROUP_POLLERS
}

fn saves_by_lower_minimums(pool: &[Member]) -> bool {
    let Some(first) = pool.first() else { return false };
    let now: Demand = pool.iter().map(Member::steady).sum();
    let lowered: Demand = pool.iter().map(demand_without_idle_pollers).sum();
    lowered.epus(&first.esm.spec) < now.epus(&first.esm.spec)
}

fn demand_without_idle_pollers(member: &Member) -> Demand {
    let mut demand = member.steady();
    if let Some(needed) = pollers_needed(member.reader) {
        demand.pollers = demand.pollers.min(needed.into());
    }
    demand
}

/// The pollers that the traffic needs, within what the partitions and Lambda allow. `None` if the traffic is unknown.
fn pollers_needed(reader: EsmCapacity) -> Option<u32> {
    let limits = reader.poller();
    let wanted = reader.pollers_for(reader.attainable()?);
    let usable = wanted.min(reader.partitions.unwrap_or(u32::MAX));
    Some(usable.clamp(*limits.minimum.start(), *limits.maximum.end()))
}

fn unable_to_keep_up<'a>(index: &Index<'a>) -> Vec<&'a Address> {
    let mut addresses = Vec::new();
    for (address, esm) in &index.estate.esms {
        let reader = EsmCapacity::new(index, address, &esm.spec);
        let produced = reader.traffic.map(|traffic| traffic.produce);
        if esm.spec.enabled && reader.attainable() < produced {
            addresses.push(address);
        }
    }
    addresses
}

/// What the mappings that share pollers with one mapping mean for its range.
struct PoolStatus {
    /// Minimums above the need, this mapping's or the others', cost at least one EPU.
    pays_for_idle_pollers: bool,
    /// The maximums add up to more than one group may have.
    exceeds_group_limit: bool,
    /// How far the group's limit lets this mapping's maximum rise.
    room: u64,
}

struct BetterRange {
    range: Provisioned,
    reasons: Vec<String>,
}

/// `None` if the range is fine as it is.
fn better_range(member: &Member, pool: &PoolStatus) -> Option<BetterRange> {
    let current = member.esm.spec.provisioned.as_ref()?;
    let limits = member.reader.poller();
    let needed = pollers_needed(member.reader);
    let usable = member.reader.partitions.unwrap_or(u32::MAX).clamp(*limits.maximum.start(), *limits.maximum.end());
    let mut range = current.clone();
    let mut reasons = Vec::new();

    if let Some(needed) = needed
        && needed > current.max_pollers
        && pool.room > 0
    {
        let allowed = u32::try_from(pool.room.saturating_add(current.max_pollers.into())).unwrap_or(u32::MAX);
        range.max_pollers = needed.saturating_mul(HEADROOM).min(usable).min(allowed);
        reasons.push(format!("The traffic needs ~{}, so the maximum holds it back.", counted(needed, "poller")));
    } else if current.max_pollers > usable && (pool.exceeds_group_limit || member.esm.origin.wrote(Attr::MaxPollers)) {
        range.max_pollers = usable;
        let pollers = counted(usable, "poller");
        reasons.push(format!("It can use {pollers}, and any more only count against a group's limit."));
    }

    let highest_minimum = range.max_pollers.min(*limits.minimum.end());
    range.min_pollers = current.min_pollers.min(highest_minimum);
    if let Some(needed) = needed {
        let needed = needed.min(highest_minimum);
        if needed > range.min_pollers {
            range.min_pollers = needed;
            reasons
                .push(format!("A minimum of {needed} spares it the lag of scaling up to pollers that it runs anyway."));
        } else if needed < range.min_pollers && pool.pays_for_idle_pollers {
            range.min_pollers = needed;
            reasons.push(format!(
                "The traffic needs ~{}, and idle ones are paid for. `simulate` shows what a spike would do.",
                counted(needed, "poller")
            ));
        }
    }

    if reasons.is_empty() || range == *current {
        return None;
    }
    Some(BetterRange { range, reasons })
}

impl BetterRange {
    fn into_advice(self, member: &Member, costs: &mut PollerCosts) -> Advice {
        let Self { range, reasons } = self;
        let mut suggestion = Suggestion { min_pollers: Some(range.min_pollers), ..Suggestion::default() };
        // A default maximum that doesn't change can stay unwritten.
        if u64::from(range.max_pollers) != member.max_pollers() || member.esm.origin.wrote(Attr::MaxPollers) {
            suggestion.max_pollers = Some(range.max_pollers);
        }
        let spec = EsmSpec { provisioned: Some(range), ..member.esm.spec.clone() };
        let saving = costs.record_change(member.address, EsmCapacity { spec: &spec, ..member.reader });
        Advice::new(AdviceKind::Pollers, [member.address], suggestion, saving, joined(reasons, " "))
    }
}
