//! The rules: what the services would refuse, and what their users would regret. Each file is one family of rules.
//!
//! The rules run on the estate after the change, and again on the estate before it. A finding that was already there,
//! and has not got worse, is marked `existing`. A rule that compares the two sides reports nothing in the second run.
//!
//! To add a rule, see the example in `review.rs`.

// What rules are written with.
mod consent;
mod edits;
mod finding;
mod larger;
mod mistakes;
mod one_fix;
mod options;
mod resource;
mod review;
mod severity;
mod wording;

// The families.
mod availability;
mod balance;
mod cluster_load;
mod concurrency;
mod conflicts;
mod consumers;
mod contradictions;
mod declared_traffic;
mod destruction;
mod disks;
mod drain;
mod esm_kafka;
mod esm_settings;
mod esm_sqs;
mod esm_throughput;
mod express;
mod google;
mod google_size;
mod groups;
mod hot_partitions;
mod log_directories;
mod missing_figures;
mod moves;
mod msk;
mod msk_quotas;
mod msk_storage;
mod msk_updates;
mod offsets;
mod pollers;
mod racks;
mod records;
mod remote_storage;
mod serverless;
mod successors;
mod topic_config;
mod topics;

pub use mistakes::with_independent_findings;
pub use options::{Allow, ReviewOptions};
pub use review::Copying;

use std::collections::BTreeMap;

use self::finding::Finding;
use self::review::{Baseline, Review};
use crate::knowledge::capacity::figures::{EstateFigures, Survey};
use crate::model::{Changes, Estate, Index};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Caveats, Diagnostic};

const FAMILIES: &[fn(&mut Review)] = &[
    contradictions::check,
    destruction::check,
    records::check,
    offsets::check,
    consumers::check,
    google_size::check,
    google::check,
    msk::check,
    msk_quotas::check,
    msk_storage::check,
    msk_updates::check,
    express::check,
    serverless::check,
    topics::check,
    topic_config::check,
    remote_storage::check,
    balance::check,
    drain::check,
    esm_settings::check,
    esm_kafka::check,
    esm_sqs::check,
    pollers::check,
    groups::check,
    concurrency::check,
    conflicts::check,
    successors::check,
    declared_traffic::check,
    cluster_load::check,
    esm_throughput::check,
    hot_partitions::check,
    disks::check,
    log_directories::check,
    availability::check,
    racks::check,
    moves::check,
    missing_figures::check,
];

/// Runs every rule. Brokers and replicas must be placed already. `before` and `after` are the estates of `changes`.
pub fn review<'a>(
    changes: &'a Changes,
    before: &'a Survey<'a>,
    after: &'a Survey<'a>,
    copying: &'a BTreeMap<Address, Copying>,
    options: &ReviewOptions,
) -> (Vec<Diagnostic>, Caveats) {
    let baseline = Baseline::new(changes, before, copying);
    let mut review = run_families(after, Some(&baseline));
    let findings = std::mem::take(&mut review.findings);
    let mut diagnostics = Vec::new();
    if !findings.is_empty() {
        let earlier_findings = run_families(before, None).findings;
        let settled = severity::settle(findings, &earlier_findings, &baseline, options);
        diagnostics.extend(one_fix::reconcile(&review, settled).into_iter().map(Finding::into_diagnostic));
    }
    if !options.is_stateless {
        diagnostics.extend(consent::unused(&options.consents, &diagnostics, &changes.before.past.accepted));
    }
    (diagnostics, review.caveats)
}

/// The errors that keep a configuration from being planned at all. They are never `existing`, and can't be allowed.
pub fn check_configuration(estate: &Estate) -> Vec<Diagnostic> {
    let index = Index::new(estate);
    let no_figures = EstateFigures::new();
    let mut review = Review::new(&index, &no_figures, None);
    contradictions::check(&mut review);
    review.findings.into_iter().map(Finding::into_diagnostic).collect()
}

fn run_families<'a>(survey: &'a Survey<'a>, baseline: Option<&'a Baseline<'a>>) -> Review<'a> {
    let mut review = Review::new(&survey.index, &survey.figures, baseline);
    for check in FAMILIES {
        check(&mut review);
    }
    review
}
