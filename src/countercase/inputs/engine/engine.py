"""All that can be done with a spec. Arguments and results are plain JSON values, so calls can cross the sandbox."""

import itertools
import math
import random
import threading
import time
from collections.abc import Callable
from functools import cached_property
from typing import Any

from .api import Api
from .choosers import Chooser, Enumerator, Follower
from .draft import BLOCKS, Draft, Patch, counters, slots
from .mutate import midpoint, mutation
from .reading import Reading
from .regularities import impose, lacks, shared_traits
from .rules import Rejected
from .simplify import simplifications
from .styles import Hints, Recipe, Stylist
from .writing import TooLarge, Writing

SPEC_FILE = "spec.py"
MOST_TOKENS = 3_000_000
"""Generated inputs stop growing here, whatever the bounds allow."""

_ATTEMPTS = 150
_SMALL_ROOM = 20_000


def simplicity(text: str | bytes) -> tuple[int, Any]:
    """The one meaning of "smaller": fewer bytes, then earlier in the alphabet."""
    return len(text), text


class Engine:
    def __init__(self, source: str) -> None:
        names: dict[str, Any] = {"__name__": "spec"}
        exec(compile(source, SPEC_FILE, "exec"), names)
        self._spec: Callable[[Api], object] = names["spec"]
        self._json = names.get("FORMAT") == "json"
        self._latest = threading.local()

    def validate(self, texts: list[str], strict: bool) -> list[str | None]:
        """For each text, None if it is legal, else where and why not."""
        reasons: list[str | None] = []
        for text in texts:
            try:
                self._read(text, strict)
                reasons.append(None)
            except Rejected as reason:
                reasons.append(str(reason))
        return reasons

    def generate(
        self, recipes: list[dict[str, Any]], hints: dict[str, Any], deadline: float = math.inf
    ) -> list[str | None]:
        texts = [self._generated(Recipe(**recipe), Hints(**hints), deadline) for recipe in recipes]
        traits = hints.get("traits")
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

    def in_order(self, cursor: list[Any] | None, count: int) -> tuple[list[str], list[Any] | None]:
        """The next of all inputs, simplest first, and the cursor to go on from; None when there are no more."""
        covered, budget, ranks, barren = cursor or (-1, 0, [], 0)
        texts: list[str] = []
        for _ in range(20 * count):
            walk = Enumerator(budget, ranks)
            text = self._written(walk, _SMALL_ROOM)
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

    def mutate(self, texts: list[str], seed: int, hints: dict[str, Any]) -> list[str | None]:
        drafts = {text: self._draft(text) for text in set(texts)}
        results: list[str | None] = []
        for index, text in enumerate(texts):
            stylist = Stylist(Recipe(seed + index), Hints(**hints), None, {})
            draft = drafts[text]
            patch = mutation(draft, stylist.integers, stylist.rng) if draft else []
            results.append(self._patched(draft, patch, stylist, len(text)) if draft and patch else None)
        return results

    def between(self, pairs: list[tuple[str, str]]) -> list[str | None]:
        drafts = [(self._draft(a), self._draft(b), len(a + b)) for a, b in pairs]
        return [self._patched(a, midpoint(a, b), Chooser(), size) if a and b else None for a, b, size in drafts]

    def simpler(self, text: str, start: int, count: int) -> list[tuple[int, str]] | None:
        """Up to `count` simpler inputs with the numbers of their edits, from `start` on; None if it is illegal."""
        # A shrinker asks about the same input many times. Each thread edits a draft of its own.
        if getattr(self._latest, "text", None) != text:
            self._latest.text, self._latest.draft = text, self._draft(text)
        draft = self._latest.draft
        if draft is None:
            return None
        found: dict[str, int] = {}
        for number, edit in itertools.islice(enumerate(simplifications(draft)), start, None):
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

    @cached_property
    def _case_counter(self) -> str | None:
        for seed in range(20):
            writing = Writing(Stylist(Recipe(seed, size=1 + seed // 4), Hints(), None, {}), self._json, _SMALL_ROOM)
            if self._finished(writing) is not None or writing.case_counter:
                return writing.case_counter
        return None

    def _generated(self, recipe: Recipe, hints: Hints, deadline: float) -> str | None:
        caps: dict[str, int] = {}
        rng = None
        room = min(MOST_TOKENS, _SMALL_ROOM + 8 * recipe.size**2 * recipe.cases)
        work_left = 3 * room
        for attempt in range(_ATTEMPTS):
            writing = Writing(Stylist(recipe, hints, self._case_counter, caps, attempt), self._json, room, deadline)
            text = self._finished(writing)
            work_left -= room - writing.room
            if text is not None or work_left < 0 or time.monotonic() > deadline:
                return text
            # Sizes that are each legal can be too much together, so give a little of one.
            large = [name for name, size in writing.sizes.items() if size > 8]
            if large and (attempt >= 3 or room - writing.room > _SMALL_ROOM):
                rng = rng or random.Random(recipe.seed)
                name = rng.choice(large)
                caps[name] = writing.sizes[name] * 2 // (3 if room - writing.room < _SMALL_ROOM else 8)
        return None

    def _read(self, text: str, strict: bool) -> Draft:
        reading = Reading(text, self._json, strict)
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

    def _finished(self, writing: Writing) -> str | None:
        try:
            self._spec(writing)
        except (Rejected, TooLarge):
            return None
        return writing.finish()

    def _written(self, chooser: Chooser, room: int) -> str | None:
        return self._finished(Writing(chooser, self._json, room))

    def _patched(self, draft: Draft, patch: Patch, filler: Chooser, size: int) -> str | None:
        originals = [(slot, slot.value) for slot, _ in patch]
        for slot, value in patch:
            slot.value = value
        try:
            return self._written(Follower(draft, filler), _SMALL_ROOM + 2 * size)
        finally:
            for slot, value in originals:
                slot.value = value
