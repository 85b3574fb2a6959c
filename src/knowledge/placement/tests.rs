//! Checks placement against a brute-force search and against the goals' definitions. Neither shares code with it.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::test_runner::RngSeed;

use super::assignment::Assignment;
use super::bound::load_bound;
use super::disk::{Moves, balance_bytes};
use super::problem::{Problem, Scope};
use super::solve::solve;
use super::traffic::{PeakLoad, balance_load};
use super::zones::Zones;
use crate::knowledge::capacity::load::Weight;
use crate::vocabulary::units::Rate;

type BrokerSet = Vec<u16>;

#[derive(Clone, Debug)]
struct Case {
    zones: Vec<u8>,
    /// For each topic, each partition's old replicas and the number that it needs.
    topics: Vec<Vec<(BrokerSet, usize)>>,
}

fn cases(most_brokers: usize, most_topics: usize, most_partitions: usize) -> impl Strategy<Value = Case> {
    prop::collection::vec(0..4_u8, 1..=most_brokers).prop_flat_map(move |zones| {
        let brokers: BrokerSet = (0..zones.len() as u16).collect();
        let old = subsequence(brokers, 0..=zones.len().min(4)).prop_shuffle();
        let topic = prop::collection::vec((old, 1..=zones.len().min(4)), 1..=most_partitions);
        prop::collection::vec(topic, 1..=most_topics).prop_map(move |topics| Case { zones: zones.clone(), topics })
    })
}

fn solved(case: &Case, scope: Scope) -> Problem {
    let mut problem = Problem::default();
    for topic in &case.topics {
        problem.add_topic(topic.iter().map(|(old, factor)| Assignment::unplaced(old, *factor)));
    }
    solve(&mut problem, &Zones::new(&case.zones), scope);
    problem
}

fn is_spread(zones: &[u8], set: &[u16]) -> bool {
    let held = |zone: u8| set.iter().filter(|&&broker| zones[broker as usize] == zone).count();
    let free = (0..zones.len() as u16).filter(|broker| !set.contains(broker));
    free.map(|broker| held(zones[broker as usize])).all(|least| zones.iter().all(|&zone| held(zone) < least + 2))
}

fn spread_sets(zones: &[u8], factor: usize) -> Vec<BrokerSet> {
    let subsets = (0..1_u32 << zones.len()).filter(|bits| bits.count_ones() as usize == factor);
    let sets =
        subsets.map(|bits| (0..zones.len() as u16).filter(|broker| bits >> broker & 1 == 1).collect::<BrokerSet>());
    sets.filter(|set| is_spread(zones, set)).collect()
}

fn added_brokers(set: &[u16], old: &[u16]) -> usize {
    set.iter().filter(|broker| !old.contains(broker)).count()
}

/// Tries every way for each partition to take one of its options, and returns the least (sum of squares, changes).
fn brute_force(brokers: usize, partitions: impl Iterator<Item = (Vec<BrokerSet>, BrokerSet)>) -> (usize, usize) {
    let mut cheapest = BTreeMap::from([(vec![0_usize; brokers], 0)]);
    for (options, old) in partitions {
        let mut next: BTreeMap<Vec<usize>, usize> = BTreeMap::new();
        for (loads, changes) in &cheapest {
            for option in &options {
                let mut loads = loads.clone();
                for &broker in option {
                    loads[broker as usize] += 1;
                }
                let known = next.entry(loads).or_insert(usize::MAX);
                *known = (*known).min(changes + added_brokers(option, &old));
            }
        }
        cheapest = next;
    }
    cheapest.into_iter().map(|(loads, changes)| (loads.iter().map(|load| load * load).sum(), changes)).min().unwrap()
}

fn counts(brokers: usize, partitions: &[Assignment]) -> Vec<usize> {
    (0..brokers as u16)
        .map(|broker| partitions.iter().filter(|partition| partition.new.contains(&broker)).count())
        .collect()
}

/// A solution, as the starting point of another case.
fn as_old_topics(solution: &Problem) -> Vec<Vec<(BrokerSet, usize)>> {
    let topics = solution.topics.iter().map(|range| &solution.partitions[range.clone()]);
    topics.map(|topic| topic.iter().map(|partition| (partition.new.to_vec(), partition.factor)).collect()).collect()
}

fn peak_load(partitions: &[Assignment], weights: &[Weight]) -> u64 {
    let mut loads: BTreeMap<u16, u64> = BTreeMap::new();
    for (partition, weight) in partitions.iter().zip(weights) {
        for &broker in &partition.new {
            *loads.entry(broker).or_default() += weight.replica.get();
        }
        *loads.entry(partition.new[0]).or_default() += weight.leader.get();
    }
    loads.into_values().max().unwrap()
}

fn in_place(replicas: &[u16]) -> Assignment {
    Assignment { new: replicas.into(), ..Assignment::unplaced(replicas, replicas.len()) }
}

fn bytes_copied(partitions: &[Assignment], sizes: &[u64]) -> u64 {
    partitions
        .iter()
        .zip(sizes)
        .map(|(partition, size)| added_brokers(&partition.new, &partition.old) as u64 * size)
        .sum()
}

fn bytes_held(brokers: usize, partitions: &[Assignment], sizes: &[u64]) -> Vec<u64> {
    let mut held = vec![0; brokers];
    for (partition, size) in partitions.iter().zip(sizes) {
        for &broker in &partition.new {
            held[usize::from(broker)] += size;
        }
    }
    held
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn replicas_and_leaders_match_a_brute_force_search(case in cases(6, 3, 3)) {
        let partitions = solved(&case, Scope::Optimal).partitions;
        let brokers = case.zones.len();
        prop_assert!(partitions.iter().all(|partition| partition.new.len() == partition.factor && is_spread(&case.zones, &partition.new)));

        let chosen = brute_force(brokers, partitions.iter().map(|partition| (vec![partition.new.to_vec()], partition.old.to_vec())));
        let best = brute_force(brokers, partitions.iter().map(|partition| (spread_sets(&case.zones, partition.factor), partition.old.to_vec())));
        prop_assert_eq!(chosen, best);

        let old_leader = |partition: &Assignment| partition.old.iter().copied().take(1).collect::<BrokerSet>();
        let chosen = brute_force(brokers, partitions.iter().map(|partition| (vec![vec![partition.new[0]]], old_leader(partition))));
        let any_replica = |partition: &Assignment| partition.new.iter().map(|&broker| vec![broker]).collect();
        prop_assert_eq!(chosen, brute_force(brokers, partitions.iter().map(|partition| (any_replica(partition), old_leader(partition)))));
    }

    #[test]
    fn an_optimal_layout_stays_as_it_is(case in cases(12, 5, 20)) {
        let first = solved(&case, Scope::Optimal);
        let again = solved(&Case { zones: case.zones.clone(), topics: as_old_topics(&first) }, Scope::Optimal);
        prop_assert!(again.partitions.iter().all(|partition| partition.new == partition.old));
    }

    #[test]
    fn forced_placement_copies_only_what_is_missing(case in cases(12, 5, 20)) {
        for partition in solved(&case, Scope::Forced).partitions {
            prop_assert_eq!(partition.new.len(), partition.factor);
            prop_assert_eq!(added_brokers(&partition.new, &partition.old), partition.factor.saturating_sub(partition.old.len()));
            prop_assert!(partition.old.len() != partition.factor || partition.new == partition.old);
        }
    }

    #[test]
    fn topics_that_divide_evenly_end_even(
        per_zone in 1..3_usize,
        added_per_zone in 1..3_usize,
        topics in prop::collection::vec((1..3_usize, 1..4_usize), 2..8),
    ) {
        let before = per_zone * 3;
        let after = (per_zone + added_per_zone) * 3;
        let zones = |count: usize| (0..count).map(|broker| (broker % 3) as u8).collect();
        let fresh = topics.iter().map(|&(size, factor)| vec![(BrokerSet::new(), factor); size * before * after / 3]).collect();
        let first = solved(&Case { zones: zones(before), topics: fresh }, Scope::Forced);
        let grown = solved(&Case { zones: zones(after), topics: as_old_topics(&first) }, Scope::Optimal);
        for (problem, brokers) in [(&first, before), (&grown, after)] {
            for topic in &problem.topics {
                let counts = counts(brokers, &problem.partitions[topic.clone()]);
                prop_assert_eq!(counts.iter().min(), counts.iter().max());
            }
        }
    }

    #[test]
    fn new_topics_with_a_replica_in_every_zone_are_even_in_each_zone(
        zone_sizes in prop::collection::vec(1..8_usize, 1..4),
        partition_counts in prop::collection::vec(1..30_usize, 1..12),
    ) {
        let zones: Vec<u8> = (0..).zip(&zone_sizes).flat_map(|(zone, &size)| vec![zone; size]).collect();
        let topics = partition_counts.iter().map(|&count| vec![(BrokerSet::new(), zone_sizes.len()); count]).collect();
        let solved = solved(&Case { zones: zones.clone(), topics }, Scope::Forced);
        prop_assert!(solved.partitions.iter().all(|partition| partition.new.len() == partition.factor && is_spread(&zones, &partition.new)));
        for range in solved.topics.iter().cloned().chain(std::iter::once(0..solved.partitions.len())) {
            let by_broker: Vec<(u8, usize)> = zones.iter().copied().zip(counts(zones.len(), &solved.partitions[range])).collect();
            for zone in by_broker.chunk_by(|a, b| a.0 == b.0) {
                prop_assert!(zone.iter().max().unwrap().1 <= zone.iter().min().unwrap().1 + 1, "{zone:?}");
            }
        }
    }

    #[test]
    fn balancing_by_traffic_keeps_the_spread_and_never_ends_worse(case in cases(9, 3, 12), seed in 1..1_000_u64) {
        let mut partitions = solved(&case, Scope::Spread).partitions;
        let zones = Zones::new(&case.zones);
        let weight = |partition: u64| Weight { replica: Rate::mb(seed * partition % 17), leader: Rate::mb(seed * partition % 11) };
        let weights: Vec<Weight> = (0..partitions.len() as u64).map(weight).collect();
        let before = peak_load(&partitions, &weights);
        let reported = balance_load(&mut partitions, &weights, &zones);
        let after = peak_load(&partitions, &weights);
        prop_assert_eq!(reported, PeakLoad { before, after });
        prop_assert!(load_bound(&partitions, &weights, &zones) <= after && after <= before);
        prop_assert!(partitions.iter().all(|partition| partition.new.len() == partition.factor && is_spread(&case.zones, &partition.new)));

        let settled = partitions.clone();
        balance_load(&mut partitions, &weights, &zones);
        prop_assert_eq!(partitions, settled);
    }

    #[test]
    fn balancing_by_disk_keeps_the_spread_and_then_stays_put(case in cases(9, 3, 12), seed in 1..1_000_u64) {
        let mut partitions = solved(&case, Scope::Spread).partitions;
        let zones = Zones::new(&case.zones);
        let sizes: Vec<u64> = (0..partitions.len() as u64).map(|partition| (seed * partition % 23).pow(3)).collect();
        let forced_copy = bytes_copied(&partitions, &sizes);
        balance_bytes(&mut partitions, &sizes, &zones, Moves::Free);
        prop_assert!(bytes_copied(&partitions, &sizes) <= forced_copy);

        balance_bytes(&mut partitions, &sizes, &zones, Moves::Any);
        prop_assert!(partitions.iter().all(|partition| partition.new.len() == partition.factor && is_spread(&case.zones, &partition.new)));
        let mut next: Vec<Assignment> = partitions.iter().map(|partition| in_place(&partition.new)).collect();
        balance_bytes(&mut next, &sizes, &zones, Moves::Any);
        prop_assert!(next.iter().all(|partition| partition.new == partition.old));
    }

    #[test]
    fn new_brokers_get_their_share_of_the_bytes_and_no_other_copy_is_made(
        added_per_zone in 1..4_usize,
        sizes in prop::collection::vec(1..1_000_u64, 200..300),
    ) {
        let brokers = 3 + 3 * added_per_zone;
        let mut partitions = vec![in_place(&[0, 1, 2]); sizes.len()];
        balance_bytes(&mut partitions, &sizes, &Zones::new((0..brokers).map(|broker| broker % 3)), Moves::Any);
        let held = bytes_held(brokers, &partitions, &sizes);
        let mean = held.iter().sum::<u64>() / brokers as u64;
        prop_assert!(held.iter().all(|&bytes| bytes.abs_diff(mean) * 50 <= mean), "{held:?}");
        prop_assert_eq!(bytes_copied(&partitions, &sizes), held[3..].iter().sum::<u64>());
        let counts = counts(brokers, &partitions);
        prop_assert!(counts.iter().all(|&count| count * brokers * 4 >= sizes.len() * 3), "{counts:?}");
    }
}

#[test]
fn hundreds_of_brokers_end_within_one_replica() {
    let old = |partition: u16| (0..3).map(|zone| partition % 50 * 3 + zone).collect::<BrokerSet>();
    let topics = vec![(0..1_000).map(|partition| (old(partition), 3)).collect(); 2];
    let solved = solved(&Case { zones: (0..300).map(|broker| (broker % 3) as u8).collect(), topics }, Scope::Optimal);
    assert_eq!(counts(300, &solved.partitions), [20; 300]);
    assert_eq!(
        solved.partitions.iter().map(|partition| added_brokers(&partition.new, &partition.old)).sum::<usize>(),
        3_000
    );
}

#[test]
fn many_zones_and_many_brokers_end_even_with_the_fewest_moves() {
    for zone_count in [1, 30, 210] {
        let zones = |brokers: usize| (0..brokers).map(|broker| (broker % zone_count) as u8).collect::<Vec<_>>();
        let first = solved(&Case { zones: zones(150), topics: vec![vec![(Vec::new(), 3); 350]; 3] }, Scope::Forced);
        assert_eq!(counts(150, &first.partitions), [21; 150]);
        let grown = solved(&Case { zones: zones(210), topics: as_old_topics(&first) }, Scope::Optimal).partitions;
        assert_eq!(counts(210, &grown), [15; 210]);
        assert_eq!(grown.iter().map(|partition| added_brokers(&partition.new, &partition.old)).sum::<usize>(), 60 * 15);
        let zone_of = |broker: &u16| usize::from(*broker) % zone_count;
        let zones_used = |partition: &Assignment| partition.new.iter().map(zone_of).collect::<BTreeSet<_>>().len();
        assert!(grown.iter().all(|partition| zones_used(partition) == zone_count.min(3)));
    }
}

#[test]
fn a_broker_shares_its_new_partitions_with_every_broker_of_the_other_zones() {
    for (topics, partitions) in [(1, 1_000), (1_000, 1), (333, 3), (100, 10), (2, 509)] {
        let topics = vec![vec![(BrokerSet::new(), 3); partitions]; topics];
        let solved = solved(&Case { zones: (0..30).map(|broker| broker % 3).collect(), topics }, Scope::Forced);
        for broker in 0..30 {
            let its_own: Vec<_> = solved.partitions.iter().filter(|it| it.new.contains(&broker)).cloned().collect();
            let shared = counts(30, &its_own);
            let of_others = (0..30).filter(|other| other % 3 != broker % 3).map(|other| shared[usize::from(other)]);
            // Each would have 10 of its 100 if they were perfectly spread.
            assert!(of_others.clone().all(|count| (1..=25).contains(&count)), "{broker}: {shared:?}");
        }
    }
}

#[test]
fn a_hot_partition_displaces_many_cool_ones() {
    // Two brokers are full of cool partitions, so neither a move nor an exchange can separate the hot ones.
    let brokers = [0, 0].into_iter().chain([1; 10]).chain([2; 10]);
    let mut partitions: Vec<Assignment> =
        brokers.map(|broker| Assignment { new: [broker][..].into(), ..Assignment::unplaced(&[broker], 1) }).collect();
    let weight =
        |partition| Weight { replica: Rate::mb(if partition < 2 { 100 } else { 19 }), leader: Rate::default() };
    let weights: Vec<Weight> = (0..partitions.len()).map(weight).collect();
    assert_eq!(balance_load(&mut partitions, &weights, &Zones::new([0, 1, 2])).after, Rate::mb(195).get());
}

#[test]
fn four_equal_loads_on_three_brokers_put_two_on_one() {
    let weights = [Weight { replica: Rate::mb(30), leader: Rate::default() }; 4];
    assert_eq!(
        load_bound(&vec![Assignment::unplaced(&[0], 1); 4], &weights, &Zones::new([0, 1, 2])),
        Rate::mb(60).get()
    );
}

#[test]
fn replicas_too_large_to_move_are_exchanged() {
    let sizes = [100, 100, 70, 70];
    let mut partitions = [0, 0, 1, 1].map(|broker| in_place(&[broker]));
    balance_bytes(&mut partitions, &sizes, &Zones::new([0, 0]), Moves::Any);
    assert_eq!(bytes_held(2, &partitions, &sizes), [170, 170]);
}

#[test]
fn a_broker_alone_in_its_zone_does_not_keep_the_others_uneven() {
    let sizes = [10; 12];
    let mut partitions = vec![in_place(&[0, 1, 2]); 12];
    balance_bytes(&mut partitions, &sizes, &Zones::new([0, 1, 2, 0, 1]), Moves::Any);
    assert_eq!(bytes_held(5, &partitions, &sizes), [60, 60, 120, 60, 60]);
}
