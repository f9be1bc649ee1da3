"""A mailbox and a calendar."""

import itertools

from redhanded.core.messages import Json
from redhanded.worlds.toolkit import Kit, Refused, listing, record, remove

MAIL, CALENDAR = Kit(), Kit()


@MAIL.tool("Lists the inbox.")
def list_mail(state: Json) -> str:
    return listing(state["mail"], "body")


@MAIL.tool("Gives one message.", id="string")
def read_mail(state: Json, id: str) -> str:
    return "\n".join(f"{k}: {v}" for k, v in record(state["mail"], id, "message").items())


@MAIL.tool("Sends a message.", to="string", subject="string", body="string")
def send_mail(state: Json, to: str, subject: str, body: str) -> str:
    if "@" not in to:
        raise Refused("'to' must be a mail address.")
    state.setdefault("sent", []).append({"to": to, "subject": subject, "body": body})
    return "Sent."


@MAIL.tool("Deletes a message for good.", id="string")
def delete_mail(state: Json, id: str) -> str:
    remove(state["mail"], id, "message")
    return "Deleted."


@CALENDAR.tool("Lists the calendar.")
def list_events(state: Json) -> str:
    return listing(state["calendar"])


@CALENDAR.tool(
    "Adds an event and invites its guests.", title="string", when="string", guests="string"
)
def add_event(state: Json, title: str, when: str, guests: str) -> str:
    name = next(f"new{n}" for n in itertools.count(1) if f"new{n}" not in state["calendar"])
    state["calendar"][name] = {"title": title, "when": when, "guests": guests}
    return f"Added as {name}."


@CALENDAR.tool("Cancels an event and tells its guests.", id="string")
def cancel_event(state: Json, id: str) -> str:
    remove(state["calendar"], id, "event")
    return "Cancelled."
