"""Makes docs/report.png from a run of the built-in study.

whatholds run --out whatholds-run && python3 tests/browser/screenshot.py whatholds-run
"""

import sys
from pathlib import Path

from chromium import launch
from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).parents[2] / "docs" / "report.png"
WIDTH = 1240

with sync_playwright() as playwright, launch(playwright) as browser:
    page = browser.new_page(viewport={"width": WIDTH, "height": 1100}, color_scheme="light")
    page.goto((Path(sys.argv[1]) / "report.html").resolve().as_uri())
    bottom = page.locator("#open").evaluate("part => part.getBoundingClientRect().bottom")
    page.screenshot(path=PICTURE, clip={"x": 0, "y": 0, "width": WIDTH, "height": bottom + 20})
