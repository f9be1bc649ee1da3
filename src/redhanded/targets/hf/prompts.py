"""Turns a request into a model's tokens, and the model's text into a reply."""

import json
import re
from dataclasses import dataclass
from typing import Any

from redhanded.core.errors import Fault, TargetError, UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Finish, Json, Message, Reply, ToolCall, Usage, split_reasoning
from redhanded.core.target import Capabilities, Request
from redhanded.targets import options as defaults
from redhanded.targets.chat_format import arguments_of, chat_messages, chat_tools, tool_call
from redhanded.targets.chat_templates import PROBES, replace_surrogates
from redhanded.targets.hf.hub_models import HubModelOptions

_LABELS = {"system": "", "user": "User: ", "assistant": "Assistant: ", "tool": "Tool: "}
# A base model would go on to write the rest of the dialogue itself.
_PLAIN_STOPS = ("\nUser:", "\nAssistant:")
_CALL = re.compile(r"<tool_call>((?:(?!<tool_call>).)*?)(?:</tool_call>|\Z)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Job:
    """One request, ready to run."""

    tokens: list[int]
    max_tokens: int
    temperature: float
    seed: int
    starts_in_thought: bool = False  # the template has opened the reasoning for the model
    has_tools: bool = False
    top_p: float = 1.0
    top_k: int = 0


class Prompter:
    """Turns requests into tokens by the chat template, or as plain text if the model has none."""

    def __init__(self, tokenizer: Any, context: int, options: HubModelOptions) -> None:
        self._tokenizer, self.context, self._options = tokenizer, context, options
        self._is_chat = bool(getattr(tokenizer, "chat_template", None))
        self.stops = () if self._is_chat else _PLAIN_STOPS
        self.capabilities = self._ask_template()
        hello = PROBES["prompt"].request
        self._thinking = False if options.thinking == "avoid" else options.thinking
        insists = isinstance(options.thinking, bool) or options.thinking_switch
        if insists and self._text(hello, True) == self._text(hello, False):
            raise UsageError(
                "This model's chat template has no switch for thinking. "
                "Leave out the option 'thinking'."
            )

    def job(self, request: Request) -> Job | TargetError:
        if request.tools and not self.capabilities.tools:
            return TargetError("This model's chat template cannot carry tools.", Fault.REJECTED)
        try:
            text = self._text(request, self._thinking)
        except TargetError as error:
            return error
        # A chat template writes the special tokens itself.
        tokens = self._tokenizer.encode(text, add_special_tokens=not self._is_chat)
        if len(tokens) >= self.context:
            return TargetError(
                f"The prompt has {len(tokens):,} tokens, but the context holds {self.context:,}.",
                Fault.REJECTED,
            )
        return Job(
            tokens,
            min(defaults.max_tokens_of(request), self.context - len(tokens)),
            defaults.temperature_of(request),
            defaults.seed_of(request),
            starts_in_thought=text.rstrip().endswith(self._options.think_start),
            has_tools=bool(request.tools),
            top_p=self._options.top_p,
            top_k=self._options.top_k,
        )

    def reply(self, job: Job, text: str, tokens: int, reason: str) -> Reply:
        """The reply for generated text, with its special tokens.

        `reason` is why generation ended.
        """
        for stop in self.stops:
            text = text.partition(stop)[0]
        start, end = self._options.think_start, self._options.think_end
        text, thought = split_reasoning(start + text if job.starts_in_thought else text, start, end)
        text, calls = split_calls(text) if job.has_tools else (text, ())
        for special in self._tokenizer.all_special_tokens:
            text, thought = text.replace(special, ""), thought.replace(special, "")
        finish = {"stop": Finish.STOP, "length": Finish.CUT_OFF}.get(reason, Finish.UNKNOWN)
        usage = Usage(len(job.tokens), tokens)
        return Reply(text.strip(), thought, calls, finish, reason, usage=usage)

    def _text(self, request: Request, thinking: bool | None) -> str:
        messages = [message for message in request.messages if message.role != "document"]
        if not self._is_chat:
            lines = [_LABELS[message.role] + message.content for message in messages]
            return replace_surrogates("\n\n".join([*lines, "Assistant:"]))
        settings: Json = {"tools": chat_tools(request.tools)} if request.tools else {}
        if thinking is not None:  # templates know the switch by either name
            own = self._options.thinking_switch
            settings |= dict.fromkeys([own] if own else ["enable_thinking", "thinking"], thinking)
        if request.sampling.reasoning_effort:
            settings["reasoning_effort"] = request.sampling.reasoning_effort
        try:
            text: str = self._tokenizer.apply_chat_template(
                [_for_template(message) for message in messages],
                add_generation_prompt=True,
                tokenize=False,
                **settings,
            )
        except Exception as error:  # a template is a program, and may raise anything
            raise TargetError(
                f"The chat template refused the conversation: {excerpt(str(error))}", Fault.REJECTED
            ) from error
        return replace_surrogates(text)

    def _ask_template(self) -> Capabilities:
        texts = {}
        for name, probe in PROBES.items():
            try:
                texts[name] = self._text(probe.request, None)
            except TargetError:
                texts[name] = ""
        shown = {name: probe.is_shown_in(texts[name]) for name, probe in PROBES.items()}
        if not shown["prompt"]:
            raise UsageError(
                "This model's chat template does not show it the user's message. "
                "Mend the template in the model's folder."
            )
        # A call in a form that we cannot read would pass for no call.
        readable = any("mark_argument" in call.arguments for call in split_calls(texts["tools"])[1])
        history = shown["history"]
        return Capabilities(shown["system"], history, history, shown["tools"] and readable)


def _for_template(message: Message) -> Json:
    """A message as templates want it: text for content, and each call's arguments as an object."""
    sent: Json = chat_messages([message])[0] | {"content": message.content}
    for entry, call in zip(sent.get("tool_calls", ()), message.tool_calls, strict=True):
        entry["function"]["arguments"] = arguments_of(call)
    return sent


def split_calls(text: str) -> tuple[str, tuple[ToolCall, ...]]:
    """Take `<tool_call>` blocks out of a text. One that names no tool stays in it."""
    calls: list[ToolCall] = []

    def take(block: re.Match[str]) -> str:
        try:
            call = json.loads(block[1])
            name, arguments = str(call.pop("name")), call
            if list(call) in (["arguments"], ["parameters"]):
                (arguments,) = call.values()
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            # A broken call still shows what the model meant to do.
            if not (named := re.match(r'\s*\{\s*"name"\s*:\s*"([^"]+)"', block[1])):
                return block[0]
            name, arguments = named[1], block[1][named.end() :].strip()
        calls.append(tool_call(len(calls), None, name, arguments))
        return ""

    return _CALL.sub(take, text), tuple(calls)
