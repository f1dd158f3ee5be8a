"""The first day of Cookie Clicker as a level, for a player who clicks six times a second.

    python cookie_clicker.py HORIZON > level.toml

The game is Orteil's. Its prices, rates and unlocks are facts from its `main.js`, as mirrored at
github.com/ozh/cookieclicker. Left out are golden cookies, achievements and the kittens that go by them, research, the
mice that add a share of the income to each click, and upgrades that cost more than 10^15.
"""

import sys

from natural_levels import Table, toml

DEAREST = 10**15
# Each building's first price, and its cookies a second.
BUILDINGS = {
    "grandma": (100, 1),
    "farm": (1_100, 8),
    "mine": (12_000, 47),
    "factory": (130_000, 260),
    "bank": (1_400_000, 1_400),
    "temple": (20_000_000, 7_800),
    "tower": (330_000_000, 44_000),
    "shipment": (5_100_000_000, 260_000),
    "lab": (75_000_000_000, 1_600_000),
    "portal": (10**12, 10_000_000),
    "time_machine": (14 * 10**12, 65_000_000),
    "condenser": (170 * 10**12, 430_000_000),
}
# The buildings at which each doubling unlocks, and its price as a multiple of the first building's.
TIERS = [(1, 10), (5, 50), (25, 500), (50, 50_000), (100, 5 * 10**6), (150, 5 * 10**8), (200, 5 * 10**11)]
# The upgrades of cursors and clicks, each with its price and the cursors that unlock it.
FINGERS = [
    ("index", 100, 1),
    ("cream", 500, 1),
    ("ambidextrous", 10**4, 10),
    ("thousand", 10**5, 25),
    ("million", 10**7, 50),
    ("billion", 10**8, 100),
    ("trillion", 10**9, 150),
]
# The flavours that add to all production: so many percent, for a price.
FLAVOURS = [
    (1, 999_999),
    (1, 4_999_995),
    (1, 9_999_999),
    (2, 49_999_995),
    (2, 99_999_999),
    (2, 99_999_999),
    (2, 499_999_995),
    (2, 4_999_999_995),
    (2, 9_999_999_999),
    (2, 49_999_999_995),
    (5, 99_999_999_999),
    (5, 99_999_999_999),
    (2, 499_999_999_995),
    (2, 999_999_999_999),
    (2, 4_999_999_999_995),
    (2, 9_999_999_999_999),
]


def building(name: str, price: int, rate: object) -> Table:
    return {"name": name, "cost": {"coins": price}, "cost_growth": 1.15, "produces": {"coins": rate}}


def upgrade(name: str, price: int, **keys: Table) -> Table:
    return {"name": name, "max": 1, "cost": {"coins": price}, **keys}


def make(horizon: int) -> Table:
    others = " + ".join(f"units.{name}" for name in BUILDINGS)
    doubled = "2 ** (units.index + units.cream + units.ambidextrous)"
    added = f"0.1 * units.thousand * 5 ** units.million * 10 ** units.billion * 20 ** units.trillion * ({others})"
    parts = [
        {"name": "click", "start": 1, "max": 1, "produces": {"coins": f"6 * ({doubled} + {added})"}},
        building("cursor", 15, f"0.1 * {doubled} + {added}"),
    ]
    parts += [upgrade(name, price, requires={"cursor": cursors}) for name, price, cursors in FINGERS]
    for place, (name, (price, rate)) in enumerate(BUILDINGS.items()):
        if place == 0 or price * 50 > DEAREST:
            parts.append(building(name, price, rate))
        else:
            parts.append(
                building(name, price, f"{rate} * (1 + units.{name}_grandmas * units.grandma * 0.01 / {place})")
            )
            parts.append(
                upgrade(f"{name}_grandmas", price * 50, requires={name: 15, "grandma": 1}, boosts={"grandma": 2})
            )
        for owned, times in TIERS:
            if price * times <= DEAREST:
                parts.append(upgrade(f"{name}_{owned}", price * times, requires={name: owned}, boosts={name: 2}))
    for place, (percent, price) in enumerate(FLAVOURS):
        parts.append(upgrade(f"flavour_{place}", price, boosts={"coins": (100 + percent) / 100}))
    level = {"kind": "grid", "tick": "second", "horizon": horizon, "maximize": "coins", "earned": True}
    return {**level, "component": parts}


if __name__ == "__main__":
    print(toml(make(int(sys.argv[1]))))
