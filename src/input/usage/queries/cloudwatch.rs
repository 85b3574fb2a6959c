//! Arguments for `aws cloudwatch`. The CLI follows the pages of each answer itself.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::window::Window;
use crate::input::usage::readers::cloudwatch::{self, Asked};
use crate::input::usage::readers::unreadable;
use crate::input::usage::series::Export;
use crate::vocabulary::diagnostic::Diagnostic;
use crate::vocabulary::{json, text};

const NAME: &str = "CloudWatch's answer";
const KAFKA_METRICS: [&str; 3] = ["BytesInPerSec", "BytesOutPerSec", "MessagesInPerSec"];
/// In the order in which a label gives them.
const KAFKA_DIMENSIONS: [&str; 3] = ["Cluster Name", "Broker ID", "Topic"];
/// The API takes 500, but they must also fit in one argument, which Linux limits to 128 KiB.
const QUERIES_PER_CALL: usize = 100;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Metric {
    namespace: String,
    metric_name: String,
    dimensions: Vec<Dimension>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Dimension {
    name: String,
    value: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Listing {
    metrics: Vec<Metric>,
}

impl Metric {
    pub fn of_function(name: &str) -> [Self; 2] {
        ["Duration", "Invocations"].map(|metric| Self::new("AWS/Lambda", metric, "FunctionName", name))
    }

    pub fn of_queue(name: &str) -> [Self; 2] {
        ["NumberOfMessagesSent", "SentMessageSize"].map(|metric| Self::new("AWS/SQS", metric, "QueueName", name))
    }

    /// The series of every topic on every broker: those given, and those that `listed` names.
    pub fn of_every_pair<'a>(
        cluster: &str,
        listed: &'a [Self],
        brokers: impl Iterator<Item = &'a str>,
        topics: impl Iterator<Item = &'a str>,
    ) -> Vec<Self> {
        let named =
            |dimension: usize| listed.iter().filter_map(move |it| Some(it.dimensions.get(dimension)?.value.as_str()));
        let brokers: BTreeSet<&str> = brokers.chain(named(1)).collect();
        let mut metrics = Vec::new();
        for topic in topics.chain(named(2)).collect::<BTreeSet<_>>() {
            for broker in &brokers {
                let values = KAFKA_DIMENSIONS.into_iter().zip([cluster, broker, topic]);
                let dimensions: Vec<_> =
                    values.map(|(name, value)| Dimension { name: name.to_owned(), value: value.to_owned() }).collect();
                metrics.extend(KAFKA_METRICS.map(|metric| Self {
                    namespace: "AWS/Kafka".to_owned(),
                    metric_name: metric.to_owned(),
                    dimensions: dimensions.clone(),
                }));
            }
        }
        metrics
    }

    fn new(namespace: &str, metric: &str, dimension: &str, value: &str) -> Self {
        Self {
            namespace: namespace.to_owned(),
            metric_name: metric.to_owned(),
            dimensions: vec![Dimension { name: dimension.to_owned(), value: value.to_owned() }],
        }
    }

    /// With its dimensions in the order of a label. `None` unless it is about one topic on one broker.
    fn of_topic(self) -> Option<Self> {
        if self.dimensions.len() != KAFKA_DIMENSIONS.len() {
            return None;
        }
        let named = |name: &str| self.dimensions.iter().find(|dimension| dimension.name == name).cloned();
        let dimensions = KAFKA_DIMENSIONS.into_iter().map(named).collect::<Option<_>>()?;
        Some(Self { dimensions, ..self })
    }

    fn query(&self, id: usize, window: Window) -> serde_json::Value {
        let mut label = vec![self.metric_name.as_str()];
        label.extend(self.dimensions.iter().map(|dimension| dimension.value.as_str()));
        let is_count = matches!(self.metric_name.as_str(), "NumberOfMessagesSent" | "Invocations");
        let statistic = if is_count { "Sum" } else { "Average" };
        json!({
            "Id": format!("m{id}"),
            "Label": label.join(" "),
            "MetricStat": { "Metric": self, "Period": window.step_seconds, "Stat": statistic },
        })
    }
}

/// The metrics to get, by region. `None` is the default region of `aws`.
pub type Wanted = BTreeMap<Option<String>, BTreeSet<Metric>>;

/// Finds out which brokers have metrics for which topics. Asking for every pair would cost far more.
pub fn list_metrics(cluster: &str, region: Option<&str>) -> [Vec<String>; 3] {
    let dimensions = json!([{ "Name": KAFKA_DIMENSIONS[0], "Value": cluster }]).to_string();
    KAFKA_METRICS.map(|metric| {
        let words = ["list-metrics", "--namespace", "AWS/Kafka", "--metric-name", metric, "--dimensions", &dimensions];
        arguments(&words, region)
    })
}

/// A listing leaves out a series that has been silent for two weeks, though a longer window has its samples.
pub fn listing_covers(window: Window) -> bool {
    window.end.as_second() - window.start.as_second() <= 14 * 86_400
}

pub fn read_listing(listing: &[u8]) -> Result<Vec<Metric>, Diagnostic> {
    let text = text::decode_keeping_line_endings(listing);
    match serde_json::from_str::<Listing>(&text) {
        Ok(listing) => Ok(listing.metrics.into_iter().filter_map(Metric::of_topic).collect()),
        Err(error) => Err(unreadable(NAME, &json::fault(&text, &error, "list of metrics"))),
    }
}

pub fn get_metric_data(metrics: &BTreeSet<Metric>, region: Option<&str>, window: Window) -> Vec<Vec<String>> {
    let queries: Vec<_> = metrics.iter().enumerate().map(|(id, metric)| metric.query(id, window)).collect();
    let start = window.start.to_string();
    let end = window.end.to_string();
    let call = |queries: &[serde_json::Value]| {
        let queries = json!(queries).to_string();
        let words = ["get-metric-data", "--start-time", &start, "--end-time", &end, "--metric-data-queries", &queries];
        arguments(&words, region)
    };
    queries.chunks(QUERIES_PER_CALL).map(call).collect()
}

pub fn empty_export(region: Option<&str>) -> Export {
    match region {
        Some(region) => Export::new(&format!("{NAME} for {region}")),
        None => Export::new(NAME),
    }
}

pub fn read_data(answer: &[u8], region: Option<&str>, window: Window, export: &mut Export) -> Result<(), Diagnostic> {
    let asked = Asked { region, period_seconds: Some(window.step_seconds) };
    cloudwatch::read(&text::decode_keeping_line_endings(answer), asked, export)
        .map_err(|why| unreadable(&export.name, &why))
}

fn arguments(words: &[&str], region: Option<&str>) -> Vec<String> {
    let mut all = [&["cloudwatch"], words, &["--output", "json"]].concat();
    if let Some(region) = region {
        all.extend(["--region", region]);
    }
    all.into_iter().map(str::to_owned).collect()
}
