"""The hunt for inputs on which a program is too slow or too big."""

import itertools
import random
from collections.abc import Sequence
from copy import replace

from countercase.attack.behaviour import Seen
from countercase.attack.case import Case, made_cases
from countercase.attack.strategy import Strategy
from countercase.inputs.engine.styles import LARGEST, Hints, Recipe
from countercase.inputs.spec import Spec

_SCOUT_SIZE = 6000
_SCOUTS_PER_TURN = 6
_TELLING_SECONDS = 0.08
"""Far more than a linear program needs on a scout, and far more than noise."""
_WORTH_CLIMBING = 0.15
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
    """Full-size inputs are dear, so cheap scouts try many shapes, and one that is slow is made again at full size.

    Between the scouts come the classic shapes at full size, and changes to whichever input strained the program most.
    """

    name, weight, patient = "largest sizes", 14.0, True

    def __init__(self, spec: Spec, hints: Hints, aimed_shapes: Sequence[str]) -> None:
        self._spec, self._hints = spec, hints
        aimed = [("uniform", shape, "highest") for shape in aimed_shapes]
        classics = [Recipe(0, LARGEST, True, 1, *style) for style in (_CLASSICS[0], *aimed, *_CLASSICS[1:])]
        # The most test cases come second: work that is repeated for each shows on no other input.
        classics[1:1] = [replace(classics[0], cases=LARGEST)] if spec.has_cases else []
        self._classics = iter(classics)
        self._scouted_classics = iter(_CLASSICS)
        self._scouting = itertools.chain((True, False, False, False), itertools.cycle((True, False)))
        self._slowest_scout = _TELLING_SECONDS
        self._promising: Recipe | None = None
        self._hardest: tuple[float, Recipe] | None = None

    @property
    def urgent(self) -> bool:
        return self._promising is not None

    def draw(self, count: int, rng: random.Random, deadline: float) -> list[Case]:
        seeds = [rng.getrandbits(32) for _ in range(_SCOUTS_PER_TURN)]
        if self._promising:
            recipes, self._promising = [replace(self._promising, size=LARGEST)], None
        elif next(self._scouting):
            recipes = [self._scout(seed) for seed in seeds]
        else:
            recipes = [self._full_size(seeds[0])]
        return made_cases(self._spec, recipes, self._hints, deadline)

    def learn(self, seen: Sequence[Seen]) -> None:
        for one in seen:
            if one.case.making is None:
                continue
            recipe = one.case.making.recipe
            # Where the bounds are below a scout's size, it is at full size already and comes back as tried.
            if recipe.size == _SCOUT_SIZE and one.seconds > self._slowest_scout:
                self._slowest_scout, self._promising = 1.2 * one.seconds, recipe
            if one.strain > (self._hardest[0] if self._hardest else _WORTH_CLIMBING):
                self._hardest = one.strain, recipe

    def _scout(self, seed: int) -> Recipe:
        if classic := next(self._scouted_classics, None):
            return Recipe(seed, _SCOUT_SIZE, True, 1, *classic)
        return replace(self._varied(seed), size=_SCOUT_SIZE, cases=1)

    def _full_size(self, seed: int) -> Recipe:
        if not (self._hardest and seed % 3 == 0) and (classic := next(self._classics, None)):
            return replace(classic, seed=seed)
        return self._varied(seed)

    def _varied(self, seed: int) -> Recipe:
        if self._hardest and seed % 3 < 2:
            recipe = self._hardest[1]
            return replace(recipe, size=LARGEST, tweaks=(*recipe.tweaks[-3:], seed))
        return Recipe(seed, LARGEST, True, (1, 1, 10, LARGEST)[seed // 3 % 4], tweaks=(seed, seed + 1, seed + 2))
