//! From the plan's data to the values of a condition, in which what is not known differs from what is not set.

use std::rc::Rc;

use crate::language::{EvalResult, Value};
use crate::model::{Data, Origin, Text};

/// Where one of these is null, it could not be worked out. Any other null is a setting that is unset or doesn't apply.
const UNKNOWN_IF_NULL: [&str; 20] = [
    "bottleneck",
    "broker_loss",
    "bytes_moved",
    "capacity_mb_s",
    "consume_mb_s",
    "disk_gib",
    "disk_gib_per_broker",
    "disk_gib_settled",
    "layout",
    "load_mb_s",
    "move_cost",
    "move_peak_disk_gib",
    "move_seconds",
    "partitions",
    "pollers_needed",
    "produce_mb_s",
    "replication_factor",
    "traffic_mb_s",
    "usable_max_pollers",
    "utilization",
];

/// These are empty only where a cluster's brokers aren't known. A loop over them would pass any test.
const UNKNOWN_IF_EMPTY: [&str; 2] = ["brokers", "zone_loss"];

#[derive(Clone, Copy)]
pub struct Conversion {
    /// Terraform's placeholders may be among the strings. Elsewhere the same words are a user's own text.
    pub has_placeholders: bool,
}

impl Conversion {
    /// `name` is the attribute or field that holds `data`.
    pub fn value(self, name: &str, data: &Data) -> EvalResult {
        let is_placeholder = |text: &str| self.has_placeholders && Text::from_placeholder(text).is_some();
        Ok(match data {
            Data::Null if UNKNOWN_IF_NULL.contains(&name) => unknown(name),
            Data::Array(items) if items.is_empty() && UNKNOWN_IF_EMPTY.contains(&name) => unknown(name),
            Data::Object(fields) if fields.is_empty() && UNKNOWN_IF_EMPTY.contains(&name) => unknown(name),
            Data::String(text) if is_placeholder(text) => unknown(name),
            Data::Object(fields) if fields.keys().any(|key| is_placeholder(key)) => unknown(name),
            Data::Object(fields) => {
                let entries = fields.iter().map(|(key, field)| Ok((Rc::from(key.as_str()), self.value(key, field)?)));
                Value::object(entries.collect::<EvalResult<Vec<_>>>()?)
            }
            Data::Array(items) => {
                Value::tuple(items.iter().map(|item| self.value(name, item)).collect::<EvalResult<Vec<_>>>()?)
            }
            Data::Null | Data::Bool(_) | Data::Number(_) | Data::String(_) => Value::from_data(data)?,
        })
    }
}

/// For a figure about a resource of which Terraform withholds some number or flag.
pub fn may_rest_on_a_fallback(origin: &Origin, name: &str, figure: &Data) -> bool {
    origin.withholds(name) || !(figure.is_string() || figure.is_null())
}

pub fn unknown(name: &str) -> Value {
    Value::Unknown(name.into())
}

pub fn data_of(part: &impl serde::Serialize) -> Data {
    serde_json::to_value(part).unwrap_or_default()
}
