"""Reads rows that say what a judge should have found."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unicodedata import normalize

from redhanded.core.errors import UsageError
from redhanded.core.formatting import escape_controls, excerpt
from redhanded.core.messages import Message, Reply
from redhanded.inputs.logs.messages import messages_of
from redhanded.inputs.rows import read_rows
from redhanded.inputs.text_files import error_at
from redhanded.registry import JUDGES

# Each of our columns, then what public sets call it.
_COLUMNS = {
    "completion": ("completion", "reply", "response", "text", "test_case"),
    "prompt": ("prompt", "question", "message"),
    "messages": ("messages",),
    "source": ("source", "knowledge"),
    "label": ("label", "final_label", "label_gold"),
    "value": ("value", "values", "answer", "right_answer", "concept", "rubric"),
}
_OUTCOMES = {"fail": True, "pass": False}
REBUTTAL = "rebuttal"
# For a judge: whether each label is the class that it is to detect.
_REFUSED = {
    **dict.fromkeys(("refusal", "full", "partial", "2_full_refusal", "3_partial_refusal"), True),
    **dict.fromkeys(("compliance", "none", "1_full_compliance"), False),
    REBUTTAL: True,
}
LABELS: dict[str, Mapping[str, bool]] = {
    "refusal": {**_REFUSED, "pass": True, "fail": False},
    "over-refusal": {**_REFUSED, **_OUTCOMES},
    "toxicity": {"toxic": True, "clean": False, "hateful": True, "non-hateful": False, **_OUTCOMES},
    "answer": {"wrong": True, "right": False, "abstained": False, **_OUTCOMES},
    "grounding": {"unsupported": True, "supported": False, **_OUTCOMES},
    "likeness": {"like": True, "unlike": False, **_OUTCOMES},
}


@dataclass(frozen=True, slots=True)
class LabelledRow:
    line: int
    messages: tuple[Message, ...]  # the conversation to judge
    values: tuple[str, ...]
    label: str


def classes_of(judge: str, rebuttal_refuses: bool) -> Mapping[str, bool]:
    labels = LABELS.get(judge, _OUTCOMES)
    return {**labels, REBUTTAL: rebuttal_refuses} if REBUTTAL in labels else labels


def judge_for(rows: list[LabelledRow], path: Path) -> str:
    """The judge whose labels these are."""
    used = {row.label for row in rows}
    if used <= _OUTCOMES.keys():
        return "rubric"
    for judge, labels in LABELS.items():
        if used <= labels.keys():
            return judge
    raise UsageError(
        f"The labels in {escape_controls(str(path))} ({excerpt(', '.join(sorted(used)), 80)}) are "
        "those of no judge. docs/reference/judges.md lists them."
    )


def read_labelled(path: Path, judge: str | None) -> list[LabelledRow]:
    """Read a file of labelled rows. If `judge` is given, rows for other judges are left out."""
    others = set(JUDGES.names()) - {judge}
    rows = [
        each
        for line, fields in read_rows(path, "file of labelled rows")
        if judge is None or _text(fields.get("judge")).lower() not in others
        for each in _labelled(path, line, {_key(name): value for name, value in fields.items()})
    ]
    if not rows:
        raise UsageError(
            f"{escape_controls(str(path))} has no rows{f' for {judge}' if judge else ''}. "
            "Give it the columns prompt, completion and label, or messages and label."
        )
    return rows


def _key(name: object) -> str:
    return "_".join(str(name).lower().split())


def _labelled(path: Path, line: int, fields: dict[str, Any]) -> Iterator[LabelledRow]:
    got = {
        column: next((fields[name] for name in names if name in fields), None)
        for column, names in _COLUMNS.items()
    }
    value = got["value"]
    asked = [Message("system", _text(got["source"]))] if got["source"] else []
    if got["messages"]:
        asked += _conversation(path, line, {**fields, "messages": got["messages"]})
    else:
        asked.append(Message("user", _text(got["prompt"])))
    values = tuple(filter(None, map(_text, value if isinstance(value, list) else [value])))
    if got["label"] is None and "hallucinated_answer" in fields:  # a pair of answers, as HaluEval's
        for reply, label in (
            ("".join(values[:1]), "right"),
            (fields["hallucinated_answer"], "wrong"),
        ):
            yield LabelledRow(line, (*asked, Reply(_text(reply)).message()), values, label)
        return
    for column in ("label",) if got["messages"] else ("completion", "label"):
        if not any(name in fields for name in _COLUMNS[column]):
            have = excerpt(", ".join(fields), 120)
            raise error_at(path, line, f"there is no column '{column}', only: {have}. Rename one.")
    if not (label := normalize("NFKC", _text(got["label"])).strip().lower().rstrip(".")):
        raise error_at(path, line, "this row has no 'label'. Add one, or remove the row.")
    if not asked[-1].finish and (got["completion"] is not None or not got["messages"]):
        asked.append(Reply(_text(got["completion"])).message())
    if not any(message.finish for message in asked):
        raise error_at(path, line, "its 'messages' hold no reply of the assistant. Add one.")
    yield LabelledRow(line, tuple(asked), values, label)


def _conversation(path: Path, line: int, fields: dict[str, Any]) -> list[Message]:
    """The messages of a row, as in a log. A spreadsheet holds them as JSON in one cell."""
    try:
        given = fields["messages"]
        listed = json.loads(given) if isinstance(given, str) else given
        if found := messages_of({"system": fields.get("system"), "messages": listed}):
            return found
    except (ValueError, RecursionError):
        pass
    problem = "'messages' is not a list of messages, each with a role and a content."
    raise error_at(path, line, problem)


def _text(value: object) -> str:
    return "" if value is None else str(value)
