"""Builds calibra and its peers, makes the seeded workloads, checks that the answers agree, and prints the figures.

    pip install -r benches/requirements.txt
    python benches/run.py [throughput] [growth] [library] [dice] [fights] [tables] [rebalancing] [live]
                          [battles] [rpg-maker] [dungeon] [whole-dungeons] [towers] [grid] [economies] [idle]

Needs g++, LibreOffice, Chromium and Linux. All the parts take about 45 minutes; keep the machine otherwise idle.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import battles
import dice
import dungeon
import economies
import fights
import grid
import growth
import idle
import library
import live
import rebalancing
import rpg_maker
import tables
import throughput
import towers
import whole_dungeons

ROOT = Path(__file__).resolve().parent.parent
PARTS: dict[str, Callable[[Path, Path], None]] = {
    "throughput": throughput.run,
    "growth": growth.run,
    "library": library.run,
    "dice": dice.run,
    "fights": fights.run,
    "battles": battles.run,
    "rpg-maker": rpg_maker.run,
    "tables": tables.run,
    "rebalancing": rebalancing.run,
    "live": live.run,
    "dungeon": dungeon.run,
    "whole-dungeons": whole_dungeons.run,
    "towers": towers.run,
    "grid": grid.run,
    "economies": economies.run,
    "idle": idle.run,
}


def main(names: list[str]) -> None:
    if not set(names) <= set(PARTS):
        sys.exit(__doc__)
    subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=ROOT, check=True)
    calibra = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release" / "calibra"
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{processor[1] if processor else 'Unknown processor'}, {os.cpu_count()} cores\n")
    for name in names or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[name](calibra, Path(scratch))
        print(flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
