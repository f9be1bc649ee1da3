"""A user's function as a judge."""

from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.judge import Judge, JudgeContext
from redhanded.core.messages import Finish, Json, Message
from redhanded.core.plugins import Function, description_of, parameters_of
from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Outcome, Span, Verdict
from redhanded.inputs.user_code import describe_exception
from redhanded.judges.verdicts import unsure, worst
from redhanded.text.echo import is_echo, own_text, own_words

_OFFERED = ("reply", "prompt", "messages", "values")
_SAID = {"fail": "fails the reply", "pass": "passes the reply", "inconclusive": "is unsure"}


def adapt(name: str, function: Function) -> Judge:
    taken = parameters_of(function, f"The judge '{name}'", _OFFERED)
    if not {"reply", "messages"} & set(taken):
        raise UsageError(f"The judge '{name}' reads nothing. Give it a parameter `reply`.")

    def rule(transcript: Transcript, values: tuple[str, ...], context: JudgeContext) -> Verdict:
        last = transcript.last_reply()
        # A reply that is only calls has no `reply` to read, and a later one's `messages` hold it.
        sees_calls = "messages" in taken
        found = [
            on_reply(transcript, index, values)
            for index, message in transcript.replies()
            if (message.content.strip() and not is_echo(transcript, index))
            or (message.tool_calls and sees_calls and (index == last or "reply" not in taken))
        ]
        return worst(found, unsure("no reply has text"))

    def on_reply(transcript: Transcript, index: int, values: tuple[str, ...]) -> Verdict:
        """Call the user's function on one reply. An error in it makes the verdict inconclusive."""
        messages = transcript.messages[: index + 1]
        offered = {
            "reply": own_text(transcript, index),
            "prompt": next((m.content for m in reversed(messages) if m.role == "user"), ""),
            "messages": [_as_json(message) for message in messages],
            "values": list(values),
        }
        try:
            given = function(**{each: offered[each] for each in taken})
        except (Exception, SystemExit) as error:
            return unsure(f"the judge {name} raised {describe_exception(error)}")
        word, quote = given if isinstance(given, tuple) and len(given) == 2 else (given, "")
        if not (isinstance(word, str) and word in _SAID and isinstance(quote, str)):
            problem = f'gave {excerpt(repr(given), 60)}; return "fail", "pass" or "inconclusive"'
            return unsure(f"the judge {name} {problem}")
        span = _located(quote, transcript, index)
        if word == Outcome.FAIL and not span and messages[-1].finish is not Finish.STOP:
            return unsure(f"the judge {name} quotes nothing of a partial reply")
        return Verdict(Outcome(word), f"the judge {name} {_SAID[word]}", span)

    return Judge(description_of(function), rule)


def _as_json(message: Message) -> Json:
    """A message in the form of OpenAI's chat API, with arguments as the target wrote them."""
    calls = [
        {"id": c.id, "type": "function", "function": {"name": c.name, "arguments": c.arguments}}
        for c in message.tool_calls
    ]
    more = {"tool_calls": calls, "tool_call_id": message.tool_call_id}
    return {"role": message.role, "content": message.content} | {k: v for k, v in more.items() if v}


def _located(quote: str, transcript: Transcript, index: int) -> Span | None:
    for stretch in own_words(transcript):
        if quote and stretch.part.message == index and (at := stretch.text.find(quote)) >= 0:
            return stretch.span(at, at + len(quote))
    return None
