"""Labels that are guesses: the output arbiter's, and a majority's."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from countercase.judging.judge import Judge
from countercase.judging.results import Run
from countercase.llm.extract import json_objects
from countercase.problem.model import Data, read_data
from countercase.solving.context import SearchContext


@dataclass(frozen=True)
class Opinion:
    valid: bool | None
    """Whether the input is legal; None when the reply does not say."""
    output: bytes | None = None


def opinions(context: SearchContext, input: bytes, outputs: Sequence[Data | str], count: int = 1) -> list[Opinion]:
    """Ask the model whether an input is legal and what its answer is, showing it what the programs printed."""
    context.report("asking the arbiter")
    return [_read(reply.text) for reply in context.ask("solve_arbiter", count=count, input=input, outputs=outputs)]


def _read(text: str) -> Opinion:
    stated = [found for found in json_objects(text) if isinstance(found.get("valid"), bool)]
    if not stated:
        return Opinion(None)
    valid, output = stated[-1]["valid"], stated[-1].get("output")
    return Opinion(valid, as_lines(output) if valid and output is not None else None)


def as_lines(value: object) -> bytes:
    """The text that a model meant by a JSON value: it often gives a bare number in place of a string."""
    text = value if isinstance(value, str) else json.dumps(value)
    return text.removesuffix("\n").encode(errors="replace") + b"\n"


def group_outputs(judge: Judge, outputs: Sequence[Data]) -> list[list[Data]]:
    """Outputs that the problem takes for the same answer, the largest group first."""
    groups: list[list[Data]] = []
    for output in outputs:
        group = next((group for group in groups if judge.same(group[0], output)), None)
        if group is None:
            groups.append([output])
        else:
            group.append(output)
    return sorted(groups, key=len, reverse=True)


def printed(runs: Sequence[Run]) -> list[Data]:
    return [run.output for run in runs if not run.failure]


def majority(judge: Judge, runs: Sequence[Run]) -> bytes | None:
    """The most common output. A tie is ambiguous."""
    groups = group_outputs(judge, printed(runs))
    if not groups or (len(groups) > 1 and len(groups[0]) == len(groups[1])):
        return None
    return read_data(groups[0][0])
