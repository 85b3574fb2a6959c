//! Range queries for Prometheus.

use super::url::url;
use super::window::Window;
use crate::input::usage::readers::{prometheus, unreadable};
use crate::input::usage::series::Export;
use crate::vocabulary::diagnostic::Diagnostic;
use crate::vocabulary::text;

const NAME: &str = "Prometheus's answer";
/// One query for each, so that no answer is larger than it must be. Those for another exporter's names come back empty.
const SELECTORS: [&str; 7] = [
    r#"kafka_server_brokertopicmetrics_bytesin_total{topic!=""}"#,
    r#"kafka_server_brokertopicmetrics_bytesout_total{topic!=""}"#,
    r#"kafka_server_brokertopicmetrics_messagesin_total{topic!=""}"#,
    r#"kafka_server_BrokerTopicMetrics_OneMinuteRate{name="BytesInPerSec",topic!=""}"#,
    r#"kafka_server_BrokerTopicMetrics_OneMinuteRate{name="BytesOutPerSec",topic!=""}"#,
    r#"kafka_server_BrokerTopicMetrics_OneMinuteRate{name="MessagesInPerSec",topic!=""}"#,
    "kafka_topic_partition_current_offset",
];

pub fn urls(server: &str, window: Window) -> Vec<String> {
    let query_range = |selector: &str| {
        let parameters = [
            ("query", selector.to_owned()),
            ("start", window.start.as_second().to_string()),
            ("end", window.end.as_second().to_string()),
            ("step", window.step_seconds.to_string()),
        ];
        url(server, "api/v1/query_range", &parameters)
    };
    SELECTORS.into_iter().map(query_range).collect()
}

/// All the answers make one export, which must have something in it.
pub fn read(answers: Vec<Vec<u8>>) -> Result<Export, Diagnostic> {
    let mut export = Export::new(NAME);
    for answer in answers {
        prometheus::read(&text::decode_keeping_line_endings(&answer), &mut export)
            .map_err(|why| unreadable(NAME, &why))?;
    }
    if export.is_empty() {
        let help = "check that it scrapes the brokers' JMX exporter; docs/guides/usage.md lists the metrics' names";
        return Err(export.refusal().help(help));
    }
    Ok(export)
}
