"""Times the grid search on idle games, factories and build orders, as whole processes."""

import csv
import math
import statistics
from fractions import Fraction
from pathlib import Path

import grid_levels
import natural_levels
from grid import DEFAULT_LIMIT, Result, solve, table
from measure import Job, duration, medians, target
from natural_levels import Table

CASES = grid_levels.CASES.parent / "economies"
SEEDS = range(20)
FACTORIES = [("power", 4), ("power", 6), ("capped", 6), ("chain", 8), ("rts", 6)]
IDLE_GAMES = [("idle", 5, 180), ("idle", 6, 300), ("clicker", 5, 3600)]


def solved(calibra: Path, scratch: Path, level: Table, limit: int) -> Result:
    path = scratch / "level.toml"
    path.write_text(natural_levels.toml(level), encoding="utf-8")
    return solve(calibra, path, level["horizon"], limit)


def gap(result: Result) -> float:
    return (result.bound - result.best) / max(result.bound, 1)


def quickest_payback(level: Table) -> int:
    """What a player of `upgraded` makes who always saves for the least cost per income, and stops at the best moment."""
    parts = level["component"]
    owned = {part["name"]: part.get("start", 0) for part in parts}

    def income(units: dict[str, int]) -> Fraction:
        rates = ((part["name"], Fraction(str(part["produces"]["gold"]))) for part in parts if "produces" in part)
        return sum((units[name] * rate * 2 ** units.get(f"better-{name}", 0) for name, rate in rates), Fraction(0))

    now, gold, best = 0, Fraction(0), Fraction(0)
    while now < level["horizon"]:
        rate, offers = income(owned), []
        best = max(best, gold + rate * (level["horizon"] - now))
        for part in parts:
            name, count = part["name"], owned[part["name"]]
            if count < part.get("max", math.inf) and (gain := income(owned | {name: count + 1}) - rate):
                cost = math.ceil(part["cost"]["gold"] * Fraction(str(part.get("cost_growth", 1))) ** count)
                offers.append((cost / gain, cost, name))
        _, cost, name = min(offers)
        wait = max(1, math.ceil((cost - gold) / rate))
        now, gold = now + wait, gold + wait * rate - cost
        owned[name] += 1
    return int(best)


def first_second(calibra: Path, scratch: Path) -> list[str]:
    shortfalls = []
    for row in csv.DictReader((CASES / "natural.csv").read_text().splitlines()):
        level = natural_levels.make(row["family"], int(row["size"]), int(row["horizon"]), int(row["seed"]))
        shortfalls.append(1 - solved(calibra, scratch, level, 1).best / int(row["best_known"]))
    worst = max(shortfalls)
    return [
        f"the {len(shortfalls)} of `natural.csv`, in 1 s",
        f"at worst {worst:.1%} below the best known",
        target("2%", worst <= 0.02),
    ]


def proofs(name: str, results: list[Result], limit: int) -> list[str]:
    proven, slowest = sum(result.proven for result in results), max(result.seconds for result in results)
    return [
        name,
        f"{proven} of {len(results)} proven, the slowest in {duration(slowest)}",
        target(f"{limit} s", proven == len(results)),
    ]


def idle_games(calibra: Path, scratch: Path) -> list[list[str]]:
    rows = []
    for family, size, horizon in IDLE_GAMES:
        results = [solved(calibra, scratch, natural_levels.make(family, size, horizon, seed), 1) for seed in SEEDS]
        rows.append(proofs(f"`{family} {size} {horizon}`", results, 1))
    results = [solve(calibra, CASES / "bakery.toml", horizon) for horizon in (300, 900, 1800, 3600, 7200)]
    rows.append(proofs("`bakery`, at each horizon", results, DEFAULT_LIMIT))
    levels = [natural_levels.make("upgraded", 8, 10_000, seed) for seed in range(5)]
    results = [solved(calibra, scratch, level, DEFAULT_LIMIT) for level in levels]
    widest, lead = (
        max(map(gap, results)),
        min(result.best / quickest_payback(level) for result, level in zip(results, levels)),
    )
    figure = f"a gap of at most {widest:.1%}, and at least {lead:.2f}× the quickest payback"
    return [*rows, ["`upgraded 8 10000`, 5 seeds", figure, target("10%, and 1×", widest < 0.1 and lead >= 1)]]


def geodes(calibra: Path, scratch: Path) -> list[str]:
    trivial = scratch / "trivial.toml"
    trivial.write_text(natural_levels.toml(natural_levels.make("chain", 1, 1, 0)), encoding="utf-8")
    jobs = [Job([calibra, "solve", trivial, "--format", "csv", "--quiet"])]
    for name, horizon in [(name, horizon) for name in ("geodes-1", "geodes-2") for horizon in ("24", "32")]:
        jobs.append(
            Job(
                [
                    calibra,
                    "solve",
                    grid_levels.CASES / f"{name}.toml",
                    "--horizon",
                    horizon,
                    "--format",
                    "csv",
                    "--quiet",
                ]
            )
        )
    floor, *times = (timing.seconds for timing in medians(jobs, 51))
    figure = f"at most {duration(max(times))}, {max(times) / floor:.1f}× a trivial level"
    return ["the geode levels", figure, target("2×", max(times) <= 2 * floor)]


def factories(calibra: Path, scratch: Path) -> None:
    families = {
        f"`{family} {size} 60`": [
            solved(calibra, scratch, natural_levels.make(family, size, 60, seed), DEFAULT_LIMIT) for seed in SEEDS
        ]
        for family, size in FACTORIES
    }
    families["all"] = [result for results in families.values() for result in results]
    rows = []
    for name, results in families.items():
        share, mean = statistics.mean(result.proven for result in results), statistics.mean(map(gap, results))
        rows.append([name, f"{share:.0%}", target("75%", share >= 0.75), f"{mean:.2%}", target("1%", mean < 0.01)])
    table(
        f"Factories and build orders in {DEFAULT_LIMIT} s", ["levels", "proven", "target", "mean gap", "target"], rows
    )


def run(calibra: Path, scratch: Path) -> None:
    rows = [first_second(calibra, scratch), *idle_games(calibra, scratch), geodes(calibra, scratch)]
    table("First schedules, and levels that consume nothing", ["levels", "result", "target"], rows)
    factories(calibra, scratch)
