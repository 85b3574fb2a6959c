//! `brokerplan refresh`

use clap::Args;

use super::apply::ask_for_approval;
use super::context::Context;
use super::drift::{self, DriftOutput};
use super::metrics::{Fetched, Metrics};
use super::options::Locking;
use super::outcome::{Exit, Failure, Outcome};
use super::planning::Configuration;
use super::reporter::Format;
use super::usage::{Measured, UsageTarget};
use crate::host::Locked;
use crate::host::tools::{self, Ending, Limits};
use crate::input::import::{Report, Request, Selection, import};
use crate::input::usage::Known;
use crate::model::Estate;
use crate::ops::refresh::{self, Conclusions, Environment, Inquiry, Surveys};
use crate::output::render::drift::{Closing, Written};
use crate::output::render::plain;
use crate::store::state::Recorded;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::units::Duration;

/// Each of Kafka's tools is a JVM of its own.
const TOOLS_AT_ONCE: usize = 6;

const AFTER_HELP: &str = "\
It is the only command that reaches a network, and does so through your own aws, gcloud and
Kafka's tools, which it asks only to read. As an exported script does, it takes:
  KAFKA_BIN         the folder of Kafka's tools, if they are not on the PATH
  KAFKA_PROPERTIES  a file for their --command-config
  BOOTSTRAP_<NAME>  the servers of cluster.<name>, in place of those recorded or looked up

Examples:
  brokerplan refresh
  brokerplan refresh --dry-run --detailed-exitcode --format markdown
  brokerplan refresh --metrics 14d --auto-approve
  brokerplan refresh --print > read.sh";

/// Read what really exists with your own tools, show the drift, ask, and record it
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct Refresh {
    /// Don't ask
    #[arg(long)]
    auto_approve: bool,
    /// Show the drift, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Refresh only this resource, block or module; a cluster brings its topics
    #[arg(long, value_name = "ADDRESS")]
    only: Vec<String>,
    /// How long each tool may take
    #[arg(long, value_name = "DURATION", default_value = "2m")]
    timeout: Duration,
    /// Run nothing, and print a script that saves the answers in a folder, for `import`
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["auto_approve", "detailed_exitcode", "format", "metrics"])]
    print: Option<Option<String>>,
    #[command(flatten)]
    metrics: Metrics,
    #[command(flatten)]
    usage: UsageTarget,
    #[command(flatten)]
    configuration: Configuration,
    #[command(flatten)]
    locking: Locking,
    #[command(flatten)]
    pub output: DriftOutput,
}

impl Refresh {
    pub fn run(&self, context: &Context) -> Outcome {
        if let Some(folder) = &self.print {
            let surveys = self.surveys(context, &context.state_file().read()?)?;
            context.console.out(&refresh::script::print(&surveys, folder.as_deref()))?;
            self.output.reporter(context).findings(&surveys.notes);
            return Ok(Exit::Success);
        }
        if self.dry_run {
            let recorded = context.state_file().read()?;
            let (estate, report, _) = self.find_drift(context, &recorded)?;
            self.output.show(context, &report, [&recorded.estate, &estate], Closing::DryRun)?;
            return Ok(self.output.exit(&report));
        }
        let state = context.state_file().lock(self.locking.timeout())?;
        let (estate, report, measured) = self.find_drift(context, &state.recorded)?;
        self.record(context, &state, &estate, &report, &measured)?;
        Ok(self.output.exit(&report))
    }

    fn surveys(&self, context: &Context, recorded: &Recorded) -> Result<Surveys, Diagnostic> {
        if recorded.bytes.is_none() {
            let message = format!("there is no {} to refresh", context.state.display());
            return Err(Diagnostic::error(Code::InvalidInput, message).help("`apply` or `import` writes the first"));
        }
        let only = Selection(self.only.iter().map(|text| Address::typed("cluster", text)).collect());
        Surveys::check_selection(&recorded.estate, &only)?;
        Ok(Surveys::of(&recorded.estate, only))
    }

    fn find_drift(&self, context: &Context, recorded: &Recorded) -> Outcome<(Estate, Report, Measured<'_>)> {
        let surveys = self.surveys(context, recorded)?;
        let declared = drift::declared(&self.configuration).unwrap_or_default();
        let Conclusions { batches, notes, account } = self.ask_the_tools(context, &surveys)?;
        let request =
            Request { batches: &batches, declared: &declared, generates: false, is_complete: true, notes: &notes };
        let (estate, mut report) = import(&recorded.estate, &request).map_err(Failure)?;
        // Nothing that a refresh adds needs a block, and the rest is a matter for `plan`.
        report.without_block.clear();

        let Fetched { exports, notes, cluster } =
            self.metrics.fetch(&estate, &surveys.only, account.as_deref(), self.limits(), &context.console)?;
        report.diagnostics.extend(notes);
        let known = Known::new(&estate, &declared, cluster.as_ref()).chosen_with("--only");
        let measured = self.usage.measure(context, exports, &known, &mut report)?;
        Ok((estate, report, measured))
    }

    fn limits(&self) -> Limits {
        Limits { at_once: TOOLS_AT_ONCE, timeout: std::time::Duration::from_micros(self.timeout.in_micros()) }
    }

    fn ask_the_tools(&self, context: &Context, surveys: &Surveys) -> Outcome<Conclusions> {
        let variables = std::env::vars_os();
        let variables = variables.filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let environment = Environment(variables.collect());
        let has_kafka = tools::is_installed(&environment.kafka_topics());
        let limits = self.limits();

        context.console.err("Reading what exists. This changes nothing there.\n");
        let answers = Inquiry { surveys, environment: &environment, has_kafka }.answers(|round| {
            tools::run_all(&round.calls, limits, |index, ending| {
                let mark = if matches!(ending, Ending::Printed(_)) { "" } else { ", which gave no answer" };
                context.console.err(&format!("  asked about {}{mark}\n", plain(&round.labels[index])));
            })
        });
        Ok(refresh::conclude(surveys, answers.map_err(Failure)?)?)
    }

    fn record(
        &self,
        context: &Context,
        state: &Locked,
        estate: &Estate,
        report: &Report,
        measured: &Measured,
    ) -> Result<(), Diagnostic> {
        let estates = [&state.recorded.estate, estate];
        let written = Written {
            state: if *estate == state.recorded.estate { None } else { Some(&context.state) },
            usage: measured.changed_file(),
            blocks: &[],
        };
        if written.state.is_none() && written.usage.is_none() {
            return self.output.show(context, report, estates, Closing::Written(written));
        }
        if self.auto_approve {
            measured.save_after(|| state.save(estate))?;
            return self.output.show(context, report, estates, Closing::Written(written));
        }
        let reporter = self.output.reporter(context);
        if reporter.format != Format::Text {
            let error = Diagnostic::error(Code::NotApproved, "only the text format can ask for approval");
            return Err(error.help("add --auto-approve or --dry-run"));
        }
        self.output.show(context, report, estates, Closing::Undecided)?;
        ask_for_approval(context).map_err(|error| error.help("where nobody can answer, use --auto-approve"))?;
        measured.save_after(|| state.save(estate))?;
        reporter.say(&[String::new(), written.describe()])
    }
}
