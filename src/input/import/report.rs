//! What an import or a refresh found.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::Difference;
use super::removal::is_stand_in;
use crate::model::{Estate, Manager, Resource, Table};
use crate::store::usage::UsageFile;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Diagnostic;

/// What an import or a refresh found.
#[derive(Default, Serialize, JsonSchema)]
#[schemars(title = "Import")]
pub struct Report {
    pub format_version: u32,
    /// True if a resource has changed, is gone or is new. `--detailed-exitcode` then gives 2.
    pub drift: bool,
    /// Those of `updated` that differ from what was recorded.
    pub changed: Vec<Changed>,
    /// The edits to the configuration that would keep what `changed`.
    pub keep: Vec<Keeping>,
    /// They no longer exist, and leave the state.
    pub gone: Vec<Address>,
    pub added: Vec<Address>,
    /// Those of `added` that are recorded as someone else's.
    pub observed: Vec<Address>,
    /// Recorded already, and now known better or found to differ.
    pub updated: Vec<Address>,
    /// Recorded resources that the next plan would destroy, unless they get a block.
    pub without_block: Vec<Address>,
    /// What the metrics were about, as the usage file now has it. Null if there were none.
    pub usage: Option<UsageFile>,
    pub diagnostics: Vec<Diagnostic>,
    /// False for metrics alone, which say nothing of drift.
    #[serde(skip)]
    pub has_listings: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Changed {
    pub address: Address,
    pub values: Vec<Difference>,
}

/// One line of a block, as it is and as it would be.
#[derive(Serialize, JsonSchema)]
pub struct Keeping {
    /// Of the block.
    pub address: Address,
    /// `FILE:LINE`
    pub place: Option<String>,
    /// The map or the nested block that the line is in.
    pub within: Option<String>,
    /// Null if the line is to be added.
    pub before: Option<String>,
    /// Null if it is to be deleted.
    pub after: Option<String>,
    /// The block makes other resources too, or may, so the value is better set in this one's inputs.
    pub is_shared: bool,
}

impl Report {
    const FORMAT_VERSION: u32 = 1;

    pub fn of_diagnostics(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, ..Self::new(&Estate::default(), &Estate::default(), BTreeMap::new()) }
    }

    pub(super) fn new(recorded: &Estate, now: &Estate, mut differences: BTreeMap<Address, Vec<Difference>>) -> Self {
        let mut report = Self { format_version: Self::FORMAT_VERSION, has_listings: true, ..Self::default() };
        report.compare(&recorded.clusters, &now.clusters);
        report.compare(&recorded.topics, &now.topics);
        report.compare(&recorded.esms, &now.esms);
        report.gone.retain(|address| !recorded.clusters.get(address).is_some_and(is_stand_in));
        for new in [&mut report.added, &mut report.observed] {
            new.retain(|address| !now.clusters.get(address).is_some_and(is_stand_in));
        }
        for address in &report.updated {
            if let Some(values) = differences.remove(address)
                && !values.is_empty()
            {
                report.changed.push(Changed { address: address.clone(), values });
            }
        }
        report.drift = !report.changed.is_empty() || !report.gone.is_empty() || !report.added.is_empty();
        report
    }

    fn compare<R: Resource>(&mut self, recorded: &Table<R>, now: &Table<R>) {
        self.gone.extend(recorded.keys().filter(|address| !now.contains_key(address)).cloned());
        for (address, resource) in now {
            match recorded.get(address) {
                None => {
                    self.added.push(address.clone());
                    if *resource.manager() == Manager::Nobody {
                        self.observed.push(address.clone());
                    }
                }
                Some(old) if old != resource => self.updated.push(address.clone()),
                Some(_) => {}
            }
        }
    }
}
