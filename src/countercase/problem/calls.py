"""Function-call tasks, whose examples read `Input: nums = [2, 7], target = 9`."""

import json
import re
from copy import replace
from typing import NamedTuple

from countercase.problem.model import SOLUTION_METHOD, Statement, Test, read_data

_PARAMETER = re.compile(r"[\s,]*([A-Za-z_]\w*)\s*=\s*")
_STARTER = re.compile(r"\bdef ([A-Za-z]\w*)\(\s*self\b")
_MARKDOWN = re.compile(r"`|\\(?=[\[\]_*])")


class Calls(NamedTuple):
    function: str
    parameters: tuple[str, ...]
    samples: list[Test]
    """With one JSON value a line."""


def stated_calls(statement: Statement, examples: list[Test]) -> Calls | None:
    """None for a problem that reads standard input."""
    if "input" in statement.sections:
        return None
    parameters: tuple[str, ...] = ()
    samples = []
    for example in examples:
        try:
            arguments = _arguments(_text(read_data(example.input)))
            result, _ = json.JSONDecoder().raw_decode(_text(read_data(example.answer or b"")))
        except ValueError, RecursionError:
            continue
        parameters = tuple(arguments)
        samples.append(replace(example, input=b"".join(map(_line, arguments.values())), answer=_line(result)))
    starter = _STARTER.search(statement.text)
    return Calls(starter[1] if starter else SOLUTION_METHOD, parameters, samples) if parameters else None


def _text(data: bytes) -> str:
    return _MARKDOWN.sub("", data.decode()).strip()


def _arguments(text: str) -> dict[str, object]:
    arguments, position = {}, 0
    while position < len(text):
        if not (parameter := _PARAMETER.match(text, position)):
            raise ValueError("not a list of named arguments")
        arguments[parameter[1]], position = json.JSONDecoder().raw_decode(text, parameter.end())
    return arguments


def _line(value: object) -> bytes:
    return json.dumps(value).encode() + b"\n"
