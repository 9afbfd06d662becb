"""How a statement says that outputs are compared."""

from collections.abc import Sequence

from countercase.problem.model import Comparison, Statement, Test


def stated_comparison(statement: Statement, samples: Sequence[Test]) -> Comparison:
    return Comparison()
