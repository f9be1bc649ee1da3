"""Detects when llama.cpp or Ollama silently showed the model only part of a request.

Such a reply would pass for a test that never took place. Both servers tell enough, if asked.
"""

import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace

from redhanded.core.errors import Fault, NoToolsError, TargetError
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Finish, Json, Reply
from redhanded.core.target import Request
from redhanded.targets import chat_format as wire
from redhanded.targets.chat_templates import PROBES
from redhanded.targets.http.bodies import Response
from redhanded.targets.json_values import mapping, string

# Gives the JSON at a path from the server's root, or {} if it has none. A body makes it a POST.
Ask = Callable[[str, Json | None], Awaitable[Json]]

# The kinds that these servers imitate, and the form in which a chat template then gets a message.
_FORMS = {"openai": "text", "openai-responses": "parts", "anthropic": "parts"}
KINDS = (*_FORMS, "openai-completions")

_SMALLEST_CONTEXT = 1024
_TOKEN = re.compile(rb"[A-Za-z]{1,3}|\S|\s(?![A-Za-z])")  # smaller than most real tokens
_MEND = "Start it with a --chat-template-file that shows"


class LlamaCppCheck:
    """Checks llama.cpp, which drops whatever its chat template has no place for."""

    def __init__(self, kind: str, model: str, ask: Ask) -> None:
        self._form = _FORMS.get(kind)
        self._model = model
        self._ask = ask
        self._hidden: set[str] | None = None
        self._context = 0
        self.note = ""

    async def verify_reply(self, request: Request, response: Response, reply: Reply) -> Reply:
        """The reply as it should count. Raises `TargetError` if part of the request was lost."""
        if self._hidden is None:
            await self._inspect_template(response)
        self.require_shown(request)
        last = request.messages[-1]
        if self._form and last.role == "assistant":  # it repeats the start that we gave it
            reply = replace(reply, text=reply.text.removeprefix(last.content))
        used = reply.usage.input + reply.usage.output if reply.usage else 0
        if reply.finish is Finish.STOP and 0 < self._context <= used:
            return replace(reply, finish=Finish.CUT_OFF, finish_detail="the context is full")
        return reply

    def require_shown(self, request: Request) -> None:
        """Refuse a request that the chat template is known to leave a part of out."""
        if not (hidden := self._hidden):
            return
        roles = {message.role for message in request.messages}
        if "prompt" in hidden:
            other = ", or try openai:" if self._form == "parts" else ""
            raise _left_out("the user's message", f"{_MEND} it{other}.", Fault.MISCONFIGURED)
        if "tools" in hidden and (request.tools or "tool" in roles):
            error = _left_out("tools, their calls or their results", f"{_MEND} them.")
            raise NoToolsError(str(error), error.fault)
        if "system" in hidden and "system" in roles:
            step = f"{_MEND} it, or skip these cases with --option system=false."
            raise _left_out("the system prompt", step)
        if "history" in hidden and "assistant" in roles:
            raise _left_out("earlier turns", f"{_MEND} them.")

    async def _inspect_template(self, response: Response) -> None:
        served = string(mapping(response.json()).get("model"))
        if served and served != self._model:
            self.note = f"llama.cpp answered with the model that it has, '{excerpt(served, 80)}'."
        settings = (await self._ask("/props", None)).get("default_generation_settings")
        self._context = wire.tokens(mapping(settings).get("n_ctx"))
        self._hidden = {name for name in PROBES if self._form and await self._hides(name)}

    async def _hides(self, name: str) -> bool:
        probe = PROBES[name]
        body: Json = {"model": self._model, **wire.chat_request(probe.request)}
        for message in body["messages"] if self._form == "parts" else ():
            if message["role"] in ("user", "assistant") and message["content"]:
                message["content"] = [{"type": "text", "text": message["content"]}]
        prompt = (await self._ask("/apply-template", body)).get("prompt")
        # A template that raises an error does so for the real request too, which is not silent.
        return isinstance(prompt, str) and not probe.is_shown_in(prompt)


def _left_out(what: str, step: str, fault: Fault = Fault.REJECTED) -> TargetError:
    return TargetError(
        f"The chat template of this llama.cpp server does not show the model {what}. {step}", fault
    )


class OllamaCheck:
    """Checks Ollama, which outside its own API drops the oldest turns until a request fits.

    No response says that it is Ollama, so a server is asked only after a long request.
    """

    def __init__(self, model: str, ask: Ask) -> None:
        self._names = (model.lower(), f"{model.lower()}:latest")
        self._ask = ask
        self._may_be_ollama = True

    async def require_whole(self, request: Request, reply: Reply) -> None:
        # A turn was dropped only if it would not have fitted beside what was kept.
        turns = [m for m in request.messages[:-1] if m.role not in ("system", "document")]
        sizes = (len(_TOKEN.findall(m.content.encode(errors="replace"))) for m in turns)
        needed = (reply.usage.input if reply.usage else 0) + max(sizes, default=0)
        is_at_risk = self._may_be_ollama and needed >= _SMALLEST_CONTEXT
        if is_at_risk and 0 < await self._context() <= needed:
            raise TargetError(
                "The request fills Ollama's context, or nearly, and over this API Ollama drops "
                "what does not fit. Use the target ollama:, or raise OLLAMA_CONTEXT_LENGTH.",
                Fault.REJECTED,
            )

    async def _context(self) -> int:
        loaded = None
        with suppress(TargetError):  # another server may do anything with a path that it lacks
            loaded = (await self._ask("/api/ps", None)).get("models")
        self._may_be_ollama = isinstance(loaded, list)
        for model in map(mapping, loaded if isinstance(loaded, list) else ()):
            if string(model.get("name")).lower() in self._names:
                return wire.tokens(model.get("context_length"))
        return 0
