//! Replays a load curve against one mapping, on-demand and provisioned. Every figure is an estimate.

mod cells;
mod curve;
mod replay;
mod scaling;

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Serialize;

pub use curve::Curve;
pub use replay::{Outcome, Point};
pub use scaling::Assumptions;

use self::replay::Machine;
use self::scaling::Mode;
use crate::address::Address;
use crate::capacity::pollers::Reader;
use crate::capacity::services::price_assumption;
use crate::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::model::{Desired, EsmSpec, Index, Provisioned, Traffic};
use crate::pricing::Prices;
use crate::units::{Bytes, Rate};
use crate::words::quoted;

/// What `simulate --format json` writes.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Replay {
    pub format_version: u32,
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

pub struct Request<'a> {
    pub address: &'a Address,
    pub curve: &'a Curve,
    pub assumptions: Assumptions,
    pub max_lag: u64,
    pub record_size: Option<Bytes>,
}

pub fn simulate(desired: &Desired, request: &Request) -> Result<Replay, Diagnostic> {
    let (index, address, prices) = (Index::new(&desired.estate), request.address, Prices(&desired.prices));
    let esm = desired.estate.esms.get(address).ok_or_else(|| {
        let hint = did_you_mean(address.as_str(), desired.estate.esms.keys().map(Address::as_str));
        Diagnostic::error(
            Code::UnknownReference,
            format!("{} is not an ESM of this configuration", quoted(address.as_str())),
        )
        .help_if(hint)
    })?;
    let declared = Reader::new(&index, &esm.spec);
    let record_size = request
        .record_size
        .or(declared.traffic.map(|traffic| traffic.record_size))
        .unwrap_or(Traffic::DEFAULT_RECORD_SIZE);
    let traffic =
        Traffic { produce: Rate::default(), consume: Rate::default(), record_size, hot_partitions: [].into() };
    let range = esm.spec.provisioned.clone().unwrap_or_else(|| Provisioned::new(&esm.spec.source, None, None, None));
    let specs = [None, Some(range.clone())].map(|provisioned| EsmSpec { provisioned, ..esm.spec.clone() });
    let [on_demand, provisioned] =
        specs.each_ref().map(|spec| Machine::new(Reader { spec, traffic: Some(&traffic), ..declared }, record_size));

    let run =
        |machine: &Machine, mode| machine.replay(request.curve, mode, &request.assumptions, prices.epu_hour(&esm.spec));
    let allowed = &declared.poller().minimum;
    let minimums = (*allowed.start()).min(provisioned.most())..=(*allowed.end()).min(provisioned.most());
    let keeps_up = |&minimum: &u32| {
        provisioned.stays_within(request.max_lag, request.curve, Mode::Provisioned { minimum }, &request.assumptions)
    };
    // Lag need not fall with each added poller, so this tries them in turn.
    let least = keeps_up(minimums.end()).then(|| minimums.into_iter().find(keeps_up)).flatten();
    Ok(Replay {
        format_version: 1,
        address: address.clone(),
        duration_seconds: request.curve.end(),
        on_demand: run(&on_demand, Mode::OnDemand),
        provisioned: run(&provisioned, Mode::Provisioned { minimum: range.min_pollers }),
        max_lag_records: request.max_lag,
        least_min_pollers: least,
        least_min_pollers_cost: least.map(|minimum| run(&provisioned, Mode::Provisioned { minimum }).cost),
        assumptions: request
            .assumptions
            .sentences()
            .into_iter()
            .chain(about_the_mapping(declared, record_size))
            .chain(request.curve.remarks.clone())
            .collect(),
    })
}

fn about_the_mapping(reader: Reader, record_size: Bytes) -> impl Iterator<Item = String> {
    let spec = reader.spec;
    let special = [
        (spec.duration.is_none(), "The function keeps up with its pollers, since the ESM has no `duration`."),
        (
            spec.provisioned.is_none(),
            "Provisioned mode has AWS's default range, since the ESM has no `provisioned` block.",
        ),
        (spec.group().is_some(), "The ESM is priced alone, though its group would share the EPUs."),
        (spec.kafka().is_some() && reader.partitions.is_none(), "Partitions don't cap the pollers."),
        (
            spec.kafka().is_none(),
            "On-demand SQS scales as Kafka does. AWS scales it faster, so that side is pessimistic.",
        ),
    ];
    let always = [
        format!("Records are {record_size} each (--record-size), spread evenly over the partitions, in full batches."),
        format!("Cost is the pollers' alone, without the function's. {}", price_assumption()),
    ];
    always.into_iter().chain(special.into_iter().filter(|(holds, _)| *holds).map(|(_, sentence)| sentence.to_owned()))
}
