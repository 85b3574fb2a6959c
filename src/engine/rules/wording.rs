//! Amounts, as findings write them.

use crate::vocabulary::message::{Message, Part, Phrase, message};
use crate::vocabulary::phrases::grouped;
use crate::vocabulary::units::{Bytes, Duration};
use std::ops::RangeInclusive;

/// `1,500 GiB`, the unit that the services count in. Any other size stays as it is written.
pub fn exact_size(size: Bytes) -> String {
    let gib = size.whole_gib();
    if size == Bytes::gib(gib) { format!("{} GiB", grouped(gib)) } else { size.to_string() }
}

/// `900 s`, the unit that Lambda and SQS count in.
pub fn in_seconds(duration: Duration) -> String {
    format!("{} s", grouped(duration.in_seconds()))
}

/// A value that a service keeps within a range.
pub trait Bound: PartialOrd {
    fn as_bound(&self) -> Part;
}

impl Bound for u32 {
    fn as_bound(&self) -> Part {
        grouped(self).to_part()
    }
}

impl Bound for usize {
    fn as_bound(&self) -> Part {
        grouped(self).to_part()
    }
}

impl Bound for Duration {
    fn as_bound(&self) -> Part {
        self.to_part()
    }
}

/// `1 to 2,000`.
pub fn describe_range(range: &RangeInclusive<impl Bound>) -> Message {
    message!("{} to {}", range.start().as_bound(), range.end().as_bound())
}
