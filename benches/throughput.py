"""Reading and solving at volume, beside hand-written C++ and a Python script."""

import csv
import json
import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from measure import PEERS, Job, Timing, duration, medians, print_table, require, target, workload

SIDE = 4000
Row = list[str]


def faster(name: str, ours: Timing, peer: str, theirs: Timing, times: float) -> Row:
    ratio = theirs.seconds / ours.seconds
    compared = f"{peer}, {duration(theirs.seconds)}"
    return [name, duration(ours.seconds), compared, f"{ratio:.2f}× faster", target(f"{times}×", ratio >= times)]


def scales(name: str, whole: Timing, tenth: Timing, times: float) -> Row:
    ratio = whole.seconds / tenth.seconds
    compared = f"a tenth, {duration(tenth.seconds)}"
    return [name, duration(whole.seconds), compared, f"{ratio:.1f}× the time", target(f"{times}×", ratio <= times)]


def memory(figure: float, unit: str, most: float) -> Row:
    return ["its peak memory", "", "", f"{figure:.1f} {unit}", target(f"under {most}", figure < most)]


def contest(calibra: Path, scratch: Path) -> Iterator[Row]:
    peer = scratch / "contest"
    subprocess.run(["g++", "-O3", "-march=native", PEERS / "contest.cpp", "-o", peer], check=True)
    cases = workload("energy", scratch / "cases.txt", 50)
    ours, theirs = medians([Job([calibra, "judge", "energy"], cases), Job([peer, "energy"], cases)], 11)
    require(ours.output == theirs.output, "the energy answers differ")
    yield faster("`judge energy`, 50 cases of 100,000", ours, "C++", theirs, 3)

    sheet, level = workload("dungeon", scratch / "map.csv", SIDE), scratch / "map.toml"
    level.write_text('kind = "dungeon"\nmap_file = "map.csv"\n')
    solve = Job([calibra, "solve", level, "--format", "json"])
    judged, solved, theirs = medians(
        [Job([calibra, "judge", "dungeon"], sheet), solve, Job([peer, "dungeon"], sheet)], 11
    )
    (row,) = json.loads(solved.output)
    require(int(judged.output) == row["required"] == int(theirs.output), "the dungeon answers differ")
    require(len(row["witness"]["path"]) == 2 * SIDE - 1, "the path is not whole")
    for name, ours in [
        ("`judge dungeon`, 4,000 × 4,000", judged),
        ("`solve`, that map as a sheet, with the path", solved),
    ]:
        yield faster(name, ours, "C++", theirs, 2)
        yield memory(ours.peak_bytes / SIDE**2, "bytes a cell", 8)


def batches(calibra: Path, scratch: Path) -> Iterator[Row]:
    def report(folder: Path, *options: str) -> Job:
        return Job([calibra, "report", folder, "--format", "csv", "--out", f"{folder}-report", "--quiet", *options])

    small, large = workload("batch", scratch / "small", 10_000), workload("batch", scratch / "large", 100_000)
    subprocess.run(["sync"], check=True)
    two, one = medians([report(small, "--jobs", "2"), report(small, "--jobs", "1")], 21)
    tenfold, tenth = medians([report(large), report(small)], 9)
    beside, script = medians([report(small), Job([sys.executable, PEERS / "batch_script.py", small])], 5)
    with open(f"{small}-report/difficulty.csv", encoding="utf-8-sig") as file:
        ours = {row["level"]: row["required"] for row in csv.DictReader(file)}
    theirs = {row["level"]: row["required"] for row in csv.DictReader(script.output.splitlines())}
    require(ours == theirs, "the batch answers differ")
    yield faster("`report --format csv`, 10,000 files", beside, "Python", script, 30)
    yield faster("the same, on two threads", two, "one thread", one, 1.7)
    yield scales("the same, 100,000 files", tenfold, tenth, 11)
    yield memory(tenfold.peak_bytes / 1e6, "MB", 150)


def large_files(calibra: Path, scratch: Path) -> Iterator[Row]:
    rng = random.Random(1)

    def level(encounters: int) -> str:
        values = [-rng.randint(2, 20) if rng.random() < 0.7 else rng.randint(1, 15) for _ in range(encounters)]
        return f'kind = "energy"\nlives = 3\nencounters = {values}\n'

    def solve(name: str, text: str) -> Job:
        (scratch / name).write_text(text)
        return Job([calibra, "solve", scratch / name])

    long = medians([solve("long.toml", level(1_000_000)), solve("short.toml", level(100_000))], 11)
    yield scales("`solve`, a level of 1,000,000 encounters", long[0], long[1], 12)
    tables = [f"[[level]]\nenergy = 150\n{level(100)}" for _ in range(10_000)]
    many = medians([solve("many.toml", "".join(tables)), solve("few.toml", "".join(tables[:1000]))], 11)
    yield scales("`solve`, a file of 10,000 levels", many[0], many[1], 12)
    (small,) = medians([solve("small.toml", f"energy = 30\n{level(12)}")], 101)
    yield ["`solve`, one small level", duration(small.seconds), "", "", target("under 5 ms", small.seconds < 0.005)]


def run(calibra: Path, scratch: Path) -> None:
    rows = (row for part in (contest, batches, large_files) for row in part(calibra, scratch))
    print_table(["workload", "calibra", "beside", "result", "target"], rows)
