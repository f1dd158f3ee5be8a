"""Towers as pictures: ten floors of a public game, and a seeded family that is built like them.

    python tower_levels.py FLOORS SEED > level.toml

The game is tacthgin/MagicTower on GitHub. Its files are not part of this project. The numbers below are facts from its
`monster.json`, `global.json` and `npc.json`, and from its maps.
"""

import random
import sys
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import natural_levels
from natural_levels import Table

Cell = tuple[int, int, int]
SIDE = 11

# Hit points, attack, defence and gold.
MONSTERS = {
    "s": (35, 18, 1, 1),
    "l": (45, 20, 2, 2),
    "b": (35, 38, 3, 3),
    "m": (60, 32, 8, 5),
    "k": (50, 42, 6, 6),
    "w": (55, 52, 12, 8),
    "q": (50, 48, 22, 12),
    "X": (100, 65, 15, 30),
}
KEYS = {"y": "yellow", "u": "blue", "r": "red"}
DOORS = {"Y": "yellow", "U": "blue", "R": "red", "Q": "guard"}
POTIONS = {"p": 50, "P": 200}
GAINS = {"a": (1, 0), "d": (0, 1), "A": (10, 0), "D": (0, 10)}
# The game's shop sells more health each time. An offer cannot, so this one keeps to the first amount.
SHOP = [
    {"cost": {"gold": "20 + 10 * bought * (bought + 1)"}} | ware
    for ware in list[Table]([{"heal": 100}, {"gain": {"attack": 2}}, {"gain": {"defence": 4}}])
]
BLUE_MERCHANT = [{"cost": {"gold": 50}, "key": "blue", "max": 1}]
YELLOW_MERCHANT = [{"cost": {"gold": 50}, "key": "yellow", "count": 5, "max": 1}]

# The symbol of each of the game's tiles. Tile 40 is a guard who cannot be hurt on these floors.
TILES = dict(zip(range(0, 16, 2), MONSTERS, strict=True))
TILES |= {40: "#", 66: "Y", 70: "U", 74: "R", 78: "Q", 82: "#", 106: "y", 107: "u", 108: "r", 109: "p", 110: "P"}
TILES |= {111: "a", 112: "d", 113: "A", 118: "D", 138: "v", 139: "^"}
LAYERS = {"wall": "#", "building": "#", "door": "."}
START, GOAL = (1, 7, 2), (9, 0, 5)


def meaning(symbol: str) -> str | Table:
    """A symbol's entry in a legend."""
    if symbol in MONSTERS:
        return symbol
    if symbol in KEYS:
        return {"key": KEYS[symbol]}
    if symbol in DOORS:
        return {"door": DOORS[symbol]}
    if symbol in POTIONS:
        return {"heal": POTIONS[symbol]}
    if symbol in GAINS:
        return {"gain": {"attack": GAINS[symbol][0]} if GAINS[symbol][0] else {"defence": GAINS[symbol][1]}}
    return {"#": "wall", ".": "floor", "v": "down", "^": "up"}[symbol]


def rules(attack: int, defence: int) -> Table:
    heroes = {"hero": {"hp": 400, "attack": attack, "defence": defence}}
    return {"kind": "dungeon", "combat": {"damage": "max(0, a.attack - b.defence)"}, "heroes": heroes}


@dataclass(frozen=True)
class Tower:
    cells: dict[Cell, str]
    floors: int

    def level(self, attack: int = 10, defence: int = 10) -> Table:
        def picture(floor: int) -> str:
            return "\n".join("".join(self.cells[floor, row, column] for column in range(SIDE)) for row in range(SIDE))

        used = sorted(set(self.cells.values()) - set("SG#."))
        things = {
            name: {"hp": hp, "attack": own_attack, "defence": own_defence, "drops": {"guard": int(name == "q")}}
            for name, (hp, own_attack, own_defence, _) in MONSTERS.items()
            if name in used
        }
        legend = {f'"{symbol}"': meaning(symbol) for symbol in used}
        floors = [{"map": picture(floor)} for floor in range(self.floors)]
        return rules(attack, defence) | {"floors": floors, "things": things, "legend": legend}

    def neighbours(self, cell: Cell) -> list[Cell]:
        floor, row, column = cell
        near = [(floor, row + 1, column), (floor, row - 1, column), (floor, row, column + 1), (floor, row, column - 1)]
        for stairs, other_end, step in (("^", "v", 1), ("v", "^", -1)):
            if self.cells[cell] == stairs:
                near += [end for end, symbol in self.cells.items() if end[0] == floor + step and symbol == other_end]
        return [other for other in near if self.cells.get(other, "#") != "#"]

    def for_the_peer(self, seconds: float, attack: int, defence: int) -> str:
        """Its graph, as `peers/tower_annealer.cpp` reads it. A stretch of floor is one node."""
        node_of: dict[Cell, int] = {}
        nodes: list[list[Cell]] = []
        waiting = [cell for cell, symbol in self.cells.items() if symbol == "S"]
        for first in waiting:
            if first in node_of:
                continue
            node_of[first] = len(nodes)
            nodes.append(members := [first])
            for cell in members:
                for other in self.neighbours(cell):
                    if other not in node_of and {self.cells[cell], self.cells[other]} <= set("S.^v"):
                        node_of[other] = node_of[first]
                        members.append(other)
                    else:
                        waiting.append(other)
        lines = [f"{seconds} {attack} {defence} {len(nodes)}"]
        for node, members in enumerate(nodes):
            around = sorted({node_of[other] for cell in members for other in self.neighbours(cell)} - {node})
            lines.append(" ".join(map(str, [*peer_numbers(self.cells[members[0]]), len(around), *around])))
        return "\n".join(lines)


def peer_numbers(symbol: str) -> tuple[int, ...]:
    colours = list(DOORS.values())
    if symbol in MONSTERS:
        return (2, *MONSTERS[symbol][:3], colours.index("guard") if symbol == "q" else -1)
    if symbol in DOORS:
        return (3, colours.index(DOORS[symbol]), 0, 0, -1)
    if symbol in KEYS:
        return (4, colours.index(KEYS[symbol]), 0, 0, -1)
    if symbol in POTIONS:
        return (5, POTIONS[symbol], 0, 0, -1)
    if symbol in GAINS:
        return (6, *GAINS[symbol], 0, -1)
    return (int(symbol == "G"), 0, 0, 0, -1)


def map_files(game: Path) -> list[Path]:
    return [game / f"MagicTower/assets/resources/TiledMap/{number}.tmx" for number in range(1, 11)]


def real_tower(game: Path) -> Tower:
    """The first ten floors, read without calibra. `game` is a checkout."""
    cells = {(floor, row, column): "." for floor in range(10) for row in range(SIDE) for column in range(SIDE)}
    for floor, path in enumerate(map_files(game)):
        for layer in ElementTree.parse(path).iter("layer"):
            for place, number in enumerate(map(int, layer.findtext("data", "").split(","))):
                if number and (symbol := TILES.get(number - 1, LAYERS.get(layer.attrib["name"]))):
                    cells[floor, place // SIDE, place % SIDE] = symbol
    return Tower(cells | {START: "S", GOAL: "G"}, 10)


def real_project(game: Path) -> Table:
    """The `calibra.toml` that reads the game's own table of monsters."""
    monsters = game / "MagicTower/assets/resources/Json/monster.json"
    return {"things_file": str(monsters), "things_columns": {"name": "id", '"drops.gold"': "gold"}}


def real_level(game: Path, has_shops: bool, attack: int = 10, defence: int = 10) -> Table:
    """The same ten floors, from the game's own maps and without its events."""
    legend: Table = {f'"tile:{tile}"': meaning(symbol) for tile, symbol in TILES.items()}
    legend |= {f'"tile:{2 * index}"': {"thing": str(100 + index)} for index in range(len(MONSTERS))}
    legend |= {'"tile:12"': {"thing": "106", "drops": {"guard": 1, "gold": 12}}, '"tile:40"': {"thing": "120"}}
    legend |= {layer: meaning(symbol) for layer, symbol in LAYERS.items()}
    legend |= dict.fromkeys(["floor", "prop", "npc", "event", '"tile:15"'], "scenery")
    if has_shops:
        # A layer's properties say which merchant stands in it. Tile 94 is an old man beside one of them.
        legend |= {'"tile:103"': {"shop": SHOP}, '"tile:94"': "scenery"}
        legend |= {'"npc:7"': {"shop": BLUE_MERCHANT}, '"npc:8"': {"shop": YELLOW_MERCHANT}}
    floors = [str(path) for path in map_files(game)]
    return rules(attack, defence) | {"start": list(START), "goal": list(GOAL), "floors": floors, "legend": legend}


def generated_floor(floor: int, floors: int, rng: random.Random) -> dict[tuple[int, int], str]:
    """A maze whose way up is held by weak monsters, with keys and gems down side passages behind doors and guards."""
    cells = {(row, column): "#" for row in range(SIDE) for column in range(SIDE)} | {(0, 0): "v"}
    way_in = {room: gap for gap, room in natural_levels.passages(SIDE, rng)}
    main_way = set()
    room = (SIDE - 1, SIDE - 1)
    while room in way_in:
        gap = way_in[room]
        main_way |= {gap, room}
        room = (2 * gap[0] - room[0], 2 * gap[1] - room[1])
    guards = "slbmkw"[: 3 + 4 * floor // floors]
    for room, gap in way_in.items():
        if gap in main_way:
            cells[gap] = rng.choices([".", "Y", rng.choice("slb")], [6, 1, 3])[0]
            cells[room] = rng.choices(".y", [8, 2])[0]
        else:
            cells[gap] = rng.choices([".", "Y", "U", rng.choice(guards)], [30, 28, 2, 40])[0]
            cells[room] = rng.choices([".", *"yupPad", rng.choice(guards)], [41, 19, 1, 12, 6, 4, 4, 13])[0]
    if prize := {0: "y", floors * 2 // 5: "A", floors * 4 // 5: "D"}.get(floor):
        cells[rng.choice(sorted(main_way & set(way_in) - {(SIDE - 1, SIDE - 1)}))] = prize
    cells[SIDE - 1, SIDE - 1] = "^"
    if floor == floors - 1:
        cells |= {way_in[SIDE - 1, SIDE - 1]: "X", (SIDE - 1, SIDE - 1): "G"}
    return cells


def generated_tower(floors: int, seed: int) -> Tower:
    """Like the real one, it has fewer keys than doors, many fights that can be left, and gems behind guards."""
    rng = random.Random(seed)
    cells: dict[Cell, str] = {}
    for floor in range(floors):
        cells |= {(floor, *cell): symbol for cell, symbol in generated_floor(floor, floors, rng).items()}
    return Tower(cells | {(0, 0, 0): "S"}, floors)


if __name__ == "__main__":
    print(natural_levels.toml(generated_tower(int(sys.argv[1]), int(sys.argv[2])).level()), end="")
