"""The lines at the top of a spec say what it enforces."""

import ast

from support.reading import source_of


def reading_of(section, sample, story=""):
    return ast.get_docstring(ast.parse(source_of(f"{story}\n\n## Input\n\n{section}", sample))).splitlines()


def test_test_cases_totals_and_arrays():
    section = (
        "The first line contains t (1 ≤ t ≤ 10^4), the number of test cases. The first line of each test case contains "
        "n (1 ≤ n ≤ 2·10^5). The second line contains n distinct integers a_i (1 ≤ a_i ≤ 10^9). "
        "The sum of n over all test cases does not exceed 2·10^5."
    )
    assert reading_of(section, "1\n2\n4 7") == [
        "t: 1 to 10^4; then t test cases:",
        "  n: 1 to 2*10^5, sum at most 2*10^5",
        "  a: n integers, 1 to 10^9, distinct",
    ]


def test_what_is_only_drawn_is_marked():
    section = "The first line contains n (2 ≤ n ≤ 9). Each of the next n - 1 lines contains u and v (1 ≤ u, v ≤ n)."
    assert reading_of(section, "3\n1 2\n1 3")[1] == "n - 1 lines, the edges of a tree (assumed):"


def test_a_missing_bound_is_a_question_mark():
    assert reading_of("The only line contains an integer k (k ≥ 3).", "5") == ["k: 3 to ?"]


def test_quotation_marks_and_backslashes_cannot_end_the_docstring():
    section = 'The only line contains a string w (1 ≤ |w| ≤ 9) consisting of characters `"` and `\\`.'
    [line] = reading_of(section, '"""\\')
    assert line.startswith("w: length 1 to 9, made of [")


def test_a_real_bound_is_a_decimal():
    section = "The only line contains a real number x (0.25 ≤ x ≤ 1.5) with at most 2 digits after the decimal point."
    assert reading_of(section, "0.5")[0].startswith("x: 0.25 to 1.5")
