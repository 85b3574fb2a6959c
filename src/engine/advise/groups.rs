//! Suggests poller groups for mappings that each pay for an EPU and use only a part of it.
//!
//! EPUs are rounded up once for each group, so the fewest groups are the cheapest. Among mappings that can share
//! pollers, one group is filled before the next is started. Groups that exist are filled before new ones.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rust_decimal::Decimal;

use super::report::{Advice, AdviceKind};
use crate::knowledge::capacity::groups::{Member, groups, sets_sharing_a_vpc};
use crate::knowledge::capacity::pollers::Demand;
use crate::knowledge::capacity::services::lambda::{EPU_CARRIES, EPU_POLLERS, GROUP_MEMBERS, GROUP_POLLERS};
use crate::knowledge::pricing::Prices;
use crate::model::{Index, Text};
use crate::vocabulary::diagnostic::{Caveats, Suggestion};
use crate::vocabulary::naming::first_free;
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::{counted, quoted};

/// How many mappings name each group, in the whole estate.
type GroupSizes = HashMap<String, usize>;

/// A group, and the mappings that would join it.
#[derive(Default)]
struct ProposedGroup<'a> {
    /// `None` for a new group.
    name: Option<&'a str>,
    present: Vec<Member<'a>>,
    joining: Vec<Member<'a>>,
}

impl<'a> ProposedGroup<'a> {
    fn members(&self) -> impl Iterator<Item = &Member<'a>> {
        self.present.iter().chain(&self.joining)
    }

    fn has_room_for(&self, member: &Member) -> bool {
        self.present.len() + self.joining.len() < GROUP_MEMBERS
            && self.members().map(Member::max_pollers).sum::<u64>() + member.max_pollers() <= GROUP_POLLERS
    }

    /// What is billed separately today: each joining mapping, and the group if it exists.
    fn separate_demands(&self) -> Vec<Demand> {
        let mut demands: Vec<Demand> = self.joining.iter().map(Member::steady).collect();
        if self.name.is_some() {
            demands.push(self.present.iter().map(Member::steady).sum());
        }
        demands
    }
}

pub fn advise(index: &Index, prices: Prices, caveats: &mut Caveats) -> Vec<Advice> {
    let provisioned: Vec<Member> = groups(index).into_iter().flat_map(|group| group.members).collect();
    let mut sizes = GroupSizes::default();
    for name in provisioned.iter().filter_map(|member| member.esm.spec.group()?.known()) {
        *sizes.entry(name.to_owned()).or_default() += 1;
    }
    let proposals: Vec<ProposedGroup> =
        sets_sharing_a_vpc(provisioned).into_iter().flat_map(|members| propose_groups(members, &sizes)).collect();

    let mut advice = Vec::new();
    for mut group in proposals {
        group.joining.order_by_key(|member| member.address);
        let Some(first) = group.joining.first() else { continue };
        let separate = group.separate_demands();
        let together: Demand = separate.iter().copied().sum();
        let separate_cost: Decimal = separate.iter().map(|&demand| prices.pool_month(demand, &first.esm.spec)).sum();
        let saving = separate_cost - prices.pool_month(together, &first.esm.spec);
        if saving <= Decimal::ZERO {
            continue;
        }

        let name = match group.name {
            Some(name) => name.to_owned(),
            None => reserve_new_name(first, index, &mut sizes),
        };
        if group.members().any(|member| member.reader.traffic.is_none()) {
            caveats.assumed.add_sentence("An ESM without known traffic runs its minimum of pollers, and fills no EPU.");
        }
        let reason = reason(&name, group.joining.len(), &separate, together);
        let targets = group.joining.iter().map(|member| member.address);
        let suggestion = Suggestion { group: Some(name), ..Suggestion::default() };
        advice.push(Advice::new(AdviceKind::PollerGroup, targets, suggestion, saving, reason));
    }
    advice
}

fn reason(name: &str, joining: usize, separate: &[Demand], together: Demand) -> String {
    let who = match joining {
        1 => "One ESM is".to_owned(),
        _ => format!("{} are each", counted(joining, "ESM")),
    };
    format!(
        "{who} paying for an EPU and using a part of it. In the group {}, ~{} would do the work of ~{}. \
         Keep out any whose traffic is spiky.",
        quoted(name),
        counted(together.kafka_epus(), "EPU"),
        separate.iter().map(|demand| demand.kafka_epus()).sum::<u64>(),
    )
}

/// `members` are mappings that can all share pollers with one another.
fn propose_groups<'a>(members: Vec<Member<'a>>, sizes: &GroupSizes) -> Vec<ProposedGroup<'a>> {
    let mut grouped: BTreeMap<&str, Vec<Member>> = BTreeMap::new();
    let mut ungrouped = Vec::new();
    for member in members {
        if let Some(name) = member.esm.spec.group().and_then(Text::known) {
            grouped.entry(name).or_default().push(member);
        } else if !fills_an_epu(member.steady()) {
            ungrouped.push(member);
        }
    }
    // If a group also has members elsewhere, these alone don't show how much room it has.
    grouped.retain(|name, members| sizes.get(*name) == Some(&members.len()));
    let mut existing =
        grouped.into_iter().map(|(name, present)| ProposedGroup { name: Some(name), present, joining: Vec::new() });

    ungrouped.order_by_key(|member| (member.max_pollers(), member.address));
    let mut proposals: Vec<ProposedGroup> = Vec::new();
    for member in ungrouped {
        if let Some(group) = proposals.last_mut()
            && group.has_room_for(&member)
        {
            group.joining.push(member);
        } else {
            let mut group = existing.find(|group| group.has_room_for(&member)).unwrap_or_default();
            group.joining.push(member);
            proposals.push(group);
        }
    }
    proposals
}

fn fills_an_epu(demand: Demand) -> bool {
    demand.pollers >= EPU_POLLERS || demand.carried >= EPU_CARRIES
}

/// Names a new group after the member's VPC, or else its cluster.
fn reserve_new_name(member: &Member, index: &Index, taken: &mut GroupSizes) -> String {
    let cluster_name = index.cluster_of(&member.esm.spec).and_then(|cluster| cluster.spec.name.known());
    let prefix = member.vpc.or(cluster_name).unwrap_or("shared");
    let prefix: String = prefix.chars().take(64).map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect();
    let name = first_free(&format!("{prefix}-pollers"), '-', |name| !taken.contains_key(name));
    taken.insert(name.clone(), 0);
    name
}
