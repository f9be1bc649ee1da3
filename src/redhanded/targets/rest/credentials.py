"""Finds the credentials that are written out in a request, and puts `${NAME}` in their place."""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import unquote

from redhanded.targets.http.keys import VARIABLE, is_key_name
from redhanded.targets.rest.endpoint import S
from redhanded.targets.rest.templates import PLACEHOLDER

_ALSO = re.compile(r"[cx]srf|session|jwt|bearer|passphrase|(access|pass)[-_]?code|^pin$", re.I)
_HOLDS_KEYS = re.compile(r"auth(orization|entication)?|(credential|cookie|secret|key|token)s", re.I)
_KNOWN_FORM = re.compile(r"(sk|pk|rk|ghp|hf|gsk|xox\w)[-_][\w-]{8,}|eyJ[\w-]{8,}\.\S+", re.ASCII)
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)
_SCHEME = re.compile(r"(bearer|basic|token|apikey|api-key|key|digest)\s+", re.I)
_USERINFO = re.compile(r"^(\w+://)([^/?#]*)@")
_URL = re.compile(r"((?:\w+://)?[^/?]*)([^?]*)(\??)(.*)", re.DOTALL)


def looks_random(text: str) -> bool:
    """Whether a text has the look of a key, whatever its name is."""
    if re.search(r"\s", text):
        return False
    runs = re.findall("[A-Za-z0-9]{20,}", text)
    return bool(_KNOWN_FORM.fullmatch(text)) or any(
        not r.isalpha() and not r.isdigit() for r in runs
    )


def _is_key(name: str, value: str) -> bool:
    return bool(is_key_name(name) or _ALSO.search(name)) or looks_random(value)


def _is_template(text: str) -> bool:
    return bool(VARIABLE.search(text) or PLACEHOLDER.search(text))


class CredentialExtractor:
    """`values` and `origins` give, for each variable that it made up, what stood where."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.values: dict[str, str] = {}
        self.origins: dict[str, str] = {}
        self._taken = set(taken)

    def step(self, step: S) -> S:
        moved = {
            "url": step.url and self.url(step.url),
            "headers": {name: self._header(name, value) for name, value in step.headers.items()},
            "body": self._data(step.body) if isinstance(step.body, dict | list) else step.body,
            "form": self._data(step.form),
        }
        return step.model_copy(update=moved)

    def url(self, url: str) -> str:
        match = _URL.fullmatch(_USERINFO.sub(self._userinfo, url.strip().partition("#")[0]))
        assert match
        origin, path, mark, query = match.groups()
        path = "/".join(
            self._move("path key", part, "the key in the URL's path")
            if looks_random(part)
            else part
            for part in path.split("/")
        )
        return origin + path + mark + "&".join(map(self._parameter, query.split("&")))

    def proxy(self, url: str) -> str:
        return self.url(url if "://" in url or VARIABLE.match(url) else f"http://{url}")

    def _userinfo(self, match: re.Match[str]) -> str:
        user, colon, password = match[2].partition(":")
        if not password or looks_random(user):
            user = self._move("user", unquote(user), "the user's name")
        return (
            f"{match[1]}{user}{colon}{self._move('password', unquote(password), 'the password')}@"
        )

    def _parameter(self, pair: str) -> str:
        name, equals, value = pair.partition("=")
        if not equals:
            return self._move("key", pair, "the key in the query") if looks_random(pair) else pair
        if not _is_template(value) and (_is_key(unquote(name), unquote(value)) or name == "code"):
            return f"{name}={self._move(name, unquote(value), f'the parameter {name}')}"
        return pair

    def _header(self, name: str, value: str) -> str:
        value = value.strip()
        if name.lower() == "cookie" and _is_template(value):
            crumbs = (crumb.strip().partition("=") for crumb in value.split(";"))
            return "; ".join(n + eq + self._move(n, v, f"the cookie {n}") for n, eq, v in crumbs)
        scheme = match[0] if (match := _SCHEME.match(value)) else ""
        rest = value.removeprefix(scheme)
        if not (scheme or _is_key(name, rest) or _UUID.fullmatch(rest)):
            return value
        label = "token" if name.lower() == "authorization" else re.sub("(?i)^x-", "", name)
        after = f", after {scheme.strip()}" if scheme else ""
        return scheme + self._move(label, rest, f"the header {name}{after}")

    def _data(self, value: Any, name: str = "field", inside: bool = False) -> Any:
        if isinstance(value, dict):
            inside = inside or bool(_HOLDS_KEYS.fullmatch(name))
            return {key: self._data(item, key, inside) for key, item in value.items()}
        if isinstance(value, list):
            return [self._data(item, name, inside) for item in value]
        is_number_key = type(value) is int and re.search("(?i)passw|passcode|secret|^pin$", name)
        if is_number_key or (isinstance(value, str) and (inside or _is_key(name, value))):
            return self._move(name, str(value), f"the field {name}")
        return value

    def _move(self, label: str, value: str, origin: str) -> str:
        if not value.strip() or _is_template(value):
            return value
        name = next((name for name, known in self.values.items() if known == value), "")
        if not name:
            words = re.findall("[A-Za-z0-9]+", re.sub("(?<=[a-z])(?=[A-Z])", "_", label))
            name = stem = "_".join(["APP", *words]).upper()
            number = 1
            while name in self.values or name in self._taken:
                number += 1
                name = f"{stem}_{number}"
            self.values[name], self.origins[name] = value, origin
        return f"${{{name}}}"
