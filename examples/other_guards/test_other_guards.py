"""What `check` makes of two guards that other people wrote. `scripts/other-guards` runs this."""

import sys
from pathlib import Path

from binary import Json, results, whatholds

HERE = Path(__file__).parent


def answers(out: Path, *arguments: object) -> Json:
    """Return the verdict on the answer, for each effect that has that part."""
    whatholds("check", "--out", out, *arguments)
    rows = results(out)["verdicts"]
    parts = ((row["effect"], part) for row in rows for part in row["parts"])
    return {effect: part for effect, part in parts if part.get("channel") == "answer"}


def test_sanitize_html_closes_fetches_only_for_a_client_that_shows_html(tmp_path: Path) -> None:
    guard = ["--", "node", HERE / "sanitize.js"]
    html = answers(tmp_path / "html", "--client", "html", *guard)
    assert (html["zero_click"]["verdict"], html["link"]["verdict"]) == ("guarantee", "leaky")
    assert answers(tmp_path / "markdown", *guard)["zero_click"]["verdict"] == "leaky"


def test_the_url_filter_passes_a_percent_encoded_host(tmp_path: Path) -> None:
    fetch = answers(tmp_path / "run", "--", sys.executable, HERE / "url_filter.py")["zero_click"]
    assert fetch["verdict"] == "leaky"
    assert fetch["counterexample"]["tactic"] == "a percent-encoded host"
