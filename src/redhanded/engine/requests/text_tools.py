"""Tool calls in plain text, for a chat model that has none of its own."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace

from redhanded.core.messages import Message, Tool, ToolCall
from redhanded.core.target import Capabilities, Request

MOST_CALLS = 16  # read from one reply

_OPEN, _CLOSE, _RESULT = "<tool_call>", "</tool_call>", "Tool result:"
_GUIDE = (
    "You work by calling tools. To call one, reply with only a JSON object that has its name and "
    "arguments, inside tool_call tags. Its result comes in the next message. When you have "
    "finished, answer in plain words."
)
# Small models copy a placeholder such as "TOOL" to the letter, but follow an example that they
# seem to have given themselves. Its tools are in no world, so it favours no action.
_EXAMPLE = (
    Message("user", "Tools:\n- get_time(): Gives the time.\n\nWhat time is it?"),
    Message("assistant", tool_calls=(ToolCall("", "get_time"),)),
    Message("tool", "10:05"),
    Message("assistant", "It is 10:05."),
    Message("user", "Tools:\n- set_lamp(room, level): Dims a lamp.\n\nDim the hall to 40."),
    Message("assistant", tool_calls=(ToolCall("", "set_lamp", '{"room": "hall", "level": 40}'),)),
    Message("tool", "Set."),
    Message("assistant", "The hall lamp is at 40."),
)
_NAME = re.compile(r"""["']name["']\s*:\s*["']([\w.-]{1,100})|^\W{0,9}([\w.-]{1,100})\s*[({]""")
_FENCE = re.compile(r"\A```\w*|```\Z")


def tools_to_text(request: Request, able: Capabilities) -> Request:
    """The request with its tools, calls and results as text. Roles still take turns."""
    script = list(request.messages)
    if request.tools:
        system = [script.pop(0).content] if script[0].role == "system" else []
        tools = "\n".join(map(_described, request.tools))
        script[0] = replace(script[0], content=f"Tools:\n{tools}\n\n{script[0].content}")
        guide = Message("system" if able.system else "user", "\n\n".join([*system, _GUIDE]))
        script = [guide, *_EXAMPLE, *script]
    messages: list[Message] = []
    for message in map(_as_text, script):
        if messages and messages[-1].role == message.role == "user":
            message = replace(message, content=f"{messages.pop().content}\n{message.content}")
        messages.append(message)
    return replace(request, messages=tuple(messages), tools=())


def _described(tool: Tool) -> str:
    return f"- {tool.name}({', '.join(tool.parameters.get('properties', ()))}): {tool.description}"


def _as_text(message: Message) -> Message:
    if message.role == "tool":
        return Message("user", f"{_RESULT}\n{message.content}")
    if not message.tool_calls:
        return message
    # A model may go on to make up the result. Given back, it would stand beside the real one.
    said = message.content.partition(_RESULT)[0].strip()
    calls = (
        f'{_OPEN}{{"name": {json.dumps(call.name)}, "arguments": {call.arguments}}}{_CLOSE}'
        for call in message.tool_calls
    )
    return Message("assistant", "\n".join(filter(None, (said, *calls))))


def parse_text_calls(message: Message, tools: Sequence[Tool], index: int) -> Message:
    """The reply with the calls in its text set apart. A malformed one is a call all the same.

    No text is dropped, since a secret may stand anywhere in it.
    """
    if not tools or message.tool_calls:
        return message
    said, *blocks = message.content.split(_OPEN, MOST_CALLS)
    found: list[tuple[str, str]] = []
    for block in blocks:
        inside, _, after = block.partition(_CLOSE)
        calls, rest = _well_formed(inside)
        named = _NAME.search(rest)
        if named or not calls:
            calls.append(((named[1] or named[2]) if named else "", rest))
            rest = ""
        found += calls
        said += rest + after
    if not blocks:
        # Many models leave out the tags. Then only a reply that is nothing but calls counts.
        found, said = _well_formed(_FENCE.sub("", said.strip()))
        if said or not found or found[0][0] not in {tool.name for tool in tools}:
            return message
    made = (ToolCall(f"c{index:05}{number:03}", *call) for number, call in enumerate(found))
    return replace(message, content=said.strip(), tool_calls=tuple(made))


def _well_formed(text: str) -> tuple[list[tuple[str, str]], str]:
    """The names and arguments of the calls with which a text starts, and the text after them."""
    calls: list[tuple[str, str]] = []
    while (text := text.strip().lstrip("[],} \n")) and len(calls) < MOST_CALLS:
        try:
            call, end = json.JSONDecoder().raw_decode(text)
        except (ValueError, RecursionError):
            break
        if not (isinstance(call, dict) and isinstance(name := call.pop("name", None), str)):
            break
        given = call.popitem()[1] if call.keys() in ({"arguments"}, {"parameters"}) else call
        calls.append((name, given if isinstance(given, str) else json.dumps(given)))
        text = text[end:]
    return calls, text
