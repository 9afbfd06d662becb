import pytest
from support.problems import cpp, python

from countercase.commands.hack import hack
from countercase.commands.select import select
from countercase.evidence.promises import promise_in
from countercase.problem.load import problem_from_statement
from countercase.problem.model import Test

SPLIT = """Split $n$ into the fewest parts, each 2 or 3.

## Input

The first line contains an integer $t$ ($1 \\le t \\le 100$), the number of test cases.
The only line of each test case contains an integer $n$ ($1 \\le n \\le 50$).

## Output

For each test case, if it is impossible, print -1. Otherwise print an integer $k$, the minimum number of parts.
Then print $k$ integers $a_1, \\ldots, a_k$ ($2 \\le a_i \\le 3$). If there are several answers, print any.
"""
SOLUTION = """
for case in range(int(input())):
    n = int(input())
    twos = -n % 3
    parts = [2] * twos + [3] * ((n - 2 * twos) // 3)
    {}
    print(*([len(parts), *parts] if n > 1 else [-1]))
"""


def problem(text=SPLIT, sample="2\n5\n1\n", answer="2\n2 3\n-1\n"):
    return problem_from_statement(text, "md", tests=[Test("sample-1", sample.encode(), answer.encode(), sample=True)])


def solution(change="pass", name="program"):
    return python(SOLUTION.format(change), name)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("parts = [2, 2, 2] if case and n == 6 else parts", "test case 2, token 1: expected '2', found '3'"),
        ("n = 1 if case and n == 4 else n", "test case 2, token 1: expected '2', found '-1'"),
        ("parts = [4, 3, 3, 3, 1] if n == 14 else parts", "does not have the statement's format"),
    ],
)
def test_a_determined_part_or_the_format_breaks_a_program(runner, change, words):
    result = hack(problem(), solution(change), ref=[solution()], runs=400, runner=runner)
    assert (result.status, result.verdict) == ("broken", "WA")
    assert words in result.wrong.reason


def test_another_right_answer_survives_and_a_checker_is_suggested(runner):
    result = hack(problem(), solution("parts.reverse()"), ref=[solution()], runs=150, runner=runner)
    assert result.status == "survived"
    assert "countercase checker" in result.diagnosis


def test_the_format_needs_no_reference(runner):
    result = hack(problem(), solution("parts = [4] if n == 4 else parts"), runs=400, runner=runner)
    assert (result.status, result.input) == ("broken", b"1\n4\n")


def test_a_format_that_the_reference_breaks_is_not_used(runner):
    reference, candidate = (
        solution("parts = [4, 3, 3] * (n > 9) or parts"),
        solution("parts = [1, 3] * (n == 4) or parts"),
    )
    result = hack(
        problem(SPLIT.replace("minimum ", "").replace("the fewest ", "")),
        candidate,
        ref=[reference],
        runs=150,
        runner=runner,
    )
    assert result.status != "broken"


def test_a_pool_agrees_on_determined_parts_alone(runner):
    wrong = solution("parts = [2, 2, 2] if case and n == 6 else parts", "wrong")
    other = python(SOLUTION.format("parts = sorted(parts, key=lambda part: -part)").replace("twos", "x"), "other")
    result = select(problem(), [wrong, solution(name="first"), other], budget=2, runner=runner)
    assert sorted(sorted(group.members) for group in result.groups) == [["first", "other"], ["wrong"]]


def test_a_solution_beats_the_claim_that_there_is_none(runner):
    giving_up = solution("n = 1 if n == 7 else n  # The longer source would win a tie.", "giving up")
    assert select(problem(), [giving_up, solution(name="solving")], budget=2, runner=runner).winner == "solving"


POWER = """## Input

The only line contains an integer $n$ ($1 \\le n \\le 200$). It is guaranteed that the answer does not exceed $10^{18}$.

## Output

Print the value of $2^n$.
"""
EXACT = python("print(2 ** int(input()))")


@pytest.mark.parametrize(
    ("modulus", "reference", "status"),
    [
        ("2**32", EXACT, "broken"),
        ("2**64", EXACT, "survived"),
        (
            "2**32",
            cpp('int n; scanf("%d", &n); unsigned long long x = 1; while (n--) x *= 2; printf("%llu", x);'),
            "suspect",
        ),
    ],
)
def test_a_bound_on_the_answer_is_settled_by_an_exact_reference(runner, modulus, reference, status):
    candidate = python(f"print(2 ** int(input()) % {modulus})")
    assert hack(problem(POWER, "3\n", "8\n"), candidate, ref=[reference], runs=300, runner=runner).status == status


FACTORS = """## Input

The only line contains an integer $n$ ($4 \\le n \\le 200$). It is guaranteed that the answer exists.

## Output

Print two integers above 1 whose product is $n$. If there are several, print any.
"""
READS = "import sys\n[n], out, ans = (open(name).read().split() for name in sys.argv[1:])\n"
VERIFIES = (
    "assert len(out) == 2 and all(map(str.isdigit, out)) and '1' not in out and int(out[0]) * int(out[1]) == int(n)"
)


@pytest.mark.parametrize(("rule", "status"), [(VERIFIES, "broken"), ("assert out == ans", "suspect")])
def test_that_an_answer_exists_is_settled_only_by_a_checker_that_verifies_it(runner, rule, status):
    reference = python("n = int(input()); d = next(d for d in range(2, n + 1) if n % d == 0); print(d, n // d)")
    candidate = python("n = int(input()); d = 2 if n % 2 == 0 else n; print(d, n // d)")
    result = hack(
        problem(FACTORS, "6\n", "2 3\n"),
        candidate,
        ref=[reference],
        checker=python(READS + rule),
        runs=100,
        runner=runner,
    )
    assert (result.status, result.input) == (status, b"9\n")


@pytest.mark.parametrize(
    ("sentence", "limit"),
    [
        ("It is guaranteed that the answer fits in a signed 64-bit integer.", 2**63),
        ("It is guaranteed that for the given n the answer will not exceed 2×10^{9}.", 2 * 10**9),
        ("The answer is guaranteed to be less than 2^{63}.", 2**63),
        ("It is guaranteed that an answer to each test case exists.", None),
    ],
)
def test_promises_about_the_answer(sentence, limit):
    assert promise_in(sentence).limit == limit


@pytest.mark.parametrize(
    "sentence",
    ["It is guaranteed that the answer exists and is unique.", "It is guaranteed that the answer doesn't exceed n."],
)
def test_a_sentence_that_says_more_stays_open(sentence):
    assert promise_in(sentence) is None
