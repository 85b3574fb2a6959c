//! Where a resource's settings came from.

use std::borrow::Cow;
use std::rc::Rc;

use super::lifecycle::Ignored;
use super::provider_facts::ProviderFacts;
use super::text::Withheld;
use crate::vocabulary::diagnostic::{DataSources, Diagnostic, Span};

/// Which settings the user wrote, and where. Empty for a recorded resource.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub block: Option<Span>,
    /// The other state that it was read from.
    pub elsewhere: Option<Rc<Elsewhere>>,
    /// The team that an `owners` block gives it.
    pub owner: Option<Rc<str>>,
    written: Vec<Written>,
    /// The settings whose values came from YAML, JSON, CSV or other files, even if they are null.
    from_data_files: Vec<(&'static str, DataSources)>,
    /// The numbers, flags and keywords that Terraform withholds. Their fields hold a fallback, not the real value.
    pub withheld: Vec<(&'static str, Withheld)>,
    /// The settings that come from the state, whatever the block says.
    pub ignored: Ignored,
    /// Terraform's plan says what was written. Its files, if they are there, say only where.
    located: Vec<(Cow<'static, str>, Place)>,
    pub provider: ProviderFacts,
    /// What its reader found wrong, and its settings can't hold. Each is judged like a rule's finding on that setting.
    pub faults: Vec<(&'static str, Diagnostic)>,
    /// What a finding on each of these settings must say, since the value is assumed. `""` is for any other finding.
    pub assumptions: Vec<(&'static str, String)>,
}

/// Where a setting is in another tool's files.
#[derive(Clone, Debug)]
pub struct Place {
    pub at: Span,
    /// The local, or the argument of a module, that the value came through.
    pub from: Option<Span>,
    /// False if `at` is only the nearest thing to the setting, such as the block that it would be written in.
    pub is_expression: bool,
}

impl Place {
    pub fn near(at: Span) -> Self {
        Self { at, from: None, is_expression: false }
    }

    pub fn point(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at(&self.at).also(&self.from, COMES_FROM)
    }
}

const COMES_FROM: &str = "the value comes from here";

#[derive(Clone, Debug)]
struct Written {
    setting: &'static str,
    at: Option<Span>,
    /// The variable, local or `for_each` that the value came through.
    from: Option<Span>,
}

/// Where a resource was written is no part of what it is, so any two origins are equal.
impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Origin {
    pub fn record(&mut self, setting: &'static str, at: Option<Span>, from: Option<Span>) {
        self.written.push(Written { setting, at, from });
    }

    pub fn locate(&mut self, setting: impl Into<Cow<'static, str>>, place: Option<Place>) {
        self.located.extend(place.map(|place| (setting.into(), place)));
    }

    fn place(&self, setting: &str) -> Option<&Place> {
        self.located.iter().find(|(name, _)| name == setting).map(|(_, place)| place)
    }

    pub fn record_sources(&mut self, setting: &'static str, sources: DataSources) {
        if !sources.is_empty() {
            self.from_data_files.push((setting, sources));
        }
    }

    fn find(&self, setting: &str) -> Option<&Written> {
        self.written.iter().find(|written| written.setting == setting)
    }

    pub fn wrote(&self, setting: impl AsRef<str>) -> bool {
        self.find(setting.as_ref()).is_some()
    }

    pub fn why_withheld(&self, setting: impl AsRef<str>) -> Option<Withheld> {
        self.withheld.iter().find(|(name, _)| *name == setting.as_ref()).map(|&(_, reason)| reason)
    }

    pub fn withholds(&self, setting: impl AsRef<str>) -> bool {
        self.why_withheld(setting).is_some()
    }

    /// The text that an edit of `setting` would replace.
    pub fn expression(&self, setting: impl AsRef<str>) -> Option<&Span> {
        match self.place(setting.as_ref()) {
            Some(place) => place.is_expression.then_some(&place.at),
            None => self.find(setting.as_ref())?.at.as_ref(),
        }
    }

    /// The variable, local or `for_each` that the value of `setting` came through.
    pub fn source(&self, setting: impl AsRef<str>) -> Option<&Span> {
        match self.place(setting.as_ref()) {
            Some(place) => place.from.as_ref(),
            None => self.find(setting.as_ref())?.from.as_ref(),
        }
    }

    /// Those of all its settings.
    pub fn sources(&self) -> impl Iterator<Item = &Span> {
        self.written.iter().filter_map(|written| written.from.as_ref())
    }

    /// The expression of `setting`, or else the block's first line.
    pub fn span(&self, setting: impl AsRef<str>) -> Option<&Span> {
        let located = self.place(setting.as_ref()).map(|place| &place.at);
        located.or_else(|| self.expression(setting)).or(self.block.as_ref())
    }

    /// If `setting` came from a data file, `diagnostic` belongs there.
    pub fn blame_data_files(&self, diagnostic: Diagnostic, setting: &str) -> Diagnostic {
        match self.from_data_files.iter().find(|(name, _)| *name == setting) {
            Some((_, sources)) => sources.blame(diagnostic),
            None => diagnostic,
        }
    }

    /// Makes `diagnostic` point at `setting`, and at where its value came from.
    pub fn point(&self, mut diagnostic: Diagnostic, setting: &str) -> Diagnostic {
        let assumed = |wanted: &str| self.assumptions.iter().find(|(name, _)| *name == wanted);
        let assumption = assumed(setting).or_else(|| assumed("").filter(|_| self.place(setting).is_none()));
        diagnostic.help.remarks.extend(assumption.map(|(_, remark)| remark.as_str().into()));
        if let Some(place) = self.place(setting) {
            return place.point(diagnostic);
        }
        let from = self.find(setting).and_then(|written| written.from.as_ref());
        self.blame_data_files(diagnostic.at(self.span(setting)).also(from, COMES_FROM), setting)
    }
}

/// The other state that a resource was read from, under `--with`.
#[derive(Debug)]
pub struct Elsewhere {
    /// What stands before its addresses.
    pub name: String,
    pub path: String,
    /// That state manages it, and doesn't only observe it or point at it.
    pub is_claimed: bool,
}
