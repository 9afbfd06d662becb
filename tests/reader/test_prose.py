"""Formats written as prose. Each case gives a sample, more legal inputs, and inputs that break one sentence each."""

import pytest
from support.reading import check, spec_of

CASES = {
    "scalars with dependent bounds": (
        "The only line contains three integers n, k and x (1 ≤ k ≤ n ≤ 100 000, 0 ≤ x < n).",
        ["5 2 0", "100000 100000 99999"],
        ["5 6 0", "5 2 5", "100001 1 0", "5 2"],
    ),
    "test cases under a sum": (
        "Each test contains multiple test cases. The first line contains the number of test cases $t$ "
        "($1 \\le t \\le 100$). The description of the test cases follows.\n\nThe first line of each test case "
        "contains "
        "an integer $n$ ($1 \\le n \\le 5$).\n\nThe second line contains $n$ integers $a_1, a_2, \\ldots, a_n$ "
        "($|a_i| \\le 10^9$).\n\nIt is guaranteed that the sum of $n$ over all test cases does not exceed $6$.",
        ["2\n2\n1 -4\n3\n5 6 7"],
        ["2\n4\n1 1 1 1\n3\n1 1 1", "1\n1\n-1000000001"],
    ),
    "a product summed over cases": (
        "The first line contains t (1 ≤ t ≤ 10) — the number of test cases. The first line of each test case contains "
        "two integers n and m (1 ≤ n, m ≤ 9). Each of the next n lines contains m characters, each either '.' or '#'. "
        "The sum of n·m over all test cases does not exceed 9.",
        ["2\n2 3\n..#\n###\n1 2\n.#"],
        ["2\n2 3\n...\n...\n2 2\n..\n..", "1\n1 1\nx"],
    ),
    "two sums at once": (
        "The first line contains t (1 ≤ t ≤ 9) — the number of test cases. Each test case consists of one line with "
        "two "
        "integers n and m (1 ≤ n, m ≤ 9). It is guaranteed that the sum of n and the sum of m over all test cases do "
        "not exceed 10.",
        ["2\n1 2\n9 8"],
        ["2\n2 1\n9 1", "2\n1 2\n1 9"],
    ),
    "a weighted tree": (
        "The first line contains n (2 ≤ n ≤ 50). Each of the next n - 1 lines contains three integers u, v, w "
        "(1 ≤ u, v ≤ n, 1 ≤ w ≤ 9) — a road and its length. It is guaranteed that these roads form a tree.",
        ["4\n1 2 5\n3 2 1\n4 1 9"],
        ["4\n1 2 1\n2 3 1\n3 1 1", "2\n1 2 10"],
    ),
    "a connected simple graph in a story's words": (
        "The first line contains n and m (2 ≤ n ≤ 9, 1 ≤ m ≤ 30). Then m lines follow, each with two integers a and b "
        "(1 ≤ a, b ≤ n). No ferry joins an island to itself. There is at most one route between any two islands. "
        "It is possible to get from any island to any other island.",
        ["3 3\n1 2\n2 3\n3 1"],
        ["3 3\n1 2\n2 1\n3 1", "4 3\n1 2\n2 3\n3 1", "2 2\n1 2\n1 1"],
    ),
    "parents": (
        "The first line contains n (2 ≤ n ≤ 99). The second line contains n - 1 integers p_2, p_3, ..., p_n "
        "(1 ≤ p_i < i).",
        ["4\n1 1 3"],
        ["3\n2 1"],
    ),
    "a permutation": (
        "The first line contains n (1 ≤ n ≤ 50). The second line contains a permutation p_1, p_2, ..., p_n.",
        ["3\n2 3 1"],
        ["3\n1 1 2", "2\n1 3"],
    ),
    "sorted in words": (
        "The first line contains n (1 ≤ n ≤ 50). The next line contains n integers between 0 and 99, given in "
        "non-decreasing order.",
        ["3\n2 2 9"],
        ["2\n3 2", "1\n100"],
    ),
    "distinct points": (
        "The first line contains n (1 ≤ n ≤ 9). The i-th of the following n lines contains x_i and y_i "
        "(0 ≤ x_i, y_i ≤ 2). No two points coincide.",
        ["2\n0 1\n1 0"],
        ["2\n1 1\n1 1"],
    ),
    "two distinct columns": (
        "The first line contains n (1 ≤ n ≤ 9). Each of the next n lines contains two integers x_i and y_i "
        "(1 ≤ x_i, y_i ≤ 99). All x_i are distinct. All y_i are distinct.",
        ["2\n1 1\n2 2"],
        ["2\n1 1\n1 2", "2\n1 2\n2 2"],
    ),
    "typed queries as forms": (
        "The first line contains n and q (1 ≤ n, q ≤ 99). Each of the next q lines is a query in one of two forms:\n\n"
        '- "1 l r x" (1 ≤ l ≤ r ≤ n, 0 ≤ x ≤ 9) — paint a range;\n- "2 p" (1 ≤ p ≤ n) — report one cell.',
        ["5 2\n1 2 4 0\n2 5"],
        ["5 1\n1 4 2 0", "5 1\n2 6", "5 1\n3 1"],
    ),
    "typed queries in words": (
        "The first line contains q (1 ≤ q ≤ 99). Each of the next q lines starts with an integer t (1 ≤ t ≤ 2). "
        "If t = 1, it is followed by two integers a and b (1 ≤ a < b ≤ 9). If t = 2, it is followed by an integer c "
        "(0 ≤ c ≤ 5).",
        ["2\n1 2 3\n2 0"],
        ["1\n1 3 3", "1\n2 6"],
    ),
    "lists with their own lengths": (
        "The first line contains n (1 ≤ n ≤ 9). Each of the next n lines contains an integer k (0 ≤ k ≤ 3) followed by "
        "k distinct integers from 1 to n.",
        ["3\n2 1 3\n0\n1 2"],
        ["2\n2 1 1\n0", "1\n1 2"],
    ),
    "a string in words": (
        "The only line contains a non-empty string of at most 8 lowercase Latin letters and digits.",
        ["ab1", "zzzzzzz9"],
        ["aB", "abcdefghi"],
    ),
    "a binary string that looks like a number": (
        "The first line contains n (1 ≤ n ≤ 30). The second line contains a binary string s of length n.",
        ["3\n101", "2\n00"],
        ["2\n12", "3\n10"],
    ),
    "the first k letters": (
        "The first line contains n and k (1 ≤ n ≤ 9, 1 ≤ k ≤ 26). The second line contains a string of length n that "
        "consists of the first k lowercase letters.",
        ["3 2\naba"],
        ["3 2\nabc"],
    ),
    "parity and primes": (
        "The input contains two integers n and p (1 ≤ n ≤ 99, 2 ≤ p ≤ 99). n is odd. It is guaranteed that p is prime.",
        ["3 7", "99 97"],
        ["4 7", "3 9"],
    ),
    "reals": (
        "The only line contains an integer n (1 ≤ n ≤ 9) and a real number p (0 < p ≤ 1) with at most 3 digits after "
        "the decimal point.",
        ["2 0.25", "1 0.001"],
        ["2 0.0001", "2 0", "2 1.5"],
    ),
    "Kattis": (
        "The first line of input contains a positive integer $N \\leq 5\\,000$, the number of crates, and an integer "
        "$0 \\le T \\le 47$. Then follow $N$ lines, each with $2$ integers $c_i$ and $t_i$, the crates' value and "
        "its time. You may assume that $1 \\le c_i \\le 10^5$ and $0 \\le t_i \\le T$.",
        ["2 4\n10 4\n7 0"],
        ["1 4\n10 5", "5001 4"],
    ),
    "one value a line": (
        "The input contains integers a, b and c, each on its own line (1 ≤ a, b, c ≤ 9).",
        ["1\n2\n3"],
        ["1 2 3"],
    ),
    "a matrix": (
        "The first line contains n and m (1 ≤ n, m ≤ 9). The next n lines contain m integers each; the j-th integer in "
        "the i-th line is a_{i,j} (0 ≤ a_{i,j} ≤ 5).",
        ["2 3\n1 2 3\n0 0 5"],
        ["1 1\n6"],
    ),
    "an array's sum": (
        "The first line contains n and s (1 ≤ n ≤ 9, 1 ≤ s ≤ 50). The second line contains n integers a_1, ..., a_n "
        "(1 ≤ a_i ≤ 9). It is guaranteed that a_1 + a_2 + ... + a_n = s.",
        ["2 5\n2 3"],
        ["2 5\n2 2"],
    ),
    "a huge number": (
        "The only line contains an integer n (1 ≤ n < 10^{1000}) without leading zeros.",
        ["12", "9" * 1000],
        ["1" + "0" * 1000, "012"],
    ),
    "a bounded product": (
        "The only line contains n and m (1 ≤ n, m ≤ 1000, 2 ≤ nm ≤ 1000).",
        ["2 3", "1 1000"],
        ["1 1", "2 501"],
    ),
    "lost subscripts and superscripts": (
        "The first line contains n (1 ≤ n ≤ 3·105). The second line contains n integers a1, a2, ..., an "
        "( - 109 ≤ ai ≤ 109).",
        ["2\n5 -3", "1\n1000000000"],
        ["1\n1000000001"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_reads_the_format_and_every_restriction(case):
    section, legal, illegal = CASES[case]
    check(spec_of(f"## Input\n\n{section}", legal[0]), legal, illegal)


@pytest.mark.parametrize("sign", ["≤", "<=", "\\le", "\\leq", "&lt;="])
@pytest.mark.parametrize("limit", ["10^5", "10^{5}", "1e5", "100,000", "100 000", "100\\,000", "10⁵", "1 \\cdot 10^5"])
def test_every_spelling_of_a_bound_gives_one_spec(sign, limit):
    spec = spec_of(f"## Input\n\nThe only line contains an integer n (1 {sign} n {sign} {limit}).", "3")
    assert 's.int("n", 1, 10**5)' in spec.source
    assert spec.complete


def test_105_is_left_alone_where_other_powers_kept_their_superscripts():
    spec = spec_of("## Input\n\nThe only line contains n and x (1 ≤ n ≤ 105, 1 ≤ x ≤ 10^9).", "3 4")
    assert 's.int("n", 1, 105)' in spec.source


def test_earlier_values_leave_room_for_later_ones():
    spec = spec_of("## Input\n\nThe only line contains n, l and r (n ≤ 50, 1 ≤ l < r ≤ n).", "5 1 2")
    assert 's.int("n", 2, 50)' in spec.source
    assert 's.int("l", 1, n - 1)' in spec.source
    assert "require" not in spec.source


def test_the_largest_input_reaches_the_bounds():
    text = "The first line contains n (1 ≤ n ≤ 2000). The next line contains n distinct integers a_i (1 ≤ a_i ≤ 2000)."
    [largest] = spec_of(f"## Input\n\n{text}", "2\n1 2").sample(1, size="max")
    assert int(largest.split()[0]) > 1990
