"""Times the grid search beside CP-SAT, and holds it to its targets.

calibra's times are of the whole process; CP-SAT's are of the solve alone, on every core.
"""

import csv
import json
import statistics
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import grid_levels
from measure import PEERS, Job, print_table, timed, verdict

DEFAULT_LIMIT = 10
PEER_LIMIT = 60
MIB = 1 << 20

# Past what CP-SAT proves in its limit: the level, the horizon, calibra's time limit, and the range of the answer.
BEYOND_THE_PEER = [
    ("north-pole", 120, DEFAULT_LIMIT, (1586, 1586)),
    ("north-pole", 240, DEFAULT_LIMIT, (6373, 6373)),
    ("circuits", 30, 60, (77, 77)),
    ("circuits", 45, 60, (186, 187)),
    ("slow-start", 50, 60, (217, 218)),
]


@dataclass(frozen=True)
class Result:
    best: int
    bound: int
    seconds: float
    peak_bytes: int = 0

    @property
    def proven(self) -> bool:
        return self.best == self.bound

    @property
    def answer(self) -> str:
        return str(self.best) if self.proven else f"{self.best}..{self.bound}"


def solve(calibra: Path, level: Path, horizon: int, limit: int = DEFAULT_LIMIT) -> Result:
    options = ["--horizon", str(horizon), "--time-limit", str(limit), "--format", "csv", "--quiet"]
    timing = timed(Job([calibra, "solve", level, *options]))
    (row,) = csv.DictReader(timing.output.splitlines())
    return Result(int(row["available"]), int(row["bound"]), timing.seconds, timing.peak_bytes)


def peer(level: Path, horizon: int) -> Result:
    command = [sys.executable, str(PEERS / "grid_mip.py"), "cpsat", str(level), str(horizon)]
    output = subprocess.run([*command, "--limit", str(PEER_LIMIT)], check=True, capture_output=True, text=True)
    return Result(**json.loads(output.stdout))


def race(calibra: Path, name: str, horizon: int) -> tuple[float, list[str]]:
    """How many times faster calibra is, or 0 unless both prove the same answer, and the table's row."""
    level = grid_levels.CASES / f"{name}.toml"
    # A run of milliseconds is at the mercy of the scheduler, so it is the median of several.
    ours = sorted((solve(calibra, level, horizon) for _ in range(9)), key=lambda result: result.seconds)[4]
    theirs = peer(level, horizon)
    agree = ours.proven and theirs.best <= ours.best <= theirs.bound
    ratio = theirs.seconds / ours.seconds if agree else 0.0
    times = [f"{ours.seconds * 1000:.1f} ms", f"{theirs.seconds:.2f} s", f"{ratio:.0f}×"]
    return ratio, [name, str(horizon), ours.answer, theirs.answer, *times]


def table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    print(f"\n### {title}\n")
    print_table(header, rows)


def against_the_peer(calibra: Path) -> None:
    header = ["level", "horizon", "answer", "CP-SAT's answer", "calibra", "CP-SAT", "faster by", "target"]
    races = [race(calibra, "north-pole", horizon) for horizon in (30, 60)]
    table("The North Pole: 100× faster than CP-SAT", header, [[*row, verdict(ratio >= 100)] for ratio, row in races])

    beyond = {(name, horizon) for name, horizon, _, _ in BEYOND_THE_PEER}
    names = sorted(path.stem for path in grid_levels.CASES.glob("*.toml") if path.stem != "north-pole")
    cases = [(name, horizon) for name in names for horizon in grid_levels.horizons(grid_levels.case(name))]
    races = [race(calibra, *case) for case in cases if case not in beyond]
    # Where CP-SAT runs out of time there is no ratio to average, only a floor under one.
    ratios = [ratio for ratio, row in races if ".." not in row[3]]
    mean = statistics.geometric_mean(ratios) if all(ratios) else 0.0
    rows = [[*row, verdict(ratio >= 1)] for ratio, row in races]
    rows.append(["geometric mean, where CP-SAT proves", "", "", "", "", "", f"{mean:.0f}×", verdict(mean >= 30)])
    table("The other cases: none slower than CP-SAT, and 30× faster on the whole", header, rows)


def beyond_the_peer(calibra: Path) -> None:
    rows = []
    for name, horizon, limit, (least, most) in BEYOND_THE_PEER:
        level = grid_levels.CASES / f"{name}.toml"
        ours = solve(calibra, level, horizon, limit)
        theirs = "not run" if name == "north-pole" else peer(level, horizon).answer
        met = ours.proven and least <= ours.best <= most
        rows.append([name, str(horizon), ours.answer, f"{ours.seconds:.2f} s", f"{limit} s", theirs, verdict(met)])
    header = ["level", "horizon", "answer", "calibra", "limit", f"CP-SAT after {PEER_LIMIT} s", "target"]
    table("Hard cases: proven within the limit", header, rows)


def variations(calibra: Path, scratch: Path) -> None:
    families: dict[str, list[Result]] = {}
    for level in grid_levels.variations():
        result = solve(calibra, grid_levels.write(level, scratch), level["horizon"])
        families.setdefault(level["name"].rpartition("-")[0], []).append(result)
    families["all"] = [result for results in families.values() for result in results]
    rows = []
    for name, results in families.items():
        proven = sum(result.proven for result in results)
        median = statistics.median(result.seconds for result in results)
        target = verdict(100 * proven >= 95 * len(results)) if name == "all" else ""
        rows.append([name, f"{proven} of {len(results)}", f"{median * 1000:.0f} ms", target])
    table(f"Seeded variations: 95% proven within {DEFAULT_LIMIT} s", ["family", "proven", "median", "target"], rows)


def large_levels(calibra: Path, scratch: Path) -> None:
    rows = []
    for level in grid_levels.large_levels():
        result = solve(calibra, grid_levels.write(level, scratch), level["horizon"])
        size = [str(len(level["component"])), str(level["horizon"]), str(level["activations_per_minute"])]
        gap = f"{(result.bound - result.best) / max(result.bound, 1):.2%}"
        met = result.seconds <= 1.1 * DEFAULT_LIMIT and result.peak_bytes < 1024 * MIB
        rows.append(
            [*size, result.answer, gap, f"{result.seconds:.2f} s", f"{result.peak_bytes // MIB} MiB", verdict(met)]
        )
    header = ["components", "horizon", "activations a minute", "answer", "gap", "time", "peak memory", "target"]
    table(f"Large levels: within 10% of the {DEFAULT_LIMIT} s limit, in under 1 GiB", header, rows)


def run(calibra: Path, scratch: Path) -> None:
    against_the_peer(calibra)
    beyond_the_peer(calibra)
    variations(calibra, scratch / "grid")
    large_levels(calibra, scratch / "grid")
