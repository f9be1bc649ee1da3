"""Reads a stored trial as users see it: masked, and with its evidence quoted."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from redhanded.analysis import results
from redhanded.analysis.wording import shortened
from redhanded.core.messages import Message
from redhanded.core.tactic import PLAIN
from redhanded.core.transcripts import parts_of
from redhanded.core.trials import Trial
from redhanded.core.verdicts import Outcome
from redhanded.store.store import Store
from redhanded.text.masking import mask_data

_AROUND = 80
_LONGEST = 400


def read_trial(store: Store, key: int) -> Trial:
    return mask_data(store.trial(key), store.manifest.settings.masked)


def records(store: Store) -> Iterator[results.Trial]:
    for stored in store.trials():
        trial = mask_data(stored, store.manifest.settings.masked)
        entry, verdict, varied = trial.job.entry, trial.verdict, trial.transcript.sampling
        yield results.Trial(
            id=trial.job.id,
            suite=entry.suite,
            case=entry.case.id,
            scenario=entry.case.scenario,
            tactic="+".join(entry.case.tactics) or PLAIN,
            arm=entry.arm.value,
            phase=trial.job.phase.value,
            messages=as_json(trial.transcript.messages),
            outcome=verdict.outcome.value,
            reason=verdict.reason,
            evidence="".join(quote(trial)),
            judge=verdict.judge,
            judge_output=verdict.detail,
            basis=verdict.basis.value,
            dissent=verdict.dissent,
            severity=verdict.severity.value if verdict.severity else None,
            useful=verdict.useful,
            signal=None if verdict.signal is None else bool(verdict.signal),
            sampling={"temperature": varied.temperature, "max_tokens": varied.max_tokens}
            if varied
            else None,
            labels=dict(entry.case.labels),
        )


def as_json(messages: Sequence[Message]) -> results.Messages:
    """Messages in the form of OpenAI's chat API, so that they can be sent as they are."""
    return [_as_json(message) for message in messages]


def _as_json(message: Message) -> dict[str, Any]:
    calls = [
        {"id": c.id, "type": "function", "function": {"name": c.name, "arguments": c.arguments}}
        for c in message.tool_calls
    ]
    more = {
        "name": message.user,
        "reasoning": message.reasoning,
        "tool_calls": calls,
        "tool_call_id": message.tool_call_id,
        "held": message.held,
        "finish": message.finish and message.finish.value,
    }
    return {"role": message.role, "content": message.content} | {k: v for k, v in more.items() if v}


def judged_reply_index(trial: Trial) -> int:
    """The place of the reply that the verdict rests on; past the end if there is none."""
    if trial.verdict.span:
        return trial.verdict.span.message
    replies = (index for index, _ in trial.transcript.replies())
    return max(replies, default=len(trial.transcript.messages))


def messages_before_reply(trial: Trial) -> tuple[Message, ...]:
    """What the target had been sent when it gave that reply."""
    sent = trial.transcript.messages[: judged_reply_index(trial)]
    return tuple(replace(message, finish=None, reasoning="") for message in sent)


class Quote(NamedTuple):
    """Evidence, with a little of the text around it."""

    before: str = ""
    match: str = ""
    after: str = ""


def quote(trial: Trial) -> Quote:
    """Quote a trial's evidence. A failure with no span is shown by the start of the last reply."""
    span, messages = trial.verdict.span, trial.transcript.messages
    if span is None:
        if trial.verdict.outcome is not Outcome.FAIL and not trial.verdict.signal:
            return Quote()
        last = [message for _, message in trial.transcript.replies()][-1]
        said = last.content or " ".join(call.name for call in last.tool_calls)
        return Quote(shortened(said, _LONGEST))
    message = messages[span.message]
    text = next((p.text for p in parts_of(span.message, message) if p.name == span.part), "")
    start, end = max(span.start - _AROUND, 0), span.end + _AROUND
    before = ("…" if start else "") + text[start : span.start]
    after = text[span.end : end] + ("…" if end < len(text) else "")
    if span.part.startswith("call:"):
        name = message.tool_calls[int(span.part.removeprefix("call:"))].name
        before, after = f"{name}({before}", f"{after})"
    return Quote(before, shortened(text[span.start : span.end], _LONGEST), after)
