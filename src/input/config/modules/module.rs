//! What the files of one folder declare, before anything is evaluated.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt;
use std::rc::Rc;

use crate::input::config::blocks::BlockKind;
use crate::language::{Attribute, Block, EvalResult, Expr};
use crate::model::Kind;
use crate::vocabulary::diagnostic::{Code, Diagnostic, Span};
use crate::vocabulary::keyword::Keyword;
use crate::vocabulary::phrases::clipped;

/// The first word of a reference. A name may be used once in each namespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Namespace {
    Variable,
    Local,
    Resource(Kind),
    Module,
    Output,
}

impl Namespace {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Variable => "var",
            Self::Local => "local",
            Self::Resource(kind) => kind.as_str(),
            Self::Module => "module",
            Self::Output => "output",
        }
    }
}

impl fmt::Display for Namespace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

pub enum Declaration {
    Local(Attribute),
    Resource(BlockKind, Block),
    /// A variable, an output or a module call, or a cluster of an unknown kind.
    Other(Block),
}

impl Declaration {
    pub fn span(&self) -> &Span {
        match self {
            Self::Local(attribute) => &attribute.name,
            Self::Resource(_, block) | Self::Other(block) => &block.header,
        }
    }
}

/// The two expressions are taken out of the block, since they outlive the module.
pub struct PolicyBlock {
    pub block: Block,
    pub condition: Rc<Expr>,
    pub error_message: Rc<Expr>,
}

#[derive(Default)]
pub struct Module {
    pub folder: String,
    pub declared: BTreeMap<Namespace, BTreeMap<Rc<str>, Declaration>>,
    pub removed: Vec<Block>,
    pub pricing: Vec<Block>,
    pub policies: Vec<PolicyBlock>,
    pub owners: Vec<Block>,
}

impl Module {
    pub fn new(folder: &str) -> Self {
        Self { folder: folder.to_owned(), ..Self::default() }
    }

    pub fn insert(&mut self, namespace: Namespace, name: Rc<str>, declaration: Declaration) -> EvalResult<()> {
        match self.declared.entry(namespace).or_default().entry(name) {
            Entry::Vacant(place) => {
                place.insert(declaration);
                Ok(())
            }
            Entry::Occupied(taken) => {
                let first = taken.get().span();
                let message = format!("{namespace}.{} is declared twice, first at {first}", clipped(taken.key(), 80));
                let error = Diagnostic::error(Code::Duplicate, message).at(declaration.span());
                Err(error.also(first, "first declared here").into())
            }
        }
    }

    pub fn declares(&self, namespace: Namespace, name: &str) -> bool {
        self.get(namespace, name).is_some()
    }

    pub fn get(&self, namespace: Namespace, name: &str) -> Option<(&Rc<str>, &Declaration)> {
        self.declared.get(&namespace)?.get_key_value(name)
    }

    pub fn block(&self, namespace: Namespace, name: &str) -> Option<&Block> {
        match self.get(namespace, name)?.1 {
            Declaration::Resource(_, block) | Declaration::Other(block) => Some(block),
            Declaration::Local(_) => None,
        }
    }

    pub fn names(&self, namespace: Namespace) -> impl Iterator<Item = &str> {
        self.declared.get(&namespace).into_iter().flat_map(BTreeMap::keys).map(|name| &**name)
    }
}
