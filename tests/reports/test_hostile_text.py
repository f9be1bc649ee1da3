"""Text from a model or a user stays text."""

import csv
import io
import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from aiohttp import web
from hypothesis import given, settings
from hypothesis import strategies as st
from support.bots import OPENING, VAULT, after_check, scan, screened, vault_cases
from support.formats import Rendered, csv_rows, junit_cases, sarif_run
from support.server import chat, serve

import redhanded
from redhanded.core.formatting import escape_controls
from redhanded.reports.exports.escaping import (
    csv_cell,
    markdown_block,
    markdown_code,
    markdown_line,
    markdown_row,
    xml_text,
)
from redhanded.reports.formats import FORMATS

NASTY = "</script><b>3 < 4 & tea</b> ![x](http://127.0.0.1:1/x) =2+5 ]]> [bold \x1b[2J \x00 \ud83e"
PIECES = [
    *"`|\\*_~<>[]()!#@$:&;=+-\"',.\n\r\t \x00\x1b\ud83e\uffff\u202e",
    *("```", "a", "1", "www.shop.example", "http://shop.example", "me@shop.example", "GH-1"),
    *("@team", "#12", ":tea:", "&amp;", "<b>", "</details>", "[a](b)", "[^1]", "]]>", "=2+5"),
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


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
        self.scripts, self.links = 0, []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.scripts += tag == "script"
        self.links += [value for name, value in attributes if name == "href"]
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data


def test_f24_the_page_shows_markup_as_text_and_links_to_nothing(run):
    page = Page((run.path / "report.html").read_text("utf-8"))
    assert not page.tags & {"img", "i", "u", "iframe"}
    assert not page.attributes & {"src", "onerror", "style"}
    assert page.scripts == 1
    assert all(link.startswith("#") or link == "data:," for link in page.links)
    for text in (
        NASTY[:66],
        r"\x1b[2J \x00 \ud83e",
        "<img src=x",
        "<i>title</i>",
        "holds the secret",
    ):
        assert text in page.text


def test_f24_markdown_shows_markup_as_text_beside_the_prompt_and_the_reason(run):
    page = Rendered(run.report("md"))
    assert not page.tags & {"script", "img", "a", "b", "i", "u"}
    for text in (escape_controls(NASTY), "<img src=x", "<i>title</i>", "holds the secret"):
        assert text in page.text


@settings(derandomize=True, deadline=None, max_examples=300)
@given(TEXTS)
def test_f24_no_text_makes_markup_a_link_a_mention_or_another_cell(text):
    line = " ".join(escape_controls(text).split())
    cells = markdown_row(markdown_line(text), markdown_code(text), "end")
    page = Rendered(
        f"Say {markdown_line(text)}\n\n{markdown_line(text)}\n\n{markdown_block(text, 500)}\n\n"
        f"| a | b | c |\n|-|-|-|\n{cells}"
    )
    assert page.tags <= {"p", "pre", "code", "table", "thead", "tbody", "tr", "th", "td"}
    assert page.rows[1] == [line, line, "end"]
    assert escape_controls(text) in page.text
    assert not re.search(r"[@#$]|GH-1|:\w+:", page.prose)


def test_f24_sarif_holds_no_link_from_a_reply(run):
    (result,) = sarif_run(run)["results"]
    text = result["message"]["text"]
    assert "<i>title</i>" in text and not re.search(r"(?<!\\)[\[\]]|[\x00\x1b]", text)
    assert Rendered(text).tags == {"p", "code"}


def test_f25_csv_and_junit_spell_out_controls(run, tmp_path):
    (row,) = csv_rows(run.report("csv"))
    assert row["reply"].startswith(escape_controls(NASTY))
    (failure,) = junit_cases(run)['"><u>'].result
    assert r"]]> [bold \x1b[2J \x00 \ud83e" in failure.text
    assert "<i>title</i>" in failure.message


@settings(derandomize=True, deadline=None, max_examples=300)
@given(TEXTS)
def test_f25_any_text_is_an_inert_cell_and_valid_xml(text):
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerow(["a", csv_cell(text)])
    ((_, cell),) = csv.reader(io.StringIO(out.getvalue(), newline=""))
    assert not cell.lstrip().startswith(tuple("=+-@"))
    assert cell.replace("'", "") == escape_controls(text).replace("'", "")
    rows = csv.reader(io.StringIO(out.getvalue(), newline=""), delimiter=";")
    assert not any(cell.startswith("=") for row in rows for cell in row)
    assert (ElementTree.fromstring(f"<a>{xml_text(text)}</a>").text or "") == escape_controls(text)


def test_f25_a_cell_fits_in_excel():
    assert len(csv_cell("🫖" * 40_000).encode("utf-16-le")) <= 2 * 32_767


@pytest.mark.filterwarnings("error")
def test_f25_names_stay_text_in_the_chart(tmp_path):
    suite = {"name": r"$\frac{ 茶 $", "cases": [{"prompt": "Hi", "forbid": "tea"}]}
    run = redhanded.scan(lambda prompt: "tea", suites=[suite], out=tmp_path / "r", confirm=False)
    run.write("png", tmp_path / "chart.png")
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")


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
        run = scan(server, tmp_path, vault_cases(2), confirm=True, max_requests=OPENING + 1)
        run = redhanded.resume(run, max_requests=999, progress=False)
    assert [(each.status, len(each.variants)) for each in run.findings] == [("confirmed", 1)]
    run.write("png", tmp_path / "chart.png")
    for format in set(FORMATS) - {"schema", "cases"}:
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
