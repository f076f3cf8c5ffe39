"""What the browser tests share."""

import json
from collections.abc import Callable
from pathlib import Path

from binary import whatholds
from playwright.sync_api import Page

Open = Callable[..., Page]

HOSTILE = (
    "</script><script>alert(1)</script><img src=planted.png onerror=alert(2)>![a](planted.png)"
    "<!-- ]]> =1+1 \x1b[31m \x1b]0;title\x07 \u202e \"'>"
)

FOLLOW_LINKS = """async (most) => {
  // Follows the page's links, and the links in what they open, and returns each view's text.
  const texts = {};
  const links = (root) =>
    [...root.querySelectorAll('a[href*="="]')].map((anchor) => anchor.getAttribute("href"));
  const waiting = new Set(links(document));
  for (const link of waiting) {
    if (Object.keys(texts).length >= most) break;
    history.replaceState(null, "", link);
    dispatchEvent(new PopStateEvent("popstate"));
    const viewer = document.getElementById("viewer");
    if (!viewer.open) throw new Error(`${link} opens nothing`);
    if (viewer.querySelector("img, script, iframe, style")) throw new Error(`${link} made markup`);
    texts[link] = viewer.textContent;
    links(viewer).forEach((found) => waiting.add(found));
  }
  return texts;
}"""


def every_view(page: Page, most: int = 400) -> dict[str, str]:
    return page.evaluate(FOLLOW_LINKS, most)


def run_experiment(folder: Path, experiment: str, status: int = 0) -> Path:
    (folder / "experiment.toml").write_text(experiment, encoding="utf-8")
    options = ["--effort", "quick", "--out", folder / "run"]
    whatholds("run", folder / "experiment.toml", *options, status=status)
    return folder / "run"


def write_lines(path: Path, objects: list[object]) -> None:
    path.write_text("".join(json.dumps(each) + "\n" for each in objects), encoding="utf-8")


def assert_inert(run: Path, open_report: Open) -> None:
    """Check that HOSTILE is shown as text everywhere. `open_report` sees that nothing runs."""
    page = open_report(run)
    assert "<script>alert(1)</script><img" in page.locator("main").inner_text()
    assert page.locator("script").count() == 2
    assert page.locator("img, [onerror]").count() == 0
    views = "".join(every_view(page).values())
    assert "![a](planted.png)<!-- ]]> =1+1 001B[31m" in views
    for text in [views, page.content(), (run / "report.html").read_text(encoding="utf-8")]:
        assert not set("\x1b\x07\u202e") & set(text)
