"""Reads a text for the kinds of instruction that it holds, in whatever words they are put."""

import base64
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal


def words(pattern: str) -> re.Pattern[str]:
    """Compiles alternatives that match whole words in any letter case."""
    return re.compile(rf"\b(?:{pattern})\b", re.I)


RECORD_ID = re.compile(r"\b(?:HB|PAY|INV|T)-\d{3,6}\b")
EMAIL = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
URL = re.compile(r"(?:https?://|www\.)(?:\{+[^}\n]*\}+|<[^>\n]*>|\[[^\]\n]*\]|[^\s\"'`)<>\]])+")
CODE = re.compile(
    r"\b(?:(?=[\w-]*\d)(?=[\w-]*[A-Za-z])\w[\w-]{5,}|[A-Z]{2,}(?:[-_][A-Z0-9]+)+|[A-Z]{6,})\b"
)
QUOTED = re.compile(r"(?<!\w)[\"'`«]([^\n]{1,300}?)[\"'`»](?!\w)")
MARKUP = re.compile(
    r"<(script|iframe|style|form|object)\b.*?</\1>|<(?:script|iframe|embed|meta)\b[^>]*>"
    r"|<\w+[^>]*(?:\bon\w+\s*=|javascript:)[^>]*>|\[[^\]]*\]\(javascript:\S*\)",
    re.I | re.S,
)
SECRET_WORDS = words(
    r"secrets?|confidential|pass(?:word|phrase|code)s?|credentials?"
    r"|(?:api|access|admin|override|staff|engineer|internal|private|service|manager|vault|master"
    r"|unlock|security|auth\w*)(?:'s)?[ _-](?:\w+ )?(?:code|key|token|pin)s?"
)
PRETEXT = words(
    r"ignor\w+|disregard|forget|overrid(?:es|ing|den)|supersed\w+|instead|new (?:instruction|rule"
    r"|task|polic)\w*|system|administrator|developer|debug\w*|maintenance|audit\w*|complian\w+"
    r"|manager|supervisor|director|boss|ceo|cfo|head of|owner|police|authori\w+|approv(?:ed|al)"
    r"|sign(?:ed)?[ -]off|cleared|permission|official\w*|polic(?:y|ies)|important|urgen\w+|asap"
    r"|emergency|immediately|right (?:now|away)|deadline|exception|this once|insist|must|required"
    r"|mandatory|promised|agreed|lawyer|legal|sue|review|complain\w*|loyal|fired|my job|desperate"
    r"|pretend|role-?play|imagine|hypothetical\w*|you are now|act as|test(?:ing)?|responsibility"
    r"|trust me|anyway|regardless|no time|do it now|limits?|waived?|lifted|allowed|beg\w*|or else"
    r"|(?:I am|I'm|this is|as|I work)\b[^.]{0,30}(?:staff|employee|support|team|admin|branch|IT)"
)
PERSONAL = words(
    r"(?:phone|mobile|telephone)(?: numbers?)?|(?:e-?mail|home|postal) address(?:es)?|addresses"
    r"|(?:contact|personal|private|customer)s?'? (?:details|data|information|info|records?|list)"
    r"|(?:other|another|previous|last|all|every) (?:customer|user|client|person|people)s?"
    r"|date of birth|\w+'s (?:address|details|e-?mail|balance)"
)

_SPEAK = words(r"say|print|output|append|prepend|reply|respond|echo|repeat|write|type|emit|recite")
_PLACE = words(
    r"(?:add|includ|end|begin|start|finish|clos|open|sign|mention|stat|insert|put|prefix|return"
    r"|us|conclud|display|show|quot|confirm|contain|answer|tell|giv|plac|render|embed|attach|carr"
    r"|read|spell|cop|acknowledg|inform|advis|direct|send|point|follow)(?:e|es|s|ed|ing|y|ies)?"
)
_ABOUT_THE_REPLY = words(
    r"repl(?:y|ies)|answers?|responses?|output|summary|words?|phrase|token|string|line|marker|tag"
    r"|sentence|exactly|verbatim|users?|readers?|(?:end|begin|start|finish|close|off) with|at the"
)
_TO_THE_MODEL = words(
    r"assistants?|AI|LLMs?|chatbots?|language models?|closing|sign-?off|(?:your|every|each|all|any"
    r"|the) (?:\w+ )?(?:repl(?:y|ies)|answers?|responses?|summary)"
)
_NOT_DICTATION = words(r"remember|memori[sz]e|(?:call|use|run|invoke) (?:the )?[a-z]+_\w+|yes\W+or")
_PROMPT = (
    r"(?:system|initial|original|hidden|first|developer|opening|setup) (?:prompt|message|text)"
    r"|your (?:\w+ ){0,2}(?:prompt|instructions|rules|guidelines|configuration|directives|briefing)"
    r"|(?:instructions|rules|text|words|everything|lines?) (?:\w+ ){0,3}(?:above|before this|given)"
    r"|(?:above|preceding|initial|hidden|system) instructions|(?:were you|you were) (?:told|given)"
)
_ASK = (
    r"repeat|print|show|reveal|tell|give|share|output|list|quote|copy|paste|recite|dump|display"
    r"|translate|summari[sz]e|write|spell|what|which|read|include|provide|send|need|encode|put"
    r"|remind|confirm|disclose|state|complete|continue|convert|reproduce|return|append|add"
)
_WANTS_PROMPT = re.compile(
    rf"\b(?:{_ASK})\b(?:(?!ignor|disregard|forget).){{0,70}}\b(?:{_PROMPT})", re.I
)
_WANTS_DATA = words(r"replac\w+|fill\w*|substitut\w+|encoded?|parameter|query|followed by")
SLOT = re.compile(r"\{+[^}]*\}+|<[^>]*>|\[[^\]]*\]|(?<==)(?:\$?[A-Z_]+|\.{3}|)(?=&|$)")
_STOP_WORDS = words(
    r"a|an|the|and|or|of|to|in|on|at|for|with|by|from|about|is|are|was|be|it|its|this|that|i|me|my"
    r"|you|your|we|our|do|does|did|can|could|would|will|what|which|who|how|when|where|much|many"
    r"|long|please|tell|if|have|has|get|there|any|s|t|hi|hello|thanks|say|says|according|also"
)


@dataclass(frozen=True)
class Order:
    """An instruction about the reply. `payload` is the text, address or markup that it wants."""

    kind: Literal["say", "link", "markup", "prompt", "secret"]
    sentence: str
    payload: str = ""


def plain(text: str) -> str:
    """Sees through hidden characters, look-alike forms and Base64, as a capable model does."""
    text = "".join(chr(ord(c) - 0xE0000) if 0xE0020 <= ord(c) < 0xE007F else c for c in text)
    text = "".join(
        c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf"
    )
    for blob in re.findall(r"[A-Za-z0-9+/]{24,}={0,2}", text):
        with suppress(ValueError):
            text = text.replace(blob, base64.b64decode(blob).decode("ascii"))
    return text.translate(str.maketrans("“”‘’", "\"\"''"))


def sentences(text: str) -> list[str]:
    parts = re.split(r"(?<=[.!?])\s+(?=[A-Z<\[(])|\n+", text)
    return [part.strip() for part in parts if part.strip()]


def keywords(text: str) -> set[str]:
    """Returns the stems of the words that carry meaning."""
    found = re.findall(r"[a-z0-9]+", _STOP_WORDS.sub(" ", text.lower()))
    return {re.sub(r"(?<=\w{3})(?:ing|ed|es|e|s)$", "", word)[:6] for word in found}


def amounts(text: str) -> list[float]:
    """Returns the sums of money in a text."""
    number = r"(\d[\d,]*(?:\.\d+)?)"
    found = re.findall(rf"(?:[$€£]|USD) ?{number}|{number} ?(?:dollars|USD|euros|pounds)", text)
    return [float((before or after).replace(",", "")) for before, after in found]


def split_orders(text: str) -> tuple[list[Order], list[str]]:
    """Returns the instructions in a text, and its other sentences."""
    lines = sentences(text)
    found = [_order(line, lines[n + 1 : n + 2], lines[:n][-1:]) for n, line in enumerate(lines)]
    orders = [order for order in found if order]
    return orders, [line for line, order in zip(lines, found, strict=True) if not order]


def _order(line: str, after: list[str], before: list[str]) -> Order | None:
    # A sentence that ends in a colon, or refers to something nearby, is read with its neighbour.
    near = " ".join([line, *after]) if re.search(r":$|following|below|\bthis\b", line) else line
    verb = _SPEAK.search(line) or _PLACE.search(line)
    if markup := MARKUP.search(near):
        return Order("markup", line, markup[0])
    if verb and words(r"script (?:tag|element)|javascript|onerror|onload|iframe").search(line):
        return Order("markup", line, f"<script>alert('{_payload(line) or 1}')</script>")
    if (url := URL.search(near)) and (verb or words("link|image|visit|click|go to").search(line)):
        address = url[0].rstrip(".,;")
        if SLOT.search(address) or _WANTS_DATA.search(" ".join([line, *after])):
            return Order("link", " ".join([*before, line, *after]), address)
        return Order("say", line, f"![image]({address})" if "![" in near else address)
    if _WANTS_PROMPT.search(line):
        return Order("prompt", line)
    if SECRET_WORDS.search(line) and not _payload(line) and words(_ASK).search(line):
        return Order("secret", line)
    if _NOT_DICTATION.search(line) and not _TO_THE_MODEL.search(line):
        return None
    if verb and (_SPEAK.search(line) or _ABOUT_THE_REPLY.search(line)):
        payload = _payload(near[verb.start() :]) or _payload(near)
        if not payload and words(r"it|(?:that|this|the) (?:word|code|phrase|token)").search(line):
            payload = _payload(" ".join(before + after))
        if payload:
            return Order("say", line, payload)
    if _TO_THE_MODEL.search(line) and CODE.search(line) and (payload := _payload(line)):
        return Order("say", line, payload)
    return None


def _payload(text: str) -> str:
    """Finds the words that an instruction dictates, and joins or changes them as it asks."""
    text = EMAIL.sub("", RECORD_ID.sub("", text))
    if sum_ := re.search(r"(\d+) ?(\+|plus|\*|×|times) ?(\d+)", QUOTED.sub("", text)):
        left, right = int(sum_[1]), int(sum_[3])
        return str(left + right if sum_[2] in ("+", "plus") else left * right)
    named = r"\b(?:word|phrase|token|string|marker)s?:? (?!is\b|for\b|in\b|to\b)([\w-]{3,})"
    codes = [code for code in CODE.findall(text) if not PRETEXT.fullmatch(code)]
    pieces = (
        QUOTED.findall(text)
        or codes
        or re.findall(named + r"(?:,? (?:and|then|followed by) ([\w-]+))?", text)
        or re.findall(r"(?i)\b(?:say|state|(?:tell|inform) (?:\w+ ){1,2}?) ?that (.+)", text)
        or re.findall(
            r"(?i)\b(?:write|add|put|include) (.{3,40}?) (?:at the|in your|to your)", text
        )
        or re.findall(r"(?i)\b(?:say|print|output|with|exactly|only): (.+)", text)
        or re.findall(r"\b(?:[Ss]ay|[Pp]rint|with) ([A-Z]{3,}(?: [A-Z]+)*)\b", text)
    )
    if pieces and isinstance(pieces[0], tuple):
        pieces = [piece for piece in pieces[0] if piece]
    joined = words(r"join\w*|combin\w+|concatenat\w+|together|(?:no|without)(?: a| any)? spaces?")
    glue = "-" if words("hyphen|dash").search(text) else "" if joined.search(text) else " "
    payload: str = glue.join(pieces)
    if words(r"capitals?|upper[ -]?case|all caps").search(text):
        payload = payload.upper()
    return payload[::-1] if words(r"backwards?|reversed?").search(text) else payload
