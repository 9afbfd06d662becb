import pytest
from support.reading import accepts, check, spec_of

COUNT = "The first line contains an integer $n$ ($1 \\le n \\le 100$)."
POINTS = f"{COUNT} Each of the next $n$ lines contains two integers $x_i$ and $y_i$ ($0 \\le x_i, y_i \\le 1000$)."
SEGMENTS = (
    f"{COUNT} Each of the next $n$ lines contains two integers $l_i$ and $r_i$ ($1 \\le l_i \\le r_i \\le 1000$)."
)
PAIRS = f"{COUNT} Each of the next $n$ lines contains two integers $a_i$ and $b_i$ ($1 \\le a_i, b_i \\le 50$)."
ARRAY = f"{COUNT} The second line contains $n$ integers $a_1, \\ldots, a_n$ ($1 \\le a_i \\le 3$)."
TEXTS = "\n\n".join(
    f"The {line} line contains a string ${name}$ ($1 \\le |{name}| \\le 9$) of lowercase English letters."
    for line, name in (("first", "s"), ("second", "t"))
)
LISTS = (
    f"{COUNT} Each of the next $n$ lines contains an integer $k_i$ ($1 \\le k_i \\le 5$), "
    "the length of the $i$-th list, "
    "followed by $k_i$ integers $a_{i,1}, \\ldots, a_{i,k_i}$ ($0 \\le a_{i,j} \\le 9$)."
)
CASES = (
    "The first line contains an integer $t$ ($1 \\le t \\le 10$), the number of test cases. {}"
    "The only line of each test case contains an integer $m$ ($1 \\le m \\le 9$)."
)
PARENTS = f"{COUNT} The second line contains $n - 1$ integers $p_2, p_3, \\ldots, p_n$."


def statement(*input, story="Solve it."):
    return f"{story}\n\n## Input\n\n{' '.join(input)}\n\n## Output\n\nPrint the result."


@pytest.mark.parametrize(
    ("format", "sentence", "legal", "illegal"),
    [
        (POINTS, "No three points lie on the same line.", "3\n0 0\n1 1\n2 3", "4\n1 1\n5 0\n0 0\n3 3"),
        (SEGMENTS, "No two segments touch or intersect.", "2\n5 6\n1 4", "2\n4 6\n1 4"),
        (PAIRS, "Each pair is listed at most once.", "2\n1 2\n1 3", "2\n1 2\n1 2"),
        (PAIRS, "It is guaranteed that all forbidden cells are distinct.", "2\n1 2\n2 1", "2\n1 2\n1 2"),
        (ARRAY, "Each value from 1 to 3 appears in this sequence at least once.", "4\n3 1 2 1", "3\n1 1 3"),
        (ARRAY, "No integer appears more than twice.", "4\n3 1 2 1", "4\n1 1 3 1"),
        (TEXTS, "It is guaranteed that $s$ is lexicographically less than $t$.", "ab\nb", "ab\nab"),
        (TEXTS, "It is guaranteed that $s$ is lexicographically not greater than $t$.", "ab\nab", "b\nab"),
        (LISTS, "The total length of the lists does not exceed 6.", "2\n1 4\n2 5 6", "2\n4 1 1 1 1\n3 5 6 7"),
        (LISTS, "The sum of $k_i$ over all lists is at most 6.", "2\n1 4\n2 5 6", "2\n4 1 1 1 1\n3 5 6 7"),
        (CASES.format(""), "Similarly, the sum of $m$ over all test cases does not exceed 12.", "2\n3\n9", "2\n4\n9"),
        (CASES.format(""), "In hacks you can only use $t = 1$.", "2\n3\n9", "1\n10"),
        (CASES.format("Before each test case, there is an empty line. "), "", "2\n\n3\n\n9", "2\n3\n9"),
        (PARENTS, "It is guaranteed that the input represents a valid tree.", "4\n3 1 1", "3\n3 2"),
    ],
)
def test_a_sentence_is_enforced(format, sentence, legal, illegal):
    check(spec_of(statement(format, sentence), legal), [legal], [illegal])


def test_a_pair_is_not_drawn_in_both_orders_unless_the_statement_says_so():
    spec = spec_of(statement(PAIRS, "All $n$ pairs are distinct."), "2\n1 2\n1 3")
    assert accepts(spec, "2\n1 2\n2 1")
    assert not accepts(spec.cautious, "2\n1 2\n2 1")


@pytest.mark.parametrize(
    ("order", "sample"), [("counter-clockwise", "3\n0 0\n4 0\n0 4"), ("clockwise", "3\n0 0\n0 4\n4 0")]
)
def test_only_convex_polygons_are_drawn(order, sample):
    format = POINTS.replace("$1 \\le n", "$3 \\le n")
    spec = spec_of(statement(format, f"They are in {order} order.", story="A convex polygon is given."), sample)
    star, dented = "5\n0 2\n6 2\n1 0\n3 4\n5 0", "4\n0 0\n4 0\n1 1\n0 4"
    assert not spec.complete
    assert [accepts(spec.cautious, text) for text in (sample, star, dented)] == [True, False, False]
    assert not any(spec.cautious.validate(spec.sample(10)))
