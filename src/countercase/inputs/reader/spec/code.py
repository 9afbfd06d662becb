"""Small pieces of a spec's source."""

import re
import string
from collections.abc import Iterable, Mapping

from countercase.inputs.reader.conditions.facts import Condition
from countercase.inputs.reader.sentences.expression import Expr, opposite
from countercase.inputs.reader.spec.printing import python, quote

type Option = str | bool | None
"""Code for a keyword argument. One that is None or False is left out."""

_KEYWORDS = ("step", "total", "counts", "distinct", "order", "sum")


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


def character_class(symbols: str | None) -> str:
    members = re.sub(r"([\\\]\[^-])", r"\\\1", symbols or "")
    for whole, short in ((string.ascii_lowercase, "a-z"), (string.ascii_uppercase, "A-Z"), (string.digits, "0-9")):
        members = members.replace(whole, short)
    return f"[{members}]" if members else ""


def merged(offers: Iterable[Mapping[str, Option]]) -> dict[str, Option]:
    """The keyword arguments that are set, in the order of the API's signatures."""
    options: dict[str, Option] = {key: value for offer in offers for key, value in offer.items() if value}
    if options.get("order") in ('"<"', '">"'):
        options.pop("distinct", None)
    return {key: options[key] for key in _KEYWORDS if key in options} | options
