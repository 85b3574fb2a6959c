//! A length of time, short enough for a table or an axis.

use crate::vocabulary::phrases::joined;

/// The largest unit and the one below it, such as `1h 5m`.
pub fn elapsed(seconds: u64) -> String {
    if seconds == 0 {
        return "0".to_owned();
    }
    let parts = [(seconds / 86_400, "d"), (seconds / 3_600 % 24, "h"), (seconds / 60 % 60, "m"), (seconds % 60, "s")];
    let two_largest = parts.into_iter().skip_while(|&(count, _)| count == 0).take(2);
    joined(two_largest.filter(|&(count, _)| count > 0).map(|(count, unit)| format!("{count}{unit}")), " ")
}
