"""RPG Maker games: the novice's speed, and `init` and `report` of Lantern and of a game of 80 troops.

The large game is made from Lantern's enemies. To measure a real one instead, set CALIBRA_GAME to its folder.
"""

import csv
import json
import os
import random
import shutil
import subprocess
from pathlib import Path
from typing import Any

from measure import Job, Timing, duration, print_table, require, target, timed

ROOT = Path(__file__).resolve().parent.parent
LANTERN = ROOT / "tests" / "cases" / "lantern"
TROOPS = 80
RUNS = 100_000
# The engine itself plays 300 to 600 battles a second under Node.
NOVICE_TARGET = 200 * 600


def read(game: Path, name: str) -> Any:
    return json.loads((game / "data" / f"{name}.json").read_text())


def write(game: Path, name: str, records: Any) -> None:
    (game / "data" / f"{name}.json").write_text(json.dumps(records))


def generate(game: Path) -> None:
    """Each troop is one of Lantern's, with enemies of its own that are from half as strong to twice."""
    shutil.copytree(LANTERN / "data", game / "data")
    chooser = random.Random(0)
    old_enemies = read(game, "Enemies")
    old_troops = read(game, "Troops")[1:]
    enemies: list[Any] = [None]
    troops: list[Any] = [None]
    for number in range(1, TROOPS + 1):
        strength = 0.5 + 1.5 * number / TROOPS
        troop = chooser.choice(old_troops)
        new_ids = {}
        for old_id in sorted({member["enemyId"] for member in troop["members"]}):
            enemy = old_enemies[old_id]
            params = [round(value * strength**0.5) for value in enemy["params"]]
            new_ids[old_id] = len(enemies)
            enemies.append(enemy | {"id": len(enemies), "name": f"{enemy['name']} {number}", "params": params})
        members = [member | {"enemyId": new_ids[member["enemyId"]]} for member in troop["members"]]
        troops.append(troop | {"id": number, "name": f"{troop['name']} {number}", "members": members})
    write(game, "Enemies", enemies)
    write(game, "Troops", troops)
    encounters = [{"regionSet": [], "troopId": number, "weight": 1} for number in range(1, TROOPS + 1)]
    write(game, "Map001", {"encounterList": encounters, "events": []})


def novice(calibra: Path) -> None:
    subprocess.run(["cargo", "build", "--release", "--locked", "--quiet", "--example", "novice"], cwd=ROOT, check=True)
    rows = []
    for level in sorted((LANTERN / "levels").iterdir()):
        speed = RUNS / float(timed(Job([calibra.parent / "examples" / "novice", level, str(RUNS)])).output)
        rows.append([f"`{level.stem}`", f"{speed:,.0f}", target(f"{NOVICE_TARGET:,}", speed >= NOVICE_TARGET)])
    print_table(["the novice, on one core", "battles a second", "target"], rows)


def report(calibra: Path, game: Path) -> tuple[int, Timing]:
    """How many results there are, and the time."""
    timing = timed(Job([calibra, "report", game / "levels", "--out", game / "reports"]))
    rows = list(csv.DictReader((game / "reports" / "difficulty.csv").read_text("utf-8-sig").splitlines()))
    require(all(row["win_chance"] for row in rows), f"a level of {game} has no result")
    return len(rows), timing


def line(job: str, timing: Timing, most_seconds: int) -> list[str]:
    goal = target(f"{most_seconds} s", timing.seconds <= most_seconds)
    return [job, duration(timing.seconds), duration(timing.processor_seconds), goal]


def commands(calibra: Path, scratch: Path) -> None:
    lantern = shutil.copytree(LANTERN, scratch / "lantern")
    levels, timing = report(calibra, lantern)
    rows = [line(f"`report` of Lantern's {levels} levels", timing, 30)]

    game = scratch / "game"
    if folder := os.environ.get("CALIBRA_GAME"):
        inner = Path(folder, "www") if Path(folder, "www", "data").is_dir() else Path(folder)
        shutil.copytree(inner / "data", game / "data")
    else:
        generate(game)
    started = timed(Job([calibra, "init", game]))
    levels, timing = report(calibra, game)
    troops = levels + started.output.count("No file for troop")
    rows.append(line(f"`init` of a game of {troops} troops", started, 300))
    rows.append(line(f"`report` of its {levels} levels", timing, 300))
    print_table(["job", "time", "processor time", "target"], rows)


def run(calibra: Path, scratch: Path) -> None:
    novice(calibra)
    print(flush=True)
    commands(calibra, scratch)
