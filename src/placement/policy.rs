//! When partitions move, and how the result is known.

use rust_decimal::Decimal;

use super::estate::is_valid_pin;
use super::problem::{Node, Nodes, Problem, Row, Scope, Zones};
use super::traffic::balance_load;
use crate::capacity::load::Weight;
use crate::model::{BalanceBy, Basis, BrokerId, ClusterSpec, Fleet, Layout, Partition, Rebalance, Topic, TopicSpec};
use crate::words::words;

words! {
    /// Why partitions move that nothing forces to.
    pub enum Cause {
        BrokersChanged = "brokers_changed",
        ZoneSpread = "zone_spread",
        Imbalance = "imbalance",
        Traffic = "traffic",
    }
}

/// A cluster and its topics, each with the topic that it continues.
pub struct Site<'a> {
    pub spec: &'a ClusterSpec,
    pub earlier: &'a Fleet,
    pub fleet: &'a Fleet,
    pub topics: Vec<(&'a TopicSpec, Option<&'a Topic>)>,
}

pub struct Placed {
    /// For each topic of the site. Empty for one that can't be placed.
    pub layouts: Vec<Layout>,
    pub cause: Option<Cause>,
}

pub fn place(site: &Site) -> Placed {
    if site.fleet.is_empty() {
        return Placed {
            layouts: site.topics.iter().map(|&(spec, earlier)| unplanned(spec, earlier)).collect(),
            cause: None,
        };
    }
    let zones = Zones::new(site.fleet.brokers.iter().map(|broker| &broker.zone));
    let by_traffic = site.spec.balance_by == BalanceBy::Traffic && site.spec.rebalance == Rebalance::Manual;
    let (weighed, counted): (Vec<usize>, Vec<usize>) =
        (0..site.topics.len()).partition(|&topic| by_traffic && site.topics[topic].0.traffic.is_some());

    let (counted_rows, count_cause) = site.by_count(site.problem(&counted), &zones);
    let (weighed_rows, load_cause) = site.by_traffic(&weighed, &zones);
    let cause = count_cause.or(load_cause);
    let mut layouts = vec![Layout::new(); site.topics.len()];
    for (topics, solved) in [(counted, counted_rows), (weighed, weighed_rows)] {
        for (topic, rows) in topics.into_iter().zip(solved.topics) {
            layouts[topic] = site.layout(topic, &solved.rows[rows], cause);
        }
    }
    Placed { layouts, cause }
}

/// Without brokers nothing is placed, and an imported layout holds for as long as the topic keeps its shape.
fn unplanned(spec: &TopicSpec, earlier: Option<&Topic>) -> Layout {
    let same = earlier.filter(|earlier| earlier.spec.shape() == spec.shape());
    let imported = same.filter(|earlier| earlier.facts.iter().all(|partition| partition.known == Basis::Imported));
    imported.map(|earlier| earlier.facts.clone()).unwrap_or_default()
}

impl Site<'_> {
    fn brokers_changed(&self) -> bool {
        !self.earlier.is_empty() && self.fleet.missing_from(self.earlier) + self.earlier.missing_from(self.fleet) > 0
    }

    fn nodes(&self, replicas: &[BrokerId]) -> Nodes {
        replicas.iter().filter_map(|&id| Some(self.fleet.position(id)? as Node)).collect()
    }

    fn problem(&self, topics: &[usize]) -> Problem {
        let mut problem = Problem::default();
        for &(spec, earlier) in topics.iter().map(|&topic| &self.topics[topic]) {
            let shape = spec.shape().filter(|shape| (1..=self.fleet.count()).contains(&shape.factor));
            let (partitions, factor) = shape.map_or((0, 0), |shape| (shape.partitions, shape.factor as usize));
            problem.add_topic((0..partitions).map(|partition| self.row(spec, earlier, partition, factor)));
        }
        problem
    }

    fn row(&self, spec: &TopicSpec, earlier: Option<&Topic>, partition: u32, factor: usize) -> Row {
        if let Some(pin) = spec.assignment.get(&partition).filter(|pin| is_valid_pin(pin, factor, self.fleet)) {
            return Row::pinned(&self.nodes(pin));
        }
        let Some((earlier, old)) = earlier
            .and_then(|topic| Some((topic, &topic.facts.get(partition as usize)?.replicas)))
            .filter(|(_, old)| !old.is_empty())
        else {
            return Row::new(&[], factor);
        };
        // An imported partition may have more or fewer replicas than its topic. Only a new factor changes that.
        let keeps_length = earlier.spec.replication_factor == spec.replication_factor;
        let factor = if keeps_length { old.len().clamp(1, self.fleet.brokers.len()) } else { factor };
        let old_leader = old.first().and_then(|&leader| Some(self.fleet.position(leader)? as Node));
        Row { old_leader, ..Row::new(&self.nodes(old), factor) }
    }

    fn by_count(&self, problem: Problem, zones: &Zones) -> (Problem, Option<Cause>) {
        let solved = |mut problem: Problem, scope| {
            problem.solve(zones, scope);
            problem
        };
        if self.spec.rebalance != Rebalance::None && self.brokers_changed() && !problem.rows.is_empty() {
            return (solved(problem, Scope::Optimal), Some(Cause::BrokersChanged));
        }
        if self.spec.rebalance != Rebalance::Manual || problem.rows.iter().all(|row| row.fixed || row.old.is_empty()) {
            return (solved(problem, Scope::Forced), None);
        }
        // Judged on what would be recorded otherwise, so that the next plan judges the same.
        let forced = solved(problem.clone(), Scope::Forced);
        if forced.rows.iter().any(|row| !row.fixed && !zones.spreads(&row.now)) {
            return (solved(problem, Scope::Optimal), Some(Cause::ZoneSpread));
        }
        let (counts, tolerance) = (sorted_counts(&forced, zones), self.spec.rebalance_tolerance);
        if !tolerance.is_zero() && counts[counts.len() - 1] <= counts[0] + 1 {
            return (forced, None);
        }
        let optimal = solved(problem, Scope::Optimal);
        let strays = |(count, best): (u32, u32)| {
            count.abs_diff(best) > 1 && Decimal::from(count.abs_diff(best)) > percent(tolerance, best.into())
        };
        if tolerance.is_zero() || counts.into_iter().zip(sorted_counts(&optimal, zones)).any(strays) {
            let moves = optimal
                .rows
                .iter()
                .zip(&forced.rows)
                .any(|(best, least)| !best.old.is_empty() && best.now != least.now);
            return (optimal, moves.then_some(Cause::Imbalance));
        }
        (forced, None)
    }

    fn by_traffic(&self, topics: &[usize], zones: &Zones) -> (Problem, Option<Cause>) {
        let mut problem = self.problem(topics);
        let repairs =
            problem.rows.iter().any(|row| !row.fixed && row.old.len() == row.factor && !zones.spreads(&row.old));
        problem.solve(zones, Scope::Spread);
        let placed = topics.iter().zip(&problem.topics);
        let weights: Vec<Weight> =
            placed.flat_map(|(&topic, rows)| Weight::of_partitions(self.topics[topic].0).take(rows.len())).collect();

        // New partitions are free to place, whatever the tolerance.
        let only_new = |row: &Row| Row { fixed: row.fixed || !row.old.is_empty(), ..row.clone() };
        let mut rows: Vec<Row> = problem.rows.iter().map(only_new).collect();
        balance_load(&mut rows, &weights, zones);
        problem.rows.iter_mut().zip(rows).for_each(|(row, placed)| row.now = placed.now);

        let mut rows = problem.rows.clone();
        let (before, after) = balance_load(&mut rows, &weights, zones);
        if after < before && Decimal::from(before - after) >= percent(self.spec.rebalance_tolerance, before) {
            return (Problem { rows, ..problem }, Some(Cause::Traffic));
        }
        (problem, repairs.then_some(Cause::ZoneSpread))
    }

    fn layout(&self, topic: usize, rows: &[Row], cause: Option<Cause>) -> Layout {
        let earlier = self.topics[topic].1.map_or(&[][..], |earlier| &earlier.facts);
        let by_service = self.spec.rebalance == Rebalance::Auto && cause.is_some();
        let partition = |(number, row): (usize, &Row)| {
            let replicas = row.now.iter().map(|&node| self.fleet.brokers[usize::from(node)].id).collect();
            let old = earlier.get(number);
            let known = match old {
                Some(old) if row.fixed && old.replicas == replicas && old.known == Basis::Imported => Basis::Imported,
                _ if row.fixed => Basis::Pinned,
                None => Basis::Estimated,
                // No service changes a replication factor by itself.
                Some(old) if old.replicas.len() != row.now.len() => Basis::Planned,
                Some(_) if by_service => Basis::Estimated,
                Some(old) if old.replicas == replicas => old.known,
                Some(_) => Basis::Planned,
            };
            Partition { replicas, known, bytes: old.and_then(|old| old.bytes) }
        };
        rows.iter().enumerate().map(partition).collect()
    }
}

fn sorted_counts(problem: &Problem, zones: &Zones) -> Vec<u32> {
    let mut counts = problem.counts(zones);
    counts.sort_unstable();
    counts
}

fn percent(percent: Decimal, of: u64) -> Decimal {
    (percent / Decimal::ONE_HUNDRED).saturating_mul(of.into())
}
