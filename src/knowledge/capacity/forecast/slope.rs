//! How fast a series grows, and how well that is known.
//!
//! It is the median of the slopes between every two days of the same weekday: Theil and Sen's estimator, by season.

use super::series::{Point, by_weekday, median, newest, noise, weekly_changes};

/// The longest of these is used that agrees with the shorter ones, so that growth which began lately isn't diluted.
pub const WINDOW_DAYS: [i32; 3] = [28, 56, 112];
/// In standard errors.
const AGREEMENT: f64 = 2.5;
/// The standard error of a median of slopes, over that of least squares.
const COST_OF_MEDIANS: f64 = 1.1;
/// Nothing is taken to have been below this part of its newest level.
const LEAST_LEVEL: f64 = 0.01;

/// Each has its growth in a day, as a part of the newest day's level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Linear(f64),
    Compounding(f64),
}

impl Shape {
    pub const FLAT: Self = Self::Linear(0.0);

    pub fn rate(self) -> f64 {
        let (Self::Linear(rate) | Self::Compounding(rate)) = self;
        rate
    }

    pub fn faster_by(self, more: f64) -> Self {
        match self {
            Self::Linear(rate) => Self::Linear(rate + more),
            Self::Compounding(rate) => Self::Compounding(rate + more),
        }
    }

    /// The level on `day`, where that of day 0 is 1.
    pub fn at(self, day: f64) -> f64 {
        match self {
            Self::Linear(rate) => 1.0 + rate * day,
            Self::Compounding(rate) => (rate * day).exp(),
        }
        .max(LEAST_LEVEL)
    }
}

pub struct Slope {
    pub linear: Shape,
    pub compounding: Shape,
    /// How much better compounding fits, as the logarithm of the odds.
    pub odds_of_compounding: f64,
    /// The standard error of either rate.
    pub error: f64,
    /// That of one day, as a part of its value. It is larger where days stray together.
    pub noise: f64,
}

impl Slope {
    /// `None` if no two days with traffic can be compared.
    pub fn of(points: &[Point]) -> Option<Self> {
        let busy: Vec<Point> = points.iter().copied().filter(|point| point.value > 0.0).collect();
        let mut windows: Vec<Window> = WINDOW_DAYS.iter().filter_map(|&days| Window::of(newest(&busy, days))).collect();
        let longest = windows.last()?;
        let noise_around = |shape| noise(&weekly_changes(&residuals(longest.points, shape)));
        let daily_noise = noise_around(longest.linear).min(noise_around(longest.compounding));

        let is_at_odds = |index: &usize| windows[..*index].iter().any(|it| !it.allows(&windows[*index], daily_noise));
        windows.truncate((0..windows.len()).find(is_at_odds).unwrap_or(windows.len()));
        let Window { points, linear, compounding, error_per_noise } = windows.pop()?;

        let off_linear = residuals(points, linear);
        let off_compounding = residuals(points, compounding);
        let persistence = persistence(&off_linear, daily_noise).min(persistence(&off_compounding, daily_noise));
        let noise = daily_noise * persistence;
        let odds_of_compounding = (misfit(&off_linear) - misfit(&off_compounding)) / (noise * persistence);
        Some(Self { linear, compounding, odds_of_compounding, error: noise * error_per_noise, noise })
    }
}

struct Window<'a> {
    points: &'a [Point],
    linear: Shape,
    compounding: Shape,
    error_per_noise: f64,
}

impl<'a> Window<'a> {
    fn of(points: &'a [Point]) -> Option<Self> {
        let mut linear = Vec::new();
        let mut compounding = Vec::new();
        let mut spread = 0.0;
        for weekday in by_weekday(points) {
            for alike in weekday.chunk_by(|a, b| a.stretch == b.stretch) {
                let days: Vec<_> = alike.iter().map(|it| (f64::from(it.day), it.value, it.value.ln())).collect();
                for (index, &(day, value, logarithm)) in days.iter().enumerate() {
                    for &(earlier_day, earlier_value, earlier_logarithm) in &days[..index] {
                        let slope = (value - earlier_value) / (day - earlier_day);
                        let newest_level = (value - slope * day).max(value * LEAST_LEVEL);
                        linear.push(slope / newest_level);
                        compounding.push((logarithm - earlier_logarithm) / (day - earlier_day));
                        spread += (day - earlier_day).powi(2) / days.len() as f64;
                    }
                }
            }
        }
        Some(Self {
            points,
            linear: Shape::Linear(median(linear)?),
            compounding: Shape::Compounding(median(compounding)?),
            error_per_noise: COST_OF_MEDIANS / f64::sqrt(spread),
        })
    }

    fn allows(&self, longer: &Self, noise: f64) -> bool {
        let is_near =
            |own: Shape, other: Shape| (own.rate() - other.rate()).abs() <= AGREEMENT * noise * self.error_per_noise;
        is_near(self.linear, longer.linear) || is_near(self.compounding, longer.compounding)
    }
}

/// Each day's value over what the shape and its weekday lead one to expect.
fn residuals(points: &[Point], shape: Shape) -> Vec<Point> {
    let levelled = |point: &Point| Point { value: point.value / shape.at(point.day.into()), ..*point };
    let points: Vec<Point> = points.iter().map(levelled).collect();
    let usual = by_weekday(&points).map(|days| median(days.iter().map(|it| it.value).collect()).unwrap_or(1.0));
    points.into_iter().map(|point| Point { value: point.value / usual[point.weekday()], ..point }).collect()
}

fn misfit(residuals: &[Point]) -> f64 {
    residuals.iter().map(|point| point.value.ln().abs()).sum()
}

/// Days that stray the same way as the day before tell less. This is how many times the errors grow for that.
fn persistence(residuals: &[Point], noise: f64) -> f64 {
    const MOST_CORRELATION: f64 = 0.9;
    let strays: Vec<f64> = residuals.iter().map(|it| it.value.ln().clamp(-3.0 * noise, 3.0 * noise)).collect();
    let together: f64 = strays.windows(2).map(|pair| pair[0] * pair[1]).sum();
    let alone: f64 = strays.iter().map(|stray| stray * stray).sum();
    let correlation = (together / alone.max(f64::EPSILON)).clamp(0.0, MOST_CORRELATION);
    ((1.0 + correlation) / (1.0 - correlation)).sqrt()
}
