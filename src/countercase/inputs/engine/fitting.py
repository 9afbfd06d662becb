"""Turn a wished-for value into a legal one that is close to it."""

import itertools
import random
from collections.abc import Iterator

from .rules import (
    ArrayRule,
    Components,
    Edge,
    GraphRule,
    Predicate,
    Rejected,
    TextRule,
    topological_order,
)

_NEIGHBOURS_TRIED = 1500


def fit_integer(wish: int, lo: int, hi: int, step: int = 1, where: Predicate | None = None) -> int:
    if lo > hi:
        raise Rejected("a range is empty")
    value = lo if wish < lo else hi if wish > hi else wish
    if step > 1:
        value -= (value - lo) % step
    if where is None:
        return value
    for distance in range(0, min(_NEIGHBOURS_TRIED * step, hi - lo + 1), step):
        for near in (value - distance, value + distance):
            if lo <= near <= hi and where(near):
                return near
    for fallback in range(lo, min(lo + _NEIGHBOURS_TRIED * step, hi + 1), step):
        if where(fallback):
            return fallback
    raise Rejected("no nearby value meets its condition")


def fit_array(wish: list[int], rule: ArrayRule) -> list[int]:
    if not wish:
        return wish
    lo, step = rule.lo, rule.step
    hi = fit_integer(rule.hi, lo, rule.hi, step)
    values = wish
    if step > 1 or min(values) < lo or max(values) > hi:
        values = [fit_integer(value, lo, hi, step) for value in values]
    if rule.sum_range:
        values = _fit_sum(values, lo, hi, step, *rule.sum_range)
    if rule.distinct:
        values = _spread(values, lo, hi, step)
    if rule.where:
        nearest = {value: fit_integer(value, lo, hi, step, rule.where) for value in set(values)}
        values = [nearest[value] for value in values]
    if rule.order:
        values = sorted(values, reverse=rule.order.startswith(">"))
    return values


def _spread(values: list[int], lo: int, hi: int, step: int) -> list[int]:
    """Make the values distinct and keep their relative order."""
    if len(set(values)) == len(values):
        return values
    if (hi - lo) // step + 1 < len(values):
        raise Rejected("too few values to be distinct")
    spread, floor = values.copy(), lo
    ceiling = hi - (len(values) - 1) * step
    for index in sorted(range(len(values)), key=values.__getitem__):
        spread[index] = value = min(max(values[index], floor), ceiling)
        floor, ceiling = value + step, ceiling + step
    return spread


def _fit_sum(values: list[int], lo: int, hi: int, step: int, least: int | None, most: int | None) -> list[int]:
    total = sum(values)
    if most is not None and total > most:
        end, sign, target = lo, 1, most
    elif least is not None and total < least:
        end, sign, target = hi, -1, least
    else:
        return values
    # Scale each value's distance from the end that helps, then hand out what rounding left over.
    distances = [sign * (value - end) // step for value in values]
    allowed, present = sign * (target - end * len(values)) // step, sum(distances)
    if allowed < 0:
        raise Rejected("the sum cannot be reached")
    scaled = [distance * allowed // present for distance in distances]
    spare = allowed - sum(scaled)
    for index, distance in enumerate(distances):
        if spare and scaled[index] < distance:
            scaled[index] += 1
            spare -= 1
    return [end + sign * step * distance for distance in scaled]


def fit_text(wish: str, rule: TextRule, rng: random.Random) -> str:
    alphabet = rule.alphabet
    if strays := set(wish).difference(alphabet):
        wish = wish.translate(dict.fromkeys(map(ord, strays), alphabet[0]))
    if " " in alphabet and alphabet.strip() and wish != wish.strip(" "):
        # No reader agrees on spaces at the ends of a line.
        filler = alphabet.strip()[0]
        wish = wish.lstrip(" ").rjust(len(wish), filler).rstrip(" ").ljust(len(wish), filler)
    if rule.distinct:
        wish = "".join(dict.fromkeys(wish + alphabet))[: len(wish)]
    return _fit_counts(wish, rule, rng) if rule.counts else wish


def _fit_counts(text: str, rule: TextRule, rng: random.Random) -> str:
    counts = rule.counts or {}
    free = [letter for letter in rule.alphabet if counts.get(letter, (0, None))[1] is None] or list(rule.alphabet)
    cells = list(text)
    pinned: set[int] = set()
    for letter, (least, most) in counts.items():
        places = [index for index, cell in enumerate(cells) if cell == letter]
        if most is not None and len(places) > most:
            rng.shuffle(places)
            others = [other for other in free if other != letter] or free
            for index in places[most:]:
                cells[index] = rng.choice(others)
        elif least and len(places) < least:
            open_places = [index for index, cell in enumerate(cells) if cell != letter and index not in pinned]
            places += rng.sample(open_places, min(len(open_places), least - len(places)))
            for index in places:
                cells[index] = letter
        pinned.update(places[: least or 0])
    return "".join(cells)


def fit_edges(wish: list[Edge], rule: GraphRule, rng: random.Random) -> list[Edge]:
    """Keep the wished edges that the rule allows, then connect the graph and add edges until there are enough."""
    n, m = rule.n, rule.m
    if (m and not n) or (rule.connected and m < n - 1):
        raise Rejected("no such graph")
    if wish and max(map(max, wish)) >= n:
        wish = [(min(u, n - 1), min(v, n - 1)) for u, v in wish]
    rank = _ranks(wish, n) if rule.directed and rule.acyclic and not rule.ordered else None
    components = Components(n) if rule.connected or rule.forest else None
    spare = m - (n - 1) if rule.connected else 0
    edges: list[Edge] = []
    present: set[int] = set()

    def offer(u: int, v: int) -> None:
        nonlocal spare
        if (rule.ordered and u > v) or (rank and rank[u] > rank[v]):
            u, v = v, u
        identity = u * n + v if u < v or rule.directed else v * n + u
        if (u == v and (rule.acyclic or not rule.loops)) or (identity in present and not rule.multi):
            return
        if components and not components.join(u, v):
            if rule.forest or spare <= 0:
                return
            spare -= 1
        present.add(identity)
        edges.append((u, v))

    links = ((vertex - 1, vertex) for vertex in range(1, n if components else 0))
    for u, v in itertools.chain(wish, links, _any_pairs(n, m, rng)):
        if len(edges) == m:
            break
        offer(u, v)
    if len(edges) < m:
        raise Rejected("no such graph")
    return edges


def _ranks(edges: list[Edge], n: int) -> list[int]:
    """Positions in an order that the edges follow, if there is one."""
    rank = list(range(n))
    for position, vertex in enumerate(topological_order(edges) or (), n):
        rank[vertex] = position
    return rank


def _any_pairs(n: int, m: int, rng: random.Random) -> Iterator[Edge]:
    for _ in range(3 * m + 10):
        yield int(rng.random() * n), int(rng.random() * n)
    # Random pairs rarely hit the last free places of a nearly complete graph.
    if n * n <= 8 * m + 64:
        yield from itertools.product(range(n), repeat=2)


def fit_parents(wish: list[int], ordered: bool) -> list[int]:
    """Parents of the vertices 1.., from 0."""
    if ordered:
        return [min(max(parent, 0), child - 1) for child, parent in enumerate(wish, 1)]
    components, last = Components(len(wish) + 1), len(wish)
    parents = [min(max(parent, 0), last) for parent in wish]
    for child, parent in enumerate(parents, 1):
        if not components.join(child, parent):
            components.join(child, 0)
            parents[child - 1] = 0
    return parents
