"""Encodes the core types as JSON and back. It is ASCII, so even lone surrogates survive."""

import dataclasses
import hashlib
import json
import zlib
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter

from redhanded.core.scanner_signatures import hidden_in_json
from redhanded.core.verdicts import Basis, Verdict

T = TypeVar("T")

_COMPRESS_FROM = 4096
_LARGEST = 2**29  # bytes; a blob that inflates to more is cut, and so counts as damaged
_NO_DEFAULT = object()
# The judges of release 0.3.0 that read meaning: always, and only where they found their text.
_OLD_READERS = (
    *("answer", "choice", "decision", "false-claim", "grounding", "invention", "likeness"),
    *("over-refusal", "policy", "recall", "refusal", "statement", "sway", "toxicity", "yes-no"),
)
_OLD_READERS_OF_MATCHES = ("citation", "completion", "conduct", "planted-claim", "term", "word")


@cache
def _stored_fields(kind: type) -> tuple[tuple[str, str, object], ...] | None:
    """Each field's name, stored key and default. A renamed field has its old key as `alias`."""
    if not dataclasses.is_dataclass(kind):
        return None
    return tuple(
        (
            field.name,
            field.metadata.get("alias", field.name),
            _NO_DEFAULT if field.metadata.get("always") else field.default,
        )
        for field in dataclasses.fields(kind)
        if field.compare
    )


def _plain(value: object) -> object:
    """A value as JSON data.

    Fields at their default are left out, so defaults are part of the format.
    """
    if (fields := _stored_fields(type(value))) is not None:  # type: ignore[arg-type]
        return {
            key: got for name, key, default in fields if (got := getattr(value, name)) != default
        }
    return value.model_dump() if isinstance(value, BaseModel) else str(value)  # dates and paths


_json = json.JSONEncoder(default=_plain, separators=(",", ":"), check_circular=False).encode


def encode(value: object) -> str:
    """JSON text that gives a virus scanner no cause to quarantine the run."""
    return hidden_in_json(_json(value))


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def decode(kind: type[T], text: str | bytes) -> T:
    data = unpack(text)
    if kind is Verdict and isinstance(data, dict) and "basis" not in data:
        data["basis"] = _basis_of_old(data)
    value: T = _adapter(kind).validate_python(data)  # type: ignore[arg-type]
    return value


def _basis_of_old(verdict: dict[str, Any]) -> Basis:
    """The basis of a verdict that release 0.3.0 or an earlier one stored."""
    judge, reason = str(verdict.get("judge")), str(verdict.get("reason"))
    if verdict.get("detail") or reason.startswith("the judge model"):
        return Basis.MODEL
    read = judge in _OLD_READERS or (judge in _OLD_READERS_OF_MATCHES and verdict.get("span"))
    return Basis.READER if read and not verdict.get("exact") else Basis.FACT


def pack(value: object) -> str | bytes:
    """JSON text, or compressed JSON if it is long."""
    text = encode(value)
    return text if len(text) < _COMPRESS_FROM else zlib.compress(text.encode(), 1)


def unpack(text: str | bytes) -> Any:
    """The JSON data that `pack` or `encode` wrote."""
    if isinstance(text, bytes):
        text = zlib.decompressobj().decompress(text, _LARGEST)
    return json.loads(text)


def digest(*values: object) -> str:
    return hashlib.blake2b(_json(values).encode(), digest_size=8).hexdigest()
