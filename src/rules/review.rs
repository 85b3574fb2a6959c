//! What a rule sees, and how it reports.

use std::collections::HashMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::address::Address;
use crate::diagnostic::{Code, Diagnostic, Suggestion};
use crate::model::{Caveats, Change, Changes, Cluster, Esm, Estate, Index, Origin, Resource, Topic};
use crate::words::{examples, grouped};

/// The change that led to the estate under review.
pub struct Past<'a> {
    pub changes: &'a Changes,
    pub index: &'a Index<'a>,
    by_address: HashMap<&'a Address, &'a Change>,
}

impl<'a> Past<'a> {
    pub fn new(changes: &'a Changes, index: &'a Index<'a>) -> Self {
        Self { changes, index, by_address: changes.list.iter().map(|change| (&change.address, change)).collect() }
    }

    pub fn change(&self, address: &Address) -> Option<&'a Change> {
        self.by_address.get(address).copied()
    }
}

/// The resource that a finding is about.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub address: &'a Address,
    pub origin: &'a Origin,
}

impl<'a, S, F> From<(&'a Address, &'a Resource<S, F>)> for Subject<'a> {
    fn from((address, resource): (&'a Address, &'a Resource<S, F>)) -> Self {
        Self { address, origin: &resource.origin }
    }
}

pub struct Finding {
    pub diagnostic: Diagnostic,
    pub setting: String,
    /// Tells it from others of its code on the same setting.
    pub detail: String,
    /// How bad it is, to compare with how bad it was.
    pub excess: f64,
    /// The resources that share it. If there are any, `detail` alone identifies it, whichever of them reports it.
    pub sharers: Vec<Address>,
    /// More brokers on this Google cluster would clear it.
    pub rests_on_count_of: Option<Address>,
    /// It is about a service's numeric limit.
    pub is_limit: bool,
    /// Nothing can be recorded while it holds, however long it has held.
    pub is_fatal: bool,
}

impl Finding {
    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.diagnostic.help = Some(help.into());
        self
    }

    /// Also puts it first in the help.
    pub fn suggest(&mut self, suggestion: impl Into<Option<Suggestion>>) -> &mut Self {
        if let Some(suggestion) = suggestion.into() {
            let rest = self.diagnostic.help.take().map(|help| format!("; {help}")).unwrap_or_default();
            self.diagnostic.help = Some(format!("{suggestion} works{rest}"));
            self.diagnostic.suggestion = Some(Box::new(suggestion));
        }
        self
    }

    pub fn detail(&mut self, detail: impl Display) -> &mut Self {
        self.detail = detail.to_string();
        self
    }

    pub fn excess(&mut self, excess: impl Into<f64>) -> &mut Self {
        self.excess = excess.into();
        self
    }

    pub fn limit(&mut self) -> &mut Self {
        self.is_limit = true;
        self
    }

    pub fn fatal(&mut self) -> &mut Self {
        self.is_fatal = true;
        self
    }

    pub fn rests_on_count_of(&mut self, (address, cluster): (&Address, &Cluster)) -> &mut Self {
        self.rests_on_count_of = cluster.spec.google().map(|_| address.clone());
        self
    }
}

pub struct Review<'a> {
    pub index: &'a Index<'a>,
    pub estate: &'a Estate,
    pub past: Option<&'a Past<'a>>,
    pub findings: Vec<Finding>,
    pub caveats: Caveats,
}

impl<'a> Review<'a> {
    pub fn new(index: &'a Index<'a>, past: Option<&'a Past<'a>>) -> Self {
        Self { index, estate: index.estate, past, findings: Vec::new(), caveats: Caveats::default() }
    }

    fn earlier(&self, address: &Address) -> Option<(&'a Estate, &'a Address)> {
        let past = self.past?;
        Some((&past.changes.before, past.change(address)?.continues()?))
    }

    /// As it was, if it is changed in place or not at all.
    pub fn earlier_cluster(&self, address: &Address) -> Option<&'a Cluster> {
        self.earlier(address).and_then(|(estate, from)| estate.clusters.get(from))
    }

    pub fn earlier_topic(&self, address: &Address) -> Option<&'a Topic> {
        self.earlier(address).and_then(|(estate, from)| estate.topics.get(from))
    }

    pub fn replaced_topic(&self, address: &Address) -> Option<&'a Topic> {
        let change = self.past?.change(address).filter(|change| change.destroys())?;
        self.past?.changes.before.topics.get(change.from.as_ref()?)
    }

    pub fn earlier_esm(&self, address: &Address) -> Option<&'a Esm> {
        self.earlier(address).and_then(|(estate, from)| estate.esms.get(from))
    }

    pub fn report<'s>(
        &mut self,
        subject: impl Into<Subject<'s>>,
        setting: &str,
        diagnostic: Diagnostic,
    ) -> &mut Finding {
        let subject = subject.into();
        self.findings.push_mut(Finding {
            diagnostic: subject.origin.point(diagnostic.about(subject.address), setting),
            setting: setting.to_owned(),
            detail: String::new(),
            excess: 0.0,
            sharers: Vec::new(),
            rests_on_count_of: None,
            is_limit: false,
            is_fatal: false,
        })
    }

    pub fn error<'s>(
        &mut self,
        subject: impl Into<Subject<'s>>,
        setting: &str,
        code: Code,
        message: impl Into<String>,
    ) -> &mut Finding {
        self.report(subject, setting, Diagnostic::error(code, message))
    }

    pub fn warning<'s>(
        &mut self,
        subject: impl Into<Subject<'s>>,
        setting: &str,
        code: Code,
        message: impl Into<String>,
    ) -> &mut Finding {
        self.report(subject, setting, Diagnostic::warning(code, message))
    }

    pub fn invalid<'s>(
        &mut self,
        subject: impl Into<Subject<'s>>,
        setting: &str,
        message: impl Into<String>,
    ) -> &mut Finding {
        let message = message.into();
        self.error(subject, setting, Code::InvalidValue, &message).detail(message)
    }

    pub fn check_range<T: PartialOrd + Display>(
        &mut self,
        subject: Subject,
        setting: &str,
        value: Option<T>,
        range: &RangeInclusive<T>,
    ) {
        if let Some(value) = value.filter(|value| !range.contains(value)) {
            self.invalid(subject, setting, format!("`{setting}` is {value}, and must be {}", span(range))).limit();
        }
    }

    /// One finding for resources that break a rule together. It points at one that this change touches, if any is.
    pub fn report_shared(
        &mut self,
        sharers: &[Subject],
        name: &str,
        setting: &str,
        diagnostic: Diagnostic,
    ) -> Option<&mut Finding> {
        let is_touched = |subject: &&Subject| self.past.and_then(|past| past.change(subject.address)?.action).is_some();
        let subject = sharers.iter().rfind(is_touched).or(sharers.last())?;
        let finding = self.report(*subject, setting, diagnostic).detail(name);
        finding.sharers = sharers.iter().map(|sharer| sharer.address.clone()).collect();
        Some(finding)
    }

    pub fn not_checked<'s>(&mut self, what: &str, addresses: impl IntoIterator<Item = &'s Address>) {
        let addresses = examples(addresses, 3);
        if !addresses.is_empty() {
            self.caveats.not_checked.insert(format!("{what}: {addresses}."));
        }
    }
}

/// `1 to 2,000`.
pub fn span<T: Display>(range: &RangeInclusive<T>) -> String {
    let end = |end: &T| end.to_string().parse::<u64>().map_or_else(|_| end.to_string(), grouped);
    format!("{} to {}", end(range.start()), end(range.end()))
}
