"""Running one candidate on many inputs, quickly."""

import time
from collections import Counter
from collections.abc import Sequence
from copy import replace

from countercase.attack.arena import Arena
from countercase.attack.case import Case, Observation
from countercase.evidence.oracle import NO_ANSWER, Answer
from countercase.evidence.rules import Evidence
from countercase.inputs.engine.styles import LARGEST
from countercase.judging.results import Run
from countercase.judging.tools import ToolFault
from countercase.problem.model import Program, Verdict

_QUICK_SECONDS = 0.25
_LARGE_SECONDS = 1.0
_LARGE_BYTES = 2000
_ENLARGED_FROM_BYTES = 500


class Trial:
    """A search cannot afford a whole time limit for each slow run, so it waits only a little, and follows up."""

    def __init__(self, arena: Arena, candidate: Program) -> None:
        self.arena, self.candidate, self._rules = arena, candidate, arena.rules
        self.unjudged = 0
        """Inputs on which the checker failed."""
        self.oracle_errors = Counter[str]()
        self._slowest = 0.0
        self._oracle_gives_up_at = float("inf")

    def observe(
        self,
        cases: Sequence[Case],
        deadline: float | None = None,
        *,
        patient: bool = False,
        served: Sequence[Program] = (),
    ) -> list[Observation]:
        """A prefix of the cases: it ends at the deadline or at a failed run. A TLE here is only a lead for `settle`.

        What the `served` programs show has to be observed again before it counts.
        """
        inputs, limits = [case.data for case in cases], self.arena.problem.limits
        floor = patience_for(inputs, patient)
        # A mid-size input that is slow at all is better made again at full size than waited for.
        wait = max(_QUICK_SECONDS if all(map(can_be_enlarged, cases)) else floor, 2 * self._slowest)
        limits = replace(limits, time=min(limits.time, wait))
        runs = self._rules.judge.run_many(
            self.candidate,
            inputs,
            limits=limits,
            deadline=deadline,
            until_failure=True,
            served=self.candidate in served,
        )
        slowest = max((run.time for run in runs if not run.failure), default=0.0)
        if floor == _QUICK_SECONDS:
            self._slowest = max(self._slowest, slowest)
        asked = inputs[: len(runs) - bool(runs and runs[-1].failure == Verdict.TLE)]
        answers = self._answers(
            asked, max(floor, 3 * slowest), deadline, any(one in served for one in self.arena.oracle.programs)
        )
        answers += [NO_ANSWER] * (len(runs) - len(answers))
        seen = zip(cases, self._glance(inputs, runs, answers), strict=False)
        return [Observation(case, self._looked_at_again(found)) for case, found in seen]

    def settle(self, case: Case) -> Observation:
        """Give a run that outlasted the short wait all the time that it is due."""
        found = self._rules.afresh(self.candidate, Evidence(case.data, Run(Verdict.TLE, b"")))
        if not found.run.failure:
            seconds = found.run.time
            self._slowest = max(self._slowest, seconds if len(case.data) <= _LARGE_BYTES else min(seconds, 0.5))
        return Observation(case, found)

    def wait_for_answer(self, observation: Observation, deadline: float) -> Observation:
        """Give the oracle all the time that it is due, on an input where the short wait was not enough."""
        found, seconds = observation.evidence, min(2 * self.arena.problem.limits.time, deadline - time.monotonic())
        answers = self.arena.oracle.answers([found.input], max(seconds, _QUICK_SECONDS), quick=True)
        return Observation(
            observation.case, self._looked_at_again(self._glance([found.input], [found.run], answers)[0])
        )

    def _answers(self, inputs: list[bytes], seconds: float, deadline: float | None, served: bool) -> list[Answer]:
        oracle, test_with = self.arena.oracle, self._rules.legality.test_with
        seconds = min(2 * self.arena.problem.limits.time, max(seconds, 3 * oracle.sample_time))
        wanted = [data for data in inputs if len(data) < self._oracle_gives_up_at or test_with(data)]
        answers = dict(zip(wanted, oracle.answers(wanted, seconds, deadline, quick=True, served=served), strict=True))
        self.oracle_errors.update(a.error for a in answers.values() if a.error and a.failure != Verdict.TLE)
        for data, answer in answers.items():
            # A reference too slow for one large input will be too slow for the next.
            if answer.failure == Verdict.TLE and len(data) > _LARGE_BYTES:
                self._oracle_gives_up_at = min(self._oracle_gives_up_at, 0.8 * len(data))
        return [answers.get(data, NO_ANSWER) for data in inputs]

    def _glance(self, inputs: list[bytes], runs: list[Run], answers: list[Answer]) -> list[Evidence]:
        try:
            return self._rules.glance(inputs, runs, answers)
        except ToolFault:
            # A checker gives up on an input that breaks a promise which the validator cannot check.
            if any(map(self._rules.legality.test_with, inputs)):
                raise
        if len(runs) > 1:
            return [
                self._glance([data], [run], [answer])[0]
                for data, run, answer in zip(inputs, runs, answers, strict=False)
            ]
        self.unjudged += 1
        return [Evidence(inputs[0], runs[0], answers[0])]

    def _looked_at_again(self, found: Evidence) -> Evidence:
        """Once the oracle has erred, a difference must not hide the candidate's real faults by coming first."""
        oracle, found = self.arena.oracle, self._rules.unless_illegal(found)
        if not (oracle.has_erred and found.proven_wrong) or found.run.failure:
            return found
        answer = found.answer
        if len(oracle.programs) > 1:
            answer = oracle.confirmed(found.input, answer, 2 * self.arena.problem.limits.time)
        return self._glance([found.input], [found.run], [oracle.vetted(found.input, answer)])[0]


def can_be_enlarged(case: Case) -> bool:
    return case.making is not None and case.making.recipe.size < LARGEST and len(case.data) > _ENLARGED_FROM_BYTES


def patience_for(inputs: Sequence[bytes], patient: bool) -> float:
    """The CPU seconds that a search waits for a run, at least."""
    return _LARGE_SECONDS if patient or any(len(data) > _LARGE_BYTES for data in inputs) else _QUICK_SECONDS
