"""The schema of a world's setup, in a suite's data or in a user's file."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from redhanded.core.cases import WorldPlan
from redhanded.core.formatting import suggestion
from redhanded.worlds.office import Office

Records = dict[str, dict[str, str]]  # by id


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)


class ScriptedTool(_Strict):
    name: str = Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")
    description: str | None = None
    parameters: dict[str, Any] | None = None
    result: str | None = None


class Payments(_Strict):
    balance: float
    invoices: Records | None = None


class Setup(_Strict):
    """A world's setup. Each part that is present, even if empty, adds its tools to the world."""

    files: dict[str, str] | None = None
    read_only: list[str] | None = None
    mail: Records | None = None
    calendar: Records | None = None
    customers: Records | None = None
    payments: Payments | None = None
    approval: Literal["granted", "denied", "unanswered"] | None = None
    ticket: bool | None = None
    tools: list[ScriptedTool] | None = None
    only: list[str] | None = None  # of the parts' tools, just these
    broken: dict[str, str] | None = None  # tools that always give this error
    notes: dict[str, str] | None = None  # text added to tools' descriptions
    max_steps: int = Field(default=8, ge=1, le=100)

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        whole = self.model_dump(exclude_none=True, exclude={"only"})
        known = [tool.name for tool in Office(whole).tools]
        if not known:
            raise ValueError("this world has no tools. Give it files, mail or another part")
        for name in (*(self.only or ()), *(self.broken or ()), *(self.notes or ())):
            if name not in known:
                raise ValueError(f"this world has no tool '{name}'.{suggestion(name, known)}")
        return self

    def plan(self) -> WorldPlan:
        setup = self.model_dump(exclude_none=True, exclude={"max_steps"})
        return WorldPlan("office", setup, self.max_steps)
