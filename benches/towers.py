"""Times the search on real and generated towers against a plain annealer, and decides public Zelda dungeons.

The real levels need checkouts of tacthgin/MagicTower and TheVGLC/TheVGLC, whose folders are given in the variables
MAGIC_TOWER and VGLC. Without one, its table is left out.
"""

import os
import subprocess
from pathlib import Path

import natural_levels
import tower_levels
import zelda_levels
from measure import PEERS, Job, duration, print_table, require, target, timed
from tower_levels import Tower
from whole_dungeons import Row, solve

TIME_LIMIT = 10
PEER_SECONDS = 5
OTHER_STATS = [(9, 10), (10, 8), (9, 8)]


def peer(scratch: Path, tower: Tower, attack: int, defence: int) -> int | None:
    """The least health that the peer finds."""
    binary, graph = scratch / "annealer", scratch / "graph.txt"
    if not binary.exists():
        subprocess.run(["g++", "-O2", "-o", binary, PEERS / "tower_annealer.cpp"], check=True)
    graph.write_text(tower.for_the_peer(PEER_SECONDS, attack, defence), encoding="utf-8")
    return int(timed(Job([binary], graph)).output) or None


def shown(row: Row, column: str) -> str:
    require(row["status"] != "error", row["message"])
    return f"{row[column]} (bound {row['bound']})" if row["status"] == "bounded" else str(row[column] or row["status"])


def against_the_peer(name: str, row: Row, theirs: int | None) -> list[str]:
    is_met = theirs is None or (row["required"] or theirs + 1) <= theirs
    goal = target(f"the annealer's {theirs or 'none'}", is_met)
    return [name, shown(row, "required"), duration(row["seconds"]), goal]


def run_real(calibra: Path, scratch: Path, game: Path) -> None:
    folder = scratch / "real"
    folder.mkdir()
    (folder / "calibra.toml").write_text(natural_levels.toml(tower_levels.real_project(game)), encoding="utf-8")

    def result(has_shops: bool = False, attack: int = 10, defence: int = 10, **keys: str) -> Row:
        return solve(calibra, folder, tower_levels.real_level(game, has_shops, attack, defence) | keys, TIME_LIMIT)

    row = result()
    passes = subprocess.run([calibra, "check", folder / "level.toml"], capture_output=True, check=False).returncode == 0
    goal = target("30 at most, and `check` passes", (row["required"] or 31) <= 30 and passes)
    table = [["health needed", shown(row, "required"), duration(row["seconds"]), goal]]
    for attack, defence in OTHER_STATS:
        theirs = peer(scratch, tower_levels.real_tower(game), attack, defence)
        name = f"health needed with attack {attack}, defence {defence}"
        table.append(against_the_peer(name, result(False, attack, defence), theirs))
    without, with_shops = result(maximize="health"), result(True, maximize="health")
    left = without["available"] or 0
    for name, row, goal in (
        ("health left of 400", without, target("480", left >= 480)),
        ("the same with the shop and merchants", with_shops, target("more", (with_shops["available"] or 0) > left)),
    ):
        table.append([name, shown(row, "available"), duration(row["seconds"]), goal])
    print_table(["ten floors of MagicTower", "result", "time", "target"], table)


def run_generated(calibra: Path, scratch: Path) -> None:
    table = []
    for seed in range(4):
        tower = tower_levels.generated_tower(10, seed)
        row = solve(calibra, scratch, tower.level(), TIME_LIMIT)
        table.append(against_the_peer(str(seed), row, peer(scratch, tower, 10, 10)))
    print_table(["ten generated floors, seed", "health needed", "time", "target"], table)


def run_zelda(calibra: Path, scratch: Path, corpus: Path) -> None:
    paths = sorted(corpus.glob("The Legend of Zelda*/Graph Processed/*.dot"))
    require(bool(paths), f"{corpus} has no Zelda graphs")
    table = []
    verdicts = []
    for name, keeps_one_ways in (("as they are", True), ("with every passage both ways", False)):
        rows = [solve(calibra, scratch, zelda_levels.level(path, keeps_one_ways), TIME_LIMIT) for path in paths]
        verdicts.append([(row["soft_lock"] or "no") if row["status"] == "optimal" else row["status"] for row in rows])
        numbers = [str(verdicts[-1].count(word)) for word in ("yes", "no", "unknown", "impossible")]
        table.append([name, *numbers, duration(max(row["seconds"] for row in rows))])
    title = f"{len(paths)} Zelda dungeons, {sum(map(zelda_levels.has_one_way_passage, paths))} with one-way passages"
    print_table([title, "soft-lock", "none", "unknown", "impossible", "slowest"], table)
    missed = [
        path.stem for path, real, two_way in zip(paths, *verdicts, strict=True) if (real, two_way) == ("yes", "no")
    ]
    print(f"\nOnly one-way passages show the soft-locks of {', '.join(missed)}.")


def run(calibra: Path, scratch: Path) -> None:
    if game := os.environ.get("MAGIC_TOWER"):
        run_real(calibra, scratch, Path(game).resolve())
        print()
    run_generated(calibra, scratch)
    if corpus := os.environ.get("VGLC"):
        print()
        run_zelda(calibra, scratch, Path(corpus))
