//! A plan as an ordered list of typed steps. The exported script is one rendering of that list.
//!
//! Each file turns one kind of change into steps, and gives each step a [`Phase`](step::Phase), which sets the order.
//! Every changed attribute that isn't local is taken by a step, and what no step takes becomes a manual one.

mod clusters;
pub mod conditions;
mod esms;
mod identity;
mod min_isr;
mod moves;
mod selection;
mod step;
mod target;
mod topics;
mod transition;

pub use self::identity::Lack;
pub use self::selection::{keep_unmade_factors, only_moves};
pub use self::step::{ConfigChanges, ManualWork, MskUpdate, Operation, Step};
use self::target::Targets;
pub use self::target::{Life, Target};
use crate::engine::plan::{Planned, StepReport};
use crate::vocabulary::order::Order;

/// Empty for a plan that is refused.
pub fn steps(planned: &Planned) -> Vec<Step<'_>> {
    if planned.plan.refused {
        return Vec::new();
    }
    let targets = Targets::new(planned);
    let mut steps = Vec::new();
    clusters::add_steps(&mut steps, planned, &targets);
    let moving = moves::add_steps(&mut steps, planned, &targets);
    let cleared = topics::add_steps(&mut steps, planned, &targets, &moving);
    esms::add_steps(&mut steps, planned, &targets, &cleared);
    steps.order_by_key(|step| step.phase);
    steps
}

pub fn report(planned: &Planned) -> Vec<StepReport> {
    steps(planned).iter().map(Step::report).collect()
}
