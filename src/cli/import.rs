//! `brokerplan import`

use std::path::PathBuf;

use clap::Args;

use super::options::{Locking, PlainOutput};
use super::planning::Configuration;
use super::{Context, Exit, Outcome};
use crate::address::Address;
use crate::diagnostic::{Code, Diagnostic};
use crate::import::{Request, import};
use crate::model::Estate;
use crate::workspace::{self, Disk};
use crate::{config, export, render};

const AFTER_HELP: &str = "\
It reads, told apart by content and in any order:
  gcloud managed-kafka clusters describe --full, clusters list, topics list
  aws kafka describe-cluster, describe-cluster-v2, list-clusters, list-nodes
  aws lambda list-event-source-mappings, get-event-source-mapping
  kafka-topics.sh --describe, kafka-log-dirs.sh --describe, kcat -L -J, reassignment JSON

Examples:
  brokerplan import cluster.json topics.json esms.json --generate-config main.hcl
  kafka-topics.sh --bootstrap-server HOST:9092 --describe | brokerplan import --cluster cluster.events -";

/// Record what exists, from the output of the clouds' and Kafka's own tools
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct Import {
    /// - is the standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The cluster that Kafka's tools were run against; needless if there is only one
    #[arg(long, value_name = "ADDRESS")]
    cluster: Option<String>,
    /// Write a block for each resource that has none, to a new file
    #[arg(long, value_name = "FILE")]
    generate_config: Option<PathBuf>,
    /// Say what would be recorded, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    configuration: Configuration,
    #[command(flatten)]
    locking: Locking,
    #[command(flatten)]
    pub output: PlainOutput,
}

impl Import {
    pub fn run(&self, context: &Context) -> Outcome {
        let files = self.files.iter().map(|path| workspace::read_input(path)).collect::<Result<Vec<_>, _>>()?;
        let locked = (!self.dry_run).then(|| context.state_file().lock(self.locking.patience())).transpose()?;
        let recorded =
            locked.as_ref().map_or_else(|| context.state_file().load(), |locked| Ok(locked.recorded.clone()))?;
        let declared = self.declared()?;
        let cluster = self.cluster.as_ref().map(|name| Address::typed("cluster", name));
        let nothing = Estate::default();
        let request = Request {
            files: &files,
            cluster: cluster.as_ref(),
            declared: declared.as_ref().unwrap_or(&nothing),
            generates: self.generate_config.is_some(),
        };
        let (estate, mut report) = import(&recorded, &request).map_err(super::Failure)?;
        if declared.is_none() {
            report.without_block.clear();
            let note = Diagnostic::note(
                Code::ImportNote,
                "the configuration has errors, so which resources lack a block was not checked",
            );
            report.diagnostics.push(note.help("`brokerplan validate` shows them"));
        }

        let blocks = self
            .generate_config
            .as_ref()
            .map(|path| (path, export::hcl::blocks(&estate, request.declared, &mut report.without_block)));
        let blocks = blocks.filter(|(_, text)| !text.is_empty());
        match (&locked, &blocks) {
            (Some(state), Some((path, text))) => {
                context.spare_the_state(path)?;
                workspace::write_new(path, text, || state.save(&estate))?;
            }
            (Some(state), None) => state.save(&estate)?,
            (None, _) => {}
        }
        let written = render::import::Written {
            state: (!self.dry_run).then_some(&context.state),
            blocks: blocks.map(|(path, _)| path.as_path()),
        };
        let reporter = self.output.reporter(context);
        reporter.result(&report, |look| render::import::text(&report, &estate, written, look))?;
        reporter.findings(&report.diagnostics);
        Ok(Exit::Success)
    }

    /// `None` if the configuration has errors. That stops only the writing of blocks, which might then be second ones.
    fn declared(&self) -> Outcome<Option<Estate>> {
        match config::has_configuration(&Disk).then(|| self.configuration.desired()) {
            None => Ok(Some(Estate::default())),
            Some(Ok(desired)) => Ok(Some(desired.estate)),
            Some(Err(failure)) if self.generate_config.is_some() => Err(failure),
            Some(Err(_)) => Ok(None),
        }
    }
}
