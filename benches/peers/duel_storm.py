"""The best player's chance in a `duel` of `natural_battles.py`, by the Storm model checker.

    python duel_storm.py level.toml

It writes the duel as a Markov decision process in the PRISM language, with one step for each whole turn.
"""

import re
import sys
import tempfile
import tomllib
from collections import defaultdict
from fractions import Fraction
from pathlib import Path
from typing import Any

import stormpy

Table = dict[str, Any]
# Each way that a turn can go, as its assignments in PRISM, with its chance. No assignment is the empty text.
Outcomes = dict[str, Fraction]


def spread(low: int, high: int, chance: Fraction, assignment: str) -> Outcomes:
    """Each amount from `low` to `high` in place of `{}`, with this chance in all. Otherwise nothing happens."""
    outcomes = {assignment.format(amount): chance / (high - low + 1) for amount in range(low, high + 1)}
    return outcomes | ({"": 1 - chance} if chance < 1 else {})


def amounts(formula: str) -> tuple[int, int]:
    low, high = re.findall(r"\d+", formula)
    return int(low), int(high)


def attack(striker: Table, target: Table, assignment: str) -> Outcomes:
    roll = max(4, striker["strength"] - target["defence"] // 2)
    return spread(roll // 4, roll // 2, Fraction(64 - target["dodge"], 64), assignment)


def command(guard: str, outcomes: Outcomes, always: str) -> str:
    updates = (f"{chance}: {' & '.join(filter(None, [update, always]))}" for update, chance in outcomes.items())
    return f"[] hero > 0 & boss > 0 & {guard} -> {' + '.join(updates)};"


def hero_commands(hero: Table, boss: Table, actions: Table) -> list[str]:
    hurt, healed = "(boss' = max(0, boss - {}))", f"(hero' = min({hero['hp']}, hero + {{}}))"
    hex_name = hero["actions"][4]
    takes_hold = Fraction(16 - boss["resist"], 16)
    outcomes = {
        "scorch": spread(*amounts(actions["scorch"]["damage"]), Fraction(14, 16), hurt),
        hex_name: {"(hexed' = true)": takes_hold, "": 1 - takes_hold},
    } | {name: spread(*amounts(actions[name]["heal"]), Fraction(1), healed) for name in ("mend", "renew", "herb")}
    free = [attack(hero, boss, hurt), {"": Fraction(1)}]
    commands = [command("turn = 1", outcome, "(turn' = 2)") for outcome in free]
    for name, outcome in outcomes.items():
        [(resource, cost)] = actions[name]["cost"].items()
        paid = f"({resource}' = {resource} - {cost}) & (turn' = 2)"
        commands.append(command(f"turn = 1 & {resource} >= {cost}", outcome, paid))
    return commands


def boss_commands(hero: Table, boss: Table, actions: Table, is_sleep: bool) -> list[str]:
    hurt, healed = "(hero' = max(0, hero - {}))", f"(boss' = min({boss['hp']}, boss + {{}}))"
    outcomes = {
        "attack": attack(boss, hero, hurt),
        "gloom": spread(*amounts(actions["gloom"]["damage"]), Fraction(1), hurt),
        "cinders": spread(*amounts(actions["cinders"]["damage"]), Fraction(3, 4), hurt),
        "knit": spread(*amounts(actions["knit"]["heal"]), Fraction(1), healed),
    }

    def mixed(weights: dict[str, int]) -> Outcomes:
        turn: Outcomes = defaultdict(Fraction)
        for name, weight in weights.items():
            for update, chance in outcomes[name].items():
                turn[update] += chance * weight / sum(weights.values())
        return turn

    usual = {name: boss["actions"][name] for name in ("attack", "gloom", "cinders")}
    hexed = {"": Fraction(1)} if is_sleep else mixed({name: usual[name] for name in ("attack", "cinders")})
    ends = Fraction(1, 2 if is_sleep else 4)
    recovering = {" & ".join(filter(None, [update, "(hexed' = false)"])): p * ends for update, p in hexed.items()}
    staying = {update: chance * (1 - ends) for update, chance in hexed.items()}
    return [
        command(f"turn = 2 & !hexed & boss * 4 > {boss['hp']}", mixed(usual), "(turn' = 1)"),
        command(f"turn = 2 & !hexed & boss * 4 <= {boss['hp']}", mixed(usual | {"knit": 2}), "(turn' = 1)"),
        command("turn = 2 & hexed", recovering | staying, "(turn' = 1)"),
    ]


def model(level: Table) -> str:
    hero, boss = level["heroes"]["wanderer"], level["things"]["tyrant"]
    starts = {"hero": hero["hp"], "boss": boss["hp"], "mp": hero["mp"], "herb": level["supplies"]["herb"]}
    lines = [
        "mdp",
        "module duel",
        *(f"{name} : [0..{start}] init {start};" for name, start in starts.items()),
        "hexed : bool init false;",
        "turn : [0..2] init 0;",
        "[] turn = 0 -> 3/4: (turn' = 1) + 1/4: (turn' = 2);",
        "[] hero = 0 | boss = 0 -> true;",
        *hero_commands(hero, boss, level["actions"]),
        *boss_commands(hero, boss, level["actions"], "asleep" in level["conditions"]),
        "endmodule",
    ]
    return "\n".join(lines)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "duel.prism"
        path.write_text(model(tomllib.loads(Path(sys.argv[1]).read_text())))
        program = stormpy.parse_prism_program(str(path))
    properties = stormpy.parse_properties("Pmax=? [F boss = 0]", program)
    process = stormpy.build_model(program, properties)
    result = stormpy.model_checking(process, properties[0], only_initial_states=True)
    print(float(result[process.initial_states[0]]))


if __name__ == "__main__":
    main()
