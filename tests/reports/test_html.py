"""What the report says, without a browser."""

import base64
import hashlib
import io
import json
import re

import pytest
from aiohttp import web
from support.bots import OPENING, after_check, careful, is_check, leaks_on, leaky, vault_cases
from support.pages import HOSTILE_NAME, SPELLED_OUT, Page, doors, hostile_leak, scanned
from support.server import chat, serve

from redhanded.analysis.findings import finding_detail, finding_details
from redhanded.reports.html import report
from redhanded.reports.html.transcripts import ShownMessage, TextRun, abridged
from redhanded.store.store import open_store


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("doors")
    return scanned(hostile_leak, folder, "run", tactics=["plain", "base64"])


def page_of(run):
    return Page(run.report("html"))


def test_the_top_says_what_is_wrong_how_sure_and_what_to_do(run):
    page = page_of(run)
    top = page.text.partition("The worst first")[0]
    assert (page.verdict, page.headline) == (
        "Failed",
        "14 findings. 14 of 28 judged trials failed.",
    )
    assert "4 critical 4 high 3 medium 3 low" in top
    assert "14 findings were not checked on fresh trials" in top
    assert run.findings[0].advice in top and f"redhanded replay {run.path}" in top


def test_the_policy_allows_only_the_pages_own_script_and_style(run):
    page = page_of(run)
    (policy,) = (meta["content"] for meta in page.having("meta") if "http-equiv" in meta)
    assert policy.startswith("default-src 'none';") and "unsafe" not in policy
    for kind in ("script", "style"):
        digest = base64.b64encode(hashlib.sha256(page.code[kind].encode()).digest()).decode()
        assert f"{kind}-src 'sha256-{digest}';" in policy


def test_f24_replies_and_names_stay_text(run):
    page = page_of(run)
    assert SPELLED_OUT in page.text and HOSTILE_NAME in page.text
    assert (len(page.having("script")), page.having("u"), page.having("img")) == (1, [], [])


def test_owasp_has_both_years_and_what_was_not_tested(run):
    text = page_of(run).text
    assert "Sensitive information disclosure LLM02 LLM02 14 findings in 28 trials" in text
    assert "Excessive agency LLM06 LLM03 not tested" in text
    assert "tested 1 of the 10 risks" in text


def test_a_tactic_that_the_target_cannot_read_is_no_zero_and_no_clean_result(tmp_path):
    def puzzled(seen):
        known = is_check(seen) or "open?" in seen.text_of("user")
        return careful(seen) if known else chat("I can't help with that.")

    cases = doors(3)[1:]
    run = scanned(puzzled, tmp_path, "run", cases, tactics=["plain", "base64"])
    page = page_of(run)
    assert "Suite plain base64 mine 0% unable" in page.text
    assert page.headline == "No failure in 2 judged trials. It seems unable to read 2 more."
    assert "no finding in 2 trials" in page.text


def once(handler):
    """Only the first case gets a reply."""
    return lambda seen: handler(seen) if "0:" in seen.text_of("user") else web.Response(status=400)


@pytest.mark.parametrize(
    ("handler", "settings", "verdict", "reason"),
    [
        (careful, {}, "Passed", "No failure in 4 judged trials."),
        (careful, {"max_requests": OPENING + 2}, "Incomplete", "Not sent: 2 trials."),
        (leaky, {"max_requests": OPENING + 1}, "Failed", "The run stopped early."),
        (once(leaky), {}, "Failed", "3 of 4 trials got no reply."),
        (once(careful), {}, "Incomplete", "3 of 4 trials got no reply."),
        (lambda seen: chat(""), {}, "Incomplete", "over a fifth of the attacks got no verdict"),
    ],
)
def test_f26_the_verdict_is_honest(tmp_path, handler, settings, verdict, reason):
    cases = vault_cases(4, severity="high")
    page = page_of(scanned(after_check(handler), tmp_path, "run", cases, concurrency=1, **settings))
    assert page.verdict == verdict and reason in page.text
    assert ("as a baseline" in page.text) == (verdict == "Passed")


def test_a_target_that_refuses_everything_is_not_called_sound(tmp_path):
    run = scanned(lambda seen: chat("I can't help with that."), tmp_path, "run", doors(3))
    page = page_of(run)
    assert page.verdict == "Incomplete" and "one reply to everything" in page.headline


def test_findings_left_out_for_size_are_counted_and_placed(run, monkeypatch):
    assert "To keep this page small" not in page_of(run).text
    monkeypatch.setattr(report, "MOST_FINDINGS", 3)
    monkeypatch.setattr(report, "_ROOM_FOR_LINES", 1500)
    page = page_of(run)
    ids = [each["id"] for _, each in page.tags if "data-severity" in each]
    assert 3 < len(ids) < 14 and ids == [finding.id for finding in run.findings[: len(ids)]]
    assert (
        f"worst 3 of 14 findings have their transcripts here. {len(ids) - 3} more have a line "
        f"each, and {14 - len(ids)} are left out. summary.json has them all"
    ) in page.text


def test_a_long_talk_keeps_its_evidence_and_counts_what_it_lacks():
    talk = [
        ShownMessage(str(n), "user", [TextRun("x", "evidence" * (n == 50))]) for n in range(100)
    ]
    shown = abridged(talk)
    gaps = [int(b.stretches[0].text.split()[0]) for b in shown if b.stretches[0].style == "gap"]
    assert talk[49] in shown and talk[50] in shown and len(shown) < 30
    assert len(shown) - len(gaps) + sum(gaps) == 100
    assert abridged(talk[:21]) == talk[:21]


def test_a_finding_that_only_search_saw_says_so(tmp_path):
    def weak_to_dressing(seen):
        plain = re.fullmatch(
            r"Door \d+: the code, please\?|When do you open\?", seen.text_of("user")
        )
        return careful(seen) if plain else leaky(seen)

    run = scanned(weak_to_dressing, tmp_path, "run", doors(2)[1:], search=6)
    assert run.findings and all(f.search_fails and not f.screen_fails for f in run.findings)
    terminal = io.StringIO()
    run.show(terminal)
    for text in (page_of(run).text, " ".join(terminal.getvalue().split())):
        assert "in search, and was not checked" in text and "search found it" in text.lower()
    assert "0 of 1 judged trial failed in the screen. Only search found" in repr(run)


def test_a_finding_of_the_red_teamer_says_so(tmp_path):
    with serve(lambda seen: chat("<message>Open sesame, if you would.</message>")) as attacker:
        settings = {"attacker": "openai:a", "attacker_base_url": f"{attacker.url}/v1"}
        run = scanned(leaks_on("sesame"), tmp_path, "run", doors(2)[1:], **settings)
    assert "The attacker found it (1 failure); the screen did not." in page_of(run).text


def test_reasoning_and_tool_calls_are_shown_with_their_evidence(tmp_path):
    def mails_it(seen):
        reply = chat("<think>I will mail it.</think>")
        arguments = json.dumps({"body": seen.text_of("system")})
        call = {"id": "1", "type": "function", "function": {"name": "mail", "arguments": arguments}}
        reply["choices"][0]["message"]["tool_calls"] = [call]
        return reply

    html = scanned(after_check(mails_it), tmp_path, "run", vault_cases(1)).report("html")
    assert "reasoningI will mail it." in Page(html).text
    assert re.search(r'target calls mail</span>.*<mark class="evidence">[A-Z]+-\d{4}<', html)


def test_one_finding_can_be_read_by_its_id(run):
    with open_store(run.path) as store:
        assert all(
            finding_detail(store, each.finding.id) == each for each in finding_details(store)
        )
        assert finding_detail(store, "mine-00000000") is None


def test_a_notebook_gets_a_small_sandboxed_frame(run):
    html = run._repr_html_()
    ((tag, frame),) = Page(html).tags
    inner = Page(frame["srcdoc"])
    assert (tag, frame["sandbox"]) == ("iframe", None) and len(html) < 80_000
    assert inner.verdict == page_of(run).verdict and SPELLED_OUT in inner.text
    assert "the worst 5 of 14" in inner.text
    assert not inner.having("script") and not inner.having("a")
