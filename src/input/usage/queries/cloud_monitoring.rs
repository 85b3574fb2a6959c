//! Calls of Cloud Monitoring's `timeSeries.list`.

use super::url::{encoded, url};
use super::window::Window;
use crate::input::usage::readers::cloud_monitoring::{self, METRIC_PREFIX};
use crate::input::usage::readers::unreadable;
use crate::input::usage::series::Export;
use crate::vocabulary::diagnostic::Diagnostic;
use crate::vocabulary::text;

pub const DEFAULT_ENDPOINT: &str = "https://monitoring.googleapis.com/";
/// Each with the way in which its samples within a step are combined.
const METRICS: [(&str, &str); 4] = [
    ("byte_in_count", "ALIGN_DELTA"),
    ("byte_out_count", "ALIGN_DELTA"),
    ("message_in_count", "ALIGN_DELTA"),
    ("last_offset", "ALIGN_MAX"),
];

pub struct Cluster<'a> {
    pub project: &'a str,
    pub location: &'a str,
    pub name: &'a str,
}

impl Cluster<'_> {
    /// The first page of each metric.
    pub fn urls(&self, endpoint: &str, window: Window) -> Vec<String> {
        let Self { project, location, name } = self;
        let path = format!("v3/projects/{}/timeSeries", encoded(project));
        let list = |(metric, aligner): (&str, &str)| {
            let filter = format!(
                "metric.type = \"{METRIC_PREFIX}{metric}\" AND resource.labels.location = {location:?} \
                 AND resource.labels.cluster_id = {name:?}"
            );
            let parameters = [
                ("filter", filter),
                ("interval.startTime", window.start.to_string()),
                ("interval.endTime", window.end.to_string()),
                ("aggregation.alignmentPeriod", format!("{}s", window.step_seconds)),
                ("aggregation.perSeriesAligner", aligner.to_owned()),
            ];
            url(endpoint, &path, &parameters)
        };
        METRICS.into_iter().map(list).collect()
    }

    pub fn empty_export(&self) -> Export {
        Export::new(&format!("Cloud Monitoring's answer for {}", self.name))
    }
}

/// Adds a page to `export`, and gives the URL of the next one.
pub fn read_page(page: &[u8], first_url: &str, export: &mut Export) -> Result<Option<String>, Diagnostic> {
    let token = cloud_monitoring::read(&text::decode_keeping_line_endings(page), export)
        .map_err(|why| unreadable(&export.name, &why))?;
    export.forget_paging();
    Ok(token.map(|token| format!("{first_url}&pageToken={}", encoded(&token))))
}
