//! Kafka's milliseconds and bytes, as people say them.

use super::{Bytes, Duration};

/// What Kafka takes for "no limit" where it doesn't take -1.
const LARGEST: &str = "9223372036854775807";

/// `7d` for a `retention.ms` of 604800000. It is exact, so two values never look alike. `None` if the setting's name
/// gives no unit, or the value is no amount of it.
pub fn spoken(setting: &str, value: &str) -> Option<String> {
    let unit = ["ms", "bytes"]
        .into_iter()
        .find(|unit| setting.strip_suffix(unit).is_some_and(|start| start.is_empty() || start.ends_with(['.', '_'])))?;
    let is_retention = setting.contains("retention.") && !setting.contains("local.");
    if value == LARGEST || (value == "-1" && is_retention) {
        return Some("unlimited".to_owned());
    }
    let amount: u64 = value.parse().ok()?;
    Some(if unit == "ms" {
        Duration::from_micros(amount.checked_mul(1_000)?).to_string()
    } else {
        Bytes::new(amount)?.to_string()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_amounts_of_a_known_unit_are_reworded() {
        for (setting, value, said) in [
            ("retention.ms", "604800000", Some("7d")),
            ("retention.ms", "604800001", Some("604800001ms")),
            ("retention.bytes", "1073741824", Some("1GiB")),
            ("retention.bytes", "-1", Some("unlimited")),
            ("max.compaction.lag.ms", LARGEST, Some("unlimited")),
            ("local.retention.ms", "-2", None),
            ("segment.ms", "9223372036854775806", None),
            ("min.insync.replicas", "2", None),
        ] {
            assert_eq!(spoken(setting, value).as_deref(), said, "{setting} {value}");
        }
    }
}
