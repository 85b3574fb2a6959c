//! The final severity of each finding, decided so that a false alarm never blocks a merge.
//!
//! 1. An error that existed before the change, and is no worse, becomes a warning.
//! 2. So does an error that depends on an estimated broker count, or on a value that a template leaves open.
//! 3. Harm that someone has consented to becomes a note.
//! 4. A finding that the user allows becomes a note, if its code can be allowed.

use foldhash::HashMap;

use super::consent::Consents;
use super::finding::Finding;
use super::options::ReviewOptions;
use super::review::Baseline;
use crate::model::{Changes, Lifecycle, Service};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Allowance, Code, Diagnostic, Severity};
use crate::vocabulary::message::Message;

pub fn settle(
    findings: Vec<Finding>,
    earlier: &[Finding],
    baseline: &Baseline,
    options: &ReviewOptions,
) -> Vec<Finding> {
    let consents = Consents::new(&options.consents, baseline.changes);
    let earlier_magnitudes: HashMap<Identity, (Severity, f64)> = earlier
        .iter()
        .map(|finding| {
            (
                Identity::of(finding, finding.diagnostic.address.as_ref()),
                (finding.diagnostic.severity, finding.magnitude),
            )
        })
        .collect();

    let mut settled = Vec::with_capacity(findings.len());
    for mut finding in findings {
        if options.is_stateless && finding.cleared_by_more_brokers_on.is_some() {
            continue;
        }
        downgrade_if_existing(&mut finding, &earlier_magnitudes, baseline);
        downgrade_if_broker_count_is_estimated(&mut finding, baseline.changes);
        downgrade_if_in_doubt(&mut finding, baseline);
        downgrade_if_hypothetical(&mut finding.diagnostic, options);
        consents.settle(&mut finding);
        downgrade_if_allowed(&mut finding, baseline, options);
        say_if_observed(&mut finding.diagnostic, baseline);
        settled.push(finding);
    }
    settled
}

/// What makes a finding after the change the same finding as one before it.
#[derive(PartialEq, Eq, Hash)]
struct Identity<'a> {
    code: Code,
    /// The address before the change. `None` if the resource is new, or if several resources share the finding.
    address: Option<&'a Address>,
    setting: &'a str,
    key: &'a str,
}

impl<'a> Identity<'a> {
    fn of(finding: &'a Finding, earlier_address: Option<&'a Address>) -> Self {
        Self {
            code: finding.diagnostic.code,

            address: if finding.shared_by.is_empty() { earlier_address } else { None },
            setting: &finding.setting,
            key: &finding.key,
        }
    }
}

fn downgrade_if_existing(
    finding: &mut Finding,
    earlier_magnitudes: &HashMap<Identity, (Severity, f64)>,
    baseline: &Baseline,
) {
    if finding.is_fatal {
        return;
    }
    let earlier_address = finding.diagnostic.address.as_ref().and_then(|address| baseline.earlier_address(address));
    let Some(&(earlier_severity, earlier_magnitude)) = earlier_magnitudes.get(&Identity::of(finding, earlier_address))
    else {
        return;
    };
    // Severities sort the gravest first.
    if finding.magnitude <= earlier_magnitude && finding.diagnostic.severity >= earlier_severity {
        finding.diagnostic.existing = true;
        if finding.diagnostic.is_error() {
            finding.diagnostic.severity = Severity::Warning;
        }
    }
}

fn downgrade_if_broker_count_is_estimated(finding: &mut Finding, changes: &Changes) {
    let Some(address) = &finding.cleared_by_more_brokers_on else { return };
    let Some(cluster) = changes.after.clusters.get(address) else { return };
    let Service::Google(google) = &cluster.spec.service else { return };
    let diagnostic = &mut finding.diagnostic;
    if !cluster.fleet.count_estimated || !diagnostic.is_error() {
        return;
    }
    diagnostic.severity = Severity::Warning;
    diagnostic
        .message
        .push(". This is only a warning, because the broker count is an estimate and more brokers would clear it");

    let mut describe =
        format!("gcloud managed-kafka clusters describe {} --location={}", cluster.spec.name, google.location);
    if let Some(project) = &google.project {
        describe += &format!(" --project={project}");
    }
    add_remark(
        diagnostic,
        format!("to know how many brokers it has, run `{describe} --full --format=json | brokerplan import -`"),
    );
}

fn downgrade_if_in_doubt(finding: &mut Finding, baseline: &Baseline) {
    let Finding { diagnostic, other, .. } = finding;
    if !diagnostic.is_error() || baseline.changes.doubts.is_empty() {
        return;
    }
    let cause = diagnostic.address.as_ref().and_then(|address| baseline.change(address)?.because_of.as_ref());
    let follows_from_action = diagnostic.harm.is_some() || other.is_some();
    let addresses = diagnostic.address.iter().chain(cause).chain(other.as_ref());
    let mut doubts = addresses.filter_map(|address| baseline.changes.doubts.get(address));
    if let Some(doubt) = doubts.find(|doubt| doubt.is_of_settings || follows_from_action) {
        diagnostic.severity = Severity::Warning;
        diagnostic.help.remarks.push(format!("this is only a warning, because {}", doubt.why).into());
    }
}

/// What is no error by now takes no consent.
fn downgrade_if_hypothetical(diagnostic: &mut Diagnostic, options: &ReviewOptions) {
    if diagnostic.harm.is_some() && options.hypothetical.contains(&diagnostic.code) {
        diagnostic.severity = Severity::Warning;
    }
    if !diagnostic.is_error() {
        diagnostic.harm = None;
    }
}

fn downgrade_if_allowed(finding: &mut Finding, baseline: &Baseline, options: &ReviewOptions) {
    if finding.diagnostic.accepted.is_some() || !user_allows(finding, baseline, options) {
        return;
    }
    if can_be_allowed(finding) {
        finding.diagnostic.severity = Severity::Note;
        finding.diagnostic.allowed = true;
    } else if finding.diagnostic.is_error() {
        add_remark(&mut finding.diagnostic, "this error can't be allowed");
    }
}

/// True if `--allow` or a `lifecycle` block names the finding's code, for any resource that it is about.
fn user_allows(finding: &Finding, baseline: &Baseline, options: &ReviewOptions) -> bool {
    let name = finding.diagnostic.name();
    if options.allows(&name, None) {
        return true;
    }
    let mut addresses = finding.diagnostic.address.iter().chain(&finding.shared_by);
    addresses.any(|address| {
        options.allows(&name, Some(address))
            || lifecycle(baseline, address).is_some_and(|lifecycle| lifecycle.allows(&name))
    })
}

fn can_be_allowed(finding: &Finding) -> bool {
    if finding.diagnostic.severity == Severity::Warning {
        return true;
    }
    match finding.diagnostic.code.explanation().allowance {
        Allowance::Always => !finding.is_fatal,
        Allowance::Limits => finding.is_service_limit,
        Allowance::Warnings | Allowance::Never => false,
    }
}

/// The resource's `lifecycle` after the change, or the recorded one if its block is gone.
fn lifecycle<'a>(baseline: &Baseline<'a>, address: &Address) -> Option<&'a Lifecycle> {
    let change = baseline.change(address)?;
    match &change.to {
        Some(to) => baseline.changes.after.lifecycle(to),
        None => baseline.changes.before.lifecycle(change.from.as_ref()?),
    }
}

/// The user has no block in which to follow a suggestion.
fn say_if_observed(diagnostic: &mut Diagnostic, baseline: &Baseline) {
    let change = diagnostic.address.as_ref().and_then(|address| baseline.change(address));
    let Some(change) = change.filter(|change| change.observed) else { return };
    let noun = change.kind.noun();
    diagnostic.suggestion = None;
    if change.to.is_some() {
        add_remark(diagnostic, format!("this {noun} is only observed here, so a change to it is up to its owner"));
    } else {
        add_remark(diagnostic, format!("this {noun} is only observed here, so ask its owner first"));
    }
}

fn add_remark(diagnostic: &mut Diagnostic, remark: impl Into<Message>) {
    diagnostic.help.remarks.push(remark.into());
}
