//! A replay cut into equal columns for a chart. Each keeps its highest value, so that no spike is lost.

use crate::simulate::{Curve, Outcome, Point, Replay};

pub struct Samples {
    pub traffic: Vec<f64>,
    /// On-demand, then provisioned.
    pub pollers: [Vec<f64>; 2],
    pub lag: [Vec<f64>; 2],
}

impl Samples {
    pub fn new(replay: &Replay, curve: &Curve, columns: usize) -> Self {
        let sides = [&replay.on_demand, &replay.provisioned];
        let sample =
            |stretches: &mut dyn Iterator<Item = Stretch>| highest(stretches, replay.duration_seconds, columns);
        let of =
            |side: &Outcome, values: fn(&Point, &Point) -> [f64; 2]| {
                sample(&mut side.series.windows(2).map(|pair| Stretch {
                    seconds: [pair[0].second, pair[1].second],
                    values: values(&pair[0], &pair[1]),
                }))
            };
        Self {
            traffic: sample(
                &mut curve
                    .rows
                    .windows(2)
                    .map(|pair| Stretch { seconds: [pair[0].second, pair[1].second], values: [pair[0].rate; 2] }),
            ),
            pollers: sides.map(|side| of(side, |from, _| [from.pollers.into(); 2])),
            lag: sides.map(|side| of(side, |from, to| [from.lag_records as f64, to.lag_records as f64])),
        }
    }

    pub fn top_traffic(&self) -> f64 {
        top(&self.traffic)
    }

    /// The two modes share a scale.
    pub fn top_pollers(&self) -> f64 {
        top(self.pollers.iter().flatten())
    }

    pub fn top_lag(&self) -> f64 {
        top(self.lag.iter().flatten())
    }
}

fn top<'a>(values: impl IntoIterator<Item = &'a f64>) -> f64 {
    values.into_iter().copied().fold(0.0, f64::max)
}

/// A straight line between two times.
struct Stretch {
    seconds: [u64; 2],
    values: [f64; 2],
}

fn highest(stretches: impl Iterator<Item = Stretch>, duration: u64, columns: usize) -> Vec<f64> {
    let mut highest = vec![0.0_f64; columns];
    for Stretch { seconds, values: [first, last] } in stretches {
        let [start, end] = seconds.map(|second| (second * columns as u64) as f64 / duration.max(1) as f64);
        let at = |place: usize| first + (last - first) * ((place as f64).clamp(start, end) - start) / (end - start);
        for (column, value) in highest.iter_mut().enumerate().take(end.ceil() as usize).skip(start as usize) {
            *value = value.max(at(column)).max(at(column + 1));
        }
    }
    highest
}

/// `1h 5m`: the two largest units.
pub fn elapsed(seconds: u64) -> String {
    let parts = [(seconds / 86_400, "d"), (seconds / 3_600 % 24, "h"), (seconds / 60 % 60, "m"), (seconds % 60, "s")];
    let shown = parts.iter().skip_while(|(count, _)| *count == 0).take(2).filter(|(count, _)| *count > 0);
    let text = crate::words::joined(shown.map(|(count, unit)| format!("{count}{unit}")), " ");
    if text.is_empty() { "0".to_owned() } else { text }
}
