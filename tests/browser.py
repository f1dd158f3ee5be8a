"""Opens the HTML report in headless Chromium.

    pip install playwright && python tests/browser.py

Chromium is looked for on PATH, unless CHROMIUM names it.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
HOSTILE = "</script><img src=x onerror=alert(1)>"
LEVELS = 300


def write_report(folder):
    (folder / "a.toml").write_text(f"kind = 'dungeon'\nname = '{HOSTILE}'\nhealth = 2\nmap = [[-999]]\n")
    level = "[[level]]\nkind = 'dungeon'\nhealth = 500\nmap = [[{}]]\n"
    (folder / "b.toml").write_text("".join(level.format(-(index * 7 % LEVELS)) for index in range(LEVELS)))
    command = ["cargo", "run", "--quiet", "--", "report", "levels", folder, "--out", folder, "--quiet"]
    subprocess.run(command, cwd=ROOT, check=True)
    return (folder / "difficulty.html").as_uri()


def column(page, title):
    index = page.locator("#results th").all_text_contents().index(title) + 1
    return page.locator(f"#results td:nth-child({index})").all_text_contents()


def check_with_scripts(browser, address):
    page, problems = browser.new_page(), []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("dialog", lambda dialog: (problems.append("a script ran"), dialog.dismiss()))
    page.on("request", lambda request: request.url == address or problems.append(f"it loaded {request.url}"))
    page.goto(address)

    expect(page.locator("#attention")).to_contain_text(HOSTILE)
    assert page.locator("img").count() == 0

    page.get_by_role("button", name="Required").press("Enter")
    rising = [int(cell) for cell in column(page, "Required")]
    assert len(rising) == 200 and rising == sorted(rising) and rising[0] == 1
    page.get_by_role("button", name="Required").click()
    assert column(page, "Required")[:2] == ["1000", "300"]
    page.get_by_role("button", name="Show more").click()
    assert len(column(page, "Level")) > LEVELS

    page.get_by_label("Filter").fill("PRINCESS hard")
    assert (column(page, "Level"), column(page, "Mode")) == (["princess"], ["hard"])
    page.get_by_label("Filter").fill("")
    page.get_by_label("Only what needs attention").check()
    assert column(page, "Level") == [HOSTILE]
    page.locator("#results td a").click()
    expect(page.locator("article:target h3")).to_contain_text(HOSTILE)
    assert not problems, problems


def check_without_scripts(browser, address):
    page = browser.new_context(java_script_enabled=False).new_page()
    page.goto(address)
    expect(page.locator("#results tbody tr").last).to_be_visible()
    expect(page.locator("#curves svg.chart").first).to_be_visible()
    expect(page.locator("#controls")).to_be_hidden()


def main():
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        sys.exit("Install Chromium, or set CHROMIUM to its path.")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        address = write_report(Path(folder))
        browser = playwright.chromium.launch(executable_path=chromium)
        check_with_scripts(browser, address)
        check_without_scripts(browser, address)
    print("The report works in the browser.")


if __name__ == "__main__":
    main()
