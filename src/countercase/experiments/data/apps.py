"""APPS, and TACO, which extends its form."""

import json
import re
import textwrap
import warnings
from copy import replace
from typing import Any

from pydantic import AliasChoices, BaseModel, Field, Json

from countercase.experiments.data.parts import (
    Pair,
    short_id,
    shuffled_candidates,
    split_tests,
    with_stated_limits,
    with_unix_lines,
)
from countercase.experiments.data.row import Row
from countercase.problem.load import problem_from_statement
from countercase.problem.model import Program

# What APPS's own harness allows a test. Its rows state no limits.
_DEFAULT_SECONDS = 4.0
_DEFAULT_MEGABYTES = 1024


class _Number(str):
    """A JSON number as it was written. Python refuses to convert the longest that APPS has."""


class _AppsLine(BaseModel):
    id: int | None = Field(None, validation_alias=AliasChoices("problem_id", "id"))
    question: str
    input_output: str | None
    solutions: Json[list[str]] = []
    starter_code: str | None = None
    difficulty: str = ""
    time_limit: str | None = None
    memory_limit: str | None = None


def apps_row(fields: dict[str, Any]) -> Row:
    line = _AppsLine.model_validate({**fields, "solutions": fields.get("solutions") or "[]"})
    starter = line.starter_code or ""
    pairs, function = apps_tests(line.input_output or "{}", starter)
    if not pairs:
        raise ValueError("it has no tests")
    # Numbers start again in each of APPS's files, and TACO has none.
    name = short_id(line.question) if line.id is None else f"{line.id}-{short_id(line.question)}"
    problem = problem_from_statement(with_starter(line.question, starter), "txt", name=name, tests=split_tests(pairs))
    if function:
        problem = replace(problem, function=function, tests=tuple(split_tests(pairs)))
    unstated = problem.limits.defaulted
    problem = with_stated_limits(
        problem,
        _last_number(line.time_limit, "sec") or (_DEFAULT_SECONDS if "time" in unstated else None),
        _last_number(line.memory_limit, "mega|MB") or (_DEFAULT_MEGABYTES if "memory" in unstated else None),
    )
    solutions = shuffled_candidates((Program(_standing_alone(source), ".py"), True) for source in line.solutions)
    return Row(name, problem, solutions, line.difficulty.lower())


def _standing_alone(source: str) -> str:
    """APPS stores solutions as a function's body, with `return` for `exit()` and `nonlocal` for `global`."""
    if not re.search(r"\bnonlocal\b|\breturn\s*(?:$|[;#])", source, re.MULTILINE) or _compiles(source):
        return source
    # Star imports are allowed only outside a function.
    star_import = re.compile(r"^from\s+[\w.]+\s+import\s*\*.*", re.MULTILINE)
    body = textwrap.indent(star_import.sub("", source), "    ")
    wrapped = "\n".join([*star_import.findall(source), "def whole_program():", body, "whole_program()\n"])
    return wrapped if _compiles(wrapped) else source


def _compiles(source: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "solution", "exec")
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return False
    return True


def with_starter(statement: str, starter: str) -> str:
    return f"{statement}\n\nStarter code:\n\n```python\n{starter.strip()}\n```\n" if starter.strip() else statement


def apps_tests(input_output: str, starter: str = "") -> tuple[list[Pair], str | None]:
    """The tests in an `input_output` string, and the function that they call, if any. Raises `ValueError`."""
    readings, function = apps_readings(input_output, starter)
    return readings[0], function


def apps_readings(input_output: str, starter: str = "") -> tuple[list[list[Pair]], str | None]:
    """As `apps_tests`, with each way to read the tests, the likeliest first: `[3]` may be a list or a wrapped 3."""
    document = json.loads(input_output, parse_int=_Number, parse_float=_Number)
    if not isinstance(document, dict):
        raise ValueError("input_output is not a JSON object")
    inputs, outputs, function = document.get("inputs", []), document.get("outputs", []), document.get("fn_name")
    if not (isinstance(inputs, list) and isinstance(outputs, list) and len(inputs) == len(outputs)):
        raise ValueError("input_output's inputs and outputs are not lists of one length")
    if not function:
        return [[(_stream(one), _stream(answer)) for one, answer in zip(inputs, outputs, strict=True)]], None
    if not all(isinstance(arguments, list) for arguments in inputs):
        raise ValueError(f"an input of {function} is not a list of arguments")
    return [
        [(_json_lines(one), _json_lines([answer])) for one, answer in zip(inputs, answers, strict=True)]
        for answers in _expected_values(outputs, starter)
    ], function


def _expected_values(outputs: list[Any], starter: str) -> list[list[Any]]:
    """A function's results nest equally deep, so a list of one that nests deeper than the rest is a wrapper."""
    hints = re.findall(r"->\s*([\w\[\], .]+)", starter)
    hint = hints[-1].lower() if hints else ""
    if declared := re.fullmatch(r"((?:list\[)*)(?:int|float|str|bool)\]*\s*", hint):
        return [_unwrapped(outputs, declared[1].count("["))]
    never_wrapped = [_depth(value) for value in outputs if not (isinstance(value, list) and len(value) == 1)]
    depths = sorted({_depth(value) for value in outputs})
    # Where every value is a list of one and they nest alike, they are all wrapped or none is.
    depth = max(never_wrapped) if never_wrapped else depths[0] - (len(depths) == 1) if depths else 0
    levelled = _unwrapped(outputs, max(depth, hint.startswith("list")))
    others = [outputs] if never_wrapped else [_unwrapped(outputs, int(hint.startswith("list"))), outputs]
    readings = [levelled, *others]
    return [reading for index, reading in enumerate(readings) if reading not in readings[:index]]


def _unwrapped(outputs: list[Any], depth: int) -> list[Any]:
    return [value[0] if _depth(value) > depth and len(value) == 1 else value for value in outputs]


def _depth(value: object) -> int:
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list) else 0


def _stream(value: object) -> bytes:
    """Standard input or output, given as text or as a list of lines."""
    lines = value if isinstance(value, list) else [value]
    if not all(isinstance(line, str) for line in lines):
        raise ValueError("a test is neither text nor a list of lines, and no fn_name is given")
    return with_unix_lines("".join(str(line).removesuffix("\n") + "\n" for line in lines))


def _json_lines(values: list[object]) -> bytes:
    return "".join(_json(value) + "\n" for value in values).encode()


def _json(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_json, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)}: {_json(item)}" for key, item in value.items()) + "}"
    return value if isinstance(value, _Number) else json.dumps(value)


def _last_number(limit: str | None, unit: str) -> float | None:
    """TACO's limits are text, such as `1.0 seconds` or `1 - 2 seconds`."""
    found = re.search(rf"(\d+(?:\.\d+)?)\s*(?:{unit})", limit or "")
    return float(found[1]) if found else None
