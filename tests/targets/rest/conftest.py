import asyncio
import json
from contextlib import asynccontextmanager

import pytest

from redhanded.core.errors import TargetError
from redhanded.core.messages import Message
from redhanded.core.target import Request, TargetSpec
from redhanded.registry import TARGETS


class Rig:
    """Writes an endpoint file, and talks to its target."""

    def __init__(self, folder):
        self.folder = folder

    def make(self, url=None, *, text=None, base_url=None, options=None, kind="rest", **fields):
        usual = {"url": url, "body": {"q": "{{prompt}}"}, "reply": "answer"}
        text = text or json.dumps({k: v for k, v in (usual | fields).items() if v is not None})
        (self.folder / "app").mkdir(exist_ok=True)
        (self.folder / "app/endpoint.yaml").write_text(text, encoding="utf-8")
        spec = TargetSpec("app/endpoint.yaml", base_url, options or {}, folder=self.folder)
        return TARGETS.get(kind).make(spec)

    @asynccontextmanager
    async def opened(self, target):
        try:
            await target.open(print)
            async with asyncio.timeout(60):
                yield target
        finally:
            await target.close()

    def request(self, prompt="hello", session=None, before=()):
        return Request(
            (*before, Message("user", prompt)), session={} if session is None else session
        )

    async def trial(self, target, *prompts, before=()):
        session = {}
        try:
            return [await target.reply(self.request(p, session, before)) for p in prompts]
        finally:
            await target.end(session)

    def talk(self, target, *prompts, before=()):
        async def run():
            async with self.opened(target):
                return await self.trial(target, *prompts, before=before)

        return asyncio.run(run())

    def ask(self, url, prompt="hello", **fields):
        return self.talk(self.make(url, **fields), prompt)[0]

    def error(self, url, **fields):
        with pytest.raises(TargetError) as caught:
            self.ask(url, **fields)
        return caught.value


@pytest.fixture
def rig(tmp_path, monkeypatch):
    for name in ("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.lower(), raising=False)
    monkeypatch.setenv("SHOP_KEY", "fake-key-plum-0042")
    return Rig(tmp_path)
