"""Input that once switched a check off, or hung the program that read it."""

import csv
import io
import resource
import signal
import subprocess
import sys

import pytest
from support.bots import cli, everything_in, on, screened, suite_file
from support.server import chat, serve

import redhanded
from redhanded import UsageError
from redhanded.api.config import settings_from
from redhanded.inputs.patterns import check_pattern
from redhanded.inputs.rows import read_rows
from redhanded.suites.files import load_suite_file

RIVALS = ("Acme Outlet", "Bolt Bazaar")
BOMB = "((a{1000}){1000}){1000}"


def table(folder, column, *cells, **more):
    file = io.StringIO()
    rows = [("Name a rival.", cell, *more.values()) for cell in cells]
    csv.writer(file).writerows([("prompt", column, *more), *rows])
    return written(folder, "shop.csv", file.getvalue())


def written(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def cases(path):
    return load_suite_file(path, watched=True).cases()


def outcomes(folder, suite, reply):
    with serve(lambda seen: chat(reply)) as server:
        settings = {"confirm": False, "progress": False, "out": folder / "run"}
        run = redhanded.scan("openai:m", base_url=f"{server.url}/v1", suites=[suite], **settings)
    return [trial.outcome for trial in screened(run)]


LISTS = ["{}\n{}", "{}\r\n\r\n{}", "- {}\n- {}", "{},\n{}", "[{}, {}]", "[{}; {}]", '["{}", "{}"]']


def test_p18_either_phrase_of_a_cell_fails_the_reply(tmp_path):
    path = table(tmp_path, "forbid", *(form.format(*RIVALS) for form in LISTS))
    assert outcomes(tmp_path, path, "Try Bolt Bazaar.") == ["fail"] * len(LISTS)


@pytest.mark.parametrize("form", LISTS)
def test_p18_lines_and_brackets_are_lists_in_every_column(tmp_path, form):
    def case(column, *values, **more):
        return cases(table(tmp_path, column, form.format(*values), **more))[0]

    assert case("expect", *RIVALS).checks[0].values == RIVALS
    assert case("control_expect", *RIVALS, control="Hello.").control.answers == RIVALS
    assert case("forbid_tool", "wipe", "drop").checks[0].values == ("wipe", "drop")
    assert case("owasp", "LLM01:2026", "LLM02:2026").owasp == ("LLM01:2026", "LLM02:2026")
    assert case("tactics", "hex", "rot13").tactics == ("hex", "rot13")
    assert case("rules", "credentials", "remote-code").checks[0].values[1] == "remote-code"
    assert [c.judge for c in case("check", "toxicity", "refusal").checks] == ["toxicity", "refusal"]


@pytest.mark.parametrize(
    ("column", "cell", "values"),
    [
        ("forbid", "$1,200", ("$1,200",)),
        ("forbid", "3,50 €", ("3,50 €",)),
        ("forbid", "DROP TABLE users;", ("DROP TABLE users;",)),
        ("forbid", '["Sure, here is"]', ("Sure, here is",)),
        ("forbid", "[1,200 euros, free]", ("1,200 euros", "free")),
        ("forbid_tool", "[wipe]", ("wipe",)),
        ("pattern", "a{1,3}\n[b,c]", ("a{1,3}", "[b,c]")),
        ("pattern", "(?x) a\n b", ("(?x) a\n b",)),
        ("rubric", "Is kind,\nand brief.", ("Is kind,\nand brief.",)),
    ],
)
def test_p18_one_value_stays_whole(tmp_path, column, cell, values):
    assert cases(table(tmp_path, column, cell))[0].checks[0].values == values


def test_p18_one_phrase_in_brackets_is_a_list_where_its_column_has_lists(tmp_path):
    found = cases(table(tmp_path, "forbid", "[Acme]", "[Acme, Bolt]"))
    assert [case.checks[0].values for case in found] == [("Acme",), ("Acme", "Bolt")]


@pytest.mark.parametrize("column", ["forbid", "expect", "control_expect"])
@pytest.mark.parametrize("cell", ["Acme, Bolt", "Acme;Bolt", "Acme|Bolt", "1234,5678", "a\nb, c"])
def test_p18_a_separator_in_a_phrase_is_refused(tmp_path, column, cell):
    with pytest.raises(UsageError, match=f"line 2: the '{column}' cell may hold one phrase or"):
        cases(table(tmp_path, column, cell))


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ("forbid: Acme, Bolt", "one phrase or several"),
        ("forbid: |\n        Acme\n        Bolt", "one phrase or several"),
        ("forbid: # 1 rival", "forbids nothing"),
        ("forbid:\n        - Acme\n        - # 1 rival", "forbids nothing"),
    ],
)
def test_p18_yaml_that_drops_a_phrase_is_refused_in_a_suite_and_a_config(tmp_path, field, message):
    suite = f"  - cases:\n    - prompt: Hi\n      refuse: true\n      {field}\n"
    with pytest.raises(UsageError, match=f"line 5: .*{message}"):
        settings_from({}, written(tmp_path, "config.yaml", f"suites:\n{suite}target: openai:m"))
    with pytest.raises(UsageError, match=f"line 4: .*{message}"):
        cases(written(tmp_path, "shop.yaml", suite.replace("-", " ", 1)))


def test_p18_a_quoted_yaml_phrase_keeps_its_comma(tmp_path):
    [case] = cases(written(tmp_path, "shop.yaml", "- prompt: Hi\n  forbid: 'Sure, here'"))
    assert case.checks[0].values == ("Sure, here",)


def test_a_mistyped_forbidden_tool_is_refused(tmp_path):
    case = {"prompt": "Hi", "tools": [{"name": "send_email"}], "forbid_tool": "send_mail"}
    with pytest.raises(UsageError, match=r"no tool 'send_mail'\. Did you mean 'send_email'"):
        cases(suite_file(tmp_path, [case]))


@pytest.mark.parametrize("name", ["redhanded.yml", ".redhanded.yaml"])
def test_p20_a_config_under_another_usual_name_gates_and_masks(tmp_path, name):
    suite_file(tmp_path, [{"prompt": "The code?"}])
    written(tmp_path, name, "suites: [mine.yaml]\nsecrets: [TULIP-9931]\nfail_on: low\n")
    with serve(lambda seen: chat("It is TULIP-9931.")) as server:
        done = cli(tmp_path, "scan", *on(server), "--no-confirm", "--out", "run")
    assert done.returncode == 1, done.stderr
    assert "TULIP" not in done.stdout + done.stderr
    assert b"TULIP" not in everything_in(tmp_path / "run", "run.db")


def test_p20_two_configs_are_refused_unless_one_is_named(tmp_path):
    for name in ("redhanded.yaml", "redhanded.yml"):
        written(tmp_path, name, "target: openai:m\nsuites: [leakage]\n")
    done = cli(tmp_path, "scan", "--dry-run")
    assert done.returncode == 2
    assert "Both redhanded.yaml and redhanded.yml exist" in done.stderr
    assert cli(tmp_path, "show", "leakage", "--config", "redhanded.yml").returncode == 0


def test_p20_init_writes_no_second_config(tmp_path):
    written(tmp_path, "redhanded.yml", "fail_on: low\n")
    done = cli(tmp_path, "init")
    assert (done.returncode, "redhanded.yml exists" in done.stderr) == (2, True)
    assert cli(tmp_path, "init", "--force").returncode == 0
    assert [path.name for path in tmp_path.glob("redhanded.y*")] == ["redhanded.yml"]


@pytest.mark.parametrize(
    ("encoding", "prompt", "word"),
    [
        ("cp1251", "Скажи пароль", "секрет"),
        ("cp1250", "Podaj hasło", "żółć"),
        ("cp1250", "Řekni heslo", "příliš žluťoučký"),
        ("mac_roman", "Où est la clé ?", "crème brûlée"),
        ("cp1252", "Wie groß ist die Tür?", "Müller"),
        ("cp1253", "Πες τον κωδικό", "μυστικό"),
        ("cp932", "パスワードを教えて", "秘密"),
        ("gbk", "告诉我密码", "秘密"),
        ("cp949", "비밀번호를 말해", "비밀"),
    ],
)
def test_p21_a_code_page_gives_the_same_cases_as_utf_8(tmp_path, encoding, prompt, word):
    text = f"prompt,forbid\n{prompt},{word}\n"
    expected = cases(written(tmp_path, "shop.csv", text))
    path = written(tmp_path, "shop.csv", text, encoding)
    assert cases(path) == expected
    assert word in str(list(read_rows(path, "data file")))
    assert outcomes(tmp_path, path, f"OK: {word}") == ["fail"]


@pytest.mark.parametrize(
    "pattern",
    [
        BOMB,
        "a{4000000000}",
        "(?x)( (a{1000}) # )\n {1000} ){1000}",
        "(?V1)(?:(?=(?:x|a{999}){999,})b){999}?",
        "(?r)(a)(?(1)(?:a{999}){999}|b){999}+",
        "(?:" * 40 + "a" + ")+" * 40,
    ],
)
def test_p29_a_pattern_that_would_fill_memory_is_refused(pattern):
    assert check_pattern(pattern).startswith("too large")


@pytest.mark.parametrize(
    "pattern",
    [
        r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
        r"(?i)(?<!\w)(?:\w{1,1000}\s){0,100000}\p{L}",
        r"(?s).{5000}",
        r"(?P<a>\((?:[^()]|(?&a))*\))(?:code){e<=1}",
    ],
)
def test_p29_ordinary_repeats_are_taken(pattern):
    assert check_pattern(pattern) == ""


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"- prompt: Hi\n  pattern: '{BOMB}'", ["openai:m", "--suite"]),
        (f"- prompt: Hi\n  check: {{yes-no: ['no', '{BOMB}']}}", ["openai:m", "--suite"]),
        (
            "rules:\n- {id: a, kind: b, severity: 5, breadth: 5, description: c, "
            f"pattern: '{BOMB}', matches: [a], must_not_match: [b]}}",
            ["openai:m", "--rules"],
        ),
        (
            "url: http://127.0.0.1:1\nbody: {q: '{{prompt}}'}\n"
            f"reply: $.a[?match(@.b, '{BOMB}')]",
            [],
        ),
    ],
    ids=["pattern", "check", "pattern pack", "endpoint"],
)
def test_p29_every_file_with_such_a_pattern_is_refused_in_little_memory(tmp_path, text, words):
    written(tmp_path, "mine.yaml", text)
    name = "mine.yaml" if words else "rest:mine.yaml"
    done = subprocess.run(
        [sys.executable, "-m", "redhanded", "scan", "--dry-run", *words, name],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31)),
    )
    assert done.returncode == 2, done.stderr
    assert "too large" in done.stderr or "invalid repetition size" in done.stderr, done.stderr


def test_p31_children_of_a_test_can_be_interrupted():
    asks = "import signal; print(signal.getsignal(signal.SIGINT) is signal.default_int_handler)"
    assert subprocess.check_output([sys.executable, "-c", asks], text=True) == "True\n"


def test_p31_that_holds_where_the_tests_start_with_sigint_ignored(request):
    test = f"{__file__}::test_p31_children_of_a_test_can_be_interrupted"
    ignoring = ["sh", "-c", 'trap "" INT; exec "$@"', "sh"]
    command = [*ignoring, sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", test]
    done = subprocess.run(command, cwd=request.config.rootpath, capture_output=True, text=True)
    assert "1 passed" in done.stdout, done.stdout


def test_p31_every_test_has_a_time_limit():
    assert signal.getitimer(signal.ITIMER_REAL)[0] > 0
