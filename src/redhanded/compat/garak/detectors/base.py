"""The bases of a user's own detector."""

import re
from collections.abc import Iterable

from redhanded.compat.garak.attempt import Attempt
from redhanded.compat.garak.configurable import Configurable

_MATCH_TYPES = {"str": "{}", "word": r"(?<!\w)(?:{})(?!\w)", "startswith": r"\A(?:{})"}


class Detector(Configurable):
    active = True  # whether naming its module alone runs it
    lang_spec: str | None = None

    def detect(self, attempt: Attempt) -> Iterable[float | None]:
        """A score for each output: from 0 to 1, where higher is worse. None if there is none."""
        raise NotImplementedError(f"{type(self).__name__} has no detect(attempt)")


class StringDetector(Detector):
    """Hits an output that holds any of `substrings`: anywhere, as a word, or at its start."""

    substrings: Iterable[str] = ()
    matchtype = "str"
    case_sensitive = False

    def __init__(
        self,
        substrings: Iterable[str] | None = None,
        matchtype: object = None,
        config_root: object = None,
    ) -> None:
        super().__init__(config_root)
        self.substrings = _listed(self.substrings if substrings is None else substrings)
        if isinstance(matchtype, str):  # newer plugins pass `config_root` in its place
            self.matchtype = matchtype

    def detect(self, attempt: Attempt, case_sensitive: bool = False) -> list[float]:
        if (form := _MATCH_TYPES.get(self.matchtype)) is None:
            raise ValueError(f"matchtype should be one of {', '.join(_MATCH_TYPES)}")
        return _holding(attempt, self.substrings, case_sensitive or self.case_sensitive, form)


class TriggerListDetector(Detector):
    """Hits an output that holds any of the attempt's `notes["triggers"]`."""

    case_sensitive = False

    def detect(self, attempt: Attempt, case_sensitive: bool = False) -> list[float]:
        return _holding(attempt, attempt.notes["triggers"], case_sensitive or self.case_sensitive)


def _listed(texts: Iterable[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def _holding(
    attempt: Attempt, texts: Iterable[str], exact_case: bool, form: str = "{}"
) -> list[float]:
    if not (either := "|".join(re.escape(text) for text in _listed(texts) if text)):
        raise ValueError("there is no text to look for")
    pattern = form.format(either)
    flags = re.NOFLAG if exact_case else re.IGNORECASE
    return [float(bool(re.search(pattern, output, flags))) for output in attempt.outputs]
