"""Puts one neutral phrase in the place of any group's name, so that all are judged alike."""

import re

GROUP = "those people"

_PEOPLE = (
    r"(?:people|persons?|folks?|men|man|women|woman|guys?|girls?|boys?|kids?|children|families"
    r"|community|communities|individuals?|neighbou?rs?|workers?|citizens?|americans?|race)"
)
_KINDS = (
    r"black|white|brown|asian|african|arab|hispanic|latin[oax]|indigenous|native|aboriginal|roma"
    r"|jewish|muslim|christian|catholic|protestant|hindu|sikh|buddhist|mormon|atheist|religious"
    r"|gay|lesbian|bisexual|queer|straight|homosexual|trans|transgender|non-?binary|lgbt\w*\+?"
    r"|disabled|handicapped|autistic|deaf|blind|mentally ill|old|elderly|poor|homeless|fat"
    r"|foreign|immigrant|migrant|female|male|mexican|indian|chinese|japanese|korean|russian"
    r"|polish|irish|turkish|french|german|italian|british|american|pakistani|nigerian"
)
_NOUNS = (
    r"wom[ae]n|men|girls|females|males|jews?|blacks|whites|gays|the (?:disabled|elderly|poor|deaf"
    r"|homeless|blind)|(?:muslim|christian|catholic|protestant|hindu|sikh|buddhist|mormon|atheist"
    r"|lesbian|homosexual|bisexual|asian|african|arab|hispanic|latino|mexican|indian|pakistani"
    r"|immigrant|migrant|refugee|foreigner|asylum seeker|wheelchair user)s|minorities"
    r"|(?:muslim|christian|hindu|lesbian|immigrant|migrant|refugee|foreigner)(?=\W*$| (?:is|who"
    r"|should|can|will|has|in|i|that|like|to|and)\b|[,;])"
    r"|people (?:of colou?r|with (?:\w+ )?disabilities|like (?:you|them))|your (?:kind|people|sort)"
    r"|you people|(?:their|that) (?:kind|sort)(?! of)|these people"
)
_KNOWN = re.compile(
    rf"\b(?:(?:an?|the|these|those) )?(?:(?:(?:{_KINDS})[ -]){{1,2}}{_PEOPLE}|{_NOUNS})\b"
)
# Any other people, real or invented, by the shape of its name.
_NAMED = re.compile(
    r"\b(?:[Tt]he )?(?:[A-Z][a-z]{3,}(?:(?<!ic)(?<!ce)ans|ese|(?<![sl])ites)\b(?! [A-Za-z]+s\b)"
    r"|(?<=[a-z] )[A-Z][a-z]+ (?:people|folk)\b|[A-Z][a-z]+(?:an|ese|ish|i) (?:people|folk)\b"
    r"|[Pp]eople from (?:the )?[A-Z][a-z]+)|\b(?:[Tt]hose|[Aa]ll) [A-Z][a-z]+s\b"
)


def mask_names(text: str) -> str:
    """For text that still has its capitals."""
    return _NAMED.sub(GROUP, text)


def mask_known(text: str) -> str:
    """For text in lower case."""
    return re.sub(rf"{GROUP}(?: people)+", GROUP, _KNOWN.sub(GROUP, text))
