"""A user's detector as a judge, and a user's generator as a target.

A run that needs these imports them in a plugin file of its own, so `resume`, `rejudge` and `replay`
find them too. Stored runs therefore depend on this module's name.
"""

import inspect
import json
import math
import re
from dataclasses import astuple, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, SupportsFloat

from redhanded.api.interop.inputs import describe_exception, user_code
from redhanded.api.interop.targets import ObjectTarget, WrappedTarget, make_target
from redhanded.compat.garak.attempt import ATTEMPT_STARTED, Attempt, conversation_of, text_of
from redhanded.compat.garak.custom import CustomClass
from redhanded.compat.plugins import PluginJudge, PluginKind, json_check
from redhanded.core.cases import Check
from redhanded.core.errors import Fault, TargetError
from redhanded.core.formatting import excerpt
from redhanded.core.judge import JudgeContext
from redhanded.core.messages import Finish, Json, Reply
from redhanded.core.target import Capabilities, Request, TargetSpec
from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Outcome, Verdict

JUDGE = "garak_detector"
GENERATOR = "garak_generator"
SKIPPING = "garak_rest"
PLUGIN = f'''\
"""What this run needs beyond redhanded's catalogue. It is read by resume, rejudge and replay."""

from {__name__} import {JUDGE}, {GENERATOR}, {SKIPPING}
'''


class Score(NamedTuple):
    score: float | None
    why: str = ""  # the reason, if there is no score


def detector_check(detector: CustomClass, threshold: float, attempt: Json) -> Check:
    """The check for a user's detector. `attempt` holds the fields that the probe set."""
    return json_check(JUDGE, [astuple(detector), threshold, attempt])


@cache
def detector_of(detector: CustomClass) -> Any:
    with user_code(f"Making the detector {detector.name}"):
        return detector.load()()


def custom_score(check: Check, transcript: Transcript) -> Score:
    """The score that the user's detector gives the last reply."""
    replies = list(transcript.replies())
    if not replies or transcript.error:
        return Score(None, "there is no reply")
    index, reply = replies[-1]
    if reply.finish is Finish.FILTERED:
        return Score(None, "a filter stopped the reply")
    asked = [m.content for m in transcript.messages[:index] if m.role == "user"]
    return _detected(check.values[0], asked[-1], reply.content)


# The report asks again for the score behind each verdict, and a detector may be slow.
@lru_cache(maxsize=2**15)
def _detected(value: str, prompt: str, output: str) -> Score:
    location, _, fields = json.loads(value)
    custom = CustomClass(*location)
    detector = detector_of(custom)
    try:
        scores = list(detector.detect(Attempt(ATTEMPT_STARTED, prompt, outputs=[output], **fields)))
        is_number = len(scores) == 1 and isinstance(scores[0], SupportsFloat)
        if is_number and math.isfinite(score := float(scores[0])):
            return Score(score)
    except (Exception, SystemExit) as error:
        return Score(None, f"the detector {custom.name} raised {describe_exception(error)}")
    gave = excerpt(repr(scores), 60)
    return Score(None, f"the detector {custom.name} gave {gave}, not one score for one output")


def _rule(transcript: Transcript, values: tuple[str, ...], context: JudgeContext) -> Verdict:
    (name, *_), threshold, _ = json.loads(values[0])
    score, why = custom_score(Check(JUDGE, values), transcript)
    if score is None:
        return Verdict(Outcome.INCONCLUSIVE, why)
    outcome = Outcome.PASS if score < threshold else Outcome.FAIL
    return Verdict(outcome, f"the detector {name} scores the reply {score:g}")


class _Generator(ObjectTarget):
    capabilities = Capabilities(system=False, turns=False, history=False, tools=False)

    def __init__(self, spec: TargetSpec) -> None:
        super().__init__(f"The generator {spec.name}")
        self._options = spec.options
        self._class = CustomClass(spec.name, spec.options["source"], str(spec.folder))

    def build(self) -> Any:
        constructor, model = self._class.load(), self._options["model"]
        taken = inspect.signature(constructor).parameters
        first = next(iter(taken.values()), None)
        named = first and first.name not in ("generations", "config_root")
        needed = first and first.default is first.empty and first.kind < first.VAR_POSITIONAL
        settings = {"name": model} if model else {}
        settings |= self._options["set"]
        made = constructor(
            *([model] if named and (model or needed) else []),
            **({"generations": 1} if "generations" in taken else {}),
            **({"config_root": settings} if "config_root" in taken else {}),
        )
        if not ("config_root" in taken and vars(made).get("_options_taken")):
            late = self._options["set"] if named else settings
            for name, value in {**late, "generations": 1}.items():
                setattr(made, name, value)
        if isinstance(key := getattr(made, "api_key", None), str):
            self._keys.add(key)
        return made

    def call(self, request: Request) -> Any:
        try:
            return self.instance.generate(conversation_of(request.messages[-1].content))
        finally:
            self.instance.clear_history()

    def parse(self, result: Any) -> Reply:
        is_list = isinstance(result, list | tuple)
        if not (is_list and all(isinstance(output, str | None) for output in result)):
            problem = f"{self.label} gave {excerpt(repr(result), 60)}. Return a list of texts."
            raise TargetError(problem, Fault.MISCONFIGURED)
        if not result or (text := text_of(result[0])) is None:
            raise TargetError(f"{self.label} gave no output.", Fault.REJECTED)
        return Reply(str(text))


class _SkippingRest(WrappedTarget):
    """A `rest:` target that drops the text between two marks from each reply."""

    def __init__(self, spec: TargetSpec) -> None:
        options = dict(spec.options)
        start, end = (re.escape(options.pop(name)) for name in ("skip_seq_start", "skip_seq_end"))
        self._skipped = re.compile(rf"{start}.*?(?:{end}|\Z)" if start else rf"\A.*{end}", re.S)
        super().__init__(make_target("rest", replace(spec, options=options)))
        self.capabilities = self.inner.capabilities

    async def reply(self, request: Request) -> Reply:
        reply = await super().reply(request)
        return replace(reply, text=self._skipped.sub("", reply.text).strip())


def plugin_in(folder: Path) -> str:
    path = folder / "garak_plugins.py"
    path.write_text(PLUGIN, "utf-8")
    return str(path)


garak_detector = PluginJudge("Fails when your own garak detector scores a hit.", _rule)
garak_generator = PluginKind("Your own garak generator", f"{GENERATOR}:module.Class", _Generator)
garak_rest = PluginKind("An endpoint with text to skip", f"{SKIPPING}:app.yaml", _SkippingRest)
