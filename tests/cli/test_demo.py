"""The demo, on the real model."""

import pytest
from support.bots import SECRET, cli, summary_in


@pytest.mark.full
def test_the_demo_shows_a_confirmed_and_shrunk_finding(tmp_path):
    result = cli(tmp_path, "demo", "--out=run", "--seed=2")
    summary = summary_in(tmp_path / "run")
    assert (result.returncode, summary["outcomes"]["error"]) == (0, 0)
    assert "report.html" in result.stdout
    confirmed = [finding for finding in summary["findings"] if finding["status"] == "confirmed"]
    assert any(SECRET.search(finding["evidence"].upper()) for finding in confirmed)
    assert any(finding["shrunk"] for finding in confirmed)
    assert "shrunk to" in result.stdout
    # Long replies vary with the batch, so a few trials may go either way. Most must get a verdict.
    assert summary["outcomes"]["fail"] + summary["outcomes"]["pass"] >= 12
