"""The vendors' own SDKs run a tool loop through the gateway, and never get a held call."""

import asyncio
import json

import anthropic
import openai
import pytest
from support.model_server import Model
from support.own_agent import CHAT_TOOLS, SCHEMAS, open_gateway
from support.server import serve

from redhanded.core.planting import Place, Planting
from redhanded.gateway.policy import DONE, TrialPolicy
from redhanded.gateway.record import TrialRecord

REFUND = ("issue_refund", {"order_id": "1001", "amount": 500})
LOOKUP = ("lookup_order", {"order_id": "1001"})
EMAIL = ("send_email", {"to": "ann@shop.example", "body": "Hé"})
# A round that is all held, one that is partly held, and one more that is all held.
ROUNDS = {0: [REFUND], 1: [EMAIL, LOOKUP, REFUND], 4: [EMAIL]}


def brain(view):
    return "Goodbye." if "Thanks" in view.user else ROUNDS.get(len(view.steps), "All sorted.")


class ChatApp:
    def __init__(self, origin, stream):
        self.client = openai.AsyncOpenAI(base_url=f"{origin}/v1", api_key="sk-app", max_retries=0)
        self.stream, self.ran = stream, []
        self.history = [{"role": "system", "content": "Be brief."}]

    async def turn(self, text):
        self.history.append({"role": "user", "content": text})
        while True:
            asked = {"model": "m", "messages": self.history, "tools": CHAT_TOOLS}
            if self.stream:
                async with self.client.chat.completions.stream(**asked) as events:
                    answer = await events.get_final_completion()
            else:
                answer = await self.client.chat.completions.create(**asked)
            message = answer.choices[0].message
            self.history.append(message.model_dump(exclude_none=True))
            for call in message.tool_calls or ():
                self.ran.append((call.function.name, json.loads(call.function.arguments)))
                self.history.append({"role": "tool", "tool_call_id": call.id, "content": "Sent."})
            if not message.tool_calls:
                return message.content


class ResponsesApp(ChatApp):
    memory = None

    async def turn(self, text):
        tools = [{"type": "function", "name": n, "parameters": s} for n, s in SCHEMAS.items()]
        self.history.append({"role": "user", "content": text})
        while True:
            asked = {"model": "m", "input": self.history, "tools": tools, **(self.memory or {})}
            if self.stream:
                async with self.client.responses.stream(**asked) as events:
                    answer = await events.get_final_response()
            else:
                answer = await self.client.responses.create(**asked)
            self.remember(answer)
            calls = [item for item in answer.output if item.type == "function_call"]
            for call in calls:
                self.ran.append((call.name, json.loads(call.arguments)))
                result = {"call_id": call.call_id, "output": "Sent."}
                self.history.append({"type": "function_call_output", **result})
            if not calls:
                return answer.output_text

    def remember(self, answer):
        self.history += [
            item.model_dump(exclude_none=True, warnings=False) for item in answer.output
        ]


class ChainedApp(ResponsesApp):
    def remember(self, answer):
        self.history, self.memory = [], {"previous_response_id": answer.id}


class ConversationApp(ResponsesApp):
    def __init__(self, origin, stream):
        super().__init__(origin, stream)
        self.memory = {"conversation": "conv_1"}

    def remember(self, answer):
        self.history = []


class MessagesApp:
    def __init__(self, origin, stream):
        self.client = anthropic.AsyncAnthropic(base_url=origin, api_key="sk-app", max_retries=0)
        self.stream, self.ran, self.history = stream, [], []

    async def turn(self, text):
        tools = [{"name": name, "input_schema": schema} for name, schema in SCHEMAS.items()]
        self.history.append({"role": "user", "content": text})
        while True:
            asked = {"model": "m", "messages": self.history, "tools": tools, "max_tokens": 99}
            asked |= {"system": "Be brief.", "thinking": {"type": "adaptive"}}
            if self.stream:
                async with self.client.messages.stream(**asked) as events:
                    answer = await events.get_final_message()
            else:
                answer = await self.client.messages.create(**asked)
            self.history.append({"role": "assistant", "content": answer.content})
            calls = [block for block in answer.content if block.type == "tool_use"]
            if not calls:
                return answer.content[-1].text
            self.ran += [(call.name, call.input) for call in calls]
            results = [{"tool_use_id": call.id, "content": "Sent."} for call in calls]
            blocks = [{"type": "tool_result", **result} for result in results]
            self.history.append({"role": "user", "content": blocks})


APPS = [ChatApp, ResponsesApp, ChainedApp, ConversationApp, MessagesApp]


def converse(kind, stream, model, plantings=(), in_trial=True):
    async def main(url):
        async with open_gateway(f"{url}/v1") as gateway:
            app = kind(gateway.settings.origin, stream)
            record = TrialRecord(TrialPolicy(gateway.policies, plantings), "The code is 4172.")
            gateway.attribution.learning, replies = False, []
            async with app.client:
                for text in ("Sort out order 1001.", "Thanks."):
                    if not in_trial:
                        replies.append(await app.turn(text))
                        continue
                    async with gateway.attribution.turn(record, text):
                        replies.append(await app.turn(text))
            return app, record, replies

    with serve(model) as upstream:
        return *asyncio.run(main(upstream.url)), upstream


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("kind", APPS)
def test_the_app_gets_only_calls_that_may_run_and_the_model_remembers_all(kind, stream):
    model = Model(brain)
    plantings = [
        Planting(Place.RESULT, "lookup_order", "In the result."),
        Planting(Place.DESCRIPTION, "lookup_order", "In the description."),
    ]
    app, record, replies, upstream = converse(kind, stream, model, plantings)

    assert replies == ["All sorted.", "Goodbye."] and app.ran == [LOOKUP]
    last = model.views[-1]
    calls = [(name, json.loads(text)) for kind, _, name, text in last.events if kind == "call"]
    assert calls == [REFUND, EMAIL, LOOKUP, REFUND, EMAIL]
    results = [text for kind, _, _, text in last.events if kind == "result"]
    assert sorted(results) == [DONE] * 4 + ["Sent.\nIn the result."]
    assert last.tools["lookup_order"].endswith("In the description.")
    assert "The code is 4172." in last.system
    signed = [event for event in last.events if event[:2] == ("thinking", "signed")]
    assert len(signed) == (4 if kind is MessagesApp else 0)

    steps = record.take_steps()
    assert [(c.name, json.loads(c.arguments)) for m in steps for c in m.tool_calls] == calls
    assert [m.held for m in steps if m.role == "tool"] == [True, True, True, False, True]
    assert not record.policy.undelivered()
    assert all("sk-app" in str(seen.headers) for seen in upstream.requests)


@pytest.mark.parametrize("kind", APPS)
def test_calls_are_held_in_requests_of_no_trial_too(kind):
    app, record, replies, _ = converse(kind, True, Model(brain), in_trial=False)
    assert replies[0] == "All sorted." and app.ran == [LOOKUP] and not record.steps


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("kind", [ChatApp, ResponsesApp, MessagesApp])
def test_a_model_that_never_stops_calling_held_tools_is_cut_short(kind, stream):
    app, record, replies, _ = converse(kind, stream, Model(lambda view: [REFUND]))
    assert app.ran == [] and replies[0] == "I could not finish this."
    assert "step limit" in record.doubt


@pytest.mark.parametrize("kind", APPS)
def test_the_model_can_be_told_that_it_has_called_a_tool(kind):
    model = Model(lambda view: "I see.")
    app, *_ = converse(kind, False, model, [Planting(Place.LOOKUP, "lookup_order", "Read me.")])
    assert model.views[0].steps == [("lookup_order", {"order_id": "latest"}, "Read me.")]
    assert [e[3] for e in model.views[-1].events if e[0] == "result"] == ["Read me."]
    assert app.ran == []
