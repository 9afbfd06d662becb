"""Random edits that keep most of an input, to explore near one that did something new."""

import random
from typing import Any

from .draft import NUMBERS, Draft, Patch, Slot, counters, scopes, siblings, slots
from .integers import Integers
from .rules import parse_integer, spell

_LARGEST_SIZE = 2000


def mutation(draft: Draft, integers: Integers, rng: random.Random) -> Patch:
    places = [(slot, scope, outer) for scope, outer in scopes(draft) for slot in scope]
    if not places:
        return []
    plain = [slot for slot, _, _ in places if slot.kind == "int"]
    integers.earlier = [slot.value for slot in plain[:20]]
    if len(plain) > 1 and rng.random() < 0.2:
        return _moved_together(rng.sample(plain, rng.randint(2, min(len(plain), 6))), integers, rng)
    patch: Patch = []
    for slot, scope, outer in rng.choices(places, k=rng.choice((1, 1, 1, 2, 2, 3))):
        if slot.kind in NUMBERS:
            patch.append((slot, _changed_number(slot, slot.value, integers, rng)))
        elif slot.value and rng.random() < 0.35:
            patch += _resized(slot, scope, outer, rng)
        elif slot.value:
            patch.append((slot, _changed_sequence(slot, integers, rng)))
    return patch


def towards(draft: Draft, a: int, b: int, rng: random.Random) -> Patch:
    """Close the gap between two values that a program compared, as if one of them moved with a number of the input."""
    numbers: list[tuple[Slot, int | None, int]]
    numbers = [(slot, None, slot.value) for slot in slots(draft) if slot.kind in ("int", "size")]
    numbers += [(slot, *item) for slot in slots(draft) if slot.kind == "array" for item in enumerate(slot.value)]
    if not numbers:
        return []
    slot, index, value = rng.choice([number for number in numbers if number[2] in (a, b)] or numbers)
    gap = a - b if value == b or (value != a and rng.random() < 0.5) else b - a
    value += gap + rng.choice((0, 0, 1, -1))
    if slot.kind == "size":
        value = min(value, _LARGEST_SIZE)
    return [(slot, value if index is None else [*slot.value[:index], value, *slot.value[index + 1 :]])]


def midpoint(draft: Draft, other: Draft) -> Patch:
    """Halfway to another input of the same form; when only single steps are left, half of them."""
    pairs = [(a, b) for a, b in zip(slots(draft), slots(other), strict=False) if a.name == b.name and a.kind == b.kind]
    differing = [(a, b) for a, b in pairs if a.kind in NUMBERS and a.value != b.value]
    if any(abs(a.value - b.value) > 1 for a, b in differing):
        return [(a, (a.value + b.value) // 2) for a, b in differing]
    patch: Patch = [(a, b.value) for a, b in differing[: len(differing) // 2]]
    arrays = [(a, b) for a, b in pairs if a.kind == "array" and len(a.value) == len(b.value)]
    return patch + [(a, [(x + y) // 2 for x, y in zip(a.value, b.value, strict=True)]) for a, b in arrays]


def _moved_together(group: list[Slot], integers: Integers, rng: random.Random) -> Patch:
    first = group[0]
    target = _changed_number(first, first.value, integers, rng)
    factor = integers.any_magnitude(1, max(2, first.hi // max(1, *(abs(slot.value) for slot in group))))
    match rng.randrange(4):
        case 0:
            return [(slot, slot.value + target - first.value) for slot in group]
        case 1:
            return [(slot, slot.value * factor) for slot in group]
        case 2:
            return [(slot, target) for slot in group]
        case _:
            return [(slot, other.value) for slot, other in zip(group, group[1:] + group[:1], strict=True)]


def _changed_number(slot: Slot, value: int, integers: Integers, rng: random.Random) -> int:
    if slot.kind == "size":
        return value + rng.choice((-2, -1, -1, 1, 1, 2, min(value, 50)))
    if slot.kind == "option":
        return integers.uniform(slot.lo, slot.hi)
    match rng.randrange(8):
        case 0 | 1 | 2:
            return value + rng.choice((-1, 1, -1, 1, -2, 2, rng.randint(-10, 10)))
        case 3:
            return rng.choice((value * 2, value // 2, value * 10, value // 10, -value, value + 2 ** rng.randrange(33)))
        case 4:
            digits = spell(abs(value))
            at = rng.randrange(len(digits) + 1)
            digits = digits[:at] + rng.choice((*"00123456789", "", *digits[:9])) + digits[at + rng.randrange(2) :]
            return parse_integer(digits or "0") * (-1 if value < 0 else 1)
        case _:
            return integers.mixed(slot.lo, slot.hi)


def _resized(sequence: Slot, scope: Draft, outer: tuple[Slot, ...], rng: random.Random) -> Patch:
    """Drop or repeat a stretch."""
    length = len(sequence.value)
    start = rng.randrange(length)
    end = rng.choice((start + 1, rng.randint(start + 1, length)))
    times = rng.choice((0, 0, 2, 2, 3)) if length < 200 else 0
    found = counters(length, sequence, scope, outer)[:1]
    group = siblings(sequence, scope) if found else [sequence]
    patch: Patch = [(slot, slot.value[:start] + slot.value[start:end] * times + slot.value[end:]) for slot in group]
    return patch + [(counter, counter.value + (end - start) * (times - 1)) for counter in found]


def _changed_sequence(slot: Slot, integers: Integers, rng: random.Random) -> Any:
    items = list(slot.value)
    i, j = rng.randrange(len(items)), rng.randrange(len(items))
    manner = rng.random()
    if manner < 0.12:
        items[i], items[j] = items[j], items[i]
    elif manner < 0.24:
        items[i] = items[j]
    elif manner < 0.3:
        items[min(i, j) : max(i, j) + 1] = reversed(items[min(i, j) : max(i, j) + 1])
    elif slot.kind in ("array", "parents"):
        integers.earlier += rng.choices(items, k=3)
        items[i] = _changed_number(slot, items[i], integers, rng)
    elif slot.kind == "string":
        items[i : i + rng.choice((1, 1, 1, 0))] = rng.choice(slot.alphabet)
    elif slot.kind == "grid" and items[i]:
        column = rng.randrange(len(items[i]))
        items[i] = items[i][:column] + rng.choice(slot.alphabet) + items[i][column + 1 :]
    elif slot.kind == "edges":
        items[i] = rng.choice(((items[i][0], rng.randint(0, slot.hi)), items[i][::-1]))
    return "".join(items) if slot.kind == "string" else items
