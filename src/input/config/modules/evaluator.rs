//! Evaluates single expressions in the root module, for `console`. Only what an expression refers to is evaluated.

use std::rc::Rc;

use super::inputs::Variables;
use super::instance::{ModuleArguments, ModuleInstance};
use super::loader::Loader;
use super::module::Module;
use crate::input::config::file_names::has_configuration;
use crate::language::{Expr, Files, Value};
use crate::vocabulary::diagnostic::Diagnostic;

pub struct Evaluator<'a> {
    files: &'a dyn Files,
    variables: &'a Variables,
    /// `None` after an error. A loader reports each mistake only once, so the next expression needs a new one.
    loaded: Option<LoadedModule<'a>>,
}

struct LoadedModule<'a> {
    loader: Loader<'a>,
    instance: Rc<ModuleInstance>,
}

impl<'a> Evaluator<'a> {
    /// Fails if the root module can't be read. A folder with no configuration counts as an empty one.
    pub fn new(files: &'a dyn Files, variables: &'a Variables) -> Result<Self, Vec<Diagnostic>> {
        Ok(Self { files, variables, loaded: Some(LoadedModule::load(files, variables)?) })
    }

    pub fn evaluate(&mut self, expr: &Expr) -> Result<Value, Vec<Diagnostic>> {
        let root = match self.loaded.take() {
            Some(root) => root,
            None => LoadedModule::load(self.files, self.variables)?,
        };
        let LoadedModule { loader, instance } = &root;
        loader.runtime.renew_budget();
        let value = loader.ok_or_report(loader.in_scope(instance, |scope| scope.evaluate(expr)));
        let value = unless_errors(value, loader)?;
        self.loaded = Some(root);
        Ok(value)
    }
}

impl<'a> LoadedModule<'a> {
    fn load(files: &'a dyn Files, variables: &Variables) -> Result<Self, Vec<Diagnostic>> {
        let loader = Loader::new(files);
        let module = if has_configuration(files) { loader.module(".") } else { Ok(Rc::new(Module::new("."))) };
        let instance = loader.ok_or_report(module).and_then(|module| {
            let inputs = loader.inputs(&module, variables);
            loader.instance(loader.add_instance(None, module, ModuleArguments::Root(inputs)))
        });
        Ok(Self { instance: unless_errors(instance, &loader)?, loader })
    }
}

/// A block with a mistake may still have a value, which can't be trusted.
fn unless_errors<T>(result: Option<T>, loader: &Loader) -> Result<T, Vec<Diagnostic>> {
    let mut errors = loader.diagnostics.take();
    errors.retain(Diagnostic::is_error);
    match result {
        Some(result) if errors.is_empty() => Ok(result),
        _ => Err(errors),
    }
}
