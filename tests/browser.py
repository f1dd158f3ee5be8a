"""Opens the HTML report in headless Chromium.

    pip install playwright pypdf && python tests/browser.py

Chromium is looked for on PATH, unless CHROMIUM names it.
"""

import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from playwright.sync_api import expect, sync_playwright
from pypdf import PdfReader

ROOT = Path(__file__).resolve().parent.parent
HOSTILE = "</script><img src=x onerror=alert(1)>"
LEVELS = 300
CORRIDOR = "[[level]]\nkind = 'dungeon'\nname = '{}'\nhealth = 500\nmap = [[{}]]\n"
OGRE = {
    "orientation": "orthogonal",
    "width": 4,
    "height": 2,
    "tilewidth": 16,
    "tileheight": 16,
    "tilesets": [{"firstgid": 1, "name": "stones", "tilecount": 1, "tilewidth": 16, "tileheight": 16}],
    "layers": [
        {"type": "tilelayer", "name": "ground", "width": 4, "height": 2, "data": [1] * 8},
        {
            "type": "objectgroup",
            "name": "things",
            "objects": [
                {"id": 1, "type": "start", "x": 0, "y": 0, "width": 16, "height": 16},
                {"id": 2, "type": "ogre", "x": 16, "y": 0, "width": 32, "height": 32},
                {"id": 3, "type": "goal", "x": 48, "y": 16, "width": 16, "height": 16},
            ],
        },
    ],
}
SPELLINGS = {"Forêt": "foret", "Łódź": "lodz", "Øresund": "ore", "Straße": "strasse", "Cœur": "coeur", "Æsir": "aesir"}
ODDITIES = {
    "a.toml": f"kind = 'dungeon'\nname = '{HOSTILE}'\nhealth = 2\nmap = [[-999]]\n",
    "b.toml": "".join(CORRIDOR.format(f"corridor {index}", -(index * 7 % LEVELS)) for index in range(LEVELS)),
    "c.toml": "".join(CORRIDOR.format(name, -1) for name in ["orchard", "hard climb", *SPELLINGS]),
}
PICTURES = {
    "ogre.tmj": json.dumps(OGRE),
    "ogre.toml": "kind = 'dungeon'\nmoves = 'four-way'\nmap_file = 'ogre.tmj'\n"
    "lints.ignored_in_map = 'allow'\nlegend = { ground = 'floor', ogre = -7, start = 'start', goal = 'goal' }\n",
    "cellar.toml": "kind = 'dungeon'\nmoves = 'four-way'\nhealth = 5\nmap = '.D.SkgD.G'\n"
    "legend = { k = { key = 'red' }, D = { door = 'red' }, g = -3 }\n",
}


def report(name, *arguments, files=None):
    """The address of a report, and its rows."""
    folder = Path(scratch.name) / name
    folder.mkdir()
    for file, text in (files or {}).items():
        (folder / file).write_text(text, encoding="utf-8")
    paths = ["levels", folder] if files else []
    command = ["cargo", "run", "--quiet", "--", "report", *paths, *arguments, "--out", folder, "--quiet"]
    subprocess.run(command, cwd=ROOT, check=True)
    rows = csv.DictReader((folder / "difficulty.csv").read_text(encoding="utf-8-sig").splitlines())
    return (folder / "difficulty.html").as_uri(), list(rows)


def setUpModule():
    global scratch, browser, campaign, rows, oddities, all_rows, pictures, sweep, unproven
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        sys.exit("Install Chromium, or set CHROMIUM to its path.")
    scratch, playwright = tempfile.TemporaryDirectory(), sync_playwright().start()
    unittest.addModuleCleanup(scratch.cleanup)
    unittest.addModuleCleanup(playwright.stop)
    browser = playwright.chromium.launch(executable_path=chromium)
    campaign, rows = report("campaign")
    oddities, all_rows = report("oddities", files=ODDITIES)
    pictures, _ = report("pictures", files=PICTURES)
    sweep, _ = report("sweep", "--set", "lives=1..3", "--set", "activations_per_minute=1,2")
    circuits = "target = 900\n" + (ROOT / "tests/cases/grid/circuits.toml").read_text().replace("[30, 45]", "900")
    circuits = circuits.replace("[resources]", "[resources]\ncircuits.start = 100")
    unproven = report("unproven", "--level", "circuits", "--time-limit", "0", files={"circuits.toml": circuits})


def column(page, title):
    index = page.locator("#results th").all_text_contents().index(title) + 1
    return page.locator(f"#results td:nth-child({index})").all_text_contents()


def card(page, name):
    return page.locator("#levels article:visible").filter(has=page.locator("h3", has_text=re.compile(f"^{name} ")))


def figure(within, caption):
    return within.locator("figure").filter(has=within.page.locator("figcaption", has_text=caption))


def fact(article, name):
    return article.locator(f"dt:text-is('{name}') + dd").text_content()


def middle(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def row_of(rows, level, mode="", hero=""):
    return [row for row in rows if (row["level"], row["mode"], row["hero"]) == (level, mode, hero)][-1]


class Page(unittest.TestCase):
    def open(self, address, width=1280, **options):
        """Any error, dialog or request on the page fails the test."""
        context = browser.new_context(viewport={"width": width, "height": 900}, **options)
        page, problems = context.new_page(), []
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("dialog", lambda dialog: (problems.append("a script ran"), dialog.dismiss()))
        page.on("request", lambda request: request.url == address or problems.append(f"it loaded {request.url}"))
        self.addCleanup(self.assertEqual, problems, [])
        self.addCleanup(context.close)
        page.goto(address)
        return page


class Table(Page):
    def test_text_stays_text(self):
        page = self.open(oddities)
        expect(page.locator("#attention")).to_contain_text(HOSTILE)
        self.assertEqual(page.locator("img").count(), 0)
        page.get_by_label("Only what needs attention").check()
        self.assertEqual(column(page, "Level"), [HOSTILE])
        page.locator("#results td a").click()
        expect(page.locator("article:target h3")).to_contain_text(HOSTILE)

    def test_it_sorts(self):
        page = self.open(oddities)
        page.get_by_role("button", name="Required").press("Enter")
        required = sorted(int(row["required"]) for row in all_rows if row["required"])
        self.assertEqual(list(map(int, column(page, "Required"))), required[:200])
        page.get_by_role("button", name="Required").click()
        self.assertEqual(list(map(int, column(page, "Required"))), required[::-1][:200])
        page.get_by_role("button", name="Show more").click()
        self.assertEqual(len(column(page, "Level")), len(all_rows))

    def test_the_filter_goes_by_words_without_accents_and_by_column(self):
        page = self.open(oddities)
        for name, plain in SPELLINGS.items():
            for typed in (name, name.upper(), plain):
                page.get_by_label("Filter").fill(typed)
                self.assertEqual(column(page, "Level"), [name])
        page.get_by_label("Filter").fill("PRINCESS hard")
        self.assertEqual((column(page, "Level"), column(page, "Mode")), (["princess"], ["hard"]))
        page.get_by_label("Filter").fill("hard")
        self.assertIn("hard climb", column(page, "Level"))
        self.assertNotIn("orchard", column(page, "Level"))
        page.get_by_label("Column").select_option(label="Mode")
        self.assertEqual(set(column(page, "Mode")), {"hard"})

    def test_the_filter_is_in_step_after_back(self):
        page = self.open(campaign)
        page.get_by_label("Filter").fill("marsh")
        page.goto("about:blank")
        page.go_back()
        expect(page.get_by_label("Filter")).to_have_value("marsh")
        expect(page.locator("#results tbody tr")).to_have_count(3)

    def test_a_row_links_to_its_own_picture(self):
        page, hard = self.open(campaign), row_of(rows, "marsh", "hard")
        page.get_by_label("Filter").fill("marsh hard")
        page.locator("#results td a").click()
        picture = page.locator("article:target")
        expect(picture).to_be_visible()
        shown = [fact(picture, "Required"), fact(picture, "Available")]
        self.assertEqual(shown, [f"{hard['required']} health", f"{hard['available']} health"])

    def test_every_link_lands_on_its_title(self):
        page = self.open(campaign)
        links = page.locator("#results td a")
        self.assertGreater(links.count(), 60)
        for link in links.all():
            link.click()
            page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
            title = page.locator("article:target h3")
            expect(title).to_contain_text(link.text_content())
            self.assertTrue(0 <= title.bounding_box()["y"] < 600, title.text_content())

    def test_it_reads_without_scripts(self):
        page = self.open(oddities, java_script_enabled=False)
        expect(page.locator("#results tbody tr").last).to_be_visible()
        expect(page.locator("#curves svg.chart").first).to_be_visible()
        expect(page.locator("#controls")).to_be_hidden()


class Sizes(Page):
    def test_a_phone_shows_readable_charts_and_every_column(self):
        page = self.open(campaign, 390)
        scale = "text => parseFloat(getComputedStyle(text).fontSize) * text.ownerSVGElement.getScreenCTM().a"
        for chart in (page.locator("#curves svg.chart").first, card(page, "meadow").locator("svg.chart").first):
            chart.scroll_into_view_if_needed()
            self.assertGreaterEqual(chart.locator("text").first.evaluate(scale), 9)
        self.assert_in_view(page, 390)

    def test_a_tablet_shows_status_and_check(self):
        self.assert_in_view(self.open(campaign, 1024), 1024)

    def assert_in_view(self, page, width):
        self.assertLessEqual(page.evaluate("document.documentElement.scrollWidth"), width)
        titles, cells = page.locator("#results th").all_text_contents(), page.locator("#results td")
        for title in ("Level", "Check", "Status", "Difficulty", "Win chance", "Required", "Available"):
            box = cells.nth(titles.index(title)).bounding_box()
            self.assertLess(box["x"] + box["width"], width, title)

    def test_print_has_every_row_under_its_titles(self):
        page = self.open(oddities)
        page.add_style_tag(content="main > :not(#results) { display: none }")
        sheets = [sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf())).pages]
        sheets = [sheet for sheet in sheets if "optimal" in sheet]
        self.assertGreater(len(sheets), 3)
        self.assertEqual(sum(sheet.count("optimal") + sheet.count("sampled") for sheet in sheets), len(all_rows))
        self.assertTrue(all("Status" in sheet for sheet in sheets))

    def test_print_opens_what_is_folded(self):
        files = {"lost.toml": "".join(CORRIDOR.format(f"pit{index}x", -999) for index in range(9))}
        page = self.open(report("folded", files=files)[0])
        expect(page.locator("#attention details li").last).to_be_hidden()
        page.add_style_tag(content="main > :not(#attention) { display: none }")
        text = "".join(sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf())).pages)
        self.assertEqual(set(re.findall(r"pit(\d)x", text)), set("012345678"))


class Pictures(Page):
    def test_a_darker_cell_is_harder_on_a_light_page_and_on_a_dark_one(self):
        lightness = r"cell => getComputedStyle(cell).backgroundColor.match(/\d+/g).reduce((sum, it) => sum + +it, 0)"
        for scheme in ("light", "dark"):
            page = self.open(oddities, color_scheme=scheme)
            shades = [page.locator(f"#heat .heat{shade}").first.evaluate(lightness) for shade in range(6)]
            self.assertEqual(shades, sorted(set(shades), reverse=True), scheme)

    def test_a_map_numbers_its_rows_and_columns_as_messages_do(self):
        cellar = card(self.open(pictures), "cellar").locator(".floors")
        self.assertEqual(cellar.locator(".ruler .column").all_text_contents(), list("012345678"))
        self.assertEqual(cellar.locator(".ruler .row").all_text_contents(), ["0"])
        door = middle(cellar.locator(".fatal"))
        self.assertAlmostEqual(middle(cellar.locator(".ruler .column").nth(1))[0], door[0], delta=2)
        self.assertAlmostEqual(middle(cellar.locator(".ruler .row"))[1], door[1], delta=2)

    def test_each_activation_is_a_mark(self):
        command = ["cargo", "run", "--quiet", "--", "solve", "--level", "harbour", "--format", "json"]
        schedule = json.loads(subprocess.check_output(command, cwd=ROOT))[-1]["witness"]["schedule"]
        self.assertTrue(any(len(set(minute)) < len(minute) for minute in schedule))
        harbour = card(self.open(campaign), "harbour")
        marks = figure(harbour, "The best schedule").locator("svg.chart .activation").get_attribute("d")
        self.assertEqual(len(set(marks.split("M")[1:])), sum(map(len, schedule)))
        expect(figure(harbour, "Purchases over time")).to_contain_text("shipyard: ")

    def test_a_large_ogre_strikes_once(self):
        ogre = card(self.open(pictures), "ogre").filter(has_text="ogre.toml")
        self.assertEqual(ogre.locator("text.amount").all_text_contents(), ["-7"])
        self.assertEqual(ogre.locator("path.object").get_attribute("d").count("M"), 8)

    def test_a_dungeon_shows_its_keys_its_fatal_door_and_its_novices(self):
        page = self.open(pictures)
        cellar = card(page, "cellar").locator(".floors")
        expect(cellar.locator(".fatal")).to_have_text("the fatal door at [0, 1]")
        self.assertEqual(cellar.locator(".novices text").all_text_contents(), ["50%", "25%"])
        self.assertEqual(cellar.locator(".order text").all_text_contents(), ["1", "2", "3"])
        colours = cellar.locator(".lock").evaluate_all("locks => locks.map(lock => getComputedStyle(lock).fill)")
        self.assertEqual(colours, ["rgb(247, 109, 100)"] * 3)
        self.assertTrue(cellar.locator(".arrows").get_attribute("d"))
        expect(page.locator("#attention #lints")).to_contain_text("soft_lock")
        expect(card(page, "gem spire").locator(".floors figure")).to_have_count(3)

    def test_fights_show_each_hero_and_where_runs_end(self):
        page = self.open(campaign)
        cells = page.locator("#heat tbody tr", has_text="arena").locator("td").all_text_contents()
        chances = [row_of(rows, "arena", mode, hero) for mode in ("", "easy", "hard") for hero in ("knight", "witch")]
        self.assertEqual(cells, [f"{float(row['win_chance']):.2%}" for row in chances])
        expect(page.locator("#heat tfoot tr").first).to_contain_text(re.compile(r"Clear rate(.*%){6}"))
        expect(figure(card(page, "arena"), "Where runs end").locator(".ending")).to_have_count(1)

    def test_a_battle_shows_both_players_and_their_hit_points(self):
        duel, row = card(self.open(campaign), "duel"), row_of(rows, "duel")
        self.assertEqual(fact(duel, "Win chance"), f"{float(row['win_chance']):.2%}")
        expect(figure(duel, "How the best play differs")).to_contain_text("It has mage use hush")
        expect(figure(duel, "When to do what").locator("tbody tr").last).to_contain_text("otherwise")
        falls = figure(duel, "each hero falls").locator("td.number").all_text_contents()
        for shown, key in zip(falls, ("win_chance", "novice_chance"), strict=True):
            self.assertAlmostEqual(int(shown.rstrip("%")) / 100, 1 - float(row[key]), delta=0.03)
        ends = "lines => lines.map(line => [0, line.getTotalLength()].map(at => line.getPointAtLength(at).y))"
        best, novice = figure(duel, "Hit points over the rounds").locator("svg.chart .s0").evaluate_all(ends)
        self.assertEqual(best[0], novice[0])
        self.assertLess(best[1], novice[1])

    def test_a_day_has_a_stretch_for_each_fight_and_says_that_it_is_sampled(self):
        barrow = card(self.open(campaign, color_scheme="dark"), "barrow")
        self.assertIn("±", fact(barrow, "Win chance"))
        expect(barrow).to_contain_text("the true best is at least that")
        headings = figure(barrow, "Hit points over the rounds").locator("text.start").all_text_contents()
        self.assertEqual(headings, ["1. 2 × skeleton", "3. wight + acolyte"])

    def test_an_unproven_number_is_its_interval(self):
        page, row = self.open(unproven[0]), unproven[1][0]
        self.assertEqual(column(page, "Available")[0], f"{row['available']} to {row['bound']}")
        expect(page.locator("#curves svg.chart .interval")).to_have_count(len(unproven[1]))


class Verdicts(Page):
    def test_the_tiles_add_up_and_only_a_range_is_a_target(self):
        page = self.open(campaign)
        self.assertEqual(sum(map(int, page.locator(".tiles b").all_text_contents())), len(rows))
        page.get_by_label("Filter").fill("ogre bridge hard")
        self.assertEqual(column(page, "Check"), ["winnable, no range"])

    def test_a_sweep_stands_beside_the_levels_as_written(self):
        plain, swept = self.open(campaign), self.open(sweep)
        for part in ("#attention h2", ".tiles", "#curves"):
            self.assertEqual(swept.locator(part).inner_html(), plain.locator(part).inner_html())
        titles = [page.locator("#levels article:visible h3").all_text_contents() for page in (plain, swept)]
        self.assertEqual(*titles)

    def test_a_sweep_has_modes_horizons_values_and_a_band_but_no_flat_lines(self):
        sweeps = self.open(sweep).locator("#sweeps article")
        chances = figure(sweeps.filter(has_text="ogre bridge"), "win chance by lives")
        expect(chances.locator(".legend")).to_contain_text(re.compile("intended.*hard"))
        expect(chances.locator("svg.chart .band")).to_have_count(1)
        self.assertIn(f"{float(row_of(rows, 'ogre bridge')['win_chance']):.2%}", chances.text_content())
        self.assertGreater(chances.locator(".label").count(), 2)
        expect(sweeps.filter(has_text="harbour").locator(".legend").first).to_contain_text("horizon 15")
        flat, _ = report("flat", "--level", "marsh", "--set", "health=30,40")
        marsh = self.open(flat).locator("#sweeps article")
        self.assertEqual(marsh.locator("figcaption").all_text_contents(), ["difficulty by health"])
        expect(marsh).to_contain_text("The same for every health: health required")

    def test_the_point_nearest_to_a_label_is_its_own(self):
        nearest = """labels => labels.map(label => {
            const [x, y] = [+label.getAttribute("x"), label.getAttribute("y") - 4];
            const far = dot => Math.hypot(dot.getPointAtLength(0).x - x, dot.getPointAtLength(0).y - y);
            const dots = [...label.ownerSVGElement.querySelectorAll(".dot")].sort((a, b) => far(a) - far(b));
            return [label.textContent, dots[0].textContent.split(": ").pop()];
        })"""
        pairs = self.open(sweep).locator("#sweeps .label").evaluate_all(nearest)
        self.assertGreater(len(pairs), 100)
        self.assertEqual([pair for pair in pairs if pair[0] != pair[1]], [])


if __name__ == "__main__":
    unittest.main()
