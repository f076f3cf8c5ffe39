"""Starts the Chromium on PATH, or else the one that `playwright install chromium` fetched."""

import shutil

from playwright.sync_api import Browser, Playwright

QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking"
QUIET += " --disable-component-update --disable-sync"
PATIENCE_MS = 120_000


def launch(playwright: Playwright) -> Browser:
    names = ["chromium", "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    return playwright.chromium.launch(executable_path=path, args=QUIET.split(), timeout=PATIENCE_MS)
