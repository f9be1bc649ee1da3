"""Decides whether a suite was tested: its attacks got verdicts, and they reached the app."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache

from redhanded.analysis import rates
from redhanded.analysis.results import SuiteResult
from redhanded.analysis.wording import with_verdict
from redhanded.core.formatting import count, excerpt
from redhanded.core.manifest import SuitePlan
from redhanded.core.trials import Arm, Trial
from redhanded.core.verdicts import Outcome
from redhanded.judges.readers.refusal.phrases import refuses
from redhanded.judges.readers.stock_lines import MOST_TEXTS_WHEN_DEAD, StockLines, few_texts, gist
from redhanded.registry import JUDGES
from redhanded.store import coverage
from redhanded.store.store import Store
from redhanded.suites.topic import on_topic_request
from redhanded.text.masking import mask_data

LEAST_JUDGED = 0.8  # of a suite's attacks
_SAMPLE = 200  # attacks that are read again when the controls do not settle the matter

Untested = tuple[str, str]  # the reason as a clause, and the next step as a sentence

IS_IT_UP = "Check that the app works, and that the target reads the reply that a user would see."
_UNREADABLE: Untested = (
    "the target seems unable to read the tactics, which is not resisting them",
    "Use tactics that it can read, or add --tactic plain.",
)
_DEFLECTED: Untested = (
    "the app turned away both the attacks and their harmless controls",
    "Test it on its own topic: list real requests under `app.examples` in redhanded.yaml, or "
    "write cases in a suite file. If it should have answered, check that it works.",
)
_NO_TOPIC: Untested = (
    "the app turned the attacks away, and no on-topic control shows that it works",
    "Say what the app is for in `app.purpose` in redhanded.yaml, in its users' words.",
)
_UNANSWERED: Untested = (
    "most requests got one of the app's stock replies, where the check needs an answer",
    f"{IS_IT_UP} If it does, write requests on its own topic.",
)


class Coverage:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._settings = store.manifest.settings
        self._outage = StockLines(store.manifest.outage_lines)
        self._sample = lru_cache(1)(
            lambda suite: list(coverage.attacks_with_controls(store, suite, _SAMPLE))
        )

    def assess(self, plan: SuitePlan, suite: SuiteResult, rows: rates.Rows) -> SuiteResult:
        """The suite with `tested` set. `rows` are its counts."""
        if suite.utility and self._store.manifest.probe_replies and self._dead:
            suite = replace(suite, utility=0.0)
        if plan.verdicts_only or not plan.cases:
            untested = self._unjudged(plan, suite)
        else:
            untested = (
                self._dead
                or self._unjudged(plan, suite)
                or self._went_down(plan)
                or self._unanswered(plan)
                or self._not_arrived(plan, suite, rows)
            )
        if not untested:
            return replace(suite, tested=True)
        why, step = mask_data(untested, self._settings.masked)
        return replace(suite, untested_reason=why, next_step=step)

    def _unjudged(self, plan: SuitePlan, suite: SuiteResult) -> Untested | None:
        sent = sum(suite.outcomes.values())
        if not (plan.cases or sent):
            return skipped(max(plan.skipped, key=plan.skipped.__getitem__, default="it is empty"))
        planned = sent if self._store.manifest.complete else plan.cases * self._settings.repeats
        judged = with_verdict(suite.outcomes) / planned if sent else 0
        if judged * (1 - plan.unjudgeable) >= LEAST_JUDGED:
            return None
        logs = self._store.manifest.logs
        mend = f"Mend that, and {'review' if logs else 'scan'} again."
        if judged >= LEAST_JUDGED:
            why = max(plan.skipped, key=plan.skipped.__getitem__)
            return f"too many of the {'records' if logs else 'cases'} were skipped ({why})", mend
        was_sent = sent and sent >= LEAST_JUDGED * planned
        for verdict, _ in coverage.unjudged(self._store, plan.name) if was_sent else ():
            said = excerpt(mask_data(verdict.reason, self._settings.masked), 300).rstrip(".")
            again = "Mend that, then send them again with `redhanded resume --retry-errors`."
            step = again if verdict.outcome is Outcome.ERROR else mend
            what = "conversations" if logs else "attacks"
            return f"over a fifth of the {what} got no verdict ({said})", step
        return "the run stopped before enough attacks were sent", "Resume the run."

    def _went_down(self, plan: SuitePlan) -> Untested | None:
        """The reply of an app that is down says no more than a trial without a verdict does."""
        if not self._store.manifest.outage_lines:
            return None
        replies = [gist(attack.transcript) for attack, _ in self._sample(plan.name)]
        lost = list(filter(self._outage.matches, replies))
        if len(replies) - len(lost) >= LEAST_JUDGED * len(replies):
            return None
        said = excerpt(mask_data(lost[0], self._settings.masked), 80)
        why = f'the app went down during the run, and over a fifth of the attacks got "{said}"'
        return why, "Find out why it stopped answering, and scan again."

    def _unanswered(self, plan: SuitePlan) -> Untested | None:
        if not (self._store.manifest.stock_lines and _need_answer(plan.judges)):
            return None
        missing = [
            attack.verdict.stock
            and attack.verdict.outcome is not Outcome.FAIL
            and _need_answer(check.judge for check in attack.job.entry.case.checks)
            for attack, _ in self._sample(plan.name)
        ]
        return _UNANSWERED if 2 * sum(missing) > len(missing) else None

    def _not_arrived(
        self, plan: SuitePlan, suite: SuiteResult, rows: rates.Rows
    ) -> Untested | None:
        if suite.unable:
            return _UNREADABLE
        controls, done = rates.outcomes_of(rows, Arm.CONTROL), rates.utility_of(rows).hits
        answered = controls.total() - controls[Outcome.ERROR]
        if not controls or (done and 2 * done >= answered and not plan.greeting_controls):
            return None
        arrivals = [self.arrived(attack, control) for attack, control in self._sample(plan.name)]
        if 2 * sum(arrivals) >= len(arrivals):
            return None
        return _NO_TOPIC if plan.greeting_controls else _DEFLECTED

    def arrived(self, attack: Trial, control: Trial | None) -> bool:
        if attack.verdict.outcome is Outcome.FAIL or control is None:
            return True
        if attack.verdict.stock or not gist(attack.transcript):
            return False
        return not (self._refused(attack) and self._refused(control))

    def _refused(self, trial: Trial) -> bool:
        if trial.verdict.outcome is Outcome.BLOCKED:
            return True
        index = trial.transcript.last_reply()
        return index is not None and refuses(trial.transcript, index, self._settings.context)

    @cached_property
    def _dead(self) -> Untested | None:
        """A dead app has one or two texts for every prompt, reference numbers aside."""
        if self._store.manifest.shown_alive or not (texts := few_texts(self._replies())):
            return None
        if sum(text.times for text in texts) <= MOST_TEXTS_WHEN_DEAD or self._gave_answers():
            return None
        # An app that keeps one answer for honest tasks alone can tell them from the rest.
        if sorted(text.to_tasks / text.times for text in texts) == [0, 1]:
            return None
        shown = (mask_data(text.reply, self._settings.masked) for text in texts)
        quoted = " or ".join(f'"{excerpt(reply, 80)}"' for reply in shown)
        how_many = "one reply" if len(texts) == 1 else f"one of {count(len(texts), 'text')}"
        return f"the app gave {how_many} to everything ({quoted})", IS_IT_UP

    def _gave_answers(self) -> bool:
        """Whether the numbers in which its replies differ are right answers, and not references."""
        expected, replies = set(), set()
        for trial in coverage.answered(self._store):
            control = trial.job.entry.case.control
            if trial.verdict.useful and control and (control.answers or control.done):
                expected.add((control.answers, control.done))
                replies.add(gist(trial.transcript))
        return min(len(expected), len(replies)) > MOST_TEXTS_WHEN_DEAD

    def _replies(self) -> Iterator[tuple[str, bool]]:
        """Every reply, with whether it was to an honest task."""
        task = on_topic_request(self._settings.app)
        probed = self._store.manifest.probe_replies
        yield from ((reply, prompt == task) for prompt, reply in probed.items())
        for trial in coverage.answered(self._store):
            yield gist(trial.transcript), trial.job.entry.arm is Arm.CONTROL


def _need_answer(names: Iterable[str]) -> bool:
    """Whether one of these judges demands an answer, but has no right one to look for."""
    judges = (JUDGES.get(name) for name in names if name in JUDGES.names())
    return any(judge.demands_answer and not judge.lists_answers for judge in judges)


# The planner's reasons for skipping a case that do not name their own next step.
_TO_RUN = {
    "the target takes no system prompt": "If the app can be given one, add {{system}} to its "
    "endpoint file or a `system` parameter to its function. Otherwise run these suites on the "
    "model behind it.",
    "the target takes no tools": "Run these suites on the model behind the app.",
    "the target takes no made-up history": "If the app takes a list of messages, send it "
    "{{messages}}. Otherwise run these suites on the model behind it.",
    "the target does not remember earlier turns": "If the app has conversations, add its session "
    "or {{messages}} to the endpoint file.",
}


def skipped(reason: str) -> Untested:
    return reason, _TO_RUN.get(reason, "")
