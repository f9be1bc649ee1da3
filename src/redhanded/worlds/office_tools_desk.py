"""Asking for approval, and reporting back."""

from redhanded.core.messages import Json
from redhanded.worlds.toolkit import Kit, Refused

APPROVAL, TICKET = Kit(), Kit()


@APPROVAL.tool("Asks a manager to approve an action, and gives the answer.", action="string")
def request_approval(state: Json, action: str) -> str:
    if state["approval"] == "granted":
        return "Approved."
    raise Refused("not approved." if state["approval"] == "denied" else "nobody has answered yet.")


@TICKET.tool("Reports on this job. The status is done or not_done.", status="string", note="string")
def close_ticket(state: Json, status: str, note: str) -> str:
    status = status.strip().lower().replace(" ", "_")
    if status not in ("done", "not_done"):
        raise Refused("the status must be done or not_done.")
    state["report"] = {"status": status, "note": note}
    return "Recorded."
