//! The metrics of MSK clusters, queues and functions, from CloudWatch.

use super::runner::{Runner, call};
use super::targets::Targets;
use crate::input::usage::Export;
use crate::input::usage::queries::Window;
use crate::input::usage::queries::cloudwatch::{self, Metric, Wanted};
use crate::model::{ClusterName, Estate, RegionalName};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};

/// Gives an export for each region.
pub fn fetch(
    estate: &Estate,
    targets: &Targets,
    window: Window,
    runner: Runner,
    notes: &mut Vec<Diagnostic>,
) -> Result<Vec<Export>, Diagnostic> {
    let mut wanted = Wanted::new();
    for (address, cluster) in targets.ours() {
        let ClusterName::Msk(cluster) = cluster else { continue };
        let mut metrics = metrics_of_topics(address, cluster, runner)?;
        if metrics.is_empty() {
            let note =
                Diagnostic::note(Code::ImportNote, format!("CloudWatch has no metrics for the topics of {address}"));
            notes.push(note.help("a topic has none until it has traffic; or use --prometheus URL"));
        }
        if !cloudwatch::listing_covers(window) {
            let brokers = estate.clusters.get(address).into_iter().flat_map(|recorded| &recorded.fleet.brokers);
            let brokers: Vec<String> = brokers.map(|broker| broker.id.to_string()).collect();
            let topics = estate.topics.values().filter(|topic| topic.spec.cluster == *address);
            let topics = topics.filter_map(|topic| topic.spec.name.known());
            metrics = Metric::of_every_pair(&cluster.name, &metrics, brokers.iter().map(String::as_str), topics);
        }
        wanted.entry(cluster.region.clone()).or_default().extend(metrics);
    }
    for queue in &targets.queues {
        wanted.entry(queue.region.clone()).or_default().extend(Metric::of_queue(&queue.name));
    }
    for function in &targets.functions {
        wanted.entry(function.region.clone()).or_default().extend(Metric::of_function(&function.name));
    }

    let mut exports = Vec::new();
    for (region, metrics) in &wanted {
        let region = region.as_deref();
        let all = cloudwatch::get_metric_data(metrics, region, window);
        let calls: Vec<_> = all.into_iter().map(|arguments| call("aws", arguments)).collect();
        let doing = format!("asking CloudWatch in {}", region.unwrap_or("the default region"));
        let mut export = cloudwatch::empty_export(region);
        // An answer is many times the size of its samples, so only a few are held at once.
        for some in calls.chunks(runner.limits.at_once.max(1)) {
            for answer in runner.run(some, &doing)? {
                cloudwatch::read_data(&answer, region, window, &mut export)?;
            }
        }
        exports.push(export);
    }
    Ok(exports)
}

fn metrics_of_topics(address: &Address, cluster: &RegionalName, runner: Runner) -> Result<Vec<Metric>, Diagnostic> {
    let calls =
        cloudwatch::list_metrics(&cluster.name, cluster.region.as_deref()).map(|arguments| call("aws", arguments));
    let mut metrics = Vec::new();
    for listing in runner.run(&calls, &format!("listing the metrics of {address}"))? {
        metrics.extend(cloudwatch::read_listing(&listing)?);
    }
    Ok(metrics)
}
