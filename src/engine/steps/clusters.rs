//! The steps for clusters. What adds capacity comes before the topics and the moves, and what takes it away, after.

use super::step::{ManualWork, MskUpdate, Operation, Phase, Step};
use super::target::{Life, Target, Targets};
use super::transition::{Transition, Untaken, transitions};
use crate::engine::consequences::Loss;
use crate::engine::plan::Planned;
use crate::model::{BrokerId, Cluster, Google, Kind, Msk, Rebalance, Service, Spec};
use crate::vocabulary::phrases::{examples, listed};

pub fn add_steps<'a>(steps: &mut Vec<Step<'a>>, planned: &'a Planned, targets: &Targets<'a>) {
    for transition in transitions(&planned.plan, Kind::Cluster, &planned.before.clusters, &planned.after.clusters) {
        let address = transition.address();
        if transition.deleted().is_some_and(|old| old.spec.kind().is_made_by_service())
            && let Some(target) = targets.before(&transition.old_address)
        {
            steps.push(delete(target).irreversible_if(transition.causes(Loss::ClusterDestroyed)));
        }
        let Some(target) = transition.new.and(targets.after(address)) else { continue };
        if target.is_created_by_script() {
            let operation = Operation::CreateCluster { target, replaces: transition.deleted() };
            let lacks_a_value = target.cluster.spec.has_withheld_text() || transition.sets_a_withheld_value();
            let step = Step::new(address, Phase::GrowClusters, format!("Create {address}"), operation);
            steps.push(step.lacking_a_value_if(lacks_a_value));
        } else if let Some((before, _)) = transition.updated() {
            let first = steps.len();
            update(steps, &transition, target, before);
            for step in &mut steps[first..] {
                step.lacks_a_value = transition.sets_a_withheld_value() || target.has_withheld_identity();
            }
        }
    }
}

fn delete(target: Target) -> Step {
    let is_in_the_way = matches!(target.life, Life::Ends { namesake: Some(_) });
    let phase = if is_in_the_way { Phase::ClearClusters } else { Phase::DeleteClusters };
    let summary = format!("Delete {}, with everything on it", target.address);
    Step::new(target.address, phase, summary, Operation::DeleteCluster { target })
        .lacking_a_value_if(target.has_withheld_identity())
}

fn update<'a>(
    steps: &mut Vec<Step<'a>>,
    transition: &Transition<'a, Cluster>,
    target: Target<'a>,
    before: &'a Cluster,
) {
    let address = target.address;
    let mut untaken = transition.untaken();
    match (&before.spec.service, &target.cluster.spec.service) {
        (Service::Google(old), Service::Google(new)) => {
            let has_loss = transition.causes(Loss::BrokersAdded) || transition.causes(Loss::DisksGrown);
            // Only more brokers or larger disks can't be undone, and those never wait for the end.
            for (phase, attributes) in google_updates(target, before, (old, new), &mut untaken) {
                let summary = format!("Update the {} of {address}", listed(&attributes, "and"));
                let step = Step::new(address, phase, summary, Operation::UpdateGoogle { target, attributes });
                steps.push(step.irreversible_if(has_loss && phase == Phase::GrowClusters));
            }
        }
        (Service::Msk(old), Service::Msk(new)) => {
            update_msk(steps, transition, target, before, (old, new), &mut untaken)
        }
        (Service::SelfManaged(_), Service::SelfManaged(_)) => update_own_brokers(steps, target, &mut untaken),
        (Service::External(_), Service::External(_)) => {}
        // The cluster changes owners. What its new block says of it is learned, not changed.
        _ if !target.cluster.spec.kind().is_made_by_service() => return,
        _ => {
            let summary =
                format!("Import {address}: its settings were not recorded while it was external, so none is set");
            steps.push(Step::unmade_change(address, summary));
            return;
        }
    }
    steps.extend(untaken.reasons(address).map(|summary| Step::unmade_change(address, summary)));
}

fn rebalances(cluster: &Cluster) -> bool {
    cluster.spec.rebalance == Rebalance::Auto
}

/// The attributes that each update sets. A smaller size waits until the end, and nothing else waits with it.
fn google_updates(
    target: Target,
    before: &Cluster,
    (old, new): (&Google, &Google),
    untaken: &mut Untaken,
) -> Vec<(Phase, Vec<&'static str>)> {
    let mut attributes = vec!["vcpu", "memory", "disk_per_broker", "subnets", "labels"];
    attributes.retain(|name| untaken.take(name));
    // Without a size, Google keeps the disks as they are.
    attributes.retain(|&name| name != "disk_per_broker" || new.disk_per_broker.is_some());
    // It is sent with each change of size, and does nothing by itself.
    untaken.take("allow_broker_downscale");
    if rebalances(before) != rebalances(target.cluster) {
        attributes.push("rebalance");
    }
    let shrinks = new.vcpu < old.vcpu || (new.vcpu == old.vcpu && new.memory < old.memory);
    let (last, first) = attributes.into_iter().partition(|&name| shrinks && matches!(name, "vcpu" | "memory"));
    let mut updates: Vec<(_, Vec<_>)> = vec![(Phase::GrowClusters, first), (Phase::ShrinkClusters, last)];
    updates.retain(|(_, attributes)| !attributes.is_empty());
    updates
}

fn update_msk<'a>(
    steps: &mut Vec<Step<'a>>,
    transition: &Transition<Cluster>,
    target: Target<'a>,
    before: &Cluster,
    (old, new): (&Msk, &'a Msk),
    untaken: &mut Untaken,
) {
    let mut growth = Vec::new();
    let mut shrinkage = Vec::new();
    let becomes_express = old.becomes_express(new) && untaken.take("instance_type");
    if becomes_express {
        let address = target.address;
        let summary = format!("Upgrade {address} to {} yourself: MSK does that in stages", new.instance_type);
        steps.push(Step::new(address, Phase::GrowClusters, summary, Operation::Manual(ManualWork::UpgradeToExpress)));
        // Express brokers have no volumes, so these go with the upgrade.
        for name in ["disk_per_broker", "provisioned_throughput", "tiered_storage"] {
            untaken.take(name);
        }
    }
    // Express starts with its rebalancing on.
    let has_rebalanced = becomes_express || rebalances(before);
    let switches_rebalancing = new.is_express() && has_rebalanced != rebalances(target.cluster);
    if switches_rebalancing {
        // Either way it comes first: the service moves partitions only if it is active, and ours only if it is paused.
        growth.push(MskUpdate::Rebalancing { is_active: rebalances(target.cluster) });
    }
    if let Some(version) = &new.kafka_version
        && untaken.take("kafka_version")
    {
        growth.push(MskUpdate::KafkaVersion(version));
    }
    let changes_type = untaken.take("instance_type");
    let type_shrinks = new.has_smaller_brokers_than(old);
    if changes_type && !type_shrinks {
        growth.push(MskUpdate::InstanceType(&new.instance_type));
    }
    if untaken.take("disk_per_broker") {
        growth.extend(new.disk_per_broker.map(MskUpdate::Disk));
    }
    if new.tiered_storage == Some(true) && untaken.take("tiered_storage") {
        growth.push(MskUpdate::TieredStorage);
    }
    if untaken.take("brokers") {
        if new.brokers > old.brokers {
            growth.push(MskUpdate::AddBrokers { total: new.brokers });
        }
        // MSK removes one broker from each zone at a time.
        let totals = (new.brokers..old.brokers).step_by(new.zone_count() as usize).rev();
        shrinkage.extend(totals.map(|total| MskUpdate::RemoveBrokers { total }));
    }
    if let Some(rate) = new.provisioned_throughput
        && untaken.take("provisioned_throughput")
    {
        let list = if Some(rate) < old.provisioned_throughput { &mut shrinkage } else { &mut growth };
        list.push(MskUpdate::ProvisionedThroughput(rate));
    }
    if changes_type && type_shrinks {
        shrinkage.push(MskUpdate::InstanceType(&new.instance_type));
    }
    for (phase, updates) in [(Phase::GrowClusters, growth), (Phase::ShrinkClusters, shrinkage)] {
        for update in updates {
            let is_irreversible = update.loss().is_some_and(|loss| transition.causes(loss));
            steps.push(msk_step(target, phase, update).irreversible_if(is_irreversible));
        }
    }
}

fn msk_step<'a>(target: Target<'a>, phase: Phase, update: MskUpdate<'a>) -> Step<'a> {
    let address = target.address;
    let summary = match update {
        MskUpdate::Rebalancing { is_active: true } => format!("Turn on the rebalancing of {address}"),
        MskUpdate::Rebalancing { is_active: false } => format!("Pause the rebalancing of {address}"),
        MskUpdate::KafkaVersion(version) => format!("Upgrade {address} to Kafka {version}"),
        MskUpdate::InstanceType(name) => format!("Change the brokers of {address} to {name}"),
        MskUpdate::Disk(size) => format!("Grow the disks of {address} to {} GiB", size.whole_gib()),
        MskUpdate::ProvisionedThroughput(rate) => format!("Provision {rate} for each disk of {address}"),
        MskUpdate::TieredStorage => format!("Turn on tiered storage for {address}"),
        MskUpdate::AddBrokers { total } => format!("Grow {address} to {total} brokers"),
        MskUpdate::RemoveBrokers { total } => format!("Shrink {address} to {total} brokers"),
    };
    Step::new(address, phase, summary, Operation::UpdateMsk { target, update })
}

fn update_own_brokers<'a>(steps: &mut Vec<Step<'a>>, target: Target<'a>, untaken: &mut Untaken) {
    let address = target.address;
    let arriving = target.arriving_brokers();
    let departing = target.departing_brokers();
    if !arriving.is_empty() || !departing.is_empty() {
        untaken.take("brokers");
    }
    if !departing.is_empty() {
        let summary = format!("Stop {} of {address} afterwards: no script stops your brokers", brokers(&departing));
        steps.push(Step::new(address, Phase::ShrinkClusters, summary, Operation::Manual(ManualWork::StopBrokers)));
    }
    if !arriving.is_empty() {
        let summary = format!("Start {} of {address} beforehand: no script starts your brokers", brokers(&arriving));
        let work = ManualWork::StartBrokers { on: target, brokers: arriving };
        steps.push(Step::new(address, Phase::StartBrokers, summary, Operation::Manual(work)));
    }
}

/// `broker 4`, or `brokers 4, 5, 6`.
pub fn brokers(ids: &[BrokerId]) -> String {
    format!("{} {}", if ids.len() == 1 { "broker" } else { "brokers" }, examples(ids, 12))
}
