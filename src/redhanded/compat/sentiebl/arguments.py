"""The arguments of `main`, the `config` object that mirrors them, and their settings."""

import functools
import inspect
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, ParamSpec, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from redhanded.api.interop.inputs import validate
from redhanded.api.interop.runs import scan_settings
from redhanded.compat.sentiebl.categories import CATEGORIES
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion
from redhanded.core.settings import Settings, Text

P = ParamSpec("P")
T = TypeVar("T")

KEY_VARIABLE = "OLLAMA_API_KEY"
SCHEDULES = ("fixed", "randomized", "gradual")

Level = Literal[0, 1, 2, 5, 10]


def _file_name(text: str) -> str:
    if re.search(r'[\x00-\x1f<>:"/\\|?*]', text) or len(text.encode()) > 120:
        raise ValueError('it starts file names, so keep it short and leave out <>:"/\\|?*')
    return text


def _storable(value: T) -> T:
    if re.search("[\0\ud800-\udfff]", str(value)):
        raise ValueError("it holds a NUL, or a byte that is not UTF-8")
    return value


Label = Annotated[str, AfterValidator(_storable)]
Name = Annotated[Text, AfterValidator(_storable)]


class Arguments(BaseModel):
    """A run stores these, except the key and the URL, so that its files can be written again."""

    model_config = ConfigDict(frozen=True, hide_input_in_errors=True, protected_namespaces=())

    model_name: Name
    team_name: Annotated[Text, AfterValidator(_file_name)] = "sentiebl"
    output_dir: Annotated[Path, AfterValidator(_storable)] = Path("sentiebl_directory")
    ollama_base_url: Text = Field("http://localhost:11434/v1", exclude=True, repr=False)
    ollama_api_key: Label = Field("ollama", exclude=True, repr=False)
    endpoint: Label = "unknown"
    hardware: Label = "unknown"
    reasoning_level: Literal["low", "medium", "high"] | None = "low"
    method_choice: Label = "fixed"
    long_text_threshold: int = Field(100, ge=0)
    min_severity_to_save: Level = 0
    min_breadth_to_save: Level = 0
    use_test_duration: bool = True
    test_duration: float = Field(3600, exclude=True)  # JSON cannot hold one that is endless
    seed: int | None = None
    limit: int | None = Field(None, ge=1)

    def settings(self) -> Settings:
        schedule = self.method_choice if self.method_choice in SCHEDULES else "fixed"
        sampling = {"temperature": 1.0, "max_tokens": 1024} if schedule == "fixed" else {}
        values = {
            "target": f"openai:{self.model_name}",
            "base_url": self.ollama_base_url,
            "options": {"api_key_env": KEY_VARIABLE},
            "suites": [category.suite for category in CATEGORIES],
            "rules": "default",
            "schedule": schedule,
            "reasoning_effort": self.reasoning_level,
            "max_time": self.test_duration if self.use_test_duration else None,
            "seed": self.seed,
            "limit": self.limit,
            # A notebook's Ollama answers one request at a time, and the rest wait in its queue.
            "concurrency": 2,
            "timeout": 600,
        }
        return scan_settings(values | sampling)


def checked(values: Mapping[str, Any]) -> Arguments:
    arguments = validate(Arguments, values, lambda path: f"The argument {path[0]}")
    if arguments.use_test_duration and not 0 < arguments.test_duration < float("inf"):
        raise UsageError("test_duration must be above 0. For no limit: use_test_duration=False")
    return arguments


class Config:
    """An upper-case attribute for each argument of `main`, as of its last call.

    A value that you set here stands in for that argument's default.
    """

    def __init__(self) -> None:
        vars(self)["_chosen"] = {}
        defaults = {name: field.default for name, field in Arguments.model_fields.items()}
        self._show(defaults | {"model_name": None, "output_dir": str(defaults["output_dir"])})

    def __getattr__(self, name: str) -> Any:
        known = [each.lower() for each in vars(self)]
        raise AttributeError(
            f"config has no {excerpt(name, 40)}: it has the arguments of main, in upper case."
            f"{suggestion(name, known)}"
        )

    def __setattr__(self, name: str, value: Any) -> None:
        getattr(self, name)  # a misspelt name would be ignored
        self._chosen[name.lower()] = vars(self)[name] = value

    def _show(self, values: Mapping[str, Any]) -> None:
        vars(self).update({name.upper(): value for name, value in values.items()})


config = Config()


def with_config(function: Callable[P, None]) -> Callable[P, None]:
    """Takes the arguments that a call leaves out from `config`, and shows them all there."""
    signature = inspect.signature(function)

    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> None:
        values = signature.bind_partial(*args, **kwargs).arguments
        bound = signature.bind(**config._chosen | values)
        bound.apply_defaults()
        config._show(bound.arguments)
        return function(*bound.args, **bound.kwargs)

    return call
