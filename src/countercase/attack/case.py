"""An input under test, and what a program did on it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from countercase.evidence.legs import Leg
from countercase.evidence.oracle import NO_ANSWER, Answer
from countercase.inputs.bundle import fits_in_generator, literal_generator
from countercase.inputs.engine.styles import Hints, Recipe
from countercase.inputs.spec import Spec
from countercase.judging.results import Run
from countercase.problem.model import Verdict


@dataclass(frozen=True, slots=True)
class Making:
    """How a spec made an input."""

    spec: Spec
    recipe: Recipe
    hints: Hints


@dataclass(frozen=True, slots=True)
class Case:
    data: bytes
    making: Making | None = None

    def generator(self) -> str:
        if self.making and not fits_in_generator(self.data):
            return self.making.spec.generator(self.making.recipe, self.making.hints)
        return literal_generator(self.data)


def made_cases(spec: Spec, recipes: Sequence[Recipe], hints: Hints, deadline: float = math.inf) -> list[Case]:
    made = zip(recipes, spec.generate(recipes, hints, deadline), strict=True)
    return [Case(data, Making(spec, recipe, hints)) for recipe, data in made if data is not None]


@dataclass(frozen=True, slots=True)
class Observation:
    case: Case
    run: Run
    answer: Answer = NO_ANSWER
    verdict: Verdict = Verdict.AC
    wrong: Leg | None = None
    """Set if the run is wrong, or looks it."""
    kind: str = ""
    """What shrinking must preserve, beside the verdict: the exception, the signal or the sort of lead."""
    compared: bool = False

    @property
    def proven_wrong(self) -> bool:
        return self.wrong is not None and self.wrong.strength == "proven"

    def fails_like(self, other: Observation) -> bool:
        alike = self.wrong is not None and (self.verdict, self.kind) == (other.verdict, other.kind)
        return alike and self.proven_wrong >= other.proven_wrong


type Observer = Callable[[Sequence[Case], float | None], list[Observation]]
"""Observes a prefix of the cases, before a deadline."""
