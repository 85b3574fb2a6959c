//! Advice as data, which is also its JSON output.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Serialize;

use crate::engine::consequences::Consequence;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Caveats, Diagnostic, Suggestion};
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
    pub load: Decimal,
    /// The whole estate at that load, with all of the advice followed.
    pub daily_cost: Decimal,
    /// The part of `daily_cost` that following the advice adds; negative if it saves.
    pub daily_cost_of_advice: Decimal,
    /// The whole estate as it is written, at the declared traffic.
    pub usual_daily_cost: Decimal,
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
}

keywords! {
    /// Which of a block's instances an edit changes.
    pub enum Reach {
        /// Every one, since each gets the same advice.
        All = "all",
        /// Only those that get advice, which it picks by their keys.
        ByKey = "by-key",
        /// Any edit here would change others too, so the value has to be set where this instance's inputs are.
        ByHand = "by-hand",
    }
}

impl Advice {
    pub fn spelled_suggestion(&self) -> String {
        self.suggestion.as_message().spelled(Dialect::shared_by(&self.addresses))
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
        }
    }
}

/// For [`Advice::irreversible`].
pub(super) fn as_sentences(consequences: impl IntoIterator<Item = Consequence>) -> Option<String> {
    let sentences = consequences.into_iter().map(|(_, message)| format!("{}.", capitalized(&message)));
    sentences.reduce(|all, next| format!("{all} {next}"))
}
