"""A request's body, with each value escaped the way its format needs."""

import re
from html import escape
from typing import Any, Literal
from urllib.parse import parse_qsl

from redhanded.targets.http.bodies import encode, encode_json, parse_json
from redhanded.targets.rest.endpoint import S, Step
from redhanded.targets.rest.templates import PLACEHOLDER, TemplateFiller, as_text, percent

Format = Literal["none", "json", "form", "xml", "text"]

CONTENT_TYPES = {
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
    fields: dict[str, list[Any]] = {}
    for name, value in parse_qsl(text, keep_blank_values=True):
        data = parse_json(value)
        fields.setdefault(name, []).append(data if isinstance(data, dict) else value)
    return {name: values if values[1:] else values[0] for name, values in fields.items()}


def format_of(step: Step) -> Format:
    if step.body is None:
        return "none" if step.form is None else "form"
    declared = step.header("content-type").lower()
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
            return _form(step.body if step.form is None else step.form, filler).encode()
        case other:
            return encode(filler.text(str(step.body), escape if other == "xml" else str))


def _form(fields: Any, filler: TemplateFiller) -> str:
    pairs = [
        (name, filler.data(item))
        for name, value in fields.items()
        for item in (value if isinstance(value, list) else [value])
    ]
    return "&".join(f"{percent(n)}={percent(as_text(v))}" for n, v in pairs if v is not None)
