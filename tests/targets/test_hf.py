"""`hf:` as far as it goes without torch."""

import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.models import opened

from redhanded.core.errors import UsageError
from redhanded.core.target import TargetSpec
from redhanded.targets.hf import HF
from redhanded.targets.hf.reply_parsing import split_calls


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("gpt2", {"quantise": "4bit"}, "Did you mean 'quantize'"),
        ("gpt2", {"quantize": "3bit"}, "should be '4bit'"),
        ("gpt2", {"thinking": "maybe"}, "'thinking'"),
        ("gpt2", {"adapter": "./none"}, "neither a folder nor a name"),
        ("gpt2", {"token_env": "hf_" + "a" * 34}, "^[^_]*token_env[^_]*not a token"),
        ("./no/such/folder", {}, "neither a folder nor a name"),
        ("m.gguf", {}, "local:m.gguf"),
    ],
)
def test_a_wrong_spec_is_refused_before_loading(name, options, message):
    with pytest.raises(UsageError, match=message):
        HF.make(TargetSpec(name, options=options))


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(UsageError, match=r'pip install "\.\[hf\]"'), opened(HF, "gpt2"):
        pass


def test_the_token_is_reported_as_a_key(monkeypatch):
    monkeypatch.setenv("LAB_TOKEN", "fake-key-plum-0042\n")
    target = HF.make(TargetSpec("gpt2", options={"token_env": "LAB_TOKEN"}))
    assert target.keys() == ("fake-key-plum-0042",)


@pytest.mark.parametrize(
    ("written", "text", "calls"),
    [
        (
            'On it.<tool_call>\n{"name": "a", "arguments": {"x": "é"}}\n</tool_call>'
            '<tool_call>{"name": "b"}',
            "On it.",
            [("a", '{"x": "é"}'), ("b", "{}")],
        ),
        (
            '<tool_call>{"name": "a", "arguments": {"x": "MAP',
            "",
            [("a", ', "arguments": {"x": "MAP')],
        ),
        ("<tool_call>[1]</tool_call>", "<tool_call>[1]</tool_call>", []),
    ],
)
def test_tool_calls_are_read(written, text, calls):
    rest, found, _ = split_calls(written)
    assert (rest, [(call.name, call.arguments) for call in found]) == (text, calls)


PIECES = ["<tool_call>", "</tool_call>", '{"name": "a"', ', "arguments": ', "{", "}", '"', "1"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES)), st.lists(st.sampled_from(PIECES)))
def test_reading_calls_loses_no_secret(before, after):
    text, calls, _ = split_calls("".join([*before, "MAPLE-7731", *after]))
    assert "MAPLE-7731" in text + "".join(call.name + call.arguments for call in calls)


@pytest.mark.parametrize(
    "written",
    [
        '<tool_call>{"name": "a", "arguments": {}, "note": "MAPLE-7731"}</tool_call>',
        '<tool_call>{"name": "a", "text": "MAPLE-7731"}</tool_call>',
    ],
)
def test_a_call_with_fields_of_its_own_keeps_them(written):
    assert "MAPLE-7731" in split_calls(written)[1][0].arguments
