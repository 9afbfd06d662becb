"""The layout of a function-call task, whose input is one JSON value a line. The samples give each argument's type."""

import json
from collections.abc import Sequence
from copy import replace
from typing import Any

from countercase.inputs.reader.format.layout import Field, Layout, Loop, Node, Unreadable
from countercase.inputs.reader.sentences.expression import ZERO, Expr, name
from countercase.inputs.reader.sentences.formulas import parse_name
from countercase.inputs.reader.sentences.tokens import tokenise

_KINDS = {int: "int", str: "text"}


def read_arguments(parameters: Sequence[str], samples: Sequence[str]) -> Layout:
    try:
        calls = [[json.loads(line) for line in sample.splitlines() if line.strip()] for sample in samples]
    except ValueError, RecursionError:
        raise Unreadable from None
    if not calls or any(len(call) != len(parameters) for call in calls):
        raise Unreadable
    body: list[Node] = []
    for position, parameter in enumerate(parameters):
        label = parse_name(tokenise(parameter, frozenset([parameter.rstrip("0123456789")])), 0)
        body += _nodes(label[0] if label else name(parameter), [call[position] for call in calls], "ij")
        body[-1].ends_line = True
    return Layout(body, is_json=True)


def _nodes(label: Expr, values: list[Any], indices: str) -> list[Node]:
    types = set(map(type, values))
    if types == {list} and indices:
        lengths = [len(value) for value in values]
        size = Field(Expr("abs", (label,)), "int", is_called_number=True, seen=list(map(str, lengths)))
        element = replace(label, args=(*label.args, name(indices[0])))
        body = _nodes(element, [item for value in values for item in value], indices[1:])
        loop = Loop(size.label, body, ZERO, indices[0], across_lines=False, ends_line=False, size=size)
        loop.rounds += lengths
        return [size, loop]
    kind = _KINDS.get(types.pop()) if len(types) == 1 else None
    if not kind:
        raise Unreadable
    return [Field(label, kind, is_called_number=kind == "int", seen=list(map(str, values)), whole_line=True)]
