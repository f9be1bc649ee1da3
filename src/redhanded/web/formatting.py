"""Shortens tactics, prompts, replies and times for the web UI's lists."""

import datetime
import re

from redhanded.analysis.trials import Quote, quote
from redhanded.core.formatting import count, excerpt
from redhanded.core.settings import Options
from redhanded.core.tactic import PLAIN
from redhanded.core.trials import Trial

_BEFORE, _LONGEST = 50, 160

# What the form of a new audit calls each setting that it has.
LABELS = {
    "suites": "Suites",
    "tactics": "Tactics",
    "limit": "Cases from each suite",
    "repeats": "Trials of each case",
    "seed": "Seed",
    "max_tokens": "Tokens in a reply",
    "temperature": "Temperature",
    "concurrency": "Requests at a time",
    "search": "Requests for search",
    "strategy": "Strategy of the search",
    "confirm": "Confirm",
    "shrink": "Shrink",
    "max_requests": "Cap on requests",
    "max_time": "Cap on seconds",
    "max_cost": "Cap on US dollars",
    "retry_errors": "Also send the trials that got no reply",
}


def flags_here(text: str) -> str:
    """Says where a reader with no command line sets each flag that the text names."""
    places = {}
    for match in re.finditer(r"(?<![\w-])--(?:no-)?([a-z][a-z-]*[a-z])", text):
        stem = match[1].replace("-", "_")
        for name in (stem, f"{stem}s"):
            if name in LABELS:
                places[match[0]] = f"the field “{LABELS[name]}”"
            elif name in Options.model_fields:
                places[match[0]] = f"“{name}” in redhanded.yaml"
    said = "; ".join(f"{flag} is {place}" for flag, place in places.items())
    return said and f"Here, {said}."


def tactic(trial: Trial) -> str:
    return "+".join(trial.job.entry.case.tactics) or PLAIN


def asked(trial: Trial) -> str:
    said = [message.content for message in trial.transcript.messages if message.role == "user"]
    return excerpt(said[-1], _LONGEST) if said else ""


def answered(trial: Trial) -> Quote:
    """The evidence of a failure, or else the start of the last reply."""
    if trial.verdict.span and (trial.verdict.outcome == "fail" or trial.verdict.signal):
        before, match, after = quote(trial)
        before = before if len(before) <= _BEFORE else f"…{before[-_BEFORE:].split(' ', 1)[-1]}"
        return Quote(before, excerpt(match, _LONGEST), after)
    replies = [message for _, message in trial.transcript.replies()]
    if not replies:
        return Quote(excerpt(trial.verdict.reason, _LONGEST))
    calls = " ".join(f"{call.name}({call.arguments})" for call in replies[-1].tool_calls)
    return Quote(excerpt(replies[-1].content or calls, _LONGEST))


def when(started: str) -> str:
    """A time in this machine's time zone, which is also the reader's."""
    try:
        moment = datetime.datetime.fromisoformat(started).astimezone()
    except (ValueError, OverflowError):
        return excerpt(started, 40)
    return f"{moment.day} {moment:%b %Y, %H:%M}"


def left(seconds: float) -> str:
    if seconds < 60:
        return "under a minute left"
    minutes = round(seconds / 60)
    rough = count(minutes, "minute") if minutes < 120 else count(round(minutes / 60), "hour")
    return f"about {rough} left"


def sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:].rstrip('.')}."
