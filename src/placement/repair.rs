//! Makes each partition legal by itself, keeping as many of its replicas as can stay.

use super::problem::{Node, Nodes, Problem, Row, Scope, Zones};

/// How many replicas each zone takes when a partition is spread: `level`, or all its brokers if it has fewer,
/// and one more in `extra` of the zones.
#[derive(Clone, Copy)]
struct Quota {
    level: usize,
    extra: usize,
}

impl Quota {
    fn new(zones: &Zones, factor: usize) -> Self {
        let taken = |level: usize| (0..zones.count()).map(|zone| zones.members(zone).len().min(level)).sum::<usize>();
        let level = (1..=factor).take_while(|&level| taken(level) <= factor).last().unwrap_or(0);
        Self { level, extra: factor - taken(level) }
    }

    /// The old replicas that can stay, preferring the earlier.
    fn kept(mut self, zones: &Zones, old: &[Node]) -> Nodes {
        let mut kept = Nodes::new();
        for &node in old {
            let held = zones.held(&kept, zones.of(node));
            if held < self.level || (held == self.level && self.extra > 0) {
                self.extra -= usize::from(held == self.level);
                kept.push(node);
            }
        }
        kept
    }
}

/// Returns whether each row is open to the later steps.
pub fn repair(problem: &mut Problem, zones: &Zones, scope: Scope) -> Vec<bool> {
    let most = problem.rows.iter().map(|row| row.factor).max().unwrap_or(0);
    let quotas: Vec<Quota> = (0..=most).map(|factor| Quota::new(zones, factor)).collect();
    for row in problem.rows.iter_mut().filter(|row| !row.fixed) {
        keep(row, zones, quotas[row.factor], scope);
    }

    let mut totals = problem.counts(zones);
    for topic in &problem.topics {
        let rows = &mut problem.rows[topic.clone()];
        if rows.iter().any(|row| row.now.len() < row.factor) {
            fill(rows, zones, &mut totals);
        }
    }
    // The flow is exact only among spread layouts, so a partition that was left unspread stays as it is.
    let has_a_choice = |row: &Row| scope == Scope::Optimal || row.now != row.old;
    problem.rows.iter().map(|row| !row.fixed && has_a_choice(row) && zones.spreads(&row.now)).collect()
}

fn keep(row: &mut Row, zones: &Zones, quota: Quota, scope: Scope) {
    row.now = quota.kept(zones, &row.old);
    if scope == Scope::Forced {
        let crowded: Nodes = row.old.iter().copied().filter(|node| !row.now.contains(node)).collect();
        row.now.extend(crowded.into_iter().take(row.factor - row.now.len()));
        if row.now.len() == row.old.len() {
            row.now.clone_from(&row.old);
        }
    }
}

/// Gives one topic's missing replicas to the emptiest zones, and there to the brokers with least of the topic.
fn fill(rows: &mut [Row], zones: &Zones, totals: &mut [u32]) {
    let mut own = vec![0_u32; zones.brokers()];
    rows.iter().flat_map(|row| &row.now).for_each(|&node| own[usize::from(node)] += 1);
    for (number, row) in rows.iter_mut().enumerate() {
        while row.now.len() < row.factor {
            let best_in = |zone| {
                let free = zones.members(zone).iter().filter(|node| !row.now.contains(node));
                let ranked =
                    free.map(|&node| (own[usize::from(node)], totals[usize::from(node)], shuffled(number, node), node));
                Some((zones.held(&row.now, zone), ranked.min()?))
            };
            let Some((_, (.., node))) = (0..zones.count()).filter_map(best_in).min() else { break };
            row.now.push(node);
            own[usize::from(node)] += 1;
            totals[usize::from(node)] += 1;
        }
    }
}

/// Breaks ties differently in each partition. Otherwise the same brokers would always share their partitions, and
/// one that fails would put all of its load on two others.
fn shuffled(partition: usize, node: Node) -> u32 {
    (partition as u32).wrapping_mul(u32::from(node) + 1).wrapping_mul(0x9e37_79b9)
}
