//! How much each finding counts, so that no false alarm blocks a merge.

use std::collections::HashMap;

use super::review::{Finding, Past};
use crate::address::Address;
use crate::diagnostic::{Allowance, Code, Diagnostic, Severity};
use crate::model::{Changes, Lifecycle};

/// `--allow CODE[:ADDRESS]`
#[derive(Clone, Debug)]
pub struct Allow {
    pub code: Code,
    /// Also covers a block's instances and a module's contents.
    pub address: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub allow: Vec<Allow>,
    /// There is no state to tell Google's broker count from, so whatever rests on it is left out.
    pub is_stateless: bool,
}

impl Policy {
    pub fn allows(&self, code: Code, address: &Address) -> bool {
        self.allow.iter().any(|allow| {
            allow.code == code && allow.address.as_ref().is_none_or(|outer| Address::new(outer).covers(address))
        })
    }
}

type Identity<'a> = (Code, Severity, Option<&'a Address>, &'a str, &'a str);

/// `address` is the resource's before the change.
fn identity<'a>(finding: &'a Finding, address: Option<&'a Address>) -> Identity<'a> {
    let Diagnostic { code, severity, .. } = finding.diagnostic;
    (code, severity, address.filter(|_| finding.sharers.is_empty()), &finding.setting, &finding.detail)
}

pub fn judge(findings: Vec<Finding>, earlier: Vec<Finding>, past: &Past, policy: &Policy) -> Vec<Diagnostic> {
    let held: HashMap<Identity, f64> = earlier
        .iter()
        .map(|finding| (identity(finding, finding.diagnostic.address.as_ref()), finding.excess))
        .collect();
    let kept = findings.into_iter().filter(|finding| !(policy.is_stateless && finding.rests_on_count_of.is_some()));
    kept.map(|mut finding| {
        let continues = finding.diagnostic.address.as_ref().and_then(|address| past.change(address)?.continues());
        let was = held.get(&identity(&finding, continues));
        if !finding.is_fatal && was.is_some_and(|&was| finding.excess <= was) {
            finding.diagnostic.existing = true;
            finding.diagnostic.severity = finding.diagnostic.severity.max(Severity::Warning);
        }
        excuse_a_guess(&mut finding, past.changes);
        apply_allowances(&mut finding, past, policy);
        finding.diagnostic
    })
    .collect()
}

/// A guess never fails a build.
fn excuse_a_guess(finding: &mut Finding, changes: &Changes) {
    let cluster = finding.rests_on_count_of.as_ref().and_then(|address| changes.after.clusters.get(address));
    let Some(cluster) = cluster.filter(|cluster| cluster.facts.count_estimated && finding.diagnostic.is_error()) else {
        return;
    };
    let Some(google) = cluster.spec.google() else { return };
    let project = google.project.as_ref().map(|project| format!(" --project={project}")).unwrap_or_default();
    let settle = format!(
        "to settle it, run `gcloud managed-kafka clusters describe {} --location={}{project} --full --format=json | brokerplan import -`",
        cluster.spec.name, google.location
    );
    let diagnostic = &mut finding.diagnostic;
    diagnostic.severity = Severity::Warning;
    diagnostic.message +=
        ". This is only a warning, because the broker count is an estimate and more brokers would clear it";
    add_help(diagnostic, &settle);
}

fn apply_allowances(finding: &mut Finding, past: &Past, policy: &Policy) {
    let code = finding.diagnostic.code;
    let mut addresses = finding.diagnostic.address.iter().chain(&finding.sharers);
    let is_named = addresses.any(|address| {
        policy.allows(code, address)
            || lifecycle(past, address).is_some_and(|lifecycle| lifecycle.allow.contains(&code))
    });
    let may_be_allowed = match code.explanation().allowance {
        _ if finding.diagnostic.severity == Severity::Warning => true,
        Allowance::Always => !finding.is_fatal,
        Allowance::Limits => finding.is_limit,
        Allowance::Warnings | Allowance::Never => false,
    };
    if is_named && may_be_allowed {
        (finding.diagnostic.severity, finding.diagnostic.allowed) = (Severity::Note, true);
    } else if is_named && finding.diagnostic.is_error() {
        add_help(&mut finding.diagnostic, "this error can't be allowed");
    }
}

/// As the change leaves it, or as it was recorded if the resource is going.
fn lifecycle<'a>(past: &Past<'a>, address: &Address) -> Option<&'a Lifecycle> {
    let change = past.change(address)?;
    let (estate, address) = match &change.to {
        Some(to) => (&past.changes.after, to),
        None => (&past.changes.before, change.from.as_ref()?),
    };
    estate.common(address).map(|(lifecycle, _)| lifecycle)
}

fn add_help(diagnostic: &mut Diagnostic, more: &str) {
    diagnostic.help = Some(diagnostic.help.take().map_or_else(|| more.to_owned(), |help| format!("{help}; {more}")));
}
