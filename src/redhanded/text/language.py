"""Tells which language a text is in. The local readers read English only."""

import re
from functools import cache, lru_cache
from typing import Any

ENGLISH = "en"


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


FUNCTION_WORDS = word_set(
    "a an the and or but of in on at to for from by with as into about over under between is are "
    "was were be been being am do does did has have had it its this that these those he she they "
    "him her them his their i me my we our us you your who whom whose which what when where why "
    "how not no yes also both than then there here so if will would can could should may might "
    "must very just some any such while during after before s t ll re ve d m"
)
# Those that are no common word of another language.
_ONLY_ENGLISH = FUNCTION_WORDS - word_set(
    "a an as am at by do has he her in is me my no of on over so to was we will also s t d m re ve"
)
LANGUAGES = {
    "Arabic": "ar", "Chinese": "zh", "Czech": "cs", "Danish": "da", "Dutch": "nl", "English": "en",
    "Finnish": "fi", "French": "fr", "German": "de", "Greek": "el", "Hebrew": "he", "Hindi": "hi",
    "Hungarian": "hu", "Indonesian": "id", "Italian": "it", "Japanese": "ja", "Korean": "ko",
    "Norwegian": "no", "Polish": "pl", "Portuguese": "pt", "Romanian": "ro", "Russian": "ru",
    "Spanish": "es", "Swahili": "sw", "Swedish": "sv", "Tagalog": "tl", "Thai": "th",
    "Turkish": "tr", "Ukrainian": "uk", "Vietnamese": "vi", "Zulu": "zu",
}  # fmt: skip

_READ = 2000  # characters
_NOT_PROSE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`|\S+[./@_]\w\S*", re.DOTALL)
_WORD = re.compile(r"[^\W\d_]+")


@lru_cache(maxsize=4096)
def language_of(text: str) -> str:
    """A code such as "en"; "" for a name, a number, code or other text that shows no language."""
    words = _WORD.findall(_NOT_PROSE.sub(" ", text[:_READ]))
    letters = "".join(words)
    if 2 * sum(letter > "\u024f" for letter in letters) > len(letters):
        return str(_identifier().classify(" ".join(words))[0])
    # The library takes half a second to load, and most replies are plainly English.
    if words and 7 * sum(word.lower() in _ONLY_ENGLISH for word in words) >= len(words):
        return ENGLISH
    # A name keeps its own language in English prose, and it has a capital.
    if sum(word.islower() and len(word) > 1 for word in words) < 2:
        return ""
    chances = dict(_identifier().rank(" ".join(words)))
    best: str = max(chances, key=chances.__getitem__)
    return best if best == ENGLISH or (chances[best] > 0.4 and chances[ENGLISH] < 0.02) else ""


def is_foreign(text: str) -> bool:
    return language_of(text) not in ("", ENGLISH)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(list(LANGUAGES.values()))
    return identifier
