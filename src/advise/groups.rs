//! Poller groups for mappings that each pay for an EPU and use a part of it.

use std::collections::{BTreeMap, HashMap};

use rust_decimal::Decimal;

use super::meter::monthly;
use super::{Advice, AdviceKind};
use crate::capacity::groups::{Member, groups, neighbourhoods};
use crate::capacity::pollers::Demand;
use crate::capacity::services::lambda::{EPU_CARRIES, EPU_POLLERS, GROUP_MEMBERS, GROUP_POLLERS};
use crate::diagnostic::Suggestion;
use crate::model::{Caveats, Index};
use crate::pricing::Prices;
use crate::words::{counted, quoted};

/// A group that exists, or a new one, and the mappings that would join it.
#[derive(Default)]
struct Bin<'a> {
    name: Option<&'a str>,
    present: Vec<Member<'a>>,
    joining: Vec<Member<'a>>,
}

impl<'a> Bin<'a> {
    fn members(&self) -> impl Iterator<Item = &Member<'a>> {
        self.present.iter().chain(&self.joining)
    }

    fn has_room_for(&self, member: &Member) -> bool {
        self.present.len() + self.joining.len() < GROUP_MEMBERS
            && self.members().chain([member]).map(Member::max_pollers).sum::<u64>() <= GROUP_POLLERS
    }
}

pub fn advise(index: &Index, prices: Prices, caveats: &mut Caveats) -> Vec<Advice> {
    let everyone: Vec<Member> = groups(index).into_iter().flat_map(|group| group.members).collect();
    let mut sizes: HashMap<String, usize> = HashMap::new();
    for name in everyone.iter().filter_map(|member| member.esm.spec.group()) {
        *sizes.entry(name.to_owned()).or_default() += 1;
    }
    let bins: Vec<Bin> = neighbourhoods(everyone).into_iter().flat_map(|members| pack(members, &sizes)).collect();

    let mut advice = Vec::new();
    for mut bin in bins {
        bin.joining.sort_by_key(|member| member.address);
        let Some(first) = bin.joining.first() else { continue };
        let cost = |pool: Demand| monthly(pool, &first.esm.spec, prices);
        let present: Option<Demand> = bin.name.map(|_| bin.present.iter().map(Member::steady).sum());
        let apart: Vec<Demand> = bin.joining.iter().map(Member::steady).chain(present).collect();
        let together: Demand = apart.iter().copied().sum();
        let saving = apart.iter().copied().map(cost).sum::<Decimal>() - cost(together);
        if saving <= Decimal::ZERO {
            continue;
        }
        let name = bin.name.map_or_else(|| unused_name(first, index, &mut sizes), str::to_owned);
        let reason = format!(
            "{} an EPU and using a part of it. In the group {}, ~{} would do the work of ~{}. Keep out any whose traffic is spiky.",
            if bin.joining.len() == 1 {
                "One ESM is paying for".to_owned()
            } else {
                format!("{} are each paying for", counted(bin.joining.len(), "ESM"))
            },
            quoted(&name),
            counted(together.kafka_epus(), "EPU"),
            apart.iter().map(|pool| pool.kafka_epus()).sum::<u64>(),
        );
        if bin.members().any(|member| member.reader.traffic.is_none()) {
            caveats.assumed.insert("An ESM without `traffic` runs its minimum of pollers, and fills no EPU.".into());
        }
        let targets = bin.joining.iter().map(|member| (member.address, &member.esm.origin));
        advice.push(Advice::new(
            AdviceKind::PollerGroup,
            targets,
            Suggestion { group: Some(name), ..Suggestion::default() },
            saving,
            reason,
        ));
    }
    advice
}

/// EPUs are rounded up once for each group, so the fewest groups are the cheapest: each is filled before the next.
fn pack<'a>(neighbours: Vec<Member<'a>>, sizes: &HashMap<String, usize>) -> Vec<Bin<'a>> {
    let (mut named, mut loners) = (BTreeMap::<&str, Vec<Member>>::new(), Vec::new());
    for member in neighbours {
        match member.esm.spec.group() {
            Some(name) => named.entry(name).or_default().push(member),
            None => loners.extend((!fills_an_epu(member.steady())).then_some(member)),
        }
    }
    // A group that also has members elsewhere has limits that can't be seen from here.
    let whole = named.into_iter().filter(|(name, members)| sizes.get(*name) == Some(&members.len()));
    let mut existing = whole.map(|(name, present)| Bin { name: Some(name), present, joining: Vec::new() });

    loners.sort_by_key(|member| (member.max_pollers(), member.address));
    let mut bins: Vec<Bin> = Vec::new();
    for member in loners {
        if !bins.last().is_some_and(|bin| bin.has_room_for(&member)) {
            bins.push(existing.find(|bin| bin.has_room_for(&member)).unwrap_or_default());
        }
        bins.last_mut().into_iter().for_each(|bin| bin.joining.push(member));
    }
    bins
}

fn fills_an_epu(demand: Demand) -> bool {
    demand.pollers >= EPU_POLLERS || demand.carried >= EPU_CARRIES
}

fn unused_name(member: &Member, index: &Index, taken: &mut HashMap<String, usize>) -> String {
    let place = member.vpc.or_else(|| Some(&index.cluster_of(&member.esm.spec)?.spec.name)).unwrap_or("shared");
    let place: String = place.chars().take(64).map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect();
    let mut names =
        (1..).map(|number| if number == 1 { format!("{place}-pollers") } else { format!("{place}-pollers-{number}") });
    let name = names.find(|name| !taken.contains_key(name)).unwrap_or_default();
    taken.insert(name.clone(), 0);
    name
}
