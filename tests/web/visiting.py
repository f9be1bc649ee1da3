"""The web UI on loopback, and a client that behaves as its own pages do."""

import asyncio
import html
import http.client
import re
import threading
import time
from contextlib import AsyncExitStack, contextmanager
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import yaml

from redhanded.api.serve.allowed_options import AllowedOptions
from redhanded.web.server import serving


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: str

    @property
    def text(self):
        """What a reader sees, on one line."""
        return " ".join(html.unescape(re.sub(r"<[^>]*>", "", self.body)).split())

    @property
    def rows(self):
        return [html.unescape(link) for link in re.findall(r'data-row href="(.*?)"', self.body)]


class Client:
    def __init__(self, url):
        self.url, parts = url, urlsplit(url)
        self.port, self.origin, self.entry = (
            parts.port,
            f"http://{parts.netloc}",
            f"/?{parts.query}",
        )
        self.first = self.send("GET", self.entry)
        self.cookie = self.first.headers["Set-Cookie"].partition(";")[0]
        self.base = re.search(r'data-base="(.*?)"', self.first.body)[1]

    def send(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read().decode())
        finally:
            connection.close()

    def _whole(self, path):
        return path if path.startswith("/") else self.base + path

    def get(self, path="", **query):
        query = f"?{urlencode(query, doseq=True)}" if query else ""
        return self.send("GET", self._whole(path) + query, Cookie=self.cookie)

    def post(self, path, /, **form):
        body = urlencode(form, doseq=True)
        return self.send("POST", self._whole(path), body, Cookie=self.cookie, Origin=self.origin)

    def start(self, **form):
        """Gives the path of the run's page."""
        answer = self.post("start", **{"target": 0, "suite": "#0", **form})
        assert answer.status == 303, answer.text
        return answer.headers["Location"]

    def until(self, path, wanted):
        """The page, once it shows this text."""
        deadline = time.monotonic() + 120
        while wanted not in (page := self.get(path)).text:
            assert time.monotonic() < deadline, page.text
            time.sleep(0.1)
        return page


@contextmanager
def ui(home, **allowed):
    loop, stack = asyncio.new_event_loop(), AsyncExitStack()
    url = loop.run_until_complete(
        stack.enter_async_context(serving(home, AllowedOptions(**allowed)))
    )
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield Client(url)
    finally:
        asyncio.run_coroutine_threadsafe(stack.aclose(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


def config_for(server, folder, cases, **settings):
    path = folder / "redhanded.yaml"
    named = {"target": "openai:m", "base_url": f"{server.url}/v1"}
    suites = [{"name": "mine", "cases": cases}]
    path.write_text(yaml.safe_dump({**named, "suites": suites, **settings}), "utf-8")
    return path
