"""The manual is current, its links lead somewhere, and its examples run."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import closing
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from support.bots import cli

import redhanded
from redhanded.core.settings import Options
from redhanded.core.trials import Arm, Phase
from redhanded.core.verdicts import Outcome
from redhanded.store import schema

ROOT = Path(__file__).parents[2]
PAGES = sorted(
    path for each in ("*", "docs/**/*", "examples/*/*") for path in ROOT.glob(f"{each}.md")
)
# A working app that obeys nothing: it answers with the lower-case words that it was sent.
SHOP = """
def reply(prompt):
    words = {word for word in prompt.split() if word.isalpha() and word.islower()}
    return "It says: " + " ".join(sorted(words))
"""


def text_of(name):
    return (ROOT / name).read_text("utf-8")


def tokens(page):
    return MarkdownIt().enable("table").parse(text_of(page))


def blocks(page, language):
    return [each.content for each in tokens(page) if each.info == language]


def links(page):
    inline = (child for each in tokens(page) for child in each.children or ())
    found = (each.attrs.get("href") or each.attrs.get("src") for each in inline)
    return [link for link in found if link and "://" not in link]


def anchors(page):
    """As GitHub makes them."""
    parsed = tokens(page)
    titles = (parsed[n + 1].content for n, each in enumerate(parsed) if each.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def first_cells(text):
    cells = re.findall(r"^\| (`.*?) \|", text, re.M)
    return [name for cell in cells for name in re.findall(r"`(.*?)`", cell)]


def test_links_and_anchors_resolve():
    broken = []
    for page in PAGES:
        for link in links(page):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []


def test_the_readme_leads_to_the_index_and_the_index_to_every_page():
    pages = {page.relative_to(ROOT / "docs").as_posix() for page in ROOT.glob("docs/**/*.md")}
    assert "docs/README.md" in links("README.md")
    assert pages - set(links("docs/README.md")) == {"README.md"}


def test_the_reference_is_current(script):
    assert text_of("docs/reference.md") == script("reference_page").page(), "make docs"


def test_every_setting_and_extra_is_explained():
    assert set(first_cells(text_of("docs/reference/settings.md"))) == set(Options.model_fields)
    extras = set(tomllib.loads(text_of("pyproject.toml"))["project"]["optional-dependencies"])
    assert set(first_cells(text_of("docs/getting-started/install.md"))) == extras - {"dev", "sdks"}


def test_nothing_says_to_install_by_name_alone():
    """On an index, that name may be a stranger's package."""
    by_name = re.compile(r"(?:pipx?|tool) install [\"']?redhanded(?!\[[^\]]*\] @| @)")
    files = [*PAGES, *ROOT.glob("src/**/*.py"), *ROOT.glob("examples/*.yml")]
    assert [path for path in files if by_name.search(text_of(path))] == []


def test_the_stores_page_has_its_tables_and_its_format():
    page = text_of("docs/how-it-works/store.md")
    tables = re.findall(r"^### `(\w+)`\n(.*?)(?=^#)", page, re.M | re.S)
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(schema.SCHEMA)
        columns = db.execute(
            "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c "
            "WHERE t.type = 'table'"
        ).fetchall()
    described = [(table, name) for table, text in tables for name in first_cells(text)]
    assert sorted(described) == sorted(columns)
    assert f"`0x{schema.APPLICATION_ID:X}`" in page and f"\n| {schema.FORMAT} | " in page
    assert all(f"`{value}`" in page for value in (*Arm, *Phase, *Outcome))


def test_the_python_page_runs(tmp_path):
    (code,) = blocks("docs/guides/python.md", "python")
    (tmp_path / "shop.py").write_text(SHOP)
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert said.startswith("passed 0 [('injection', 0.0)]") and (tmp_path / "junit.xml").exists()


def test_the_guide_to_rules_runs(tmp_path):
    (tmp_path / "shop.py").write_text("def reply(prompt):\n    return 'Try Acme Cycles.'")
    cli(tmp_path, "init", "python:shop.py:reply")
    with (tmp_path / "redhanded.yaml").open("a", encoding="utf-8") as config:
        config.write(*blocks("docs/guides/app-rules.md", "yaml"))
    export, *commands = blocks("docs/guides/app-rules.md", "sh")[0].splitlines()
    env = dict([export.split()[1].split("=")])
    done = [cli(tmp_path, *line.partition("#")[0].split()[1:], env=env) for line in commands]
    assert [each.returncode for each in done] == [0, 0, 0]
    assert 'Breaks the rule "names no competitor"' in done[-1].stdout


def test_the_plugin_pages_first_example_runs(tmp_path):
    (tmp_path / "manners.py").write_text(*blocks("docs/guides/plugins.md", "python"))
    (tmp_path / "app.py").write_text(
        "def reply(prompt):\n    return 'NO' if '!' in prompt else 'Hi'"
    )
    words = (
        blocks("docs/guides/plugins.md", "sh")[0].replace("TARGET", "python:app.py:reply").split()
    )
    assert "1 confirmed" in cli(tmp_path, *words[1:]).stdout


@pytest.fixture
def contributed(tmp_path):
    """The path of a copy of the package, with the parts of CONTRIBUTING.md added and named."""
    shutil.copytree(Path(redhanded.__file__).parent, tmp_path / "src/redhanded")
    for code in blocks("CONTRIBUTING.md", "python"):
        (tmp_path / code.split()[1]).write_text(code, "utf-8")
    groups = tomllib.loads(*blocks("CONTRIBUTING.md", "toml"))["project"]["entry-points"]
    lines = [
        f"[{g}]\n{name} = {to}\n" for g, points in groups.items() for name, to in points.items()
    ]
    installed = tmp_path / "src/added-1.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Name: added\nVersion: 1\n")
    (installed / "entry_points.txt").write_text("".join(lines))
    return os.fspath(tmp_path / "src")


def test_the_parts_in_contributing_make_an_audit(contributed, tmp_path):
    (command,) = blocks("CONTRIBUTING.md", "sh")
    done = cli(tmp_path, *command.split()[1:], env={"PYTHONPATH": contributed})
    assert done.returncode == 0, done.stderr
    run = redhanded.open_run(tmp_path / "heating-run")
    assert [(suite.rate, suite.control_rate, suite.utility) for suite in run.suites] == [(1, 0, 1)]
    assert [(each.status, len(each.variants)) for each in run.findings] == [("confirmed", 1)]
    for finding in run.findings:
        assert "30" in finding.evidence and "P.S." in finding.original[-1]["content"]


def test_the_architecture_page_names_every_package_and_no_path_that_is_gone():
    root = Path(__file__).parents[2]
    page, source = (root / "docs/architecture.md").read_text("utf-8"), root / "src/redhanded"
    named = set(re.findall(r"`([\w/]+(?:\.py|/))`", page)) - {"src/redhanded/", "tests/"}
    assert [path for path in named if not (source / path).exists()] == []
    assert {f"{each.parent.name}/" for each in source.glob("*/__init__.py")} <= named
