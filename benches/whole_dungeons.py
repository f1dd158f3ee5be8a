"""Times dungeons with fights, gains, dice, locks and floors, as whole processes."""

import json
import statistics
from pathlib import Path
from typing import Any

import natural_levels
from measure import Job, duration, print_table, require, target, timed
from natural_levels import Table

SEEDS = range(40)
Row = dict[str, Any]


def solve(calibra: Path, scratch: Path, level: Table, time_limit: float) -> Row:
    """The level's row, with the `seconds` and `megabytes` that it took."""
    path = scratch / "level.toml"
    path.write_text(natural_levels.toml(level), encoding="utf-8")
    timing = timed(Job([calibra, "solve", path, "--format", "json", "--quiet", "--time-limit", str(time_limit)]))
    row: Row = json.loads(timing.output)[0]
    return row | {"seconds": timing.seconds, "megabytes": timing.peak_bytes / 2**20}


def figures(name: str, rows: list[Row], done: list[bool], least: float, median: float) -> list[str]:
    share, times = statistics.mean(done), [row["seconds"] for row in rows]
    goal = target(f"{least:.0%}, median under {duration(median)}", share >= least and statistics.median(times) < median)
    return [name, f"{share:.0%}", duration(statistics.median(times)), duration(max(times)), goal]


def tower_of(floors: int, seed: int) -> Table:
    """`gems 11` floors, in which each goal but the last is stairs to where the next floor starts."""
    levels = [natural_levels.make("gems", 11, "none", seed * floors + floor) for floor in range(floors)]
    maps = [level.pop("map") for level in levels]
    maps = [picture.replace("S", "v") if floor > 0 else picture for floor, picture in enumerate(maps)]
    maps = [picture.replace("G", "^") if floor < floors - 1 else picture for floor, picture in enumerate(maps)]
    legend = levels[0]["legend"] | {'"^"': "up", "v": "down"}
    return levels[0] | {"floors": [{"map": picture} for picture in maps], "legend": legend}


def is_proven(row: Row) -> bool:
    return row["status"] in ("optimal", "impossible")


def is_decided(row: Row) -> bool:
    """Whether the level is proven impossible, or is won and known to have a soft-lock or none."""
    return bool(row["status"] == "impossible" or (row["status"] == "optimal" and row["soft_lock"] != "unknown"))


def has_exact_chance(row: Row) -> bool:
    return bool(row["status"] == "impossible" or (row["win_chance"] is not None and row["message"] is None))


def run_families(calibra: Path, scratch: Path) -> None:
    """Each share is of all the levels that were generated."""

    def rows(family: str, size: int, cap: str = "none", seeds: range = SEEDS) -> list[Row]:
        return [solve(calibra, scratch, natural_levels.make(family, size, cap, seed), 1) for seed in seeds]

    table = []
    for family, size in (("gems", 11), ("boss", 12)):
        found = rows(family, size)
        table.append(figures(f"`{family} {size}`, proven", found, list(map(is_proven, found)), 0.9, 1))
    for size in (11, 21):
        levels = [natural_levels.make("tower", size, "none", seed) for seed in SEEDS]
        needs = [(level, solve(calibra, scratch, level, 1)["required"]) for level in levels]
        found = [solve(calibra, scratch, level | {"health": need or 1}, 1) for level, need in needs]
        table.append(figures(f"`tower {size}` with a grant, proven", found, list(map(is_proven, found)), 1, 0.05))
    found = rows("locks", 21, seeds=range(200))
    table.append(figures("`locks 21`, decided", found, list(map(is_decided, found)), 0.99, 0.01))
    found = rows("rolls", 7)
    table.append(figures("`rolls 7`, an exact win chance", found, list(map(has_exact_chance, found)), 1, 1))
    print_table(["levels", "share", "median", "slowest", "target"], table)


def run_towers(calibra: Path, scratch: Path) -> None:
    table = []
    for seed in range(6):
        row = solve(calibra, scratch, tower_of(7, seed), 10)
        require(row["status"] != "error", row["message"])
        is_met = (row["required"] or row["status"] == "impossible") and row["seconds"] <= 10 and row["megabytes"] < 1024
        answer = (
            f"{row['bound']}..{row['required']}" if row["status"] == "bounded" else row["required"] or row["status"]
        )
        table.append(
            [str(seed), str(answer), duration(row["seconds"]), f"{row['megabytes']:.0f} MiB", target("1 GiB", is_met)]
        )
    print_table(["seven `gems 11` floors, seed", "required", "time", "peak memory", "target"], table)


def run(calibra: Path, scratch: Path) -> None:
    run_families(calibra, scratch)
    print()
    run_towers(calibra, scratch)
