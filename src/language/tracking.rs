//! Follows values from data files through evaluation.
//!
//! An expression's sources are those of its parts. That alone would give every team's file for `local.teams[name]`,
//! so a map remembers where each of its entries came from, and reading an entry narrows the sources to that entry's.

use std::cell::RefCell;

use super::value::Value;
use crate::vocabulary::diagnostic::DataSources;

/// The sources so far of the innermost expression that is being evaluated.
#[derive(Default)]
pub struct Tracker(RefCell<DataSources>);

impl Tracker {
    /// Gives the sources of what `evaluate` does, and leaves the current ones as they are.
    pub fn apart<T>(&self, evaluate: impl FnOnce() -> T) -> (T, DataSources) {
        let outer = self.0.take();
        let result = evaluate();
        (result, self.0.replace(outer))
    }

    /// Like [`Self::apart`], for a part of the current expression. A failure ends that expression, so it is then
    /// blamed on this part's sources alone.
    pub fn part<T, E>(&self, evaluate: impl FnOnce() -> Result<T, E>) -> Result<(T, DataSources), E> {
        let (result, sources) = self.apart(evaluate);
        if result.is_ok() {
            self.add(&sources);
        } else if !sources.is_empty() {
            self.narrow_to(&sources);
        }
        result.map(|value| (value, sources))
    }

    pub fn current(&self) -> DataSources {
        self.0.borrow().clone()
    }

    pub fn add(&self, sources: &DataSources) {
        self.0.borrow_mut().add(sources);
    }

    pub fn narrow_to(&self, sources: &DataSources) {
        self.0.replace(sources.clone());
    }

    pub fn narrow_to_entry(&self, map: &Value, key: &str) {
        if let Some(sources) = map.sources_of_entry(key) {
            self.narrow_to(sources);
        }
    }
}
