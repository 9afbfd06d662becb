"""Lists of lists that are all equally long."""

from collections.abc import Iterator

from countercase.inputs.reader.conditions.facts import Assertion, Condition, Fact
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.format.layout import Layout
from countercase.inputs.reader.sentences.document import Document
from countercase.inputs.reader.sentences.expression import ZERO, Expr, plus


def _suggest(_: Document, layout: Layout, __: list[Assertion]) -> Iterator[Fact]:
    for loop in layout.loops:
        if loop.size and len(loop.scope) == 1:
            outer = loop.size.loops[0].counter
            as_before = Expr("=", (loop.size.value, Expr("previous", (plus(outer, -1),), loop.size.ident)))
            yield Condition(as_before, Expr(">", (outer, ZERO)))


KIND = ConditionKind(suggests=_suggest)
