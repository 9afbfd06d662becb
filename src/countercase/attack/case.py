"""An input under test, and what a program did on it."""

import math
from collections.abc import Callable, Sequence
from copy import replace
from dataclasses import dataclass

from countercase.evidence.legs import Leg
from countercase.evidence.oracle import NO_ANSWER
from countercase.evidence.regularities import Regularities, Regularity, traits_of
from countercase.evidence.rules import Evidence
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


def keeping(cases: Sequence[Case], regularities: Regularities, kept: Sequence[Regularity]) -> list[Case]:
    """Cases like these that have the regularities, as far as any are found."""

    def remade(making: Making | None) -> Making | None:
        return making and replace(making, hints=replace(making.hints, traits=traits_of(kept)))

    inputs = regularities.imposed_on([case.data for case in cases], kept)
    pairs = zip(cases, inputs, strict=True)
    return [case if data == case.data else Case(data, remade(case.making)) for case, data in pairs if data]


@dataclass(frozen=True, slots=True)
class Observation:
    case: Case
    evidence: Evidence

    @staticmethod
    def of(
        case: Case, run: Run, wrong: Leg | None = None, verdict: Verdict = Verdict.WA, kind: str = ""
    ) -> Observation:
        """For a sign of a fault that the rules of evidence do not look for."""
        return Observation(case, Evidence(case.data, run, NO_ANSWER, verdict if wrong else Verdict.AC, wrong, kind))

    @property
    def wrong(self) -> Leg | None:
        return self.evidence.wrong


type Observer = Callable[[Sequence[Case], float | None], list[Observation]]
"""Observes a prefix of the cases, before a deadline."""
