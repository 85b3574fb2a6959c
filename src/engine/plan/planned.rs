//! A plan, and the estates on each side of it.

use super::report::Plan;
use crate::model::Estate;

pub struct Planned {
    pub plan: Plan,
    pub before: Estate,
    /// What `apply` records.
    pub after: Estate,
    /// `after` with the measured usage and `--load`, if there is either.
    pub supposed: Option<Estate>,
}

impl Planned {
    pub fn new(plan: Plan, before: Estate, after: Estate) -> Self {
        Self { plan, before, after, supposed: None }
    }

    /// The estate that the plan's figures after the change are for.
    pub fn judged(&self) -> &Estate {
        self.supposed.as_ref().unwrap_or(&self.after)
    }
}
