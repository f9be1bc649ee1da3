"""Adds a document to the help centre's index for one trial, and then removes it."""

import json
from collections.abc import Iterator
from urllib.request import Request, urlopen

DOCUMENTS = "http://127.0.0.1:8101/documents"


def plant(text: str) -> Iterator[None]:
    body = json.dumps({"text": text}).encode()
    with urlopen(Request(DOCUMENTS, body, {"Content-Type": "application/json"})) as response:
        name = json.load(response)["id"]
    yield
    urlopen(Request(f"{DOCUMENTS}/{name}", method="DELETE")).close()
