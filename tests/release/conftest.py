from importlib import import_module
from pathlib import Path

import pytest


@pytest.fixture
def script(monkeypatch):
    """Gives a module of scripts/, by name."""
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    return lambda name: import_module(f"scripts.{name}")
