//! A chart as inline SVG.
//!
//! Labels are placed by percentages and only the lines are stretched, so the text keeps its size at any width.

use maud::{Markup, html};
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::inline::cell;
use crate::engine::report::Point;
use crate::output::render::document::Chart;
use crate::output::render::escape::plain;
use crate::vocabulary::phrases::{grouped, joined};
use crate::vocabulary::units::Day;

/// As many as fit on a phone.
const MOST_MONTHS: usize = 5;
/// A spike or a steep forecast may leave the chart above this, so that the rest stays readable.
const HIGHEST: f64 = 2.0;
/// The line of the history breaks where more days than this are missing.
const LONGEST_GAP: i32 = 14;

pub fn chart(chart: &Chart) -> Markup {
    let Some(scale) = Scale::of(chart) else { return Markup::default() };
    let Chart { caption, history, ahead, limit: at_the_limit, reached } = chart;
    let stretches = history.chunk_by(|a, b| b.day.number() - a.day.number() <= LONGEST_GAP);
    let measured = joined(stretches.map(|stretch| scale.path(stretch.iter().map(expected))), "");
    let lows = ahead.iter().rev().map(|point| (point.day, number(point.low)));
    let range = scale.path(ahead.iter().map(|point| (point.day, number(point.high))).chain(lows));
    let limit = percent(scale.y(1.0));
    html! {
        figure.chart {
            figcaption { (cell(caption)) }
            svg role="img" aria-label=(plain(&caption.text())) {
                (axes(&scale))
                svg viewBox="0 0 100 100" preserveAspectRatio="none" width="100%" height="100%" {
                    path.range d=(range) {}
                    path.measured d=(measured) {}
                    path.expected d=(scale.path(ahead.iter().map(expected))) {}
                }
                line.limit x2="100%" y1=(limit) y2=(limit) {}
                text.limit x="4" y=(limit) dy="-6" { "The limit: " (plain(at_the_limit)) }
                @if let Some(day) = reached.filter(|&day| day <= scale.last) {
                    circle.reached cx=(percent(scale.x(day))) cy=(limit) r="5" {}
                }
            }
            (legend(!history.is_empty()))
        }
    }
}

fn axes(scale: &Scale) -> Markup {
    html! {
        @for level in scale.levels() {
            @let y = percent(scale.y(level));
            line x2="100%" y1=(y) y2=(y) {}
            text x="-8" y=(y) dy="4" text-anchor="end" { (grouped((level * 100.0).round())) "%" }
        }
        @for (day, label) in scale.months() {
            @let x = percent(scale.x(day));
            line x1=(x) x2=(x) y2="100%" {}
            text x=(x) y="100%" dy="18" text-anchor="middle" { (label) }
        }
    }
}

fn legend(has_history: bool) -> Markup {
    html! {
        p.small {
            @if has_history { span { svg { path.measured d="M1 5h20" {} } "from measured traffic" } " " }
            span { svg { path.expected d="M1 5h20" {} } "forecast" } " "
            span { svg { path.range d="M0 0h22v10H0z" {} } "its range" }
        }
    }
}

/// Turns days and values into places, from 0 to 100 across and down.
struct Scale {
    first: Day,
    last: Day,
    top: f64,
}

impl Scale {
    /// `None` unless the chart spans some time.
    fn of(Chart { history, ahead, .. }: &Chart) -> Option<Self> {
        let points = || history.iter().chain(ahead);
        let first = points().next()?.day;
        let last = points().last()?.day;
        let highest = points().map(|point| number(point.value)).fold(1.0, f64::max);
        let today = ahead.first().map_or(0.0, |point| number(point.value));
        (first < last).then_some(Self { first, last, top: 1.15 * highest.min(HIGHEST.max(1.5 * today)) })
    }

    fn x(&self, day: Day) -> f64 {
        100.0 * f64::from(day.number() - self.first.number()) / f64::from(self.last.number() - self.first.number())
    }

    fn y(&self, value: f64) -> f64 {
        100.0 * (1.0 - value / self.top)
    }

    /// It ends in a step of no length, so that a lone point shows as a dot.
    fn path(&self, points: impl Iterator<Item = (Day, f64)>) -> String {
        let places = joined(points.map(|(day, value)| format!("{:.2},{:.2}", self.x(day), self.y(value))), " ");
        if places.is_empty() { places } else { format!("M{places}h0") }
    }

    /// At most six, a round step apart.
    fn levels(&self) -> impl Iterator<Item = f64> {
        let mut steps = (0..30).flat_map(|power| [0.25, 0.5, 1.0].map(|digits| digits * 10_f64.powi(power)));
        let step = steps.find(|step| step * 6.0 > self.top).unwrap_or(self.top);
        (0..6).map(move |count| step * f64::from(count)).filter(|&level| level <= self.top)
    }

    /// The first days of evenly spaced months. A label has the year where that is new.
    fn months(&self) -> Vec<(Day, String)> {
        let starts = std::iter::successors(Some(self.first.plus(-1)), |day| Some(day.first_of_next_month()));
        let starts: Vec<Day> = starts.skip(1).take_while(|&day| day < self.last).collect();
        let mut year = None;
        let label = |&day: &Day| {
            let is_new_year = year.replace(day.date().year()) != Some(day.date().year());
            (day, day.date().strftime(if is_new_year { "%b %Y" } else { "%b" }).to_string())
        };
        starts.iter().step_by(starts.len().div_ceil(MOST_MONTHS).max(1)).map(label).collect()
    }
}

fn expected(point: &Point) -> (Day, f64) {
    (point.day, number(point.value))
}

fn number(figure: Decimal) -> f64 {
    figure.to_f64().unwrap_or_default()
}

fn percent(place: f64) -> String {
    format!("{place:.2}%")
}
