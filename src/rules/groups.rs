//! Poller groups.

use super::review::{Review, Subject};
use crate::capacity::groups::groups;
use crate::capacity::services::lambda::{GROUP_MEMBERS, GROUP_POLLERS};
use crate::diagnostic::{Code, Diagnostic};
use crate::words::{examples, grouped, quoted};

pub fn check(review: &mut Review) {
    let mut unplaced = Vec::new();
    for group in groups(review.index) {
        let Some(label) = group.label() else { continue };
        let members: Vec<Subject> = group.members.iter().map(|member| (member.address, member.esm).into()).collect();
        let mut report = |setting, diagnostic, excess: u64| {
            review.report_shared(&members, &label, setting, diagnostic).map(|finding| finding.excess(excess as f64));
        };
        let (name, count, pollers, pools) = (quoted(&label), members.len(), group.max_pollers(), group.pools());
        if count > GROUP_MEMBERS {
            let error = Diagnostic::error(
                Code::GroupTooLarge,
                format!("the group {name} has {count} mappings, and Lambda takes {GROUP_MEMBERS}"),
            );
            report("group", error.help("split it, by application"), count as u64);
        }
        if pollers > GROUP_POLLERS {
            let message = format!(
                "the `max_pollers` of the group {name} add up to {}, and Lambda takes {}",
                grouped(pollers),
                grouped(GROUP_POLLERS)
            );
            let help = format!(
                "at most {} for each of its {count} mappings fits; left out, it is 200",
                GROUP_POLLERS / count as u64
            );
            report("max_pollers", Diagnostic::error(Code::GroupPollers, message).help(help), pollers);
        }
        if pools.len() > 1 {
            let vpcs = examples(pools.keys().flatten(), 4);
            let message = format!(
                "the group {name} spans {vpcs}, which share no pollers, so it is priced as {} groups",
                pools.len()
            );
            report(
                "group",
                Diagnostic::warning(Code::GroupVpc, message).help("use one group for each VPC"),
                pools.len() as u64,
            );
        }
        if group.members.iter().any(|member| member.route() != group.members[0].route()) {
            unplaced.extend(group.members.iter().filter(|member| member.vpc.is_none()).map(|member| member.address));
        }
    }
    review.not_checked("Whether a poller group is in one VPC, where a mapping's VPC isn't known", unplaced);
}
