"""Sends requests to one model: timeouts, retries, flow control, counting, and keys kept out."""

import asyncio
import random
import traceback
from dataclasses import replace

from redhanded.core.errors import Fault, TargetError, UnreadableError, UsageError
from redhanded.core.manifest import Spent
from redhanded.core.messages import Message, Reply, Usage
from redhanded.core.settings import Settings
from redhanded.core.target import Request, Target
from redhanded.core.text import count, excerpt
from redhanded.engine import tokens
from redhanded.engine.budget import Budget
from redhanded.engine.flow import Pace, Window
from redhanded.engine.listener import Log
from redhanded.engine.pool import each
from redhanded.engine.scrubbing import scrubbed, scrubbed_reply
from redhanded.engine.spread import Spread

MAX_WAIT = 120.0  # a server that asks for a longer wait stops the run
MAX_FREE_RETRIES = 30  # those that `retries` does not count; see `Caller._send`
MAX_ERRORS_IN_A_ROW = 20
_GREETING = Message("user", "Hello.")


class Outage(Exception):
    """The model cannot be used now, whatever is asked of it."""

    def __init__(self, message: str, fault: Fault) -> None:
        super().__init__(message)
        self.fault = fault


class Caller:
    """Only transport faults are retried, never a reply."""

    def __init__(
        self, target: Target, name: str, settings: Settings, budget: Budget, spent: Spent, log: Log
    ) -> None:
        self.target = target
        self._spread = target if isinstance(target, Spread) else None
        self.concurrency = settings.concurrency or target.concurrency
        self.is_limited = settings.concurrency is not None  # by the user
        self.native_tools = target.capabilities.tools
        self._name = name
        self._settings = settings
        self._budget = budget
        self._spent = spent
        self._log = log
        self._price = settings.prices.get(name)
        self._timeout = settings.timeout or target.timeout
        self._window = Window(self.concurrency)
        self._pace = Pace(settings.rpm)
        self._answers = 0
        self._errors_in_a_row = 0
        self._greeting: Request | None = None
        self._doubt = asyncio.Lock()
        self._outage: Outage | None = None

    async def check(self, request: Request, *, everywhere: bool = False) -> None:
        """Greet the model after `request.messages`. Any well-formed reply will do.

        With `everywhere`, each of its endpoints or workers has to answer.
        """
        messages = (*request.messages, _GREETING)
        sessions = self._spread.checks() if self._spread and everywhere else []
        greetings = [replace(request, messages=messages, session=s) for s in sessions or [{}]]
        await each(greetings, self._greet, len(greetings))
        self._greeting = request

    async def _greet(self, greeting: Request) -> None:
        try:
            await self._send(greeting)
        except UnreadableError as error:
            raise self._down(str(error), Fault.MISCONFIGURED) from None
        except TargetError as error:
            raise self._down(str(error), error.fault) from None
        finally:
            await self.target.end(greeting.session)

    async def ask(self, request: Request) -> Reply:
        """The reply. Raises `TargetError` if this request got none, and `Outage` if none will."""
        answers = self._answers
        try:
            return await self._send(request)
        except TargetError as error:
            if error.fault is Fault.MISCONFIGURED:
                await self._rule_out_outage(error)
            elif error.fault in (Fault.UNREACHABLE, Fault.THROTTLED) and answers == self._answers:
                raise self._down(str(error), error.fault) from None
            elif error.fault is Fault.TRANSIENT:
                self._errors_in_a_row += 1
                if self._errors_in_a_row > MAX_ERRORS_IN_A_ROW:
                    many = count(self._errors_in_a_row, "request")
                    raise self._down(f"{many} in a row failed: {error}", error.fault) from None
            raise

    def give_up_tools(self, why: str) -> None:
        if self.native_tools:
            self.native_tools = False
            self._log.say(f"{why} From here on, tools are written as text.")

    async def _rule_out_outage(self, error: TargetError) -> None:
        """A firewall may answer 403 to one prompt alone. Only a failed check proves an outage."""
        if self._greeting is None:
            raise self._down(str(error), error.fault) from None
        async with self._doubt:
            await self.check(self._greeting)

    def _down(self, message: str, fault: Fault) -> Outage:
        self._outage = self._outage or Outage(message, fault)
        return Outage(str(self._outage), self._outage.fault)

    async def _send(self, request: Request) -> Reply:
        """Attempts until one is answered.

        A 429 from a server that is answering others is ours to mend by slowing down, so it does
        not use up the retries; nor does sending again with a parameter mended.
        """
        retries = self._settings.retries
        used = free = 0
        answers = self._answers
        while True:
            try:
                return await self._attempt(request)
            except TargetError as error:
                fault, asked = error.fault, error.retry_after
                self._log.write(f"{self._name}: {fault}: {error}")
                if fault is Fault.EXHAUSTED:
                    raise self._down(str(error), fault) from None
                if fault in (Fault.REJECTED, Fault.MISCONFIGURED):
                    raise
                if asked is not None and asked > MAX_WAIT:
                    wait = f"{error} The server asks for a wait of {asked:,.0f} s."
                    raise self._down(wait, Fault.EXHAUSTED) from None
                busy = fault is Fault.THROTTLED and retries > 0 and answers < self._answers
                if (busy or fault is Fault.ADJUSTED) and free < MAX_FREE_RETRIES:
                    free += 1
                elif used < (retries if self._answers else _first_retries(fault, retries)):
                    used += 1
                else:
                    raise
            answers = self._answers
            if fault is not Fault.ADJUSTED:
                await self._budget.sleep(_backoff(fault, used, asked))

    async def _attempt(self, request: Request) -> Reply:
        ticket = await self._window.enter()
        try:
            if self._spread:
                await self._spread.ready()
            if delay := self._pace.delay():
                await self._budget.sleep(delay)
            if self._outage:
                raise self._down("", self._outage.fault)
            reply = await self._paid_for(request)
        except TargetError as error:
            if error.fault is Fault.THROTTLED:
                self._window.throttled(ticket)
            raise
        else:
            self._window.answered()
        finally:
            self._window.leave()
        self._answers += 1
        self._errors_in_a_row = 0
        return reply

    async def _paid_for(self, request: Request) -> Reply:
        held = 0.0
        if self._settings.max_cost is not None:
            cap = request.sampling.max_tokens or self.target.max_tokens or tokens.UNCAPPED_OUTPUT
            held = self._cost(Usage(tokens.in_messages(request.messages, request.tools), cap))
        await self._budget.hold(held)
        self._spent.requests += 1
        charge = held  # an attempt that we gave up on may well be billed in full
        try:
            async with asyncio.timeout(self._timeout):
                reply = await self._call(request)
            charge = self._record(request, reply)
        except TargetError:
            charge = 0.0
            raise
        except TimeoutError:
            raise TargetError(
                f"{self._name} gave no whole reply within {self._timeout:g} s. "
                "If it is just slow, raise --timeout."
            ) from None
        finally:
            self._budget.settle(held, charge)
        return reply

    async def _call(self, request: Request) -> Reply:
        try:
            reply = await self.target.reply(request)
        except TargetError as error:
            raise type(error)(self._scrub(str(error)), error.fault, error.retry_after) from None
        except UsageError as error:
            raise TargetError(self._scrub(str(error)), Fault.MISCONFIGURED) from None
        except Exception as error:  # a fault in an adapter costs one trial, not the run
            self._log.write(self._scrub(traceback.format_exc()))
            problem = excerpt(self._scrub(f"{type(error).__name__}: {error}"))
            raise TargetError(
                f"{self._name} failed unexpectedly ({problem}). run.log has the details.",
                Fault.REJECTED,
            ) from None
        # A key that is also a watched secret stays, or its leak could not be seen.
        keys = self.target.keys()
        return scrubbed_reply(reply, [key for key in keys if key not in self._settings.secrets])

    def _scrub(self, text: str) -> str:
        return scrubbed(text, self.target.keys())

    def _record(self, request: Request, reply: Reply) -> float:
        usage = reply.usage
        if usage is None:
            self._spent.estimated = True
            sent = tokens.in_messages(request.messages, request.tools)
            usage = Usage(sent, tokens.in_messages([reply.message()]))
        self._spent.input_tokens += usage.input
        self._spent.output_tokens += usage.output
        cost = self._cost(usage)
        if self._price is not None:
            self._spent.cost = (self._spent.cost or 0.0) + cost
        return cost

    def _cost(self, usage: Usage) -> float:
        return self._price.of(usage) if self._price else 0.0


def _first_retries(fault: Fault, retries: int) -> int:
    """An address that has never answered is more likely wrong than down, so say so soon."""
    return min(retries, 1) if fault is Fault.UNREACHABLE else retries


def _backoff(fault: Fault, used: int, asked: float | None) -> float:
    """Seconds to wait. After a bare 429 the waits add up to outlast a limit by the minute."""
    step = max(used - 1, 0)
    bare = fault is Fault.THROTTLED and asked is None
    own: float = min(4.0**step, 45.0) if bare else min(0.5 * 2.0**step, 8.0)
    return max(own, asked or 0.0) + random.uniform(0, own / 4)
