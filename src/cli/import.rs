//! `brokerplan import`

use std::path::PathBuf;

use clap::Args;

use super::context::Context;
use super::drift::{DriftOutput, UsageTarget};
use super::options::Locking;
use super::outcome::Outcome;
use super::planning::Configuration;
use crate::ops::import;
use crate::output::render::drift::Closing;
use crate::vocabulary::address::Address;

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
    /// What a tool printed, or a folder of such files, with a folder in it for each cluster; - is the standard input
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
        let options = import::Options {
            paths: &self.files,
            cluster: self.cluster.as_ref().map(|name| Address::typed("cluster", name)),
            generate_config: self.generate_config.as_deref(),
            observes: self.observe,
            is_complete: self.complete,
            usage: self.usage.usage.as_deref(),
            assignments: &self.configuration.variables.0,
            access: self.locking.access(self.dry_run),
        };
        let intake = import::import(&context.workspace, &options)?;
        let closing = if self.dry_run { Closing::DryRun } else { Closing::Written(intake.written()) };
        self.output.show(context, &intake, closing)?;
        Ok(self.output.exit(&intake.report))
    }
}
