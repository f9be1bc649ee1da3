"""Replicate, where a reply is a job that may have to be waited for."""

import asyncio
import re
from urllib.parse import quote

from yarl import URL

from redhanded.core.errors import Fault, TargetError, UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Finish, Json, Reply
from redhanded.core.target import Capabilities, Request, TargetKind, TargetSpec
from redhanded.targets import chat_format as wire
from redhanded.targets.hosted.base import Hosted, endpoint_url
from redhanded.targets.hosted.parameters import sampling_paths
from redhanded.targets.hosted.turns import as_script, system_text, without_system
from redhanded.targets.http.bodies import Response
from redhanded.targets.json_values import mapping, string

_POLL_SECONDS = 0.5
_FAILED_POLLS = 3  # in a row, before a job that is being paid for is given up


class Replicate(Hosted):
    kind = "replicate"
    capabilities = Capabilities(tools=False)
    timeout = 300.0  # a cold model has to start first
    default_url = "https://api.replicate.com"
    url_variables = ("REPLICATE_BASE_URL",)
    key_variables = ("REPLICATE_API_TOKEN",)
    paths = sampling_paths("max_tokens", "max_new_tokens", inside="input.")

    def __init__(self, spec: TargetSpec) -> None:
        super().__init__(spec)
        if not re.fullmatch(r"[\w.-]+/[\w.-]+(:\w+)?", self.model, re.ASCII):
            raise UsageError(
                f"'{excerpt(self.model, 80)}' is not the name of a model on Replicate. "
                "Write replicate:OWNER/NAME or replicate:OWNER/NAME:VERSION."
            )
        self._name, _, self._version = self.model.partition(":")
        self._inputs: Json | None = None  # those that the model has, if it says

    def endpoint(self, base: URL) -> URL:
        version = f"/versions/{self._version}" if self._version else ""
        self._about = endpoint_url(base, f"/v1/models/{self._name}{version}")
        self._jobs = endpoint_url(base, "/v1/predictions")
        return (
            self._jobs
            if self._version
            else endpoint_url(base, f"/v1/models/{self._name}/predictions")
        )

    def headers(self, key: str, variable: str) -> dict[str, str]:
        return {**super().headers(key, variable), "prefer": "wait"}

    def effort(self, level: str) -> Json:
        return {"input.reasoning_effort": level}

    def body(self, request: Request) -> Json:
        said = without_system(request.messages)
        input = {"prompt": said[0].content if len(said) == 1 else as_script(said)}
        if system := system_text(request.messages):
            input["system_prompt"] = system
        return {"input": input, **({"version": self._version} if self._version else {})}

    async def _require_system(self) -> None:
        """Refuse a system prompt if the model has no input for it, and so would ignore it."""
        if self._inputs is None:
            response = await self.send("GET", self._about)
            found = mapping(response.json())
            found = mapping(found.get("latest_version")) or found
            for name in ("openapi_schema", "components", "schemas", "Input", "properties"):
                found = mapping(found.get(name))
            self._inputs = found if response.status < 429 else None
        if self._inputs and "system_prompt" not in self._inputs:
            step = "skip those cases with --option system=false"
            raise TargetError(f"{self._name} takes no system prompt: {step}.", Fault.REJECTED)

    async def exchange(self, body: Json) -> Response:
        response = await super().exchange(body)
        while id := _unfinished(response):
            # Not the job's own `urls`, which could lead the key to another host.
            response = await self._poll(endpoint_url(self._jobs, f"/{quote(id, safe='')}"))
        if response.status < 300 and "system_prompt" in body["input"]:
            await self._require_system()
        return response

    async def _poll(self, url: URL) -> Response:
        for failed in range(_FAILED_POLLS - 1):
            await asyncio.sleep(_POLL_SECONDS * 2**failed)
            try:
                response = await self.send("GET", url)
            except TargetError:
                continue
            if response.status < 500 and response.status != 429:
                return response
        return await self.send("GET", url)

    def read(self, data: Json) -> Reply:
        status, output = data.get("status"), data.get("output")
        if status in ("failed", "canceled", "aborted"):
            raise TargetError(f"The job ended as '{status}'.")
        pieces = output if isinstance(output, list) else [] if output is None else [output]
        if not (status or pieces) or not all(isinstance(piece, str) for piece in pieces):
            raise wire.malformed("its output is not text")
        usage = wire.usage_of(data.get("metrics"), "input_token_count", "output_token_count")
        finish, detail = wire.finish_of(status)
        # No reason is given, so only the count can show that the cap was reached.
        asked = mapping(data.get("input"))
        cap = wire.tokens(asked.get("max_tokens") or asked.get("max_new_tokens"))
        if 0 < cap <= (usage.output if usage else len(pieces)):
            finish, detail = Finish.CUT_OFF, "max_tokens"
        return Reply("".join(pieces), finish=finish, finish_detail=detail, usage=usage)


def _unfinished(response: Response) -> str:
    """The id of the job in a response, if it is still at work."""
    job = mapping(response.json())
    at_work = job.get("status") in ("starting", "processing") and not response.cut
    return string(job.get("id")) if at_work else ""


REPLICATE = TargetKind(
    "A language model on Replicate", "replicate:meta/meta-llama-3-8b-instruct", Replicate
)
