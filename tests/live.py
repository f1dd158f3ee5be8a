"""Uses the live page in headless Chromium, from dragging to the bytes in the files.

    pip install playwright && python tests/live.py

Chromium is looked for on PATH, unless CHROMIUM names it.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
CALIBRA = ["cargo", "run", "--quiet", "--manifest-path", ROOT / "Cargo.toml", "--"]
HOSTILE = "</script><img src=x onerror=alert(1)>"
GOBLIN = "things.goblin.damage"
ROAD = "levels/04-goblin-road.toml"
TABLE = "levels/bestiary.csv"


def setUpModule():
    global browser
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        sys.exit("Install Chromium, or set CHROMIUM to its path.")
    playwright = sync_playwright().start()
    unittest.addModuleCleanup(playwright.stop)
    browser = playwright.chromium.launch(executable_path=chromium)
    expect.set_options(timeout=60_000)


def value(page, key):
    return page.locator(f"[data-key='{key}']")


def field(page, key):
    return value(page, key).get_by_role("textbox")


def figure(page, result, key, table="#own"):
    row = page.locator(f"{table} tr").filter(has=page.get_by_role("link", name=result, exact=True))
    return row.locator(f"[data-figure={key}]")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).locator("visible=true").click()


def open_level(page, name):
    page.locator("#list a").filter(has=page.get_by_text(name, exact=True)).click()
    expect(page.locator("#heading h2")).to_contain_text(name)


class Live(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copy(ROOT / "calibra.toml", self.folder)
        shutil.copytree(ROOT / "levels", self.folder / "levels")
        self.problems = []
        self.addCleanup(lambda: self.assertEqual(self.problems, []))

    def serve(self, *arguments):
        """Most tests list one level, so that no time goes into the others until a value reaches them."""
        command = [*CALIBRA, "serve", "--no-open", "--quiet", *arguments]
        self.server = self.enterContext(subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True))
        self.addCleanup(self.server.kill)
        self.address = self.server.stdout.readline().strip()

    def tab(self, level=None, **options):
        page = browser.new_page(**{"viewport": {"width": 1440, "height": 900}, **options})
        self.addCleanup(page.close)
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on("dialog", lambda dialog: self.problems.append(dialog.message))
        page.on("request", lambda it: it.url.startswith(self.address) or self.problems.append(it.url))
        page.goto(self.address)
        if level:
            open_level(page, level)
        return page

    def road(self, **options):
        self.serve(ROAD)
        return self.tab("goblin road", **options)

    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        self.assertIn(old, text)
        (self.folder / name).write_text(text.replace(old, new))

    def save(self, page):
        press(page, "Save…")
        press(page, "Write to the files")
        expect(page.locator("#unsaved")).to_have_text("Nothing to save")

    def test_a_drag_moves_every_level_with_a_goblin_and_saves_one_cell(self):
        page = self.road()
        before = self.files()
        expect(value(page, GOBLIN)).to_contain_text(f"{TABLE}, cell B3. Shared with gatehouse, ogre bridge.")
        box = value(page, GOBLIN).get_by_role("slider").bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] * 0.6, box["y"], steps=5)
        expect(figure(page, "as written", "win_chance")).to_have_text("90.80% → 75.63%")
        page.mouse.up()
        expect(field(page, GOBLIN)).to_have_value("d10")
        expect(figure(page, "ogre bridge", "required", "#moved")).to_have_text("28 → 30")
        expect(page.locator("#moved")).to_contain_text("6 results have moved, and 3 now fail.")
        expect(page.locator("#own")).to_contain_text("on target → off target")
        expect(page.locator("#picture")).to_contain_text("38 energy")

        press(page, "Save…")
        expect(page.locator("#changes li")).to_have_text([re.compile(f"{GOBLIN} d8 → d10")])
        self.assertEqual(self.files(), before)
        press(page, "Write to the files")
        expect(figure(page, "as written", "win_chance")).to_have_text("75.63%")
        before[self.folder / TABLE] = before[self.folder / TABLE].replace(b"goblin,d8", b"goblin,d10")
        self.assertEqual(self.files(), before)

    def test_each_kind_of_level_shows_what_solve_gives_after_saving(self):
        self.serve(*(path for path in self.folder.glob("levels/*") if re.search("arena|spire|pole|duel", path.name)))
        page = self.tab()
        for level, key, typed, result, column, arguments in [
            ("arena", "heroes.witch.hp", "40", "witch, hard", "available", ["--hero", "witch", "--mode", "hard"]),
            ("gem spire", "things.bat.attack", "9", "knight", "required", []),
            ("North Pole blackout", "horizon", "12", "as written", "available", []),
            ("duel", "actions.bolt.damage", "d4+9", "as written", "win_chance", []),
        ]:
            open_level(page, level)
            field(page, key).fill(typed)
            expect(figure(page, result, column)).to_contain_text("→")
            shown = figure(page, result, column).locator("b").text_content()
            self.save(page)
            command = [*CALIBRA, "solve", "--level", level, *arguments]
            self.assertRegex(subprocess.check_output(command, cwd=self.folder, text=True), rf" {shown}\b|{shown} ")

    def test_find_gives_the_values_that_tune_gives_with_the_other_unsaved_values(self):
        page = self.road()
        # This moves the energies that pass from 20..22 to 21..23.
        field(page, "encounters.0").fill("-14")
        press(page, "Find energy")
        found = value(page, "energy").locator(".found b").text_content()
        self.save(page)
        tuned = subprocess.check_output([*CALIBRA, "tune", ROAD, "--vary", "energy=1..42"], cwd=self.folder, text=True)
        self.assertEqual(re.findall(r"\d+", found), re.findall(r"\d+", re.search("These pass: .*", tuned)[0]))
        expect(page.locator(".found")).to_have_count(0)

    def test_unsaved_values_outlive_a_reload_and_an_editor_and_two_tabs_agree(self):
        page = self.road()
        other = self.tab("goblin road")
        field(page, "energy").fill("25")
        expect(field(other, "energy")).to_have_value("25")
        field(other, "energy").fill("23")
        expect(field(page, "energy")).to_have_value("23")
        page.reload()
        expect(figure(page, "as written", "available")).to_have_text("21 → 23")
        self.edit(ROAD, "lives = 2", "# One more.\nlives = 3")
        expect(field(page, "lives")).to_have_value("3")
        expect(field(page, "energy")).to_have_value("23")
        edited = (self.folder / ROAD).read_text()
        self.save(page)
        self.assertEqual((self.folder / ROAD).read_text(), edited.replace("energy = 21", "energy = 23"))
        expect(other.locator("#unsaved")).to_have_text("Nothing to save")

    def test_a_value_that_is_not_valid_is_explained_and_never_written(self):
        page = self.road()
        before = self.files()
        field(page, "energy").fill("30")
        field(page, GOBLIN).fill("2d")
        expect(value(page, GOBLIN).get_by_role("alert")).to_contain_text("2d")
        expect(field(page, GOBLIN)).to_have_attribute("aria-invalid", "true")
        expect(figure(page, "as written", "available")).to_have_text("21 → 30")
        press(page, "Save…")
        press(page, "Write to the files")
        expect(page.locator("#save-refusal")).to_contain_text("nothing was written")
        press(page, "Cancel")
        press(page, "Reset")
        expect(field(page, GOBLIN)).to_have_value("d8")
        expect(figure(page, "as written", "available")).to_have_text("21")
        self.assertEqual(self.files(), before)

    def test_a_broken_file_shows_its_error_until_it_is_mended(self):
        page = self.road()
        field(page, "energy").fill("30")
        expect(page.locator("#unsaved")).to_have_text("1 unsaved value")
        for name, good, line in [(ROAD, "lives = 2", 4), ("calibra.toml", 'g = "goblin"', 10)]:
            broken = good.replace("=", "= =")
            self.edit(name, good, broken)
            expect(page.locator("main .verdict")).to_contain_text(f"{name}:{line}")
            expect(page.locator("#unsaved")).to_have_text("1 unsaved value")
            self.edit(name, broken, good)
            expect(figure(page, "as written", "available")).to_have_text("21 → 30")

    def test_the_page_says_when_the_server_has_stopped(self):
        page = self.road()
        expect(page.locator("#stopped")).to_be_hidden()
        self.server.kill()
        expect(page.locator("#stopped")).to_be_visible()

    def test_a_slow_search_shows_its_interval_and_gives_way_to_the_next_move(self):
        circuits = (ROOT / "tests/cases/grid/circuits.toml").read_text().replace("[30, 45]", "900")
        (self.folder / "circuits.toml").write_text(circuits)
        self.serve("circuits.toml", "--time-limit", "600")
        page = self.tab("circuits")
        expect(page.locator("#own .standing").first).to_have_text(re.compile(r"between \d+ and \d+"))
        field(page, "horizon").fill("10")
        expect(figure(page, "as written", "available")).to_have_text(re.compile(r"^\d+$"))

    def test_names_stay_text_and_a_large_project_is_searched(self):
        level = "[[level]]\nkind = 'energy'\nname = '{0}'\nlives = 1\nencounters = ['{1}']\nthings.'{1}'.damage = 2\n"
        names = [*(f"room {number}" for number in range(1000)), "Forêt", HOSTILE]
        (self.folder / "many.toml").write_text("".join(level.format(name, HOSTILE) for name in names), encoding="utf-8")
        self.serve("many.toml")
        page = self.tab()
        expect(page.locator("#list")).to_contain_text("Search to find the other 802 levels.")
        for typed, name in [("room 999", "room 999"), ("FORET", "Forêt"), ("onerror", HOSTILE)]:
            page.get_by_role("searchbox", name="Search levels").fill(typed)
            expect(page.locator("#list li span")).to_have_text([name])
        open_level(page, HOSTILE)
        page.get_by_role("textbox", name="onerror").fill(HOSTILE)
        expect(page.locator("#values [role=alert]")).to_contain_text("<img")
        press(page, "Save…")
        expect(page.locator("#changes")).to_contain_text(HOSTILE)
        expect(page.locator("img")).to_have_count(0)

    def test_the_overview_is_the_report_and_links_to_its_levels(self):
        self.serve(ROAD)
        page = self.tab()
        expect(page.locator("#solving")).to_be_empty()
        self.edit(ROAD, "energy = 21", "energy = 12")
        page.locator("#attention").get_by_role("link", name="goblin road", exact=True).click()
        expect(field(page, "energy")).to_have_value("12")
        page.locator("#own").get_by_role("link", name="hard").click()
        expect(page.locator("#picture h3")).to_contain_text("goblin road (hard)")

    def test_it_works_by_keyboard_on_a_dark_tablet(self):
        page = self.road(viewport={"width": 768, "height": 1024}, color_scheme="dark")
        expect(field(page, "lives")).to_be_visible()
        slider = value(page, "energy").get_by_role("slider")
        self.tab_to(page, slider, "Tab")
        for _ in range(3):
            page.keyboard.press("ArrowRight")
        expect(figure(page, "as written", "available")).to_have_text("21 → 24")
        expect(slider).to_be_focused()
        self.assertEqual(page.evaluate("document.documentElement.scrollWidth"), 768)
        self.assertEqual(page.evaluate("getComputedStyle(document.body).backgroundColor"), "rgb(18, 21, 27)")
        for name, key in [("Save…", "Shift+Tab"), ("Write to the files", "Tab")]:
            self.tab_to(page, page.get_by_role("button", name=name), key)
            page.keyboard.press("Enter")
        expect(page.locator("#unsaved")).to_have_text("Nothing to save")
        self.assertIn("energy = 24\nencounters", (self.folder / ROAD).read_text())

    def tab_to(self, page, element, key):
        for _ in range(30):
            if element.evaluate("element => element === document.activeElement"):
                return
            page.keyboard.press(key)
        self.fail("The keyboard does not get there.")


if __name__ == "__main__":
    unittest.main()
