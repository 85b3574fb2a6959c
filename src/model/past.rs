//! What the state remembers besides its resources, and the consent that it remembers the use of.

use std::collections::{BTreeMap, BTreeSet};

use super::data::Data;
use super::manager::RootName;
use super::resource::Esm;
use super::text::Text;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Harm, Span};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Past {
    /// The harm that was applied with consent, which is thereby used up.
    pub accepted: BTreeSet<Harm>,
    /// Kafka mappings that were deleted behind their manager's back. Each stays until a plan makes it anew.
    pub vanished: BTreeMap<Address, Reader>,
    pub stacks: BTreeMap<RootName, DeployedStack>,
}

/// What the next update of a stack depends on, of its template, and no resource's settings hold.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DeployedStack {
    /// The parameters that were left at their defaults, and that some resource rests on.
    pub defaults: BTreeMap<String, String>,
    /// By logical id.
    pub resources: BTreeMap<String, Declared>,
}

/// Some properties of a resource as its template has them, by their paths.
pub type Declared = BTreeMap<String, Data>;

/// Someone's word, in the reviewed repository, that they mean a harm.
#[derive(Clone, Debug)]
pub struct Consent {
    pub harm: Harm,
    pub reason: String,
    pub place: Span,
}

/// Who read a topic, and where it kept its place.
#[derive(Clone, Debug, PartialEq)]
pub struct Reader {
    pub function: String,
    pub topic: String,
    pub consumer_group: Option<String>,
}

impl Reader {
    /// `None` for a mapping that reads a queue, or whose names are withheld.
    pub fn of(esm: &Esm) -> Option<Self> {
        Some(Self {
            function: esm.spec.function.known_name()?.to_owned(),
            topic: esm.spec.kafka()?.topic.known()?.to_owned(),
            consumer_group: esm.spec.consumer_group.as_ref().and_then(Text::known).map(str::to_owned),
        })
    }
}

impl Past {
    /// The vanished mapping whose work `esm` takes up: one of the same topic, and of its address or its function.
    pub fn predecessor_of(&self, address: &Address, esm: &Esm) -> Option<(&Address, &Reader)> {
        let new = Reader::of(esm).filter(|_| !self.vanished.is_empty())?;
        self.vanished
            .iter()
            .find(|&(at, old)| old.topic == new.topic && (at == address || old.function == new.function))
    }
}
