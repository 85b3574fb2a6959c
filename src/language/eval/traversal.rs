//! Attributes, indexes and splats.

use crate::language::error::EvalResult;
use crate::language::scope::Scope;
use crate::language::syntax::Step;
use crate::language::value::{CollectionKind, Number, Type, Value};
use crate::vocabulary::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::vocabulary::phrases::{counted, quoted};

/// A typo is looked for only in an object of at most this many attributes.
const MOST_ATTRIBUTES_FOR_SUGGESTION: usize = 100;

impl Scope<'_> {
    pub(super) fn traverse(self, mut value: Value, mut steps: &[Step]) -> EvalResult {
        while let [step, rest @ ..] = steps
            && !value.is_unknown()
        {
            self.runtime.spend(1)?;
            steps = rest;
            value = match step {
                Step::Attribute(name) => self.attribute(&value, name)?,
                Step::Index(key) => self.index(&value, &self.evaluate(key)?)?,
                Step::Position(position) => self.index(&value, &Number::from(*position as i64).into())?,
                Step::Splat => return self.splat(value, rest),
                Step::AttributeSplat => {
                    let dotted = rest.iter().take_while(|step| matches!(step, Step::Attribute(_) | Step::Position(_)));
                    let (for_each_item, after) = rest.split_at(dotted.count());
                    steps = after;
                    self.splat(value, for_each_item)?
                }
            };
        }
        Ok(value)
    }

    fn attribute(self, value: &Value, name: &str) -> EvalResult {
        self.runtime.sources.narrow_to_entry(value, name);
        self.runtime.asked_keys.note(value, name);
        if let Some(found) = value.get(name) {
            return Ok(found.clone());
        }
        let message = format!("{} has no attribute {}", value.describe(), quoted(name));
        let mut error = Diagnostic::error(Code::InvalidExpression, message);
        if !self.discards_errors
            && let Ok(entries) = value.entries()
            && entries.len() <= MOST_ATTRIBUTES_FOR_SUGGESTION
        {
            error = error.help_if(did_you_mean(name, entries.iter().map(|(key, _)| &**key)));
        }
        Err(error.into())
    }

    fn index(self, value: &Value, key: &Value) -> EvalResult {
        match value {
            Value::Mapping(_) => self.attribute(value, &key.to_text()?),
            Value::Sequence(_) if value.is_set() => {
                Err("a set has no order, so it can't be indexed; use tolist()".into())
            }
            Value::Sequence(list) => {
                let position = key.to_integer()?;
                let item = usize::try_from(position).ok().and_then(|position| list.items.get(position));
                match item {
                    Some(item) => Ok(item.clone()),
                    None => {
                        Err(format!("no index {position} in a list of {}", counted(list.items.len(), "element")).into())
                    }
                }
            }
            _ => Err(format!("{} can't be indexed", value.describe()).into()),
        }
    }

    /// Applies `steps` to each item. A single value counts as a tuple of one item, and null as an empty tuple.
    fn splat(self, source: Value, steps: &[Step]) -> EvalResult {
        let (items, kind) = match &source {
            Value::Sequence(sequence) => (&sequence.items[..], &sequence.kind),
            Value::Null(Type::List(_) | Type::Set(_) | Type::Tuple(_)) => {
                return Err("can't splat a list that is null".into());
            }
            Value::Null(_) => (&[][..], &CollectionKind::Mixed),
            single => (std::slice::from_ref(single), &CollectionKind::Mixed),
        };
        self.runtime.spend(items.len() as u64)?;
        let traverse_item = |item: &Value| {
            let traverse = || self.runtime.one_level_deeper(|| self.traverse(item.clone(), steps));
            Ok(self.runtime.sources.part(traverse)?.0)
        };
        let results: Vec<Value> = items.iter().map(traverse_item).collect::<EvalResult<_>>()?;
        let kind = match kind {
            CollectionKind::Mixed => CollectionKind::Mixed,
            CollectionKind::Of(item) | CollectionKind::SetOf(item) if steps.is_empty() => {
                CollectionKind::Of(item.clone())
            }
            _ => CollectionKind::Of(results.first().map_or(Type::Any, Value::type_of)),
        };
        Ok(Value::sequence(kind, results))
    }
}
