"""A table of 10,000 monsters in each format, read for a level that meets one of them."""

import csv
import json
import random
import subprocess
from pathlib import Path

from measure import Job, duration, medians, print_table, require, target

ROWS = 10_000
TARGET = 0.2
PROJECT = """heroes.knight = { hp = 60, ac = 16, to_hit = 6, damage = "d8+4" }
combat.hit = "d20 + a.to_hit >= b.ac"
"""
LEVEL = f'kind = "energy"\nlives = 1\nencounters = ["monster {ROWS - 1}"]\n'

Monster = dict[str, str | int]


def monsters() -> list[Monster]:
    rng = random.Random(1)
    return [
        {
            "name": f"monster {number}",
            "hp": rng.randint(5, 60),
            "ac": rng.randint(10, 17),
            "to_hit": rng.randint(2, 7),
            "damage": f"{rng.randint(1, 2)}d{rng.choice([4, 6, 8])}+{rng.randint(0, 3)}",
            "gold": rng.randint(0, 500),
            "home": rng.choice(["cave", "swamp", "old tower"]),
        }
        for number in range(ROWS)
    ]


def write_tables(folder: Path) -> list[str]:
    """Gives their names. LibreOffice saves the workbooks."""
    rows = monsters()
    with (folder / "table.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0].keys())
        writer.writeheader()
        writer.writerows(rows)
    (folder / "table.json").write_text(json.dumps(rows, indent=2))
    toml = ("[[monster]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in row.items()) for row in rows)
    (folder / "table.toml").write_text("".join(toml))
    yaml = ("- " + "  ".join(f"{key}: {value}\n" for key, value in row.items()) for row in rows)
    (folder / "table.yaml").write_text("".join(yaml))
    for ending in ["xlsx", "xls", "ods"]:
        command = ["soffice", "--headless", "--convert-to", ending, "table.csv"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    (folder / "folder").mkdir()
    for row in rows:
        (folder / "folder" / f"{row['name']}.json").write_text(json.dumps(row, indent=2))
    return [f"table.{ending}" for ending in ["csv", "xlsx", "xls", "ods", "json", "toml", "yaml"]] + ["folder"]


def run(calibra: Path, scratch: Path) -> None:
    names = write_tables(scratch)
    level = scratch / "level.toml"
    level.write_text(LEVEL)
    jobs = []
    for name in names:
        project = scratch / f"project of {name}.toml"
        project.write_text(f'things_file = "{name}"\n{PROJECT}')
        jobs.append(Job([calibra, "solve", "--format", "value", "--config", project, level]))
    timings = medians(jobs, 15)
    require(len({timing.output for timing in timings}) == 1, "the formats give different results")
    rows = [
        [
            name,
            duration(timing.processor_seconds),
            f"{timing.peak_bytes >> 20} MiB",
            target(f"{TARGET} s", timing.processor_seconds <= TARGET),
        ]
        for name, timing in zip(names, timings, strict=True)
    ]
    print_table([f"{ROWS:,} rows", "processor time", "memory", "target"], rows)
