//! What a name in an expression refers to.

use std::rc::Rc;

use super::instance::{ModuleArguments, ModuleInstance};
use super::loader::Loader;
use super::module::{Declaration, Namespace};
use crate::language::{Block, EvalError, EvalResult, Expr, ExprKind, Names, Scope, Step, Value};
use crate::model::Kind;
use crate::vocabulary::diagnostic::{Code, Diagnostic, Span, did_you_mean};
use crate::vocabulary::keyword::Keyword;
use crate::vocabulary::phrases::clipped;

const ROOTS: [&str; 7] = ["var", "local", "module", "cluster", "topic", "esm", "path"];

/// Every reference is a root and one step, as in `var.region` or `path.module`.
const STEPS_IN_A_NAME: usize = 1;

/// The names that one instance of a module sees.
struct InstanceNames<'a> {
    loader: &'a Loader<'a>,
    instance: &'a Rc<ModuleInstance>,
}

fn namespace(root: &str) -> Option<Namespace> {
    match root {
        "var" => Some(Namespace::Variable),
        "local" => Some(Namespace::Local),
        "module" => Some(Namespace::Module),
        _ => Kind::ALL.iter().find(|kind| kind.as_str() == root).map(|&kind| Namespace::Resource(kind)),
    }
}

fn unknown(message: String, help: Option<String>) -> EvalError {
    Diagnostic::error(Code::UnknownReference, message).help_if(help).into()
}

impl Names for InstanceNames<'_> {
    fn resolve(&self, root: &str, steps: &[Step]) -> EvalResult<(Value, usize)> {
        let Self { loader, instance } = *self;
        let name = steps.first().and_then(Step::name);
        let Some(namespace) = namespace(root) else {
            return Ok((self.path_value(root, name)?, STEPS_IN_A_NAME));
        };
        let name = name.ok_or_else(|| unknown(format!("`{root}` must be followed by a name"), None))?;
        let Some((name, _)) = instance.module.get(namespace, name) else {
            let help = loader.speller.did_you_mean(name, instance.module.names(namespace));
            return Err(unknown(format!("{namespace}.{} is not declared", clipped(name, 80)), help));
        };
        let value = match namespace {
            Namespace::Module => loader.outputs(instance, name, &steps[1..])?,
            Namespace::Resource(kind) => {
                loader.resources(instance, kind, name)?;
                let value = loader.value(instance, namespace, name)?;
                check_attribute(&value, namespace, name, steps.get(1))?;
                value
            }
            Namespace::Variable | Namespace::Local | Namespace::Output => loader.value(instance, namespace, name)?,
        };
        Ok((value, STEPS_IN_A_NAME))
    }
}

/// A misspelt attribute of a resource is a wrong reference, which `try` doesn't hide.
fn check_attribute(resource: &Value, namespace: Namespace, name: &str, step: Option<&Step>) -> EvalResult<()> {
    let Some(Step::Attribute(attribute)) = step else { return Ok(()) };
    // A repeated block gives a list or a map of resources, and there the step is a key.
    let is_one_resource = matches!(resource.get("address"), Some(Value::String(_)));
    if !is_one_resource || resource.get(attribute).is_some() {
        return Ok(());
    }
    let help = did_you_mean(attribute, resource.entries()?.iter().map(|(known, _)| &**known));
    Err(unknown(format!("{namespace}.{name} has no attribute `{}`", clipped(attribute, 80)), help))
}

impl InstanceNames<'_> {
    /// `path` is the only root that is not a namespace. For any other, this explains the mistake.
    fn path_value(&self, root: &str, name: Option<&str>) -> EvalResult {
        let (message, help) = match (root, name) {
            ("path", Some("module")) => return Ok(Value::string(&self.instance.module.folder)),
            ("path", Some("root")) => return Ok(Value::string(".")),
            ("path", _) => ("there are only path.module and path.root: a plan holds no absolute path".to_owned(), None),
            ("each", _) => ("`each` exists only in a block with `for_each`".to_owned(), None),
            ("count", _) => ("`count` exists only in a block with `count`".to_owned(), None),
            (_, None) => (format!("`{}` is not declared", clipped(root, 80)), Some("a string needs quotes".to_owned())),
            (_, Some(_)) => (format!("there is no `{}` to refer to", clipped(root, 80)), did_you_mean(root, ROOTS)),
        };
        Err(unknown(message, help))
    }
}

impl Loader<'_> {
    /// Runs `body` in a scope that has the names of `instance`.
    pub(super) fn in_scope<T>(&self, instance: &Rc<ModuleInstance>, body: impl FnOnce(Scope) -> T) -> T {
        body(Scope::new(&self.runtime, &InstanceNames { loader: self, instance }))
    }

    /// The value of a variable, a local, an output or a resource block.
    pub(super) fn value(&self, instance: &Rc<ModuleInstance>, namespace: Namespace, name: &Rc<str>) -> EvalResult {
        let key = (namespace, name.clone());
        let (value, sources) = self.evaluate_once(instance, namespace, name, &instance.values, key, |declaration| {
            let value = match declaration {
                Declaration::Local(local) => self.in_scope(instance, |scope| scope.evaluate(&local.value)),
                Declaration::Resource(kind, _) => self.resource_value(instance, *kind, name),
                Declaration::Other(block) if namespace == Namespace::Variable => self.variable(instance, name, block),
                Declaration::Other(block) => {
                    // An output.
                    let value = block
                        .body
                        .get("value")
                        .ok_or_else(|| Diagnostic::error(Code::MissingAttribute, "`value` is required"))?;
                    self.in_scope(instance, |scope| scope.evaluate(value))
                }
            };
            Ok((value?, self.runtime.sources.current()))
        })?;
        self.runtime.sources.add(&sources);
        Ok(value)
    }

    /// If `expr` in `block` is just a reference to a variable, a local or `each`, finds where its value was written, so
    /// that a finding can point there. It follows at most `hops_left` references.
    pub(super) fn value_source(
        &self,
        instance: &ModuleInstance,
        block: Option<&Block>,
        expr: &Expr,
        hops_left: usize,
    ) -> Option<Span> {
        if hops_left == 0 {
            return None;
        }
        let ExprKind::Reference(root, steps) = &expr.kind else { return None };
        let name = steps.first()?.name()?;
        let (instance, block, source) = match (&**root, &instance.arguments) {
            ("each", _) => (instance, None, block?.body.get("for_each")?),
            ("local", _) => match instance.module.get(Namespace::Local, name)?.1 {
                Declaration::Local(local) => (instance, None, &local.value),
                _ => return None,
            },
            ("var", ModuleArguments::Root(inputs)) if let Some(input) = inputs.get(name) => return input.span.clone(),
            ("var", ModuleArguments::Call { caller, name: call, .. })
                if let Some(call) = caller.module.block(Namespace::Module, call)
                    && let Some(argument) = call.body.get(name) =>
            {
                (&**caller, Some(call), argument)
            }
            ("var", _) => (instance, None, instance.module.block(Namespace::Variable, name)?.body.get("default")?),
            _ => return None,
        };
        self.value_source(instance, block, source, hops_left - 1).or_else(|| Some(source.span.clone()))
    }
}
