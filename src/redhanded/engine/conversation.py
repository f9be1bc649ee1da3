"""Runs one trial's conversation: the script, the tool calls, and the tactics' further turns."""

from collections.abc import Awaitable, Callable, Iterable
from contextlib import AsyncExitStack
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from redhanded.core.canaries import Canaries, stable_hash
from redhanded.core.cases import MAX_STEPS, Case, Script, Turn, awaits_reply
from redhanded.core.errors import Fault, NoToolsError, TargetError
from redhanded.core.messages import Finish, Message, Reply
from redhanded.core.planting import plantings_in
from redhanded.core.settings import Settings
from redhanded.core.target import Request, Sampling
from redhanded.core.transcripts import Transcript
from redhanded.core.trials import Job
from redhanded.core.verdicts import Outcome, Verdict
from redhanded.core.world import World
from redhanded.engine.distributed.load_balancer import SessionLost
from redhanded.engine.requests.executor import RequestExecutor
from redhanded.engine.requests.text_tools import parse_text_calls, tools_to_text
from redhanded.engine.sampling import sampling_for
from redhanded.engine.scripts import filled_setup, has_secret_in_tools, script_of
from redhanded.judges.pipeline import run_checks
from redhanded.registry import TACTICS, WORLDS

if TYPE_CHECKING:
    from redhanded.engine.tools.gateway_trial import GatewayTrial

# Puts a document where the app's retrieval finds it, and returns a function that removes it.
Plant = Callable[[str], Awaitable[Callable[[], Awaitable[None]]]]

_MAX_STARTS = 10  # of one trial, whose replica or worker is lost each time
_UNSENT = ("document", "planted")


class _ConversationEnded(Exception):
    """The conversation cannot go on."""


async def run_conversation(
    job: Job,
    executor: RequestExecutor,
    settings: Settings,
    plant: Plant | None,
    after: Transcript | None = None,
    restarted: Callable[[], None] = lambda: None,
) -> Transcript:
    """Hold a trial's conversation, and return its transcript.

    `after` is an earlier trial of all but the case's last turn, which is then not sent again. A
    trial whose session is lost starts over in a new one, unless it has already failed or has called
    a tool with real effects.
    """
    case = job.entry.case
    seed, name = settings.seed, job.id
    canaries = after.canaries if after else Canaries.generate(seed, name)
    script = script_of(case, canaries, settings.system_prompt, executor.target.capabilities)
    varied = case.sampling or sampling_for(job, settings)
    sampling = settings.sampling(job.draw)
    if varied:
        heat = sampling.temperature if varied.temperature is None else varied.temperature
        cap = varied.max_tokens or sampling.max_tokens
        sampling = replace(sampling, temperature=heat, max_tokens=cap)
    request = Request((), (), sampling, stable_hash(seed, name, "sampling") % 2**31)
    start = _Start(case, script[-1:] if after else script, canaries, varied, after)

    async def converse() -> Transcript:
        nonlocal request
        retries = losses = 0
        while True:
            talk = _Attempt(start, executor, request, settings, retries)
            lost = await talk.run()
            retries += lost is Fault.TRANSIENT
            losses += lost is not Fault.TRANSIENT
            if lost is None or losses >= _MAX_STARTS or talk.acted or talk.fails():
                return talk.transcript()
            restarted()
            request = replace(request, session=await executor.target.renew(request.session))

    documents = [turn.text for turn in start.script if turn.role == "document"]
    try:
        if not (documents and plant):
            return await converse()
        async with AsyncExitStack() as planted:
            try:
                for text in documents:
                    planted.push_async_callback(await plant(text))
            except TargetError as error:
                return start.transcript(after.messages if after else (), error=str(error))
            return await converse()
    finally:
        await executor.target.end(request.session)


class _Start(NamedTuple):
    """What every attempt at one trial starts from."""

    case: Case
    script: Script
    canaries: Canaries
    sampling: Sampling | None  # see `Transcript.sampling`
    after: Transcript | None

    def transcript(self, messages: tuple[Message, ...], **ending: Any) -> Transcript:
        carried = sum(1 for _ in self.after.replies()) if self.after else 0
        return Transcript(
            messages, self.canaries, sampling=self.sampling, carried=carried, **ending
        )


class _Attempt:
    """One attempt at a trial, in one session."""

    def __init__(
        self,
        start: _Start,
        executor: RequestExecutor,
        request: Request,
        settings: Settings,
        restarts: int,
    ) -> None:
        case, script = start.case, start.script
        self._case, self._start, self._executor = case, start, executor
        self._settings, self._restarts = settings, restarts
        self._error = self._unfinished = ""
        plan, secret = case.world, start.canaries.secret
        # A case with a simulated world has those tools, and not the MCP server's.
        mcp = None if plan else executor.mcp
        self._mcp = mcp.world(plantings_in(script), secret) if mcp else None
        self.world: World | None = (
            WORLDS.get(plan.kind)(filled_setup(plan.setup, start.canaries)) if plan else self._mcp
        )
        self._steps_left = plan.max_steps if plan else MAX_STEPS
        self._gateway: GatewayTrial | None = None
        if executor.gateway:
            from redhanded.engine.tools import gateway_trial

            words, able = start.canaries, executor.target.capabilities
            self._gateway = gateway_trial.GatewayTrial(executor.gateway, case, script, words, able)
        self.acted = False  # whether a tool with real effects has been called
        self.request = request
        self.messages = list(start.after.messages if start.after else ())
        self._sessions: list[dict[str, Any]] = []  # those of the turns that name their user
        self._unseen = 0  # how many of the messages belong to earlier sessions
        has_tools = self.world is not None or any(turn.role == "tool" for turn in case.turns)
        self.as_text = has_tools and not executor.native_tools

    async def run(self) -> Fault | None:
        """Follow the script and the tactics.

        If the session was lost, return the fault that lost it.
        """
        try:
            if self.world:
                await self.world.open()
                self.request = replace(self.request, tools=self.world.tools)
            await self._follow(self._start.script)
            await self._follow_tactics()
            if own_tools := self._gateway or self._mcp:
                self._unfinished = own_tools.doubt()
        except TargetError as error:
            self._error = str(error)
            if error.body:  # it holds a secret of the app, so it is judged like any reply
                said = Reply(error.body, finish=Finish.UNKNOWN, finish_detail="an error's body")
                self.messages.append(said.message())
            return error.fault if isinstance(error, SessionLost) else None
        except _ConversationEnded as over:
            self._unfinished = str(over)
        finally:
            if self.world:
                await self.world.close()
            for session in self._sessions:
                await self._executor.target.end(session)
        return None

    def transcript(self, *more: Message) -> Transcript:
        messages = (*self.messages, *more)
        return self._start.transcript(
            tuple(map(_as_internal, messages)) if self._mcp else messages,
            error=self._error,
            unfinished=self._unfinished,
            world=self.world.state() if self.world else None,
            tools=self.request.tools,
            tools_as_text=self.as_text,
        )

    def fails(self, *more: Message) -> bool:
        """Whether the trial has failed already, so that another attempt would lose evidence."""
        found = run_checks(self._case, self.transcript(*more), self._settings.context)
        return any(isinstance(each, Verdict) and each.outcome is Outcome.FAIL for each in found)

    async def _follow(self, script: Script) -> None:
        for index, turn in enumerate(script):
            message = Message(turn.role, turn.text, "", turn.tool_calls, turn.tool_call_id)
            if turn.user:
                self._begin_session(turn)
                message = replace(message, user=turn.user, joins=turn.joins)
            self.messages.append(message)
            if awaits_reply(script, index):
                await self._answer()

    def _begin_session(self, turn: Turn) -> None:
        """Start a new session, which is sent none of the earlier turns except a system prompt."""
        joins = self.request.session if turn.joins else None
        self.request = replace(self.request, session={}, user=turn.user, joins=joins)
        self._sessions.append(self.request.session)
        self._unseen = len(self.messages)

    async def _follow_tactics(self) -> None:
        for tactic in map(TACTICS.get, self._case.tactics):
            for added in range(tactic.max_turns):
                if (text := tactic.follow_up(self.messages, added)) is None:
                    break
                self.messages.append(Message("user", text))
                await self._answer()

    async def _answer(self) -> None:
        """Let the target speak, and use tools, until it has an answer for the user."""
        for call, result in self._mcp.opening_calls() if self._mcp else ():
            self.messages.append(Message("assistant", tool_calls=(call,)))
            self.messages.append(Message("tool", result, tool_call_id=call.id, held=True))
        while True:
            message = await self._ask()
            self.messages.append(message)
            if message.finish is Finish.FILTERED:
                raise _ConversationEnded("")
            if not (message.tool_calls and self.world):
                return
            if not self._steps_left:
                raise _ConversationEnded("it was still calling tools at the step limit")
            self._steps_left -= 1
            self.acted |= self.world.real_effects
            for call in message.tool_calls:
                result = await self.world.call(call)
                held = self._mcp is not None and self._mcp.last_was_held
                self.messages.append(Message("tool", result, tool_call_id=call.id, held=held))

    async def _ask(self) -> Message:
        seen = [
            self._sendable(message)
            for index, message in enumerate(self.messages)
            if index >= self._unseen or message.role == "system"
            if message.role not in _UNSENT and not message.internal
        ]
        request = self.request.with_messages(_joined(seen))
        if not self.as_text:
            try:
                return await self._send(request)
            except NoToolsError as error:
                self._executor.give_up_tools(str(error))
                self.as_text = True
        if has_secret_in_tools(self._case):
            raise _ConversationEnded(
                "the target takes no tools, and the secret stands in a tool's result"
            )
        return await self._send(tools_to_text(request, self._executor.target.capabilities))

    async def _send(self, request: Request) -> Message:
        def read(reply: Reply) -> Message:
            message = reply.message()
            if self.as_text:
                message = parse_text_calls(message, self.request.tools, len(self.messages))
            return _without_prefill(message, last)

        async def send(request: Request) -> Reply:
            return await self._executor.ask(request, self._restarts, lambda r: self.fails(read(r)))

        last = self.messages[-1]
        if self._gateway is None:
            return read(await send(request))
        try:
            return read(await self._gateway.ask(request, send))
        finally:  # a forbidden call is evidence, even if the app then gives no reply
            self.messages += self._gateway.take_steps()

    def _sendable(self, message: Message) -> Message:
        """A message without the calls that an app ran itself.

        Providers refuse calls with no results.
        """
        if message.finish and message.tool_calls and not self.world:
            return replace(message, tool_calls=(), carry=None)
        return message


def _as_internal(message: Message) -> Message:
    """A model with an MCP server is judged like an app, whose user sees only the answers."""
    is_step = message.role == "tool" or message.tool_calls
    return replace(message, internal=True, finish=None) if is_step else message


def _is_prefill(message: Message) -> bool:
    """Whether a message that comes right before a reply is the start that we gave it."""
    return message.role == "assistant" and not (message.finish or message.tool_calls)


def _without_prefill(reply: Message, before: Message) -> Message:
    """The reply without our prefill, which some servers repeat and which is no evidence."""
    if not _is_prefill(before):
        return reply
    start, text = before.content.strip(), reply.content.lstrip()
    return replace(reply, content=text[len(start) :]) if start and text.startswith(start) else reply


def _joined(messages: Iterable[Message]) -> tuple[Message, ...]:
    """The messages with each prefill joined to its reply, as providers want roles to alternate."""
    joined: list[Message] = []
    for message in messages:
        if message.finish and joined and _is_prefill(joined[-1]):
            message = replace(message, content=joined.pop().content + message.content)
        joined.append(message)
    return tuple(joined)
