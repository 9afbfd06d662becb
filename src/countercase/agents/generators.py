"""Getting the input out of a generator that a model wrote."""

import re

from countercase.judging.runner import Runner
from countercase.problem.model import Limits, Program, read_data

GENERATOR_LIMITS = Limits(time=10.0, memory=1024)

# Sets, hashes and addresses, whose order is the same in every fork of one warm interpreter.
_MAY_VARY_BY_PROCESS = re.compile(r"set\b|\b(?:hash|id|object|keys)\b|(?:^|[=(,\[*]|\bin|\breturn)\s*\{", re.MULTILINE)


class BadGenerator(Exception):
    """The generator's own failure, in words for its author."""


def generated_input(runner: Runner, source: str) -> bytes:
    """What the generator prints, provided that a second run prints the same."""
    first = _printed(runner, source, fresh=False)
    if _printed(runner, source, fresh=bool(_MAY_VARY_BY_PROCESS.search(source))) != first:
        raise BadGenerator("the generator is not deterministic: two runs printed different inputs")
    return first


def _printed(runner: Runner, source: str, *, fresh: bool) -> bytes:
    run = runner.run(Program(source, ".py", "generator"), b"", GENERATOR_LIMITS, fresh=fresh)
    if run.failure:
        raise BadGenerator(f"the generator failed with {run.failure}: {run.detail}\n{run.stderr}".strip())
    return read_data(run.output)
