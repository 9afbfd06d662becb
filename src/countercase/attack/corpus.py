"""The inputs that a search keeps, to make others from."""

import random
from collections import Counter, deque
from collections.abc import Hashable

from countercase.attack.feedback import Seen

KEPT_BYTES = 3000
_KEPT_PER_KEY = 8


class Corpus:
    """A few inputs for each thing that a feedback tells apart. Other threads may draw while one adds."""

    def __init__(self) -> None:
        self._counts = Counter[Hashable]()
        self._kept: dict[Hashable, deque[Seen]] = {}

    def __bool__(self) -> bool:
        return bool(self._kept)

    def add(self, seen: Seen, key: Hashable) -> bool:
        """Whether the key is new."""
        self._counts[key] += 1
        if len(seen.case.data) <= KEPT_BYTES and not seen.stalled and seen.output is not None:
            if key in self._kept:
                self._kept[key].append(seen)
            else:
                self._kept[key] = deque([seen], _KEPT_PER_KEY)
        return self._counts[key] == 1

    def rare(self, count: int, rng: random.Random) -> list[Seen]:
        """The rarer a key, and the less it has been drawn, the more often it comes up."""
        keys = list(self._kept)
        chosen = rng.choices(keys, [self._counts[key] ** -0.5 for key in keys], k=count) if keys else []
        self._counts.update(chosen)
        return [rng.choice(self._kept[key]) for key in chosen]
