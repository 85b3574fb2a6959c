//! Steps through a load curve, and tracks the pollers and the lag.
//!
//! Records are treated as a continuous flow. Time jumps from one event to the next: a new row of the curve, one of
//! Lambda's evaluations, or a change in pollers. Between two events all rates are constant, so the lag is computed
//! exactly and no time step has to be chosen.

use rust_decimal::Decimal;

use super::curve::Curve;
use super::report::{Outcome, Point};
use super::scaling::{Assumptions, EVALUATION_SECONDS, Metrics, Mode};
use super::throughput::Throughput;
use crate::vocabulary::units::figure;

/// A lag of no more records than this is a rounding error.
const NEGLIGIBLE_LAG: f64 = 1e-6;

/// One mapping, in one mode, under one load curve.
#[derive(Clone, Copy)]
pub struct Scenario<'a> {
    pub throughput: &'a Throughput<'a>,
    pub mode: Mode,
    pub curve: &'a Curve,
    pub assumptions: &'a Assumptions,
}

impl Scenario<'_> {
    pub fn with_min_pollers(self, minimum: u32) -> Self {
        Self { mode: Mode::Provisioned { minimum }, ..self }
    }

    pub fn lag_stays_within(self, max_lag: u64) -> bool {
        let mut run = Run::new(self);
        while run.advance() {
            if run.lag.round() > max_lag as f64 {
                return false;
            }
        }
        true
    }

    pub fn replay(self, epu_hour_price: Decimal) -> Outcome {
        let mut run = Run::new(self);
        let mut series = vec![run.point()];
        while run.advance() {
            let has_scaled = series.last().is_some_and(|last| last.pollers != run.pollers);
            if has_scaled || run.second.is_multiple_of(EVALUATION_SECONDS) || run.second == self.curve.end() {
                series.push(run.point());
            }
        }
        let totals = run.totals;
        let epu_hours = figure(totals.epu_seconds / 3_600.0);
        let has_caught_up = run.lag == 0.0;
        Outcome {
            peak_pollers: series.iter().map(|point| point.pollers).max().unwrap_or(0),
            peak_lag_records: rounded(totals.peak_lag),
            catch_up_seconds: has_caught_up.then_some(rounded(totals.longest_seconds_behind)),
            throttled_seconds: rounded(totals.throttled_seconds),
            records_arrived: rounded(totals.arrived),
            records_processed: rounded(totals.processed),
            final_lag_records: rounded(run.lag),
            epu_hours,
            cost: epu_hours.saturating_mul(epu_hour_price).round_dp(2).normalize(),
            series,
        }
    }
}

fn rounded(amount: f64) -> u64 {
    amount.round() as u64
}

/// A scenario, part of the way through.
struct Run<'a> {
    scenario: Scenario<'a>,
    second: u64,
    /// The row of the curve that holds now.
    row: usize,
    pollers: u32,
    /// Lambda makes no other decision while one is pending.
    pending: Option<ScalingDecision>,
    lag: f64,
    /// The time since the lag was last zero.
    seconds_behind: f64,
    totals: Totals,
}

#[derive(Clone, Copy)]
struct ScalingDecision {
    takes_effect_at: u64,
    pollers: u32,
}

#[derive(Clone, Copy, Default)]
struct Totals {
    peak_lag: f64,
    longest_seconds_behind: f64,
    throttled_seconds: f64,
    arrived: f64,
    processed: f64,
    epu_seconds: f64,
}

impl<'a> Run<'a> {
    fn new(scenario: Scenario<'a>) -> Self {
        let pollers = match scenario.mode {
            Mode::OnDemand | Mode::OnDemandSqs => 1,
            Mode::Provisioned { minimum } => minimum.clamp(1, scenario.throughput.max_pollers()),
        };
        Self {
            scenario,
            second: 0,
            row: 0,
            pollers,
            pending: None,
            lag: 0.0,
            seconds_behind: 0.0,
            totals: Totals::default(),
        }
    }

    fn point(&self) -> Point {
        Point { second: self.second, pollers: self.pollers, lag_records: rounded(self.lag) }
    }

    /// Goes to the next event. Returns false if the curve has ended.
    fn advance(&mut self) -> bool {
        let Some(&[row, next_row]) = self.scenario.curve.rows.get(self.row..self.row + 2) else { return false };
        let next_evaluation = (self.second + 1).next_multiple_of(EVALUATION_SECONDS);
        let mut next_event = next_row.second.min(next_evaluation);
        if let Some(decision) = self.pending {
            next_event = next_event.min(decision.takes_effect_at);
        }

        self.consume(row.rate, (next_event - self.second) as f64);
        self.second = next_event;
        if self.second == next_row.second {
            self.row += 1;
        }
        self.scale_if_due();
        if self.second == next_evaluation && self.pending.is_none() {
            self.evaluate(row.rate);
            // With no delay, the decision takes effect at once.
            self.scale_if_due();
        }
        true
    }

    fn evaluate(&mut self, arrival_rate: f64) {
        let Scenario { throughput, mode, assumptions, .. } = self.scenario;
        let is_throttled = self.lag > 0.0 && throughput.is_throttled_with(self.pollers);
        let metrics = Metrics { pollers: self.pollers, arrival_rate, lag: self.lag, is_throttled };
        let pollers = assumptions.target_pollers(throughput, mode, metrics);
        if pollers != self.pollers {
            let takes_effect_at = self.second + assumptions.delay_seconds(mode);
            self.pending = Some(ScalingDecision { takes_effect_at, pollers });
        }
    }

    fn scale_if_due(&mut self) {
        if let Some(decision) = self.pending
            && decision.takes_effect_at <= self.second
        {
            self.pollers = decision.pollers;
            self.pending = None;
        }
    }

    /// Lets `seconds` pass. The pollers read at their top rate while they are behind, and then as fast as records arrive.
    fn consume(&mut self, arrival_rate: f64, seconds: f64) {
        let top_rate = self.scenario.throughput.rate_with(self.pollers);
        let behind_for = if arrival_rate > top_rate {
            seconds
        } else if self.lag == 0.0 {
            0.0
        } else {
            (self.lag / (top_rate - arrival_rate)).min(seconds)
        };
        let caught_up_for = seconds - behind_for;

        let lag = self.lag + (arrival_rate - top_rate) * behind_for;
        let is_still_behind = lag > NEGLIGIBLE_LAG && behind_for == seconds;
        let seconds_behind = self.seconds_behind + behind_for;
        if is_still_behind {
            self.lag = lag;
            self.seconds_behind = seconds_behind;
        } else {
            self.lag = 0.0;
            self.seconds_behind = 0.0;
        }

        self.totals.arrived += arrival_rate * seconds;
        self.totals.processed += top_rate * behind_for + arrival_rate * caught_up_for;
        self.totals.epu_seconds += self.epus(top_rate) * behind_for + self.epus(arrival_rate) * caught_up_for;
        self.totals.peak_lag = self.totals.peak_lag.max(self.lag);
        self.totals.longest_seconds_behind = self.totals.longest_seconds_behind.max(seconds_behind);
        if self.scenario.throughput.is_throttled_with(self.pollers) {
            self.totals.throttled_seconds += behind_for;
        }
    }

    fn epus(&self, rate: f64) -> f64 {
        match self.scenario.mode {
            Mode::OnDemand | Mode::OnDemandSqs => 0.0,
            Mode::Provisioned { .. } => self.scenario.throughput.epus(self.pollers, rate) as f64,
        }
    }
}
