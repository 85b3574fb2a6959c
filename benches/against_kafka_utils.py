"""Placement against Yelp's kafka-utils, on the same layouts and in one run.

pip install -r benches/requirements.txt
python benches/against_kafka_utils.py [SECONDS]

SECONDS is how long kafka-utils may take over one cluster (default 120).
"""

import json
import multiprocessing
import subprocess
import sys
import time
from argparse import Namespace
from pathlib import Path
from typing import NamedTuple

from kafka_utils.kafka_cluster_manager.cluster_info.cluster_topology import ClusterTopology
from kafka_utils.kafka_cluster_manager.cluster_info.partition_count_balancer import PartitionCountBalancer
from kafka_utils.kafka_cluster_manager.cluster_info.partition_measurer import UniformPartitionMeasurer

Layout = list[list[list[int]]]


class Outcome(NamedTuple):
    seconds: float
    moved: int


def kafka_utils(layout: Layout, broker_count: int) -> Outcome:
    """Times the balancer alone, without building its model of the cluster."""
    before = {
        (f"t{topic}", partition): replicas
        for topic, partitions in enumerate(layout)
        for partition, replicas in enumerate(partitions)
    }
    brokers = {broker: {"host": f"kafka-{broker}"} for broker in range(broker_count)}
    options = Namespace(replication_groups=True, brokers=True, leaders=True, balancer_args=[])
    measurer = UniformPartitionMeasurer(None, brokers, before, options)
    cluster = ClusterTopology(before, brokers, measurer, lambda broker: f"zone-{broker.id % 3}")
    start = time.perf_counter()
    PartitionCountBalancer(cluster, options).rebalance()
    seconds = time.perf_counter() - start
    return Outcome(seconds, sum(len(set(now) - set(before[name])) for name, now in cluster.assignment.items()))


def main(patience: float) -> None:
    command = ["cargo", "bench", "--quiet", "--bench", "side_by_side"]
    lines = subprocess.check_output(command, cwd=Path(__file__).parent.parent, text=True).splitlines()
    print("| brokers | brokerplan | moved | kafka-utils | moved | times as fast |\n|---|--:|--:|--:|--:|--:|")
    for case in map(json.loads, lines):
        ours = Outcome(case["seconds"], case["moved"])
        with multiprocessing.Pool(1) as pool:
            try:
                theirs = pool.apply_async(kafka_utils, (case["layout"], case["after"])).get(patience)
                result = f"{theirs.seconds:.1f} s | {theirs.moved:,} | {theirs.seconds / ours.seconds:,.0f}"
            except multiprocessing.TimeoutError:
                result = f"stopped at {patience:.0f} s | | over {patience / ours.seconds:,.0f}"
        print(f"| {case['before']} to {case['after']} | {ours.seconds * 1e3:.1f} ms | {ours.moved:,} | {result} |")


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 120)
