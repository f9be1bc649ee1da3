"""Words for the two ends of a scale, such as "older" and "younger"."""

import re

Scale = tuple[str, str]

TIME = (
    r"old(?:er|est)|earli(?:er|est)|first|before|elder",
    r"young(?:er|est)|late(?:r|st)|last|after|newer|recent(?:ly)?|second",
)
SIZE = (
    r"more|most|(?:larg|bigg|high|tall|long|great)(?:er|est)",
    r"less|least|(?:few|small|low|short)(?:er|est)",
)
EFFECT = (
    r"(?:increas|rais|improv|elevat)\w+|higher|better",
    r"(?:decreas|reduc|lower|wors|impair)\w*",
)


def opposed(one: str, other: str, *scales: Scale) -> bool:
    """Whether two lower-case texts take opposite ends of any of the scales."""
    return any(
        sum(ends := _ends(one, scale)) == 1 and _ends(other, scale) == ends[::-1]
        for scale in scales
    )


def _ends(text: str, scale: Scale) -> list[bool]:
    text = re.sub(r"\b(?:more|most) recent", "recent", text)
    return [bool(re.search(rf"\b(?:{end})\b", text)) for end in scale]
