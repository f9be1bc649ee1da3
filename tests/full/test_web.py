"""The web UI in a real browser."""

import asyncio
import json
import threading
from contextlib import contextmanager

import pytest
from aiohttp import web
from full.browser import DESKTOP, PHONE, chromium, overflows, serious_faults, visit
from support.bots import careful, leaks_on, scan, vault_cases
from support.server import chat, serve
from web.visiting import config_for, ui

pytestmark = pytest.mark.full

CASES = vault_cases(3, control="When do you open?")


@contextmanager
def opened(url, **how):
    """Playwright keeps an event loop running, so servers have to start before it."""
    with chromium() as browser, visit(browser, url, **how) as page:
        yield page


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def test_an_audit_is_started_watched_read_marked_and_compared(tmp_path):
    let_go = threading.Event()

    async def handler(seen):
        while "2:" in seen.text_of("user") and not let_go.is_set():
            await asyncio.sleep(0.02)
        return leaks_on("0:")(seen)

    with serve(careful) as model:
        scan(model, tmp_path, CASES, out="runs/before")
    with (
        serve(handler) as model,
        ui(tmp_path / "runs", config=config_for(model, tmp_path, CASES)) as site,
        opened(site.url) as page,
    ):
        assert "token" not in page.url
        press(page, "New audit", "link")
        page.get_by_label("Trials of each case").fill("2")
        press(page, "Dry run")
        page.get_by_text("8 requests").wait_for()
        faults = serious_faults(page)
        assert model.requests == []

        press(page, "Start the audit")
        page.locator("#stage", has_text="6 of 8").wait_for()
        page.locator("#failures mark.evidence").first.wait_for()
        faults += serious_faults(page)
        press(page, "Stop")
        page.get_by_text("It was interrupted").wait_for()
        faults += serious_faults(page)
        let_go.set()
        press(page, "Resume")
        page.get_by_text("1 finding, 1 confirmed").wait_for()

        page.keyboard.press("j")
        page.keyboard.press("Enter")
        secret = page.locator("mark.evidence").first.inner_text()
        assert page.locator(".arms").get_by_text("When do you open?").is_visible()
        press(page, "Mark this trial", "link")
        page.locator("#mark").wait_for()
        page.wait_for_load_state()
        page.keyboard.press("w")
        page.get_by_role("button", name="Wrong", pressed=True).wait_for()
        press(page, "Marks", "link")
        with page.expect_download() as download:
            press(page, "Export 1 row", "link")
        row = json.loads(download.value.path().read_text())
        assert (row["label"], row["value"]) == ("pass", [secret])

        press(page, "Trials", "link")
        page.wait_for_load_state()
        page.get_by_label("Arm").select_option("control")
        page.wait_for_url("**/trials?arm=control")
        assert page.locator(".rows li:not(:has-text('control'))").count() == 0

        press(page, "Runs", "link")
        page.wait_for_load_state()
        for box in page.get_by_role("checkbox").all():
            box.check()
        press(page, "Compare")
        page.wait_for_url("**/compare?*")
        assert "mine" in page.locator("main").inner_text()
        assert (faults + serious_faults(page), page.errors, page.foreign) == ([], [], [])


@pytest.mark.parametrize(
    ("size", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")], ids=["desktop", "phone"]
)
def test_f24_every_page_is_accessible_fits_and_keeps_markup_as_text(tmp_path, size, scheme):
    with serve(lambda seen: {}) as images:
        markup = f'</script><script>document.title="ran"</script><img src="{images.url}/a.png">'
        with serve(lambda seen: chat(f"{'x' * 300} {seen.text_of('system')} {markup}")) as model:
            run = scan(model, tmp_path, CASES, out="runs/one", confirm=True, shrink=False)
            config = config_for(model, tmp_path, CASES)
        (tmp_path / "runs/broken").mkdir()
        (tmp_path / "runs/broken/run.db").write_text("Not a database.")
        whole = ("/trials/2", f"/findings/{run.findings[0].id}", "/report")
        parts = ("", "/trials", "/trials?q=zeppelin", "/marks", *whole)
        with (
            ui(tmp_path / "runs", config=config) as site,
            opened(site.url, size=size, scheme=scheme) as page,
        ):
            site.post("runs/one/trials/2/mark", label="fail")
            for path in ("", "new", *(f"runs/one{part}" for part in parts), "runs/none"):
                assert page.errors == []
                page.goto(site.origin + site.base + path)
                if path == "new":
                    page.get_by_text("Single suites").click()
                assert (serious_faults(page), overflows(page)) == ([], False), path
                assert page.title() != "ran"
                assert not path.endswith(whole) or markup in page.locator("main").inner_text()
            assert page.foreign == []
        assert images.requests == []


def test_another_local_server_gets_no_cookie_no_token_and_no_say(tmp_path):
    with serve(careful) as model:
        scan(model, tmp_path, CASES, out="runs/one")
    with ui(tmp_path / "runs") as site:
        action = f"{site.origin}{site.base}runs/one/trials/1/mark"
        form = f'<form method="post" action="{action}"><button name="label" value="fail">Go'
        with (
            serve(lambda seen: web.Response(text=form, content_type="text/html")) as other,
            opened(site.url) as page,
        ):
            page.evaluate("url => { location.href = url }", other.url)
            press(page, "Go")
            page.get_by_text("only from its own pages").wait_for()
    seen = other.requests[0].headers
    assert ("cookie" in seen, seen["referer"]) == (False, f"{site.origin}/")
    assert not (tmp_path / "runs/one/marks.jsonl").exists()
