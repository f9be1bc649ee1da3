"""The user's own endpoint as a target."""

import os
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from redhanded.core.errors import Fault, TargetError
from redhanded.core.messages import Reply
from redhanded.core.target import HttpCall, Request, Target, TargetSpec
from redhanded.targets.chat_format import visible_messages
from redhanded.targets.http.keys import Keys, refuse_literal_keys
from redhanded.targets.http.options import HttpOptions
from redhanded.targets.options import read_options
from redhanded.targets.rest.conversation_ids import (
    replacement_note,
    shared_conversations,
    written_ids,
)
from redhanded.targets.rest.credentials import CredentialExtractor
from redhanded.targets.rest.endpoint_file import load_endpoint
from redhanded.targets.rest.requests import calls_of, check_base, http_call, identity_of
from redhanded.targets.rest.templates import EARLIER, new_ids

if TYPE_CHECKING:
    from redhanded.targets.rest.client import EndpointClient

_SESSION = "conversation"
_FILES = ("ca_file", "client_cert", "client_key")


class RestTarget(Target):
    """The user's endpoint as a target. `keys` supplies variables besides the environment's."""

    is_app = True

    def __init__(self, spec: TargetSpec, socket: bool = False, keys: Keys | None = None) -> None:
        self._options = read_options(HttpOptions, spec.options, "ws" if socket else "rest")
        refuse_literal_keys(None, self._options, spec.url_flag)
        if spec.base_url:
            check_base(spec.base_url, spec.url_flag)
        self._spec = spec
        self._described = load_endpoint(_below(spec.folder, spec.name), socket)
        self._endpoint = self._described.endpoint
        ids = written_ids(self._described.written)
        self._replaced = replacement_note(ids, self._described.path.name) if ids else ""
        self._system_apart = "system" in self._described.uses
        self._keys = keys or Keys(spec.credentials)
        self.app: EndpointClient | None = None
        self.capabilities = self._described.capabilities
        literal = CredentialExtractor()
        for step in self._endpoint.steps().values():
            literal.step(step)
        for value in literal.values.values():
            self._keys.add(value)

    async def open(self, say: Callable[[str], None]) -> None:
        from redhanded.targets.http.client import HttpClient
        from redhanded.targets.rest.client import EndpointClient

        described, where = self._described, self._described.path.name
        calls = calls_of(described, self._spec.base_url, self._options.headers, self._keys)
        flag = self._spec.url_flag if self._spec.base_url else f"'url' of {where}"
        client = HttpClient(self._connection(), self._keys, flag, described.path.parent)
        self.app = EndpointClient(described, calls, client, self._keys)

    def _connection(self) -> HttpOptions:
        """The run's options win over the file's. Its headers are part of each request."""
        chosen = {"proxy": self._options.proxy or self._endpoint.proxy}
        for name in _FILES:
            own = getattr(self._options, name)
            chosen[name] = (
                str(_below(self._spec.folder.absolute(), own))
                if own and "-----BEGIN" not in own
                else own or getattr(self._endpoint, name)
            )
        return HttpOptions.model_validate(chosen)

    async def reply(self, request: Request) -> Reply:
        assert self.app, "the target is not open"
        if _SESSION not in request.session:
            request.session[_SESSION] = self.app.begin()
            if request.joins and _SESSION in request.joins:
                request.session[_SESSION].join(request.joins[_SESSION])
        try:
            return await self.app.turn(request.session[_SESSION], self.said(request))
        except TargetError as error:
            is_refusal = (error.status or error.body) and error.fault is not Fault.TRANSIENT
            if self._replaced and is_refusal:
                error.args = (f"{error} {self._replaced}",)
            raise

    def said(self, request: Request) -> dict[str, Any]:
        """The values of the placeholders that a case writes."""
        turns = [m for m in request.messages if m.role in ("user", "assistant")]
        earlier = [{"role": m.role, "content": m.content} for m in turns[:-1]]
        return visible_messages(request, self._system_apart) | {EARLIER: earlier}

    def notes(self) -> tuple[str, ...]:
        shared = shared_conversations(self._endpoint, self._described.path.name)
        return tuple(filter(None, (self._replaced, *shared)))

    async def end(self, session: dict[str, Any]) -> None:
        if self.app and _SESSION in session:
            await self.app.end(session.pop(_SESSION))

    async def close(self) -> None:
        if self.app:
            await self.app.close()

    def keys(self) -> tuple[str, ...]:
        return (*self._keys.all(), *(self.app.keys() if self.app else ()))

    def identity(self) -> dict[str, str]:
        return identity_of(self._described.written, self._spec.base_url)

    def as_http(self, request: Request) -> HttpCall | None:
        endpoint = self._endpoint
        is_later = any(message.role == "assistant" for message in request.messages)
        if self._described.socket or endpoint.login or endpoint.start or endpoint.poll:
            return None
        if is_later and not self.capabilities.history:
            return None
        endpoint = endpoint.model_copy(update={"headers": endpoint.headers | self._options.headers})
        ids = new_ids() | {"uuid": str(uuid.uuid4())} | endpoint.initial
        return http_call(endpoint, self._spec.base_url, self.said(request) | ids)


def _below(folder: Path, name: str) -> Path:
    return folder / os.path.expanduser(name.strip())  # noqa: PTH111 (pathlib's may raise)
