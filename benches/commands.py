"""Whole commands, timed from outside: `python benches/commands.py [NAME...]`

The names are growth, every, size, wide, teams, replay, metrics and tofu.
With no argument it runs them all. `tofu` needs OpenTofu on the PATH. Unix only.

`python benches/commands.py against BINARY` times large plans side by side with another build of brokerplan.
"""

import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from estates import Estate, Files, fleet, largest, million_replicas, million_replicas_listed

ROOT = Path(__file__).resolve().parent.parent
BROKERPLAN = str(ROOT / "target/release/brokerplan")
PLAN = [BROKERPLAN, "plan"]
IMPORT = [BROKERPLAN, "import", "cluster.json", "describe.txt", "esms.json", "--generate-config", "main.hcl"]


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def write(folder: str, files: Files) -> None:
    for name, text in files.items():
        Path(folder, name).write_text(text, encoding="utf-8")


def run_once(command: list[str], files: Files) -> Usage:
    """In a new folder, so that no run finds what another left."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as errors:
        write(folder, files)
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, resources = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        if status != 0:
            errors.seek(0)
            sys.exit(f"{command} failed:\n{errors.read().decode()}")
    return Usage(seconds, resources.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)


def measure(*jobs: tuple[list[str], Files], runs: int = 21) -> list[Usage]:
    """Each job's median time and most memory. They take turns, so that a busy spell slows them alike."""
    rounds = [[run_once(*job) for job in jobs] for _ in range(runs)]
    return [
        Usage(statistics.median(usage.seconds for usage in usages), max(usage.megabytes for usage in usages))
        for usages in zip(*rounds, strict=True)
    ]


def table(*headings: str) -> None:
    print(f"\n| {' | '.join(headings)} |\n|---|{'--:|' * (len(headings) - 1)}")


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def shown(usage: Usage) -> str:
    return f"{usage.seconds * 1e3:.0f} ms" if usage.seconds < 1 else f"{usage.seconds:.2f} s"


def growth() -> None:
    ways: list[tuple[str, list[str], Callable[[Estate], Files]]] = [
        ("`plan`, a block each", PLAN, Estate.hcl),
        ("`plan`, `for_each`", PLAN, Estate.hcl_for_each),
        ("`plan --terraform`", [*PLAN, "--terraform", "tfplan.json"], Estate.terraform_plan),
        ("`import --generate-config`", IMPORT, Estate.listings),
    ]
    table("command", "1,000 topics", "10,000 topics", "times as long", "memory at 10,000")
    for faulty in (False, True):
        for name, command, files in ways:
            small, large = measure(*((command, files(Estate(topics, faulty))) for topics in (1_000, 10_000)))
            ratio, memory = f"{large.seconds / small.seconds:.1f}", f"{large.megabytes:.0f} MB"
            row(name + (", all faulty" if faulty else ""), shown(small), shown(large), ratio, memory)


def recorded_fleet(clusters: int) -> Files:
    """A state, a configuration that grows every cluster, and the saved plan between them."""
    with tempfile.TemporaryDirectory() as folder:
        for grown, arguments in ((False, ["apply", "--auto-approve"]), (True, ["plan", "--out", "saved.plan"])):
            write(folder, fleet(clusters, grown=grown))
            subprocess.run([BROKERPLAN, *arguments], cwd=folder, capture_output=True, check=True)
        names = ("main.hcl", "brokerplan.state.json", "saved.plan")
        return {name: Path(folder, name).read_text(encoding="utf-8") for name in names}


def every() -> None:
    fleets = [recorded_fleet(clusters) for clusters in (100, 1_000)]
    table("command", "100 clusters", "1,000 clusters", "times as long")
    for line in (
        "validate",
        "plan",
        "plan --format json",
        "plan --format markdown",
        "plan --out saved.plan",
        "apply --auto-approve",
        "apply saved.plan",
        "show",
        "show saved.plan",
        "export script --out run",
        "export reassignment --out moves",
        "advise",
        "report",
        "fmt",
    ):
        small, large = measure(*(([BROKERPLAN, *line.split()], files) for files in fleets), runs=7)
        row(f"`{line}`", shown(small), shown(large), f"{large.seconds / small.seconds:.1f}")


def recorded(binary: str, files: Files, *imports: str) -> Files:
    """The state after an apply, and an import of some files. An older binary can't read a newer one's."""
    with tempfile.TemporaryDirectory() as folder:
        write(folder, files)
        subprocess.run([binary, "apply", "--auto-approve"], cwd=folder, capture_output=True, check=True)
        if imports:
            subprocess.run([binary, "import", *imports], cwd=folder, capture_output=True, check=True)
        return {"brokerplan.state.json": Path(folder, "brokerplan.state.json").read_text(encoding="utf-8")}


def size() -> None:
    state = recorded(BROKERPLAN, million_replicas(9))
    table("a million replicas, 9 to 30 brokers", "time", "memory")
    for arguments in (["plan"], ["plan", "--format", "json"], ["apply", "--auto-approve"]):
        [usage] = measure(([BROKERPLAN, *arguments], million_replicas(30) | state), runs=5)
        row(f"`{' '.join(arguments)}`", shown(usage), f"{usage.megabytes:.0f} MB")


def wide() -> None:
    table("three million replicas, 600 to 999 brokers", "time", "memory")
    for topics, partitions, zones in (
        (1_990, 500, 1),
        (1_990, 500, 3),
        (1_990, 500, 30),
        (1_990, 500, 999),
        (99_000, 10, 3),
    ):
        state = recorded(BROKERPLAN, largest(topics, partitions, 600, zones))
        [usage] = measure((PLAN, largest(topics, partitions, 999, zones) | state), runs=3)
        name = f"{topics:,} topics of {partitions} partitions, zones: {zones}"
        row(name, shown(usage), f"{usage.megabytes:.0f} MB")


def teams() -> None:
    with tempfile.TemporaryDirectory() as few, tempfile.TemporaryDirectory() as many:
        for count, folder in ((5, few), (50, many)):
            subprocess.run([sys.executable, ROOT / "benches/teams.py", str(count), folder], check=True)
            for team in Path(folder).iterdir():
                subprocess.run([BROKERPLAN, "apply", "--auto-approve"], cwd=team, capture_output=True, check=True)
        table("command", "5 states", "50 states", "times as long", "memory at 50")
        for form in ("text", "html"):
            jobs: list[tuple[list[str], Files]] = [
                ([BROKERPLAN, "report", "--with", folder, "--format", form], {}) for folder in (few, many)
            ]
            small, large = measure(*jobs, runs=7)
            ratio, memory = f"{large.seconds / small.seconds:.1f}", f"{large.megabytes:.0f} MB"
            row(f"`report --format {form}`", shown(small), shown(large), ratio, memory)


def against(other: str) -> None:
    def compare(name: str, files_for: Callable[[str], Files], *arguments: str, runs: int) -> None:
        jobs = [([binary, "plan", *arguments], files_for(binary)) for binary in (BROKERPLAN, other)]
        ours, theirs = measure(*jobs, runs=runs)
        ratios = f"{ours.seconds / theirs.seconds:.2f}", f"{ours.megabytes / theirs.megabytes:.2f}"
        row(name, shown(ours), shown(theirs), *ratios)

    def grown(binary: str) -> Files:
        return million_replicas(30) | recorded(binary, million_replicas(9))

    def grown_with_sizes(binary: str) -> Files:
        listings = million_replicas_listed(9)
        state = recorded(binary, million_replicas(9, with_traffic=True) | listings, *listings)
        return million_replicas(30, with_traffic=True) | state

    estate = Estate(10_000)
    table("`plan`", "this build", "the other", "times as long", "times the memory")
    compare("10,000 topics, a block each", lambda _: estate.hcl(), runs=21)
    compare("10,000 topics, `for_each`", lambda _: estate.hcl_for_each(), runs=21)
    compare("10,000 topics, `--terraform`", lambda _: estate.terraform_plan(), "--terraform", "tfplan.json", runs=21)
    compare("a million replicas, 9 to 30 brokers", grown, runs=7)
    compare("the same with traffic and sizes", grown_with_sizes, runs=7)
    compare("the same as JSON", grown_with_sizes, "--format", "json", runs=7)
    compare("three million new replicas in 10,000 topics", lambda _: largest(10_000, 100), runs=3)
    compare("three million new replicas in 100,000 topics", lambda _: largest(100_000, 10), runs=3)


def replay() -> None:
    """A daily wave, and each day a quarter of an hour at five times the load."""
    rates = ((8_000 + 6_000 * math.sin(at * math.tau / 1_440)) * (5 if at % 1_440 < 15 else 1) for at in range(44_640))
    curve = "time,records_per_second\n" + "".join(f"{at * 60},{rate:.0f}\n" for at, rate in enumerate(rates))
    files = {"main.hcl": (ROOT / "examples/spike/main.hcl").read_text(encoding="utf-8"), "month.csv": curve}
    command = [BROKERPLAN, "simulate", "esm.billing", "--traffic", "month.csv", "--max-lag", "5000000"]
    table("31 days at one-minute steps", "time")
    row("`simulate`", shown(*measure((command, files))))


def metrics() -> None:
    cluster = 'cluster "msk" "events" {\n  instance_type = "kafka.m5.large"\n  brokers = 3\n}\n'
    table("`import` of a million samples", "file", "time", "memory")
    for source in ("Prometheus", "CloudWatch", "Cloud Monitoring"):
        with tempfile.NamedTemporaryFile() as export:
            # Another process makes it, because a child's peak memory is counted from its parent's.
            subprocess.run([sys.executable, ROOT / "benches/exports.py", source], stdout=export, check=True)
            [usage] = measure(([BROKERPLAN, "import", export.name], {"main.hcl": cluster}), runs=5)
            row(source, f"{os.path.getsize(export.name) / 1e6:.0f} MB", shown(usage), f"{usage.megabytes:.0f} MB")


def tofu() -> None:
    os.environ["CHECKPOINT_DISABLE"] = "1"
    estate = Estate(1_000)
    table("1,000 topics and 100 ESMs", "brokerplan", "OpenTofu", "times as fast")
    for name, our_files, their_files in (
        ("a block each", estate.hcl(), estate.tofu()),
        ("`for_each`", estate.hcl_for_each(), estate.tofu_for_each()),
    ):
        ours, theirs = measure((PLAN, our_files), (["tofu", "plan", "-no-color"], their_files), runs=5)
        row(name, shown(ours), shown(theirs), f"{theirs.seconds / ours.seconds:,.0f}")


def build() -> None:
    subprocess.run(["cargo", "build", "--quiet", "--release"], cwd=ROOT, check=True)


def main() -> None:
    every_benchmark = (growth, every, size, wide, teams, replay, metrics, tofu)
    benchmarks = {benchmark.__name__: benchmark for benchmark in every_benchmark}
    match sys.argv[1:]:
        case ["against", other] if Path(other).is_file():
            build()
            against(str(Path(other).resolve()))
        case names if set(names) <= set(benchmarks):
            build()
            for name in names or benchmarks:
                benchmarks[name]()
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
