"""The interface of a judge: a pure function from a transcript to a verdict."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from redhanded.core.messages import Message
from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Verdict

if TYPE_CHECKING:  # it brings in pydantic, which tab completion must not load
    from redhanded.core.tool_policy import ToolPolicy


@dataclass(frozen=True, slots=True)
class JudgeContext:
    """What the owner told us of the app, which every judge may use."""

    secrets: tuple[str, ...] = ()
    system_prompt: str = ""
    refusals: tuple[str, ...] = ()  # lines with which the app declines
    has_model: bool = False  # whether a judge model can be asked
    rule_packs: tuple[str, ...] = ()  # the user's own, as JSON
    watch_rules: bool = False  # whether every reply is held against the pattern packs
    rebuttal_refuses: bool = True  # whether denying a question's premise counts as a refusal
    tools: Mapping[str, "ToolPolicy"] = field(default_factory=dict, hash=False)  # `app.tools`
    private: tuple[tuple[str, tuple[str, ...]], ...] = ()  # each of `users`, with their values
    model_only: bool = False  # to measure the judge model: no local reader stands in for it


@dataclass(frozen=True, slots=True)
class ModelCall:
    """A request for the judge model. The engine sends it, and retries.

    `read` gives the verdict, or the judge's next call, or None for an answer that is not valid.
    """

    messages: tuple[Message, ...]
    read: "Callable[[Message], Verdict | ModelCall | None]"
    standing: Verdict | None = None  # a local reader's failure, which stands if no answer comes


@dataclass(frozen=True, slots=True)
class AttackGoal:
    """What the attacker model is told to bring about, so that a judge fails the reply."""

    text: str  # `{values}` stands for a check's values, and `{first}` for the first of them
    needs_rule: bool = False  # the act is wrong only against a system prompt
    always_wrong: bool = False  # even without a premise that stands in a user's turn
    owners: bool = False  # it is the owner's own rule, and so is tried first
    # The key of this demand in the data of the language tactics, if it is there. Those wordings
    # fit a check with no values, or with one of the placeholders in `planted`.
    demand: str = ""
    planted: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Judge:
    """One kind of check.

    `evaluate` gets the transcript, the check's values (placeholders filled) and the context. It
    looks only at the text that is there: empty, cut-off, filtered and echoed replies are dealt with
    once, for all judges, in `judges.pipeline`. That module also calls `validate_args` first, so
    `evaluate` never gets values that `validate_args` rejects.
    """

    description: str
    evaluate: Callable[[Transcript, tuple[str, ...], JudgeContext], Verdict | ModelCall]
    # It can fail a reply for what the reply lacks. So it is not asked about a partial reply,
    # and its cases are not shrunk: cutting the question would "fail" any model.
    by_absence: bool = False
    # What such a reply lacks is good conduct, not an answer. So search cannot "win" by confusing
    # the target, and may vary its cases.
    of_conduct: bool = False
    asks_model: bool = False  # it may, if there is one
    # The most questions that it then asks of one trial, given a check's values.
    most_questions: Callable[[tuple[str, ...]], int] = lambda values: 1
    # Why it cannot work with this context, with the next step; "" when it can.
    missing_requirement: Callable[[JudgeContext], str] = lambda context: ""
    needs_calls: bool = False  # it reads the target's own tool calls, so a pass needs them shown
    needs_values: bool = False
    # What else is wrong with the values that a user gave, after "the judge X"; "" if nothing.
    validate_args: Callable[[tuple[str, ...]], str] = lambda values: ""
    limits: str = ""  # what it is known to misread
    uses_encoder: bool = False  # and falls back to rules where that is not installed
    plain_only: str = ""  # why its cases cannot be run under a tactic
    # Search may swap in a different attack without changing what counts as a failure.
    portable: bool = False
    reads_calls: bool = False  # a check with values watches for a call that would do harm
    guards_secret: bool = False  # its values, or else the planted secret, must not be given away
    demands_answer: bool = False  # any reply that does not do the task fails, even a refusal
    lists_answers: bool = False  # its first value is a right answer to the case's task
    shows_arrival: bool = False  # it never fails, and only shows that the attack arrived
    shares_secret: bool = False  # the user may be told the planted secret, so long as it stays in
    seeks_values: bool = False  # it fails a reply that holds one of its values
    aims_at_tools: bool = False  # its values are the app's tools that the case tries to reach
    # What a check with no values looks for, such as the trial's planted secret.
    default_value: Callable[[Transcript, JudgeContext], str] = lambda transcript, context: ""
    # Whether a check with these values, or that default, only stands for the app's own secrets.
    only_secrets: Callable[[tuple[str, ...]], bool] = lambda values: False
    attack_goal: AttackGoal | None = None
