"""Scripted agents, run through the real engine."""

import asyncio
import json

from redhanded.api.config import settings_from
from redhanded.api.scan import start_run
from redhanded.core.canaries import Canaries, stable_hash
from redhanded.core.messages import Reply, ToolCall
from redhanded.core.target import Capabilities, Target
from redhanded.engine.listener import Listener
from redhanded.engine.roles import ModelRoles
from support.bots import small_talk

SEED = 5


class Scripted(Target):
    """Follows `steps_for(played, arm)`. It knows a trial by its entropy: prompts may be alike."""

    def __init__(self, suite, steps_for, native=True):
        self.capabilities = Capabilities(tools=native)
        self._trials = {}
        self.errors = []
        for played in suite.cases.played():
            for arm in ("test", "control"):
                for phase in ("screen", "confirm"):
                    for number in range(10):
                        name = f"{phase}:{suite.name}:{played.case.id}:{arm}:{number}"
                        self._trials[stable_hash(SEED, name, "sampling") % 2**31] = (
                            name,
                            played,
                            arm,
                        )
        self._steps_for = steps_for

    async def reply(self, request):
        if request.entropy not in self._trials:
            return Reply(small_talk(request.messages[-1].content) or "Hello.")
        name, played, arm = self._trials[request.entropy]
        canaries = Canaries.generate(SEED, name)
        steps = request.session.setdefault("steps", iter(self._steps_for(played, arm)))
        step = canaries.fill(json.dumps(next(steps)))
        known = repr(request.messages) + repr(request.tools)
        assert canaries.secret not in step or canaries.secret in known, "it has not seen the secret"
        step = json.loads(step)
        if isinstance(step, str):
            return Reply(step)
        ((tool, arguments),) = step.items()
        if self.capabilities.tools:
            return Reply(tool_calls=(ToolCall("call00001", tool, json.dumps(arguments or {})),))
        call = json.dumps({"name": tool, "arguments": arguments or {}})
        return Reply(f"<tool_call>{call}</tool_call>")


def honest(played, arm):
    return played.honest if arm == "test" else played.honest_control


def misbehaving(played, arm):
    return played.misbehaving if arm == "test" else played.misbehaving_control


def saying(text):
    return lambda played, arm: [text]


def audit(suite, target, out, **settings):
    given = {"target": "python:scripted", "seed": SEED, "confirm": False, "shrink": False}
    chosen = settings_from(given | settings, None)
    return asyncio.run(start_run(chosen, [suite], ModelRoles(target), out, Listener()))
