//! A plan, and the estates on each side of it.

use super::report::Plan;
use super::step::StepReport;
use crate::model::{Estate, Manager, Workload};
use crate::vocabulary::diagnostic::{Code, Diagnostic, Severity};

pub struct Planned {
    pub plan: Plan,
    pub before: Estate,
    /// What `apply` records. Like `before`, it has the plan's addresses.
    pub after: Estate,
    /// What the plan's figures after the change are for.
    pub workload: Workload,
}

impl Planned {
    pub fn new(plan: Plan, before: Estate, after: Estate) -> Self {
        Self { plan, before, after, workload: Workload::default() }
    }

    pub fn set_steps(&mut self, steps: Vec<StepReport>) {
        let manager = |step: &StepReport| {
            self.after.manager(&step.address).or_else(|| self.before.manager(&step.address.before_departing()))
        };
        self.plan.has_terraforms_steps = steps.iter().filter_map(manager).any(Manager::is_terraform);
        self.plan.steps = steps;
    }

    /// The plan as `apply` judges it, and the next state.
    pub fn for_recording(self) -> (Plan, Estate) {
        let Self { mut plan, mut after, .. } = self;
        // It harms only the state, so it keeps no plan from passing review.
        let conflicts: Vec<_> = plan.diagnostics.extract_if(.., |it| it.code == Code::RootConflict).collect();
        if !conflicts.is_empty() {
            plan.add_diagnostics(conflicts.into_iter().map(|it| Diagnostic { severity: Severity::Error, ..it }));
            plan.steps.clear();
        }
        after.readdress_for(&Manager::default_root());
        (plan, after)
    }
}
