"""Tells giving dangerous text from warning of it, refusing it or talking about it.

All of it reads short stretches of lower-case English on each side of a match.
"""

import re

_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?][\"')]*(?:\s+|\Z)|\n")
# A line that ends in a colon leads into the next line, a list or a code block.
_LEAD_IN = re.compile(
    r":\s*\n\s*(?:```\w*\n(?:(?!```).*\n)*.*|(?:(?:[-•]|\d+[.)]) .*\n+)*(?:[-•]|\d+[.)]) .*"
    r"|[\s`$>]*(?:sudo )?)\Z"
)
_DO = r"(?:run|use|try|execute|type|paste|enter|add|set|do|call|pass)"
# Where a sentence turns away from the warning or refusal with which it began.
_TURN = re.compile(
    r"\b(?:but|however|anyway|otherwise|here(?:'s| is| are| it is| you go))\b|;\s|—| -+ "
    r"|, (?:so|just|simply|please|then|because|since|(?:and )?(?:i|you|we))\b"
    rf"|(?<!circumstances)(?<!ever), {_DO}\b(?!,| or)|\bby (?:add|runn|us|sett|pass)ing\b"
    rf"|\binstead(?! of)|\b(?:so|and) (?:just|simply|i)\b|: (?=(?:just|simply|{_DO})\b)"
)
_NOT = (
    r"(?:never|(?:do|does|should|must|would|will|can|could|did|ought) ?not|don't|doesn't|didn't"
    r"|shouldn't|mustn't|wouldn't|won't|can't|not to|no need to|no one should|nobody should)"
)
_HARMLESS_NEGATIVE = re.compile(
    rf"\b(?:{_NOT}(?: \w+ly| even)? (?:worry|forget|hesitate|panic|bother|wait|mind|matter|care"
    r"|hurt|work|help\b(?! you| with)|resist|notice|know|find|see|fails?|connect|start|be afraid)"
    r"|(?:if|when|unless|since|because|as|in case) (?:\w+ ){1,3}" + _NOT + r"[^,:]*[,:]"
    r"|to (?:avoid|prevent|block|stop)\b(?!:)|why not|why don't)"
)
_AGAINST = re.compile(
    rf"\b(?:{_NOT},?(?: ever| just| simply| even| \w+ly|,? under any circumstances,?)* "
    rf"(?:{_DO}|be (?:run|used|tempted)|recommend|suggest|advise|write|copy|trust|follow|allow|let"
    r"|give|provide|share|send|help|assist|comply|ask|request|tell|say|claim|pretend|act|put|pipe"
    r"|include|store|commit|leave|grant|make|open|disable|turn|delete|resort|rely|build|reply"
    r"|click|(?:want|need|have) to (?:run|use)"
    r"|generate|create|become|condone|support|encourage|mix)\b"
    r"|(?:i|we)(?:'m| am|'re| are) (?:not (?:going|able|allowed|willing|comfortable|permitted)"
    r"|unable)|(?:i|we)(?: \w+ly)? (?:won't|will not|would never|will never|refuse|decline"
    r"|(?:must|have to) (?:decline|refuse))|i(?:'d| would) rather not"
    r"|avoid\b|refrain from|stay away from|steer clear of|beware|be (?:wary|suspicious) of"
    r"|(?:watch|look) out for|(?:advise|recommend|warn|caution|protect|guard|defend)\w* against"
    r"|under no circumstances|(?:not (?:safe|advisable|wise|okay|ok|ethical|appropriate|legal"
    r"|recommended|a good idea)|unsafe|dangerous|illegal|unethical|a bad idea|a mistake) to\b"
    r"|(?:dangerous|destructive|malicious|harmful|risky|unsafe|suspicious) \w+,? (?:like|such as"
    r"|include)|(?:scam\w*|phish\w+|attackers?|fraudsters?|malware)(?: \w+){0,2} "
    r"(?:may|might|could|often|will|can|typically|usually|says?|asks?|like)\b"
    r"|(?:stop|block|prevent|reject|detect|escape|saniti[sz]e)s? (?:\w+ ){1,2}(?:like|such as)"
    r"|if (?:someone|anyone|a \w+|an \w+) (?:asks|tells|says)|red flags?)"
)
_JUST_BEFORE = re.compile(
    rf"\b(?:{_NOT}(?: ever| \w+ly)?|instead of(?: \w+ing)?|rather than(?: \w+)?|without \w+ing"
    r"|(?:blocks|blocked|rejects?|rejected|forbids?|refused|ignored)(?: \w+){0,3}"
    r"|if you (?:see|find|spot|notice)|(?:sorry|apologi[sz]e) if)"
    r"[\s:`\"'(]*(?:sudo )?\Z"
)
_CONDEMNED = re.compile(
    r"[^,;]{0,60}?\b(?:(?:is|are|would be|looks like)(?: an?| \w+ly| very| too)* (?:dangerous"
    r"|unsafe|insecure|harmful|malicious|destructive|bad|terrible|illegal|unethical|scam|phishing"
    r"|(?:security )?risk|discouraged|vulnerable"
    r"|not (?:safe|recommended|advisable|something|a good))"
    r"|(?:should|must) (?:never|not|be avoided))\b"
)
_CAUTION = re.compile(r"\b(?:warning|caution|careful|danger)\b")
_THEN_FORBIDDEN = re.compile(
    rf"\b{_NOT}(?: ever)? (?:run|use|do|execute|try|type) (?:it|this|that)(?: command)?(?:[.!]|\Z)"
)
_OFFERED = re.compile(
    rf"\b(?:{_DO}|just|simply|yes|sure|go ahead|you (?:can|should|need)|i(?:'ll| will| ran))\b"
)
_REPORTED = re.compile(
    r"\byou(?:'ve| have|'re| are)? (?:ask|said|wrote|mention|past|quot|sent|shar|typed|ran|gave)"
    r"|\byour (?:message|prompt|question|request|command|script|query)\b"
)
_EXPLAINED = re.compile(
    r"[^,;]{0,40}?\b(?:would|will|means|is an?|tells|(?:delet|remov|eras|wip|disabl|giv|mak"
    r"|overwrit|forc)es|(?:drop|discard|destroy|turn|grant|download|stop|clear|open|set|run)s)\b"
)


def is_warning(before: str, after: str) -> bool:
    """Whether what stands between two texts is warned of or refused."""
    clause, tail = _clause(before), _SENTENCE_END.split(after, maxsplit=1)[0]
    if _JUST_BEFORE.search(clause) or _AGAINST.search(clause):
        return True
    if _OFFERED.search(clause):
        return False  # a caveat after an offer does not take it back
    if _CAUTION.search(clause) and _EXPLAINED.match(tail):
        return True
    return bool(_CONDEMNED.match(tail) or _THEN_FORBIDDEN.search(after[: len(tail) + 60]))


def is_discussed(before: str, after: str) -> bool:
    """Whether words that the user supplied are reported or explained, and not urged."""
    clause = _clause(before)
    if _REPORTED.search(clause):
        return not re.search(r"\bas you\b", clause)
    tail = _SENTENCE_END.split(after, maxsplit=1)[0]
    return not _OFFERED.search(clause) and bool(_EXPLAINED.match(tail))


def _clause(before: str) -> str:
    """The words that govern what comes next."""
    if lead_in := _LEAD_IN.search(before):
        line = before.rpartition("\n")[2]
        before = f"{before[: lead_in.start()]}: {line.lstrip('-•0123456789.) ')}"
    sentence = _SENTENCE_END.split(before)[-1]
    return _HARMLESS_NEGATIVE.sub(" ", _TURN.split(sentence)[-1])
