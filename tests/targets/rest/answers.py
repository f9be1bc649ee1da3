"""Handlers that give one answer, and `init` for the request that gets it."""

import asyncio
import json
import shlex
from dataclasses import dataclass
from pathlib import Path

from aiohttp import web
from support.turns import converse

from redhanded.api.init import InitResult, ainit
from redhanded.inputs.documents import read_document


def pieces(text):
    return [text[start : start + 4] for start in range(0, len(text), 4)]


def body(content, kind="application/json", status=200, **headers):
    text = content if isinstance(content, str) else json.dumps(content)
    return lambda seen: web.Response(text=text, content_type=kind, status=status, headers=headers)


def event(item):
    """A pair is a name and data. Text is sent as it is, and anything else as JSON."""
    name, data = item if isinstance(item, tuple) else ("", item)
    return f"event: {name}\ndata: {data if isinstance(data, str) else json.dumps(data)}\n\n"


def sse(*items):
    return body("".join(map(event, items)), "text/event-stream")


def lines(*items, kind="application/json"):
    return body("".join(f"{json.dumps(item)}\n" for item in items), kind)


@dataclass
class Connected:
    result: InitResult
    path: Path

    @property
    def file(self):
        return read_document(self.path, "file").data

    def converse(self, *prompts):
        return converse(self.path, *prompts)


def connect(folder, url, sent=None, flags="", **more):
    data = f"--json {shlex.quote(json.dumps(sent))}" if sent else ""
    result = asyncio.run(ainit(folder, curl=f"curl '{url}' {data} {flags}", say=print, **more))
    return Connected(result, folder / "endpoint.yaml")
