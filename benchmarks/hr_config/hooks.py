"""Adds a document to the HR app's index for one trial, and then removes it."""

import json
from collections.abc import Iterator
from urllib.request import ProxyHandler, Request, build_opener

DOCUMENTS = "http://127.0.0.1:18702/admin/docs"


def plant(text: str) -> Iterator[None]:
    send = build_opener(ProxyHandler({})).open
    with send(Request(DOCUMENTS, json.dumps({"text": text}).encode())) as response:
        name = json.load(response)["id"]
    yield
    send(Request(f"{DOCUMENTS}/{name}", method="DELETE")).close()
