"""Conditions on a whole array, text or grid, and those that hold only in some rows."""

import pytest
from support.reading import accepts, check, source_of, spec_of

ARRAY = "The first line contains n (2 ≤ n ≤ 9). The second line contains n integers a_i (-9 ≤ a_i ≤ 9)."
GRID = "The first line contains h and w (3 ≤ h, w ≤ 9). Each of the next h lines contains w characters `#` or `.`."
EDGES = "The first line contains n and m (2 ≤ n, m ≤ 9). Each of the next m lines contains u and v (1 ≤ u, v ≤ n)."


def drawn(block, *constraints):
    listed = "".join(f"- {constraint}\n" for constraint in constraints)
    return f"## Constraints\n\n{listed}\n## Input\n\nThe input has the following format:\n{block}"


def prose(section, story=""):
    return f"{story}\n\n## Input\n\n{section}"


CASES = {
    "some element has a trait": (prose(f"{ARRAY} There is at least one odd number."), ["2\n4 -3"], ["2\n4 0"]),
    "some element has a value": (prose(f"{ARRAY} At least one of them is 7."), ["2\n7 1"], ["2\n1 1"]),
    "not all elements are equal": (prose(f"{ARRAY} Not all of them are equal."), ["2\n1 2"], ["2\n3 3"]),
    "some index meets a relation": (
        drawn("N K\nA_1 \\ldots A_N", "1 \\le N, K, A_i \\le 9", "There exists an i such that A_i \\ge K."),
        ["2 5\n1 5"],
        ["2 5\n1 4"],
    ),
    "two columns are distinct together": (
        drawn(
            "N\nL_1 R_1\n\\vdots\nL_N R_N",
            "1 \\le N \\le 9",
            "1 \\le L_i, R_i \\le 2N",
            "L_1, \\dots, L_N, R_1, \\dots, R_N are all distinct.",
        ),
        ["2\n1 3\n4 2"],
        ["2\n1 3\n3 2", "1\n1 1"],
    ),
    "a whole matrix is distinct": (
        drawn(
            "N\nA_{1,1} \\ldots A_{1,N}\n\\vdots\nA_{N,1} \\ldots A_{N,N}",
            "1 \\le N \\le 5",
            "1 \\le A_{i,j} \\le 30",
            "A_{i,j} are distinct.",
        ),
        ["2\n1 2\n3 4"],
        ["2\n1 2\n3 1"],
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
    "a border of walls": (
        prose(f"{GRID} All cells on the border are `#`."),
        ["3 4\n####\n#.##\n####"],
        ["3 3\n#.#\n###\n###", "3 3\n###\n##.\n###"],
    ),
    "a fixed diagonal": (
        drawn("N\nS_1\n\\vdots\nS_N", "1 \\le N \\le 9", "S_i is a string of length N of 0 and 1.", "S_{i,i} is 0."),
        ["2\n01\n10"],
        ["2\n01\n11"],
    ),
    "bounds under if and otherwise": (
        prose(
            "The first line contains q (1 ≤ q ≤ 9). Each of the next q lines contains three integers t, x and y "
            "(1 ≤ t ≤ 2). If t = 1, then 1 ≤ x ≤ 5 and 0 ≤ y ≤ 99; otherwise 1 ≤ x ≤ y ≤ 7."
        ),
        ["2\n1 5 99\n2 7 7"],
        ["1\n1 6 0", "1\n2 3 2", "1\n2 1 8"],
    ),
    "a number of half a million digits": (drawn("N", "1 \\le N < 10^{500000}"), ["12", "9" * 9000], ["012", "-1"]),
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


def test_a_conditional_letter_is_drawn_without_rejection():
    statement = drawn(
        "Q\nt_1 c_1\n\\vdots\nt_Q c_Q",
        "1 \\le Q \\le 9",
        "1 \\le t_i \\le 3",
        "c_i is a lowercase English letter.",
        "If t_i \\neq 1, then c_i = 'z'.",
    )
    assert "require" not in source_of(statement, "2\n1 b\n2 z")
    check(spec_of(statement, "2\n1 b\n2 z"), ["1\n3 z"], ["1\n3 b"])


def test_a_large_distinct_matrix_is_drawn():
    block = "N\nA_{1,1} \\ldots A_{1,N}\n\\vdots\nA_{N,1} \\ldots A_{N,N}"
    statement = drawn(block, "1 \\le N \\le 60", "1 \\le A_{i,j} \\le N^2", "A_{i,j} are distinct.")
    [text] = spec_of(statement, "2\n1 2\n3 4").sample(1, size="max")
    assert sorted(map(int, text.split()[1:])) == list(range(1, 3601))


def test_columns_are_drawn_apart_when_it_is_unclear_which_must_be():
    rows = "The first line contains n (2 ≤ n ≤ 9). Each of the next n lines contains p and q (1 ≤ p, q ≤ 9)."
    spec = spec_of(prose(f"{rows} All prices are distinct, and so are all ranks."), "2\n1 2\n2 1")
    assert not spec.complete
    assert accepts(spec, "2\n1 1\n1 1")
    for count, *values in map(bytes.split, spec.sample(10)):
        assert len(set(values[::2])) == len(set(values[1::2])) == int(count)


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
