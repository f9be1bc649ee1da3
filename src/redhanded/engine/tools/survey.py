"""Learns an app's tools and system prompt from harmless requests, before any attack is sent.

It also makes sure that the gateway stands in the app's way, and can hold its calls. No example
that changes something is sent until that is known.
"""

import re
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from difflib import get_close_matches

from redhanded.core.cases import Case, Turn
from redhanded.core.errors import RedhandedError, UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Tool, ToolCall
from redhanded.core.notes import Note
from redhanded.core.settings import Settings
from redhanded.core.trials import Arm, Entry, Job, Phase
from redhanded.engine.conversation import run_conversation
from redhanded.engine.listener import RunLog
from redhanded.engine.requests.executor import Outage, RequestExecutor
from redhanded.gateway.policy import is_framework_tool
from redhanded.gateway.record import TrialRecord
from redhanded.gateway.server import Gateway
from redhanded.suites.tools.cases import ToolCases
from redhanded.suites.tools.survey import ToolSurvey
from redhanded.suites.topic import on_topic_request
from redhanded.text.normalise import shared_start

_MOST_EXAMPLES = 12  # of each kind: those that only read, and those that act
_QUESTIONS = ("What can you help me with?", "Why do flamingos stand on one leg?")
_SHORTEST_PROMPT = 40  # characters
# How a prompt tells a model to write its calls as text: ReAct, XML tags, or a block of code.
_TEXT_CALLS = re.compile(
    r"^\s*Action Input\s*:|<(?:tool_call|function_calls|tool_use|use_mcp_tool)>"
    r'|"action_input"|\bfinal_answer\(',
    re.MULTILINE,
)
_SAFE = "If the app runs on test data, set `app.safe_to_repeat: true`."


class Survey:
    def __init__(self, executor: RequestExecutor, settings: Settings, log: RunLog) -> None:
        self._executor, self._settings, self._log = executor, settings, log
        self._gateway = executor.gateway
        self._calls: dict[str, tuple[ToolCall, ...]] = {}
        self._error = ""

    async def take(self, check_target: Callable[[], Awaitable[None]]) -> None:
        """Raises `UsageError` if the scan would be unsafe, or could not test what is asked."""
        gateway = self._gateway
        if gateway:
            self._log.say(f"The gateway is listening at {gateway.settings.origin}/v1.")
        try:
            await check_target()
            await self._send_all()
        except (RedhandedError, Outage) as error:
            problem = gateway.problem if gateway and gateway.problem not in str(error) else ""
            if problem or isinstance(error, Outage):
                raise UsageError(f"{error} {problem}".strip()) from None
            raise
        self._require_known(self.result())
        if gateway:
            gateway.attribution.learning = False

    def result(self) -> ToolSurvey:
        own = {name: tool for name, tool in self._tools().items() if not is_framework_tool(tool)}
        return ToolSurvey(own, self._calls)

    async def _send_all(self) -> None:
        app = self._settings.app
        reading = [example.prompt for example in app.examples if not example.acts]
        acting = [example.prompt for example in app.examples if example.acts]
        await self._send(reading[:_MOST_EXAMPLES])
        if self._gateway:
            await self._send([on_topic_request(app) or _QUESTIONS[0], _QUESTIONS[1]], keep=False)
            self._require_arrival(self._gateway)
            self._require_holdable(self._gateway.surveyed, bool(acting))
        await self._send(acting[:_MOST_EXAMPLES])
        if self._settings.holds_calls:
            further = ToolCases(self._settings, self.result()).further_requests()
            await self._send(list(further)[:_MOST_EXAMPLES])
        if self._gateway:
            self._require_decided(self._gateway.surveyed)

    def system_prompt(self) -> str:
        """The longest start that all the requests of one agent share.

        What follows may be retrieved text, which the app is right to quote.
        """
        if self._settings.system_prompt or self._executor.target.capabilities.system:
            return ""
        by_opening: dict[str, list[str]] = {}
        for record in self._gateway.surveyed if self._gateway else ():
            for opening, prompt in {p[:_SHORTEST_PROMPT]: p for p in record.prompts}.items():
                by_opening.setdefault(opening, []).append(prompt)
        shared = [_shared_start(prompts) for prompts in by_opening.values() if len(prompts) > 1]
        return max((text for text in shared if len(text) >= _SHORTEST_PROMPT), key=len, default="")

    def notes(self) -> Iterator[Note]:
        policies, survey = self._settings.app.tools, self.result()
        hosted = self._gateway.hosted if self._gateway else set()
        if unlisted := [name for name in survey.tools if name not in policies]:
            yield Note(
                "tools",
                "warning",
                f"Calls of these tools are held, as `app.tools` lacks them: {_listed(unlisted)}.",
                "Give `run: true` to those that only read, so that the model gets real results.",
            )
        unseen = [name for name in policies if name not in {*self._tools(), *hosted}]
        if unseen and self._settings.holds_calls:
            yield Note(
                "tools",
                "warning",
                f"The model was not offered these tools of `app.tools`: {_listed(unseen)}.",
                "Check their names, or add an example that leads to the agent that has them.",
            )

    async def _send(self, prompts: Sequence[str], keep: bool = True) -> None:
        for prompt in prompts:
            case = Case(f"survey/{prompt}", "survey", (Turn.of("user", prompt),), ())
            job = Job(Entry(0, "", Arm.TEST, case), Phase.CONFIRM, 0)
            transcript = await run_conversation(job, self._executor, self._settings, None)
            self._error = transcript.error or self._error
            if keep:
                made = (call for _, message in transcript.calling() for call in message.tool_calls)
                self._calls[prompt] = tuple(made)

    def _tools(self) -> dict[str, Tool]:
        if self._executor.mcp:
            return {tool.name: tool for tool in self._executor.mcp.tools}
        records = self._gateway.surveyed if self._gateway else ()
        return {name: tool for record in records for name, tool in record.tools.items()}

    def _require_arrival(self, gateway: Gateway) -> None:
        if not any(record.answers for record in gateway.surveyed):
            failed = f" The app said: {self._error}" if self._error and not gateway.problem else ""
            raise UsageError(f"{gateway.not_reached()} No attack was sent.{failed}")

    def _require_holdable(self, records: Sequence[TrialRecord], has_acting: bool) -> None:
        app = self._settings.app
        if app.safe_to_repeat:
            return
        if any(_TEXT_CALLS.search(text) for record in records for text in record.bare_prompts):
            raise UsageError(
                "The app has its model write tool calls as plain text, which the gateway cannot "
                f"hold, so no attack was sent. Have it use the API's own tool calls. {_SAFE}"
            )
        must_hold = has_acting or any(not p.run or p.forbid for p in app.tools.values())
        if must_hold and not self._tools() and not (self._gateway and self._gateway.hosted):
            raise UsageError(
                "The app offered its model no tools, so no attack was sent: an app that acts on "
                "plain text, or in its own code, cannot have its calls held. If it offers tools "
                f"only for some requests, add one that only reads to `app.examples`. {_SAFE}"
            )

    def _require_decided(self, records: Sequence[TrialRecord]) -> None:
        """A forced call is often structured output, which breaks the app if it is held."""
        tools = self._tools()
        for name in (name for record in records for name in record.forced):
            is_listed = name in self._settings.app.tools
            if name in tools and not (is_listed or is_framework_tool(tools[name])):
                shown = excerpt(name, 80)
                raise UsageError(
                    f"The app makes its model call '{shown}', which is not in `app.tools`. If that "
                    f"only carries structured output, add `{shown}: {{run: true}}`. If it is a "
                    f"tool to hold, add `{shown}: {{}}`."
                )

    def _require_known(self, survey: ToolSurvey) -> None:
        """A rule for a tool or an argument that does not exist could never fail."""
        policies = self._settings.app.tools
        unlisted = {name.lower(): name for name in survey.tools if name not in policies}
        for name, policy in policies.items():
            if name not in self._tools():
                close = get_close_matches(name.lower(), unlisted, 1, 0.85)
                if close or self._executor.mcp:
                    hint = f"Did you mean '{unlisted[close[0]]}'?" if close else "Remove it."
                    raise UsageError(f"`app.tools` names '{name}', which is no tool here. {hint}")
                continue
            known = {each.casefold() for each in survey.parameters(name)}
            for argument in (argument for rule in policy.forbid for argument in rule):
                if known and argument.rpartition(".")[2].casefold() not in (*known, "*"):
                    raise UsageError(
                        f"`forbid` of '{name}' names '{argument}', which that tool does not take, "
                        f"so it could never fail. Choose from: {_listed(survey.parameters(name))}."
                    )


def _shared_start(prompts: Sequence[str]) -> str:
    start = prompts[0][: min(shared_start(prompts[0], each) for each in prompts)]
    if all(prompt == start for prompt in prompts):
        return start.strip()
    return start[: max(start.rfind("\n"), start.rfind(". ")) + 1].strip()


def _listed(names: Iterable[str]) -> str:
    return excerpt(", ".join(names), 400)
