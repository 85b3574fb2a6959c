//! The mappings that fall behind, side by side, where there are too many to read a finding for each.

use std::cmp::Reverse;

use rust_decimal::Decimal;

use super::document::{Cell, Column, Line, Node, Section, Table, Tone};
use super::figures::roughly;
use crate::engine::plan::{EsmSnapshot, Plan};
use crate::knowledge::capacity::pollers::Bottleneck;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::{counted, grouped};

/// Fewer than this are left to their findings.
const FEWEST_ROWS: usize = 4;
const MOST_ROWS: usize = 50;

/// Those that lose the most ground come first.
pub struct FallingBehind<'a>(Vec<(&'a Address, &'a EsmSnapshot)>);

impl<'a> FallingBehind<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        let findings = plan
            .diagnostics
            .iter()
            .filter(|finding| finding.code == Code::EsmUnderprovisioned && !finding.existing && !finding.allowed);
        let mut esms: Vec<_> = findings
            .filter_map(|finding| finding.address.as_ref())
            .filter_map(|address| Some((address, plan.esms.get(address)?.after.as_ref()?)))
            .collect();
        esms.dedup_by_key(|(address, _)| *address);
        if esms.len() < FEWEST_ROWS {
            esms.clear();
        }
        esms.order_by_key(|(_, esm)| Reverse(shortfall(esm)));
        Self(esms)
    }

    pub fn addresses(&self) -> impl Iterator<Item = &'a Address> {
        self.0.iter().map(|&(address, _)| address)
    }

    pub fn section(&self, verbose: bool) -> Section<'static> {
        let (shown, others) = self.0.split_at(if verbose { self.0.len() } else { self.0.len().min(MOST_ROWS) });
        let figures = ["MB/s produced", "MB/s read", "pollers needed", "usable"].map(Column::figures);
        let columns = ["ESM".into()].into_iter().chain(figures).chain(["limited by".into()]);
        let mut table = Table::new(columns, shown.iter().map(|&(address, esm)| row(address, esm)));
        if !others.is_empty() {
            table.rest = Some(Cell::sentence(format!("and {} more, which `--verbose` lists", grouped(others.len()))));
        }
        let title = Tone::Warning.of(format!("{} will fall behind", counted(self.0.len(), "ESM")));
        Section { is_estimated: true, ..Section::new(title, Node::Table(table)) }
    }
}

/// In MB/s. Without `duration` there is no figure for the capacity, so it goes by the pollers that are missing.
fn shortfall(esm: &EsmSnapshot) -> Option<Decimal> {
    let traffic = esm.traffic_mb_s?;
    if let Some(capacity) = esm.capacity_mb_s {
        return Some(traffic - capacity);
    }
    let share_read = Decimal::from(esm.usable_max_pollers?).checked_div(esm.pollers_needed?.into())?;
    Some(traffic.saturating_mul(Decimal::ONE - share_read))
}

fn row(address: &Address, esm: &EsmSnapshot) -> Line {
    vec![
        Cell::name(address),
        esm.traffic_mb_s.map(roughly).unwrap_or_default().into(),
        esm.capacity_mb_s.map_or("unknown".to_owned(), |capacity| format!("~{}", roughly(capacity))).into(),
        esm.pollers_needed.map(|needed| format!("~{}", grouped(needed))).unwrap_or_default().into(),
        esm.usable_max_pollers.map(grouped).unwrap_or_default().into(),
        limit(esm.bottleneck.unwrap_or(Bottleneck::Pollers)).into(),
    ]
}

/// It follows "limited by".
pub fn limit(bottleneck: Bottleneck) -> &'static str {
    match bottleneck {
        Bottleneck::Pollers => "pollers",
        Bottleneck::Partitions => "partitions",
        Bottleneck::Concurrency => "concurrency",
        Bottleneck::BatchSize => "the batch size",
    }
}
