//! Adds up the brokers' series of one quantity, step by step. The sum of their separate peaks would be too high.
//!
//! Each series becomes spans of time with a rate. Brokers need not be sampled at the same moments: a span is shared out
//! among the steps that it overlaps.

use super::series::{Sample, Sampling};
use crate::model::PeakAndMean;
use crate::vocabulary::units::Day;

/// A query's step may be shorter than the scrape's, and its counters then move in jumps that look like peaks.
const LEAST_STEP_SECONDS: f64 = 60.0;
/// A gauge that is silent for longer than this many steps is taken to have stopped, as when its broker leads nothing.
const MOST_STEPS_BRIDGED: f64 = 30.0;
/// With `STEPS_PER_SPAN`, bounds the work for a few samples that are very far apart.
const STEPS_ALWAYS_ALLOWED: usize = 25_000;
const STEPS_PER_SPAN: usize = 16;
/// A longer step says too little of any one day.
const LONGEST_DAILY_STEP: f64 = 1.1 * Day::SECONDS;

pub struct Timeline {
    /// In seconds since 1970.
    pub start: f64,
    pub end: f64,
    step_seconds: f64,
    steps: Vec<Step>,
}

#[derive(Clone, Copy, Default)]
struct Step {
    measured: f64,
    /// What the brokers probably did while they weren't sampled.
    assumed: f64,
    /// How much of the step has any sample.
    seconds: f64,
    /// The time that each series has samples for, added up.
    series_seconds: f64,
}

/// The steps of one day, added up.
pub struct DayOfSteps {
    pub day: Day,
    /// How much of it has any sample.
    pub seconds: f64,
    series_seconds: f64,
    total: f64,
    peak: f64,
}

impl DayOfSteps {
    pub fn peak_and_mean(&self) -> PeakAndMean<f64> {
        let mean = self.total / self.seconds;
        PeakAndMean { peak: self.peak.max(mean), mean }
    }

    pub fn series(&self) -> u32 {
        (self.series_seconds / self.seconds).round() as u32
    }
}

#[derive(Clone, Copy)]
struct Span {
    from: f64,
    to: f64,
    rate: f64,
    /// It stands in for missing samples. It counts in the mean, but can't make a peak: a broker may be silent because
    /// it is down, and the others are then reporting its traffic.
    is_assumed: bool,
}

impl Span {
    fn measured(from: f64, to: f64, rate: f64) -> Self {
        Self { from, to, rate, is_assumed: false }
    }

    fn assumed(from: f64, to: f64, rate: f64) -> Self {
        Self { from, to, rate, is_assumed: true }
    }

    fn seconds(&self) -> f64 {
        self.to - self.from
    }
}

impl Timeline {
    /// Each series is in order of time, with no time twice. `None` if they span no time.
    pub fn sum<'a>(sampling: Sampling, series: impl IntoIterator<Item = &'a [Sample]>) -> Option<Self> {
        let series: Vec<Vec<Span>> = series.into_iter().map(|samples| spans(sampling, samples)).collect();
        let start = series.iter().flatten().map(|span| span.from).reduce(f64::min)?;
        let end = series.iter().flatten().map(|span| span.to).reduce(f64::max)?;
        let most_steps = series.iter().map(|spans| spans.len() * STEPS_PER_SPAN).fold(STEPS_ALWAYS_ALLOWED, usize::max);
        let usual_step = median(series.iter().flatten().filter(|span| !span.is_assumed).map(Span::seconds))?;
        let step_seconds = usual_step.max(LEAST_STEP_SECONDS).max((end - start) / most_steps as f64);

        let steps = vec![Step::default(); ((end - start) / step_seconds).ceil() as usize];
        let mut timeline = Self { start, end, step_seconds, steps };
        for spans in &series {
            timeline.add(spans);
        }
        Some(timeline)
    }

    fn add(&mut self, spans: &[Span]) {
        let mut covered = vec![0.0; self.steps.len()];
        for span in spans.iter().chain(&self.margins(spans)) {
            let first = ((span.from - self.start) / self.step_seconds) as usize;
            for (index, covered) in covered.iter_mut().enumerate().skip(first) {
                let step_start = self.start + index as f64 * self.step_seconds;
                if step_start >= span.to {
                    break;
                }
                let step = &mut self.steps[index];
                let overlap = (span.to.min(step_start + self.step_seconds) - span.from.max(step_start)).max(0.0);
                if span.is_assumed {
                    step.assumed += span.rate * overlap;
                } else {
                    step.measured += span.rate * overlap;
                }
                *covered += overlap;
                step.seconds = step.seconds.max(*covered);
                step.series_seconds += overlap;
            }
        }
    }

    /// How many series there are at a time, on average. A broker that gets another address still counts once.
    pub fn series(&self) -> u32 {
        (self.steps.iter().map(|step| step.series_seconds).sum::<f64>() / (self.end - self.start)).round() as u32
    }

    /// Stretches a series to both ends, where it misses them only because it was sampled at other moments.
    fn margins(&self, spans: &[Span]) -> Vec<Span> {
        let Some((first, last)) = spans.first().zip(spans.last()) else { return Vec::new() };
        let margins = [Span::assumed(self.start, first.from, first.rate), Span::assumed(last.to, self.end, last.rate)];
        margins.into_iter().filter(|margin| margin.seconds() < self.step_seconds).collect()
    }

    /// Time in which no broker was sampled counts in neither figure.
    pub fn peak_and_mean(&self) -> PeakAndMean<f64> {
        let mean = self.total() / self.steps.iter().map(|step| step.seconds).sum::<f64>();
        let peak = self.sampled_steps().map(|(_, step)| step.measured / step.seconds).fold(mean, f64::max);
        PeakAndMean { peak, mean }
    }

    pub fn total(&self) -> f64 {
        self.steps.iter().map(|step| step.measured + step.assumed).sum()
    }

    /// The seconds from the start to each step that was sampled, with its rate.
    pub fn rates(&self) -> impl Iterator<Item = (f64, f64)> {
        let peak = self.peak_and_mean().peak;
        self.sampled_steps().map(move |(index, step)| {
            (index as f64 * self.step_seconds, ((step.measured + step.assumed) / step.seconds).min(peak))
        })
    }

    /// A step that goes past midnight is shared between its days.
    pub fn days(&self) -> Vec<DayOfSteps> {
        let mut days: Vec<DayOfSteps> = Vec::new();
        for (index, step) in self.sampled_steps().filter(|_| self.step_seconds <= LONGEST_DAILY_STEP) {
            let from = self.start + index as f64 * self.step_seconds;
            let to = self.end.min(from + self.step_seconds);
            for day in [0, 1, 2].map(|later| Day::at(from).plus(later)) {
                let share = (to.min(day.start() + Day::SECONDS) - from.max(day.start())) / (to - from);
                if share <= 0.0 || share.is_nan() {
                    break;
                }
                let mut sum = days.pop_if(|last| last.day == day).unwrap_or(DayOfSteps {
                    day,
                    seconds: 0.0,
                    series_seconds: 0.0,
                    total: 0.0,
                    peak: 0.0,
                });
                sum.seconds += step.seconds * share;
                sum.series_seconds += step.series_seconds * share;
                sum.total += (step.measured + step.assumed) * share;
                sum.peak = sum.peak.max(step.measured / step.seconds);
                days.push(sum);
            }
        }
        days
    }

    fn sampled_steps(&self) -> impl Iterator<Item = (usize, &Step)> {
        self.steps.iter().enumerate().filter(|(_, step)| step.seconds > 0.0)
    }
}

fn spans(sampling: Sampling, samples: &[Sample]) -> Vec<Span> {
    let mut spans = match sampling {
        Sampling::Counter => samples.windows(2).map(|pair| counter_span(pair[0], pair[1])).collect(),
        Sampling::Offset => offset_spans(samples),
        Sampling::Count => count_spans(samples),
        Sampling::MeanFrom | Sampling::MeanUpTo => gauge_spans(sampling, samples),
    };
    spans.retain(|span| span.seconds() > 0.0 && span.rate.is_finite());
    spans
}

fn counter_span(earlier: Sample, later: Sample) -> Span {
    let has_restarted = later.value < earlier.value;
    let increase = if has_restarted { later.value } else { later.value - earlier.value };
    Span::measured(earlier.to, later.to, increase / (later.to - earlier.to))
}

fn offset_spans(samples: &[Sample]) -> Vec<Span> {
    let Some((&first, rest)) = samples.split_first() else { return Vec::new() };
    let mut spans = Vec::new();
    let mut highest = first;
    for &sample in rest {
        let is_from_a_lagging_replica = (highest.value / 2.0..highest.value).contains(&sample.value);
        if !is_from_a_lagging_replica {
            spans.push(counter_span(highest, sample));
            highest = sample;
        }
    }
    spans
}

fn count_spans(samples: &[Sample]) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    for sample in samples {
        let previous_end = spans.last().map_or(sample.from, |span| span.to);
        // Two exports with different periods describe the same time twice.
        if sample.from < previous_end {
            continue;
        }
        if sample.from > previous_end {
            spans.push(Span::assumed(previous_end, sample.from, 0.0));
        }
        spans.push(Span::measured(sample.from, sample.to, sample.value / (sample.to - sample.from)));
    }
    spans
}

fn gauge_spans(sampling: Sampling, samples: &[Sample]) -> Vec<Span> {
    let Some(step) = median(samples.windows(2).map(|pair| pair[1].from - pair[0].from)) else { return Vec::new() };
    let mut spans: Vec<Span> = Vec::new();
    for sample in samples {
        let mut from = if sampling == Sampling::MeanFrom { sample.from } else { sample.from - step };
        let to = from + step;
        if let Some(&previous) = spans.last() {
            let gap = from - previous.to;
            // Less than half a step is only the scrape's jitter.
            if gap < step / 2.0 {
                from = previous.to;
            } else if gap <= step * MOST_STEPS_BRIDGED {
                spans.push(Span::assumed(previous.to, from, previous.rate.midpoint(sample.value)));
            }
        }
        spans.push(Span::measured(from, to, sample.value));
    }
    spans
}

/// The lower one, of an even number.
fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn figures(sampling: Sampling, series: &[&[(u32, u32)]]) -> (f64, f64) {
        let sample = |&(time, value): &(u32, u32)| Sample::at(time.into(), value.into());
        let series: Vec<Vec<Sample>> = series.iter().map(|points| points.iter().map(sample).collect()).collect();
        let PeakAndMean { peak, mean } =
            Timeline::sum(sampling, series.iter().map(Vec::as_slice)).unwrap().peak_and_mean();
        (peak, mean)
    }

    #[test]
    fn brokers_that_peak_at_different_times_are_added_before_the_peak_is_taken() {
        assert_eq!(figures(Sampling::MeanFrom, &[&[(0, 9), (60, 1)], &[(0, 1), (60, 5)]]), (10.0, 8.0));
    }

    #[test]
    fn a_counter_that_restarts_loses_nothing() {
        assert_eq!(figures(Sampling::Counter, &[&[(0, 9000), (60, 9600), (120, 1200)]]), (20.0, 15.0));
    }

    #[test]
    fn brokers_sampled_at_different_moments_add_up() {
        let early = [(0, 0), (60, 600), (120, 1200), (180, 1800)];
        let late = [(20, 0), (80, 300), (140, 600), (200, 900)];
        assert_eq!(figures(Sampling::Counter, &[&early, &late]), (15.0, 15.0));
    }

    #[test]
    fn a_missed_sample_neither_lowers_the_mean_nor_raises_the_peak() {
        let missing_one = [(0, 5), (60, 5), (180, 5), (240, 5)];
        let steady = [(0, 5), (60, 5), (120, 5), (180, 5), (240, 5)];
        assert_eq!(figures(Sampling::MeanFrom, &[&missing_one, &steady]), (10.0, 10.0));
        let taking_over = [(0, 5), (60, 5), (120, 10), (180, 5), (240, 5)];
        assert_eq!(figures(Sampling::MeanFrom, &[&missing_one, &taking_over]), (11.0, 11.0));
    }

    #[test]
    fn a_step_shorter_than_the_scrape_makes_no_peak() {
        assert_eq!(figures(Sampling::Counter, &[&[(0, 0), (30, 0), (60, 600), (90, 600), (120, 1200)]]), (10.0, 10.0));
    }

    #[test]
    fn a_lagging_replica_is_not_a_new_topic() {
        assert_eq!(figures(Sampling::Offset, &[&[(0, 9000), (60, 9600), (120, 9590), (180, 10_800)]]), (10.0, 10.0));
    }
}
