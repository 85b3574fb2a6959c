//! The least and the most pollers of provisioned mappings.

use std::collections::HashSet;

use super::meter::Meter;
use super::{Advice, AdviceKind, passed_over};
use crate::address::Address;
use crate::capacity::groups::{Member, groups, neighbourhoods};
use crate::capacity::pollers::{Demand, Reader};
use crate::capacity::services::lambda::GROUP_POLLERS;
use crate::diagnostic::Suggestion;
use crate::model::{Caveats, EsmSpec, Index, Provisioned};
use crate::pricing::Prices;
use crate::words::{counted, joined};

/// A raised maximum is this many times the need, so that a backlog can be cleared.
const HEADROOM: u32 = 2;

pub fn advise(index: &Index, prices: Prices, caveats: &mut Caveats) -> Vec<Advice> {
    let groups = groups(index);
    let loners = groups.iter().filter(|group| group.name.is_none()).flat_map(|group| group.members.clone());
    // Mappings that share pollers now, or may after the advice on groups.
    let mut circles: Vec<Vec<Member>> = groups.iter().flat_map(|group| group.pools().into_values()).collect();
    circles.extend(neighbourhoods(loners.collect()));
    let those = |test: fn(&[Member]) -> bool| -> HashSet<&Address> {
        circles.iter().filter(|circle| test(circle)).flatten().map(|member| member.address).collect()
    };
    let overpaid = those(saves_by_lower_minimums);
    let crowded =
        those(|circle| circle.len() > 1 && circle.iter().map(Member::max_pollers).sum::<u64>() > GROUP_POLLERS);

    let (mut meter, mut advice, mut unmeasured) = (Meter::new(index, prices), Vec::new(), Vec::new());
    for group in &groups {
        let mut room = group.name.map_or(u64::MAX, |_| GROUP_POLLERS.saturating_sub(group.max_pollers()));
        for member in group.members.iter().filter(|member| member.esm.spec.enabled) {
            unmeasured.extend(member.reader.traffic.is_none().then_some(member.address));
            let situation = Situation {
                is_overpaid: overpaid.contains(member.address),
                is_crowded: crowded.contains(member.address),
                room,
            };
            let Some((range, reasons)) = situation.range_for(member) else { continue };
            room = room.saturating_add(member.max_pollers()).saturating_sub(range.max_pollers.into());
            let suggestion = Suggestion {
                min_pollers: Some(range.min_pollers),
                max_pollers: Some(range.max_pollers)
                    .filter(|&most| u64::from(most) != member.max_pollers() || member.esm.origin.wrote("max_pollers")),
                ..Suggestion::default()
            };
            let spec = EsmSpec { provisioned: Some(range), ..member.esm.spec.clone() };
            let saving = meter.change(member.address, Reader { spec: &spec, ..member.reader });
            advice.push(Advice::new(
                AdviceKind::Pollers,
                [(member.address, &member.esm.origin)],
                suggestion,
                saving,
                joined(reasons, " "),
            ));
        }
    }
    unmeasured.sort();
    passed_over(caveats, "The pollers needed, without `traffic`", unmeasured);
    let is_starved = |reader: Reader| reader.spec.enabled && reader.attainable() < reader.traffic.map(|it| it.produce);
    let starved = index.estate.esms.iter().filter(|(_, esm)| is_starved(Reader::new(index, &esm.spec)));
    passed_over(
        caveats,
        "Keeping up, where no number of pollers can; raise the function's concurrency or `batch_size`",
        starved.map(|(address, _)| address).collect(),
    );
    advice.sort_by(|a, b| a.addresses.cmp(&b.addresses));
    advice
}

/// The pollers that are of use, as far as the partitions allow.
fn need(reader: Reader) -> Option<u32> {
    let (wanted, poller) = (reader.pollers_for(reader.attainable()?), reader.poller());
    Some(wanted.min(reader.partitions.unwrap_or(u32::MAX)).clamp(*poller.minimum.start(), *poller.maximum.end()))
}

fn saves_by_lower_minimums(circle: &[Member]) -> bool {
    let lowered = |member: &Member| {
        let steady = member.steady();
        Demand { pollers: need(member.reader).map_or(steady.pollers, |need| steady.pollers.min(need.into())), ..steady }
    };
    let epus = |demand: Demand| circle.first().map(|member| demand.epus(&member.esm.spec));
    epus(circle.iter().map(lowered).sum()) < epus(circle.iter().map(Member::steady).sum())
}

struct Situation {
    /// Minimums above the need cost an EPU, its own or its neighbours'.
    is_overpaid: bool,
    /// The maximums are too many for one group.
    is_crowded: bool,
    /// How much its group lets the maximum rise.
    room: u64,
}

impl Situation {
    /// `None` if the range is fine as it is.
    fn range_for(&self, member: &Member) -> Option<(Provisioned, Vec<String>)> {
        let (reader, now) = (member.reader, member.esm.spec.provisioned.as_ref()?);
        let (poller, need, mut reasons) = (reader.poller(), need(reader), Vec::new());
        let usable = reader.partitions.unwrap_or(u32::MAX).clamp(*poller.maximum.start(), *poller.maximum.end());
        let mut range = now.clone();

        if let Some(need) = need.filter(|&need| need > now.max_pollers && self.room > 0) {
            let allowed = u32::try_from(self.room.saturating_add(now.max_pollers.into())).unwrap_or(u32::MAX);
            range.max_pollers = need.saturating_mul(HEADROOM).min(usable).min(allowed);
            reasons.push(format!("The traffic needs ~{}, so the maximum holds it back.", counted(need, "poller")));
        } else if now.max_pollers > usable && (self.is_crowded || member.esm.origin.wrote("max_pollers")) {
            range.max_pollers = usable;
            reasons.push(format!(
                "It can use {}, and any more only count against a group's limit.",
                counted(usable, "poller")
            ));
        }
        let highest = range.max_pollers.min(*poller.minimum.end());
        range.min_pollers = now.min_pollers.min(highest);
        match need.map(|need| need.min(highest)) {
            Some(need) if need > range.min_pollers => {
                range.min_pollers = need;
                reasons.push(format!(
                    "A minimum of {need} spares it the lag of scaling up to pollers that it runs anyway."
                ));
            }
            Some(need) if need < range.min_pollers && self.is_overpaid => {
                range.min_pollers = need;
                reasons.push(format!(
                    "The traffic needs ~{}, and idle ones are paid for. `simulate` shows what a spike would do.",
                    counted(need, "poller")
                ));
            }
            _ => {}
        }
        (!reasons.is_empty() && range != *now).then_some((range, reasons))
    }
}
