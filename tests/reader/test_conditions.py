"""Conditions on a whole array, text or grid, and those that hold only in some rows."""

import pytest
from support.reading import accepts, check, spec_of

ARRAY = "The first line contains n (2 ≤ n ≤ 9). The second line contains n integers a_i (-9 ≤ a_i ≤ 9)."
EDGES = "The first line contains n and m (2 ≤ n, m ≤ 9). Each of the next m lines contains u and v (1 ≤ u, v ≤ n)."


def drawn(block, *constraints):
    listed = "".join(f"- {constraint}\n" for constraint in constraints)
    return f"## Constraints\n\n{listed}\n## Input\n\nThe input has the following format:\n{block}"


def prose(section, story=""):
    return f"{story}\n\n## Input\n\n{section}"


CASES = {
    "some element has a trait": (prose(f"{ARRAY} There is at least one odd number."), ["2\n4 -3"], ["2\n4 0"]),
    "some element has a value": (prose(f"{ARRAY} At least one of them is 7."), ["2\n7 1"], ["2\n1 1"]),
    "some index meets a relation": (
        drawn("N K\nA_1 \\ldots A_N", "1 \\le N, K, A_i \\le 9", "There exists an i such that A_i \\ge K."),
        ["2 5\n1 5"],
        ["2 5\n1 4"],
    ),
    "a power with stars": (
        prose("The only line contains n (1 <= n <= 2*10**5)."),
        ["7", "200000"],
        ["200001"],
    ),
    "balanced brackets": (
        prose("The only line contains a regular bracket sequence s (2 ≤ |s| ≤ 40)."),
        ["(())()", "(" * 20 + ")" * 20],
        [")(", "(()"],
    ),
    "bounds under if and otherwise": (
        prose(
            "The first line contains q (1 ≤ q ≤ 9). Each of the next q lines contains three integers t, x and y "
            "(1 ≤ t ≤ 2). If t = 1, then 1 ≤ x ≤ 5 and 0 ≤ y ≤ 99; otherwise 1 ≤ x ≤ y ≤ 7."
        ),
        ["2\n1 5 99\n2 7 7"],
        ["1\n1 6 0", "1\n2 3 2", "1\n2 1 8"],
    ),
    "cases after a drawn count": (
        "## Constraints\n\n- 1 \\le T, A, B \\le 9\n\n## Input\n\nThe first line is as follows:\nT\n"
        "Then T cases follow, each in the following format:\nA B",
        ["2\n1 2\n3 4"],
        ["2\n1 2"],
    ),
}


@pytest.mark.parametrize(("statement", "legal", "illegal"), CASES.values(), ids=CASES)
def test_the_condition_is_enforced(statement, legal, illegal):
    check(spec_of(statement, legal[0]), legal, illegal)


def test_a_letter_may_depend_on_the_type_of_its_row():
    statement = drawn(
        "Q\nt_1 c_1\n\\vdots\nt_Q c_Q",
        "1 \\le Q \\le 9",
        "1 \\le t_i \\le 3",
        "c_i is a lowercase English letter.",
        "If t_i \\neq 1, then c_i = 'z'.",
    )
    check(spec_of(statement, "2\n1 b\n2 z"), ["1\n3 z"], ["1\n3 b"])


def test_signed_words_keep_their_shape():
    section = "The first line contains n (1 ≤ n ≤ 9). The second line contains n words of at most 9 characters."
    spec = spec_of(prose(section), "3\n+ham -egg +leek")
    words = [word for text in spec.sample(5) for word in text.split()[1:]]
    assert all(word[:1] in b"+-" and word[1:].isalpha() for word in words)


def test_data_sets_run_until_their_sentinel():
    spec = spec_of(prose(f"{ARRAY} The input ends with a line that holds a single 0."), "2\n1 2\n3\n1 2 3\n0")
    assert accepts(spec, "2\n5 5\n2\n1 1\n2\n0 0\n0")
    assert not accepts(spec, "2\n5 5")
    assert all(text.endswith(b"\n0\n") for text in spec.sample(5))
    assert spec.skipped == ("No bound was found for the number of data sets.",)


@pytest.mark.parametrize(
    ("template", "sentence"),
    [
        ("{}\n\n## Input\n\n" + ARRAY, "One answer is guaranteed to exist."),
        ("{}\n\n## Input\n\n" + EDGES, "No three towers stand in a row."),
        ("## Input\n\n" + ARRAY + "\n\n## Output\n\n{}", "You may assume that a solution can be found."),
        ("## Input\n\n" + ARRAY + "\n\n## Note\n\n{}", "It is guaranteed that the robot stops."),
        ("## Input\n\n" + ARRAY + " {}", "The first card is marked with 1."),
        ("## Input\n\n" + ARRAY + " {}", "The signs of the numbers alternate."),
        ("## Input\n\n" + ARRAY + " {}", "Their product is the cube of some integer z."),
    ],
)
def test_a_restriction_anywhere_is_listed(template, sentence):
    sample = "2 2\n1 2\n2 1" if EDGES in template else "2\n1 -1"
    assert spec_of(template.format(sentence), sample).skipped == (sentence,)
