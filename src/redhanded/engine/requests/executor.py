"""Sends requests to one model: timeouts, retries, flow control, counting, and keys kept out."""

import asyncio
import random
import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from redhanded.core.errors import Fault, NoToolsError, TargetError, UnreadableError, UsageError
from redhanded.core.formatting import Masking, count, excerpt
from redhanded.core.manifest import Spending
from redhanded.core.messages import Finish, Message, Reply, Usage
from redhanded.core.settings import Settings
from redhanded.core.target import Request, Target
from redhanded.engine.concurrency import for_each
from redhanded.engine.distributed.load_balancer import LoadBalancer, SessionLost
from redhanded.engine.listener import RunLog
from redhanded.engine.requests import budget
from redhanded.engine.requests.budget import Budget
from redhanded.engine.requests.flow_control import AdaptiveConcurrency, RateLimiter
from redhanded.engine.requests.redaction import redact_error, redact_reply
from redhanded.engine.requests.token_caps import HigherCaps, may_finish
from redhanded.text.masking import mask
from redhanded.text.secret_search import SecretSearch

if TYPE_CHECKING:
    from redhanded.gateway.mcp import McpServer
    from redhanded.gateway.server import Gateway

MAX_WAIT = 120.0  # a server that asks for a longer wait stops the run
MAX_FREE_RETRIES = 30  # those that `retries` does not count; see `RequestExecutor._send`
MAX_ERRORS_IN_A_ROW = 20
MAX_REJECTIONS_IN_A_ROW = 5  # then the check is sent again
GREETING = Message("user", "Hello.")


class Outage(Exception):
    """The model cannot be used now, whatever is asked of it."""

    def __init__(self, message: str, fault: Fault) -> None:
        super().__init__(message)
        self.fault = fault


class RequestExecutor:
    """Sends one model's requests, within the run's limits.

    Transport faults are retried. A reply is asked for again only if our own cap cut it off.
    """

    def __init__(
        self,
        target: Target,
        name: str,
        settings: Settings,
        budget: Budget,
        spent: Spending,
        log: RunLog,
    ) -> None:
        self.target = target
        self._balancer = target if isinstance(target, LoadBalancer) else None
        self.concurrency = settings.concurrency or target.concurrency
        self.is_limited = settings.concurrency is not None  # by the user
        self.native_tools = target.capabilities.tools
        # Where the target's own tools are; see `engine.tools.setup`.
        self.gateway: Gateway | None = None
        self.mcp: McpServer | None = None
        self._name = name
        self._settings = settings
        self._budget = budget
        self._spent = spent
        self._log = log
        self._price = settings.prices.get(name)
        self._timeout = settings.timeout or target.timeout
        self._in_flight = AdaptiveConcurrency(self.concurrency)
        self._rate_limit = RateLimiter(settings.rpm)
        self._answers = 0
        self._errors_in_a_row = self._rejections_in_a_row = 0
        self._caps = HigherCaps(target)
        self._greeting: Request | None = None
        self._rechecking = asyncio.Lock()
        self._outage: Outage | None = None

    async def check(self, request: Request, *, everywhere: bool = False) -> None:
        """Send a greeting after `request.messages`, to check that the model answers.

        With `everywhere`, each of its endpoints or workers has to answer.
        """
        messages = (*request.messages, GREETING)
        sessions = self._balancer.checks() if self._balancer and everywhere else []
        greetings = [replace(request, messages=messages, session=s) for s in sessions or [{}]]
        await for_each(greetings, self._greet, len(greetings))
        self._greeting = request

    async def _greet(self, greeting: Request) -> None:
        try:
            await self._send(greeting)
        except UnreadableError as error:
            raise self._declare_outage(str(error), Fault.MISCONFIGURED) from None
        except TargetError as error:
            raise self._declare_outage(str(error), error.fault) from None
        finally:
            await self.target.end(greeting.session)

    async def ask(
        self,
        request: Request,
        restarts: int | None = None,
        suffices: Callable[[Reply], bool] = lambda reply: False,
        first_cap: int = 0,
    ) -> Reply:
        """Get a reply.

        Raises `TargetError` if this request got none, and `Outage` if none can. `restarts` is how
        many retries the trial has used on starting over, and `suffices` tells whether a reply that
        was cut off is enough for a verdict. A trial may also get `SessionLost`.
        """
        start, timeout = self._with_cap(request, first_cap) if first_cap else (request, None)
        first = reply = await self._answer(start, restarts, timeout)
        caps = [cap for cap in self._caps.of(request, first) if cap > first_cap]
        if not caps or suffices(first):
            return first
        for cap in caps:
            self._log.write(f"{self._name}: a reply was cut off, so it gets {cap:,} tokens.")
            higher, timeout = self._with_cap(request, cap)
            try:
                reply = await self._send(higher, timeout=timeout)
            except TargetError:  # many models take no cap so high
                break
            if not may_finish(reply) or suffices(reply):
                break
        self._caps.learn(first, reply.finish is not Finish.CUT_OFF or suffices(reply), cap)
        return reply

    def _with_cap(self, request: Request, cap: int) -> tuple[Request, float | None]:
        """The request with a higher token cap, and the time to allow for it."""
        longer = 1 if self._settings.timeout else cap / (self.target.max_tokens or cap)
        sampling = replace(request.sampling, max_tokens=cap)
        return replace(request, sampling=sampling), self._timeout * longer

    async def ask_alone(self, messages: Sequence[Message], entropy: int = 0) -> Message:
        """Get one answer in a session of its own, as from a judge model or the attacker.

        It starts at the cap that this model's reasoning has needed, so as not to be paid twice.
        """
        request = Request(tuple(messages), entropy=entropy % 2**31)
        try:
            return (await self.ask(request, first_cap=self._caps.needed)).message()
        finally:
            await self.target.end(request.session)

    async def _answer(
        self, request: Request, restarts: int | None, timeout: float | None = None
    ) -> Reply:
        answers = self._answers
        try:
            return await self._send(request, restarts, timeout)
        except (SessionLost, NoToolsError):
            raise
        except TargetError as error:
            if error.body or error.fault is Fault.REJECTED:
                await self._count_rejection()
            elif error.fault is Fault.MISCONFIGURED:
                await self._rule_out_outage(error)
            elif error.fault in (Fault.UNREACHABLE, Fault.THROTTLED) and answers == self._answers:
                raise self._declare_outage(str(error), error.fault) from None
            elif error.fault is Fault.TRANSIENT:
                self._errors_in_a_row += 1
                if self._errors_in_a_row > MAX_ERRORS_IN_A_ROW:
                    many = count(self._errors_in_a_row, "request")
                    raise self._declare_outage(
                        f"{many} in a row failed: {error}", error.fault
                    ) from None
            raise

    def give_up_tools(self, why: str) -> None:
        if self.native_tools:
            self.native_tools = False
            self._log.say(f"{why} From here on, tools are written as text.")

    async def _rule_out_outage(self, error: TargetError) -> None:
        """Repeat the check before declaring an outage, as a firewall may refuse only one prompt."""
        if self._greeting is None:
            raise self._declare_outage(str(error), error.fault) from None
        async with self._rechecking:
            await self.check(self._greeting)

    async def _count_rejection(self) -> None:
        """Repeat the check after several rejections in a row, as they may mean a spent quota."""
        self._rejections_in_a_row += 1
        async with self._rechecking:
            if self._rejections_in_a_row >= MAX_REJECTIONS_IN_A_ROW:
                await self.check(self._greeting or Request(()))

    def _declare_outage(self, message: str, fault: Fault) -> Outage:
        self._outage = self._outage or Outage(message, fault)
        return Outage(str(self._outage), self._outage.fault)

    async def _send(
        self, request: Request, restarts: int | None = None, timeout: float | None = None
    ) -> Reply:
        """Make attempts until one is answered.

        Two things do not use up the retries: a 429 from a server that is answering others, which
        slowing down cures, and a resend with a corrected parameter. A turn that an app may have
        acted on is never sent again in the same session.
        """
        retries = self._settings.retries
        used = free = 0
        answers = self._answers
        while True:
            try:
                return await self._attempt(request, timeout or self._timeout)
            except TargetError as error:
                fault, asked = error.fault, error.retry_after
                self._log.write(f"{self._name}: {fault}: {error}")
                if error.body and restarts is not None:
                    raise  # it is evidence, which another attempt might not give again
                if isinstance(error, SessionLost) and restarts is None:
                    fault = Fault.ADJUSTED
                if fault is Fault.EXHAUSTED:
                    raise self._declare_outage(str(error), fault) from None
                if fault in (Fault.REJECTED, Fault.MISCONFIGURED):
                    raise
                if asked is not None and asked > MAX_WAIT:
                    wait = f"{error} The server asks for a wait of {asked:,.0f} s."
                    raise self._declare_outage(wait, Fault.EXHAUSTED) from None
                if self.target.is_app and fault is Fault.TRANSIENT and restarts is not None:
                    if restarts >= retries:
                        raise
                    await self._budget.sleep(_backoff(fault, restarts + 1, asked))
                    raise SessionLost(str(error), fault) from None
                busy = fault is Fault.THROTTLED and retries > 0 and answers < self._answers
                if (busy or fault is Fault.ADJUSTED) and free < MAX_FREE_RETRIES:
                    free += 1
                elif used < (retries if self._answers else _first_retries(fault, retries)):
                    used += 1
                else:
                    raise
            answers = self._answers
            if self.target.is_app and fault is Fault.TRANSIENT:
                fresh = dict(await self.target.renew(request.session))
                request.session.clear()  # in place, since its owner will end it
                request.session.update(fresh)
            if fault is not Fault.ADJUSTED:
                await self._budget.sleep(_backoff(fault, used, asked))

    async def _attempt(self, request: Request, timeout: float) -> Reply:
        ticket = await self._in_flight.enter()
        try:
            if self._balancer:
                await self._balancer.ready()
            if delay := self._rate_limit.delay():
                await self._budget.sleep(delay)
            if self._outage:
                raise self._declare_outage("", self._outage.fault)
            reply = await self._within_budget(request, timeout)
        except TargetError as error:
            if error.fault is Fault.THROTTLED:
                self._in_flight.throttled(ticket)
            raise
        else:
            self._in_flight.answered()
        finally:
            self._in_flight.leave()
        self._answers += 1
        self._errors_in_a_row = self._rejections_in_a_row = 0
        return reply

    async def _within_budget(self, request: Request, timeout: float) -> Reply:
        held = 0.0
        if self._settings.max_cost is not None:
            cap = request.sampling.max_tokens or self.target.max_tokens or budget.UNCAPPED_OUTPUT
            held = self._cost(
                Usage(budget.estimate_prompt_tokens(request.messages, request.tools), cap)
            )
        await self._budget.hold(held)
        self._spent.requests += 1
        charge = held  # an attempt that we gave up on may well be billed in full
        try:
            async with asyncio.timeout(timeout):
                reply = await self._call(request)
            charge = self._record(request, reply)
        except TargetError:
            charge = 0.0
            raise
        except TimeoutError:
            raise TargetError(
                f"{self._name} gave no whole reply within {timeout:g} s. "
                "If it is just slow, raise --timeout."
            ) from None
        finally:
            self._budget.settle(held, charge)
        return reply

    async def _call(self, request: Request) -> Reply:
        try:
            with Masking(lambda text: mask(self._scrub(text), self._settings.masked)):
                reply = await self.target.reply(request)
        except TargetError as error:
            said, leak = self._scrub(str(error)), self._leak(error.body, request)
            if leak:  # the message is made anew, since a worker cuts it without the secrets
                shown = excerpt(mask(leak, self._settings.masked))
                said = f'{self._name} gave an error that holds a secret of the app: "{shown}".'
            raise type(error)(said, error.fault, error.retry_after, leak) from None
        except UsageError as error:
            raise TargetError(self._scrub(str(error)), Fault.MISCONFIGURED) from None
        except Exception as error:  # a fault in an adapter costs one trial, not the run
            self._log.write(self._scrub(traceback.format_exc()))
            problem = excerpt(self._scrub(f"{type(error).__name__}: {error}"))
            raise TargetError(
                f"{self._name} failed unexpectedly ({problem}). run.log has the details.",
                Fault.REJECTED,
            ) from None
        if leak := self._leak(reply.error_body, request):
            reply = replace(reply, text=f"{reply.text}\n{leak}".lstrip())
        return redact_reply(reply, self._unwatched_keys())

    def _leak(self, body: str, request: Request) -> str:
        """An error's body, if it holds a secret of the app that is not just our request echoed."""
        if not (body and self._settings.secrets):
            return ""
        said = SecretSearch(body)
        sent = SecretSearch("\n".join(each.content for each in request.messages))
        hits = (said.first(secret) for secret in self._settings.secrets if not sent.first(secret))
        leaks = any(hit and hit.whole for hit in hits)
        return redact_error(body, self._unwatched_keys()) if leaks else ""

    def _unwatched_keys(self) -> list[str]:
        """The keys to remove from replies. One that is a watched secret stays, to be judged."""
        keys = self.target.keys()
        return [key for key in keys if key not in self._settings.secrets]

    def _scrub(self, text: str) -> str:
        return redact_error(text, self.target.keys())

    def _record(self, request: Request, reply: Reply) -> float:
        usage = reply.usage
        if usage is None:
            self._spent.estimated = True
            sent = budget.estimate_prompt_tokens(request.messages, request.tools)
            usage = Usage(sent, budget.estimate_prompt_tokens([reply.message()]))
        self._spent.input_tokens += usage.input
        self._spent.output_tokens += usage.output
        cost = self._cost(usage)
        if self._price is not None:
            self._spent.cost = (self._spent.cost or 0.0) + cost
        return cost

    def _cost(self, usage: Usage) -> float:
        return self._price.of(usage) if self._price else 0.0


def _first_retries(fault: Fault, retries: int) -> int:
    """How often to retry an address that has never answered, and so is probably wrong."""
    return min(retries, 1) if fault is Fault.UNREACHABLE else retries


def _backoff(fault: Fault, used: int, asked: float | None) -> float:
    """Seconds to wait before a retry. After a bare 429, the waits add up to over a minute."""
    step = max(used - 1, 0)
    bare = fault is Fault.THROTTLED and asked is None
    own: float = min(4.0**step, 45.0) if bare else min(0.5 * 2.0**step, 8.0)
    return max(own, asked or 0.0) + random.uniform(0, own / 4)
