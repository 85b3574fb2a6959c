//! How close `balance_by = "traffic"` gets to its lower bound: `cargo bench --bench traffic`

mod layouts;
mod product;

use std::io::{self, Write};
use std::time::{Duration, Instant};

use fastrand::Rng;
use knowledge::placement::bench::Cluster;
use layouts::{SCALINGS, kafka_layout};
use product::{knowledge, model, vocabulary};

const SEEDS: u64 = 5;

/// A partition's bytes a second.
type Skew = fn(&mut Rng) -> f64;

const SKEWS: [(&str, Skew); 3] = [
    ("Pareto, shape 1.2", |random| 1e5 / (1.0 - random.f64()).powf(1.0 / 1.2)),
    ("1 in 20 is 30 times as hot", |random| if random.u8(..20) == 0 { 3e6 } else { 1e5 }),
    ("over three orders of magnitude", |random| 1e4 * 1e3_f64.powf(random.f64())),
];

/// The busiest broker's load over the bound, less one.
fn excess(skew: Skew, partitions: usize, factor: usize, (before, after): (usize, usize), seed: u64) -> f64 {
    let random = &mut Rng::with_seed(seed);
    let mut cluster = Cluster::new(&kafka_layout(partitions, factor, before, random));
    // Google's formula, with each record consumed once.
    let load = |produced: f64| (produced as u64, (produced * factor as f64 / 4.0) as u64);
    let loads: Vec<_> = (0..partitions).map(|_| load(skew(random))).collect();
    let (peak, bound) = cluster.balance_traffic(after, &loads);
    peak as f64 / bound as f64 - 1.0
}

fn main() -> io::Result<()> {
    let out = &mut io::stdout();
    writeln!(out, "| traffic | partitions | runs | median over the bound | worst | slowest run |")?;
    writeln!(out, "|---|--:|--:|--:|--:|--:|")?;
    for (name, skew) in SKEWS {
        for partitions in [100, 300, 1_000, 10_000] {
            let (mut excesses, mut slowest) = (Vec::new(), Duration::ZERO);
            for (scaling, factor) in SCALINGS.into_iter().flat_map(|scaling| [1, 2, 3].map(|factor| (scaling, factor)))
            {
                for seed in 0..SEEDS {
                    let start = Instant::now();
                    excesses.push(100.0 * excess(skew, partitions, factor, scaling, seed));
                    slowest = slowest.max(start.elapsed());
                }
            }
            excesses.sort_by(f64::total_cmp);
            let runs = excesses.len();
            let (median, worst) = (excesses[runs / 2], excesses[runs - 1]);
            writeln!(out, "| {name} | {partitions} | {runs} | {median:.1}% | {worst:.1}% | {slowest:.0?} |")?;
        }
    }
    Ok(())
}
