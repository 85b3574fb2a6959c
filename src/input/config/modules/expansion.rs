//! The instances that `for_each` or `count` makes of a block.

use std::rc::Rc;

use crate::language::{EvalResult, Scope, Value};
use crate::vocabulary::address::InstanceKey;
use crate::vocabulary::diagnostic::DataSources;

/// One instance of a block, before its body is read.
#[derive(Clone)]
pub struct Iteration {
    pub key: InstanceKey,
    /// The name `each` or `count`, and its value.
    binding: Option<(&'static str, Value)>,
}

impl Iteration {
    /// The one instance of a block that is not repeated.
    pub fn only() -> Self {
        Self { key: InstanceKey::Only, binding: None }
    }

    pub fn of_count(index: usize) -> Self {
        let count = Value::object([("index".into(), Value::count(index))]);
        Self { key: InstanceKey::Index(index), binding: Some(("count", count)) }
    }

    pub fn of_for_each(key: Rc<str>, value: Value, sources: &DataSources) -> Self {
        let each = Value::key_and_value(Value::String(key.clone()), value, sources);
        Self { key: InstanceKey::Name(key), binding: Some(("each", each)) }
    }

    /// Runs `body` in a scope that has this instance's `each` or `count`.
    pub fn bind<T>(&self, scope: Scope, body: impl FnOnce(Scope) -> T) -> T {
        match &self.binding {
            Some((name, value)) => scope.with_binding(name, value, body),
            None => body(scope),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repeats {
    Never,
    ByCount,
    ByKey,
}

/// A `T` for each instance of a block.
pub struct Expansion<T> {
    pub repeats: Repeats,
    pub instances: Vec<(InstanceKey, T)>,
}

impl<T> Expansion<T> {
    /// What a reference to the whole block gives: one value, a list or a map.
    pub fn to_value(&self, value_of: impl Fn(&T) -> EvalResult) -> EvalResult {
        let values: Vec<Value> =
            self.instances.iter().map(|(_, instance)| value_of(instance)).collect::<EvalResult<_>>()?;
        Ok(match self.repeats {
            Repeats::Never => values.into_iter().next().unwrap_or(Value::NULL),
            Repeats::ByCount => Value::tuple(values),
            Repeats::ByKey => Value::object(self.for_each_keys().zip(values)),
        })
    }

    fn for_each_keys(&self) -> impl Iterator<Item = Rc<str>> {
        self.instances.iter().filter_map(|(key, _)| match key {
            InstanceKey::Name(name) => Some(name.clone()),
            _ => None,
        })
    }
}
