//! A replay for a terminal: the two modes side by side, the least `min_pollers`, a chart, and the assumptions.

use super::chart::chart;
use super::elapsed::elapsed;
use crate::engine::simulate::{Curve, Outcome, Replay};
use crate::output::render::document::{Cell, Column, Node, Table, Tone};
use crate::output::render::figures::about_money;
use crate::output::render::terminal::{self, TextStyle};
use crate::vocabulary::phrases::{counted, grouped};

pub fn text(replay: &Replay, curve: &Curve, style: TextStyle) -> String {
    let arrived = counted(replay.on_demand.records_arrived, "record");
    let duration = elapsed(replay.duration_seconds);
    let headline = format!("{}: {arrived} in {duration}, replayed. Every figure is an estimate.", replay.address);

    let document = [
        Node::Heading(vec![Tone::Strong.of(headline)]),
        Node::Gap,
        Node::Table(comparison(replay)).indented(2),
        Node::Gap,
        Node::paragraph(least_min_pollers(replay)),
        Node::Gap,
        Node::Preformatted(chart(replay, curve, style.width)),
        Node::Bullets(vec![("Assumed", replay.assumptions.iter().map(Cell::sentence).collect())]),
    ];
    terminal::write(&document, style)
}

fn comparison(replay: &Replay) -> Table {
    let row = |label: &str, figure: fn(&Outcome) -> String| {
        vec![label.into(), figure(&replay.on_demand).into(), figure(&replay.provisioned).into()]
    };
    let rows = [
        row("most pollers", |outcome| format!("~{}", outcome.peak_pollers)),
        row("peak lag", |outcome| format!("~{}", counted(outcome.peak_lag_records, "record"))),
        row("time to catch up", time_to_catch_up),
        row("throttled", time_throttled),
        row("EPU-hours", epu_hours),
        row("cost of pollers", cost_of_pollers),
    ];
    Table::new([Column::default(), Column::strong("on-demand"), Column::strong("provisioned")], rows)
}

fn time_to_catch_up(outcome: &Outcome) -> String {
    match outcome.catch_up_seconds {
        None => format!("never: ~{} left", grouped(outcome.final_lag_records)),
        Some(0) => "never behind".to_owned(),
        Some(seconds) => format!("~{}", elapsed(seconds)),
    }
}

fn time_throttled(outcome: &Outcome) -> String {
    match outcome.throttled_seconds {
        0 => "never".to_owned(),
        seconds => format!("~{}", elapsed(seconds)),
    }
}

fn epu_hours(outcome: &Outcome) -> String {
    if outcome.epu_hours.is_zero() { "none".to_owned() } else { format!("~{}", grouped(outcome.epu_hours)) }
}

fn cost_of_pollers(outcome: &Outcome) -> String {
    if outcome.epu_hours.is_zero() { "none".to_owned() } else { about_money(outcome.cost) }
}

fn least_min_pollers(replay: &Replay) -> String {
    let goal = format!("keeps the lag within {} (--max-lag)", counted(replay.max_lag_records, "record"));
    if let Some(least) = replay.least_min_pollers
        && let Some(cost) = replay.least_min_pollers_cost
    {
        return format!("The least `min_pollers` that {goal} is ~{least}, which would cost {}.", about_money(cost));
    }
    format!("No `min_pollers` {goal}: the maximum, the partitions or the function is the limit.")
}
