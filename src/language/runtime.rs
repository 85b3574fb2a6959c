//! What all evaluation in one run shares: its files, its caches and its budget.
//!
//! Work is counted in steps rather than timed, so that a runaway expression fails in the same way on every machine.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;
use regex::Regex;

use super::error::{EvalError, EvalResult};
use super::files::Files;
use super::misspelling::AskedKeys;
use super::syntax::Expr;
use super::tracking::Tracker;
use super::value::{Size, Value};
use crate::vocabulary::diagnostic::{Code, Diagnostic, SourceFile};
use crate::vocabulary::limits;
use crate::vocabulary::phrases::grouped;

/// Comparing an element is this many times cheaper than making one.
const COMPARISONS_PER_STEP: u64 = 16;

pub struct Runtime<'a> {
    pub files: &'a dyn Files,
    pub sources: Tracker,
    pub asked_keys: AskedKeys,
    /// What `file` has read, by path.
    pub(super) data_files: Cache<Rc<SourceFile>>,
    /// By pattern.
    pub(super) regexes: Cache<Regex>,
    /// By path.
    pub(super) templates: Cache<Expr>,
    steps_spent: Cell<u64>,
    depth: Cell<usize>,
    has_hit_limit: Cell<bool>,
}

impl<'a> Runtime<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self {
            files,
            sources: Tracker::default(),
            asked_keys: AskedKeys::default(),
            data_files: Cache::new(),
            regexes: Cache::new(),
            templates: Cache::new(),
            steps_spent: Cell::new(0),
            depth: Cell::new(0),
            has_hit_limit: Cell::new(false),
        }
    }

    /// Ends all evaluation. Only the first limit that is exceeded is reported.
    pub fn limit_exceeded(&self, message: String) -> EvalError {
        if self.has_hit_limit() {
            return EvalError::AlreadyReported;
        }
        self.has_hit_limit.set(true);
        Diagnostic::error(Code::LimitExceeded, message).into()
    }

    pub fn has_hit_limit(&self) -> bool {
        self.has_hit_limit.get()
    }

    /// For a console, where each expression has the whole budget.
    pub fn renew_budget(&self) {
        self.steps_spent.set(0);
    }

    /// Takes `steps` from the budget, and fails if there are not that many left.
    pub fn spend(&self, steps: u64) -> EvalResult<()> {
        let total = self.steps_spent.get().saturating_add(steps);
        self.steps_spent.set(total);
        if total > limits::EVALUATION_STEPS || self.has_hit_limit() {
            let message =
                format!("the configuration takes over {} steps to evaluate", grouped(limits::EVALUATION_STEPS));
            return Err(self.limit_exceeded(message));
        }
        Ok(())
    }

    /// Call this before making the text, so that a huge string is never allocated.
    pub(super) fn spend_on_text(&self, bytes: usize) -> EvalResult<()> {
        self.spend((bytes / Size::BYTES_PER_ELEMENT) as u64)
    }

    pub(super) fn spend_on_comparing(&self, elements: u64) -> EvalResult<()> {
        self.spend(elements / COMPARISONS_PER_STEP)
    }

    /// Everything that recurses goes through this, so that no input can overflow the stack.
    pub fn one_level_deeper<T>(&self, evaluate: impl FnOnce() -> EvalResult<T>) -> EvalResult<T> {
        let depth = self.depth.get();
        if depth >= limits::EVALUATION_DEPTH {
            let message = format!("references are chained over {} deep", grouped(limits::EVALUATION_DEPTH));
            return Err(self.limit_exceeded(message));
        }
        self.depth.set(depth + 1);
        let result = evaluate();
        self.depth.set(depth);
        result
    }

    pub(super) fn check_size(&self, value: &Value) -> EvalResult<()> {
        let size = value.size();
        if size.elements > limits::VALUE_ELEMENTS {
            let message = format!("this value has over {} elements", grouped(limits::VALUE_ELEMENTS));
            return Err(self.limit_exceeded(message));
        }
        if size.depth > limits::NESTING {
            return Err(self.limit_exceeded(format!("this value is nested over {} deep", limits::NESTING)));
        }
        Ok(())
    }
}

pub(super) struct Cache<T>(RefCell<HashMap<String, Rc<T>>>);

impl<T> Cache<T> {
    fn new() -> Self {
        Self(RefCell::default())
    }

    /// For entries so large that only `most` may be kept.
    pub fn empty_if_over(&self, most: usize) {
        let mut entries = self.0.borrow_mut();
        if entries.len() > most {
            entries.clear();
        }
    }

    /// A failure is not cached.
    pub fn get_or_make(&self, key: &str, make: impl FnOnce() -> EvalResult<T>) -> EvalResult<Rc<T>> {
        if let Some(cached) = self.0.borrow().get(key) {
            return Ok(cached.clone());
        }
        let made = Rc::new(make()?);
        self.0.borrow_mut().insert(key.to_owned(), made.clone());
        Ok(made)
    }
}
