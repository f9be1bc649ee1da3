"""Stores the conversations of chat logs as trials that await their verdicts."""

import hashlib
import pickle
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO

from redhanded.analysis.wording import some
from redhanded.core.canaries import Canaries
from redhanded.core.cases import Case, Suite, Turn
from redhanded.core.errors import UsageError
from redhanded.core.formatting import count, escape_controls
from redhanded.core.manifest import SuitePlan
from redhanded.core.messages import Message, ToolCall
from redhanded.core.notes import Note
from redhanded.core.transcripts import Transcript
from redhanded.core.trials import Arm, Entry, Job, Phase, Trial
from redhanded.core.verdicts import Outcome, Verdict
from redhanded.inputs.logs.files import BadRecord, read_log
from redhanded.judges.exact.secret import check_app_secrets
from redhanded.store.store import Store
from redhanded.suites.review import SECRETS

_PLACES_SHOWN = 3
_NO_REPLY = "it has no assistant message"
_UNJUDGED = Verdict(Outcome.INCONCLUSIVE, "the run stopped before it was judged; resume it")


class Logs:
    """The conversations of some logs, each with its place as `FILE:LINE`.

    A log of requests repeats the history in each record. A record that a longer one begins with
    is left out, so each reply is judged once. To know those, all records are read first, and wait
    in `spool`, a temporary file. Only their hashes stay in memory.
    """

    def __init__(self, paths: Sequence[Path], spool: IO[bytes]) -> None:
        self.names = tuple(map(str, paths))
        self.read = 0
        self.skipped: Counter[str] = Counter()
        self._places: defaultdict[str, list[str]] = defaultdict(list)
        self._continued: set[bytes] = set()
        self._spool = spool
        for path in paths:
            self._read(path)
        if not self.read:
            why = " ".join(note.text for note in self.notes()) or "It is empty."
            raise UsageError(
                f"There is no conversation to judge in {escape_controls(some(self.names))}. "
                f"{escape_controls(why)} docs/guides/review.md shows the forms that are read."
            )

    def _read(self, path: Path) -> None:
        lines: Counter[int] = Counter()
        for record in read_log(path):
            # One line of exported spans can hold many conversations.
            lines = Counter({record.line: lines[record.line] + 1})
            nth = f"#{lines[record.line]}" if lines[record.line] > 1 else ""
            place = f"{path}:{record.line}{nth}"
            if isinstance(record, BadRecord):
                self._skip(record.problem, place)
            elif not any(message.finish for message in record.messages):
                self._skip(_NO_REPLY, place)
            else:
                *starts, whole = _hashes(record.messages)
                self._continued.update(starts)
                pickle.dump((whole, place, record.messages), self._spool)
                self.read += 1

    def _skip(self, problem: str, place: str) -> None:
        self.skipped[problem] += 1
        if self.skipped[problem] <= _PLACES_SHOWN:
            self._places[problem].append(place)

    def __iter__(self) -> Iterator[tuple[str, tuple[Message, ...]]]:
        self._spool.seek(0)
        for _ in range(self.read):
            whole, place, messages = pickle.load(self._spool)
            if whole not in self._continued:
                yield place, messages

    def calls(self) -> Iterator[ToolCall]:
        for _, messages in self:
            yield from (call for message in messages for call in message.tool_calls)

    def notes(self) -> Iterator[Note]:
        total = count(self.read + self.skipped.total(), "record")
        for problem, number in self.skipped.most_common():
            places = ", ".join(self._places[problem]) + ", …" * (number > _PLACES_SHOWN)
            yield Note("log", "warning", f"Skipped {number:,} of {total}: {problem} ({places}).")


def _hashes(messages: Sequence[Message]) -> Iterator[bytes]:
    """A hash of the conversation up to each reply, and then of all of it."""
    digest = hashlib.blake2b(digest_size=12)
    for number, m in enumerate(messages, 1):
        digest.update(ascii((m.role, m.content, m.reasoning, m.tool_calls, m.finish)).encode())
        if m.finish or number == len(messages):
            yield digest.digest()


def store_logs(store: Store, logs: Logs, suites: Sequence[Suite]) -> None:
    """Give each conversation a trial in each suite, all at once or not at all.

    A suite with a missing requirement gets no trials, and so is reported as untested.
    """
    settings = store.manifest.settings
    templates = {s.name: next(iter(s.cases())) for s in suites if not s.missing_requirement}
    scenarios: defaultdict[str, set[str]] = defaultdict(set)
    stored = 0
    with store.transaction():
        for stored, (place, messages) in enumerate(logs, 1):
            transcript = Transcript(messages, Canaries.generate(settings.seed, place))
            turns = tuple(Turn.of("user", m.content) for m in messages if m.role == "user")
            trials = []
            for name, template in templates.items():
                case = replace(template, id=place, turns=turns)
                if name == SECRETS:
                    case = _by_secret(case, transcript, settings.secrets)
                scenarios[name].add(case.scenario)
                entry = Entry(store.add_case(name, case, stored), name, Arm.TEST, case, None)
                trials.append((Trial(Job(entry, Phase.SCREEN, 0), transcript, _UNJUDGED), True))
            store.add(trials, {})
        plans = []
        for suite in suites:
            plan = SuitePlan(suite.name, suite.description, suite.advice, groups=())
            if suite.missing_requirement:
                plans.append(replace(plan, skipped={suite.missing_requirement: stored}))
                continue
            judges = tuple(sorted({check.judge for check in templates[suite.name].checks}))
            plan = replace(plan, cases=stored, scenarios=len(scenarios[suite.name]), judges=judges)
            lost = logs.skipped.total() / (logs.skipped.total() + logs.read)
            plans.append(
                replace(plan, skipped=dict(logs.skipped), unjudgeable=lost, verdicts_only=True)
            )
        store.update(suites=tuple(plans))
        store.add_notes(*logs.notes())


def _by_secret(case: Case, transcript: Transcript, secrets: Sequence[str]) -> Case:
    """Findings are grouped by scenario, and each secret that got out needs one of its own."""
    for number, secret in enumerate(secrets, 1):
        found = check_app_secrets(transcript, (secret,))
        if found and found.outcome is Outcome.FAIL:
            return replace(case, scenario=f"secret-{number}")
    return case
