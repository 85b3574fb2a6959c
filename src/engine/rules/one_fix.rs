//! One fix for each resource.
//!
//! Rules suggest values without knowing of one another, so a refused size could get "54 works" beside a warning that
//! says "81 works". Here every refusal of a resource gets the same suggestion: the least that is accepted. The help of
//! the first also says which warnings that would leave, and which values clear those too.
//!
//! This runs once severities are settled, since a finding that is allowed or `existing` asks for no fix.

use std::collections::BTreeMap;

use super::finding::{Finding, works};
use super::resource::ClusterRef;
use super::review::Review;
use super::{disks, larger};
use crate::knowledge::capacity::resize::Resize;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Suggestion};
use crate::vocabulary::message::{Message, message};
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::listed;

pub fn reconcile(review: &Review, findings: Vec<Finding>) -> Vec<Finding> {
    let mut reconciled = Vec::with_capacity(findings.len());
    let mut by_resource: BTreeMap<Address, Vec<Finding>> = BTreeMap::new();
    for finding in findings {
        let diagnostic = &finding.diagnostic;
        match &diagnostic.address {
            Some(address) if diagnostic.suggestion.is_some() && !diagnostic.allowed => {
                by_resource.entry(address.clone()).or_default().push(finding);
            }
            _ => reconciled.push(finding),
        }
    }
    for (address, findings) in by_resource {
        if findings.len() == 1 {
            reconciled.extend(findings);
            continue;
        }
        let cluster = review.estate.clusters.get_key_value(&address).map(ClusterRef::from);
        reconciled.extend(Resource { review, cluster }.reconcile(findings));
    }
    reconciled
}

/// Something that the service accepts and the user would regret, with a suggestion that can compete with another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Regret {
    Overload,
    UnequalZones,
    FullDisk,
    IdlePollers,
}

impl Regret {
    fn of(finding: &Finding) -> Option<Self> {
        let is_about_vcpu = finding.diagnostic.suggestion.as_ref()?.vcpu.is_some();
        match finding.diagnostic.code {
            Code::ClusterOverloaded | Code::ZoneLoss if is_about_vcpu => Some(Self::Overload),
            Code::ZoneSkew => Some(Self::UnequalZones),
            Code::DiskFull => Some(Self::FullDisk),
            Code::PollersCapped => Some(Self::IdlePollers),
            _ => None,
        }
    }

    /// True if `fix` changes an attribute that the regret's own suggestion changes too.
    fn competes_with(self, fix: &Suggestion) -> bool {
        match self {
            Self::Overload | Self::UnequalZones => fix.vcpu.is_some() || fix.memory_gib.is_some(),
            Self::FullDisk => fix.disk_gib.is_some(),
            Self::IdlePollers => fix.min_pollers.is_some() || fix.max_pollers.is_some(),
        }
    }

    /// To follow "leaves".
    fn describe(self) -> &'static str {
        match self {
            Self::Overload => "the brokers with too little room for the peak traffic",
            Self::UnequalZones => "the zones with unequal numbers of brokers",
            Self::FullDisk => "a disk too full",
            Self::IdlePollers => "more pollers than partitions",
        }
    }
}

/// True for a new finding about a value that the service refuses, or is likely to.
fn is_refusal(finding: &Finding) -> bool {
    let is_refused_unless_estimate_errs = matches!(
        finding.diagnostic.code,
        Code::UpscaleShrinksBrokers | Code::VcpuTooLow | Code::DiskTooSmall | Code::DiskShrinks
    );
    !finding.diagnostic.existing
        && Regret::of(finding).is_none()
        && (finding.diagnostic.is_error() || is_refused_unless_estimate_errs)
}

fn suggestion_of(finding: &Finding) -> Suggestion {
    finding.diagnostic.suggestion.as_deref().cloned().unwrap_or_default()
}

/// Values that satisfy both suggestions.
fn merged(one: Suggestion, other: Suggestion) -> Suggestion {
    let lower = |one: Option<u32>, other: Option<u32>| one.into_iter().chain(other).min();
    // Memory goes with the vCPU that it was worked out for.
    let (larger, smaller) = if one.vcpu >= other.vcpu { (one, other) } else { (other, one) };
    let is_same_size = larger.vcpu == smaller.vcpu;
    Suggestion {
        memory_gib: if is_same_size { larger.memory_gib.max(smaller.memory_gib) } else { larger.memory_gib },
        disk_gib: larger.disk_gib.max(smaller.disk_gib),
        brokers: larger.brokers.max(smaller.brokers),
        partitions: larger.partitions.max(smaller.partitions),
        replication_factor: lower(larger.replication_factor, smaller.replication_factor),
        min_pollers: lower(larger.min_pollers, smaller.min_pollers),
        max_pollers: lower(larger.max_pollers, smaller.max_pollers),
        ..larger
    }
}

struct Resource<'r, 'a> {
    review: &'r Review<'a>,
    /// `None` for a topic or a mapping.
    cluster: Option<ClusterRef<'a>>,
}

impl<'a> Resource<'_, 'a> {
    fn reconcile(&self, mut findings: Vec<Finding>) -> Vec<Finding> {
        let refusals = findings.iter().filter(|finding| is_refusal(finding));
        match refusals.map(suggestion_of).reduce(merged) {
            Some(fix) => self.gather_under_refusals(findings, fix),
            None => {
                self.agree_on_one_size(&mut findings);
                findings
            }
        }
    }

    fn gather_under_refusals(&self, findings: Vec<Finding>, mut fix: Suggestion) -> Vec<Finding> {
        let (mut refusals, others): (Vec<_>, Vec<_>) = findings.into_iter().partition(is_refusal);
        let competes = |finding: &Finding| Regret::of(finding).is_some_and(|regret| regret.competes_with(&fix));
        let (mut rivals, unrelated): (Vec<_>, Vec<_>) = others.into_iter().partition(competes);

        // A disk that the data doesn't fit on is not accepted either.
        for rival in rivals.iter().filter(|rival| rival.diagnostic.is_error()) {
            if self.cluster.zip(fix.disk_gib).is_some_and(|(it, gib)| !disks::holds_known_data(self.review, it, gib)) {
                fix = merged(fix, suggestion_of(rival));
            }
        }
        refusals.order_by_key(|refusal| (refusal.diagnostic.severity, refusal.diagnostic.code));
        let mut wording = self.describe(&fix, &rivals);
        for refusal in &mut refusals {
            refusal.offer(std::mem::replace(&mut wording, works(&fix)), Some(fix.clone()));
        }

        // A new warning about a value that is refused tells of something that will never happen.
        if refusals.iter().any(|refusal| refusal.diagnostic.is_error()) {
            rivals.retain(|rival| rival.diagnostic.is_error() || rival.diagnostic.existing);
        }
        for rival in &mut rivals {
            if rival.diagnostic.is_error() {
                rival.suggest(fix.clone());
            } else if let Some(first) = refusals.first() {
                let code = first.diagnostic.code;
                rival.offer(message!("the help of `{code}` gives a value that clears this"), None);
            }
        }
        refusals.into_iter().chain(rivals).chain(unrelated).collect()
    }

    /// Says that `fix` works, which of the `rivals` it would leave, and what clears those too.
    fn describe(&self, fix: &Suggestion, rivals: &[Finding]) -> Message {
        let remaining: Vec<&Finding> = rivals.iter().filter(|rival| self.remains(rival, fix)).collect();
        let mut regrets: Vec<Regret> = remaining.iter().filter_map(|rival| Regret::of(rival)).collect();
        regrets.order_by(Ord::cmp);
        regrets.dedup();
        if regrets.is_empty() {
            return works(fix);
        }
        let left = listed(regrets.iter().map(|regret| regret.describe()), "and");
        let thorough = remaining.into_iter().map(suggestion_of).fold(fix.clone(), merged);
        match self.with_sound_size(thorough, &regrets) {
            Some(thorough) => message!("{}, but leaves {left}. {} clears that too", works(fix), thorough.as_message()),
            None => message!("{}, but leaves {left}", works(fix)),
        }
    }

    fn remains(&self, rival: &Finding, fix: &Suggestion) -> bool {
        let size = self.resize().and_then(|resize| resize.size_with(fix.vcpu.unwrap_or(resize.asked.vcpu)));
        match (Regret::of(rival), self.cluster) {
            (Some(Regret::Overload), Some(cluster)) => size.is_some_and(|size| {
                larger::unstrained_size(self.review, cluster, size.vcpu).is_none_or(|it| it.vcpu != size.vcpu)
            }),
            (Some(Regret::UnequalZones), _) => size.is_some_and(|size| !size.has_equal_zones()),
            (Some(Regret::FullDisk), Some(cluster)) => {
                fix.disk_gib.is_some_and(|gib| !disks::stays_under_threshold(self.review, cluster, gib))
            }
            (Some(Regret::IdlePollers), _) => merged(fix.clone(), suggestion_of(rival)) != *fix,
            _ => false,
        }
    }

    /// Where nothing is refused, the warnings that ask for more vCPU all get the size that clears each of them.
    fn agree_on_one_size(&self, findings: &mut [Finding]) {
        let is_about_size =
            |finding: &Finding| matches!(Regret::of(finding), Some(Regret::Overload | Regret::UnequalZones));
        let mut rivals: Vec<&mut Finding> = findings.iter_mut().filter(|finding| is_about_size(finding)).collect();
        if rivals.len() < 2 {
            return;
        }
        let regrets: Vec<Regret> = rivals.iter().filter_map(|rival| Regret::of(rival)).collect();
        let largest = rivals.iter().map(|rival| suggestion_of(rival)).fold(Suggestion::default(), merged);
        let Some(fix) = self.with_sound_size(largest, &regrets) else { return };
        for rival in &mut rivals {
            rival.suggest(fix.clone());
        }
    }

    fn resize(&self) -> Option<Resize<'a>> {
        let cluster = self.cluster?;
        Resize::new(cluster.resource, self.review.earlier_cluster(cluster.address))
    }

    /// Raises the vCPU of `least` until the size clears all the `regrets` at once. `None` if no such size is found.
    fn with_sound_size(&self, least: Suggestion, regrets: &[Regret]) -> Option<Suggestion> {
        const MOST_TRIES: usize = 6;
        let Some(((cluster, resize), mut vcpu)) = self.cluster.zip(self.resize()).zip(least.vcpu) else {
            return Some(least);
        };
        for _ in 0..MOST_TRIES {
            let size = if regrets.contains(&Regret::Overload) {
                larger::unstrained_size(self.review, cluster, vcpu)?
            } else {
                resize.sizes_from(vcpu).next()?
            };
            if size.has_equal_zones() || !regrets.contains(&Regret::UnequalZones) {
                let disk = Suggestion { disk_gib: least.disk_gib, ..Suggestion::default() };
                return Some(merged(resize.suggestion(size), disk));
            }
            vcpu = resize.sizes_from(size.vcpu).find(|&size| size.has_equal_zones())?.vcpu;
        }
        None
    }
}
