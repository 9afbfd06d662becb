"""Remarks that restrict nothing, beside those that look like them and do."""

import pytest
from support.reading import accepts, check, spec_of

COUNT = "The first line contains an integer n (1 ≤ n ≤ 100)."
ARRAY = f"{COUNT} The second line contains n integers a_1, ..., a_n (1 ≤ a_i ≤ 100)."
POINTS = f"{COUNT} Each of the next n lines contains two integers x_i and y_i (0 ≤ x_i, y_i ≤ 9), the place of a well."
STORY = "Ines digs n wells."


def read(section, sample="3\n5 2 7", story=STORY):
    return spec_of(f"{story}\n\n## Input\n\n{section}", sample)


@pytest.mark.parametrize(
    "remark",
    [
        "The wells are listed in the order in which Ines dug them.",
        "The wells are given in chronological order.",
        "Two wells may be located at the same point of the field.",
        "There can be any number of wells.",
        "The answer may not fit into 32 bits.",
        "It is guaranteed that if a plan exists, then there is one with at most 500 steps.",
    ],
)
def test_a_remark_is_harmless(remark):
    assert read(f"{ARRAY} {remark}").complete


@pytest.mark.parametrize(
    ("remark", "sample"),
    [
        ("The wells are given in chronological order.", "3\n2 5 7"),
        ("The wells are listed in the order of a traversal of the field.", "3\n5 2 7"),
        ("It is guaranteed that if a plan exists, it takes at most 500 steps.", "3\n5 2 7"),
    ],
)
def test_its_like_is_open(remark, sample):
    assert read(f"{ARRAY} {remark}", sample).skipped == (remark,)


def test_under_an_open_order_the_column_that_the_samples_sort_is_drawn_sorted():
    spec = read(f"{POINTS} The wells come by increasing age.", "3\n4 1\n2 3\n5 8")
    assert accepts(spec, "2\n0 5\n0 4")
    for data in spec.sample(20):
        column = list(map(int, data.split()[2::2]))
        assert column == sorted(column)


@pytest.mark.parametrize("promise", ["All wells are located at different points.", "No two wells share a position."])
def test_things_in_different_places(promise):
    check(read(f"{POINTS} {promise}", "2\n1 2\n1 3"), ["2\n0 0\n0 1"], ["2\n4 4\n4 4"])


def test_one_field_is_compared_with_another_of_the_row_before():
    check(read(f"{POINTS} It is guaranteed that y_i < x_{{i+1}}.", "2\n1 2\n3 3"), ["2\n0 4\n5 1"], ["2\n0 4\n4 9"])


def test_a_permutation_in_the_story_matters_only_if_the_samples_could_be_one():
    story = "Ines then gets a permutation q."
    assert read(ARRAY, "3\n2 2 7", story).complete
    assert not read(ARRAY, "3\n2 1 3", story).complete


def test_an_element_that_the_story_promises_is_always_drawn():
    spec = read(ARRAY.replace("(1 ≤ a", "(0 ≤ a"), "3\n5 0 7", "There is at least one zero element in the given array.")
    assert all(b"0" in data.split()[1:] for data in spec.sample(20))


def test_the_length_of_a_text_is_not_that_of_each_word():
    words = "The next line contains n words of the text w_1, ..., w_n, in lowercase letters."
    assert not read(f"{COUNT} {words} The length of the text does not exceed 900.", "2\nso be").complete


def test_a_binary_number_is_drawn_in_binary():
    spec = read("The only line contains a binary number b (1 ≤ b < 2^{60}).", "110100")
    assert set(b"".join(spec.sample(20))) == set(b"01\n")


@pytest.mark.parametrize(
    "array",
    [
        "n integers g(1), g(2), ..., g(n) (1 ≤ g(i) ≤ 9)",
        "n integers g_1 < g_2 < ... < g_n (1 ≤ g_i ≤ 9)",
    ],
)
def test_other_ways_to_write_an_array(array):
    check(read(f"{COUNT} The second line contains {array}.", "2\n4 6"), ["3\n1 2 9"], ["1\n10"])


@pytest.mark.parametrize("formula", ["the sum of a_n does not exceed 50", "a_1 = a_1 × a_2"])
def test_a_formula_that_no_call_can_keep_breaks_no_spec(formula):
    case = ARRAY.replace("line", "line of each test case")
    cases = f"The first line contains the number of test cases t (1 ≤ t ≤ 9). {case}"
    assert read(f"{cases} It is guaranteed that {formula}.", "1\n2\n3 1").sample(3)
