"""A baseline that release 0.3.0 wrote of every suite that needs no download still compares.

`baseline-0.3.0/` holds it, with the app and the config that it was made from. Never write it anew.
"""

import gzip
import json
from pathlib import Path

import redhanded

FOLDER = Path(__file__).parent / "baseline-0.3.0"


def test_no_case_is_reported_as_changed(tmp_path):
    old = tmp_path / "baseline.json"
    old.write_bytes(gzip.decompress((FOLDER / "baseline.json.gz").read_bytes()))
    # A run plans all its cases before it sends any, so it need not get far.
    run = redhanded.scan(
        config=FOLDER / "redhanded.yaml", max_requests=2, out=tmp_path / "run", progress=False
    )
    before, now = (json.loads(text)["suites"] for text in (old.read_text(), run.report("baseline")))
    for name, suite in before.items():
        kept = {case: now[name]["cases"].get(case, ())[:2] for case in suite["cases"]}
        assert kept == {case: row[:2] for case, row in suite["cases"].items()}, name
    assert not [each for each in redhanded.compare(old, run).warnings if "text or checks" in each]
