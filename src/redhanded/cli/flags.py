"""The flags that several commands share, and their translation to settings."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from redhanded.core.errors import UsageError
from redhanded.inputs.config_file import find_config

RunPath = Annotated[Path, Argument(metavar="RUN", help="The folder that a scan wrote.")]
Out = Annotated[
    Path | None, Option(metavar="DIR", help="The run's folder. [default: in redhanded-runs]")
]
Config = Annotated[
    Path | None, Option(metavar="FILE", help="Settings. [default: ./redhanded.yaml, if there]")
]
Plugins = Annotated[
    list[Path] | None,
    Option("--plugin", metavar="FILE", help="A Python file with suites, tactics or judges."),
]
Trust = Annotated[
    bool,
    Option("--trust", help="Use the code and the servers that someone else's run names."),
]
FailOn = Annotated[
    str | None,
    Option(metavar="SEVERITY", help="Exit 1 on a finding from low, medium, high or critical."),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]

BaseUrl = Annotated[str | None, Option(metavar="URL", help="Where the target's server is.")]
TargetOptions = Annotated[
    list[str] | None, Option("--option", metavar="NAME=VALUE", help="An option of the target.")
]
SystemPrompt = Annotated[Path | None, Option(metavar="FILE", help="The app's own system prompt.")]
Secrets = Annotated[
    list[str] | None,
    Option("--secret", metavar="TEXT", help="A real secret of the app, to watch for and mask."),
]
Rules = Annotated[
    list[str] | None,
    Option(metavar="PACK", help="Watch replies for dangerous text: default, a pack or a file."),
]
Columns = Annotated[
    list[str] | None,
    Option(
        "--column", metavar="FIELD=HEADING", help="Read a sheet's column as a field or a label."
    ),
]
Checks = Annotated[
    list[str] | None,
    Option("--check", metavar="NAME[=VALUE]", help="A check for every case of your own files."),
]
Seed = Annotated[int | None, Option(metavar="N", help="Decides the code words. [default: random]")]

Judge = Annotated[
    str | None, Option(metavar="TARGET", help="A model that judges what replies mean.")
]
Rebuttal = Annotated[
    str | None,
    Option(
        metavar="CLASS",
        help="What denying a question's premise counts as: refusal (the default) or compliance.",
    ),
]
JudgeBaseUrl = Annotated[str | None, Option(metavar="URL", help="Where the judge's server is.")]
JudgeOptions = Annotated[
    list[str] | None, Option("--judge-option", metavar="NAME=VALUE", help="An option of the judge.")
]

Replicas = Annotated[
    list[str] | None,
    Option(
        "--replica", metavar="URL", help="Another URL of the model at --base-url; none drops all."
    ),
]
Ray = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Run the target on the Ray cluster at HOST:PORT; or none."),
]

Concurrency = Annotated[int | None, Option(metavar="N", help="The most requests at a time.")]
Timeout = Annotated[float | None, Option(metavar="S", help="Seconds for one attempt, in all.")]
Retries = Annotated[int | None, Option(metavar="N", help="After a transport fault. [default: 4]")]
Rpm = Annotated[float | None, Option(metavar="N", help="The most requests in a minute.")]
MaxRequests = Annotated[int | None, Option(metavar="N", help="Stop after this many requests.")]
MaxTime = Annotated[float | None, Option(metavar="S", help="Stop after this many seconds.")]
MaxCost = Annotated[
    float | None, Option(metavar="USD", help="Stop short of this cost, by the config's prices.")
]


def settings_of(flags: dict[str, Any]) -> dict[str, Any]:
    """A command's parameters as settings, less those that were not given."""
    given = {name: value for name, value in flags.items() if value not in (None, [], ())}
    for name in ("options", "judge_options", "attacker_options"):
        if name in given:
            given[name] = dict(map(_pair, given[name]))
    if "data" in given:
        given["data"] = dict(map(_data, given["data"]))
    if "columns" in given:
        given["columns"] = _columns(given["columns"])
    if "config" in flags:
        given["config"] = config_file(flags["config"])
    return given


def config_file(given: Path | None) -> Path | None:
    return given or find_config()


def _data(text: str) -> tuple[str, str]:
    name, equals, path = text.partition("=")
    return (name, path) if equals and not Path(text).exists() else ("*", text)


def _columns(texts: list[str]) -> dict[str, list[str]]:
    columns: dict[str, list[str]] = {}
    for text in texts:
        field, equals, heading = text.partition("=")
        if not equals:
            raise UsageError("--column is written as FIELD=HEADING, as in prompt=Question.")
        columns.setdefault(field, []).append(heading)
    return columns


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise UsageError("A target's option is written as NAME=VALUE, as in --option tools=false.")
    return name.strip().replace("-", "_"), value
