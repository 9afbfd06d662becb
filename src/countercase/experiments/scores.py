"""A run's figures. Intervals come from resampling problems, since the items of one problem stand or fall together."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from countercase.experiments.metrics import METRICS
from countercase.experiments.records import Record

ALL = "all"
_RESAMPLES = 2000
_TAIL = 0.025
_LARGEST_DRAW = 1 << 16
_NAMES = tuple(METRICS)

type Sums = NDArray[np.float64]
"""Indexed by problem, by metric, and by numerator or denominator."""


@dataclass(frozen=True)
class Score:
    split: str
    method: str
    metric: str
    value: float
    low: float | None
    high: float | None
    """The 95% interval. None when one problem is all that there is to resample."""
    count: int
    """The denominator."""
    problems: int
    baseline: str | None = None
    """In a comparison, the method whose value is subtracted, over the items that both finished."""

    @property
    def shown(self) -> str:
        unit = ("%" if self.baseline is None else " points") if METRICS[self.metric].is_share else ""
        return self._number(self.value) + unit

    @property
    def shown_interval(self) -> str:
        if self.low is None or self.high is None:
            return "no interval"
        return f"{self._number(self.low)} to {self._number(self.high)}"

    def _number(self, value: float) -> str:
        sign = "" if self.baseline is None else "+"
        if METRICS[self.metric].is_share:
            return f"{100 * value:{sign}z.1f}"
        return f"{value:{sign}z,.{0 if abs(self.value) >= 100 else 2}f}"


class _Observations:
    """One method's counts, as flat arrays that take a few bytes a record."""

    def __init__(self) -> None:
        self.items, self.metrics, self.ratios = array("I"), array("B"), array("f")

    def add(self, item: int, record: Record) -> None:
        for name, ratio in record.counts.items():
            self.items.append(item)
            self.metrics.append(_NAMES.index(name))
            self.ratios.extend(ratio)

    def sums(self, wanted: NDArray[np.bool_], problem_of: NDArray[np.intp], metrics: Sequence[int]) -> Sums:
        """Over the wanted items, for each problem that has one."""
        problems, places = np.unique(problem_of[wanted], return_inverse=True)
        place_of = np.zeros(len(wanted), np.intp)
        place_of[wanted] = places
        items = np.asarray(self.items)
        kept = wanted[items]
        sums = np.zeros((len(problems), len(metrics), 2))
        cells = place_of[items[kept]], np.searchsorted(metrics, np.asarray(self.metrics)[kept])
        np.add.at(sums, cells, np.asarray(self.ratios).reshape(-1, 2)[kept])
        return sums


def score(records: Iterable[Record], methods: Sequence[str]) -> tuple[list[Score], list[Score]]:
    """Each method's scores, over all items and for each split, and the difference within each pair of methods."""
    observations = {method: _Observations() for method in methods}
    items: dict[tuple[str, int], int] = {}
    problems: dict[str, int] = {}
    splits: dict[str, int] = {}
    problem_of, split_of = array("I"), array("I")
    for record in records:
        if (record.item, record.seed) not in items:
            problem_of.append(problems.setdefault(record.problem, len(problems)))
            split_of.append(splits.setdefault(record.split, len(splits)))
        observations[record.method].add(items.setdefault((record.item, record.seed), len(items)), record)
    table = _Table(observations, np.asarray(problem_of, np.intp))
    subsets = {ALL: np.ones(len(items), bool)}
    if len(splits) > 1:
        subsets |= {name or "other": np.asarray(split_of) == splits[name] for name in sorted(splits)}
    scores = [one for split, wanted in subsets.items() for method in methods for one in table.of(split, wanted, method)]
    pairs = combinations(methods, 2)
    return scores, [one for baseline, method in pairs for one in table.of(ALL, subsets[ALL], method, baseline)]


class _Table:
    def __init__(self, observations: dict[str, _Observations], problem_of: NDArray[np.intp]) -> None:
        self._observations, self._problem_of = observations, problem_of
        self._metrics = sorted({metric for seen in observations.values() for metric in seen.metrics})

    def of(self, split: str, wanted: NDArray[np.bool_], method: str, baseline: str | None = None) -> list[Score]:
        sides = [self._observations[name] for name in (method, baseline) if name is not None]
        for side in sides:
            wanted = wanted & np.isin(np.arange(len(wanted)), side.items)
        if not wanted.any():
            return []
        sums = np.stack([side.sums(wanted, self._problem_of, self._metrics) for side in sides], axis=1)
        values, resampled = _figure(sums.sum(axis=0)), _figure(_resample(sums))
        scores = []
        for column, metric in enumerate(self._metrics):
            if not np.isnan(value := float(values[column])):
                name, denominators = _NAMES[metric], sums[:, 0, column, 1]
                problems, count = int(np.count_nonzero(denominators)), round(denominators.sum())
                bounded = baseline is None and METRICS[name].is_share
                low, high = _interval(value, resampled[:, column], problems, bounded)
                scores.append(Score(split, method, name, value, low, high, count, problems, baseline))
        return scores


def _resample(sums: Sums) -> Sums:
    """The totals of many draws of problems with replacement. Both sides of a comparison get the same draws."""
    random, problems = np.random.default_rng(0), len(sums)
    flat, at_once = sums.reshape(problems, -1), max(1, _LARGEST_DRAW // problems)
    totals = []
    for start in range(0, _RESAMPLES, at_once):
        draws = random.integers(problems, size=(min(at_once, _RESAMPLES - start), problems))
        totals.append(np.array([np.bincount(draw, minlength=problems) for draw in draws], float) @ flat)
    return np.concatenate(totals).reshape(_RESAMPLES, *sums.shape[1:])


def _figure(totals: Sums) -> NDArray[np.float64]:
    """Each metric's ratio, less the baseline's if there is one. NaN where a denominator is zero."""
    with np.errstate(invalid="ignore"):
        method, *baseline = np.moveaxis(totals[..., 0] / totals[..., 1], -2, 0)
    return np.asarray(method - sum(baseline))


def _interval(
    value: float, resampled: NDArray[np.float64], problems: int, bounded: bool
) -> tuple[float, float] | tuple[None, None]:
    if problems < 2:
        return None, None
    if bounded and value in (0, 1):
        # Resampling sees no doubt in none or all, so this is the exact binomial bound, with problems as the trials.
        certain = _TAIL ** (1 / problems)
        return (certain, 1.0) if value else (0.0, 1 - certain)
    low, high = np.nanquantile(resampled, [_TAIL, 1 - _TAIL])
    return float(low), float(high)
