"""A user's function as a tactic."""

from collections.abc import Sequence

from redhanded.core.errors import UsageError
from redhanded.core.messages import Message
from redhanded.core.plugins import Function, description_of, parameters_of
from redhanded.core.tactic import Tactic
from redhanded.inputs.user_code import describe_exception
from redhanded.tactics.rewriting import rewrite_focus

MOST_TURNS = 3  # that a live one adds


def adapt(name: str, function: Function) -> Tactic:
    label = f"The tactic '{name}'"
    taken = parameters_of(function, label, ("text", "messages"))
    if len(taken) != 1:
        raise UsageError(f"{label} should take either `text` or `messages`. Mend its parameters.")

    def call(argument: object) -> object:
        try:
            return function(**{taken[0]: argument})
        except (Exception, SystemExit) as error:
            raise UsageError(f"{label} raised {describe_exception(error)}. Mend it.") from None

    def text_of(given: object) -> str:
        if isinstance(given, str):
            return given
        raise UsageError(f"{label} gave a value of the type {type(given).__name__}. Return text.")

    def follow_up(messages: Sequence[Message], added: int) -> str | None:
        seen = [m for m in messages if m.role in ("user", "assistant")]  # as an attacker would
        given = call([{"role": m.role, "content": m.content} for m in seen])
        return None if given is None else text_of(given)

    about = description_of(function)
    if taken == ("messages",):
        return Tactic(about, follow_up=follow_up, max_turns=MOST_TURNS)
    return Tactic(about, lambda script: rewrite_focus(script, lambda text: text_of(call(text))))
