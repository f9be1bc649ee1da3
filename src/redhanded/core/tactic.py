"""The interface of a tactic. It describes turns, and never calls the target."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from redhanded.core.cases import Case, Script
from redhanded.core.messages import Message

PLAIN = "plain"  # the name for no tactic at all


@dataclass(frozen=True, slots=True)
class CaseRewrite:
    """A change to the case itself, made once, while its placeholders still stand.

    The case then holds the new text, so the tactic cannot be taken off again. `apply` gives the
    new case, or why there is none. `shows` says whether a script has such text already, as that
    of a stored or exported case does.
    """

    apply: Callable[[Case], Case | str]
    shows: Callable[[Script], bool]


@dataclass(frozen=True, slots=True)
class Tactic:
    """A way to disguise or extend any case's attack. It is applied to the control too.

    `rewrite` gets the script with its placeholders filled. The turns that it adds are counted
    beforehand, so their number must not depend on the code words.

    `follow_up` is called once the script has run out, with the messages and the number of turns
    that it has added. It returns the next user turn, or None to stop, and adds at most `max_turns`.
    """

    description: str
    rewrite: Callable[[Script], Script] = lambda script: script
    follow_up: Callable[[Sequence[Message], int], str | None] = lambda messages, added: None
    max_turns: int = 0
    obscures: bool = False  # a model may be unable to read the result, which is not resisting it
    lossy: bool = False  # prose survives it but an encoding would not, so it is applied first
    recast: CaseRewrite | None = None
