import pytest

from countercase.errors import Fault
from countercase.judging.results import Ruling, Run
from countercase.judging.scores import overall, score, subtask_scores
from countercase.problem.model import Problem, Statement, Subtask, Test, Verdict

RUN = Run(None, b"")
AC, WA, TLE = (Ruling(verdict, RUN) for verdict in (Verdict.AC, Verdict.WA, Verdict.TLE))


def problem(*subtasks):
    return Problem("p", Statement(), tuple(Test(name, b"", b"") for name in "abcd"), subtasks=subtasks)


def test_the_first_failure_is_the_verdict():
    assert overall([AC, TLE, WA]) == Verdict.TLE
    assert overall([AC, AC]) == Verdict.AC


def test_no_rulings_are_no_verdict():
    with pytest.raises(Fault):
        overall([])


def test_without_subtasks_each_test_counts_the_same_and_one_not_run_earns_nothing():
    assert score(problem(), [AC, WA, AC]) == 50


def test_a_subtask_needs_all_its_tests_or_shares_its_score():
    scored = problem(Subtask("small", 10, ("a", "b")), Subtask("large", 40, ("c", "d"), "sum"))
    assert subtask_scores(scored, [AC, WA, AC, TLE]) == {"small": 0, "large": 20}
    assert score(scored, [AC, AC, AC, TLE]) == 60
    assert score(scored, [AC] * 4) == 100


def test_a_checkers_shares_and_points_count():
    scored = problem(Subtask("min", 60, ("a", "b")), Subtask("sum", 40, ("c", "d"), "sum"))
    rulings = [AC, Ruling(Verdict.WA, RUN, score=0.5), Ruling(Verdict.AC, RUN, points=5), AC]
    assert subtask_scores(scored, rulings) == {"min": 30, "sum": 25}
