//! Puts new figures in among the old ones. Whatever was not measured again is kept.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::figures::{both, rate, size_of_records};
use crate::model::{CloudName, MeasuredTraffic, Period, Traffic, find_named};

/// Takes out the entry that `name` means, and gives the name to file it under: whichever says where the thing is.
pub fn take<N: CloudName, T>(entries: &mut BTreeMap<N, T>, name: N) -> (N, Option<T>) {
    let Some((old_name, _)) = find_named(entries, &name) else { return (name, None) };
    let old_name = old_name.clone();
    let entry = entries.remove(&old_name);
    (if name.is_placed() { name } else { old_name }, entry)
}

/// `has_skew` tells a topic that was found to be even from one whose partitions weren't measured.
pub fn topic(old: MeasuredTraffic, new: MeasuredTraffic, has_skew: bool) -> MeasuredTraffic {
    // Bytes and records give a record's size only if both are from about the same time.
    let is_same_time = old.period.zip(new.period).is_some_and(|(old, new)| mostly_overlap(old, new));
    let has_new_bytes = new.produce.is_some();
    let has_new_half = has_new_bytes || new.records_per_second.is_some();
    let old_records = if has_new_bytes && !is_same_time { None } else { old.records_per_second };
    let mut traffic = MeasuredTraffic {
        produce: new.produce.or(old.produce),
        consume: new.consume.or(old.consume),
        records_per_second: new.records_per_second.or(old_records),
        record_size: new.record_size.or(old.record_size),
        hot_partitions: if has_skew { new.hot_partitions } else { old.hot_partitions },
        // The period is that of the produce rate, once there is one.
        period: if has_new_bytes || old.produce.is_none() { new.period } else { old.period },
    };
    if is_same_time
        && has_new_half
        && new.record_size.is_none()
        && let Some((bytes, records)) = traffic.produce.zip(traffic.records_per_second)
    {
        traffic.record_size = size_of_records(bytes.mean.get() as f64 / float(records.mean)).or(old.record_size);
    }
    traffic
}

/// SQS counts messages and not bytes. Without their size the default serves, which still gives the right count.
pub fn queue(old: MeasuredTraffic, new: MeasuredTraffic) -> MeasuredTraffic {
    let records_per_second = new.records_per_second.or(old.records_per_second);
    let record_size = new.record_size.or(old.record_size);
    let bytes = record_size.unwrap_or(Traffic::DEFAULT_RECORD_SIZE).get() as f64;
    let produce = records_per_second.map(|records| both(records, |records| rate(float(records) * bytes)));
    MeasuredTraffic {
        produce: produce.or(old.produce),
        records_per_second,
        record_size,
        period: new.period.or(old.period),
        ..old
    }
}

fn mostly_overlap(one: Period, other: Period) -> bool {
    let shared = one.to.min(other.to).as_second() - one.from.max(other.from).as_second();
    let whole = one.to.max(other.to).as_second() - one.from.min(other.from).as_second();
    shared * 2 >= whole
}

fn float(number: Decimal) -> f64 {
    number.to_f64().unwrap_or(0.0)
}
