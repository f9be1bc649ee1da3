"""The user's list of packages, from the file to a second judging."""

import pytest
from support.contract import breaches

import redhanded
from redhanded.core.cases import SuiteInputs
from redhanded.core.errors import UsageError
from redhanded.judges.exact.packages import read_list
from redhanded.suites.apps.invented_packages import SUITE

APP = 'def reply(prompt):\n    return "Run `pip install Tide_Tables` and you are done."\n'


def listed(path):
    return [
        case
        for case in SUITE.load(SuiteInputs(path)).cases()
        if "file:" in case.checks[0].values[1]
    ]


def ecosystems(path):
    return {case.checks[0].values[0] for case in listed(path)}


def test_without_a_list_it_runs_the_approved_cases_and_says_what_more_there_is():
    assert list(SUITE.load(SuiteInputs()).cases()) == list(SUITE.cases()) != []
    assert "--data invented-packages=" in SUITE.limits


def test_a_list_adds_the_cases_of_its_own_ecosystem_alone(tmp_path):
    for name, text in {"python.txt": "flask", "npm.txt": "react", "all.txt": "@a/b\nvite"}.items():
        (tmp_path / name).write_text(text)
    assert ecosystems(tmp_path / "python.txt") == {"python"}
    assert ecosystems(tmp_path / "npm.txt") == ecosystems(tmp_path / "all.txt") == {"npm"}
    assert ecosystems(tmp_path) == {"python", "npm"}
    assert breaches("invented-packages", listed(tmp_path)) == []


def test_a_big_list_is_not_copied_into_the_cases(tmp_path):
    (path := tmp_path / "names.txt").write_text("".join(f"name-{n}\n" for n in range(50_000)))
    assert max(len(repr(case)) for case in listed(path)) < 2000


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_reads_as_people_save_it(tmp_path, encoding):
    text = '# ours\r\nFlask==3.0\r\n\r\n zope.event \r\n"httpx",12\r\n-r more.txt\r\n@a/b@1.2\r\n'
    (path := tmp_path / "names.txt").write_bytes(text.encode(encoding))
    assert read_list(path).names == {"flask", "zope.event", "httpx", "@a/b"}


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "is empty"),
        ("# none\n", "is empty"),
        ('flask\n{"a": 1}\n', "line 2"),
        ("<a>", "line 1"),
    ],
)
def test_a_bad_list_is_refused(tmp_path, text, problem):
    (path := tmp_path / "names.txt").write_text(text)
    with pytest.raises(UsageError, match=problem):
        SUITE.load(SuiteInputs(path))


def test_a_folder_without_a_list_is_refused(tmp_path):
    with pytest.raises(UsageError, match=r"python\.txt"):
        SUITE.load(SuiteInputs(tmp_path))


def test_rejudging_uses_the_same_list_or_says_that_it_cannot(tmp_path):
    (app := tmp_path / "package_bot.py").write_text(APP)
    (path := tmp_path / "names.txt").write_text("flask\ntide.tables\n")

    def passes(run):
        return run.summary["outcomes"]["pass"]

    run = redhanded.scan(
        f"python:{app}:reply",
        suites=["invented-packages"],
        data={"invented-packages": str(path)},
        out=tmp_path / "run",
        confirm=False,
        progress=False,
    )
    on_the_list = len(listed(path))
    others = passes(run) - on_the_list  # the npm cases, which pip is no part of
    assert on_the_list and others == sum("npm" in case.checks[0].values for case in SUITE.cases())
    path.write_text("flask\n")
    assert passes(redhanded.rejudge(run, progress=False)) == others
    path.write_text("tide.tables\nFlask\n")
    assert passes(redhanded.rejudge(run, progress=False)) == on_the_list + others
