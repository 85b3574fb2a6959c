//! Replays a load curve against one mapping, on-demand and provisioned. Every figure is an estimate.
//!
//! `curve` reads the traffic file, `throughput` says how fast each number of pollers reads, and `scaling` says how many
//! pollers Lambda would run. `replay` steps through time with those three.

mod curve;
mod replay;
mod report;
mod scaling;
mod throughput;

pub use curve::Curve;
pub use report::{Outcome, Point, Replay, Simulation};
pub use scaling::Assumptions;

use self::replay::Scenario;
use self::scaling::Mode;
use self::throughput::Throughput;
use crate::input::usage::{Export, Load};
use crate::knowledge::capacity::pollers::EsmCapacity;
use crate::knowledge::capacity::services::price_assumption;
use crate::knowledge::pricing::Prices;
use crate::model::{Esm, EsmSpec, Estate, Index, Provisioned, Traffic, TrafficSource};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::vocabulary::phrases::quoted;
use crate::vocabulary::units::{Bytes, Rate};

pub struct Request<'a> {
    pub address: &'a Address,
    pub curve: &'a Curve,
    pub assumptions: Assumptions,
    pub max_lag: u64,
    pub record_size: Option<Bytes>,
}

pub fn simulate(index: &Index, prices: Prices, request: &Request) -> Result<Replay, Diagnostic> {
    let esm = find_esm(index.estate, request.address)?;
    let declared = EsmCapacity::new(index, request.address, &esm.spec);
    let declared_size = declared.traffic.map(|traffic| traffic.record_size);
    let record_size = request.record_size.or(declared_size).unwrap_or(Traffic::DEFAULT_RECORD_SIZE);
    // The curve gives the rates, so this carries only the size of a record.
    let traffic = Traffic {
        produce: Rate::default(),
        consume: Rate::default(),
        record_size,
        hot_partitions: [].into(),
        source: TrafficSource::default(),
    };
    let reader = EsmCapacity { traffic: Some(&traffic), ..declared };

    let range = esm.spec.provisioned.clone().unwrap_or_else(|| Provisioned::new(&esm.spec.source, None, None, None));
    let on_demand_spec = EsmSpec { provisioned: None, ..esm.spec.clone() };
    let provisioned_spec = EsmSpec { provisioned: Some(range.clone()), ..esm.spec.clone() };
    let on_demand = Scenario {
        throughput: &Throughput::new(EsmCapacity { spec: &on_demand_spec, ..reader }, record_size),
        mode: if esm.spec.kafka().is_some() { Mode::OnDemand } else { Mode::OnDemandSqs },
        curve: request.curve,
        assumptions: &request.assumptions,
    };
    let provisioned = Scenario {
        throughput: &Throughput::new(EsmCapacity { spec: &provisioned_spec, ..reader }, record_size),
        mode: Mode::Provisioned { minimum: range.min_pollers },
        ..on_demand
    };

    let epu_hour = prices.epu_hour(&esm.spec);
    let least = least_min_pollers(provisioned, declared, request.max_lag);
    let mut assumptions = request.assumptions.sentences(on_demand.mode);
    assumptions.extend(mapping_assumptions(declared, record_size));
    assumptions.extend_from_slice(&request.curve.assumptions);
    Ok(Replay {
        address: request.address.clone(),
        duration_seconds: request.curve.end(),
        on_demand: on_demand.replay(epu_hour),
        provisioned: provisioned.replay(epu_hour),
        max_lag_records: request.max_lag,
        least_min_pollers: least,
        least_min_pollers_cost: least.map(|minimum| provisioned.with_min_pollers(minimum).replay(epu_hour).cost),
        assumptions,
    })
}

/// Reads a table of times and rates, or the series of the ESM's own source from an export of metrics. Also gives the
/// size of a record: `record_size`, or else the one that the export shows.
pub fn read_traffic(
    bytes: &[u8],
    file_name: &str,
    index: &Index,
    address: &Address,
    record_size: Option<Bytes>,
) -> Result<(Curve, Option<Bytes>), Diagnostic> {
    let Some(export) = Export::read_series(bytes, file_name)? else {
        return Ok((Curve::parse(bytes, file_name)?, record_size));
    };
    let esm = find_esm(index.estate, address)?;
    let load = Load::of(&esm.spec.source, index.estate, export)?;
    let declared_size = EsmCapacity::new(index, address, &esm.spec).traffic.map(|traffic| traffic.record_size);
    let record_size = record_size.or(load.record_size).or(declared_size).unwrap_or(Traffic::DEFAULT_RECORD_SIZE);
    Ok((Curve::of_load(load, record_size, file_name)?, Some(record_size)))
}

fn find_esm<'a>(estate: &'a Estate, address: &Address) -> Result<&'a Esm, Diagnostic> {
    if let Some(esm) = estate.esms.get(address) {
        return Ok(esm);
    }
    let message = format!("{} is not an ESM of this configuration", quoted(address.as_str()));
    let hint = did_you_mean(address.as_str(), estate.esms.keys().map(Address::as_str));
    Err(Diagnostic::error(Code::UnknownReference, message).help_if(hint))
}

/// The lowest `min_pollers` that keeps the lag within `max_lag`, if any does.
fn least_min_pollers(provisioned: Scenario, reader: EsmCapacity, max_lag: u64) -> Option<u32> {
    let allowed = &reader.poller().minimum;
    let max_pollers = provisioned.throughput.max_pollers();
    let lowest = max_pollers.min(*allowed.start());
    let highest = max_pollers.min(*allowed.end());
    let keeps_up = |minimum: u32| provisioned.with_min_pollers(minimum).lag_stays_within(max_lag);
    if !keeps_up(highest) {
        return None;
    }
    // One more poller doesn't always mean less lag, so a binary search could miss the lowest.
    (lowest..=highest).find(|&minimum| keeps_up(minimum))
}

fn mapping_assumptions(reader: EsmCapacity, record_size: Bytes) -> Vec<String> {
    let spec = reader.spec;
    let mut sentences = vec![
        format!("Records are {record_size} each (--record-size), spread evenly over the partitions, in full batches."),
        format!("Cost is the pollers' alone, without the function's. {}", price_assumption()),
    ];
    if reader.duration.is_none() {
        sentences.push("The function keeps up with its pollers, since the ESM has no `duration`.".into());
    }
    if spec.provisioned.is_none() {
        sentences.push("Provisioned mode has AWS's default range, since the ESM has no `provisioned` block.".into());
    }
    if spec.group().is_some() {
        sentences.push("The ESM is priced alone, though its group would share the EPUs.".into());
    }
    if spec.kafka().is_some() && reader.partitions.is_none() {
        sentences.push("Partitions don't cap the pollers.".into());
    }
    sentences
}
