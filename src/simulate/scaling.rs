//! How Lambda adds and removes pollers: what AWS documents, and named assumptions for the rest.

use super::replay::Machine;
use crate::units::Duration;
use crate::words::counted;

/// AWS documents this for on-demand mode.
pub const EVALUATION_SECONDS: u64 = 60;

#[derive(Clone, Copy)]
pub enum Mode {
    OnDemand,
    Provisioned { minimum: u32 },
}

/// What AWS doesn't publish.
#[derive(Clone, Copy)]
pub struct Assumptions {
    pub on_demand_delay: Duration,
    pub provisioned_delay: Duration,
    pub scale_factor: f64,
    pub lag_threshold: u64,
    pub drain_time: Duration,
}

/// What an evaluation sees.
pub struct Reading {
    pub pollers: u32,
    pub rate: f64,
    pub lag: f64,
    pub is_throttled: bool,
}

impl Assumptions {
    pub fn sentences(&self) -> [String; 5] {
        [
            format!(
                "On-demand starts with one poller, looks at the lag each minute, and acts {} later (--on-demand-delay); AWS says within 3m.",
                self.on_demand_delay
            ),
            format!(
                "On-demand multiplies or divides its pollers by at most {} at a time (--scale-factor), and sheds one when the function is throttled.",
                self.scale_factor
            ),
            format!(
                "On-demand adds pollers only at a lag over {} (--lag-threshold).",
                counted(self.lag_threshold, "record")
            ),
            format!(
                "Provisioned looks each minute too, and goes straight to the pollers that it needs {} later (--provisioned-delay).",
                self.provisioned_delay
            ),
            format!(
                "Both aim to clear a backlog in {} (--drain-time), and remove no poller for want of work while there is one.",
                self.drain_time
            ),
        ]
    }

    pub fn delay_seconds(&self, mode: Mode) -> u64 {
        let delay = if matches!(mode, Mode::OnDemand) { self.on_demand_delay } else { self.provisioned_delay };
        delay.in_seconds().ceil() as u64
    }

    /// The pollers that Lambda decides to have.
    pub fn target(
        &self,
        machine: &Machine,
        mode: Mode,
        &Reading { pollers, rate, lag, is_throttled }: &Reading,
    ) -> u32 {
        let wanted = rate + lag / self.drain_time.in_seconds().max(1.0);
        let floor = if lag > 0.0 { pollers } else { 1 };
        let scaled = |factor: f64| (f64::from(pollers) * factor).ceil() as u32;
        let target = match mode {
            Mode::Provisioned { minimum } => machine.useful_pollers(wanted).max(floor).max(minimum),
            Mode::OnDemand if is_throttled => pollers - 1,
            // It doesn't know of the function's limit until it is throttled.
            Mode::OnDemand if lag > self.lag_threshold as f64 => {
                machine.unthrottled_pollers(wanted).min(scaled(self.scale_factor)).max(floor)
            }
            Mode::OnDemand => machine
                .useful_pollers(wanted)
                .max(scaled(self.scale_factor.recip()).min(pollers - 1))
                .max(floor)
                .min(pollers),
        };
        target.clamp(1, machine.most())
    }
}
