from collections.abc import Iterator
from pathlib import Path

import pytest
from binary import whatholds
from chromium import PATIENCE_MS, launch
from playwright.sync_api import Browser, BrowserContext, Page, expect, sync_playwright
from reports import Open

expect.set_options(timeout=PATIENCE_MS / 4)


# Playwright keeps an event loop running, which must be gone before an agent example starts its own.
@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright, launch(playwright) as started:
        yield started


@pytest.fixture(scope="module")
def window(browser: Browser) -> BrowserContext:
    """Tabs are far cheaper than windows. This one's first tab keeps it open."""
    context = browser.new_context()
    context.new_page()
    return context


@pytest.fixture
def open_report(browser: Browser, window: BrowserContext) -> Iterator[Open]:
    """Opens a run's page from disk. The test fails if a page errs, alerts or asks for anything."""
    pages: list[Page] = []
    faults: list[str] = []

    def opened(run: Path, fragment: str = "", scripts: bool = True) -> Page:
        address = (run / "report.html").as_uri()
        page = window.new_page() if scripts else browser.new_page(java_script_enabled=False)
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(f"error: {error}"))
        # A request or a script that the policy blocks is logged.
        page.on("console", lambda message: faults.append(f"console: {message.text}"))
        page.on("dialog", lambda dialog: (faults.append("a dialog"), dialog.dismiss()))
        page.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent.url))
        page.goto(address + fragment)
        pages.append(page)
        return page

    yield opened
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture(scope="session")
def study(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("study") / "run"
    whatholds("run", "--out", folder)
    return folder
