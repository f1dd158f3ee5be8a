"""Seeded grid levels for the benchmark: variations of the cases, and large economies.

python benches/grid_levels.py FOLDER      writes them all there
"""

import copy
import json
import random
import sys
import tomllib
from pathlib import Path
from typing import Any

Table = dict[str, Any]

CASES = Path(__file__).resolve().parent.parent / "tests" / "cases" / "grid"


def case(name: str) -> Table:
    return tomllib.loads((CASES / f"{name}.toml").read_text())


def horizons(level: Table) -> list[int]:
    horizon = level["horizon"]
    return horizon if isinstance(horizon, list) else [horizon]


def variation(seed: int) -> Table:
    """One of the cases, taken in turn, with other costs, rates, order and horizon."""
    dice = random.Random(seed)
    names = sorted(path.stem for path in CASES.glob("*.toml"))
    name = names[seed % len(names)]
    level = copy.deepcopy(case(name))
    for component in level["component"]:
        for resource, amount in component.get("cost", {}).items():
            component["cost"][resource] = max(1, round(amount * dice.uniform(0.6, 1.5)))
        for rates in (component.get("consumes", {}), component.get("produces", {})):
            for resource, amount in rates.items():
                rates[resource] = max(1, amount + dice.choice([-1, 0, 0, 0, 1]))
    if dice.random() < 0.5:
        dice.shuffle(level["component"])
    listed = horizons(level)
    level["horizon"] = dice.randint(listed[0], listed[-1] if len(listed) > 1 else 2 * listed[0])
    level["name"] = f"{name}-{seed}"
    return level


def economy(seed: int, components: int, horizon: int, activations: int = 1) -> Table:
    """A production chain in which each good is made of earlier ones, and machines are paid for in the first few."""
    dice = random.Random(seed)
    goods = [f"good-{index}" for index in range(components * 2 // 3)]
    parts: list[Table] = []
    for index in range(components):
        made = index if index < len(goods) else dice.randrange(len(goods))
        currency = goods[: max(1, min(made, 3))]
        part: Table = {
            "name": f"machine-{index}",
            "start": int(index == 0),
            "delay": dice.choice([0, 0, 1, 2]),
            "cost": {good: dice.randint(3, 12) for good in dice.sample(currency, min(2, len(currency)))},
            "produces": {goods[made]: dice.randint(1, 4)},
        }
        if made >= 2:
            part["consumes"] = {good: dice.randint(1, 3) for good in (goods[made - 1], dice.choice(goods[:made]))}
        parts.append(part)
    return {
        "kind": "grid",
        "name": f"economy-{components}x{horizon}-{seed}",
        "horizon": horizon,
        "maximize": goods[-1],
        "activations_per_minute": activations,
        "component": parts,
    }


def inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {inline(item)}" for key, item in value.items()) + " }"
    return json.dumps(value)


def write(level: Table, folder: Path) -> Path:
    lines = [f"{key} = {inline(value)}" for key, value in level.items() if key != "component"]
    for component in level["component"]:
        lines += ["", "[[component]]", *(f"{key} = {inline(value)}" for key, value in component.items())]
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{level['name']}.toml"
    path.write_text("\n".join(lines) + "\n")
    return path


def variations() -> list[Table]:
    return [variation(seed) for seed in range(200)]


def large_levels() -> list[Table]:
    return [economy(1, 12, 500), economy(2, 12, 500, activations=4), economy(3, 32, 10_000, activations=1_000)]


if __name__ == "__main__":
    for generated in variations() + large_levels():
        write(generated, Path(sys.argv[1]))
