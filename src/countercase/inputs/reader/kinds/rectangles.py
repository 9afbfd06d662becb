"""Lists of lists that are all equally long."""

from collections.abc import Iterator
from itertools import islice

from countercase.inputs.reader.conditions.facts import Assertion, Condition, Fact
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.format.layout import Layout, Loop
from countercase.inputs.reader.sentences.document import Document
from countercase.inputs.reader.sentences.expression import ZERO, Expr, plus


def _is_rectangular(rows: Loop) -> bool:
    """Whether, in each sample, all the inner lists of a list are equally long."""
    outer, widths = rows.scope[0], iter(rows.rounds)
    return isinstance(outer, Loop) and all(len(set(islice(widths, height))) <= 1 for height in outer.rounds)


def _suggest(_: Document, layout: Layout, __: list[Assertion]) -> Iterator[Fact]:
    for loop in layout.loops:
        if loop.size and len(loop.scope) == 1 and _is_rectangular(loop):
            outer = loop.size.loops[0].counter
            as_before = Expr("=", (loop.size.value, Expr("previous", (plus(outer, -1),), loop.size.ident)))
            yield Condition(as_before, Expr(">", (outer, ZERO)))


KIND = ConditionKind(suggests=_suggest)
