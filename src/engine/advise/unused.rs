//! Finds the topics that nobody writes or reads, and those that are written but never read.
//!
//! Only measurements can show that. A declared figure is a forecast, and a topic with no figures may be busy.

use super::report::{Choice, ChoiceKind};
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::knowledge::capacity::retention::{Cleanup, RetentionPolicy};
use crate::knowledge::capacity::traffic::mean_produce;
use crate::knowledge::pricing::{Footprint, Prices};
use crate::model::{Cluster, Index, MeasuredTraffic, Topic, Usage};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Caveats;
use crate::vocabulary::diagnostic::estimates::{about_size, about_time};
use crate::vocabulary::phrases::counted;

pub fn choices(index: &Index, usage: &Usage, prices: Prices, caveats: &mut Caveats) -> Vec<Choice> {
    let read_by_mappings: foldhash::HashSet<&Address> = index
        .estate
        .esms
        .values()
        .filter(|esm| esm.spec.enabled)
        .filter_map(|esm| Some(index.topic_of(&esm.spec)?.0))
        .collect();
    let mut choices = Vec::new();
    let mut unmeasured = Vec::new();
    for (cluster_address, cluster) in &index.estate.clusters {
        let measured = |topic: &Topic| usage.topic(&cluster.spec, &topic.spec.name).filter(|it| !it.is_partial());
        let topics = index.topics_on(cluster_address);
        if topics.iter().all(|(_, topic)| measured(topic).is_none()) {
            continue;
        }
        for &(address, topic) in topics {
            if read_by_mappings.contains(address) || is_quiet_by_design(topic, cluster) {
                continue;
            }
            let placed = PlacedTopic::of(index, address, topic);
            match measured(topic) {
                Some(measured) => choices.extend(choice(address, placed, cluster, measured, prices)),
                None if placed.traffic.is_none() => unmeasured.push(address),
                None => {}
            }
        }
    }
    let what = "Whether anybody uses a topic that has no metrics; CloudWatch drops those of one that is silent";
    caveats.not_checked.add(what, unmeasured);
    choices
}

/// A compacted topic is a table, which may be read only when its program starts.
fn is_quiet_by_design(topic: &Topic, cluster: &Cluster) -> bool {
    let is_internal = topic.spec.name.known().is_none_or(|name| name.starts_with('_'));
    is_internal || RetentionPolicy::of(&topic.spec, &cluster.spec).is_none_or(|it| it.cleanup != Cleanup::Delete)
}

fn choice(
    address: &Address,
    topic: PlacedTopic,
    cluster: &Cluster,
    measured: &MeasuredTraffic,
    prices: Prices,
) -> Option<Choice> {
    let is_written = measured.produce?.peak.get() > 0;
    let is_read = measured.consume.map(|consume| consume.peak.get() > 0);
    let traffic = topic.traffic?;
    let (kind, fact) = match (is_written, is_read) {
        (_, Some(true)) | (true, None) => return None,
        // Its block says that traffic is to come.
        (false, _) if traffic.produce.get() > 0 => return None,
        (false, Some(false)) => (ChoiceKind::IdleTopic, "Not written or read".to_owned()),
        (false, None) => (ChoiceKind::IdleTopic, "Not written".to_owned()),
        (true, Some(false)) => {
            (ChoiceKind::UnreadTopic, format!("Written at ~{}, but not read", mean_produce(traffic).rounded()))
        }
    };
    let period = match measured.period {
        Some(period) => format!(" in {}", about_time((period.to.as_second() - period.from.as_second()) as f64)),
        None => String::new(),
    };
    let doubt = if is_read.is_none() { "; reads weren't measured" } else { "" };
    let footprint = Footprint::of(topic, cluster, prices);
    let data = if footprint.bytes == 0 { String::new() } else { format!(" and {}", about_size(footprint.bytes)) };
    Some(Choice {
        kind,
        addresses: vec![address.clone()],
        monthly_saving: footprint.monthly,
        reason: format!("{fact}{period}{doubt}. It has {}{data}.", counted(footprint.replicas, "replica")),
    })
}
