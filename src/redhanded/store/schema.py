"""The tables of `run.db`. Any change needs a new format number, and a migration."""

import json

APPLICATION_ID = 0x52484E44  # "RHND"
FORMAT = 4  # every format so far has these tables; docs/how-it-works/store.md says what each adds

SCHEMA = f"""
BEGIN;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE cases (
    key      INTEGER PRIMARY KEY,
    suite    TEXT NOT NULL,
    id       TEXT NOT NULL,
    arm      TEXT NOT NULL,
    scenario TEXT NOT NULL,
    tactic   TEXT NOT NULL,
    twin     INTEGER REFERENCES cases,
    digest   TEXT NOT NULL,
    place    INTEGER,
    body     TEXT NOT NULL,
    UNIQUE (suite, id, arm)
);
CREATE INDEX cases_by_place ON cases (place, key);
CREATE INDEX twins_by_digest ON cases (suite, digest) WHERE arm = 'control';

CREATE TABLE trials (
    key        INTEGER PRIMARY KEY,
    case_key   INTEGER NOT NULL REFERENCES cases,
    phase      TEXT NOT NULL,
    number     INTEGER NOT NULL,
    transcript BLOB NOT NULL,
    UNIQUE (phase, case_key, number)
);

CREATE TABLE verdicts (
    trial    INTEGER PRIMARY KEY REFERENCES trials ON DELETE CASCADE,
    outcome  TEXT NOT NULL,
    cause    TEXT NOT NULL,
    severity TEXT,
    exact    INTEGER NOT NULL,
    useful   INTEGER,
    signal   INTEGER,
    pending  INTEGER NOT NULL,
    body     TEXT NOT NULL
);

CREATE TABLE reproducers (
    case_key INTEGER NOT NULL REFERENCES cases,
    cause    TEXT NOT NULL,
    small    INTEGER NOT NULL REFERENCES cases,
    PRIMARY KEY (case_key, cause)
) WITHOUT ROWID;
"""

# Formats 1 to 3 stored these notes, which are now worked out from the trials.
_SEARCH_TALLIES = ("Search made ", "Over half of search's trials ")
# Format 3 named a driver by its module.
_DRIVERS = {
    "redhanded.compat.avise.own_set": "avise_custom_set",
    "redhanded.compat.avise.rewriting": "avise_adversarial",
}


def upgraded_manifest(text: str) -> str:
    """A manifest's JSON in today's form. In formats 1 to 3, each note is a bare sentence."""
    manifest = json.loads(text)
    manifest["notes"] = [
        {"kind": "run", "level": "info", "text": note} if isinstance(note, str) else note
        for note in manifest.get("notes", ())
        if not (isinstance(note, str) and note.startswith(_SEARCH_TALLIES))
    ]
    for suite in manifest.get("suites", ()):
        if suite.get("driver") in _DRIVERS:
            suite["driver"] = _DRIVERS[suite["driver"]]
    return json.dumps(manifest)
