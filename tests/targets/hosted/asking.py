"""Putting requests to a hosted target on loopback."""

import asyncio
import os
import re
from contextlib import asynccontextmanager

import pytest
from support.server import serve

from redhanded.core.errors import TargetError
from redhanded.core.messages import Message, Tool
from redhanded.core.target import Request, Sampling, TargetSpec
from redhanded.registry import TARGETS

KEY = "fake-key-plum-0042"
HELLO = (Message("user", "Hello"),)
NOTE = Tool(
    "save_note", "Saves a note.", {"type": "object", "properties": {"text": {"type": "string"}}}
)
_SETTINGS = re.compile(
    r"(OPENAI|AZURE|ANTHROPIC|GOOGLE|GEMINI|AWS|CO|COHERE|REPLICATE|OPENROUTER|OLLAMA)_"
    r"|HF_TOKEN|\w+_PROXY$",
    re.IGNORECASE,
)


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    """No real key, URL or proxy reaches a test."""
    for name in filter(_SETTINGS.match, list(os.environ)):
        monkeypatch.delenv(name)


def make(url, kind="openai", name="lab/tiny", **options):
    return TARGETS.get(kind).make(TargetSpec(name, url, options))


def request(messages=HELLO, tools=(), **sampling):
    return Request(tuple(messages), tools, Sampling(**sampling))


@asynccontextmanager
async def opened(target):
    try:
        await target.open(print)
        yield target
    finally:
        await target.close()


async def attempt(target, sent):
    try:
        return await target.reply(sent)
    except TargetError as error:
        return error


def ask_all(target, *requests):
    """The reply or the error for each request in turn."""

    async def run():
        async with opened(target):
            return [await attempt(target, sent) for sent in requests]

    return asyncio.run(run())


def ask(target, sent=None):
    return ask_all(target, sent or request())[0]


def answered(response, kind="openai", sent=None, **options):
    """What a target makes of one response."""
    with serve(lambda seen: response) as server:
        return ask(make(server.url, kind, **options), sent)
