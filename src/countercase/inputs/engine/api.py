"""The `s` that a spec receives. `inputs.manual` describes it for users."""

import builtins
import math
from abc import ABC, abstractmethod
from collections import UserList
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from typing import Any, TypeVar

from .bag import Bag, Undo
from .rules import ORDERS, ArrayRule, Counts, Edge, GraphRule, Predicate, Rejected, TextRule, brief

Int = builtins.int  # Inside the class, `int` is the method.
Item = TypeVar("Item")
Rest = Callable[[int, int], Any]
Bound = int | float | str | Fraction

MAX_NESTING = 12


def _whole(bound: float | Fraction, rounding: Callable[[Any], int]) -> int:
    """People write bounds such as 1e18 and n / 2."""
    if isinstance(bound, int):
        return bound
    return rounding(Fraction(str(bound)))


def _checked_order(order: str | None) -> str | None:
    if order is not None and order not in ORDERS:
        raise ValueError(f"order must be one of {', '.join(ORDERS)}, not {order!r}")
    return order


class Api(ABC):
    """The methods of a spec, on top of a few primitives that either parse or draw."""

    def __init__(self, json: bool) -> None:
        self._json = json
        self._totals: dict[str, Int] = {}
        self._depth = 0
        self._journal: list[Undo] = []
        """How to take back each change to a bag."""

    def int(
        self, name: str, lo: Int, hi: Int, *, step: Int = 1, where: Predicate | None = None, digits: Int | None = None
    ) -> Int:
        if type(lo) is not Int or type(hi) is not Int:
            lo, hi = _whole(lo, math.ceil), _whole(hi, math.floor)
        return self._integer(name, lo, hi, step, where, digits)

    def size(self, name: str, lo: Int, hi: Int, *, step: Int = 1, total: Int | None = None) -> Int:
        lo, hi = _whole(lo, math.ceil), _whole(hi, math.floor)
        value = self._size(name, lo, hi, step, None if total is None else _whole(total, math.floor))
        if total is not None:
            self.total(name, value, total)
        return value

    def real(self, name: str, lo: Bound, hi: Bound, decimals: Int, *, exact: bool = False) -> Fraction:
        unit = 10**decimals
        scaled_lo, scaled_hi = math.ceil(Fraction(str(lo)) * unit), math.floor(Fraction(str(hi)) * unit)
        return Fraction(self._scaled_real(name, scaled_lo, scaled_hi, decimals, exact), unit)

    def choice(self, name: str, options: Iterable[Item]) -> Item:
        listed = list(options)
        return listed[self._option(name, listed)]

    def ints(
        self,
        name: str,
        count: Int,
        lo: Int,
        hi: Int,
        *,
        step: Int = 1,
        distinct: bool = False,
        order: str | None = None,
        sum: tuple[Int | None, Int | None] | None = None,
        where: Predicate | None = None,
        sep: str = " ",
    ) -> list[Int]:
        self.require(count >= 0, f"{name} has a negative length")
        lo, hi, distinct = _whole(lo, math.ceil), _whole(hi, math.floor), distinct or order in ("<", ">")
        return self._array(name, ArrayRule(count, lo, hi, step, distinct, _checked_order(order), sum, where), sep)

    def permutation(self, name: str, n: Int, *, first: Int = 1, sep: str = " ") -> list[Int]:
        return self.ints(name, n, first, first + n - 1, distinct=True, sep=sep)

    def string(
        self,
        name: str,
        alphabet: Iterable[str],
        lo: Int,
        hi: Int | None = None,
        *,
        total: Int | None = None,
        counts: Counts | None = None,
        distinct: bool = False,
    ) -> str:
        lengths = _whole(lo, math.ceil), _whole(lo if hi is None else hi, math.floor)
        text = self._string(name, TextRule(_letters(alphabet), *lengths, counts, distinct), total)
        if total is not None:
            self.total(name, len(text), total)
        return text

    def grid(
        self,
        name: str,
        height: Int,
        width: Int,
        alphabet: Iterable[str],
        *,
        counts: Counts | None = None,
        sep: str = "",
    ) -> list[str]:
        self.require(height >= 0 and width >= 0, f"{name} has a negative size")
        return self._grid(
            name, height, width, TextRule(_letters(alphabet), height * width, height * width, counts), sep
        )

    def rows(
        self,
        count: Int,
        row: Callable[[Int], Item],
        *,
        distinct: bool = False,
        order: str | None = None,
        sep: str = "\n",
    ) -> list[Item]:
        return self._nested(count, row, distinct or order in ("<", ">"), _checked_order(order), sep, cases=False)

    def cases(self, count: Int, case: Callable[[Int], Item]) -> list[Item]:
        return self._nested(count, case, False, None, "\n", cases=True)

    def tree(
        self, name: str, n: Int, *, first: Int = 1, ordered: bool = False, rest: Rest | None = None
    ) -> list[tuple[Any, ...]]:
        return self.graph(name, n, n - 1, first=first, connected=True, acyclic=True, ordered=ordered, rest=rest)

    def graph(
        self, name: str, n: Int, m: Int, *, first: Int = 1, rest: Rest | None = None, **properties: bool
    ) -> list[tuple[Any, ...]]:
        self.require(n >= 0 and m >= 0, f"{name} has a negative size")
        return self._graph(name, GraphRule(n, m, **properties), first, rest)

    def bag(self, name: str, items: Iterable[Hashable] = (), *, distinct: bool = False, unordered: bool = False) -> Bag:
        return Bag(name, items, distinct, unordered, self._journal)

    def member(self, name: str | tuple[str, ...], bag: Bag) -> Any:
        self.require(bag, f"{bag.name} is not empty")
        values = self._member((name,) if isinstance(name, str) else name, bag)
        return values[0] if isinstance(name, str) else values

    def total(self, name: str, amount: Int, limit: Int) -> None:
        self._totals[name] = used = self._totals.get(name, 0) + amount
        if used > limit:
            raise Rejected(f"the sum of {name} passes {brief(limit)}")

    def require(self, condition: object, reason: str = "") -> None:
        if not condition:
            raise Rejected(f"it is required that {reason}" if reason else "a requirement of the spec fails")

    def _nested(
        self, count: Int, row: Callable[[Int], Item], distinct: bool, order: str | None, sep: str, cases: bool
    ) -> list[Item]:
        self.require(count >= 0, "the number of rows is not negative")
        if self._depth >= MAX_NESTING:
            raise ValueError(f"rows are nested more than {MAX_NESTING} deep")
        self._depth += 1
        try:
            return self._rows(count, row, distinct, order, sep, cases)
        finally:
            self._depth -= 1

    def _edge_rows(self, count: Int, ends: Callable[[Int], Edge], rest: Rest | None) -> list[tuple[Any, ...]]:
        def row(index: Int) -> tuple[Any, ...]:
            u, v = ends(index)
            return (u, v, rest(u, v)) if rest else (u, v)

        return self.rows(count, row)

    @abstractmethod
    def pattern(self, name: str, regex: str, lo: Int = 1, hi: Int = 100) -> str: ...

    @abstractmethod
    def parents(self, name: str, n: Int, *, first: Int = 1, ordered: bool = True, sep: str = " ") -> list[Int]: ...

    @abstractmethod
    def more(self, name: str, lo: Int, hi: Int) -> Int: ...

    @abstractmethod
    def array(self, name: str, lo: Int, hi: Int, items: Callable[[Int], Item]) -> Item: ...

    @abstractmethod
    def guess(self, narrow: Item, wide: Item) -> Item: ...

    @abstractmethod
    def literal(self, text: object) -> None: ...

    @abstractmethod
    def newline(self) -> None: ...

    @abstractmethod
    def glue(self) -> None: ...

    @abstractmethod
    def _integer(self, name: str, lo: Int, hi: Int, step: Int, where: Predicate | None, digits: Int | None) -> Int: ...

    @abstractmethod
    def _size(self, name: str, lo: Int, hi: Int, step: Int, total: Int | None) -> Int: ...

    @abstractmethod
    def _scaled_real(self, name: str, lo: Int, hi: Int, decimals: Int, exact: bool) -> Int: ...

    @abstractmethod
    def _option(self, name: str, options: Sequence[object]) -> Int: ...

    @abstractmethod
    def _member(self, names: tuple[str, ...], bag: Bag) -> tuple[Any, ...]: ...

    @abstractmethod
    def _array(self, name: str, rule: ArrayRule, sep: str) -> list[Int]: ...

    @abstractmethod
    def _string(self, name: str, rule: TextRule, total: Int | None) -> str: ...

    @abstractmethod
    def _grid(self, name: str, height: Int, width: Int, rule: TextRule, sep: str) -> list[str]: ...

    @abstractmethod
    def _graph(self, name: str, rule: GraphRule, first: Int, rest: Rest | None) -> list[tuple[Any, ...]]: ...

    @abstractmethod
    def _rows(
        self, count: Int, row: Callable[[Int], Item], distinct: bool, order: str | None, sep: str, cases: bool
    ) -> list[Item]: ...


def _letters(alphabet: Iterable[str]) -> str:
    """In a fixed order, even if the spec gave a set."""
    return alphabet if isinstance(alphabet, str) else "".join(sorted(alphabet))


def hashable(value: object) -> object:
    return tuple(map(hashable, value)) if isinstance(value, list | tuple | UserList) else value
