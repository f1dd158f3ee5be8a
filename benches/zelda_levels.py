"""The dungeon graphs of three Zelda games in the Video Game Level Corpus (TheVGLC/TheVGLC on GitHub), as levels.

Its files are not part of this project. Each room is a row of the map, and portals join it to a row for each passage.
Small keys are spent; a boss's key, an item and a switch are kept. Walls that can be bombed, and shutters that open once
a room is cleared, are floor. A passage is one-way if the graph has no passable edge back.
"""

import re
from pathlib import Path

from natural_levels import Table

Rooms = dict[str, list[str]]
Edges = dict[tuple[str, str], list[str]]


def read(path: Path) -> tuple[Rooms, Edges]:
    text = path.read_text(encoding="utf-8")

    def marks(label: str) -> list[str]:
        return [mark.strip() for mark in label.split(",")]

    rooms = {room: marks(label) for room, label in re.findall(r'^(\d+) \[label="([^"]*)"', text, re.MULTILINE)}
    arrows = re.findall(r'(\d+) -> (\d+) \[label="([^"]*)"', text)
    # An `s` joins rooms that can only be seen from one another. There may be a real passage between them as well.
    return rooms, {(one, other): marks(label) for one, other, label in arrows if "s" not in marks(label)}


def is_lock(mark: str) -> bool:
    return re.fullmatch(r"k|K|I|S\d+", mark) is not None


def has_one_way_passage(path: Path) -> bool:
    _, edges = read(path)
    return any((other, one) not in edges for one, other in edges)


def level(path: Path, keeps_one_ways: bool) -> Table:
    rooms, edges = read(path)
    rows: list[list[str]] = []
    legend: Table = {}

    def cell(name: str, meaning: Table) -> str:
        legend[name] = meaning
        return name

    def portal(room: str) -> str:
        return cell(f"room{room}", {"portal": room})

    for room, marks in rooms.items():
        keys = [cell(f"key_{mark}", {"key": mark, "keep": mark != "k"}) for mark in marks if is_lock(mark)]
        ends = [end for mark, end in (("s", "S"), ("t", "G")) if mark in marks]
        rows += [[portal(room), thing] for thing in keys + ends]
    for (one, other), marks in edges.items():
        back = edges.get((other, one))
        if back is not None and one > other:
            continue
        doors = [cell(f"door_{mark}", {"door": mark}) for mark in sorted({*marks, *(back or [])}) if is_lock(mark)]
        ledge = [cell("ledge", {"one_way": "right"})] if back is None and keeps_one_ways else []
        rows.append([portal(one), *doors, *ledge, portal(other)])
    width = max(map(len, rows))
    matrix = [line for row in rows for line in (row + ["#"] * (width - len(row)), ["#"] * width)]
    return {"kind": "dungeon", "moves": "four-way", "map": matrix, "legend": legend}
