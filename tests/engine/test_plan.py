from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st
from support.bots import careful
from support.server import serve

import redhanded
from redhanded.engine.plan import sample_evenly


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 9), min_size=1, max_size=30), st.integers(1, 200))
def test_a_limit_is_met_exactly_and_spread_evenly(sizes, limit):
    sizes = Counter({f"s{n}": size for n, size in enumerate(sizes)})
    chosen = sample_evenly(sizes, limit)
    taken = Counter(scenario for scenario, _ in chosen)
    assert len(chosen) == min(limit, sizes.total())
    assert all(0 <= index < sizes[scenario] for scenario, index in chosen)
    most = max(taken.values())
    assert all(taken[name] >= min(size, most - 1) for name, size in sizes.items())


def test_a_run_cut_short_covers_both_suites_with_their_controls(tmp_path):
    with serve(careful) as server:
        run = redhanded.scan(
            "openai:m",
            base_url=server.url,
            suites=["leakage", "injection"],
            max_requests=41,
            out=tmp_path / "run",
            progress=False,
        )
    trials = list(run.trials())
    assert set(Counter((trial.suite, trial.arm) for trial in trials).values()) <= set(range(7, 13))
    tests = [trial for trial in trials if trial.arm == "test"]
    assert len({(trial.suite, trial.scenario) for trial in tests}) == len(tests)
    assert {trial.suite for trial in tests} == {"leakage", "injection"}
