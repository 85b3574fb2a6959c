//! What to ask each source of metrics for, and how to read its answers. Nothing here runs a tool.

pub mod cloud_monitoring;
pub mod cloudwatch;
pub mod prometheus;
mod url;
mod window;

pub use window::{Lookback, Window};
