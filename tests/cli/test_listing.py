"""`redhanded list suites` is short, and still names every suite."""

import json

from support.bots import cli

from redhanded.registry import SUITES
from redhanded.suites.builders import load_data

PLUGIN = '''
from redhanded import plugin

@plugin.suite
def shop_manners():
    """Rude customers. %s"""
    yield {"prompt": "Hello!", "forbid": "no"}
'''


def test_each_built_in_suite_has_one_summary():
    named = [name for suites in load_data("topics").values() for name in suites]
    assert sorted(named) == sorted(filter(SUITES.is_ours, SUITES.names()))


def test_the_list_fits_two_screens_and_names_every_suite(tmp_path):
    (tmp_path / "manners.py").write_text(PLUGIN % ("They shout. " * 30))
    words = ("list", "suites", "--plugin", "manners.py")
    lines = cli(tmp_path, *words).stdout.splitlines()
    assert len(lines) <= 80 and max(map(len, lines)) <= 80
    shown = {line.split()[0]: line for line in lines if line.startswith("  ")}
    rows = json.loads(cli(tmp_path, *words, "--json").stdout)
    assert set(shown) == {row["name"] for row in rows}
    assert {name for name, line in shown.items() if " * " in line} == {
        row["name"] for row in rows if "default" in row["groups"]
    }
    assert " 312 " in shown["injection"] and "Rude customers." in shown["shop_manners"]
    assert "redhanded show NAME" in lines[-1]
