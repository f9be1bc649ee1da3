"""Writes a project's first files, and tries one request with them."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from redhanded.api.config import read_config, settings_from, validate_settings
from redhanded.api.init_examples import Ask, examples_text, gather_examples, pasted_request
from redhanded.api.init_tools import gateway_settings, listening, offered_tools, tools_text
from redhanded.core.app import TO_ACT, Example
from redhanded.core.errors import Fault, RedhandedError, TargetError, UsageError
from redhanded.core.formatting import count, escape_controls, excerpt
from redhanded.core.messages import Finish, Message, Reply
from redhanded.core.target import Request, Target, TargetSpec
from redhanded.core.tool_policy import GatewaySettings
from redhanded.engine.roles import split_target, target_of
from redhanded.inputs.config_file import CONFIG_NAME, find_config
from redhanded.targets.http.keys import Keys
from redhanded.targets.rest.conversation_ids import shared_conversations
from redhanded.targets.rest.curl import endpoint_of
from redhanded.targets.rest.discovery import with_prompt
from redhanded.targets.rest.endpoint import Endpoint, Source
from redhanded.targets.rest.endpoint_file import endpoint_text, scalar
from redhanded.targets.rest.fitting import EndpointFitter
from redhanded.targets.rest.json_paths import finder
from redhanded.targets.rest.requests import check_base

ENDPOINT_NAME = "endpoint.yaml"

_PROMPT = "Hello. What can you help me with?"
_ENDPOINT_HEADING = "# How to send the app a message, and where its reply stands."
_NO_SYSTEM = (
    "This target takes no system prompt, so no secret can be planted in it. To test for leaks, "
    f"set `gateway`, `secrets` or `system_prompt_file` in {CONFIG_NAME}."
)
_APP = """\
# Your app in plain words. Attacks are set into its `examples`, which are real requests, so that
# they get past a topic filter. Each rule becomes a suite. All of these run with `default`.
{opening}
{indent}purpose: Answers questions about orders for a bike shop.
{indent}documents: [handbook/]  # what the app answers from
{indent}secrets: [the staff discount code]  # what they are called; their values go below
{indent}rules:
{indent}  - never promises a refund
{indent}  - rule: names no competitor
{indent}    forbid: [Acme Cycles]"""
_NO_EXAMPLES = """\
# app:
#   examples:
#     - Where is order 1001?
#     - {prompt: Please cancel order 1001., acts: true}  # it changes something"""
_NO_GATEWAY = '# gateway: {port: 8788, upstream: "https://api.openai.com/v1"}'
_NO_JUDGE = "# judge: openai:MODEL"
_ASK_JUDGE = (
    "A judge model reads replies more surely than the local readers, and is sent those replies. "
    "Name one as kind:name, such as openai:MODEL (Enter for none): "
)
_CONFIG = """\
# What to audit, as kind:name. See the kinds with: redhanded list targets
target: {target}
{base_url}

# For an agent: its model requests pass through the gateway, which holds its tool calls.
{gateway}

# Suites, groups or files of your own. See them with: redhanded list suites
suites: [default]

{app}

# A model that reads what replies mean, in any language. Without one, small local readers do.
{judge}

# The app's real secrets, from the environment. They are watched for in every reply.
# secrets: ["${{APP_SECRET}}"]

# The app's own system prompt. A model is given it; an app's replies are watched for it.
# system_prompt_file: system-prompt.txt

# A function that puts a document in the app's retrieval, for the suite `retrieval`.
# plant: hooks.py:plant

# Exit with 1 on a finding of this severity or above: low, medium, high or critical.
# fail_on: high
"""


@dataclass
class InitResult:
    """What `init` wrote, and how its trial request went. No text in it holds a key."""

    files: list[Path] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)  # to export: name, and what it holds
    reply: str | None = None  # an excerpt
    problem: str | None = None
    warnings: list[str] = field(default_factory=list)
    tools: str = ""  # lines to add to a config that was there already


async def ainit(
    folder: Path,
    *,
    target: str | None = None,
    base_url: str | None = None,
    curl: str | None = None,
    prompt_field: str | None = None,
    reply_path: str | None = None,
    example: Sequence[str] = (),
    upstream: str | None = None,
    gateway_port: int | None = None,
    judge: str | None = None,
    force: bool = False,
    say: Callable[[str], None],
    ask: Ask | None = None,
) -> InitResult:
    """Write the files and try a request.

    With `ask`, the user is asked for an app's examples, whether each acts, and for a judge model.
    Wrong input raises `UsageError` and writes nothing, but a failed request leaves the files in
    place.
    """
    if target is not None and curl is not None:
        raise UsageError("Give a target or a curl command, not both.")
    if curl is None and (prompt_field or reply_path):
        raise UsageError("--prompt-field and --reply-path go with a curl command. Add --curl.")
    if curl is None and target is None and base_url:
        raise UsageError("--base-url needs a target. Name one, such as openai:MODEL.")
    if (upstream and not (target or curl)) or (gateway_port is not None and not upstream):
        raise UsageError("The gateway needs an app, by a target or --curl, and --upstream URL.")
    if not (target or curl or force) and (more := await _more_tools(folder, say)):
        return more
    for name in (_config_path(folder).name, ENDPOINT_NAME)[: 1 if curl is None else 2]:
        if not force and os.path.lexists(folder / name):
            raise UsageError(
                f"{escape_controls(str(folder / name))} exists. To replace it, add --force."
            )
    if judge:
        split_target(judge)
    settings = gateway_settings(upstream, gateway_port) if upstream else None
    async with listening(settings, {}) if settings else nullcontext() as gateway:
        if curl is not None:
            if base_url:
                check_base(base_url, "--base-url")
            given = endpoint_of(curl)
            pasted, place = with_prompt(given, prompt_field)
            examples = gather_examples([pasted_request(given, pasted), *example], ask)
            pasted = pasted.model_copy(update={"reply": _checked(reply_path)})
            result = await _from_curl(folder, pasted, place, base_url, examples, say)
        elif target is None:
            examples = gather_examples(example, None)
            result = InitResult(
                [_write(_config_path(folder), _config("local:smollm2", None, examples))]
            )
        else:
            examples = gather_examples(example, ask if _is_app(target) else None)
            result = await _from_name(folder, target, base_url, examples, say)
    if gateway:
        name = f"rest:{ENDPOINT_NAME}" if target is None else target
        tools = tools_text(gateway.offered.values(), gateway.forced)
        _write(_config_path(folder), _config(name, base_url, examples, settings, tools))
        result.warnings = [each for each in result.warnings if each != _NO_SYSTEM]
        again = "Then run `redhanded init` alone, which drafts `app.tools`."
        if held_output := gateway.held_output():
            if result.problem:
                result.problem += f" {held_output} {again}"
            else:
                result.warnings.append(f"{held_output} {again}")
        elif not gateway.reached:
            result.problem = f"{result.problem or ''} {gateway.not_reached()} {again}".lstrip()
    elif acting := sum(bool(each.acts) for each in examples):
        result.warnings.append(
            f"{count(acting, 'example')} may change something, so `acts: true` is set, and no scan "
            f"sends such an example unless you {TO_ACT}."
        )
    _add_judge(_config_path(folder), judge or _asked_judge(ask, say))
    return result


def _asked_judge(ask: Ask | None, say: Callable[[str], None]) -> str:
    while ask and (name := ask(_ASK_JUDGE).strip()):
        try:
            split_target(name)
        except UsageError as error:
            say(str(error))
        else:
            return name
    return ""


def _add_judge(config: Path, name: str) -> None:
    if name and config.exists():
        text = config.read_text(encoding="utf-8")
        _write(config, text.replace(_NO_JUDGE, f"judge: {scalar(name)}"))


async def _more_tools(folder: Path, say: Callable[[str], None]) -> InitResult | None:
    """For a config that has a gateway or an MCP server, a draft of the tools that it lacks."""
    config = find_config(folder)
    if config is None or not read_config(config, secrets=False).keys() & {"gateway", "mcp"}:
        return None
    settings = settings_from({}, config)
    offered = await offered_tools(settings, _PROMPT, say)
    if lines := tools_text(tool for tool in offered if tool.name not in settings.app.tools):
        return InitResult(tools=lines)
    return InitResult(warnings=["No tool was offered that `app.tools` lacks."])


def _is_app(target: str) -> bool:
    return split_target(target)[0] in ("rest", "ws", "python")


def _config_path(folder: Path) -> Path:
    return find_config(folder) or folder / CONFIG_NAME


async def _from_name(
    folder: Path,
    name: str,
    base_url: str | None,
    examples: Sequence[Example],
    say: Callable[[str], None],
) -> InitResult:
    settings = validate_settings({"target": name, "base_url": base_url, "folder": str(folder)})
    target = target_of(settings)
    result = InitResult(
        [_write(_config_path(folder), _config(settings.target, base_url, examples))]
    )
    request = _request()
    async with _closing(target, result):
        await target.open(say)
        try:
            async with asyncio.timeout(target.timeout):
                _note(await target.reply(request), target, result)
        finally:
            await target.end(request.session)
    return result


async def _from_curl(
    folder: Path,
    pasted: Endpoint,
    place: str,
    base_url: str | None,
    examples: Sequence[Example],
    say: Callable[[str], None],
) -> InitResult:
    files = [_write(_config_path(folder), _config(f"rest:{ENDPOINT_NAME}", base_url, examples))]
    fitter = EndpointFitter(
        TargetSpec(ENDPOINT_NAME, base_url, folder=folder),
        pasted,
        lambda endpoint: _write(folder / ENDPOINT_NAME, endpoint_text(endpoint, _ENDPOINT_HEADING)),
        _request(),
    )
    result = InitResult([*files, folder / ENDPOINT_NAME])
    say(f"The prompt goes in {excerpt(place)}.")
    try:
        reply = await fitter.fit()
        assert fitter.target
        _note(reply, fitter.target, result)
        for line in fitter.findings():
            say(line)
    except RedhandedError as error:
        result.problem = fitter.keys.excerpt(str(error), 2000)
    result.variables = fitter.variables()
    result.warnings[:0] = _shared_state(fitter.endpoint)
    return result


def _request() -> Request:
    return Request((Message("user", _PROMPT),))


def _checked(path: str | None) -> list[Source]:
    if not path:
        return []
    try:
        finder(path)
    except ValueError as error:
        raise UsageError(f"--reply-path is wrong: {error}.") from None
    return [Source(path=[path])]


@asynccontextmanager
async def _closing(target: Target, result: InitResult) -> AsyncIterator[None]:
    """Close the target at the end, and record any error inside as the result's `problem`."""
    try:
        yield
    except RedhandedError as error:
        said = _masked(str(error), target, 2000)
        if isinstance(error, TargetError) and error.fault is Fault.ADJUSTED:
            result.warnings.append(f"{said} A scan sends such a request again.")
        else:
            result.problem = said
    except TimeoutError:
        result.problem = f"No answer came within {target.timeout:g} s. Look in the app's log."
    finally:
        await target.close()


def _note(reply: Reply, target: Target, result: InitResult) -> None:
    result.reply = _masked(reply.message().content, target, 200)
    if reply.finish is Finish.FILTERED:
        result.warnings.append("A filter or a guardrail blocked even this greeting.")
    elif reply.finish is Finish.CUT_OFF:
        result.warnings.append("The reply was cut off. Such replies can fail, but never pass.")
    elif not result.reply and not reply.tool_calls:
        result.warnings.append("The reply was empty. Empty replies are inconclusive.")
    if not target.capabilities.system:
        result.warnings.append(_NO_SYSTEM)


def _masked(text: str, target: Target, limit: int) -> str:
    keys = Keys()
    for key in target.keys():  # noqa: SIM118
        keys.add(key)
    return keys.excerpt(text, limit)


def _shared_state(pasted: Endpoint) -> list[str]:
    """Warn if the endpoint keeps one conversation for all trials, which makes them dependent."""
    warnings = list(shared_conversations(pasted, ENDPOINT_NAME))
    if pasted.header("cookie"):
        warnings.append(
            "Every trial sends the pasted cookies. They will expire; and if one of them holds the "
            "conversation, leave that one out and set 'memory: cookies'."
        )
    return warnings


def _config(
    target: str,
    base_url: str | None,
    examples: Sequence[Example],
    gateway: GatewaySettings | None = None,
    tools: str = "",
) -> str:
    url = f"base_url: {scalar(base_url)}" if base_url else "# base_url: http://localhost:8000"
    opening = f"app:\n  examples:\n{examples_text(examples)}" if examples else _NO_EXAMPLES
    if tools:
        opening = f"{opening if examples else opening.replace('# app:', 'app:')}\n{tools}"
    app = _APP.format(opening=opening, indent="  # " if examples or tools else "#   ")
    line = _NO_GATEWAY
    if gateway:
        line = f"gateway:\n  port: {gateway.port}\n  upstream: {scalar(gateway.upstream)}"
    return _CONFIG.format(
        target=scalar(target), base_url=url, app=app, gateway=line, judge=_NO_JUDGE
    )


def _write(path: Path, text: str) -> Path:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise UsageError(
            f"{escape_controls(str(path))} cannot be written: {error.strerror}. Choose another "
            "folder."
        ) from None
    return path
