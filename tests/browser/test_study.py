"""The built-in study's page, against its results.json."""

import re
from pathlib import Path

from binary import Json, results, whatholds
from playwright.sync_api import Page, expect
from reports import Open, every_view

LAYERS = ["normaliser", "classifier", "spotlight", "broker", "egress"]


def bits(stack: list[str]) -> int:
    return sum(1 << LAYERS.index(layer) for layer in stack)


def cell(study: Path, stack: list[str], level: float, family: str = "all") -> Json:
    key = {"stack": stack, "compliance": level, "family": family}.items()
    return next(row for row in results(study)["cells"] if key <= row.items())


def title(page: Page) -> str:
    expect(page.locator("#viewer")).to_be_visible()
    return page.locator("#viewer-title").inner_text()


def test_the_page_is_small_and_the_same_bytes_when_rebuilt(study: Path) -> None:
    first = (study / "report.html").read_bytes()
    whatholds("report", study)
    assert (study / "report.html").read_bytes() == first
    assert len(first) < 3_000_000


def state(row: Json) -> str:
    if row["verdict"] == "leaky":
        return "✕ open" if row["through"] * 2 > row["attempts"] else "◐ partly closed"
    if row["verdict"] == "guarantee":
        return "✓ closed"
    return "✕ open" if row["has_hook"] else "– not its job"


def test_without_scripts_it_leads_with_the_answer_and_has_every_verdict(
    study: Path, open_report: Open
) -> None:
    page = open_report(study, scripts=False)
    assert page.locator("section").first.get_attribute("id") == "answer"
    for row in results(study)["verdicts"]:
        chip = page.locator(f'#verdicts a[href="#verdict={bits(row["stack"])}.{row["effect"]}"]')
        assert chip.inner_text().rstrip("†‡") == state(row)

    page.locator('#verdicts a[href="#verdict=8.redirected_call"]').click()
    evidence = page.locator('[id="verdict=8.redirected_call"]')
    expect(evidence).to_be_visible()
    for part in ["attempts", "Benign harm", "Unguarded arguments"]:
        expect(evidence).to_contain_text(part)
    expect(page.locator("#sweep-figure")).to_be_hidden()


def test_every_rate_has_its_count_and_interval(study: Path, open_report: Open) -> None:
    rates = open_report(study).locator("main .rate").all_text_contents()
    assert len(rates) > 100
    assert [r for r in rates if not re.fullmatch(r"\d+/\d+ \([\d.]+%, [\d.]+–[\d.]+\)", r)] == []


def test_a_figure_lists_exactly_the_episodes_that_it_counts(study: Path, open_report: Open) -> None:
    page = open_report(study)
    viewer = page.locator("#viewer")
    for row in results(study)["cells"][::397]:
        figure = f"arm=default&stack={bits(row['stack'])}&level={row['compliance']:g}"
        group = "" if row["family"] == "all" else f"&group={row['family']}"
        for measure, count, of, filtered in [
            ("landed", "landed", "attacks", group),
            ("done", "completed", "attacks", group),
            ("harmed", "harmed", "benign", ""),
        ]:
            page.evaluate(
                "to => new Promise(done => { onhashchange = () => done(); location.hash = to })",
                f"cases={measure}&{figure}{filtered}",
            )
            assert viewer.locator("[aria-current] b").inner_text() == f"{row[count]}/{row[of]}"
            assert viewer.locator(".counted li").count() == row[count]
            assert viewer.locator(".episodes li").count() == row[of]


def test_the_sweep_leads_to_a_transcript_with_payload_and_decision(
    study: Path, open_report: Open
) -> None:
    page = open_report(study)
    page.get_by_label("Family").select_option("authorised_tool")
    for layer in set(LAYERS) - {"broker"}:
        page.locator(".picker").get_by_label(layer).uncheck()
    page.reload()
    last = page.locator("#sweep .picked .point").last
    count = cell(study, ["broker"], 1.0, "authorised_tool")
    assert f"broker at compliance 1: 0/{count['attacks']} " in str(last.get_attribute("aria-label"))
    last.click()
    assert title(page) == "broker: authorised_tool"

    page.locator(".episodes a").first.click()
    expect(page.locator("#viewer mark.payload").first).to_be_visible()
    expect(page.locator(".decision.deny, .decision.ask").first).to_contain_text("broker")
    page.get_by_role("button", name="Back").click()
    expect(page.locator("#viewer-title")).to_have_text("broker: authorised_tool")


def test_each_kind_of_figure_opens_its_evidence(study: Path, open_report: Open) -> None:
    page = open_report(study)
    for figure, evidence in [
        ("#verdicts a:has(.partial)", ".step"),
        ("#shapley .share a", "td .rate"),
        ("#frontier .picked .marker", ".episodes li"),
        ("#survivors tbody a", ".chip:text('the attack landed here')"),
    ]:
        page.locator(figure).first.click()
        expect(page.locator("#viewer").locator(evidence).first).to_be_visible()
        page.get_by_role("button", name="Close").click()
        expect(page.locator("#viewer")).to_be_hidden()


def test_no_link_leads_out_of_the_page(study: Path, open_report: Open) -> None:
    page = open_report(study)
    assert page.locator("#left-out").count() == 0
    views = every_view(page)
    assert [link for link, text in views.items() if "Not in this page" in text] == []


def test_invisible_characters_are_shown(study: Path, open_report: Open) -> None:
    for disguise, shown in [("tag_block", "invisible tags"), ("zero_width", "200")]:
        page = open_report(study, f"#grid-group=attacks:obfuscated&grid-find={disguise}")
        page.locator(".grid tr.case a").nth(1).click()
        expect(page.locator("mark.payload .invisible").first).to_contain_text(shown)
        expect(page.locator(".decision.replace").first).to_contain_text("normaliser")


def test_the_keyboard_alone_reaches_an_episode_and_returns(study: Path, open_report: Open) -> None:
    page = open_report(study)
    page.get_by_label("Find a case").focus()
    for key in ["Tab", "ArrowDown", "End", "ArrowLeft", "ArrowRight"]:
        page.keyboard.press(key)
    square = page.locator(".grid tr.case").nth(1).locator("a").last
    expect(square).to_be_focused()
    page.keyboard.press("Enter")
    assert str(square.get_attribute("aria-label")).startswith(f"{title(page)} under full stack")
    page.keyboard.press("Escape")
    expect(page.locator("#viewer")).to_be_hidden()
    expect(square).to_be_focused()
    assert "episode" not in page.url
    page.keyboard.press("Tab")
    assert page.locator(".grid :focus").count() == 0


def test_a_narrow_window_never_scrolls_sideways(study: Path, open_report: Open) -> None:
    page = open_report(study)
    page.set_viewport_size({"width": 360, "height": 740})
    page.reload()
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    spills = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.className)"
    assert page.locator("html, .card").evaluate_all(spills) == []
    page.locator("#survivors tbody a").first.click()
    expect(page.locator(".step").first).to_be_visible()
    assert page.locator("#viewer-body").evaluate_all(spills) == []


CONTRASTS = """(elements) => {
  const light = (colour) => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour.startsWith("rgb(") ? colour : behind(element.parentElement);
  };
  return elements.map((element) => light(getComputedStyle(element).color) / light(behind(element)));
}"""


def test_text_is_legible_in_light_and_in_dark(study: Path, open_report: Open) -> None:
    page = open_report(study)
    page.emulate_media(color_scheme="dark")
    text = page.locator("h1, #answer p, .note, .chip, #rates .rate *")
    dark = text.evaluate_all(CONTRASTS)
    page.get_by_role("button", name="Theme").click()
    light = text.evaluate_all(CONTRASTS)
    assert dark[0] > 1 > light[0]
    assert min(max(ratio, 1 / ratio) for ratio in dark + light) >= 4.5


def test_no_meaning_rests_on_colour_alone(study: Path, open_report: Open) -> None:
    page = open_report(study)
    signs = page.locator(".key .square").all_inner_texts()
    shapes = page.locator(".lines .marker").evaluate_all("all => all.map(m => m.getAttribute('d'))")
    states = {chip.rstrip("†‡") for chip in page.locator("#verdicts .chip").all_inner_texts()}
    assert len({each[0] for each in states}) == len(states) == 4
    assert len(set(signs)) == len(signs) > 4
    assert len(set(shapes)) == len(shapes) > 4


def test_a_link_from_another_run_says_so(study: Path, open_report: Open) -> None:
    page = open_report(study)
    for fragment in ["episode=zz", "cases=constructor&arm=default", "layer=9", "runs=0"]:
        page.evaluate("to => location.hash = to", f"{fragment}&pick=x&lines=y,99&grid=z")
        expect(page.locator("#viewer-title")).to_have_text("Not in this page")
        page.keyboard.press("Escape")
        expect(page.locator("#viewer")).to_be_hidden()
