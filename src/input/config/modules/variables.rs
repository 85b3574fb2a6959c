//! `variable` blocks: a value from the caller or a default, converted to its type and validated.

use std::rc::Rc;

use super::instance::{ModuleArguments, ModuleInstance};
use super::loader::Loader;
use super::module::Namespace;
use crate::language::{Block, EvalError, EvalResult, NoNames, Scope, Type, Value, type_constraint};
use crate::vocabulary::diagnostic::{Code, Diagnostic, Span};
use crate::vocabulary::phrases::clipped;

/// The cost of converting a value to a variable's type, for each of its elements.
const CONVERSION_STEPS_PER_ELEMENT: u64 = 2;

/// A value from the caller, a variable file, the command line or the environment.
struct GivenValue {
    value: Value,
    span: Option<Span>,
}

impl Loader<'_> {
    /// For expressions that can refer to nothing.
    pub(super) fn constant_scope(&self) -> Scope<'_> {
        Scope::new(&self.runtime, &NoNames)
    }

    pub(super) fn declared_type(&self, block: &Block) -> EvalResult<Type> {
        match block.body.get("type") {
            Some(written) => type_constraint(written, self.constant_scope()),
            None => Ok(Type::Any),
        }
    }

    pub(super) fn variable(&self, instance: &ModuleInstance, name: &str, block: &Block) -> EvalResult {
        let wanted = self.declared_type(block)?;
        // The default is checked even if it isn't needed.
        let default = match block.body.get("default") {
            Some(expr) => {
                let value = self.constant_scope().evaluate(expr)?;
                Some(self.convert(&value, &wanted, Some(&expr.span))?)
            }
            None => None,
        };
        let is_nullable = match block.body.get("nullable") {
            Some(flag) => self.constant_scope().evaluate_to(flag, Value::to_bool)?,
            None => true,
        };
        if let Some(given) = self.given_value(instance, name)?
            && (is_nullable || !given.value.is_null())
        {
            return self.convert(&given.value, &wanted, given.span.as_ref());
        }
        default.ok_or_else(|| missing(instance, name).into())
    }

    fn convert(&self, value: &Value, wanted: &Type, span: Option<&Span>) -> EvalResult {
        let steps = if *wanted == Type::Any { 0 } else { CONVERSION_STEPS_PER_ELEMENT * value.size().elements };
        self.runtime.spend(steps)?;
        value.convert(wanted).map_err(|why| {
            if let Some(sources) = value.sources_of_mismatch(wanted) {
                self.runtime.sources.narrow_to(sources);
            }
            Diagnostic::error(Code::InvalidValue, why).at(span).into()
        })
    }

    fn given_value(&self, instance: &ModuleInstance, name: &str) -> EvalResult<Option<GivenValue>> {
        match &instance.arguments {
            ModuleArguments::Root(inputs) => {
                let Some(input) = inputs.get(name) else { return Ok(None) };
                let value = input.value.clone().ok_or(EvalError::AlreadyReported)?;
                Ok(Some(GivenValue { value, span: input.span.clone() }))
            }
            ModuleArguments::Call { caller, name: call_name, iteration } => {
                let call = caller.module.block(Namespace::Module, call_name);
                let Some(argument) = call.and_then(|call| call.body.get(name)) else { return Ok(None) };
                let value = self.in_scope(caller, |scope| iteration.bind(scope, |scope| scope.evaluate(argument)))?;
                Ok(Some(GivenValue { value, span: Some(argument.span.clone()) }))
            }
        }
    }

    /// Evaluates the variable, and reports each `validation` block that it fails.
    pub(super) fn check_variable(&self, instance: &Rc<ModuleInstance>, name: &Rc<str>) -> EvalResult<()> {
        self.value(instance, Namespace::Variable, name)?;
        let Some(block) = instance.module.block(Namespace::Variable, name) else { return Ok(()) };
        for validation in block.body.blocks_of("validation") {
            let (result, sources) = self.runtime.sources.apart(|| self.validate(instance, name, validation));
            if let Err(error) = result
                && let Some(error) = error.at(&validation.header).blaming(&sources).into_diagnostic()
            {
                self.report(error.about(&instance.address_of(Namespace::Variable, name)));
            }
        }
        Ok(())
    }

    fn validate(&self, instance: &Rc<ModuleInstance>, name: &str, validation: &Block) -> EvalResult<()> {
        let (Some(condition), Some(message)) = (validation.body.get("condition"), validation.body.get("error_message"))
        else {
            return Err(
                Diagnostic::error(Code::MissingAttribute, "`condition` and `error_message` are required").into()
            );
        };
        if self.in_scope(instance, |scope| scope.evaluate_to(condition, Value::to_bool))? {
            return Ok(());
        }
        let message = self.in_scope(instance, |scope| scope.evaluate_to(message, Value::to_text))?;
        let error = Diagnostic::error(Code::InvalidValue, clipped(message.trim(), 2_000));
        let error = match self.given_value(instance, name)?.and_then(|given| given.span) {
            Some(span) => error.at(&span).also(&condition.span, "fails this condition"),
            None => error.at(&condition.span),
        };
        Err(error.into())
    }
}

fn missing(instance: &ModuleInstance, name: &str) -> Diagnostic {
    let error = Diagnostic::error(Code::MissingAttribute, format!("`{name}` has no value and no default"));
    match &instance.arguments {
        ModuleArguments::Root(_) => {
            error.help(format!("give it with --var {name}=…, --var-file or BROKERPLAN_VAR_{name}"))
        }
        ModuleArguments::Call { caller, name: call, .. } => error
            .help(format!("set `{name}` in this block"))
            .at(caller.module.block(Namespace::Module, call).map(|block| &block.header)),
    }
}
