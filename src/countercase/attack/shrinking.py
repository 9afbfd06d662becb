"""Making a failing input as small as it will go, while it stays legal and fails in the same way."""

import itertools
import time
from collections.abc import Callable, Sequence
from copy import replace
from dataclasses import dataclass

from countercase.attack.arena import Arena
from countercase.attack.case import Case, Observation, Observer, keeping, made_cases
from countercase.attack.hints import hints_for
from countercase.evidence.regularities import Regularity
from countercase.inputs import freeform
from countercase.inputs.bundle import fits_in_generator
from countercase.inputs.engine.engine import simplicity
from countercase.inputs.engine.styles import Recipe

_BATCH_BYTES = 100_000
_SMALLER_SIZES = (3, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000)
_FRESH_DRAWS = 400
_FRESH_RUNS = 200


@dataclass(frozen=True)
class Shrunk:
    observation: Observation
    neighbour: Observation | None
    """The most similar input that was seen to pass."""


class Shrinker:
    def __init__(
        self,
        arena: Arena,
        start: Observation,
        observe: Observer,
        deadline: float,
        note: Callable[[Observation], None],
        kept: Sequence[Regularity] = (),
    ) -> None:
        """Those of the `kept` regularities that the input has, it keeps."""
        self._regularities = arena.rules.legality.regularities
        lacked = self._regularities.broken_by(start.case.data, kept)
        self._kept = [one for one in kept if one not in lacked]
        self._arena, self._observe, self._deadline, self._note = arena, observe, deadline, note
        self._last_deadline = 2 * deadline - time.monotonic()
        self._best = self._printable = start
        """`_printable` is the best for which a short generator can be written."""
        self._legal = arena.legality([start.case.data])[0].strength
        self._tried = {hash(start.case.data)}
        self._passed: list[Observation] = []

    def shrink(self) -> Shrunk:
        # An official test is known to be legal, and trading that for a smaller input would weaken the finding.
        if self._legal == "weak" or self._arena.can_prove_legal:
            self._remake_smaller()
            self._edit()
            if self._draw_afresh():
                self._edit()
        data = self._printable.case.data
        near = [(_distance(data, passed.case.data), index) for index, passed in enumerate(self._passed)]
        return Shrunk(self._printable, self._passed[min(near)[1]] if near else None)

    @property
    def _late(self) -> bool:
        return time.monotonic() >= self._deadline

    def _remake_smaller(self) -> None:
        """The same recipe at a smaller size is far cheaper than cutting a large input down.

        Equal values at their bound come first: they show an overflow on the fewest numbers, and are easy to read.
        """
        making = self._best.case.making
        for size in _SMALLER_SIZES if making else ():
            assert making
            if self._late or size >= min(making.recipe.size, len(self._best.case.data) // 4):
                return
            own = replace(making.recipe, size=size, cases=min(making.recipe.cases, size))
            recipes = [Recipe(own.seed, size, True, 1, "highest", "equal", "highest"), own]
            if self._improved_by(made_cases(making.spec, recipes, making.hints, self._deadline)) is not None:
                return

    def _edit(self) -> None:
        """Go round the edits until a whole round brings nothing."""
        start, improved = 0, False
        while not self._late:
            before = self._best.case.data
            edits = self._edits(before, start, max(2, min(24, _BATCH_BYTES // max(1, len(before)))))
            if not edits and not improved:
                return
            if not edits:
                start, improved = 0, False
                continue
            index = self._improved_by([Case(data) for _, data in edits])
            if index is None:
                start = edits[-1][0] + 1
            else:
                # After a large gain the bold edits are worth another try; after a small one, the neighbours are.
                large_gain = len(self._best.case.data) < 0.8 * len(before)
                start, improved = 0 if large_gain else max(0, edits[index][0] - 4), True

    def _edits(self, data: bytes, start: int, count: int) -> list[tuple[int, bytes]]:
        spec = self._arena.spec
        edits = spec.simpler(data, start, count, self._deadline) if spec else None
        if edits is None and self._arena.problem.validators:
            return list(itertools.islice(enumerate(freeform.simpler(data)), start, start + count))
        return edits or []

    def _draw_afresh(self) -> bool:
        """Edits end in a local minimum. A different, smaller input may fail too."""
        spec = self._arena.spec
        if spec is None or self._late or self._legal == "weak":
            return False
        recipes = [
            Recipe(seed, size=2 + seed % 4, mood=(None, "tiny", "medium")[seed % 3]) for seed in range(_FRESH_DRAWS)
        ]
        cases = [
            *map(Case, spec.in_order(None, _FRESH_RUNS // 2)[0]),
            *made_cases(spec, recipes, hints_for(self._arena.problem, ())),
        ]
        return (
            self._improved_by(sorted(self._worth_trying(cases), key=lambda case: simplicity(case.data))[:_FRESH_RUNS])
            is not None
        )

    def _worth_trying(self, cases: list[Case]) -> list[Case]:
        best = simplicity(self._best.case.data)
        untried = {case.data: case for case in cases if hash(case.data) not in self._tried}
        return [case for case in untried.values() if simplicity(case.data) < best]

    def _improved_by(self, cases: list[Case]) -> int | None:
        """The index of the first case that fails alike and is legal, which becomes the best."""
        # An edit that breaks a regularity is mended, since few of those that lower a value keep it.
        mended = [
            (place, one) for place, case in enumerate(cases) for one in keeping([case], self._regularities, self._kept)
        ]
        places = {one.data: place for place, one in reversed(mended)}
        waiting = self._worth_trying([one for _, one in mended])
        if self._arena.problem.validators:
            accepted = self._arena.judge.screen([case.data for case in waiting])
            self._tried.update(hash(case.data) for case, legal in zip(waiting, accepted, strict=True) if not legal)
            waiting = self._worth_trying(waiting)
        while waiting and not self._late:
            observations = self._observe(waiting, self._deadline)
            waiting = waiting[len(observations) :]
            for observation in observations:
                self._tried.add(hash(observation.case.data))
                if observation.evidence.fails_like(self._best.evidence) and self._is_legal(observation.case):
                    self._accept(observation)
                    return places[observation.case.data]
                if not observation.wrong and len(observation.case.data) < 200:
                    self._passed.append(observation)
        return None

    def _is_legal(self, case: Case) -> bool:
        # What a spec writes, it accepts; parsing a large input again would double the cost of each step.
        if self._arena.problem.validators or len(case.data) > _BATCH_BYTES:
            return True
        return self._arena.legality([case.data])[0].strength in ("proven", self._legal)

    def _accept(self, observation: Observation) -> None:
        # Cutting a large input is slow, and worth the wait.
        if _BATCH_BYTES // 10 < len(observation.case.data) < 0.9 * len(self._best.case.data):
            self._deadline = self._last_deadline
        self._best = observation
        if self._printable.case.making is None or observation.case.making or fits_in_generator(observation.case.data):
            self._printable = observation
            self._note(observation)


def _distance(a: bytes, b: bytes) -> tuple[int, int]:
    """How many tokens differ, then by how much."""
    pairs = [(x, y) for x, y in itertools.zip_longest(a[:400].split(), b.split(), fillvalue=b"") if x != y]
    return len(pairs), sum(abs(int(x) - int(y)) if x.isdigit() and y.isdigit() else 1 for x, y in pairs)
