//! Bar charts of traffic, pollers and lag, drawn with block characters.

use super::elapsed::elapsed;
use super::samples::{Samples, peak};
use crate::engine::simulate::{Curve, Replay};
use crate::output::render::document::{Cell, Line, Tone};
use crate::vocabulary::phrases::grouped;

/// A character that is filled from 0 to 8 eighths.
const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const ROWS: usize = 2;
const LABEL_WIDTH: usize = 14;
const PEAK_WIDTH: usize = 14;
const BORDERS_WIDTH: usize = 2;

pub fn chart(replay: &Replay, curve: &Curve, width: usize) -> Vec<Line> {
    let columns = width.clamp(40, 100) - LABEL_WIDTH - PEAK_WIDTH - BORDERS_WIDTH;
    let samples = Samples::new(replay, curve, columns);
    let mut lines = bars(["traffic", "  records/s"], &samples.traffic, samples.peak_traffic(), Tone::Plain);
    for (name, mode, tone) in
        [("on-demand", &samples.on_demand, Tone::Warning), ("provisioned", &samples.provisioned, Tone::Good)]
    {
        lines.extend(bars([name, "  pollers"], &mode.pollers, samples.peak_pollers(), tone));
        lines.extend(bars(["", "  lag"], &mode.lag, samples.peak_lag(), Tone::Danger));
    }
    let time_axis = format!("0{:>width$} peak", elapsed(replay.duration_seconds), width = columns + 1);
    lines.push(vec![Cell::gap(LABEL_WIDTH), Tone::Faint.of(time_axis)]);
    lines
}

/// `labels` has one for each row, from the top. A value of `full_scale` fills all the rows.
fn bars(labels: [&str; ROWS], values: &[f64], full_scale: f64, tone: Tone) -> Vec<Line> {
    let line = |(row, label): (usize, &str)| {
        let rows_below = ROWS - 1 - row;
        let bars: String = values.iter().map(|&value| bar(value, full_scale, rows_below)).collect();
        let peak = if rows_below == 0 { format!(" {}", grouped(peak(values).round())) } else { String::new() };
        vec![
            format!("{label:LABEL_WIDTH$}").into(),
            Tone::Faint.of("│"),
            tone.of(bars),
            Tone::Faint.of("│"),
            Tone::Faint.of(peak),
        ]
    };
    labels.into_iter().enumerate().map(line).collect()
}

/// The part of a value's bar that is in one row.
fn bar(value: f64, full_scale: f64, rows_below: usize) -> char {
    let fraction = value / full_scale.max(f64::MIN_POSITIVE);
    let eighths = (fraction * (ROWS * 8) as f64).ceil() as usize;
    BARS[eighths.saturating_sub(rows_below * 8).min(8)]
}
