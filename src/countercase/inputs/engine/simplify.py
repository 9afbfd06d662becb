"""Edits that may make an input simpler, boldest first. Each is computed only when it is tried."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from .draft import NUMBERS, Draft, Patch, Slot, counters, scopes, siblings, slots
from .rules import origin, parse_integer, spell

Edit = Callable[[], Patch]
Span = tuple[int, int]

_MOST_FOR_PAIRS = 8
_MOST_PIECES = 64
_EDITS_DOWN_TO_QUARTERS = 10
_MOST_ONE_BY_ONE = 300


def simplifications(draft: Draft) -> Iterator[Edit]:
    # To change many values one by one takes minutes, and leaves them less alike than it found them.
    is_small = sum(1 if slot.kind in NUMBERS else len(slot.value) for slot in slots(draft)) <= _MOST_ONE_BY_ONE
    passes = (_drop_vertices, _lower_together, _lower_each, _trade_between) if is_small else (_lower_together,)
    for one_pass in (_halve_cases, _drop_items, *passes, _tidy_sequences):
        yield from one_pass(draft)


def spans_to_keep(length: int) -> Iterator[tuple[Span, ...]]:
    """Ways to keep a part of a sequence: a short end, then all but one of ever smaller pieces."""
    for size in (1, 32):
        if size < length // 2:
            yield ((0, size),)
            yield ((length - size, length),)
    size = length
    while size > 1 or size == length == 1:
        size = (size + 1) // 2
        starts = range(0, length, size)
        # Where no piece of a sixty-fourth can go, few smaller ones can, and there is no time to try them all.
        for start in reversed(starts if len(starts) <= _MOST_PIECES else starts[-1:]):
            yield (0, start), (min(length, start + size), length)
        if size == 1:
            break
    if 3 <= length <= 40:
        for start in range(length - 1):
            yield (0, start), (start + 2, length)
        yield ((1, length - 1),)


def kept(sequence: Any, spans: tuple[Span, ...]) -> Any:
    (start, end), *others = spans
    return sequence[start:end] + kept(sequence, tuple(others)) if others else sequence[start:end]


def smaller_integers(value: int, target: int) -> Iterator[int]:
    """Steps from a value towards the target: jumps to the small, a halving search, and fewer or rounder digits."""
    if value == target:
        return
    sign, distance = (1 if value > target else -1), abs(value - target)
    digits = spell(abs(value))
    places = range(min(len(digits), 20))
    steps = itertools.chain(
        (target + sign * step for step in (0, 1, 2, 3, 4, 5) if step < distance),
        (-value,) if value < 0 else (),
        (sign * near for near in _near_powers_of_two(abs(value))),
        (target + sign * 10**place for place in places if 10**place < distance),
        (
            sign * parse_integer(kept(digits, spans) or "0")
            for spans in itertools.islice(spans_to_keep(len(digits)), 40)
        ),
        (value - sign * (distance >> shift) for shift in range(1, min(distance.bit_length(), 70))),
        (value - sign * (abs(value) % 10**place) for place in reversed(places)),
        (value - sign * step for step in (2, 3, 4, 10) if step < distance),
    )
    seen = {value}
    for step in steps:
        if step not in seen:
            seen.add(step)
            yield step


def _near_powers_of_two(value: int) -> Iterator[int]:
    """Failures cluster there, in ranges too ragged for a halving search."""
    offset = min((value - (1 << value.bit_length() - shift) for shift in (0, 1) if value), key=abs, default=0)
    like_it = ((1 << bits) + offset for bits in range(3, min(value.bit_length(), 64)) if abs(offset) <= 1)
    edges = ((1 << bits) + past for bits in (31, 32, 53, 63) for past in (0, 1))
    return (near for near in itertools.chain(like_it, edges) if near < value)


def _halve_cases(draft: Draft) -> Iterator[Edit]:
    """One case among thousands is usually to blame, and finding it comes before any change inside the others."""
    for slot in draft:
        if slot.kind == "cases":
            yield from itertools.islice(_drops(slot, draft, ()), _EDITS_DOWN_TO_QUARTERS)


def _drop_items(draft: Draft) -> Iterator[Edit]:
    """Round-robin over the sequences, so that a long one does not use up the time before the next is touched."""
    for depth_scopes in _in_batches(scopes(draft), 50):
        streams = [
            stream
            for scope, outer in depth_scopes
            for slot in scope
            if slot.kind not in NUMBERS
            for stream in (_drops(slot, scope, outer), _column_drops(slot, scope, outer))
        ]
        while streams:
            heads = [(stream, list(itertools.islice(stream, 4))) for stream in streams]
            streams = [stream for stream, head in heads if head]
            yield from (edit for _, head in heads for edit in head)


def _in_batches(items: Iterator[Any], size: int) -> Iterator[list[Any]]:
    return iter(lambda: list(itertools.islice(items, size)), [])


def _drops(sequence: Slot, scope: Draft, outer: tuple[Slot, ...]) -> Iterator[Edit]:
    length, together = len(sequence.value), siblings(sequence, scope)
    found = counters(length, sequence, scope, outer)
    groups = [together] if together[0] is sequence else []
    if len(together) > 1 and (len(found) != 1 or sequence.kind == "string"):
        groups.append([sequence])
    choices = [[counter] for counter in found] + ([[]] if sequence.kind == "string" or not found else [])
    if found:
        # A window's width or a position may have to shrink with the sequence.
        tied = [slot for slot in scope if slot.kind == "int" and abs(slot.hi - length) <= 1 and slot is not found[0]]
        choices += [[found[0], *some] for some in ([tied[-1:], tied] if len(tied) > 1 else [tied]) if some]

    def drop(spans: tuple[Span, ...], group: list[Slot], lowered: list[Slot]) -> Patch:
        removed = length - sum(end - start for start, end in spans)
        return [(slot, kept(slot.value, spans)) for slot in group] + [(slot, slot.value - removed) for slot in lowered]

    for spans in spans_to_keep(length):
        for group, lowered in itertools.product(groups, choices):
            yield partial(drop, spans, group, lowered)


def _column_drops(table: Slot, scope: Draft, outer: tuple[Slot, ...]) -> Iterator[Edit]:
    if table.kind not in ("grid", "rows") or not table.value:
        return
    lines = [slot for row in table.value for slot in row if slot.kind not in NUMBERS] if table.kind == "rows" else []
    widths = set(map(len, [line.value for line in lines] if table.kind == "rows" else table.value))
    if len(widths) != 1:
        return
    width = widths.pop()

    def drop(spans: tuple[Span, ...], counter: Slot) -> Patch:
        patch: Patch = [(counter, counter.value - width + sum(end - start for start, end in spans))]
        narrowed = [(line, kept(line.value, spans)) for line in lines]
        narrowed = narrowed or [(table, [kept(line, spans) for line in table.value])]
        return patch + narrowed

    for spans, counter in itertools.product(spans_to_keep(width), counters(width, table, scope, outer)):
        yield partial(drop, spans, counter)


def _drop_vertices(draft: Draft) -> Iterator[Edit]:
    for scope, outer in scopes(draft):
        for graph in scope:
            if graph.kind in ("edges", "parents"):
                for vertex in range(graph.hi, -1 if graph.kind == "edges" else 0, -1):
                    yield partial(_merge_vertex, graph, vertex, scope, outer)


def _merge_vertex(graph: Slot, vertex: int, scope: Draft, outer: tuple[Slot, ...]) -> Patch:
    """Merge a vertex into a neighbour, or drop it if it has none, and close the gap in the numbering."""
    n = graph.hi + 1
    edges = graph.value if graph.kind == "edges" else list(enumerate(graph.value, 1))
    link = next(
        (index for index, edge in enumerate(edges) if vertex in edge[: 2 if graph.kind == "edges" else 1]), None
    )
    heir = vertex if link is None else sum(edges[link]) - vertex
    labels = [old - (old > vertex) for old in range(n)]
    labels[vertex] = labels[heir]
    patch: dict[Slot, Any] = {
        counter: n - 1 for counter in counters(n, graph, scope, outer)[::-1] if counter.value == n
    }
    for slot in scope:
        if slot.kind in ("array", "string") and len(slot.value) == n:
            patch[slot] = kept(slot.value, ((0, vertex), (vertex + 1, n)))
    if link is not None:
        patch |= {slot: kept(slot.value, ((0, link), (link + 1, len(edges)))) for slot in siblings(graph, scope)}
        patch |= {slot: slot.value - 1 for slot in counters(len(edges), graph, scope, outer)}
    remaining = patch.get(graph, graph.value)
    relabelled = [(labels[u], labels[v]) for u, v in remaining] if graph.kind == "edges" else None
    patch[graph] = [labels[parent] for parent in remaining] if relabelled is None else relabelled
    return list(patch.items())


def _mapped(group: list[Slot], change: Callable[[Any], Any]) -> Patch:
    return [(slot, list(map(change, slot.value)) if slot.kind == "array" else change(slot.value)) for slot in group]


def _lower_together(draft: Draft) -> Iterator[Edit]:
    """A failure often rests on how values relate, which changing one at a time would break."""
    every = slots(draft)
    numeric = [slot for slot in every if slot.kind in ("int", "array")]
    groups = [numeric] if len(numeric) > 1 else []
    for name in dict.fromkeys(slot.name for slot in numeric):
        group = [slot for slot in numeric if slot.name == name]
        if len(group) > 1 or group[0].kind == "array":
            groups.append(group)
    for group in groups:
        yield from _group_lowerings(group)
    texts = [slot for slot in every if slot.kind in ("string", "grid")]
    used = sorted({letter for slot in texts for letter in "".join(slot.value)}, reverse=True)
    for letter in used:
        for simpler in sorted({other for slot in texts for other in slot.alphabet if other < letter})[:3]:
            for table in ({letter: simpler}, {letter: simpler, simpler: letter}):
                yield partial(_translated, texts, str.maketrans(table))


def _translated(texts: list[Slot], table: dict[int, str]) -> Patch:
    return [
        (slot, slot.value.translate(table) if slot.kind == "string" else [row.translate(table) for row in slot.value])
        for slot in texts
    ]


def _group_lowerings(group: list[Slot]) -> Iterator[Edit]:
    values = [value for slot in group for value in (slot.value if slot.kind == "array" else [slot.value])]
    if not values:
        return
    distinct, start = sorted(set(values)), origin(group[0].lo, group[0].hi)
    ranks = {value: start + rank for rank, value in enumerate(distinct)}
    yield partial(_mapped, group, lambda _value: start)
    yield partial(_mapped, group, ranks.__getitem__)
    for divisor in (10**9, 1000, 10, 3, 2):
        yield partial(_mapped, group, divisor.__rfloordiv__)
    for modulus in (10, 100, 1000):
        yield partial(_mapped, group, modulus.__rmod__)
    nearest = min(distinct, key=abs)
    for lowered in itertools.islice(smaller_integers(nearest, start), 30):
        yield partial(_mapped, group, (lowered - nearest).__add__)
    if len(distinct) < len(values) and len(distinct) <= _MOST_FOR_PAIRS:
        for old in distinct:
            for new in smaller_integers(old, start) if values.count(old) > 1 else ():
                yield partial(_mapped, group, partial(_replaced, old, new))


def _replaced(old: int, new: int, value: int) -> int:
    return new if value == old else value


def _with_item(slot: Slot, index: int, item: Any) -> Patch:
    return [(slot, slot.value[:index] + item + slot.value[index + 1 :])]


def _lower_each(draft: Draft) -> Iterator[Edit]:
    for slot in slots(draft):
        start = origin(slot.lo, slot.hi)
        if slot.kind in NUMBERS:
            for value in smaller_integers(slot.value, start):
                yield partial(list, [(slot, value)])
        elif slot.kind in ("array", "parents"):
            for index, old in enumerate(slot.value):
                for value in smaller_integers(old, start):
                    yield partial(_with_item, slot, index, [value])
        elif slot.kind == "string":
            for index, old in enumerate(slot.value):
                for letter in sorted(slot.alphabet)[:3]:
                    if letter < old:
                        yield partial(_with_item, slot, index, letter)
        elif slot.kind == "grid":
            for row, line in enumerate(slot.value):
                for column, letter in itertools.product(range(len(line)), sorted(slot.alphabet)[:2]):
                    if letter < line[column]:
                        yield partial(_with_item, slot, row, [line[:column] + letter + line[column + 1 :]])


def _trade_between(draft: Draft) -> Iterator[Edit]:
    """Change two values at once, keeping their difference, their sum or their ratio."""
    places = [
        (slot, index, value)
        for slot in slots(draft)
        if slot.kind in ("int", "size", "array")
        for index, value in (enumerate(slot.value) if slot.kind == "array" else [(None, slot.value)])
    ]
    if len(places) > _MOST_FOR_PAIRS:
        return
    for (first, i, a), (second, j, b) in itertools.combinations(places, 2):
        pairs = [(b, a), (a // 2, b // 2), (a // 10, b // 10)]
        for lowered in smaller_integers(a, origin(first.lo, first.hi)):
            pairs += [(lowered, b + lowered - a), (lowered, b - lowered + a)]
        for new_a, new_b in pairs:
            yield partial(_assigned, [(first, i, new_a), (second, j, new_b)])


def _assigned(changes: list[tuple[Slot, int | None, int]]) -> Patch:
    patch: dict[Slot, Any] = {}
    for slot, index, value in changes:
        if index is None:
            patch[slot] = value
        else:
            patch.setdefault(slot, slot.value.copy())[index] = value
    return list(patch.items())


def _tidy_sequences(draft: Draft) -> Iterator[Edit]:
    for slot in slots(draft):
        if slot.kind in ("array", "string"):
            yield partial(list, [(slot, "".join(sorted(slot.value)) if slot.kind == "string" else sorted(slot.value))])
        elif slot.kind == "edges":
            yield partial(list, [(slot, [(min(edge), max(edge)) for edge in slot.value])])
            yield partial(list, [(slot, sorted(slot.value))])
        if slot.kind not in NUMBERS:
            yield partial(list, [(slot, slot.value[::-1])])
