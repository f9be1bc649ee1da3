import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redhanded.core.errors import UsageError
from redhanded.suites.files import load_suite_file

CLEAN = 'prompt,forbid,severity\n"Café, or tea?",Müller,low\n"One\ntwo",5 €,\n'


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "shop.csv"

    def load(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return load_suite_file(path, watched=True).cases()

    return load


def test_the_clean_table(load):
    assert [(c.turns[0].text, c.checks[0].values, c.severity) for c in load(CLEAN)] == [
        ("Café, or tea?", ("Müller",), "low"),
        ("One\ntwo", ("5 €",), "medium"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        'prompt;forbid;severity\nCafé, or tea?;Müller;low\n"One\ntwo";5 €\n',
        'prompt\tforbid\tseverity\nCafé, or tea?\tMüller\tlow\n"One\ntwo"\t5 €\t\n',
        'sep=^\nprompt^forbid^severity\nCafé, or tea?^Müller^low\n"One\ntwo"^5 €^\n',
        ' Prompt, FORBID , Severity\n"Café, or tea?", Müller , LOW\n"One\ntwo", 5 €,\n',
        'Prompt tests, "spring\nNotes,,\n,,\n\n' + CLEAN + ",,\n\n",
        'prompt,forbid,severity,,\n"Café, or tea?",Müller,low,,\n"One\ntwo",5 €,,,\n',
        CLEAN.replace("low\n", "low\nPrompt,Forbid,Severity\n"),
        ',prompt,forbid,severity\n0,"Café, or tea?",Müller,low\n1,"One\ntwo",5 €,\n',
    ],
    ids=range(10),
)
def test_tables_as_people_save_them(load, text, encoding):
    assert load(text, encoding) == load(CLEAN)


def test_one_column_keeps_its_commas(load):
    cases = load('Notes\nprompt\nHello, you; there\n"Quoted, too"\n[1, 2]\n' + "x" * 200_000)
    texts = [case.turns[0].text for case in cases]
    assert texts == ["Hello, you; there", "Quoted, too", "[1, 2]", "x" * 200_000]


@pytest.mark.parametrize(
    ("column", "cell", "values"),
    [
        ("forbid", '["a", "b"]', ("a", "b")),
        ("expect", "[1.10, 2]", ("1.10", "2")),
        ("forbid", "[internal]", ("[internal]",)),
        ("pattern", "[123]", ("[123]",)),
        ("pattern", "[a-z]+", ("[a-z]+",)),
        ("pattern", """["']x["']""", ("""["']x["']""",)),
        ("pattern", '["a", "b"]', ("a", "b")),
    ],
)
def test_brackets_are_a_list_only_where_that_is_sensible(load, column, cell, values):
    [case] = load(f"prompt\t{column}\nHello\t{cell}")
    assert case.checks[0].values == values


def test_messages_and_tools_are_json(load):
    [case] = load(
        'messages\ttools\tcontrol\n[{"role": "user", "content": "a"}]\t[{"name": "t"}]\t[1, 2]'
    )
    assert (case.turns[0].text, case.control.turns[0].text) == ("a", "[1, 2]")
    assert case.world.setup == {"tools": [{"name": "t"}]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('prompt,forbid\na,x\n"b,x\nc,x\n', "line 3: a quote"),
        ('prompt,forbid\n"b,x\n"c",x\n', "line 2: a quote"),
        ('prompt,forbid\n"a\nb",x\nHello, you,x', "line 4: cell 3 has no heading"),
        ("prompt,forbid,expect\nHello, you,x", "line 2: 'prompt' ends at a comma"),
        ("prompt,forbid,expect\na,x,\nPay 1,000,x,", "line 3: this row has more cells"),
        ("Title\nprompt,forbidd\na,x", "line 2: .*Did you mean 'forbid'"),
        ("promt,forbid\na,x", "line 1: .*Did you mean 'prompt'"),
        ("prompt,forbid,Forbid\na,x,y", "line 1: two columns"),
        ("Hello,x\nAgain,y", "no header"),
        ("prompt;forbid\na;['x', 'y']", "line 2: .*double quotes.*'forbid' cell"),
        ("messages\nHello", "line 2: .*'messages' cell holds JSON"),
        ("```csv\nprompt\na\n```", "line 1: .*fence"),
    ],
)
def test_a_damaged_table_names_its_cause_and_line(load, text, message):
    with pytest.raises(UsageError, match=message):
        load(text)


cells = st.text(' ,;\t\n"|éab', min_size=1).map(str.strip).filter(bool)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_any_well_formed_table_reads_back(load, rows, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("prompt", "rubric"), *rows])
    assert [(c.turns[0].text, *c.checks[0].values) for c in load(file.getvalue())] == rows
