//! A replay for a terminal: the two modes side by side, the least `min_pollers`, a chart, and the assumptions.

use super::chart::write_chart;
use super::elapsed::elapsed;
use crate::engine::simulate::{Curve, Outcome, Replay};
use crate::output::render::figures::about_money;
use crate::output::render::page::{Cell, Line, Page, TextStyle, Tone};
use crate::output::render::text::list;
use crate::vocabulary::phrases::{counted, grouped};

pub fn text(replay: &Replay, curve: &Curve, style: TextStyle) -> String {
    let arrived = counted(replay.on_demand.records_arrived, "record");
    let duration = elapsed(replay.duration_seconds);
    let headline = format!("{}: {arrived} in {duration}, replayed. Every figure is an estimate.", replay.address);

    let mut page = Page::new(style.width);
    page.paragraph(0, Tone::Strong.of(headline));
    page.space();
    page.table(2, comparison(replay));
    page.space();
    page.paragraph(0, least_min_pollers(replay));
    page.space();
    write_chart(&mut page, replay, curve);
    list(&mut page, "Assumed", &replay.assumptions);
    page.finish(style.color)
}

fn comparison(replay: &Replay) -> Vec<Line> {
    let row = |label: &str, figure: fn(&Outcome) -> String| {
        vec![label.into(), figure(&replay.on_demand).into(), figure(&replay.provisioned).into()]
    };
    vec![
        vec![Cell::gap(1), Tone::Strong.of("on-demand"), Tone::Strong.of("provisioned")],
        row("most pollers", |outcome| format!("~{}", outcome.peak_pollers)),
        row("peak lag", |outcome| format!("~{}", counted(outcome.peak_lag_records, "record"))),
        row("time to catch up", time_to_catch_up),
        row("throttled", time_throttled),
        row("EPU-hours", epu_hours),
        row("cost of pollers", cost_of_pollers),
    ]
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
