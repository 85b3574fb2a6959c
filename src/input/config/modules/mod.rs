//! Loads a folder of HCL, with the modules that it calls.
//!
//! Each variable, local, output, resource and module call is evaluated once, when it is first needed. So the order of
//! files and blocks doesn't matter, and a cycle shows as a declaration that is waiting for itself.
//!
//! `module`, `expansion` and `instance` hold the data, and `loader` the state of one run. Each of the other files adds
//! the methods of `Loader` for one job.

mod calls;
mod declarations;
mod evaluator;
mod expansion;
mod inputs;
mod instance;
mod loader;
mod module;
mod policies;
mod reading;
mod references;
mod removed;
mod repetition;
mod resources;
mod variables;

use std::rc::Rc;

pub use evaluator::Evaluator;
pub use inputs::{Assignment, Variables};
pub use policies::load_policies;

use self::instance::{ModuleArguments, ModuleInstance};
use self::loader::Loader;
use self::module::Namespace;
use crate::input::config::Policy;
use crate::language::{EvalResult, Files};
use crate::model::{Desired, OwnerRule};
use crate::vocabulary::diagnostic::Diagnostic;

/// The cost of keeping an output in the estate, for each element of its value.
const OUTPUT_STEPS_PER_ELEMENT: u64 = 4;

pub struct Loaded {
    /// If there are errors, this lacks the resources that they affect.
    pub desired: Desired,
    pub policies: Vec<Policy>,
    pub owners: Vec<OwnerRule>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn load(files: &dyn Files, variables: &Variables) -> Loaded {
    let loader = Loader::new(files);
    if let Some(root) = loader.ok_or_report(loader.module(".")) {
        let inputs = loader.inputs(&root, variables);
        loader.add_instance(None, root, ModuleArguments::Root(inputs));
    }
    // Evaluating an instance adds the instances of the modules that it calls.
    let mut policies = Vec::new();
    let mut owners = Vec::new();
    let mut next = 0;
    while !loader.runtime.has_hit_limit()
        && let Some(instance) = loader.instance(next)
    {
        loader.evaluate_everything(&instance);
        policies.extend(loader.policies(&instance));
        owners.extend(loader.owners(&instance));
        next += 1;
    }
    for note in loader.runtime.asked_keys.misspelt() {
        loader.report(note);
    }
    Loaded { desired: loader.desired.into_inner(), policies, owners, diagnostics: loader.diagnostics.into_inner() }
}

impl Loader<'_> {
    /// A declaration that nothing refers to is still evaluated, since it may hold resources or mistakes.
    fn evaluate_everything(&self, instance: &Rc<ModuleInstance>) {
        for (&namespace, declarations) in &instance.module.declared {
            for name in declarations.keys() {
                self.ok_or_report(self.evaluate_declaration(instance, namespace, name));
            }
        }
        self.record_removed(instance);
        self.record_pricing(instance);
    }

    fn evaluate_declaration(
        &self,
        instance: &Rc<ModuleInstance>,
        namespace: Namespace,
        name: &Rc<str>,
    ) -> EvalResult<()> {
        match namespace {
            Namespace::Resource(kind) => {
                self.resources(instance, kind, name)?;
            }
            Namespace::Module => {
                self.calls(instance, name)?;
            }
            Namespace::Local => {
                self.value(instance, namespace, name)?;
            }
            Namespace::Variable => self.check_variable(instance, name)?,
            Namespace::Output => self.record_output(instance, name)?,
        }
        Ok(())
    }

    /// Only the root module's outputs are part of the estate.
    fn record_output(&self, instance: &Rc<ModuleInstance>, name: &Rc<str>) -> EvalResult<()> {
        let value = self.value(instance, Namespace::Output, name)?;
        if instance.is_root() && !value.is_null() {
            self.runtime.spend(OUTPUT_STEPS_PER_ELEMENT * value.size().elements)?;
            self.desired.borrow_mut().estate.outputs.insert(name.to_string(), value.to_data());
        }
        Ok(())
    }
}
