//! From flags and files to a plan, for every command that needs one.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::Args;

use super::options::{self, VariableFlags};
use super::{Failure, Outcome};
use crate::config::{self, Loaded};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{Desired, Estate, PriceOverrides};
use crate::plan::{self, Planned, SavedPlan};
use crate::rules::{Allow, Policy};
use crate::workspace::{self, Disk};
use crate::{matching, terraform};

/// What to plan.
#[derive(Args)]
pub struct Planning {
    /// Read `terraform show -json` of a saved plan in place of the HCL; - is the standard input
    #[arg(long, value_name = "PLAN.json", conflicts_with_all = ["destroy", "var", "var-file"])]
    terraform: Option<PathBuf>,
    /// Plan to destroy everything that is recorded
    #[arg(long)]
    destroy: bool,
    #[command(flatten)]
    configuration: Configuration,
}

impl Planning {
    /// The flags that mean nothing beside a saved plan.
    pub const IDS: [&str; 5] = ["terraform", "destroy", "var", "var-file", "allow"];

    pub fn plan(&self, recorded: &Estate) -> Outcome<Planned> {
        let policy = self.policy();
        let Some(path) = &self.terraform else {
            let compare = if self.destroy { matching::destroy } else { matching::compare };
            return plan_loaded(self.configuration.load(), recorded, &policy, compare);
        };
        let (bytes, name) = workspace::read_input(path)?;
        let changes = terraform::read(&bytes, &name, recorded)?;
        Ok(plan::plan(changes, recorded, &PriceOverrides::default(), &policy)?)
    }

    pub fn policy(&self) -> Policy {
        self.configuration.policy()
    }

    pub fn is_terraform(&self) -> bool {
        self.terraform.is_some()
    }
}

/// How to read the HCL.
#[derive(Args)]
pub struct Configuration {
    #[command(flatten)]
    variables: VariableFlags,
    /// Turn a finding into a note, everywhere or at one address
    #[arg(long, value_name = "CODE[:ADDRESS]", value_parser = options::allowance)]
    allow: Vec<Allow>,
}

impl Configuration {
    pub fn policy(&self) -> Policy {
        Policy { allow: self.allow.clone(), is_stateless: false }
    }

    pub fn load(&self) -> Loaded {
        config::load(&Disk, &self.variables.with_environment())
    }

    /// For commands that go on whatever the rules say.
    pub fn desired(&self) -> Outcome<Desired> {
        let Loaded { desired, diagnostics } = self.load();
        if diagnostics.iter().any(Diagnostic::is_error) { Err(Failure(diagnostics)) } else { Ok(desired) }
    }
}

pub fn plan_loaded(
    loaded: Loaded,
    recorded: &Estate,
    policy: &Policy,
    compare: fn(Estate, Desired) -> crate::model::Changes,
) -> Outcome<Planned> {
    let Loaded { desired, mut diagnostics } = loaded;
    if diagnostics.iter().any(|found| found.code == Code::LimitExceeded) {
        return Err(Failure(diagnostics));
    }
    let prices = desired.prices.clone();
    match plan::plan(compare(recorded.clone(), desired), recorded, &prices, policy) {
        Ok(planned) if diagnostics.iter().any(Diagnostic::is_error) => {
            Err(Failure(with_sound_findings(diagnostics, planned.plan.diagnostics)))
        }
        Ok(mut planned) => {
            planned.plan.add_diagnostics(diagnostics);
            Ok(planned)
        }
        Err(error) => {
            diagnostics.push(error);
            Err(Failure(diagnostics))
        }
    }
}

/// One run reports every mistake. But a block that failed looks as if it were gone, and a value that failed as if it
/// were unset, so the findings that follow only from that are left out.
fn with_sound_findings(mut mistakes: Vec<Diagnostic>, findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let place = |found: &Diagnostic| (found.address.clone(), found.file.clone(), found.line, found.column);
    let spoiled: HashSet<_> = mistakes.iter().map(place).collect();
    let is_about_absence = |code| {
        matches!(
            code,
            Code::DataLoss
                | Code::OffsetsLost
                | Code::UnknownTopic
                | Code::PreventDestroy
                | Code::ProbableRename
                | Code::NetworkChange
        )
    };
    mistakes
        .extend(findings.into_iter().filter(|found| !is_about_absence(found.code) && !spoiled.contains(&place(found))));
    mistakes
}

/// Gives the digest of the state that it was made from too.
pub fn saved_plan(path: &Path) -> Result<(Planned, String), Diagnostic> {
    let (bytes, name) = workspace::read_input(path)?;
    SavedPlan::parse(&bytes, &name)
}
