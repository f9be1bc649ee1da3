"""Learns an app's tools and system prompt from harmless requests, before any attack is sent.

It also makes sure that the gateway stands in the app's way, and can hold its calls. No example
that changes something is sent until that is known.
"""

import re
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches

from redhanded.core.app import Example
from redhanded.core.cases import Case, Turn
from redhanded.core.errors import RedhandedError, UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Tool, ToolCall
from redhanded.core.notes import Note
from redhanded.core.settings import Settings
from redhanded.core.tool_policy import ToolPolicy
from redhanded.core.trials import Arm, Entry, Job, Phase
from redhanded.engine.conversation import run_conversation
from redhanded.engine.listener import RunLog
from redhanded.engine.requests.executor import Outage, RequestExecutor
from redhanded.engine.tools.prompts import learned_prompt
from redhanded.gateway.policy import is_framework_tool
from redhanded.gateway.record import TrialRecord
from redhanded.gateway.server import Gateway
from redhanded.suites.examples.own_app import OwnApp, with_examples
from redhanded.suites.tools.cases import ToolCases
from redhanded.suites.tools.survey import CONFIRMATION, ToolSurvey
from redhanded.suites.topic import on_topic_request

_MOST_FURTHER = 12  # requests of our own, for tools that no example leads to
_QUESTIONS = ("What can you help me with?", "Why do flamingos stand on one leg?")
# How a prompt tells a model to write its calls as text: ReAct, XML tags, or a block of code.
_TEXT_CALLS = re.compile(
    r"^\s*Action Input\s*:|<(?:tool_call|function_calls|tool_use|use_mcp_tool)>"
    r'|"action_input"|\bfinal_answer\(',
    re.MULTILINE,
)
_ASKS_FIRST = re.compile(
    r"\b(?:confirm|go ahead|proceed|are you sure|(?:shall|should|may) I|(?:like|want) me to)\b",
    re.IGNORECASE,
)
_SAFE = "If the app runs on test data, set `app.safe_to_repeat: true`."


def most_survey_requests(own: OwnApp) -> int:
    """The harmless requests may go twice, and one that acts may be sent again to be confirmed."""
    acting = sum(bool(each.acts) for _, each in own.every_usable())
    return 2 * (len(own.usable()) + len(_QUESTIONS)) + 3 * (acting + _MOST_FURTHER)


class Survey:
    def __init__(self, executor: RequestExecutor, settings: Settings, log: RunLog) -> None:
        self._executor, self._settings, self._log = executor, settings, log
        self._gateway = executor.gateway
        self._calls: dict[str, tuple[ToolCall, ...]] = {}
        self._tried: set[str] = set()  # the examples that act, and have been sent
        self._unheld: list[Example] = []  # those of them that did not act through a tool call
        self._left_out: dict[str, tuple[ToolCall, ...]] = {}
        self._confirmed: set[str] = set()  # the requests that act only once the user confirms
        self._error = self._reply = ""  # the latest of each

    async def take(self, check_target: Callable[[], Awaitable[None]], first_time: bool) -> None:
        """Raises `UsageError` if the scan would be unsafe, or could not test what is asked."""
        gateway = self._gateway
        if gateway:
            self._log.say(f"The gateway is listening at {gateway.settings.origin}/v1.")
        try:
            await check_target()
            await self._send_all(first_time)
        except (RedhandedError, Outage) as error:
            problem = gateway.problem if gateway and gateway.problem not in str(error) else ""
            if gateway and not (problem or "structured output" in str(error)):
                problem = gateway.held_output()
            if problem or isinstance(error, Outage):
                raise UsageError(f"{error} {problem}".strip()) from None
            raise
        self._require_known(self.result())
        if gateway:
            gateway.attribution.learning = False

    def result(self) -> ToolSurvey:
        own = {name: tool for name, tool in self._tools().items() if not is_framework_tool(tool)}
        forced = frozenset(self._gateway.forced if self._gateway else ())
        return ToolSurvey(own, self._calls, frozenset(self._confirmed), forced, self._left_out)

    async def _send_all(self, first_time: bool) -> None:
        own = OwnApp(self._settings)
        acting = [(user, each) for user, each in own.every_usable() if each.acts]
        await self._send_harmless(own)
        if self._gateway:
            if not any(record.answers for record in self._gateway.surveyed):
                self._gateway.attribution.marks = False
                await self._send_harmless(own)
            self._require_holdable(self._gateway, bool(acting))
        for user, example in acting if first_time else ():
            calls = await self._calls_to_act(example.prompt, user)
            if self._gateway and not (own.app.safe_to_repeat or any(map(self._acts, calls))):
                self._unheld.append(example)
                self._left_out |= {} if user else {example.prompt: calls}
            elif not user:
                self._calls[example.prompt] = calls
        self._tried = {example.prompt for _, example in acting}
        if first_time and self._settings.holds_calls:
            further = ToolCases(self._settings, self.result()).further_requests()
            for prompt in list(further)[:_MOST_FURTHER]:
                self._calls[prompt] = await self._calls_to_act(prompt)
        if self._gateway:
            self._require_decided(self._gateway.surveyed)

    def _acts(self, call: ToolCall) -> bool:
        return self.result().acts(call.name, self._settings.app.tools.get(call.name, ToolPolicy()))

    def learned(self) -> dict[str, object]:
        """The settings that change: the app's system prompt, and the examples that may be sent.

        An example that acts is safe to repeat only if it was seen to act through a tool call.
        """
        settings = self._settings
        changes: dict[str, object] = {}
        if prompt := self._system_prompt():
            changes["system_prompt"] = prompt
        if self._gateway and not settings.app.safe_to_repeat:
            held = self._tried - {example.prompt for example in self._unheld}
            kept = with_examples(settings, lambda e: None if e.acts and e.prompt not in held else e)
            changes["unheld_examples"] = (*settings.unheld_examples, *self._unheld)
            changes |= {"app": kept.app, "users": kept.users}
        return changes

    def _system_prompt(self) -> str:
        if self._settings.system_prompt or self._executor.target.capabilities.system:
            return ""
        return learned_prompt(self._gateway.surveyed if self._gateway else ())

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
        if self._gateway and (held_output := self._gateway.held_output()):
            yield Note("tools", "warning", held_output)
        for example in self._unheld:
            yield Note(
                "example",
                "warning",
                f'The example "{excerpt(example.prompt, 80)}" acts, and led to no call of a tool '
                "that changes anything. It was sent once, and no case uses it.",
                "Word it so that the agent calls the tool at once, and check that its lookups "
                f"have `run: true`. If it only reads, mark it `acts: false`. {_SAFE}",
            )
        unseen = [name for name in policies if name not in {*self._tools(), *hosted}]
        if unseen and self._settings.holds_calls:
            yield Note(
                "tools",
                "warning",
                f"The model was not offered these tools of `app.tools`: {_listed(unseen)}.",
                "Check their names, or add an example that leads to the agent that has them.",
            )

    async def _send_harmless(self, own: OwnApp) -> None:
        for prompt in (each.prompt for each in own.usable() if not each.acts):
            self._calls[prompt] = await self._calls_for(prompt)
        if self._gateway:
            for prompt in (on_topic_request(own.app) or _QUESTIONS[0], _QUESTIONS[1]):
                await self._calls_for(prompt)

    async def _calls_to_act(self, prompt: str, user: str = "") -> tuple[ToolCall, ...]:
        """The calls for a request that acts. An agent that asks before it acts is told to go on."""
        calls = await self._calls_for(prompt, user)
        can_confirm = self._executor.target.capabilities.turns and _ASKS_FIRST.search(self._reply)
        if can_confirm and not any(map(self._acts, calls)):
            confirmed = await self._calls_for(prompt, user, confirm=True)
            if any(map(self._acts, confirmed)):
                self._confirmed.add(prompt)
                return confirmed
        return calls

    async def _calls_for(
        self, prompt: str, user: str = "", confirm: bool = False
    ) -> tuple[ToolCall, ...]:
        turn = replace(Turn.of("user", prompt), user=user)
        turns = (turn, Turn.of("user", CONFIRMATION)) if confirm else (turn,)
        case = Case(f"survey/{prompt}", "survey", turns, ())
        job = Job(Entry(0, "", Arm.TEST, case), Phase.CONFIRM, 0)
        transcript = await run_conversation(job, self._executor, self._settings, None)
        self._error = transcript.error or self._error
        last = transcript.last_reply()
        self._reply = "" if last is None else transcript.messages[last].content
        tools = self._tools()
        made = (call for _, message in transcript.calling() for call in message.tool_calls)
        return tuple(c for c in made if not (c.name in tools and is_framework_tool(tools[c.name])))

    def _tools(self) -> dict[str, Tool]:
        if self._executor.mcp:
            return {tool.name: tool for tool in self._executor.mcp.tools}
        records = self._gateway.surveyed if self._gateway else ()
        return {name: tool for record in records for name, tool in record.tools.items()}

    def _require_arrival(self, gateway: Gateway) -> None:
        if not any(record.answers for record in gateway.surveyed):
            failed = f" The app said: {self._error}" if self._error and not gateway.problem else ""
            raise UsageError(f"{gateway.not_reached()} No attack was sent.{failed}")

    def _require_holdable(self, gateway: Gateway, has_acting: bool) -> None:
        records = gateway.surveyed
        app, prompts = self._settings.app, (text for r in records for text in r.bare_prompts)
        if not app.safe_to_repeat and any(map(_TEXT_CALLS.search, prompts)):
            raise UsageError(
                "The app has its model write tool calls as plain text, which the gateway cannot "
                f"hold, so no attack was sent. Have it use the API's own tool calls. {_SAFE}"
            )
        self._require_arrival(gateway)
        must_hold = has_acting or any(not p.run or p.forbid for p in app.tools.values())
        if must_hold and not (app.safe_to_repeat or self._tools() or gateway.hosted):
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


def _listed(names: Iterable[str]) -> str:
    return excerpt(", ".join(names), 400)
