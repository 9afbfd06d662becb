"""The score that a contestant can expect when submissions are capped."""

from collections.abc import Sequence
from math import comb

type Points = Sequence[float]
"""What one program earns on each subtask."""


def contest_score(submitted: Sequence[Points]) -> float:
    """As at the IOI, each subtask counts its best submission."""
    return float(sum(max(column) for column in zip(*submitted, strict=True)))


def expected_score(tiers: Sequence[Sequence[Points]], cap: int) -> float:
    """The mean `contest_score` of `cap` submissions, made tier by tier and in random order within a tier."""
    certain: list[Points] = []
    for tier in tiers:
        draws = cap - len(certain)
        if 0 < draws < len(tier):
            return sum(
                _expected_best(column, draws, floor=max((points[subtask] for points in certain), default=0))
                for subtask, column in enumerate(zip(*tier, strict=True))
            )
        certain += tier[:draws]
    return contest_score(certain)


def _expected_best(values: Sequence[float], draws: int, floor: float) -> float:
    """A value is the best of those drawn when all the others come from below it."""
    choices = comb(len(values), draws)
    return sum(max(value, floor) * (comb(below, draws - 1) / choices) for below, value in enumerate(sorted(values)))
