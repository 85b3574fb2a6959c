//! Under `--with`, a change is planned alone and among the other states' resources, and the two plans become one.
//!
//! The joint plan is the one that is shown and carried out. The plan alone gives the next state, which so gains nothing
//! of the others', and keeps each of its findings, so that more knowledge never hides one.

use foldhash::{HashMap, HashSet};

use super::planned::Planned;
use crate::model::{Estate, Index};
use crate::vocabulary::diagnostic::{Code, Diagnostic, Severity};
use crate::vocabulary::phrases::examples;

const MOST_OWNERS: usize = 20;
/// They say that something isn't recorded here, which another state may well make up for.
const ABOUT_WHAT_IS_UNKNOWN: [Code; 1] = [Code::UnknownTopic];
/// They bear on every topic of their cluster.
const ABOUT_A_WHOLE_CLUSTER: [Code; 5] =
    [Code::DiskFull, Code::ClusterOverloaded, Code::MoveStalls, Code::DrainIncomplete, Code::BrokersNotEmpty];

impl Planned {
    pub fn take_in(&mut self, alone: Self, recorded: &Estate) {
        for finding in &mut self.plan.diagnostics {
            say_whose(finding, &self.before, &self.after);
        }
        let is_unused = |finding: &Diagnostic| finding.code == Code::UnusedConsent;
        let unused_alone: HashSet<_> =
            alone.plan.diagnostics.iter().filter(|it| is_unused(it)).map(|it| (it.line, it.column)).collect();
        self.plan.diagnostics.retain(|it| !is_unused(it) || unused_alone.contains(&(it.line, it.column)));
        let hidden = hidden_findings(alone.plan.diagnostics, &self.plan.diagnostics);
        self.plan
            .diagnostics
            .retain(|it| !it.existing || !hidden.iter().any(|new| new.code == it.code && new.address == it.address));
        self.plan.add_diagnostics(hidden);
        if self.plan.refused {
            self.plan.steps.clear();
        }

        let mut next = alone.after;
        next.past.accepted.extend(self.after.past.accepted.iter().cloned());
        take_layouts(&mut next, &self.after);
        self.plan.changes_state = !next.is_recorded_as(recorded);
        self.own_after = Some(next);
    }
}

/// Those of the plan `alone` that bear on its verdict, and that the `joint` plan has nothing as grave for.
fn hidden_findings(mut alone: Vec<Diagnostic>, joint: &[Diagnostic]) -> Vec<Diagnostic> {
    // Harm that was let through has been answered for, in whichever plan's words.
    let gravity = |finding: &Diagnostic| if finding.harm.is_some() { Severity::Error } else { finding.severity };
    let mut gravest = HashMap::default();
    for finding in joint.iter().filter(|finding| !finding.existing) {
        let known = gravest.entry((finding.name(), &finding.address)).or_insert(Severity::Note);
        *known = gravity(finding).min(*known);
    }
    alone.retain(|finding| {
        let counts = !finding.existing && (finding.is_error() || !ABOUT_WHAT_IS_UNKNOWN.contains(&finding.code));
        counts && gravity(finding) < gravest.get(&(finding.name(), &finding.address)).copied().unwrap_or(Severity::Note)
    });
    alone
}

fn say_whose(finding: &mut Diagnostic, before: &Estate, after: &Estate) {
    let Some(address) = finding.address.clone() else { return };
    let estate = if after.manager(&address).is_some() { after } else { before };
    if let Some(state) = estate.elsewhere(&address) {
        let owner = estate.owner(&address).map(|owner| format!("belongs to {owner}, and ")).unwrap_or_default();
        finding.help.remarks.push(format!("it {owner}is recorded in {}", state.path).into());
    }
    if ABOUT_A_WHOLE_CLUSTER.contains(&finding.code) && estate.clusters.contains_key(&address) {
        let owners = estate.other_owners_on(&address);
        if !owners.is_empty() {
            let owners = examples(owners, MOST_OWNERS);
            finding.message.push(format!(". That also hits the topics of {owners}"));
        }
    }
}

/// On a cluster of this state's own, the script puts the replicas where the joint plan has them.
fn take_layouts(next: &mut Estate, joint: &Estate) {
    let index = Index::new(joint);
    let mut layouts = HashMap::default();
    for (address, cluster) in next.clusters.iter_mut().filter(|(_, cluster)| !cluster.fleet.is_empty()) {
        let Some(placed) = joint.clusters.get(address) else { continue };
        cluster.fleet.clone_from(&placed.fleet);
        cluster.imported.internal_topics.clone_from(&placed.imported.internal_topics);
        layouts.extend(
            index
                .topics_on(address)
                .iter()
                .filter_map(|(_, it)| Some(((&it.spec.cluster, it.spec.name.known()?), *it))),
        );
    }
    for (address, topic) in &mut next.topics {
        // A topic that is only observed here has its owner's address there.
        let by_name = || layouts.get(&(&topic.spec.cluster, topic.spec.name.known()?)).copied();
        let placed = joint.topics.get(address).filter(|it| it.spec.cluster == topic.spec.cluster).or_else(by_name);
        if let Some(layout) = placed.map(|it| it.layout.clone()).filter(|it| it.len() == topic.layout.len()) {
            topic.layout = layout;
        }
    }
}
