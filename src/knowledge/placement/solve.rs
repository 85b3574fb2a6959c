//! Placement by count, in three steps: make each partition valid, even out the replicas, and even out the leaders.

use super::dealing::{can_be_dealt, deal};
use super::leaders::LeaderChoice;
use super::problem::{Problem, Scope};
use super::repair::repair;
use super::replicas::ReplicaChoice;
use super::topic_balance::balance_brokers_and_topics;
use super::zones::Zones;

/// Fills in the new replicas of every partition.
pub fn solve(problem: &mut Problem, zones: &Zones, scope: Scope) {
    let free_swaps_only = scope != Scope::Optimal;
    if can_be_dealt(problem, zones) {
        deal(problem, zones);
        return balance_leaders(problem, &vec![true; problem.partitions.len()], zones, free_swaps_only);
    }
    let movable = repair(problem, zones, scope);
    if !movable.contains(&true) {
        return;
    }
    let mut replicas = ReplicaChoice { partitions: &mut problem.partitions, movable: &movable, zones, free_swaps_only };
    balance_brokers_and_topics(&mut replicas, &problem.topics);
    balance_leaders(problem, &movable, zones, free_swaps_only);
}

/// Chooses each partition's leader from its new replicas, and puts the followers in order.
pub fn balance_leaders(problem: &mut Problem, movable: &[bool], zones: &Zones, free_swaps_only: bool) {
    let mut leaders = LeaderChoice::new(&mut problem.partitions, movable, zones, free_swaps_only);
    balance_brokers_and_topics(&mut leaders, &problem.topics);

    for partition in &mut problem.partitions {
        if !partition.fixed {
            partition.sort_followers();
        }
    }
}
