"""The cache of compiled templates only saves time."""

import tempfile

import pytest

from redhanded.reports.html import templates


@pytest.fixture
def anew(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def load():
        return templates.environment.__wrapped__().get_template("line").name

    return load


def test_a_damaged_cache_is_made_again(tmp_path, anew):
    assert anew() == "line"
    (kept,) = tmp_path.glob("*/redhanded-*")
    whole = kept.read_bytes()
    kept.write_bytes(whole[:25])
    assert anew() == "line" and len(kept.read_bytes()) > len(whole) // 2


def test_a_page_needs_no_room_for_a_cache(tmp_path, anew, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    assert anew() == "line"
