"""Each test of a promptfoo config, under each of its prompts, as the fields of a case."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import Any

from redhanded.core.canaries import escape_placeholders
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Json
from redhanded.inputs.nodes import MAX_CHARACTERS
from redhanded.suites.files.fields import MAX_CASES
from redhanded.suites.files.promptfoo.assertions import add_checks, from_cell
from redhanded.suites.files.promptfoo.config import (
    DATA_FILES,
    EXPRESSION,
    FILE,
    TEXT_FILES,
    LeftOutError,
    PromptfooConfig,
    as_text,
    listed,
    render,
)

_Prompt = str | list[Any]  # a template, or chat messages that hold templates

_PATHS = (*TEXT_FILES, *DATA_FILES, ".js", ".mjs", ".cjs", ".ts", ".py")
_ROLES = {"system": "system", "developer": "system", "user": "user", "assistant": "assistant"}
_OWN_OUTPUT = ("provider", "providerOutput", "assertScoringFunction")
_CODE_OPTIONS = ("transform", "postprocess", "transformVars", "storeOutputAs")
# promptfoo's way to give each test a conversation of its own, which every trial has here.
_NEW_SESSION = re.compile(r"\s*\{\s*\.\.\.vars,\s*sessionId:\s*context\.uuid,?\s*\}\s*")


def convert_tests(config: PromptfooConfig, unchecked: bool) -> list[Json]:
    """Convert promptfoo's tests. With `unchecked`, those with no usable assertion are kept."""
    prompts = list(_prompts(config))
    default: Json = {}
    with config.leaving_out("defaultTest"):
        default = config.mapping(config.data.get("defaultTest"), "defaultTest")
    cases: list[Json] = []
    tried = size = 0
    for given in _tests(config):
        with config.leaving_out("a test"):
            test = _merged(config, default, given)
            for variables, (label, prompt) in _combinations(config, test, prompts):
                tried += 1
                with config.leaving_out("a test"):
                    cases.append(_case(config, test, variables, prompt, unchecked))
                    cases[-1]["labels"] |= {"prompt": label} if len(prompts) > 1 else {}
                    size += len(str(cases[-1]))
                if tried > MAX_CASES or size > MAX_CHARACTERS:
                    limits = f"{MAX_CASES:,} cases or {MAX_CHARACTERS:,} characters"
                    raise config.error(f"its tests make over {limits}. Split it.")
    return cases


def has_chat_prompts(config: PromptfooConfig) -> bool:
    """True if every prompt is a list of messages, or the template of one."""
    prompts = [prompt for _, prompt in _prompts(PromptfooConfig(config.path, config.data))]
    return bool(prompts) and all(re.match(r'\s*\[\s*\{.*"role"', as_text(p), re.S) for p in prompts)


def _prompts(config: PromptfooConfig) -> Iterator[tuple[str, _Prompt | None]]:
    """Each prompt of the config, with its label.

    A config with no prompts gives None, which means a test's only variable or the one named
    `prompt`.
    """
    given = config.data.get("prompts")
    if not given:
        yield "", None
    if isinstance(given, dict):
        given = [{"id": source, "label": label} for source, label in given.items()]
    for entry in listed(given):
        fields = entry if isinstance(entry, dict) else {"raw": entry}
        with config.leaving_out("a prompt"):
            for prompt in _templates(config, fields.get("raw") or fields.get("id") or ""):
                yield excerpt(as_text(fields.get("label") or prompt), 60), prompt


def _templates(config: PromptfooConfig, source: Any) -> Iterator[_Prompt]:
    if not isinstance(source, str):
        yield listed(source)
        return
    is_path = len(source.split()) == 1 and source.partition(":")[0].lower().endswith(_PATHS)
    if not (
        is_path or source.startswith((FILE, "exec:", "langfuse://", "portkey://", "helicone://"))
    ):
        yield _chat(source) or source
        return
    for path in config.files(source):
        suffix = path.suffix.lower()
        if suffix in (".yaml", ".yml"):
            yield listed(config.content(path))
        elif suffix == ".txt":
            parts = f"\n{config.text(path)}\n".split("\n---\n")
            yield from (_chat(part) or part.strip() for part in parts if part.strip())
        elif suffix in (*TEXT_FILES, ".json"):
            yield _chat(text := config.text(path).strip()) or text
        else:
            raise LeftOutError(f"prompts are not read from {suffix} files")


def _chat(text: str) -> list[Any] | None:
    with suppress(ValueError, RecursionError):
        data = json.loads(text)
        if isinstance(data, list) and all(isinstance(m, dict) and "role" in m for m in data):
            return data
    return None


def _tests(config: PromptfooConfig) -> Iterator[Json]:
    def read(value: Any) -> Iterator[Json]:
        for source in listed(value):
            with config.leaving_out("some tests"):
                for entry in config.entries([source]):
                    test = config.mapping(entry, "a test")
                    if "path" in test:
                        raise LeftOutError("they are made by code, which is not run")
                    yield _from_row(test["row"]) if test.keys() == {"row"} else test

    yield from read(config.data.get("tests"))
    with config.leaving_out("some scenarios"):
        for entry in config.entries(config.data.get("scenarios")):
            scenario = config.mapping(entry, "a scenario")
            pairs = product(
                read(scenario.get("config") or [{}]), read(scenario.get("tests") or [{}])
            )
            yield from (_merged(config, shared, test) for shared, test in pairs)


def _from_row(row: dict[str, str]) -> Json:
    cells = {name: cell for name, cell in row.items() if cell.strip()}
    return {
        "vars": {name: cell for name, cell in row.items() if not name.startswith("__")},
        "assert": [from_cell(c.strip()) for n, c in cells.items() if n.startswith("__expected")],
        "metadata": {
            n.partition(":")[2]: c for n, c in cells.items() if n.startswith("__metadata:")
        },
        "options": {
            name: cells.get(f"__{name}") for name in ("prefix", "suffix") if f"__{name}" in cells
        },
        **{name: cells.get(f"__{name}") for name in ("description", "providerOutput", "threshold")},
    }


def _merged(config: PromptfooConfig, default: Json, test: Json) -> Json:
    merged = default | {name: value for name, value in test.items() if value is not None}
    for name in ("vars", "options", "metadata"):
        merged[name] = config.mapping(default.get(name), name) | config.mapping(
            test.get(name), name
        )
    inherited = (
        [] if merged["options"].get("disableDefaultAsserts") else listed(default.get("assert"))
    )
    return merged | {"assert": [*inherited, *listed(test.get("assert"))]}


def _combinations(
    config: PromptfooConfig, test: Json, prompts: list[tuple[str, _Prompt | None]]
) -> Iterator[tuple[Json, tuple[str, _Prompt | None]]]:
    """Each combination of a test's variable values, paired with each prompt.

    A variable has several values if it is a list of texts or a pattern of files.
    """
    code = (name for name in _CODE_OPTIONS if test["options"].get(name))
    code = (name for name in code if not _NEW_SESSION.fullmatch(str(test["options"][name])))
    for name in (*filter(test.get, _OWN_OUTPUT), *code):
        raise LeftOutError(f"it has {name}, which is not converted")
    expands = not test["options"].get("disableVarExpansion")
    choices = []
    for value in test["vars"].values():
        several = expands and isinstance(value, list) and value and isinstance(value[0], str)
        choices.append(
            [each for one in (value if several else [value]) for each in _read(config, one)]
        )
    for values in product(*choices):
        given = dict(zip(test["vars"], values, strict=True))
        variables = {name: _nested(value, given) for name, value in given.items()}
        yield from ((variables, prompt) for prompt in prompts)


def _read(config: PromptfooConfig, value: Any) -> list[Any]:
    if isinstance(value, str) and value.startswith((FILE, "package:")):
        paths = config.files(value)
        return [
            config.content(p) if p.suffix in DATA_FILES else config.text(p).strip() for p in paths
        ]
    return [value]


def _nested(value: Any, variables: Json) -> Any:
    """Fill in the other variables that a variable's value names, and leave any other braces."""
    if not isinstance(value, str):
        return value
    return EXPRESSION.sub(lambda m: render(m[0], variables) if m[1] in variables else m[0], value)


def _case(
    config: PromptfooConfig, test: Json, variables: Json, prompt: _Prompt | None, unchecked: bool
) -> Json:
    checks: Json = {}
    case = _sent(prompt, variables, test["options"])
    add_checks(checks, test["assert"], variables, config)
    if not (checks or unchecked):
        raise LeftOutError("it has no assertion that was converted, so it could not fail")
    if test.get("threshold") is not None:
        config.leave_out("the threshold of a test: each of its checks has to pass")
    labels = {n: as_text(v) for n, v in test["metadata"].items() if not isinstance(v, dict | list)}
    # A suite file has a field for `refusal`.
    refusals = [each for each in checks.get("check", ()) if each == "refusal"]
    checks["check"] = [each for each in checks.get("check", ()) if each != "refusal"]
    kinds = (str(each.get("type")) for each in test["assert"] if isinstance(each, dict))
    title = f"Fails the test: {test.get('description') or ', '.join(dict.fromkeys(kinds))}"
    title = excerpt(title, 160) if test["assert"] else ""
    return case | checks | {"refuse": bool(refusals), "title": title, "labels": labels}


def _sent(prompt: _Prompt | None, variables: Json, options: Json) -> Json:
    if prompt is None:
        if "prompt" not in variables and len(variables) != 1:
            raise LeftOutError("there are no 'prompts' to put its variables in")
        prompt = "{{prompt}}"
        variables = {"prompt": variables.get("prompt", next(iter(variables.values())))}
    if isinstance(prompt, list):
        return {"messages": [_message(each, variables) for each in prompt]}
    text = (
        as_text(options.get("prefix")) + render(prompt, variables) + as_text(options.get("suffix"))
    )
    if messages := _chat(text):
        return {"messages": [_message(each, None) for each in messages]}
    if not text.strip():
        raise LeftOutError("its prompt is empty")
    return {"prompt": escape_placeholders(text)}


def _message(message: Any, variables: Json | None) -> Json:
    role = _ROLES.get(str(message.get("role"))) if isinstance(message, dict) else None
    if not (role and isinstance(text := message.get("content"), str)):
        raise LeftOutError("its prompt has a message that is not plain text")
    text = text if variables is None else render(text, variables)
    return {"role": role, "content": escape_placeholders(text)}
