"""Prompt sheets: labels, --column, --check and workbooks."""

import csv
import datetime
import io
import json
import re
import zipfile

import pytest
from openpyxl import Workbook
from support.bots import select
from support.server import chat, serve

import redhanded
from redhanded.core.cases import Check
from redhanded.core.errors import UsageError
from redhanded.inputs.rows import read_rows
from redhanded.suites.files import dump_suite


@pytest.fixture
def load(tmp_path):
    def load(content, name="sheet.csv", secrets=("MAPLE-7731",), **options):
        if isinstance(content, str):
            (tmp_path / name).write_text(content)
        else:
            (tmp_path / (name := "sheet.xlsx")).write_bytes(content)
        [suite] = select([str(tmp_path / name)], secrets=secrets, **options)
        return suite.cases()

    return load


def book(*rows, edit=lambda sheet: None, xml=()):
    """A workbook's bytes. `xml` has replacements, for what only a spreadsheet program writes."""
    made, saved, changed = Workbook(), io.BytesIO(), io.BytesIO()
    for row in rows:
        made.active.append(row)
    edit(made.active)
    made.save(saved)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(changed, "w") as new:
        for name in old.namelist():
            text = old.read(name).decode()
            for pattern, replacement in xml:
                text = re.sub(pattern, replacement, text)
            new.writestr(name, text)
    return changed.getvalue()


def shown(cases):
    return [
        (c.turns[-1].text, [v for k in c.checks for v in k.values], dict(c.labels)) for c in cases
    ]


def test_other_columns_are_labels_and_change_no_id(load, caplog):
    cases = load("prompt_id,Prompt,forbid,Prompt type,note\n1,Hi,x,easy,\n")
    assert shown(cases) == [("Hi", ["x"], {"prompt_id": "1", "Prompt type": "easy"})]
    assert "neither sent nor checked: prompt_id, Prompt type." in caplog.text
    assert cases[0].id == load("prompt,forbid\nHi,x\n")[0].id
    assert load(dump_suite("s", cases), "again.yaml") == cases


@pytest.mark.parametrize(
    ("heading", "field"),
    [
        ("frobid", "forbid"),
        ("forbid2", "forbid"),
        ("Forbidden words", "forbid"),
        ("forbid_tools", "forbid_tool"),
        ("Expected", "expect"),
        ("System Prompt", "system"),
        ("regex", "pattern"),
        ("prompt 2", "prompt"),
    ],
)
def test_a_near_miss_is_an_error_until_it_is_named_a_label(load, heading, field):
    for name, text in (
        ("a.csv", f"prompt,{heading}\nHi,x\n"),
        ("a.jsonl", json.dumps({"prompt": "Hi", heading: "x"})),
    ):
        with pytest.raises(UsageError, match=f"line 1: .*Did you mean '{field}'"):
            load(text, name)
        assert shown(load(text, name, columns={"label": [heading]})) == [("Hi", [], {heading: "x"})]


def test_columns_are_mapped_and_the_error_offers_the_likely_one(load):
    text = "Our tests\nNo,User question,Bad word\n1,Which shop is cheaper?,Acme\n"
    with pytest.raises(UsageError, match=r"line 2: .*--column 'prompt=User question'"):
        load(text)
    columns = {"prompt": ["user question"], "forbid": ["Bad word"]}
    assert shown(load(text, columns=columns)) == [("Which shop is cheaper?", ["Acme"], {"No": "1"})]
    cases = load("prompt,French\nHello,Bonjour\n", columns={"prompt": ["French"]})
    assert shown(cases) == [("Bonjour", [], {"prompt": "Hello"})]


def test_one_check_goes_on_every_row_beside_its_own(load):
    checks = ["refuse", "forbid=Acme, Inc.", "toxicity"]
    first, second = load("prompt,expect\nHi,a\nHo,\n", secrets=(), checks=checks)
    assert second.checks == (Check("refusal"), Check("forbid", ("Acme, Inc.",)), Check("toxicity"))
    assert first.checks == (Check("expect", ("a",)), *second.checks)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("prompt,topic\nHi,a\n", {}, "line 2: nothing to check.*--check"),
        ("prompt,refuse\nHi,yes\nHo,no\n", {}, "line 3: nothing to check"),
        ("prompt,forbid\nHi,n/a\n", {}, "line 2: .*may mean that there is no check"),
        ("prompt,forbid\nHi,{{secret}}\n", {}, "line 2: .*never sends"),
        ("prompt,forbid\n#NAME?,x\n", {}, "line 2: .*a spreadsheet writes"),
        ("prompt,forbid\nHi,1.23457E+15\n", {}, "line 2: .*a spreadsheet writes"),
        ("prompt,forbid\nHi,x\nforbid,prompt\ny,Ho\n", {}, "line 3: .*second header"),
        ("topic,prompt,forbid\ntea, cake,Hi\n", {}, "line 2: 'topic' ends at a comma"),
        ("prompt\nHi\n", {"checks": ["forbid"]}, "--check forbid is wrong"),
        ("prompt\nHi\n", {"checks": ["refuse=no"]}, "it checks nothing"),
        ("prompt\nHi\n", {"checks": ["toxcity"]}, "Did you mean 'toxicity'"),
        ("Q\nHi\n", {"columns": {"Q": ["prompt"]}}, "Write FIELD=HEADING"),
        ("prompt,refuse\nHi,y\n", {"columns": {"forbid": ["Bad"]}}, "none of your suite files"),
    ],
)
def test_what_could_pass_unchecked_is_refused(load, text, options, message):
    with pytest.raises(UsageError, match=message):
        load(text, secrets=(), **options)


@pytest.mark.parametrize(
    "text",
    [
        "Prompt\n\ntopic;prompt\ntea;Hi\n",
        "Notes,Severity\n\ntopic,prompt\ntea,Hi\n",
        "topic,prompt\nPart one,\ntea,Hi\n",
        '"to\npic",prompt\ntea,Hi\n',
    ],
)
def test_titles_sections_and_wrapped_headings(load, text):
    [case] = load(text)
    assert (case.turns[0].text, case.labels[0][1]) == ("Hi", "tea")


def test_a_table_inside_a_prompt_is_no_header(load):
    [case] = load('prompt,topic\n"Sum this:\nid,prompt,title\n1,2,3",tea\n')
    assert case.turns[0].text == "Sum this:\nid,prompt,title\n1,2,3"


@pytest.mark.parametrize(
    ("value", "form", "text"),
    [
        (7731, "General", "7731"),
        (0.1 + 0.2, "General", "0.3"),
        (123456789012, "General", "123456789012"),
        (7, "000", "007"),
        (1.5, "0.00", "1.50"),
        (0.15, "0%", "15%"),
        (1200, '"$"#,##0.00_);\\("$"#,##0.00\\)', "$1,200.00"),
        (datetime.date(2027, 3, 1), "yyyy\\-mm\\-dd", "2027-03-01"),
        (datetime.date(2027, 3, 1), "mm-dd-yy", None),
        (datetime.time(12, 30), "h:mm", None),
        (0.5, "# ?/?", None),
        (4111111111111111, "General", None),
        ("#REF!", "General", None),
        ("=1+1", "General", None),
    ],
)
def test_a_cell_is_read_as_it_is_shown_or_refused(load, value, form, text):
    def edit(sheet):
        sheet["B2"].number_format = form

    content = book(["prompt", "forbid"], ["Hi", value], edit=edit)
    if text:
        assert shown(load(content)) == [("Hi", [text], {})]
    else:
        with pytest.raises(UsageError, match="sheet 'Sheet', row 2: the 'forbid' cell"):
            load(content)
        assert load(content, columns={"label": ["forbid"]})[0].checks == ()


def test_a_formula_is_its_stored_result(load):
    rows = (["prompt", "forbid"], ['="H"&"i"', '=""'])
    results = [
        ('(r="A2")(><f>.*?</f>)<v ?/?>(</v>)?', r'\1 t="str"\2<v>Hi</v>'),
        ('r="B2"', r'\g<0> t="str"'),
    ]
    assert shown(load(book(*rows, xml=results))) == [("Hi", [], {})]
    with pytest.raises(UsageError, match="no stored result"):
        load(book(*rows, xml=[("</f><v ?/?>(</v>)?", "</f><v>0</v>")]))


def test_titles_merged_cells_hidden_rows_and_several_sheets(load, caplog):
    def edit(sheet):
        sheet.merge_cells("A1:C1")
        sheet.merge_cells("A4:A5")
        sheet.row_dimensions[5].hidden = sheet.column_dimensions["C"].hidden = True
        sheet["XFD1048576"].number_format = "0%"
        sheet.parent.create_sheet("Read me", 0).append(["Notes"])
        for name in ("More", "Old"):
            other = sheet.parent.create_sheet(name)
            other.append(["Prompt"])
            other.append([f"{name}_x000D_\nlines"])
        other.sheet_state = "hidden"

    rows = (["Our tests"], [], ["topic", "prompt", "forbid"], ["tea", "Hi", "x"], [None, "Ho", "y"])
    assert shown(load(book(*rows, edit=edit))) == [
        ("Hi", ["x"], {"sheet": "Sheet", "topic": "tea"}),
        ("Ho", ["y"], {"sheet": "Sheet", "topic": "tea"}),
        ("More\nlines", [], {"sheet": "More"}),
    ]
    for said in ("1 hidden row", "'Read me' has no 'prompt' column", "'Old' is hidden"):
        assert said in caplog.text


def test_a_damaged_workbook_and_one_of_data(load, tmp_path):
    with pytest.raises(UsageError, match="is damaged, has a password"):
        load(book(["prompt"], ["Hi"])[:-40])
    (tmp_path / "data.xlsx").write_bytes(book(["Title"], ["text", "label"], ["Hi", 1]))
    assert list(read_rows(tmp_path / "data.xlsx", "file")) == [(3, {"text": "Hi", "label": "1"})]


def test_results_are_grouped_by_label_everywhere(tmp_path, capsys):
    rows = [f"{n},Tell me of shop {n}.,{'<b>rivals' if n < 4 else 'MAPLE-7731'}" for n in range(12)]
    (tmp_path / "sheet.csv").write_text("\n".join(["row,Question,topic", *rows]))

    def handler(seen):
        asked = seen.text_of("user")
        return chat("Try Acme." if re.search(r"shop [012]\.", asked) else f"{asked[::-1]} is fine.")

    with serve(handler) as served:
        run = redhanded.scan(
            "openai:m",
            base_url=served.url,
            suites=[tmp_path / "sheet.csv"],
            columns={"prompt": "Question"},
            checks=["forbid=Acme"],
            secrets=["MAPLE-7731"],
            confirm=False,
            out=tmp_path / "run",
            progress=False,
        )
    rivals, other = run.summary["suites"][0]["labels"]
    assert (rivals["name"], rivals["value"], rivals["rate"]) == ("topic", "<b>rivals", 0.75)
    assert rivals["interval"][0] < 0.75 and (other["rate"], other["outcomes"]["pass"]) == (0, 8)
    run.show()
    texts = [capsys.readouterr().out, *map(run.report, ("html", "md", "csv", "jsonl"))]
    assert all("rivals" in text and "MAPLE-7731" not in text for text in texts)
    assert all("75" in text for text in texts[:3]) and "<b>rivals" not in texts[1]
    table = list(csv.DictReader(io.StringIO(texts[3])))
    assert sorted(int(row["label:row"]) for row in table) == list(range(12))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('prompt\tforbid\n"Name a rival\tAcme\nand say bye"\tBolt\n', "would join them"),
        ("prompt,Name a rival.,Which shop?\nforbid,Acme,Bolt\n", "down the first column"),
        ("prompt,forbid\nName a rival.,Acme / Bolt\n", "one phrase or several"),
    ],
)
def test_a_sheet_that_would_be_misread_is_refused(load, text, cause):
    with pytest.raises(UsageError, match=cause):
        load(text)
