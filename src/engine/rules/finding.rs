//! What a rule reports: a diagnostic, and what is needed to decide how severe it is.

use std::fmt::Display;

use super::resource::ClusterRef;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Diagnostic, Harm, Suggestion};
use crate::vocabulary::message::{Message, message};

pub struct Finding {
    pub diagnostic: Diagnostic,
    /// Part of what matches it with a finding from before the change. The diagnostic has its own place in the source.
    pub setting: String,
    /// Tells it from other findings with the same code and setting.
    pub key: String,
    /// How bad it is. If this grows, the finding counts as new.
    pub magnitude: f64,
    /// The resources that break the rule together. If there are any, it doesn't matter which of them it points at.
    pub shared_by: Vec<Address>,
    /// The resource that it conflicts with.
    pub other: Option<Address>,
    /// The Google cluster on which more brokers would clear it.
    pub cleared_by_more_brokers_on: Option<Address>,
    pub is_service_limit: bool,
    pub is_fatal: bool,
    /// The remedy that gives the suggestion. It is kept apart until the findings of a resource agree on one.
    offer: Option<Message>,
}

impl Finding {
    pub fn new(diagnostic: Diagnostic, setting: &str) -> Self {
        Self {
            diagnostic,
            setting: setting.to_owned(),
            key: String::new(),
            magnitude: 0.0,
            shared_by: Vec::new(),
            other: None,
            cleared_by_more_brokers_on: None,
            is_service_limit: false,
            is_fatal: false,
            offer: None,
        }
    }

    /// Adds a remedy. A dialect that has no way to write it leaves it out.
    pub fn help(&mut self, remedy: impl Into<Message>) -> &mut Self {
        self.diagnostic.help.remedies.push(remedy.into());
        self
    }

    /// Gives values that would clear it. They come first in the help.
    pub fn suggest(&mut self, suggestion: impl Into<Option<Suggestion>>) -> &mut Self {
        let Some(suggestion) = suggestion.into() else { return self };
        self.offer(works(&suggestion), Some(suggestion))
    }

    /// Like [`Self::suggest`], in words of the caller's own.
    pub fn offer(&mut self, remedy: Message, suggestion: Option<Suggestion>) -> &mut Self {
        self.offer = Some(remedy);
        self.diagnostic.suggestion = suggestion.map(Box::new);
        self
    }

    pub fn into_diagnostic(mut self) -> Diagnostic {
        self.diagnostic.help.remedies.splice(0..0, self.offer);
        Diagnostic { magnitude: self.magnitude, ..self.diagnostic }
    }

    /// Makes an error one that consent can pass. `change` says from what to what; see `edits`.
    pub fn is_harm(&mut self, change: String) -> &mut Self {
        let Diagnostic { code, address, harm, .. } = &mut self.diagnostic;
        *harm = address.clone().map(|address| Box::new(Harm { code: *code, address, change }));
        self
    }

    /// For a setting that can be wrong in several ways: a finding with another key is a new finding.
    pub fn key(&mut self, key: impl Display) -> &mut Self {
        self.key = key.to_string();
        self
    }

    /// For a problem that can get worse: it stays `existing` only while this number doesn't grow.
    pub fn magnitude(&mut self, magnitude: impl Into<f64>) -> &mut Self {
        self.magnitude = magnitude.into();
        self
    }

    /// For a problem that stays the same problem when another setting becomes its cause.
    pub fn same_for_any_setting(&mut self) -> &mut Self {
        self.setting.clear();
        self
    }

    /// For a service's numeric limit. Providers raise those, so the user may allow the error.
    pub fn service_limit(&mut self) -> &mut Self {
        self.is_service_limit = true;
        self
    }

    /// For a problem that the state can't record. It stays an error even if it is old or allowed.
    pub fn fatal(&mut self) -> &mut Self {
        self.is_fatal = true;
        self
    }

    /// For a problem that more brokers would clear. This matters only on Google, where the count may be an estimate.
    pub fn depends_on_broker_count(&mut self, cluster: ClusterRef) -> &mut Self {
        if cluster.spec.service.keeps_every_broker() {
            self.cleared_by_more_brokers_on = Some(cluster.address.clone());
        }
        self
    }
}

/// How a help gives a suggestion.
pub fn works(suggestion: &Suggestion) -> Message {
    message!("{} works", suggestion.as_message())
}
