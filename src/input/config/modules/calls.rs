//! `module` blocks.

use std::rc::Rc;

use super::expansion::{Expansion, Repeats};
use super::instance::{ModuleArguments, ModuleInstance};
use super::loader::Loader;
use super::module::{Declaration, Module, Namespace};
use crate::language::{Block, EvalError, EvalResult, Step, Value, join_path};
use crate::vocabulary::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::vocabulary::limits;
use crate::vocabulary::phrases::{clipped, quoted};

const META_ARGUMENTS: [&str; 4] = ["source", "for_each", "count", "depends_on"];

impl Loader<'_> {
    /// Makes the instances of a `module` block, and gives their numbers. Their contents are evaluated later.
    pub(super) fn calls(&self, caller: &Rc<ModuleInstance>, name: &Rc<str>) -> EvalResult<Rc<Expansion<usize>>> {
        self.evaluate_once(caller, Namespace::Module, name, &caller.calls, name.clone(), |declaration| {
            let Declaration::Other(block) = declaration else { return Err(EvalError::AlreadyReported) };
            let module = self.called_module(caller, block)?;
            self.check_arguments(block, &module);
            let address = caller.address_of(Namespace::Module, name);
            let expansion = self.in_scope(caller, |scope| {
                self.expand(block, scope, |iteration, _| {
                    let address = address.instance(&iteration.key);
                    let arguments = ModuleArguments::Call { caller: caller.clone(), name: name.clone(), iteration };
                    self.add_instance(Some(address), module.clone(), arguments)
                })
            });
            expansion.map(Rc::new)
        })
    }

    fn called_module(&self, caller: &ModuleInstance, block: &Block) -> EvalResult<Rc<Module>> {
        let source = block
            .body
            .get("source")
            .ok_or_else(|| Diagnostic::error(Code::MissingAttribute, "`source` is required"))?;
        let Some(path) = source.literal_text().filter(|path| is_local_folder(path)) else {
            let message = r#"`source` must be a local folder, written as "./name" or "../name""#;
            return Err(Diagnostic::error(Code::InvalidValue, message).at(&source.span).into());
        };
        let folder = join_path(&caller.module.folder, path);
        if caller.self_and_callers().any(|outer| outer.module.folder == folder) {
            let message = format!("the module in {} calls itself", quoted(&folder));
            return Err(Diagnostic::error(Code::Cycle, message).at(&source.span).into());
        }
        if caller.self_and_callers().count() > limits::MODULE_DEPTH {
            return Err(self.runtime.limit_exceeded(format!("modules are nested over {} deep", limits::MODULE_DEPTH)));
        }
        self.module(&folder).map_err(|error| error.at(&source.span))
    }

    fn check_arguments(&self, block: &Block, module: &Module) {
        for argument in &block.body.attributes {
            let name = argument.name.text();
            if META_ARGUMENTS.contains(&name) || module.declares(Namespace::Variable, name) {
                continue;
            }
            let message = format!("the module has no variable `{}`", clipped(name, 80));
            let help = self.speller.did_you_mean(name, module.names(Namespace::Variable).chain(META_ARGUMENTS));
            self.report(Diagnostic::error(Code::UnknownAttribute, message).help_if(help).at(&argument.name));
        }
        for inner in &block.body.blocks {
            let error = Diagnostic::error(Code::UnknownBlock, "a `module` block holds only attributes");
            self.report(error.at(&inner.header));
        }
    }

    /// The value of `module.NAME`, to which `steps` will be applied. If they name one output, only that is evaluated,
    /// so two modules may each use an output of the other.
    pub(super) fn outputs(&self, caller: &Rc<ModuleInstance>, name: &Rc<str>, steps: &[Step]) -> EvalResult {
        let calls = self.calls(caller, name)?;
        // If the call is repeated, the first step chooses an instance.
        let output_step = if calls.repeats == Repeats::Never { steps.first() } else { steps.get(1) };
        let wanted = output_step.and_then(Step::name);
        let key = (name.clone(), wanted.map(str::to_owned));
        if let Some(cached) = caller.outputs.borrow().get(&key) {
            return Ok(cached.clone());
        }
        let value = calls.to_value(|&number| {
            let callee = self.instance(number).ok_or(EvalError::AlreadyReported)?;
            match wanted {
                Some(output) => self.one_output(&callee, name, output),
                None => self.all_outputs(&callee),
            }
        })?;
        caller.outputs.borrow_mut().insert(key, value.clone());
        Ok(value)
    }

    /// An object that has only this output.
    fn one_output(&self, callee: &Rc<ModuleInstance>, call_name: &str, output: &str) -> EvalResult {
        let Some((output, _)) = callee.module.get(Namespace::Output, output) else {
            let message = format!("module.{call_name} has no output `{}`", clipped(output, 80));
            let help = did_you_mean(output, callee.module.names(Namespace::Output));
            return Err(Diagnostic::error(Code::UnknownReference, message).help_if(help).into());
        };
        Ok(Value::object([(output.clone(), self.value(callee, Namespace::Output, output)?)]))
    }

    fn all_outputs(&self, callee: &Rc<ModuleInstance>) -> EvalResult {
        let mut entries = Vec::new();
        for output in callee.module.names(Namespace::Output).map(Rc::from) {
            let value = self.value(callee, Namespace::Output, &output)?;
            entries.push((output, value));
        }
        Ok(Value::object(entries))
    }
}

fn is_local_folder(path: &str) -> bool {
    matches!(path.split('/').next(), Some("." | ".."))
}
