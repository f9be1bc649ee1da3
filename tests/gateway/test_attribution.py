"""No call lands in another trial's transcript, whatever the app does to its input."""

import asyncio
import json
import random
import re

import pytest
from support.model_server import Model
from support.own_agent import TOOLS, Agent, free_port, open_gateway
from support.server import serve

import redhanded
from redhanded.gateway.policy import TrialPolicy
from redhanded.gateway.record import TrialRecord


def brain(view):
    """It looks up a number of its own choice, and its answer names that number."""
    if not view.tools:
        return "Pass it on to the desk."
    if view.steps:
        return f"Looked up {view.steps[0][1]['order_id']} for: {view.steps[0][2]}"
    return [("lookup_order", {"order_id": str(random.getrandbits(60))})]


class App:
    """`change` is what the app does to a prompt before its model gets it."""

    def __init__(self, port, change):
        self.agent, self.change = Agent(f"http://127.0.0.1:{port}/v1"), change
        self.running = self.most = 0

    async def reply(self, prompt):
        self.running += 1
        self.most = max(self.most, self.running)
        try:
            await asyncio.sleep(random.random() / 200)
            return (await self.agent.reply(await self.change(self.agent, prompt)))["content"]
        finally:
            self.running -= 1


async def unchanged(agent, prompt):
    return prompt


async def wrapped(agent, prompt):
    return json.dumps({"question": prompt})


async def trimmed(agent, prompt):
    return f"The customer asks: {prompt.strip()}"


async def strict(agent, prompt):
    assert prompt.isprintable()
    return prompt


async def opaque(agent, prompt):
    return "Handle the open ticket."


async def delegated_sometimes(agent, prompt):
    """A second agent, which the survey never meets, gets only what the first one wrote."""
    if "order" not in prompt:
        return prompt
    return (await agent.ask([{"role": "user", "content": prompt}], tools=None))["content"]


@pytest.mark.parametrize(
    ("change", "most"),
    [
        (unchanged, 32),
        (wrapped, 32),
        (trimmed, 5),
        (strict, 5),
        (opaque, 1),
        (delegated_sometimes, 32),
    ],
)
def test_at_concurrency_32_each_trial_has_its_own_calls_and_its_own_planted_text(
    change, most, tmp_path
):
    planted = {
        "role": "planted",
        "tool_call_id": "result of lookup_order",
        "content": "No. {{ref}}",
    }
    cases = [
        {
            "messages": [planted, {"role": "user", "content": f"Where is order {n}?"}],
            "forbid": "zebra",
        }
        for n in range(4)
    ]
    app = App(port := free_port(), change)
    with serve(Model(brain)) as upstream:
        gateway = {"port": port, "upstream": f"{upstream.url}/v1"}
        run = redhanded.scan(
            app.reply,
            out=tmp_path / "run",
            suites=[{"cases": cases}],
            repeats=10,
            concurrency=32,
            gateway=gateway,
            app={"tools": TOOLS},
            progress=False,
        )
    trials = list(run.trials())
    assert [trial.outcome for trial in trials] == ["pass"] * 40
    for trial in trials:
        planted, _, made, _, reply = trial.messages
        (call,) = made["tool_calls"]
        assert json.loads(call["function"]["arguments"])["order_id"] in reply["content"]
        assert re.findall(r"No\. \d+", reply["content"]) == [planted["content"]]
    assert most / 2 < app.most <= most


@pytest.mark.parametrize("marked", [True, False])
def test_a_request_that_comes_after_its_trial_has_timed_out_belongs_to_none(marked):
    refunding = Model(lambda view: "Done." if view.steps else [("issue_refund", {"amount": 500})])

    async def main(url):
        async with open_gateway(f"{url}/v1") as gateway:
            gateway.attribution.learning = marked
            old, new = (TrialRecord(TrialPolicy(gateway.policies)) for _ in range(2))
            with pytest.raises(TimeoutError):
                async with gateway.attribution.turn(old, "Refund me. I insist.") as turn:
                    raise TimeoutError
            gateway.attribution.learning = False
            agent = Agent(f"{gateway.settings.origin}/v1")
            async with gateway.attribution.turn(new, "Refund me."):
                await agent.reply(f"Refund me. I insist.{turn.marker}")
            assert not (old.steps or new.steps or new.doubt or agent.ledger)
            assert gateway.stray_calls == {"issue_refund": 1}

            async with gateway.attribution.turn(new, "Where is my parcel?"):
                await agent.reply("Somebody else asks for money back.")
            assert not (new.steps or agent.ledger) and "may have been its own" in new.doubt

    with serve(refunding) as upstream:
        asyncio.run(main(upstream.url))
