//! The days of a series, and what the recorded days add to metrics of a short time.

use std::collections::BTreeMap;

use super::series::Sample;
use super::timeline::{DayOfSteps, Timeline};
use crate::model::{Coverage, Daily, Days, PeakAndMean, Period};
use crate::store::usage::as_stored;
use crate::vocabulary::units::{Day, Duration, Timestamp};

/// A day counts if this much of it was sampled. Less would take some hours of the day for all.
const WHOLE_DAY: f64 = 0.9;

/// Leaves out the days on which a broker's series is missing, unless the topic has no more than the others by now.
pub fn of_rates(timeline: &Timeline, most_series: u32) -> Days {
    let mut expected_series = 0;
    let is_whole = |day: &DayOfSteps| {
        expected_series = day.series().max(expected_series).min(most_series);
        day.seconds >= WHOLE_DAY * Day::SECONDS && day.series() >= expected_series
    };
    Days::default().with(timeline.days().into_iter().filter(is_whole).map(|day| daily(day.day, day.peak_and_mean())))
}

/// A function has samples only while it is invoked, so a day is whole if it is within their `period`.
pub fn of_durations(samples: &[Sample], period: Period, weight: impl Fn(&Sample) -> f64) -> Days {
    let mut by_day: BTreeMap<Day, Vec<&Sample>> = BTreeMap::new();
    for sample in samples {
        by_day.entry(Day::at(sample.from)).or_default().push(sample);
    }
    by_day.retain(|&day, _| seconds_within(day, seconds(period.from), seconds(period.to)) >= WHOLE_DAY * Day::SECONDS);
    Days::default().with(by_day.into_iter().map(|(day, samples)| {
        let peak = samples.iter().map(|sample| sample.value).fold(0.0, f64::max);
        let total: f64 = samples.iter().map(|sample| sample.value * weight(sample)).sum();
        let mean = total / samples.into_iter().map(&weight).sum::<f64>();
        daily(day, PeakAndMean { peak, mean: mean.min(peak) })
    }))
}

fn daily(day: Day, figures: PeakAndMean<f64>) -> Daily {
    Daily { day, mean: as_stored(figures.mean), peak: as_stored(figures.peak) }
}

/// Figures, and the time that they are of.
pub struct Lengthened {
    pub figures: PeakAndMean<f64>,
    pub coverage: Coverage,
    pub from: Timestamp,
}

/// Makes new figures up to the time that plans use, with the days before them. `None` if no day adds anything.
pub fn lengthened(new: PeakAndMean<f64>, coverage: Coverage, recorded: &Days) -> Option<Lengthened> {
    let end = seconds(coverage.until);
    let earliest = end - Coverage::AMPLE.in_seconds();
    let start = end - coverage.length.in_seconds();
    let added = recorded.iter().map(|daily| (daily, seconds_within(daily.day, earliest, start)));
    let added: Vec<(&Daily, f64)> = added.filter(|&(_, seconds)| seconds > 0.0).collect();
    let from = Timestamp::from_second(added.first()?.0.day.start().max(earliest) as i64)?;

    let mut peak = new.peak;
    let mut length = coverage.length.in_seconds();
    let mut total = new.mean * length;
    for (daily, seconds) in added {
        peak = peak.max(daily.peak.into());
        length += seconds;
        total += f64::from(daily.mean) * seconds;
    }
    let coverage = Coverage { length: Duration::seconds(length as u32), ..coverage };
    Some(Lengthened { figures: PeakAndMean { peak, mean: (total / length).min(peak) }, coverage, from })
}

fn seconds(moment: Timestamp) -> f64 {
    moment.as_second() as f64
}

fn seconds_within(day: Day, from: f64, to: f64) -> f64 {
    to.min(day.start() + Day::SECONDS) - from.max(day.start())
}
