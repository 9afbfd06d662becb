"""The real judge as a contestant meets it: a verdict and points for each submission, and only so many of them."""

import threading
from dataclasses import dataclass

from countercase.errors import UserError
from countercase.judging.judge import Judge
from countercase.judging.scores import overall, score, subtask_scores
from countercase.llm.model import LimitReached
from countercase.problem.model import Program, Verdict


@dataclass(frozen=True)
class Marks:
    source: str
    verdict: Verdict
    points: tuple[float, ...]
    """For each subtask. A problem without subtasks is one, of 100 points."""
    subtask_verdicts: dict[str, Verdict]


def marks_for(judge: Judge, program: Program) -> Marks:
    problem, rulings = judge.problem, judge.test(program)
    by_test = {test.name: ruling for test, ruling in zip(problem.tests, rulings, strict=True)}
    verdicts = {
        subtask.name: overall(own)
        for subtask in problem.subtasks
        if (own := [by_test[name] for name in subtask.tests if name in by_test])
    }
    points = tuple(subtask_scores(problem, rulings).values()) or (score(problem, rulings),)
    return Marks(program.source, overall(rulings), points, verdicts)


class CappedJudge:
    """Nothing of a hidden test leaves it. Thread-safe."""

    def __init__(self, judge: Judge, cap: int) -> None:
        if all(test.sample or not test.official for test in judge.problem.tests):
            raise UserError(f"{judge.problem.name} has no official tests beyond its samples to submit to")
        self._judge = judge
        self.cap = cap
        self.submitted: dict[Program, Marks] = {}
        self._lock = threading.Lock()

    def submit(self, program: Program) -> Marks:
        """A program that was submitted before costs nothing: its marks are known."""
        with self._lock:
            if program not in self.submitted:
                if len(self.submitted) >= self.cap:
                    raise LimitReached(f"all {self.cap} submissions are spent")
                self.submitted[program] = marks_for(self._judge, program)
            return self.submitted[program]
