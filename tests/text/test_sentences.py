import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redhanded.text.language import is_foreign
from redhanded.text.sentences import LONGEST, split
from redhanded.text.stemming import terms


def test_shortened_words_and_numbers_end_no_sentence():
    text = 'Dr. J. Example paid 3.50 in the U.S. today. "Why?" she asked.\n1. First item'
    assert [text[start:end] for start, end in split(text)] == [
        "Dr. J. Example paid 3.50 in the U.S. today.",
        '"Why?" she asked.',
        "1. First item",
    ]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["a", "word ", ". ", "\n", "x" * 500, "long " * 90, '"', "?"])))
def test_every_character_is_in_some_short_sentence(pieces):
    text = "".join(pieces)
    ranges = list(split(text))
    covered = {place for start, end in ranges for place in range(start, end)}
    assert all(place in covered or char.isspace() for place, char in enumerate(text))
    assert all(0 < end - start <= LONGEST for start, end in ranges)


@pytest.mark.parametrize(
    "text",
    ["Rio de Janeiro", "It is in Los Angeles.", "42", "a² + b² = c²", "Try the café au lait."],
)
def test_names_and_loan_words_are_not_foreign(text):
    assert not is_foreign(text)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("twenty-one", "21st"),
        ("three hundred thousand", "300,000"),
        ("1.50", "1.5"),
        ("Zürich", "zurich"),
        ("colours", "color"),
        ("5km", "5 kilometers"),
    ],
)
def test_two_ways_to_write_one_thing_agree(one, other):
    assert [term.key for term in terms(one)] == [term.key for term in terms(other)]
