import time

import pytest
from support.judges import judge_for, python

from countercase.errors import Fault, UserError
from countercase.problem.model import Limits, Tool, Verdict

# The interactor sends the input's number, and wants it back doubled.
ASK = """
import sys
number = int(open(sys.argv[1]).read())
print(number, flush=True)
reply = sys.stdin.readline().strip()
right = reply == str(2 * number)
"""
ICPC = Tool(python(ASK + "sys.exit(42 if right else 43)"), "icpc")
TESTLIB = Tool(python(ASK + "sys.exit(0 if right else 1)"), "testlib")
UOJ = Tool(python(ASK + "sys.stderr.write('ok' if right else 'wrong answer')"), "uoj")
RIGHT = python("print(2 * int(input()))")


def rulings(runner, interactor, program, **parts):
    return judge_for(runner, (b"4\n", b"8\n"), interactor=interactor, **parts).test(program)


@pytest.mark.parametrize("interactor", [ICPC, TESTLIB, UOJ])
@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("print(2 * int(input()))", Verdict.AC),
        ("print(input())", Verdict.WA),
        ("pass", Verdict.WA),
        ("print(input(), flush=True); input()", Verdict.WA),
        ("input(); 1 / 0", Verdict.RE),
        ("print(2 * int(input()), flush=True); input()", Verdict.RE),
        ("def", Verdict.CE),
    ],
)
def test_whoever_fails_first_gives_the_verdict(runner, interactor, source, verdict):
    assert [ruling.verdict for ruling in rulings(runner, interactor, python(source))] == [verdict]


@pytest.mark.parametrize("interactor", [ICPC, TESTLIB])
def test_an_unstated_convention_is_read_from_the_source(runner, interactor):
    assert rulings(runner, Tool(interactor.program, "unstated"), RIGHT)[0].verdict == Verdict.AC


def test_a_deadlock_is_too_slow(runner):
    (ruling,) = rulings(runner, ICPC, python("input(); input()"), limits=Limits(time=0.1))
    assert ruling.verdict == Verdict.TLE


def test_an_interactors_crash_is_no_verdict(runner):
    with pytest.raises(Fault, match="interactor"):
        rulings(runner, Tool(python("1 / 0"), "icpc"), RIGHT)


def test_the_program_cannot_read_the_secret(runner):
    (ruling,) = rulings(runner, ICPC, python("print(open('answer').read())"))
    assert ruling.verdict == Verdict.RE


def test_a_checker_judges_what_a_testlib_interactor_recorded(runner):
    interactor = Tool(python(ASK + "open(sys.argv[2], 'w').write(reply)"), "testlib")
    checker = Tool(
        python("import sys; assert int(open(sys.argv[2]).read()) == int(open(sys.argv[3]).read())"), "testlib"
    )
    assert rulings(runner, interactor, RIGHT, checker=checker)[0].verdict == Verdict.AC
    assert rulings(runner, interactor, python("print(1)"), checker=checker)[0].verdict == Verdict.WA


def test_an_interactor_reads_the_answer_and_gives_points(runner):
    source = ASK + "open(sys.argv[3] + 'score.txt', 'w').write(open(sys.argv[2]).read()); sys.exit(42)"
    assert rulings(runner, Tool(python(source), "icpc"), RIGHT)[0].points == 8


def test_many_runs_keep_their_order_and_stop_when_asked(runner):
    judge, inputs = judge_for(runner, interactor=ICPC), [b"2", b"0", b"3", b"2"]
    square = python("print(int(input()) ** 2)")
    assert [run.failure for run in judge.run_many(square, inputs)] == [None, None, Verdict.WA, None]
    assert len(judge.run_many(square, inputs, until_failure=True)) == 3
    assert len(judge.run_many(square, inputs * 500, deadline=time.monotonic())) < 2000


def test_without_its_interactor_an_interactive_problem_gives_no_verdict(runner):
    with pytest.raises(UserError, match="is interactive"):
        rulings(runner, None, RIGHT, interactive=True)
