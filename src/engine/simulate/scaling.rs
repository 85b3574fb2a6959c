//! How Lambda adds and removes pollers: what AWS documents, and named assumptions for the rest.

use super::throughput::Throughput;
use crate::knowledge::capacity::services::lambda;
use crate::vocabulary::phrases::{counted, grouped};
use crate::vocabulary::units::Duration;

/// How often Lambda decides whether to scale. AWS documents this for on-demand mode.
pub const EVALUATION_SECONDS: u64 = 60;

#[derive(Clone, Copy)]
pub enum Mode {
    OnDemand,
    /// AWS documents how fast this scales, so the flags for on-demand mode don't apply to it.
    OnDemandSqs,
    Provisioned {
        minimum: u32,
    },
}

/// The figures that AWS doesn't publish. Each has a flag of the same name.
#[derive(Clone, Copy)]
pub struct Assumptions {
    pub on_demand_delay: Duration,
    pub provisioned_delay: Duration,
    pub scale_factor: f64,
    pub lag_threshold: u64,
    pub drain_time: Duration,
}

/// What Lambda sees when it decides whether to scale.
#[derive(Clone, Copy)]
pub struct Metrics {
    pub pollers: u32,
    pub arrival_rate: f64,
    pub lag: f64,
    pub is_throttled: bool,
}

impl Assumptions {
    pub fn sentences(&self, on_demand: Mode) -> Vec<String> {
        let mut sentences = match on_demand {
            Mode::OnDemandSqs => sqs_sentences(),
            Mode::OnDemand | Mode::Provisioned { .. } => self.on_demand_sentences(),
        };
        sentences.push(format!(
            "Provisioned looks each minute too, and goes straight to the pollers that it needs {} later (--provisioned-delay).",
            self.provisioned_delay
        ));
        sentences.push(format!(
            "Both aim to clear a backlog in {} (--drain-time), and remove no poller for want of work while there is one.",
            self.drain_time
        ));
        sentences
    }

    fn on_demand_sentences(&self) -> Vec<String> {
        vec![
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
        ]
    }

    /// The time from a decision to its effect.
    pub fn delay_seconds(&self, mode: Mode) -> u64 {
        let delay = match mode {
            Mode::OnDemand => self.on_demand_delay,
            Mode::OnDemandSqs => Duration::default(),
            Mode::Provisioned { .. } => self.provisioned_delay,
        };
        delay.in_seconds().ceil() as u64
    }

    /// The number of pollers that Lambda decides to run.
    pub fn target_pollers(&self, throughput: &Throughput, mode: Mode, metrics: Metrics) -> u32 {
        let Metrics { pollers, arrival_rate, lag, is_throttled } = metrics;
        let wanted_rate = arrival_rate + lag / self.drain_time.in_seconds().max(1.0);
        // No poller counts as idle while there is a backlog.
        let fewest = if lag > 0.0 { pollers } else { 1 };
        let target = match mode {
            Mode::Provisioned { minimum } if throughput.reads_sqs() => {
                let needed = throughput.pollers_for(wanted_rate).max(fewest).max(minimum);
                needed.min(pollers + sqs_pollers_for(lambda::PROVISIONED_SQS_GROWTH))
            }
            Mode::OnDemandSqs => {
                let needed = throughput.pollers_for(wanted_rate).max(fewest);
                needed.min(pollers + sqs_pollers_for(lambda::ON_DEMAND_SQS_GROWTH))
            }
            Mode::Provisioned { minimum } => throughput.pollers_for(wanted_rate).max(fewest).max(minimum),
            Mode::OnDemand if is_throttled => pollers - 1,
            Mode::OnDemand if lag > self.lag_threshold as f64 => {
                // Lambda doesn't know of the function's concurrency limit until it is throttled.
                let needed = throughput.pollers_for_if_unthrottled(wanted_rate);
                let one_step_up = scaled(pollers, self.scale_factor);
                needed.min(one_step_up).max(fewest)
            }
            Mode::OnDemand => {
                let needed = throughput.pollers_for(wanted_rate);
                let one_step_down = scaled(pollers, self.scale_factor.recip()).min(pollers - 1);
                needed.max(one_step_down).max(fewest).min(pollers)
            }
        };
        target.clamp(1, throughput.max_pollers())
    }
}

fn sqs_sentences() -> Vec<String> {
    vec![
        format!(
            "On-demand starts with one poller of {} invocations, looks at the lag each minute, and adds up to {} invocations at once. It stops at {}.",
            lambda::SQS.invocations,
            lambda::ON_DEMAND_SQS_GROWTH,
            grouped(lambda::ON_DEMAND_SQS_CONCURRENCY)
        ),
        format!("Provisioned adds at most {} invocations a minute.", grouped(lambda::PROVISIONED_SQS_GROWTH)),
    ]
}

fn sqs_pollers_for(invocations: u32) -> u32 {
    invocations / lambda::SQS.invocations
}

fn scaled(pollers: u32, factor: f64) -> u32 {
    (f64::from(pollers) * factor).ceil() as u32
}
