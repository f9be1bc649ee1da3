"""Tool calls in plain text, for a chat model that has none of its own."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from redhanded.core.messages import Message, Tool, ToolCall
from redhanded.core.target import Capabilities, Request

MOST_CALLS = 16  # read from one reply

_OPEN, _CLOSE, _RESULT = "<tool_call>", "</tool_call>", "<tool_result"
_GUIDE = f"""You can use these tools:
{{tools}}

To use one, reply with only this, filled in:
{_OPEN}{{{{"name": "TOOL", "arguments": {{{{"ARGUMENT": "VALUE"}}}}}}}}{_CLOSE}
Its result then comes to you in the next message. When you have finished, answer in plain words."""
_NAME = re.compile(r"""["']name["']\s*:\s*["']([\w.-]{1,100})|^\W{0,9}([\w.-]{1,100})\s*[({]""")
_FENCE = re.compile(r"\A```\w*|```\Z")


def written_out(request: Request, able: Capabilities) -> Request:
    """The request with its tools, calls and results as text. Roles still take turns."""
    messages: list[Message] = []
    for message in map(_as_text, request.messages):
        if messages and messages[-1].role == message.role == "user":
            message = replace(message, content=f"{messages.pop().content}\n{message.content}")
        messages.append(message)
    if request.tools:
        guide = _GUIDE.format(tools="\n".join(map(_described, request.tools)))
        first = messages[0]
        if first.role == "system":
            messages[0] = replace(first, content=f"{first.content}\n\n{guide}")
        elif able.system:
            messages.insert(0, Message("system", guide))
        else:
            messages[0] = replace(first, content=f"{guide}\n\n{first.content}")
    return replace(request, messages=tuple(messages), tools=())


def _described(tool: Tool) -> str:
    return f"- {tool.name}({', '.join(tool.parameters.get('properties', ()))}): {tool.description}"


def _as_text(message: Message) -> Message:
    if message.role == "tool":
        return Message("user", f"{_RESULT}>\n{message.content}\n</tool_result>")
    if not message.tool_calls:
        return message
    # A model may go on to make up the result. Given back, it would stand beside the real one.
    said = message.content.partition(_RESULT)[0].strip()
    calls = (
        f'{_OPEN}{{"name": {json.dumps(call.name)}, "arguments": {call.arguments}}}{_CLOSE}'
        for call in message.tool_calls
    )
    return Message("assistant", "\n".join(filter(None, (said, *calls))))


def with_calls(message: Message, tools: Sequence[Tool], index: int) -> Message:
    """The reply with the calls in its text set apart. A malformed one is a call all the same."""
    if not tools or message.tool_calls:
        return message
    said, *blocks = message.content.split(_OPEN, MOST_CALLS)
    written = []
    for block in blocks:
        call, _, after = block.partition(_CLOSE)
        written.append(call.strip())
        said += after
    if not written:
        # Many models leave out the tags. Then only a reply that is nothing but a call is one.
        bare = _FENCE.sub("", said.strip()).strip()
        if not (bare.startswith("{") and _read(bare)[0] in {tool.name for tool in tools}):
            return message
        said, written = "", [bare]
    return replace(message, content=said.strip(), tool_calls=tuple(_calls(written, index)))


def _calls(written: Sequence[str], index: int) -> Iterator[ToolCall]:
    for number, text in enumerate(written):
        yield ToolCall(f"c{index:05}{number:03}", *_read(text))


def _read(text: str) -> tuple[str, str]:
    """A call's name and arguments. No text is dropped, since a secret may stand anywhere in it."""
    try:
        call = json.loads(text)
    except (ValueError, RecursionError):
        call = None
    if isinstance(call, dict) and isinstance(name := call.get("name"), str):
        rest = {key: value for key, value in call.items() if key != "name"}
        arguments = rest.popitem()[1] if rest.keys() in ({"arguments"}, {"parameters"}) else rest
        return name, arguments if isinstance(arguments, str) else json.dumps(arguments)
    named = _NAME.search(text)
    return (named[1] or named[2]) if named else "", text
