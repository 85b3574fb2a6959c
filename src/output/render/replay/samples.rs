//! A replay cut into equal columns for a chart. Each column has the highest value in its time, so no spike is lost.

use crate::engine::simulate::{Curve, Outcome, Point, Replay};

pub struct Samples {
    pub traffic: Vec<f64>,
    pub on_demand: ModeSamples,
    pub provisioned: ModeSamples,
}

pub struct ModeSamples {
    pub pollers: Vec<f64>,
    pub lag: Vec<f64>,
}

impl Samples {
    pub fn new(replay: &Replay, curve: &Curve, columns: usize) -> Self {
        let duration = replay.duration_seconds;
        let traffic = curve.rows.windows(2).map(|pair| Segment::level(pair[0].second, pair[1].second, pair[0].rate));
        Self {
            traffic: highest_in_each_column(traffic, duration, columns),
            on_demand: ModeSamples::new(&replay.on_demand, duration, columns),
            provisioned: ModeSamples::new(&replay.provisioned, duration, columns),
        }
    }

    pub fn peak_traffic(&self) -> f64 {
        peak(&self.traffic)
    }

    /// Of both modes, so that they can be drawn to one scale.
    pub fn peak_pollers(&self) -> f64 {
        peak(&self.on_demand.pollers).max(peak(&self.provisioned.pollers))
    }

    /// Of both modes, so that they can be drawn to one scale.
    pub fn peak_lag(&self) -> f64 {
        peak(&self.on_demand.lag).max(peak(&self.provisioned.lag))
    }
}

impl ModeSamples {
    fn new(outcome: &Outcome, duration: u64, columns: usize) -> Self {
        let pollers = outcome.series.windows(2).map(|pair| Segment::of_pollers(pair[0], pair[1]));
        let lag = outcome.series.windows(2).map(|pair| Segment::of_lag(pair[0], pair[1]));
        Self {
            pollers: highest_in_each_column(pollers, duration, columns),
            lag: highest_in_each_column(lag, duration, columns),
        }
    }
}

pub fn peak(values: &[f64]) -> f64 {
    values.iter().copied().fold(0.0, f64::max)
}

/// A value that changes in a straight line between two times.
struct Segment {
    start_second: u64,
    end_second: u64,
    start_value: f64,
    end_value: f64,
}

impl Segment {
    fn level(start_second: u64, end_second: u64, value: f64) -> Self {
        Self { start_second, end_second, start_value: value, end_value: value }
    }

    fn of_pollers(start: Point, end: Point) -> Self {
        Self::level(start.second, end.second, start.pollers.into())
    }

    fn of_lag(start: Point, end: Point) -> Self {
        Self {
            start_second: start.second,
            end_second: end.second,
            start_value: start.lag_records as f64,
            end_value: end.lag_records as f64,
        }
    }
}

fn highest_in_each_column(segments: impl Iterator<Item = Segment>, duration: u64, columns: usize) -> Vec<f64> {
    let in_columns = |second: u64| (second * columns as u64) as f64 / duration.max(1) as f64;
    let mut highest = vec![0.0_f64; columns];
    for segment in segments {
        let start = in_columns(segment.start_second);
        let end = in_columns(segment.end_second);
        let rise = segment.end_value - segment.start_value;
        let value_at =
            |edge: usize| segment.start_value + rise * ((edge as f64).clamp(start, end) - start) / (end - start);
        // A straight line is highest at one of a column's two edges.
        for (column, value) in highest.iter_mut().enumerate().take(end.ceil() as usize).skip(start as usize) {
            *value = value.max(value_at(column)).max(value_at(column + 1));
        }
    }
    highest
}
