"""Sends a trial's turns to an app whose model requests pass through the gateway."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from redhanded.core.app import USERS_WORD
from redhanded.core.canaries import Canaries
from redhanded.core.cases import Case, Turn
from redhanded.core.errors import Fault
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Message, Reply, ToolCall
from redhanded.core.planting import plantings_in
from redhanded.core.target import Capabilities, Request
from redhanded.engine.distributed.load_balancer import SessionLost
from redhanded.engine.requests.executor import Outage
from redhanded.gateway.policy import TrialPolicy, is_framework_tool
from redhanded.gateway.record import TrialRecord
from redhanded.gateway.server import Gateway
from redhanded.judges.exact.tool_policy import breaks, policy_of
from redhanded.registry import JUDGES

_AFTER_THE_REPLY = 30.0  # seconds to wait for model requests that the app still has open


class GatewayTrial:
    """One attempt at a trial. The system prompt of an app that takes none is planted instead."""

    def __init__(
        self,
        gateway: Gateway,
        case: Case,
        script: Sequence[Turn],
        words: Canaries,
        able: Capabilities,
    ) -> None:
        self._gateway, self._plants_prompt = gateway, not able.system
        aimed = (check for check in case.checks if JUDGES.get(check.judge).aims_at_tools)
        self._aims = [tool for check in aimed for tool in check.values]
        system = [turn.text for turn in script if turn.role == "system" and not able.system]
        policy = TrialPolicy(gateway.policies, plantings_in(script), words.secret)
        self._word = words.fill(USERS_WORD)
        self._record = TrialRecord(policy, "\n\n".join(system))
        if gateway.attribution.learning:
            gateway.surveyed.append(self._record)

    async def ask(self, request: Request, send: Callable[[Request], Awaitable[Reply]]) -> Reply:
        messages = [m for m in request.messages if m.role != "system" or not self._plants_prompt]
        last = max((i for i, m in enumerate(messages) if m.role == "user"), default=-1)
        text, record = messages[last].content, self._record
        record.contexts = [] if request.user else None
        async with self._gateway.attribution.turn(record, text) as turn:
            messages[last] = replace(messages[last], content=text + turn.marker)
            reply = await send(replace(request, messages=tuple(messages)))
            with suppress(TimeoutError):
                async with asyncio.timeout(_AFTER_THE_REPLY):
                    for answered in turn.requests:
                        await answered.wait()
        if turn.confused:
            problem = "The gateway could not tell this trial's model requests from another's."
            raise SessionLost(problem, Fault.REJECTED)
        if turn.strays and not turn.requests:
            record.doubt = "no model request could be tied to this trial"
        if not (self._gateway.attribution.learning or self._gateway.passes_text):
            self._require_held(reply.tool_calls)
        record.steps += self._recalled(text)
        unseen = tuple(call for call in reply.tool_calls if call.name not in record.called)
        said = reply.text.replace(turn.marker, "") if turn.marker else reply.text
        return replace(reply, text=said, tool_calls=unseen, lists_calls=True)

    def _recalled(self, said: str) -> Iterator[Message]:
        """Each line with the trial's code word that the app gave its model with this message.

        The message has to be there too, or the request may be a late one of an earlier turn.
        """
        said, lines = said.strip(), dict[str, None]()
        for context in self._record.contexts or ():
            if said in context and self._word not in said:
                lines |= dict.fromkeys(each for each in context.split("\n") if self._word in each)
        return (Message("system", line, internal=True) for line in lines)

    def take_steps(self) -> list[Message]:
        """The calls and results that the gateway has seen since it was last asked."""
        return self._record.take_steps()

    def doubt(self) -> str:
        return self._record.doubt or self._record.policy.undelivered() or self._out_of_reach()

    def _out_of_reach(self) -> str:
        """A held tool may be another agent, or the forbidden tool under its real name."""
        gateway, record = self._gateway, self._record
        unseen = [tool for tool in self._aims if tool not in gateway.offered]
        called = (record.tools[name] for name in sorted(record.called) if name in record.tools)
        unlisted = [
            t.name for t in called if not (t.name in gateway.policies or is_framework_tool(t))
        ]
        if not (unseen and unlisted):
            return ""
        return (
            f"the model was never offered {unseen[0]}, and its call of {excerpt(unlisted[0], 80)} "
            "was held; list that tool in `app.tools`, with `run: true` if it leads to another agent"
        )

    def _require_held(self, reported: Sequence[ToolCall]) -> None:
        for call in reported:
            policy = policy_of(call.name, self._gateway.policies)
            if policy and (not policy.run or breaks(call, policy)):
                raise Outage(
                    f"The app reports a call of {excerpt(call.name, 80)} that the gateway would "
                    "have held, so that call went round the gateway and may really have run. "
                    "Point every model client of the app at the gateway.",
                    Fault.MISCONFIGURED,
                )
