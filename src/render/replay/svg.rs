//! A replay as a picture: traffic, pollers and lag on one axis of time.

use super::samples::{Samples, elapsed};
use crate::render::page::plain;
use crate::simulate::{Curve, Replay};
use crate::words::{clipped, grouped, joined};

const WIDTH: usize = 900;
const LEFT: usize = 100;
const PLOT_WIDTH: usize = 770;
const PLOT_HEIGHT: usize = 130;
const PANEL_HEIGHT: usize = 185;
const TOP: usize = 90;
const GREY: &str = "#57606a";
/// Told apart without colour too: the second is dashed.
const MODES: [(&str, &str); 2] =
    [("on-demand", r##"stroke="#d55e00""##), ("provisioned", r##"stroke="#0072b2" stroke-dasharray="7 3""##)];
const TIME_STEPS: [u64; 16] =
    [1, 5, 15, 60, 120, 300, 600, 1_800, 3_600, 10_800, 21_600, 43_200, 86_400, 432_000, 1_296_000, 5_184_000];

pub fn svg(replay: &Replay, curve: &Curve) -> String {
    let samples = Samples::new(replay, curve, PLOT_WIDTH);
    let title = escaped(&format!("{}: on-demand and provisioned (estimates)", clipped(replay.address.as_str(), 60)));
    let height = TOP + 3 * PANEL_HEIGHT + 5;
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" role="img" font-family="sans-serif" font-size="12" fill="{GREY}">"#
        ),
        format!("<title>{title}</title>"),
        r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned(),
        format!(r#"<text x="{LEFT}" y="28" font-size="17" fill="black">{title}</text>"#),
    ];
    for (side, (outcome, (name, stroke))) in [&replay.on_demand, &replay.provisioned].into_iter().zip(MODES).enumerate()
    {
        let x = LEFT + side * PLOT_WIDTH / 2;
        parts.push(format!(r#"<path d="M{x} 48h28" {stroke} stroke-width="2"/><text x="{}" y="52">{name}: peak lag ~{} records</text>"#, x + 36, grouped(outcome.peak_lag_records)));
    }
    let grey = format!(r#"stroke="{GREY}""#);
    let by_mode = |values: &'_ [Vec<f64>; 2]| values.clone().into_iter().zip(MODES.map(|(_, stroke)| stroke)).collect();
    let panels: [(&str, f64, Vec<_>); 3] = [
        ("Traffic, in records a second", samples.top_traffic(), vec![(samples.traffic.clone(), grey.as_str())]),
        ("Pollers", samples.top_pollers(), by_mode(&samples.pollers)),
        ("Lag, in records", samples.top_lag(), by_mode(&samples.lag)),
    ];
    for (number, (label, top, lines)) in panels.into_iter().enumerate() {
        let (step, steps) = scale(top);
        parts.push(format!(
            r#"<g transform="translate({LEFT} {})"><text y="-10" font-size="13" fill="black">{label}</text>"#,
            TOP + number * PANEL_HEIGHT
        ));
        parts.extend(axes(step, steps, replay.duration_seconds));
        parts.extend(lines.iter().map(|(values, stroke)| line(values, step * steps as f64, stroke)));
        parts.push("</g>".to_owned());
    }
    parts.push(format!(
        r#"<text x="{}" y="{}" text-anchor="middle">Time from the first row</text></svg>"#,
        LEFT + PLOT_WIDTH / 2,
        height - 18
    ));
    joined(parts, "\n") + "\n"
}

/// A round step, and how many of them reach `top`.
fn scale(top: f64) -> (f64, usize) {
    let steps = (0..20).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
    let step = steps.into_iter().find(|step| step * 4.0 >= top).unwrap_or(top);
    (step, ((top / step).ceil() as usize).max(1))
}

fn axes(step: f64, steps: usize, duration: u64) -> impl Iterator<Item = String> {
    let levels = (0..=steps).map(move |level| {
        let (y, label) = (PLOT_HEIGHT - PLOT_HEIGHT * level / steps, grouped(step * level as f64));
        format!(
            r##"<path d="M0 {y}h{PLOT_WIDTH}" stroke="#d8dee4"/><text x="-8" y="{}" text-anchor="end">{label}</text>"##,
            y + 4
        )
    });
    let interval = TIME_STEPS.into_iter().find(|interval| interval * 8 >= duration).unwrap_or(duration);
    let times = (0..=duration).step_by(interval as usize).map(move |second| {
        let x = second * PLOT_WIDTH as u64 / duration.max(1);
        format!(r#"<text x="{x}" y="{}" text-anchor="middle">{}</text>"#, PLOT_HEIGHT + 17, elapsed(second))
    });
    levels.chain(times)
}

fn line(values: &[f64], top: f64, stroke: &str) -> String {
    let is_corner = |x: &usize| *x == 0 || values.get(x + 1) != Some(&values[*x]) || values[x - 1] != values[*x];
    let points =
        (0..values.len()).filter(is_corner).map(|x| format!("{x},{:.1}", PLOT_HEIGHT as f64 * (1.0 - values[x] / top)));
    format!(r#"<polyline fill="none" {stroke} stroke-width="2" points="{}"/>"#, joined(points, " "))
}

fn escaped(text: &str) -> String {
    plain(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
