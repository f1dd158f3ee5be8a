"""Write the seeded benchmark inputs.

python workloads.py energy FILE [CASES]     contest cases of 100,000 encounters (default 50)
python workloads.py dungeon FILE [SIDE]     a square map, one row a line (default 4,000)
python workloads.py batch FOLDER [LEVELS]   ordinary energy and dungeon level files (default 10,000)
python workloads.py gauntlet FILE [FIGHTS]  a run of duels (default 200), and the same beside it as a level file
"""

import random
import sys
from pathlib import Path


def energy(path: Path, cases: int = 50, seed: int = 1) -> None:
    rng = random.Random(seed)
    with path.open("w") as out:
        for _ in range(cases):
            lives, enemy_share = rng.choice([1, 2, 3, 10, 100, 1000, 20000]), rng.choice([0.5, 0.7, 0.9])
            values = (rng.randint(1, 10**7) * (-1 if rng.random() < enemy_share else 1) for _ in range(100_000))
            out.write(f"{lives} 100000\n{' '.join(map(str, values))}\n")


def dungeon(path: Path, side: int = 4000, seed: int = 1) -> None:
    rng = random.Random(seed)
    cells = [str(value) for value in range(-1000, 200)]
    with path.open("w") as out:
        for _ in range(side):
            out.write(",".join(rng.choices(cells, k=side)) + "\n")


def batch(folder: Path, levels: int = 10_000, seed: int = 1) -> None:
    rng = random.Random(seed)
    for index in range(levels):
        if index % 2:
            rows = ",\n".join(f"  {[rng.randint(-30, 15) for _ in range(20)]}" for _ in range(20))
            text = f'kind = "dungeon"\nhealth = {rng.randint(20, 200)}\nmap = [\n{rows},\n]\n'
        else:
            values = [-rng.randint(2, 20) if rng.random() < 0.7 else rng.randint(1, 15) for _ in range(100)]
            text = f'kind = "energy"\nlives = {rng.randint(1, 5)}\nenergy = {rng.randint(60, 200)}\nencounters = {values}\n'
        world = folder / f"world{index // 500 + 1}"
        world.mkdir(parents=True, exist_ok=True)
        (world / f"level{index + 1}.toml").write_text(text)


def gauntlet(path: Path, fights: int = 200, seed: int = 1) -> None:
    rng = random.Random(seed)
    monsters = [(rng.randint(60, 140), rng.randint(50, 80), rng.choice([6, 8, 10])) for _ in range(20)]
    met = [(rng.randrange(20), rng.randint(90, 130)) for _ in range(fights)]
    path.write_text("3 300 65 8\n" + "".join("{} {} {} {}\n".format(*monsters[index], heal) for index, heal in met))
    lines = [
        'kind = "energy"',
        "lives = 3",
        "energy = 300",
        'combat.hit = "d100 <= a.aim"',
        'heroes.knight = { aim = 65, damage = "d8" }',
    ]
    lines += [
        f'things.m{index} = {{ hp = {hp}, aim = {aim}, damage = "d{die}" }}'
        for index, (hp, aim, die) in enumerate(monsters)
    ]
    lines.append("encounters = [" + ", ".join(f'"m{index}", {heal}' for index, heal in met) + "]")
    path.with_suffix(".toml").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in ("energy", "dungeon", "batch", "gauntlet"):
        sys.exit(__doc__)
    {"energy": energy, "dungeon": dungeon, "batch": batch, "gauntlet": gauntlet}[sys.argv[1]](
        Path(sys.argv[2]), *map(int, sys.argv[3:])
    )
