//! A team's own rules. They judge a finished plan, so a condition can read all that the plan worked out.
//!
//! `subject` and `whole_plan` give `self` its values, and convert only what a condition asks for. `trial` evaluates one
//! policy and writes its findings. `mistakes` finds what is wrong with a policy before there is anything to judge.

mod mistakes;
mod subject;
mod trial;
mod values;
mod whole_plan;
mod wording;

pub use self::mistakes::gather;
use self::subject::Side;
use self::trial::Trial;
use self::whole_plan::WholePlan;
use crate::engine::plan::{Plan, Planned};
use crate::engine::rules::ReviewOptions;
use crate::input::config::Policy;
use crate::language::Files;
use crate::model::{Changes, FrontEnd, Kind};
use crate::vocabulary::address::{Address, Role};
use crate::vocabulary::diagnostic::Diagnostic;

/// Policies, and the resources that they are to judge.
pub struct Review<'a> {
    policies: &'a [Policy],
    front_end: FrontEnd,
    resources: Vec<Reviewed>,
}

/// A resource that exists after the change, and is ours to change.
struct Reviewed {
    kind: Kind,
    address: Address,
    /// Its address in the estate before.
    from: Option<Address>,
}

#[derive(Default)]
pub struct Verdict {
    pub findings: Vec<Diagnostic>,
    pub not_checked: Vec<String>,
}

impl<'a> Review<'a> {
    pub fn new(policies: &'a [Policy], changes: &Changes) -> Self {
        let has_policy = |kind| policies.iter().any(|policy| policy.applies_to.kind() == Some(kind));
        let managed = changes.list.iter().filter(|change| !change.observed && has_policy(change.kind));
        let resources = managed.filter_map(|change| {
            let address = change.to.clone().filter(|address| address.role() == Role::Resource)?;
            Some(Reviewed { kind: change.kind, address, from: change.from.clone() })
        });
        Self { resources: resources.collect(), policies, front_end: changes.front_end }
    }

    /// `files` are for the functions that read one.
    pub fn judge(&self, planned: &Planned, options: &ReviewOptions, files: &dyn Files) -> Verdict {
        let mut verdict = Verdict::default();
        let mut trials = Vec::new();
        for policy in self.policies {
            let trial = Trial::new(policy, options, files);
            if options.is_stateless && trial.is_about_the_change() {
                verdict.not_checked.push(wording::needs_state(policy));
            } else {
                trials.push(trial);
            }
        }

        let whole_plan = WholePlan::new(planned, self.front_end);
        for trial in trials.iter_mut().filter(|trial| trial.kind().is_none()) {
            trial.judge_plan(&whole_plan);
        }
        let [before, after] = Side::both(planned, self.front_end, options.is_stateless);
        for Reviewed { kind, address, from } in &self.resources {
            let Some(subject) = after.subject(*kind, address, address) else { continue };
            let earlier = from.as_ref().and_then(|from| before.subject(*kind, from, address));
            for trial in trials.iter_mut().filter(|trial| trial.kind() == Some(*kind)) {
                trial.judge_resource(&subject, earlier.as_ref());
            }
        }
        for trial in trials {
            trial.conclude(&mut verdict);
        }
        verdict
    }
}

impl Verdict {
    pub fn add_to(self, plan: &mut Plan) {
        for sentence in self.not_checked {
            plan.caveats.not_checked.add_sentence(sentence);
        }
        if !self.findings.is_empty() {
            plan.add_diagnostics(self.findings);
        }
        if plan.refused {
            plan.steps.clear();
        }
    }
}
