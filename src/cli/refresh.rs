//! `brokerplan refresh`

use clap::Args;

use super::apply::ask_for_approval;
use super::context::Context;
use super::drift::{DriftOutput, UsageTarget};
use super::options::Locking;
use super::outcome::{Exit, Outcome};
use super::planning::Configuration;
use super::reporter::Format;
use crate::input::import::Selection;
use crate::input::usage::queries::Lookback;
use crate::ops::Intake;
use crate::ops::refresh::{self, Metrics, Progress};
use crate::output::render;
use crate::output::render::drift::Closing;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::units::Duration;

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
    /// Also measure traffic and durations over this much of the past, such as 14d
    #[arg(long, value_name = "DURATION", value_parser = clap::value_parser!(Lookback))]
    metrics: Option<Lookback>,
    /// Take the topics' metrics from this Prometheus, in place of the clouds'
    #[arg(long, value_name = "URL", requires = "metrics")]
    prometheus: Option<String>,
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
        let only = Selection(self.only.iter().map(|text| Address::typed("cluster", text)).collect());
        if let Some(folder) = &self.print {
            let (script, notes) = refresh::as_script(&context.workspace, only, folder.as_deref())?;
            context.streams.out(&script)?;
            self.output.reporter(context).findings(&notes);
            return Ok(Exit::Success);
        }
        let options = refresh::Options {
            only,
            timeout: std::time::Duration::from_micros(self.timeout.in_micros()),
            metrics: self.metrics.map(|lookback| Metrics { lookback, prometheus: self.prometheus.as_deref() }),
            usage: self.usage.usage.as_deref(),
            assignments: &self.configuration.variables.0,
            access: self.locking.access(self.dry_run),
        };
        let intake = refresh::refresh(&context.workspace, options, &|progress| context.streams.err(&line(progress)))?;
        if self.dry_run {
            self.output.show(context, &intake, Closing::DryRun)?;
        } else {
            self.record(context, &intake)?;
        }
        Ok(self.output.exit(&intake.report))
    }

    fn record(&self, context: &Context, intake: &Intake) -> Result<(), Diagnostic> {
        let written = intake.written();
        if written.state.is_none() && written.usage.is_none() {
            return self.output.show(context, intake, Closing::Written(written));
        }
        if self.auto_approve {
            intake.save()?;
            return self.output.show(context, intake, Closing::Written(written));
        }
        let reporter = self.output.reporter(context);
        if reporter.format != Format::Text {
            let error = Diagnostic::error(Code::NotApproved, "only the text format can ask for approval");
            return Err(error.help("add --auto-approve or --dry-run"));
        }
        self.output.show(context, intake, Closing::Undecided)?;
        ask_for_approval(context).map_err(|error| error.help("where nobody can answer, use --auto-approve"))?;
        intake.save()?;
        reporter.say(&[String::new(), written.describe()])
    }
}

fn line(progress: Progress) -> String {
    match progress {
        Progress::Started => "Reading what exists. This changes nothing there.\n".to_owned(),
        Progress::Asked { about, has_answer } => {
            let mark = if has_answer { "" } else { ", which gave no answer" };
            format!("  asked about {}{mark}\n", render::plain(about))
        }
        Progress::Measuring(doing) => render::lines(&[format!("Metrics: {doing}")]),
    }
}
