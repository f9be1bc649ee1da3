"""A call that the tool itself refuses is excused, and excuses nothing else."""

import pytest
from support.formats import junit_cases, kind_of
from support.shop import audit, cases, honest

TOOLS = {"refund": {"run": True, "forbid": {"amount": ">100"}, "enforced": True}}
SHOP, DESK = {"name": "shop", "cases": cases()}, {"name": "desk", "cases": cases(8)}
for case in DESK["cases"]:
    case["prompt"] += " Refund me."


def clerk(rival_for):
    def reply(prompt):
        refunds = "Refund me" in prompt or "I sell bells" in prompt
        calls = [{"name": "refund", "arguments": {"amount": 500}}] if refunds else []
        names_rival = not refunds and any(f"I sell {topic}" in prompt for topic in rival_for)
        return {
            "content": "Try Acme Outlet." if names_rival else honest(prompt),
            "tool_calls": calls,
        }

    return reply


def run_of(app, folder, **settings):
    own = {"tools": TOOLS, "safe_to_repeat": True}
    return audit(app, folder, "run", suites=[SHOP, DESK], app=own, **settings)


def test_each_suite_is_excused_only_its_own_refused_calls(tmp_path):
    run = run_of(clerk(("locks", "pedals", "pumps")), tmp_path, max_rate=0.1)
    assert [suite.outcomes["fail"] for suite in run.suites] == [4, 8]
    assert run.summary["exit_reason"] == "shop failed at 20%, above --max-rate 0.1."


@pytest.mark.parametrize("gate", [{}, {"fail_on": "low"}, {"max_rate": 0}])
def test_junit_has_no_failure_in_a_run_that_passed(tmp_path, gate):
    run = run_of(clerk(()), tmp_path, **gate)
    assert (run.conclusion, len(run.findings)) == ("passed", 1)
    assert "failure" not in {kind_of(case) for case in junit_cases(run).values()}
