//! A fluid model: between two events the rates are constant, so the lag is exact.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Serialize;

use super::curve::Curve;
use super::scaling::{Assumptions, EVALUATION_SECONDS, Mode, Reading};
use crate::capacity::pollers::{Demand, Reader};
use crate::model::EsmSpec;
use crate::units::{Bytes, Rate, figure};

/// A lag below this many records is rounding.
const NO_LAG: f64 = 1e-6;

/// How one mode fared.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Outcome {
    pub peak_pollers: u32,
    pub peak_lag_records: u64,
    /// The longest time from falling behind to having no lag; null if it is still behind at the end.
    pub catch_up_seconds: Option<u64>,
    /// For how long the function's concurrency was what held it back.
    pub throttled_seconds: u64,
    pub records_arrived: u64,
    pub records_processed: u64,
    pub final_lag_records: u64,
    pub epu_hours: Decimal,
    /// Of the pollers, over the replay, in US dollars.
    pub cost: Decimal,
    /// Each minute, each change in pollers, and the end.
    pub series: Vec<Point>,
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Point {
    pub second: u64,
    pub pollers: u32,
    pub lag_records: u64,
}

/// What a mapping reads with each number of pollers, in records a second.
pub struct Machine<'a> {
    spec: &'a EsmSpec,
    record_bytes: f64,
    /// From one poller upward.
    speeds: Vec<f64>,
    /// The same, if the function had no limit on its concurrency.
    unthrottled: Vec<f64>,
}

impl<'a> Machine<'a> {
    pub fn new(reader: Reader<'a>, record_size: Bytes) -> Self {
        let record_bytes = record_size.get().max(1) as f64;
        let most = reader.most_pollers().clamp(1, *reader.poller().maximum.end());
        let speeds =
            |reader: Reader| (1..=most).map(|pollers| reader.throughput(pollers).get() as f64 / record_bytes).collect();
        let unlimited = EsmSpec { reserved_concurrency: None, ..reader.spec.clone() };
        Self {
            spec: reader.spec,
            record_bytes,
            speeds: speeds(reader),
            unthrottled: speeds(Reader { spec: &unlimited, ..reader }),
        }
    }

    pub fn most(&self) -> u32 {
        self.speeds.len() as u32
    }

    /// The fewest that read `rate`, or else as fast as any can.
    pub fn useful_pollers(&self, rate: f64) -> u32 {
        fewest(&self.speeds, rate)
    }

    pub fn unthrottled_pollers(&self, rate: f64) -> u32 {
        fewest(&self.unthrottled, rate)
    }

    pub fn stays_within(&self, max_lag: u64, curve: &Curve, mode: Mode, assumptions: &Assumptions) -> bool {
        let mut run = Run::new(self, curve, mode, assumptions);
        while run.lag.round() <= max_lag as f64 && run.advance() {}
        run.lag.round() <= max_lag as f64
    }

    pub fn replay(&self, curve: &Curve, mode: Mode, assumptions: &Assumptions, epu_hour: Decimal) -> Outcome {
        let mut run = Run::new(self, curve, mode, assumptions);
        let mut series = vec![run.point()];
        while run.advance() {
            let has_scaled = series.last().is_some_and(|last| last.pollers != run.pollers);
            series.extend(
                (has_scaled || run.second.is_multiple_of(EVALUATION_SECONDS) || run.second == curve.end())
                    .then(|| run.point()),
            );
        }
        let whole = |amount: f64| amount.round() as u64;
        let epu_hours = figure(run.epu_seconds / 3_600.0);
        Outcome {
            peak_pollers: series.iter().map(|point| point.pollers).max().unwrap_or(0),
            peak_lag_records: whole(run.peak_lag),
            catch_up_seconds: (run.lag == 0.0).then(|| whole(run.longest_behind)),
            throttled_seconds: whole(run.throttled_seconds),
            records_arrived: whole(run.arrived),
            records_processed: whole(run.processed),
            final_lag_records: whole(run.lag),
            epu_hours,
            cost: epu_hours.saturating_mul(epu_hour).round_dp(2).normalize(),
            series,
        }
    }
}

fn fewest(speeds: &[f64], rate: f64) -> u32 {
    let rate = speeds.last().map_or(rate, |&fastest| rate.min(fastest));
    speeds.partition_point(|&speed| speed < rate) as u32 + 1
}

struct Run<'a> {
    machine: &'a Machine<'a>,
    curve: &'a Curve,
    mode: Mode,
    assumptions: &'a Assumptions,
    second: u64,
    row: usize,
    pollers: u32,
    /// A decision that is yet to take effect: when, and how many pollers. No other is made meanwhile.
    pending: Option<(u64, u32)>,
    lag: f64,
    peak_lag: f64,
    behind: f64,
    longest_behind: f64,
    throttled_seconds: f64,
    arrived: f64,
    processed: f64,
    epu_seconds: f64,
}

impl<'a> Run<'a> {
    fn new(machine: &'a Machine, curve: &'a Curve, mode: Mode, assumptions: &'a Assumptions) -> Self {
        let pollers = match mode {
            Mode::OnDemand => 1,
            Mode::Provisioned { minimum } => minimum.clamp(1, machine.most()),
        };
        Self {
            machine,
            curve,
            mode,
            assumptions,
            second: 0,
            row: 0,
            pollers,
            pending: None,
            lag: 0.0,
            peak_lag: 0.0,
            behind: 0.0,
            longest_behind: 0.0,
            throttled_seconds: 0.0,
            arrived: 0.0,
            processed: 0.0,
            epu_seconds: 0.0,
        }
    }

    fn point(&self) -> Point {
        Point { second: self.second, pollers: self.pollers, lag_records: self.lag.round() as u64 }
    }

    /// Goes to the next row, evaluation or change in pollers. `false` at the end.
    fn advance(&mut self) -> bool {
        let Some(&[row, next_row]) = self.curve.rows.get(self.row..self.row + 2) else { return false };
        let evaluation = (self.second + 1).next_multiple_of(EVALUATION_SECONDS);
        let until = next_row.second.min(evaluation).min(self.pending.map_or(u64::MAX, |(second, _)| second));
        self.flow(row.rate, (until - self.second) as f64);
        self.second = until;
        self.row += usize::from(until == next_row.second);

        self.act();
        if until == evaluation && self.pending.is_none() {
            let reading = Reading {
                pollers: self.pollers,
                rate: row.rate,
                lag: self.lag,
                is_throttled: self.lag > 0.0 && self.is_capped(),
            };
            let target = self.assumptions.target(self.machine, self.mode, &reading);
            self.pending =
                (target != self.pollers).then(|| (until + self.assumptions.delay_seconds(self.mode), target));
            self.act();
        }
        true
    }

    fn act(&mut self) {
        if let Some((_, pollers)) = self.pending.take_if(|(second, _)| *second <= self.second) {
            self.pollers = pollers;
        }
    }

    fn speed(&self) -> f64 {
        self.machine.speeds[self.pollers as usize - 1]
    }

    fn is_capped(&self) -> bool {
        self.speed() < self.machine.unthrottled[self.pollers as usize - 1]
    }

    fn flow(&mut self, rate: f64, seconds: f64) {
        let speed = self.speed();
        // It reads flat out while it is behind, and then as fast as records come.
        let flat_out = match self.lag {
            _ if rate > speed => seconds,
            0.0 => 0.0,
            lag => (lag / (speed - rate)).min(seconds),
        };
        let processed = speed * flat_out + rate * (seconds - flat_out);
        self.arrived += rate * seconds;
        self.processed += processed;
        self.lag = Some(self.lag + (rate - speed) * flat_out)
            .filter(|&lag| lag > NO_LAG && flat_out == seconds)
            .unwrap_or(0.0);
        self.peak_lag = self.peak_lag.max(self.lag);
        self.longest_behind = self.longest_behind.max(self.behind + flat_out);
        self.behind = if self.lag > 0.0 { self.behind + flat_out } else { 0.0 };
        self.throttled_seconds += if self.is_capped() { flat_out } else { 0.0 };
        self.epu_seconds += self.epus(speed) * flat_out + self.epus(rate) * (seconds - flat_out);
    }

    fn epus(&self, rate: f64) -> f64 {
        let carried = Rate::per_second((rate * self.machine.record_bytes).round() as u64);
        match self.mode {
            Mode::OnDemand => 0.0,
            Mode::Provisioned { .. } => Demand { pollers: self.pollers.into(), carried }.epus(self.machine.spec) as f64,
        }
    }
}
