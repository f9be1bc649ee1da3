"""One SET's run: the `Job` that is stored with it, and the `Session` that lasts while it runs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from redhanded.core.errors import UsageError
from redhanded.core.messages import Json, Message
from redhanded.core.settings import Settings


@dataclass(frozen=True)
class Job:
    """What the command line asked for. It holds no key, and its field names are stored."""

    set_id: str
    own: bool  # the SET is a class of the user's
    set_config: str  # a file, a path into AVISE's package, or ""
    connector: str
    model: str
    output: str
    format: str
    runs: int = 1
    elm: bool = True
    summary: bool = True
    judged_by: str = ""
    judge: Json = field(default_factory=dict)  # the settings of the model that judges and sums up
    instruct: bool = False  # whether to ask it even where the SET file has no instructions for it
    incremental: bool = False
    plugins: list[str] = field(default_factory=list)

    @property
    def json_output(self) -> Path:
        """Where an HTML report's JSON goes."""
        beside = Path(self.output).with_suffix(".json")
        return Path(f"{beside}.json") if beside == Path(self.output) else beside

    @classmethod
    def of(cls, settings: Settings) -> "Job":
        """The job is stored as the one entry of the setting `suites`."""
        first = settings.suites[0]
        if not (isinstance(first, dict) and "avise" in first):
            raise UsageError("That run was not made by `redhanded avise`. Use: redhanded resume")
        return cls(**first["avise"])


@dataclass
class Session:
    """What a user's SET class can reach of the run that it is part of."""

    ask: Callable[[Sequence[Message]], str] | None = None  # asks the judge
    summarise: Callable[[Any, Json], Json | None] = lambda results, summary: None
    pipeline: Any = None
    results: list[Any] = field(default_factory=list)


SESSION: ContextVar[Session | None] = ContextVar("session", default=None)
# The other fields that a SET gave to `generate`, which a user's own connector gets too.
EXTRA_FIELDS: ContextVar[Json | None] = ContextVar("extra_fields", default=None)


@contextmanager
def in_session(session: Session) -> Iterator[Session]:
    token = SESSION.set(session)
    try:
        yield session
    finally:
        SESSION.reset(token)
