//! How long placement alone takes: `cargo bench --bench placement`

mod layouts;

use brokerplan::bench::Cluster;
use criterion::{BatchSize, Criterion, SamplingMode, criterion_group, criterion_main};
use fastrand::Rng;
use layouts::{SCALINGS, kafka_layout};

fn rebalance(criterion: &mut Criterion) {
    for (name, partitions) in [("10,000 partitions", 10_000), ("a million replicas", 333_334)] {
        let mut group = criterion.benchmark_group(name);
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        for (before, after) in SCALINGS {
            let cluster = Cluster::new(&kafka_layout(partitions, 3, before, &mut Rng::with_seed(1)));
            group.bench_function(format!("{before} to {after} brokers"), |bencher| {
                bencher.iter_batched_ref(|| cluster.clone(), |cluster| cluster.rebalance(after), BatchSize::LargeInput);
            });
        }
    }
}

criterion_group!(benches, rebalance);
criterion_main!(benches);
