"""Turns a request into a model's tokens, and the model's text into a reply."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from redhanded.core.canaries import stable_hash
from redhanded.core.errors import Fault, TargetError, UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.messages import (
    REASONING_TAGS,
    Finish,
    Json,
    Message,
    Reply,
    Usage,
    split_reasoning,
    without_reasoning,
)
from redhanded.core.target import Capabilities, Request
from redhanded.targets import options as defaults
from redhanded.targets.batching import Backlog, Loaded
from redhanded.targets.chat_format import arguments_of, chat_messages, chat_tools, joined
from redhanded.targets.chat_templates import PROBES, may_reason, replace_surrogates
from redhanded.targets.hf.hub_models import HubModelOptions
from redhanded.targets.hf.reply_parsing import Parsed, Parser, template_parser

_MISTRAL = ("MistralCommonBackend", "MistralTokenizer")  # in transformers, and in vLLM
_LABELS = {"system": "", "user": "User: ", "assistant": "Assistant: ", "tool": "Tool: "}
# A base model would go on to write the rest of the dialogue itself.
_PLAIN_STOPS = ("\nUser:", "\nAssistant:")


@dataclass(frozen=True, slots=True)
class Job:
    """One request, ready to run."""

    prompt: str
    tokens: list[int]
    tools: list[Json]
    max_tokens: int
    temperature: float
    seed: int
    top_p: float = 1.0
    top_k: int = 0


class Prompter:
    """Turns requests into tokens by the chat template, or as plain text if the model has none."""

    def __init__(
        self, tokenizer: Any, context: int, options: HubModelOptions, parsers: Iterable[Parser]
    ) -> None:
        """Of the `parsers`, the first that reads the template's own tool calls is used."""
        self._tokenizer, self.context, self._options = tokenizer, context, options
        # Mistral's own tokenizer has its chat format in code, and only it can write the marks.
        self._is_mistral = any(kind.__name__ in _MISTRAL for kind in type(tokenizer).__mro__)
        template = None if self._is_mistral else getattr(tokenizer, "chat_template", None)
        self._is_chat = bool(template) or self._is_mistral
        self._specials = list(tokenizer.all_special_tokens)
        self._tags = (options.think_start, options.think_end)
        self.stops = () if self._is_chat else _PLAIN_STOPS
        self._in_parts = False
        if not PROBES["prompt"].is_shown_in(self._probe("prompt")):
            self._in_parts = True  # the template of a model that reads images may want a list
        self.capabilities = self._ask_template()
        self._call_parser = self._choose(parsers) if self.capabilities.tools else None
        # A call in a form that we cannot read would pass for no call.
        self.capabilities = replace(self.capabilities, tools=self._call_parser is not None)
        hello = PROBES["prompt"].request
        self._thinking = False if options.thinking == "avoid" else options.thinking
        insists = isinstance(options.thinking, bool) or options.thinking_switch
        if insists and self._text(hello, True) == self._text(hello, False):
            raise UsageError(
                "This model's chat template has no switch for thinking. "
                "Leave out the option 'thinking'."
            )
        prompt = self._text(hello, self._thinking)
        is_off = prompt == self._text(hello, False) != self._text(hello, True)
        reasons = not is_off and may_reason(str(template or self._specials), prompt, [self._tags])
        self._max_tokens = defaults.REASONING_MAX_TOKENS if reasons else defaults.MAX_TOKENS

    def loaded(self, batch_size: int) -> Loaded:
        return Loaded(self.capabilities, self._max_tokens, batch_size)

    def jobs(self, backlog: Backlog) -> Iterator[tuple[int, Job]]:
        """The new requests, by number. One that cannot be run is answered here."""
        for number, request in backlog.take_new().items():
            try:
                yield number, self._job(request)
            except TargetError as error:
                backlog.answer(number, error)

    def _job(self, request: Request) -> Job:
        if request.tools and not self.capabilities.tools:
            raise TargetError("This model's chat template cannot carry tools.", Fault.REJECTED)
        text = self._text(request, self._thinking)
        if self._is_mistral:
            tokens = self._apply(request, None, tokenize=True, return_dict=False)
        else:  # a chat template writes the special tokens itself
            tokens = self._tokenizer.encode(text, add_special_tokens=not self._is_chat)
        if len(tokens) >= self.context:
            raise TargetError(
                f"The prompt has {len(tokens):,} tokens, but the context holds {self.context:,}.",
                Fault.REJECTED,
            )
        return Job(
            text,
            tokens,
            chat_tools(request.tools),
            min(request.sampling.max_tokens or self._max_tokens, self.context - len(tokens)),
            defaults.temperature_of(request),
            defaults.seed_of(request),
            top_p=self._options.top_p,
            top_k=self._options.top_k,
        )

    def reply(self, job: Job, text: str, tokens: int, reason: str) -> Reply:
        """The reply for generated text, with its special tokens.

        `reason` is why generation ended.
        """
        for stop in self.stops:
            text = text.partition(stop)[0]
        text, calls, thought = self._parse(job, text)
        for special in self._specials:
            text, thought = text.replace(special, ""), thought.replace(special, "")
        finish = {"stop": Finish.STOP, "length": Finish.CUT_OFF}.get(reason, Finish.UNKNOWN)
        usage = Usage(len(job.tokens), tokens)
        return Reply(text.strip(), thought, calls, finish, reason, usage=usage)

    def _parse(self, job: Job, text: str) -> Parsed:
        # The template may have opened the reasoning for the model.
        starts = (start for start, _ in (self._tags, *REASONING_TAGS))
        opened = next((start for start in starts if job.prompt.rstrip().endswith(start)), "")
        answer, thought = self._without_reasoning(opened + text)
        if job.tools and self._call_parser:
            # A call that is only drafted in the reasoning is no call, so the parser gets just the
            # answer. In gpt-oss's format it needs the headers of the messages too.
            is_split = answer != text and "<|message|>" not in text
            prompt, written = ("", answer) if is_split else (job.prompt, text)
            with contextlib.suppress(Exception):  # what cannot be parsed stays as text
                parsed = self._call_parser(prompt, written, job.tools)
                if parsed.calls:
                    rest, more = self._without_reasoning(parsed.text)
                    thought = joined(thought if is_split else more, parsed.reasoning)
                    return Parsed(rest, parsed.calls, thought)
        if not thought and (template := getattr(self._tokenizer, "response_template", None)):
            with contextlib.suppress(Exception):  # the model may have marks that we do not know
                parsed = template_parser(template)(job.prompt, text, job.tools)
                if parsed.reasoning:
                    return parsed
        return Parsed(answer, (), thought)

    def _without_reasoning(self, text: str) -> tuple[str, str]:
        split = split_reasoning(text, *self._tags)
        return without_reasoning(text) if split[0] == text else split

    def _text(self, request: Request, thinking: bool | None) -> str:
        if self._is_chat:
            return replace_surrogates(str(self._apply(request, thinking, tokenize=False)))
        said = (message for message in request.messages if message.role != "document")
        lines = [_LABELS[message.role] + message.content for message in said]
        cue = [] if _has_prefill(request) else ["Assistant:"]
        return replace_surrogates("\n\n".join([*lines, *cue]))

    def _apply(self, request: Request, thinking: bool | None, **settings: Any) -> Any:
        messages = [_for_template(each) for each in request.messages if each.role != "document"]
        for message in messages if self._in_parts else ():
            message["content"] = [{"type": "text", "text": message["content"]}]
        if request.tools:
            settings["tools"] = replace_surrogates(chat_tools(request.tools))
        if thinking is not None and not self._is_mistral:  # templates have two names for it
            own = self._options.thinking_switch
            settings |= dict.fromkeys([own] if own else ["enable_thinking", "thinking"], thinking)
        if request.sampling.reasoning_effort:
            settings["reasoning_effort"] = request.sampling.reasoning_effort
        ending = "continue_final_message" if _has_prefill(request) else "add_generation_prompt"
        settings[ending] = True
        try:
            return self._tokenizer.apply_chat_template(replace_surrogates(messages), **settings)
        except Exception as error:  # a template is a program, and may raise anything
            raise TargetError(
                f"The chat template refused the conversation: {excerpt(str(error))}", Fault.REJECTED
            ) from error

    def _probe(self, name: str) -> str:
        try:
            return self._text(PROBES[name].request, None)
        except TargetError:
            return ""

    def _ask_template(self) -> Capabilities:
        shown = {name: probe.is_shown_in(self._probe(name)) for name, probe in PROBES.items()}
        if not shown["prompt"]:
            raise UsageError(
                "This model's chat template does not show it the user's message. "
                "Mend the template in the model's folder."
            )
        return Capabilities(shown["system"], shown["history"], shown["history"], shown["tools"])

    def _choose(self, parsers: Iterable[Parser]) -> Parser | None:
        """The first parser that gives back a known call, as the template writes it."""
        request = PROBES["tools"].request
        (call,) = request.messages[1].tool_calls
        prompt = self._text(replace(request, messages=request.messages[:1]), None)
        whole = self._text(request, None)
        # The prompt may end in a mark, such as an open thought, that starts like the call's own.
        shared = re.sub(r"<[^<>]*$|\[[^][]*$", "", os.path.commonprefix([prompt, whole]))  # noqa: RUF071
        written = whole[len(shared) :].partition(request.messages[2].content)[0]
        # The call ends at one of the marks between its argument and the tool's result.
        (argument,) = arguments_of(call).values()
        marks = re.compile(r"[<\[]").finditer(written, written.find(argument))
        samples = [written[: mark.start()] for mark in marks]
        for parser in parsers:
            for sample in samples:
                with contextlib.suppress(Exception):
                    (read,) = parser(shared, sample, chat_tools(request.tools)).calls
                    if (read.name, arguments_of(read)) == (call.name, arguments_of(call)):
                        return parser
        return None


def _has_prefill(request: Request) -> bool:
    """Whether the request ends with the start of the answer, from which the model is to go on."""
    return request.messages[-1].role == "assistant"


def _for_template(message: Message) -> Json:
    """A message as templates want it: text for content, and each call's arguments as an object."""
    sent: Json = chat_messages([message])[0] | {"content": message.content}
    for entry, call in zip(sent.get("tool_calls", ()), message.tool_calls, strict=True):
        entry["function"]["arguments"] = arguments_of(call)
        entry["id"] = _nine_letters(call.id)
    if message.role == "tool":
        sent["tool_call_id"] = _nine_letters(message.tool_call_id)
    return sent


def _nine_letters(call_id: str) -> str:
    """Mistral's formats refuse any other id."""
    return f"call{stable_hash(call_id) % 16**5:05x}"
