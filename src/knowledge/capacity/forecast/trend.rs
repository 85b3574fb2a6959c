//! Where one series is heading, with a range.

use super::series::{Point, by_weekday, median, newest};
use super::slope::{Shape, Slope, WINDOW_DAYS};
use super::steps;

/// Every weekday twice.
pub const LEAST_DAYS: usize = 14;
/// The level is that of this many of the newest days.
const LEVEL_DAYS: i32 = 28;
/// The standard error of a median, over that of a mean.
const COST_OF_MEDIAN: f64 = 1.25;
/// As logarithms of the odds: from where compounding is expected, and from where the other shape is ruled out.
const LIKELY: f64 = 1.0;
const CERTAIN: f64 = 4.0;
/// A rate is told from noise once it is this part of its own margin, which noise alone reaches one time in twenty.
const CLEAR: f64 = 0.8;

/// The ends of the range, and what lies between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    Low,
    Expected,
    High,
}

/// What stands for a week.
#[derive(Clone, Copy)]
pub enum Level {
    MeanDay,
    BusiestDay,
}

#[derive(Clone, Copy, Debug)]
struct Curve {
    /// On the newest day.
    level: f64,
    shape: Shape,
}

#[derive(Clone, Copy, Debug)]
pub struct Trend {
    newest_day: i32,
    low: Curve,
    expected: Curve,
    high: Curve,
}

impl Trend {
    /// `days` are numbered, and in order. `None` if too few of them are recent.
    pub fn of(days: impl DoubleEndedIterator<Item = (i32, f64)>, level: Level) -> Option<Self> {
        let mut days = days.rev().peekable();
        let &(newest_day, _) = days.peek()?;
        let points = days.map(|(day, value)| Point { day: day - newest_day, value, stretch: 0 });
        let [.., longest] = WINDOW_DAYS;
        let mut points: Vec<Point> = points.take_while(|point| point.day > -longest).collect();
        if points.len() < LEAST_DAYS {
            return None;
        }
        points.reverse();
        steps::level_out(&mut points);

        let recent = newest(&points, LEVEL_DAYS);
        let curve = |shape: Shape, times: f64| Curve { level: level.of(recent, shape) * times, shape };
        let Some(slope) = Slope::of(&points) else {
            let flat = curve(Shape::FLAT, 1.0);
            return Some(Self { newest_day, low: flat, expected: flat, high: flat });
        };
        let errors = errors_in_range(points.len());
        let rate_margin = errors * slope.error;
        let level_margin = (errors * COST_OF_MEDIAN * slope.noise / (recent.len() as f64).sqrt()).exp();
        let shape_from = |odds| if slope.odds_of_compounding > odds { slope.compounding } else { slope.linear };
        let likeliest = shape_from(LIKELY);
        Some(Self {
            newest_day,
            low: curve(shape_from(CERTAIN).faster_by(-rate_margin), level_margin.recip()),
            expected: curve(if likeliest.rate().abs() > CLEAR * rate_margin { likeliest } else { Shape::FLAT }, 1.0),
            high: curve(shape_from(-CERTAIN).faster_by(rate_margin), level_margin),
        })
    }

    /// What falls is taken to stay where it is, so that no forecast makes room.
    pub fn on(&self, day: f64, case: Case) -> f64 {
        let days_on = (day - f64::from(self.newest_day)).max(0.0);
        let value = |curve: Curve| curve.level * curve.shape.at(days_on).clamp(1.0, f64::from(u32::MAX));
        match case {
            Case::Low => value(self.low).min(value(self.expected)),
            Case::Expected => value(self.expected),
            Case::High => value(self.high).max(value(self.expected)),
        }
    }

    /// True if it can't be told from noise.
    pub fn is_flat(&self) -> bool {
        self.expected.shape == Shape::FLAT
    }

    /// If it is flat, expects it to grow as `whole` does, of which it is a part.
    pub fn follow(&mut self, whole: &Self) {
        if whole.expected.shape.rate() <= 0.0 || !self.is_flat() {
            return;
        }
        // A flat level is that of the middle of its days.
        self.expected.level *= whole.expected.shape.at(f64::from(-LEVEL_DAYS / 2)).recip();
        self.expected.shape = whole.expected.shape;
    }
}

/// How many standard errors the range reaches to each side. The noise of a short series is itself uncertain.
fn errors_in_range(days: usize) -> f64 {
    2.0 + 8.0 / (days as f64 - 7.0)
}

impl Level {
    fn of(self, points: &[Point], shape: Shape) -> f64 {
        let usual = |days: Vec<Point>| {
            let levels: Vec<f64> = days.iter().map(|it| it.value / shape.at(it.day.into())).collect();
            // Either of two may be a spike.
            if let [one, other] = levels[..] { Some(one.min(other)) } else { median(levels) }
        };
        let weekdays: Vec<f64> = by_weekday(points).into_iter().filter_map(usual).collect();
        match self {
            Self::MeanDay => weekdays.iter().sum::<f64>() / weekdays.len() as f64,
            Self::BusiestDay => weekdays.into_iter().fold(0.0, f64::max),
        }
    }
}
