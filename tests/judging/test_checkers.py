import pytest
from support.judges import judge_for, python

from countercase.errors import Fault, UserError
from countercase.judging.results import Run
from countercase.judging.tools import tool_from
from countercase.problem.model import Comparison, Tool, Verdict

# The task: print any two numbers with the given sum.
SAMPLE = (b"5\n", b"2 3\n")
ICPC = python("""
    import sys
    if sum(map(int, input().split())) == int(open(sys.argv[1]).read()):
        sys.exit(6 * 7)
    open(sys.argv[3] + "judgemessage.txt", "w").write("bad sum")
    sys.exit(6 * 7 + 1)
""")
TESTLIB = python("""
    import sys
    if sum(map(int, open(sys.argv[2]).read().split())) != int(open(sys.argv[1]).read()):
        sys.exit("bad sum")
""")
UOJ = python("""
    import sys
    right = sum(map(int, open(sys.argv[2]).read().split())) == int(open(sys.argv[1]).read())
    print("ok" if right else "wrong answer bad sum", file=sys.stderr)
""")


def ruling_of(runner, convention, source):
    checker = Tool(python("import os, sys\n" + source), convention)
    return judge_for(runner, checker=checker).rule(*SAMPLE, Run(None, b"1 4"))


@pytest.mark.parametrize(
    "checker",
    [
        *(Tool(ICPC, "icpc"), Tool(TESTLIB, "testlib"), Tool(UOJ, "uoj")),
        *(tool_from(ICPC, "checker"), tool_from(TESTLIB, "checker")),
    ],
)
def test_a_checker_decides_between_many_answers(runner, checker):
    judge = judge_for(runner, SAMPLE, checker=checker, comparison=Comparison(many_answers=True))
    runs = [Run(None, b"1 4\n"), Run(Verdict.TLE, b""), Run(None, b"1 1\n")]
    rulings = judge.rule_many([SAMPLE[0]] * 3, [SAMPLE[1]] * 3, runs)
    assert [ruling.verdict for ruling in rulings] == [Verdict.AC, Verdict.TLE, Verdict.WA]
    assert all(ruling.certain for ruling in rulings)
    assert "bad sum" in rulings[2].message


@pytest.mark.parametrize(
    ("convention", "source", "verdict", "score", "points"),
    [
        ("testlib", "sys.exit(2)", Verdict.WA, None, None),
        ("testlib", "assert False", Verdict.WA, None, None),
        ("testlib", "sys.stderr.write('points 0.25 nearly'); sys.exit(7)", Verdict.WA, 0.25, None),
        ("testlib", "sys.stderr.write('points 12'); sys.exit(7)", Verdict.AC, None, 12),
        ("uoj", "sys.stderr.write('points 0.4 half')", Verdict.WA, 0.4, None),
        ("uoj", "sys.stderr.write('points 1.0'); sys.exit(7)", Verdict.AC, 1, None),
        ("icpc", "open('feedback/score_multiplier.txt', 'w').write('.5'); sys.exit(42)", Verdict.AC, 0.5, None),
        ("icpc", "open('feedback/score.txt', 'w').write('3\\n'); sys.exit(42)", Verdict.AC, None, 3),
    ],
)
def test_statuses_and_points(runner, convention, source, verdict, score, points):
    ruling = ruling_of(runner, convention, source)
    assert (ruling.verdict, ruling.score, ruling.points) == (verdict, score, points)


@pytest.mark.parametrize(
    ("convention", "source"),
    [
        ("icpc", "sys.exit(0)"),
        ("icpc", "assert False"),
        ("icpc", "open('feedback/score.txt', 'w').write('nan'); sys.exit(42)"),
        ("testlib", "sys.exit(3)"),
        ("testlib", "1 / 0"),
        ("testlib", "os.abort()"),
        ("testlib", "sys.exit(7)"),
        ("uoj", "sys.stderr.write('FAIL the jury is wrong')"),
        ("uoj", "pass"),
    ],
)
def test_a_checkers_failure_is_no_verdict(runner, convention, source):
    with pytest.raises(Fault, match=r"the checker program\.py failed"):
        ruling_of(runner, convention, source)


def test_a_checker_that_does_not_compile_is_named(runner):
    with pytest.raises(UserError, match=r"checker program\.py does not compile: SyntaxError"):
        ruling_of(runner, "icpc", "def")


def test_a_users_checker_must_accept_the_sample(runner):
    judge = judge_for(runner, SAMPLE, checker=tool_from(python("exit(1)"), "checker"))
    with pytest.raises(UserError, match="does not accept the problem's own answer"):
        judge.rule(*SAMPLE, Run(None, b"2 3"))


@pytest.mark.parametrize(
    "source",
    [
        "print('fine')",
        "print(int(sum(map(int, open(sys.argv[2]).read().split())) == 5))",
        "words = open(sys.argv[2]).read().split(); assert len(words) == 2; print('AC' if '3' in words else 'WA')",
    ],
)
def test_a_users_checker_must_reject_by_its_exit_status(runner, source):
    judge = judge_for(runner, SAMPLE, checker=tool_from(python("import sys\n" + source), "checker"))
    with pytest.raises(UserError, match=r"accepts a spoiled sample answer.* 0 for a right output and 1 for a wrong"):
        judge.rule(*SAMPLE, Run(None, b"2 3"))


def test_a_users_checker_may_overlook_some_damage(runner):
    first_only = python("import sys\nsys.exit(open(sys.argv[2]).read().split()[:1] != ['2'])")
    judge = judge_for(runner, SAMPLE, checker=tool_from(first_only, "checker"))
    assert judge.rule(*SAMPLE, Run(None, b"2")).verdict == Verdict.AC


def test_without_an_answer_only_a_rejection_is_certain(runner):
    judge = judge_for(runner, SAMPLE, checker=Tool(TESTLIB, "testlib"))
    rulings = judge.rule_many([b"9"] * 3, [None] * 3, [Run(None, output) for output in (b"4 5", b"4 4", b"x")])
    assert [(ruling.verdict, ruling.certain) for ruling in rulings] == [("AC", False), ("WA", True), ("AC", False)]


def test_an_output_does_not_stand_in_for_an_answer_of_another_kind(runner):
    judge = judge_for(runner, (b"5\n", b"0\n"), checker=Tool(TESTLIB, "testlib"))
    assert not judge.rule(b"9", None, Run(None, b"4 4")).certain
