//! One reader for each source of metrics, and the choice among them, which goes by content alone.
//!
//! A file may hold millions of samples, so each reader parses straight into its own types. A reader's error continues
//! a sentence that starts with the file's name.

pub mod cloud_monitoring;
pub mod cloudwatch;
pub mod prometheus;
mod source;
mod spreadsheet;
mod wire;

use self::source::Source;
use super::series::Export;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::text;

impl Export {
    /// `None` if the file is something other than metrics or a spreadsheet of topics.
    pub fn read(bytes: &[u8], name: &str) -> Result<Option<Self>, Diagnostic> {
        if let Some(export) = Self::read_series(bytes, name)? {
            return Ok(Some(export));
        }
        let (text, _) = text::decode_lossily(bytes);
        let Some(sheet) = spreadsheet::Sheet::find(&text) else { return Ok(None) };
        let mut export = Self::new(name);
        sheet.read(&text, &mut export)?;
        export.unless_empty().map(Some)
    }

    /// `None` if the file is not an answer of Prometheus, CloudWatch or Cloud Monitoring.
    pub fn read_series(bytes: &[u8], name: &str) -> Result<Option<Self>, Diagnostic> {
        let text = &text::decode_keeping_line_endings(bytes);
        let mut export = Self::new(name);
        let read = match Source::of(text) {
            Some(Source::Prometheus) => prometheus::read(text, &mut export),
            Some(Source::CloudWatch) => cloudwatch::read(text, cloudwatch::Asked::default(), &mut export),
            Some(Source::CloudMonitoring) => cloud_monitoring::read(text, &mut export).map(|_next_page| ()),
            None => return Ok(None),
        };
        read.map_err(|why| unreadable(name, &why))?;
        export.unless_empty().map(Some)
    }

    fn unless_empty(self) -> Result<Self, Diagnostic> {
        if self.is_empty() { Err(self.refusal()) } else { Ok(self) }
    }
}

pub fn unreadable(name: &str, why: &str) -> Diagnostic {
    Diagnostic::error(Code::InvalidInput, format!("{name} {why}")).in_file(name)
}
