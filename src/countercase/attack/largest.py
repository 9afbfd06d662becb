"""The hunt for inputs on which a program is too slow or too big."""

import math
import random
import threading
from collections import deque
from collections.abc import Sequence
from copy import replace

from countercase.attack import trace
from countercase.attack.case import Case, made_cases
from countercase.attack.feedback import Seen
from countercase.attack.strategy import Strategy
from countercase.inputs.engine.styles import LARGEST, Hints, Recipe
from countercase.inputs.spec import Spec

_SECONDS_PER_STEP = 2e-9
_SCOUT_SIZES = (6400, 1600, 400, 100, 25)
_TELLING_SECONDS, _SCOUT_BYTES = 0.003, 20_000
"""Scouts grow until they take this long, which is well above noise, or are this long."""
_WORTH_CLIMBING = 0.15
_SHARE_WHILE_DEAR = 24.0
# The mood of the items, their shape, and the mood of the other numbers.
_CLASSICS = (
    ("uniform", "random", "highest"),
    ("highest", "equal", "highest"),
    ("tiny", "random", "highest"),
    ("uniform", "rising", "uniform"),
    ("uniform", "random", "medium"),
    ("lowest", "equal", "lowest"),
    ("uniform", "falling", "lowest"),
    ("lowest", "ramp", "highest"),
    ("top", "random", "uniform"),
    ("ends", "random", "uniform"),
    ("medium", "random", "medium"),
    ("lowest", "equal", "highest"),
)


class Largest(Strategy):
    """Each extreme and each classic shape, what the scouts found slowest, and changes to what strained the program."""

    name, share, patient, is_serial = "largest sizes", _SHARE_WHILE_DEAR, True, True
    owed_turns = 3

    def __init__(self, spec: Spec, hints: Hints, aimed_shapes: Sequence[str]) -> None:
        self._spec, self._hints = spec, hints
        aimed = [("uniform", shape, "highest") for shape in aimed_shapes]
        self._classics = deque(Recipe(0, LARGEST, True, 1, *style) for style in (_CLASSICS[0], *aimed, *_CLASSICS[1:]))
        if spec.has_cases:
            # Work that is repeated for each case shows on no other input.
            self._classics.insert(1, replace(self._classics[0], cases=LARGEST))
        self._longest = {1: 0, LARGEST: 0}
        """In bytes, by the number of cases."""
        self._hardest: tuple[float, Recipe] | None = None
        self.promising: Recipe | None = None
        self._turns = 0
        self._choosing = threading.Lock()

    def draw(self, count: int, rng: random.Random, deadline: float) -> list[Case]:
        with self._choosing:
            recipes = [self._next(rng) for _ in range(1 if self.patient else min(count, self._turns))]
        return made_cases(self._spec, recipes, self._hints, deadline)

    def _next(self, rng: random.Random) -> Recipe:
        self._turns += 1
        seed = rng.getrandbits(32)
        # Where no total binds the cases, each of them can be large.
        cases = LARGEST if self._longest[LARGEST] > 4 * self._longest[1] else 1
        if self.promising and self._turns % 2:
            recipe, self.promising = replace(self.promising, size=LARGEST, cases=cases), None
        elif self._hardest and rng.random() < (0.3 if self._classics else 0.7):
            recipe = _tweaked(self._hardest[1], seed)
        elif self._classics:
            classic = self._classics.popleft()
            recipe = replace(classic, seed=seed, cases=max(cases, classic.cases))
        else:
            recipe = _any_style(seed, LARGEST, rng.choice((cases, cases, 10, LARGEST)))
        return recipe

    def learn(self, seen: Sequence[Seen]) -> None:
        for one in seen:
            if making := one.case.making:
                cases = making.recipe.cases
                self._longest[cases] = max(self._longest.get(cases, 0), len(one.case.data))
                if one.strain > (self._hardest[0] if self._hardest else _WORTH_CLIMBING):
                    self._hardest = one.strain, making.recipe
        # The schedule now knows what a turn costs.
        self.is_serial = False
        # The largest inputs of many problems are as cheap as any.
        self.patient = bool(self._classics or self._hardest) or max(self._longest.values()) > _SCOUT_BYTES
        self.share = _SHARE_WHILE_DEAR if self.patient else Scouts.share

    def is_no_dearer_than(self, length: int) -> bool:
        return 0 < self._longest[1] <= 2 * length


class Scouts(Strategy):
    """Full-size inputs are dear, so smaller ones climb towards the shape that costs the program the most steps."""

    name, share, is_serial = "slow shapes", 2.0, True

    def __init__(self, spec: Spec, hints: Hints, largest: Largest) -> None:
        self._spec, self._hints, self._largest = spec, hints, largest
        self._sizes, self._longest, self._least = list(_SCOUT_SIZES), 0, math.inf
        self._begin()

    def _begin(self) -> None:
        self._size, self._classics = self._sizes.pop(), deque(_CLASSICS)
        self._hardest: tuple[float, Recipe] | None = None
        self._passed_on = 0.0

    def draw(self, count: int, rng: random.Random, deadline: float) -> list[Case]:
        recipes = [self._next(rng) for _ in range(max(3, count * 200 // max(200, self._longest)))]
        return made_cases(self._spec, recipes, self._hints, deadline)

    def _next(self, rng: random.Random) -> Recipe:
        seed = rng.getrandbits(32)
        if self._classics:
            return Recipe(seed, self._size, True, 1, *self._classics.popleft())
        if self._hardest and rng.random() < 0.5:
            return _tweaked(self._hardest[1], seed)
        return _any_style(seed, self._size, 1)

    def learn(self, seen: Sequence[Seen]) -> None:
        for one in seen:
            effort = _SECONDS_PER_STEP * trace.steps(one.traces[0] if one.traces else b"") or one.seconds
            self._longest, self._least = max(self._longest, len(one.case.data)), min(self._least, effort)
            if one.case.making and effort > (self._hardest[0] if self._hardest else 0):
                self._hardest = effort, one.case.making.recipe
        self.is_spent = self._largest.is_no_dearer_than(self._longest)
        effort, recipe = self._hardest or (0.0, None)
        # What the program does on any input says nothing of its growth.
        effort -= self._least
        if self._sizes and effort < _TELLING_SECONDS and self._longest < _SCOUT_BYTES:
            self._begin()
        elif effort > 1.2 * self._passed_on:
            self._passed_on, self._largest.promising = effort, recipe


def _tweaked(recipe: Recipe, seed: int) -> Recipe:
    return replace(recipe, tweaks=(*recipe.tweaks[-5:], seed))


def _any_style(seed: int, size: int, cases: int) -> Recipe:
    return Recipe(seed, size, True, cases, tweaks=(seed, seed + 1, seed + 2))
