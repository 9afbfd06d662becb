"""A spec as a generator: its methods ask a chooser for values, make them legal and write them."""

import json
import math
import re
import time
from collections.abc import Callable, Sequence
from typing import Any

from .api import Api, Item, Rest, hashable
from .bag import Bag
from .choosers import Chooser
from .fitting import fit_array, fit_edges, fit_integer, fit_parents, fit_text
from .rules import ArrayRule, Edge, GraphRule, Predicate, Rejected, TextRule, check_integer, spell

MOST_WORK = 3_000_000
"""A row is one unit of work, and so are 20 bytes. No judge has larger tests, whatever its bounds allow."""

_BYTES_PER_UNIT = 20
_HUGE = 10**100


class TooLarge(Exception):
    """The input would pass the limit on work or time. Unlike `Rejected`, trying a row again does not help."""


class Writing(Api):
    def __init__(self, chooser: Chooser, json: bool, room: int, deadline: float = math.inf) -> None:
        """`room` bounds the work, failed tries included."""
        super().__init__(json)
        self._chooser, self._deadline = chooser, deadline
        self._separator = "," if json else " "
        self._parts: list[str] = []
        self._gap = ""
        self._started = False
        self._rows_left = 1
        self.room = room
        self.sizes: dict[str, int] = {}
        self.case_counter: str | None = None
        """The size that says how many test cases follow."""
        self._last_name = ""

    def finish(self) -> str:
        self.newline()
        return "".join(self._parts)

    def newline(self) -> None:
        if self._started:
            self._parts.append("\n")
            self._gap, self._started = "", False

    def glue(self) -> None:
        self._gap = ""

    def guess(self, narrow: Item, wide: Item) -> Item:
        return narrow

    def literal(self, text: object) -> None:
        self._put(str(text))

    def more(self, name: str, lo: int, hi: int) -> int:
        self.newline()
        return self._chosen_size(name, lo, hi)

    def array(self, name: str, lo: int, hi: int, items: Callable[[int], Item]) -> Item:
        self._put("[")
        self.glue()
        result = items(self._chosen_size(name, lo, hi))
        self.glue()
        self._put("]")
        return result

    def pattern(self, name: str, regex: str, lo: int = 1, hi: int = 100) -> str:
        text = self._chooser.pattern(name, regex, lambda: self._chosen_length(name, lo, hi, None, 1))
        check_integer(name, len(text), lo, hi)
        self.require(re.fullmatch(regex, text) and text == text.strip(), f"{name} matches its pattern")
        self._put(json.dumps(text) if self._json else text)
        return text

    def parents(self, name: str, n: int, *, first: int = 1, ordered: bool = True, sep: str = " ") -> list[int]:
        self.require(n > 0, "a tree has a vertex")
        self._spend(n)
        values = [first + parent for parent in fit_parents(self._chooser.parents(name, n), ordered)]
        self._put_all(list(map(str, values)), sep)
        return values

    def _spend(self, work: int) -> None:
        if work > self.room or (work > 100 and time.monotonic() > self._deadline):
            raise TooLarge
        self.room -= work

    def _put(self, token: str) -> None:
        self._started = True
        if token:
            self._parts.append(self._gap + token)
            self._gap = self._separator

    def _put_all(self, tokens: list[str], sep: str) -> None:
        if sep != "\n":
            self._put(self._separator.join(tokens))
            return
        self.newline()
        if tokens:
            self._put("\n".join(tokens))
            self.newline()

    def _integer(self, name: str, lo: int, hi: int, step: int, where: Predicate | None, digits: int | None) -> int:
        if lo > hi:
            raise Rejected(f"{name} has no possible value")
        value = self._chooser.integer(name, lo, hi)
        if where or step > 1 or not lo <= value <= hi:
            value = fit_integer(value, lo, hi, step, where)
        # This is `_put`, written out: a large input comes by here a million times.
        self._parts.append(
            self._gap + (spell(value).zfill(digits or 0) if digits or hi > _HUGE or lo < -_HUGE else str(value))
        )
        self._gap, self._started = self._separator, True
        self._last_name = name
        return value

    def _chosen_size(self, name: str, lo: int, hi: int, step: int = 1, total: int | None = None) -> int:
        share = hi if self._rows_left == 1 else self.room // (2 * self._rows_left)
        if total is not None:
            left = total - self._totals.get(name, 0)
            hi, share = min(hi, left - lo * (self._rows_left - 1)), min(share, left // self._rows_left)
        if lo > hi:
            raise Rejected(f"{name} has no possible value")
        value = fit_integer(self._chooser.size(name, lo, hi, share), lo, hi, step)
        self.sizes[name] = max(value, self.sizes.get(name, value))
        self._last_name = name
        return value

    def _chosen_length(self, name: str, lo: int, hi: int, total: int | None, letters_per_unit: int) -> int:
        length = lo if lo == hi else self._chosen_size(name, lo, hi, 1, total)
        self._spend(length // letters_per_unit)
        return length

    def _size(self, name: str, lo: int, hi: int, step: int, total: int | None) -> int:
        value = self._chosen_size(name, lo, hi, step, total)
        self._put(spell(value))
        return value

    def _scaled_real(self, name: str, lo: int, hi: int, decimals: int, exact: bool) -> int:
        self.require(lo <= hi, f"{name} has a possible value")
        value = fit_integer(self._chooser.scaled_real(name, lo, hi, decimals), lo, hi)
        whole, fraction = divmod(abs(value), 10**decimals)
        tail = f".{fraction:0{decimals}}" if decimals else ""
        self._put(f"{'-' * (value < 0)}{whole}{tail if exact else tail.rstrip('0').rstrip('.')}")
        return value

    def _option(self, name: str, options: Sequence[object]) -> int:
        self.require(options, f"{name} has an option")
        index = fit_integer(self._chooser.option(name, len(options)), 0, len(options) - 1)
        self._put(json.dumps(options[index]) if self._json else str(options[index]))
        return index

    def _member(self, names: tuple[str, ...], bag: Bag) -> tuple[Any, ...]:
        item: Any = self._chooser.recalled(names)
        item = item if isinstance(bag[0], tuple) else item[0]
        if None in (item if isinstance(item, tuple) else (item,)) or item not in bag:
            # The simplest choice is the latest item.
            item = bag[-1 - fit_integer(self._chooser.option(f"which {names[0]}", len(bag)), 0, len(bag) - 1)]
            item = item[::-1] if bag.unordered and self._chooser.option(f"{names[0]} turned", 2) else item
        values = item if isinstance(item, tuple) else (item,)
        for value in values:
            self._put(json.dumps(value) if self._json else str(value))
        return values

    def _array(self, name: str, rule: ArrayRule, sep: str) -> list[int]:
        self.require(rule.lo <= rule.hi or not rule.count, f"{name} has a possible value")
        self._spend(rule.count * (2 + max(rule.hi, -rule.lo).bit_length() * 3 // 10) // _BYTES_PER_UNIT)
        values = fit_array(self._chooser.array(name, rule), rule) if rule.count else []
        if rule.sum_range or rule.where:
            rule.check(name, values)
        self._put_all(list(map(str if max(rule.hi, -rule.lo).bit_length() < 9000 else spell, values)), sep)
        return values

    def _string(self, name: str, rule: TextRule, total: int | None) -> str:
        hi = min(rule.hi, len(set(rule.alphabet))) if rule.distinct else rule.hi
        self.require(0 <= rule.lo <= hi, f"{name} has a possible length")
        wish = self._chooser.text(
            name, rule.alphabet, lambda: self._chosen_length(name, rule.lo, hi, total, _BYTES_PER_UNIT)
        )
        if len(wish) < rule.lo:
            self._spend(rule.lo // _BYTES_PER_UNIT)
        text = self._fitted_text(name, wish[:hi].ljust(rule.lo, wish[-1:] or rule.alphabet[0]), rule)
        self._put(json.dumps(text) if self._json else text)
        return text

    def _fitted_text(self, name: str, wish: str, rule: TextRule) -> str:
        text = fit_text(wish, rule, self._chooser.rng)
        if rule.counts:
            rule.check(name, text)
        return text

    def _grid(self, name: str, height: int, width: int, rule: TextRule, sep: str) -> list[str]:
        self._spend(height + height * width // _BYTES_PER_UNIT)
        cells = self._fitted_text(name, self._chooser.grid(name, height, width, rule.alphabet), rule)
        lines = [cells[row * width : (row + 1) * width] for row in range(height)]
        self._put_all([sep.join(line) for line in lines] if sep else lines, "\n")
        return lines

    def _graph(self, name: str, rule: GraphRule, first: int, rest: Rest | None) -> list[tuple[Any, ...]]:
        self._spend(rule.m + rule.n // 2)
        wish = self._chooser.edges(name, rule)
        is_tree = rule.forest and rule.connected and rule.m == rule.n - 1 and not rule.ordered
        if not (is_tree and self._chooser.wishes_for_whole_trees):
            wish = fit_edges(wish, rule, self._chooser.rng)
        edges = [(u + first, v + first) for u, v in wish]
        if not rest:
            self._put_all([f"{u} {v}" for u, v in edges], "\n")
            return list(edges)

        def ends(index: int) -> Edge:
            u, v = edges[index]
            self._put(f"{u} {v}")
            return u, v

        return self._edge_rows(rule.m, ends, rest)

    def _rows(
        self, count: int, row: Callable[[int], Item], distinct: bool, order: str | None, sep: str, cases: bool
    ) -> list[Item]:
        self._spend(count)
        if cases and self._depth == 1:
            self.case_counter = self._last_name
        if sep == "\n":
            self.newline()
        else:
            self._started = True
        outer_rows_left, first_gap = self._rows_left, self._gap
        results: list[Item] = []
        starts: list[int] = []
        seen: set[object] | None = set() if distinct else None
        try:
            with self._chooser.rows(count, cases) as begin:
                for index in range(count):
                    if index % 1024 == 1023 and time.monotonic() > self._deadline:
                        raise TooLarge
                    self._rows_left = outer_rows_left * count - index
                    starts.append(len(self._parts))
                    results.append(self._one_row(index, row, begin, seen))
                    if sep == "\n":
                        self.newline()
        finally:
            self._rows_left = outer_rows_left
        return self._sorted(results, starts, order, sep, first_gap) if order and results else results

    def _one_row(
        self, index: int, row: Callable[[int], Item], begin: Callable[[int, int], None], seen: set[object] | None
    ) -> Item:
        start, gap, started = len(self._parts), self._gap, self._started
        totals = self._totals.copy() if self._totals else None
        failures, changes = 0, len(self._journal)
        while True:
            begin(index, failures)
            try:
                result = row(index)
                if seen is not None:
                    key = hashable(result)
                    self.require(key not in seen, "the rows are distinct")
                    seen.add(key)
                return result
            except Rejected:
                failures += 1
                if failures >= self._chooser.tries_per_row:
                    raise
                self._spend(1)
                del self._parts[start:]
                while len(self._journal) > changes:
                    self._journal.pop()()
                self._gap, self._started, self._totals = gap, started, dict(totals or {})

    def _sorted(self, results: list[Any], starts: list[int], order: str, sep: str, first_gap: str) -> list[Any]:
        texts = ["".join(self._parts[start:end]) for start, end in zip(starts, [*starts[1:], None], strict=True)]
        ranked = sorted(range(len(results)), key=results.__getitem__, reverse=order.startswith(">"))
        texts = [texts[index] for index in ranked]
        if sep != "\n":
            texts = [first_gap + self._separator.join(text.removeprefix(self._separator) for text in texts)]
        self._parts[starts[0] :] = texts
        return [results[index] for index in ranked]
