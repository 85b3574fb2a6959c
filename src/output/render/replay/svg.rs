//! A replay as a picture: panels of traffic, pollers and lag, on one axis of time.

use super::elapsed::elapsed;
use super::samples::Samples;
use crate::engine::simulate::{Curve, Outcome, Replay};
use crate::output::render::escape::plain;
use crate::vocabulary::phrases::{clipped, grouped, joined};

const WIDTH: usize = 900;
const HEIGHT: usize = TOP_MARGIN + 3 * PANEL_HEIGHT + 5;
const LEFT_MARGIN: usize = 100;
const TOP_MARGIN: usize = 90;
const PLOT_WIDTH: usize = 770;
const PLOT_HEIGHT: usize = 130;
const PANEL_HEIGHT: usize = 185;
const GREY: &str = "#57606a";
const ON_DEMAND_STROKE: &str = r##"stroke="#d55e00""##;
/// Dashed, so that the modes can be told apart without colour.
const PROVISIONED_STROKE: &str = r##"stroke="#0072b2" stroke-dasharray="7 3""##;
/// The seconds that may lie between two labels on the axis of time.
const TIME_STEPS: [u64; 16] =
    [1, 5, 15, 60, 120, 300, 600, 1_800, 3_600, 10_800, 21_600, 43_200, 86_400, 432_000, 1_296_000, 5_184_000];

struct Panel<'a> {
    label: &'a str,
    peak: f64,
    series: Vec<Series<'a>>,
}

struct Series<'a> {
    /// One for each pixel across the plot.
    values: &'a [f64],
    stroke: &'a str,
}

pub fn svg(replay: &Replay, curve: &Curve) -> String {
    let samples = Samples::new(replay, curve, PLOT_WIDTH);
    let traffic_stroke = format!(r#"stroke="{GREY}""#);
    let panels = [
        Panel {
            label: "Traffic, in records a second",
            peak: samples.peak_traffic(),
            series: vec![Series { values: &samples.traffic, stroke: &traffic_stroke }],
        },
        Panel {
            label: "Pollers",
            peak: samples.peak_pollers(),
            series: both_modes(&samples.on_demand.pollers, &samples.provisioned.pollers),
        },
        Panel {
            label: "Lag, in records",
            peak: samples.peak_lag(),
            series: both_modes(&samples.on_demand.lag, &samples.provisioned.lag),
        },
    ];

    let title = escaped(&format!("{}: on-demand and provisioned (estimates)", clipped(replay.address.as_str(), 60)));
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" font-family="sans-serif" font-size="12" fill="{GREY}">"#
        ),
        format!("<title>{title}</title>"),
        r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned(),
        format!(r#"<text x="{LEFT_MARGIN}" y="28" font-size="17" fill="black">{title}</text>"#),
        legend(LEFT_MARGIN, "on-demand", ON_DEMAND_STROKE, &replay.on_demand),
        legend(LEFT_MARGIN + PLOT_WIDTH / 2, "provisioned", PROVISIONED_STROKE, &replay.provisioned),
    ];
    for (number, panel) in panels.iter().enumerate() {
        write_panel(&mut lines, panel, TOP_MARGIN + number * PANEL_HEIGHT, replay.duration_seconds);
    }
    lines.push(format!(
        r#"<text x="{}" y="{}" text-anchor="middle">Time from the first row</text></svg>"#,
        LEFT_MARGIN + PLOT_WIDTH / 2,
        HEIGHT - 18
    ));
    joined(lines, "\n") + "\n"
}

fn both_modes<'a>(on_demand: &'a [f64], provisioned: &'a [f64]) -> Vec<Series<'a>> {
    vec![
        Series { values: on_demand, stroke: ON_DEMAND_STROKE },
        Series { values: provisioned, stroke: PROVISIONED_STROKE },
    ]
}

fn legend(x: usize, mode: &str, stroke: &str, outcome: &Outcome) -> String {
    let peak_lag = grouped(outcome.peak_lag_records);
    let sample = format!(r#"<path d="M{x} 48h28" {stroke} stroke-width="2"/>"#);
    format!(r#"{sample}<text x="{}" y="52">{mode}: peak lag ~{peak_lag} records</text>"#, x + 36)
}

fn write_panel(lines: &mut Vec<String>, panel: &Panel, y: usize, duration: u64) {
    let axis = ValueAxis::reaching(panel.peak);
    lines.push(format!(
        r#"<g transform="translate({LEFT_MARGIN} {y})"><text y="-10" font-size="13" fill="black">{}</text>"#,
        panel.label
    ));
    write_grid(lines, axis);
    write_time_labels(lines, duration);
    for series in &panel.series {
        lines.push(polyline(series, axis.top()));
    }
    lines.push("</g>".to_owned());
}

#[derive(Clone, Copy)]
struct ValueAxis {
    step: f64,
    steps: usize,
}

impl ValueAxis {
    /// Uses the smallest round step that reaches `peak` in four steps or fewer.
    fn reaching(peak: f64) -> Self {
        let mut round_steps = (0..20).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
        let step = round_steps.find(|step| step * 4.0 >= peak).unwrap_or(peak);
        Self { step, steps: ((peak / step).ceil() as usize).max(1) }
    }

    fn top(self) -> f64 {
        self.step * self.steps as f64
    }
}

fn write_grid(lines: &mut Vec<String>, axis: ValueAxis) {
    for level in 0..=axis.steps {
        let y = PLOT_HEIGHT - PLOT_HEIGHT * level / axis.steps;
        let label = grouped(axis.step * level as f64);
        let rule = format!(r##"<path d="M0 {y}h{PLOT_WIDTH}" stroke="#d8dee4"/>"##);
        lines.push(format!(r#"{rule}<text x="-8" y="{}" text-anchor="end">{label}</text>"#, y + 4));
    }
}

fn write_time_labels(lines: &mut Vec<String>, duration: u64) {
    let step = TIME_STEPS.into_iter().find(|step| step * 8 >= duration).unwrap_or(duration);
    let y = PLOT_HEIGHT + 17;
    for second in (0..=duration).step_by(step as usize) {
        let x = second * PLOT_WIDTH as u64 / duration.max(1);
        lines.push(format!(r#"<text x="{x}" y="{y}" text-anchor="middle">{}</text>"#, elapsed(second)));
    }
}

fn polyline(&Series { values, stroke }: &Series, top: f64) -> String {
    let mut points = Vec::new();
    for (x, &value) in values.iter().enumerate() {
        // A level stretch needs only its two ends.
        let is_inside_level_stretch = x > 0 && values[x - 1] == value && values.get(x + 1) == Some(&value);
        if !is_inside_level_stretch {
            let y = PLOT_HEIGHT as f64 * (1.0 - value / top);
            points.push(format!("{x},{y:.1}"));
        }
    }
    format!(r#"<polyline fill="none" {stroke} stroke-width="2" points="{}"/>"#, joined(points, " "))
}

fn escaped(text: &str) -> String {
    plain(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
