"""Runs every command that the docs show, as it is written, page by page."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from binary import ROOT

EXAMPLES = [page for page in ROOT.glob("examples/**/*.md") if "node_modules" not in page.parts]
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *EXAMPLES])
BLOCK = re.compile(r"^```(\w*)(?: file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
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
    for language, file, body in BLOCK.findall(page.read_text()):
        if file:
            (tmp_path / file).write_text(body)
        for line in body.replace("\\\n", "").splitlines() if language == "sh" else []:
            command = line.split(" #")[0].strip()
            if command in TOO_SLOW:
                assert (ROOT / command.split()[1]).is_file()
            elif command in RUN_BY_SCRIPT:
                assert command in (ROOT / RUN_BY_SCRIPT[command]).read_text()
            elif command and ("WHATHOLDS_DATA" not in command or "WHATHOLDS_DATA" in os.environ):
                stated = re.search(r"# exit status (\d)", line)
                ran = subprocess.run(
                    ["bash", "-o", "pipefail", "-c", command],
                    cwd=tmp_path,
                    env=environment,
                    capture_output=True,
                    text=True,
                )
                assert ran.returncode == (int(stated[1]) if stated else 0), (command, ran.stderr)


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
