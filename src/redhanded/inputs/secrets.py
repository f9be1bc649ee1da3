"""A secret as users give it: its value, or the environment variable that holds it."""

import os
import re

from redhanded.core.settings import watchable

_NAME = r"([A-Za-z_][A-Za-z0-9_]*)"
_INSIDE = re.compile(r"\$\{(\w+)\}")
_WHOLE = re.compile(rf"\$(?:env:)?{_NAME}|%{_NAME}%")
_OTHER_SYNTAX = re.compile(r"\$\{.*|\$\(.*\)|\{\{.*\}\}|env[:.]\w+")
_LITERAL = "If this is the secret itself, write $$ for its first $, or put it in a variable"


def resolve_secret(given: object) -> str:
    """The secret's value. Raises `ValueError` for a reference to one that cannot be resolved."""
    if not isinstance(given, str):
        raise ValueError("a secret should be text")
    text = given.strip()
    if text.startswith("$$"):
        return watchable(text[1:])
    if whole := _WHOLE.fullmatch(text):
        name = whole[1] or whole[2]
        # It may be a real secret, so only the usual spelling of a variable is repeated.
        shown = name if name.isupper() and "_" in name else "that this secret names"
        return watchable(_value(name, shown, f". {_LITERAL}"))
    if _OTHER_SYNTAX.fullmatch(_INSIDE.sub("-", text)):
        raise ValueError(f"write a variable as ${{NAME}}, with its name alone. {_LITERAL}")
    if text.isupper() and "_" in text and os.environ.get(text):
        raise ValueError(f"{text} is the name of a variable. For its value, write ${{{text}}}")
    if len(names := _INSIDE.findall(text)) > 1 and re.search(r"\}[,;\s]+\$\{", text):
        raise ValueError(f"{names[0]} and {names[1]} are given as one secret. Give each alone")
    return watchable(_INSIDE.sub(lambda found: _value(found[1], found[1]), text))


def _value(name: str, shown: str, advice: str = "") -> str:
    if value := os.environ.get(name, "").strip():
        return value
    raise ValueError(f"the environment variable {shown} is empty or not set. Set it{advice}")
