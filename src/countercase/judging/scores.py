"""One verdict and one score from the rulings on many tests."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from countercase.errors import Fault
from countercase.judging.results import Ruling
from countercase.problem.model import Problem, Subtask, Verdict


def overall(rulings: Sequence[Ruling]) -> Verdict:
    """The verdict on the first test that fails."""
    if not rulings:
        raise Fault("no test was run, so there is no verdict")
    return next((ruling.verdict for ruling in rulings if ruling.verdict != Verdict.AC), Verdict.AC)


def score(problem: Problem, rulings: Sequence[Ruling]) -> float:
    """From 0 to 100, for rulings in the order of the problem's tests. A test that was not run earns nothing.

    Without subtasks, every test is worth the same.
    """
    if available := sum(subtask.score for subtask in problem.subtasks):
        return 100 * (sum(subtask_scores(problem, rulings).values()) / available)
    return 100 * (sum(map(_share, rulings)) / max(len(problem.tests), len(rulings), 1))


def subtask_scores(problem: Problem, rulings: Sequence[Ruling]) -> dict[str, float]:
    """The points earned in each subtask, on the problem's own scale."""
    by_test = {test.name: ruling for test, ruling in zip(problem.tests, rulings, strict=False)}
    return {subtask.name: _earned(subtask, by_test) for subtask in problem.subtasks}


def _earned(subtask: Subtask, by_test: Mapping[str, Ruling]) -> float:
    if not subtask.tests:
        return 0.0
    needs_all = subtask.aggregation == "all"
    worth = subtask.score if needs_all else subtask.score / len(subtask.tests)
    shares = [_share(by_test[name], worth) if name in by_test else 0.0 for name in subtask.tests]
    return subtask.score * (min(shares) if needs_all else fmean(shares))


def _share(ruling: Ruling, worth: float | None = None) -> float:
    if ruling.points is not None and worth:
        return min(1.0, ruling.points / worth)
    return float(ruling.verdict == Verdict.AC) if ruling.score is None else ruling.score
