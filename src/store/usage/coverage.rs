//! What each line's figures rest on. Format 1 had only the line's `period`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{Coverage, Measure, is_default};
use crate::vocabulary::order::IntoMap;
use crate::vocabulary::units::{Duration, Timestamp};

/// Metrics lower a figure only if they are newer than this, as long, and have as many series.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Coverage")]
pub struct CoverageEntry {
    /// The figures that it is about.
    of: Vec<Measure>,
    until: Timestamp,
    length: Duration,
    /// How many brokers reported at once, or for `hot_partitions` how many partitions.
    #[serde(default, skip_serializing_if = "is_default")]
    series: Option<u32>,
    /// Some series are known to be missing, so the figures are lower bounds.
    #[serde(default, skip_serializing_if = "is_default")]
    partial: bool,
}

impl CoverageEntry {
    fn coverage(&self) -> Coverage {
        Coverage { until: self.until, length: self.length, series: self.series, is_partial: self.partial }
    }
}

/// Figures with the same coverage share an entry.
pub fn grouped(all: impl IntoIterator<Item = (Measure, Coverage)>) -> Vec<CoverageEntry> {
    let mut entries: Vec<CoverageEntry> = Vec::new();
    for (measure, coverage) in all {
        if let Some(entry) = entries.iter_mut().find(|entry| entry.coverage() == coverage) {
            entry.of.push(measure);
        } else {
            let Coverage { until, length, series, is_partial } = coverage;
            entries.push(CoverageEntry { of: vec![measure], until, length, series, partial: is_partial });
        }
    }
    entries
}

pub fn by_measure(entries: &[CoverageEntry]) -> BTreeMap<Measure, Coverage> {
    entries.iter().flat_map(|entry| entry.of.iter().map(|&measure| (measure, entry.coverage()))).into_map()
}
