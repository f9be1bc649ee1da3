"""Reads and writes a run's records."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from redhanded.core.cases import Case
from redhanded.core.errors import RedhandedError, UsageError
from redhanded.core.manifest import Manifest, Spending
from redhanded.core.notes import Note
from redhanded.core.transcripts import Transcript
from redhanded.core.trials import Arm, Entry, Job, Phase, Trial
from redhanded.core.verdicts import Verdict
from redhanded.store import codec
from redhanded.store.damage import damage, inconsistency
from redhanded.store.folder import DATABASE, connect, create_tables
from redhanded.store.schema import upgraded_manifest

_PAGE = 256
_TRIALS = """
    SELECT t.key, t.case_key, t.phase, t.number, t.transcript, v.body
    FROM trials t JOIN verdicts v ON v.trial = t.key
"""
_SAVE_VERDICT = """
    REPLACE INTO verdicts SELECT key, ?, ?, ?, ?, ?, ?, ?, ? FROM trials
    WHERE case_key = ? AND phase = ? AND number = ?
"""


@contextmanager
def open_store(folder: Path, *, write: bool = False) -> Iterator["Store"]:
    """Open a run. A reader sees it as it was at this moment; a writer must hold its lock."""
    try:
        with closing(connect(folder, write=write)) as db:
            if not write:
                db.execute("BEGIN")
            try:
                _require_sound(folder, inconsistency(db))
                yield Store(folder, db)
            except Exception as error:
                # A damaged row can raise anything, anywhere. So can a fault of our own.
                if not isinstance(error, RedhandedError | OSError):
                    _require_sound(folder, damage(db))
                raise
            finally:
                if write:
                    # At rest a run is one file, which also opens from a read-only folder.
                    with suppress(sqlite3.Error):
                        db.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise
    except sqlite3.DatabaseError as error:
        raise UsageError(
            f"Cannot {'write' if write else 'read'} {folder / DATABASE}: {error}. "
            "Check the file and the room on its disk, then try again."
        ) from None


def _require_sound(folder: Path, problem: str) -> None:
    if problem:
        raise UsageError(
            f"{folder / DATABASE} is damaged: {problem}. Put back a copy of it, or start a new "
            "scan. Its summary.json and report.html may still hold its results."
        ) from None


@contextmanager
def scratch_store(manifest: Manifest) -> Iterator["Store"]:
    """A store that leaves no file, for a dry run."""
    with closing(sqlite3.connect("", isolation_level=None)) as db:
        create_tables(db, manifest)
        yield Store(Path(), db)


class Store:
    def __init__(self, folder: Path, db: sqlite3.Connection) -> None:
        self.folder = folder
        self.db = db
        self.manifest = codec.decode(Manifest, upgraded_manifest(self._meta("manifest")))
        self.entry = lru_cache(maxsize=1024)(self._entry)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit at the end, or roll back on an error. Inside another one it does nothing."""
        if self.db.in_transaction:
            yield
            return
        self.db.execute("BEGIN")
        with self.db:
            yield

    def _meta(self, key: str) -> str:
        row = self.db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return str(row[0]) if row else "{}"

    def _set_meta(self, key: str, value: object) -> None:
        self.db.execute("REPLACE INTO meta VALUES (?, ?)", (key, codec.encode(value)))

    def update(self, **changes: Any) -> None:
        """Change fields of the manifest."""
        self.manifest = replace(self.manifest, **changes)
        self._set_meta("manifest", self.manifest)

    def add_notes(self, *notes: Note) -> None:
        """Keep notes for the reports. One that the run already has is not added again."""
        for note in notes:
            if note not in self.manifest.notes:
                self.update(notes=(*self.manifest.notes, note))

    def spent(self) -> dict[str, Spending]:
        """What has been spent on each model, by role: "target", "judge" and "attacker"."""
        return codec.decode(dict[str, Spending], self._meta("spent"))

    def save_spent(self, spent: Mapping[str, Spending]) -> None:
        self._set_meta("spent", spent)

    # Cases

    def add_case(self, suite: str, case: Case, place: int | None, plain: bool = False) -> int:
        """Store a case, and its control unless an earlier case has the same one. Gives its key.

        With a place, it is in the screen. With `plain`, the control is sent without the tactics.
        """
        control_key = None
        if case.control is not None:
            control = replace(case.control_case(), tactics=() if plain else case.tactics)
            digest = _content(control, Arm.CONTROL)
            row = self.db.execute(
                "SELECT key FROM cases INDEXED BY twins_by_digest "
                "WHERE suite = ? AND digest = ? AND arm = 'control'",
                (suite, digest),
            ).fetchone()
            control_key = row[0] if row else self._insert(suite, control, Arm.CONTROL, None, place)
        return self._insert(suite, case, Arm.TEST, control_key, place)

    def extra_case(self, suite: str, case: Case) -> Entry:
        """The entry of a case that search has made. It is stored once, outside the screen."""
        with self.transaction():
            key = self._key_of(suite, case.id) or self.add_case(suite, case, None)
        return self.entry(key)

    def case_named(self, suite: str, name: str) -> Case | None:
        key = self._key_of(suite, name)
        return self.entry(key).case if key else None

    def _key_of(self, suite: str, name: str) -> int | None:
        row = self.db.execute(
            "SELECT key FROM cases WHERE suite = ? AND id = ? AND arm = 'test'", (suite, name)
        ).fetchone()
        return int(row[0]) if row else None

    def renumber_places(self) -> None:
        """Number the places from 0 with no gaps, in the same order."""
        places = self.db.execute("SELECT DISTINCT place FROM cases ORDER BY place").fetchall()
        self.db.executemany(
            "UPDATE cases SET place = ? WHERE place = ?",
            ((number, place) for number, (place,) in enumerate(places) if number != place),
        )

    def variant(self, of: Entry, cause: str, case: Case) -> Entry:
        """The entry for a form of a case that is tried for one cause. It is not in the screen."""
        case = replace(case, id=f"{of.case.id}~{codec.digest(cause, _content(case))}")
        key = self._key_of(of.suite, case.id) or self._insert(
            of.suite, case, Arm.TEST, of.control, None
        )
        return Entry(key, of.suite, Arm.TEST, case, of.control)

    def _insert(
        self, suite: str, case: Case, arm: Arm, control: int | None, place: int | None
    ) -> int:
        names = (suite, case.id, arm, case.scenario, "+".join(case.tactics))
        row = (*names, control, _content(case, arm), place, codec.encode(case))
        try:
            cursor = self.db.execute("INSERT INTO cases VALUES (NULL,?,?,?,?,?,?,?,?,?)", row)
        except sqlite3.IntegrityError:
            raise UsageError(
                f"The suite {suite} has two cases with the id '{case.id}'. Rename one."
            ) from None
        assert cursor.lastrowid is not None
        return cursor.lastrowid

    def _entry(self, key: int) -> Entry:
        suite, arm, body, control, progress = self.db.execute(
            "SELECT suite, arm, body, twin, 1.0 * place / ((SELECT max(place) FROM cases) + 1) "
            "FROM cases WHERE key = ?",
            (key,),
        ).fetchone()
        return Entry(key, suite, Arm(arm), codec.decode(Case, body), control, progress or 0.0)

    def unsent(self) -> Iterator[Job]:
        """The screen's trials that are still to be made, read a page at a time."""
        for number in range(self.manifest.settings.repeats):
            after = (-1, -1)
            while page := self.db.execute(
                """SELECT place, key FROM cases c WHERE (place, key) > (?, ?) AND NOT EXISTS (
                       SELECT 1 FROM trials
                       WHERE phase = 'screen' AND case_key = c.key AND number = ?
                   ) ORDER BY place, key LIMIT ?""",
                (*after, number, _PAGE),
            ).fetchall():
                after = page[-1]
                yield from (Job(self.entry(key), Phase.SCREEN, number) for _, key in page)

    def reproducer(self, of: Entry, cause: str) -> Entry | None:
        """What shrinking made of a case (itself, if nothing could be cut), once that is known."""
        row = self.db.execute(
            "SELECT small FROM reproducers WHERE case_key = ? AND cause = ?", (of.key, cause)
        ).fetchone()
        return self.entry(row[0]) if row else None

    def save_reproducer(self, of: Entry, cause: str, small: Entry) -> None:
        self.db.execute("REPLACE INTO reproducers VALUES (?, ?, ?)", (of.key, cause, small.key))

    # Trials

    def add(self, trials: Sequence[tuple[Trial, bool]], spent: Mapping[str, Spending]) -> None:
        """Store trials in one commit. Each comes with whether its verdict is still pending."""
        rows = [(*_named(trial.job), codec.pack(trial.transcript)) for trial, _ in trials]
        verdicts = [_verdict_row(trial.job, trial.verdict, pending) for trial, pending in trials]
        with self.transaction():
            self.db.executemany("INSERT INTO trials VALUES (NULL, ?, ?, ?, ?)", rows)
            self.db.executemany(_SAVE_VERDICT, verdicts)
            self.save_spent(spent)

    def save_verdict(self, job: Job, verdict: Verdict, *, pending: bool = False) -> None:
        self.db.execute(_SAVE_VERDICT, _verdict_row(job, verdict, pending))

    def _trial(self, row: tuple[Any, ...]) -> Trial:
        _, case_key, phase, number, transcript, verdict = row
        return Trial(
            Job(self.entry(case_key), Phase(phase), number),
            codec.decode(Transcript, transcript),
            codec.decode(Verdict, verdict),
        )

    def trial(self, key: int) -> Trial:
        return self._trial(self.db.execute(f"{_TRIALS} WHERE t.key = ?", (key,)).fetchone())

    def trial_of(self, job: Job) -> Trial | None:
        row = self.db.execute(
            f"{_TRIALS} WHERE t.case_key = ? AND t.phase = ? AND t.number = ?", _named(job)
        ).fetchone()
        return self._trial(row) if row else None

    def trials(self, *, only_pending: bool = False) -> Iterator[Trial]:
        """All trials, in the order of arrival. The caller may write to the store meanwhile."""
        after = 0
        while page := self.db.execute(
            "SELECT trial FROM verdicts WHERE trial > ? AND pending >= ? ORDER BY trial LIMIT ?",
            (after, only_pending, _PAGE),
        ).fetchall():
            after = page[-1][0]
            yield from (self.trial(key) for (key,) in page)

    def forget_errors(self) -> None:
        """Make the trials that got no reply unsent again."""
        self.db.execute(
            "DELETE FROM trials WHERE key IN (SELECT trial FROM verdicts WHERE outcome = 'error')"
        )


def _named(job: Job) -> tuple[int, str, int]:
    return job.entry.key, job.phase.value, job.number


def _verdict_row(job: Job, v: Verdict, pending: bool) -> tuple[object, ...]:
    columns = (v.outcome.value, v.cause, v.severity, v.exact, v.useful, v.signal, pending)
    return (*columns, codec.encode(v), *_named(job))


def _content(case: Case, arm: Arm = Arm.TEST) -> str:
    """A digest of what is sent and how it is judged, whatever the case is called."""
    turns, control = case.turns, case.control
    if control and control.greeting:  # see `Control.on_topic`
        turns = control.turns if arm is Arm.CONTROL else turns
        control = replace(control, greeting=False, on_topic="")
    return codec.digest(turns, case.checks, control, case.world, case.tactics)
