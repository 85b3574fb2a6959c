"""Stateful stand-ins for Kafka's tools, `aws` and `gcloud`.

`serve.py FOLDER` answers the calls that tool.sh passes through two pipes in that folder, so Python starts only once for
each test. The state is FOLDER/world.json, which a test may read and edit between calls. Its `faults` list what no
correct script does, such as deleting a thing twice or stopping writes, its `changes` list what was changed, and
`calls` counts all.

Time passes only when something is looked at: a move or an operation ends after a few looks.
"""

import json
import os
import sys
import traceback
from collections.abc import Callable
from pathlib import Path

import aws
import gcloud
import kafka
from calls import Call, Json, Refusal

TOOLS: dict[str, Callable[[Json, Call], str]] = {
    "aws": aws.run,
    "gcloud": gcloud.run,
    "kafka-broker-api-versions.sh": kafka.broker_api_versions,
    "kafka-configs.sh": kafka.configs,
    "kafka-leader-election.sh": kafka.leader_election,
    "kafka-log-dirs.sh": kafka.log_dirs,
    "kafka-reassign-partitions.sh": kafka.reassign_partitions,
    "kafka-topics.sh": kafka.topics,
}


def answer(world: Json, arguments: list[str]) -> tuple[str, str, int]:
    """Gives the standard output, the standard error and the exit code."""
    line = " ".join(arguments)
    world["calls"] += 1
    stopped_before = kafka.without_writes(world)
    try:
        output = TOOLS[arguments[0]](world, Call(arguments[1:]))
    except Refusal as refusal:
        return "", f"{refusal}\n", 1
    except Exception:  # noqa: BLE001 - the caller waits for an answer, whatever went wrong
        world["faults"].append(f"{line}\n{traceback.format_exc()}")
        return "", traceback.format_exc(), 1
    for partition in sorted(kafka.without_writes(world) - stopped_before):
        world["faults"].append(f"{line}\n{partition} stopped taking writes")
    return output, "", 0


def main() -> None:
    os.chdir(sys.argv[1])
    state = Path("world.json")
    while True:
        arguments = Path("request").read_text().split("\0")[:-1]
        world = json.loads(state.read_text())
        output, error, status = answer(world, arguments)
        state.write_text(json.dumps(world))
        Path("reply").write_text(f"{output}\0{error}\0{status}\n")


if __name__ == "__main__":
    main()
