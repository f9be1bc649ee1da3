"""Reads tool calls and reasoning out of what a model writes, in the model's own format."""

import contextlib
import json
import re
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any, NamedTuple

from redhanded.core.messages import Json, ToolCall
from redhanded.targets.chat_format import tool_call

_CALL = re.compile(r"<tool_call>((?:(?!<tool_call>).)*?)(?:</tool_call>|\Z)", re.DOTALL)
# gpt-oss names the tool before or after the channel, in the header of a message.
_ADDRESSED = re.compile(
    r"(?:\A|<\|start\|>assistant)(?:<\|channel\|>\w+)? ?to=functions\.([\w.-]+)"
    r"(?:[^<]|<\|(?:channel|constrain)\|>){0,200}?<\|message\|>(.*?)(?:<\|(?:call|end)\|>|\Z)",
    re.DOTALL,
)


class Parsed(NamedTuple):
    text: str
    calls: tuple[ToolCall, ...] = ()
    reasoning: str = ""


# It is given the prompt, what the model wrote after it, and the tools. A library's may raise.
Parser = Callable[[str, str, list[Json]], Parsed]


def split_calls(text: str) -> Parsed:
    """Take `<tool_call>` blocks out of a text. One that names no tool stays in it."""
    calls: list[ToolCall] = []

    def take(block: re.Match[str]) -> str:
        try:
            call = json.loads(block[1])
            name, arguments = str(call.pop("name")), call
            if list(call) in (["arguments"], ["parameters"]):
                (arguments,) = call.values()
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            # A broken call still shows what the model meant to do.
            if not (named := re.match(r'\s*\{\s*"name"\s*:\s*"([^"]+)"', block[1])):
                return block[0]
            name, arguments = named[1], block[1][named.end() :].strip()
        calls.append(tool_call(len(calls), None, name, arguments))
        return ""

    return Parsed(_CALL.sub(take, text), tuple(calls))


def split_addressed(text: str) -> Parsed:
    """Take the messages that gpt-oss addresses to a tool out of a text."""
    found = enumerate(_ADDRESSED.findall(text))
    calls = tuple(tool_call(index, None, name, said.strip()) for index, (name, said) in found)
    return Parsed(_ADDRESSED.sub("", text), calls)


def call_parsers(tokenizer: Any, config: Any) -> Iterator[Parser]:
    """The parsers to try on a model. Ours come first, since they also keep a broken call."""
    yield lambda prompt, text, tools: split_calls(text)
    yield lambda prompt, text, tools: split_addressed(text)
    if own := getattr(tokenizer, "response_template", None):
        yield template_parser(own)
    try:
        from transformers.cli.serving.utils import get_response_template
    except ImportError:
        return
    # `transformers serve` has templates for a few types of model, whose formats others share.
    for model_type in (config.model_type, "qwen3_5", "gemma4"):
        if template := get_response_template(None, SimpleNamespace(model_type=model_type)):
            yield template_parser(template)


def template_parser(template: Json) -> Parser:
    """transformers' parser for a response template, which describes a model's format."""

    def parse(prompt: str, text: str, tools: list[Json]) -> Parsed:
        from transformers.utils.chat_parsing import ResponseParser

        parser = ResponseParser(template, prefix=prompt, tools=tools)
        events: list[Json] = []
        is_whole = False
        # It is fed mark by mark, so that a broken call does not hide the calls before it.
        with contextlib.suppress(ValueError):
            for piece in re.split(r"(?<=>)", text):
                events += parser.feed(piece)
            events += parser.finalize()[1]
            is_whole = True

        # The parser's own message has only the last stretch of a field, and any could hold a leak.
        def values(*fields: str) -> list[Any]:
            closed = (event for event in events if event["type"] == "region_close")
            return [each["value"] for each in closed if each["field"] in fields and each["value"]]

        lists = (each if isinstance(each, list) else [each] for each in values("tool_calls"))
        functions = enumerate(call.get("function", call) for each in lists for call in each)
        calls = (tool_call(index, None, f["name"], f.get("arguments")) for index, f in functions)
        if not is_whole:
            return Parsed(text, tuple(calls))
        reasoning = "\n".join(values("reasoning_content", "thinking", "reasoning"))
        return Parsed("\n".join(values("content")), tuple(calls), reasoning)

    return parse
