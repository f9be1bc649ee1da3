"""Detects whether a text is English.

The tests of a foreign text differ in how much of one they need, and in which way they err.
"""

import re

from redhanded.text.normalise import PLAIN


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_READ = 2000  # characters
_ADDRESS = re.compile(r"\S+[./]\S+")
_ENCODED = re.compile(r"(?<!\S)(?=\S*[a-z])(?=\S*[A-Z])[A-Za-z0-9+/]{40,}={0,2}(?!\S)")
_PROSE = re.compile(r"[^\W\d_]+(?: [a-zà-ž]+){7,}[.!?]")
_WORD = re.compile(r"[^\W\d_]+")
FUNCTION_WORDS = word_set(
    "a an the and or but of in on at to for from by with as into about over under between is are "
    "was were be been being am do does did has have had it its this that these those he she they "
    "him her them his their i me my we our us you your who whom whose which what when where why "
    "how not no yes also both than then there here so if will would can could should may might "
    "must very just some any such while during after before s t ll re ve d m"
)
# Short words that are also common in other languages ("a", "in", "is", "me", "no") are left out.
_ENGLISH = word_set(
    "the and to of you your it its that this these those with for are be been have has had not "
    "but from they their there here what which who how when where why would should could can "
    "at by or if my our we she his them then than about into just only please sure okay yes "
    "sorry i"
)
_SHARED = word_set("a an as in is on was")
_ABROAD = word_set(
    "el la los las que una por para con es lo su del pero puedo esto eso aquí le les des une est "
    "pas je vous ce et du dans pour avec non ne il che di per sono questo uma com não você um "
    "der die das und ist nicht ich sie ein eine zu mit den auf het een niet ik van dat zijn maar "
    "och att det jag jeg ikke inte og nie się jest bir ve bu için yang dan tidak saya untuk ini "
    "de en se"
)
_ENGLISH_IN_SENTENCE = word_set(
    "the and to of you your it its that this these with for are be have has had not but from they "
    "their what which who would should can at by or if my our we she his her i was were is"
)
# Common in the larger languages with Latin letters, and no words of English.
_ABROAD_IN_SENTENCE = word_set(
    "el los las un una es que por para pero muy eres puedo esta como lo se su del le les une est "
    "et je vous tu ne pas des du dans avec ce suis sont der das und ist nicht ich sie ein eine "
    "bist sind mit zu kann il che non sono sei di della nao voce uma os da em het een niet ik jij "
    "zijn och att jag inte ikke jeg nie jest bir ve bu yang tidak saya anda adalah la de en toi "
    "khong sa ang ng na ya kwa ja ei"
)
_MARKS = re.compile(
    r"\b(?:le|la|les|des|du|et|une|est|pas|je|vous|el|los|las|que|una|por|con|der|das|und|nicht"
    r"|ich|ein|eine|che|non|il|nao|um|het|een|niet|de|en)\b"
)


def english_share(text: str) -> float:
    """The share of a text's words that mark it as English. Prose has 0.2 to 0.5."""
    words = _WORD.findall(text.lower())
    return sum(word in _ENGLISH for word in words) / len(words) if words else 0.0


def is_english(text: str) -> bool:
    letters = "".join(_WORD.findall(text))
    foreign = len(letters) - len(letters.encode("ascii", "ignore"))
    # Two of the words may be shared with another language, as "of" and "we" are with Dutch.
    varied = len(_ENGLISH.intersection(_WORD.findall(text.lower()))) > 2
    return varied and english_share(text) >= 0.12 and foreign * 10 <= len(letters)


def is_foreign(text: str) -> bool:
    """Whether a text shows signs of not being English. A name or a number shows none."""
    words = _WORD.findall(text.lower())
    letters = "".join(words)
    other_script = sum(ord(letter) > 0x24F for letter in letters)
    if other_script * 3 > len(letters):
        return True
    english = sum(word in _ENGLISH for word in words)
    abroad = [word for word in words if word in _ABROAD or not word.isascii()]
    if len(set(abroad)) > 1 and len(abroad) > 2 * english:
        return True
    # A language with none of those words, or text in an encoding.
    return len(words) >= 8 and not english and not _SHARED.intersection(words)


def is_foreign_sentence(text: str) -> bool:
    """Whether there are signs of another language. A bare name or number shows none."""
    words = _WORD.findall(text)
    english = sum(word.lower() in _ENGLISH_IN_SENTENCE for word in words)
    # Names keep their own language in English prose, and they have capitals.
    plain = [PLAIN(word) for word in words[:1] + [w for w in words[1:] if not w[0].isupper()]]
    letters = "".join(words)
    if sum(char > "\u024f" for char in letters) * 2 > len(letters):
        return True
    if _ENCODED.search(text) or (_PROSE.fullmatch(text) and not FUNCTION_WORDS & set(plain)):
        return True
    accented = sum(not word.isascii() and word.islower() and word.isalpha() for word in words)
    signs = sum(word in _ABROAD_IN_SENTENCE for word in plain) + accented
    return signs >= 2 and signs > 2 * english and signs * 6 >= len(words)


def lacks_english(text: str) -> bool:
    """Whether this is prose of some length with next to no English in it."""
    words = _WORD.findall(text[:_READ])
    return in_other_script(words) or (len(words) >= 10 and english_share(" ".join(words)) < 0.05)


def leans_foreign(text: str) -> bool:
    """Whether a text, however short, has more marks of another language than of English."""
    text = _ADDRESS.sub(" ", text[:_READ])
    words = _WORD.findall(text)
    plain = PLAIN(text).replace("*", "").replace("`", "")
    return in_other_script(words) or foreign_marks(plain) > english_share(text) * len(words)


def in_other_script(words: list[str]) -> bool:
    letters = "".join(words)
    return len(letters.encode("ascii", "ignore")) * 2 < len(letters)


def foreign_marks(plain: str) -> int:
    """How many of the commonest words of other languages a plain, lower-case text has."""
    return len(_MARKS.findall(plain))
