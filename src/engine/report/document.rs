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
use crate::vocabulary::units::Day;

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
    /// Until it reaches a limit, from the newest sample or `--at`. 0 if it is past one; null if nothing grows to one.
    pub days_left: Option<u32>,
    /// Null if it has neither `days_left` nor a trend, and with `--load`.
    pub forecast: Option<Forecast>,
    /// What a mapping leaves unread under `--for`; null if it keeps up, or falls behind on ordinary days too.
    pub backlog: Option<Backlog>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Backlog {
    /// At the end of the peak.
    pub bytes: u64,
    /// How long the peak's last record waits.
    pub longest_wait_seconds: Decimal,
    /// From the end of the peak until nothing is unread.
    pub catch_up_seconds: Decimal,
    /// Some of it is deleted before it is read.
    pub loses_records: bool,
}

/// The course of a cluster or a mapping towards one limit.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Forecast {
    /// The one that it reaches first, or else the nearest. Traffic grows unevenly, so it may not be the headroom's.
    pub limit: Limit,
    /// What happens then, in words.
    pub detail: String,
    /// The day that the days left count from; null if no measurement has a date.
    pub from: Option<Day>,
    /// The ends of the range around `days_left`. Each is null if the limit isn't reached at that end.
    pub least_days_left: Option<u32>,
    pub most_days_left: Option<u32>,
    /// Of a cluster: each day that was measured, as today's brokers would have borne it.
    pub history: Vec<Point>,
    /// Of a cluster: some of the days to come, starting with that of the newest sample.
    pub ahead: Vec<Point>,
}

/// One day of a chart. Each figure is the part of the limit that is used, so the limit is at 1.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Point {
    pub day: Day,
    pub value: Decimal,
    /// The ends of the range. In the history, both are `value`.
    pub low: Decimal,
    pub high: Decimal,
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
    /// It adds up to `monthly`. What has no owner is under `(no owner)`.
    pub by_owner: BTreeMap<String, Decimal>,
    /// The date and the regions that the prices are for.
    pub prices: String,
    pub left_out: Vec<String>,
}
