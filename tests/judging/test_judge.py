import pytest
from support.judges import judge_for, python

from countercase.errors import UserError
from countercase.judging.results import Run
from countercase.problem.model import Comparison, Limits, Verdict

DOUBLES = [(b"%d\n" % number, b"%d\n" % (2 * number)) for number in range(9)]


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("print(2 * int(input()))", Verdict.AC),
        ("print(5)", Verdict.WA),
        ("while True: pass", Verdict.TLE),
        ("print(0); 1 / 0", Verdict.RE),
        ("held = b'x' * 300_000_000", Verdict.MLE),
        ("def", Verdict.CE),
    ],
)
def test_each_verdict(runner, source, verdict):
    judge = judge_for(runner, DOUBLES[0], limits=Limits(time=0.3 if verdict == Verdict.TLE else 5, memory=64))
    assert [ruling.verdict for ruling in judge.test(python(source))] == [verdict]


@pytest.mark.parametrize(("failure", "verdict"), [("1", Verdict.WA), ("1 / 0", Verdict.RE)])
def test_until_failure_ends_at_the_first_one(runner, failure, verdict):
    judge, program = judge_for(runner, *DOUBLES), python(f"n = int(input()); print({failure} if n == 5 else 2 * n)")
    assert [ruling.verdict for ruling in judge.test(program, until_failure=True)] == [Verdict.AC] * 5 + [verdict]
    assert len(judge.test(program)) == len(DOUBLES)


def test_no_tests_is_an_error(runner):
    with pytest.raises(UserError, match="no tests"):
        judge_for(runner).test(python("print(1)"))


def test_another_answer_is_not_certainly_wrong_where_many_are_right(runner):
    ruling = judge_for(runner, comparison=Comparison(many_answers=True)).rule(b"", b"1 2", Run(None, b"2 1"))
    assert (ruling.verdict, ruling.certain) == (Verdict.WA, False)


def test_without_an_answer_only_a_failure_is_certain(runner):
    rulings = judge_for(runner).rule_many([b""] * 3, [None] * 3, [Run(None, b"1"), Run(Verdict.RE, b"")])
    assert [(ruling.verdict, ruling.certain) for ruling in rulings] == [(Verdict.AC, False), (Verdict.RE, True)]


class ScriptedRunner:
    jobs = 1

    def __init__(self, *runs):
        self.runs, self.calls = list(runs), []

    def run_many(self, *_, **__):
        return [self.runs.pop(0)]

    def run(self, *_, fresh, alone, **__):
        self.calls.append("alone" if fresh and alone else "fresh" if fresh else "warm")
        return self.runs.pop(0)


FAST, NEAR, SLOW = Run(None, b"0", time=0.1), Run(None, b"0", time=1.95), Run(Verdict.TLE, b"", time=2.1)


@pytest.mark.parametrize(
    ("runs", "calls", "verdict"),
    [
        ([FAST], [], Verdict.AC),
        ([SLOW, FAST], ["alone"], Verdict.AC),
        ([SLOW, SLOW], ["alone"], Verdict.TLE),
        ([NEAR, NEAR], ["fresh"], Verdict.AC),
        ([NEAR, SLOW, SLOW], ["fresh", "alone"], Verdict.TLE),
        ([Run(Verdict.MLE, b""), FAST], ["fresh"], Verdict.AC),
    ],
)
def test_verdicts_near_a_limit_are_confirmed(runs, calls, verdict):
    runner = ScriptedRunner(*runs)
    (ruling,) = judge_for(runner, DOUBLES[0]).test(python(""))
    assert (ruling.verdict, runner.calls) == (verdict, calls)
