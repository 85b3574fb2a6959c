"""`gcloud managed-kafka`. Clusters and topics are kept by their resource names."""

import re

from calls import Call, Json, Refusal, pairs, require
from query import search

CREATE_FLAGS = "--cpu --memory --broker-disk --subnets --labels --encryption-key"


def dictionary(text: str) -> dict[str, str]:
    if escaped := re.fullmatch(r"\^(.+?)\^(.*)", text):
        return pairs(escaped[2].split(escaped[1]))
    return pairs(text.split(","))


def shown(value: object) -> str:
    if isinstance(value, dict):
        return ";".join(f"{key}={item}" for key, item in sorted(value.items()))
    return ";".join(value) if isinstance(value, list) else str(value or "")


def printed(resource: Json, call: Call) -> str:
    fields = call["format"].removeprefix("value(").removesuffix(")").split(",")
    return "\t".join(shown(search(field, resource)) for field in fields) + "\n"


def describe(resources: Json, name: str, call: Call) -> str:
    if name not in resources:
        raise Refusal(f"ERROR: (gcloud.managed-kafka.describe) NOT_FOUND: Resource '{name}' was not found")
    text = printed(resources[name], call)
    # An operation is seen going on only once.
    if resources[name].get("state") == "UPDATING":
        resources[name]["state"] = "ACTIVE"
    return text


def describe_operation(world: Json, name: str, call: Call) -> str:
    cluster = world["google"].get(name.removesuffix("/operation"), {})
    operation: Json = {"done": cluster.get("state") != "UPDATING"}
    if operation["done"] and "failing_operation" in world:
        operation["error"] = {"message": world["failing_operation"]}
    cluster["state"] = "ACTIVE"
    return printed(operation, call)


def set_cluster(cluster: Json, call: Call) -> None:
    require(cluster.get("state") != "UPDATING", "the cluster is busy")
    cluster["state"] = "UPDATING"
    if "cpu" in call:
        memory = int(call["memory"].removesuffix("GiB")) << 30
        cluster["capacityConfig"] = {"vcpuCount": int(call["cpu"]), "memoryBytes": memory}
    if "broker-disk" in call:
        cluster["brokerCapacityConfig"] = {"diskSizeGib": call["broker-disk"].removesuffix("GiB")}
    if "subnets" in call:
        networks = [{"subnet": subnet} for subnet in call["subnets"].split(",")]
        cluster["gcpConfig"]["accessConfig"] = {"networkConfigs": networks}
    if "encryption-key" in call:
        cluster["gcpConfig"]["kmsKey"] = call["encryption-key"]
    if "labels" in call:
        cluster["labels"] = dictionary(call["labels"]) | {"goog-managed-by": "google"}
    if "auto-rebalance" in call or "no-auto-rebalance" in call:
        mode = "AUTO_REBALANCE_ON_SCALE_UP" if "auto-rebalance" in call else "NO_REBALANCE"
        cluster["rebalanceConfig"] = {"mode": mode}


def set_topic(topic: Json, call: Call) -> None:
    if "partitions" in call:
        require(int(call["partitions"]) > topic.get("partitionCount", 0), "the topic has these partitions already")
        topic["partitionCount"] = int(call["partitions"])
    if "replication-factor" in call:
        topic["replicationFactor"] = int(call["replication-factor"])
    if "configs" in call:
        topic["configs"] = topic.get("configs", {}) | dictionary(call["configs"])


def run(world: Json, call: Call) -> str:
    if "help" in call:
        return CREATE_FLAGS
    _, kind, verb, name = call.words
    resources = world["google"]
    if kind == "operations":
        return describe_operation(world, name, call)
    if verb == "describe":
        return describe(resources, name, call)
    require((name in resources) != (verb == "create"), f"{name} exists already, or is gone")
    require(kind == "clusters" or name.split("/topics/")[0] in resources, "the cluster is gone")
    require(kind == "topics" or "async" in call, "the real tool stops waiting after 30 minutes")
    world["changes"].append(f"{verb} {name.split('/clusters/')[1]}")
    if verb == "delete":
        world["google"] = {key: it for key, it in resources.items() if not f"{key}/".startswith(f"{name}/")}
    elif kind == "clusters":
        address = f"bootstrap-{len(world['changes'])}.example.com:9092"
        new = {"bootstrapAddress": address, "createTime": f"time-{len(world['changes'])}", "gcpConfig": {}}
        set_cluster(resources.setdefault(name, new), call)
    else:
        set_topic(resources.setdefault(name, {}), call)
    return f"{name}/operation\n" if kind == "clusters" else ""
