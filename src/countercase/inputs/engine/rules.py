"""What a spec can demand of a value. Generating and validating share these checks."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from graphlib import CycleError, TopologicalSorter
from itertools import islice
from typing import Any

Edge = tuple[int, int]
Predicate = Callable[[int], object]
Counts = Mapping[str, tuple[int | None, int | None]]

ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}

# Python refuses to convert longer integers directly, and lifting that limit would affect the whole process.
_PLAIN_DIGITS = 4000
_PLAIN_LIMIT = 10**_PLAIN_DIGITS


class Rejected(Exception):
    """The input, parsed or drawn, breaks a rule."""


def spell(value: int) -> str:
    return str(value) if -_PLAIN_LIMIT < value < _PLAIN_LIMIT else format(Decimal(value), "f")


def parse_integer(token: str) -> int:
    return int(token) if len(token) < _PLAIN_DIGITS else int(Decimal(token))


def brief(value: object) -> str:
    text = spell(value) if isinstance(value, int) else repr(value)
    return text if len(text) <= 40 else f"{text[:30]}... ({len(text)} characters)"


def origin(lo: int, hi: int) -> int:
    """The simplest integer in a range."""
    return lo if lo > 0 else hi if hi < 0 else 0


def check_integer(name: str, value: int, lo: int, hi: int, step: int = 1, where: Predicate | None = None) -> None:
    if not lo <= value <= hi:
        raise Rejected(f"{name} is {brief(value)}, outside {brief(lo)}..{brief(hi)}")
    if (value - lo) % step:
        raise Rejected(f"{name} is {brief(value)}, not {brief(lo)} plus a multiple of {step}")
    if where and not where(value):
        raise Rejected(f"{name} is {brief(value)}, which its condition excludes")


def check_sequence(name: str, values: Sequence[Any], distinct: bool, order: str | None) -> None:
    if distinct and len(set(values)) < len(values):
        raise Rejected(f"{name} has a repeated value")
    if order and not all(map(ORDERS[order], values, islice(values, 1, None))):
        raise Rejected(f"{name} is not in the order {order}")


@dataclass
class ArrayRule:
    count: int
    lo: int
    hi: int
    step: int = 1
    distinct: bool = False
    order: str | None = None
    sum_range: tuple[int | None, int | None] | None = None
    where: Predicate | None = None

    def check(self, name: str, values: Sequence[int]) -> None:
        each = self.step > 1 or self.where or not values
        for value in values if each else (min(values), max(values)):
            check_integer(f"a value of {name}", value, self.lo, self.hi, self.step, self.where)
        check_sequence(name, values, self.distinct, self.order)
        if self.sum_range:
            _check_amount(f"the sum of {name}", sum(values), *self.sum_range)


@dataclass
class TextRule:
    alphabet: str
    lo: int
    hi: int
    counts: Counts | None = None
    distinct: bool = False

    def check(self, name: str, text: str) -> None:
        check_integer(f"the length of {name}", len(text), self.lo, self.hi)
        if strays := set(text).difference(self.alphabet):
            raise Rejected(f"{name} holds {min(strays)!r}, which is not in its alphabet")
        check_sequence(name, text, self.distinct, None)
        for letter, (least, most) in (self.counts or {}).items():
            _check_amount(f"the number of {letter!r} in {name}", text.count(letter), least, most)


def _check_amount(what: str, amount: int, least: int | None, most: int | None) -> None:
    if least is not None and amount < least:
        raise Rejected(f"{what} is {brief(amount)}, below {brief(least)}")
    if most is not None and amount > most:
        raise Rejected(f"{what} is {brief(amount)}, above {brief(most)}")


class Components:
    """Disjoint sets of the vertices 0..n-1."""

    def __init__(self, n: int) -> None:
        self._leader = list(range(n))
        self.count = n

    def join(self, u: int, v: int) -> bool:
        """Whether the two were apart."""
        leader = self._leader
        while leader[u] != u:
            leader[u] = leader[leader[u]]
            u = leader[u]
        while leader[v] != v:
            leader[v] = leader[leader[v]]
            v = leader[v]
        if u == v:
            return False
        leader[v] = u
        self.count -= 1
        return True


def topological_order(edges: Sequence[Edge]) -> list[int] | None:
    """The vertices that the edges touch, sources first; None if there is a cycle."""
    sorter = TopologicalSorter[int]()
    for u, v in edges:
        sorter.add(v, u)
    try:
        return list(sorter.static_order())
    except CycleError:
        return None


@dataclass
class GraphRule:
    """Vertices are numbered from 0 here, whatever the input's own numbering."""

    n: int
    m: int
    directed: bool = False
    loops: bool = False
    multi: bool = False
    connected: bool = False
    acyclic: bool = False
    ordered: bool = False

    @property
    def forest(self) -> bool:
        return self.acyclic and not self.directed

    def identity(self, u: int, v: int) -> Edge:
        return (u, v) if self.directed or u <= v else (v, u)

    def check(self, name: str, edges: list[Edge]) -> None:
        if not self.loops and any(u == v for u, v in edges):
            raise Rejected(f"{name} has a loop")
        if self.ordered and any(u > v for u, v in edges):
            raise Rejected(f"{name} has an edge whose larger end comes first")
        if not self.multi and len({self.identity(u, v) for u, v in edges}) < len(edges):
            raise Rejected(f"{name} has a repeated edge")
        if self.acyclic and self.directed and topological_order(edges) is None:
            raise Rejected(f"{name} has a cycle")
        if self.connected or self.forest:
            components = Components(self.n)
            joins = sum(components.join(u, v) for u, v in edges)
            if self.forest and joins < len(edges):
                raise Rejected(f"{name} has a cycle")
            if self.connected and components.count > 1:
                raise Rejected(f"{name} is not connected")
