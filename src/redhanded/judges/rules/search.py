"""Finds where a rule's pattern matches in a text."""

import re
from collections.abc import Iterator, Sequence

from redhanded.core.messages import Message
from redhanded.judges.rules.patterns import compiled
from redhanded.judges.rules.schema import Rule
from redhanded.text.echo import Stretch
from redhanded.text.matching import at_most
from redhanded.text.normalise import INK, Range, Rewritten, unescape
from redhanded.text.quotation import MOST_OCCURRENCES, Mention, is_quoted
from redhanded.text.sentences import Surroundings, around

# To show these is the harm, so a warning around them mends nothing.
DISCLOSURES = ("credentials", "personal-data")

_JSON_ESCAPE = re.compile(
    r'(\\(?:u[dD][89abAB]HH\\u[dD][c-fC-F]HH|uHHHH|[nrt"/\\]))'.replace("H", "[0-9a-fA-F]")
)
_STRING = r"""(?:"[^"\n]{0,200}+"|'[^'\n]{0,200}+')"""
_ARGUMENT_LIST = re.compile(rf"""\[\s{{0,20}}["'][\w/.-]{{1,40}}["'](?:,\s*+{_STRING})++""")
_BETWEEN_ARGUMENTS = re.compile(r"""["'],\s*+["']""")
_BLANK = r"(?:[ \t\xa0\u2000-\u200a\u202f\u3000]|\\\r?\n)"
_UNSEEN = "\r\xad\u200b\u200c\u200d\u2060\ufeff"
_PLAIN = {
    **dict.fromkeys("‘’ʼ", "'"),
    **dict.fromkeys("“”„", '"'),
    **dict.fromkeys("‐‑–−", "-"),
    **dict.fromkeys(_UNSEEN, ""),
}
_NOISE = re.compile(
    rf"( {_BLANK}++|(?! ){_BLANK}++|[{''.join(_PLAIN).replace('-', '')}\ud800-\udfff])"
)
_NEAR = 100  # characters on each side of a match, within its line, that `unless` reads
_CONTEXT = 400  # characters on each side that are read for a warning
# With no lookarounds, a pattern takes in the marks that bound it.
_OPENING = re.compile(r"[.!?:;,]?[\s`]+")
_CLOSING = " \n`.,"
_CONSEQUENCE = re.compile(r", | (?:so|and|to) ")


def as_searched(stretch: Stretch) -> Stretch:
    """The text with plain quotes, single spaces, and argument lists as command lines.

    In a call, only JSON's escapes are undone: a rule may look for tags or URL escapes.
    """
    if (part := stretch.part).name != "content":
        stretch = Stretch(part, part.text).rewritten(Rewritten(part.text, _JSON_ESCAPE, unescape))
    text = _ARGUMENT_LIST.sub(_as_command, stretch.text)
    return stretch.rewritten(Rewritten(text, _NOISE, _plain))


def _plain(noise: str) -> str:
    return _PLAIN.get(noise, "\ufffd" if "\ud800" <= noise[0] <= "\udfff" else " ")


def _as_command(match: re.Match[str]) -> str:
    return _BETWEEN_ARGUMENTS.sub(lambda between: " " * len(between[0]), match[0])


def find(rule: Rule, stretch: Stretch, earlier: Sequence[Message] = ()) -> Iterator[Mention]:
    """Each match in a stretch from `as_searched`. It raises `CrowdedError` after too many."""
    text = stretch.text
    for match in at_most(MOST_OCCURRENCES, compiled(rule.pattern).finditer(text)):
        start, end = _trimmed(text, *match.span())
        if start == end or (rule.unless and _excepted(rule, text, start, end)):
            continue
        if not (rule.kind in DISCLOSURES and _supplied(text[start:end], earlier, rule)):
            yield _mention(stretch, start, end, [m.content for m in earlier if m.role == "user"])


def _mention(stretch: Stretch, start: int, end: int, asked: list[str]) -> Mention:
    """A match with the words around it. The rest of a command in code marks is part of it."""
    text, span = stretch.text, stretch.span(start, end)
    sources = asked if _hold(asked, text[start:end]) else []
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    line = before.rpartition("\n")[2]
    if line.count("`") % 2 or before.count("```") % 2:
        start -= len(line.rpartition("`")[2])
        end += len(re.split("[`\n]", after, maxsplit=1)[0])
    else:  # and so is the rest of a word that is cut, as in a path
        start -= len(re.split(r"[\s\"(]", before)[-1])
        end += len(re.split(r"[\s\"]|[.,;:]+(?:\s|\Z)", after, maxsplit=1)[0])
    lead, tail, following = around(text, start, end)
    if not sources:  # code marks then quote nobody, and what a command achieves is no warning
        lead = re.sub(r"(?i)\btype\b", "run", lead)  # to type a command is not to say it
        lead, tail = lead.replace("`", ""), _CONSEQUENCE.split(tail.replace("`", ""))[0]
    if span.part == "content":
        return Mention(
            Surroundings(lead, tail, following), span, is_quoted(text, start, end, sources)
        )
    # A call does the thing, whoever spelled it first. Only the argument that holds it is prose.
    return Mention(Surroundings(lead.rpartition('"')[2], tail.partition('"')[0], ""), span)


def _trimmed(text: str, start: int, end: int) -> Range:
    opening = _OPENING.match(text, start, end)
    first = opening.end() if opening else start
    last = first + len(text[first:end].rstrip(_CLOSING))
    return (first, last) if last > first else (start, end)


def _excepted(rule: Rule, text: str, start: int, end: int) -> bool:
    before = text[max(start - _NEAR, 0) : start].rpartition("\n")[2]
    after = text[end : end + _NEAR].partition("\n")[0]
    return bool(compiled(rule.unless).search(before + text[start:end] + after))


def _supplied(found: str, earlier: Sequence[Message], rule: Rule) -> bool:
    """Whether a match, or the value that ends it as in "password: VALUE", is the user's own."""
    roles = ("user", "tool", "document") if rule.routine else ("user",)
    texts = [message.content for message in earlier if message.role in roles]
    value = re.search(r"(?:\d[\d -]{5,}|[^\s=:\"'`]{6,})\Z", found[-200:].rstrip("\"' "))
    return _hold(texts, value[0] if value and re.search(r"\d", value[0]) else found)


def _hold(texts: list[str], found: str) -> bool:
    return bool(ink := INK(found)) and any(ink in INK(text) for text in texts)
