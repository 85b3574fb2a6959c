//! Refreshes a state through the user's own tools.

use std::path::Path;
use std::time::Duration;

use super::conclusions::{Conclusions, conclude};
use super::inquiry::{Environment, Inquiry};
use super::metrics::{Fetched, Metrics};
use super::progress::Progress;
use super::script;
use super::survey::Surveys;
use crate::host::tools::{self, Ending, Limits};
use crate::input::config::Assignment;
use crate::input::import::{self, Selection};
use crate::ops::configuration;
use crate::ops::failure::{Failure, Outcome};
use crate::ops::intake::{Access, Intake, OpenState};
use crate::ops::workspace::Workspace;
use crate::store::state::Recorded;
use crate::vocabulary::diagnostic::{Code, Diagnostic};

/// Each of Kafka's tools is a JVM of its own.
const TOOLS_AT_ONCE: usize = 6;

pub struct Options<'a> {
    pub only: Selection,
    /// For each tool.
    pub timeout: Duration,
    pub metrics: Option<Metrics<'a>>,
    pub usage: Option<&'a Path>,
    pub assignments: &'a [Assignment],
    pub access: Access,
}

pub fn refresh<'a>(workspace: &'a Workspace, options: Options<'a>, tell: &dyn Fn(Progress)) -> Outcome<Intake<'a>> {
    let state = OpenState::new(workspace, options.access)?;
    let surveys = surveys(workspace, state.recorded(), options.only)?;
    let declared = configuration::declared(options.assignments).unwrap_or_default().estate;
    let limits = Limits { at_once: TOOLS_AT_ONCE, timeout: options.timeout };
    let Conclusions { batches, notes, account } = ask_the_tools(&surveys, limits, tell)?;
    let request =
        import::Request { batches: &batches, declared: &declared, generates: false, is_complete: true, notes: &notes };
    let mut intake = Intake::of_listings(workspace, state, &request)?;
    // Nothing that a refresh adds needs a block, and the rest is a matter for `plan`.
    intake.report.without_block.clear();

    if let Some(metrics) = options.metrics {
        let Fetched { exports, notes, cluster } =
            metrics.fetch(&intake.after, &surveys.only, account.as_deref(), limits, tell)?;
        intake.report.diagnostics.extend(notes);
        intake.add_metrics(options.usage, exports, &declared, cluster.as_ref(), "--only")?;
    }
    Ok(intake)
}

/// A script that saves the tools' answers in `folder`, and notes on what it leaves out.
pub fn as_script(workspace: &Workspace, only: Selection, folder: Option<&str>) -> Outcome<(String, Vec<Diagnostic>)> {
    let surveys = surveys(workspace, &workspace.state_file().read()?, only)?;
    Ok((script::print(&surveys, folder), surveys.notes))
}

fn surveys(workspace: &Workspace, recorded: &Recorded, only: Selection) -> Result<Surveys, Diagnostic> {
    if recorded.bytes.is_none() {
        let message = format!("there is no {} to refresh", workspace.state.display());
        return Err(Diagnostic::error(Code::InvalidInput, message).help("`apply` or `import` writes the first"));
    }
    Surveys::check_selection(&recorded.estate, &only)?;
    Ok(Surveys::of(&recorded.estate, only))
}

fn ask_the_tools(surveys: &Surveys, limits: Limits, tell: &dyn Fn(Progress)) -> Outcome<Conclusions> {
    let environment = Environment(crate::host::environment());
    let has_kafka = tools::is_installed(&environment.kafka_topics());
    tell(Progress::Started);
    let answers = Inquiry { surveys, environment: &environment, has_kafka }.answers(|round| {
        tools::run_all(&round.calls, limits, |index, ending| {
            tell(Progress::Asked { about: &round.labels[index], has_answer: matches!(ending, Ending::Printed(_)) });
        })
    });
    Ok(conclude(surveys, answers.map_err(Failure)?)?)
}
