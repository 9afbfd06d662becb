"""What a list in an input may be like, such as sorted, and how to make it so.

A story can promise these in words that no rule knows. The samples then show it.
"""

import itertools
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .draft import Draft, Patch, Slot, scopes

Pairs = list[tuple[int, int]]

_TRIALS = 120
_ITEMS_TRIED = 30
_OUT_OF_THE_QUESTION = 1e-4


@dataclass
class Series:
    """An array, a column of some rows, or the pairs that open them."""

    name: str
    items: list[Any]
    lo: int
    hi: int
    patch: Callable[[list[Any]], Patch]
    of_pairs: bool = False


class Trait(NamedTuple):
    of_pairs: bool
    holds: Callable[[list[Any], int, int], bool]
    imposed: Callable[[list[Any], int, int], list[Any]]
    """Items near these that have the trait, within the bounds if that can be done."""


def _ranked(values: list[int], lo: int, _hi: int) -> list[int]:
    ranks = {place: rank for rank, place in enumerate(sorted(range(len(values)), key=values.__getitem__), int(lo > 0))}
    return [ranks[place] for place in range(len(values))]


def _apart(values: list[int], lo: int, hi: int) -> list[int]:
    used, seen = set(values), set()
    unused = (value for value in itertools.chain(range(min(values), hi + 1), range(lo, hi)) if value not in used)
    result = []
    for value in values:
        result.append(next(unused, value) if value in seen else value)
        used.add(result[-1])
        seen.add(value)
    return result


def _is_paired(values: list[int], _lo: int, _hi: int) -> bool:
    return sorted(count for count in Counter(values).values() if count != 2) in ([], [1])


def _paired(values: list[int], lo: int, hi: int) -> list[int]:
    half = _apart(values[: (len(values) + 1) // 2], lo, hi)
    result = (half + half)[: len(values)]
    random.Random(sum(values) % 2**32).shuffle(result)
    return result


def _joins(pairs: Pairs) -> int:
    """How many of the pairs join two groups that were apart."""
    leaders: dict[int, int] = {}

    def leader(vertex: int) -> int:
        while (above := leaders.get(vertex, vertex)) != vertex:
            leaders[vertex] = leaders.get(above, above)
            vertex = above
        return vertex

    for u, v in pairs:
        if leader(u) != leader(v):
            leaders[leader(u)] = leader(v)
    return len(leaders)


def _as_tree(pairs: Pairs, lo: int, hi: int) -> Pairs:
    return [(lo + u % step, lo + step) if lo + step <= hi else (u, v) for step, (u, v) in enumerate(pairs, 1)]


def _without_loops(pairs: Pairs, lo: int, hi: int) -> Pairs:
    return [(u, v) if u != v else (u, u + 1) if u < hi else (max(lo, u - 1), u) for u, v in pairs]


def _without_repeats(pairs: Pairs, lo: int, hi: int) -> Pairs:
    used, seen = set(map(frozenset, pairs)), set()
    unused = ((u, v) for v in range(lo, hi + 1) for u in range(lo, v) if frozenset((u, v)) not in used)
    result = []
    for pair in pairs:
        result.append(next(unused, pair) if frozenset(pair) in seen else pair)
        seen.add(frozenset(pair))
    return result


# In the order in which they are imposed: none undoes an earlier one.
TRAITS = {
    "permutation": Trait(False, lambda values, lo, hi: values == _ranked(values, lo, hi), _ranked),
    "distinct": Trait(False, lambda values, *_: len(set(values)) == len(values), _apart),
    "paired": Trait(False, _is_paired, _paired),
    "rising": Trait(False, lambda values, *_: values == sorted(values), lambda values, *_: sorted(values)),
    "falling": Trait(False, lambda values, *_: values[::-1] == sorted(values), lambda values, *_: sorted(values)[::-1]),
    "connected": Trait(True, lambda pairs, lo, hi: _joins(pairs) == hi - lo, _as_tree),
    "acyclic": Trait(True, lambda pairs, *_: _joins(pairs) == len(pairs), _as_tree),
    "no loops": Trait(True, lambda pairs, *_: all(u != v for u, v in pairs), _without_loops),
    "no repeats": Trait(True, lambda pairs, *_: len(set(map(frozenset, pairs))) == len(pairs), _without_repeats),
    "low first": Trait(
        True, lambda pairs, *_: all(u <= v for u, v in pairs), lambda pairs, *_: [(min(p), max(p)) for p in pairs]
    ),
}


def series_in(draft: Draft) -> Iterator[Series]:
    for scope, _ in scopes(draft):
        for slot in scope:
            if slot.kind in ("array", "edges") and slot.value:
                yield _whole(slot)
            elif slot.kind == "rows" and slot.value:
                yield from _columns(slot.value)


def _whole(slot: Slot) -> Series:
    return Series(slot.name, slot.value, slot.lo, slot.hi, lambda items: [(slot, items)], slot.kind == "edges")


def _columns(rows: list[Draft]) -> Iterator[Series]:
    places = [cells for cells in zip(*rows, strict=False) if len({cell.name for cell in cells}) == 1]
    columns = [cells for cells in places if cells[0].kind == "int"]
    for cells in columns:
        yield _across([cells])
    if len(columns) > 1:
        yield _across(columns[:2])


def _across(columns: Sequence[Sequence[Slot]]) -> Series:
    of_pairs = len(columns) == 2
    cells = [cell for row in zip(*columns, strict=True) for cell in row]
    values = [cell.value for cell in cells]

    def patch(items: list[Any]) -> Patch:
        return list(zip(cells, itertools.chain(*items) if of_pairs else items, strict=True))

    name = " and ".join(column[0].name for column in columns)
    items = list(zip(values[::2], values[1::2], strict=True)) if of_pairs else values
    return Series(name, items, min(cell.lo for cell in cells), max(cell.hi for cell in cells), patch, of_pairs)


def shared_traits(drafts: Sequence[Draft]) -> list[tuple[str, str, float]]:
    """Each trait that a series has in every draft: the trait, the series' name, and how likely that is by chance."""
    by_name: dict[str, list[Series]] = {}
    for series in itertools.chain(*map(series_in, drafts)):
        by_name.setdefault(series.name, []).append(series)
    return [
        (title, name, _chance(trait, every))
        for title, trait in TRAITS.items()
        for name, every in by_name.items()
        if all(one.of_pairs == trait.of_pairs and trait.holds(one.items, one.lo, one.hi) for one in every)
    ]


def _chance(trait: Trait, every: list[Series]) -> float:
    """Of the trait in each series, were its values drawn at random from the sizes that a person would type."""
    rng, chance = random.Random(0), 1.0
    for series in every[:_ITEMS_TRIED]:
        values = list(itertools.chain(*series.items)) if series.of_pairs else series.items
        lo, hi = max(series.lo, min(1, *values)), min(series.hi, max(9, *values))
        hits = 0
        for _ in range(_TRIALS):
            drawn = [rng.randint(lo, hi) for _ in values[: _ITEMS_TRIED * (1 + series.of_pairs)]]
            items: list[Any] = list(zip(drawn[::2], drawn[1::2], strict=True)) if series.of_pairs else drawn
            hits += trait.holds(items, series.lo, series.hi)
        chance *= max(hits, 0.25) / _TRIALS
        if chance < _OUT_OF_THE_QUESTION:
            break
    return chance


def lacks(draft: Draft, wanted: Sequence[Sequence[str]]) -> list[int]:
    """The places in `wanted` of the traits, each with its series' name, that the draft does not have."""
    every = list(series_in(draft))
    return [
        place
        for place, (title, name) in enumerate(wanted)
        if not all(TRAITS[title].holds(one.items, one.lo, one.hi) for one in every if one.name == name)
    ]


def impose(draft: Draft, wanted: Sequence[Sequence[str]]) -> None:
    for title, name in wanted:
        for one in [one for one in series_in(draft) if one.name == name]:
            if not TRAITS[title].holds(one.items, one.lo, one.hi):
                for slot, value in one.patch(TRAITS[title].imposed(one.items, one.lo, one.hi)):
                    slot.value = value
