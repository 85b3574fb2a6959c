//! A finding as programs get it: spelled out in the dialect of its resource.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Code, Diagnostic, Severity, Suggestion, consent_text};
use crate::vocabulary::address::Address;
use crate::vocabulary::message::Message;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Spelled {
    code: Code,
    /// The name of the policy that failed, if the code is `policy`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    policy: Option<Arc<str>>,
    severity: Severity,
    address: Option<Address>,
    message: String,
    help: Option<String>,
    /// Relative to the working directory, with `/` between folders.
    file: Option<String>,
    line: Option<u32>,
    column: Option<u32>,
    /// Values that clear the finding when they are all written.
    suggestion: Option<Suggestion>,
    /// It held before this change, and is no worse.
    existing: bool,
    /// Under `--base`, the base's own plan has it too. Unless it is also `existing`, it will stop the next apply.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pending: bool,
    /// It is a note because `allow` names it.
    allowed: bool,
    /// For harm that needs consent, the block to paste into `brokerplan.accept.hcl`.
    #[serde(default)]
    accept: Option<String>,
    /// For harm that has consent, the reason that was given.
    #[serde(default)]
    accepted: Option<String>,
}

impl From<Diagnostic> for Spelled {
    fn from(finding: Diagnostic) -> Self {
        let dialect = finding.dialect();
        let accept = consent_text(finding.unaccepted_harm());
        Self {
            message: finding.spelled_message(),
            help: finding
                .spelled_help()
                .into_iter()
                .chain(accept.clone())
                .reduce(|help, block| format!("{help}\n{block}")),
            accept,
            suggestion: finding.suggestion.map(|suggestion| suggestion.with_paths_in(dialect)),
            code: finding.code,
            policy: finding.policy,
            severity: finding.severity,
            address: finding.address,
            file: finding.file,
            line: finding.line,
            column: finding.column,
            existing: finding.existing,
            pending: finding.pending,
            allowed: finding.allowed,
            accepted: finding.accepted,
        }
    }
}

/// A saved plan keeps the position of a finding, but not the source there.
impl From<Spelled> for Diagnostic {
    fn from(saved: Spelled) -> Self {
        Self {
            policy: saved.policy,
            address: saved.address,
            file: saved.file,
            line: saved.line,
            column: saved.column,
            suggestion: saved.suggestion.map(Box::new),
            existing: saved.existing,
            pending: saved.pending,
            allowed: saved.allowed,
            accepted: saved.accepted,
            ..Self::new(saved.severity, saved.code, Message::recalled(saved.message)).help_if(saved.help)
        }
    }
}
