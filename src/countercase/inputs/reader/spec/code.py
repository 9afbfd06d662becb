"""Small pieces of a spec's source."""

import re

from countercase.inputs.reader.conditions.facts import Condition
from countercase.inputs.reader.sentences.expression import Expr, opposite
from countercase.inputs.reader.spec.printing import python, quote

type Option = str | bool | None
"""Code for a keyword argument. One that is None or False is left out."""
ORDERS = {"<": '"<"', "≤": '"<="', ">": '">"', "≥": '">="'}


def call(method: str, *arguments: str, **options: Option) -> str:
    written = [f"{key}={value}" for key, value in options.items() if value]
    return f"s.{method}({', '.join([*arguments, *written])})"


def indent(lines: list[str]) -> list[str]:
    return [line and "    " + line for line in lines]


def function(name: str, parameters: str, body: list[str]) -> list[str]:
    return ["", f"def {name}({parameters}):", *indent(body), ""]


def implication(condition: Condition) -> Expr:
    return Expr("or", (opposite(condition.guard), condition.expr)) if condition.guard else condition.expr


def requirement(condition: Condition) -> str:
    test = python(implication(condition))
    return call("require", test, quote(test))


def without_strings(source: str) -> str:
    return re.sub(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'""", "", source)


def identifiers(lines: list[str]) -> list[str]:
    """Every use of a variable; not attributes, nor the names of keyword arguments."""
    return re.findall(r"(?<![.\w])\w+\b(?!=)", without_strings("\n".join(lines)))
