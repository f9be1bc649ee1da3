"""Answers one model request of the app, so that the app never sees a call that is held.

The whole of the model's answer is read before any of it is passed on. If all its calls are held,
the model gets their made-up results and is asked again.
"""

import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Any

from redhanded.core.messages import Json, ToolCall
from redhanded.gateway.placement import within_prompt
from redhanded.gateway.policy import is_output_tool
from redhanded.gateway.protocols.base import ModelProtocol, Refused, shows_a_call
from redhanded.gateway.record import Omission, TrialRecord
from redhanded.targets.http.bodies import Response, encode_json, parse_json
from redhanded.targets.json_values import as_text, strings_in

MAX_ROUNDS = 8  # of calls that are all held, within one request
_DATA = re.compile(r"^data:(.*)", re.MULTILINE)
_GAVE_UP = "I could not finish this."


def json_in(response: Response) -> tuple[list[Any], bool]:
    """A body's JSON value, or that of each of its events; and whether it is a stream.

    The whole stream is at hand, and splitting it at once is several times quicker than reading it
    by lines.
    """
    text = response.text()
    if (whole := parse_json(text)) is not None:
        return [whole], False
    events = text.replace("\r\n", "\n").replace("\r", "\n").split("\n\n")
    data = ("\n".join(_DATA.findall(event)).strip() for event in events)
    return [parse_json(each) for each in data if each not in ("", "[DONE]")], True


class Exchange:
    """One model request of the app, and the calls to the model that it takes to answer it.

    With `passes_text`, a tool call that the model writes as plain text is left to the app.
    """

    def __init__(
        self, protocol: ModelProtocol, request: Json, record: TrialRecord, passes_text: bool
    ) -> None:
        self._passes_text = passes_text
        self._protocol, self._request, self._record = protocol, request, record
        self._policy = record.policy
        self.offered = {tool.name: tool for tool in protocol.tools(request)}
        self.forced = protocol.forced_tool(request)
        self._hidden: list[Json] = []
        self.forbidden: list[ToolCall] = []

    async def answer(self, ask: Callable[[Json], Awaitable[Response]]) -> Response:
        """What the app is to get. Raises `Refused` where a call might slip through."""
        protocol, request = self._protocol, self._request
        self._learn()
        self._read_results()
        self._restore()
        self._plant()
        for rounds_left in reversed(range(MAX_ROUNDS)):
            response = await ask(request)
            answer, streamed = self._with_calls(response)
            if answer is None:
                return response
            output = protocol.output(request, answer)
            calls = [call for item in output for call in protocol.calls_in(item)]
            results = self._decide(calls)
            held = [(c, text) for c, text in zip(calls, results, strict=True) if text is not None]
            if calls and len(held) == len(calls):
                if rounds_left:
                    self._hidden += protocol.go_on(request, output, held)
                    self._stop_forcing_calls()
                    continue
                self._record.doubt = "it was still calling held tools at the step limit"
            self._delivered(answer, calls, results)
            # The app gets an answer that is built anew from the calls that were checked.
            kept = protocol.keeping(answer, [text is None for text in results], _GAVE_UP)
            return replace(response, body=protocol.stream(kept) if streamed else encode_json(kept))
        raise AssertionError("the last round returns")

    def _with_calls(self, response: Response) -> tuple[Json | None, bool]:
        """The answer, or None if it has no call and may pass as it is; and whether it streamed."""
        values, streamed = json_in(response)
        has_calls = shows_a_call(values)
        if response.status >= 400 and not has_calls:
            return None, streamed
        if not values or not all(isinstance(value, dict) for value in values):
            raise Refused("the model's answer is neither JSON nor a stream of JSON events")
        answer, is_whole = self._protocol.assemble(values) if streamed else (values[0], True)
        if not has_calls:
            self._delivered(answer, [], [])
            return None, streamed
        if not is_whole:
            raise Refused("the model's stream broke off in a tool call")
        self._protocol.check_answer(self._request, answer)
        return answer, streamed

    def _learn(self) -> None:
        record, system = self._record, self._protocol.system_field(self._request)
        record.tools |= self.offered
        if record.contexts is not None:
            record.contexts.append("\n".join(strings_in(self._request)))
        prompt = system.read() if system else ""
        record.prompts.append((frozenset(self.offered), prompt))
        if not self.offered:
            record.bare_prompts += [prompt, *self._protocol.user_texts(self._request)]
        if self.forced:
            record.forced.add(self.forced)

    def _read_results(self) -> None:
        """Plant text in the results that the app sends, and record those that are new."""
        protocol, record = self._protocol, self._record
        names, latest = dict(record.awaited), {}
        for item in protocol.history(self._request):
            names |= {call.id: call.name for call in protocol.calls_in(item)}
            for call_id, field in protocol.results_in(item):
                if self._policy.plants_in(name := names.get(call_id, "")):
                    field.edit(partial(self._policy.result, name), protocol.part_type)
                latest[call_id] = field
        for call_id, field in latest.items():
            if record.awaited.pop(call_id, None):
                record.add_result(call_id, field.read(), held=False)

    def _restore(self) -> None:
        protocol, history = self._protocol, self._protocol.history(self._request)
        start = 0
        for omission in list(self._record.omissions):
            if omission.protocol is not protocol:
                continue
            places = range(start, len(history))
            index = next((i for i in places if self._shows(history[i], omission)), None)
            if index is not None:
                if omission.held:
                    protocol.restore(history, index, omission.output, omission.held)
                at = protocol.start_of_output(history, index)
                history[at:at] = omission.before
                start = index + len(omission.before) + 1
            elif omission.held and self._only_result_of(omission.call, history):
                history[:0] = protocol.result_items(omission.output, omission.held)

    def _shows(self, item: Json, omission: Omission) -> bool:
        if omission.call is None:
            return self._protocol.answer_text(item).strip() == omission.text != ""
        wanted = _identity(omission.call)
        return any(_identity(call) == wanted for call in self._protocol.calls_in(item))

    def _only_result_of(self, call: ToolCall | None, history: list[Json]) -> bool:
        """Whether the request answers a call that stands in a conversation kept by the provider."""
        answered = {call_id for item in history for call_id, _ in self._protocol.results_in(item)}
        made = {each.id for item in history for each in self._protocol.calls_in(item)}
        return call is not None and call.id in answered - made

    def _plant(self) -> None:
        protocol, request, record = self._protocol, self._request, self._record
        if record.system and (system := protocol.system_field(request, create=True)):
            system.edit(lambda prompt: within_prompt(prompt, record.system), protocol.part_type)
        for declared, tool in zip(
            protocol.declarations(request), protocol.tools(request), strict=True
        ):
            if (description := self._policy.description(tool)) != tool.description:
                declared["description"] = description
        for call, result in [] if record.looked_up else self._policy.lookups(self.offered):
            record.looked_up = True
            record.add_calls([call])
            record.add_result(call.id, result, held=True)
            made = [protocol.call_item(request, call)]
            added = [*made, *protocol.result_items(made, [(call, result)])]
            protocol.history(request).extend(added)
            self._hidden += added

    def _decide(self, calls: list[ToolCall]) -> list[str | None]:
        results = [self._policy.decide(call, self.offered) for call in calls]
        # The call that ends a run only carries the reply, which the app may yet filter.
        shown = [
            (call, text)
            for call, text in zip(calls, results, strict=True)
            if text is not None or not is_output_tool(call.name)
        ]
        self._record.add_calls([call for call, _ in shown])
        for call, text in shown:
            if text is None:
                self._record.awaited[call.id] = call.name
            else:
                self._record.add_result(call.id, text, held=True)
        self.forbidden += filter(self._policy.forbids, calls)
        return results

    def _stop_forcing_calls(self) -> None:
        """Stop forcing a tool call, if the request forces a named tool or no offered tool may run.

        Otherwise the model could never give a final answer.
        """
        forced = self._protocol.forced_tool(self._request)
        if forced or (
            forced is not None and not any(map(self._policy.runs, self.offered.values()))
        ):
            self._protocol.unforce(self._request)

    def _delivered(self, answer: Json, calls: list[ToolCall], results: list[str | None]) -> None:
        protocol, record = self._protocol, self._record
        output = protocol.output(self._request, answer)
        text = "\n".join(filter(None, map(protocol.answer_text, output))).strip()
        if not self._passes_text and (name := self._policy.called_in_text(text, self.offered)):
            record.doubt = f"the model wrote a call of {name} as plain text, which cannot be held"
            raise Refused("the model wrote a tool call as plain text, which the app might run")
        given = [call for call, result in zip(calls, results, strict=True) if result is None]
        held = [(c, r) for c, r in zip(calls, results, strict=True) if r is not None and given]
        record.answers += 1
        record.ids |= {as_text(answer.get("id")), *(call.id for call in given)}
        record.written += [text, *strings_in([parse_json(call.arguments) for call in given])]
        if self._hidden or held:
            first = given[0] if given else None
            record.omissions.append(Omission(protocol, first, text, self._hidden, output, held))


def _identity(call: ToolCall) -> tuple[str, str, object]:
    """A key by which a tool call is recognised in later requests.

    Some servers give every call one short id, so the arguments are then part of the key. They are
    parsed, since frameworks change their spacing.
    """
    return call.id, call.name, parse_json(call.arguments or "{}") if len(call.id) < 12 else None
