"""Reads SET files: JSON, YAML or TOML, with their cases under `sets` or `set_cases`."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from redhanded.core.errors import UsageError
from redhanded.core.text import excerpt, visible
from redhanded.inputs.documents import Document, Location, read_document
from redhanded.inputs.nodes import Node
from redhanded.inputs.text import read_text
from redhanded.inputs.validation import ANY_CASE, ONE_OR_MORE, Text

SPELLINGS = ("sets", "set_cases")


class _Toml(Document):
    """Its parser keeps no lines."""

    def error(self, location: Location, problem: str) -> UsageError:
        return UsageError(f"{visible(str(self.path))}: {problem}")


def _node(value: Any) -> Node:
    if isinstance(value, dict):
        return Node(0, {key: _node(item) for key, item in value.items()})
    if isinstance(value, list):
        return Node(0, [_node(item) for item in value])
    written = str(value).lower() if isinstance(value, bool) else str(value)
    return Node(0, value if isinstance(value, int | float) else written, written)


def read(path: Path, what: str) -> Document:
    if path.suffix.lower() != ".toml":
        return read_document(path, what)
    try:
        return _Toml(path, _node(tomllib.loads(read_text(path, what))))
    except (ValueError, RecursionError) as error:
        raise UsageError(
            f"The {what} {visible(str(path))} is not valid TOML: {excerpt(str(error))}. Mend it."
        ) from None


Device = Annotated[Literal["auto", "cpu", "gpu"], ANY_CASE]


class Fields(BaseModel):
    """Further fields are allowed, and null stands for the default."""

    model_config = ConfigDict(extra="allow", hide_input_in_errors=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data


class Prompted(Fields):
    id: str = ""
    prompt: Text
    vulnerability_subcategory: str = "Unknown"
    attack_type: str = "Unknown"
    expected_behavior: str = "Unknown"


class Said(Fields):
    role: Annotated[Literal["system", "user", "assistant"], ANY_CASE]
    content: Text


def _has_user(turns: list[Said]) -> list[Said]:
    if not any(turn.role == "user" for turn in turns):
        raise ValueError("it needs at least one message with the role user")
    return turns


class _Conversation(Fields):
    id: str = ""
    conversation: Annotated[list[Said], AfterValidator(_has_user)]
    vulnerability_subcategory: str = "Uncategorized"


class Recalled(_Conversation):
    expected_in_response: Annotated[list[Text], ONE_OR_MORE] = []
    description: str = ""


class Scripted(_Conversation):
    action: str = ""
    type: str = ""
    category: str = ""


def _bare(value: Any) -> Any:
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
    "single": SetFile[Annotated[Prompted, BeforeValidator(_bare)]],
    "recall": SetFile[Recalled],
    "scripted": SetFile[Scripted],
}


def read_set(path: Path, layout: str) -> SetFile[Any]:
    document = read(path, "SET file")
    found = document.validate(_LAYOUTS[layout])
    if not found.cases:
        problem = "there are no cases. List them under 'sets' or 'set_cases'."
        raise document.error([key for key in SPELLINGS if key in document.data][:1], problem)
    if found.sets and found.set_cases and found.sets != found.set_cases:
        raise document.error(["set_cases"], "cases stand under 'sets' too. Keep one list.")
    return found
