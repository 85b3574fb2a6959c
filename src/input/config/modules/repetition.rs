//! `for_each` and `count`.

use super::expansion::{Expansion, Iteration, Repeats};
use super::loader::Loader;
use crate::language::{Block, EvalResult, Expr, Scope, Value};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::limits;
use crate::vocabulary::phrases::grouped;

fn invalid(expr: &Expr, message: String) -> Diagnostic {
    Diagnostic::error(Code::InvalidValue, message).at(&expr.span)
}

impl Loader<'_> {
    /// Calls `make` for each instance of the block.
    pub(super) fn expand<T>(
        &self,
        block: &Block,
        scope: Scope,
        mut make: impl FnMut(Iteration, Repeats) -> T,
    ) -> EvalResult<Expansion<T>> {
        let (repeats, iterations) = match (block.body.get("for_each"), block.body.get("count")) {
            (None, None) => {
                self.count_instances(1)?;
                (Repeats::Never, vec![Iteration::only()])
            }
            (Some(for_each), None) => (Repeats::ByKey, self.by_key(for_each, scope)?),
            (None, Some(count)) => (Repeats::ByCount, self.by_count(count, scope)?),
            (Some(_), Some(count)) => {
                return Err(invalid(count, "a block has `for_each` or `count`, not both".into()).into());
            }
        };
        let mut instances = Vec::with_capacity(iterations.len());
        for iteration in iterations {
            if self.runtime.has_hit_limit() {
                break;
            }
            instances.push((iteration.key.clone(), make(iteration, repeats)));
        }
        Ok(Expansion { repeats, instances })
    }

    /// Fails if the configuration now has too many.
    fn count_instances(&self, instances: usize) -> EvalResult<()> {
        self.expanded_count.set(self.expanded_count.get().saturating_add(instances));
        if self.expanded_count.get() > limits::INSTANCES {
            return Err(self
                .runtime
                .limit_exceeded(format!("there are over {} resources and modules", grouped(limits::INSTANCES))));
        }
        Ok(())
    }

    fn by_count(&self, expr: &Expr, scope: Scope) -> EvalResult<Vec<Iteration>> {
        let value = scope.evaluate(expr)?;
        let count = value.to_integer().ok().and_then(|count| usize::try_from(count).ok());
        let count = count
            .ok_or_else(|| invalid(expr, format!("`count` must be a whole number from 0, not {}", value.describe())))?;
        self.count_instances(count).map_err(|error| error.at(&expr.span))?;
        Ok((0..count).map(Iteration::of_count).collect())
    }

    fn by_key(&self, expr: &Expr, scope: Scope) -> EvalResult<Vec<Iteration>> {
        let (collection, all_sources) = scope.evaluate_with_sources(expr)?;
        let is_list = matches!(collection, Value::Sequence(_)) && !collection.is_set();
        let pairs = match collection.pairs() {
            Some(pairs) if !is_list => pairs,
            _ => return Err(invalid_for_each(expr, &collection).into()),
        };
        let mut iterations = Vec::new();
        // One more than the limit is enough to exceed it.
        for (key, value) in pairs.take(limits::INSTANCES + 1) {
            let sources = collection.sources_of_element(&key, value).unwrap_or(&all_sources);
            let Value::String(key) = key else { return Err(invalid_for_each(expr, &collection).into()) };
            iterations.push(Iteration::of_for_each(key, value.clone(), sources));
        }
        self.count_instances(iterations.len()).map_err(|error| error.at(&expr.span))?;
        Ok(iterations)
    }
}

fn invalid_for_each(expr: &Expr, collection: &Value) -> Diagnostic {
    let error = invalid(expr, format!("`for_each` needs a map or a set of strings, not {}", collection.describe()));
    match collection {
        Value::Sequence(_) => error.help("use toset() on a list of strings, or make a map with `for`"),
        _ => error,
    }
}
