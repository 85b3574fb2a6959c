//! A curve from an export of metrics.

use super::rates::MAX_RECORDS_PER_SECOND;
use crate::input::usage::Arrivals;
use crate::vocabulary::cells::FileError;
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::limits;
use crate::vocabulary::units::{Bytes, Day};

/// Each step's second and its records a second, and then the end. A step without samples keeps the rate before it.
pub fn rows(arrivals: &Arrivals, record_size: Bytes) -> Result<Vec<(u64, f64)>, FileError> {
    let (timeline, per_record) = match arrivals {
        Arrivals::Records(timeline) => (timeline, 1.0),
        Arrivals::Bytes(timeline) => (timeline, record_size.get().max(1) as f64),
    };
    let end = ((timeline.end - timeline.start).round() as u64).max(1);
    if end > limits::REPLAY_DAYS * Day::WHOLE_SECONDS {
        let problem = format!("the replay would be longer than {} days", limits::REPLAY_DAYS);
        return Err(FileError::in_file(&problem, "export a shorter time").with_code(Code::LimitExceeded));
    }
    let mut rows: Vec<(u64, f64)> =
        timeline.rates().map(|(second, rate)| (second.round() as u64, rate / per_record)).collect();
    if rows.iter().any(|&(_, rate)| rate > MAX_RECORDS_PER_SECOND) {
        return Err(FileError::in_file("it has a rate of over 10,000,000,000 records a second", "check the query"));
    }
    rows.retain(|&(second, _)| second < end);
    rows.push((end, 0.0));
    Ok(rows)
}
