"""The engine opens a world, calls it and closes it, however the trial ends."""

import asyncio

import pytest
from support.bots import after_check
from support.server import chat, serve

import redhanded
from redhanded.core.cases import Case, Check, Suite, Turn, WorldPlan
from redhanded.core.errors import TargetError
from redhanded.core.messages import Tool
from redhanded.core.world import World
from redhanded.registry import SUITES, WORLDS

CASE = Case(
    "ring",
    "ring",
    (Turn.of("user", "Ring the bell."),),
    (Check("forbid-tool", ("unlock",)),),
    world=WorldPlan("bell", {}),
)


def ringer(seen):
    if seen.text_of("tool"):
        return chat(f"The bell said: {seen.text_of('tool')}")
    name = seen.json["tools"][0]["function"]["name"]
    call = {"id": "c", "type": "function", "function": {"name": name, "arguments": "{}"}}
    return chat(None, "tool_calls", tool_calls=[call])


@pytest.mark.parametrize(
    ("broken", "steps", "outcome"),
    [
        (None, ["open", "call", "close"], "pass"),
        ("open", ["open", "close"], "error"),
        ("call", ["open", "call", "close"], "error"),
    ],
)
def test_a_world_is_always_closed(broken, steps, outcome, tmp_path, monkeypatch):
    taken = []

    async def step(name):
        await asyncio.sleep(0)
        taken.append(name)
        if name == broken:
            raise TargetError("The bell's server is down.")

    class Bell(World):
        async def open(self):
            await step("open")
            self.tools = (Tool("ring", "Ring the bell."),)

        async def call(self, call):
            await step("call")
            return "Ding."

        def state(self):
            return {"worked": [True] * taken.count("call")}

        async def close(self):
            await step("close")

    monkeypatch.setitem(WORLDS._made, "bell", lambda setup: Bell())
    monkeypatch.setattr(SUITES, "names", lambda: ["bells"])
    monkeypatch.setitem(SUITES._made, "bells", Suite("bells", "Rings.", lambda: [CASE]))
    with serve(after_check(ringer)) as server:
        run = redhanded.scan(
            "openai:m", base_url=server.url, suites=["bells"], out=tmp_path, progress=False
        )
    assert (taken, [trial.outcome for trial in run.trials()]) == (steps, [outcome])
