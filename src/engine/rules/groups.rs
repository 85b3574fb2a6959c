//! Poller groups.
//!
//! Going over Lambda's limits on a group's mappings or pollers is an error. Spanning VPCs is a warning: the mappings
//! work, but they don't share pollers.

use super::resource::Location;
use super::review::Review;
use crate::knowledge::capacity::groups::{Group, groups};
use crate::knowledge::capacity::services::lambda::{GROUP_MEMBERS, GROUP_POLLERS};
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::{examples, grouped, quoted};

pub fn check(review: &mut Review) {
    let mut vpc_unknown = Vec::new();
    for group in groups(review.index) {
        let Some(name) = group.label() else { continue };
        check_member_count(review, &group, &name);
        check_total_pollers(review, &group, &name);
        check_single_vpc(review, &group, &name);
        vpc_unknown.extend(members_that_may_be_in_another_vpc(&group));
    }
    review.not_checked("Whether a poller group is in one VPC, where a mapping's VPC isn't known", vpc_unknown);
}

fn check_member_count(review: &mut Review, group: &Group, name: &str) {
    let count = group.members.len();
    if count > GROUP_MEMBERS {
        let message = message!(
            "the poller group {} has {count} mappings, but Lambda takes at most {GROUP_MEMBERS}",
            quoted(name)
        );
        let error = Diagnostic::error(Code::GroupTooLarge, message).help("split it into several groups");
        report_group(review, group, name, Attr::Group, error, count as f64);
    }
}

fn check_total_pollers(review: &mut Review, group: &Group, name: &str) {
    let pollers = group.max_pollers();
    if pollers <= GROUP_POLLERS {
        return;
    }
    let message = message!(
        "the {} in the poller group {} add up to {}, but Lambda takes at most {}",
        Attr::MaxPollers,
        quoted(name),
        grouped(pollers),
        grouped(GROUP_POLLERS)
    );
    let count = group.members.len() as u64;
    let help = format!(
        "set it to at most {} on each of the {count} mappings. Where it is left out, it counts as 200",
        GROUP_POLLERS / count
    );
    let error = Diagnostic::error(Code::GroupPollers, message).help(help);
    report_group(review, group, name, Attr::MaxPollers, error, pollers as f64);
}

fn check_single_vpc(review: &mut Review, group: &Group, name: &str) {
    let pools = group.pools();
    let count = pools.len();
    if count <= 1 {
        return;
    }
    let vpcs = examples(pools.keys().flatten(), 4);
    let message = message!(
        "the poller group {} will cost as much as {count} groups, since pollers are not shared between its VPCs: {vpcs}",
        quoted(name)
    );
    let warning = Diagnostic::warning(Code::GroupVpc, message).help("use one group for each VPC");
    report_group(review, group, name, Attr::Group, warning, count as f64);
}

fn members_that_may_be_in_another_vpc<'a>(group: &Group<'a>) -> Vec<&'a Address> {
    if group.members.iter().all(|member| member.route() == group.members[0].route()) {
        return Vec::new();
    }
    group.members.iter().filter(|member| member.vpc.is_none()).map(|member| member.address).collect()
}

fn report_group(review: &mut Review, group: &Group, name: &str, setting: Attr, diagnostic: Diagnostic, magnitude: f64) {
    let members: Vec<Location> =
        group.members.iter().map(|member| Location { address: member.address, origin: &member.esm.origin }).collect();
    if let Some(finding) = review.report_shared(&members, name, setting, diagnostic) {
        finding.magnitude(magnitude);
    }
}
