"""The check of the guard's API, on a small crate that is changed in one way at a time."""

import subprocess
import sys
from pathlib import Path

import pytest
from binary import ROOT

LIBRARY = """
mod inner {
    #[derive(Clone, Debug)]
    pub struct Guard { size: u8 }
    impl Guard {
        pub fn new(size: u8) -> Self { todo!() }
        pub fn size(&self) -> Option<u8> { None }
    }
}
pub use inner::Guard;
pub const LAYERS: &[&str] = &["broker"];
pub enum Closed { One(u8), Two }
#[non_exhaustive] pub enum Open { First }
pub struct Plain { pub text: String }
pub trait Layer { fn name(&self) -> &str; fn start(&self) {} }
pub mod protocol { pub fn serve() {} }
"""


def document(source: str, folder: Path) -> Path:
    folder.mkdir()
    (folder / "lib.rs").write_text(source)
    flags = ["--crate-name", "whatholds_guard", "--edition", "2024", "-o", "."]
    script = ROOT / "scripts/guard-api-json"
    subprocess.run(["bash", script, "lib.rs", *flags], cwd=folder, check=True)
    return folder / "whatholds_guard.json"


def compare(tmp_path: Path, old: str, new: str) -> subprocess.CompletedProcess[str]:
    assert old in LIBRARY
    released = document(LIBRARY, tmp_path / "released")
    today = document(LIBRARY.replace(old, new), tmp_path / "today")
    command = [sys.executable, ROOT / "scripts/compare_api.py", released, today]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("pub use inner::Guard;", "", "Guard is a public struct"),
        ("pub fn size", "fn size", "Guard::size is a public function"),
        ("pub fn serve", "pub fn answer", "protocol::serve is a public function"),
        ("Option<u8>", "Option<u16>", "Guard::size has the signature"),
        ("size(&self)", "size(&mut self)", "Guard::size has the signature"),
        ("Clone, ", "", "Guard implements Clone"),
        ("{ size: u8 }", "{ size: std::rc::Rc<u8> }", "Guard implements Send"),
        ("Two }", "Two, Three }", "Closed has only the variants"),
        ("One(u8)", "One(u16)", "Closed::One::0 has the type"),
        ("pub enum Closed", "#[non_exhaustive] pub enum Closed", "Closed has only the variants"),
        ("text: String", "text: String, hidden: u8", "Plain can be built"),
        ("fn start(&self) {}", "fn start(&self);", "Layer requires only"),
        ("trait Layer", "trait Layer: Send", "Layer has the bounds"),
        ("fn start(&self) {}", "fn start(&self) {} fn of<T>(&self) {}", "Layer can be used as"),
    ],
)
def test_a_change_that_breaks_a_user_is_named(
    tmp_path: Path, old: str, new: str, complaint: str
) -> None:
    outcome = compare(tmp_path, old, new)
    assert outcome.returncode == 1
    assert f"whatholds_guard::{complaint}" in outcome.stderr


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("inner", "moved"),
        ("new(size: u8)", "new(length: u8)"),
        ("{ size: u8 }", "{ size: u8, more: u8 }"),
        ("First }", "First, Second }"),
        ('["broker"]', '["broker", "egress"]'),
        ("fn start(&self) {}", "fn start(&self) {} fn end(&self) {}"),
        ("pub mod protocol", "pub struct Added; pub mod protocol"),
    ],
)
def test_an_addition_or_a_private_change_passes(tmp_path: Path, old: str, new: str) -> None:
    outcome = compare(tmp_path, old, new)
    assert (outcome.returncode, outcome.stderr) == (0, "")
