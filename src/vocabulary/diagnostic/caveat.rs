//! What a result rests on, and what it could not look at.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::figure::Figure;
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::dialect::Dialect;
use crate::vocabulary::message::{Message, message};
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::examples;

/// What a result rests on, and what it could not look at.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Caveats {
    #[schemars(with = "BTreeSet<String>")]
    pub assumed: CaveatList,
    #[schemars(with = "BTreeSet<String>")]
    pub not_checked: CaveatList,
}

impl Caveats {
    pub fn append(&mut self, other: Self) {
        self.assumed.0.extend(other.assumed.0);
        self.not_checked.0.extend(other.not_checked.0);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Caveat {
    /// A whole sentence, if it is about no resource in particular.
    what: Message,
    about: Vec<Address>,
    /// Set only if the check bears on the change, which then can't be called safe.
    lacks: Option<Figure>,
}

impl Caveat {
    fn spelled(&self) -> String {
        let what = self.what.spelled(Dialect::shared_by(&self.about));
        if self.about.is_empty() { what } else { format!("{what}: {}.", examples(&self.about, 3)) }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(into = "BTreeSet<String>", from = "BTreeSet<String>")]
pub struct CaveatList(Vec<Caveat>);

impl CaveatList {
    /// Adds nothing if there are no such resources.
    pub fn add<'a>(&mut self, what: impl Into<Message>, about: impl IntoIterator<Item = &'a Address>) {
        self.add_lacking(None, what, about);
    }

    /// With a figure, it is for a check that bears on the change and couldn't be made without that.
    pub fn add_lacking<'a>(
        &mut self,
        lacks: Option<Figure>,
        what: impl Into<Message>,
        about: impl IntoIterator<Item = &'a Address>,
    ) {
        let mut about: Vec<Address> = about.into_iter().cloned().collect();
        about.order_by_key(Address::reading_order);
        if !about.is_empty() {
            self.0.push(Caveat { what: what.into(), about, lacks });
        }
    }

    /// The resources that lack each figure.
    pub fn lacking(&self) -> BTreeMap<Figure, Vec<Address>> {
        let mut lacking: BTreeMap<Figure, Vec<Address>> = BTreeMap::new();
        for caveat in &self.0 {
            if let Some(figure) = caveat.lacks {
                lacking.entry(figure).or_default().extend_from_slice(&caveat.about);
            }
        }
        for addresses in lacking.values_mut() {
            addresses.order_by_key(Address::reading_order);
            addresses.dedup();
        }
        lacking
    }

    /// For a caveat about the whole result.
    pub fn add_sentence(&mut self, sentence: impl Into<Message>) {
        self.0.push(Caveat { what: sentence.into(), about: Vec::new(), lacks: None });
    }

    pub fn replace(&mut self, outdated: &Self, current: Self) {
        self.0.retain(|caveat| !outdated.0.contains(caveat));
        self.0.extend(current.0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn sentences(&self) -> BTreeSet<String> {
        self.0.iter().map(Caveat::spelled).collect()
    }
}

impl From<CaveatList> for BTreeSet<String> {
    fn from(list: CaveatList) -> Self {
        list.sentences()
    }
}

impl From<BTreeSet<String>> for CaveatList {
    fn from(sentences: BTreeSet<String>) -> Self {
        Self(sentences.into_iter().map(|it| Caveat { what: it.into(), about: Vec::new(), lacks: None }).collect())
    }
}

/// The ways to give `traffic` or `duration`, to follow "without". Not every dialect has a place to write them.
pub fn declared_or_measured(figure: Attr) -> Message {
    message!("{} or imported metrics", figure).otherwise(format!("{} from imported metrics", figure.name()))
}
