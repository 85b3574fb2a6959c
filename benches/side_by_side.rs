//! brokerplan's half of `against_kafka_utils.py`: a line of JSON for each scaling, with the layout that it began from.

mod layouts;
mod product;

use std::io::{self, Write};
use std::time::Instant;

use fastrand::Rng;
use knowledge::placement::bench::Cluster;
use layouts::{SCALINGS, kafka_layout};
use product::{knowledge, model, vocabulary};
use serde_json::json;

const RUNS: usize = 101;

fn main() -> io::Result<()> {
    for (before, after) in SCALINGS {
        let layout = kafka_layout(10_000, 3, before, &mut Rng::with_seed(1));
        let mut runs = [(); RUNS].map(|()| {
            let (mut cluster, start) = (Cluster::new(&layout), Instant::now());
            let moved = cluster.rebalance(after);
            (start.elapsed(), moved)
        });
        runs.sort();
        let (time, moved) = runs[RUNS / 2];
        let line = json!({ "before": before, "after": after, "seconds": time.as_secs_f64(), "moved": moved, "layout": layout });
        writeln!(io::stdout(), "{line}")?;
    }
    Ok(())
}
