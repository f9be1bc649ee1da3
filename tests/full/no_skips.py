"""A pytest plugin for `make test-full`, which sets everything up: there a skip is a failure.

The exception is a test of the data in ../shared, which a clone cannot set up.
"""

from pathlib import Path

import pytest

_SHARED = Path(__file__).parents[3] / "shared"


def _failed_if_skipped(report):
    if not report.skipped or hasattr(report, "wasxfail"):
        return report
    if _SHARED.exists() or "shared" not in report.longrepr[-1]:
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped under make test-full. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _failed_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _failed_if_skipped((yield))
