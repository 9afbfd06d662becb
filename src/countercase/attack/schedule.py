"""Shares a budget between strategies, in favour of those that find new behaviour for their cost."""

import itertools
import random
from collections.abc import Sequence
from dataclasses import dataclass

from countercase.attack.strategy import Strategy

_TURN_SECONDS = 0.1
_MOST_INPUTS = 512
_REWARD = 3
"""The strategy with the best yield gets this many shares more."""
_REMEMBERED = 0.8
"""Of a strategy's yield, from one turn to the next."""
_BARREN_TURNS = 12
"""A strategy that brings no untried input this many times running has nothing left."""


@dataclass(frozen=True)
class SearchTurn:
    strategy: Strategy
    count: int
    rng: random.Random
    is_owed: bool


@dataclass
class _Account:
    count: int
    spent: float = 0.0
    """Seconds for each share."""
    last_charge: float = _TURN_SECONDS
    recent_finds: float = 0.0
    recent_seconds: float = 0.0
    turns: int = 0
    playing: int = 0
    barren: int = 0

    @property
    def yield_(self) -> float:
        return self.recent_finds and self.recent_finds / self.recent_seconds


class Schedule:
    def __init__(self, strategies: Sequence[Strategy], seed: int, first_count: int) -> None:
        """The strategies take their first turns in this order."""
        self._accounts, self._seed = {strategy: _Account(first_count) for strategy in strategies}, seed

    @property
    def is_past_opening(self) -> bool:
        """Whether each strategy that comes before the large inputs has had a turn."""
        opening = itertools.takewhile(lambda strategy: not strategy.patient, self._live())
        return all(self._accounts[strategy].turns for strategy in opening)

    def next_turn(self, *, only_owed: bool = False) -> SearchTurn | None:
        """None when every strategy is spent, or waits to hear of a turn."""
        accounts = self._accounts
        allowed = (one for one in self._live() if not only_owed or accounts[one].turns < one.owed_turns)
        if not (free := [one for one in allowed if not (one.is_serial and accounts[one].playing)]):
            return None
        strategy = min(free, key=lambda one: accounts[one].spent + accounts[one].playing * accounts[one].last_charge)
        account = accounts[strategy]
        # One that has had nothing to start from must not later take every turn until it has caught up.
        for waiting in accounts.keys() - self._live():
            accounts[waiting].spent = max(accounts[waiting].spent, min(accounts[one].spent for one in free))
        account.turns += 1
        account.playing += 1
        rng = random.Random(f"{self._seed} {strategy.name} {account.turns}")
        return SearchTurn(strategy, account.count, rng, account.turns <= strategy.owed_turns)

    def record(self, turn: SearchTurn, seconds: float, finds: int, *, is_barren: bool) -> None:
        account = self._accounts[turn.strategy]
        account.playing -= 1
        account.barren = account.barren + 1 if is_barren else 0
        account.count = max(2, min(_MOST_INPUTS, 4 * turn.count, int(turn.count * _TURN_SECONDS / seconds)))
        account.recent_finds = _REMEMBERED * account.recent_finds + finds
        account.recent_seconds = _REMEMBERED * account.recent_seconds + seconds
        best = max(one.yield_ for one in self._accounts.values())
        account.last_charge = seconds / (turn.strategy.share + (best and _REWARD * account.yield_ / best))
        account.spent += account.last_charge

    def _live(self) -> list[Strategy]:
        return [
            strategy
            for strategy, account in self._accounts.items()
            if strategy.is_ready and not strategy.is_spent and account.barren < _BARREN_TURNS
        ]
