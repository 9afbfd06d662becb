"""Random inputs with character: each named value keeps one mood and one shape throughout an input."""

import random
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from .choosers import Chooser
from .integers import Integers
from .patterns import expand
from .rules import ArrayRule, Edge, GraphRule
from .shapes import SEQUENCE_SHAPES, TREE_SHAPES, graph_edges, grid_cells, letters, sequence, tree_parents

LARGEST = 10**18
"""As a recipe's size or number of cases: whatever the spec allows."""

_SMALL_MOODS = (*("tiny", "medium") * 2, "few", "uniform", "any_magnitude", "special", "related", "ends", "mixed")
_LARGE_MOODS = ("uniform", "uniform", "uniform", "highest", "top", "top", "tiny", "lowest", "medium", "any_magnitude")
_SLOW_MOODS = ("special", "related", "mixed", "ends", "few")
_TREE_OF_SHAPE = {"rising": "path", "equal": "star", "falling": "broom", "ramp": "caterpillar"}
_LARGE_SIZE = 1000
_PALETTE = 200


@dataclass(frozen=True)
class Recipe:
    """All that is needed, with the spec and the hints, to make an input again."""

    seed: int
    size: int = 5
    """A bound on sizes."""
    fill: bool = False
    """Whether sizes are at that bound, or anywhere up to it."""
    cases: int = 1
    mood: str | None = None
    shape: str | None = None
    scalar_mood: str | None = None
    """For numbers outside arrays and rows, where it should differ: a wide window over small items, say."""
    tweaks: Sequence[int] = ()
    """Each restyles about a third of the names and leaves the rest, which lets a search climb."""


@dataclass(frozen=True)
class Hints:
    """Constants found in the statement and the programs."""

    numbers: Sequence[int] = ()
    words: Sequence[str] = ()
    traits: Sequence[Sequence[str]] = ()
    """Those that the input is then given, as `Engine.with_traits` takes them."""


@dataclass
class _Block:
    """Rows being written. A name inside them is a column, shaped like an array."""

    count: int
    index: int = 0
    failed: bool = False
    columns: dict[str, tuple[int, int, list[int], Callable[[int, int], int]]] = field(default_factory=dict)


class Stylist(Chooser):
    tries_per_row = 40
    wishes_for_whole_trees = True

    def __init__(self, recipe: Recipe, hints: Hints, case_counter: str | None, caps: dict[str, int], attempt: int = 0):
        """Later attempts give up the recipe's mood and shape, which may be what the spec rejects."""
        self._recipe, self._hints, self._case_counter, self._caps = recipe, hints, case_counter, caps
        self._rng = random.Random(recipe.seed * 1009 + attempt)
        self._insist = attempt < 2
        self._salt = f"{recipe.seed} {attempt}"
        self._moods = _LARGE_MOODS if recipe.size >= _LARGE_SIZE else _SMALL_MOODS
        self._styles: dict[str, tuple[str, str, int]] = {}
        self._block: _Block | None = None
        self._parts: dict[tuple[int, str], str] = {}
        self.integers = Integers(self._rng, hints.numbers)

    def _style(self, name: str) -> tuple[str, str, int]:
        """The name's mood, its shape, and a number for any other lasting choice."""
        if name not in self._styles:
            recipe = self._recipe
            tweaks = [tweak for tweak in recipe.tweaks if _hash(f"{tweak} {name}") % 3 == 0]
            shared, own = _hash(self._salt), _hash(f"{self._salt} {name} {tweaks}")
            mood = self._moods[(own if tweaks or own % 3 == 0 else shared) // 3 % len(self._moods)]
            shape = SEQUENCE_SHAPES[own // 1000 % len(SEQUENCE_SHAPES)]
            if self._insist and not tweaks:
                mood, shape = recipe.mood or mood, recipe.shape or shape
            self._styles[name] = mood, shape, own // 64
        return self._styles[name]

    def integer(self, name: str, lo: int, hi: int) -> int:
        block = self._block
        if block is None:
            mood, _, number = self._style(name)
            if self._recipe.scalar_mood and self._insist and (not self._recipe.tweaks or number % 2):
                mood = self._recipe.scalar_mood
            value = self.integers.mood(mood)(lo, hi)
            self.integers.earlier.append(value)
            return value
        if block.failed:
            return (self.integers.uniform if self.rng.random() < 0.6 else self.integers.medium)(lo, hi)
        if name not in block.columns:
            mood = self._style(name)[0]
            draw = self.integers.mood("any_magnitude" if mood in _SLOW_MOODS and block.count > _PALETTE else mood)
            block.columns[name] = lo, hi, self.array(name, ArrayRule(block.count, lo, hi)), draw
        first_lo, first_hi, values, draw = block.columns[name]
        return values[block.index] if lo == first_lo and hi == first_hi else draw(lo, hi)

    def size(self, name: str, lo: int, hi: int, share: int) -> int:
        recipe = self._recipe
        if name == self._case_counter:
            return min(recipe.cases, self._caps.get(name, hi))
        top = max(lo, min(hi, share, self._caps.get(name, hi), lo + recipe.size if lo > 2 else recipe.size))
        if self._block and self._block.failed:
            return self.integers.any_magnitude(lo, top)
        if not recipe.fill:
            value = self.integers.uniform(lo, top)
        elif recipe.tweaks and self._style(name)[2] % 5 == 0:
            value = self.integers.any_magnitude(lo, top)
        elif lo > 2 and lo + 1 in self.integers.earlier and self._style(name)[1] in _TREE_OF_SHAPE:
            # At least n - 1 edges: any more would spoil the shape.
            value = lo
        else:
            value = top
        if self._block is None:
            self.integers.earlier.append(value)
        return value

    def scaled_real(self, name: str, lo: int, hi: int, decimals: int) -> int:
        kept = min(decimals, (0, 0, 1, 2, decimals, decimals)[self._style(name)[2] % 6])
        unit: int = 10 ** (decimals - kept)
        coarse_lo, coarse_hi = -(-lo // unit), hi // unit
        return unit * self.integer(name, coarse_lo, coarse_hi) if coarse_lo < coarse_hi else self.integer(name, lo, hi)

    def option(self, name: str, count: int) -> int:
        block, manner = self._block, self._style(name)[2] % 8
        if block and not block.failed:
            if manner == 0:
                return block.index * count // block.count
            if manner == 1:
                return block.index % count
            if manner == 2 and self.rng.random() < 0.9:
                return self._style(name)[2] // 8 % count
        return int(self.rng.random() * count)

    def array(self, name: str, rule: ArrayRule) -> list[int]:
        mood, shape, _ = self._style(name)
        lo, hi, rng = rule.lo, rule.hi, self.rng
        if self._block and self._block.failed:
            mood, shape = "uniform", "random"
        if rule.distinct and shape == "random" and hi - lo < 3 * rule.count <= 3 * (hi - lo + 1):
            return rng.sample(range(lo, hi + 1), rule.count)
        draw = self.integers.mood(mood)
        if mood in _SLOW_MOODS and rule.count > _PALETTE:
            palette = [draw(lo, hi) for _ in range(_PALETTE)]
            return sequence(shape, rule.count, lo, hi, lambda: rng.choice(palette), rng)
        if mood == "uniform" and shape == "random" and hi - lo < 1 << 40:
            values = rng.choices(range(lo, hi + 1), k=rule.count)
        else:
            values = sequence(shape, rule.count, lo, hi, lambda: draw(lo, hi), rng)
        if rule.distinct and shape == "random":
            values = [value + rng.randint(0, rule.count) for value in values] if mood == "lowest" else values
        if self._block is None:
            self.integers.earlier += (values[0], values[-1], max(values), sum(values))
        return values

    def _favourites(self, name: str, alphabet: str) -> str:
        """A part of the alphabet, so that letters repeat; mostly the same part for every name, so that strings meet."""
        number = self._style(name)[2]
        if (self._block and self._block.failed) or (self._insist and self._recipe.shape == "random"):
            return alphabet
        key = _hash(self._salt) if number % 4 else number, alphabet
        if key not in self._parts:
            self._parts[key] = self._part_of(alphabet, random.Random(key[0]))
        return self._parts[key]

    def _part_of(self, alphabet: str, chooser: random.Random) -> str:
        named = [letter for word in self._hints.words for letter in word if letter in alphabet]
        match chooser.randrange(8):
            case 0 | 1:
                return alphabet[: chooser.choice((2, 2, 3))]
            case 2:
                return alphabet[:2] + alphabet[-2:]
            case 3:
                return "".join(chooser.choices(alphabet, k=chooser.randint(2, 5)))
            case 4 | 5 if named:
                return "".join(chooser.choices(named, k=chooser.randint(2, 6))) + chooser.choice(alphabet)
            case _:
                return alphabet

    def text(self, name: str, alphabet: str, length: Callable[[], int]) -> str:
        count, rng = length(), self.rng
        if not count:
            return ""
        _, shape, number = self._style(name)
        part = self._favourites(name, alphabet)
        if count == 1:
            return part[int(rng.random() * len(part))]
        spells_words = number % 5 == 0 or shape == "words"
        if spells_words and (words := [w for w in self._hints.words if len(w) > 1 and not w.strip(alphabet)]):
            return _from_words(words, alphabet, count, rng)
        if shape == "random" or (self._block and self._block.failed):
            return letters(part, count, rng)
        last = len(part) - 1
        indices = sequence(shape, count, 0, last, lambda: int(rng.random() * len(part)), rng)
        return "".join([part[index % len(part)] for index in indices])

    def pattern(self, name: str, regex: str, length: Callable[[], int]) -> str:
        narrow, rng = self._style(name)[2] % 2, self.rng
        wanted = length() + rng.choice((0, 0, 3, 12))

        def pick(count: int) -> int:
            return rng.choice((0, 1 % count, count - 1)) if narrow and count > 9 else int(rng.random() * count)

        return expand(regex, wanted if self._recipe.size < _LARGE_SIZE else length(), pick)

    def grid(self, name: str, height: int, width: int, alphabet: str) -> str:
        return grid_cells(height, width, alphabet if len(alphabet) < 6 else self._favourites(name, alphabet), self.rng)

    def _tree_shape(self, name: str) -> str:
        _, shape, number = self._style(name)
        return _TREE_OF_SHAPE.get(shape) or TREE_SHAPES[number % len(TREE_SHAPES)]

    def parents(self, name: str, n: int) -> list[int]:
        return tree_parents(self._tree_shape(name), n, self.rng)

    def edges(self, name: str, rule: GraphRule) -> list[Edge]:
        return graph_edges(self._tree_shape(name), rule, self.rng)

    @contextmanager
    def rows(self, count: int, cases: bool) -> Iterator[Callable[[int, int], None]]:
        outer, block, salt = self._block, _Block(count), self._salt

        def begin_case(index: int, failures: int) -> None:
            if index or failures:
                self._salt, self._styles = f"{salt} {index} {failures}", {}
                self.integers.earlier.clear()
            # What the style keeps drawing may be what a requirement refuses.
            self._block = _Block(1, failed=True) if failures > 4 else outer

        def begin_row(index: int, failures: int) -> None:
            block.index, block.failed = index, failures > 0
            self._block = block

        try:
            yield begin_case if cases else begin_row
        finally:
            self._block, self._salt = outer, salt


def _hash(text: str) -> int:
    # CRC is linear, so similar texts would get related styles; squaring mixes it.
    return (zlib.crc32(text.encode()) + 0x9E3779B9) ** 2 * 0x2545F491 >> 24 & 0xFFFFFFFF


def _from_words(words: list[str], alphabet: str, count: int, rng: random.Random) -> str:
    if count >= _LARGE_SIZE:
        # Removing the word from the middle of this leaves the word again.
        word = rng.choice(words[:2])
        cut, times = rng.randrange(len(word)), count // len(word)
        return (word[:cut] * times + word[cut:] * times).rjust(count, word[0])
    text = ""
    while len(text) < count:
        word = rng.choice(words)
        cut = rng.randrange(len(word))
        text += rng.choice(
            (word, word, word, word[:cut], word[cut:], word[: cut + 1] + word[cut:], rng.choice(alphabet))
        )
    # A short string may grow to hold its last word whole; fitting cuts it back if it must.
    return text if rng.random() < 0.7 else text[:count]
