//! The state of one run, and the bookkeeping that evaluates each declaration only once.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::hash::Hash;
use std::rc::Rc;

use super::instance::{Cache, ModuleArguments, ModuleInstance};
use super::module::{Declaration, Module, Namespace};
use crate::input::config::blocks::{BlockKind, BlockSchema};
use crate::language::{EvalError, EvalResult, Files, Runtime, Value};
use crate::model::Desired;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic, Speller};
use crate::vocabulary::phrases::{examples, joined};

/// The bookkeeping for one declaration takes about as long as this many steps.
const DECLARATION_STEPS: u64 = 20;
const LONGEST_CYCLE_SHOWN: usize = 30;

pub struct Loader<'a> {
    pub runtime: Runtime<'a>,
    /// By folder. `None` if the module can't be read or parsed, which has been reported.
    pub modules: RefCell<BTreeMap<String, Option<Rc<Module>>>>,
    /// The value of each cluster, which all its topics and mappings share.
    pub cluster_objects: RefCell<BTreeMap<Address, Value>>,
    /// The resources and module instances so far, after `for_each` and `count`.
    pub expanded_count: Cell<usize>,
    pub bytes_read: Cell<u64>,
    pub speller: Speller,
    pub desired: RefCell<Desired>,
    pub diagnostics: RefCell<Vec<Diagnostic>>,
    block_schemas: RefCell<BTreeMap<BlockKind, Rc<BlockSchema>>>,
    /// The root is first, and more are added as calls are expanded.
    instances: RefCell<Vec<Rc<ModuleInstance>>>,
    /// The declarations that are being evaluated. Each is waiting for the next.
    in_progress: RefCell<Vec<DeclarationId>>,
}

#[derive(PartialEq)]
struct DeclarationId {
    instance_number: usize,
    namespace: Namespace,
    name: Rc<str>,
}

impl<'a> Loader<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self {
            runtime: Runtime::new(files),
            modules: RefCell::default(),
            cluster_objects: RefCell::default(),
            expanded_count: Cell::default(),
            bytes_read: Cell::default(),
            speller: Speller::default(),
            desired: RefCell::default(),
            diagnostics: RefCell::default(),
            block_schemas: RefCell::default(),
            instances: RefCell::default(),
            in_progress: RefCell::default(),
        }
    }

    pub fn report(&self, diagnostic: Diagnostic) {
        self.diagnostics.borrow_mut().push(diagnostic);
    }

    pub fn ok_or_report<T>(&self, result: EvalResult<T>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.diagnostics.borrow_mut().extend(error.into_diagnostic());
                None
            }
        }
    }

    pub fn block_schema(&self, kind: BlockKind) -> Rc<BlockSchema> {
        let mut schemas = self.block_schemas.borrow_mut();
        let schema = schemas
            .entry(kind)
            .or_insert_with(|| Rc::new(kind.schema().with_attributes(&["for_each", "count", "depends_on"])));
        schema.clone()
    }

    /// Returns the new instance's number.
    pub fn add_instance(&self, address: Option<Address>, module: Rc<Module>, arguments: ModuleArguments) -> usize {
        let mut instances = self.instances.borrow_mut();
        let number = instances.len();
        instances.push(Rc::new(ModuleInstance::new(number, address, module, arguments)));
        number
    }

    pub fn instance(&self, number: usize) -> Option<Rc<ModuleInstance>> {
        self.instances.borrow().get(number).cloned()
    }

    /// Evaluates a declaration the first time that it is asked for, and keeps the result in `cache` under `key`. A
    /// failure is reported that first time.
    pub fn evaluate_once<K: Eq + Hash, T: Clone>(
        &self,
        instance: &ModuleInstance,
        namespace: Namespace,
        name: &Rc<str>,
        cache: &Cache<K, T>,
        key: K,
        evaluate: impl FnOnce(&Declaration) -> EvalResult<T>,
    ) -> EvalResult<T> {
        if let Some(cached) = cache.borrow().get(&key) {
            return cached.clone().ok_or(EvalError::AlreadyReported);
        }
        let id = DeclarationId { instance_number: instance.number, namespace, name: name.clone() };
        if let Some(start) = self.in_progress.borrow().iter().position(|waiting| *waiting == id) {
            return Err(self.cycle_error(start).into());
        }
        let (_, declaration) = instance.module.get(namespace, name).ok_or(EvalError::AlreadyReported)?;

        self.in_progress.borrow_mut().push(id);
        let (result, sources) = self.runtime.sources.apart(|| {
            self.runtime.spend(DECLARATION_STEPS)?;
            self.runtime.one_level_deeper(|| evaluate(declaration))
        });
        self.in_progress.borrow_mut().pop();

        let locate = |error: Diagnostic| error.at(declaration.span()).about(&instance.address_of(namespace, name));
        let value = self.ok_or_report(result.map_err(|error| error.map_diagnostic(locate).blaming(&sources)));
        cache.borrow_mut().insert(key, value.clone());
        value.ok_or(EvalError::AlreadyReported)
    }

    /// The cycle runs from `start` to the end of `in_progress`, and back to `start`.
    fn cycle_error(&self, start: usize) -> Diagnostic {
        let in_progress = self.in_progress.borrow();
        let cycle = in_progress[start..].iter().chain([&in_progress[start]]);
        let addresses: Vec<Address> = cycle.filter_map(|id| self.address_of(id)).collect();
        let chain = if addresses.len() > LONGEST_CYCLE_SHOWN {
            examples(addresses, LONGEST_CYCLE_SHOWN)
        } else {
            joined(addresses, " -> ")
        };
        Diagnostic::error(Code::Cycle, format!("these depend on one another: {chain}"))
    }

    fn address_of(&self, id: &DeclarationId) -> Option<Address> {
        Some(self.instance(id.instance_number)?.address_of(id.namespace, &id.name))
    }
}
