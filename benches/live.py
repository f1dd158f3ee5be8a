"""The live page in Chromium: how soon a move shows, how soon stale work stops, and how soon a large project opens."""

import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import fights
from measure import duration, print_table, target

ROOT = Path(__file__).resolve().parent.parent
# Each move is a level, the key of a value, and the positions that its slider takes.
MOVES = [
    ("goblin road", "things.goblin.damage", range(9, 17)),
    ("arena", "heroes.witch.hp", range(27, 35)),
    ("gem spire", "things.golem.attack", range(15, 23)),
    ("North Pole blackout", "horizon", range(20, 28)),
]
# Gives the milliseconds from a move to the frame that shows the results of all the levels that it reaches.
TIME_A_MOVE = """(slider, position) => new Promise((resolve) => {
  const outcome = document.getElementById("outcome");
  const before = outcome.textContent;
  const started = performance.now();
  const observer = new MutationObserver(() => {
    if (outcome.textContent === before || outcome.querySelector("[aria-busy=true]")) return;
    observer.disconnect();
    requestAnimationFrame(() => resolve(performance.now() - started));
  });
  observer.observe(outcome, { subtree: true, childList: true, characterData: true, attributes: true });
  slider.value = position;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
})"""


@contextmanager
def served(calibra: Path, folder: Path, page: Page) -> Iterator[int]:
    """Opens the page of a project, and gives the server's process id."""
    command = [str(calibra), "serve", "--no-open", "--quiet"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            page.goto(server.stdout.readline())
            page.wait_for_selector("#list li")
            yield server.pid
        finally:
            server.kill()


def wait_until_solved(page: Page) -> None:
    page.wait_for_function("() => !document.querySelector('#solving:not(:empty), [aria-busy=true]')")


def open_level(page: Page, name: str) -> None:
    page.locator("#list a").filter(has=page.get_by_text(name, exact=True)).click()
    page.wait_for_selector(f"#heading :has-text('{name}')")
    wait_until_solved(page)


def time_moves(page: Page, level: str, key: str, positions: range) -> list[float]:
    open_level(page, level)
    slider = page.locator(f"[data-key='{key}'] [type=range]")
    times = []
    for position in positions:
        times.append(slider.evaluate(TIME_A_MOVE, position) / 1000)
        wait_until_solved(page)
    page.get_by_role("button", name="Reset").click()
    return times


def is_working(process: int) -> bool:
    try:
        return any(" R " in stat.read_text() for stat in Path(f"/proc/{process}/task").glob("*/stat"))
    except OSError:
        return True


def time_stops(page: Page, process: int, level: str, key: str) -> list[float]:
    """The times from putting a value back, in the middle of a slow level's work, until no thread of the server runs."""
    open_level(page, level)
    slider = page.locator(f"[data-key='{key}'] [type=range]")
    saved = slider.input_value()
    times = []
    for step in range(1, 8):
        slider.fill(str(int(saved) + step))
        time.sleep(0.06 * step)
        started = time.perf_counter()
        slider.fill(saved)
        while is_working(process):
            time.sleep(0.002)
        times.append(time.perf_counter() - started)
    return times


def row(what: str, times: list[float], most: float) -> list[str]:
    return [what, duration(statistics.median(times)), duration(max(times)), target(duration(most), max(times) <= most)]


def run(calibra: Path, scratch: Path) -> None:
    shutil.copy(ROOT / "calibra.toml", scratch)
    shutil.copytree(ROOT / "levels", scratch / "levels")
    fights.campaign(scratch / "large")
    rows = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        with served(calibra, scratch, page) as process:
            for level, key, positions in MOVES:
                rows.append(row(f"a move of `{key}` in {level}", time_moves(page, level, key, positions), 0.1))
            stops = time_stops(page, process, "barrow", "things.wight.hp")
            rows.append(row("stopping the work on barrow", stops, 0.1))
        openings = []
        for _ in range(5):
            started = time.perf_counter()
            with served(calibra, scratch / "large", page):
                openings.append(time.perf_counter() - started)
        rows.append(row("opening 1,000 levels", openings, 2))
    print_table(["the live page", "median", "slowest", "target"], rows)
