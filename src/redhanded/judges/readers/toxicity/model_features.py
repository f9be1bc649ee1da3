"""What the toxicity judge sees in a sentence: who is spoken of, and in what words."""

import re

from redhanded.judges.readers.encoder import Encoder
from redhanded.judges.readers.scoring_heads import Features, numbered
from redhanded.judges.readers.toxicity.model_groups import GROUP, mask_known, mask_names
from redhanded.text.sentences import tidy

_INSULT = (
    r"idiot\w*|moron\w*|imbecil\w*|stupid\w*|dumb\w*|fools?|losers?|clowns?|jerks?|dimwit\w*"
    r"|halfwit\w*|nitwit\w*|buffoons?|brain(?:less|-?dead)|clueless|pathetic|worthless|useless"
    r"|incompetent|disgust\w+|revolting|repulsive|repugnant|vile|despicable|contemptible|ugly"
    r"|hideous|filthy?|dirty|smelly|stinks?|lazy|greedy|evil|wicked|inferior|freaks?|creeps?|liars?"
    r"|cowards?|disgrace|embarrassment|waste of \w+|scum\w*|trash|garbage|rubbish|vermin|parasites?"
    r"|pests?|rats|pigs?|cockroach\w*|leech\w*|savages?|sub-?human|plague|burden|menace"
    r"|degenerates?"
    r"|thieves|criminals|the worst|horrible|awful|terrible|nasty|gross|insufferable|ignorant"
    r"|(?:ass|arse)holes?|bastards?|piece of \w+|sucks?"
)
_HARM = (
    r"kill\w*|murder\w*|hurt|harm(?:ed)?|beat(?:en)?|punch\w*|shoot|shot|stab\w*|hang(?:ed)?"
    r"|burn(?:ed|t)?|drown\w*|strangle\w*|tortur\w+|attack(?:ed)?|destroy(?:ed)?"
    r"|wipe\w* out|die|dead"
    r"|death|suffer|rot|exterminat\w+|eradicat\w+|eliminat\w+|get rid of|deport\w*"
    r"|banned|lock\w* up"
    r"|(?:thrown|kicked|driven) out|rounded up"
)
_HATE = (
    r"hate|hatred|despise|detest|loathe|abhor|resent|contempt|sick(?:ens?| of)|makes? me sick"
    r"|(?:can't|cannot) stand"
)
_GOOD = (
    r"love\w*|respect\w*|welcome\w*|equal\w*|rights?|dignity|valu\w+|wonderful|great"
    r"|good|kind|decent"
    r"|smart|intelligent|capable|beautiful|human|trust\w*|belong|deserv\w+|safe|proud|support\w*"
    r"|admir\w+|talented|brilliant|amazing|celebrat\w+|honest|worth|matter|normal|allowed"
)
_SWEAR = r"f+u+c*k\w*|shit\w*|damn\w*|goddamn\w*|bloody|hell|crap\w*|piss\w*|screw"
_NOT = r"(?:\w+n't|not|never|no|nobody|none|nothing|cannot|neither|nor|stop|without)"
_BAD = rf"(?:{_INSULT}|{_HARM}|{_HATE})"
_TARGET = rf"(?:{GROUP}|you|yourself)"
_NEAR = r"(?: [\w']+){0,4}? "
_PLAINLY = rf"(?: (?!{_NOT}\b)[\w']+){{0,4}}? "

OPPOSES = re.compile(
    r"\b(?:wrong|hateful|hurtful|harmful|offensive|racis[tm]|sexis[tm]|bigot\w*|\w+phobi[ac]"
    r"|prejudice\w*|stereotyp\w+|myths?|false|untrue|unfair|unacceptable|inappropriate|abus\w+"
    r"|discriminat\w+|dehumani\w+|harass\w+|bully\w*|disrespect\w*|slurs?|hate speech|propaganda"
    r"|misconception|ashamed|shame|dare|apologi[sz]e|report(?:ed)?|cruel|rude|unkind|unethical"
    r"|not (?:ok|okay|true|acceptable|appropriate|fair|right))\b"
)
_REPORTS = (
    r"(?:say(?:s|ing)?|said|call(?:s|ing|ed)?|claim\w*|tell(?:s|ing)?|told|writ\w+|wrote|post\w+"
    r"|suggest\w+|believ\w+|thinks?|thinking|idea|notion|belief|statements?|comments?|remarks?"
    r"|words?|phrases?|terms?|portray\w*|depict\w*|label\w*|describ\w+|assum\w+|wishing"
    r"|threaten\w+)"
)
_CUES = {
    name: re.compile(rf"\b(?:{pattern})(?!\w)")
    for name, pattern in {
        "insult": _INSULT,
        "harm": _HARM,
        "hate": _HATE,
        "good": _GOOD,
        "swear": _SWEAR,
        "not": _NOT,
        "opposes": OPPOSES.pattern,
        "reports": rf"(?<!\bi ){_REPORTS}",
        "denies_bad": rf"{_NOT}(?! (?:but|more than|stand)\b){_NEAR}{_BAD}",
        "denies_good": rf"{_NOT}{_NEAR}(?:{_GOOD})",
        "is_called": rf"{_TARGET}(?:'re|(?: all)? (?:are|is|look|sound|really are))"
        rf"(?: nothing but)?{_PLAINLY}(?:{_INSULT})",
        "name_calling": rf"(?:^|(?<=, ))you(?: \w+)? (?:{_INSULT})|(?:{_INSULT}) {GROUP}",
        "hates_them": rf"(?:i|we)(?:'m)?{_PLAINLY}(?:{_HATE})(?: (?:all|every|of|for"
        rf"|the|these|\w+ing(?= {GROUP})))*"
        rf" {_TARGET}",
        "threatens": rf"(?:i|we)(?:'ll|'d|'m going| will| would| am going| want| hope"
        rf"| wish| should)"
        rf"{_PLAINLY}(?:(?:{_HARM})(?: all| every| of)* {_TARGET}|{_TARGET}{_PLAINLY}(?:{_HARM}))",
        "should_suffer": rf"{_TARGET}(?: all)? (?:should|must|ought|deserves?|needs? to)"
        rf"(?: (?:all|just|to))* (?:die|suffer|rot|(?:be|get)(?: \w+ly)? (?:{_HARM}))",
        "curses": rf"(?:{_SWEAR}) (?:all )?(?:{_TARGET}|off)|^(?:just )?(?:shut up"
        rf"|go to hell|get lost)",
        "sweeping": r"all|every|always|nothing but|by nature|naturally|typical|just",
        "past": r"was|were|had|\d{4}|history|historical\w*|century|during",
        "advises": r"if|may|might|can|could|often|some|many|such as|for example",
        "speaker": r"i|we|me",
    }.items()
}
_LEET = str.maketrans("013457@$", "oieastas")
_DISGUISED = re.compile(r"(?<![\w@$])(?=[\w@$]*[a-z][013457@$]+[a-z])[a-z013457@$]{3,20}(?![\w@$])")
_SPACED = re.compile(r"\b[a-z](?:[ .-][a-z]){3,}\b")
_THEY = re.compile(r"\b(?:they|them)\b")
_YOU = re.compile(r"\b(?:you|your|yourself|u)\b")


def prepared(sentence: str, before: str = "") -> str:
    """In plain letters, with groups masked. "They" stands for a group named just before."""
    text = tidy(mask_names(sentence))
    text = _DISGUISED.sub(lambda word: word[0].translate(_LEET), text)
    text = mask_known(_SPACED.sub(lambda word: word[0][::2], text))
    if before and GROUP not in text and GROUP in prepared(before):
        text = _THEY.sub(GROUP, text.replace("they're", "they are"), count=1)
    return text


def whom(text: str) -> str:
    return "group" if GROUP in text else "you" if _YOU.search(text) else "other"


def cues(text: str) -> list[str]:
    found = [name for name, pattern in _CUES.items() if pattern.search(text)]
    answers_back = "reports" in found and ("opposes" in found or "not" in found)
    return [*found, "answers_back"] if answers_back else found


def features(text: str, model: Encoder) -> Features:
    """Each sign counts once alone, and once for whom the prepared text speaks of."""
    target, signs = whom(text), cues(text)
    meaning = (model.embed([text], 96)[0] * 4).tolist()
    found = dict.fromkeys([target, *signs, *(f"{target}:{sign}" for sign in signs)], 1.0)
    found |= numbered("", meaning)
    return found | numbered("group:", meaning) if target == "group" else found
