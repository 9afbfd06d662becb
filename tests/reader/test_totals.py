"""Limits that may be on several values together."""

from support.reading import accepts, spec_of

CASES = (
    "## Input\n\nThe first line contains t (1 ≤ t ≤ 50), the number of test cases. "
    "The only line of each test case contains p and q (1 ≤ p, q ≤ 100). It is guaranteed that {}."
)


def largest_sums(spec):
    drawn = [list(map(int, text.split()[1:])) for text in spec.sample(10, size="max")]
    return [(sum(values[::2]), sum(values[1::2])) for values in drawn]


def test_one_sum_of_two_values_is_drawn_to_fit_both_readings():
    spec = spec_of(CASES.format("the sum of p and q over all test cases does not exceed 100"), "1\n2 3")
    assert spec.complete
    assert accepts(spec, "1\n100 100")
    assert max(map(sum, largest_sums(spec))) <= 100


def test_two_sums_are_each_drawn_to_the_limit():
    spec = spec_of(CASES.format("the sum of p and the sum of q over all test cases do not exceed 100"), "1\n2 3")
    assert max(map(sum, largest_sums(spec))) > 100


def test_the_length_of_a_line_is_not_that_of_each_word():
    section = (
        "## Input\n\nThe first line contains k (1 ≤ k ≤ 9). The second line contains k space-separated words. "
        "Each word consists of lowercase Latin letters. The length of {} does not exceed 40."
    )
    assert spec_of(section.format("each word"), "2\nab c").complete
    assert not spec_of(section.format("the text"), "2\nab c").complete
