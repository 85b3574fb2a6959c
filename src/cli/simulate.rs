//! `brokerplan simulate`

use std::path::PathBuf;

use clap::Args;

use super::context::Context;
use super::options::{Measurements, PlainOutput};
use super::outcome::{Exit, Outcome};
use super::planning::Configuration;
use crate::engine::simulate::{Assumptions, Simulation};
use crate::ops::simulate;
use crate::output::render;
use crate::vocabulary::address::Address;
use crate::vocabulary::units::{Bytes, Duration};

const ASSUMPTIONS: &str = "Assumptions, where AWS publishes no figure";

/// Replay a load curve against an ESM, on-demand and provisioned
#[derive(Args)]
#[command(
    after_help = "Example:\n  brokerplan simulate esm.billing --traffic spike.csv --max-lag 50000 --svg spike.svg"
)]
pub struct Simulate {
    /// Its address
    #[arg(value_name = "ESM")]
    esm: String,
    /// A table of `time` and `records_per_second`, or an export of metrics that `import` reads
    #[arg(long, value_name = "FILE")]
    traffic: PathBuf,
    /// Find the least `min_pollers` that keeps the lag within this many records
    #[arg(long, value_name = "RECORDS", default_value_t = 0)]
    max_lag: u64,
    /// Also draw the replay
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// [default: that of the declared or measured traffic, or 1KB]
    #[arg(long, value_name = "SIZE", value_parser = parse_record_size)]
    record_size: Option<Bytes>,
    #[command(flatten)]
    configuration: Configuration,
    #[command(flatten)]
    measurements: Measurements,
    #[command(flatten)]
    pub output: PlainOutput,
    /// From an on-demand evaluation to its effect
    #[arg(long, value_name = "DURATION", default_value = "3m", help_heading = ASSUMPTIONS)]
    on_demand_delay: Duration,
    /// From a provisioned evaluation to its effect
    #[arg(long, value_name = "DURATION", default_value = "30s", help_heading = ASSUMPTIONS)]
    provisioned_delay: Duration,
    /// The most that on-demand multiplies or divides its pollers by in one step
    #[arg(long, value_name = "FACTOR", default_value_t = 2.0, value_parser = parse_scale_factor, help_heading = ASSUMPTIONS)]
    scale_factor: f64,
    /// The lag over which on-demand adds pollers
    #[arg(long, value_name = "RECORDS", default_value_t = 0, help_heading = ASSUMPTIONS)]
    lag_threshold: u64,
    /// How soon either mode aims to clear a backlog
    #[arg(long, value_name = "DURATION", default_value = "5m", help_heading = ASSUMPTIONS)]
    drain_time: Duration,
}

impl Simulate {
    pub fn run(&self, context: &Context) -> Outcome {
        let options = simulate::Options {
            esm: Address::typed("esm", &self.esm),
            traffic: &self.traffic,
            record_size: self.record_size,
            assumptions: Assumptions {
                on_demand_delay: self.on_demand_delay,
                provisioned_delay: self.provisioned_delay,
                scale_factor: self.scale_factor,
                lag_threshold: self.lag_threshold,
                drain_time: self.drain_time,
            },
            max_lag: self.max_lag,
            assignments: &self.configuration.variables.0,
            usage: self.measurements.usage.as_deref(),
            svg: self.svg.as_deref(),
        };
        let (replay, curve) = simulate::simulate(&context.workspace, options)?;
        let text = |style| render::replay::text(&replay, &curve, style);
        self.output.reporter(context).result(&Simulation::of(&replay), text)?;
        Ok(Exit::Success)
    }
}

fn parse_scale_factor(text: &str) -> Result<f64, &'static str> {
    match text.parse::<f64>() {
        Ok(factor) if factor > 1.0 && factor.is_finite() => Ok(factor),
        _ => Err("write a number over 1"),
    }
}

fn parse_record_size(text: &str) -> Result<Bytes, String> {
    let size = text.parse::<Bytes>().map_err(|error| error.to_string())?;
    if size.get() == 0 {
        return Err("a record has one byte at least".into());
    }
    Ok(size)
}
