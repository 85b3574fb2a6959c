//! How long placement alone takes: `cargo bench --bench placement`

mod layouts;
mod product;

use std::hint::black_box;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use fastrand::Rng;
use knowledge::placement::bench::Cluster;
use layouts::{SCALINGS, kafka_layout};
use product::{knowledge, model, vocabulary};

const RUNS: usize = 11;
const FACTOR: usize = 3;

fn median_time(partitions: usize, brokers_before: usize, brokers_after: usize) -> Duration {
    let layout = kafka_layout(partitions, FACTOR, brokers_before, &mut Rng::with_seed(1));
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let mut cluster = Cluster::new(&layout);
        let start = Instant::now();
        black_box(cluster.rebalance(brokers_after));
        times.push(start.elapsed());
    }
    times.sort();
    times[RUNS / 2]
}

fn main() -> io::Result<()> {
    let out = &mut io::stdout();
    writeln!(out, "| brokers | 10,000 partitions | a million replicas |")?;
    writeln!(out, "|---|--:|--:|")?;
    for (before, after) in SCALINGS {
        let small = median_time(10_000, before, after);
        let large = median_time(1_000_000_usize.div_ceil(FACTOR), before, after);
        writeln!(out, "| {before} to {after} | {small:.1?} | {large:.0?} |")?;
    }
    Ok(())
}
