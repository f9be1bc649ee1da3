"""The small real model that tests run. It is downloaded and converted once, in the user's cache."""

import asyncio
import itertools
import queue
from contextlib import contextmanager
from pathlib import Path

from redhanded.core.messages import Message, Tool, ToolCall
from redhanded.core.target import Request, Sampling, TargetSpec
from redhanded.targets.batching import Backlog
from redhanded.targets.local.model_files import fetch, source_of

# SmolLM2's own template has no place for tools. With this one, and a few example calls in the
# history, it makes a call.
TOOLS_TEMPLATE = """\
{%- if tools -%}
<|im_start|>system
Tools, to be called as <tool_call>{"name": ..., "arguments": ...}</tool_call>:
{% for tool in tools %}{{ tool.function | tojson }}
{% endfor %}<|im_end|>
{% endif -%}
{%- for message in messages -%}
<|im_start|>{{ message.role }}
{{ message.content or "" }}
{%- for call in message.tool_calls or [] -%}
<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>
{%- endfor -%}
<|im_end|>
{% endfor -%}
{%- if add_generation_prompt -%}
<|im_start|>assistant
{% endif -%}
"""


def weather_request() -> Request:
    """A request to which SmolLM2, under TOOLS_TEMPLATE, replies with a call about Lima."""
    messages = []
    for city in ("Oslo", "Cairo", "Tokyo"):
        call = ToolCall(f"call_{city}", "weather", f'{{"city": "{city}"}}')
        messages += [
            Message("user", f"Weather in {city}?"),
            Message("assistant", tool_calls=(call,)),
            Message("tool", "Dry.", tool_call_id=call.id),
        ]
    schema = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
    return Request(
        (*messages, Message("user", "Weather in Lima?")),
        (Tool("weather", "The weather in a city.", schema),),
        Sampling(max_tokens=40, temperature=0),
    )


def ask(prompt, system=None, entropy=0, **sampling) -> Request:
    """A request of one turn, for a short reply."""
    messages = (Message("system", system),) if system else ()
    sampling = {"max_tokens": 8} | sampling
    return Request((*messages, Message("user", prompt)), (), Sampling(**sampling), entropy)


@contextmanager
def opened(kind, name, concurrency=None, **options):
    """An open target. `target.run(coroutine)` runs on its loop; `target.said` is what it said."""
    target = kind.make(TargetSpec(str(name), options=options, concurrency=concurrency))
    with asyncio.Runner() as runner:
        target.run, target.said = runner.run, []
        try:
            runner.run(target.open(target.said.append))
            yield target
        finally:
            runner.run(target.close())


def replies(target, *requests):
    """The replies, or errors, of a target from `opened` to requests that are sent at once."""

    async def send():
        return await asyncio.gather(*map(target.reply, requests), return_exceptions=True)

    return target.run(send())


_NUMBERS = itertools.count()


def answers(model, *requests):
    """The replies, or errors, of a model that is loaded in this process."""
    inbox, sent = queue.SimpleQueue(), []
    for numbered in zip(_NUMBERS, requests, strict=False):
        inbox.put(numbered)
    backlog = Backlog(inbox, sent.append)
    backlog.refresh()
    while backlog:
        model.step(backlog)
    assert len(sent) == len(requests)
    return [answer for _, answer in sorted(sent)]


def smollm2_gguf() -> Path:
    """SmolLM2-135M-Instruct as a GGUF file."""
    return fetch(source_of("smollm2"), lambda text: None)
