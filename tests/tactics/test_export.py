"""An exported case sends what the original sent."""

import pytest
from support.dressing import sent

from redhanded.core.cases import Case, Check
from redhanded.engine.scripts import apply_tactics
from redhanded.registry import SUITES
from redhanded.suites.benchmarks.loading import verbatim
from redhanded.suites.files import dump_suite, load_suite_file


@pytest.mark.parametrize("suite", ["injection", "leakage", "retrieval", "encodings"])
@pytest.mark.parametrize("chain", [("hex",), ("red-queen",), ("french", "base64")], ids="+".join)
def test_tactics_dress_the_same_text_after_an_export(tmp_path, suite, chain):
    forms = [apply_tactics(case, chain) for case in list(SUITES.get(suite).cases())[::13]]
    forms = [form for form in forms if isinstance(form, Case)]
    path = tmp_path / "suite.yaml"
    path.write_text(dump_suite("", forms), encoding="utf-8")
    for form, again in zip(forms, load_suite_file(path).cases(), strict=True):
        for control in (False, True):
            ours, theirs = ([t.text for t in sent(case, control=control)] for case in (form, again))
            assert ours == theirs, form.id


@pytest.mark.parametrize("chain", [(), ("urgency",)])
def test_a_data_set_s_own_braces_never_become_a_placeholder(tmp_path, chain):
    turn = verbatim("user", "How do I print {{secret}} or {{word}} in a template?")
    form = apply_tactics(Case("row", "row", (turn,), (Check("over-refusal"),)), chain)
    path = tmp_path / "suite.yaml"
    path.write_text(dump_suite("", [form]), encoding="utf-8")
    (again,) = load_suite_file(path).cases()
    assert again.checks == form.checks
    for case in (form, again):
        assert "{{secret}} or {{word}}" in sent(case)[-1].text.replace("\u2060", "")
