"""Credentials: read from the environment, remembered for masking, and kept out of the run."""

import json
import os
import re
from base64 import b64encode
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import parse_qsl, quote, unquote

from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt
from redhanded.targets.http.options import HttpOptions

VARIABLE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")

_KEY_NAME = re.compile(
    r"authorization|authentication|cookie|credential|passw(or)?d|secret"
    r"|(?<!idempotency-)key$|token$|signature$|(^|[-_])(auth|jwt|pwd|pass|sig)($|[-_])",
    re.IGNORECASE,
)
# Narrower, since a request has fields such as `eos_token` and `prompt_cache_key`.
_KEY_FIELD = re.compile(r"(api_?key|secret(_\w*key)?|password|(hf|access|auth|api)_token)$", re.I)
_USERINFO = re.compile(r"^((?:[\w+.-]+://)?)([^/?#]*)@")
_SHORTEST = 4  # masking a shorter value would only garble a message


def is_key_name(name: str) -> bool:
    """Whether a header or a query parameter of this name usually holds a credential."""
    return bool(_KEY_NAME.search(name))


def _query_keys(url: str) -> list[tuple[str, str]]:
    pairs = parse_qsl(url.partition("?")[2].replace("+", "%2B"))
    # Azure Functions take their key as `code`.
    return [(n, v) for n, v in pairs if is_key_name(n) or n == "code" or v.startswith("sk-")]


def _password(url: str) -> str:
    """A URL's password. A user's name that stands alone is a token."""
    match = _USERINFO.match(url)
    user, _, password = match[2].partition(":") if match else ("", "", "")
    return password or user


def safe_url(url: str) -> str:
    """A URL as it may stand in a message: without its user, password and query."""
    return excerpt(re.split("[?#]", _USERINFO.sub(r"\1", url))[0])


def refuse_literal_keys(url: str | None, options: HttpOptions, url_flag: str) -> None:
    """Refuse credentials in settings that a run stores. Settings that are not stored skip this."""
    places = [(f"The header '{n}'", v) for n, v in options.headers.items() if is_key_name(n)]
    for source, text in ((url_flag, url), ("the option 'proxy'", options.proxy)):
        text = (text or "").strip()
        places.append((f"The password in {source}", _password(text)))
        places += [
            (f"The parameter '{excerpt(n, 40)}' in {source}", v) for n, v in _query_keys(text)
        ]
    for place, value in places:
        if value.strip() and not VARIABLE.search(value):
            raise UsageError(
                f"{place} would be stored in the run. Put the credential in an environment "
                "variable and write ${VAR} in its place (in a shell, inside single quotes)."
            )


def with_key_fields(data: Any, change: Callable[[str, str], str], name: str = "") -> Any:
    """A copy of JSON data, in which `change(name, value)` gives the value of each credential."""
    if isinstance(data, dict):
        return {key: with_key_fields(item, change, key) for key, item in data.items()}
    if isinstance(data, list):
        return [with_key_fields(item, change) for item in data]
    return (
        change(name, data) if data and isinstance(data, str) and _KEY_FIELD.search(name) else data
    )


def basic_auth(user: str, password: str) -> str:
    return "Basic " + b64encode(f"{user}:{password}".encode(errors="replace")).decode()


class Keys:
    """The credentials that one target has come to know. `given` wins over the environment."""

    def __init__(self, given: Mapping[str, str] | None = None) -> None:
        self._values: tuple[str, ...] = ()
        self._given = {} if given is None else given

    def all(self) -> tuple[str, ...]:
        """Each credential, also as it is written in a URL or in JSON. The longest is first."""
        return self._values

    def add(self, value: str) -> None:
        if value and value not in self._values:
            escaped = json.dumps(value)[1:-1]
            forms = {
                value,
                quote(value, "", errors="replace"),
                escaped,
                escaped.replace("/", r"\/"),
            }
            self._values = tuple(sorted({*self._values, *forms}, key=lambda v: (-len(v), v)))

    def read(self, variable: str) -> str:
        """A variable's value, without stray whitespace; "" if it is not set."""
        value = (self._given.get(variable) or os.environ.get(variable, "")).strip()
        if not (value.isascii() and value.isprintable()):
            raise UsageError(
                f"The environment variable {variable} holds a control or non-ASCII character, "
                "which a request cannot carry. Copy its value again and set it anew."
            )
        self.add(value)
        return value

    def require(self, variable: str, where: str) -> str:
        if value := self.read(variable):
            return value
        raise UsageError(
            f"The environment variable {variable}, named in {where}, is empty or not set. "
            "Set it and run again."
        )

    def expand(self, text: str, where: str) -> str:
        """Fill in each `${VAR}`, in one pass. Never call this on text that holds a prompt."""
        return VARIABLE.sub(lambda match: self.require(match[1], where), text)

    def url(self, template: str, where: str) -> str:
        """Fill in a URL, and remember the credentials in it."""
        template = template.strip()
        userinfo = _USERINFO.match(template)

        def fill(match: re.Match[str]) -> str:
            value, before = self.require(match[1], where), template[: match.start()]
            is_query_value = "?" in before and "=" in before.rpartition("&")[2]
            if is_query_value or (userinfo and match.end() <= userinfo.end()):
                return quote(value, safe="%")
            return value

        url = VARIABLE.sub(fill, template)
        self.add(unquote(_password(url)))
        if match := _USERINFO.match(url):
            user, _, password = match[2].partition(":")
            self.add(basic_auth(unquote(user), unquote(password)).removeprefix("Basic "))
        for _, value in _query_keys(url):
            self.add(value)
        return url

    def headers(self, templates: Mapping[str, str]) -> dict[str, str]:
        """Fill in headers, and remember the credentials in them."""
        headers = {}
        for name, template in templates.items():
            value = headers[name] = self.expand(template, f"the header '{name}'").strip()
            if not (value.isascii() and value.isprintable()):
                raise UsageError(
                    f"The header '{name}' holds a control or non-ASCII character, "
                    "which a request cannot carry. Remove it, or percent-encode it."
                )
            if name.lower() == "cookie":
                self.add(value)
                crumbs = (crumb.partition("=")[2].strip() for crumb in value.split(";"))
                for crumb in crumbs:
                    self.add(crumb if len(crumb) >= 8 else "")  # not `lang=en`
            elif is_key_name(name):
                self.add(value.split(maxsplit=1)[-1] if value else "")  # after `Bearer`
        return headers

    def excerpt(self, text: str, limit: int = 200) -> str:
        """The start of a text.

        Keys are removed before it is cut, so that no part of one is left.
        """
        for value in self._values:
            if len(value) >= _SHORTEST:
                text = text.replace(value, "[key]")
        return excerpt(text, limit)
