"""Where a written input's values come from. A chooser only wishes: `fitting` makes each wish legal."""

import random
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from .draft import Draft
from .patterns import expand
from .rules import ArrayRule, Edge, GraphRule, origin


class Chooser:
    """Wishes for the simplest value everywhere. Every wish comes down to `integer`, unless a subclass knows better."""

    tries_per_row = 1
    wishes_for_whole_trees = False
    _rng: random.Random | None = None

    @property
    def rng(self) -> random.Random:
        if self._rng is None:
            self._rng = random.Random(0)
        return self._rng

    def integer(self, name: str, lo: int, hi: int) -> int:
        return origin(lo, hi)

    def size(self, name: str, lo: int, hi: int, share: int) -> int:
        """`share` is the most that leaves the later rows as much as this one."""
        return self.integer(name, lo, hi)

    def scaled_real(self, name: str, lo: int, hi: int, decimals: int) -> int:
        unit: int = 10**decimals
        whole_lo, whole_hi = -(-lo // unit), hi // unit
        return unit * self.integer(name, whole_lo, whole_hi) if whole_lo < whole_hi else self.integer(name, lo, hi)

    def option(self, name: str, count: int) -> int:
        return self.integer(name, 0, count - 1)

    def recalled(self, names: tuple[str, ...]) -> tuple[Any, ...]:
        """The values that these had in the input which is being edited."""
        return (None,) * len(names)

    def array(self, name: str, rule: ArrayRule) -> list[int]:
        return [self.integer(name, rule.lo, rule.hi) for _ in range(rule.count)]

    def text(self, name: str, alphabet: str, length: Callable[[], int]) -> str:
        return "".join(alphabet[self.option(name, len(alphabet))] for _ in range(length()))

    def pattern(self, name: str, regex: str, length: Callable[[], int]) -> str:
        return expand(regex, length(), lambda count: self.option(name, count))

    def grid(self, name: str, height: int, width: int, alphabet: str) -> str:
        return self.text(name, alphabet, lambda: height * width)

    def parents(self, name: str, n: int) -> list[int]:
        return [self.option(name, child) for child in range(1, n)]

    def edges(self, name: str, rule: GraphRule) -> list[Edge]:
        if rule.connected and rule.forest:
            return [(parent, child) for child, parent in enumerate(self.parents(name, rule.n), 1)]
        return [(self.option(name, rule.n), self.option(name, rule.n)) for _ in range(rule.m if rule.n else 0)]

    @contextmanager
    def rows(self, count: int, cases: bool) -> Iterator[Callable[[int, int], None]]:
        """Gives a function to call before each try at a row, with the row's index and the number of failed tries."""
        yield lambda _index, _failures: None


class Enumerator(Chooser):
    """Walks through every sequence of choices whose ranks add up to at most `budget`. Rank 0 is the simplest value."""

    def __init__(self, budget: int, ranks: list[int], single: str | None = None) -> None:
        """The size named `single` is always 1."""
        self._budget, self._ranks, self._single = budget, ranks, single
        self._limits: list[int] = []

    @property
    def cost(self) -> int:
        return sum(self._ranks[: len(self._limits)])

    def integer(self, name: str, lo: int, hi: int) -> int:
        if name == self._single:
            return 1
        position = len(self._limits)
        self._limits.append(hi - lo)
        rank = self._ranks[position] if position < len(self._ranks) else 0
        start = origin(lo, hi)
        # Alternate around the origin while both sides last.
        both = min(start - lo, hi - start)
        if rank <= 2 * both:
            return start + (rank + 1) // 2 * (1 if rank % 2 else -1)
        return start + (rank - both) * (1 if hi - start > both else -1)

    def following_ranks(self) -> list[int] | None:
        ranks = (self._ranks + [0] * len(self._limits))[: len(self._limits)]
        spent = sum(ranks)
        while ranks:
            if spent < self._budget and ranks[-1] < self._limits[len(ranks) - 1]:
                ranks[-1] += 1
                return ranks
            spent -= ranks.pop()
        return None


class Follower(Chooser):
    """Wishes for a draft's values, and asks another chooser where the draft has none."""

    def __init__(self, draft: Draft, other: Chooser) -> None:
        self._other, self._rng = other, other._rng
        self.tries_per_row = other.tries_per_row
        self._enter(draft)

    def _enter(self, draft: Draft) -> None:
        self._unread: defaultdict[str, deque[Any]] = defaultdict(deque)
        for slot in draft:
            self._unread[slot.name].append(slot.value)

    def _next(self, name: str, kind: type, otherwise: Callable[[], Any]) -> Any:
        unread = self._unread[name]
        return unread.popleft() if unread and isinstance(unread[0], kind) else otherwise()

    def integer(self, name: str, lo: int, hi: int) -> int:
        return int(self._next(name, int, lambda: self._other.integer(name, lo, hi)))

    def size(self, name: str, lo: int, hi: int, share: int) -> int:
        return int(self._next(name, int, lambda: self._other.size(name, lo, hi, share)))

    def scaled_real(self, name: str, lo: int, hi: int, decimals: int) -> int:
        return self.integer(name, lo, hi)

    def recalled(self, names: tuple[str, ...]) -> tuple[Any, ...]:
        return tuple(self._next(name, object, lambda: None) for name in names)

    def array(self, name: str, rule: ArrayRule) -> list[int]:
        values: list[int] = self._next(name, list, list)[: rule.count]
        return values + [self._other.integer(name, rule.lo, rule.hi) for _ in range(rule.count - len(values))]

    def text(self, name: str, alphabet: str, length: Callable[[], int]) -> str:
        return str(self._next(name, str, lambda: self._other.text(name, alphabet, length)))

    def pattern(self, name: str, regex: str, length: Callable[[], int]) -> str:
        return str(self._next(name, str, lambda: self._other.pattern(name, regex, length)))

    def grid(self, name: str, height: int, width: int, alphabet: str) -> str:
        lines = (self._next(name, list, list) + [""] * height)[:height]
        return "".join(line[:width].ljust(width, line[-1:] or alphabet[0]) for line in lines)

    def parents(self, name: str, n: int) -> list[int]:
        return self.array(name, ArrayRule(n - 1, 0, n - 1))

    def edges(self, name: str, rule: GraphRule) -> list[Edge]:
        return list(self._next(name, list, list))

    @contextmanager
    def rows(self, count: int, cases: bool) -> Iterator[Callable[[int, int], None]]:
        drafts, outer = self._next("", list, list), self._unread
        try:
            yield lambda index, failures: self._enter(drafts[index] if index < len(drafts) and not failures else [])
        finally:
            self._unread = outer
