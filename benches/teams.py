"""An estate in many repositories: `python benches/teams.py COUNT FOLDER` writes each team's configuration and usage.

Ten teams share a cluster, which the first of them manages. Each has 200 topics with a year of history, and 20 ESMs.
"""

import json
import random
import sys
from datetime import date, timedelta
from itertools import groupby
from pathlib import Path

from estates import Json, block

TEAMS_ON_A_CLUSTER, TOPICS, ESMS = 10, 200, 20
YEAR = [date(2026, 1, 1) + timedelta(days) for days in range(365)]
PERIOD = {"from": "2026-12-18T00:00:00Z", "to": "2027-01-01T00:00:00Z"}


def cluster_name(team: int) -> str:
    return f"c{team // TEAMS_ON_A_CLUSTER}"


def configuration(team: int) -> str:
    name = cluster_name(team)
    arn = f'arn = "arn:aws:kafka:us-east-1:123456789012:cluster/{name}/5f2c1e9a-2"'
    if team % TEAMS_ON_A_CLUSTER == 0:
        size = ['instance_type = "kafka.m5.4xlarge"', "brokers = 12", 'disk_per_broker = "8000GiB"']
        blocks = [block(f'cluster "msk" "{name}"', arn, *size)]
    else:
        blocks = [block(f'cluster "external" "{name}"', arn)]
    blocks += [block(f'topic "team{team}_t{n}"', f"cluster = cluster.{name}", "partitions = 6") for n in range(TOPICS)]
    for n in range(ESMS):
        source = [f"topic = topic.team{team}_t{n}", 'starting_position = "LATEST"']
        blocks.append(block(f'esm "e{n}"', f'function = "team{team}_f{n}"', 'duration = "50ms"', *source))
    return "".join(blocks)


def months(seed: str) -> dict[str, str]:
    """A year in which the mean doubles to 20 KB/s, with quiet weekends and a tenth of noise."""
    noise = random.Random(seed)

    def figures(day: date) -> str:
        mean = 10 * 2 ** ((day - YEAR[0]).days / 365) * (0.7 if day.weekday() > 4 else 1) * noise.uniform(0.9, 1.1)
        return f"{mean:.3g}k/{mean * 1.5:.3g}k"

    by_month = groupby(YEAR, lambda day: day.replace(day=1))
    return {first.isoformat(): " ".join(map(figures, days)) for first, days in by_month}


def usage(team: int) -> str:
    earlier = {name: months(name) for name in (f"team{team}_t{n}" for n in range(TOPICS))}
    produce = {"peak": "30KB/s", "mean": "18KB/s"}
    lines: list[Json] = [
        {"name": name, "produce": produce, "period": PERIOD, "days": dict([year.popitem()])}
        for name, year in earlier.items()
    ]
    key = f"msk/us-east-1/{cluster_name(team)}"
    return json.dumps({"format_version": 2, "topics": {key: lines}, "earlier_days": {"topics": {key: earlier}}})


def main() -> None:
    for team in range(int(sys.argv[1])):
        folder = Path(sys.argv[2], f"team{team}")
        folder.mkdir(parents=True)
        (folder / "main.hcl").write_text(configuration(team), encoding="utf-8")
        (folder / "brokerplan.usage.json").write_text(usage(team), encoding="utf-8")


if __name__ == "__main__":
    main()
