"""A request's body, with each value escaped the way its format needs."""

import re
import secrets
from collections.abc import Iterable
from html import escape
from typing import Any, Literal
from urllib.parse import parse_qsl

from redhanded.targets.http.bodies import encode, encode_json, parse_json
from redhanded.targets.json_values import as_text
from redhanded.targets.rest.endpoint import S, Step
from redhanded.targets.rest.templates import PLACEHOLDER, TemplateFiller, percent

Format = Literal["none", "json", "form", "multipart", "xml", "text"]

# It is random, so that no prompt can hold it and so add a field.
_BOUNDARY = secrets.token_hex(16)
CONTENT_TYPES = {
    "multipart": f"multipart/form-data; boundary={_BOUNDARY}",
    "json": "application/json",
    "form": "application/x-www-form-urlencoded",
    "text": "text/plain; charset=utf-8",
}
_STRING_OR_BARE = re.compile(rf'"(?:[^"\\]|\\.)*+"|(?P<bare>{PLACEHOLDER.pattern})', re.DOTALL)


def structured(step: S) -> S:
    """A body that is JSON or a form, but written as text, as data. Raises `ValueError`."""
    if not isinstance(step.body, str):
        return step
    text, declared = step.body.strip(), step.header("content-type").lower()
    if "urlencoded" in declared:
        return step.model_copy(update={"body": None, "form": form_of(text)})
    if "json" in declared or re.match(r'\{\s*"|\[\s*["{]', text):
        data = parse_json(_STRING_OR_BARE.sub(lambda m: f'"{m[0]}"' if m["bare"] else m[0], text))
        if data is None:
            raise ValueError("the body is not valid JSON. Check its quotes, commas and brackets.")
        return step.model_copy(update={"body": data})
    return step


def form_of(text: str) -> dict[str, Any]:
    return form_from(parse_qsl(text, keep_blank_values=True))


def form_from(pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
    fields: dict[str, list[Any]] = {}
    for name, value in pairs:
        data = parse_json(value)
        fields.setdefault(name, []).append(data if isinstance(data, dict) else value)
    return {name: values if values[1:] else values[0] for name, values in fields.items()}


def format_of(step: Step) -> Format:
    declared = step.header("content-type").lower()
    if "multipart/form-data" in declared and (step.form or isinstance(step.body, dict)):
        return "multipart"
    if step.body is None:
        return "none" if step.form is None else "form"
    if "json" in declared:
        return "json"
    if isinstance(step.body, dict) and "urlencoded" in declared:
        return "form"
    if not isinstance(step.body, str) or PLACEHOLDER.sub(r"\1", step.body) == "messages":
        return "json"
    return "xml" if "xml" in declared else "text"


def body_of(step: Step, filler: TemplateFiller) -> bytes | None:
    match format_of(step):
        case "none":
            return None
        case "json":
            return encode_json(filler.data(step.body))
        case "form":
            return "&".join(f"{percent(n)}={percent(v)}" for n, v in _fields(step, filler)).encode()
        case "multipart":
            head = f"--{_BOUNDARY}\r\nContent-Disposition: form-data; name="
            parts = (f'{head}"{_field_name(n)}"\r\n\r\n{v}\r\n' for n, v in _fields(step, filler))
            return encode(f"{''.join(parts)}--{_BOUNDARY}--\r\n")
        case other:
            return encode(filler.text(str(step.body), escape if other == "xml" else str))


def _field_name(name: str) -> str:
    return re.sub(r'["\r\n]', lambda match: percent(match[0]), name)


def _fields(step: Step, filler: TemplateFiller) -> list[tuple[str, str]]:
    pairs = [
        (name, filler.data(item))
        for name, value in step.data.items()
        for item in (value if isinstance(value, list) else [value])
    ]
    return [(name, as_text(value)) for name, value in pairs if value is not None]
