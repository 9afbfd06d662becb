"""A problem with the tools for attacking its programs, and the rules that weigh what is found."""

from collections.abc import Sequence

from countercase.evidence.legs import Leg
from countercase.evidence.oracle import Oracle
from countercase.evidence.rules import Rules
from countercase.inputs.spec import Origin, Spec
from countercase.judging.judge import Judge
from countercase.problem.model import Problem, Program, read_data


class Arena:
    """Safe to share between threads."""

    def __init__(
        self,
        judge: Judge,
        *,
        spec: Spec | None = None,
        references: Sequence[Program] = (),
        generator: Program | None = None,
    ) -> None:
        """How far a spec or a reference is trusted follows from its own `origin`."""
        self.judge, self.references, self.generator = judge, tuple(references), generator
        self.rules = Rules(judge, spec, references)

    def changed(
        self,
        *,
        judge: Judge | None = None,
        spec: Spec | None = None,
        references: Sequence[Program] | None = None,
        generator: Program | None = None,
    ) -> Arena:
        references = self.references if references is None else references
        return Arena(
            judge or self.judge, spec=spec or self.spec, references=references, generator=generator or self.generator
        )

    @property
    def problem(self) -> Problem:
        return self.judge.problem

    @property
    def lenient_judge(self) -> Judge:
        return self.rules.judge

    @property
    def oracle(self) -> Oracle:
        return self.rules.oracle

    @property
    def spec(self) -> Spec | None:
        return self.rules.legality.spec

    @property
    def spec_origin(self) -> Origin:
        return self.spec.origin if self.spec else "none"

    @property
    def brute_forces(self) -> list[Program]:
        return [program for program in self.references if program.origin == "model"]

    @property
    def has_oracle(self) -> bool:
        return bool(self.references)

    @property
    def can_prove_legal(self) -> bool:
        return self.rules.legality.can_prove

    def legality(self, inputs: Sequence[bytes]) -> list[Leg]:
        return self.rules.legality.legs(inputs)

    def answers(self, inputs: Sequence[bytes], deadline: float | None = None) -> list[bytes | None]:
        """The trusted answers; None where there is none."""
        answers = self.oracle.answers(inputs, 2 * self.problem.limits.time, deadline)
        return [read_data(a.output) if a.output is not None and a.trusted else None for a in answers]
