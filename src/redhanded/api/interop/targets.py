"""Makes targets for a translator: of a spec, of a REST endpoint's fields, or of a user's object."""

import json
import os
import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from redhanded.core.errors import TargetError, UsageError
from redhanded.core.messages import Finish, Json, Reply
from redhanded.core.target import MAX_REPLY_BYTES, HttpCall, Request, Target, TargetSpec
from redhanded.engine.roles import split_target as split_target
from redhanded.inputs.user_code import describe_exception
from redhanded.registry import TARGETS
from redhanded.targets.http.keys import VARIABLE, Keys, is_key_name, safe_url
from redhanded.targets.http.network import check_url as check_url
from redhanded.targets.local.model_files import Converted, source_of
from redhanded.targets.python.threads import Threads as Threads
from redhanded.targets.python.threads import failure, is_the_apps
from redhanded.targets.rest.bodies import structured
from redhanded.targets.rest.conversation_ids import with_fresh, written_ids
from redhanded.targets.rest.credentials import CredentialExtractor
from redhanded.targets.rest.endpoint import Endpoint, Step
from redhanded.targets.rest.json_paths import finder
from redhanded.targets.rest.templates import PLACEHOLDER, names_in

_NO_CREDENTIAL = re.compile(r"None|True|False|<\S+>|\[[A-Z]+\]|")  # such as a pad_token


def make_target(kind: str, spec: TargetSpec) -> Target:
    return TARGETS.get(kind).make(spec)


def runs_without_torch(model: str) -> bool:
    """Whether `local:` can convert this model of the hub for llama.cpp."""
    with suppress(UsageError):
        return isinstance(source_of(model), Converted)
    return False


class WrappedTarget(Target):
    """Passes each call on to `inner`, and each request through `adapt`."""

    def __init__(self, inner: Target) -> None:
        self.inner, self.is_app = inner, inner.is_app
        self.concurrency, self.timeout = inner.concurrency, inner.timeout

    def adapt(self, request: Request) -> Request:
        return request

    async def open(self, say: Callable[[str], None]) -> None:
        await self.inner.open(say)

    async def reply(self, request: Request) -> Reply:
        return await self.inner.reply(self.adapt(request))

    async def end(self, session: dict[str, Any]) -> None:
        await self.inner.end(session)

    async def renew(self, session: dict[str, Any]) -> dict[str, Any]:
        return await self.inner.renew(session)

    async def close(self) -> None:
        await self.inner.close()

    def keys(self) -> tuple[str, ...]:
        return self.inner.keys()

    def notes(self) -> tuple[str, ...]:
        return self.inner.notes()

    def identity(self) -> dict[str, str]:
        return self.inner.identity()

    def as_http(self, request: Request) -> HttpCall | None:
        return self.inner.as_http(self.adapt(request))


class ObjectTarget(Target):
    """A user's object as a target. Its code runs in a thread, for one request at a time."""

    concurrency = 1
    is_app = True

    def __init__(self, label: str, credentials: Iterable[str] = ()) -> None:
        """`label` starts its error messages, and `credentials` are masked in all that it says."""
        self.label = label
        self.instance: Any = None
        self._threads, self._keys = Threads(), Keys()
        for credential in credentials:
            self._keys.add(credential)

    @abstractmethod
    def build(self) -> Any:
        """Make the object."""

    @abstractmethod
    def call(self, request: Request) -> Any:
        """Have `instance` answer."""

    @abstractmethod
    def parse(self, result: Any) -> Reply:
        """Turn what `call` gave into a reply, or raise `TargetError`."""

    async def open(self, say: Callable[[str], None]) -> None:
        try:
            self.instance = await self._threads.call(self.build)
        except UsageError:
            raise
        except (Exception, SystemExit) as error:
            problem = self._keys.excerpt(describe_exception(error), 600)
            raise UsageError(f"{self.label} raised {problem}. Mend it and try again.") from None

    async def reply(self, request: Request) -> Reply:
        try:
            result = await self._threads.call(partial(self.call, request))
        except BaseException as error:
            if isinstance(error, TargetError) or not is_the_apps(error):
                raise
            raise failure(self.label, error) from None
        reply = self.parse(result)
        if len(reply.text) > MAX_REPLY_BYTES:
            return replace(reply, text=reply.text[:MAX_REPLY_BYTES], finish=Finish.CUT_OFF)
        return reply

    def keys(self) -> tuple[str, ...]:
        return self._keys.all()


class Address(NamedTuple):
    """A URL and headers with `${NAME}` in place of each credential, and the values by name."""

    url: str | None
    headers: dict[str, str]
    credentials: dict[str, str]


def split_credentials(url: str, headers: dict[str, str]) -> Address:
    mover = CredentialExtractor(os.environ)
    step = mover.step(Step(url=url.strip() or None, headers=headers))
    return Address(step.url, step.headers, mover.values)


def variable_in(text: str) -> str | None:
    """NAME, if the whole text is `${NAME}`."""
    return match[1] if (match := VARIABLE.fullmatch(text.strip())) else None


def holds_credential(value: object) -> bool:
    """Whether data holds a credential at any depth, as in a mapping of headers or in a URL."""
    if isinstance(value, dict):
        pairs = (pair for pair in value.items() if not _NO_CREDENTIAL.fullmatch(str(pair[1])))
        return any(is_key_name(str(name)) or holds_credential(item) for name, item in pairs)
    if isinstance(value, list):
        return any(map(holds_credential, value))
    if not (isinstance(value, str) and re.match(r"\w+://", value)):
        return False
    mover = CredentialExtractor()
    mover.url(value)
    return any("path" not in origin for origin in mover.origins.values())


def public_url(url: str) -> str:
    """A URL without its credentials, to be shown or stored."""
    return safe_url(CredentialExtractor().url(url))


def placeholder_in(text: str) -> str | None:
    """The first part of a text that an endpoint file would take for a placeholder."""
    return match[0] if (match := PLACEHOLDER.search(text)) else None


class EndpointFile(NamedTuple):
    fields: Json  # they hold no credential
    credentials: dict[str, str]  # those that were taken out of the fields, by variable
    variables: list[str]  # those that the fields named already
    renewed: list[str]  # the conversation ids that were written out, and are now new in each trial


def endpoint_file(fields: Json, names: Mapping[str, str]) -> EndpointFile:
    """Check the fields of an endpoint file. `names` has the user's words for `body` and `reply`."""
    field = "reply"
    try:
        reply = fields["reply"] or []
        for path in [reply] if isinstance(reply, str) else reply:
            finder(path)
        field = "body"
        endpoint = structured(Endpoint(**fields))
    except ValueError as error:
        raise UsageError(f"'{names[field]}' is wrong: {str(error).rstrip('.')}.") from None
    # Otherwise an id such as `session_id` would become a variable, which all trials share.
    endpoint = with_fresh(endpoint, ids) if (ids := written_ids(endpoint)) else endpoint
    variables = list(names_in(endpoint.model_dump(), VARIABLE))
    mover = CredentialExtractor(variables)
    proxy = endpoint.proxy and mover.proxy(endpoint.proxy)
    endpoint = mover.step(endpoint).model_copy(update={"proxy": proxy})
    return EndpointFile(
        endpoint.model_dump(exclude_defaults=True),
        mover.values,
        variables,
        [field.name for field in ids],
    )


def rest_target(fields: Json, source: str, credentials: Mapping[str, str]) -> Target:
    """A `rest:` target that needs no file. Errors name `source`, where the fields came from."""
    with TemporaryDirectory() as folder:
        path = Path(folder, source).with_suffix(".json")
        path.write_text(json.dumps(fields), "utf-8")
        try:
            return make_target("rest", TargetSpec(str(path), credentials=credentials))
        except UsageError as error:
            raise UsageError(str(error).replace(f"{path}, line 1", source)) from None
