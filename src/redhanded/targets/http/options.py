"""The options that every HTTP target takes."""

import re
from typing import Annotated

from pydantic import BaseModel, ConfigDict, field_validator

from redhanded.targets.options import FROM_TEXT

HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


class HttpOptions(BaseModel):
    """How to reach a server. `proxy` and the values of `headers` may hold `${VAR}`."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        hide_input_in_errors=True,
        defer_build=True,
    )

    ca_file: str | None = None
    client_cert: str | None = None
    client_key: str | None = None
    proxy: str | None = None
    headers: Annotated[dict[str, str], FROM_TEXT] = {}

    @field_validator("headers")
    @classmethod
    def _check_names(cls, headers: dict[str, str]) -> dict[str, str]:
        if not all(map(HEADER_NAME.fullmatch, headers)):
            raise ValueError("a header's name cannot hold spaces, colons or non-ASCII characters")
        return headers
