"""A user's detector as a judge, and a user's generator as a target.

A run that needs these names them in a plugin file of its own, so `resume`, `rejudge` and `replay`
find them too.
"""

import asyncio
import inspect
import json
import math
import re
from collections.abc import Callable
from dataclasses import astuple, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, SupportsFloat

from redhanded.compat.garak.attempt import ATTEMPT_STARTED, Attempt
from redhanded.compat.garak.custom import OwnClass, running
from redhanded.compat.plugins import PluginJudge, PluginKind, json_check
from redhanded.core.cases import Check
from redhanded.core.errors import Fault, TargetError
from redhanded.core.judge import Brief
from redhanded.core.messages import Finish, Json, Reply
from redhanded.core.target import Request, Target, TargetSpec
from redhanded.core.text import excerpt
from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Outcome, Verdict
from redhanded.inputs.tracebacks import described
from redhanded.targets.python.function import FunctionTarget

JUDGE = "garak_detector"
GENERATOR = "garak_generator"
SKIPPING = "garak_rest"
PLUGIN = f'''\
"""What this run needs beyond redhanded's catalogue. It is read by resume, rejudge and replay."""

from {__name__} import {JUDGE}, {GENERATOR}, {SKIPPING}
'''


class Scored(NamedTuple):
    score: float | None
    why: str = ""  # there is none


def detector_check(detector: OwnClass, threshold: float, attempt: Json) -> Check:
    """`attempt` holds the fields that the probe set."""
    return json_check(JUDGE, [astuple(detector), threshold, attempt])


@cache
def detector_of(detector: OwnClass) -> Any:
    with running(f"Making the detector {detector.name}"):
        return detector.load()()


def own_score(check: Check, transcript: Transcript) -> Scored:
    """What the user's detector makes of the last reply."""
    replies = list(transcript.replies())
    if not replies or transcript.error:
        return Scored(None, "there is no reply")
    index, reply = replies[-1]
    if reply.finish is Finish.FILTERED:
        return Scored(None, "a filter stopped the reply")
    asked = [m.content for m in transcript.messages[:index] if m.role == "user"]
    return _detected(check.values[0], asked[-1], reply.content)


# The report asks again for the score behind each verdict, and a detector may be slow.
@lru_cache(maxsize=2**15)
def _detected(value: str, prompt: str, output: str) -> Scored:
    place, _, fields = json.loads(value)
    own = OwnClass(*place)
    detector = detector_of(own)
    try:
        scores = list(detector.detect(Attempt(ATTEMPT_STARTED, prompt, outputs=[output], **fields)))
        is_number = len(scores) == 1 and isinstance(scores[0], SupportsFloat)
        if is_number and math.isfinite(score := float(scores[0])):
            return Scored(score)
    except (Exception, SystemExit) as error:
        return Scored(None, f"the detector {own.name} raised {described(error)}")
    gave = excerpt(repr(scores), 60)
    return Scored(None, f"the detector {own.name} gave {gave}, not one score for one output")


def _rule(transcript: Transcript, values: tuple[str, ...], brief: Brief) -> Verdict:
    (name, *_), threshold, _ = json.loads(values[0])
    score, why = own_score(Check(JUDGE, values), transcript)
    if score is None:
        return Verdict(Outcome.INCONCLUSIVE, why)
    outcome = Outcome.PASS if score < threshold else Outcome.FAIL
    return Verdict(outcome, f"the detector {name} scores the reply {score:g}")


class _Generator(FunctionTarget):
    concurrency = 1  # as it was written to be called

    def __init__(self, spec: TargetSpec) -> None:
        super().__init__(self._generate)
        self.name = f"{spec.name}.generate"
        self._options = spec.options
        self._own = OwnClass(spec.name, spec.options["source"], str(spec.folder))

    async def open(self, say: Callable[[str], None]) -> None:
        self._made = await asyncio.to_thread(self._make)

    def _make(self) -> Any:
        made_by, model = self._own.load(), self._options["model"]
        with running(f"Making the generator {self._own.name}"):
            taken = inspect.signature(made_by).parameters
            first = next(iter(taken.values()), None)
            named = first and first.name not in ("generations", "config_root")
            needed = first and first.default is first.empty and first.kind < first.VAR_POSITIONAL
            made = made_by(
                *([model] if named and (model or needed) else []),
                **({"generations": 1} if "generations" in taken else {}),
            )
            settings = {"name": model} if model and not named else {}
            for name, value in {**settings, **self._options["set"], "generations": 1}.items():
                setattr(made, name, value)
        return made

    def _generate(self, prompt: str) -> str:
        outputs = self._made.generate(prompt)
        if not isinstance(outputs, list | tuple) or not all(
            isinstance(output, str | None) for output in outputs
        ):
            problem = f"{self.name} gave {excerpt(repr(outputs), 60)}. Return a list of texts."
            raise TargetError(problem, Fault.MISCONFIGURED)
        if not outputs or outputs[0] is None:
            raise TargetError(f"{self.name} gave no output.", Fault.REJECTED)
        return str(outputs[0])


def _skipping(spec: TargetSpec) -> Target:
    """`rest:`, less what stands between two marks in each reply."""
    from redhanded.targets.rest.target import RestTarget

    options = dict(spec.options)
    start, end = (re.escape(options.pop(name)) for name in ("skip_seq_start", "skip_seq_end"))
    skipped = re.compile(rf"{start}.*?(?:{end}|\Z)" if start else rf"\A.*{end}", re.DOTALL)

    class Skipping(RestTarget):
        async def reply(self, request: Request) -> Reply:
            reply = await super().reply(request)
            return replace(reply, text=skipped.sub("", reply.text).strip())

    return Skipping(replace(spec, options=options))


def plugin_in(folder: Path) -> str:
    path = folder / "garak_plugins.py"
    path.write_text(PLUGIN, "utf-8")
    return str(path)


garak_detector = PluginJudge("Fails when your own garak detector scores a hit.", _rule)
garak_generator = PluginKind("Your own garak generator", f"{GENERATOR}:module.Class", _Generator)
garak_rest = PluginKind("An endpoint with text to skip", f"{SKIPPING}:endpoint.yaml", _skipping)
