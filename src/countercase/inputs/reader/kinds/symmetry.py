"""Matrices in which `a_{i,j}` and `a_{j,i}` are compared."""

from countercase.inputs.reader.conditions.comparisons import BoundComparison
from countercase.inputs.reader.conditions.facts import Condition, Fact
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.sentences.expression import Expr


def _symmetric(comparison: BoundComparison, left: Expr, sign: str, right: Expr) -> Fact | None:
    if not (pair := comparison.two_rounds(left, right)) or not pair.is_mirrored:
        return None
    row, column = comparison.matrix_indices()
    mirror = Expr("previous", (column, row), comparison.owner.ident)
    return Condition(Expr(sign, (comparison.owner.value, mirror)), Expr("<", (column, row)))


KIND = ConditionKind(from_comparison=_symmetric)
