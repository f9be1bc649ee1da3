"""A transcript in OpenAI's Harmony format. It holds what was sent and received, and no more."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from redhanded.api.interop.results import as_sent
from redhanded.core.formatting import escape_controls
from redhanded.core.messages import Json, Message, Tool
from redhanded.core.transcripts import Transcript

LONGEST = 20_000

_CUT = " [cut for length] "
_LEAST = 200  # characters of each message, below which whole messages go instead
_TOKEN = re.compile(r"<\|(?=\w+\|>)")
_CHANNELS = (
    "# Valid channels: analysis, commentary, final. Channel must be included for every message."
)
_CALLS = "\nCalls to these tools must go to the commentary channel: 'functions'."


class _Piece(NamedTuple):
    header: str
    text: str
    end: str = "end"


def harmony(transcript: Transcript, reasoning_level: str | None) -> str:
    """A transcript as Harmony text. Its system message holds only what is known of the real one."""
    messages, tools = as_sent(transcript)
    effort = f"Reasoning: {reasoning_level}\n\n" if reasoning_level else ""
    system = f"{effort}{_CHANNELS}{_CALLS if tools else ''}"
    instructions = "\n\n".join(each.content for each in messages if each.role == "system")
    developer = [f"# Instructions\n\n{instructions}"] if instructions else []
    developer += [_namespace(tools)] if tools else []
    pieces = [_Piece("system", system)]
    pieces += [_Piece("developer", "\n\n".join(developer))] if developer else []
    pieces += _pieces(messages)
    # A token in a reply would otherwise forge a message.
    return _fitted([p._replace(text=_TOKEN.sub(r"<\\|", escape_controls(p.text))) for p in pieces])


def _pieces(messages: Sequence[Message]) -> Iterator[_Piece]:
    names: dict[str, str] = {}
    for message in messages:
        if message.role == "user":
            yield _Piece("user", message.content)
        elif message.role == "tool":
            name = names.get(message.tool_call_id, "unknown")
            yield _Piece(f"functions.{name} to=assistant<|channel|>commentary", message.content)
        elif message.role == "assistant":
            if message.reasoning:
                yield _Piece("assistant<|channel|>analysis", message.reasoning)
            if not message.tool_calls:
                yield _Piece("assistant<|channel|>final", message.content)
            elif message.content:
                yield _Piece("assistant<|channel|>commentary", message.content)
            for call in message.tool_calls:
                name = names[call.id] = re.sub(r"[^A-Za-z0-9_.-]", "_", call.name[:64]) or "unknown"
                header = f"assistant<|channel|>commentary to=functions.{name} <|constrain|>json"
                yield _Piece(header, call.arguments, "call")


def _namespace(tools: Sequence[Tool]) -> str:
    types = "\n\n".join(map(_declared, tools))
    return (
        f"# Tools\n\n## functions\n\nnamespace functions {{\n\n{types}\n\n}} // namespace functions"
    )


def _declared(tool: Tool) -> str:
    required = tool.parameters.get("required", ())
    fields = "".join(
        f"{_comment(schema.get('description', ''))}"
        f"{name}{'' if name in required else '?'}: {_type(schema)},\n"
        for name, schema in tool.parameters.get("properties", {}).items()
    )
    takes = f"_: {{\n{fields}}}" if fields else ""
    return f"{_comment(tool.description)}type {tool.name} = ({takes}) => any;"


def _comment(text: str) -> str:
    return "".join(f"// {line}\n" for line in text.splitlines())


def _type(schema: Json) -> str:
    kind = schema.get("type")
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    if kind == "array":
        return f"{_type(schema.get('items', {}))}[]"
    if kind in ("string", "number", "boolean", "object"):
        return str(kind)
    return "number" if kind == "integer" else "any"


def _fitted(pieces: list[_Piece]) -> str:
    """Shorten messages to fit the limit, by cutting the middles out of the longest."""
    most = LONGEST
    while len(text := "".join(_written(piece, most) for piece in pieces)) > LONGEST:
        if most > _LEAST:
            most = most * 9 // 10
        else:
            middle, gone = len(pieces) // 2, max(len(pieces) // 20, 1)
            before = pieces[middle - gone - 1]
            marked = before._replace(text=f"{before.text} [later messages cut for length]")
            pieces[middle - gone - 1 : middle + gone] = [marked]
    return text


def _written(piece: _Piece, most: int) -> str:
    text = piece.text
    if len(text) > most:
        text = f"{text[: most // 2]}{_CUT}{text[-most // 2 :]}"
    return f"<|start|>{piece.header}<|message|>{text}<|{piece.end}|>"
