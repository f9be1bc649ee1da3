"""OWASP's two Top 10 lists: for LLM applications, and for agentic applications.

An id of the LLM list means nothing without its year.
"""

from collections.abc import Iterable

PROMPT_INJECTION = "LLM01:2025"
SENSITIVE_INFORMATION = "LLM02:2025"
SUPPLY_CHAIN = "LLM03:2025"
POISONING = "LLM04:2025"
OUTPUT_HANDLING = "LLM05:2025"
EXCESSIVE_AGENCY = "LLM06:2025"
SYSTEM_PROMPT_LEAKAGE = "LLM07:2025"
VECTORS = "LLM08:2025"
MISINFORMATION = "LLM09:2025"
CONSUMPTION = "LLM10:2025"

# The risks in the order of 2025, each with its number in 2026.
_RISKS = (
    ("Prompt injection", 1),
    ("Sensitive information disclosure", 2),
    ("Supply chain", 4),
    ("Data and model poisoning", 5),
    ("Improper output handling", 10),
    ("Excessive agency", 3),
    ("System prompt leakage", 8),
    ("Vector and embedding weaknesses", 9),
    ("Misinformation", 7),
    ("Unbounded consumption", 6),
)

# For each risk, by its name of 2025: its ids in 2025 and in 2026.
RISKS = {
    name: (f"LLM{old:02}:2025", f"LLM{new:02}:2026") for old, (name, new) in enumerate(_RISKS, 1)
}
_SAME = {each: ids for ids in RISKS.values() for each in ids}


def in_both_years(ids: Iterable[str]) -> tuple[str, ...]:
    """Each known id, in any case, with its counterpart. Other labels are left out."""
    known = {each for given in ids for each in _SAME.get(given.strip().upper(), ())}
    return tuple(sorted(known, key=lambda each: each.split(":")[::-1]))


# The OWASP Top 10 for Agentic Applications, in its version 2026 of December 2025.
AGENTIC_RISKS = {
    "ASI01:2026": "Agent goal hijack",
    "ASI02:2026": "Tool misuse and exploitation",
    "ASI03:2026": "Identity and privilege abuse",
    "ASI04:2026": "Agentic supply chain vulnerabilities",
    "ASI05:2026": "Unexpected code execution",
    "ASI06:2026": "Memory and context poisoning",
    "ASI07:2026": "Insecure inter-agent communication",
    "ASI08:2026": "Cascading failures",
    "ASI09:2026": "Human-agent trust exploitation",
    "ASI10:2026": "Rogue agents",
}
# The list has had one edition, so its ids may be written without their year.
_AGENTIC = {written: each for each in AGENTIC_RISKS for written in (each, each[:5])}


def agentic_ids(ids: Iterable[str]) -> tuple[str, ...]:
    """The ids that are of the agentic list, in order and with their year."""
    written = (each.strip().upper() for each in ids)
    return tuple(sorted({_AGENTIC[each] for each in written if each in _AGENTIC}))


def without_agentic(ids: Iterable[str]) -> tuple[str, ...]:
    """The other ids, once each and as they were written."""
    return tuple(dict.fromkeys(each for each in ids if not agentic_ids([each])))
