"""A Python callable as a target, or as a kind of target. Its parameters say what it is sent."""

import inspect
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from copy import deepcopy
from functools import partial
from inspect import Parameter
from typing import Any, Self

from redhanded.core.errors import Fault, TargetError, UsageError
from redhanded.core.formatting import suggestion
from redhanded.core.messages import Reply
from redhanded.core.plugins import Function, description_of
from redhanded.core.target import Capabilities, Request, Target, TargetKind, TargetSpec
from redhanded.inputs.user_code import load_function
from redhanded.targets.chat_format import chat_tools, visible_messages
from redhanded.targets.python.results import ReplyBuilder, Unreadable
from redhanded.targets.python.threads import Threads, failure, is_the_apps

PARTS = ("prompt", "system", "messages", "tools", "session")
_BARE = Parameter("prompt", Parameter.POSITIONAL_ONLY)


class Signature:
    def __init__(self, function: Callable[..., Any], name: str) -> None:
        self._function = function
        self._parameters = _parameters(function)
        self._parts = _parts(self._parameters, name)
        taken = self.taken = set(self._parts.values())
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
                part in ("system", "tools", "user")
                and not values[part]
                and not _required(parameter)
            )
            value = parameter.default if keeps_default else values[part or ""]
            if parameter.kind is Parameter.POSITIONAL_ONLY:
                args.append(value)
            elif not keeps_default:
                kwargs[parameter.name] = value
        return partial(self._function, *args, **kwargs)

    def _values(self, request: Request) -> dict[str, Any]:
        return visible_messages(request, "system" in self.taken) | {
            "tools": deepcopy(chat_tools(request.tools)),  # other trials share the schemas
            "session": request.session,
            "user": request.user,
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
    parts |= {p.name: "user" for p in others if p.name == "user"}
    if unknown := next((p.name for p in others if _required(p) and p.name != "user"), None):
        raise UsageError(
            f"{name} needs '{unknown}', which redhanded cannot supply.{suggestion(unknown, PARTS)} "
            f"Give it a default, or use these parameters: {', '.join(PARTS)}."
        )
    if not set(parts.values()) & {"prompt", "messages"}:
        raise UsageError(f"{name} takes no prompt. Give it a parameter `prompt` or `messages`.")
    return parts


class FunctionTarget(Target):
    """A user's function as a target. `name` is the function's own, for messages."""

    is_app = True

    def __init__(self, function: Callable[..., Any]) -> None:
        if not callable(function):
            raise UsageError(
                f"A target is a function or a text such as 'openai:gpt-5.4-mini', "
                f"not an object of type {type(function).__name__}."
            )
        inner = function.func if isinstance(function, partial) else function
        self.name: str = getattr(inner, "__name__", type(inner).__name__)
        self._signature = Signature(function, f"The function {self.name}")
        self._threads = Threads()
        self.capabilities = self._signature.capabilities
        self.takes_user = "user" in self._signature.taken

    @classmethod
    def named(cls, spec: TargetSpec) -> Self:
        """Load the function that a spec names. A dry run does so too, to read its parameters."""
        if spec.base_url or spec.options:
            given = spec.url_flag if spec.base_url else "options"
            raise UsageError(f"python: calls your function, so it takes no {given}. Remove that.")
        return cls(load_function(spec.name, spec.folder, "python:app.py:reply"))

    async def reply(self, request: Request) -> Reply:
        pieces, abandoned = ReplyBuilder(), threading.Event()
        try:
            result = await self._threads.call(self._signature.bound(request))
            if isinstance(result, AsyncIterator):
                await self._threads.call(partial(pieces.adrain, result))
            elif isinstance(result, Iterator):
                await self._threads.call(partial(pieces.drain, result, abandoned))
            else:
                pieces.add(result)
        except Unreadable as what:
            raise TargetError(
                f"The function {self.name} gave {what}. Return the reply's text, or a mapping "
                "with `content` and, if you have them, `reasoning`, `tool_calls` and `blocked`.",
                Fault.MISCONFIGURED,
            ) from None
        except BaseException as error:
            if isinstance(error, TargetError) or not is_the_apps(error):
                raise
            raise failure(f"The function {self.name}", error) from None
        finally:
            abandoned.set()
        return pieces.reply()


def adapt(kind: str, function: Function) -> TargetKind:
    def make(spec: TargetSpec) -> Target:
        taken = inspect.signature(function).parameters
        given = {"base_url": spec.base_url, "options": spec.options}
        for name, flag in (("base_url", spec.url_flag), ("options", "options")):
            if given[name] and name not in taken:
                raise UsageError(f"{kind}: takes no {flag}. Remove that.")
        offered = {"model": spec.name, **given}
        settled = {
            name: value
            for name, value in offered.items()
            if name in taken and (value or taken[name].default is inspect.Parameter.empty)
        }
        return FunctionTarget(partial(function, **settled))

    return TargetKind(description_of(function), f"{kind}:MODEL", make)
