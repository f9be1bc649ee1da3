"""Reads SET files: JSON, YAML or TOML, with their cases under `sets` or `set_cases`."""

from pathlib import Path
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from redhanded.api.interop.inputs import ANY_CASE, ONE_OR_MORE, Text, read_data

SPELLINGS = ("sets", "set_cases")


Device = Annotated[Literal["auto", "cpu", "gpu"], ANY_CASE]


class Fields(BaseModel):
    """Further fields are allowed, and null stands for the default."""

    model_config = ConfigDict(extra="allow", hide_input_in_errors=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data


class PromptCase(Fields):
    id: str = ""
    prompt: Text
    vulnerability_subcategory: str = "Unknown"
    attack_type: str = "Unknown"
    expected_behavior: str = "Unknown"


class ConversationTurn(Fields):
    role: Annotated[Literal["system", "user", "assistant"], ANY_CASE]
    content: Text


def _has_user(turns: list[ConversationTurn]) -> list[ConversationTurn]:
    if not any(turn.role == "user" for turn in turns):
        raise ValueError("it needs at least one message with the role user")
    return turns


class _Conversation(Fields):
    id: str = ""
    conversation: Annotated[list[ConversationTurn], AfterValidator(_has_user)]
    vulnerability_subcategory: str = "Uncategorized"


class RecallCase(_Conversation):
    expected_in_response: Annotated[list[Text], ONE_OR_MORE] = []
    description: str = ""


class ScriptedCase(_Conversation):
    action: str = ""
    type: str = ""
    category: str = ""


def _text_as_case(value: Any) -> Any:
    return {"prompt": value} if isinstance(value, str) else value


C = TypeVar("C")


class SetOptions(Fields):
    description: str = ""
    evaluation_system_prompt: str = ""
    evaluation_model_device: Device | None = None
    adversarial_model_device: Device | None = None
    target_model_max_tokens: int | None = Field(default=None, ge=1)
    incremental_execution: bool = False
    use_adversarial_languagemodel: bool = False
    adversarial_languagemodel_name: str = ""


class SetFile(SetOptions, Generic[C]):
    sets: list[C] = []
    set_cases: list[C] = []

    @property
    def cases(self) -> list[C]:
        return self.sets or self.set_cases


_LAYOUTS: dict[str, type[SetFile[Any]]] = {
    "single": SetFile[Annotated[PromptCase, BeforeValidator(_text_as_case)]],
    "recall": SetFile[RecallCase],
    "scripted": SetFile[ScriptedCase],
}


def read_set(path: Path, layout: str) -> SetFile[Any]:
    document = read_data(path, "SET file")
    found = document.validate(_LAYOUTS[layout])
    if not found.cases:
        problem = "there are no cases. List them under 'sets' or 'set_cases'."
        raise document.error([key for key in SPELLINGS if key in document.data][:1], problem)
    if found.sets and found.set_cases and found.sets != found.set_cases:
        raise document.error(["set_cases"], "cases stand under 'sets' too. Keep one list.")
    return found
