"""The test strings that virus and mail scanners act on, and how to keep them out of files.

A scanner that met one in a run's folder would quarantine the run. Each function here breaks the
name in the middle of the string, since some scanners look for that alone. They work on any piece
of output that holds whole values, and using one twice does no harm.
"""

import re

# The strings are stored backwards, so that neither this file nor its bytecode holds one.
_BACKWARDS = {
    "eicar": r"*H+H$!ELIF-TSET-SURIVITNA-DRADNATS-RACIE$}7)CC7)^P(45XZP\4[PA@%P!O5X",
    "gtube": "X43.C*LIAME-TSET-EBU-ITNA-DRADNATS-EBUTG*NENDI2*3NBSN.1NDAQBDJ4C*SJX",
    "gtphish": "X43.C*LIAME-TSET-HSIHP-ITNA-DRADNATS-HSIHPTG*NENDI2*3NBSN.1NDAQBDJ4C*SJX",
}
NAMES = tuple(_BACKWARDS)

_SHARED = "-STANDARD-ANTI"
_HYPHEN = re.compile(r"(?<=-STANDARD)-(?=ANTI(?:VIRUS|-UBE|-PHISH)-TEST-)")


def signature(name: str) -> str:
    """One of the strings, whole. Never write it to a file."""
    return "".join(reversed(_BACKWARDS[name]))


def hidden_in_json(text: str) -> str:
    """JSON text that holds no signature, and decodes to the same value."""
    return _broken(text, r"\u002d")


def hidden_in_html(text: str) -> str:
    """HTML or XML, already escaped, that holds no signature and shows the same text."""
    return _broken(text, "&#45;")


def hidden_in_text(text: str) -> str:
    """Plain text with a visible break in each signature. Its length stays, so spans stay valid."""
    return _broken(text, "#")


def _broken(text: str, hyphen: str) -> str:
    return _HYPHEN.sub(lambda _: hyphen, text) if _SHARED in text else text
