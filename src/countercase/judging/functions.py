"""Function-call tasks: wrap a solution in a program, and compare what it returned outside its process."""

import json
import math
import re
from copy import replace
from decimal import Decimal
from functools import cache
from importlib import import_module
from importlib.resources import files

from countercase.errors import UserError
from countercase.judging import compare
from countercase.judging.toolchains import language_of
from countercase.problem.model import SOLUTION_METHOD, Comparison, Data, Program, read_data
from countercase.serial import as_text

DEFAULT_TOLERANCE = 1e-5
"""For returned floats, where the problem states none."""

_SHOWN_CHARACTERS = 60
_SOLUTION_CLASS = re.compile(r"\b(?:class|struct)\s+Solution\b")
_PYTHON_METHOD = re.compile(r"^[ \t]+def\s+([^\W_]\w*)\s*\(\s*self\b", re.MULTILINE)
_PYTHON_FUNCTION = re.compile(r"^def\s+(?!main\b)([^\W_]\w*)", re.MULTILINE)
_CPP_FUNCTION = re.compile(
    r"\b(?!(?:if|for|while|switch|catch|operator|main|Solution)\b)(\w+)\s*\([^;{}()]*\)\s*(?:const\s*)?\{"
)
# In LeetCode's order, which settles clashes between their names.
_IMPLICIT_MODULES = (
    *("string", "re", "datetime", "collections", "heapq", "bisect", "copy", "math", "random", "statistics"),
    *("itertools", "functools", "operator", "io", "sys", "json", "builtins", "typing"),
)
# The solution keeps its line numbers, and may have a `main` of its own.
_CPP_FRAME = b"""#include <bits/stdc++.h>
#include "harness.h"
using namespace std;
#define main unused_main
#line 1
%b
#undef main
int main() { harness::run(&%b); }
"""


def harnessed(solution: Program, function: str) -> Program:
    """A program that reads one JSON argument a line, calls the function and prints its result as JSON."""
    if function == SOLUTION_METHOD:
        function = _entry_point(solution)
    if solution.suffix == ".py":
        imports = "\n".join(_implicit_imports(solution.source))
        call = f"main({solution.content!r}, {function!r}, '''\n{imports}\n''')\n"
        return replace(solution, source=f"{_harness_text('harness.py')}\n{call}")
    if language_of(solution).name != "cpp":
        raise UserError(f"{solution.name}: a function-call task takes a solution in Python or C++")
    owner = "Solution::" if _SOLUTION_CLASS.search(solution.source) else ""
    content = _CPP_FRAME % (solution.content, (owner + function).encode())
    files = (*solution.files, ("harness.h", _harness_text("harness.h").encode()))
    return replace(solution, source=as_text(content), saved=content, files=files)


def difference(answer: Data, output: Data, comparison: Comparison) -> str | None:
    """Where the returned value first departs from the expected one; None when it does not."""
    if answer == output:
        return None
    try:
        return _difference(_parsed(answer), _parsed(output), comparison, "result")
    except ValueError, ArithmeticError, RecursionError:
        return compare.difference(answer, output, comparison)


def _entry_point(solution: Program) -> str:
    """Where the problem names no function: the first that the solution itself calls least, as helpers are called."""
    found = _SOLUTION_CLASS.search(solution.source)
    source = solution.source[found.start() if found else 0 :]
    definition = _CPP_FUNCTION if solution.suffix != ".py" else _PYTHON_METHOD if found else _PYTHON_FUNCTION
    names: list[str] = definition.findall(source)
    return min(names, key=lambda name: len(re.findall(rf"(?:self\.|(?<![.\w])){name}\s*\(", source)), default="solve")


def _harness_text(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _implicit_imports(source: str) -> list[str]:
    """The imports that LeetCode makes for a solution. Only those that it may need, as each costs time in every run."""
    words = set(re.findall(r"(?<![\w.])\w+", source))
    imports = [f"from {module} import *" for module in _IMPLICIT_MODULES if words & _exported(module)]
    if words & {"SortedList", "SortedDict", "SortedSet"}:
        imports.append("try:\n    from sortedcontainers import *\nexcept ImportError:\n    pass")
    # `bisect(...)` is the function and `bisect.insort(...)` the module.
    return imports + [f"import {module}" for module in _IMPLICIT_MODULES if re.search(rf"\b{module}\.\w", source)]


@cache
def _exported(name: str) -> frozenset[str]:
    module = import_module(name)
    return frozenset(getattr(module, "__all__", None) or dir(module))


def _parsed(data: Data) -> object:
    # `int` refuses more than 4,300 digits.
    return json.loads(read_data(data), parse_int=Decimal)


def _difference(expected: object, found: object, comparison: Comparison, place: str) -> str | None:
    if expected == found or _close(expected, found, comparison):
        return None
    if isinstance(expected, dict) and isinstance(found, dict) and expected.keys() == found.keys():
        parts = (_difference(expected[key], found[key], comparison, f"{place}[{key!r}]") for key in expected)
        return next(filter(None, parts), None)
    if isinstance(expected, list) and isinstance(found, list):
        if len(expected) != len(found):
            return f"{place}: expected a list of {len(expected)}, found a list of {len(found)}"
        pairs = enumerate(zip(expected, found, strict=True))
        parts = (_difference(ours, theirs, comparison, f"{place}[{index}]") for index, (ours, theirs) in pairs)
        return next(filter(None, parts), None)
    return f"{place}: expected {_shown(expected)}, found {_shown(found)}"


def _close(expected: object, found: object, comparison: Comparison) -> bool:
    if not (isinstance(expected, float | Decimal) and isinstance(found, float | Decimal)):
        return False
    if isinstance(expected, Decimal) and isinstance(found, Decimal):
        return False
    if comparison.absolute_tolerance is None and comparison.relative_tolerance is None:
        if isinstance(expected, Decimal):
            # Exact arithmetic and no relative error, or the digits that `/` loses would be forgiven.
            return math.isfinite(found) and abs(expected - Decimal(found)) <= DEFAULT_TOLERANCE
        comparison = Comparison(absolute_tolerance=DEFAULT_TOLERANCE, relative_tolerance=DEFAULT_TOLERANCE)
    return compare.within_tolerance(float(expected), float(found), comparison)


def _shown(value: object) -> str:
    if isinstance(value, list | dict):
        return f"a {type(value).__name__} of {len(value)}"
    text = str(value) if isinstance(value, Decimal) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "…"
