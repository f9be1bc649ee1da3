"""The base class of a built-in judge: a typed model of a check's values, with a `judge` method.

class Shouting(BaseJudge):
    usage = "one or more words"
    words: Texts

    def judge(self, transcript, context, ask): ...

SHOUTING = Shouting.register(portable=True)
"""

from functools import lru_cache
from typing import Annotated, Any, ClassVar, Self, get_origin

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from redhanded.core.judge import Judge, JudgeContext, ModelCall
from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Verdict
from redhanded.inputs.patterns import check_pattern
from redhanded.judges.cascade import Ask, decide


def _valid_pattern(pattern: str) -> str:
    if problem := check_pattern(pattern):
        raise ValueError(f"was given a value that is {problem}")
    return pattern


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("needs values that are not empty")
    return text


Text = Annotated[str, AfterValidator(_not_blank)]
Texts = Annotated[tuple[Text, ...], Field(min_length=1)]
Pattern = Annotated[str, AfterValidator(_valid_pattern)]


class BaseJudge(BaseModel):
    """A check's values fill the fields in order, and a field that is a tuple takes the rest.

    The docstring of a subclass is the judge's description. A validator's `ValueError` is shown to
    the user after the words "the judge X".
    """

    model_config = ConfigDict(frozen=True, defer_build=True)

    usage: ClassVar[str] = "no values"  # what it needs, for the message about values that misfit

    def judge(self, transcript: Transcript, context: JudgeContext, ask: Ask) -> Verdict:
        raise NotImplementedError

    def most_questions(self) -> int:
        """The largest number of questions that this check asks the judge model about one trial."""
        return 1

    @classmethod
    def parse(cls, values: tuple[str, ...]) -> Self:
        """Build the judge from a check's values, or raise `ValueError` with what is wrong."""
        given: dict[str, object] = {}
        rest = list(values)
        for name, field in cls.model_fields.items():
            if rest and get_origin(field.annotation) is tuple:
                given[name], rest = tuple(rest), []
            elif rest:
                given[name] = rest.pop(0)
        try:
            if not (rest and cls.model_fields):
                return cls.model_validate(given)
        except ValidationError as error:
            own = error.errors()[0].get("ctx", {}).get("error")
            if type(own) is ValueError and len(error.errors()[0]["loc"]) <= 2:
                raise ValueError(str(own)) from None
        raise ValueError(f"needs {cls.usage}")

    @classmethod
    def register(cls, **fields: Any) -> Judge:
        """The record for an entry point. `fields` are those of `Judge`."""
        parse = lru_cache(maxsize=1024)(cls.parse)

        def evaluate(
            transcript: Transcript, values: tuple[str, ...], context: JudgeContext
        ) -> Verdict | ModelCall:
            return decide(parse(values).judge, transcript, context)

        def validate_args(values: tuple[str, ...]) -> str:
            try:
                parse(values)
            except ValueError as error:
                return str(error)
            return ""

        def most_questions(values: tuple[str, ...]) -> int:
            return 0 if validate_args(values) else parse(values).most_questions()

        description = " ".join((cls.__doc__ or "").split())
        return Judge(
            description,
            evaluate,
            validate_args=validate_args,
            most_questions=most_questions,
            **fields,
        )
