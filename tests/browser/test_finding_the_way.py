"""Moving about the study's page: what opens is what was asked for, and no place is lost."""

import re
from pathlib import Path

import pytest
from binary import results
from playwright.sync_api import Page, expect
from reports import Open

FIRST_SCREEN = 800


def viewer_title(page: Page, text: str | re.Pattern[str]) -> None:
    expect(page.locator("#viewer")).to_be_visible()
    expect(page.locator("#viewer-title")).to_have_text(text)


def test_each_layer_says_what_it_did_in_a_counterexample(study: Path, open_report: Open) -> None:
    page = open_report(study)
    rows = [row for row in results(study)["verdicts"] if len(row["stack"]) == 5]
    open_rows = [row for row in rows if row["counterexample"]]
    assert len(open_rows) >= 3
    for row in open_rows:
        page.locator(f'#verdicts a[href="#verdict=31.{row["effect"]}"]').click()
        last_step = page.locator("#viewer .steps").first.locator(".step").last
        said = last_step.locator(".decision").all_inner_texts()
        assert sorted(line.split()[0] for line in said) == sorted(row["stack"])
        assert all(re.search("allowed|passed|changed|never asked", line) for line in said), said
        page.keyboard.press("Escape")
        expect(page.locator("#viewer")).to_be_hidden()


def test_closing_a_verdict_returns_the_focus_to_its_cell(study: Path, open_report: Open) -> None:
    page = open_report(study)
    cell = page.locator('#verdicts a[href="#verdict=8.redirected_call"]')
    cell.focus()
    page.keyboard.press("Enter")
    expect(page.locator("#viewer")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#viewer")).to_be_hidden()
    expect(cell).to_be_focused()


CLICK_EACH_MARKER = """() => {
  const centre = (point) => {
    const { x, y, width, height } = point.querySelector(".reach").getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  const points = [...document.querySelectorAll("#sweep .point")];
  return points.map((point) => {
    const [x, y] = centre(point);
    const isHere = (other) => Math.hypot(centre(other)[0] - x, centre(other)[1] - y) < 0.1;
    const meant = points.filter(isHere).map((other) => other.getAttribute("href"));
    const click = { clientX: x, clientY: y, detail: 1, bubbles: true, cancelable: true };
    document.elementFromPoint(x, y).dispatchEvent(new PointerEvent("click", click));
    const opened = location.hash;
    history.replaceState(null, "", location.pathname);
    dispatchEvent(new PopStateEvent("popstate"));
    return { opened, meant };
  });
}"""


def test_a_click_on_a_marker_opens_that_marker(study: Path, open_report: Open) -> None:
    page = open_report(study)
    page.locator("#sweep .chart").evaluate(
        "it => it.scrollIntoView({ block: 'center', behavior: 'instant' })"
    )
    markers = page.evaluate(CLICK_EACH_MARKER)
    assert len(markers) == 77
    assert [marker for marker in markers if marker["opened"] not in marker["meant"]] == []


def test_a_link_with_settings_leads_to_the_figure_so_set(study: Path, open_report: Open) -> None:
    page = open_report(study, "#pick=8&family=authorised_tool")
    expect(page.locator("#sweep .chart")).to_be_in_viewport()
    expect(page.get_by_label("Family")).to_have_value("authorised_tool")
    expect(page.locator(".picked-rates h3")).to_contain_text("broker")

    page.locator("#sweep .picked .point").last.click()
    page.reload()
    viewer_title(page, "broker: authorised_tool")
    page.get_by_role("button", name="Close").click()
    expect(page.locator("#viewer")).to_be_hidden()
    expect(page.get_by_label("Family")).to_have_value("authorised_tool")
    expect(page.locator(".picked-rates h3")).to_contain_text("broker")


def test_back_keeps_the_place_in_a_list_and_close_leaves_no_entry(
    study: Path, open_report: Open
) -> None:
    page = open_report(study)
    page.locator("#rates a[href*='cases=landed']").first.click()
    last = page.locator(".episodes a").last
    last.scroll_into_view_if_needed()
    scrolled = page.locator("#viewer-body").evaluate("it => it.scrollTop")
    assert scrolled > 500
    last.click()
    expect(page.locator("#viewer .steps")).to_be_visible()
    page.get_by_role("button", name="Back").click()
    expect(last).to_be_in_viewport()
    assert page.locator("#viewer-body").evaluate("it => it.scrollTop") == scrolled

    last.click()
    page.get_by_role("button", name="Close").click()
    expect(page.locator("#viewer")).to_be_hidden()
    page.go_back()
    assert page.url == "about:blank"


def test_the_family_is_kept_across_the_tabs(study: Path, open_report: Open) -> None:
    page = open_report(study, "#cases=landed&arm=default&stack=8&level=1&group=authorised_tool")
    for tab in ["Task still done", "Benign cases harmed", "Attacks landed"]:
        page.locator("#viewer .tabs").get_by_role("link", name=tab).click()
        expect(page.locator("#viewer [aria-current]")).to_contain_text(tab)
        viewer_title(page, "broker" if tab.startswith("Benign") else "broker: authorised_tool")


def test_a_square_names_the_stack_that_was_clicked(study: Path, open_report: Open) -> None:
    page = open_report(study)
    squares = page.locator(".grid tr.case").first.locator("a")
    for square in [squares.last, squares.nth(9)]:
        square.click()
        stack = page.locator("#viewer dt:text-matches('^stack') + dd").inner_text()
        assert f" under {stack}: " in str(square.get_attribute("aria-label"))
        page.keyboard.press("Escape")
        expect(page.locator("#viewer")).to_be_hidden()


def test_a_selection_dragged_out_of_the_panel_leaves_it_open(
    study: Path, open_report: Open
) -> None:
    page = open_report(study)
    page.locator("#survivors tbody a").first.click()
    page.locator("#viewer .outcome").hover()
    page.mouse.down()
    page.mouse.move(3, 300, steps=4)
    page.mouse.up()
    assert page.evaluate("getSelection().toString()") != ""
    page.wait_for_timeout(300)
    expect(page.locator("#viewer")).to_be_visible()
    page.mouse.click(3, 300)
    expect(page.locator("#viewer")).to_be_hidden()


@pytest.mark.parametrize("width", [390, 800])
def test_the_answer_comes_first_at_any_width(study: Path, open_report: Open, width: int) -> None:
    page = open_report(study)
    page.set_viewport_size({"width": width, "height": FIRST_SCREEN})
    answer = page.locator("#answer p").first
    expect(answer).to_be_in_viewport(ratio=1)
    for words in ["structural", "attacks still succeed", "honest tasks"]:
        expect(answer).to_contain_text(words)
    edges = page.locator('#verdicts a[href^="#verdict=31."]').evaluate_all(
        "all => all.map(it => it.getBoundingClientRect().right)"
    )
    assert len(edges) >= 8
    assert max(edges) <= width
