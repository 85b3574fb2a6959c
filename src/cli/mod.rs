//! The command line. One file to a command; the rest is what they share.

mod advise;
mod apply;
mod completions;
mod console;
mod explain;
mod export;
mod import;
mod options;
mod plan;
mod planning;
mod report;
mod schema;
mod show;
mod simulate;
mod spelling;
mod validate;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};

use self::console::Console;
use self::options::Format;
use self::report::Reporter;
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::Plan;
use crate::{json, limits, workspace};

/// Shows what a change does to Kafka brokers, partitions and Lambda pollers, and whether the cloud would refuse it.
///
/// It works offline, needs no credentials, and changes nothing but local files.
#[derive(Parser)]
#[command(name = "brokerplan", version, args_override_self = true, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    /// Work in this folder; other paths are relative to it
    #[arg(long, global = true, value_name = "DIR", help_heading = "Global options")]
    chdir: Option<PathBuf>,
    /// The state file
    #[arg(
        long,
        global = true,
        value_name = "FILE",
        default_value = "brokerplan.state.json",
        help_heading = "Global options"
    )]
    state: PathBuf,
    /// Never use colour
    #[arg(long, global = true, help_heading = "Global options")]
    no_color: bool,
    /// Terraform's, which its users pass by habit. No variable is ever asked for here.
    #[arg(long, global = true, hide = true)]
    input: Option<bool>,
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  brokerplan plan
  terraform show -json tfplan | brokerplan plan --terraform -";

#[derive(Subcommand)]
enum Command {
    Validate(validate::Validate),
    Plan(plan::PlanCommand),
    Apply(apply::Apply),
    Show(show::Show),
    Import(import::Import),
    #[command(subcommand)]
    Export(export::Export),
    Advise(advise::Advise),
    Simulate(simulate::Simulate),
    Explain(explain::Explain),
    Schema(schema::Schema),
    Completions(completions::Completions),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Success = 0,
    Failure = 1,
    /// Only under `--detailed-exitcode`.
    Changes = 2,
}

/// Findings, of which at least one stopped the command.
struct Failure(Vec<Diagnostic>);

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

type Outcome<T = Exit> = Result<T, Failure>;

/// What every command is given.
struct Context {
    state: PathBuf,
    console: Console,
}

impl Context {
    fn state_file(&self) -> workspace::StateFile<'_> {
        workspace::StateFile(&self.state)
    }

    fn reporter(&self, format: Format, verbose: bool) -> Reporter<'_> {
        Reporter { context: self, format, verbose }
    }

    /// Refuses an output that would take the place of the state, or of a file that goes with it.
    fn spare_the_state(&self, path: &Path) -> Result<(), Diagnostic> {
        let is_ours = self.state_file().paths().iter().any(|ours| workspace::is_same_file(ours, path));
        if is_ours { Err(overwriting(path, "the state")) } else { Ok(()) }
    }

    /// Writes a file that the user named, unless that would cost them the state or their configuration.
    fn write(&self, path: &Path, text: &str) -> Result<(), Diagnostic> {
        self.spare_the_state(path)?;
        let is_source = path
            .extension()
            .is_some_and(|it| ["hcl", "tf", "tfvars", "csv"].iter().any(|source| it.eq_ignore_ascii_case(source)));
        if is_source && path.exists() {
            Err(overwriting(path, "a file that you wrote"))
        } else {
            workspace::write(path, text)
        }
    }
}

fn overwriting(path: &Path, what: &str) -> Diagnostic {
    Diagnostic::error(Code::InvalidInput, format!("writing {} would overwrite {what}", path.display()))
        .help("name another file")
}

impl Command {
    fn run(&self, context: &Context) -> Outcome {
        match self {
            Self::Validate(command) => command.run(context),
            Self::Plan(command) => command.run(context),
            Self::Apply(command) => command.run(context),
            Self::Show(command) => command.run(context),
            Self::Import(command) => command.run(context),
            Self::Export(command) => command.run(context),
            Self::Advise(command) => command.run(context),
            Self::Simulate(command) => command.run(context),
            Self::Explain(command) => command.run(context),
            Self::Schema(command) => command.run(context),
            Self::Completions(command) => command.run(context),
        }
    }

    /// How a failure is to be written.
    fn reporter<'a>(&self, context: &'a Context) -> Reporter<'a> {
        match self {
            Self::Validate(validate::Validate { output, .. })
            | Self::Plan(plan::PlanCommand { output, .. })
            | Self::Apply(apply::Apply { output, .. })
            | Self::Show(show::Show { output, .. }) => output.reporter(context),
            Self::Import(import::Import { output, .. })
            | Self::Advise(advise::Advise { output, .. })
            | Self::Simulate(simulate::Simulate { output, .. }) => output.reporter(context),
            Self::Export(_) | Self::Explain(_) | Self::Schema(_) | Self::Completions(_) => {
                context.reporter(Format::Text, false)
            }
        }
    }
}

/// Runs the command in the process's arguments.
pub fn main() -> ExitCode {
    // Parsing and evaluation recurse, and the main thread's stack differs by platform.
    let worker = std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(run);
    ExitCode::from(worker.ok().and_then(|worker| worker.join().ok()).unwrap_or(Exit::Failure) as u8)
}

fn run() -> Exit {
    let arguments = spelling::with_two_dashes(std::env::args_os());
    let color =
        if arguments.iter().any(|argument| argument == "--no-color") { ColorChoice::Never } else { ColorChoice::Auto };
    let cli = match Cli::command()
        .color(color)
        .try_get_matches_from(&arguments)
        .and_then(|matches| Cli::from_arg_matches(&matches))
    {
        Ok(cli) => cli,
        Err(error) => return refuse_usage(&error, &arguments),
    };
    let context = Context { state: cli.state, console: Console { no_color: cli.no_color } };
    let entered = cli.chdir.as_deref().map_or(Ok(()), workspace::enter).map_err(Failure::from);
    entered.and_then(|()| cli.command.run(&context)).unwrap_or_else(|Failure(diagnostics)| {
        cli.command.reporter(&context).failure(diagnostics);
        Exit::Failure
    })
}

/// Also prints `--help` and `--version`, which clap gives as errors.
fn refuse_usage(error: &clap::Error, arguments: &[OsString]) -> Exit {
    let _ = error.print();
    if !error.use_stderr() {
        return Exit::Success;
    }
    if spelling::asks_for_json(arguments) {
        let message = error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned();
        let refusal = Plan::of_diagnostics([Diagnostic::error(Code::InvalidInput, message).help("see --help")]);
        let _ = Console { no_color: true }.out(&json::to_string(&refusal));
    }
    Exit::Failure
}
