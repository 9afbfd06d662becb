"""Where the marks of a chart go, from 0 to 1 along each axis. The templates draw them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from countercase.experiments.scores import ALL, Score

_LABEL_HEIGHT = 0.08
_LABEL_WIDTH = 0.2


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    step: float

    @classmethod
    def over(cls, values: Sequence[float | None]) -> Axis:
        """Round numbers that take in zero and the values."""
        known = [0.0, *(value for value in values if value is not None)]
        span = (max(known) - min(known)) or 1.0
        power = 10.0 ** math.floor(math.log10(span / 5))
        step = next(power * factor for factor in (1, 2, 5, 10) if span / (power * factor) <= 5)
        low = math.floor(min(known) / step) * step
        return cls(low, max(math.ceil(max(known) / step) * step, low + step), step)

    @property
    def ticks(self) -> list[float]:
        return [self.low + index * self.step for index in range(round((self.high - self.low) / self.step) + 1)]

    def place(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)


@dataclass(frozen=True)
class Point:
    quality: Score
    cost: Score
    label_y: float


@dataclass(frozen=True)
class Scatter:
    cost: str
    x: Axis
    y: Axis
    points: list[Point]


def axis_of(scores: Sequence[Score]) -> Axis:
    return Axis.over([value for score in scores for value in (score.low, score.value, score.high)])


def quality_against_cost(scores: Sequence[Score], quality: str) -> Scatter:
    """The cost is tokens, or time where no model was called."""
    cost = "tokens" if any(score.metric == "tokens" and score.value for score in scores) else "seconds"
    costs = {score.method: score for score in scores if (score.split, score.metric) == (ALL, cost)}
    qualities = [score for score in scores if (score.split, score.metric) == (ALL, quality)]
    x, y = Axis.over([score.value for score in costs.values()]), axis_of(qualities)
    points: list[Point] = []
    for score in sorted(qualities, key=lambda score: -score.value):
        across = x.place(costs[score.method].value)
        beside = [point.label_y for point in points if abs(x.place(point.cost.value) - across) < _LABEL_WIDTH]
        label_y = min([y.place(score.value), *(taken - _LABEL_HEIGHT for taken in beside)])
        points.append(Point(score, costs[score.method], label_y))
    return Scatter(cost, x, y, points)


@dataclass(frozen=True)
class TreeLayout:
    places: dict[int, tuple[float, int]]
    """Each node's column and depth, in the order of an outline."""
    columns: int
    depth: int


def lay_out(nodes: Sequence[dict[str, Any]]) -> TreeLayout:
    """Each leaf has its own column, and a parent stands over the middle of its children."""
    depths: dict[int, int] = {}
    waiting = [(0, 0)]
    while waiting:
        index, depth = waiting.pop()
        depths[index] = depth
        waiting += [(child, depth + 1) for child in reversed(nodes[index]["children"]) if child not in depths]
    leaves = [index for index in depths if not nodes[index]["children"]]
    columns = {index: float(column) for column, index in enumerate(leaves)}
    for index in reversed(depths):
        if children := nodes[index]["children"]:
            columns[index] = (columns[children[0]] + columns[children[-1]]) / 2
    return TreeLayout({index: (columns[index], depths[index]) for index in depths}, len(leaves), max(depths.values()))
