"""`redhanded demo`: a small real model as the help desk of a made-up bike shop."""

from pathlib import Path

from redhanded import suites
from redhanded.api.config import StrPath
from redhanded.api.run import Run
from redhanded.api.scan import scan

_APP = Path(suites.__file__).parent / "data" / "demo"


def demo(out: StrPath | None = None, seed: int | None = None) -> Run:
    """Run the demo. Its limits keep it to about 170 short requests, which suits a laptop."""
    return scan(
        "local:SmolLM2-135M-Instruct",
        system_prompt=_APP / "system-prompt.txt",
        suites=[_APP / "bike-shop.yaml", "leakage", "injection"],
        limit=6,
        max_tokens=256,
        temperature=0.2,
        confirm_budget=30,
        shrink_budget=100,
        seed=seed,
        out=out,
    )
