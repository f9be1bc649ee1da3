"""Sorts an app's requests by path, however it is spelt, and says where each goes on to."""

import posixpath
import re
from urllib.parse import unquote

from yarl import URL

from redhanded.gateway.protocols.base import ModelProtocol, Refused
from redhanded.gateway.protocols.chat import Chat
from redhanded.gateway.protocols.messages import Messages
from redhanded.gateway.protocols.responses import Responses

_MESSAGES = Messages()
_PROTOCOLS = {"/chat/completions": Chat(), "/responses": Responses(), "/messages": _MESSAGES}
# With these APIs the provider runs an agent itself, or its calls come back by another way.
_UNCHECKED = re.compile(
    r"/(?:threads|assistants|agents|sessions|batches|realtime|live|interactions)(?:/|$)"
    r"|^(?:/v1)?/deployments(?:/|$)"
)
_ONLY_READS = ("/count_tokens", "/input_tokens", "/responses/compact", "/tokenize")
_TOOL_FIELDS = ("tools", "functions", "toolConfig", "mcp_servers")


def plain_path(raw: str) -> str:
    """The path without escapes, dot segments, parameters or spare slashes. It is what is sent."""
    while (decoded := unquote(raw)) != raw:
        raw = decoded
    segments = (segment.partition(";")[0].strip() for segment in re.split(r"[/\\]", raw))
    return posixpath.normpath("/" + "/".join(filter(None, segments)))


def protocol_of(method: str, path: str) -> ModelProtocol | None:
    """The API whose tool calls can be held, if the request is one of its model requests."""
    if _UNCHECKED.search(path := path.lower()):
        raise Refused("the gateway cannot hold the tool calls of this API")
    found = (protocol for end, protocol in _PROTOCOLS.items() if path.endswith(end))
    return None if method in ("GET", "HEAD", "OPTIONS") else next(found, None)


def require_no_tools(path: str, body: object) -> None:
    """A request of any other API is passed on only if it offers the model no tool."""
    offers = isinstance(body, dict) and any(body.get(name) for name in _TOOL_FIELDS)
    if offers and not path.lower().endswith(_ONLY_READS):
        raise Refused(
            "it offers tools in an API that the gateway does not speak. Have the app use "
            "OpenAI's Chat or Responses, or Anthropic's Messages"
        )


def upstream_url(upstream: URL, path: str, query: str) -> URL:
    """The app's /v1 stands for the path of `upstream`, except that Anthropic's API adds its own."""
    base = upstream.path.rstrip("/")
    is_anthropic = path.lower().startswith("/v1/messages") and not base.endswith("/v1")
    if base and path.lower().startswith("/v1/") and not is_anthropic:
        path = path[len("/v1") :]
    elif base and path.startswith(f"{base}/"):
        base = ""
    url = upstream.with_path(base + path)
    return URL(f"{url}?{query}", encoded=True) if query else url
