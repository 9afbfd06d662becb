"""Conditions that some element of an array has to meet, rather than every one."""

from countercase.inputs.reader.conditions.facts import Condition
from countercase.inputs.reader.format.layout import Layout
from countercase.inputs.reader.sentences.expression import Expr

_ENTRY = Expr("entry")


def for_some(test: Expr, layout: Layout) -> Condition | None:
    """None unless the test is about the elements of exactly one array."""
    arrays = {found for found in layout.fields_in(test) if found.loop}
    if len(arrays) != 1 or any(part.op in ("index", "previous", "length") for part in test.walk()):
        return None
    [array] = arrays
    if array.value not in test.walk():
        return None
    return Condition(Expr("any", (test.replace({array.value: _ENTRY}.get), Expr("all", text=array.ident))))
