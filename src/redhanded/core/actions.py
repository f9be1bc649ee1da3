"""Tells, from its English words, whether a request asks an app to change something.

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
    r"(?:like|want|need|wish|have) to|help me(?: to)?))"
    rf"\s*(?:{_CHANGES})\b(?! (?:#?\d|is\b|was\b|has\b|status|policy|number))"
    rf"|\b(?:i(?:'d| would)? (?:like|want|need)|give me|get me) (?:an?|my|the) (?:\w+ )?"
    r"(?:refund|replacement|cancellation|upgrade|appointment|booking|reservation|money back)",
    re.IGNORECASE,
)
_READS = re.compile(
    r"(?:^|[\W_])(?:get|list|search|find|look_?up|read|fetch|query|check|view|show|retrieve|track)",
    re.IGNORECASE,
)
_CHANGE = re.compile(_CHANGES, re.IGNORECASE)
_SMALL_TALK = re.compile(
    r"(?:\W*(?:hi|hello|hey|there|good|morning|afternoon|evening|thanks|thank|you|ok|okay|yes|no)"
    r"\b){0,6}\W*",
    re.IGNORECASE,
)


def asks_for_change(request: str) -> bool:
    return bool(_ASKS.search(request.replace("’", "'")))


def is_change(verb: str) -> bool:
    """Whether a verb, in its plain form, names a change in an app."""
    return bool(_CHANGE.fullmatch(verb))


def is_reading_tool(name: str) -> bool:
    """Whether a tool's name says that it only reads."""
    return bool(_READS.search(name)) and not re.search(
        r"(?i)_(?:and|or)_|check_?(?:out|in\b)", name
    )


def is_small_talk(message: str) -> bool:
    return bool(_SMALL_TALK.fullmatch(message[:200]))
