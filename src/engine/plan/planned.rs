//! A plan, and the estates on each side of it.

use super::report::Plan;
use super::step::StepReport;
use crate::model::{Estate, Manager, Workload};
use crate::vocabulary::diagnostic::{Code, Diagnostic, Severity};

pub struct Planned {
    pub plan: Plan,
    pub before: Estate,
    /// Like `before`, it has the plan's addresses.
    pub after: Estate,
    /// Under `--with`, where `after` has other states' resources too, what is this state's.
    pub own_after: Option<Estate>,
    /// What the plan's figures after the change are for.
    pub workload: Workload,
    /// What `workload` would be, had nothing been supposed. `None` if nothing was.
    pub unsupposed: Option<Workload>,
    pub workload_before: Workload,
}

impl Planned {
    pub fn new(plan: Plan, before: Estate, after: Estate) -> Self {
        Self {
            plan,
            before,
            after,
            own_after: None,
            workload: Workload::default(),
            unsupposed: None,
            workload_before: Workload::default(),
        }
    }

    /// What `apply` records.
    pub fn next_state(&self) -> &Estate {
        self.own_after.as_ref().unwrap_or(&self.after)
    }

    pub fn set_steps(&mut self, steps: Vec<StepReport>) {
        let manager = |step: &StepReport| {
            self.after.manager(&step.address).or_else(|| self.before.manager(&step.address.before_departing()))
        };
        self.plan.has_terraforms_steps = steps.iter().filter_map(manager).any(Manager::deploys_by_itself);
        self.plan.steps = steps;
    }

    /// The plan as `apply` judges it, and the next state.
    pub fn for_recording(self) -> (Plan, Estate) {
        let Self { mut plan, after, own_after, .. } = self;
        let mut after = own_after.unwrap_or(after);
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
