//! The engine against judges that share no code with it: a brute-force search, and the definitions themselves.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::test_runner::RngSeed;

use super::bound::load_bound;
use super::problem::{Problem, Row, Scope, Zones};
use super::traffic::balance_load;
use crate::capacity::load::Weight;
use crate::units::Rate;

type Set = Vec<u16>;

#[derive(Clone, Debug)]
struct Case {
    zones: Vec<u8>,
    /// For each topic, each partition's old replicas and the number that it needs.
    topics: Vec<Vec<(Set, usize)>>,
}

fn cases(most_brokers: usize, most_topics: usize, most_partitions: usize) -> impl Strategy<Value = Case> {
    prop::collection::vec(0..4_u8, 1..=most_brokers).prop_flat_map(move |zones| {
        let brokers: Set = (0..zones.len() as u16).collect();
        let old = subsequence(brokers, 0..=zones.len().min(4)).prop_shuffle();
        let topic = prop::collection::vec((old, 1..=zones.len().min(4)), 1..=most_partitions);
        prop::collection::vec(topic, 1..=most_topics).prop_map(move |topics| Case { zones: zones.clone(), topics })
    })
}

fn solve(case: &Case, scope: Scope) -> Problem {
    let mut problem = Problem::default();
    for topic in &case.topics {
        problem.add_topic(topic.iter().map(|(old, factor)| Row::new(old, *factor)));
    }
    problem.solve(&Zones::new(&case.zones), scope);
    problem
}

fn is_spread(zones: &[u8], set: &[u16]) -> bool {
    let held = |zone: u8| set.iter().filter(|&&broker| zones[broker as usize] == zone).count();
    let free = (0..zones.len() as u16).filter(|broker| !set.contains(broker));
    free.map(|broker| held(zones[broker as usize])).all(|least| zones.iter().all(|&zone| held(zone) < least + 2))
}

fn spread_sets(zones: &[u8], factor: usize) -> Vec<Set> {
    let subsets = (0..1_u32 << zones.len()).filter(|bits| bits.count_ones() as usize == factor);
    let sets = subsets.map(|bits| (0..zones.len() as u16).filter(|broker| bits >> broker & 1 == 1).collect::<Set>());
    sets.filter(|set| is_spread(zones, set)).collect()
}

fn strangers(set: &[u16], old: &[u16]) -> usize {
    set.iter().filter(|broker| !old.contains(broker)).count()
}

/// Tries every way for each row to take one of its options, and returns the least (sum of squares, changes).
fn brute_force(brokers: usize, rows: impl Iterator<Item = (Vec<Set>, Set)>) -> (usize, usize) {
    let mut cheapest = BTreeMap::from([(vec![0_usize; brokers], 0)]);
    for (options, old) in rows {
        let mut next: BTreeMap<Vec<usize>, usize> = BTreeMap::new();
        for ((loads, changes), option) in
            cheapest.iter().flat_map(|so_far| options.iter().map(move |set| (so_far, set)))
        {
            let mut loads = loads.clone();
            option.iter().for_each(|&broker| loads[broker as usize] += 1);
            let known = next.entry(loads).or_insert(usize::MAX);
            *known = (*known).min(changes + strangers(option, &old));
        }
        cheapest = next;
    }
    cheapest.into_iter().map(|(loads, changes)| (loads.iter().map(|load| load * load).sum(), changes)).min().unwrap()
}

fn counts(brokers: usize, rows: &[Row]) -> Vec<usize> {
    (0..brokers as u16).map(|broker| rows.iter().filter(|row| row.now.contains(&broker)).count()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn replicas_and_leaders_match_a_brute_force_search(case in cases(6, 3, 3)) {
        let (rows, brokers) = (solve(&case, Scope::Optimal).rows, case.zones.len());
        prop_assert!(rows.iter().all(|row| row.now.len() == row.factor && is_spread(&case.zones, &row.now)));

        let chosen = brute_force(brokers, rows.iter().map(|row| (vec![row.now.to_vec()], row.old.to_vec())));
        let best = brute_force(brokers, rows.iter().map(|row| (spread_sets(&case.zones, row.factor), row.old.to_vec())));
        prop_assert_eq!(chosen, best);

        let old_leader = |row: &Row| row.old.iter().copied().take(1).collect::<Set>();
        let chosen = brute_force(brokers, rows.iter().map(|row| (vec![vec![row.now[0]]], old_leader(row))));
        let any_replica = |row: &Row| row.now.iter().map(|&broker| vec![broker]).collect();
        prop_assert_eq!(chosen, brute_force(brokers, rows.iter().map(|row| (any_replica(row), old_leader(row)))));
    }

    #[test]
    fn an_optimal_layout_stays_as_it_is(case in cases(12, 5, 20)) {
        let first = solve(&case, Scope::Optimal);
        let rows = |topic: &std::ops::Range<usize>| first.rows[topic.clone()].iter().map(|row| (row.now.to_vec(), row.factor)).collect();
        let again = solve(&Case { zones: case.zones.clone(), topics: first.topics.iter().map(rows).collect() }, Scope::Optimal);
        prop_assert!(again.rows.iter().all(|row| row.now == row.old));
    }

    #[test]
    fn forced_placement_copies_only_what_is_missing(case in cases(12, 5, 20)) {
        for row in solve(&case, Scope::Forced).rows {
            prop_assert_eq!(row.now.len(), row.factor);
            prop_assert_eq!(strangers(&row.now, &row.old), row.factor.saturating_sub(row.old.len()));
            prop_assert!(row.old.len() != row.factor || row.now == row.old);
        }
    }

    #[test]
    fn topics_that_divide_evenly_end_even(
        (before, added) in (1..3_usize, 1..3_usize),
        topics in prop::collection::vec((1..3_usize, 1..4_usize), 2..8),
    ) {
        let (before, after) = (before * 3, (before + added) * 3);
        let zones = |count: usize| (0..count).map(|broker| (broker % 3) as u8).collect();
        let fresh = topics.iter().map(|&(size, factor)| vec![(Set::new(), factor); size * before * after / 3]).collect();
        let first = solve(&Case { zones: zones(before), topics: fresh }, Scope::Forced);
        let rows = |topic: &std::ops::Range<usize>| first.rows[topic.clone()].iter().map(|row| (row.now.to_vec(), row.factor)).collect();
        let grown = solve(&Case { zones: zones(after), topics: first.topics.iter().map(rows).collect() }, Scope::Optimal);
        for (problem, brokers) in [(&first, before), (&grown, after)] {
            for topic in &problem.topics {
                let counts = counts(brokers, &problem.rows[topic.clone()]);
                prop_assert_eq!(counts.iter().min(), counts.iter().max());
            }
        }
    }

    #[test]
    fn balancing_by_traffic_keeps_the_spread_and_never_ends_worse(case in cases(9, 3, 12), seed in 1..1_000_u64) {
        let (mut rows, zones) = (solve(&case, Scope::Spread).rows, Zones::new(&case.zones));
        let weight = |row: u64| Weight { replica: Rate::mb(seed * row % 17), leader: Rate::mb(seed * row % 11) };
        let weights: Vec<Weight> = (0..rows.len() as u64).map(weight).collect();
        let peak = |rows: &[Row]| {
            let borne = |broker: u16| rows.iter().zip(&weights).filter(move |(row, _)| row.now.contains(&broker))
                .map(move |(row, weight)| weight.replica.get() + u64::from(row.now[0] == broker) * weight.leader.get());
            (0..case.zones.len() as u16).map(|broker| borne(broker).sum::<u64>()).max().unwrap()
        };
        let start = peak(&rows);
        prop_assert_eq!(balance_load(&mut rows, &weights, &zones), (start, peak(&rows)));
        prop_assert!(load_bound(&rows, &weights, &zones) <= peak(&rows) && peak(&rows) <= start);
        prop_assert!(rows.iter().all(|row| row.now.len() == row.factor && is_spread(&case.zones, &row.now)));

        let settled = rows.clone();
        balance_load(&mut rows, &weights, &zones);
        prop_assert_eq!(rows, settled);
    }
}

#[test]
fn hundreds_of_brokers_end_within_one_replica() {
    let old = |partition: u16| (0..3).map(|zone| partition % 50 * 3 + zone).collect::<Set>();
    let topics = vec![(0..1_000).map(|partition| (old(partition), 3)).collect(); 2];
    let solved = solve(&Case { zones: (0..300).map(|broker| (broker % 3) as u8).collect(), topics }, Scope::Optimal);
    assert_eq!(counts(300, &solved.rows), [20; 300]);
    assert_eq!(solved.rows.iter().map(|row| strangers(&row.now, &row.old)).sum::<usize>(), 3_000);
}

#[test]
fn a_hot_partition_displaces_many_cool_ones() {
    // Two brokers are full of cool partitions, so neither a move nor a trade can part the hot ones.
    let homes = [0, 0].into_iter().chain([1; 10]).chain([2; 10]);
    let mut rows: Vec<Row> = homes.map(|broker| Row { now: [broker][..].into(), ..Row::new(&[broker], 1) }).collect();
    let weight = |row| Weight { replica: Rate::mb(if row < 2 { 100 } else { 19 }), leader: Rate::default() };
    let weights: Vec<Weight> = (0..rows.len()).map(weight).collect();
    assert_eq!(balance_load(&mut rows, &weights, &Zones::new([0, 1, 2])).1, Rate::mb(195).get());
}

#[test]
fn four_equal_loads_on_three_brokers_put_two_on_one() {
    let weights = [Weight { replica: Rate::mb(30), leader: Rate::default() }; 4];
    assert_eq!(load_bound(&vec![Row::new(&[0], 1); 4], &weights, &Zones::new([0, 1, 2])), Rate::mb(60).get());
}
