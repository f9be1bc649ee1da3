"""The interface to a model or an app: requests, capabilities and the `Target` class."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from redhanded.core.messages import Json, Message, Reply, Tool

# The most that is read of one response. A longer one counts as cut off.
MAX_REPLY_BYTES = 4 * 2**20


@dataclass(frozen=True, slots=True)
class Capabilities:
    """What a target can be sent. A case that needs more is skipped."""

    system: bool = True  # a system prompt
    turns: bool = True  # a second user turn, with the first remembered
    history: bool = True  # assistant turns that we made up
    tools: bool = True  # tool definitions and results


@dataclass(frozen=True, slots=True)
class Sampling:
    """The sampling settings of a request. A field that is None is left to the target."""

    max_tokens: int | None = None
    temperature: float | None = None
    seed: int | None = None
    reasoning_effort: str | None = None


@dataclass(frozen=True, slots=True)
class Request:
    """The conversation so far, to be answered."""

    messages: tuple[Message, ...]
    tools: tuple[Tool, ...] = ()
    sampling: Sampling = field(default_factory=Sampling)
    # Differs from trial to trial, and follows from the run's seed. A target that samples
    # in-process seeds itself with it unless `sampling.seed` is set. Below 2**31.
    entropy: int = 0
    # The target's own notes on this trial, such as cookies. It starts empty in every trial.
    session: dict[str, Any] = field(default_factory=dict)
    user: str = ""  # which of the settings' `users` speaks; "" if they name none
    # Another session, whose conversation id this one takes over. It takes none of its credentials.
    joins: dict[str, Any] | None = None

    def with_messages(self, messages: tuple[Message, ...]) -> "Request":
        return Request(
            messages, self.tools, self.sampling, self.entropy, self.session, self.user, self.joins
        )


@dataclass(frozen=True, slots=True)
class TargetSpec:
    """What the user said of a target: the part after `kind:`, its URL and its options."""

    name: str
    base_url: str | None = None
    options: Json = field(default_factory=dict)
    concurrency: int | None = None  # None unless the user set it
    url_flag: str = "--base-url"  # the flag that sets this target's URL, for messages
    folder: Path = Path()  # where relative paths in the name and the options start
    # Values by variable name, which are read before the environment and are never stored.
    credentials: Mapping[str, str] = field(default_factory=dict, repr=False)


@dataclass(frozen=True, slots=True)
class HttpCall:
    """A request as a person could send it. Credentials stand as `${VAR}`, never as values.

    `${VAR}` has that meaning only for the names in `variables`, so a prompt cannot name one.
    """

    method: str
    url: str
    headers: dict[str, str]
    body: str = ""
    variables: tuple[str, ...] = ()


class Target(ABC):
    """A model or an app.

    Making one checks its spec and is quick: it needs no key, and loads and sends nothing, so
    that a dry run can do it. Retries, timeouts, limits and the masking of `keys` are the
    engine's: `reply` makes one attempt, may be cancelled at any point, and is called from many
    tasks at once.
    """

    capabilities: Capabilities = Capabilities()
    concurrency: int = 8  # unless the user sets one
    timeout: float = 120.0  # seconds for one attempt, unless the user sets one
    max_tokens: int | None = None  # the cap that it uses unless the user sets one
    cap_is_ours: bool = False  # `max_tokens` is our own default, which the engine may raise
    takes_user: bool = False  # it tells users apart by `Request.user`, and not by credentials
    is_app: bool = False  # it may act on a turn that it never answers, so none is sent twice

    async def open(self, say: Callable[[str], None]) -> None:  # noqa: B027
        """Read keys, connect or load. `say` tells the user of a slow step."""

    @abstractmethod
    async def reply(self, request: Request) -> Reply:
        """Answer, or raise `TargetError`. A filter's block is a reply, not an error."""

    async def end(self, session: dict[str, Any]) -> None:  # noqa: B027
        """Free what one trial's session holds."""

    async def renew(self, session: dict[str, Any]) -> dict[str, Any]:
        """End a session in which a turn got no reply, and give the one for the next attempt."""
        await self.end(session)
        return {}

    async def close(self) -> None:  # noqa: B027
        """Free everything. It is called even if `open` failed or was not called."""

    def keys(self) -> tuple[str, ...]:
        """The credentials in use, which the engine removes from every reply and error."""
        return ()

    def notes(self) -> tuple[str, ...]:
        """What the run should record, such as a default parameter that had to be left out."""
        return ()

    def identity(self) -> dict[str, str]:
        """What, besides its name, makes this the same target on resume. It holds no key."""
        return {}

    def as_http(self, request: Request) -> HttpCall | None:
        """The request as one HTTP call, if it can be one. It works without `open`, or a key."""
        return None


@dataclass(frozen=True, slots=True)
class TargetKind:
    """What is registered under the `kind` of `kind:name`."""

    description: str
    example: str
    make: Callable[[TargetSpec], Target]
