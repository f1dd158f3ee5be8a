"""Work that must grow no faster than its input: each case at its usual size, and at ten times that."""

import json
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from measure import Job, duration, medians, print_table, target, timed

ROOT = Path(__file__).resolve().parent.parent


def many_dice(folder: Path, rolls: int) -> list[str]:
    encounters = f'[{{ damage = "100d6", times = {rolls} }}]'
    (folder / "a.toml").write_text(f'kind = "energy"\nlives = 1\nenergy = {350 * rolls}\nencounters = {encounters}\n')
    return ["solve", "--format", "csv"]


def long_table(folder: Path, rows: int) -> list[str]:
    (folder / "calibra.toml").write_text('things_file = "things.csv"\n')
    (folder / "things.csv").write_text("name,damage\n" + "".join(f"m{row},d{row % 9 + 2}\n" for row in range(rows)))
    levels = (f'[[level]]\nkind = "dungeon"\nmap = [[0, "m{row}"], [-3, 0]]\n' for row in range(rows))
    (folder / "a.toml").write_text("".join(levels))
    return ["solve", "--format", "csv"]


def shared_project(folder: Path, count: int) -> list[str]:
    maps = ROOT / "tests" / "fixtures" / "maps"
    shutil.copy(maps / "calibra.toml", folder)
    project = json.loads((maps / "vault.ldtk").read_text())
    project["levels"] = [project["levels"][0] | {"identifier": f"L{index}"} for index in range(count)]
    (folder / "world.ldtk").write_text(json.dumps(project, indent=2))
    for index in range(count):
        text = f'kind = "dungeon"\nmoves = "four-way"\nmap_file = "world.ldtk"\nmap_level = "L{index}"\n'
        (folder / f"{index}.toml").write_text(text)
    return ["solve", "--format", "csv"]


def untuned(folder: Path, count: int) -> list[str]:
    for index in range(count):
        (folder / f"{index}.toml").write_text('kind = "dungeon"\nhealth = 1\nmap = [[-6]]\n')
    return ["tune", "--write", "--quiet"]


CASES: list[tuple[str, Callable[[Path, int], list[str]], int, int]] = [
    ("a win chance over {:,} rolls of 100d6, with energy to match", many_dice, 100, 100),
    ("a table of {0:,} rows, and {0:,} dungeons", long_table, 10_000, 15),
    ("{:,} level files that share one LDtk project", shared_project, 300, 15),
    ("`tune --write` over {:,} files", untuned, 1_000, 15),
]


def rows(calibra: Path, scratch: Path) -> Iterator[list[str]]:
    for name, make, size, most in CASES:
        seconds = []
        for count in (size, size * 10):
            folder = scratch / f"{make.__name__}-{count}"
            folder.mkdir()
            job = Job([calibra, *make(folder, count), folder])
            # Tuning has nothing left to write the second time.
            seconds.append((timed(job) if make is untuned else medians([job], 5)[0]).seconds)
        ratio = seconds[1] / seconds[0]
        yield [name.format(size), *map(duration, seconds), f"{ratio:.1f}×", target(f"{most}×", ratio <= most)]


def run(calibra: Path, scratch: Path) -> None:
    print_table(["workload", "time", "at ten times the size", "ratio", "target"], rows(calibra, scratch))
