//! A replay, for a terminal and as a picture.

mod samples;
mod svg;

pub use svg::svg;

use self::samples::{Samples, elapsed};
use super::figures::money;
use super::page::{Cell, Line, Look, Page, Tone};
use super::text::list;
use crate::simulate::{Curve, Outcome, Replay};
use crate::words::{counted, grouped};

const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const CHART_ROWS: usize = 2;
const LABEL_WIDTH: usize = 14;
const PEAK_WIDTH: usize = 14;

pub fn text(replay: &Replay, curve: &Curve, look: Look) -> String {
    let mut page = Page::new(look.width);
    let arrived = counted(replay.on_demand.records_arrived, "record");
    page.paragraph(
        0,
        Tone::Strong.of(format!(
            "{}: {arrived} in {}, replayed. Every figure is an estimate.",
            replay.address,
            elapsed(replay.duration_seconds)
        )),
    );
    page.space();
    page.table(2, comparison(replay));
    page.space();
    page.paragraph(0, verdict(replay));
    page.space();
    chart(&mut page, replay, curve);
    list(&mut page, "Assumed", &replay.assumptions);
    page.finish(look.color)
}

fn comparison(replay: &Replay) -> Vec<Line> {
    let row = |label: &str, figure: fn(&Outcome) -> String| {
        vec![label.into(), figure(&replay.on_demand).into(), figure(&replay.provisioned).into()]
    };
    vec![
        vec![Cell::gap(1), Tone::Strong.of("on-demand"), Tone::Strong.of("provisioned")],
        row("most pollers", |it| format!("~{}", it.peak_pollers)),
        row("peak lag", |it| format!("~{}", counted(it.peak_lag_records, "record"))),
        row("time to catch up", |it| match it.catch_up_seconds {
            None => format!("never: ~{} left", grouped(it.final_lag_records)),
            Some(0) => "never behind".to_owned(),
            Some(seconds) => format!("~{}", elapsed(seconds)),
        }),
        row("throttled", |it| {
            if it.throttled_seconds == 0 { "never".to_owned() } else { format!("~{}", elapsed(it.throttled_seconds)) }
        }),
        row("EPU-hours", |it| {
            if it.epu_hours.is_zero() { "none".to_owned() } else { format!("~{}", grouped(it.epu_hours)) }
        }),
        row(
            "cost of pollers",
            |it| if it.epu_hours.is_zero() { "none".to_owned() } else { format!("~{}", money(it.cost)) },
        ),
    ]
}

fn verdict(replay: &Replay) -> String {
    let goal = format!("keeps the lag within {} (--max-lag)", counted(replay.max_lag_records, "record"));
    match replay.least_min_pollers.zip(replay.least_min_pollers_cost) {
        Some((least, cost)) => {
            format!("The least `min_pollers` that {goal} is ~{least}, which would cost ~{}.", money(cost))
        }
        None => format!("No `min_pollers` {goal}: the maximum, the partitions or the function is the limit."),
    }
}

fn chart(page: &mut Page, replay: &Replay, curve: &Curve) {
    let columns = page.width.clamp(40, 100) - LABEL_WIDTH - PEAK_WIDTH - 2;
    let samples = Samples::new(replay, curve, columns);
    let mut bars = |label: [&str; CHART_ROWS], values: &[f64], top: f64, tone: Tone| {
        let peak = values.iter().copied().fold(0.0, f64::max);
        for (row, label) in label.into_iter().enumerate() {
            let below = (CHART_ROWS - 1 - row) * 8;
            let bar = |value: &f64| {
                BARS[((value / top.max(f64::MIN_POSITIVE) * (CHART_ROWS * 8) as f64).ceil() as usize)
                    .saturating_sub(below)
                    .min(8)]
            };
            let peak = if row + 1 == CHART_ROWS { format!(" {}", grouped(peak.round())) } else { String::new() };
            let edge = || Tone::Faint.of("│");
            page.line([
                format!("{label:LABEL_WIDTH$}").into(),
                edge(),
                tone.of(values.iter().map(bar).collect::<String>()),
                edge(),
                Tone::Faint.of(peak),
            ]);
        }
    };
    bars(["traffic", "  records/s"], &samples.traffic, samples.top_traffic(), Tone::Plain);
    for (side, (name, tone)) in [("on-demand", Tone::Warning), ("provisioned", Tone::Good)].into_iter().enumerate() {
        bars([name, "  pollers"], &samples.pollers[side], samples.top_pollers(), tone);
        bars(["", "  lag"], &samples.lag[side], samples.top_lag(), Tone::Danger);
    }
    page.line([
        Cell::gap(LABEL_WIDTH),
        Tone::Faint.of(format!("0{:>width$} peak", elapsed(replay.duration_seconds), width = columns + 1)),
    ]);
}
