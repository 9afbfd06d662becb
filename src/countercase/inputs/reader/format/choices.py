"""Lets a reader leave a decision open, and searches the decisions for a reading that works."""

import contextlib
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence

from countercase.inputs.reader.format.layout import Unreadable

MOST_READINGS = 150
MOST_DEPARTURES = 3


class Choices:
    def __init__(self, departures: dict[Hashable, int]) -> None:
        self.departures = departures
        self.asked: dict[Hashable, int] = {}

    def pick[Option](self, question: Hashable, options: Sequence[Option]) -> Option:
        """The first option is the likeliest."""
        if not options:
            raise Unreadable
        self.asked[question] = len(options)
        return options[min(self.departures.get(question, 0), len(options) - 1)]

    def whether(self, question: Hashable, likely: bool) -> bool:
        return self.pick(question, (likely, not likely))


def readings[Option](read: Callable[[Choices], Option]) -> Iterator[Option]:
    """The results of the readings that do not raise `Unreadable`, those with fewer unlikely decisions first."""
    waiting: deque[dict[Hashable, int]] = deque([{}])
    known: set[frozenset[tuple[Hashable, int]]] = set()
    while waiting:
        choices = Choices(waiting.popleft())
        with contextlib.suppress(Unreadable):
            yield read(choices)
        for question, count in choices.asked.items():
            for option in range(1, count):
                departures = {question: option, **choices.departures}
                key = frozenset(departures.items())
                if key not in known and len(known) < MOST_READINGS and len(departures) <= MOST_DEPARTURES:
                    known.add(key)
                    waiting.append(departures)
