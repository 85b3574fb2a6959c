//! Decides when partitions move.
//!
//! Replicas that must move always do. What else moves depends on the cluster's `rebalance`:
//!
//! - `none`: nothing.
//! - `auto`: everything is rebalanced when the brokers change.
//! - `manual`: the same, and also when a partition is not spread over the zones, or the brokers are more uneven than
//!   `rebalance_tolerance` allows.
//!
//! Only `manual` chooses where new partitions go. Otherwise Kafka does, and `by_kafka` estimates its choice.
//!
//! Under `manual`, `balance_by = "traffic"` balances the topics that declare traffic by load, and `balance_by = "disk"`
//! those with imported sizes by bytes. The other topics are balanced by count, apart from them.

use std::iter::repeat;

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::assignment::{Assignment, replicas_per_broker};
use super::cause::Cause;
use super::disk::{ByteCount, Moves, balance_bytes, bytes_per_broker};
use super::problem::{Problem, Scope};
use super::request::{PlacementRequest, TopicToPlace};
use super::solve::{balance_leaders, solve};
use super::traffic::balance_load;
use super::zones::Zones;
use crate::knowledge::capacity::load::Weight;
use crate::model::{BalanceBy, Basis, Fleet, Layout, Rebalance, Topic, TopicSpec};

pub struct Placed {
    /// One for each topic that was given, in order. It is empty for a topic that can't be placed.
    pub layouts: Vec<Layout>,
    pub cause: Option<Cause>,
}

struct Solution {
    problem: Problem,
    cause: Option<Cause>,
}

pub fn place(request: &PlacementRequest) -> Placed {
    if request.fleet.is_empty() {
        let layouts = request.topics.iter().map(|topic| layout_without_brokers(topic.spec, topic.recorded)).collect();
        return Placed { layouts, cause: None };
    }
    let zones = zones_of(request.fleet);
    let balance_by = match request.spec.rebalance {
        Rebalance::Manual => request.spec.balance_by,
        Rebalance::Auto | Rebalance::None => BalanceBy::Count,
    };
    let mut topics_by_count = Vec::new();
    let mut topics_by_weight = Vec::new();
    for (topic, &TopicToPlace { traffic, recorded, .. }) in request.topics.iter().enumerate() {
        let has_weight = match balance_by {
            BalanceBy::Count => false,
            BalanceBy::Traffic => traffic.is_some(),
            BalanceBy::Disk => imported_sizes(recorded).any(|size| size > 0),
        };
        if has_weight {
            topics_by_weight.push(topic);
        } else {
            topics_by_count.push(topic);
        }
    }

    let by_count = place_by_count(request, &topics_by_count, &zones);
    let by_weight = match balance_by {
        BalanceBy::Count => Solution { problem: Problem::default(), cause: None },
        BalanceBy::Traffic => place_by_traffic(request, &topics_by_weight, &zones),
        BalanceBy::Disk => place_by_disk(request, &topics_by_weight, &zones),
    };
    let cause = by_count.cause.or(by_weight.cause);
    let mut layouts = vec![Layout::new(); request.topics.len()];
    for (topics, solved) in [(topics_by_count, by_count.problem), (topics_by_weight, by_weight.problem)] {
        for (topic, range) in topics.into_iter().zip(solved.topics) {
            layouts[topic] = request.layout(topic, &solved.partitions[range], cause);
        }
    }
    Placed { layouts, cause }
}

/// Brokers without a rack are no zone of their own. They count with the smallest zone, which they relieve the most.
fn zones_of(fleet: &Fleet) -> Zones {
    let smallest = fleet.zone_members().into_iter().min_by_key(|(_, members)| members.len()).map(|(zone, _)| zone);
    Zones::new(fleet.brokers.iter().map(|broker| if broker.has_rack() { Some(broker.zone.as_str()) } else { smallest }))
}

/// Nothing can be placed on unknown brokers. An imported layout is kept while the topic's partition count and
/// replication factor stay the same.
fn layout_without_brokers(spec: &TopicSpec, recorded: Option<&Topic>) -> Layout {
    if let Some(recorded) = recorded
        && recorded.spec.shape() == spec.shape()
        && recorded.layout.iter().all(|partition| partition.known == Basis::Imported)
    {
        return recorded.layout.clone();
    }
    Layout::new()
}

fn place_by_count(request: &PlacementRequest, topics: &[usize], zones: &Zones) -> Solution {
    let problem = request.problem(topics, zones);
    let rebalance = request.spec.rebalance;
    if rebalance != Rebalance::None && request.brokers_changed() && !problem.partitions.is_empty() {
        return Solution { problem: solved(problem, zones, Scope::Optimal), cause: Some(Cause::BrokersChanged) };
    }
    let nothing_can_move = problem.partitions.iter().all(|partition| partition.fixed || partition.is_new_partition());
    if rebalance != Rebalance::Manual || nothing_can_move {
        return Solution { problem: solved(problem, zones, Scope::Forced), cause: None };
    }
    rebalance_if_needed(problem, zones, request.spec.rebalance_tolerance)
}

/// Judges the layout that has only the forced moves. That is what would be recorded without a rebalance, so the next
/// plan comes to the same decision.
fn rebalance_if_needed(problem: Problem, zones: &Zones, tolerance: Decimal) -> Solution {
    let forced = solved(problem.clone(), zones, Scope::Forced);
    if forced.partitions.iter().any(|partition| !partition.fixed && !zones.is_spread(&partition.new)) {
        return Solution { problem: solved(problem, zones, Scope::Optimal), cause: Some(Cause::ZoneSpread) };
    }
    let counts = sorted_replica_counts(&forced, zones);
    let is_even = counts[counts.len() - 1] <= counts[0] + 1;
    if is_even && !tolerance.is_zero() {
        return Solution { problem: forced, cause: None };
    }

    let optimal = solved(problem, zones, Scope::Optimal);
    if !tolerance.is_zero() && is_within_tolerance(&counts, &sorted_replica_counts(&optimal, zones), tolerance) {
        return Solution { problem: forced, cause: None };
    }
    let mut pairs = optimal.partitions.iter().zip(&forced.partitions);
    let moves_more = pairs.any(|(optimal, forced)| !optimal.is_new_partition() && optimal.new != forced.new);
    Solution { problem: optimal, cause: moves_more.then_some(Cause::Imbalance) }
}

/// A broker may always be off by one replica.
fn is_within_tolerance(counts: &[u32], optimal_counts: &[u32], tolerance: Decimal) -> bool {
    counts.iter().zip(optimal_counts).all(|(&count, &optimal)| {
        let difference = count.abs_diff(optimal);
        difference <= 1 || Decimal::from(difference) <= percent_of(tolerance, optimal.into())
    })
}

fn place_by_traffic(request: &PlacementRequest, topics: &[usize], zones: &Zones) -> Solution {
    let problem = request.problem(topics, zones);
    let repairs_spread = needs_spreading(&problem, zones);
    let mut problem = solved(problem, zones, Scope::Spread);
    let mut weights = Vec::new();
    for (&topic, range) in topics.iter().zip(&problem.topics) {
        let TopicToPlace { spec, traffic, .. } = request.topics[topic];
        weights.extend(Weight::of_partitions(spec, traffic).take(range.len()));
    }
    balance_new_partitions(&mut problem.partitions, &weights, zones);

    let mut rebalanced = problem.partitions.clone();
    let peak = balance_load(&mut rebalanced, &weights, zones);
    let least_gain = percent_of(request.spec.rebalance_tolerance, peak.before);
    if peak.after < peak.before && Decimal::from(peak.before - peak.after) >= least_gain {
        problem.partitions = rebalanced;
        return Solution { problem, cause: Some(Cause::Traffic) };
    }
    Solution { problem, cause: repairs_spread.then_some(Cause::ZoneSpread) }
}

/// A new partition has no data to copy, so it goes to the best brokers whatever the tolerance.
fn balance_new_partitions(partitions: &mut [Assignment], weights: &[Weight], zones: &Zones) {
    let mut balanced = partitions.to_vec();
    for partition in &mut balanced {
        if !partition.is_new_partition() {
            partition.fixed = true;
        }
    }
    balance_load(&mut balanced, weights, zones);
    for (partition, balanced) in partitions.iter_mut().zip(balanced) {
        partition.new = balanced.new;
    }
}

fn place_by_disk(request: &PlacementRequest, topics: &[usize], zones: &Zones) -> Solution {
    let problem = request.problem(topics, zones);
    let repairs_spread = needs_spreading(&problem, zones);
    let mut forced = solved(problem, zones, Scope::Spread);
    let mut sizes = Vec::new();
    for (&topic, range) in topics.iter().zip(&forced.topics) {
        let recorded = request.topics[topic].recorded;
        sizes.extend(imported_sizes(recorded).chain(repeat(0)).take(range.len()));
    }
    // A replica that has to be copied anyway goes to the best broker whatever the tolerance.
    balance_bytes(&mut forced.partitions, &sizes, zones, Moves::Free);
    let mut rebalanced = forced.clone();
    balance_bytes(&mut rebalanced.partitions, &sizes, zones, Moves::Any);

    let cause = if request.brokers_changed() && !sizes.is_empty() {
        Cause::BrokersChanged
    } else if bytes_differ(&forced, &rebalanced, &sizes, zones, request.spec.rebalance_tolerance) {
        Cause::Imbalance
    } else {
        let changed: Vec<bool> =
            forced.partitions.iter().map(|partition| !partition.fixed && partition.new != partition.old).collect();
        if changed.contains(&true) {
            balance_leaders(&mut forced, &changed, zones, true);
        }
        return Solution { problem: forced, cause: repairs_spread.then_some(Cause::ZoneSpread) };
    };
    // A change of leader copies nothing.
    let unpinned: Vec<bool> = rebalanced.partitions.iter().map(|partition| !partition.fixed).collect();
    balance_leaders(&mut rebalanced, &unpinned, zones, false);
    Solution { problem: rebalanced, cause: Some(cause) }
}

/// For each recorded partition. One that has no size counts as empty.
fn imported_sizes(recorded: Option<&Topic>) -> impl Iterator<Item = u64> {
    recorded.into_iter().flat_map(|topic| &topic.layout).map(|partition| partition.bytes.unwrap_or(0))
}

/// True if some broker's bytes are further from those in the `rebalanced` layout than the tolerance allows.
fn bytes_differ(present: &Problem, rebalanced: &Problem, sizes: &[u64], zones: &Zones, tolerance: Decimal) -> bool {
    let sorted_bytes = |problem: &Problem| -> Vec<ByteCount> {
        let mut bytes = bytes_per_broker(&problem.partitions, sizes, zones.broker_count());
        bytes.sort_unstable();
        bytes
    };
    let allowed = tolerance.to_f64().unwrap_or(0.0) / 100.0;
    let mut pairs = sorted_bytes(present).into_iter().zip(sorted_bytes(rebalanced));
    pairs.any(|(bytes, best)| bytes.abs_diff(best) as f64 > best as f64 * allowed)
}

/// True if a partition that could stay where it is has to move to be spread over the zones.
fn needs_spreading(problem: &Problem, zones: &Zones) -> bool {
    let could_stay = |partition: &&Assignment| !partition.fixed && partition.old.len() == partition.factor;
    problem.partitions.iter().filter(could_stay).any(|partition| !zones.is_spread(&partition.old))
}

fn solved(mut problem: Problem, zones: &Zones, scope: Scope) -> Problem {
    solve(&mut problem, zones, scope);
    problem
}

fn sorted_replica_counts(problem: &Problem, zones: &Zones) -> Vec<u32> {
    let mut counts = replicas_per_broker(&problem.partitions, zones.broker_count());
    counts.sort_unstable();
    counts
}

fn percent_of(percent: Decimal, whole: u64) -> Decimal {
    (percent / Decimal::ONE_HUNDRED).saturating_mul(whole.into())
}
