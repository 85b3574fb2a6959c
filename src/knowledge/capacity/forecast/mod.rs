//! Where traffic is heading. Time counts from the newest sample, and never from the clock.
//!
//! A `trend` is fitted to one series: `steps` takes its jumps out, and `slope` finds how fast the rest grows.
//! `traffic` has the trends of an estate, and `ahead` its workload on a day to come.

mod ahead;
mod horizon;
mod series;
mod slope;
mod steps;
#[cfg(test)]
mod tests;
mod traffic;
mod trend;

pub use ahead::{note_lack_of_history, workload_at};
pub use horizon::{DaysAhead, HORIZON_DAYS};
pub use traffic::Trends;
pub use trend::{Case, LEAST_DAYS};
