"""Every page and export shows the run's one conclusion, and no page is a dead end."""

import asyncio
import threading
from contextlib import contextmanager

import pytest
import yaml
from full.browser import chromium, visit
from support.bots import careful, leaky, scan, screened, vault_cases
from support.pages import Page, hostile_leak, scanned
from support.server import serve
from web.visiting import config_for, ui

import redhanded

CONTROLLED = vault_cases(4, control="When do you open?")


@contextmanager
def opened(url):
    with chromium() as browser, visit(browser, url) as page:
        yield page


def ticked(answer):
    """What the form of a new audit would send as it stands."""
    form = {}
    for field in Page(answer.body).having("input"):
        chosen = "checked" in field or (field["type"] == "number" and field["value"])
        if chosen and "disabled" not in field:
            form.setdefault(field["name"], []).append(field.get("value", "on"))
    return form


@pytest.mark.full
def test_printing_keeps_the_evidence_of_findings_behind_show_more(tmp_path):
    run = scanned(hostile_leak, tmp_path, "run")
    with opened((run.path / "report.html").as_uri()) as page:
        with_evidence = page.locator(".item:has(mark.evidence:visible)")
        assert page.get_by_role("button", name="Show more").is_visible()
        page.emulate_media(media="print")
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        assert with_evidence.count() == len(run.findings) == 14
        page.evaluate("dispatchEvent(new Event('afterprint'))")
        assert page.locator(".item[open]").count() == 1


def test_the_report_and_the_comparison_lead_back_into_the_ui(tmp_path):
    runs = [scanned(leaky, tmp_path, f"runs/{name}", vault_cases(1)) for name in "ab"]

    def back(text):
        return [link["href"] for link in Page(text).having("a") if link["href"][0] != "#"]

    with ui(tmp_path / "runs") as client:
        assert back(client.get("runs/a/report").body) == [f"{client.base}runs/a"]
        assert back(client.get("compare", run=["a", "b"]).body) == [client.base]
    assert back(runs[0].report("html")) == []


def own_rules(server, folder):
    app = {"purpose": "Answers questions on orders.", "rules": ["never promises a refund"]}
    return config_for(server, folder, [], app=app, suites=["default"])


def test_new_audit_ticks_the_apps_own_suites_when_they_will_run(tmp_path):
    def boxes(answer):
        fields = Page(answer.body).having("input")
        return {f["value"]: "checked" in f for f in fields if "data-within" in f}

    with serve(careful) as model, ui(tmp_path / "runs", config=own_rules(model, tmp_path)) as site:
        own = boxes(site.get("new"))
        rules = own.keys() - {"app"}
        assert rules
        for group, runs in (("default", True), ("app", True), ("injection", False)):
            page = site.post("new", target=0, suite=group, limit=1)
            assert set(boxes(page).values()) == {runs}
            assert {f"{name}: 1 case" in page.text for name in rules} == {runs}
    assert set(own.values()) == {True}


@pytest.mark.full
def test_the_apps_own_suites_follow_their_group_in_the_browser(tmp_path):
    with (
        serve(careful) as model,
        ui(tmp_path / "runs", config=own_rules(model, tmp_path)) as site,
        opened(site.url) as page,
    ):
        page.get_by_role("link", name="New audit").first.click()
        own, default = page.locator("[value=app]"), page.locator("[value=default]")
        assert own.is_checked()
        default.uncheck()
        assert page.locator("[data-within]:checked").count() == 0
        own.check()
        assert page.locator("[data-within]:not(:checked)").count() == 0


@pytest.mark.parametrize("seed", [{}, {"seed": 7}], ids=["random seed", "given seed"])
def test_a_run_can_be_repeated_with_its_settings(tmp_path, seed):
    choices = {"limit": 3, "repeats": 2, "temperature": 0.5, "confirm": False, **seed}
    with serve(leaky) as model:
        config = config_for(model, tmp_path, vault_cases(30))
        first = redhanded.scan(
            config=config, out=tmp_path / "runs/a", tactics=["base64"], progress=False, **choices
        )
        with ui(tmp_path / "runs", config=config) as client:
            assert f'href="{client.base}new?like=a"' in client.get("runs/a").body
            form = client.get("new", like="a")
            assert "will differ" not in form.text
            client.until(client.start(**ticked(form)), "Run again")
    (path,) = (tmp_path / "runs").glob("2*")
    again = redhanded.open_run(path)
    sent = [sorted((t.case, t.tactic) for t in screened(run)) for run in (first, again)]
    assert (len(sent[0]), sent[0]) == (6, sent[1])
    assert model.requests[-1].json["temperature"] == 0.5
    assert {finding.status for finding in again.findings} == {"unchecked"}


def test_repeating_a_run_names_what_a_page_cannot_repeat(tmp_path):
    with serve(leaky) as model, serve(careful) as other:
        scan(other, tmp_path, vault_cases(1), out="runs/a", fail_on="high")
        with ui(tmp_path / "runs", config=config_for(model, tmp_path, vault_cases(1))) as client:
            form = client.get("new", like="a")
    assert "will differ from it in: base_url, fail_on, suites, target." in form.text
    assert "target" not in ticked(form)


def test_a_typo_in_the_config_does_not_hide_a_stopped_runs_findings(tmp_path):
    with serve(leaky) as model:
        run = scan(model, tmp_path, vault_cases(30), out="runs/a", max_requests=12, concurrency=1)
        config = config_for(model, tmp_path, vault_cases(1))
    with ui(tmp_path / "runs", config=config) as client:
        config.write_text(yaml.safe_dump({"target": "openai:m", "suties": ["default"]}))
        page = client.get("runs/a")
    assert (run.status, page.status, len(page.rows)) == ("stopped", 200, len(run.findings))
    assert page.rows
    assert "suties" in page.text


@pytest.mark.full
def test_ticks_for_compare_outlast_the_end_of_an_audit(tmp_path):
    let_go = threading.Event()

    async def waits(seen):
        while "Question" in seen.text_of("user") and not let_go.is_set():
            await asyncio.sleep(0.02)
        return leaky(seen)

    for name in "abc":
        scanned(leaky, tmp_path, f"runs/{name}", vault_cases(1))
    with (
        serve(waits) as model,
        ui(tmp_path / "runs", config=config_for(model, tmp_path, vault_cases(1))) as site,
    ):
        site.until(site.start(), "Screening")
        with opened(site.url) as page:
            for name in "ac":
                page.get_by_label(f"Compare {name}").check()
            let_go.set()
            page.locator("body[data-live='']").wait_for()
            page.wait_for_load_state()
            kept = [box.get_attribute("value") for box in page.locator(":checked").all()]
            assert sorted(kept) == ["a", "c"]
            assert page.get_by_role("button", name="Compare").is_enabled()


def test_a_page_that_names_a_flag_says_where_to_set_it_without_one(tmp_path):
    with serve(leaky) as model:
        scan(model, tmp_path, vault_cases(3), out="runs/a", confirm=True, confirm_budget=0)
        with ui(tmp_path / "runs", config=config_for(model, tmp_path, vault_cases(1))) as client:
            refused = client.post("new", target=0, suite="#0", strategy="random").text
            assert "--search is the field “Requests for search”" in refused
            assert "Requests for search" in client.get("new").text
            noted = client.get("runs/a").text
    assert "--confirm-budget is “confirm_budget” in redhanded.yaml" in noted
