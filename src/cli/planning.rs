//! From flags and files to a plan, for every command that needs one.

use std::path::{Path, PathBuf};

use clap::Args;

use super::options::{self, Measurements, VariableFlags};
use super::outcome::{Failure, Outcome};
use crate::engine::plan::{self, Planned, SavedPlan, WhatIf};
use crate::engine::policy::{self, Review};
use crate::engine::rules::{self, Allow, ReviewOptions};
use crate::engine::steps;
use crate::host::{self, Disk};
use crate::input::config::{self, Loaded, Policy};
use crate::input::{matching, terraform};
use crate::model::{Changes, Desired, Estate, PriceOverrides, Usage};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::limits;

/// What to plan.
#[derive(Args)]
pub struct Planning {
    /// Read `terraform show -json` of a saved plan in place of the HCL; - is the standard input
    #[arg(long, value_name = "PLAN.json", conflicts_with_all = ["destroy", "var", "var-file"])]
    terraform: Option<PathBuf>,
    /// Plan to destroy everything that is recorded, except what is only observed
    #[arg(long)]
    destroy: bool,
    #[command(flatten)]
    configuration: Configuration,
    #[command(flatten)]
    policies: PolicyFlags,
    #[command(flatten)]
    measurements: Measurements,
}

impl Planning {
    /// The flags that mean nothing beside a saved plan.
    pub const IDS: [&str; 6] = ["terraform", "destroy", "var", "var-file", "allow", "policy"];

    pub fn plan(&self, recorded: &Estate) -> Outcome<Planned> {
        self.plan_supposing(recorded, WhatIf::default())
    }

    pub fn plan_supposing(&self, recorded: &Estate, what_if: WhatIf) -> Outcome<Planned> {
        let (mut planned, review) = self.plan_changes(recorded, what_if)?;
        planned.plan.steps = steps::report(&planned);
        review.judge(&planned, &self.review_options(), &Disk).add_to(&mut planned.plan);
        Ok(planned)
    }

    fn plan_changes(&self, recorded: &Estate, what_if: WhatIf) -> Outcome<(Planned, Review)> {
        let options = self.review_options();
        let usage = self.measurements.load()?;
        let Some(path) = &self.terraform else {
            let compare = if self.destroy { matching::destroy } else { matching::compare };
            let loaded = self.policies.add_to(self.configuration.load());
            return plan_configuration(loaded, recorded, &usage, &options, what_if, compare);
        };
        let policies = self.policies.together_with(Vec::new()).map_err(Failure)?;
        let changes = terraform_changes(path, recorded)?;
        let review = Review::new(policies, &changes);
        Ok((plan::plan(changes, recorded, &PriceOverrides::default(), &usage, &options, what_if)?, review))
    }

    pub fn review_options(&self) -> ReviewOptions {
        self.configuration.review_options()
    }

    pub fn is_terraform(&self) -> bool {
        self.terraform.is_some()
    }
}

#[derive(Args)]
pub struct PolicyFlags {
    /// Also check the policies in this file or folder; only --allow makes an exception to them
    #[arg(long, value_name = "PATH")]
    policy: Vec<PathBuf>,
}

impl PolicyFlags {
    pub fn add_to(&self, mut loaded: Loaded) -> Loaded {
        match self.together_with(std::mem::take(&mut loaded.policies)) {
            Ok(all) => loaded.policies = all,
            Err(mistakes) => loaded.diagnostics.extend(mistakes),
        }
        loaded
    }

    fn together_with(&self, own: Vec<Policy>) -> Result<Vec<Policy>, Vec<Diagnostic>> {
        let paths: Vec<String> = self.policy.iter().map(|path| host::relative_name(path)).collect();
        policy::gather(config::load_policies(&Disk, &paths)?, own)
    }
}

/// How to read the HCL.
#[derive(Args)]
pub struct Configuration {
    #[command(flatten)]
    variables: VariableFlags,
    /// Turn a finding into a note, everywhere or at one address; a policy's code is policy.NAME
    #[arg(long, value_name = "CODE[:ADDRESS]", value_parser = options::allowance)]
    allow: Vec<Allow>,
}

impl Configuration {
    pub fn review_options(&self) -> ReviewOptions {
        ReviewOptions { allow: self.allow.clone(), is_stateless: false }
    }

    pub fn load(&self) -> Loaded {
        let Loaded { desired, policies, diagnostics } = config::load(&Disk, &self.variables.with_environment());
        let contradictions = rules::check_configuration(&desired.estate);
        Loaded { desired, policies, diagnostics: rules::with_independent_findings(diagnostics, contradictions) }
    }

    /// For commands that go on whatever the services would say.
    pub fn desired(&self) -> Outcome<Desired> {
        let Loaded { desired, diagnostics, .. } = self.load();
        if diagnostics.iter().any(Diagnostic::is_error) { Err(Failure(diagnostics)) } else { Ok(desired) }
    }
}

/// The plan, and the policies that are yet to judge it.
pub fn plan_loaded(
    loaded: Loaded,
    recorded: &Estate,
    usage: &Usage,
    options: &ReviewOptions,
    compare: fn(Estate, Desired) -> Changes,
) -> Outcome<(Planned, Review)> {
    plan_configuration(loaded, recorded, usage, options, WhatIf::default(), compare)
}

fn plan_configuration(
    loaded: Loaded,
    recorded: &Estate,
    usage: &Usage,
    options: &ReviewOptions,
    what_if: WhatIf,
    compare: fn(Estate, Desired) -> Changes,
) -> Outcome<(Planned, Review)> {
    let Loaded { desired, policies, mut diagnostics } = loaded;
    if diagnostics.iter().any(|found| found.code == Code::LimitExceeded) {
        return Err(Failure(diagnostics));
    }
    let prices = desired.prices.clone();
    let changes = compare(recorded.clone(), desired);
    let review = Review::new(policies, &changes);
    let mut planned = match plan::plan(changes, recorded, &prices, usage, options, what_if) {
        Ok(planned) => planned,
        Err(error) => {
            diagnostics.push(error);
            return Err(Failure(diagnostics));
        }
    };
    if diagnostics.iter().any(Diagnostic::is_error) {
        return Err(Failure(rules::with_independent_findings(diagnostics, planned.plan.diagnostics)));
    }
    planned.plan.add_diagnostics(diagnostics);
    Ok((planned, review))
}

pub fn terraform_changes(path: &Path, recorded: &Estate) -> Result<Changes, Diagnostic> {
    let (bytes, name) = host::read_input(path)?;
    terraform::read(&bytes, &name, &Disk, recorded)
}

pub fn saved_plan(path: &Path) -> Result<SavedPlan, Diagnostic> {
    let (bytes, name) = host::read_input_up_to(path, limits::SAVED_PLAN_BYTES)?;
    let mut saved = SavedPlan::parse(bytes, &name)?;
    // Plans of format 1 have no steps.
    if saved.planned.plan.steps.is_empty() {
        saved.planned.plan.steps = steps::report(&saved.planned);
    }
    Ok(saved)
}
