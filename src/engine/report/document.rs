//! The report as data, which is also its JSON output.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Serialize;

use crate::engine::plan::OutageSnapshot;
use crate::knowledge::capacity::supposition::Supposition;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Caveats, Diagnostic};
use crate::vocabulary::keyword::keywords;

/// What `report --format json` writes. Every figure in it is an estimate.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Report {
    pub format_version: u32,
    /// The plan has errors, so the estate that this describes would be refused.
    pub refused: bool,
    /// The multiple of the declared traffic that is supposed for all that no pattern of `--load` picks.
    pub load: Option<Decimal>,
    /// All that is supposed of the traffic; null for today's.
    pub supposed: Option<Supposition>,
    /// Each cluster and enabled mapping whose traffic and limits are known, with the least headroom first.
    pub headroom: Vec<Headroom>,
    /// For each cluster whose brokers are known, what the loss of each of its zones does.
    pub zone_loss: BTreeMap<Address, BTreeMap<String, OutageSnapshot>>,
    pub cost: Bill,
    #[serde(flatten)]
    pub caveats: Caveats,
    /// The errors, if `refused`. If they stopped the plan from being worked out, the rest is empty.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

impl Report {
    pub fn of_diagnostics(diagnostics: Vec<Diagnostic>) -> Self {
        Self { format_version: 1, refused: true, diagnostics, ..Self::default() }
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Headroom {
    pub address: Address,
    /// What it runs out of first.
    pub limit: Limit,
    /// The multiple of its traffic at which that happens. Under 1, it has happened already.
    pub times: Decimal,
    /// What happens then, in words.
    pub detail: String,
}

keywords! {
    pub enum Limit {
        Throughput = "throughput",
        ZoneLoss = "zone_loss",
        Disk = "disk",
        HotPartition = "hot_partition",
        Pollers = "pollers",
        Partitions = "partitions",
        Concurrency = "concurrency",
        BatchSize = "batch_size",
    }
}

/// In US dollars a month, to the cent.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Bill {
    pub monthly: Decimal,
    /// This and the next three add up to `monthly`.
    pub compute: Decimal,
    pub storage: Decimal,
    pub transfer: Decimal,
    pub pollers: Decimal,
    /// It adds up to `monthly`. What has no owner and is in no module is under `(no owner)`.
    pub by_owner: BTreeMap<String, Decimal>,
    /// The date and the regions that the prices are for.
    pub prices: String,
    pub left_out: Vec<String>,
}
