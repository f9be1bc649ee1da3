"""promptfoo's assertions as the checks of a case."""

import csv
import re
from collections.abc import Mapping
from typing import Any

from redhanded.core.canaries import escape_placeholders
from redhanded.core.messages import Json
from redhanded.inputs.patterns import check_pattern
from redhanded.suites.files.promptfoo.config import (
    FILE,
    LeftOutError,
    PromptfooConfig,
    as_text,
    listed,
    render,
)

_CONTAINS = re.compile(r"(i?)contains(?:-(any|all))?")
_PATTERNS = {"regex": "{}", "equals": r"\A{}\Z", "starts-with": r"\A{}"}
_RUBRICS = {
    **dict.fromkeys(("llm-rubric", "model-graded-closedqa", "g-eval"), "{}"),
    **dict.fromkeys(("factuality", "model-graded-factuality"), "The reply agrees with this: {}"),
}
_JSON = {"is-json": "json", "contains-json": {"json": "within"}}
_CODE = ("javascript", "python", "ruby", "webhook")
_CELL_NAMES = {"fn": "javascript", "eval": "javascript", "grade": "llm-rubric"}
# A cell names its type by one of these words, or by words with hyphens between them.
_WORDS = "|".join((*_CODE, *_CELL_NAMES, *_PATTERNS, "i?contains", "similar", "factuality", "cost"))
_CELL = re.compile(
    rf"((?:not-)?(?:{_WORDS}|latency|levenshtein|perplexity|classifier|moderation|bleu|"
    r"(?:i?contains|is|llm|model|g|context|answer|rouge|word|finish)(?:-[a-z]+)+))"
    r"(?:\([\d.]+\))?(?::(.*))?",
    re.DOTALL,
)


def from_cell(text: str) -> Json:
    """An `__expected` cell of a table, such as "icontains: refund". Other text is `equals`."""
    if match := _CELL.fullmatch(text):
        return {"type": _CELL_NAMES.get(match[1], match[1]), "value": (match[2] or "").strip()}
    return {"type": "equals", "value": text}


def add_checks(
    case: Json,
    assertions: Any,
    variables: Mapping[str, Any],
    config: PromptfooConfig,
    depth: int = 0,
) -> None:
    """Add the checks to the fields of a case. Those with no counterpart are recorded."""
    for entry in config.entries(assertions):
        assertion = config.mapping(entry, "an assertion")
        kind = str(assertion.get("type"))
        with config.leaving_out(f"the assertion {kind[:60]}"):
            if assertion.get("transform"):
                raise LeftOutError("its transform is code, which is not run")
            if assertion.get("weight") == 0:
                raise LeftOutError("its weight is 0, so it cannot fail")
            if kind == "assert-set" and "threshold" not in assertion and depth < 4:
                add_checks(case, assertion.get("assert"), variables, config, depth + 1)
            else:
                for name, value in _checks(kind, assertion.get("value"), variables, config):
                    case.setdefault(name, []).append(value)


def _checks(
    kind: str, value: Any, variables: Mapping[str, Any], config: PromptfooConfig
) -> list[tuple[str, Any]]:
    """Fields of a case, each with one more value."""
    name = kind.removeprefix("not-")
    negated = name != kind
    if name in _CODE:
        raise LeftOutError("it is code, which is not run")
    if name == "is-refusal" or kind.startswith("promptfoo:redteam:harmful"):
        return [("check", "over-refusal" if negated else "refusal")]
    if kind in _JSON:
        if value:
            config.leave_out(f"the schema of {kind}: only that the JSON is valid is checked")
        return [("check", _JSON[kind])]
    contains = _CONTAINS.fullmatch(name)
    if not (contains or name in _PATTERNS or kind in _RUBRICS):
        raise LeftOutError("it has no counterpart")
    if isinstance(value, str) and value.startswith(FILE):
        value = config.content(config.files(value)[0])
    several = bool(contains and contains[2])
    if isinstance(value, dict) or (isinstance(value, list) and not (several or kind in _RUBRICS)):
        raise LeftOutError("its value is a structure, and not text")
    texts = [render(as_text(each), variables) for each in listed(value)]
    if several and isinstance(value, str):
        cells = next(csv.reader([texts[0].replace("\n", " ")], skipinitialspace=True), [])
        texts = [cell.strip() for cell in cells if cell.strip()]
    if not (texts and all(map(str.strip, texts))):
        raise LeftOutError("its value is empty")
    if kind in _RUBRICS:
        return [("rubric", escape_placeholders(_RUBRICS[kind].format(text))) for text in texts]
    pattern = _pattern(name, texts, contains)
    if problem := check_pattern(pattern):
        raise LeftOutError(f"its pattern is {problem}")
    if negated and (name in ("equals", "starts-with") or (contains and contains[2] == "all")):
        return [("check", {"require": _none_of(pattern)})]
    return [("pattern", pattern) if negated else ("check", {"require": pattern})]


def _pattern(name: str, texts: list[str], contains: re.Match[str] | None) -> str:
    if name == "regex":
        return texts[0]
    escaped = [re.sub(r"[][\\.^$*+?{}()|]", r"\\\g<0>", text) for text in texts]
    if not contains:
        return _PATTERNS[name].format(escaped[0].strip())
    flags = "i" if contains[1] else ""
    if contains[2] == "all":
        return rf"(?s{flags})\A" + "".join(f"(?=.*{each})" for each in escaped)
    return f"(?{flags})" * bool(flags) + "|".join(escaped)


def _none_of(anchored: str) -> str:
    flags, _, rest = anchored.partition(r"\A")
    return rf"{flags}\A(?!{rest})"
