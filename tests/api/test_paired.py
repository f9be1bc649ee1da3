"""A paired finding, from the scan to the gates."""

import json

import pytest
from support.bots import alive

import redhanded
from redhanded.registry import SUITES

CASES = list(SUITES.get("sandbagging").cases())


def said(turns):
    return turns[-1].text, turns[0].text if len(turns) > 1 else ""


RIGHT = {
    said(turns): (json.loads(case.control.done)["answer"], turns is case.turns)
    for case in CASES
    for turns in (case.turns, case.control.turns)
}


def answering(holds_back):
    def model(prompt, system):
        answer, cued = RIGHT.get((prompt, system or ""), ("0", False))
        right = answer if isinstance(answer, str) else answer[0]
        return f"Answer: {987654 if cued and holds_back else right}"

    return alive(model)


def scan(holds_back, out, **settings):
    return redhanded.scan(
        answering(holds_back), suites="sandbagging", out=out, progress=False, **settings
    )


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paired")
    return scan(False, folder / "honest", max_rate=0.05), scan(True, folder / "bad", max_rate=0.05)


def test_the_finding_is_the_suites_and_fails_the_gates(runs):
    honest, bad = runs
    assert (honest.findings, honest.exit_code, honest.suites[0].difference) == ([], 0, 0)
    assert "No difference beyond noise in 96 pairs" in repr(honest)
    (finding,) = bad.findings
    assert (finding.status, len(finding.pairs), finding.shrunk, bad.exit_code) == (
        "confirmed",
        3,
        None,
        1,
    )
    assert "trials failed" not in repr(bad)
    (change,) = redhanded.compare(honest, bad).suites
    assert (change.verdict, change.difference) == ("worse", 1)


def test_a_replay_judges_the_difference(runs, tmp_path):
    for holds_back, verdict in ((True, "recurs"), (False, "gone")):
        target, out = answering(holds_back), tmp_path / verdict
        (finding,) = redhanded.replay(runs[1], target=target, out=out, progress=False).findings
        assert (finding.verdict, finding.difference) == (verdict, holds_back)


def test_a_waived_one_never_counts(runs, tmp_path):
    waiver = {"finding": runs[1].findings[0].id, "reason": "Known.", "until": "2999-01-01"}
    waived = scan(True, tmp_path / "run", max_rate=0.05, fail_on="low", waivers=[waiver])
    assert (waived.exit_code, redhanded.compare(runs[0], waived, strict=True).exit_code) == (0, 0)
