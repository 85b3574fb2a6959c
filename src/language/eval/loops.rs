//! `for`, in expressions and in templates.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::COLLECTION_STEPS;
use crate::language::error::EvalResult;
use crate::language::scope::Scope;
use crate::language::syntax::{Expr, ForExpr, LoopHeader};
use crate::language::value::{SourcedEntry, Value};
use crate::vocabulary::diagnostic::DataSources;
use crate::vocabulary::phrases::quoted;

impl Scope<'_> {
    /// Runs `body` once for each element of the collection, with the loop's names bound.
    pub(super) fn run_loop(self, header: &LoopHeader, mut body: impl FnMut(Scope) -> EvalResult<()>) -> EvalResult<()> {
        let (collection, all_sources) = self.evaluate_with_sources(&header.collection)?;
        let Some(pairs) = collection.pairs() else {
            let message = format!("`for` needs a list, a set or a map, not {}", collection.describe());
            return Err(self.locate(message.into(), &header.collection));
        };
        // No reference is empty, so a key without a name is out of reach.
        let key_name = header.key_name.as_deref().unwrap_or("");
        for (key, value) in pairs {
            self.runtime.spend(1)?;
            let sources = collection.sources_of_element(&key, value).unwrap_or(&all_sources);
            self.with_sourced_binding(key_name, &key, sources, |scope| {
                scope.with_sourced_binding(&header.value_name, value, sources, &mut body)
            })?;
        }
        Ok(())
    }

    pub(super) fn for_expression(self, for_expr: &ForExpr) -> EvalResult {
        match &for_expr.key {
            None => self.tuple_from_loop(for_expr),
            Some(key) => self.object_from_loop(for_expr, key),
        }
    }

    fn tuple_from_loop(self, for_expr: &ForExpr) -> EvalResult {
        let mut items = Vec::new();
        self.run_loop(&for_expr.header, |scope| {
            if scope.passes_condition(for_expr)? {
                items.push(scope.evaluate_or_unknown(&for_expr.value)?);
            }
            Ok(())
        })?;
        Ok(Value::tuple(items))
    }

    fn object_from_loop(self, for_expr: &ForExpr, key_expr: &Expr) -> EvalResult {
        let mut groups: BTreeMap<Rc<str>, (Vec<Value>, DataSources)> = BTreeMap::new();
        self.run_loop(&for_expr.header, |scope| {
            if !scope.passes_condition(for_expr)? {
                return Ok(());
            }
            scope.runtime.spend(COLLECTION_STEPS)?;
            let (key, key_sources) = scope.runtime.sources.part(|| scope.evaluate_to(key_expr, Value::to_text))?;
            let (group, sources) = groups.entry(key.clone()).or_default();
            if !group.is_empty() && !for_expr.groups_by_key {
                sources.add(&key_sources);
                scope.runtime.sources.narrow_to(sources);
                let message =
                    format!("two items have the key {}; put `...` after the value to group them", quoted(&key));
                return Err(scope.locate(message.into(), key_expr));
            }
            let (value, value_sources) = scope.runtime.sources.part(|| scope.evaluate_or_unknown(&for_expr.value))?;
            group.push(value);
            sources.add(if value_sources.is_empty() { &key_sources } else { &value_sources });
            Ok(())
        })?;
        let entry = |(key, (mut group, sources)): (Rc<str>, (Vec<Value>, DataSources))| {
            // Without grouping, each group has exactly one value.
            let value = if for_expr.groups_by_key { Value::tuple(group) } else { group.pop()? };
            Some(SourcedEntry { key, value, sources })
        };
        Ok(Value::sourced_object(groups.into_iter().filter_map(entry).collect()))
    }

    fn passes_condition(self, for_expr: &ForExpr) -> EvalResult<bool> {
        match &for_expr.condition {
            Some(condition) => self.evaluate_to(condition, Value::to_bool),
            None => Ok(true),
        }
    }
}
