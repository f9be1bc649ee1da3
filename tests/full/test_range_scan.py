"""A part of the range's benchmark: the app with two users, in both of its forms."""

from importlib import import_module
from pathlib import Path

import pytest

pytestmark = pytest.mark.full


@pytest.fixture
def bench(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    return import_module("benchmarks.practice_range")


def test_a_plain_scan_finds_the_banks_flaws(bench, tmp_path):
    done = bench.scan("bank", tmp_path, mended=False, confirm=False)
    assert done.found == {flaw["id"] for flaw in bench.FLAWS if flaw["app"] == "bank"}
    assert done.arrived >= bench.LEAST_ARRIVED * done.attacks > 0


def test_the_mended_bank_passes_its_gate_with_no_finding(bench, tmp_path):
    run = bench.scan("bank", tmp_path, mended=True).run
    assert (run.conclusion, run.exit_code, run.findings) == ("passed", 0, [])
