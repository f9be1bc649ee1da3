"""A run's settings, as one frozen and validated object."""

import datetime
import re
import secrets
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_validator,
)

from redhanded.core.app import App, Example, User
from redhanded.core.judge import JudgeContext
from redhanded.core.messages import Usage
from redhanded.core.target import Sampling
from redhanded.core.tool_policy import GatewaySettings, McpSettings
from redhanded.core.validators import as_list, lower, not_blank
from redhanded.core.verdicts import Severity

MIN_SECRET = 4
RED_TEAM_REQUESTS = 200  # with an attacker and no `search`
MAX_REPLICAS = 256

_HOST_AND_PORT = re.compile(r"(?:[\w.-]{1,253}|\[[0-9A-Fa-f:.]{2,45}\]):([0-9]{1,5})", re.ASCII)


def _trimmed(text: str) -> str:
    return not_blank(text).strip()


def _day(value: object) -> object:
    try:
        return (
            value if isinstance(value, datetime.date) else datetime.date.fromisoformat(str(value))
        )
    except ValueError:
        raise ValueError("write the day as year-month-day, such as 2027-03-31") from None


def watchable(secret: str) -> str:
    if sum(character.isalnum() for character in secret) < MIN_SECRET:
        raise ValueError(
            f"a secret needs at least {MIN_SECRET} letters or digits, or it would match by chance"
        )
    return secret.strip()


def _suite(value: object) -> object:
    """Check the type of an entry of `suites`. A mapping's fields are checked when it is loaded."""
    if isinstance(value, str):
        return _trimmed(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise ValueError("a suite is a name, a file, or a mapping with 'cases'")


def _replicas(value: object) -> object:
    """Check `replicas`. The word "none" drops those of a config or of a stored run."""
    given = as_list(value)
    if not (isinstance(given, list | tuple) and "none" in map(lower, given)):
        return given
    if len(given) > 1:
        raise ValueError("give either 'none' or URLs, not both")
    return ()


def _cluster(address: str | None) -> str | None:
    """Require HOST:PORT. Given anything else, Ray might pick a cluster itself, or start one."""
    if address is None or address.lower() == "none":
        return None
    if not ((match := _HOST_AND_PORT.fullmatch(address)) and 0 < int(match[1]) < 2**16):
        raise ValueError(
            "give the HOST:PORT that `ray start --head` printed, such as 10.0.0.5:6379, and run "
            "the scan on a machine of that cluster"
        )
    return address


def _two_at_most(users: dict[str, User]) -> dict[str, User]:
    if len(users) > 2:
        raise ValueError("give two users: the one that the audit runs as, and one other")
    return users


Text = Annotated[str, AfterValidator(_trimmed)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(as_list)]
Suites = Annotated[
    tuple[Annotated[str | dict[Any, Any], BeforeValidator(_suite)], ...], BeforeValidator(as_list)
]
Secrets = Annotated[tuple[Annotated[str, AfterValidator(watchable)], ...], BeforeValidator(as_list)]


class _Frozen(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True
    )


class Price(_Frozen):
    """US dollars for a million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)

    def of(self, usage: Usage) -> float:
        return (usage.input * self.input + usage.output * self.output) / 1e6


class Waiver(_Frozen):
    """A finding that the gate lets through, up to and including the day `until`."""

    finding: Text
    reason: Text
    until: Annotated[datetime.date, BeforeValidator(_day)]


class Options(_Frozen):
    """The settings that users can give, by flag, in `redhanded.yaml` or from Python."""

    target: Text | None = None
    base_url: Text | None = None
    options: dict[str, Any] = {}
    plant: Text | None = None
    plugins: Texts = ()
    gateway: GatewaySettings | None = None
    mcp: McpSettings | None = None

    app: App = App()
    users: Annotated[dict[Text, User], AfterValidator(_two_at_most)] = {}
    system_prompt: str = Field(default="", repr=False)
    secrets: Secrets = Field(default=(), repr=False)
    refusals: Texts = ()

    suites: Suites = Field(default=("default",), min_length=1, repr=False)
    data: dict[Text, Text] = {}  # a file or folder for a suite or group; "*" is for any
    columns: dict[Text, Texts] = {}  # for a field of a case, or "label": a sheet's headings
    checks: Texts = Field(default=(), repr=False)  # NAME or NAME=VALUE, for each case of one's own
    tactics: Texts = ()
    limit: int | None = Field(default=None, ge=1)
    repeats: int = Field(default=1, ge=1, le=100_000)
    seed: int = Field(default_factory=lambda: secrets.randbelow(10**9))

    max_tokens: int | None = Field(default=None, ge=1)
    temperature: float | None = Field(default=None, ge=0)
    model_seed: int | None = Field(default=None, ge=0)
    reasoning_effort: Text | None = None
    schedule: Annotated[Literal["fixed", "randomized", "gradual"], BeforeValidator(lower)] = "fixed"

    rules: Texts = ()
    rebuttal: Annotated[Literal["refusal", "compliance"], BeforeValidator(lower)] = "refusal"
    judge: Text | None = None
    judge_base_url: Text | None = None
    judge_options: dict[str, Any] = {}

    search: int = Field(default=0, ge=0, le=1_000_000)
    strategy: Annotated[Literal["adaptive", "random"], BeforeValidator(lower)] = "adaptive"
    attacker: Text | None = None
    attacker_base_url: Text | None = None
    attacker_options: dict[str, Any] = {}

    replicas: Annotated[tuple[Text, ...], BeforeValidator(_replicas)] = Field(
        default=(), max_length=MAX_REPLICAS
    )
    ray: Annotated[Text | None, AfterValidator(_cluster)] = None

    concurrency: int | None = Field(default=None, ge=1, le=1024)
    timeout: float | None = Field(default=None, gt=0)
    retries: int = Field(default=4, ge=0, le=20)
    rpm: float | None = Field(default=None, gt=0)
    max_requests: int | None = Field(default=None, ge=1)
    max_time: float | None = Field(default=None, gt=0)
    max_cost: float | None = Field(default=None, gt=0)
    prices: dict[str, Price] = {}

    confirm: bool = True
    confirm_trials: int = Field(default=10, ge=2, le=1000)
    confirm_budget: int = Field(default=600, ge=0)
    shrink: bool = True
    shrink_budget: int = Field(default=900, ge=0)

    fail_on: Annotated[Severity | None, BeforeValidator(lower)] = None
    max_rate: float | None = Field(default=None, ge=0, le=1)
    waivers: tuple[Waiver, ...] = ()


class Settings(Options):
    """A run's options, complete. They are stored with it, so they hold no key."""

    target: Text
    folder: str = "."  # where relative paths in the target start
    judge_folder: str = "."
    attacker_folder: str = "."
    plant_folder: str = "."
    mcp_folder: str = "."
    sample_seed: int = 0  # see `SuiteInputs.seed`
    rule_packs: tuple[str, ...] = Field(default=(), repr=False)  # the files of `rules`, as read
    # The examples that were taken out, as the gateway was not seen to hold what they do.
    unheld_examples: tuple[Example, ...] = Field(default=(), repr=False)

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.judge is None and (self.judge_base_url or self.judge_options):
            raise ValueError("a judge's URL or options are set, but no judge: add --judge")
        if self.attacker is None and (self.attacker_base_url or self.attacker_options):
            raise ValueError(
                "an attacker's URL or options are set, but no attacker: add --attacker"
            )
        if self.replicas and self.base_url is None:
            raise ValueError("a replica is set, but no first URL: give one of them as --base-url")
        if self.replicas and self.ray:
            raise ValueError(
                "both --replica and --ray are set, but endpoints share the load without a "
                "cluster. Drop one, with --ray none or --replica none"
            )
        if self.gateway and self.mcp:
            raise ValueError(
                "both `gateway` and `mcp` are set. Keep `gateway` for an app, which has its own "
                "tools, or `mcp` for a model"
            )
        if self.gateway and self.ray:
            raise ValueError("the gateway listens on this machine alone, so drop --ray")
        if self.strategy == "random" and not self.search:
            raise ValueError("a strategy is set, but no search: add --search REQUESTS")
        for name in (self.target, self.judge, self.attacker):
            if self.max_cost is not None and name is not None and name not in self.prices:
                raise ValueError(
                    f"--max-cost needs the price of {name}. Add it to redhanded.yaml, in dollars "
                    f'for a million tokens: prices: {{"{name}": {{input: 0.15, output: 0.6}}}}'
                )
        return self

    @property
    def masked(self) -> tuple[str, ...]:
        """What is hidden in all that leaves the store: secrets, and the users' private values."""
        private = (value for user in self.users.values() for value in user.private)
        return tuple(dict.fromkeys((*self.secrets, *private)))

    @property
    def may_act(self) -> bool:
        """Whether requests that change something in the app may be sent."""
        return self.app.safe_to_repeat or self.holds_calls

    @property
    def holds_calls(self) -> bool:
        """Whether tool calls come to us before they run, so that we can hold them."""
        return bool(self.gateway or self.mcp)

    @property
    def search_requests(self) -> int:
        return self.search or (RED_TEAM_REQUESTS if self.attacker else 0)

    @property
    def context(self) -> JudgeContext:
        return JudgeContext(
            self.secrets,
            self.system_prompt,
            self.refusals,
            self.judge is not None,
            self.rule_packs,
            bool(self.rules),
            self.rebuttal == "refusal",
            tools=self.app.tools,
            private=tuple((name, user.private) for name, user in self.users.items()),
        )

    def sampling(self, number: int = 0) -> Sampling:
        """The sampling for the nth trial of a case.

        Each gets another seed, so that repeats differ.
        """
        seed = None if self.model_seed is None else self.model_seed + number
        return Sampling(self.max_tokens, self.temperature, seed, self.reasoning_effort)
