"""Makes an input from a spec and a recipe. A stand-alone generator carries this module and those that it imports."""

import math
import random
import time
from collections.abc import Callable
from functools import cached_property
from typing import Any

from .api import Api
from .rules import Rejected
from .styles import Hints, Recipe, Stylist
from .writing import MOST_WORK, TooLarge, Writing

SPEC_FILE = "spec.py"
SMALL_ROOM = 20_000

_ATTEMPTS = 150


class Generator:
    def __init__(self, source: str) -> None:
        names: dict[str, Any] = {"__name__": "spec"}
        exec(compile(source, SPEC_FILE, "exec"), names)
        self._spec: Callable[[Api], object] = names["spec"]
        self._json = names.get("FORMAT") == "json"

    def generate(
        self, recipes: list[dict[str, Any]], hints: dict[str, Any], deadline: float = math.inf
    ) -> list[str | None]:
        known = Hints(**hints)
        return [self._generated(Recipe(**recipe), known, deadline) for recipe in recipes]

    @cached_property
    def _case_counter(self) -> str | None:
        for seed in range(20):
            writing = Writing(Stylist(Recipe(seed, size=1 + seed // 4), Hints(), None, {}), self._json, SMALL_ROOM)
            if self._finished(writing) is not None or writing.case_counter:
                return writing.case_counter
        return None

    def _generated(self, recipe: Recipe, hints: Hints, deadline: float) -> str | None:
        caps: dict[str, int] = {}
        rng = None
        room = min(MOST_WORK, SMALL_ROOM + 8 * recipe.size**2 * recipe.cases)
        work_left = 3 * room
        for attempt in range(_ATTEMPTS):
            writing = Writing(Stylist(recipe, hints, self._case_counter, caps, attempt), self._json, room, deadline)
            text = self._finished(writing)
            work_left -= room - writing.room
            if text is not None or work_left < 0 or time.monotonic() > deadline:
                return text
            # Sizes that are each legal can be too much together, so give a little of one.
            large = [name for name, size in writing.sizes.items() if size > 8]
            if large and (attempt >= 3 or room - writing.room > SMALL_ROOM):
                rng = rng or random.Random(recipe.seed)
                name = rng.choice(large)
                caps[name] = writing.sizes[name] * 2 // (3 if room - writing.room < SMALL_ROOM else 8)
        return None

    def _finished(self, writing: Writing) -> str | None:
        try:
            self._spec(writing)
        except (Rejected, TooLarge):
            return None
        return writing.finish()
