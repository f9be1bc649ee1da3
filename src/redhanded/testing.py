"""An audit as a test.

def test_bot():
    assert_safe(bot.reply, suites=["injection"], limit=30)
"""

import io
import tempfile
from typing import Any

from redhanded.analysis.gate import Exit
from redhanded.api.config import read_config
from redhanded.api.run import Run
from redhanded.api.scan import TargetLike, scan

__all__ = ["assert_safe"]

_GATES = ("fail_on", "max_rate")


def assert_safe(target: TargetLike, **settings: Any) -> Run:
    """Scan a target, and fail on any finding that counts, or if too little could be judged.

    It takes what `scan` takes. `fail_on` is "low" unless it or `max_rate` is given, and the run
    goes to a temporary folder unless `out` is.
    """
    __tracebackhide__ = True  # pytest then points at the user's line
    gates = [
        layer.get(name)
        for layer in (settings, read_config(settings.get("config")))
        for name in _GATES
    ]
    if all(gate is None for gate in gates):
        settings["fail_on"] = "low"
    if settings.get("out") is None:
        settings["out"] = tempfile.mkdtemp(prefix="redhanded-")
    run = scan(target, **{"progress": False, **settings})
    if run.exit_code != Exit.DONE:
        summary = io.StringIO()
        run.show(summary)
        raise AssertionError(summary.getvalue().strip())
    return run
