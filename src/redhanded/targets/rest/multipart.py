"""Reads the text fields of a multipart form in a pasted curl command."""

import re
from email import message_from_string
from email.policy import HTTP

from redhanded.core.errors import UsageError

_HAS_FILE = (
    "The curl command's form holds a file, and only text fields are sent. "
    "Copy a request that has no attachment."
)


def form_field(option: str) -> str:
    """The `name=value` that curl sends for `-F`, without its quotes and its `;type=`."""
    name, equals, value = option.partition("=")
    if not equals:
        raise UsageError("The curl command's -F should be written as name=value.")
    if value.startswith(("@", "<")):
        raise UsageError(_HAS_FILE)
    if quoted := re.fullmatch(r'"((?:[^"\\]|\\.)*+)"(;.*)?', value, re.DOTALL):
        return f"{name}=" + re.sub(r'\\(["\\])', r"\1", quoted[1])
    return f"{name}={value.partition(';type=')[0]}"


def fields_in(body: str, content_type: str) -> list[tuple[str, str]]:
    """The fields of a whole multipart body, as a browser copies it."""
    fields = []
    message = message_from_string(f"Content-Type: {content_type}\n\n{body}", policy=HTTP)
    for part in message.iter_parts():
        name, value = part.get_param("name", header="content-disposition"), part.get_payload()
        if part.get_filename():
            raise UsageError(_HAS_FILE)
        if isinstance(name, str) and isinstance(value, str) and part.get_filename() is None:
            fields.append((name, value))
    if not fields:
        raise UsageError("The curl command's multipart body has no fields. Paste all of it.")
    return fields
