"""Getting the input out of a generator that a model wrote."""

import re
import time

from countercase.judging.runner import Runner
from countercase.problem.model import Limits, Program, read_data

GENERATOR_LIMITS = Limits(time=10.0, memory=1024)

# Sets, hashes and addresses, whose order is the same in every fork of one warm interpreter.
_MAY_VARY_BY_PROCESS = re.compile(r"set\b|\b(?:hash|id|object|keys)\b|(?:^|[=(,\[*]|\bin|\breturn) *\{", re.MULTILINE)
_READS_THE_CLOCK = re.compile(r"\b(?:import|from) [\w, ]*time\b")
_DRAWS = re.compile(r"\brandom\.|from random |secrets|urandom")
_SEEDS = re.compile(r"\b(?:seed|Random|default_rng)\(\s*[^\s)]")
_RERUNS_IF_UNSEEDED = 20
"""Two runs of a generator with few outcomes often agree by chance."""


class BadGenerator(Exception):
    """The generator's own failure, in words for its author."""


def generated_input(runner: Runner, source: str) -> bytes:
    """What the generator prints, provided that a second run prints the same."""
    first = _printed(runner, source, fresh=False)
    if _READS_THE_CLOCK.search(source):
        time.sleep(1)  # So that a seed in whole seconds has changed.
    reruns = _RERUNS_IF_UNSEEDED if _DRAWS.search(source) and not _SEEDS.search(source) else 1
    fresh = bool(_MAY_VARY_BY_PROCESS.search(source))
    if any(_printed(runner, source, fresh=fresh and not rerun) != first for rerun in range(reruns)):
        raise BadGenerator("the generator is not deterministic: two runs printed different inputs")
    return first


def _printed(runner: Runner, source: str, *, fresh: bool) -> bytes:
    run = runner.run(Program(source, ".py", "generator"), b"", GENERATOR_LIMITS, fresh=fresh)
    if run.failure:
        raise BadGenerator(f"the generator failed with {run.failure}: {run.detail}\n{run.stderr}".strip())
    return read_data(run.output)
