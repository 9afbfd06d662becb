"""An input as the values that its spec read, in a form that can be edited and written again."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

Kind = Literal["int", "size", "option", "array", "string", "grid", "edges", "parents", "rows", "cases"]

NUMBERS = ("int", "size", "option")
BLOCKS = ("rows", "cases")


@dataclass(eq=False, slots=True)
class Slot:
    kind: Kind
    name: str
    value: Any
    """An int for NUMBERS, a list of drafts for BLOCKS, else a string or a list. Vertices count from 0."""
    lo: int = 0
    hi: int = 0
    """Bounds of a number, or of the numbers in a list."""
    alphabet: str = ""


Draft = list[Slot]
Patch = list[tuple[Slot, Any]]
"""New values for some slots."""


def scopes(draft: Draft, outer: tuple[Slot, ...] = ()) -> Iterator[tuple[Draft, tuple[Slot, ...]]]:
    """The draft and each row inside it, outermost first, with the numbers that were read before it."""
    yield draft, outer
    for slot in draft:
        if slot.kind in BLOCKS:
            for row in slot.value:
                if row:
                    yield from scopes(row, outer)
        elif slot.kind in NUMBERS:
            outer = (*outer, slot)


def slots(draft: Draft) -> list[Slot]:
    return [slot for scope, _ in scopes(draft) for slot in scope]


def counters(length: int, sequence: Slot, scope: Draft, outer: tuple[Slot, ...]) -> list[Slot]:
    """The numbers that may be what sets a sequence's length, likeliest first."""
    before = [*outer, *scope[: scope.index(sequence)]]
    near = [slot for slot in reversed(before) if slot.kind in ("size", "int") and abs(slot.value - length) <= 1]
    exact = [slot for slot in near if slot.kind == "size" or slot.value == length]
    return sorted(exact, key=lambda slot: (slot.kind != "size", slot.value != length))[:2]


def siblings(sequence: Slot, scope: Draft) -> list[Slot]:
    """The sequences as long as this one, itself included: their items probably belong together."""
    return [slot for slot in scope if slot.kind not in NUMBERS and len(slot.value) == len(sequence.value)]
