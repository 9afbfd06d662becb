"""Shares a search between the strategies.

Work is counted in inputs and bytes, not seconds, so that a seed gives the same inputs on a fast and a slow machine.
"""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

from countercase.attack.arena import Arena
from countercase.attack.behaviour import Seen
from countercase.attack.case import Case, keeping
from countercase.attack.coverage import Coverage
from countercase.attack.hints import hints_for, shapes_aimed_at
from countercase.attack.strategies import InOrder, Memory, strategies_for
from countercase.attack.strategy import Strategy
from countercase.evidence.regularities import Regularity
from countercase.inputs.engine.engine import simplicity
from countercase.problem.model import Program

_BYTES_PER_RUN = 4000
"""An input this much longer costs about as much as one more run."""
_LARGEST_BATCH, _SERVED_BATCH = 48, 192
_RUNS_PER_STALL = 150
_TURNS_BEFORE_LARGE = 6
_BARREN_TURNS = 12
"""A strategy that brings no untried input this many times running has nothing left."""


@dataclass(frozen=True)
class Batch:
    strategy: Strategy
    cases: list[Case]


@dataclass
class _Account:
    spent: float = 0.0
    novelty: float = 0.0
    """A moving average of whether its batches showed a new behaviour."""
    barren: int = 0


class Explorer:
    def __init__(self, arena: Arena, programs: Sequence[Program], seed: int, batch_size: int) -> None:
        self._arena, self._rng, self._batch_size = arena, random.Random(seed), batch_size
        self._memory, self._paths, self._coverage = Memory(), Memory(), Coverage()
        # The slower the program is to start, the less a long input costs beside a short one.
        self._bytes_per_run = _BYTES_PER_RUN * max(1, _LARGEST_BATCH // batch_size) ** 2
        hints = hints_for(arena.problem, [*programs, *arena.oracle.programs[:1]])
        strategies = strategies_for(arena, hints, self._memory, self._paths, shapes_aimed_at(programs))
        head_start = _TURNS_BEFORE_LARGE * batch_size / max(1, sum(strategy.weight for strategy in strategies))
        self._accounts = {strategy: _Account(head_start * strategy.patient) for strategy in strategies}
        self._tried: set[int] = set()
        self._regularities = arena.rules.legality.regularities
        self.confined_to: list[Regularity] = []
        """Regularities of the samples that every further input is to have."""

    @property
    def listed_all(self) -> bool:
        """Whether it has handed out every legal input."""
        return any(isinstance(strategy, InOrder) and not strategy.weight for strategy in self._accounts)

    def next_batch(self, deadline: float = math.inf, *, served: bool = False) -> Batch | None:
        """Untried inputs, smallest first, perhaps none; None when every strategy is spent."""
        turns = 1 if self.listed_all else _BARREN_TURNS
        live = [strategy for strategy, account in self._accounts.items() if strategy.weight and account.barren < turns]
        if not (live := [strategy for strategy in live if strategy.is_ready]):
            return None
        strategy = min(live, key=lambda s: (not s.urgent, self._accounts[s].spent))
        # A fork server is started for each batch, and its runs are cheap however slow that start is.
        drawn = strategy.draw(_SERVED_BATCH if served else self._batch_size, self._rng, deadline)
        drawn.sort(key=lambda case: simplicity(case.data))
        cases = list(
            {case.data: case for case in self._regular_first(drawn) if hash(case.data) not in self._tried}.values()
        )
        self._charge(strategy, 2 + len(drawn) / 4 + sum(len(case.data) for case in drawn) / self._bytes_per_run)
        account = self._accounts[strategy]
        account.barren = 0 if cases else account.barren + 1
        return Batch(strategy, self._legal(strategy, cases))

    def _regular_first(self, drawn: list[Case]) -> list[Case]:
        """A failure on an input like the samples proves more than one on an input unlike them all."""
        if self.confined_to:
            return keeping(drawn, self._regularities, self.confined_to)
        if not (likely := self._regularities.beyond_chance):
            return drawn
        return keeping([case for case in drawn if len(case.data) < _BYTES_PER_RUN], self._regularities, likely) + drawn

    def learn(self, strategy: Strategy | None, seen: Sequence[Seen]) -> None:
        """Take in results. No strategy means the problem's own tests, or the user's inputs."""
        self._tried.update(hash(one.case.data) for one in seen)
        novel = [self._memory.add(one) | self._is_new_path(one) for one in seen]
        if strategy is None:
            return
        strategy.learn(seen)
        account = self._accounts[strategy]
        account.novelty = 0.7 * account.novelty + 0.3 * any(novel)
        # Largest inputs that are a few bytes long are still slow to run.
        each = 5 if strategy.patient else 1
        self._charge(strategy, each * len(seen) + _RUNS_PER_STALL * sum(one.stalled for one in seen))

    def _is_new_path(self, seen: Seen) -> bool:
        if not seen.coverage or (feature := self._coverage.add(seen.coverage)) is None:
            return False
        # A strategy that has had to wait must not then take every turn until it has caught up.
        least = min(account.spent for strategy, account in self._accounts.items() if strategy.is_ready)
        for strategy, account in self._accounts.items():
            account.spent = account.spent if strategy.is_ready else least
        return self._paths.add(seen, feature)

    def _charge(self, strategy: Strategy, work: float) -> None:
        account = self._accounts[strategy]
        account.spent += work / ((strategy.weight or 1) * (1 + 2 * account.novelty))

    def _legal(self, strategy: Strategy, cases: list[Case]) -> list[Case]:
        """Illegal inputs waste runs, and can make programs and checkers hang."""
        if not self._arena.problem.validators:
            return cases
        accepted = self._arena.judge.screen([case.data for case in cases])
        refused = [case for case, legal in zip(cases, accepted, strict=True) if not legal]
        self._tried.update(hash(case.data) for case in refused)
        self._charge(strategy, len(refused) / 2)
        return [case for case in cases if hash(case.data) not in self._tried]


def batch_size_for(seconds: float) -> int:
    """For programs that take this long on a sample. The steps are coarse, so that noise seldom moves one."""
    return _LARGEST_BATCH if seconds < 0.02 else 8 if seconds < 0.2 else 2
