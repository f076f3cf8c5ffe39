"""Runs every command that the docs show, as it is written, and checks the output that they show."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from binary import ROOT

EXAMPLES = [page for page in ROOT.glob("examples/**/*.md") if "node_modules" not in page.parts]
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *EXAMPLES])
BLOCK = re.compile(r"^```(\w*(?: output)?)(?: file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!https?:)([^)#\s]*)(?:#([^)\s]+))?\)")

# These build the project or run this very suite, so the script named runs them instead.
RUN_BY_SCRIPT = {
    "cargo run --release -- run": "scripts/test-install",
    "cargo install --locked --path crates/whatholds": "scripts/test-install",
    "pip install .": "scripts/test-install",
    "bash scripts/test": ".ci/run",
    "bash scripts/renderers --count 10000": ".ci/run",
    "bash scripts/other-guards": ".ci/run",
    "bash scripts/mutants --share": ".ci/run",
}
# These take from minutes on an idle machine to hours, and no test runs them.
TOO_SLOW = {"bash scripts/mutants", "bash scripts/bench"}


def name(page: Path) -> str:
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("page", [page for page in PAGES if "```sh" in page.read_text()], ids=name)
def test_each_command_ends_as_the_page_says(page: Path, tmp_path: Path) -> None:
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    environment = os.environ | {
        "PATH": os.pathsep.join([str(Path(os.environ["WHATHOLDS"]).parent), os.environ["PATH"]]),
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
    }
    printed = None
    for language, file, body in BLOCK.findall(page.read_text()):
        if file:
            (tmp_path / file).write_text(body)
        if language == "text output" and printed is not None:
            assert_is_excerpt(body, printed)
        if language == "sh":
            printed = ""
        for line in body.replace("\\\n", "").splitlines() if language == "sh" else []:
            command = line.split(" #")[0].strip()
            if command in TOO_SLOW:
                assert (ROOT / command.split()[1]).is_file()
            elif command in RUN_BY_SCRIPT:
                assert command in (ROOT / RUN_BY_SCRIPT[command]).read_text()
            elif "WHATHOLDS_DATA" in command and "WHATHOLDS_DATA" not in os.environ:
                printed = None
            elif command:
                stated = re.search(r"# exit status (\d)", line)
                ran = subprocess.run(
                    ["bash", "-o", "pipefail", "-c", command],
                    cwd=tmp_path,
                    env=environment,
                    capture_output=True,
                    text=True,
                )
                assert ran.returncode == (int(stated[1]) if stated else 0), (command, ran.stderr)
                printed = None if printed is None else printed + ran.stdout


def assert_is_excerpt(shown: str, printed: str) -> None:
    """Each line shown was printed, in that order. `…` stands for what is left out."""
    rest = (line.strip() for line in printed.splitlines())
    for line in map(str.strip, shown.splitlines()):
        assert line in ("", "…") or line in rest, f"not printed: {line}\n\n{printed}"


def test_an_excerpt_must_keep_the_order_and_the_figures() -> None:
    assert_is_excerpt("one 1\n…\nthree 3", "one 1\ntwo 2\n  three 3")
    for shown in ["three 3\none 1", "two 3"]:
        with pytest.raises(AssertionError):
            assert_is_excerpt(shown, "one 1\ntwo 2\nthree 3")


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_each_link_leads_somewhere(page: Path) -> None:
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text()))
    for path, anchor in LINK.findall(prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
