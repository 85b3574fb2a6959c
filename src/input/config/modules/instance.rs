//! One use of a module, and what has been evaluated in it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;

use super::expansion::{Expansion, Iteration};
use super::module::{Module, Namespace};
use crate::language::Value;
use crate::model::Kind;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{DataSources, Span};

/// A value for one of the root module's variables.
pub struct RootValue {
    /// `None` if it failed, which has been reported.
    pub value: Option<Value>,
    pub span: Option<Span>,
}

/// Where an instance's variables get their values.
pub enum ModuleArguments {
    Root(BTreeMap<String, RootValue>),
    Call { caller: Rc<ModuleInstance>, name: Rc<str>, iteration: Iteration },
}

/// An entry is `None` if its evaluation failed, which has been reported.
pub type Cache<K, T> = RefCell<HashMap<K, Option<T>>>;

type BlockName = (Kind, Rc<str>);
/// The name of a `module` block, and the name of one output or `None` for all of them.
type OutputName = (Rc<str>, Option<String>);

pub struct ModuleInstance {
    pub number: usize,
    /// `None` for the root.
    pub address: Option<Address>,
    pub module: Rc<Module>,
    pub arguments: ModuleArguments,
    /// Variables, locals and outputs, and each resource block that something refers to.
    pub values: Cache<(Namespace, Rc<str>), (Value, DataSources)>,
    /// The addresses of each block's resources, with `None` for one that failed.
    pub resources: Cache<BlockName, Rc<Expansion<Option<Address>>>>,
    /// The instances that each call made, by number.
    pub calls: Cache<Rc<str>, Rc<Expansion<usize>>>,
    /// The values of references to the modules that this one calls.
    pub outputs: RefCell<HashMap<OutputName, Value>>,
}

impl ModuleInstance {
    pub fn new(number: usize, address: Option<Address>, module: Rc<Module>, arguments: ModuleArguments) -> Self {
        Self {
            number,
            address,
            module,
            arguments,
            values: Cache::default(),
            resources: Cache::default(),
            calls: Cache::default(),
            outputs: RefCell::default(),
        }
    }

    pub fn is_root(&self) -> bool {
        self.address.is_none()
    }

    pub fn address_of(&self, namespace: Namespace, name: &str) -> Address {
        Address::block(self.address.as_ref(), namespace.as_str(), name)
    }

    /// Itself, then each caller up to the root.
    pub fn self_and_callers(&self) -> impl Iterator<Item = &ModuleInstance> {
        std::iter::successors(Some(self), |instance| match &instance.arguments {
            ModuleArguments::Call { caller, .. } => Some(caller),
            ModuleArguments::Root(_) => None,
        })
    }
}
