"""Which spec a problem uses."""

import logging
import os
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from countercase.inputs.output_spec import OutputSpec
from countercase.inputs.sketch import sketch_spec
from countercase.inputs.spec import Spec, SpecError
from countercase.problem.model import Problem, read_data

if TYPE_CHECKING:
    from countercase.judging.runner import Runner

_TESTS_SKETCHED = 5


def find_spec(problem: Problem, runner: Runner) -> Spec | None:
    if problem.spec_source is not None:
        spec = Spec(problem.spec_source, runner)
        if complaint := rejected_sample(spec, problem):
            raise SpecError(f"the spec rejects {complaint}")
        return spec
    from countercase.inputs.reader.read import read_spec

    # An interactive statement describes the dialogue, not the interactor's input file.
    if problem.interactor is None and (source := _read(read_spec, problem)):
        return Spec(source, None, "statement")
    if translated := _from_validator(problem, runner):
        return translated
    if source := sketch_spec([read_data(test.input) for test in problem.samples or problem.tests[:_TESTS_SKETCHED]]):
        spec = Spec(source, None, "samples")
        if not rejected_sample(spec, problem):
            return spec
    return None


def find_output_spec(problem: Problem) -> OutputSpec | None:
    from countercase.inputs.reader.read import read_output_spec

    return _read(read_output_spec, problem)


def _from_validator(problem: Problem, runner: Runner) -> Spec | None:
    for validator in problem.validators:
        if validator.convention == "ctd":
            from countercase.inputs.ctd import spec_from_ctd

            with suppress(SpecError):
                source = spec_from_ctd(validator.program.content)
                spec = Spec(source, runner, "validator") if source else None
                if spec and not rejected_sample(spec, problem) and spec.sample(1):
                    return spec
    return None


def _read[Read](reader: Callable[[Problem], Read | None], problem: Problem) -> Read | None:
    try:
        return reader(problem)
    except Exception as error:
        # The samples still give inputs to try, and no finding on those is proven.
        where = traceback.extract_tb(error.__traceback__)[-1]
        fault = f"{error!r} at {os.path.basename(where.filename)}:{where.lineno}"
        logging.getLogger(__name__).warning("countercase: the statement reader failed, by a bug of ours: %s", fault)
        return None


def rejected_sample(spec: Spec, problem: Problem) -> str | None:
    reasons = spec.validate([read_data(test.input) for test in problem.samples])
    return next((f"{test.name}: {why}" for test, why in zip(problem.samples, reasons, strict=True) if why), None)
