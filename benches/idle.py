"""Holds the search of idle games to its targets, beside the player who buys the quickest payback."""

import csv
import re
import statistics
from dataclasses import dataclass
from pathlib import Path

import cookie_clicker
import empires
import natural_levels
from economies import CASES
from grid import DEFAULT_LIMIT, MIB
from measure import Job, Timing, duration, print_table, require, target, timed
from natural_levels import Table

SEEDS = range(1, 6)
HOUR = 3_600
DAY = 86_400
SHORT_LIMIT = 0.5


@dataclass(frozen=True)
class Trial:
    """calibra on one level. Each lead is its result as a multiple of the payback player's, less one."""

    peer: int
    best: int
    bound: int | None
    short_lead: float
    peak_bytes: int
    replay: Timing
    seconds_saved: int
    """By how much it beats that player to what the player has by half time."""

    @property
    def lead(self) -> float:
        return self.best / self.peer - 1


def solve(calibra: Path, path: Path, limit: float) -> tuple[dict[str, str], Timing]:
    timing = timed(Job([calibra, "solve", path, "--time-limit", str(limit), "--format", "csv", "--quiet"]))
    (row,) = csv.DictReader(timing.output.splitlines())
    return row, timing


def number(pattern: str, text: str) -> int:
    found = re.search(pattern, text)
    require(found is not None, f"no `{pattern}` in {text}")
    return int(found[1]) if found else 0


def replay(calibra: Path, path: Path, purchases: list[tuple[int, str]], horizon: int) -> tuple[int, Timing]:
    schedule = ", ".join(f"{second}: {name}" for second, name in purchases if second <= horizon)
    timing = timed(Job([calibra, "replay", path, "--horizon", str(horizon), "--schedule", schedule]))
    return number(r"this schedule earns (\d+)", timing.output), timing


def trial(calibra: Path, scratch: Path, level: Table) -> Trial:
    path = scratch / "level.toml"
    path.write_text(natural_levels.toml(level), encoding="utf-8")
    purchases = empires.greedy(level)
    peer, replay_timing = replay(calibra, path, purchases, level["horizon"])
    row, timing = solve(calibra, path, DEFAULT_LIMIT)
    short_row, _ = solve(calibra, path, SHORT_LIMIT)
    half_time = level["horizon"] // 2
    halfway, _ = replay(calibra, path, purchases, half_time)
    explained = timed(Job([calibra, "solve", path, "--set", f"target={halfway}", "--time-limit", str(SHORT_LIMIT)]))
    earliest = number(r"can be met (?:by|is) second (\d+)", explained.output)
    bound = int(row["bound"]) if row["bound"] else None
    short_lead = int(short_row["available"]) / peer - 1
    return Trial(peer, int(row["available"]), bound, short_lead, timing.peak_bytes, replay_timing, half_time - earliest)


def empire_rows(hours: list[Trial], days: list[Trial]) -> list[list[str]]:
    rows = []
    for name, trials in [("an hour", hours), ("a day", days)]:
        least = min(it.lead for it in trials)
        mean = statistics.mean(it.lead for it in trials)
        verdicts = f"{target('never below', least >= 0)}; {target('5% on average', mean >= 0.05)}"
        rows.append([f"`empires`, {name}, in 10 s", f"{least:+.1%} at least, {mean:+.1%} on average", verdicts])
    least = min(it.short_lead for it in hours + days)
    rows.append(["the same, in 0.5 s", f"{least:+.1%} at least", target("never below", least >= 0)])
    saved = min(it.seconds_saved for it in hours + days)
    rows.append(["`earliest`, in 0.5 s", f"at least {saved} s sooner", target("never later", saved >= 0)])
    peak = max(max(it.peak_bytes, it.replay.peak_bytes) for it in days)
    rows.append(["a day's memory", f"{peak / MIB:.0f} MB", target("200 MB", peak <= 200 * MIB)])
    slowest = max(it.replay.seconds for it in days)
    return [*rows, ["a day's `replay`", duration(slowest), target("1 s", slowest < 1)]]


def hard_cases(calibra: Path) -> list[list[str]]:
    row, _ = solve(calibra, CASES / "two-outputs.toml", 2)
    best = int(row["available"])
    rows = [["`two-outputs`, in 2 s", f"{best:,}", target("1,371,321", best >= 1_371_321)]]
    for name in ["dear-booster", "short-idle"]:
        row, timing = solve(calibra, CASES / f"{name}.toml", DEFAULT_LIMIT)
        is_met = row["status"] == "optimal" and timing.seconds <= 1
        rows.append([f"`{name}`", f"{row['status']} in {duration(timing.seconds)}", target("proven in 1 s", is_met)])
    return rows


def run(calibra: Path, scratch: Path) -> None:
    hours = [trial(calibra, scratch, empires.make(6, HOUR, seed)) for seed in SEEDS]
    days = [trial(calibra, scratch, empires.make(10, DAY, seed)) for seed in SEEDS]
    print_table(["levels", "result", "target"], empire_rows(hours, days) + hard_cases(calibra))
    print()
    rows = []
    for name, horizon in [("an hour", HOUR), ("a day", DAY)]:
        it = trial(calibra, scratch, cookie_clicker.make(horizon))
        bound = f"{it.bound / it.best:.0f}× that" if it.bound else "none"
        rows.append([name, f"{it.peer:,}", f"{it.best:,} ({it.lead:+.1%})", bound])
    print_table(["Cookie Clicker", "the payback player", "calibra, in 10 s", "bound"], rows)
