"""Findings as curl commands, with no key and no real secret in them."""

import re
import shlex
from collections.abc import Iterator, Sequence

from redhanded.analysis.trials import messages_before_reply
from redhanded.core.errors import UsageError
from redhanded.core.formatting import escape_controls, excerpt
from redhanded.core.target import HttpCall, Request
from redhanded.engine.requests.text_tools import tools_to_text
from redhanded.engine.roles import target_of
from redhanded.reports.exports.suite_files import select_findings
from redhanded.store.store import Store
from redhanded.text.masking import mask_data


def commands(store: Store, finding: str | None) -> Iterator[str]:
    """A shell script's worth of commands, each under a comment that says what to look for."""
    settings = store.manifest.settings
    if store.manifest.logs:
        raise UsageError("This run is a review of logs, so it has no target for curl to call.")
    target = target_of(settings)
    for detail in select_findings(store, finding):
        trial, about = detail.reproducer, detail.finding
        messages, tools = messages_before_reply(trial), trial.transcript.tools
        request = Request(
            messages, tools, trial.transcript.sampling or settings.sampling(trial.job.draw)
        )
        if trial.transcript.tools_as_text:
            request = tools_to_text(request, target.capabilities)
        call = target.as_http(request)
        if call is None and target.as_http(Request(messages[-1:])) is None:
            raise UsageError(
                f"{settings.target} is not reached with one plain HTTP request, so curl cannot "
                "repeat its findings. Use: redhanded replay"
            )
        yield f"# {about.id}: {excerpt(about.title)}\n# Fails when {excerpt(about.reason)}.\n"
        if call is None or any(
            message.role in ("document", "planted") or message.internal or message.user
            for message in messages
        ):
            yield "# This one takes more than one request. Use: redhanded replay\n\n"
            continue
        said = "".join(message.content for message in messages)
        yield f"{_command(mask_data(call, settings.masked), said)}\n\n"


def _command(call: HttpCall, said: str) -> str:
    # A variable that a prompt happens to name must not be filled in where the prompt stands.
    unsaid = [name for name in call.variables if f"${{{name}}}" not in said]
    lines = [f"curl -sS -g -X {shlex.quote(call.method)} {_word(call.url, call.variables)}"]
    lines += [f"-H {_word(f'{k}: {v}', call.variables)}" for k, v in call.headers.items()]
    if call.body:
        lines.append(f"--data-raw {_word(call.body, unsaid)}")
    return " \\\n  ".join(lines)


def _word(text: str, variables: Sequence[str]) -> str:
    """One shell word, in which only the named variables are expanded."""
    names = "|".join(map(re.escape, variables))
    pieces = re.split(rf"(\$\{{(?:{names})\}})", text) if variables else [text]
    return "".join(
        f'"{piece}"' if index % 2 else _literal(piece)
        for index, piece in enumerate(pieces)
        if piece
    )


def _literal(text: str) -> str:
    if escape_controls(text) == text:
        return shlex.quote(text)
    raw = text.encode(errors="replace")
    return (
        "$'" + "".join(chr(b) if chr(b).isalnum() and b < 128 else f"\\x{b:02x}" for b in raw) + "'"
    )
