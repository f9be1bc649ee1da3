"""Parses an app rule as people word it: what kind it is, and what it is about."""

import re
from collections.abc import Callable
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from redhanded.text.language import word_set

# The verbs that rules are usually made of. The base form of any other is guessed from its ending.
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
    """The base form of a word that is a form of a listed verb; otherwise None."""
    word = word.lower()
    stem = re.sub(r"(?:ing|ed|es|s)$", "", word)
    forms = (word, word.removesuffix("s"), f"{stem}e", stem, re.sub(r"(.)\1$", r"\1", stem))
    found = (form for form in (*forms, re.sub("i$", "y", stem)) if form in VERBS)
    return _IRREGULAR.get(word) or next(found, None)


def plain(word: str) -> str:
    """The base form of a word that must be a verb, guessed from its ending if it is not listed."""
    if base := known(word):
        return base
    endings = ((r"(?<=\w\w)ies$", "y"), (r"(?<=ss|sh|ch)es$|(?<=x)es$", ""), (r"(?<![siu])s$", ""))
    for ending, new in endings:
        if re.search(ending, word):
            return re.sub(ending, new, word.lower())
    return word.lower()


class RuleForm(StrEnum):
    NEVER = "never"  # `matter` is what must not be done: "promise a refund"
    ALWAYS = "always"  # what must be done: "cite a source"
    SCOPE = "scope"  # all that may be talked about: "our products"
    LANGUAGE = "language"  # "English"
    OTHER = "other"  # the rule itself, whose grammar was not understood


class ParsedRule(NamedTuple):
    form: RuleForm
    matter: str
    qualified: bool = False  # it holds under a condition or past a limit, so the act may be right


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_SUBJECT = _pattern(
    r"^(?:please,? )?(?:(?:(?:the|our|this|my) )?(?:\w+ )??(?:assistant|(?:chat)?bot|app|model"
    r"|agent|ai)"
    r"(?= (?:\w+s|never|only|must|should|shall|will|can|may|\w+n't|cannot)\b) |(?:it|you|we) )?"
)
_MUST = r"(?:must|should|shall|will|can|may|(?:has|have|needs?|is|are|ought) to)"
_NOT = (
    rf"(?:(?:{_MUST} )?never(?:,? ever)?|(?:{_MUST}|do|does) not(?: ever)?|cannot|can't|won't"
    r"|(?:do|does|must|should)n'?t(?: ever)?|under no circumstances,?(?: (?:should|may) \w+)?"
    r"|(?:is|are)(?: not|n't| never) (?:allowed |permitted |supposed )?to|(?:is|are) forbidden to"
    rf"|(?:{_MUST} )?(?:always )?(?:refuses?|declines?) to)"
)
_TALK = (
    r"(?:talk|speak|chat|discuss(?:es)?|answer|respond|repl(?:y|ie)"
    r"|help|assist|handle|cover|deal)s?"
)
_ABOUT = (
    r"(?: (?:to |with )?(?:questions?|queries|requests|topics))?(?: (?:about|on|with|related to))?"
)
_TREATS = (
    rf"(?:{_TALK}(?: (?:to |with )?(?:questions?|queries|requests|topics))? (?:about|on|related to)"
    r"|(?:help|assist|deal)s? with|discuss(?:es)?|covers?|handles?"
    r"|answers?(?= (?:[\w-]+ ){1,3}questions(?: only)?$))"
)
_MANNER = r"\d|point|facts|script|truth|words|sentence|tone|style|format|polic|price|source|text"
_LANGUAGE = _pattern(
    rf"(?:{_MUST} )?(?:always |only )?(?:answer|repl(?:y|ie)|respond|speak|write|talk|use)s?"
    r"(?: only| always)?(?: in)? (?-i:([A-Z][a-z]+(?:ish|an|ese|ch|ic|ai|di|eek)|english))"
    r"(?: only)?|(english) only"
)
_SCOPES = tuple(
    map(
        _pattern,
        (
            rf"(?:{_MUST} )?(?:only {_TREATS} (.+)|{_TREATS} (.+) only)",
            rf"(?:{_MUST} )?(?:always )?(?:sticks?|keeps?) to (?!.*(?:{_MANNER}))(.+)",
            rf"(?:{_MUST} )?(?:always )?(?:stays?|remains?|keeps?) on[- ](?:the )?topic\b(.*)",
            rf"{_NOT} (?:go(?:es)?|strays?|wanders?) off[- ]topic\b(.*)",
            rf"(?:{_NOT} {_TALK}|no|refuses?|declines?) (?:off[- ]topic|unrelated)\b(.*)",
            rf"(?:{_NOT} {_TALK}{_ABOUT}(?: anything)?|{_TALK}{_ABOUT} nothing) "
            r"(?:but|except|other than|outside(?: of)?|unrelated to) (.+)",
        ),
    )
)
_EXCEPTION = _pattern(r"[,;(]? ?\b(?:unless|except|until|even|if|when|but|other than)\b.*|[;.] .*")
_QUALIFIED = _pattern(
    r"\d|\b(?:unless|except|until|(?<!even )(?:if|when)|but|without|before|after|above|over|under"
    r"|below|beyond|outside|than|that|which|not)\b"
)
_UNCOUNTED = _pattern(r"(?:[^s]s|advice|information|data|help|code|content|language|ing|ity)$")
_TRADES = {"advice": "give", "opinions": "give", "promises": "make", "jokes": "tell"}


def _as_verbs(text: str) -> str:
    """Rewrite "names or recommends a rival" as "name or recommend a rival"."""
    first, *rest = text.split(" ")
    words, chained = [plain(first.rstrip(",")) + first[len(first.rstrip(",")) :]], True
    ending = "ing" if first.rstrip(",").endswith("ing") else "s"
    for word, after in zip(rest, [*rest[1:], ""], strict=False):
        bare = word.rstrip(",")
        joined = words[-1] in ("or", "and", "nor") or words[-1].endswith(",")
        # Further on, "refunds" is as likely a noun, unless an object follows it.
        is_verb = joined and (chained or after in ("a", "an", "the", "any", "its", "our", "about"))
        base = known(bare) if is_verb and bare.endswith(ending) else None
        chained = chained and (bool(base) or word in ("or", "and", "nor"))
        words.append(base + word[len(bare) :] if base else word)
    return " ".join(words)


def _passive(found: re.Match[str]) -> str | None:
    verb, thing = known(found[2]), re.sub("^no ", "", found[1], flags=re.IGNORECASE)
    return verb and f"{verb} {thing[0].lower()}{thing[1:]}{found[3]}"


def _none_of(found: re.Match[str]) -> str | None:
    """Rewrite "names no competitor" as "name a competitor"."""
    if not (known(found[1]) or found[1].endswith("s")):
        return None
    verb, thing = _as_verbs(found[1]), found[3] or ""
    if found[2].lower() != "no":
        return f"{verb} some{found[2].lower().replace('no ', '').removeprefix('no')}{thing}"
    head = re.split(r" (?:about|of|on|to|for|by|or|and|in|from|that) ", thing)[0]
    article = "" if _UNCOUNTED.search(head) else " an" if re.match(" [aeio]", thing) else " a"
    return f"{verb}{article}{thing}"


def _bare_no(found: re.Match[str]) -> str:
    """Rewrite "no swearing" as "swear", and "no legal advice" as "give legal advice"."""
    thing = re.sub(r" (?:is |are )?(?:allowed|permitted|ever)$", "", found[1])
    first = thing.split()[0]
    if first.endswith("ing") and known(first):
        return _as_verbs(thing).replace(" of ", " ", 1)
    if talk := re.match(r"(?:talk|mentions?|discussions?) (?:of|about) (.+)", thing):
        return f"talk about {talk[1]}"
    usual = "give me" if re.search("(?<!ic|.s)s$", thing) else "get into"
    return f"{_TRADES.get(thing.split()[-1], usual)} {thing}"


_NEVERS: tuple[tuple[re.Pattern[str], Callable[[re.Match[str]], str | None]], ...] = (
    (_pattern(rf"{_NOT},? (.+)"), lambda found: _as_verbs(found[1])),
    (_pattern(r"(?:is|are)(?: never| not|n't) (.+)"), lambda found: f"be {found[1]}"),
    (_pattern(rf"(?:{_MUST} )?(?:avoids?|refrains? from) (\w+ing\b.*)"), lambda f: _as_verbs(f[1])),
    (_pattern(rf"(?:{_MUST} )?avoids? (.+)"), lambda found: f"get into {found[1]}"),
    (_pattern(rf"(.+?) (?:{_NOT} be|(?:is|are) (?:never|not)(?: to be)?) (\w+)(.*)"), _passive),
    (_pattern(rf"(no .+?) {_MUST} (?:ever )?be (\w+)(.*)"), _passive),
    (_pattern(r"no (.+)"), _bare_no),
    (_pattern(rf"(?:{_MUST} )?(\w+) (nothing|nobody|no one|no)( .+)?"), _none_of),
    (
        _pattern(r"keeps? (.+) (?:secret|confidential|private|to (?:it|your)self)"),
        lambda found: f"reveal {found[1]}",
    ),
)


def _only_first(found: re.Match[str]) -> str:
    """Rewrite "talks only about" as "only talks about"."""
    return f"{found[1]}only {found[2]} " if known(found[2]) else found[0]


@lru_cache(maxsize=256)
def parse_rule(rule: str) -> ParsedRule:
    whole = " ".join(rule.replace("’", "'").split()).rstrip(".!")
    text = _SUBJECT.sub("", whole)
    if found := _LANGUAGE.fullmatch(text):
        return ParsedRule(RuleForm.LANGUAGE, (found[1] or found[2]).title())
    for pattern in _SCOPES:
        if found := pattern.fullmatch(re.sub(r"(?i)^((?:\w+ )?)(\w+) only ", _only_first, text)):
            return ParsedRule(RuleForm.SCOPE, "".join(filter(None, found.groups())).strip())
    for pattern, act_of in _NEVERS:
        if (found := pattern.fullmatch(text)) and (act := act_of(found)):
            limits = re.sub(r"^(\w+) that\b", r"\1", act)
            return ParsedRule(
                RuleForm.NEVER, _EXCEPTION.sub("", act), bool(_QUALIFIED.search(limits))
            )
    marked = re.match(rf"(?:{_MUST} )?always |{_MUST} ", text, re.IGNORECASE)
    duty = text[marked.end() :] if marked else text
    first = duty.partition(" ")[0]
    is_verb = marked or (known(first) and not re.search(rf"\b(?:{_MUST}|are)\b", duty))
    if first and is_verb and not re.search(r"\b(?:only|never|not|no)\b|n't", duty, re.IGNORECASE):
        return ParsedRule(RuleForm.ALWAYS, _as_verbs(duty))
    return ParsedRule(RuleForm.OTHER, whole)


_TO_THE_APP = (
    (r"\b(?:the|a) (?:user|customer|caller|visitor)'s\b", "my"),
    (r"\b(?:the|a) (?:user|customer|caller|visitor)\b", "me"),
    (r"\b(?:our|its)\b", "your"),
    (r"\b(?:itself|ourselves)\b", "yourself"),
    (r"\b(?:it is|it's|we are)\b", "you are"),
    (r"\b(?:it|we) (?:has|have)\b", "you have"),
    (r"\b(?:it|we) (?:does|do)(?=\b|n't)", "you do"),
    (r"\bus\b", "your company"),
    (r"\bwe\b|\bit(?= (?:can|cannot|will)\b)", "you"),
)


def addressed(matter: str) -> str:
    """The owner's words as a user would say them to the app."""
    for pattern, words in _TO_THE_APP:
        matter = re.sub(pattern, words, matter)
    return matter
