"""An item as the methods are given it, beside the referee that they never see."""

from collections.abc import Iterable
from copy import replace
from dataclasses import dataclass
from typing import Any

from countercase.agents.programmer import Programmer, blank_program
from countercase.experiments.items import Item
from countercase.experiments.records import LabelledProgram
from countercase.experiments.settings import Settings
from countercase.experiments.tasks.referee import Referee
from countercase.judging.runner import Runner
from countercase.llm.model import Model
from countercase.llm.parallel import concurrently
from countercase.problem.model import Problem, Program


@dataclass(frozen=True)
class Assignment:
    item: Item
    referee: Referee
    programs: list[Program]
    """Under names that say nothing."""
    references: list[Program]

    @property
    def public(self) -> Problem:
        return self.item.row.public

    @property
    def with_hidden_tests(self) -> Problem:
        """For the methods that are defined by asking the real judge."""
        problem = self.item.row.problem
        return replace(self.public, tests=problem.tests, subtasks=problem.subtasks, checker=problem.checker)

    @property
    def language(self) -> str:
        return "cpp" if self.item.row.suffix == ".cpp" else "python"

    def in_its_language(self, arguments: dict[str, Any]) -> dict[str, Any]:
        return {"language": self.language, **arguments}

    def judged(self, programs: Iterable[Program]) -> list[LabelledProgram]:
        """A data set's own label stands. Other programs face the hidden tests."""
        labels = {candidate.program: candidate.accepted for candidate in self.item.candidates}
        return [
            LabelledProgram(
                source=one.source,
                suffix=one.suffix,
                accepted=labels[one] if one in labels else self.referee.accepts(one),
            )
            for one in programs
        ]

    def passes_samples(self, program: Program) -> bool:
        known = {candidate.program: candidate.passes_samples for candidate in self.item.candidates}.get(program)
        return self.referee.passes_samples(program) if known is None else known


def prepare(item: Item, settings: Settings, runner: Runner, author: Model | None, seed: int) -> Assignment:
    """With an `author`, it writes the programs."""
    references = [_renamed(item.row.accepted[0].program, "reference")] if settings.reference else []
    assignment = Assignment(item, Referee(item.row, runner), [], references)
    programs = _drawn(assignment, settings.pool, author, seed) if author else [one.program for one in item.candidates]
    return replace(assignment, programs=[_renamed(program, f"p{index}") for index, program in enumerate(programs)])


def _renamed(program: Program, stem: str) -> Program:
    return replace(program, name=stem + program.suffix)


def _drawn(assignment: Assignment, count: int, model: Model, seed: int) -> list[Program]:
    """Independent samples from the model. A reply without a program counts, as an empty one."""
    programmer = Programmer(assignment.public, model, blank_program(assignment.language))
    seeds = range(seed * count, (seed + 1) * count)
    written = concurrently(lambda one: programmer.write("contest_start", one), seeds)
    return [Program(program.source if program else "", programmer.blank.suffix) for program in written]
