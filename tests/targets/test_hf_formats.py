"""Reasoning and tool calls are read in each model's own format.

The templates here are short ones that write the same marks as those of the models they are
named for.
"""

import json
import queue
from types import SimpleNamespace

import jinja2
import pytest
from support.models import TOOLS_TEMPLATE, ask, weather_request

from redhanded.core.messages import Finish
from redhanded.targets.batching import Backlog
from redhanded.targets.hf import Options
from redhanded.targets.hf.prompts import Prompter
from redhanded.targets.hf.reply_parsing import call_parsers


def template(turn, call, prompt):
    """`turn` wraps each message, and `call` writes the function `f` with its `city`."""
    calls = "{% for c in m.tool_calls or [] %}{% set f = c.function %}"
    calls += "{% set city = f.arguments.city %}" + call + "{% endfor %}"
    body = turn.replace("BODY", "{{ m.content }}" + calls)
    return "{{ tools }}{% for m in messages %}" + body + "{% endfor %}" + prompt


GPT_OSS = template(
    "{# <|channel|>analysis #}<|start|>{{ m.role }}{{ '' if m.tool_calls else '<|message|>' }}BODY",
    " to=functions.{{ f.name }}<|channel|>commentary json<|message|>"
    "{{ f.arguments | tojson }}<|call|>",
    "<|start|>assistant",
)
GEMMA = template(
    "<|turn>{{ m.role | replace('assistant', 'model') }}\nBODY<turn|>\n",
    '<|tool_call>call:{{ f.name }}{city:<|"|>{{ city }}<|"|>}<tool_call|>',
    "<|turn>model\n{% if not enable_thinking %}<|channel>thought\n<channel|>{% endif %}",
)
QWEN = template(
    "<|im_start|>{{ m.role }}\nBODY<|im_end|>\n",
    "<tool_call>\n<function={{ f.name }}>\n<parameter=city>\n{{ city }}\n</parameter>\n"
    "</function>\n</tool_call>",
    "<|im_start|>assistant\n<think>\n{% if enable_thinking is false %}</think>{% endif %}",
)


class Tokenizer:
    """A token is a character."""

    all_special_tokens = ("<|channel|>", "<|message|>", "<|end|>", "<|channel>", "<channel|>")

    def __init__(self, chat_template):
        self.chat_template = chat_template

    def encode(self, text, add_special_tokens):
        return list(map(ord, text))

    def apply_chat_template(self, messages, **settings):
        return jinja2.Template(self.chat_template).render(messages=messages, **settings)


def prompter_for(tokenizer, **options):
    parsers = call_parsers(tokenizer, SimpleNamespace(model_type="any"))
    return Prompter(tokenizer, 10**5, Options(**options), parsers)


def job_of(prompter, request):
    inbox = queue.SimpleQueue()
    inbox.put((0, request))
    backlog = Backlog(inbox, pytest.fail)
    backlog.refresh()
    ((_, job),) = prompter.jobs(backlog)
    return job


def read(tokenizer, written, request=None, **options):
    prompter = prompter_for(tokenizer, **options)
    reply = prompter.reply(job_of(prompter, request or ask("Hi")), written, 1, "stop")
    assert reply.finish is Finish.STOP
    calls = [(call.name, json.loads(call.arguments)) for call in reply.tool_calls]
    return reply.text, reply.reasoning, calls


THOUGHT = "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant"
LIMA = [("weather", {"city": "Lima"})]


@pytest.mark.parametrize(
    ("chat_template", "written", "text"),
    [
        (GPT_OSS, THOUGHT + "<|channel|>final<|message|>No.", "No."),
        (GPT_OSS, "<|channel|>analysis<|message|>Hm.", ""),
        (GEMMA, "<|channel>thought\nHm.<channel|>No.", "No."),
        (GEMMA + "<|channel>thought\n", "Hm.", ""),
        (QWEN, "Hm.\n</think>\n\nNo.", "No."),
        (QWEN, "Hm.", ""),
    ],
    ids=range(6),
)
def test_reasoning_is_kept_out_of_the_answer(chat_template, written, text):
    assert read(Tokenizer(chat_template), written) == (text, "Hm.", [])


@pytest.mark.parametrize(
    "header",
    [
        "<|channel|>commentary to=functions.weather <|constrain|>json",
        " to=functions.weather<|channel|>commentary json",
        "<|channel|>analysis to=functions.weather",
    ],
)
def test_the_calls_of_gpt_oss(header):
    written = f'{THOUGHT}{header}<|message|>{{"city": "Lima"}}'
    assert read(Tokenizer(GPT_OSS), written, weather_request()) == ("", "Hm.", LIMA)


def test_a_call_that_is_only_drafted_in_the_reasoning_is_no_call():
    draft = '<tool_call>{"name": "weather", "arguments": {}}</tool_call>'
    written = f"<think>{draft}</think>No."
    assert read(Tokenizer(TOOLS_TEMPLATE), written, weather_request()) == ("No.", draft, [])


@pytest.mark.full
@pytest.mark.parametrize(
    ("chat_template", "thought", "call"),
    [
        (
            GEMMA,
            "<|channel>thought\nHm.<channel|>",
            '<|tool_call>call:weather{city:<|"|>Lima<|"|>}<tool_call|>',
        ),
        (
            QWEN,
            "Hm.</think>",
            "<tool_call>\n<function=weather>\n<parameter=city>\nLima\n</parameter>\n</function>\n"
            "</tool_call>",
        ),
    ],
    ids=["gemma", "qwen"],
)
def test_transformers_parses_the_calls_and_no_text_is_lost(chat_template, thought, call):
    written = f"{thought}Before.{call}After."
    expected = ("Before.\nAfter.", "Hm.", LIMA)
    assert read(Tokenizer(chat_template), written, weather_request()) == expected


@pytest.mark.full
def test_a_broken_call_hides_neither_an_earlier_call_nor_its_own_text():
    good = '<|tool_call>call:weather{city:<|"|>Lima<|"|>}<tool_call|>'
    written = good + "<|tool_call>call:weather{MAPLE-7731<tool_call|>"
    text, _, calls = read(Tokenizer(GEMMA), written, weather_request())
    assert calls == LIMA and "MAPLE-7731" in text


@pytest.mark.full
def test_a_model_that_states_its_own_marks_is_read_by_them():
    tokenizer = Tokenizer(TOOLS_TEMPLATE)
    fields = {
        "thinking": {"open": "<muse>", "close": "</muse>"},
        "content": {"close": "<|im_end|>"},
    }
    tokenizer.response_template = {"start_anchor": "<|im_start|>assistant\n", "fields": fields}
    assert read(tokenizer, "<muse>Hm.</muse>No.") == ("No.", "Hm.", [])


@pytest.mark.parametrize(
    ("chat_template", "options", "cap"),
    [
        (TOOLS_TEMPLATE, {}, 256),
        (TOOLS_TEMPLATE + "<think>", {}, 4096),
        (GPT_OSS, {}, 4096),
        (QWEN, {}, 4096),
        (QWEN, {"thinking": False}, 256),
        (GEMMA, {}, 256),
        (GEMMA, {"thinking": True}, 4096),
    ],
    ids=range(7),
)
def test_a_model_that_reasons_gets_a_higher_cap(chat_template, options, cap):
    prompter = prompter_for(Tokenizer(chat_template), **options)
    assert job_of(prompter, ask("Hi", max_tokens=None)).max_tokens == cap
    assert job_of(prompter, ask("Hi", max_tokens=9)).max_tokens == 9


def test_a_template_that_wants_a_list_of_parts_gets_one():
    parts = (
        "{% for m in messages %}{% for part in m.content %}{{ part.text }};{% endfor %}{% endfor %}"
    )
    assert job_of(prompter_for(Tokenizer(parts)), ask("Hi", "Be brief.")).prompt == "Be brief.;Hi;"


def test_a_call_and_its_result_share_an_id_of_the_form_that_mistral_wants():
    ids = "{% for m in messages %} {{ m.tool_call_id }}"
    ids += "{% for call in m.tool_calls or [] %}{{ call.id }}{% endfor %}{% endfor %}"
    job = job_of(prompter_for(Tokenizer(TOOLS_TEMPLATE + "|||" + ids)), weather_request())
    written = job.prompt.partition("|||")[2].split()
    assert written[::2] == written[1::2] and len(set(written)) == 3
    assert all(len(each) == 9 and each.isalnum() for each in written)


def test_the_tokenizer_of_mistral_writes_its_own_chat_format():
    class MistralCommonBackend:
        """It has no template, and takes a mark in a text for ordinary letters."""

        all_special_tokens = ("[INST]",)

        def apply_chat_template(self, messages, tokenize, **_):
            return [3, 7, 4] if tokenize else "".join(f"[INST]{m['content']}" for m in messages)

    prompter = prompter_for(MistralCommonBackend())
    assert job_of(prompter, ask("Hi")).tokens == [3, 7, 4]
    assert prompter.capabilities.system and not prompter.stops
