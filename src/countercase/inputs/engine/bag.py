"""What the rows so far have left behind: the items of a set, the edges of a graph, the height of a stack."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial

from .rules import Rejected, brief

Undo = Callable[[], None]


class Bag:
    """Each change takes constant time, and is taken back if its row is drawn again."""

    def __init__(self, name: str, items: Iterable[Hashable], distinct: bool, unordered: bool, journal: list[Undo]):
        self.name, self.unordered, self._distinct, self._journal = name, unordered, distinct, journal
        self._items: list[Hashable] = []
        self._places: dict[Hashable, set[int]] = {}
        for item in items:
            self._put(self._key(item))

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._items)

    def __getitem__(self, place: int) -> Hashable:
        return self._items[place]

    def __contains__(self, item: Hashable) -> bool:
        return self._key(item) in self._places

    def add(self, item: Hashable = None) -> None:
        if self._distinct and item in self:
            raise Rejected(f"{brief(item)} is in {self.name} already")
        self._put(key := self._key(item))
        self._journal.append(partial(self._take, key))

    def remove(self, item: Hashable = None) -> None:
        if item not in self:
            raise Rejected(f"{self.name} is empty" if item is None else f"{brief(item)} is not in {self.name}")
        self._take(key := self._key(item))
        self._journal.append(partial(self._put, key))

    def _key(self, item: Hashable) -> Hashable:
        return tuple(sorted(item)) if self.unordered and isinstance(item, tuple) else item

    def _put(self, key: Hashable) -> None:
        self._places.setdefault(key, set()).add(len(self._items))
        self._items.append(key)

    def _take(self, key: Hashable) -> None:
        """The last item fills the gap."""
        place, last = self._places[key].pop(), self._items.pop()
        if place < len(self._items):
            self._items[place] = last
            self._places[last].remove(len(self._items))
            self._places[last].add(place)
        if not self._places[key]:
            del self._places[key]
