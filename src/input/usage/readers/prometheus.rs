//! The answer to a Prometheus range query.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::wire::{Number, Time, answers};
use crate::input::usage::series::{ClusterHint, Export, Flaw, Quantity, Sample, Sampling, Series, Subject};
use crate::vocabulary::phrases::{clipped, joined};

const TOPIC_METRICS: &str = "kafka_server_brokertopicmetrics_";
const OFFSET_METRIC: &str = "kafka_topic_partition_current_offset";
/// The likeliest to name a Kafka cluster comes first: `cluster` often names a Kubernetes one.
const CLUSTER_LABELS: [&str; 4] = ["kafka_cluster", "strimzi_io_cluster", "cluster_name", "cluster"];
/// Series that differ only in these are one broker's, scraped twice or under two names.
const COPY_LABELS: [&str; 5] = ["__name__", "name", "prometheus", "prometheus_replica", "replica"];

type Labels = BTreeMap<String, String>;

#[derive(Deserialize)]
struct Answer {
    status: String,
    error: Option<String>,
    data: Option<Data>,
    #[serde(default)]
    warnings: Vec<String>,
    /// VictoriaMetrics says so when some of its storage didn't answer.
    #[serde(default, rename = "isPartial")]
    is_partial: bool,
}

#[derive(Deserialize)]
struct Data {
    #[serde(rename = "resultType")]
    result_type: String,
    result: Vec<Range>,
}

#[derive(Deserialize)]
struct Range {
    metric: Labels,
    #[serde(default)]
    values: Vec<(Time, Number)>,
}

pub fn read(text: &str, export: &mut Export) -> Result<(), String> {
    for answer in answers::<Answer>(text, "answer of Prometheus", export)? {
        let (Some(data), "success") = (answer.data, answer.status.as_str()) else {
            return Err(format!(
                "is an error from Prometheus: {}",
                clipped(&answer.error.unwrap_or(answer.status), 300)
            ));
        };
        if data.result_type != "matrix" {
            return Err("holds one instant, and not a range of time; ask /api/v1/query_range".into());
        }
        for warning in &answer.warnings {
            export.flag(Flaw::Warned, warning);
        }
        if answer.is_partial {
            export.flag(Flaw::Partial, "");
        }
        for range in data.result {
            read_range(range, export);
        }
    }
    Ok(())
}

fn read_range(Range { metric: labels, values }: Range, export: &mut Export) {
    let Some(metric) = labels.get("__name__") else {
        return export.flag(Flaw::Nameless, labels.get("topic").map_or("", String::as_str));
    };
    let Some((quantity, sampling)) = meaning(&metric.to_ascii_lowercase(), &labels) else {
        return match labels.get("name") {
            Some(name) => export.flag(Flaw::OtherMetric, &format!("{metric} {name}")),
            None => export.flag(Flaw::OtherMetric, metric),
        };
    };
    let Some(topic) = labels.get("topic").filter(|topic| !topic.is_empty()) else {
        return export.flag(Flaw::NoTopic, "");
    };
    export.add(Series {
        subject: Subject::Topic { cluster: cluster(&labels), name: topic.clone() },
        quantity,
        sampling,
        reporter: reporter(&labels),
        samples: values.into_iter().map(|(time, value)| Sample::at(time.0, value.0)).collect(),
    });
}

/// Exporters spell one Kafka metric as `…_bytesin_total`, `…_bytesinpersec_count` or `…_count{name="BytesInPerSec"}`.
fn meaning(metric: &str, labels: &Labels) -> Option<(Quantity, Sampling)> {
    if metric == OFFSET_METRIC {
        return Some((Quantity::Offset(labels.get("partition")?.parse().ok()?), Sampling::Offset));
    }
    let rest = metric.strip_prefix(TOPIC_METRICS)?;
    let (what, statistic) = match rest.split_once('_') {
        Some((what, statistic)) if !matches!(what, "count" | "total") => (what.to_owned(), statistic),
        _ => (labels.get("name")?.to_ascii_lowercase(), rest),
    };
    let quantity = match what.trim_end_matches("persec") {
        "bytesin" => Quantity::BytesIn,
        "bytesout" => Quantity::BytesOut,
        "messagesin" => Quantity::Records,
        _ => return None,
    };
    match statistic {
        "total" | "count" | "count_total" => Some((quantity, Sampling::Counter)),
        "oneminuterate" => Some((quantity, Sampling::MeanUpTo)),
        _ => None,
    }
}

fn cluster(labels: &Labels) -> ClusterHint {
    let label = CLUSTER_LABELS.iter().find_map(|label| labels.get(*label)).map(String::as_str);
    match labels.get("instance").and_then(|instance| msk_cluster(instance)).or(label) {
        Some(name) => ClusterHint::Label(name.to_owned()),
        None => ClusterHint::Absent,
    }
}

/// The `shop` of `b-1.shop.abc123.c2.kafka.us-east-1.amazonaws.com:11001`.
fn msk_cluster(instance: &str) -> Option<&str> {
    if instance.starts_with("b-") && instance.contains(".amazonaws.com") { instance.split('.').nth(1) } else { None }
}

fn reporter(labels: &Labels) -> String {
    // Two jobs that scrape one address see one broker. Without an address, the job may be all that tells brokers apart.
    let has_address = labels.contains_key("instance");
    let is_copy_label = |label: &str| COPY_LABELS.contains(&label) || (has_address && label == "job");
    let telling = labels.iter().filter(|(label, _)| !is_copy_label(label));
    joined(telling.map(|(label, value)| format!("{label}={value}")), ",")
}
