//! Flags that several commands share.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches, ValueEnum};

use super::context::Context;
use super::reporter::Format::{Github, Html, Json, Markdown, Text};
use super::reporter::{Format, Reporter};
use crate::engine::plan::Plan;
use crate::engine::rules::Allow;
use crate::input::config::Assignment;
use crate::ops::Access;
use crate::vocabulary::diagnostic::{Code, FindingName, Severity, did_you_mean};
use crate::vocabulary::keyword::Keyword;
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::quoted;
use crate::vocabulary::units::Duration;

/// For commands that give a plan or a state.
#[derive(Args)]
pub struct ReviewOutput {
    /// markdown is one comment for a pull request; github is annotations for Actions; html is a page in one file
    #[arg(long, default_value = "text", ignore_case = true)]
    #[arg(value_parser = Format::among(&[Text, Json, Markdown, Github, Html]))]
    pub format: Format,
    /// Fold nothing, and list each move
    #[arg(long, short)]
    pub verbose: bool,
}

impl ReviewOutput {
    pub fn reporter<'a>(&self, context: &'a Context) -> Reporter<'a> {
        Reporter { context, format: self.format, verbose: self.verbose }
    }
}

#[derive(Args)]
pub struct PlainOutput {
    /// For people, or for programs
    #[arg(long, default_value = "text", ignore_case = true, value_parser = Format::among(&[Text, Json]))]
    format: Format,
    /// Fold nothing
    #[arg(long, short)]
    verbose: bool,
}

impl PlainOutput {
    pub fn reporter<'a>(&self, context: &'a Context) -> Reporter<'a> {
        Reporter { context, format: self.format, verbose: self.verbose }
    }
}

#[derive(Args)]
pub struct Measurements {
    /// Measured traffic, from `import` [default: brokerplan.usage.json, if it exists]
    #[arg(long, value_name = "FILE")]
    pub usage: Option<PathBuf>,
}

#[derive(Args)]
pub struct Locking {
    /// How long to wait for another process that is changing the state
    #[arg(long, value_name = "DURATION", default_value = "0s")]
    lock_timeout: Duration,
}

impl Locking {
    pub fn timeout(&self) -> std::time::Duration {
        std::time::Duration::from_micros(self.lock_timeout.in_micros())
    }

    pub fn access(&self, is_dry_run: bool) -> Access {
        if is_dry_run { Access::DryRun } else { Access::Write { lock_timeout: self.timeout() } }
    }
}

/// `--var` and `--var-file`, in the order in which they were given.
pub struct VariableFlags(pub Vec<Assignment>);

impl VariableFlags {
    pub const IDS: [&str; 2] = ["var", "var-file"];
}

impl Args for VariableFlags {
    fn augment_args(command: clap::Command) -> clap::Command {
        let variable = |text: &str| {
            let (name, text) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
            Ok::<_, &str>(Assignment::Variable { name: name.trim().to_owned(), text: text.to_owned() })
        };
        let file = |path: &str| Ok::<_, &str>(Assignment::File(path.to_owned()));
        let [var, var_file] = Self::IDS.map(|id| Arg::new(id).long(id).action(ArgAction::Append));
        command
            .arg(var.value_name("NAME=VALUE").value_parser(variable).help("Set a variable; the last value given wins"))
            .arg(var_file.value_name("FILE").value_parser(file).help("Set variables from a .tfvars or .json file"))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for VariableFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |id| {
            matches.indices_of(id).into_iter().flatten().zip(matches.get_many::<Assignment>(id).into_iter().flatten())
        };
        let mut all: Vec<_> = Self::IDS.into_iter().flat_map(given).collect();
        all.order_by_key(|(position, _)| *position);
        Ok(Self(all.into_iter().map(|(_, assignment)| assignment.clone()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

pub fn code(text: &str) -> Result<Code, String> {
    finding_name(text).map(|name| name.code())
}

fn finding_name(text: &str) -> Result<FindingName, String> {
    FindingName::parse(text).ok_or_else(|| {
        let hint =
            did_you_mean(text, Code::spellings()).unwrap_or_else(|| "`brokerplan explain` lists them".to_owned());
        format!("{} is not a code; {hint}", quoted(text))
    })
}

pub fn allowance(text: &str) -> Result<Allow, String> {
    let (written, address) = match text.split_once(':') {
        Some((written, address)) => (written, Some(address.trim().to_owned())),
        None => (text, None),
    };
    Ok(Allow { name: finding_name(written)?, address })
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Threshold {
    Error,
    Warning,
    Unchecked,
}

#[derive(Args)]
pub struct FailOn {
    /// What exits with 1: an error, a new warning too, or also a change that could not be checked
    #[arg(long, value_name = "LEVEL", default_value = "error", ignore_case = true)]
    fail_on: Threshold,
}

impl FailOn {
    /// Whether the command must exit with 1.
    pub fn rejects(&self, plan: &Plan) -> bool {
        let has_warnings = plan.new_findings(Severity::Warning) > 0;
        match self.fail_on {
            Threshold::Error => plan.refused,
            Threshold::Warning => plan.refused || has_warnings,
            Threshold::Unchecked => plan.refused || has_warnings || !plan.missing.is_empty(),
        }
    }
}
