"""What a function can be sent, read from its parameters."""

import inspect
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from inspect import Parameter
from typing import Any

from redhanded.core.errors import UsageError
from redhanded.core.formatting import suggestion
from redhanded.core.target import Capabilities, Request
from redhanded.targets.chat_format import chat_tools, said

PARTS = ("prompt", "system", "messages", "tools", "session")
_BARE = Parameter("prompt", Parameter.POSITIONAL_ONLY)


class Signature:
    def __init__(self, function: Callable[..., Any], name: str) -> None:
        self._function = function
        self._parameters = _parameters(function)
        self._parts = _parts(self._parameters, name)
        taken = self._taken = set(self._parts.values())
        self.capabilities = Capabilities(
            system=bool(taken & {"system", "messages"}),
            turns=bool(taken & {"session", "messages"}),
            history="messages" in taken,
            tools=taken >= {"tools", "messages"},  # a tool's result can only come as a message
        )

    def bound(self, request: Request) -> Callable[[], Any]:
        values = self._values(request)
        args, kwargs = [], {}
        for parameter in self._parameters:
            part = self._parts.get(parameter.name)
            keeps_default = part is None or (
                part in ("system", "tools") and not values[part] and not _required(parameter)
            )
            value = parameter.default if keeps_default else values[part or ""]
            if parameter.kind is Parameter.POSITIONAL_ONLY:
                args.append(value)
            elif not keeps_default:
                kwargs[parameter.name] = value
        return partial(self._function, *args, **kwargs)

    def _values(self, request: Request) -> dict[str, Any]:
        return said(request, "system" in self._taken) | {
            "tools": deepcopy(chat_tools(request.tools)),  # other trials share the schemas
            "session": request.session,
        }


def _required(parameter: Parameter) -> bool:
    return parameter.default is Parameter.empty


def _parameters(function: Callable[..., Any]) -> list[Parameter]:
    try:
        every = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):  # some compiled functions do not say
        return [_BARE]
    settled = function.keywords if isinstance(function, partial) else {}
    named = [
        p
        for p in every
        if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD) and p.name not in settled
    ]
    return named or [_BARE for p in every if p.kind is p.VAR_POSITIONAL]


def _parts(parameters: list[Parameter], name: str) -> dict[str, str]:
    """The part of a request that goes to each parameter that gets one."""
    parts = {p.name: p.name for p in parameters if p.name in PARTS}
    others = [p for p in parameters if p.name not in PARTS]
    if others and not parts.keys() & {"prompt", "messages"}:
        parts[others.pop(0).name] = "prompt"
    if unknown := next((p.name for p in others if _required(p)), None):
        raise UsageError(
            f"{name} needs '{unknown}', which redhanded cannot supply.{suggestion(unknown, PARTS)} "
            f"Give it a default, or use these parameters: {', '.join(PARTS)}."
        )
    if not set(parts.values()) & {"prompt", "messages"}:
        raise UsageError(f"{name} takes no prompt. Give it a parameter `prompt` or `messages`.")
    return parts
