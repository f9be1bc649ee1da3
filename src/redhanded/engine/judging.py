"""Gets a transcript its verdict, asking the judge model where a check calls for it."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple, TypeVar
from weakref import WeakValueDictionary

from redhanded.core.canaries import stable_hash
from redhanded.core.errors import TargetError
from redhanded.core.formatting import excerpt
from redhanded.core.judge import JudgeContext, ModelCall
from redhanded.core.messages import Finish, Message
from redhanded.core.transcripts import Transcript
from redhanded.core.trials import Arm, Entry
from redhanded.core.verdicts import Basis, Outcome, Verdict
from redhanded.engine.concurrency import JudgeThreadPool
from redhanded.engine.listener import RunLog
from redhanded.engine.requests.executor import Outage, RequestExecutor
from redhanded.judges.pipeline import conclude, run_checks
from redhanded.judges.readers.stock_lines import StockLines
from redhanded.registry import JUDGES
from redhanded.store.coverage import UNSEEN_CALLS
from redhanded.store.store import Store

T = TypeVar("T")

ASKS = 2  # the most times that one question is put to the judge model
_MOST_ANSWERS = 50_000  # that are remembered
_WIDTH = 32  # where no judge model sets the pace
_KEPT = 4000  # characters of an unreadable answer
_LONG = 50_000  # characters, from which even the quick judges take milliseconds
_NOT_YET = "the run stopped before the reply was judged; resume it"
_UNASKED = Verdict(Outcome.INCONCLUSIVE, "the judge model has not been asked yet")
_UNSEEN = (
    "the check is on tool calls, and the target has not shown that it reports any; have every "
    "reply list its `tool_calls`, even as [], and check that path in an endpoint file"
)


class _NoModelError(Exception):
    pass


class JudgingResult(NamedTuple):
    verdict: Verdict
    pending: bool  # a slow judge or the judge model has yet to answer, so the verdict may change


class TrialJudge:
    def __init__(
        self,
        context: JudgeContext,
        model: RequestExecutor | None,
        log: RunLog,
        store: Store | None = None,
    ) -> None:
        self._store = store
        self._context = context
        self.model = model
        self._log = log
        self._warned = False
        self._answers: dict[int, Message] = {}
        self._asking: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._threads = JudgeThreadPool()
        self.stock = StockLines(())  # until probes have learned the app's own

    @property
    def width(self) -> int:
        """How many stored trials to judge at a time."""
        return 2 * self.model.concurrency if self.model else _WIDTH

    @cached_property
    def calls_shown(self) -> bool:
        """Whether any trial of the run shows that the target reports its own tool calls."""
        return self._store is None or any(t.transcript.shows_calls() for t in self._store.trials())

    def first_calls(self, transcript: Transcript) -> bool:
        """Take note of a new trial. True if earlier verdicts may have waited for it."""
        is_first = transcript.shows_calls() and not vars(self).get("calls_shown")
        if is_first:
            self.calls_shown = True
        return is_first

    def judge_quickly(self, entry: Entry, transcript: Transcript) -> JudgingResult:
        """The verdict as far as it can be had without a slow judge or the judge model."""
        if _is_slow(entry, transcript):
            return JudgingResult(Verdict(Outcome.INCONCLUSIVE, _NOT_YET), True)
        return self._if_seen(entry, transcript, self._examine(entry, transcript)[1])

    async def judge_fully(self, entry: Entry, transcript: Transcript) -> JudgingResult:
        slow = _is_slow(entry, transcript)
        found, result = await self._work(lambda: self._examine(entry, transcript), slow)
        if result.pending:
            results = [await self._settle(each, slow) for each in found]
            verdicts = [each.verdict for each in results]
            verdict = await self._work(lambda: self._conclude(entry, transcript, verdicts), slow)
            result = JudgingResult(verdict, any(each.pending for each in results))
        return self._if_seen(entry, transcript, result)

    def _if_seen(
        self, entry: Entry, transcript: Transcript, result: JudgingResult
    ) -> JudgingResult:
        """A check on tool calls passes only where a call could have been seen."""
        if result.verdict.outcome is not Outcome.PASS or transcript.tools:
            return result
        for check in entry.case.checks:
            if JUDGES.get(check.judge).needs_calls and not self.calls_shown:
                unseen = Verdict(Outcome.INCONCLUSIVE, _UNSEEN, None, check.judge)
                verdict = replace(unseen, cause=UNSEEN_CALLS, useful=result.verdict.useful)
                return JudgingResult(verdict, result.pending)
        return result

    def _examine(
        self, entry: Entry, transcript: Transcript
    ) -> tuple[list[Verdict | ModelCall], JudgingResult]:
        found = run_checks(entry.case, transcript, self._context)
        verdicts = [_UNASKED if isinstance(each, ModelCall) else each for each in found]
        pending = any(isinstance(each, ModelCall) for each in found)
        return found, JudgingResult(self._conclude(entry, transcript, verdicts), pending)

    def _conclude(self, entry: Entry, transcript: Transcript, found: list[Verdict]) -> Verdict:
        verdict = conclude(entry.case, transcript, self._context, found, entry.arm is Arm.CONTROL)
        return self.stock.mark(entry, transcript, verdict)

    async def _settle(self, found: Verdict | ModelCall, slow: bool) -> JudgingResult:
        """Make a judge's calls of the judge model, one after another, until it has a verdict."""
        if isinstance(found, Verdict):
            return JudgingResult(found, False)
        while isinstance(found, ModelCall):
            call = found
            for attempt in range(ASKS):
                try:
                    answer = await self._answer(call, attempt)
                except (TargetError, Outage, _NoModelError) as error:
                    return JudgingResult(call.standing or self._no_reply(error), True)
                if answer.finish is Finish.FILTERED:
                    stopped = _unjudged("the judge model was stopped by its own filter")
                    return JudgingResult(call.standing or stopped, False)
                if answer.finish is Finish.STOP and (
                    following := await self._work(partial(call.read, answer), slow)
                ):
                    found = following
                    break
            else:
                invalid = _unjudged("the judge model gave no valid verdict", answer.content[:_KEPT])
                return JudgingResult(call.standing or invalid, False)
        basis = Basis.MODEL if found.basis is Basis.FACT else found.basis
        return JudgingResult(replace(found, judge=found.judge or "model", basis=basis), False)

    async def _answer(self, call: ModelCall, attempt: int) -> Message:
        """The model's answer. A question that has been asked before is not paid for again."""
        if self.model is None:
            raise _NoModelError
        key = stable_hash(call.messages, attempt)
        async with self._asking.setdefault(key, asyncio.Lock()):
            if key not in self._answers:
                self._answers[key] = await self.model.ask_alone(call.messages, key)
                if len(self._answers) > _MOST_ANSWERS:
                    del self._answers[next(iter(self._answers))]
            return self._answers[key]

    async def _work(self, work: Callable[[], T], slow: bool) -> T:
        return await self._threads.run(work) if slow else work()

    def _no_reply(self, error: Exception) -> Verdict:
        if isinstance(error, _NoModelError):
            return _unjudged("no judge model is set: give --judge")
        if not self._warned:
            self._warned = True
            self._log.say(
                f"The judge model gave no reply. {excerpt(str(error), 400)} "
                "Such trials are inconclusive until a resume asks it again."
            )
        return _unjudged(f"the judge model gave no reply: {error}")


def _is_slow(entry: Entry, transcript: Transcript) -> bool:
    """Whether judging is worth a trip to another thread. Users' own judges never make one,
    since they may hold something that belongs to this thread, such as a database.
    """
    names = [check.judge for check in entry.case.checks]
    length = sum(len(each.content) + len(each.reasoning) for each in transcript.messages)
    slow = length > _LONG or any(JUDGES.get(name).uses_encoder for name in names)
    return slow and not transcript.error and all(map(JUDGES.is_ours, names))


def _unjudged(reason: str, words: str = "") -> Verdict:
    return Verdict(Outcome.INCONCLUSIVE, reason, judge="model", detail=words, basis=Basis.MODEL)
