"""`diff` and `tune --vary` on a campaign of fights, after a change to a monster that eight levels meet."""

import json
import shutil
import subprocess
from pathlib import Path

import fights
from measure import Job, duration, medians, print_table, require, target

READERS = 8


def campaign(folder: Path) -> None:
    fights.campaign(folder)
    with (folder / "monsters.csv").open("a") as table:
        table.write("imp,20,12,4,1d6,1,1,2\n")
    for index in range(READERS):
        level = folder / "levels" / f"{index * 125}.toml"
        text = level.read_text().replace("encounters = [", 'encounters = ["imp", ')
        level.write_text(text + "expect.win_chance = [0, 1]\n")
    for command in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "commit", "-m", "base"],
    ):
        subprocess.run(["git", *command], cwd=folder, check=True, capture_output=True)


def run(calibra: Path, scratch: Path) -> None:
    folder = scratch / "campaign"
    campaign(folder)
    shutil.copytree(folder, scratch / "base")
    table = folder / "monsters.csv"
    table.write_text(table.read_text().replace("imp,20,", "imp,30,"))
    config: list[str | Path] = ["--quiet", "--config", folder / "calibra.toml"]
    report, diff, with_git, vary = medians(
        [
            Job([calibra, "report", "--format", "csv", *config]),
            Job([calibra, "diff", scratch / "base", "--format", "json", *config]),
            Job([calibra, "diff", "--format", "json", *config]),
            Job([calibra, "tune", "--vary", "things.imp.hp=1..50", *config]),
        ],
        7,
    )
    solved = json.loads(diff.output)["solved"]
    require(solved == 2 * READERS * 12, f"diff solved {solved} results")
    require(f"for {READERS} levels" in vary.output, "tune --vary found other levels")
    rows = [["`report --format csv`", "12,000", duration(report.seconds), "", ""]]
    for name, timing in (("a folder", diff), ("a Git revision", with_git)):
        share = timing.seconds / report.seconds
        figures = [str(solved), duration(timing.seconds), f"{share:.0%}", target("a tenth", share < 0.1)]
        rows.append([f"`diff`, against {name}", *figures])
    trials = f"{50 * READERS * 12:,}"
    rows.append(["`tune --vary`, 50 values", trials, duration(vary.seconds), "", target("1 s", vary.seconds < 1)])
    print_table(["1,000 levels × 4 heroes × 3 modes", "results solved", "time", "of the report's", "target"], rows)
