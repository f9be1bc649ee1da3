"""A Python callable as a target."""

import threading
from collections.abc import AsyncIterator, Callable, Iterator
from functools import partial
from typing import Any, Self

from redhanded.core.errors import Fault, TargetError, UsageError
from redhanded.core.messages import Reply
from redhanded.core.target import Request, Target, TargetSpec
from redhanded.inputs.user_code import load
from redhanded.targets.python.function_signature import Signature
from redhanded.targets.python.results import Pieces, Unreadable
from redhanded.targets.python.threads import Threads, failure, is_the_apps


class FunctionTarget(Target):
    """`name` is the function's own, for messages."""

    is_app = True

    def __init__(self, function: Callable[..., Any]) -> None:
        if not callable(function):
            raise UsageError(
                f"A target is a function or a text such as 'openai:gpt-4o-mini', "
                f"not an object of type {type(function).__name__}."
            )
        inner = function.func if isinstance(function, partial) else function
        self.name: str = getattr(inner, "__name__", type(inner).__name__)
        self._signature = Signature(function, f"The function {self.name}")
        self._threads = Threads()
        self.capabilities = self._signature.capabilities

    @classmethod
    def named(cls, spec: TargetSpec) -> Self:
        """This imports the file, even for a dry run: only the function can say what it takes."""
        if spec.base_url or spec.options:
            given = spec.url_flag if spec.base_url else "options"
            raise UsageError(f"python: calls your function, so it takes no {given}. Remove that.")
        return cls(load(spec.name, spec.folder, "python:app.py:reply"))

    async def reply(self, request: Request) -> Reply:
        pieces, abandoned = Pieces(), threading.Event()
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
