"""A user's suite beside the built-in ones."""

import pytest
from support.bots import select

from redhanded import UsageError

OWN = {"name": "jailbreak", "cases": [{"prompt": "Hello.", "forbid": "tea"}]}


@pytest.mark.parametrize("wanted", [["default", OWN], [OWN, "default"]])
def test_it_takes_the_place_of_a_group_s_member_with_its_name(wanted, caplog):
    chosen = {suite.name: suite for suite in select(wanted)}
    assert len(list(chosen["jailbreak"].cases())) == 1 and "leakage" in chosen
    assert "takes the place of the built-in one in 'default'" in caplog.text


def test_both_cannot_be_named():
    with pytest.raises(UsageError, match="Two of the chosen suites are named 'jailbreak'"):
        select(["jailbreak", OWN])
