//! The result of a simulation, which is also its JSON output.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Serialize;

use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Diagnostic;

/// What `simulate --format json` writes.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "Replay")]
#[schemars(extend("oneOf" = [{ "required": ["on_demand", "provisioned"] }, { "required": ["diagnostics"] }]))]
pub struct Simulation<'a> {
    format_version: u32,
    #[serde(flatten)]
    replay: Option<&'a Replay>,
    /// Only if the command failed. The figures are then left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Simulation<'a> {
    pub fn of(replay: &'a Replay) -> Self {
        Self { replay: Some(replay), ..Self::of_diagnostics(Vec::new()) }
    }

    pub fn of_diagnostics(diagnostics: Vec<Diagnostic>) -> Self {
        Self { format_version: 1, replay: None, diagnostics }
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Replay {
    pub address: Address,
    pub duration_seconds: u64,
    pub on_demand: Outcome,
    pub provisioned: Outcome,
    /// As `--max-lag` gave it.
    pub max_lag_records: u64,
    /// The least that keeps the lag within that; null if none does.
    pub least_min_pollers: Option<u32>,
    /// What the replay would cost with that minimum, in US dollars.
    pub least_min_pollers_cost: Option<Decimal>,
    pub assumptions: Vec<String>,
}

/// How one mode fared.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Outcome {
    pub peak_pollers: u32,
    pub peak_lag_records: u64,
    /// The longest time from falling behind to having no lag; null if it is still behind at the end.
    pub catch_up_seconds: Option<u64>,
    /// For how long the function's concurrency was what held it back.
    pub throttled_seconds: u64,
    pub records_arrived: u64,
    pub records_processed: u64,
    pub final_lag_records: u64,
    pub epu_hours: Decimal,
    /// Of the pollers, over the replay, in US dollars.
    pub cost: Decimal,
    /// Each minute, each change in pollers, and the end.
    pub series: Vec<Point>,
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Point {
    pub second: u64,
    pub pollers: u32,
    pub lag_records: u64,
}
