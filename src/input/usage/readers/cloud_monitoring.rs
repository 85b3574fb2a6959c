//! The answer of Cloud Monitoring's `timeSeries.list`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::wire::{Number, Time, answers};
use crate::input::usage::series::{ClusterHint, Export, Flaw, Quantity, Sample, Sampling, Series, Subject};
use crate::model::ClusterName;
use crate::vocabulary::phrases::joined;

pub const METRIC_PREFIX: &str = "managedkafka.googleapis.com/";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    #[serde(default)]
    time_series: Vec<TimeSeries>,
    #[serde(default)]
    next_page_token: String,
    #[serde(default)]
    execution_errors: Vec<Status>,
    #[serde(default)]
    unreachable: Vec<String>,
}

#[derive(Deserialize)]
struct Status {
    #[serde(default)]
    message: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TimeSeries {
    #[serde(default)]
    metric: Labelled,
    #[serde(default)]
    resource: Labelled,
    #[serde(default)]
    metric_kind: String,
    #[serde(default)]
    points: Vec<Point>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Labelled {
    r#type: String,
    labels: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Point {
    interval: Interval,
    value: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Interval {
    start_time: Option<Time>,
    end_time: Time,
}

#[derive(Deserialize)]
struct Value {
    #[serde(rename = "int64Value", alias = "doubleValue")]
    number: Option<Number>,
}

/// Gives the token of the next page, if there is one.
pub fn read(text: &str, export: &mut Export) -> Result<Option<String>, String> {
    let mut next_page = None;
    for answer in answers::<Answer>(text, "answer of Cloud Monitoring", export)? {
        for error in &answer.execution_errors {
            export.flag(Flaw::Warned, &error.message);
        }
        for region in &answer.unreachable {
            export.flag(Flaw::Warned, &format!("{region} is unreachable"));
        }
        for listed in &answer.time_series {
            match listed.series() {
                Ok(series) => {
                    if series.samples.len() < listed.points.len() {
                        export.flag(Flaw::BadSamples, series.subject.name());
                    }
                    export.add(series);
                }
                Err(flaw) => export.flag(flaw, &listed.metric.r#type),
            }
        }
        next_page = Some(answer.next_page_token).filter(|token| !token.is_empty());
    }
    if next_page.is_some() {
        export.flag(Flaw::Paged, "");
    }
    Ok(next_page)
}

impl TimeSeries {
    fn series(&self) -> Result<Series, Flaw> {
        let quantity = self.quantity()?;
        let sampling = match (quantity, self.metric_kind.as_str()) {
            (Quantity::Offset(_), _) => Sampling::Offset,
            (_, "CUMULATIVE") => Sampling::Counter,
            // ALIGN_RATE turns counts into a gauge.
            (_, "GAUGE") => Sampling::MeanUpTo,
            _ => Sampling::Count,
        };
        let topic = self.label("topic_id").ok_or(Flaw::NoTopic)?;
        let labels = self.resource.labels.iter().chain(&self.metric.labels);
        Ok(Series {
            subject: Subject::Topic { cluster: self.cluster(), name: topic.to_owned() },
            quantity,
            sampling,
            reporter: joined(labels.map(|(label, value)| format!("{label}={value}")), ","),
            samples: self.points.iter().filter_map(|point| point.sample(sampling)).collect(),
        })
    }

    fn quantity(&self) -> Result<Quantity, Flaw> {
        if self.metric.r#type.is_empty() {
            return Err(Flaw::Nameless);
        }
        match self.metric.r#type.strip_prefix(METRIC_PREFIX) {
            Some("byte_in_count") => Ok(Quantity::BytesIn),
            Some("byte_out_count") => Ok(Quantity::BytesOut),
            Some("message_in_count") => Ok(Quantity::Records),
            Some("last_offset") => self.partition().map(Quantity::Offset).ok_or(Flaw::OtherMetric),
            _ => Err(Flaw::OtherMetric),
        }
    }

    fn partition(&self) -> Option<u32> {
        ["partition_index", "partition", "partition_id"].into_iter().find_map(|name| self.label(name))?.parse().ok()
    }

    fn cluster(&self) -> ClusterHint {
        let Some(name) = self.label("cluster_id") else { return ClusterHint::Absent };
        let Some(location) = self.label("location") else { return ClusterHint::Label(name.to_owned()) };
        let project = self.label("resource_container").or_else(|| self.label("project_id"));
        ClusterHint::Named(ClusterName::Google {
            project: project.map(|project| project.trim_start_matches("projects/").to_owned()),
            location: location.to_owned(),
            name: name.to_owned(),
        })
    }

    fn label(&self, name: &str) -> Option<&str> {
        self.resource.labels.get(name).or_else(|| self.metric.labels.get(name)).map(String::as_str)
    }
}

impl Point {
    fn sample(&self, sampling: Sampling) -> Option<Sample> {
        let value = self.value.number?.0;
        let end = self.interval.end_time.0;
        if sampling != Sampling::Count {
            return Some(Sample::at(end, value));
        }
        // An interval may start a millisecond after the one before it ends.
        Some(Sample { from: self.interval.start_time?.0.round(), to: end.round(), value })
    }
}
