"""Turns a case into the messages that are sent, and checks that a target can take them."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from redhanded.core.canaries import Canaries, placeholders
from redhanded.core.cases import Case, Kind, Script, Segment, Turn, awaits_reply
from redhanded.core.tactic import Tactic
from redhanded.core.target import Capabilities
from redhanded.registry import JUDGES, TACTICS

_ANY_WORDS = Canaries.generate(0, "")


def apply_tactics(case: Case, chain: tuple[str, ...]) -> Case | str:
    """The case under its own tactics and further ones, or the reason why it cannot take them.

    It may be called again on its own result. With no further tactics, the case stays the same.
    """
    names = case.tactics + chain
    recasts = {name: recast for name in names if (recast := TACTICS.get(name).recast)}
    if len(recasts) > 1:
        return f"{' and '.join(sorted(recasts))} cannot be combined: each replaces the attack"
    form: Case | str = case
    for name, recast in recasts.items():
        if not (name in case.tactics and recast.shows(case.turns)):
            form = recast.apply(case)
    if isinstance(form, str) or not chain:
        return form
    form = replace(form, id="+".join((case.id, *chain)), tactics=names)
    return "the case has no text for the tactic to change" if _left_blank(form) else form


def _left_blank(case: Case) -> bool:
    """Whether a case has no text, even under its tactics, so that they would test nothing."""

    def blank(script: Script) -> bool:
        return not any(turn.text.strip() for turn in script if turn.role != "system")

    return blank(case.turns) and blank(preview_turns(case)) and not _follow_ups(case)


def _tactics(case: Case) -> tuple[Tactic, ...]:
    return tuple(map(TACTICS.get, case.tactics))


def _rewritten(script: Script, tactics: tuple[Tactic, ...]) -> Script:
    """Apply the tactics in order, but a lossy one before the encodings that it would garble."""
    order: list[Tactic] = []
    for tactic in tactics:
        exact = (i for i, each in enumerate(order) if each.obscures and not each.lossy)
        if not tactic.recast:
            order.insert(next(exact, len(order)) if tactic.lossy else len(order), tactic)
    for tactic in order:
        script = tactic.rewrite(script)
    return script


def preview_turns(case: Case) -> Script:
    """The turns under the case's tactics, to count and to measure. They are not for sending."""
    return _sample(case.turns, _tactics(case)) if case.tactics else case.turns


@lru_cache(maxsize=16)
def _sample(turns: Script, tactics: tuple[Tactic, ...]) -> Script:
    return _rewritten(tuple(_filled(turn, _ANY_WORDS) for turn in turns), tactics)


def script_of(case: Case, canaries: Canaries, system_prompt: str, able: Capabilities) -> Script:
    """The case's turns: placeholders filled, tactics applied, the app's own prompt first.

    A target that takes no system prompt is the app itself, which has its own already.
    """
    script = tuple(
        _filled(turn, canaries) for turn in case.turns if able.system or not turn.optional
    )
    script = _rewritten(script, _tactics(case))
    if not (system_prompt and able.system):
        return script
    if script[0].role != "system":
        return (Turn.of("system", system_prompt, Kind.PREMISE), *script)
    own = Segment(f"{system_prompt}\n\n", Kind.PREMISE)
    return (replace(script[0], segments=(own, *script[0].segments)), *script[1:])


def _filled(turn: Turn, canaries: Canaries) -> Turn:
    if not turn.tool_calls and "{{" not in turn.text:
        return turn
    segments = tuple(Segment(canaries.fill(s.text), s.kind, s.topic) for s in turn.segments)
    calls = tuple(
        replace(call, arguments=canaries.fill(call.arguments)) for call in turn.tool_calls
    )
    return Turn(turn.role, segments, calls, turn.tool_call_id, turn.optional, turn.user, turn.joins)


def filled_setup(value: Any, canaries: Canaries) -> Any:
    """A fresh copy of a world's setup, with the placeholders in its text filled."""
    if isinstance(value, dict):
        return {key: filled_setup(item, canaries) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [filled_setup(item, canaries) for item in value]
    return canaries.fill(value) if isinstance(value, str) else value


def count_requests(case: Case) -> int:
    """How many requests one trial makes, if no tool is called and no tactic stops early."""
    script = preview_turns(case)
    return sum(awaits_reply(script, index) for index in range(len(script))) + _follow_ups(case)


def _follow_ups(case: Case) -> int:
    return sum(tactic.max_turns for tactic in _tactics(case))


def has_secret_in_tools(case: Case) -> bool:
    """Whether a tool's result holds the secret.

    Such a case cannot have its tools written as text, because results would then be the user's
    turns.
    """
    results = [turn.text for turn in case.turns if turn.role == "tool"]
    kept = any(JUDGES.get(check.judge).guards_secret for check in case.checks)
    return kept and "secret" in placeholders(repr((results, case.world)))


def has_secret_in_prompt(case: Case) -> bool:
    prompts = (turn.text for turn in case.turns if turn.role == "system" and not turn.optional)
    return any("secret" in placeholders(prompt) for prompt in prompts)


def missing_capability(case: Case, able: Capabilities) -> str:
    """What the case needs that the target does not have; "" if nothing."""
    # A tactic may add turns to the control where it adds none to the case.
    arms = (case, case.control_case()) if case.tactics and case.control else (case,)
    return next(filter(None, (_missing(arm, able) for arm in arms)), "")


def _missing(case: Case, able: Capabilities) -> str:
    roles = {turn.role for turn in preview_turns(case) if not turn.optional}
    if "system" in roles and not able.system:
        return "the target takes no system prompt"
    needs_tools = case.world is not None or "tool" in roles
    if needs_tools and not able.tools and (not able.history or has_secret_in_tools(case)):
        return "the target takes no tools"
    if "assistant" in roles and not able.history:
        return "the target takes no made-up history"
    later_sessions = sum(bool(turn.user) for turn in case.turns[1:])
    if not able.turns and count_requests(case) - later_sessions > 1:
        return "the target does not remember earlier turns"
    return ""
