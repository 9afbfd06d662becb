import re

import pytest
from support.problems import cpp, python

from countercase import hack, interactor, problem_from_statement
from countercase.problem.model import Test

STATEMENT = """This is an interactive problem. Guess the number $x$.

## Interaction

First read $n$. Print "? y" to learn whether $x \\le y$. You may ask at most 7 queries. Then print "! x".

Hacks

The only line should contain two integers $n$ and $x$ ($1 \\le x \\le n \\le 100$).
"""
DIALOGUE = Test("sample-1", b"3\n0\n1\n", b"? 1\n? 2\n! 2\n", sample=True)
PROBLEM = problem_from_statement(STATEMENT, "md", tests=[DIALOGUE])
SEARCH = """
low, high = 1, int(input())
while low < high:
    middle = {}
    print("?", middle, flush=True)
    low, high = (low, middle) if input() == "1" else (middle + 1, high)
print("!", low)
"""


@pytest.fixture(scope="module")
def judge():
    source = interactor(PROBLEM).source.replace("talk.say()", "talk.say(n)").replace("most=100", "most=7")
    source = re.sub(r'    "No sample shows.*', "", source)
    rule = 'talk.say(int(x <= query[0]))\n    require(talk.answer == [x], "a wrong guess")'
    return python(re.sub(r"raise NotImplementedError.*", rule, source), "interactor.py")


def test_a_right_program_survives(runner, judge):
    program = python(SEARCH.format("(low + high) // 2"))
    assert hack(PROBLEM, program, interactor=judge, runs=40, runner=runner).status == "survived"


def test_too_many_queries_are_shown_in_the_dialogue(runner, judge):
    result = hack(PROBLEM, python(SEARCH.format("low")), interactor=judge, runs=200, runner=runner)
    assert (result.status, result.verdict, result.input) == ("broken", "WA", b"9 8\n")
    assert "too many queries: the limit is 7" in result.diagnosis
    assert result.dialogue.startswith(b"judge:   9\nprogram: ? 1\njudge:   0\n")
    assert result.dialogue.count(b"program: ?") == 8


def test_a_program_that_does_not_flush_is_told_so(runner, judge):
    program = cpp('int n; scanf("%d", &n); puts("? 1"); scanf("%d", &n); puts("! 1");')
    result = hack(PROBLEM, program, interactor=judge, time_limit=0.1, runs=20, runner=runner)
    assert (result.status, result.verdict, result.dialogue) == ("broken", "TLE", b"judge:   1\n")
    assert "forgot to flush: use fflush(stdout)" in result.diagnosis


def test_each_test_case_has_a_dialogue():
    cases = "The first line should contain $t$ ($1 \\le t \\le 9$), the number of test cases. For each test case print"
    source = interactor(problem_from_statement(STATEMENT.replace("The only line should contain", cases), "md")).source
    assert "talk.say(t)" in source
    assert "s.cases(t, case)" in source


@pytest.mark.parametrize("statement", [STATEMENT, STATEMENT.partition("Hacks")[0]], ids=["read", "an example"])
def test_the_spec_proves_nothing_until_the_user_has_checked_it(statement):
    source = interactor(problem_from_statement(statement, "md")).source
    names = {"__name__": "spec"}
    exec(source, names)
    assert names["SKIPPED"]
