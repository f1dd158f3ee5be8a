"""Win chances beside icepool, on energy levels of the batch workload."""

import json
import sys
from pathlib import Path

from measure import PEERS, Job, duration, medians, print_table, require, target, timed, workload

LEVELS = 30


def run(calibra: Path, scratch: Path) -> None:
    folder = workload("batch", scratch / "batch", 2 * LEVELS)
    files = [path for path in sorted(folder.rglob("*.toml")) if '"energy"' in path.read_text()]
    (ours,) = medians([Job([calibra, "solve", *files, "--format", "json", "--jobs", "1"])], 21)
    theirs = [json.loads(timed(Job([sys.executable, PEERS / "dice_icepool.py", path])).output) for path in files]
    pairs = [(row["win_chance"], peer["win_chance"]) for row, peer in zip(json.loads(ours.output), theirs, strict=True)]
    error = max(abs(found - exact) / exact if exact else found for found, exact in pairs)
    require(error < 1e-9, "the win chances differ")
    seconds = sum(peer["seconds"] for peer in theirs)
    ratio = seconds / ours.seconds

    large = scratch / "large.toml"
    large.write_text('kind = "energy"\nlives = 10\nenergy = 10000\nencounters = [{ damage = "d19", times = 10000 }]\n')
    (billion,) = medians([Job([calibra, "solve", large, "--format", "json"])], 3)
    require(0 < json.loads(billion.output)[0]["win_chance"] < 1, "the large level has no win chance")

    result = f"{ratio:,.0f}× faster; relative difference at most {error:.0e}"
    rows = [
        [
            f"{LEVELS} levels, one thread",
            duration(ours.seconds),
            duration(seconds),
            result,
            target("1,000×", ratio >= 1000),
        ],
        ["lives × energy × encounters = 10^9", duration(billion.seconds), "", "", ""],
    ]
    print_table(["win chances", "calibra", "icepool", "result", "target"], rows)
