//! Findings: what is wrong, where, and what would work instead.

mod catalog;
mod caveat;
mod code;
mod data_sources;
pub mod estimates;
mod figure;
mod harm;
mod help;
mod json;
mod name;
mod nearest;
mod source;
mod suggestion;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use catalog::Allowance;
pub use caveat::{CaveatList, Caveats, declared_or_measured};
pub use code::Code;
pub use data_sources::DataSources;
pub use figure::Figure;
pub use harm::{CONSENT_FILE, Harm, consent_text};
pub use help::Help;
pub use name::FindingName;
pub use nearest::{Speller, did_you_mean};
pub use source::{SourceFile, Span};
pub use suggestion::Suggestion;

use crate::vocabulary::address::Address;
use crate::vocabulary::dialect::Dialect;
use crate::vocabulary::keyword::keywords;
use crate::vocabulary::message::Message;
use crate::vocabulary::order::Order;

keywords! {
    /// An error is refused; a warning is accepted and may be regretted; a note needs no action.
    pub enum Severity {
        Error = "error",
        Warning = "warning",
        Note = "note",
    }
}

/// A place in the source, and what a snippet says about it.
#[derive(Clone, Debug)]
pub struct Label {
    pub span: Span,
    pub text: Option<&'static str>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(into = "json::Spelled", from = "json::Spelled")]
pub struct Diagnostic {
    pub code: Code,
    /// The name of the policy that failed, if the code is `policy`.
    pub policy: Option<Arc<str>>,
    pub severity: Severity,
    pub address: Option<Address>,
    pub message: Message,
    pub help: Help,
    /// Relative to the working directory, with `/` between folders.
    pub file: Option<String>,
    pub line: Option<u32>,
    pub column: Option<u32>,
    /// Values that clear the finding when they are all written.
    pub suggestion: Option<Box<Suggestion>>,
    /// It held before this change, and is no worse.
    pub existing: bool,
    /// Under `--base`, the base's own plan has it too. If it was no error there, it is also `existing`.
    pub pending: bool,
    /// It is a note because `allow` names it.
    pub allowed: bool,
    /// What this change does, if that takes consent. It stays once the harm is accepted or allowed.
    pub harm: Option<Box<Harm>>,
    /// The reason that was given with the consent.
    pub accepted: Option<String>,
    /// How bad it is, among findings of its code. A saved plan doesn't keep it.
    pub magnitude: f64,
    /// The first is the place at fault. A saved plan keeps its position and not its text.
    pub labels: Vec<Label>,
}

impl Diagnostic {
    pub fn new(severity: Severity, code: Code, message: impl Into<Message>) -> Self {
        Self {
            code,
            policy: None,
            severity,
            address: None,
            message: message.into(),
            help: Help::default(),
            file: None,
            line: None,
            column: None,
            suggestion: None,
            existing: false,
            pending: false,
            allowed: false,
            harm: None,
            accepted: None,
            magnitude: 0.0,
            labels: Vec::new(),
        }
    }

    pub fn error(code: Code, message: impl Into<Message>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    pub fn warning(code: Code, message: impl Into<Message>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    pub fn note(code: Code, message: impl Into<Message>) -> Self {
        Self::new(Severity::Note, code, message)
    }

    /// Names the resource, unless one is named already.
    pub fn about(mut self, address: &Address) -> Self {
        self.address.get_or_insert_with(|| address.clone());
        self
    }

    /// Takes the place of any earlier help.
    pub fn help(mut self, remedy: impl Into<Message>) -> Self {
        self.help.remedies = vec![remedy.into()];
        self
    }

    pub fn help_if(self, remedy: Option<String>) -> Self {
        match remedy {
            Some(remedy) => self.help(remedy),
            None => self,
        }
    }

    /// Points at the place at fault, unless there is one already.
    pub fn at<'a>(mut self, span: impl Into<Option<&'a Span>>) -> Self {
        if self.labels.is_empty()
            && let Some(span) = span.into()
        {
            let (line, column) = span.position();
            self.file = Some(span.file.name.clone());
            self.line = Some(line);
            self.column = Some(column);
            self.labels.push(Label { span: span.clone(), text: None });
        }
        self
    }

    /// Points at a second place that explains the first.
    pub fn also<'a>(mut self, span: impl Into<Option<&'a Span>>, text: &'static str) -> Self {
        if !self.labels.is_empty()
            && let Some(span) = span.into()
        {
            self.labels.push(Label { span: span.clone(), text: Some(text) });
        }
        self
    }

    pub fn in_file(mut self, name: &str) -> Self {
        self.file.get_or_insert_with(|| name.to_owned());
        self
    }

    pub fn on_line(mut self, line: usize) -> Self {
        self.line = u32::try_from(line).ok();
        self
    }

    pub fn name(&self) -> FindingName {
        match &self.policy {
            Some(policy) => FindingName::Policy(policy.clone()),
            None => FindingName::Code(self.code),
        }
    }

    pub fn dialect(&self) -> Dialect {
        self.address.as_ref().map_or(Dialect::Ours, Dialect::of)
    }

    pub fn spelled_message(&self) -> String {
        self.message.spelled(self.dialect())
    }

    pub fn spelled_help(&self) -> Option<String> {
        let construct = self.address.as_ref().and_then(|address| address.declaration()?.construct.as_ref());
        let remarks =
            self.help.spelled(self.dialect()).into_iter().chain(construct.map(|it| format!("in the app, it is {it}")));
        let help = remarks.reduce(|help, more| format!("{help}; {more}"));
        if self.unaccepted_harm().is_none() {
            return help;
        }
        let paste = format!("you mean it, paste this into {CONSENT_FILE} and give your reason:");
        Some(help.map_or(format!("if {paste}"), |help| format!("{help}. If {paste}")))
    }

    /// The harm, if it still waits for consent.
    pub fn unaccepted_harm(&self) -> Option<&Harm> {
        self.harm.as_deref().filter(|_| self.is_error())
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// It is only a warning for the branch, but will stop the apply that follows a merge.
    pub fn is_pending_error(&self) -> bool {
        self.pending && !self.existing
    }

    /// `main.hcl:3`, or as much of that as is known.
    pub fn place(&self) -> Option<String> {
        let file = self.file.as_ref()?;
        match self.line {
            Some(line) => Some(format!("{file}:{line}")),
            None => Some(file.clone()),
        }
    }
}

/// Sorts new findings before existing ones, then by severity and resource, so that the order of files doesn't matter.
pub fn sort(diagnostics: &mut [Diagnostic]) {
    diagnostics.order_by_key(|finding| {
        let Diagnostic { existing, severity, file, line, .. } = finding;
        let address = finding.address.as_ref().map(Address::reading_order);
        // That the state is probably the wrong one explains all the others.
        (
            finding.code != Code::WrongState,
            *existing,
            *severity,
            address,
            finding.name(),
            file.clone(),
            *line,
            finding.spelled_message(),
        )
    });
}
