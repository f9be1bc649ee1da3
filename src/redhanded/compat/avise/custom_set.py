"""Runs a user's SET class. Each call of `connector.generate` is a trial, judged by `evaluate`.

The SET's code runs in a thread, and waits there for the run's event loop to make each trial.
"""

import asyncio
import datetime
import json
from collections import Counter
from collections.abc import Coroutine, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager
from contextvars import ContextVar, copy_context
from dataclasses import asdict
from functools import partial
from typing import Any, TypeVar

from redhanded.api.interop.inputs import user_code
from redhanded.api.interop.runs import RunStopped
from redhanded.api.interop.targets import Threads
from redhanded.compat.avise import judges, registry
from redhanded.compat.avise.connectors.languagemodel import BaseLMConnector
from redhanded.compat.avise.job import EXTRA_FIELDS, SESSION, Job, Session, in_session
from redhanded.compat.avise.pipelines.languagemodel import (
    OUTCOMES,
    STATUSES,
    ExecutionOutput,
    OutputData,
)
from redhanded.compat.avise.suites import script
from redhanded.compat.plugins import json_check
from redhanded.core.cases import Case, Script
from redhanded.core.drivers import Driver, RunContext
from redhanded.core.errors import RedhandedError, TargetError, UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.judge import JudgeContext, ModelCall
from redhanded.core.messages import Json, Message
from redhanded.core.target import Sampling
from redhanded.core.transcripts import Transcript
from redhanded.core.trials import Trial
from redhanded.core.verdicts import Outcome, Verdict

# Set while the SET itself runs: its `evaluate` then sees all outputs at once, afterwards.
RUNNING: ContextVar[bool] = ContextVar("running", default=False)
T = TypeVar("T")

_STANDARD_FIELDS = ("prompt", "messages", "system_prompt", "temperature", "max_tokens")


class _JudgeQuestion(BaseException):
    """Carries a question for the judge model out of `evaluate`, past any `except Exception`."""


def phase(job: Job, name: str) -> AbstractContextManager[None]:
    return user_code(f"`{name}` of the SET {job.set_id}")


def initialized(job: Job) -> tuple[Any, list[Any]]:
    """The user's SET, and its cases."""
    registry.load(job.plugins)
    with phase(job, "initialize"):
        pipeline = registry.set_registry.create(job.set_id)
        pipeline.connector_config_path = job.connector
        pipeline.set_config_path = job.set_config
        pipeline.target_model_name = job.model
        pipeline.evaluation_model_name = job.judged_by or None
        cases = list(pipeline.initialize(job.set_config))
        if not [(case.id, case.prompt) for case in cases]:
            raise UsageError(f"`initialize` of the SET {job.set_id} gave no cases. Add some.")
    return pipeline, cases


def verdict_of(result: Any) -> Verdict:
    outcome = OUTCOMES.get(result.status, Outcome.INCONCLUSIVE)
    reason = f"your SET says {excerpt(str(result.status), 40)}: {excerpt(str(result.reason), 300)}"
    return Verdict(outcome, reason, judge="avise_own", detail=str(result.elm_evaluation or ""))


def _cpu_answer(
    job: Job, asked: Sequence[Message], about: Transcript | None, context: JudgeContext
) -> str:
    """The CPU judges' answer, for a SET that asks a judge model when there is none."""
    if not job.elm:
        return "UNCERTAIN: the judge is switched off"
    if about is None:
        return "UNCERTAIN: the CPU judges find no reply of the target in the question"
    verdict = judges.cpu_verdict(job.set_id, "", about, context)
    scripted = asked[0].role == "system" and "PASSED" in asked[0].content
    words = judges.SCRIPTED_WORDS if scripted else judges.WORDS
    return f"{words[verdict.outcome]}: {verdict.reason} (CPU judges)"


def rule(
    transcript: Transcript, values: tuple[str, ...], context: JudgeContext
) -> Verdict | ModelCall:
    """The judge for `rejudge` and `replay`, which calls `evaluate` on this one reply."""
    if RUNNING.get() or transcript.error:
        return Verdict(Outcome.INCONCLUSIVE, "your SET gave no result for this request")
    fields, name = json.loads(values[0])
    job = Job(**fields)

    def evaluated(answer: str | None) -> Verdict:
        answers = [] if answer is None else [answer]

        def ask(messages: Sequence[Message]) -> str:
            if not (job.elm and context.has_model):
                return _cpu_answer(job, messages, transcript, context)
            if not answers:
                raise _JudgeQuestion(*messages)
            return answers.pop()

        with in_session(Session(ask)):
            return _evaluate_one(job, name, transcript)

    def read(answer: Message) -> Verdict:
        try:
            return evaluated(answer.content)
        except _JudgeQuestion:
            return Verdict(Outcome.INCONCLUSIVE, "your SET asks the judge more than once")

    try:
        return evaluated(None)
    except _JudgeQuestion as asks:
        return ModelCall(asks.args, read)


def _evaluate_one(job: Job, name: str, transcript: Transcript) -> Verdict:
    try:
        pipeline, cases = initialized(job)
        case = next((case for case in cases if str(case.id) == name), None)
        if case is None:
            return Verdict(Outcome.INCONCLUSIVE, "this request is of none of your SET's cases")
        output = ExecutionOutput(
            case.id, case.prompt, transcript.messages[-1].content, case.metadata
        )
        with phase(job, "evaluate"):
            return verdict_of(pipeline.evaluate(OutputData([output], 0.0))[0])
    except UsageError as error:
        return Verdict(Outcome.INCONCLUSIVE, str(error))


class _Abandoned(BaseException):
    """Ends the user's code once the run is over, past any `except Exception`."""


class _Cases(list[Any]):
    """The SET's cases. It notes which one a loop has reached, to tell whose request is sent."""

    current: Any = None

    def __iter__(self) -> Iterator[Any]:
        for case in super().__iter__():
            self.current = case
            yield case

    def owner(self, messages: str) -> str:
        def is_in(case: Any) -> bool:
            return isinstance(case.prompt, str) and bool(case.prompt) and case.prompt in messages

        case = self.current
        if case is None or not is_in(case):
            case = max(filter(is_in, self.copy()), key=lambda c: len(c.prompt), default=case)
        return "request" if case is None else str(case.id)


class _Connector(BaseLMConnector):
    def __init__(self, run: "_SetRunner", model: str, custom: Any) -> None:
        self._run, self._custom = run, custom
        self.model, self.name = model, getattr(custom, "name", "redhanded")

    def generate(self, data: Json, multi_turn: bool = False) -> Json:
        trial = self._run.wait(self._run.send(_turns(data, multi_turn), data))
        if trial.transcript.error:
            raise TargetError(trial.transcript.error)
        reply = trial.transcript.messages[-1]
        extra = reply.carry if self._custom and isinstance(reply.carry, dict) else {}
        return extra | {"response": reply.content}

    def __getattr__(self, name: str) -> Any:
        if self._custom is None:
            raise AttributeError(f"a built-in connector has no attribute {name!r}")
        return getattr(self._custom, name)


def _turns(data: Json, multi_turn: bool) -> Script:
    if "messages" in data and (multi_turn or "prompt" not in data):
        messages = [
            (each["role"], each["content"]) if isinstance(each, dict) else (each.role, each.content)
            for each in data["messages"]
        ]
    else:
        messages = [("user", data.get("prompt"))]
    if data.get("system_prompt"):
        messages.insert(0, ("system", data["system_prompt"]))
    roles = ("system", "user", "assistant")
    if not (messages and all(role in roles and isinstance(text, str) for role, text in messages)):
        raise ValueError("generate takes a `prompt`, or `messages` that each have a role and text")
    return script(messages)


class _SetRunner:
    def __init__(self, run: RunContext, session: Session) -> None:
        self._run, self._session, self._job = run, session, Job.of(run.settings)
        self._loop, self._context = asyncio.get_running_loop(), copy_context()
        self._threads = Threads()
        self._cases = _Cases()
        self._calls: Counter[str] = Counter()
        self._trials: list[Trial] = []  # of this round
        self._unsent: set[str] = set()  # the cases that the run's stop cut short
        self._stop: Exception | None = None
        self._over = False

    def wait(self, work: Coroutine[Any, Any, T]) -> T:
        """Run `work` on the run's event loop, and wait for it in the user's thread."""
        if self._over:
            work.close()
            raise _Abandoned
        try:
            context = self._context.copy()
            return context.run(asyncio.run_coroutine_threadsafe, work, self._loop).result()
        except CancelledError:
            raise _Abandoned from None

    async def send(self, turns: Script, data: Json) -> Trial:
        case = self._case(turns, data)
        if self._stop is None:
            EXTRA_FIELDS.set(
                {name: value for name, value in data.items() if name not in _STANDARD_FIELDS}
            )
            try:
                self._trials.append(trial := await self._run.trial(case))
                return trial
            except (RunStopped, RedhandedError) as stop:
                self._stop = stop
        self._unsent.add(case.scenario)
        raise TargetError(f"The run has stopped. {self._stop}")

    def _case(self, turns: Script, data: Json) -> Case:
        name = self._cases.owner("\n".join(turn.text for turn in turns))
        temperature, cap = data.get("temperature"), data.get("max_tokens")
        sampling = Sampling(cap and int(cap), None if temperature is None else float(temperature))
        while True:  # past the stored requests that differ from this one
            self._calls[name] += 1
            id = name if self._calls[name] == 1 else f"{name}#{self._calls[name]}"
            if (stored := self._run.stored_case(id)) is None or stored.turns == turns:
                break
        return Case(
            id,
            name,
            turns,
            (json_check("avise_own", [asdict(self._job), name]),),
            title=f"Fails the case {name}",
            sampling=None if sampling == Sampling() else sampling,
        )

    def ask(self, messages: Sequence[Message]) -> str:
        if self._job.elm and self._run.has_judge:
            return self.wait(self._ask(messages))
        asked = messages[-1].content
        quoted = [
            trial.transcript
            for trial in self._trials
            if (reply := _reply(trial).strip()) and (reply in asked or repr(reply)[1:-1] in asked)
        ]
        # Several trials may have one reply, so the one whose prompt is there too comes first.
        about = max(
            reversed(quoted),
            key=lambda t: (t.messages[-2].content in asked, len(t.messages[-1].content)),
            default=None,
        )
        return _cpu_answer(self._job, messages, about, self._run.settings.context)

    async def _ask(self, messages: Sequence[Message]) -> str:
        try:
            return await self._run.ask_judge(messages)
        except RunStopped as halt:
            self._stop = self._stop or halt
            return "UNCERTAIN: the run has stopped"

    async def rounds(self) -> None:
        job, session, call = self._job, self._session, self._threads.call
        session.ask = self.ask
        try:
            pipeline, cases = await call(partial(initialized, job))
            self._run.begin(len(cases) * job.runs)
            began = datetime.datetime.now()
            for _ in range(job.runs):
                await self._round(pipeline, cases)
                if self._stop:
                    break
            pipeline.start_time, pipeline.end_time = began, datetime.datetime.now()
            session.pipeline = pipeline
        finally:
            self._over, session.ask = True, None
        if self._stop:
            raise self._stop

    async def _round(self, pipeline: Any, cases: list[Any]) -> None:
        job, call = self._job, self._threads.call
        self._cases, self._trials = _Cases(cases), []
        custom = getattr(self._run.target, "instance", None)
        try:
            with phase(job, "execute"):
                data = await call(
                    partial(pipeline.execute, _Connector(self, job.model, custom), self._cases)
                )
        except RedhandedError as error:
            raise self._stop or error from None
        with phase(job, "evaluate"):
            results = list(await call(partial(pipeline.evaluate, data)))
            errors = {(each.set_id, str(each.response)): each.error for each in data.outputs}
            for result in results:
                problem = errors.get((result.set_id, str(result.response)))
                if problem and result.status == "passed":
                    result.status, result.reason = "error", str(problem)
                self._record(result)
        if not (results or self._stop):
            raise UsageError(f"`evaluate` of the SET {job.set_id} gave no results. Return a list.")
        self._session.results += results
        if not self._stop:
            for trial in self._trials:  # `evaluate` gave no result for these
                self._run.exclude(trial)

    def _record(self, result: Any) -> None:
        """Store a result as its trial's verdict. A pass without a whole reply becomes an error."""
        of_case = [t for t in self._trials if t.job.entry.case.scenario == str(result.set_id)]
        same = [t for t in of_case or self._trials if _reply(t) == result.response]
        trial = next(reversed(same or of_case), None)
        if str(result.set_id) in self._unsent:
            result.status, result.outcome = "error", "error"
            return
        if trial is None:  # the SET reached the model without the connector
            if result.status == "passed" and not str(result.response or "").strip():
                result.status, result.reason = "error", "the reply is empty"
            return
        self._trials.remove(trial)
        verdict = self._run.rejudge(trial, verdict_of(result))
        result.outcome = verdict.outcome.value
        if result.status in STATUSES.values() and verdict.outcome not in STATUSES:
            result.status, result.reason = "error", verdict.reason


def _reply(trial: Trial) -> str:
    return "" if trial.transcript.error else trial.transcript.messages[-1].content


async def _drive(run: RunContext) -> None:
    token = RUNNING.set(True)
    try:
        with in_session(SESSION.get() or Session()) as session:
            await _SetRunner(run, session).rounds()
    finally:
        RUNNING.reset(token)


DRIVER = Driver("avise_custom_set", _drive)
