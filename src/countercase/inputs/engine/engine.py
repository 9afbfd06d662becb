"""All that can be done with a spec. Arguments and results are plain JSON values, so calls can cross the sandbox."""

import itertools
import math
import threading
import time
from typing import Any

from .choosers import Chooser, Enumerator, Follower
from .draft import BLOCKS, Draft, Patch, counters, slots
from .generator import SMALL_ROOM, Generator
from .mutate import midpoint, mutation, towards
from .reading import Reading
from .regularities import impose, lacks, shared_traits
from .rules import Rejected
from .simplify import simplifications
from .styles import Hints, Recipe, Stylist
from .writing import Writing

_MOST_PACKED = 500


def simplicity(text: str | bytes) -> tuple[int, Any]:
    """The one meaning of "smaller": fewer bytes, then earlier in the alphabet."""
    return len(text), text


class Engine(Generator):
    def __init__(self, source: str) -> None:
        super().__init__(source)
        self._latest = threading.local()

    def validate(self, texts: list[str], strict: bool) -> list[str | None]:
        """For each text, None if it is legal, else where and why not."""
        reasons: list[str | None] = []
        for text in texts:
            try:
                self._read(text, strict, records=False)
                reasons.append(None)
            except Rejected as reason:
                reasons.append(str(reason))
        return reasons

    def generate(
        self, recipes: list[dict[str, Any]], hints: dict[str, Any], deadline: float = math.inf
    ) -> list[str | None]:
        texts, traits = super().generate(recipes, hints, deadline), hints.get("traits")
        return [text and self.with_traits([text], traits)[0] for text in texts] if traits else texts

    def shared_traits(self, texts: list[str]) -> list[tuple[str, str, float]]:
        return shared_traits([draft for draft in map(self._draft, texts) if draft])

    def lacked_traits(self, texts: list[str], traits: list[list[str]]) -> list[list[int]]:
        return [lacks(self._draft(text) or [], traits) for text in texts]

    def with_traits(self, texts: list[str], traits: list[list[str]]) -> list[str | None]:
        """For each text, a legal one like it that has the traits; None where none was found."""
        return [self._with_traits(text, traits) for text in texts]

    def _with_traits(self, text: str, traits: list[list[str]]) -> str | None:
        draft = self._draft(text)
        if draft is None or not lacks(draft, traits):
            return None if draft is None else text
        impose(draft, traits)
        result = self._patched(draft, [], Chooser(), len(text))
        return None if result is None or self.lacked_traits([result], traits)[0] else result

    def cases_in_order(self, cursor: list[Any] | None, count: int) -> tuple[list[str], list[Any] | None]:
        """As `in_order` for single test cases, which are then packed into few inputs."""
        texts, cursor = self.in_order(cursor, count, self._case_counter)
        return self._packed(texts), cursor

    def _packed(self, texts: list[str]) -> list[str]:
        if len(texts) < 2 or not all(text.startswith("1\n") for text in texts):
            return texts
        packed = f"{len(texts)}\n" + "".join(text[2:] for text in texts)
        if len(texts) <= _MOST_PACKED and not self.validate([packed], strict=True)[0]:
            return [packed]
        return self._packed(texts[: len(texts) // 2]) + self._packed(texts[len(texts) // 2 :])

    def in_order(
        self, cursor: list[Any] | None, count: int, single: str | None = None
    ) -> tuple[list[str], list[Any] | None]:
        """The next of all inputs, simplest first, and the cursor to go on from; None when there are no more."""
        covered, budget, ranks, barren = cursor or (-1, 0, [], 0)
        texts: list[str] = []
        for _ in range(20 * count):
            walk = Enumerator(budget, ranks, single)
            text = self._written(walk, SMALL_ROOM)
            if walk.cost > covered:
                barren = 0
                texts += [text] if text is not None else []
            ranks = walk.following_ranks()
            if ranks is None:
                if barren:
                    return texts, None
                covered, budget, ranks, barren = budget, budget + 1 + budget // 6, [], 1
            if len(texts) == count:
                break
        return texts, [covered, budget, ranks, barren]

    def mutate(
        self, texts: list[str], seed: int, hints: dict[str, Any], compared: list[tuple[int, int] | None]
    ) -> list[str | None]:
        """`compared` may have, for a text, two values that a program compared on it."""
        drafts = {text: self._draft(text) for text in set(texts)}
        results: list[str | None] = []
        for index, text in enumerate(texts):
            stylist = Stylist(Recipe(seed + index), Hints(**hints), None, {})
            draft = drafts[text]
            if draft and compared and (pair := compared[index]):
                patch = towards(draft, *pair, stylist.rng)
            else:
                patch = mutation(draft, stylist.integers, stylist.rng) if draft else []
            results.append(self._patched(draft, patch, stylist, len(text)) if draft and patch else None)
        return results

    def between(self, pairs: list[tuple[str, str]]) -> list[str | None]:
        drafts = [(self._draft(a), self._draft(b), len(a + b)) for a, b in pairs]
        return [self._patched(a, midpoint(a, b), Chooser(), size) if a and b else None for a, b, size in drafts]

    def simpler(self, text: str, start: int, count: int, deadline: float = math.inf) -> list[tuple[int, str]] | None:
        """Up to `count` simpler inputs with the numbers of their edits, from `start` on; None if it is illegal."""
        # A shrinker asks about the same input many times. Each thread edits a draft of its own.
        if getattr(self._latest, "text", None) != text:
            self._latest.text, self._latest.draft = text, self._draft(text)
        draft = self._latest.draft
        if draft is None:
            return None
        found: dict[str, int] = {}
        for number, edit in itertools.islice(enumerate(simplifications(draft)), start, None):
            if time.monotonic() > deadline:
                break
            result = self._patched(draft, edit(), Chooser(), len(text))
            if result is not None and simplicity(result) < simplicity(text):
                found.setdefault(result, number)
                if len(found) == count:
                    break
        return [(number, result) for result, number in found.items()]

    def split(self, text: str) -> list[str]:
        """Each test case of an input as an input of its own; empty if that cannot be done."""
        draft = self._draft(text) or []
        block = next((slot for slot in draft if slot.kind == "cases"), None)
        found = counters(len(block.value), block, draft, ()) if block else []
        if not block or not found or any(slot.kind in BLOCKS and slot is not block for slot in draft):
            return []
        alone = [self._patched(draft, [(block, [case]), (found[0], 1)], Chooser(), len(text)) for case in block.value]
        lengths = [len(slots(self._draft(single) or [])) if single else 0 for single in alone]
        whole = all(length == len(draft) + len(slots(case)) for length, case in zip(lengths, block.value, strict=True))
        return [single for single in alone if single] if whole else []

    def has_cases(self) -> bool:
        return self._case_counter is not None

    def _read(self, text: str, strict: bool, *, records: bool = True) -> Draft:
        reading = Reading(text, self._json, strict, records=records)
        try:
            self._spec(reading)
            reading.finish()
        except Rejected as reason:
            raise Rejected(f"{reading.place}: {reason}") from None
        return reading.draft

    def _draft(self, text: str) -> Draft | None:
        try:
            return self._read(text, strict=False)
        except Rejected:
            return None

    def _written(self, chooser: Chooser, room: int) -> str | None:
        return self._finished(Writing(chooser, self._json, room))

    def _patched(self, draft: Draft, patch: Patch, filler: Chooser, size: int) -> str | None:
        originals = [(slot, slot.value) for slot, _ in patch]
        for slot, value in patch:
            slot.value = value
        try:
            return self._written(Follower(draft, filler), SMALL_ROOM + 2 * size)
        finally:
            for slot, value in originals:
                slot.value = value
