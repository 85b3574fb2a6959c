//! Advice as data, which is also its JSON output.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Serialize;

use crate::engine::consequences::Consequence;
use crate::knowledge::capacity::supposition::Supposition;
use crate::language::Amendment;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Caveats, Diagnostic, Span, Suggestion};
use crate::vocabulary::dialect::Dialect;
use crate::vocabulary::keyword::keywords;
use crate::vocabulary::phrases::capitalized;

keywords! {
    pub enum AdviceKind {
        BatchSize = "batch-size",
        Partitions = "partitions",
        Pollers = "pollers",
        PollerGroup = "poller-group",
        ClusterSize = "cluster-size",
    }
}

/// What `advise --format json` writes. Every figure in it is an estimate.
#[derive(Debug, Default, Serialize, JsonSchema)]
#[schemars(title = "Advice")]
pub struct Report {
    pub format_version: u32,
    /// Each piece assumes that those before it were taken.
    pub advice: Vec<Advice>,
    /// In US dollars, from following all of it; negative if that costs more.
    pub monthly_saving: Decimal,
    /// What may save more, but takes a person to decide. None of it is in `monthly_saving`, or is ever written.
    pub choices: Vec<Choice>,
    /// All that is supposed of the traffic; null for today's.
    pub supposed: Option<Supposition>,
    /// Null without `--load`.
    pub peak: Option<Peak>,
    #[serde(flatten)]
    pub caveats: Caveats,
    /// Only if the command failed. The rest is then empty.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

impl Report {
    pub fn of_diagnostics(diagnostics: Vec<Diagnostic>) -> Self {
        Self { format_version: 1, diagnostics, ..Self::default() }
    }
}

/// What a day at a multiple of the declared traffic costs, in US dollars.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Peak {
    /// The multiple for all that no pattern picks.
    pub load: Decimal,
    /// The whole estate at that load, with all of the advice followed.
    pub daily_cost: Decimal,
    /// The part of `daily_cost` that following the advice adds; negative if it saves.
    pub daily_cost_of_advice: Decimal,
    /// The whole estate as it is written, at the declared traffic.
    pub usual_daily_cost: Decimal,
    /// What the whole peak adds to the bill, if the advice is followed for just as long; null without `--for`.
    pub extra_cost: Option<Decimal>,
}

keywords! {
    pub enum ChoiceKind {
        IdleTopic = "idle-topic",
        UnreadTopic = "unread-topic",
        OnDemand = "on-demand",
        ExpressBrokers = "express-brokers",
        StandardBrokers = "standard-brokers",
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Choice {
    pub kind: ChoiceKind,
    pub addresses: Vec<Address>,
    /// In US dollars, after all the advice; negative if it costs more, and null where there is no price.
    pub monthly_saving: Option<Decimal>,
    pub reason: String,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Advice {
    pub kind: AdviceKind,
    pub addresses: Vec<Address>,
    /// To be written at each address.
    pub suggestion: Suggestion,
    /// In US dollars; negative if it costs more.
    pub monthly_saving: Decimal,
    /// The same for one day; null without `--load`.
    pub daily_saving: Option<Decimal>,
    pub reason: String,
    /// What can't be taken back once it is followed; null if all of it can.
    pub irreversible: Option<String>,
    /// One for each address.
    pub edits: Vec<Edit>,
    /// `--write` made its edits.
    pub edited: bool,
}

/// The attributes that change, as they are written and as they would be.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Edit {
    pub address: Address,
    /// Whose resource it is.
    pub owner: Option<String>,
    /// Under `--with`, the other state that has the resource. The edit is then for that repository.
    pub state: Option<String>,
    /// `FILE:LINE`
    pub place: Option<String>,
    /// How many resources the block makes, this one included.
    pub instances: usize,
    pub reach: Reach,
    /// This and `after` are empty if `reach` is `by-hand`.
    pub before: String,
    pub after: String,
    /// Why it has to be made by hand; null unless `reach` says so.
    pub obstacle: Option<String>,
    /// It is to a variable, a local or an element of `for_each`, and not to the resource's own attribute.
    #[serde(skip)]
    pub is_indirect: bool,
    #[serde(skip)]
    pub(super) amendments: Vec<Amendment>,
}

impl Edit {
    pub(super) fn new(address: &Address, place: Option<&Span>, instances: usize) -> Self {
        Self {
            address: address.clone(),
            owner: None,
            state: None,
            place: place.map(ToString::to_string),
            instances,
            reach: Reach::All,
            before: String::new(),
            after: String::new(),
            obstacle: None,
            is_indirect: false,
            amendments: Vec::new(),
        }
    }

    pub(super) fn leave_alone(&mut self, obstacle: &str) {
        self.reach = Reach::ByHand;
        self.obstacle = Some(obstacle.to_owned());
        self.before.clear();
        self.after.clear();
        self.amendments.clear();
    }
}

keywords! {
    /// Which of a block's instances an edit changes.
    pub enum Reach {
        /// Every one, since each gets the same advice.
        All = "all",
        /// Only those that get advice, which it picks by their keys.
        ByKey = "by-key",
        /// None, since no edit is safe. `obstacle` says why.
        ByHand = "by-hand",
    }
}

impl Advice {
    pub fn spelled_suggestion(&self) -> String {
        self.suggestion.as_message().spelled(Dialect::shared_by(&self.addresses))
    }

    pub fn obstacle(&self) -> Option<&str> {
        self.edits.iter().find_map(|edit| edit.obstacle.as_deref())
    }

    pub(super) fn can_be_written(&self) -> bool {
        self.edits.len() == self.addresses.len() && self.edits.iter().all(|edit| !edit.amendments.is_empty())
    }

    pub(super) fn amendments(&self) -> impl Iterator<Item = &Amendment> {
        self.edits.iter().flat_map(|edit| &edit.amendments)
    }

    pub(super) fn leave_alone(&mut self, obstacle: &str) {
        self.edits.iter_mut().for_each(|edit| edit.leave_alone(obstacle));
    }

    /// Its edits are added last, because they depend on the advice for the other instances of each block.
    pub(super) fn new<'a>(
        kind: AdviceKind,
        addresses: impl IntoIterator<Item = &'a Address>,
        suggestion: Suggestion,
        saving: Decimal,
        reason: String,
    ) -> Self {
        let addresses: Vec<Address> = addresses.into_iter().cloned().collect();
        Self {
            kind,
            suggestion: suggestion.with_paths_in(Dialect::shared_by(&addresses)),
            addresses,
            monthly_saving: saving.normalize(),
            daily_saving: None,
            reason,
            irreversible: None,
            edits: Vec::new(),
            edited: false,
        }
    }
}

/// For [`Advice::irreversible`].
pub(super) fn as_sentences(consequences: impl IntoIterator<Item = Consequence>) -> Option<String> {
    let sentences = consequences.into_iter().map(|(_, message)| format!("{}.", capitalized(&message)));
    sentences.reduce(|all, next| format!("{all} {next}"))
}
