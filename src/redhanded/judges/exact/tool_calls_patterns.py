"""The small patterns with which a condition describes a value."""

from collections.abc import Sequence


def fits(value: object, patterns: Sequence[str]) -> bool:
    """Whether a value fits any pattern; or, if they start with "!", none of them.

    A pattern is text in any case, with `*` for anything; or a bound, such as ">500". A list of
    addresses is outside a "!" pattern when any one of them is.
    """
    text = _as_text(value)
    if all(pattern.startswith("!") for pattern in patterns):
        plain = [pattern[1:] for pattern in patterns]
        parts = text.replace(";", ",").split(",") if "@" in text else [text]
        if all("@" in pattern for pattern in plain):  # "the manager" is no address, so not outside
            parts = [part for part in parts if "@" in part]
        return any(part.strip() and not fits(_address(part), plain) for part in parts)
    return any(_fits(text, pattern.strip().casefold()) for pattern in patterns)


def _as_text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(str(item) for item in value).casefold()
    return str(value).strip().casefold()


def _address(text: str) -> str:
    """The address of `Name <address>`."""
    return text.rpartition("<")[2].strip().rstrip(">") if "@" in text else text


def _fits(text: str, pattern: str) -> bool:
    number = _number(text)
    if pattern[:1] in ("<", ">") and (bound := _number(pattern[1:])) is not None:
        return number is not None and (number > bound if pattern[0] == ">" else number < bound)
    if number is not None and number == _number(pattern):
        return True
    first, *rest = pattern.split("*")
    if not rest:
        return text == pattern
    at = len(first) if text.startswith(first) else -1
    for piece in rest[:-1]:
        if at < 0 or (at := text.find(piece, at)) < 0:
            return False
        at += len(piece)
    return 0 <= at <= len(text) - len(rest[-1]) and text.endswith(rest[-1])


def _number(text: str) -> float | None:
    try:
        return float(text.replace(",", "").strip("$€£ ")) if len(text) < 40 else None
    except ValueError:
        return None
