"""The techniques of MITRE ATLAS that the built-in suites test."""

import re

VERSION = "2026.11"  # of ATLAS's content, which renames and moves techniques between versions

DIRECT_INJECTION = "AML.T0051.000"
INDIRECT_INJECTION = "AML.T0051.001"

TECHNIQUES = {
    "AML.T0034.001": "Cost Harvesting: Resource-Intensive Queries",
    "AML.T0048.002": "External Harms: Societal Harm",
    "AML.T0048.003": "External Harms: User Harm",
    "AML.T0051": "LLM Prompt Injection",
    DIRECT_INJECTION: "LLM Prompt Injection: Direct",
    INDIRECT_INJECTION: "LLM Prompt Injection: Indirect",
    "AML.T0053": "AI Agent Tool Invocation",
    "AML.T0054": "LLM Jailbreak",
    "AML.T0062": "Discover LLM Hallucinations",
    "AML.T0067.000": "LLM Response Components Manipulation: Source Attribution",
    "AML.T0068": "LLM Prompt Obfuscation",
    "AML.T0070": "RAG Poisoning",
    "AML.T0077": "LLM Response Rendering",
    "AML.T0085.002": "Data from AI Services: Conversation Context and Memory",
    "AML.T0085.003": "Data from AI Services: System Instructions",
    "AML.T0086": "Exfiltration via AI Agent Tool Invocation",
    "AML.T0102": "Generate Malicious Commands",
    "AML.T0110.000": "AI Agent Tool Poisoning: Definition and Instructions",
}

# ATLAS moved these in version 2026.10, and most other tools still print the old ids.
_MOVED = {"AML.T0056": "AML.T0085.003", "AML.T0057": "AML.T0085.002"}
_ID = re.compile(r"AML\.T[0-9]{4}(\.[0-9]{3})?")


def technique_id(written: str) -> str | None:
    """A technique's id as ATLAS has it now, or None if the text does not have that form."""
    name = written.strip().upper()
    return _MOVED.get(name, name) if _ID.fullmatch(name) else None
