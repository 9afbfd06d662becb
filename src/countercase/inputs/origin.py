"""Which spec a problem uses."""

from typing import TYPE_CHECKING, Literal

from countercase.inputs.sketch import sketch_spec
from countercase.inputs.spec import Spec, SpecError
from countercase.problem.model import Problem, read_data

if TYPE_CHECKING:
    from countercase.judging.runner import Runner

type Origin = Literal["file", "statement", "samples", "none"]
"""The user's own spec, the reader's, one guessed from the samples' shape, or no spec at all."""

_TESTS_SKETCHED = 5


def find_spec(problem: Problem, runner: Runner) -> tuple[Spec | None, Origin]:
    if problem.spec_source is not None:
        spec = Spec(problem.spec_source, runner)
        if complaint := rejected_sample(spec, problem):
            raise SpecError(f"the spec rejects {complaint}")
        return spec, "file"
    # An interactive statement describes the dialogue, not the interactor's input file.
    if problem.interactor is None:
        from countercase.inputs.reader.read import read_spec

        if source := read_spec(problem):
            return Spec(source, None), "statement"
    if source := sketch_spec([read_data(test.input) for test in problem.samples or problem.tests[:_TESTS_SKETCHED]]):
        spec = Spec(source, None)
        if not rejected_sample(spec, problem):
            return spec, "samples"
    return None, "none"


def rejected_sample(spec: Spec, problem: Problem) -> str | None:
    reasons = spec.validate([read_data(test.input) for test in problem.samples])
    return next((f"{test.name}: {why}" for test, why in zip(problem.samples, reasons, strict=True) if why), None)
