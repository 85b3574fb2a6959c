"""One Kafka cluster, as the tools of Kafka 3.9 show it."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from calls import Call, Json, Refusal, pairs, require

# Long enough that a script which is killed and run again finds its move still going on.
LOOKS_PER_MOVE = 4
RATES = ["leader.replication.throttled.rate", "follower.replication.throttled.rate"]
LISTS = ["leader.replication.throttled.replicas", "follower.replication.throttled.replicas"]
PARTITION_BYTES = 3 << 30
PASSWORD = "listener.name.tls.ssl.keystore.password"
BUILT_IN = {
    "cleanup.policy": "delete",
    "min.insync.replicas": "1",
    "retention.bytes": "-1",
    "retention.ms": "604800000",
}


def new_broker(number: int) -> Json:
    return {"rack": "abc"[(number - 1) % 3], "is_up": True, "configs": {}}


def live_brokers(world: Json) -> list[int]:
    return sorted(int(number) for number, broker in world["brokers"].items() if broker["is_up"])


def all_partitions(world: Json) -> Iterator[tuple[str, int, Json]]:
    for name, topic in world["topics"].items():
        for number, partition in enumerate(topic["partitions"]):
            yield name, number, partition


def adding(partition: Json) -> list[int]:
    return [broker for broker in partition.get("target", []) if broker not in partition["replicas"]]


def in_sync(world: Json, partition: Json) -> list[int]:
    live = live_brokers(world)
    return [broker for broker in partition["replicas"] if broker in live]


def leader(world: Json, partition: Json) -> int | None:
    candidates = in_sync(world, partition)
    return partition["leader"] if partition["leader"] in candidates else next(iter(candidates), None)


def without_writes(world: Json) -> set[str]:
    """Replicas that are being added count towards the factor, which caps the minimum, but they are not in sync."""
    stopped = set()
    for name, number, partition in all_partitions(world):
        minimum = int((world["defaults"] | world["topics"][name]["configs"]).get("min.insync.replicas", 1))
        if len(in_sync(world, partition)) < min(minimum, len(partition["replicas"] + adding(partition))):
            stopped.add(f"{name}-{number}")
    return stopped


def let_time_pass(world: Json) -> None:
    for _, _, partition in all_partitions(world):
        # A move ends only when every replica that stays is in sync.
        if "target" in partition and set(partition["target"]) <= set(live_brokers(world)):
            partition["looks_left"] -= 1
            if partition["looks_left"] == 0:
                partition["replicas"] = partition.pop("target")
                partition["leader"] = leader(world, partition)


def commas(brokers: list[int]) -> str:
    return ",".join(map(str, brokers))


def describe(world: Json, name: str) -> str:
    topic = world["topics"][name]
    first = topic["partitions"][0]
    settings = ",".join(f"{key}={value}" for key, value in (world["defaults"] | topic["configs"]).items())
    text = (
        f"Topic: {name}\tTopicId: {topic['id']}\tPartitionCount: {len(topic['partitions'])}"
        f"\tReplicationFactor: {len(first.get('target', first['replicas']))}\tConfigs: {settings}\n"
    )
    for number, partition in enumerate(topic["partitions"]):
        target = partition.get("target", partition["replicas"])
        removing = [broker for broker in partition["replicas"] if broker not in target]
        text += f"\tTopic: {name}\tPartition: {number}\tLeader: {leader(world, partition) or 'none'}"
        text += f"\tReplicas: {commas(target + removing)}\tIsr: {commas(in_sync(world, partition))}"
        if "target" in partition:
            text += f"\tAdding Replicas: {commas(adding(partition))}\tRemoving Replicas: {commas(removing)}"
        text += "\tElr: \tLastKnownElr: \n"
    return text


def add_partitions(world: Json, partitions: list[Json], call: Call, factor: int) -> None:
    live = live_brokers(world)
    if "replica-assignment" in call:
        rows = [[int(broker) for broker in row.split(":")] for row in call["replica-assignment"].split(",")]
    else:
        rows = [[live[(first + n) % len(live)] for n in range(factor)] for first in range(int(call["partitions"]))]
    require(len(rows) > len(partitions), "the topic has these partitions already")
    for row in rows[len(partitions) :]:
        require(len(row) == len(partitions[0]["replicas"] if partitions else row), "the factors differ")
        require(set(row) <= set(live), "a broker is not up")
        partitions.append({"replicas": row, "leader": row[0]})


def topics(world: Json, call: Call) -> str:
    if "create" in call:
        name = call["topic"]
        taken = [other.replace(".", "_") for other in world["topics"]]
        require(name.replace(".", "_") not in taken, "the topic exists already")
        world["changes"].append(f"create topic {name}")
        topic: Json = {"id": f"{len(world['changes']):A>22}", "configs": pairs(call.all("config")), "partitions": []}
        add_partitions(world, topic["partitions"], call, int(call.get("replication-factor", "1")))
        world["topics"][name] = topic
        return f"Created topic {name}.\n"

    names = [name for name in world["topics"] if re.fullmatch(call.get("topic", ".*"), name)]
    require(names or "topic" not in call or "if-exists" in call, "there is no such topic")
    if "describe" in call:
        let_time_pass(world)
        return "".join(describe(world, name) for name in names)
    for name in names:
        if "delete" in call:
            world["changes"].append(f"delete topic {name}")
            del world["topics"][name]
        else:
            require("alter" in call, "no action is given")
            world["changes"].append(f"grow topic {name}")
            partitions = world["topics"][name]["partitions"]
            require(not any("target" in partition for partition in partitions), "the topic is moving")
            add_partitions(world, partitions, call, len(partitions[0]["replicas"]))
    return ""


def listing(settings: Json, source: str) -> str:
    text = ""
    for key, value in settings.items():
        shown = "null sensitive=true" if key == PASSWORD else f"{value} sensitive=false"
        text += f"  {key}={shown} synonyms={{{source}_CONFIG:{key}={value}}}\n"
    return text


def describe_configs(world: Json, kind: str, entities: Json, call: Call) -> str:
    text = ""
    for name in call.all("entity-name") or entities:
        require(name in entities, "there is no such topic or broker")
        own = entities[name]["configs"]
        text += f"{'All' if 'all' in call else 'Dynamic'} configs for {kind} {name} are:\n"
        text += listing(own, f"DYNAMIC_{kind.upper()}")
        defaults = BUILT_IN | world["defaults"]
        if "all" in call and kind == "topic":
            text += listing({key: value for key, value in defaults.items() if key not in own}, "STATIC_BROKER")
        elif "all" in call:
            hours = int(defaults["retention.ms"]) // 3_600_000
            settings = {"log.retention.ms": "null", "log.retention.hours": hours}
            text += listing(settings | {"log.cleanup.policy": defaults["cleanup.policy"]}, "STATIC_BROKER")
    if kind == "broker":
        text += "Default configs for brokers in the cluster are:\n"
        text += listing(world.get("cluster_wide", {}), "DYNAMIC_DEFAULT_BROKER")
    return text


def configs(world: Json, call: Call) -> str:
    if "version" in call:
        return "3.9.0\n"
    kind = call["entity-type"].removesuffix("s")
    entities = world["topics"] if kind == "topic" else {str(n): world["brokers"][str(n)] for n in live_brokers(world)}
    if "describe" in call:
        return describe_configs(world, kind, entities, call)

    name = call["entity-name"]
    require(name in entities, "there is no such topic, or the broker is down and the real tool would hang")
    settings = entities[name]["configs"]
    require(PASSWORD not in settings, "the real tool refuses a broker that has a dynamic password")
    removed = call["delete-config"].split(",") if "delete-config" in call else []
    if missing := [key for key in removed if key not in settings]:
        raise Refusal(f"Invalid config(s): {','.join(missing)}")
    world["changes"].append(f"configure {kind} {name}")
    for key in removed:
        del settings[key]
    if "add-config" in call:
        # A comma inside brackets is part of a value.
        for key, value in pairs(re.split(r",(?![^\[]*\])", call["add-config"])).items():
            settings[key] = value.strip("[]")
    return f"Completed updating config for {kind} {name}.\n"


def read_batch(world: Json, path: str) -> list[tuple[Json, Json]]:
    """Each entry of the file, with the partition that it names."""
    entries = json.loads(Path(path).read_text())["partitions"]
    return [(entry, world["topics"][entry["topic"]]["partitions"][entry["partition"]]) for entry in entries]


def is_throttled(world: Json, entry: Json, broker: int) -> bool:
    listed = world["topics"][entry["topic"]]["configs"].get(LISTS[1], "").split(",")
    has_rate = RATES[1] in world["brokers"][str(broker)]["configs"] | world.get("cluster_wide", {})
    return has_rate and (listed == ["*"] or f"{entry['partition']}:{broker}" in listed)


def set_throttles(world: Json, batch: list[tuple[Json, Json]], rate: str) -> None:
    """Overwrites whatever was set."""
    for entry, _ in batch:
        world["topics"][entry["topic"]]["configs"].update(dict.fromkeys(LISTS, ""))
    for entry, partition in batch:
        settings = world["topics"][entry["topic"]]["configs"]
        new = [broker for broker in entry["replicas"] if broker not in partition["replicas"]]
        for key, brokers in zip(LISTS, [partition["replicas"], new], strict=True):
            entries = [settings[key], *(f"{entry['partition']}:{broker}" for broker in brokers)]
            settings[key] = ",".join(filter(None, entries))
        for broker in partition["replicas"] + new:
            require(broker in live_brokers(world), "the real tool would hang on throttling a broker that is down")
            world["brokers"][str(broker)]["configs"].update(dict.fromkeys(RATES, rate))


def verify(world: Json, batch: list[tuple[Json, Json]]) -> str:
    let_time_pass(world)
    text = "Status of partition reassignment:\n"
    for entry, partition in batch:
        state = "still in progress" if "target" in partition else "completed"
        text += f"Reassignment of partition {entry['topic']}-{entry['partition']} is {state}.\n"
    if "still in progress" not in text:
        world["changes"].append("lift throttles")
        brokers = [world["brokers"][str(number)] for number in live_brokers(world)]
        for entity in [*brokers, *(world["topics"][entry["topic"]] for entry, _ in batch)]:
            for key in RATES + LISTS:
                entity["configs"].pop(key, None)
    return text


def reassign_partitions(world: Json, call: Call) -> str:
    batch = read_batch(world, call["reassignment-json-file"])
    if "verify" in call:
        return verify(world, batch)
    require("execute" in call, "no action is given")
    is_busy = any("target" in partition for _, _, partition in all_partitions(world))
    require("additional" in call or not is_busy, "a reassignment is running")
    world["changes"].append(f"execute {call['reassignment-json-file']}")
    if "throttle" in call:
        set_throttles(world, batch, call["throttle"])
    for entry, partition in batch:
        target = entry["replicas"]
        require(set(target) <= set(live_brokers(world)), "a broker is not up")
        new = set(target) - set(partition["replicas"])
        if not new:
            partition["replicas"] = target
            partition.pop("target", None)
        elif partition.get("target") != target:
            require(in_sync(world, partition), "there is no replica to copy from")
            require(all(is_throttled(world, entry, broker) for broker in new), "the copy is not throttled")
            partition.update(target=target, looks_left=LOOKS_PER_MOVE)
    return "Successfully started partition reassignments\n"


def leader_election(world: Json, call: Call) -> str:
    for entry, partition in read_batch(world, call["path-to-json-file"]):
        require("target" not in partition, "the partition is still moving")
        world["changes"].append(f"elect {entry['topic']}-{entry['partition']}")
        partition["leader"] = partition["replicas"][0]
    return ""


def log_dirs(world: Json, call: Call) -> str:
    brokers = []
    for broker in live_brokers(world):
        held = []
        for name, number, partition in all_partitions(world):
            if name in call["topic-list"].split(",") and broker in partition["replicas"] + adding(partition):
                looks_left = partition["looks_left"] if broker in adding(partition) else 0
                size = PARTITION_BYTES * (LOOKS_PER_MOVE - looks_left) // LOOKS_PER_MOVE
                held.append({"partition": f"{name}-{number}", "size": size, "offsetLag": 0, "isFuture": False})
        brokers.append({"broker": broker, "logDirs": [{"partitions": held, "error": None, "logDir": "/data"}]})
    document = json.dumps({"brokers": brokers, "version": 1}, separators=(",", ":"))
    return f"Querying brokers for log directories information\n{document}\n"


def broker_api_versions(world: Json, _: Call) -> str:
    text = ""
    for number in live_brokers(world):
        rack = world["brokers"][str(number)]["rack"]
        text += f"kafka-{number}.example.com:9092 (id: {number} rack: {rack}) -> (\n\tProduce(0): 0 to 11\n)\n"
    return text
