//! What the services would refuse, and what their users would regret. One family of rules to a file.
//!
//! The rules are run over the estate after the change, and again over the one before. A finding that both runs make, and
//! that is no worse in the second, is `existing`. A rule about the change itself finds no past in the run before, and so
//! says nothing there.

mod balance;
mod conflicts;
mod destruction;
mod esm_settings;
mod google;
mod google_size;
mod groups;
mod msk;
mod pollers;
mod review;
mod topic_config;
mod topics;
mod traffic;
mod verdict;

pub use traffic::relieving_size;
pub use verdict::{Allow, Policy};

use self::review::{Past, Review};
use crate::diagnostic::Diagnostic;
use crate::model::{Caveats, Changes, Index};

const FAMILIES: [fn(&mut Review); 12] = [
    destruction::check,
    google_size::check,
    google::check,
    msk::check,
    topics::check,
    topic_config::check,
    balance::check,
    esm_settings::check,
    pollers::check,
    groups::check,
    conflicts::check,
    traffic::check,
];

/// `changes` has its facts worked out, and `before` and `after` are its two estates.
pub fn review<'a>(
    changes: &'a Changes,
    before: &'a Index<'a>,
    after: &'a Index<'a>,
    policy: &Policy,
) -> (Vec<Diagnostic>, Caveats) {
    let past = Past::new(changes, before);
    let run = |index, past| {
        let mut review = Review::new(index, past);
        FAMILIES.iter().for_each(|family| family(&mut review));
        review
    };
    let now = run(after, Some(&past));
    let earlier = if now.findings.is_empty() { Vec::new() } else { run(before, None).findings };
    (verdict::judge(now.findings, earlier, &past, policy), now.caveats)
}
