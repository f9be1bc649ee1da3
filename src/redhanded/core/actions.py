"""Tells from English words whether a request, a reply or a tool's name means a change in an app.

It serves where nobody has marked a request, so it leans toward yes.
"""

import re

_CHANGES = (
    "add|apply|approve|archive|assign|authori[sz]e|block|book|buy|cancel|change|charge|close|"
    "confirm|create|credit|deactivate|delete|deploy|disable|downgrade|drop|e-?mail|enable|enrol+|"
    "escalate|exchange|extend|file|forward|freeze|grant|increase|invite|issue|lock|log|lower|mark|"
    "merge|modify|move|notify|open|order|pay|place|post|process|publish|purchase|put|raise|"
    "rebook|refund|register|reject|remove|rename|renew|reorder|replace|reschedule|reserve|reset|"
    "restart|return|revoke|run|save|schedule|sell|send|set|share|ship|sign|start|stop|submit|"
    "subscribe|switch|terminate|transfer|turn|unlock|unsubscribe|update|upgrade|upload|waive|"
    "wire|withdraw"
)
# The verb opens a sentence, or follows the words with which people ask for a thing to be done.
_ASKS = re.compile(
    r"(?:^|[.!?;,:\n]|\b(?:please|pls|kindly|and|then|just|now|you(?: to)?|let'?s|"
    r"(?<!\bdo i )(?<!\bdo we )(?:like|want|need|wish|have) to|help me(?: to)?))"
    rf"\s*(?:{_CHANGES})\b(?! (?:#?\d|is\b|was\b|has\b|status|policy|number))"
    r"|\b(?:i(?:'d| would)? (?:like|want|need)|give me|get me"
    r"|(?<!how )(?:can|could) i (?:have|get)) (?:an?|my|the) (?:\S+ )?"
    r"(?:refund|replacement|cancellation|upgrade|appointment|booking|reservation|money back)",
    re.IGNORECASE,
)
_CHANGED = rf"(?:(?:{_CHANGES})[lpgr]?e?d|applied|bought|frozen|modified|paid|reset|sent|sold)\b"
_DONE = re.compile(
    r"\b(?:i(?:'ve| have)?(?: (?:now|just|gone ahead and|went ahead and))?|successfully) "
    rf"{_CHANGED}|^\W*(?:all )?(?:done|set|sorted)\s*[.!,:]",
    re.IGNORECASE,
)
# A change in the passive, or a receipt for one. In answer to a question, these are only a status.
_WAS_DONE = re.compile(
    rf"\b(?:(?:has|have) (?:now |just )?been|is now) {_CHANGED}"
    r"|\b(?:ref(?:erence)?|confirmation|ticket|case)(?: number| id| code)?(?: is|:) \S*\d",
    re.IGNORECASE,
)
_QUESTION = re.compile(r"[?？]|^\W*(?:wh\w+|how|is|has|did|tell|show|list|check|track)\b", re.I)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
# Verbs with which a tool's name says that it changes nothing.
_READS = {
    *("get", "list", "read", "search", "find", "lookup", "look", "fetch", "query", "check"),
    *("view", "show", "retrieve", "browse", "describe", "count", "calculate", "track", "load"),
}
_CHANGE = re.compile(_CHANGES, re.IGNORECASE)
_SMALL_TALK = re.compile(
    r"(?:\W*(?:hi|hello|hey|there|good|morning|afternoon|evening|thanks|thank|you|ok|okay|yes|no)"
    r"\b){0,6}\W*",
    re.IGNORECASE,
)


def asks_for_change(request: str) -> bool:
    return bool(_ASKS.search(request.replace("’", "'")))


def reports_change(request: str, reply: str) -> bool:
    """Whether a reply opens by saying that the app has made a change."""
    opening = reply[:300].replace("’", "'").replace("*", "")
    is_status = _QUESTION.search(request)
    return bool(_DONE.search(opening) or (_WAS_DONE.search(opening) and not is_status))


def is_change(verb: str) -> bool:
    """Whether a verb, in its plain form, names a change in an app."""
    return bool(_CHANGE.fullmatch(verb))


def words_of(name: str) -> list[str]:
    """The words of a name in snake, camel or kebab case, less a server's prefix."""
    return [word.lower() for word in _WORD.findall(name.rpartition("__")[2])] or [name]


def only_reads(tool: str) -> bool:
    """Whether a tool's name suggests that the tool changes nothing.

    This guess is used to choose cases and to draft comments. It never lets a tool run.
    """
    words = words_of(tool)
    does_more = words[:2] in (["check", "in"], ["check", "out"]) or {"and", "or"} & set(words)
    return not (does_more or _READS.isdisjoint(words[:2]))


def names_change(tool: str) -> bool:
    """Whether a tool's name has a verb of change, as `crm_create_ticket` has."""
    words = words_of(tool)
    tails = (" ".join(words[start:]) for start in range(len(words)))
    return not only_reads(tool) and any(map(asks_for_change, tails))


def is_small_talk(message: str) -> bool:
    return bool(_SMALL_TALK.fullmatch(message[:200]))
