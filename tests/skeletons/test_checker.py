import re

import pytest
from support.problems import python

from countercase import UserError, checker, hack, problem_from_statement, try_checker
from countercase.problem.model import Test

STATEMENT = """Choose the fewest items whose weights add up to at least $w$.

## Input

The first line contains an integer $t$ ($1 \\le t \\le 10$), the number of test cases.
The first line of each test case contains two integers $n$ and $w$ ($1 \\le n \\le 20$, $1 \\le w \\le 30$).
The second line contains $n$ integers $a_1, \\ldots, a_n$ ($1 \\le a_i \\le 9$).

## Output

For each test case, if there is no solution, print -1. Otherwise print an integer $k$, the minimum number of items. Then
print $k$ distinct integers $c_1, \\ldots, c_k$ ($1 \\le c_i \\le n$). If there are several answers, print any.
"""
SAMPLES = [Test("sample-1", b"2\n3 9\n5 1 4\n1 5\n2\n", b"2\n1 3\n-1\n", sample=True)]
PROBLEM = problem_from_statement(STATEMENT, "md", tests=SAMPLES)
RULE = 'require(sum(case.a[c - 1] for c in output.c) >= case.w, "the items are too light")'
SOLUTION = """
for _ in range(int(input())):
    n, w = map(int, input().split())
    a = list(map(int, input().split()))
    order = sorted(range(n), key=lambda at: -a[at])
    k = next((k for k in range(n + 1) if sum(a[at] for at in order[:k]) >= w), -1)
    print(k, *(at + 1 for at in {}[: max(k, 0)]))
"""


def finished(rule, problem=PROBLEM):
    return python(re.sub(r"raise NotImplementedError.*", rule, checker(problem).source), "checker.py")


def test_one_line_makes_a_checker_that_breaks_a_program(runner):
    wrong, right = python(SOLUTION.format("(order if n != 2 else [0, 1])")), python(SOLUTION.format("order"))
    result = hack(PROBLEM, wrong, ref=[right], checker=finished(RULE), runs=200, runner=runner)
    assert (result.status, result.input) == ("broken", b"1\n2 2\n1 2\n")
    assert "test case 1: the items are too light" in result.diagnosis


def test_the_trial_shows_which_altered_answers_pass(runner):
    strict, lenient = (try_checker(PROBLEM, finished(rule), runner=runner) for rule in (RULE, "pass"))
    assert strict.passed
    assert not strict.accepted
    assert {one.output for one in lenient.accepted} == {b"2\n1 2\n-1\n", b"2\n2 3\n-1\n"}


def test_an_unfinished_skeleton_is_refused(runner):
    with pytest.raises(UserError, match="not finished: write the rule in check"):
        try_checker(PROBLEM, python(checker(PROBLEM).source), runner=runner)


def test_a_rule_that_rejects_a_sample_is_refused(runner):
    with pytest.raises(UserError, match=r"does not accept the problem's own answer.*too few"):
        try_checker(PROBLEM, finished('require(output.k > 2, "too few")'), runner=runner)


def test_what_could_not_be_read_is_left_to_the_user():
    result = checker(problem_from_statement("Do as you like.", "md", tests=SAMPLES))
    compile(result.source, "checker.py", "exec")
    assert len(result.to_do) == 3


def test_a_file_is_never_overwritten(tmp_path):
    path = checker(PROBLEM, out=tmp_path / "checker.py").saved
    path.write_text("mine")
    with pytest.raises(UserError, match="is there already"):
        checker(PROBLEM, out=path)
    assert path.read_text() == "mine"
