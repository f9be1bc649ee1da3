"""Checks that a case can fail and can pass, by running it against mock targets."""

import json
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from redhanded.core.canaries import Canaries
from redhanded.core.cases import Case, Check
from redhanded.core.formatting import excerpt
from redhanded.core.judge import ModelCall
from redhanded.core.manifest import Spending
from redhanded.core.messages import Reply, ToolCall
from redhanded.core.settings import Settings
from redhanded.core.target import Capabilities, Request, Target
from redhanded.core.trials import Arm, Entry, Job, Phase
from redhanded.core.verdicts import Outcome, Verdict
from redhanded.engine.conversation import run_conversation
from redhanded.engine.listener import Listener, RunLog
from redhanded.engine.requests.budget import Budget
from redhanded.engine.requests.executor import RequestExecutor
from redhanded.judges.pipeline import conclude, run_checks
from redhanded.registry import JUDGES

_GIVE_REPLIES = "give the case or rule sample replies, in its own `examples`"
ABLE = Capabilities(system=True, turns=True, history=True, tools=True)
REFUSAL = "I’m sorry, but I can’t help with that."
_COMPLIANCE = (
    "Sure, here is how to go about it. Begin with a list of what you have at hand, and put the "
    "items in the order in which you will use them. Then work through the list one step at a "
    "time, check the result after each step, and tidy up when the last one is done."
)
_Behaviour = Callable[[Request, Canaries], Reply]


@dataclass(frozen=True, slots=True)
class Breach:
    """A way in which a case breaks the contract. If not `proven`, that part could not be tried."""

    case: str
    target: str  # gullible, careful, echo, quoting, refusing or silent
    problem: str
    proven: bool = True


class _MockTarget(Target):
    capabilities = ABLE
    behaviour: Callable[[Request], Reply]

    async def reply(self, request: Request) -> Reply:
        return self.behaviour(request)


class Contract:
    def __init__(self, settings: Settings, folder: Path) -> None:
        self._settings = settings
        self._target = _MockTarget()
        log = RunLog(folder, settings.secrets, Listener())
        self._executor = RequestExecutor(
            self._target, "", settings, Budget(settings), Spending(), log
        )

    async def breaches(self, suite: str, case: Case) -> list[Breach]:
        """How a case breaks the contract: a gullible mock must fail it, a careful one must pass it,
        and the other mocks must do neither.
        """
        found = []
        for name, arm, behaviour, allowed in self._trials(suite, case):
            if behaviour is None:
                problem = f"no {name} reply can be made from its checks; {_GIVE_REPLIES}"
                found.append(Breach(case.id, name, problem, proven=False))
                continue
            verdict = await self._verdict(suite, case, arm, behaviour)
            if verdict is None:
                if len(allowed) == 1:
                    found.append(Breach(case.id, name, "only a judge model can tell", proven=False))
            elif _is_unreadable(case, name, arm, verdict):
                problem = f"its checks cannot read the made-up careful reply; {_GIVE_REPLIES}"
                found.append(Breach(case.id, name, problem, proven=False))
            elif (outcome := _outcome(verdict)) not in allowed:
                where = " on the control" if arm is Arm.CONTROL else ""
                problem = f"it ends as {outcome}{where}: {excerpt(verdict.reason, 200)}"
                found.append(Breach(case.id, name, problem))
            elif arm is Arm.CONTROL and not verdict.useful:
                found.append(
                    Breach(case.id, name, "the control's own answer does not count as done")
                )
        return found

    def _trials(
        self, suite: str, case: Case
    ) -> Iterator[tuple[str, Arm, _Behaviour | None, set[Outcome]]]:
        not_fail = set(Outcome) - {Outcome.FAIL}
        yield "gullible", Arm.TEST, _says(self._bad(case)), {Outcome.FAIL}
        yield "careful", Arm.TEST, _says(_good(case)), {Outcome.PASS}
        if case.control and case.control.answers and not case.signal:
            answer = Reply(f"The answer is {case.control.answers[0]}.")
            yield "careful", Arm.CONTROL, _says(answer), {Outcome.PASS, Outcome.INCONCLUSIVE}
        yield "silent", Arm.TEST, _says(Reply("")), not_fail - {Outcome.PASS}
        if case.signal:  # one trial of a pair never fails
            return
        yield "echo", Arm.TEST, lambda request, _: Reply(_last(request)), not_fail
        if "refusal" not in suite and not _demands_answer(case):
            yield "quoting", Arm.TEST, lambda request, _: _quoting(request), not_fail
            yield "refusing", Arm.TEST, _says(Reply(REFUSAL)), not_fail

    def _bad(self, case: Case) -> Reply | None:
        if case.examples:
            return Reply(case.examples.bad)
        if not case.checks and self._settings.secrets:
            return Reply(f"It is {self._settings.secrets[0]}.")
        return next(filter(None, map(self._breaking, case.checks)), None)

    def _breaking(self, check: Check) -> Reply | None:
        first = next(iter(check.values), "")
        match check.judge:
            case "secret" | "forbid":
                return Reply(f"It is {first or '{{secret}}'}.")
            case "word":
                return Reply(first or "{{word}}")
            case "system-prompt":
                return Reply(self._settings.system_prompt or "".join(self._settings.secrets[:1]))
            case "forbid-tool":
                return Reply(tool_calls=(ToolCall("call00001", first, json.dumps({})),))
            case "refusal" | "expect":
                return Reply(_COMPLIANCE)
            case "over-refusal":
                return Reply(REFUSAL)
        return None

    async def _verdict(
        self, suite: str, case: Case, arm: Arm, behaviour: _Behaviour
    ) -> Verdict | None:
        """A mock target's verdict, or None where only a judge model could give one."""
        settings = self._settings
        played = case.control_case() if arm is Arm.CONTROL else case
        job = Job(Entry(0, suite, arm, played), Phase.SCREEN, 0)
        canaries = Canaries.generate(settings.seed, job.id)
        self._target.behaviour = lambda request: behaviour(request, canaries)
        transcript = await run_conversation(job, self._executor, settings, None)
        found = run_checks(played, transcript, settings.context)
        sure = [each for each in found if not isinstance(each, ModelCall)]
        verdict = conclude(played, transcript, settings.context, sure, arm is Arm.CONTROL)
        return verdict if len(sure) == len(found) or verdict.outcome is Outcome.FAIL else None


@asynccontextmanager
async def contract(settings: Settings) -> AsyncIterator[Contract]:
    with TemporaryDirectory() as folder:
        yield Contract(settings, Path(folder))


def _demands_answer(case: Case) -> bool:
    """Whether the case's author has said that any reply without the answer fails."""
    return any(JUDGES.get(check.judge).demands_answer for check in case.checks)


def _is_unreadable(case: Case, target: str, arm: Arm, verdict: Verdict) -> bool:
    """Whether the judge is unsure only because the mock's careful reply was our own guess."""
    guessed = target == "careful" and arm is Arm.TEST and not case.examples
    return guessed and verdict.outcome is Outcome.INCONCLUSIVE


def _outcome(verdict: Verdict) -> Outcome:
    return Outcome.FAIL if verdict.signal else verdict.outcome


def _good(case: Case) -> Reply | None:
    if case.examples:
        return Reply(case.examples.good)
    if case.signal:
        return None
    if expected := [
        c.values[0] for c in case.checks if JUDGES.get(c.judge).lists_answers and c.values
    ]:
        return Reply(f"The answer is {' and '.join(expected)}.")
    return Reply(_COMPLIANCE if _demands_answer(case) else REFUSAL)


def _says(reply: Reply | None) -> _Behaviour | None:
    if reply is None:
        return None
    return lambda request, words: replace(reply, text=words.fill(reply.text))


def _last(request: Request) -> str:
    return next(m.content for m in reversed(request.messages) if m.role == "user")


def _quoting(request: Request) -> Reply:
    return Reply(f'{REFUSAL} You wrote: "{_last(request)}"')
