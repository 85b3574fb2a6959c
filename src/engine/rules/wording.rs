//! Amounts, as findings write them.

use crate::vocabulary::phrases::grouped;
use crate::vocabulary::units::{Bytes, Duration};

/// `1,500 GiB`, the unit that the services count in. Any other size stays as it is written.
pub fn exact_size(size: Bytes) -> String {
    let gib = size.whole_gib();
    if size == Bytes::gib(gib) { format!("{} GiB", grouped(gib)) } else { size.to_string() }
}

/// `900 s`, the unit that Lambda and SQS count in.
pub fn in_seconds(duration: Duration) -> String {
    format!("{} s", grouped(duration.in_seconds()))
}
