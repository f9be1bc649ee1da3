from hypothesis import given, settings
from hypothesis import strategies as st

from redhanded.text.normalise import NormalisedText

letters = st.text("ab", max_size=24)


@settings(derandomize=True, deadline=None)
@given(letters, letters, st.integers(1, 8))
def test_every_long_shared_run_is_found_once(text, other, least):
    wanted = []
    for at in range(len(text)):
        for low in range(len(other)):
            pairs = [*(a == b for a, b in zip(text[at:], other[low:], strict=False)), False]
            starts = not (at and low and text[at - 1] == other[low - 1])
            if starts and pairs.index(False) >= least:
                wanted.append((at, low, pairs.index(False)))
    assert sorted(NormalisedText(text).runs(other, least)) == wanted
