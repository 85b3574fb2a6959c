//! The entry points of evaluation, and the simple kinds of expression.

use super::COLLECTION_STEPS;
use crate::language::error::{EvalError, EvalResult};
use crate::language::scope::Scope;
use crate::language::syntax::{Conditional, Expr, ExprKind, Step};
use crate::language::value::{SourcedEntry, Type, Value};
use crate::vocabulary::diagnostic::DataSources;

/// Making an error and throwing it away takes about as long as this many steps.
const CAUGHT_ERROR_STEPS: u64 = 10;

impl Scope<'_> {
    /// The value is never unknown itself, though its elements may be.
    pub fn evaluate(self, expr: &Expr) -> EvalResult {
        Ok(self.evaluate_with_sources(expr)?.0)
    }

    /// The value, and the data files that it came from.
    pub fn evaluate_with_sources(self, expr: &Expr) -> EvalResult<(Value, DataSources)> {
        self.runtime.sources.part(|| {
            let result = self.evaluate_within_limits(expr);
            if let Some(reads) = self.reads {
                self.note_read(reads, expr, &result);
            }
            result.map_err(|error| self.locate(error, expr))
        })
    }

    /// Evaluates and converts, so that a failure to convert points at the expression too.
    pub fn evaluate_to<T>(self, expr: &Expr, convert: impl FnOnce(&Value) -> Result<T, String>) -> EvalResult<T> {
        let value = self.evaluate(expr)?;
        if let Value::Number(number) = &value {
            // `evaluate` has spent the first step.
            self.runtime.spend(number.cost_in_steps() - 1)?;
        }
        convert(&value).map_err(|why| self.locate(why.into(), expr))
    }

    /// `None` if the expression fails with an error that `try` catches.
    pub(super) fn try_evaluate(self, expr: &Expr) -> EvalResult<Option<Value>> {
        let (result, sources) = self.runtime.sources.apart(|| self.discarding_errors().evaluate(expr));
        self.runtime.sources.add(&sources);
        match result {
            Ok(value) => Ok(Some(value)),
            Err(error) if error.is_catchable() => {
                self.runtime.spend(CAUGHT_ERROR_STEPS)?;
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    pub(super) fn evaluate_all(self, items: &[Expr]) -> EvalResult<Vec<Value>> {
        let mut values = Vec::with_capacity(items.len());
        for item in items {
            values.push(self.evaluate_or_unknown(item)?);
        }
        Ok(values)
    }

    /// Points the error at `expr`. Finding a line and column is slow, so an error that will be caught is left alone.
    pub(super) fn locate(self, error: EvalError, expr: &Expr) -> EvalError {
        if self.discards_errors && error.is_catchable() { error } else { error.at(&expr.span) }
    }

    fn evaluate_within_limits(self, expr: &Expr) -> EvalResult {
        self.runtime.spend(1)?;
        let value = self.runtime.one_level_deeper(|| self.evaluate_kind(&expr.kind))?;
        self.runtime.check_size(&value)?;
        match value {
            Value::Unknown(name) => Err(EvalError::Unknown(name)),
            known => Ok(known),
        }
    }

    fn evaluate_kind(self, kind: &ExprKind) -> EvalResult {
        if matches!(kind, ExprKind::Tuple(_) | ExprKind::Object(_) | ExprKind::For(_)) {
            self.runtime.spend(COLLECTION_STEPS)?;
        }
        match kind {
            ExprKind::Literal(value) => Ok(value.clone()),
            ExprKind::Tuple(items) => Ok(Value::tuple(self.evaluate_all(items)?)),
            ExprKind::Object(items) => self.object(items),
            ExprKind::Template(parts) => self.template(parts),
            ExprKind::Reference(root, steps) => self.reference(root, steps),
            ExprKind::Traversal(source, steps) => self.traverse(self.evaluate(source)?, steps),
            ExprKind::Call(call) => self.call(call),
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand),
            ExprKind::Binary(operator, operands) => self.binary(*operator, operands),
            ExprKind::Conditional(conditional) => self.conditional(conditional),
            ExprKind::For(for_expr) => self.for_expression(for_expr),
        }
    }

    fn object(self, items: &[(Expr, Expr)]) -> EvalResult {
        let mut entries = Vec::with_capacity(items.len());
        for (key, value) in items {
            let key = self.evaluate_to(key, Value::to_text)?;
            let (value, sources) = self.runtime.sources.part(|| self.evaluate_or_unknown(value))?;
            entries.push(SourcedEntry { key, value, sources });
        }
        Ok(Value::sourced_object(entries))
    }

    fn reference(self, root: &str, steps: &[Step]) -> EvalResult {
        if let Some(value) = self.bound_value(root) {
            return self.traverse(value.clone(), steps);
        }
        let (value, steps_used) = self.names.resolve(root, steps)?;
        self.traverse(value, &steps[steps_used..])
    }

    /// The result is converted to a type that both branches share, so the branch not taken is evaluated too.
    fn conditional(self, Conditional { condition, if_true, if_false }: &Conditional) -> EvalResult {
        let holds = self.evaluate_to(condition, Value::to_bool)?;
        let (taken, not_taken) = if holds { (if_true, if_false) } else { (if_false, if_true) };
        let value = self.evaluate(taken)?;
        let (other, _) = self.runtime.sources.apart(|| self.with_reads(None).try_evaluate(not_taken));
        let other = match other {
            // A branch that fails, is unknown or is a plain `null` says nothing about the type.
            Ok(None | Some(Value::Null(Type::Any))) | Err(EvalError::Unknown(_)) => return Ok(value),
            Ok(Some(other)) => other,
            Err(error) => return Err(error),
        };
        if value.first_unknown().or(other.first_unknown()).is_some() {
            return Ok(value);
        }
        self.runtime.spend(value.size().elements + other.size().elements)?;
        let common = Type::unify_values([&value, &other]).ok_or_else(|| {
            format!("the two results must have one type, but they are {} and {}", value.describe(), other.describe())
        })?;
        Ok(value.convert(&common)?)
    }
}
