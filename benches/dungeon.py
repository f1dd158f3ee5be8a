"""Times the four-way solver on seeded dungeons, as whole processes, and replays every path that it gives."""

import json
import random
import statistics
import sys
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from measure import Job, timed, verdict

Cell = tuple[int, int]

ENEMIES = {str(damage): -damage for damage in range(1, 10)}
POTIONS = dict(zip("abcdefghijklm", range(3, 16), strict=True))
CHANGES = ENEMIES | POTIONS
KEYS = {"r": "red", "u": "blue", "y": "yellow", "n": "green"}
DOORS = {symbol.upper(): colour for symbol, colour in KEYS.items()}
SEEDS = 60
TIME_LIMIT = 10.0


@dataclass(frozen=True)
class Style:
    """How a generator lays a dungeon out."""

    name: str
    loops: float  # corridors beyond those that join the rooms, per room
    in_corridors: float  # the share of enemies that stand in corridors
    guarded: float  # the share of potions that lie in an alcove behind an enemy


STYLES = [
    Style("scattered", loops=0.3, in_corridors=0.0, guarded=0.0),
    Style("held corridors", loops=0.0, in_corridors=1.0, guarded=0.0),
    Style("held corridors with loops", loops=0.6, in_corridors=1.0, guarded=0.0),
    Style("guarded potions", loops=0.3, in_corridors=0.8, guarded=0.8),
]


def around(cell: Cell) -> list[Cell]:
    row, column = cell
    return [(row, column + 1), (row + 1, column), (row, column - 1), (row - 1, column)]


class Dungeon:
    """Rooms joined by corridors, with 40 enemies, 15 potions and 4 doors for each 40 × 40 cells."""

    def __init__(self, size: int, style: Style, seed: int) -> None:
        self.size = size
        self.random = random.Random(f"{style.name} {seed}")
        self.symbols: dict[Cell, str] = {}
        scale = size * size // 1600
        centres = self.dig_rooms()
        rooms = set(self.symbols)
        self.dig_corridors(centres, style.loops)
        self.start, self.goal = centres[0], centres[-1]
        self.symbols |= {self.start: "S", self.goal: "G"}
        narrows = [cell for cell in self.symbols if cell not in rooms and len(self.exits(cell)) == 2]
        self.place_locks(narrows, 4 * scale)
        guards = self.place_guarded_potions(round(15 * scale * style.guarded))
        self.scatter(POTIONS, list(self.symbols), 15 * scale - guards)
        held = self.scatter(ENEMIES, narrows, round((40 * scale - guards) * style.in_corridors))
        self.scatter(ENEMIES, list(self.symbols), 40 * scale - guards - held)

    def exits(self, cell: Cell) -> list[Cell]:
        return [near for near in around(cell) if near in self.symbols]

    def dig_rooms(self) -> list[Cell]:
        """One room in each block of 10 × 10. Gives their centres, row by row."""
        centres = []
        for block_top in range(0, self.size, 10):
            for block_left in range(0, self.size, 10):
                height, width = self.random.randint(3, 7), self.random.randint(3, 7)
                top = block_top + self.random.randint(1, 9 - height)
                left = block_left + self.random.randint(1, 9 - width)
                self.symbols |= {(top + row, left + column): "." for row in range(height) for column in range(width)}
                centres.append((top + height // 2, left + width // 2))
        return centres

    def dig_corridors(self, centres: list[Cell], loops: float) -> None:
        """A random spanning tree over neighbouring rooms, and some corridors more."""
        side = self.size // 10
        pairs = [(room, room + 1) for room in range(len(centres)) if (room + 1) % side]
        pairs += [(room, room + side) for room in range(len(centres) - side)]
        self.random.shuffle(pairs)
        groups = [{room} for room in range(len(centres))]
        spare = round(loops * len(centres))
        for one, other in pairs:
            if groups[one] is not groups[other]:
                small, large = sorted((groups[one], groups[other]), key=len)
                large |= small
                for room in small:
                    groups[room] = large
            elif (spare := spare - 1) < 0:
                continue
            (row, column), (to_row, to_column) = centres[one], centres[other]
            self.symbols |= {(row, at): "." for at in range(min(column, to_column), max(column, to_column) + 1)}
            self.symbols |= {(at, to_column): "." for at in range(min(row, to_row), max(row, to_row) + 1)}

    def place_locks(self, narrows: list[Cell], count: int) -> None:
        """Doors in corridors, each with its key somewhere that can be reached before the door is opened."""
        shut = set(self.random.sample(narrows, count))
        self.symbols |= dict.fromkeys(shut, "?")
        seen, queue = {self.start}, [self.start]
        floor: list[Cell] = []
        met: list[Cell] = []
        while queue or met:
            if not queue:
                door = met.pop(self.random.randrange(len(met)))
                key = self.random.choice(list(KEYS))
                self.symbols |= {door: key.upper(), floor.pop(self.random.randrange(len(floor))): key}
                queue.append(door)
            for near in self.exits(queue.pop()):
                if near not in seen:
                    seen.add(near)
                    (met if near in shut else queue).append(near)
                    if self.symbols[near] == ".":
                        floor.append(near)

    def place_guarded_potions(self, count: int) -> int:
        """Digs alcoves two cells deep, with an enemy in front and a potion behind. Gives how many."""
        mouths = [(cell, near) for cell in self.symbols for near in around(cell) if near not in self.symbols]
        self.random.shuffle(mouths)
        placed = 0
        for (row, column), guard in mouths:
            potion = (2 * guard[0] - row, 2 * guard[1] - column)
            is_inside = all(0 <= index < self.size for index in potion)
            if placed < count and is_inside and len(self.exits(guard)) == 1 and not self.exits(potion):
                self.symbols |= {guard: self.random.choice(list(ENEMIES)), potion: self.random.choice(list(POTIONS))}
                placed += 1
        return placed

    def scatter(self, kinds: dict[str, int], cells: list[Cell], count: int) -> int:
        """Puts up to `count` things on free floor among `cells`. Gives how many."""
        free = [cell for cell in cells if self.symbols[cell] == "."]
        chosen = self.random.sample(free, min(count, len(free)))
        self.symbols |= {cell: self.random.choice(list(kinds)) for cell in chosen}
        return len(chosen)

    def picture(self) -> str:
        span = range(self.size)
        return "".join("".join(self.symbols.get((row, column), "#") for column in span) + "\n" for row in span)

    def level(self, is_capped: bool, health: int | None) -> str:
        legend = [f"{symbol} = {change}" for symbol, change in CHANGES.items()]
        legend += [f'{symbol} = {{ key = "{colour}" }}' for symbol, colour in KEYS.items()]
        legend += [f'{symbol} = {{ door = "{colour}" }}' for symbol, colour in DOORS.items()]
        lines = ['kind = "dungeon"', 'moves = "four-way"', 'max_health = "start"' if is_capped else ""]
        lines += [f"health = {health}"] if health else []
        return "\n".join([*lines, f"map = '''\n{self.picture()}'''", "[legend]", *legend, ""])

    def is_won_by(self, path: list[Cell], health: int, is_capped: bool) -> bool:
        """Replays a path by the rules, independently of calibra."""
        if path[0] != self.start or path[-1] != self.goal or self.goal in path[:-1]:
            return False
        if any(after not in self.exits(before) for before, after in pairwise(path)):
            return False
        cap, keys = health, Counter[str]()
        for symbol in (self.symbols[cell] for cell in dict.fromkeys(path)):
            health += CHANGES.get(symbol, 0)
            health = min(health, cap) if is_capped else health
            keys[symbol.lower()] += (symbol in KEYS) - (symbol in DOORS)
            if health <= 0 or keys[symbol.lower()] < 0:
                return False
        return True


@dataclass(frozen=True)
class Run:
    status: str
    required: int | None
    bound: int | None
    seconds: float
    megabytes: float


def solve(
    calibra: Path, scratch: Path, dungeon: Dungeon, is_capped: bool, time_limit: float, health: int | None = None
) -> Run:
    level = scratch / "dungeon.toml"
    level.write_text(dungeon.level(is_capped, health), encoding="utf-8")
    command = [str(calibra), "solve", str(level), "--format", "json", "--quiet", "--time-limit", str(time_limit)]
    timing = timed(Job(command))
    (row,) = json.loads(timing.output)
    if row["status"] in ("optimal", "bounded"):
        path = [(row_index, column) for row_index, column in row["witness"]["path"]]
        if not dungeon.is_won_by(path, row["required"], is_capped):
            sys.exit(f"the path for {level} does not win with {row['required']}")
    return Run(row["status"], row["required"], row["bound"], timing.seconds, timing.peak_bytes / 2**20)


def cap_name(is_capped: bool) -> str:
    return '`"start"`' if is_capped else "none"


def run_small(calibra: Path, scratch: Path) -> None:
    print(
        f"40 × 40, with 40 enemies, 15 potions and 4 doors, granted what they need; {SEEDS} seeds a row, and a time limit of 1 s.\n"
    )
    print("| layout | `max_health` | proven | median | slowest | 95% proven, median under 50 ms |")
    print("|---|---|--:|--:|--:|---|")
    for style in STYLES:
        dungeons = [Dungeon(40, style, seed) for seed in range(SEEDS)]
        for is_capped in (False, True):
            needs = [(dungeon, solve(calibra, scratch, dungeon, is_capped, 1.0).required) for dungeon in dungeons]
            runs = [solve(calibra, scratch, dungeon, is_capped, 1.0, need) for dungeon, need in needs]
            proven = sum(run.status == "optimal" for run in runs) / len(runs)
            times = [run.seconds * 1000 for run in runs]
            median = statistics.median(times)
            figures = f"{proven:.0%} | {median:.1f} ms | {max(times):.0f} ms"
            print(f"| {style.name} | {cap_name(is_capped)} | {figures} | {verdict(proven >= 0.95 and median < 50)} |")


def run_large(calibra: Path, scratch: Path) -> None:
    print(f"500 × 500, as densely filled; a time limit of {TIME_LIMIT:.0f} s.\n")
    print("| layout | `max_health` | status | required | bound | time | memory, at most | a path in time, in 1 GiB |")
    print("|---|---|---|--:|--:|--:|--:|---|")
    for style in STYLES:
        dungeon = Dungeon(500, style, 0)
        for is_capped in (False, True):
            run = solve(calibra, scratch, dungeon, is_capped, TIME_LIMIT)
            is_met = run.status in ("optimal", "bounded") and run.seconds <= TIME_LIMIT and run.megabytes < 1024
            figures = f"{run.status} | {run.required} | {run.bound} | {run.seconds:.2f} s | {run.megabytes:.0f} MB"
            print(f"| {style.name} | {cap_name(is_capped)} | {figures} | {verdict(is_met)} |")


def run(calibra: Path, scratch: Path) -> None:
    """Prints the tables for the binary `calibra`, writing levels into the folder `scratch`."""
    run_small(calibra, scratch)
    print()
    run_large(calibra, scratch)
