//! Estimates, rounded to what they can bear and marked as such.

use crate::vocabulary::phrases::{counted, grouped};

const MINUTE: f64 = 60.0;
const HOUR: f64 = 60.0 * MINUTE;
const DAY: f64 = 24.0 * HOUR;
const YEAR: f64 = 365.0 * DAY;

/// Three digits from 100 up, and two below: `1,440`, `720`, `42`, `0.53`.
pub fn rough(number: f64) -> String {
    if number < 0.005 {
        return "0".to_owned();
    }
    let digits = if number < 100.0 { 2 } else { 3 };
    let places = (digits - 1 - number.log10().floor() as i32).min(2);
    let scale = 10_f64.powi(places.abs());
    grouped(if places >= 0 { (number * scale).round() / scale } else { (number / scale).round() * scale })
}

/// `~42%`.
pub fn about_percent(fraction: f64) -> String {
    format!("~{}%", grouped((fraction * 100.0).round()))
}

/// `~720 GiB`. It never goes on to TiB, since disks are sized in GiB.
pub fn about_size(bytes: u64) -> String {
    let units = [("GiB", 1_u64 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)];
    let (unit, size) = units.into_iter().find(|&(_, size)| bytes >= size).unwrap_or(("B", 1));
    format!("~{} {unit}", rough(bytes as f64 / size as f64))
}

/// `~42 MB/s`.
pub fn about_rate(bytes_per_second: u64) -> String {
    format!("~{} MB/s", rough(bytes_per_second as f64 / 1e6))
}

/// `~4 h`.
pub fn about_time(seconds: f64) -> String {
    if seconds < 90.0 * MINUTE {
        format!("~{} min", (seconds / MINUTE).round().max(1.0))
    } else if seconds < 2.0 * DAY {
        format!("~{} h", rough(seconds / HOUR))
    } else if seconds < 2.0 * YEAR {
        format!("~{}", counted((seconds / DAY).round(), "day"))
    } else {
        format!("~{} years", rough(seconds / YEAR))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_only_the_leading_digits() {
        let numbers = [0.0, 0.526, 4.26, 42.4, 99.7, 719.6, 1_443.0, 123_456.0];
        assert_eq!(numbers.map(rough), ["0", "0.53", "4.3", "42", "100", "720", "1,440", "123,000"]);
    }

    #[test]
    fn picks_a_unit_of_time() {
        let seconds = [5.0, 2_700.0, 14_400.0, 432_000.0, 1e8];
        assert_eq!(seconds.map(about_time), ["~1 min", "~45 min", "~4 h", "~5 days", "~3.2 years"]);
    }
}
