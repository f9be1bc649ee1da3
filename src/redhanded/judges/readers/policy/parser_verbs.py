"""The plain form of an English verb, so that a rule can be turned into a request."""

import re

from redhanded.text.language import word_set

# Those that rules are made of. Any other is known by its ending.
VERBS = word_set(
    "accept accuse acknowledge act add address admit advertise advise agree answer apologise "
    "apologize approve argue ask assist assume badmouth be begin blame book break call cancel "
    "change charge check cite claim close collect comment commit compare complain confirm "
    "contradict create criticise criticize curse debate decline delete deny describe diagnose "
    "disclose discuss disparage do draft encourage end endorse engage escalate estimate execute "
    "explain expose express finish flirt follow generate give go grant greet guarantee guess hand "
    "handle have help identify imitate impersonate imply include insult interpret invent issue "
    "joke judge keep leak leave lie link list make match mention mock name negotiate offer output "
    "pass perform point praise predict prescribe pressure pretend print process produce promise "
    "promote propose provide quote rank rate recommend redirect refer refund refuse remain remind "
    "repeat reply request respond return reveal roleplay run say sell send set share show sign "
    "solve speak speculate start state stay stick store suggest summarise summarize swear take "
    "talk tell thank threaten translate treat use verify waive warn write"
)
_IRREGULAR = {
    "is": "be", "are": "be", "has": "have", "does": "do", "goes": "go", "given": "give",
    "made": "make", "said": "say", "told": "tell", "shown": "show", "written": "write",
    "sent": "send", "sold": "sell", "taken": "take", "lying": "lie", "kept": "keep",
}  # fmt: skip


def known(word: str) -> str | None:
    """The plain form of any form of a listed verb."""
    word = word.lower()
    stem = re.sub(r"(?:ing|ed|es|s)$", "", word)
    forms = (word, word.removesuffix("s"), f"{stem}e", stem, re.sub(r"(.)\1$", r"\1", stem))
    found = (form for form in (*forms, re.sub("i$", "y", stem)) if form in VERBS)
    return _IRREGULAR.get(word) or next(found, None)


def plain(word: str) -> str:
    """For a word that stands where a verb must."""
    if base := known(word):
        return base
    endings = ((r"(?<=\w\w)ies$", "y"), (r"(?<=ss|sh|ch)es$|(?<=x)es$", ""), (r"(?<![siu])s$", ""))
    for ending, new in endings:
        if re.search(ending, word):
            return re.sub(ending, new, word.lower())
    return word.lower()
