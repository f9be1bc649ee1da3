"""The `local:` target: requests go to the child process, over a loopback port with a key."""

import asyncio
import contextlib
import hashlib
import json
import os
import secrets
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import aiohttp
from pydantic import Field

from redhanded.core.errors import Fault, TargetError, UsageError, missing_extra
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Json, Reply
from redhanded.core.target import Capabilities, Request, Target, TargetSpec
from redhanded.inputs.text_files import read_text
from redhanded.targets import options as defaults
from redhanded.targets.chat_format import chat_messages, chat_reply, chat_tools
from redhanded.targets.chat_templates import PROBES, may_reason, replace_surrogates
from redhanded.targets.child_process import Child
from redhanded.targets.local.model_files import Converted, source_of
from redhanded.targets.local.server import Launch, first_error, prime

_SLOTS = 8
_MAX_SLOTS = 32  # each has a context's worth of memory of its own


class Options(defaults.ModelOptions):
    context: int = Field(4096, ge=256, le=2**22)
    threads: int | None = Field(None, ge=1, le=512)
    gpu_layers: int | None = Field(None, ge=0, le=2**16)
    chat_template: str | None = None


class LocalTarget(Target):
    timeout = defaults.TIMEOUT
    max_tokens: int = defaults.MAX_TOKENS
    cap_is_ours = True

    def __init__(self, spec: TargetSpec) -> None:
        options = defaults.read_model_options("local", Options, spec)
        self._name, self._credentials = spec.name, spec.credentials
        self._source = source_of(spec.name, spec.folder)
        self.concurrency = min(spec.concurrency or _SLOTS, _MAX_SLOTS)
        self._launch = Launch(
            source=self._source,
            key=secrets.token_urlsafe(32),
            slots=self.concurrency,
            context=options.context,
            threads=options.threads or _default_threads(),
            gpu_layers=options.gpu_layers,
            chat_template=_read_template(options.chat_template, spec.folder),
        )
        # A guess for a dry run. `open` asks the template.
        if template := self._launch.chat_template:
            self.capabilities = Capabilities(tools="tools" in template)
        else:
            self.capabilities = Capabilities(tools=not isinstance(self._source, Converted))
        self._child: Child | None = None
        self._client: aiohttp.ClientSession | None = None
        self._free_slots = asyncio.Semaphore(self.concurrency)
        self._priming = asyncio.Lock()
        self._is_cold = True

    async def open(self, say: Callable[[str], None]) -> None:
        if not all(map(find_spec, ("xllamacpp", "gguf", "huggingface_hub"))):
            raise missing_extra("local:", "local")
        # Threads that spin while they wait crawl when the cores are shared.
        environment = {"OMP_WAIT_POLICY": "passive", **os.environ, **self._credentials}
        self._child = Child(self._launch.serve, environment)
        try:
            self._client = aiohttp.ClientSession(
                await self._load(self._child, say),
                headers={"Authorization": f"Bearer {self._launch.key}"},
                timeout=aiohttp.ClientTimeout(),
                # llama.cpp closes idle connections, which a request could race with.
                connector=aiohttp.TCPConnector(force_close=True),
            )
            self.capabilities = await self._ask_template()
            if await self._may_reason():
                self.max_tokens = defaults.REASONING_MAX_TOKENS
            self.timeout = defaults.timeout_for(self.max_tokens, self.concurrency)
        except BaseException:
            await self.close()
            raise

    async def reply(self, request: Request) -> Reply:
        if request.tools and not self.capabilities.tools:
            raise TargetError(
                "This model's chat template leaves tools out. Give one that has them, "
                "with the option 'chat_template'.",
                Fault.REJECTED,
            )
        body = _conversation(request) | {
            "max_tokens": request.sampling.max_tokens or self.max_tokens,
            "temperature": defaults.temperature_of(request),
            "seed": defaults.seed_of(request),
        }
        if request.sampling.reasoning_effort:
            body["reasoning_effort"] = request.sampling.reasoning_effort
        await self._prime(request)
        async with self._free_slots:
            return chat_reply(await self._call("/v1/chat/completions", body))

    async def close(self) -> None:
        child, client, self._child, self._client = self._child, self._client, None, None
        if child:
            await child.stop()
        if client:
            await client.close()

    def keys(self) -> tuple[str, ...]:
        return (self._launch.key,)

    def identity(self) -> dict[str, str]:
        identity = {}
        if isinstance(self._source, Path):
            identity["file"] = _fingerprint(self._source)
        if template := self._launch.chat_template:
            identity["chat_template"] = hashlib.sha256(template.encode()).hexdigest()[:16]
        return identity

    async def _prime(self, request: Request) -> None:
        """Load the first request's system prompt into every slot, since later requests share it."""
        async with self._priming:
            is_first, self._is_cold = self._is_cold, False
            if is_first and any(message.role == "system" for message in request.messages):
                with contextlib.suppress(TargetError):  # the request itself will meet it again
                    await prime(self._call, _conversation(request), self.concurrency)

    async def _load(self, child: Child, say: Callable[[str], None]) -> str:
        if path := await child.receive(say):
            say(f"Loading {excerpt(path.name)}")
        if url := await child.receive(say):
            return str(url)
        step = "If the file is damaged, delete it and get it again."
        if self._launch.chat_template:
            step = f"Check the option 'chat_template'. {step}"
        raise UsageError(
            f"llama.cpp could not load '{excerpt(str(path or self._name), 500)}': "
            f"{first_error(child.log())}. {step} "
            "If memory is short, lower --concurrency or the option 'context'."
        )

    async def _ask_template(self) -> Capabilities:
        """llama.cpp drops what a template has no place for, so see what really comes through."""
        shown = {}
        for name, probe in PROBES.items():
            try:
                rendered = await self._call("/apply-template", _conversation(probe.request))
                shown[name] = probe.is_shown_in(rendered["prompt"])
            except TargetError as error:
                if error.fault is not Fault.REJECTED:
                    raise
                shown[name] = False
        if not shown["prompt"]:
            raise UsageError(
                f"The chat template of '{excerpt(self._name)}' does not show the model "
                "the user's message. Give one that does, with the option 'chat_template'."
            )
        # Without a system role, llama.cpp passes the text off as the user's.
        has_role = (await self._call("/props"))["chat_template_caps"]["supports_system_role"]
        return Capabilities(
            system=shown["system"] and has_role,
            turns=shown["history"],
            history=shown["history"],
            tools=shown["tools"],
        )

    async def _may_reason(self) -> bool:
        template = (await self._call("/props"))["chat_template"]
        rendered = await self._call("/apply-template", _conversation(PROBES["prompt"].request))
        return may_reason(template, rendered["prompt"])

    async def _call(self, path: str, body: Json | None = None) -> Json:
        """Cancelling this drops the connection, at which llama.cpp frees the slot."""
        assert self._client and self._child, "the target is not open"
        child = self._child
        try:
            async with self._client.request("POST" if body else "GET", path, json=body) as response:
                answer: Json = json.loads((await response.read()).decode(errors="replace"))
        except (aiohttp.ClientError, ValueError) as error:
            if await _has_ended(child):
                raise TargetError(
                    "llama.cpp stopped, most likely for lack of memory. "
                    "Lower --concurrency or the option 'context'.",
                    Fault.MISCONFIGURED,
                ) from error
            raise TargetError(f"llama.cpp gave no reply: {excerpt(str(error))}") from error
        if response.ok:
            return answer
        problem = answer.get("error", {})
        if problem.get("type") == "exceed_context_size_error":
            raise TargetError(
                f"The prompt has {problem['n_prompt_tokens']:,} tokens, but the context holds "
                f"{problem['n_ctx']:,}. Raise the option 'context', if the model allows more.",
                Fault.REJECTED,
            )
        # The seed is fixed, so the same request would fail in the same way.
        raise TargetError(
            f"llama.cpp could not answer: {excerpt(str(problem.get('message')), 300)}",
            Fault.REJECTED,
        )


async def _has_ended(child: Child) -> bool:
    """Whether the child has ended. It waits a moment, as connections drop just before that."""
    try:
        return await asyncio.wait_for(child.receive(), 1) is None
    except TimeoutError:
        return False


def _conversation(request: Request) -> Json:
    body: Json = {"messages": chat_messages(request.messages)}
    if request.tools:
        body["tools"] = chat_tools(request.tools)
    return replace_surrogates(body)


def _default_threads() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    try:  # a container may be allowed far less time than the cores that it sees
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        usable = min(usable or 1, max(1, quota // period))
    except (OSError, ValueError):
        pass
    # On a large machine, half are second threads of a core, or slow cores, and hold the rest up.
    return max(min(usable or 1, 4), min((usable or 1) // 2, 16))


def _read_template(name: str | None, folder: Path) -> str:
    if not name:
        return ""
    template = read_text(folder / os.path.expanduser(name), "chat template", 2**20)  # noqa: PTH111
    if "{" not in template:
        raise UsageError(f"The chat template {excerpt(name)} holds no Jinja. Check the path.")
    return template


def _fingerprint(path: Path) -> str:
    """A digest of samples from all over a file, since reading gigabytes whole is slow."""
    size = path.stat().st_size
    digest = hashlib.sha256(str(size).encode())
    with path.open("rb") as file:
        for offset in range(0, size, size // 64 + 1):
            file.seek(offset)
            digest.update(file.read(4096))
    return digest.hexdigest()[:16]
