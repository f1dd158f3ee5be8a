"""An energy level's win chance by icepool, the leading exact dice library: the peer for `win_chance`.

    pip install icepool
    python dice_icepool.py LEVEL.toml

Reads levels whose encounters are bare numbers. Seconds exclude imports and reading.
"""

import json
import sys
import time
import tomllib

import icepool

LOST = (0, 0)


def win_chance(lives: int, start: int, encounters: list[int]) -> float:
    def fight(lives: int, energy: int, faces: int) -> icepool.Die:
        if lives == 0:
            return icepool.Die([LOST])
        again = fight(lives - 1, start, faces) if faces >= energy else None
        return icepool.d(faces).map(lambda roll: (lives, energy - roll) if roll < energy else again)

    hero = icepool.Die([(lives, start)])
    for value in encounters:
        if value < 0:
            hero = hero.map(lambda state: fight(state[0], state[1], -value), star=False).simplify()
        else:
            hero = hero.map(
                lambda state: state if state == LOST else (state[0], min(start, state[1] + value)), star=False
            )
    return float(1 - hero.probability(LOST))


if __name__ == "__main__":
    with open(sys.argv[1], "rb") as file:
        level = tomllib.load(file)
    started = time.perf_counter()
    chance = win_chance(level["lives"], level["energy"], level["encounters"])
    print(json.dumps({"win_chance": chance, "seconds": round(time.perf_counter() - started, 3)}))
