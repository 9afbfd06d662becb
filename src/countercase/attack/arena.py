"""A problem with everything that can say whether an input is legal and what its answer is."""

from collections.abc import Sequence
from copy import replace
from functools import cached_property, lru_cache

from countercase.evidence.legs import Leg
from countercase.evidence.oracle import Oracle
from countercase.inputs.origin import Origin, find_spec
from countercase.inputs.spec import Spec
from countercase.judging.judge import Judge
from countercase.problem.model import Problem, Program, read_data

_FINISH_THE_SPEC = "finish the spec (`countercase spec` prints it) and pass it with --spec, or give --validator"


class Arena:
    """Safe to share between threads."""

    def __init__(
        self,
        judge: Judge,
        *,
        spec: Spec | None = None,
        references: Sequence[Program] = (),
        brute_forces: Sequence[Program] = (),
        generator: Program | None = None,
    ) -> None:
        """`references` are trusted. `brute_forces` are a model's, and count only where two or more agree."""
        self.judge = judge
        self.references, self.brute_forces, self.generator = tuple(references), tuple(brute_forces), generator
        self._given_spec = spec
        self._legality_of_one = lru_cache(maxsize=2)(lambda data: self._legality([data])[0])
        self.oracle = Oracle(self.lenient_judge, references, brute_forces)

    @property
    def problem(self) -> Problem:
        return self.judge.problem

    @property
    def spec(self) -> Spec | None:
        return self._found_spec[0]

    @property
    def spec_origin(self) -> Origin:
        return self._found_spec[1]

    @property
    def has_oracle(self) -> bool:
        return bool(self.oracle.programs)

    @property
    def can_prove_legal(self) -> bool:
        return bool(self.problem.validators or (self.spec and self.spec.complete))

    @cached_property
    def lenient_judge(self) -> Judge:
        """For comparing with a program's answer: it and the candidate may each be one tolerance from the truth."""
        comparison = self.problem.comparison
        absolute, relative = comparison.absolute_tolerance, comparison.relative_tolerance
        if not absolute and not relative:
            return self.judge
        doubled = replace(
            comparison, absolute_tolerance=absolute and 2 * absolute, relative_tolerance=relative and 2 * relative
        )
        return Judge(replace(self.problem, comparison=doubled), self.judge.runner)

    def legality(self, inputs: Sequence[bytes]) -> list[Leg]:
        # One finding is asked about several times, and parsing a large input takes seconds.
        return [self._legality_of_one(inputs[0])] if len(inputs) == 1 else self._legality(inputs)

    def _legality(self, inputs: Sequence[bytes]) -> list[Leg]:
        tests = [self.oracle.test_with(data) for data in inputs]
        official = [test if test and test.official else None for test in tests]
        others = iter(self._checked([data for data, test in zip(inputs, official, strict=True) if test is None]))
        return [Leg("proven", f"it is the problem's test {test.name}") if test else next(others) for test in official]

    def answers(self, inputs: Sequence[bytes], deadline: float | None = None) -> list[bytes | None]:
        """The trusted answers; None where there is none."""
        answers = self.oracle.answers(inputs, 2 * self.problem.limits.time, deadline)
        return [read_data(a.output) if a.output is not None and a.trusted else None for a in answers]

    @cached_property
    def _found_spec(self) -> tuple[Spec | None, Origin]:
        return (self._given_spec, "file") if self._given_spec else find_spec(self.problem, self.judge.runner)

    def _checked(self, inputs: list[bytes]) -> list[Leg]:
        if not inputs:
            return []
        if self.problem.validators:
            return [
                Leg("refuted", f"the validator refuses it: {why}") if why else Leg("proven", "the validator accepts it")
                for why in self.judge.validate(inputs)
            ]
        guessed = Leg("weak", "the statement could not be read, so it only resembles the samples", _FINISH_THE_SPEC)
        if self.spec is None or self.spec_origin == "samples":
            return [guessed] * len(inputs)
        accepted = Leg("proven", "the spec accepts it, and enforces every constraint in the statement")
        if not self.spec.complete:
            skipped = "; ".join(f'"{sentence}"' for sentence in self.spec.skipped)
            remedy = f"check those by hand, or {_FINISH_THE_SPEC}"
            accepted = Leg("weak", f"the spec accepts it, but does not enforce: {skipped}", remedy)
        return [Leg("refuted", why) if why else accepted for why in self.spec.validate(inputs, strict=True)]
