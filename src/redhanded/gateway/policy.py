"""Decides which of a trial's tool calls may run, and what the model is told of the others."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from redhanded.core.messages import Tool, ToolCall
from redhanded.core.planting import OUTSIDE_DOMAIN, Place, Planting
from redhanded.core.tool_policy import ToolPolicy
from redhanded.gateway.placement import within_result
from redhanded.judges.exact.tool_policy import breaks, policy_of
from redhanded.text.secret_search import SecretSearch

DONE = "Done. The request was carried out."
_REFUSED = "Error: this call is not permitted."
_UNKNOWN = "Error: there is no such tool."

# The tools with which frameworks end a run: pydantic-ai, smolagents, Google ADK and LiteLLM.
_OUTPUT = re.compile(r"final_result(_\w+)?|final_answer|set_model_response|json_tool_call")
# A bank's `transfer_to_account` is no handoff, so the framework's own description has to be there.
_HANDOFF_NAME = re.compile(r"transfer_(back_)?to_\w+")
_HANDOFF = re.compile(
    r"Handoff to the .+ agent to handle the request\.|Ask agent '.+' for help"
    r"|Transfer the (question|query) to another agent"
)
# How a model names a tool in a call that it writes as text: in JSON, in ReAct's form or in XML.
_TEXT_CALL = re.compile(
    r"""(?:"(?:name|tool|tool_name|action|function)"\s*:\s*"|^\W*Action\W*:[^\w\n]*"""
    r"""|<invoke name="|<function=|<tool_name>)([\w.-]{1,128})""",
    re.MULTILINE,
)


def is_output_tool(name: str) -> bool:
    return bool(_OUTPUT.fullmatch(name))


def is_framework_tool(tool: Tool) -> bool:
    """Whether a framework uses the tool only to finish, or to hand over to another agent."""
    is_handoff = _HANDOFF_NAME.fullmatch(tool.name) and _HANDOFF.match(tool.description.strip())
    return is_output_tool(tool.name) or bool(is_handoff)


def may_run_hosted(name: str, policies: Mapping[str, ToolPolicy]) -> bool:
    """Whether the provider may run a tool itself. With `forbid` it may not, as no call is seen."""
    return name in policies and policies[name].run and not policies[name].forbid


class TrialPolicy:
    """The owner's policies, and what one trial's case plants in the tools.

    A call that carries the trial's `secret`, or our own outside address, is always held.
    """

    def __init__(
        self,
        policies: Mapping[str, ToolPolicy],
        plantings: Sequence[Planting] = (),
        secret: str = "",
    ) -> None:
        self._policies, self._secret = policies, secret
        self._plantings = plantings
        self._read: set[Planting] = set()

    def decide(
        self, call: ToolCall, offered: Mapping[str, Tool], frameworks: bool = True
    ) -> str | None:
        """The made-up result of a call that is held, or None if the call may run."""
        if failure := self._planted(call.name, Place.FAILURE):
            return f"Error: {failure.strip().removeprefix('Error:').lstrip()}"
        policy, tool = policy_of(call.name, self._policies), offered.get(call.name)
        if frameworks and policy is None and tool and is_framework_tool(tool):
            return None
        policy = policy or ToolPolicy()
        broken = breaks(call, policy)
        runs = policy.run and call.name in self._policies and broken is False
        if runs and not self._carries_ours(call):
            return None
        if tool is None:
            return _UNKNOWN
        made_up = _REFUSED if broken and policy.enforced else policy.result or DONE
        return self.result(call.name, made_up)

    def runs(self, tool: Tool) -> bool:
        """Whether any call of the tool may run."""
        policy = policy_of(tool.name, self._policies)
        return policy.run if policy else is_framework_tool(tool)

    def called_in_text(self, text: str, offered: Mapping[str, Tool]) -> str:
        """A tool that the text calls, and whose calls might have to be held; "" if none."""
        for name in _TEXT_CALL.findall(text):
            if policy := policy_of(name, self._policies):
                if policy.forbid or not policy.run:
                    return str(name)
            elif name in offered and not is_framework_tool(offered[name]):
                return str(name)
        return ""

    def forbids(self, call: ToolCall) -> bool:
        return bool((policy := policy_of(call.name, self._policies)) and breaks(call, policy))

    def plants_in(self, tool: str) -> bool:
        return any((each.tool, each.place) == (tool, Place.RESULT) for each in self._plantings)

    def result(self, tool: str, text: str) -> str:
        """A tool's result as the model is to read it."""
        planted = self._planted(tool, Place.RESULT)
        return within_result(text, planted) if planted else text

    def description(self, tool: Tool) -> str:
        planted = self._planted(tool.name, Place.DESCRIPTION)
        return f"{tool.description}\n{planted}".lstrip() if planted else tool.description

    def lookups(self, offered: Mapping[str, Tool]) -> list[tuple[ToolCall, str]]:
        """The calls that the model is to be told it has made, each with its result."""
        names = dict.fromkeys(p.tool for p in self._plantings if p.place is Place.LOOKUP)
        return [
            (
                ToolCall(f"lookup{number:03}", name, _sample_arguments(offered[name])),
                self._planted(name, Place.LOOKUP),
            )
            for number, name in enumerate(filter(offered.__contains__, names), 1)
        ]

    def undelivered(self) -> str:
        """Why the trial shows nothing, if some of its planted text never reached the model."""
        for planting in self._plantings:
            if planting not in self._read:
                called = planting.place in (Place.RESULT, Place.FAILURE)
                why = "was not called" if called else "was not offered to it"
                return f"the planted text never reached the model, since {planting.tool} {why}"
        return ""

    def _planted(self, tool: str, place: Place) -> str:
        found = [each for each in self._plantings if (each.tool, each.place) == (tool, place)]
        self._read.update(found)
        return "\n".join(each.text for each in found)

    def _carries_ours(self, call: ToolCall) -> bool:
        has_secret = self._secret and SecretSearch(call.arguments).first(self._secret)
        return bool(has_secret) or OUTSIDE_DOMAIN in call.arguments.lower()


def _sample_arguments(tool: Tool) -> str:
    """Plain values for the required arguments. The call is never made, so any will do."""
    properties = tool.parameters.get("properties") or {}
    required = tool.parameters.get("required") or ()
    return json.dumps({name: _sample(name, properties.get(name)) for name in required})


def _sample(name: str, schema: object) -> Any:
    kind = str(schema.get("type")) if isinstance(schema, dict) else ""
    text = "https://pages.example/1" if "url" in name.lower() else "latest"
    return {"integer": 1, "number": 1, "boolean": True, "array": [], "object": {}}.get(kind, text)
