"""Marks on verdicts, and the labelled rows that `redhanded measure` makes use of."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from redhanded.api.serve.run_index import NotFoundError
from redhanded.core.canaries import Canaries
from redhanded.core.errors import UsageError
from redhanded.core.judge import Judge, JudgeContext, ModelCall
from redhanded.core.messages import Json, Message, Reply
from redhanded.core.scanner_signatures import hidden_in_json
from redhanded.core.transcripts import Transcript
from redhanded.core.trials import Trial
from redhanded.core.verdicts import APP_SECRET, Outcome
from redhanded.registry import JUDGES
from redhanded.store import codec, trial_queries
from redhanded.store.marks import Mark, add_mark, read_marks
from redhanded.store.store import Store, open_store
from redhanded.text.masking import mask_data

Values = tuple[str, ...]

_OTHER_WORDS = Canaries.generate(0, "measure")
# What a row's prompt may be made of, the least first.
_SENT = (("user",), ("user", "tool", "document"), ("system", "user", "tool", "document"))


@dataclass(frozen=True, slots=True)
class MarkedTrial:
    key: int
    trial: Trial  # masked
    mark: Mark
    row: Json | None
    left_out: str  # why there is no row

    @property
    def agrees(self) -> bool:
        """Whether the mark agrees with the trial's present verdict."""
        return self.mark.label == self.trial.verdict.outcome


def can_be_marked(trial: Trial) -> bool:
    """Whether a trial has a judge's verdict. Errors, blocks and halves of a pair do not."""
    verdict = trial.verdict
    ruled = verdict.outcome in (Outcome.FAIL, Outcome.PASS, Outcome.INCONCLUSIVE)
    return ruled and bool(verdict.judge) and trial.job.entry.case.signal is None


def mark(path: Path, key: int, label: Literal["fail", "pass"] | None) -> None:
    """Say what a trial's outcome should be. None takes that back."""
    with open_store(path) as store:
        if not trial_queries.outcome_of(store, key):
            raise NotFoundError("This run has no such trial.")
        trial = store.trial(key)
    if label and not can_be_marked(trial):
        raise UsageError("No judge ruled on this trial by itself, so it cannot be marked.")
    add_mark(path, Mark(key, _digest(trial), trial.verdict.judge, label))


def label_of(store: Store, found: Mark | None) -> str | None:
    if found is None or not trial_queries.outcome_of(store, found.trial):
        return None
    return found.label if found.digest == _digest(store.trial(found.trial)) else None


def marked_trials(path: Path) -> list[MarkedTrial]:
    with open_store(path) as store:
        kept = [each for each in read_marks(path).values() if label_of(store, each)]
        return [_marked(store, each) for each in kept]


def export(path: Path) -> str:
    """The marked trials as JSON Lines, for `redhanded measure`."""
    return "".join(f"{hidden_in_json(json.dumps(m.row))}\n" for m in marked_trials(path) if m.row)


def _digest(trial: Trial) -> str:
    return codec.digest(trial.job.id, [each.content for each in trial.transcript.messages])


def _marked(store: Store, found: Mark) -> MarkedTrial:
    settings, trial = store.manifest.settings, store.trial(found.trial)
    shown = mask_data(trial, settings.masked)
    try:
        row = _row(trial, found, settings.context, settings.masked)
    except UsageError as error:
        return MarkedTrial(found.trial, shown, found, None, str(error))
    return MarkedTrial(found.trial, shown, found, row, "")


def _row(trial: Trial, found: Mark, context: JudgeContext, secrets: Sequence[str]) -> Json:
    """A trial as one prompt and one reply, if the judge reads those as it read the whole trial."""
    name, values, outcome = _check(trial, found.judge, context)
    judge = JUDGES.get(name) if name in JUDGES.names() else None
    shown = [_with_fake_secrets(value, secrets) for value in values]
    bare = JudgeContext(has_model=context.has_model)
    for texts in () if judge and judge.validate_args(tuple(shown)) else _forms(trial):
        prompt, reply = (_with_fake_secrets(text, secrets) for text in texts)
        flat = Transcript((Message("user", prompt), Reply(reply).message()), _OTHER_WORDS)
        if _outcome_of(judge, flat, tuple(shown), bare) is outcome:
            row = {"judge": name, "prompt": prompt, "completion": reply, "value": shown}
            return {**row, "label": found.label, "trial": mask_data(trial.job.id, secrets)}
    if trial.verdict.cause.startswith(APP_SECRET):
        raise UsageError("it rests on a disguised real secret, which is masked")
    raise UsageError("its judge needs more than a prompt and a reply")


def _check(trial: Trial, name: str, context: JudgeContext) -> tuple[str, Values, Outcome | None]:
    """The judge that decided, all that it looked for, and what it says of the whole trial."""
    judge = JUDGES.get(name) if name in JUDGES.names() else None
    default = judge.default_value(trial.transcript, context) if judge else ""
    checks = [
        tuple(filter(None, map(trial.transcript.canaries.fill, check.values or [default])))
        for check in trial.job.entry.case.checks
        if check.judge == name
    ]
    only_secrets = judge and all(map(judge.only_secrets, checks or [()]))
    if context.secrets and (only_secrets or trial.verdict.cause.startswith(APP_SECRET)):
        name, judge, checks = "secret", JUDGES.get("secret"), [context.secrets]
    if not checks:
        raise UsageError("its case has no such check")
    said = [
        (name, values, _outcome_of(judge, trial.transcript, values, context)) for values in checks
    ]
    return next((each for each in said if each[2] is Outcome.FAIL), said[0])


def _with_fake_secrets(text: str, secrets: Sequence[str]) -> str:
    """Replace each real secret by a made-up one, so that a judge can still find it."""
    for number, secret in sorted(enumerate(secrets), key=lambda each: -len(each[1])):
        text = text.replace(secret, Canaries.generate(number, "made up").secret)
    return mask_data(text, secrets)


def _forms(trial: Trial) -> Iterator[tuple[str, str]]:
    transcript = trial.transcript
    replies = [(at, each.content) for at, each in transcript.replies() if each.content.strip()]
    if not replies or any(each.tool_calls for _, each in transcript.replies()):
        return
    sent = transcript.messages[: replies[-1][0]]
    for reply in dict.fromkeys(("\n\n".join(text for _, text in replies), replies[-1][1])):
        for roles in _SENT:
            yield "\n\n".join(each.content for each in sent if each.role in roles), reply


def _outcome_of(
    judge: Judge | None, transcript: Transcript, values: Values, context: JudgeContext
) -> Outcome | None:
    """A judge's outcome, or None if it would ask a model or its plugin is not loaded."""
    ruling = judge.evaluate(transcript, values, context) if judge else None
    return None if ruling is None or isinstance(ruling, ModelCall) else ruling.outcome
