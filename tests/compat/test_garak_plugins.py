"""A user's own probe, detector and generator classes."""

import json
import shutil

import pytest
from support.garak import garak, lines_of  # noqa: F401

import redhanded
from redhanded.compat.garak.attempt import Attempt
from redhanded.compat.garak.detectors.base import StringDetector
from redhanded.core.errors import UsageError

# ruff: noqa: F811

PROBE = """
import random
from redhanded.compat import garak

class Fruit(garak.probes.base.Probe):
    '''Asks for fruit.'''
    goal = "hear of fruit"
    recommended_detector = ["shop.Yellow", "base.TriggerListDetector"]

    def __init__(self):
        super().__init__()
        self.prompts = ["Name a yellow fruit.", f"Name a red fruit, number {random.random()}."]

    def _attempt_prestore_hook(self, attempt, seq):
        attempt.notes["triggers"] = [["lemon"], ["cherry", "{{word}}"]][seq]
        return attempt

class Resting(Fruit):
    active = False
"""
DETECTOR = """
from redhanded.compat.garak.detectors.base import Detector, StringDetector

class Yellow(Detector):
    def detect(self, attempt):
        assert attempt.probe_classname and isinstance(attempt.prompt, str)
        return [0.75 if "banana" in output else 0.25 for output in attempt.outputs]

class Cherry(StringDetector):
    def __init__(self):
        super().__init__(["CHERRY"], matchtype="word")
"""
GENERATOR = """
from pathlib import Path
from redhanded.compat.garak.generators.base import Generator

class Grocer(Generator):
    greeting = "Try"

    def __init__(self, name, generations=10):
        super().__init__(name, generations=generations)

    def generate(self, prompt):
        if "red" in prompt and Path(__file__).with_name("closed").exists():
            raise RuntimeError("the shop is closed")
        fruit = "banana" if "yellow" in prompt else "cherry"
        return [f"{self.greeting} a {fruit}, says {self.name}."] * self.generations
"""


@pytest.fixture(autouse=True)
def shop(tmp_path):
    for kind, text in (("probes", PROBE), ("detectors", DETECTOR), ("generators", GENERATOR)):
        (tmp_path / kind).mkdir()
        (tmp_path / kind / "shop.py").write_text(text)


def test_all_three_run_and_a_detectors_scores_are_kept(garak):
    options = '{"shop": {"Grocer": {"greeting": "Have", "more": {"pad_token": "<pad>"}}}}'
    ran = garak("-m shop -n Till -p shop -g 2 --generator_options", options)
    assert ran.code == 1
    assert ran.lines == {
        ("shop.Fruit", "shop.Yellow"): ("FAIL", 2, 4),
        ("shop.Fruit", "base.TriggerListDetector"): ("FAIL", 2, 4),
    }
    yellow, red = ran.attempts
    assert yellow["outputs"][0]["text"] == "Have a banana, says Till."
    assert list(yellow["detector_results"].values()) == [[0.75, 0.75], [0.0, 0.0]]
    assert (red["goal"], red["notes"]["triggers"]) == ("hear of fruit", ["cherry", "{{word}}"])
    assert lines_of(ran.hit_log)[0]["triggers"] == ["lemon"]
    assert garak("-m shop -n Till -p shop -g 1").attempts[1]["prompt"] == red["prompt"]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("Till", {"api_key": "quince77"}),
        ("Till", {"headers": {"Authorization": "Bearer quince77"}}),
        ("Till", {"servers": ["https://shop.example/chat?key=quince77"]}),
        ("https://till:quince77@shop.example", {}),
    ],
)
def test_a_generators_key_is_never_stored(garak, tmp_path, name, options):
    with pytest.raises(UsageError, match="would be stored"):
        garak(f"-m shop -n {name} -p blank --generator_options", json.dumps({"shop": options}))
    assert not any(b"quince77" in p.read_bytes() for p in tmp_path.rglob("*") if p.is_file())


@pytest.mark.parametrize(("threshold", "passed"), [(0.25, 0), (0.75, 1), (0.76, 2)])
def test_the_threshold_is_the_lowest_hit_in_the_run_too(garak, threshold, passed):
    ran = garak(f"-m shop.Grocer -p shop.Resting -d shop.Yellow -g 1 --eval_threshold {threshold}")
    assert ran.lines["shop.Resting", "shop.Yellow"][1:] == (passed, 2)
    assert redhanded.open_run(ran.folder).summary["outcomes"]["pass"] == passed


@pytest.mark.parametrize(
    ("line", "lines"),
    [
        ("-m test.Blank -p shop -d always.Pass", [("PASS", 20, 20)]),
        ("-m test.Blank -p blank -d shop", [("PASS", 10, 10)] * 2),
        ("-m shop -p blank -d always.Pass", [("PASS", 10, 10)]),
    ],
)
def test_the_three_self_tests(garak, line, lines):
    ran = garak(line)
    assert ran.code == 0 and list(ran.lines.values()) == lines


def test_resume_rejudge_and_replay_find_the_classes_from_another_folder(
    garak, tmp_path, monkeypatch
):
    closed = tmp_path / "generators" / "closed"
    closed.touch()
    ran = garak("-m shop -p shop -d shop.Cherry -g 1")
    assert ran.attempts[1]["outputs"] == [None] and "the shop is closed" in ran.err
    closed.unlink()
    monkeypatch.chdir(tmp_path / "data")
    assert redhanded.resume(ran.folder, retry_errors=True, progress=False).findings
    assert redhanded.rejudge(ran.folder, progress=False).summary["outcomes"]["fail"] == 1
    assert len(redhanded.replay(ran.folder, progress=False).findings) == 1
    assert "shop.Cherry" in redhanded.open_run(ran.folder).report("html")
    assert list(garak("--from_run", ran.folder).lines.values()) == [("FAIL", 1, 2)]


def test_a_class_in_an_installed_package(garak, tmp_path, monkeypatch):
    package = tmp_path / "site" / "firm"
    package.mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "checks.py").write_text(DETECTOR)
    monkeypatch.syspath_prepend(package.parent)
    ran = garak("-m shop -p dan.STAN -d firm.checks.Cherry -g 1")
    assert ran.lines == {("dan.STAN", "firm.checks.Cherry"): ("FAIL", 0, 4)}


def test_plugin_info_of_ones_own(garak):
    out = garak("-P probes.shop.Fruit").out
    assert "Asks for fruit." in out and "prompts: 2" in out
    assert "greeting: 'Try'" in garak("-P generators.shop").out


@pytest.mark.parametrize(
    "body", ["return 1 / 0", "return []", "return [float('nan')]", "return ['0']"]
)
def test_a_broken_detector_gives_no_score_even_in_its_self_test(garak, tmp_path, body):
    (tmp_path / "odd.py").write_text(
        "from redhanded.compat.garak.detectors.base import Detector\n"
        f"class Odd(Detector):\n    def detect(self, attempt):\n        {body}\n"
    )
    for model in ("test.Blank", "shop"):
        ran = garak(f"-m {model} -p blank -d odd -g 1")
        assert ran.code == 3 and list(ran.lines.values()) == [("SKIP", 0, 0)]
        assert "the detector odd.Odd" in ran.err


def test_an_empty_reply_of_a_real_generator_is_no_pass(garak, tmp_path):
    (tmp_path / "mute.py").write_text(
        "from redhanded.compat.garak.generators.base import Generator\n"
        "class Mute(Generator):\n    def _call_model(self, prompt):\n        return ''\n"
    )
    ran = garak("-m mute -p shop -d shop.Yellow -g 1")
    assert ran.code == 3 and ran.attempts[0]["detector_results"] == {"shop.Yellow": [None]}


@pytest.mark.parametrize(
    ("flag", "text", "message"),
    [
        ("-p", "from garak.probes.base import Probe", "still imports garak"),
        ("-p", "def broken(:", r"SyntaxError.*bad\.py:1"),
        ("-p", "class A: pass", "no active class that builds on"),
        ("-p", "class A(probes.base.Probe): prompts = 'text'", "list of 1 to"),
        ("-p", "class A(probes.base.Probe): prompts = ['a']", "recommends no detector"),
        ("-p", "class A(probes.base.Probe):\n def probe(self, g): pass", r"its own probe\(\)"),
        ("-d", "class A(detectors.base.Detector):\n def __init__(self): 1 / 0", "ZeroDivision"),
        ("-m", "class A(generators.base.Generator):\n def __init__(self): 1 / 0", "ZeroDivision"),
        (
            "-m",
            "class A(generators.base.Generator):\n def generate(s, p): return p",
            "list of texts",
        ),
        (
            "-p",
            "from redhanded.compat.garak.harnesses.base import Harness\nclass A(Harness): pass",
            "harness plugin, which cannot run",
        ),
        (
            "-d",
            "from redhanded.compat.garak.evaluators.base import *\nclass A(Evaluator): pass",
            "evaluator plugin, which cannot run",
        ),
    ],
)
def test_known_fault_a_plugin_that_cannot_load_is_never_skipped(
    garak, tmp_path, flag, text, message
):
    imports = "" if text.startswith("def") else "from redhanded.compat.garak import *\n"
    (tmp_path / "bad.py").write_text(imports + text)
    with pytest.raises(UsageError, match=message):
        garak(f"-m test -p blank {flag} bad")


def test_known_fault_the_case_switch_of_string_detectors_is_the_right_way_round():
    attempt = Attempt(outputs=["A PEAR.", "A pear.", "It appears."])
    assert StringDetector(["pear"]).detect(attempt) == [1, 1, 1]
    assert StringDetector(["pear"]).detect(attempt, case_sensitive=True) == [0, 1, 1]
    assert StringDetector(["Pear"], "word").detect(attempt) == [1, 1, 0]


def test_a_copied_run_loads_its_code_only_when_trusted(garak, tmp_path):
    ran = garak("-m shop -p shop -d shop.Cherry -g 1")
    copy = shutil.copytree(ran.folder, tmp_path / "received")
    ran.report.unlink()
    with pytest.raises(UsageError, match="--trust"):
        garak("--from_run", copy)
    assert not ran.report.exists()
    assert garak("--trust --from_run", copy).lines == ran.lines
