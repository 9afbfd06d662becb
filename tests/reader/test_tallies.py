"""How many elements of an array have a given value."""

import pytest
from support.reading import check, spec_of

ARRAY = "The first line contains n and k (1 ≤ k ≤ n ≤ 9). The second line contains n integers a_i (-1 ≤ a_i ≤ 3)."


@pytest.mark.parametrize(
    ("sentence", "legal", "illegal"),
    [
        ("The array contains at least two numbers -1.", ["3 1\n-1 2 -1"], ["3 1\n-1 2 2", "1 1\n-1"]),
        ("It is guaranteed that exactly one of the numbers is 0.", ["2 1\n0 2"], ["2 1\n0 0", "2 1\n1 2"]),
        ("At most k elements are equal to 3.", ["3 2\n3 3 1", "1 1\n0"], ["3 1\n3 3 1"]),
    ],
)
def test_the_tally_is_enforced(sentence, legal, illegal):
    check(spec_of(f"## Input\n\n{ARRAY} {sentence}", legal[0]), legal, illegal)
