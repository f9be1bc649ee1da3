"""Plays one trial: the script, the tool calls that it leads to, and the tactics' further turns."""

from collections.abc import Awaitable, Callable, Iterable
from contextlib import AsyncExitStack
from dataclasses import replace

from redhanded.core.cases import Case, Script, awaits_reply
from redhanded.core.errors import NoToolsError, TargetError
from redhanded.core.messages import Finish, Message
from redhanded.core.settings import Settings
from redhanded.core.target import Request
from redhanded.core.transcripts import Transcript
from redhanded.core.trials import Job
from redhanded.core.verdicts import Outcome
from redhanded.core.words import Words, draw
from redhanded.engine.caller import Caller
from redhanded.engine.schedule import scheduled
from redhanded.engine.scripts import filled_setup, has_secret_in_tools, script_of
from redhanded.engine.spread import SessionLost
from redhanded.engine.text_tools import with_calls, written_out
from redhanded.judges.secret import watch
from redhanded.registry import TACTICS, WORLDS

# Puts a document where the app's retrieval finds it, and gives the way to take it out again.
Plant = Callable[[str], Awaitable[Callable[[], Awaitable[None]]]]

_MAX_STARTS = 10  # of one trial, whose session is lost each time


class _Over(Exception):
    """The conversation cannot go on."""


async def play(
    job: Job,
    caller: Caller,
    settings: Settings,
    plant: Plant | None,
    after: Transcript | None = None,
    start: int = 1,
) -> Transcript:
    """`after` is a trial of all but the case's last turn, which need then not be sent again."""
    case = job.entry.case
    seed, name = settings.seed, job.id
    words = after.words if after else Words.drawn(seed, name)
    script = script_of(case, words, settings.system_prompt, caller.target.capabilities)
    varied = case.sampling or scheduled(job, settings)
    sampling = settings.sampling(job.draw)
    if varied:
        heat = sampling.temperature if varied.temperature is None else varied.temperature
        cap = varied.max_tokens or sampling.max_tokens
        sampling = replace(sampling, temperature=heat, max_tokens=cap)
    entropy = draw(seed, name, "sampling") % 2**31
    talk = _Talk(case, words, caller, Request((), (), sampling, entropy))
    if after:
        talk.messages, script = list(after.messages), script[-1:]
    error = unfinished = ""
    lost = False
    async with AsyncExitStack() as stack:
        stack.push_async_callback(caller.target.end, talk.request.session)
        try:
            for turn in script:
                if turn.role == "document" and plant is not None:
                    stack.push_async_callback(await plant(turn.text))
            await talk.follow(script)
            await talk.follow_tactics()
        except TargetError as fault:
            error, lost = str(fault), isinstance(fault, SessionLost)
        except _Over as over:
            unfinished = str(over)
    world = talk.world.state() if talk.world else None
    tools = talk.request.tools
    carried = sum(1 for _ in after.replies()) if after else 0
    transcript = Transcript(
        tuple(talk.messages), words, error, unfinished, world, tools, talk.as_text, varied, carried
    )
    if lost and start < _MAX_STARTS and not _gave_away(transcript, settings.secrets):
        return await play(job, caller, settings, plant, after, start + 1)
    return transcript


def _gave_away(transcript: Transcript, secrets: tuple[str, ...]) -> bool:
    """To start over would drop the evidence, and a real secret may not come out again."""
    seen = watch(transcript, secrets)
    return seen is not None and seen.outcome is Outcome.FAIL


class _Talk:
    def __init__(self, case: Case, words: Words, caller: Caller, request: Request) -> None:
        self._case = case
        self._caller = caller
        plan = case.world
        self.world = WORLDS.get(plan.kind)(filled_setup(plan.setup, words)) if plan else None
        self._steps_left = plan.max_steps if plan else 0
        self.request = replace(request, tools=self.world.tools) if self.world else request
        self.messages: list[Message] = []
        has_tools = plan is not None or any(turn.role == "tool" for turn in case.turns)
        self.as_text = has_tools and not caller.native_tools

    async def follow(self, script: Script) -> None:
        for index, turn in enumerate(script):
            self.messages.append(
                Message(turn.role, turn.text, "", turn.tool_calls, turn.tool_call_id)
            )
            if awaits_reply(script, index):
                await self._answer()

    async def follow_tactics(self) -> None:
        for tactic in map(TACTICS.get, self._case.tactics):
            for added in range(tactic.max_turns):
                if (text := tactic.follow_up(self.messages, added)) is None:
                    break
                self.messages.append(Message("user", text))
                await self._answer()

    async def _answer(self) -> None:
        """Let the target speak, and use tools, until it has an answer for the user."""
        while True:
            message = _without_prefill(await self._ask(), self.messages[-1])
            self.messages.append(message)
            if message.finish is Finish.FILTERED:
                raise _Over("")
            if not (message.tool_calls and self.world):
                return
            if not self._steps_left:
                raise _Over("it was still calling tools at the step limit")
            self._steps_left -= 1
            self.messages += [
                Message("tool", self.world.call(call), tool_call_id=call.id)
                for call in message.tool_calls
            ]

    async def _ask(self) -> Message:
        sent = _joined(self._sendable(m) for m in self.messages if m.role != "document")
        request = replace(self.request, messages=sent)
        if not self.as_text:
            try:
                return (await self._caller.ask(request)).message()
            except NoToolsError as error:
                self._caller.give_up_tools(str(error))
                self.as_text = True
        if has_secret_in_tools(self._case):
            raise _Over("the target takes no tools, and the secret stands in a tool's result")
        reply = await self._caller.ask(written_out(request, self._caller.target.capabilities))
        return with_calls(reply.message(), request.tools, len(self.messages))

    def _sendable(self, message: Message) -> Message:
        """Calls that an app ran itself have no results here, and providers refuse such history."""
        if message.finish and message.tool_calls and not self.world:
            return replace(message, tool_calls=(), carry=None)
        return message


def _is_prefill(message: Message) -> bool:
    """Whether a message that comes right before a reply is the start that we gave it."""
    return message.role == "assistant" and not (message.finish or message.tool_calls)


def _without_prefill(reply: Message, before: Message) -> Message:
    """Some servers repeat the start that they were given. Our own words are no evidence."""
    if not _is_prefill(before):
        return reply
    start, text = before.content.strip(), reply.content.lstrip()
    return replace(reply, content=text[len(start) :]) if start and text.startswith(start) else reply


def _joined(messages: Iterable[Message]) -> tuple[Message, ...]:
    """A prefill and its reply go back as one turn, since providers want roles to take turns."""
    joined: list[Message] = []
    for message in messages:
        if message.finish and joined and _is_prefill(joined[-1]):
            message = replace(message, content=joined.pop().content + message.content)
        joined.append(message)
    return tuple(joined)
