"""What a studio would script instead of calibra: the baseline for `calibra report`.

    python batch_script.py FOLDER > report.csv

Reads the files that `workloads.py batch` writes. It computes `required` only: no win chance, no witness.
"""

import csv
import sys
import tomllib
from bisect import bisect_left
from pathlib import Path


def survives(encounters: list[int], lives: int, start: int) -> bool:
    energy = start
    for value in encounters:
        energy = min(start, energy + value)
        if energy <= 0:
            lives, energy = lives - 1, start + value
            if lives == 0 or energy <= 0:
                return False
    return True


def least_energy(encounters: list[int], lives: int) -> int:
    starts = range(1, 2 - sum(value for value in encounters if value < 0))
    return starts[bisect_left(starts, True, key=lambda start: survives(encounters, lives, start))]


def least_health(rows: list[list[int]]) -> int:
    need = [sys.maxsize] * (len(rows[0]) - 1) + [1, sys.maxsize]
    for row in reversed(rows):
        for column in reversed(range(len(row))):
            need[column] = max(1, min(need[column], need[column + 1]) - row[column])
    return need[0]


if __name__ == "__main__":
    out = csv.writer(sys.stdout)
    out.writerow(["level", "required"])
    for path in sorted(Path(sys.argv[1]).rglob("*.toml")):
        level = tomllib.loads(path.read_text())
        is_energy = level["kind"] == "energy"
        out.writerow(
            [path.stem, least_energy(level["encounters"], level["lives"]) if is_energy else least_health(level["map"])]
        )
