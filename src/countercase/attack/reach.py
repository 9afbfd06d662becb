"""How far a search got, so that surviving it is not taken for more than it is."""

from collections.abc import Iterator
from dataclasses import dataclass

from countercase.attack.case import Observation
from countercase.attack.trial import Trial
from countercase.evidence.output_check import WRITE_A_CHECKER
from countercase.inputs.engine.styles import LARGEST

_FEW_INPUTS = 100


@dataclass
class Reach:
    runs: int = 0
    compared: int = 0
    longest: int = 0
    longest_compared: int = 0
    slowest: tuple[float, int] = (0.0, 0)
    """Seconds, and the input's length."""
    most_memory: float = 0.0
    ran_full_size: bool = False
    is_exhaustive: bool = False

    def add(self, observation: Observation) -> None:
        case = observation.case
        self.runs += 1
        self.add_comparison(observation)
        if not (run := observation.evidence.run).failure and not run.trace:
            self.slowest = max(self.slowest, (run.time, len(case.data)))
            self.most_memory = max(self.most_memory, run.memory)
        self.longest = max(self.longest, len(case.data))
        self.ran_full_size |= case.making is not None and case.making.recipe.fill and case.making.recipe.size == LARGEST

    def add_comparison(self, observation: Observation) -> None:
        if observation.evidence.compared:
            self.compared += 1
            self.longest_compared = max(self.longest_compared, len(observation.case.data))

    def described(self, trial: Trial) -> str:
        opening = f"No failure in {self.runs:,} input{'s' * (self.runs != 1)}. That does not prove the program correct."
        return "\n".join([opening, self._strain(trial), *self._answers_unchecked(trial), *self._inputs_untried(trial)])

    def _strain(self, trial: Trial) -> str:
        limits, (seconds, length) = trial.arena.problem.limits, self.slowest
        return (
            f"The slowest run took {seconds:.2f} s of the {limits.time:g} s allowed, on an input of {length:,} bytes. "
            f"The most memory was {self.most_memory:.0f} of {limits.memory} MiB."
        )

    def _answers_unchecked(self, trial: Trial) -> Iterator[str]:
        arena, problem = trial.arena, trial.arena.problem
        if (problem.comparison.many_answers or arena.oracle.shows_other_answers) and not problem.checker:
            checked = "its format and " * arena.rules.output.splits_cases
            yield f"Many answers are right here, so only {checked}what the statement determines could be checked."
            yield f"To check whole solutions, {WRITE_A_CHECKER}."
        elif not arena.has_oracle and not problem.interactor:
            yield "No answer was compared, but on the problem's tests: give a slow but correct program with --ref."
        elif not arena.oracle.suits_checker:
            yield "No answer was compared, but on the problem's tests: its checker needs its own answer files."
        elif self.compared < self.runs:
            size = f", none longer than {self.longest_compared:,} bytes" * (2 * self.longest_compared < self.longest)
            yield f"Its answer could be checked on {self.compared:,} of them{size}."
        for error, _ in trial.oracle_errors.most_common(1):
            yield f"The reference gave no answer on {trial.oracle_errors.total():,} of them, as in {error}"
        if trial.unjudged:
            yield f"The checker failed on {trial.unjudged:,} inputs, which may be illegal."

    def _inputs_untried(self, trial: Trial) -> Iterator[str]:
        spec = trial.arena.spec
        if spec and not spec.complete and not trial.arena.problem.validators:
            yield "Part of the statement was not understood, so some legal inputs may never have been drawn."
        if self.is_exhaustive:
            return
        if not self.ran_full_size:
            yield f"No input of the largest size was run: the longest had {self.longest:,} bytes."
        if self.runs < _FEW_INPUTS:
            yield "That is very few inputs: give a larger --budget."
