"""Comes up with a search's inputs, and learns from how they did."""

import copy
import math
import threading
from collections.abc import Sequence

from countercase.attack.arena import Arena
from countercase.attack.case import Case, keeping
from countercase.attack.corpus import KEPT_BYTES, Corpus
from countercase.attack.feedback import Coverage, Seen, behaviour
from countercase.attack.hints import hints_for, shapes_aimed_at
from countercase.attack.schedule import Schedule, SearchTurn
from countercase.attack.strategies import InOrder, strategies_for
from countercase.evidence.regularities import Regularity
from countercase.inputs.engine.engine import simplicity
from countercase.problem.model import Program

_SECONDS_PER_RUN, _SECONDS_PER_BYTE = 1e-3, 3e-7
"""What a turn is taken to cost where it is not timed."""
_ENOUGH_ACCEPTED = 200
"""After so many of a complete spec's inputs, the validator is asked only about those on which a program fails."""


class Explorer:
    """Any number of threads may `draw`. All else belongs to one."""

    def __init__(self, arena: Arena, programs: Sequence[Program], seed: int, first_count: int) -> None:
        self._arena, self._spec = arena, copy.copy(arena.spec)
        self._answers, self._paths, self._coverage = Corpus(), Corpus(), Coverage()
        hints = hints_for(arena.problem, [*programs, *arena.oracle.programs[:1]])
        strategies = strategies_for(arena, self._spec, hints, self._answers, self._paths, shapes_aimed_at(programs))
        self._in_order = next((one for one in strategies if type(one) is InOrder), None)
        self.schedule = Schedule(strategies, seed, first_count)
        self._tried: set[int] = set()
        self._in_play: dict[SearchTurn, set[int]] = {}
        self._claiming = threading.Lock()
        self._accepted_in_a_row = 0
        self._regularities = arena.rules.legality.regularities
        self.confined_to: list[Regularity] = []
        """Regularities of the samples that every further input is to have."""

    @property
    def listed_all(self) -> bool:
        """Whether it has handed out every legal input."""
        return self._in_order is not None and self._in_order.is_spent

    def draw_in_workers(self) -> None:
        """So that threads can draw at once. It takes a moment to start, which a short search would not win back."""
        if self._spec:
            self._spec.move_to(self._arena.judge.runner)

    def draw(self, turn: SearchTurn, deadline: float = math.inf) -> list[Case]:
        """Untried inputs, smallest first, perhaps none."""
        drawn = sorted(turn.strategy.draw(turn.count, turn.rng, deadline), key=lambda case: simplicity(case.data))
        cases = {hash(case.data): case for case in self._regular_first(drawn)}
        with self._claiming:
            untried = {key for key in cases if key not in self._tried}.difference(*self._in_play.values())
            self._in_play[turn] = untried
        return self._legal([case for key, case in cases.items() if key in untried])

    def learn(self, turn: SearchTurn | None, seen: Sequence[Seen], seconds: float | None = None) -> None:
        """No turn means the problem's own tests, or the user's inputs.

        Without the `seconds` that the turn took, what comes next is the same on a fast and on a slow machine.
        """
        with self._claiming:
            self._tried.update(hash(one.case.data) for one in seen)
            if turn:
                self._in_play.pop(turn, None)
        finds = sum(map(self._is_new, seen))
        if turn is None:
            return
        turn.strategy.learn(seen)
        if seconds is None:
            seconds = _SECONDS_PER_RUN * (1 + len(seen)) + _SECONDS_PER_BYTE * sum(len(one.case.data) for one in seen)
        self.schedule.record(turn, seconds, finds, is_barren=not seen)

    def _is_new(self, seen: Seen) -> bool:
        if path := self._coverage.new_path(seen):
            self._paths.add(seen, path)
        return self._answers.add(seen, behaviour(seen)) or bool(path)

    def _regular_first(self, drawn: list[Case]) -> list[Case]:
        """A failure on an input like the samples proves more than one on an input unlike them all."""
        if self.confined_to:
            return keeping(drawn, self._regularities, self.confined_to)
        if not (likely := self._regularities.beyond_chance):
            return drawn
        return keeping([case for case in drawn if len(case.data) < KEPT_BYTES], self._regularities, likely) + drawn

    def _legal(self, cases: list[Case]) -> list[Case]:
        """Illegal inputs waste runs, and can make programs and checkers hang."""
        spec_will_do = self._spec and self._spec.proves_legality and self._accepted_in_a_row >= _ENOUGH_ACCEPTED
        if spec_will_do or not self._arena.problem.validators:
            return cases
        accepted = self._arena.judge.screen([case.data for case in cases])
        self._accepted_in_a_row = self._accepted_in_a_row + len(accepted) if all(accepted) else 0
        self._tried.update(hash(case.data) for case, legal in zip(cases, accepted, strict=True) if not legal)
        return [case for case, legal in zip(cases, accepted, strict=True) if legal]


def first_count_for(seconds: float) -> int:
    """For programs that take this long on a sample."""
    return int(max(2, min(32, 0.05 / max(seconds, 1e-6))))
