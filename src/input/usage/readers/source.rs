//! Tells which source an answer is from, by the names of its outermost fields.

use std::fmt;

use serde::Deserializer;
use serde::de::{IgnoredAny, MapAccess, Visitor};

use super::wire::split_at_first_object;

#[derive(Clone, Copy)]
pub enum Source {
    Prometheus,
    CloudWatch,
    CloudMonitoring,
}

impl Source {
    /// Reads no further than the field that settles it, so the samples are usually passed over only once.
    pub fn of(text: &str) -> Option<Self> {
        let mut source = None;
        // Stopping early is an error to the parser. Any real fault is for the source's own reader to report.
        let _ = serde_json::Deserializer::from_str(split_at_first_object(text)?.1).deserialize_map(Fields(&mut source));
        source
    }
}

struct Fields<'a>(&'a mut Option<Source>);

impl<'de> Visitor<'de> for Fields<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let mut has_status = false;
        let mut has_result = false;
        while let Some(name) = fields.next_key::<String>()? {
            match name.as_str() {
                "MetricDataResults" => *self.0 = Some(Source::CloudWatch),
                "timeSeries" => *self.0 = Some(Source::CloudMonitoring),
                "status" => has_status = true,
                "data" | "errorType" => has_result = true,
                _ => {}
            }
            if has_status && has_result {
                *self.0 = Some(Source::Prometheus);
            }
            if self.0.is_some() {
                break;
            }
            fields.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}
