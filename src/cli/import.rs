//! `brokerplan import`

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;

use super::context::Context;
use super::drift::DriftOutput;
use super::generation::Destination;
use super::options::Locking;
use super::outcome::{Failure, Outcome};
use super::planning::Configuration;
use super::usage::{UsageTarget, take_metrics};
use crate::host::{self, Disk, Locked};
use crate::input::config;
use crate::input::import::{Batch, File, Report, Request, Selection, Subject, import};
use crate::input::usage::Known;
use crate::model::{Desired, Estate};
use crate::ops::refresh::{Conclusions, folder};
use crate::output::export::hcl::Generated;
use crate::output::render::drift::{Closing, Written};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};

const AFTER_HELP: &str = "\
It recognises these by their content, in any order:
  gcloud managed-kafka clusters describe --full, clusters list, topics list
  aws kafka describe-cluster, describe-cluster-v2, list-clusters, list-nodes
  aws kafka list-topics, describe-topic, and describe-topic-partitions after it in one file
  aws lambda list-event-source-mappings, get-event-source-mapping
  kafka-topics.sh --describe, kafka-configs.sh --describe --entity-type topics
  kafka-broker-api-versions.sh, kafka-log-dirs.sh --describe, kcat -L -J, reassignment JSON
  metrics from Prometheus, CloudWatch or Cloud Monitoring, and a CSV with `topic` and `produce`
  the folder that the script of `refresh --print` saves

Examples:
  brokerplan import cluster.json topics.json esms.json --generate-config main.hcl
  brokerplan import --observe their-esms.json
  kafka-topics.sh --bootstrap-server HOST:9092 --describe | brokerplan import --cluster events -";

/// Record what exists, from the output of the clouds' and Kafka's own tools
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct Import {
    /// What a tool printed, or a folder of such files; - is the standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The cluster that Kafka's tools or the metrics describe, if there are several
    #[arg(long, value_name = "ADDRESS")]
    cluster: Option<String>,
    /// Write a block for each resource that has none: to a new file, or to a folder (such as .) with a file for each cluster
    #[arg(long, value_name = "FILE|DIR/")]
    generate_config: Option<PathBuf>,
    /// Record what is new as someone else's: checks and costs include it, but no plan changes it
    #[arg(long, conflicts_with = "generate_config")]
    observe: bool,
    /// Take what the listings lack out of the state, for the clusters and regions that they cover
    #[arg(long)]
    complete: bool,
    /// Say what would be recorded, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    usage: UsageTarget,
    #[command(flatten)]
    configuration: Configuration,
    #[command(flatten)]
    locking: Locking,
    #[command(flatten)]
    pub output: DriftOutput,
}

impl Import {
    pub fn run(&self, context: &Context) -> Outcome {
        let Inputs { mut files, saved_folders } = Inputs::read(&self.files)?;
        let exports = take_metrics(&mut files)?;
        let locked = if self.dry_run { None } else { Some(context.state_file().lock(self.locking.timeout())?) };
        let recorded = match &locked {
            Some(locked) => locked.recorded.estate.clone(),
            None => context.state_file().load()?,
        };
        let declared = self.declared()?;
        let Conclusions { batches, notes, .. } = self.batches(files, saved_folders, &recorded)?;
        let nothing = Desired::default();
        let desired = declared.as_ref().unwrap_or(&nothing);
        let request = Request {
            batches: &batches,
            declared: &desired.estate,
            generates: self.generate_config.is_some(),
            is_complete: self.complete,
            notes: &notes,
        };
        let (estate, mut report) = import(&recorded, &request).map_err(Failure)?;
        if declared.is_none() {
            report.without_block.clear();
            let note = Diagnostic::note(
                Code::ImportNote,
                "the configuration has errors, so brokerplan couldn't check that each resource has a block",
            );
            report.diagnostics.push(note.help("`brokerplan validate` shows them"));
        }

        let cluster = self.cluster();
        let known = Known::new(&estate, request.declared, cluster.as_ref());
        let measured = self.usage.measure(context, exports, &known, &mut report)?;

        // These are forgotten, not destroyed, and a block for one would contradict its `removed`.
        report.without_block.retain(|address| !desired.removed.iter().any(|removed| removed.covers(address)));
        let blocks = self.generate(&estate, desired, &mut report)?;
        if let Some(state) = &locked {
            measured.save_after(|| save(context, state, &estate, blocks.as_ref()))?;
        }
        let block_files = blocks.map(|blocks| blocks.paths()).unwrap_or_default();
        let written = Written {
            state: if estate == recorded { None } else { Some(&context.state) },
            usage: measured.changed_file(),
            blocks: &block_files,
        };
        let closing = if self.dry_run { Closing::DryRun } else { Closing::Written(written) };
        self.output.show(context, &report, [&recorded, &estate], closing)?;
        Ok(self.output.exit(&report))
    }

    /// `None` if there is no block to write.
    fn generate(&self, estate: &Estate, desired: &Desired, report: &mut Report) -> Outcome<Option<Destination<'_>>> {
        let Some(path) = &self.generate_config else { return Ok(None) };
        let generated = Generated::new(estate, desired, &report.without_block);
        let destination = if generated.is_empty() { None } else { Some(Destination::new(path, &generated)?) };
        report.without_block = generated.without_block;
        report.diagnostics.extend(generated.notes);
        report.diagnostics.extend(destination.as_ref().and_then(Destination::note_if_unread));
        Ok(destination)
    }

    fn cluster(&self) -> Option<Address> {
        self.cluster.as_ref().map(|name| Address::typed("cluster", name))
    }

    fn batches(&self, files: Vec<File>, saved: Vec<SavedFolder>, recorded: &Estate) -> Outcome<Conclusions> {
        let mut all = Conclusions::default();
        for SavedFolder { name, files } in saved {
            let Conclusions { batches, notes, .. } = folder::read(&name, files, recorded)?;
            all.batches.extend(batches);
            all.notes.extend(notes);
        }
        if !files.is_empty() {
            let subject = Subject::Unstated { cluster: self.cluster() };
            all.batches.push(Batch { files, subject, observes: self.observe, only: Selection::default() });
        }
        Ok(all)
    }

    /// `None` if the configuration has errors. That stops only the writing of blocks, which might then be second ones.
    fn declared(&self) -> Outcome<Option<Desired>> {
        if !config::has_configuration(&Disk) {
            return Ok(Some(Desired::default()));
        }
        match crate::ops::configuration::desired(&self.configuration.variables.0) {
            Ok(declared) => Ok(Some(declared)),
            Err(failure) if self.generate_config.is_some() => Err(failure),
            Err(_) => Ok(None),
        }
    }
}

/// What the paths on the command line hold.
#[derive(Default)]
struct Inputs {
    files: Vec<File>,
    saved_folders: Vec<SavedFolder>,
}

/// One that the script of `refresh --print` wrote.
struct SavedFolder {
    name: String,
    files: BTreeMap<String, Vec<u8>>,
}

impl Inputs {
    fn read(paths: &[PathBuf]) -> Result<Self, Diagnostic> {
        let mut inputs = Self::default();
        for path in paths {
            let name = path.display().to_string();
            match host::read_folder(path)? {
                None => inputs.files.push(host::read_input(path)?),
                Some(files) if files.contains_key(folder::INDEX) => {
                    inputs.saved_folders.push(SavedFolder { name, files });
                }
                Some(files) if files.is_empty() => {
                    return Err(Diagnostic::error(Code::InvalidInput, format!("the folder {name} has no files")));
                }
                Some(files) => {
                    let named = files.into_iter().map(|(file, bytes)| (bytes, path.join(file).display().to_string()));
                    inputs.files.extend(named);
                }
            }
        }
        Ok(inputs)
    }
}

/// Writes the state and the blocks, or neither.
fn save(context: &Context, state: &Locked, estate: &Estate, blocks: Option<&Destination>) -> Result<(), Diagnostic> {
    match blocks {
        Some(blocks) => blocks.write(context, || state.save(estate)),
        None => state.save(estate),
    }
}
