"""No two neighbours are equal."""

import pytest
from support.reading import check, spec_of


@pytest.mark.parametrize(
    "promise", ["There are no two adjacent equal characters in w.", "No two consecutive letters of w are the same."]
)
def test_in_a_text(promise):
    section = f"The only line contains a string w (1 ≤ |w| ≤ 50) of lowercase letters. {promise}"
    check(spec_of(f"## Input\n\n{section}", "aba"), ["abab", "z"], ["abba"])


def test_in_an_array():
    section = (
        "The first line contains n (1 ≤ n ≤ 50). The second line contains n integers h_i (1 ≤ h_i ≤ 9). "
        "Any two neighbouring numbers are different."
    )
    check(spec_of(f"## Input\n\n{section}", "3\n1 2 1"), ["4\n5 6 5 6"], ["3\n1 2 2"])
