"""The OWASP Top 10 for LLM applications. An id means nothing without its year."""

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
