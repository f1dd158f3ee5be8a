"""A long run of duels against a table over both sides' hit points, a campaign of d20 fights, and wide fights."""

import csv
import random
import subprocess
from pathlib import Path

from measure import PEERS, Job, duration, medians, print_table, require, target, workload

WIDE_FIGHTS = Path(__file__).resolve().parent.parent / "tests" / "cases" / "wide-fights"
PROJECT = """levels = ["levels"]
things_file = "monsters.csv"
modes = { easy = { damage = 80, hp = 80 }, hard = { damage = 120, hp = 120 } }

[combat]
roll = "d20"
hit = "roll == 20 or (roll > 1 and roll + a.to_hit >= b.ac)"
damage = "a.dice + a.bonus + if(roll == 20, a.dice, 0)"
strikes = "a.attacks"
first = "d20 + a.dex >= d20 + b.dex"

[heroes]
fighter = { hp = [28, 44, 60, 76], ac = 18, to_hit = 7, dice = "d8", bonus = 4, attacks = [1, 2, 2, 2], dex = 1 }
rogue = { hp = [24, 38, 52, 66], ac = 15, to_hit = 7, dice = ["3d6", "4d6", "5d6", "6d6"], bonus = 4, attacks = 1, dex = 4 }
cleric = { hp = [24, 38, 52, 66], ac = 18, to_hit = 6, dice = ["d8", "2d8", "2d8", "3d8"], bonus = 3, attacks = 1, dex = 0 }
wizard = { hp = [20, 32, 44, 56], ac = 12, to_hit = 7, dice = ["d10", "2d10", "3d10", "3d10"], bonus = 0, attacks = 1, dex = 2 }
"""


def campaign(folder: Path, levels: int = 1000) -> None:
    """Each level has six fights against monsters of about its rank, a fifth of them against two, and rests between."""
    rng = random.Random(1)
    (folder / "levels").mkdir(parents=True)
    (folder / "calibra.toml").write_text(PROJECT)
    monsters = [
        f"m{n},{5 + n + rng.randint(0, 5)},{rng.randint(10, 15)},{3 + n // 15},"
        f"{1 + n // 35}d{rng.choice([4, 6, 8])},{rng.randint(0, 2)},{1 + (n % 7 == 6)},{rng.randint(-1, 3)}\n"
        for n in range(50)
    ]
    (folder / "monsters.csv").write_text("name,hp,ac,to_hit,dice,bonus,attacks,dex\n" + "".join(monsters))
    for index in range(levels):
        rank = 1 + 4 * index // levels
        met = [[f"m{rng.randrange(10 * rank + 10)}" for _ in range(1 + (rng.random() < 0.2))] for _ in range(6)]
        encounters = ", ".join(f"{{ fight = {group} }}, {rng.randint(4, 12)}" for group in met)
        text = f'kind = "energy"\nlives = {rng.randint(1, 3)}\nrank = {rank}\nencounters = [{encounters}]\n'
        (folder / "levels" / f"{index}.toml").write_text(text)


def wide_fight(calibra: Path, level: Path) -> list[str]:
    [timing] = medians([Job([calibra, "solve", level])], 5)
    return [f"`{level.stem}`, explained", duration(timing.seconds), "", "", target("1 s", timing.seconds <= 1)]


def run(calibra: Path, scratch: Path) -> None:
    peer = scratch / "fight_table"
    subprocess.run(["g++", "-O3", "-march=native", PEERS / "fight_table.cpp", "-o", peer], check=True)
    gauntlet = workload("gauntlet", scratch / "gauntlet.txt", 200)
    solve = Job([calibra, "solve", "--format", "csv", gauntlet.with_suffix(".toml")])
    ours, theirs = medians([solve, Job([peer], gauntlet)], 15)
    row = next(csv.DictReader(ours.output.splitlines()))
    require(row["status"] == "optimal", "the gauntlet has no required energy")
    require(abs(float(row["win_chance"]) - float(theirs.output)) < 1e-6, "the gauntlet's win chances differ")
    campaign(scratch / "campaign")
    [report] = medians([Job([calibra, "report", "--quiet", "--format", "csv", scratch / "campaign"])], 5)
    rows = (scratch / "campaign" / "reports" / "difficulty.csv").read_text()
    require(rows.count(",optimal,") == 12_000, "the campaign has rows that are not optimal")
    ratio = theirs.seconds / ours.seconds
    print_table(
        ["workload", "calibra", "`fight_table.cpp`", "ratio", "target"],
        [
            ["200 duels", duration(ours.seconds), duration(theirs.seconds), f"{ratio:.1f}×", target("3×", ratio >= 3)],
            ["1,000 levels × 4 heroes × 3 modes", duration(report.seconds), "", "", "about 0.6 s"],
            *(wide_fight(calibra, level) for level in sorted(WIDE_FIGHTS.iterdir())),
        ],
    )
