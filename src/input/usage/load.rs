//! The load of one topic or queue over time, for a replay.

use std::collections::BTreeSet;

use super::clusters::Known;
use super::figures::Gathered;
use super::series::{ClusterHint, Export, Quantity, Subject};
use super::timeline::Timeline;
use crate::model::{CloudName, ClusterName, Estate, Source};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::{examples, quoted};
use crate::vocabulary::units::Bytes;

pub struct Load {
    pub arrivals: Arrivals,
    /// If the export shows it.
    pub record_size: Option<Bytes>,
    /// What is wrong with the export, as sentences.
    pub flaws: Vec<String>,
}

pub enum Arrivals {
    Records(Timeline),
    Bytes(Timeline),
}

impl Load {
    /// Picks the series of what an ESM of `estate` reads.
    pub fn of(source: &Source, estate: &Estate, export: Export) -> Result<Self, Diagnostic> {
        let name = source.name().to_string();
        let hints = hints_of_source(source, estate, &export)?;
        let flaws = export.notes().into_iter().map(|note| format!("{}.", note.spelled_message())).collect();
        let (wanted, others): (Vec<_>, Vec<_>) = export.series.into_iter().partition(|series| match &series.subject {
            Subject::Topic { cluster, name: topic } => *topic == name && hints.contains(cluster),
            Subject::Queue(queue) => queue.name == name && matches!(source, Source::Queue(_)),
            Subject::Function(_) => false,
        });

        let series = Gathered::new(wanted);
        let records = series.records(None).map(Arrivals::Records);
        let Some(arrivals) = records.or_else(|| series.timeline(Quantity::BytesIn).map(Arrivals::Bytes)) else {
            let message = format!("{} has no series of what is written to {}", export.name, quoted(&name));
            let mut help = "export its records in or its bytes in, from the ESM's own cluster".to_owned();
            let names: BTreeSet<&str> = others.iter().map(|series| series.subject.name()).collect();
            if !names.is_empty() {
                help += &format!("; the file is about {}", examples(names, 5));
            }
            return Err(Diagnostic::error(Code::InvalidInput, message).help(help).in_file(&export.name));
        };
        Ok(Self { arrivals, record_size: series.traffic(None).record_size, flaws })
    }
}

/// The ways in which the export refers to the cluster that `source` is on.
fn hints_of_source(source: &Source, estate: &Estate, export: &Export) -> Result<BTreeSet<ClusterHint>, Diagnostic> {
    let Source::Kafka(kafka) = source else { return Ok(BTreeSet::new()) };
    let hints = export.cluster_hints();
    // A replay writes nothing, so one cluster's traffic may be tried on an ESM of another.
    if hints.len() == 1 {
        return Ok(hints);
    }
    let Some(own) = estate.clusters.get(&kafka.cluster).and_then(|cluster| ClusterName::of(&cluster.spec)) else {
        return Ok(BTreeSet::new());
    };
    let nothing = Estate::default();
    let clusters = Known::new(&nothing, estate, Some(&kafka.cluster)).resolve(hints, &export.name)?;
    Ok(clusters.into_iter().filter(|(_, cluster)| cluster.may_be(&own)).map(|(hint, _)| hint).collect())
}
