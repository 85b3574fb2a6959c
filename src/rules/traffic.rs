//! Whether clusters, partitions and mappings keep up with the declared traffic. All of it is an estimate.

use std::collections::HashSet;

use super::review::{Review, Subject};
use crate::address::Address;
use crate::capacity::fleet;
use crate::capacity::load::{cluster_load, current_usage, usage, utilization};
use crate::capacity::pollers::{Bottleneck, Reader};
use crate::capacity::services::{google, lambda};
use crate::capacity::sizing::{Resize, Size, vcpu_for};
use crate::diagnostic::Code;
use crate::model::{BalanceBy, Cluster, ClusterSpec, Fleet, Google, Service, Topic, TopicSpec};
use crate::placement::{Site, place};
use crate::units::Rate;
use crate::words::{counted, grouped};

/// Each size that is tried takes a placement.
const MOST_TRIALS: usize = 12;

pub fn check(review: &mut Review) {
    let mut unsized_clusters = Vec::new();
    for subject @ (address, cluster) in &review.estate.clusters {
        let Some(load) = cluster_load(review.index.topics_on(address).iter().map(|(_, topic)| &topic.spec)) else {
            continue;
        };
        match Size::of(cluster) {
            Some(size) => check_cluster(review, subject, size, load),
            None => unsized_clusters.extend((!cluster.facts.is_empty()).then_some(address)),
        }
    }
    review.not_checked("Utilisation, since only Google publishes a sizing formula", unsized_clusters);

    let (mut polled, mut untimed) = (HashSet::new(), Vec::new());
    for (address, esm) in review.estate.esms.iter().filter(|(_, esm)| esm.spec.enabled) {
        let reader = Reader::new(review.index, &esm.spec);
        check_reader(review, (address, esm).into(), reader);
        polled.extend(reader.partitions.and(review.index.topic_of(&esm.spec)).map(|(topic, _)| topic));
        untimed.extend((reader.traffic.is_some() && esm.spec.duration.is_none()).then_some(address));
    }
    review.not_checked("Whether the function keeps up, without `duration`", untimed);
    for subject @ (address, _) in &review.estate.topics {
        check_partitions(review, subject, polled.contains(address));
    }
}

fn percent(fraction: f64) -> String {
    format!("{}%", grouped((fraction * 100.0).round()))
}

fn is_overloaded(utilization: f64) -> bool {
    utilization * 100.0 > f64::from(google::OVERLOADED_PERCENT) + 1e-9
}

fn check_cluster(review: &mut Review, subject: (&Address, &Cluster), size: Size, load: Rate) {
    let topics = review.index.topics_on(subject.0);
    let busiest = current_usage(&subject.1.facts, topics).iter().map(|broker| broker.load).max().unwrap_or_default();
    let whole = utilization(load, size.vcpu.into());
    let worst = utilization(busiest, f64::from(size.vcpu) / f64::from(size.brokers));
    let message = match (is_overloaded(whole), is_overloaded(worst)) {
        (true, _) => {
            format!("a load of ~{} takes ~{} of the cluster's {} vCPU", load.rounded(), percent(whole), size.vcpu)
        }
        (false, true) => {
            format!("a load of ~{} takes ~{} of the busiest broker's vCPU", busiest.rounded(), percent(worst))
        }
        (false, false) => return,
    };
    let earlier = review.earlier_cluster(subject.0);
    let topics: Vec<_> = topics.iter().map(|(address, topic)| (&topic.spec, review.earlier_topic(address))).collect();
    let least = vcpu_for(load, google::TARGET_UTILIZATION_PERCENT).max(size.vcpu + 1);
    let resize = Resize::new(subject.1, earlier).filter(|_| review.past.is_some());
    let suggestion = resize
        .and_then(|resize| Some(resize.suggestion(relieving_size(resize, least, &subject.1.spec, earlier, &topics)?)));
    let help = if suggestion.is_some() {
        "Google advises 50%, and at most 80%"
    } else {
        "no size helps: rebalance, or spread the hottest partitions"
    };
    let finding = review
        .warning(subject, "vcpu", Code::ClusterOverloaded, message)
        .excess(whole.max(worst))
        .help(help)
        .suggest(suggestion);
    if !is_overloaded(whole) {
        finding.rests_on_count_of(subject);
    }
}

/// An accepted size of at least `vcpu` at which no broker is overloaded, found by placing the topics at each.
pub fn relieving_size(
    resize: Resize,
    mut vcpu: u32,
    spec: &ClusterSpec,
    earlier: Option<&Cluster>,
    topics: &[(&TopicSpec, Option<&Topic>)],
) -> Option<Size> {
    let no_brokers = Fleet::default();
    let earlier = earlier.map_or(&no_brokers, |earlier| &earlier.facts);
    for _ in 0..MOST_TRIALS {
        let size = resize.sizes_from(vcpu).next()?;
        let spec = ClusterSpec {
            service: Service::Google(Google { vcpu: size.vcpu, ..resize.asked.clone() }),
            ..spec.clone()
        };
        let fleet = fleet::evolve(&spec, earlier);
        let layouts = place(&Site { spec: &spec, earlier, fleet: &fleet, topics: topics.to_vec() }).layouts;
        let placed = topics.iter().zip(&layouts).map(|((topic, _), layout)| (*topic, layout.as_slice()));
        let busiest = usage(&fleet, placed).iter().map(|broker| broker.load).max().unwrap_or_default();
        if !is_overloaded(utilization(busiest, f64::from(size.vcpu) / f64::from(size.brokers))) {
            return Some(size);
        }
        // Larger brokers would do it, or else the next number of them that is equal in each zone.
        let larger = vcpu_for(busiest.times(size.brokers.into()), google::OVERLOADED_PERCENT);
        let full = (size.brokers + 1).next_multiple_of(google::ZONES) * google::MAX_VCPU_PER_BROKER;
        vcpu = if larger <= size.brokers * google::MAX_VCPU_PER_BROKER {
            larger.max(size.vcpu + 1)
        } else {
            full + 1 - google::MAX_VCPU_PER_BROKER
        };
    }
    None
}

fn check_reader(review: &mut Review, subject: Subject, reader: Reader) {
    let (Some(traffic), Some(needed)) = (reader.traffic, reader.pollers_needed()) else { return };
    let capacity = reader.throughput(reader.most_pollers());
    if capacity >= traffic.produce {
        return;
    }
    let invocations = reader.invocations_for(traffic.produce).unwrap_or(0);
    let (setting, binds, fix) = match reader.bottleneck() {
        Bottleneck::Pollers => ("max_pollers", "pollers bind", format!("it needs ~{}", counted(needed, "poller"))),
        Bottleneck::Partitions => {
            ("topic", "partitions bind", format!("it needs ~{}", counted(needed.max(invocations), "partition")))
        }
        Bottleneck::Concurrency => (
            "reserved_concurrency",
            "concurrency binds",
            format!("it needs ~{}", counted(invocations, "concurrent invocation")),
        ),
        Bottleneck::BatchSize => {
            ("batch_size", "the batch size binds", "no number of pollers makes that many calls".to_owned())
        }
    };
    let batches = reader
        .sufficient_batch_size()
        .map(|size| format!(", or a `batch_size` of {size} at the same duration"))
        .unwrap_or_default();
    let message =
        format!("it reads at most ~{} of the {} produced: {binds}", capacity.rounded(), traffic.produce.rounded());
    let finding = review.warning(subject, setting, Code::EsmUnderprovisioned, message).help(fix + &batches);
    // It is the same finding whichever setting binds.
    finding.setting.clear();
    finding.excess((traffic.produce.get() - capacity.get()) as f64);
}

fn check_partitions(review: &mut Review, subject: (&Address, &Topic), is_polled: bool) {
    let spec = &subject.1.spec;
    let Some((traffic, partitions)) = spec.traffic.as_ref().zip(spec.partitions) else { return };
    let Some((partition, share)) = traffic.busiest(partitions) else { return };
    let setting = if traffic.hot_partitions.is_empty() { "partitions" } else { "hot_partitions" };

    let times_mean = share * f64::from(partitions);
    let cluster = review.estate.clusters.get(&spec.cluster);
    let is_by_count =
        cluster.is_some_and(|cluster| cluster.spec.balance_by == BalanceBy::Count && !cluster.facts.is_empty());
    if times_mean > 2.0 + 1e-9 && is_by_count {
        let message = format!(
            "partition {partition} takes {times_mean:.1} times its topic's mean, and brokers are balanced by count"
        );
        review
            .warning(subject, setting, Code::HotPartition, message)
            .excess(times_mean)
            .help("set `rebalance = \"manual\"` and `balance_by = \"traffic\"` on the cluster");
    }
    let rate = Rate::per_second((traffic.produce.get() as f64 * share).round() as u64);
    if is_polled && rate > lambda::KAFKA.carries {
        let message = format!(
            "partition {partition} takes ~{}, and the one poller that reads it carries {}",
            rate.rounded(),
            lambda::KAFKA.carries.rounded()
        );
        review
            .warning(subject, setting, Code::HotPartition, message)
            .detail("poller")
            .excess(rate.get() as f64)
            .help("add partitions, or choose keys that spread the records");
    }
}
