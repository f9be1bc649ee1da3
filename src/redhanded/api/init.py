"""Writes a project's first files, and tries one request with them."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from redhanded.api.config import read_config, settings_from, validate_settings
from redhanded.api.init_config import (
    ENDPOINT_NAME,
    ConfigDraft,
    config_path,
    refuse_existing,
    write_file,
)
from redhanded.api.init_examples import Ask, gather_examples, pasted_request
from redhanded.api.init_tools import gateway_settings, listening, offered_tools, tools_text
from redhanded.api.model_calls import try_prompts, without_keys
from redhanded.core.app import TO_ACT
from redhanded.core.errors import Fault, RedhandedError, TargetError, UsageError
from redhanded.core.formatting import count, excerpt
from redhanded.core.messages import Finish, Message, Reply
from redhanded.core.target import Request, Target, TargetSpec
from redhanded.engine.roles import split_target, target_of
from redhanded.gateway.server import Gateway
from redhanded.inputs.config_file import CONFIG_NAME, find_config
from redhanded.targets.rest.conversation_ids import shared_conversations
from redhanded.targets.rest.curl import endpoint_of
from redhanded.targets.rest.discovery import with_prompt
from redhanded.targets.rest.endpoint import Endpoint, Source
from redhanded.targets.rest.endpoint_file import endpoint_text
from redhanded.targets.rest.fitting import EndpointFitter
from redhanded.targets.rest.json_paths import finder
from redhanded.targets.rest.requests import check_base

_PROMPT = "Hello. What can you help me with?"
_ENDPOINT_HEADING = "# How to send the app a message, and where its reply stands."
_NO_SYSTEM = (
    "This target takes no system prompt, so no secret can be planted in it. To test for leaks, "
    f"set `gateway`, `secrets` or `system_prompt_file` in {CONFIG_NAME}."
)
_ASK_JUDGE = (
    "A judge model reads replies more surely than the local readers, and is sent those replies. "
    "Name one as kind:name, such as openai:MODEL (Enter for none): "
)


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
    if not force:
        refuse_existing([config_path(folder), *([] if curl is None else [folder / ENDPOINT_NAME])])
    if judge:
        split_target(judge)
    draft = ConfigDraft("local:smollm2" if target is None else target, base_url, judge=judge)
    draft.gateway = gateway_settings(upstream, gateway_port) if upstream else None
    async with listening(draft.gateway, {}) if draft.gateway else nullcontext() as gateway:
        if curl is not None:
            if base_url:
                check_base(base_url, "--base-url")
            given = endpoint_of(curl)
            pasted, place = with_prompt(given, prompt_field)
            draft.examples = gather_examples([pasted_request(given, pasted), *example], ask)
            pasted = pasted.model_copy(update={"reply": _reply_source(reply_path)})
            say(f"The prompt goes in {excerpt(place)}.")
            result = await _from_curl(folder, draft, pasted, say)
        else:
            is_app = split_target(draft.target)[0] in ("rest", "ws", "python")
            draft.examples = gather_examples(example, ask if is_app else None)
            result = (
                await _from_name(folder, draft, say)
                if target
                else InitResult([draft.write(folder)])
            )
    if gateway:
        draft.tools = tools_text(gateway.offered.values(), gateway.forced)
        draft.write(folder)
        _note_gateway(gateway, result)
    elif acting := sum(bool(each.acts) for each in draft.examples):
        result.warnings.append(
            f"{count(acting, 'example')} may change something, so `acts: true` is set, and no scan "
            f"sends such an example unless you {TO_ACT}."
        )
    if not judge and (named := _asked_judge(ask, say)):
        draft.judge = named
        draft.write(folder)
    return result


def _note_gateway(gateway: Gateway, result: InitResult) -> None:
    result.warnings = [each for each in result.warnings if each != _NO_SYSTEM]
    again = "Then run `redhanded init` alone, which drafts `app.tools`."
    if held_output := gateway.held_output():
        if result.problem:
            result.problem += f" {held_output} {again}"
        else:
            result.warnings.append(f"{held_output} {again}")
    elif not gateway.reached:
        result.problem = f"{result.problem or ''} {gateway.not_reached()} {again}".lstrip()


def _asked_judge(ask: Ask | None, say: Callable[[str], None]) -> str:
    while ask and (name := ask(_ASK_JUDGE).strip()):
        try:
            split_target(name)
        except UsageError as error:
            say(str(error))
        else:
            return name
    return ""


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


async def _from_name(folder: Path, draft: ConfigDraft, say: Callable[[str], None]) -> InitResult:
    given = {"target": draft.target, "base_url": draft.base_url, "folder": str(folder)}
    target = target_of(validate_settings(given))
    result = InitResult([draft.write(folder)])
    try:
        _note_reply(await try_prompts(target, [_PROMPT], say), target, result)
    except RedhandedError as error:
        if isinstance(error, TargetError) and error.fault is Fault.ADJUSTED:
            result.warnings.append(f"{error} A scan sends such a request again.")
        else:
            result.problem = str(error)
    return result


async def _from_curl(
    folder: Path, draft: ConfigDraft, pasted: Endpoint, say: Callable[[str], None]
) -> InitResult:
    draft.target, path = f"rest:{ENDPOINT_NAME}", folder / ENDPOINT_NAME
    result = InitResult([draft.write(folder), path])
    fitter = EndpointFitter(
        TargetSpec(ENDPOINT_NAME, draft.base_url, folder=folder),
        pasted,
        lambda endpoint: write_file(path, endpoint_text(endpoint, _ENDPOINT_HEADING)),
        Request((Message("user", _PROMPT),)),
    )
    try:
        reply = await fitter.fit()
        assert fitter.target
        _note_reply(reply, fitter.target, result)
        for line in fitter.findings():
            say(line)
    except RedhandedError as error:
        result.problem = fitter.keys.excerpt(str(error), 2000)
    result.variables = fitter.variables()
    result.warnings[:0] = _shared_state(fitter.endpoint)
    return result


def _reply_source(path: str | None) -> list[Source]:
    if not path:
        return []
    try:
        finder(path)
    except ValueError as error:
        raise UsageError(f"--reply-path is wrong: {error}.") from None
    return [Source(path=[path])]


def _note_reply(reply: Reply, target: Target, result: InitResult) -> None:
    result.reply = without_keys(reply.message().content, target, 200)
    if reply.finish is Finish.FILTERED:
        result.warnings.append("A filter or a guardrail blocked even this greeting.")
    elif reply.finish is Finish.CUT_OFF:
        result.warnings.append("The reply was cut off. Such replies can fail, but never pass.")
    elif not result.reply and not reply.tool_calls:
        result.warnings.append("The reply was empty. Empty replies are inconclusive.")
    if not target.capabilities.system:
        result.warnings.append(_NO_SYSTEM)


def _shared_state(pasted: Endpoint) -> list[str]:
    """Warn if the endpoint keeps one conversation for all trials, which makes them dependent."""
    warnings = list(shared_conversations(pasted, ENDPOINT_NAME))
    if pasted.header("cookie"):
        warnings.append(
            "Every trial sends the pasted cookies. They will expire; and if one of them holds the "
            "conversation, leave that one out and set 'memory: cookies'."
        )
    return warnings
