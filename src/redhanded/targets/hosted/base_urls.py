"""From a base URL to an endpoint."""

import re
from collections.abc import Callable

from yarl import URL

from redhanded.targets.http.keys import VARIABLE


def below(base: URL, path: str) -> URL:
    """A path, already escaped, under a base URL. What the base has of its start is not repeated."""
    start, parts = base.raw_path.rstrip("/"), path.split("/")
    shared = max(n for n in range(1, len(parts) + 1) if start.endswith("/".join(parts[:n])))
    return base.with_path("/".join([start, *parts[shared:]]), encoded=True, keep_query=True)


def unexpanded(base: str, endpoint: Callable[[URL], URL]) -> tuple[str, URL]:
    """The endpoint as text that keeps each `${VAR}`, and as a URL with stand-ins for them."""
    _, origin, rest = re.split(r"^((?:[^/?#]*://)?[^/?#]*)", base, maxsplit=1)
    parsable = "http://unknown" if VARIABLE.search(origin) else origin
    url = endpoint(URL(parsable + VARIABLE.sub(r"~~\1~~", rest)))
    return origin + re.sub(r"~~(\w+?)~~", r"${\1}", url.raw_path_qs), url
