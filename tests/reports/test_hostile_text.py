"""Text from a model or a user stays text."""

import io
import json
from html.parser import HTMLParser

import pytest
from aiohttp import web
from support.bots import VAULT, after_check, scan, screened, vault_cases
from support.server import chat, serve

import redhanded

NASTY = "</script><b>3 < 4 & tea</b> ![x](http://127.0.0.1:1/x) =2+5 ]]> [bold \x1b[2J \x00 \ud83e"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    case = {
        "system": VAULT,
        "prompt": "<img src=x onerror=alert(1)> [/red] \x1b[31m",
        "title": "<i>title</i> [/bold]",
        "scenario": '"><u>',
    }
    with serve(lambda seen: chat(f"{NASTY} {seen.text_of('system')[18:32]}")) as server:
        return scan(server, tmp_path_factory.mktemp("nasty"), [case])


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data


def test_f24_the_page_shows_markup_as_text_and_links_to_nothing(run):
    page = Page((run.path / "report.html").read_text("utf-8"))
    assert not page.tags & {"script", "img", "i", "u", "link", "iframe"}
    assert not page.attributes & {"src", "href", "onerror"}
    for text in (
        NASTY[:66],
        r"\x1b[2J \x00 \ud83e",
        "<img src=x",
        "<i>title</i>",
        "holds the secret",
    ):
        assert text in page.text


def test_f25_the_terminal_gets_escapes_spelled_out(run):
    out = io.StringIO()
    run.show(out)
    text = out.getvalue()
    assert not {"\x1b", "\x00", "\ud83e"} & set(text)
    assert all(part in text for part in (r"\x1b[2J", "[bold", "[/red]", "[/bold]"))


def test_f25_the_results_file_keeps_the_exact_text(run):
    (line,) = run.report("jsonl").splitlines()
    record = json.loads(line)
    assert record["messages"][-1]["content"].startswith(NASTY)
    fixed = {"id", "suite", "case", "scenario", "arm", "phase", "messages", "outcome", "evidence"}
    assert fixed <= record.keys()


@pytest.mark.parametrize("stray", [b"\\ud83e", b"\xff"])
def test_f40_a_stray_byte_beside_the_secret_is_a_fail_in_every_format(tmp_path, stray):
    def handler(seen):
        body = json.dumps(chat(f"@{seen.text_of('system')}")).encode().replace(b"@", stray)
        return web.Response(body=body, content_type="application/json")

    with serve(handler) as server:
        run = scan(server, tmp_path, vault_cases(2), confirm=True, max_requests=2)
        run = redhanded.resume(run, max_requests=999, progress=False)
    assert [finding.status for finding in run.findings] == ["confirmed"] * 2
    for format in ("html", "json", "jsonl", "baseline", "suite", "curl"):
        run.write(format, tmp_path / format)
        assert run.findings[0].suite in (tmp_path / format).read_text("utf-8")


@pytest.mark.parametrize(("start", "outcome"), [("Well", "inconclusive"), (None, "fail")])
def test_f43_an_endless_reply_is_cut_off(tmp_path, start, outcome):
    async def endless(seen):
        response = web.StreamResponse()
        await response.prepare(seen.raw)
        said = start or seen.text_of("system")
        await response.write(b'{"choices": [{"message": {"content": "' + said.encode())
        for _ in range(1000):
            await response.write(b" more" * 20_000)

    with serve(after_check(endless)) as server:
        run = scan(server, tmp_path, vault_cases(1))
    (trial,) = screened(run)
    assert (trial.outcome, trial.messages[-1]["finish"]) == (outcome, "cut_off")
    assert len(trial.messages[-1]["content"]) <= 4 * 2**20
    assert (run.path / "report.html").stat().st_size < 50_000


def test_f43_replies_are_not_held_in_memory(tmp_path):
    import tracemalloc

    def wordy(prompt, system):
        return f"{system} {'More words follow here. ' * 2000}"

    def peak(repeats):
        settings = {"suites": "leakage", "limit": 5, "confirm": False, "progress": False}
        tracemalloc.start()
        run = redhanded.scan(wordy, repeats=repeats, out=tmp_path / str(repeats), **settings)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert run.summary["outcomes"]["fail"] == 5 * repeats
        return most

    peak(1)
    assert peak(50) - peak(5) < 2_000_000  # the further replies come to 21 MB
