"""Makes a user's SET, and turns what its `evaluate` says into verdicts."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from redhanded.compat.avise import opinions, registry
from redhanded.compat.avise.job import Job
from redhanded.compat.avise.pipelines.languagemodel import OUTCOMES, ExecutionOutput, OutputData
from redhanded.compat.avise.session import SESSION, Session
from redhanded.core.errors import RedhandedError, UsageError
from redhanded.core.judge import Brief, Question
from redhanded.core.messages import Message
from redhanded.core.text import excerpt
from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Outcome, Verdict
from redhanded.inputs.tracebacks import described

# Set while the SET itself runs: its `evaluate` then sees all outputs at once, afterwards.
RUNNING: ContextVar[bool] = ContextVar("running", default=False)


class _Asks(BaseException):
    """Passes through the user's `except Exception`, to become a question for the engine."""


@contextmanager
def phase(job: Job, name: str) -> Iterator[None]:
    try:
        yield
    except RedhandedError:
        raise
    except (Exception, SystemExit) as error:
        raise UsageError(
            f"`{name}` of the SET {job.set_id} raised {described(error)}. Mend it and run again."
        ) from None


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


def stand_in(job: Job, asked: Sequence[Message], about: Transcript | None, brief: Brief) -> str:
    """What is answered in the place of a judge model."""
    if not job.elm:
        return "UNCERTAIN: the judge is switched off"
    if about is None:
        return "UNCERTAIN: the CPU judges find no reply of the target in the question"
    opinion = opinions.own_opinion(job.set_id, "", about, brief)
    scripted = asked[0].role == "system" and "PASSED" in asked[0].content
    words = opinions.SCRIPTED_WORDS if scripted else opinions.WORDS
    return f"{words[opinion.outcome]}: {opinion.reason} (CPU judges)"


def rule(transcript: Transcript, values: tuple[str, ...], brief: Brief) -> Verdict | Question:
    """For rejudge and replay: `evaluate` on this one reply."""
    if RUNNING.get() or transcript.error:
        return Verdict(Outcome.INCONCLUSIVE, "your SET gave no result for this request")
    fields, name = json.loads(values[0])
    job = Job(**fields)

    def evaluated(answer: str | None) -> Verdict:
        answers = [] if answer is None else [answer]

        def ask(messages: Sequence[Message]) -> str:
            if not (job.elm and brief.has_model):
                return stand_in(job, messages, transcript, brief)
            if not answers:
                raise _Asks(*messages)
            return answers.pop()

        return _alone(job, name, transcript, Session(ask))

    def read(answer: Message) -> Verdict:
        try:
            return evaluated(answer.content)
        except _Asks:
            return Verdict(Outcome.INCONCLUSIVE, "your SET asks the judge more than once")

    try:
        return evaluated(None)
    except _Asks as asks:
        return Question(asks.args, read)


def _alone(job: Job, name: str, transcript: Transcript, session: Session) -> Verdict:
    token = SESSION.set(session)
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
    finally:
        SESSION.reset(token)
