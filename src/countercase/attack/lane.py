"""One turn of a search, from drawing its inputs to a first look at the runs. Several may be in play at once."""

import time
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from dataclasses import dataclass

from countercase.attack.case import Case, Observation, Observer
from countercase.attack.explorer import Explorer
from countercase.attack.fast_path import FastPath
from countercase.attack.leads import Leads
from countercase.attack.schedule import SearchTurn
from countercase.attack.trial import Trial

_MOST_NOMINEES = 8


@dataclass(frozen=True)
class PlayedTurn:
    turn: SearchTurn
    observations: list[Observation]
    leads: list[tuple[Observation, Observer]]
    seconds: float | None
    """None where the budget is in inputs, so that the machine's speed changes nothing."""


def in_lanes[Played](
    lanes: int, next_turn: Callable[[], SearchTurn | None], play: Callable[[SearchTurn], Played]
) -> Generator[Played]:
    """Keeps that many turns in play, and gives each as it ends. Only `play` is called from other threads."""
    threads, playing = ThreadPoolExecutor(lanes), set[Future[Played]]()
    try:
        while True:
            while len(playing) < lanes and (turn := next_turn()):
                playing.add(threads.submit(play, turn))
            if not playing:
                return
            playing.remove(ended := next(as_completed(playing)))
            yield ended.result()
    finally:
        threads.shutdown(wait=False)


class Lane:
    def __init__(self, trial: Trial, fast: FastPath, leads: Leads, *, is_timed: bool) -> None:
        self._trial, self._fast, self._leads, self._is_timed = trial, fast, leads, is_timed
        self.follows_leads = True

    def play(self, explorer: Explorer, turn: SearchTurn, most_inputs: int, deadline: float) -> PlayedTurn:
        began = time.monotonic()
        observations = self._observe(explorer.draw(turn, deadline)[:most_inputs], deadline, turn.strategy.patient)
        seconds = time.monotonic() - began if self._is_timed else None
        has_passed = bool(observations) and not any(one.wrong for one in observations)
        leads = list(self._leads.follow(observations, deadline, seconds)) if has_passed and self.follows_leads else []
        return PlayedTurn(turn, observations, leads, seconds)

    def _observe(self, cases: list[Case], deadline: float, patient: bool) -> list[Observation]:
        inputs = [case.data for case in cases]
        if not cases:
            return []
        if not patient and self._fast.takes(inputs):
            observations = self._trial.observe(cases, deadline, served=self._fast.served)
            if self._fast.check(inputs, [one.evidence.run for one in observations], deadline):
                return self._with_ordinary_failures(observations)
        return self._trial.observe(cases, deadline, patient=patient)

    def _with_ordinary_failures(self, observations: list[Observation]) -> list[Observation]:
        """A served run only nominates an input."""
        places = [place for place, one in enumerate(observations) if one.wrong and not one.evidence.run.failure]
        again = self._trial.observe([observations[place].case for place in places[:_MOST_NOMINEES]]) if places else []
        if not all(one.wrong for one in again):
            self._fast.close()
        replaced: dict[int, Observation | None] = dict.fromkeys(places) | dict(zip(places, again, strict=False))
        return [kept for place, one in enumerate(observations) if (kept := replaced.get(place, one))]
