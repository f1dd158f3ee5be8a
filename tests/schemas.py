"""Checks the JSON Schemas with a real validator, as an editor would use them.

pip install jsonschema && python tests/schemas.py
"""

import json
import subprocess
import tempfile
import tomllib
import unittest
from pathlib import Path

from jsonschema.validators import validator_for

ROOT = Path(__file__).resolve().parent.parent
ROAD = 'kind = "energy"\nlives = 2\nencounters = [-10, 2, -1, 4, 2]\n'
FOLDERS = [
    "levels",
    "examples/game/levels",
    "tests/cases/energy",
    "tests/cases/grid",
    "tests/cases/dungeon",
    "tests/cases/battles",
]


def calibra(*arguments):
    command = ["cargo", "run", "--quiet", "--", *arguments]
    return subprocess.run(command, cwd=ROOT, check=True, capture_output=True, encoding="utf-8").stdout


def validator(*arguments):
    schema = json.loads(calibra("schema", *arguments))
    validator_for(schema).check_schema(schema)
    return validator_for(schema)(schema)


def read(path):
    return tomllib.loads(path.read_text(encoding="utf-8"))


class Schemas(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.levels = validator()
        cls.projects = validator("project")

    def test_they_describe_their_keys(self):
        for schema in (self.levels.schema, self.projects.schema):
            self.assertIn('"description"', json.dumps(schema))

    def test_they_take_every_example(self):
        with tempfile.TemporaryDirectory() as starter:
            calibra("init", starter)
            for folder in [*(ROOT / folder for folder in FOLDERS), Path(starter) / "levels"]:
                paths = list(folder.glob("*.toml"))
                self.assertTrue(paths, folder)
                for path in paths:
                    with self.subTest(path):
                        self.levels.validate(read(path))
            for folder in (ROOT, Path(starter)):
                self.projects.validate(read(folder / "calibra.toml"))

    def test_they_refuse_mistakes(self):
        self.assertFalse(self.levels.is_valid({"kind": "energy", "lives": 0, "encounters": []}))
        self.assertFalse(self.levels.is_valid({"kind": "dungeon", "lives": 1, "encounters": []}))
        dungeon = {"kind": "dungeon", "map": "SG"}
        self.assertTrue(self.levels.is_valid(dungeon | {"maximize": "health"}))
        self.assertFalse(self.levels.is_valid(dungeon | {"maximize": "gold"}))
        self.assertFalse(self.projects.is_valid({"level": []}))

    def test_one_typo_is_one_error_and_it_names_the_key(self):
        many = f"[[level]]\n{ROAD}[[level]]\n{ROAD}"
        north_pole = (ROOT / "tests/cases/grid/north-pole.toml").read_text(encoding="utf-8")
        for text, typo in [
            (ROAD.replace("lives", "livs"), "livs"),
            (ROAD.replace("kind", "knid"), "knid"),
            (ROAD.replace("energy", "enrgy"), "enrgy"),
            (ROAD.replace("-10", "{ damge = 1 }"), "damge"),
            (f"{ROAD}health = 4", "health"),
            (f"{ROAD}lints.unusd = 'deny'", "unusd"),
            (many.replace("lives", "livs", 1), "livs"),
            (north_pole.replace('name = "geo', 'nme = "geo', 1), "nme"),
        ]:
            with self.subTest(typo):
                errors = [
                    f"{error.json_path}: {error.message}" for error in self.levels.iter_errors(tomllib.loads(text))
                ]
                self.assertEqual(len(errors), 1, errors)
                self.assertIn(typo, errors[0])
                self.assertLess(len(errors[0]), 100)


if __name__ == "__main__":
    unittest.main()
