//! Replays a file of traffic against an ESM of the configuration.

use std::path::Path;

use super::configuration;
use super::failure::Outcome;
use super::workspace::Workspace;
use crate::engine::simulate::{self, Assumptions, Curve, Replay, Request, read_traffic};
use crate::host::{self, Disk, UsageFile};
use crate::input::config::Assignment;
use crate::knowledge::capacity::measured;
use crate::knowledge::pricing::Prices;
use crate::model::Index;
use crate::output::render;
use crate::vocabulary::address::Address;
use crate::vocabulary::units::Bytes;

pub struct Options<'a> {
    pub esm: Address,
    pub traffic: &'a Path,
    pub record_size: Option<Bytes>,
    pub max_lag: u64,
    pub assumptions: Assumptions,
    pub assignments: &'a [Assignment],
    pub usage: Option<&'a Path>,
    /// Where to draw the replay.
    pub svg: Option<&'a Path>,
}

pub fn simulate(workspace: &Workspace, options: Options) -> Outcome<(Replay, Curve)> {
    let Options { esm, max_lag, assumptions, .. } = options;
    let desired = configuration::desired(options.assignments)?;
    let workload = measured::workload(&desired.estate, &UsageFile(options.usage).load(&Disk)?);
    let index = Index::new(&desired.estate).under(&workload);
    let (bytes, name) = host::read_input(options.traffic)?;
    let (curve, record_size) = read_traffic(&bytes, &name, &index, &esm, options.record_size)?;
    let request = Request { address: &esm, curve: &curve, assumptions, max_lag, record_size };
    let replay = simulate::simulate(&index, Prices(&desired.prices), &request)?;
    if let Some(path) = options.svg {
        workspace.write(path, &render::replay::svg(&replay, &curve))?;
    }
    Ok((replay, curve))
}
