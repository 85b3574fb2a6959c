"""One estate at any size, written for each way in: a cluster, its topics, and an ESM for every tenth topic.

With `faulty`, every topic has a misspelt config and every ESM more pollers than partitions.
"""

import json
from dataclasses import dataclass
from typing import Any

PARTITIONS = 3
LARGE_TOPICS = 3_334
LARGE_PARTITIONS = 100
CLUSTER_NAME = "projects/example/locations/us-central1/clusters/events"
BOOTSTRAP = "bootstrap.events.us-central1.managedkafka.example.cloud.goog:9092"
CLUSTER = 'cluster "google" "events" {\n  location = "us-central1"\n  vcpu = 450\n}\n'

Files = dict[str, str]
Json = dict[str, Any]


def block(header: str, *lines: str) -> str:
    return header + " {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def for_each(count: int) -> str:
    """`range` stops at 1,024, as Terraform's does."""
    keys = f"[for a in range({count // 100}) : [for b in range(100) : tostring(a * 100 + b)]]"
    return f"for_each = toset(flatten({keys}))"


@dataclass(frozen=True)
class Estate:
    topics: int
    faulty: bool = False

    @property
    def esms(self) -> int:
        return self.topics // 10

    @property
    def config(self) -> str:
        return "retention.millis" if self.faulty else "retention.ms"

    @property
    def max_pollers(self) -> int:
        return PARTITIONS + self.faulty

    def topic(self, kind: str, number: str, *more: str, cluster: str = "cluster.events") -> str:
        settings = [f'name = "t{number}"', f"cluster = {cluster}", f"partitions = {PARTITIONS}"]
        return self.resource(kind, [*settings, f'configs = {{ "{self.config}" = 86400000 }}'], more)

    def esm(self, kind: str, number: str, topic: str, *more: str) -> str:
        settings = [f'function = "f{number}"', f"topic = {topic}", 'starting_position = "LATEST"']
        pollers = "provisioned = {" if kind.startswith("resource") else "provisioned {"
        return self.resource(kind, [*settings, f"{pollers} max_pollers = {self.max_pollers} }}"], more)

    @staticmethod
    def resource(header: str, settings: list[str], more: tuple[str, ...]) -> str:
        """A `terraform_data` resource takes its settings as one object."""
        return block(header, *more, *(["input = {", *settings, "}"] if header.startswith("resource") else settings))

    def hcl(self) -> Files:
        topics = (self.topic(f'topic "t{n}"', str(n)) for n in range(self.topics))
        esms = (self.esm(f'esm "e{n}"', str(n), f"topic.t{n}") for n in range(self.esms))
        return {"main.hcl": CLUSTER + "".join(topics) + "".join(esms)}

    def hcl_for_each(self) -> Files:
        topics = self.topic('topic "all"', "${each.key}", for_each(self.topics))
        esms = self.esm('esm "all"', "${each.key}", "topic.all[each.key]", for_each(self.esms))
        return {"main.hcl": CLUSTER + topics + esms}

    def tofu(self) -> Files:
        topics = (self.topic(data(f"t{n}"), str(n), cluster=DATA_CLUSTER_ID) for n in range(self.topics))
        esms = (self.esm(data(f"e{n}"), str(n), f"terraform_data.t{n}.id") for n in range(self.esms))
        return {"main.tf": DATA_CLUSTER + "".join(topics) + "".join(esms)}

    def tofu_for_each(self) -> Files:
        topics = self.topic(data("topics"), "${each.key}", for_each(self.topics), cluster=DATA_CLUSTER_ID)
        esms = self.esm(data("esms"), "${each.key}", "terraform_data.topics[each.key].id", for_each(self.esms))
        return {"main.tf": DATA_CLUSTER + topics + esms}

    def terraform_plan(self) -> Files:
        place = {"project": "example", "location": "us-central1"}
        size = [{"vcpu_count": "450", "memory_bytes": str(1800 << 30)}]
        topic = {**place, "cluster": "events", "partition_count": PARTITIONS, "replication_factor": 3}
        esm = {
            "starting_position": "LATEST",
            "self_managed_event_source": [{"endpoints": {"KAFKA_BOOTSTRAP_SERVERS": BOOTSTRAP}}],
            "provisioned_poller_config": [{"minimum_pollers": 1, "maximum_pollers": self.max_pollers}],
        }
        configs = {self.config: "86400000"}
        changes = [
            created("google_managed_kafka_cluster", 0, {**place, "cluster_id": "events", "capacity_config": size}),
            *(
                created("google_managed_kafka_topic", n, {**topic, "topic_id": f"t{n}", "configs": configs})
                for n in range(self.topics)
            ),
            *(
                created("aws_lambda_event_source_mapping", n, {**esm, "function_name": f"f{n}", "topics": [f"t{n}"]})
                for n in range(self.esms)
            ),
        ]
        plan = {"format_version": "1.2", "terraform_version": "1.11.5", "planned_values": {}}
        return {"tfplan.json": json.dumps({**plan, "resource_changes": changes})}

    def listings(self) -> Files:
        cluster = {"name": CLUSTER_NAME, "capacityConfig": {"vcpuCount": "450", "memoryBytes": str(1800 << 30)}}
        lines = []
        for n in range(self.topics):
            lines.append(f"Topic: t{n}\tPartitionCount: {PARTITIONS}\tReplicationFactor: 3\tConfigs: {self.config}=1")
            for partition in range(PARTITIONS):
                ids = ",".join(str(10 + (n * PARTITIONS + partition + replica) % 30) for replica in range(3))
                lines.append(f"\tTopic: t{n}\tPartition: {partition}\tLeader: {ids[:2]}\tReplicas: {ids}\tIsr: {ids}")
        esms = [
            {
                "UUID": f"00000000-0000-4000-8000-{n:012}",
                "FunctionArn": f"arn:aws:lambda:us-east-1:123456789012:function:f{n}",
                "Topics": [f"t{n}"],
                "StartingPosition": "LATEST",
                "SelfManagedEventSource": {"Endpoints": {"KAFKA_BOOTSTRAP_SERVERS": [BOOTSTRAP]}},
                "ProvisionedPollerConfig": {"MinimumPollers": 1, "MaximumPollers": self.max_pollers},
            }
            for n in range(self.esms)
        ]
        return {
            "cluster.json": json.dumps(cluster),
            "describe.txt": "\n".join(lines),
            "esms.json": json.dumps({"EventSourceMappings": esms}),
        }


def data(name: str) -> str:
    return f'resource "terraform_data" "{name}"'


DATA_CLUSTER = block(data("events"), 'input = { location = "us-central1", vcpu = 450 }')
DATA_CLUSTER_ID = "terraform_data.events.id"


def created(kind: str, number: int, values: Json) -> Json:
    change = {"actions": ["create"], "before": None, "after": values, "after_unknown": {"id": True}}
    return {"address": f"{kind}.r{number}", "mode": "managed", "type": kind, "name": f"r{number}", "change": change}


def million_replicas(brokers: int, *, with_traffic: bool = False) -> Files:
    """3,334 topics of 100 partitions at factor 3."""
    cluster = ['instance_type = "kafka.m5.24xlarge"', f"brokers = {brokers}"]
    topic = ["cluster = cluster.events", f"partitions = {LARGE_PARTITIONS}"]
    if with_traffic:
        cluster.append('disk_per_broker = "16000GiB"')
        topic.append('traffic { produce = "10KB/s" }')
    topics = (block(f'topic "t{n}"', *topic) for n in range(LARGE_TOPICS))
    return {"main.hcl": block('cluster "msk" "events"', *cluster) + "".join(topics)}


def million_replicas_listed(brokers: int) -> Files:
    """What Kafka's tools print for those topics. Each partition holds 10 to 90 MB, which only its leader reports."""
    lines = []
    held: dict[int, list[Json]] = {broker: [] for broker in range(1, brokers + 1)}
    for n in range(LARGE_TOPICS):
        lines.append(f"Topic: t{n}\tPartitionCount: {LARGE_PARTITIONS}\tReplicationFactor: 3\tConfigs: ")
        for partition in range(LARGE_PARTITIONS):
            number = n * LARGE_PARTITIONS + partition
            replicas = [1 + (number + replica) % brokers for replica in range(3)]
            ids = ",".join(map(str, replicas))
            lines.append(f"\tTopic: t{n}\tPartition: {partition}\tLeader: {replicas[0]}\tReplicas: {ids}\tIsr: {ids}")
            size = (10 + number * 37 % 80) * 1_000_000
            held[replicas[0]].append({"partition": f"t{n}-{partition}", "size": size, "isFuture": False})
    log_dirs = [
        {"broker": broker, "logDirs": [{"logDir": "/kafka", "error": None, "partitions": partitions}]}
        for broker, partitions in held.items()
    ]
    return {"describe.txt": "\n".join(lines), "log-dirs.json": json.dumps({"version": 1, "brokers": log_dirs})}


def largest(topics: int, partitions: int, brokers: int = 1_000, zones: int = 3) -> Files:
    """Topics at factor 3, by default on as many brokers as a cluster may have."""
    listed = f'brokers = {{ for id in range({brokers}) : id => "z${{id % {zones}}}" }}'
    cluster = block('cluster "self_managed" "events"', 'bootstrap_servers = ["kafka:9092"]', listed)
    topic = [f"count = {topics}", 'name = "t${count.index}"', "cluster = cluster.events", f"partitions = {partitions}"]
    return {"main.hcl": cluster + block('topic "all"', *topic)}


def fleet(clusters: int, *, grown: bool) -> Files:
    """MSK clusters, each with ten busy topics and an ESM. Growing adds brokers, partitions and pollers to each."""
    blocks = []
    for c in range(clusters):
        size = ['instance_type = "kafka.m5.large"', f"brokers = {6 if grown else 3}", 'disk_per_broker = "2000GiB"']
        blocks.append(block(f'cluster "msk" "c{c}"', *size))
        for t in range(10):
            shape = [f"cluster = cluster.c{c}", f"partitions = {9 if grown and t == 0 else 6}"]
            blocks.append(block(f'topic "c{c}_t{t}"', *shape, 'traffic { produce = "100KB/s" }'))
        source = [f'function = "f{c}"', f"topic = topic.c{c}_t0", 'starting_position = "LATEST"', 'duration = "50ms"']
        blocks.append(block(f'esm "e{c}"', *source, f"provisioned {{ max_pollers = {9 if grown else 6} }}"))
    return {"main.hcl": "".join(blocks)}
