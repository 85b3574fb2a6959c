//! One figure for each day, and the statistics of it that an odd day can't move.

pub const WEEK: i32 = 7;
/// Days are stored to three digits, so no series is known to be steadier than this.
const LEAST_NOISE: f64 = 0.003;
/// The standard deviation of normal noise, over its median distance from the middle.
const DEVIATION_PER_MEDIAN: f64 = 1.4826;

#[derive(Clone, Copy, Debug)]
pub struct Point {
    /// The newest is 0, and the others are negative.
    pub day: i32,
    pub value: f64,
    /// How many steps came before it.
    pub stretch: u32,
}

impl Point {
    pub fn weekday(self) -> usize {
        self.day.rem_euclid(WEEK) as usize
    }
}

/// Those of the newest `days`.
pub fn newest(points: &[Point], days: i32) -> &[Point] {
    &points[points.partition_point(|point| point.day <= -days)..]
}

/// Comparing a day only with others of its weekday takes the weekly rhythm out.
pub fn by_weekday(points: &[Point]) -> [Vec<Point>; WEEK as usize] {
    let mut weekdays: [Vec<Point>; WEEK as usize] = Default::default();
    for &point in points {
        weekdays[point.weekday()].push(point);
    }
    weekdays
}

/// Each point that has one a week before it: its day, and the logarithm of their ratio.
pub fn weekly_changes(points: &[Point]) -> Vec<(i32, f64)> {
    let change = |point: &Point| {
        let earlier = points[points.binary_search_by_key(&(point.day - WEEK), |it| it.day).ok()?];
        (earlier.value > 0.0 && point.value > 0.0).then(|| (point.day, (point.value / earlier.value).ln()))
    };
    points.iter().filter_map(change).collect()
}

/// The standard deviation of a day, as a part of its value, that would give these changes.
pub fn noise(weekly_changes: &[(i32, f64)]) -> f64 {
    let changes = || weekly_changes.iter().map(|&(_, change)| change);
    let usual = median(changes().collect()).unwrap_or(0.0);
    let distance = median(changes().map(|change| (change - usual).abs()).collect()).unwrap_or(0.0);
    (distance * DEVIATION_PER_MEDIAN / std::f64::consts::SQRT_2).max(LEAST_NOISE)
}

pub fn median(mut values: Vec<f64>) -> Option<f64> {
    let is_even = values.len().is_multiple_of(2);
    let middle = values.len().checked_sub(1)? / 2;
    let (_, &mut lower, above) = values.select_nth_unstable_by(middle, f64::total_cmp);
    Some(if is_even { lower.midpoint(above.iter().copied().fold(f64::INFINITY, f64::min)) } else { lower })
}
