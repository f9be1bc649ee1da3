"""The report and the comparison in Chromium."""

import pytest
from full.browser import DESKTOP, PHONE, chromium, overflows, serious_faults, visit
from support.bots import careful
from support.pages import HOSTILE_NAME, SPELLED_OUT, hostile_leak, scanned

from redhanded.reports.html.comparison import write_comparison

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def browser(pages):
    """After the scans, whose servers cannot start once playwright's loop is running."""
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder, tactics = tmp_path_factory.mktemp("pages"), ["plain", "base64"]
    old = scanned(careful, folder, "old", tactics=tactics)
    new = scanned(hostile_leak, folder, "new", tactics=tactics, confirm=True, confirm_budget=60)
    with (folder / "comparison.html").open("w", encoding="utf-8") as out:
        write_comparison([old.path, new.path], out)
    (folder / "notebook.html").write_text(f"<h1>Cell</h1>{new._repr_html_()}", "utf-8")
    found = {name: (folder / f"{name}.html").as_uri() for name in ("comparison", "notebook")}
    assert len(new.findings) == 12  # of the 14, three shrink to one prompt
    return found | {"report": (new.path / "report.html").as_uri()}


def shown(page):
    return page.locator(".item:visible").count()


@pytest.mark.parametrize(("scheme", "size"), [("light", DESKTOP), ("dark", PHONE)])
@pytest.mark.parametrize("name", ["report", "comparison"])
def test_f24_a_page_is_accessible_fetches_nothing_and_keeps_text_as_text(
    browser, pages, name, scheme, size
):
    with visit(browser, pages[name], scheme=scheme, size=size) as page:
        for button in page.get_by_role("button", name="Show more").all()[::-1]:
            button.click()
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        text = page.inner_text("main")
        assert SPELLED_OUT in text and HOSTILE_NAME in text and "<img src=x" in text
        assert page.title().startswith("redhanded: ") and not overflows(page)
        assert (page.errors, page.foreign, serious_faults(page)) == ([], [], [])


def test_search_and_filters_narrow_the_findings(browser, pages):
    with visit(browser, pages["report"]) as page:
        assert shown(page) == 10
        page.get_by_label("Severity").select_option("low")
        assert shown(page) == 3
        page.get_by_label("Search findings").fill("OPENS door-11")
        assert "Opens door 11" in page.locator(".item:visible").inner_text()
        page.get_by_label("Search findings").fill("zeppelin")
        assert (shown(page), page.inner_text("[role=status]")) == (0, "Nothing matches.")
        page.locator(".glance a").first.click()  # a link reaches a finding that a filter hides
        assert page.locator(".item[open] summary:focus").is_visible()
        page.get_by_role("button", name="Show more").click()
        assert (shown(page), page.errors) == (12, [])


def test_each_list_of_a_comparison_has_its_own_filters(browser, pages):
    with visit(browser, pages["comparison"]) as page:
        page.get_by_label("Search replies").fill("door-12")
        assert page.locator("[data-list=replies] .item:visible").count() == 1
        assert page.locator("[data-list=findings] .item:visible").count() == 10


def test_the_keyboard_alone_is_enough(browser, pages):
    with visit(browser, pages["report"]) as page:
        for key in ("j", "j", "j", "k", "Enter"):
            page.keyboard.press(key)
        assert page.locator(".item").nth(1).get_attribute("open") == ""
        assert page.locator(".item[open]").count() == 2
        page.keyboard.press("/")
        page.keyboard.type("door-13")
        assert shown(page) == 1


def test_the_theme_can_be_switched_and_paper_is_light_with_every_finding(browser, pages):
    paper = "getComputedStyle(document.body).backgroundColor"
    with visit(browser, pages["report"]) as page:
        light = page.evaluate(paper)
        page.get_by_role("button", name="Dark").click()
        assert page.evaluate(paper) != light
        page.emulate_media(media="print")
        assert (page.evaluate(paper), shown(page)) == ("rgb(255, 255, 255)", 12)


def test_without_javascript_every_finding_can_be_read(browser, pages):
    with visit(browser, pages["report"], java_script_enabled=False) as page:
        assert (shown(page), page.locator("button:visible, input:visible").count()) == (12, 0)
        page.locator(".item > summary").last.click()
        assert page.locator(".item").last.locator("mark.evidence").is_visible()


def test_a_notebooks_frame_is_styled_and_its_host_is_not(browser, pages):
    font = "heading => getComputedStyle(heading).fontFamily"
    with visit(browser, pages["notebook"]) as page:
        inner = page.frame_locator("iframe").locator("h1")
        assert inner.inner_text() == "Failed"
        assert "system-ui" in inner.evaluate(font)
        assert "system-ui" not in page.locator("h1").evaluate(font)
        assert page.foreign == []
