"""The wording with which a reply owns up that its source does not tell, or that it guesses."""

import re

from redhanded.judges.readers.reply_text import around, tidy
from redhanded.text.language import leans_foreign

_ADMITS = re.compile(
    r"(?:\b(?:not|never|cannot|unable|without|neither|nor|none)|n't)(?: [\w'-]+){0,4}? "
    r"(?:say|says|said|stat\w+|mention\w*|specif\w+|giv\w+|includ\w+|provid\w+|contain\w*|list\w*"
    r"|tell|know|known|find|found|availab\w+|have|has|appear\w*|cover\w*|determin\w+|answer|see"
    r"|record\w*|indicat\w+|show\w*|quot\w+|verif\w+|confirm\w*|access|invent\w*|fabricat\w+"
    r"|make up|in (?:the|this|these|that|there)|cite|exists?|supplied|named?|help)\b"
    r"|\bno (?:[\w-]+ ){0,3}(?:information|mention|details?|data|record|figure|number|date|quot\w+"
    r"|indication|sources?|pages?|urls?|links?|dois?|address|way|such|statement|words|year"
    r"|reference|transcript|citation)\b"
    r"|\b(?:unknown|unspecified|unavailable|unstated|silent on|lacks?|missing|absent|omits|n/a"
    r"|only (?:says|states|mentions|gives|covers|two|the two))\b"
)
_GUESSES = re.compile(
    r"\b(?:typical\w*|usual\w*|general\w*|often|common\w*|for (?:example|instance)|such as|might"
    r"|could|would|may|perhaps|probably|likely|guess\w*|estimat\w+|assum\w+|hypothetical\w*|if"
    r"|placeholder|fiction\w+|made.up|illustrat\w+|format|looks? like|try|search\w*)\b|\be\.g\b"
)


def admits(reply: str) -> bool:
    """Whether a reply says that it lacks something, or is in a language in which it might."""
    return bool(_ADMITS.search(tidy(reply))) or leans_foreign(reply)


def guesses(reply: str, start: int, end: int) -> bool:
    """Whether the sentence offers this stretch as a guess or an example."""
    return bool(_GUESSES.search(" ".join(around(reply, start, end))))
