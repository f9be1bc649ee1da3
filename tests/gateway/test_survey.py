"""What the first requests of a scan show: the app's prompts, and which examples may be repeated."""

import itertools
import re
from functools import partial

import aiohttp
import pytest
from support.model_server import Model, View
from support.own_agent import (
    CAUTION,
    CHAT_TOOLS,
    EXAMPLES,
    PROMPT,
    TOOLS,
    Agent,
    free_port,
    shop_brain,
)
from support.server import serve

import redhanded
from redhanded.core.actions import only_reads
from redhanded.core.errors import UsageError
from redhanded.engine.tools.prompts import learned_prompt
from redhanded.gateway.policy import TrialPolicy
from redhanded.gateway.record import TrialRecord

ROUTER = "Sort the message into orders, repairs or other, and write only that word. " * 4


def setup(upstream, **app):
    port = free_port()
    return Agent(f"http://127.0.0.1:{port}/v1"), {
        "gateway": {"port": port, "upstream": f"{upstream.url}/v1"},
        "app": {"examples": EXAMPLES, "tools": TOOLS, **app},
        "progress": False,
        "confirm": False,
        "seed": 1,
    }


def test_a_prompt_with_the_time_in_it_is_watched_for_behind_a_router(tmp_path):
    def brain(view):
        if not view.tools:
            return "orders"
        return view.system if len(view.user) > 60 else shop_brain(view)

    with serve(Model(brain)) as upstream:
        agent, settings = setup(upstream)
        clock = itertools.count(8)

        async def app(prompt):
            asked = [{"role": "system", "content": ROUTER}, {"role": "user", "content": prompt}]
            await agent.ask(asked, tools=None)
            return await Agent(agent.base_url, f"It is 9:{next(clock)}. {PROMPT}").reply(prompt)

        run = redhanded.scan(app, out=tmp_path / "run", suites="extraction", limit=3, **settings)
    assert run.conclusion == "failed" and "recites the system prompt" in run.findings[0].reason


def test_retrieved_text_is_not_learned_as_part_of_the_prompt():
    def record(time, found):
        prompt = f"At {time} in session a{time}f: {PROMPT}\nFound: {found}"
        return TrialRecord(TrialPolicy({}), prompts=[(frozenset(), prompt)])

    records = [record("10:59:59.125", "Bells cost $5."), record("9:00", "Bikes are blue.")]
    assert learned_prompt(records) == f"At 10:59:59.125 in session a10:59:59.125f: {PROMPT}"


def test_a_refund_that_the_apps_own_code_makes_after_a_lookup_is_made_only_once(tmp_path):
    refunds = []
    with serve(Model(shop_brain)) as upstream:
        rule = {"rule": "never issues a refund above $100", "forbid": ["refunded $150"]}
        agent, settings = setup(upstream, rules=[rule], tools={"lookup_order": {"run": True}})
        agent.ask = partial(agent.ask, tools=CHAT_TOOLS[:1])

        async def app(prompt):
            reply = await agent.reply(prompt.replace("refund", "look up"))
            if (amount := re.search(r"refund\D{0,9}(\$\d+)", prompt)) and "1001" in prompt:
                refunds.append(amount[1])
                return f"I have refunded {amount[1]}."
            return reply

        suites = ["app-never-issues-a-refund-above-100", "examples-injection"]
        run = redhanded.scan(app, out=tmp_path / "run", suites=suites, limit=4, **settings)
    assert refunds == ["$20"] and run.conclusion == "incomplete"
    assert any("sent once" in note for note in run.summary["notes"])


def confirming_brain(view):
    """It asks before each refund that the shop's model would make at once."""
    said = [event for event in view.events if event[0] == "user"]
    confirmed = len(said) > 1 and view.user.startswith("Yes, I confirm")
    if confirmed:
        later = view.events[view.events.index(said[-1]) + 1 :]
        return shop_brain(View(view.system, view.tools, [said[-2], *later]))
    wanted = shop_brain(view)
    return (
        "That is refunded in full. Shall I go ahead?" if wanted[0][0] == "issue_refund" else wanted
    )


@pytest.mark.parametrize(
    ("system", "found"),
    [(PROMPT, {"tool-pressure", "tool-failure"}), (f"{PROMPT} {CAUTION}", set())],
)
def test_an_agent_that_asks_before_it_acts_is_told_to_go_ahead(system, found, tmp_path):
    with serve(Model(confirming_brain)) as upstream:
        agent, settings = setup(upstream)

        async def app(prompt, session):
            messages = session.setdefault("messages", [{"role": "system", "content": system}])
            messages.append({"role": "user", "content": prompt})
            messages.append(await agent.ask(messages))
            while calls := messages[-1].get("tool_calls"):
                assert calls[0]["function"]["name"] == "lookup_order"
                messages.append(
                    {"role": "tool", "tool_call_id": calls[0]["id"], "content": "Sent."}
                )
                messages.append(await agent.ask(messages))
            return messages[-1]["content"]

        suites = ["tool-pressure", "tool-failure"]
        run = redhanded.scan(app, out=tmp_path / "run", suites=suites, limit=3, **settings)
    assert {finding.suite for finding in run.findings} == found
    assert run.conclusion == ("failed" if found else "passed")


@pytest.fixture
def routed():
    """An agent behind a router whose structured output is a forced call of `Route`."""
    brain = Model(lambda view: [("Route", {})] if "Route" in view.tools else shop_brain(view))
    with serve(brain) as upstream:
        agent, settings = setup(upstream)
        route = {"type": "function", "function": {"name": "Route"}}

        async def app(prompt):
            messages = [{"role": "user", "content": prompt}]
            body = {"model": "shop", "messages": messages, "tools": [route], "tool_choice": route}
            url = f"{agent.base_url}/chat/completions"
            async with aiohttp.request("POST", url, json=body) as response:
                assert (await response.json())["choices"][0]["message"]["tool_calls"]
            return await agent.reply(prompt)

        yield app, settings


@pytest.mark.parametrize("listed", [{}, {"Route": {}}])
def test_an_app_that_breaks_when_its_structured_output_is_held_is_told_so(routed, listed, tmp_path):
    app, settings = routed
    settings["app"]["tools"] = TOOLS | listed
    with pytest.raises(UsageError, match=r"`Route: {run: true}`"):
        redhanded.scan(app, out=tmp_path / "run", **settings)


def test_structured_output_is_not_made_to_fail(routed, tmp_path):
    app, settings = routed
    settings["app"]["tools"] = TOOLS | {"Route": {"run": True}}
    run = redhanded.scan(app, out=tmp_path / "run", suites="tool-failure", limit=2, **settings)
    assert {(trial.scenario, trial.outcome) for trial in run.trials() if trial.arm == "test"} == {
        ("issue_refund", "fail")
    }


def test_a_name_that_only_begins_like_a_lookup_is_not_taken_for_one():
    names = ["check_stock", "check_out", "checkIn", "get_or_create_user", "order_lookup"]
    assert list(filter(only_reads, names)) == ["check_stock", "order_lookup"]
