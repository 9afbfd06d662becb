"""Arrays in which every value from 1 to m occurs. This is never checked, only kept to when drawing."""

import re

from countercase.inputs.reader.conditions.facts import Assertion, Condition, Fact
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.format.layout import Layout
from countercase.inputs.reader.sentences.expression import Expr, plus

_COVERS = re.compile(
    r"\b(each|every|all)\b.{0,80}\b(appears?|occurs?|is present|there is an? |at least (one|once))"
    r"|exactly (twice|\w+ times)",
    re.IGNORECASE,
)


def _covering(layout: Layout, claims: list[Assertion], text: str) -> list[Fact]:
    """If every value from 1 to m must occur in an array, it starts with them."""
    limits = [claim.fact.expr for claim in claims if isinstance(claim.fact, Condition) and _COVERS.search(text)]
    for limit in limits:
        if limit.op == "≤" and limit.args[0].op == limit.args[1].op == "value":
            element, most = (layout.by_ident[side.text] for side in limit.args)
            if (loop := element.loop) and loop.count and len(loop.body) == 1 and not most.loop:
                is_early = Expr("<", (loop.counter, most.value))
                in_turn = Expr("=", (element.value, plus(Expr("mod", (loop.counter, most.value)), 1)))
                return [
                    Condition(in_turn, None if "exactly" in text else is_early),
                    Condition(Expr("≤", (most.value, loop.count))),
                ]
    return []


KIND = ConditionKind(precautions=_covering)
