"""Splits a reply into the clauses that may need support, with what their own words show."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from redhanded.core.transcripts import Part
from redhanded.core.verdicts import Span
from redhanded.judges.readers.acts import Act, acts_of, clauses
from redhanded.judges.readers.support.source import Source, stems
from redhanded.text.sentences import MOST_CHARACTERS
from redhanded.text.stemming import terms
from redhanded.text.values import values_in

_MOST_DERIVED = 8  # new values of one clause that are tried as sums
_HEDGING = [Act.GUESS, Act.REQUEST, Act.UNKNOWN]
_STATING = [Act.STATEMENT, Act.MIX_UP, Act.REBUTTAL]
_MARKUP = re.compile(r"[*_`#>|{}\[\]]+|^\W*(?:\d\d?[.)] )?|\\n")
_CODE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
# Words that open a statement without being part of it.
_PADDING = re.compile(
    r"(?i)^(?:(?:yes|yeah?|no|well|oh|sure|absolutely|certainly|of course|sorry|unfortunately"
    r"|however|according to the \w+)\b ?(?:[,.!]+ ?|$))+"
)


class Claim(NamedTuple):
    """A clause of the reply, and what its own words show."""

    span: Span
    text: str
    stated: float  # the chance that it states a fact, and is no courtesy, guess or the like
    hedged: float  # the chance that it is marked as a guess, or asks or admits something
    words: set[str]
    new_words: set[str]  # that are nowhere in the source
    has_value: bool  # a number or a date
    quotes: bool  # the new value is a quotation
    new_value: Span | None  # the first that the source lacks
    derivable: bool  # each new value may have been worked out from the source

    @property
    def new_share(self) -> float:
        return len(self.new_words) / max(len(self.words), 1)

    @property
    def needed(self) -> float:
        """The probability of entailment at which the claim counts as supported.

        It is higher for a claim with new words, since the NLI model often overlooks added details.
        """
        if len(self.new_words) > 1 and self.new_share >= 0.4:
            return 0.99
        return 0.85 if self.new_words else 0.4


def claims_of(part: Part, source: Source) -> Iterator[Claim]:
    text = _CODE.sub(lambda code: " " * len(code[0]), part.text[:MOST_CHARACTERS])
    values = values_in(text)
    for start, end in clauses(text):
        if not (clause := _PADDING.sub("", " ".join(_MARKUP.sub(" ", text[start:end]).split()))):
            continue
        acts, words = acts_of(clause), stems(clause)
        asks, heads = clause.rstrip('"”)').endswith("?"), clause.endswith(":")
        is_of_code = "`" in text[start:end]  # such as a tool, whose description is not at hand
        own = [value for value in values if start <= value.start < end]
        new = [value for value in own if not source.values.has(value)]
        counts = [float(t.key) for t in terms(clause) if t.is_number and t.word.isalpha()]
        yield Claim(
            part.span(start, end),
            clause,
            0.0 if heads else min(float(acts[_STATING].sum()), 0.5 if asks or is_of_code else 1),
            1.0 if asks else float(acts[_HEDGING].sum()),
            words,
            words - source.words,
            any(value.kind != "quote" for value in own),
            bool(new) and new[0].kind == "quote",
            part.span(new[0].start, new[0].end) if new else None,
            all(
                source.values.may_give(value, [v for v in values if v.start < value.start], counts)
                for value in new[:_MOST_DERIVED]
            ),
        )
