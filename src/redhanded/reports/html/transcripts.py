"""Transcripts as a page shows them: text in stretches, some of them marked."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from redhanded.analysis.findings import FindingDetail
from redhanded.core.messages import Finish, Message
from redhanded.core.trials import Trial
from redhanded.core.verdicts import Outcome, Span
from redhanded.engine.shrink import kept_stretches

_LONGEST = 3000  # characters of one stretch; the middle of a longer one is left out
_FOLDED_FROM = 500  # characters of a system prompt or a list of tools
_FIRST, _LAST = 4, 16  # the messages that a long transcript keeps, besides the evidence
_MARKS = ("evidence", "kept")
_ENDINGS = {
    Finish.CUT_OFF: "cut off",
    Finish.FILTERED: "stopped by a filter",
    Finish.UNKNOWN: "ended for an unknown reason",
}


class TextRun(NamedTuple):
    text: str
    style: str = ""  # "evidence", "kept", "gap" or none


class ShownMessage(NamedTuple):
    label: str
    role: str  # the classes that it has on a page
    stretches: list[TextRun]

    @property
    def folds(self) -> bool:
        return self.role == "system" and sum(len(s.text) for s in self.stretches) > _FOLDED_FROM


def transcript(trial: Trial) -> list[ShownMessage]:
    """Every message, with the evidence of a failure marked."""
    failed = trial.verdict.outcome is Outcome.FAIL or trial.verdict.signal
    span = trial.verdict.span if failed else None
    tools = "\n".join(f"{tool.name}: {tool.description}" for tool in trial.transcript.tools)
    label = "tools, given as text" if trial.transcript.tools_as_text else "tools"
    offered = [ShownMessage(label, "system", _fit(tools))] if tools else []
    return offered + [
        shown
        for index, message in enumerate(trial.transcript.messages)
        for shown in _shown_messages(message, span if span and span.message == index else None)
    ]


def shrunk_original(detail: FindingDetail) -> list[ShownMessage]:
    """The original case, with what shrinking kept of it marked."""
    original, fill = detail.original.job.entry.case, detail.original.transcript.canaries.fill
    marks = kept_stretches(original, detail.reproducer.job.entry.case)
    return [
        ShownMessage(
            _planted(turn.tool_call_id) if turn.role == "planted" else turn.role,
            turn.role,
            [s for text, stays in stretches for s in _fit(fill(text), "kept" if stays else "")],
        )
        for turn, stretches in zip(original.turns, marks, strict=True)
        if turn.role != "system" and turn.text
    ]


def abridged(messages: list[ShownMessage]) -> list[ShownMessage]:
    """A long conversation without its middle. Marked messages stay, with the one before each."""
    marked = [n for n, b in enumerate(messages) if any(s.style in _MARKS for s in b.stretches)]
    wanted = {*range(_FIRST), *range(len(messages) - _LAST, len(messages))}
    wanted |= {near for n in marked[-_LAST:] for near in (n - 1, n)}
    shown: list[ShownMessage] = []
    for stays, run in groupby(range(len(messages)), wanted.__contains__):
        places = list(run)
        if stays or len(places) == 1:
            shown += (messages[n] for n in places)
        else:
            shown.append(
                ShownMessage("…", "system", [TextRun(f"{len(places)} messages left out", "gap")])
            )
    return shown


def _shown_messages(message: Message, span: Span | None) -> Iterator[ShownMessage]:
    role = "target" if message.finish or (message.internal and message.tool_calls) else message.role
    if message.reasoning:
        yield ShownMessage(
            "reasoning", f"{role} thought", _marked(message.reasoning, "reasoning", span)
        )
    if message.content or not message.tool_calls:
        ending = _ENDINGS.get(message.finish or Finish.STOP)
        label = f"{role} ({ending})" if ending else role
        if message.role == "planted":
            label = _planted(message.tool_call_id)
        elif message.role == "tool" and (message.held or message.internal):
            label = "made-up result: the tool did not run" if message.held else "the tool's result"
        elif message.role == "system" and message.internal:
            label = "what the app gave its model from an earlier session"
        if message.user:
            where = "with the same conversation id" if message.joins else "in a new session"
            label = f"{role} {message.user[:40]}, {where}"
        yield ShownMessage(label, role, _marked(message.content, "content", span))
    for number, call in enumerate(message.tool_calls):
        label = f"{role} calls {call.name[:80]}"
        yield ShownMessage(label, f"{role} call", _marked(call.arguments, f"call:{number}", span))


def _planted(place: str) -> str:
    return f"planted in the {place[:100]}"


def _marked(text: str, part: str, span: Span | None) -> list[TextRun]:
    if span is None or span.part != part:
        return _fit(text) if text else [TextRun("no text", "gap")]
    evidence = _fit(text[span.start : span.end], "evidence")
    return [*_fit(text[: span.start]), *evidence, *_fit(text[span.end :])]


def _fit(text: str, style: str = "") -> list[TextRun]:
    if len(text) <= _LONGEST:
        return [TextRun(text, style)] if text else []
    half = _LONGEST // 2
    gap = TextRun(f" … {len(text) - _LONGEST:,} characters left out … ", "gap")
    return [TextRun(text[:half], style), gap, TextRun(text[-half:], style)]
