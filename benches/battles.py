"""Battles of five families: exact, beside Storm, and sampled, beside the best results that are known."""

import csv
import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

import natural_battles
from measure import PEERS, Job, Timing, duration, medians, print_table, require, target, timed

ROOT = Path(__file__).resolve().parent.parent
Table = dict[str, Any]
# Learning was tuned on seeds from 10 up.
SEEDS = range(5)
# The mean and the worst gap in points, and the seconds.
LEARNING_TARGETS = {
    "duel": (1.0, 3.0, 1.5),
    "skirmish": (1.0, 3.0, 1.5),
    "tabletop": (1.5, 3.0, 4.0),
    "boss": (1.5, 3.0, 4.0),
    "trek": (2.5, 6.0, 10.0),
}


def known(family: str, seed: int) -> dict[str, str]:
    rows = csv.DictReader((ROOT / "benches" / "natural_battles.csv").read_text().splitlines())
    return next(row for row in rows if (row["family"], row["seed"]) == (family, str(seed)))


def write(level: Table, scratch: Path) -> Path:
    path = scratch / f"{level['name']}.toml"
    path.write_text("".join(f"{key} = {natural_battles.inline(value)}\n" for key, value in level.items()))
    return path


def solve(calibra: Path, path: Path, *options: str, runs: int = 1) -> tuple[dict[str, str], Timing]:
    [timing] = medians([Job([calibra, "solve", "--format", "csv", *options, path])], runs)
    return next(csv.DictReader(timing.output.splitlines())), timing


def exact(calibra: Path, scratch: Path) -> None:
    rows = []
    for family in ("duel", "skirmish"):
        timings = []
        for seed in SEEDS:
            row, timing = solve(calibra, write(natural_battles.make(family, seed), scratch))
            require(row["status"] == "optimal", f"{family} {seed} is not exact")
            for column, answer in (("win_chance", "best"), ("novice_chance", "novice")):
                require(abs(float(row[column]) - float(known(family, seed)[answer])) < 1e-6, f"{family} {seed} differs")
            timings.append(timing)
        slowest = max(timing.seconds for timing in timings)
        megabytes = max(timing.peak_bytes for timing in timings) / 1e6
        median = duration(statistics.median(timing.seconds for timing in timings))
        is_met = slowest <= 3 and megabytes <= 300
        rows.append([f"`{family}`", median, duration(slowest), f"{megabytes:.0f} MB", target("3 s, 300 MB", is_met)])

    small: Table = natural_battles.make("duel", 0) | {"name": "small", "supplies": {"herb": 0}}
    small["heroes"]["wanderer"] |= {"hp": 20, "mp": 5}
    small["things"]["tyrant"] |= {"hp": 20}
    path = write(small, scratch)
    chance, whole = medians([Job([calibra, "solve", "--format", form, path]) for form in ("value", "csv")], 15)
    rows.append(["a `duel` of 20 hp each", duration(chance.seconds), "", "", target("10 ms", chance.seconds <= 0.01)])
    rows.append(["the same, with its bottleneck", duration(whole.seconds), "", "", ""])
    print_table(["exact, best and novice", "median", "slowest", "memory", "target"], rows)


def storm(calibra: Path, scratch: Path) -> None:
    path = write(natural_battles.make("duel", 0), scratch)
    row, ours = solve(calibra, path)
    theirs = timed(Job([sys.executable, PEERS / "duel_storm.py", path]))
    require(abs(float(row["win_chance"]) - float(theirs.output.split()[-1])) < 1e-5, "Storm's chance differs")
    ratio = theirs.seconds / ours.seconds
    sides = [f"{duration(timing.seconds)}, {timing.peak_bytes / 1e6:.0f} MB" for timing in (ours, theirs)]
    figures = ["`duel` 0", *sides, f"{ratio:.0f}×", target("10×", ratio >= 10)]
    print_table(["level", "calibra", "Storm", "faster by", "target"], [figures])


def sampling(calibra: Path, scratch: Path) -> None:
    subprocess.run(["cargo", "build", "--release", "--locked", "--quiet", "--example", "novice"], cwd=ROOT, check=True)
    rows = []
    for family in natural_battles.FAMILIES:
        path = write(natural_battles.make(family, 0), scratch)
        [row] = json.loads(
            timed(Job([calibra, "solve", "--format=json", "--explain", "--sample", "--runs=9", path])).output
        )
        uses = [it for it in row["insights"] if it["kind"] == "uses" and it["player"] == "novice" and it["action"]]
        actions = sum(it["times"] for it in uses)
        runs = round(10_000_000 / actions)
        seconds = float(timed(Job([calibra.parent / "examples" / "novice", path, str(runs)])).output)
        speed = runs * actions / seconds / 1e6
        rows.append([f"`{family}`", f"{actions:.0f}", f"{speed:.1f} million", target("5 million", speed >= 5)])
    print_table(["the novice, on one core", "actions in a run", "actions a second", "target"], rows)


def learning(calibra: Path, scratch: Path) -> None:
    rows = []
    for family, (mean_target, worst_target, time_target) in LEARNING_TARGETS.items():
        gaps, times = [], []
        for seed in SEEDS:
            row, timing = solve(calibra, write(natural_battles.make(family, seed), scratch), "--sample")
            gaps.append(100 * (float(known(family, seed)["best"]) - float(row["win_chance"])))
            times.append(timing.seconds)
        mean, seconds = statistics.mean(gaps), statistics.mean(times)
        is_met = mean <= mean_target and max(gaps) <= worst_target and seconds <= time_target
        goal = target(f"{mean_target}, {worst_target}, {time_target} s", is_met)
        rows.append([f"`{family}`", f"{mean:.1f}", f"{max(gaps):.1f}", duration(seconds), goal])

    easy = natural_battles.make("boss", 0) | {"name": "easy", "encounters": [{"fight": ["thorn", "wisp"]}]}
    row, timing = solve(calibra, write(easy, scratch), runs=15)
    require(row["status"] == "sampled" and float(row["novice_chance"]) == 1, "the easy battle is not easy")
    rows.append(["one that the novice wins", "", "", duration(timing.seconds), target("50 ms", timing.seconds <= 0.05)])
    print_table(["learned play", "mean gap", "worst gap", "mean time", "target"], rows)


def with_ranks(family: str) -> Table:
    """The heroes' hit points grow over 99 ranks, and so does their damage where stats set it. Rank 50 is as generated."""
    level: Table = natural_battles.make(family, 0) | {"rank": 50}
    for hero in level["heroes"].values():
        for stat in hero.keys() & {"hp", "atk", "mag", "bonus"}:
            hero[stat] = [round(hero[stat] * (50 + rank) / 100) for rank in range(1, 100)]
    return level


def at_rank(level: Table, rank: int) -> Table:
    """The same level without ranks, so that no other rank is looked at."""
    heroes = {
        name: {
            key: value[rank - 1] if isinstance(value, list) and len(value) == 99 else value
            for key, value in hero.items()
        }
        for name, hero in level["heroes"].items()
    }
    return level | {"name": f"rank-{rank}", "rank": 1, "heroes": heroes}


def ranks(calibra: Path, scratch: Path) -> None:
    rows = []
    for family in ("tabletop", "boss"):
        level = with_ranks(family)
        row, search = solve(calibra, write(level, scratch))
        _, one = solve(calibra, write(at_rank(level, 50), scratch))
        required = int(row["required"])
        nearby = range(required - 2, required + 2)
        chances = [float(solve(calibra, write(at_rank(level, rank), scratch))[0]["win_chance"]) for rank in nearby]
        ratio = search.seconds / one.seconds
        is_met = chances[0] < 0.99 <= chances[2] and ratio <= 3
        each = ", ".join(f"{rank}: {chance:.1%}" for rank, chance in zip(nearby, chances, strict=True))
        rows.append([f"`{family}`", str(required), each, f"{ratio:.1f}×", target("within one, 3×", is_met)])
    print_table(["99 ranks", "`required`", "each rank solved", "of one rank's time", "target"], rows)


def run(calibra: Path, scratch: Path) -> None:
    for part in (exact, sampling, learning, ranks, storm):
        part(calibra, scratch)
        print(flush=True)
