//! The command line. One file to a command; the rest is what they share.

mod advise;
mod apply;
mod completions;
mod console;
mod context;
mod document;
mod drift;
mod explain;
mod export;
mod fmt;
mod habits;
mod import;
mod init;
mod next_steps;
mod options;
mod outcome;
mod output;
mod plan;
mod planning;
mod refresh;
mod report;
mod reporter;
mod schema;
mod show;
mod simulate;
mod spelling;
mod streams;
mod supposing;
mod validate;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::{ContextKind, ErrorKind};
use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};

use self::context::Context;
use self::document::Document;
use self::outcome::{Exit, Failure, Outcome};
use self::reporter::Reporter;
use self::streams::Streams;
use crate::ops::Workspace;
use crate::output::render;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::limits;

/// Shows what a change does to Kafka brokers, partitions and Lambda pollers, and whether the cloud would refuse it.
///
/// It changes nothing but local files. It works offline and needs no credentials, except that `refresh` reads the
/// clouds and Kafka through your own tools.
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
  brokerplan init
  brokerplan plan
  terraform show -json tfplan | brokerplan plan --terraform -";

#[derive(Subcommand)]
enum Command {
    Init(init::Init),
    Fmt(fmt::Fmt),
    Validate(validate::Validate),
    Plan(plan::PlanCommand),
    Apply(apply::Apply),
    Show(show::Show),
    Output(output::Output),
    Console(console::Console),
    Import(import::Import),
    Refresh(refresh::Refresh),
    #[command(subcommand)]
    Export(export::Export),
    Report(report::Report),
    Advise(advise::Advise),
    Simulate(simulate::Simulate),
    Explain(explain::Explain),
    Schema(schema::Schema),
    Completions(completions::Completions),
    /// Terraform's spelling of --version
    #[command(hide = true)]
    Version,
}

impl Command {
    fn run(&self, context: &Context) -> Outcome {
        match self {
            Self::Init(command) => command.run(context),
            Self::Fmt(command) => command.run(context),
            Self::Validate(command) => command.run(context),
            Self::Plan(command) => command.run(context),
            Self::Apply(command) => command.run(context),
            Self::Show(command) => command.run(context),
            Self::Output(command) => command.run(context),
            Self::Console(command) => command.run(context),
            Self::Import(command) => command.run(context),
            Self::Refresh(command) => command.run(context),
            Self::Export(command) => command.run(context),
            Self::Report(command) => command.run(context),
            Self::Advise(command) => command.run(context),
            Self::Simulate(command) => command.run(context),
            Self::Explain(command) => command.run(context),
            Self::Schema(command) => command.run(context),
            Self::Completions(command) => command.run(context, Cli::command()),
            Self::Version => {
                context.streams.out(&Cli::command().render_version())?;
                Ok(Exit::Success)
            }
        }
    }

    /// How a failure is to be written.
    fn reporter<'a>(&self, context: &'a Context) -> Reporter<'a> {
        match self {
            Self::Validate(validate::Validate { output, .. })
            | Self::Plan(plan::PlanCommand { output, .. })
            | Self::Apply(apply::Apply { output, .. }) => output.reporter(context),
            Self::Show(command) => command.reporter(context),
            Self::Import(import::Import { output, .. }) | Self::Refresh(refresh::Refresh { output, .. }) => {
                output.reporter(context)
            }
            Self::Advise(advise::Advise { output, .. }) | Self::Simulate(simulate::Simulate { output, .. }) => {
                output.reporter(context)
            }
            Self::Report(command) => command.reporter(context),
            Self::Init(_)
            | Self::Fmt(_)
            | Self::Output(_)
            | Self::Console(_)
            | Self::Export(_)
            | Self::Explain(_)
            | Self::Schema(_)
            | Self::Completions(_)
            | Self::Version => Reporter::text(context),
        }
    }
}

/// Runs the command in the process's arguments.
pub fn main() -> ExitCode {
    // Parsing and evaluation recurse, and the main thread's stack differs by platform.
    let worker = std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(run);
    ExitCode::from(worker.ok().and_then(|worker| worker.join().ok()).unwrap_or(Exit::Failure).code())
}

fn run() -> Exit {
    let arguments = spelling::with_two_dashes(std::env::args_os());
    let no_color = arguments.iter().any(|argument| argument == "--no-color");
    let color = if no_color { ColorChoice::Never } else { ColorChoice::Auto };
    let matches = Cli::command().color(color).try_get_matches_from(&arguments);
    let (cli, matches) = match matches.and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches))) {
        Ok(parsed) => parsed,
        Err(error) => return refuse_usage(&error, &arguments, &Streams { no_color }),
    };
    let context =
        Context { workspace: Workspace { state: cli.state.clone() }, streams: Streams { no_color: cli.no_color } };
    match run_in_folder(&cli, &context) {
        Ok(exit) => exit,
        Err(Failure(diagnostics)) => {
            let document = match &cli.command {
                Command::Show(show) if show.is_of_saved_plan() => Document::Plan,
                _ => Document::of_command(matches.subcommand_name().unwrap_or_default()),
            };
            cli.command.reporter(&context).failure(document, diagnostics);
            Exit::Failure
        }
    }
}

fn run_in_folder(cli: &Cli, context: &Context) -> Outcome {
    if let Some(folder) = &cli.chdir {
        context.workspace.enter(folder)?;
    }
    cli.command.run(context)
}

/// Also prints `--help` and `--version`, which clap gives as errors.
fn refuse_usage(error: &clap::Error, arguments: &[OsString], streams: &Streams) -> Exit {
    let our_way = unknown_command(error).and_then(|command| habits::our_way(&command, arguments));
    if let Some(answer) = &our_way {
        streams.err(&render::findings([answer], streams.err_style(false)));
    } else {
        let _ = error.print();
    }
    if !error.use_stderr() {
        return Exit::Success;
    }
    let command = command_named(arguments).unwrap_or_default();
    if spelling::asks_for_json(command, arguments) {
        let message = error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned();
        let refusal = our_way.unwrap_or_else(|| Diagnostic::error(Code::InvalidInput, message).help("see --help"));
        let _ = Document::of_command(command).print_failed(vec![refusal], streams);
    }
    Exit::Failure
}

/// Found without parsing, since the mistake may come before it.
fn command_named(arguments: &[OsString]) -> Option<&str> {
    let program = Cli::command();
    let takes_value = |flag: &OsString| flag == "--chdir" || flag == "--state";
    let mut words = arguments.windows(2).filter(|pair| !takes_value(&pair[0])).filter_map(|pair| pair[1].to_str());
    words.find(|word| program.find_subcommand(word).is_some())
}

fn unknown_command(error: &clap::Error) -> Option<String> {
    if error.kind() != ErrorKind::InvalidSubcommand {
        return None;
    }
    error.get(ContextKind::InvalidSubcommand).map(ToString::to_string)
}
