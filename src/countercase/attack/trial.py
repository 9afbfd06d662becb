"""Running one candidate on inputs, and deciding whether each run is wrong."""

import re
from collections import Counter
from collections.abc import Sequence
from copy import replace

from countercase.attack.arena import Arena
from countercase.attack.case import Case, Observation
from countercase.evidence.legs import Leg
from countercase.evidence.oracle import NO_ANSWER, Answer
from countercase.evidence.output_format import OutputFormat
from countercase.evidence.portability import on_any_toolchain
from countercase.inputs.engine.styles import LARGEST
from countercase.judging.results import Ruling, Run
from countercase.judging.tools import ToolFault, last_line, own_error, uncaught_exception
from countercase.problem.model import Data, Limits, Program, Verdict

TIME_MARGIN = 1.25
"""Machines differ, so a run is proven too slow only if it is still going at this many time limits."""

_MARGIN_OVER_A_DEFAULT = 5.0
_QUICK_SECONDS = 0.25
_LARGE_SECONDS = 1.0
_LARGE_BYTES = 2000
_ENLARGED_FROM_BYTES = 500
_NO_SOLUTION = re.compile(rb"\s*(?:-1|no|impossible|no solution|none|:\()\s*", re.IGNORECASE)


class Trial:
    """A search cannot afford a whole time limit for each slow run, so it waits only a little, and follows up."""

    def __init__(self, arena: Arena, candidate: Program, *, searching: bool = False) -> None:
        """When `searching`, an input on which the checker fails is passed over and counted in `unjudged`."""
        self.arena, self.candidate, self._searching = arena, candidate, searching
        self.unjudged = 0
        self.oracle_errors = Counter[str]()
        self._format = OutputFormat(arena.problem)
        self._judge = arena.lenient_judge
        self._slowest = 0.0
        self._oracle_gives_up_at = float("inf")

    def observe(
        self, cases: Sequence[Case], deadline: float | None = None, *, patient: bool = False
    ) -> list[Observation]:
        """A prefix of the cases: it ends at the deadline or at a failed run. A TLE here is only a lead for `settle`."""
        inputs = [case.data for case in cases]
        floor = patience_for(inputs, patient)
        # A mid-size input that is slow at all is better made again at full size than waited for.
        enlargeable = all(map(can_be_enlarged, cases))
        wait = max(_QUICK_SECONDS if enlargeable else floor, 2 * self._slowest)
        limits = self._limits(min(self.arena.problem.limits.time, wait))
        runs = self._judge.run_many(self.candidate, inputs, limits=limits, deadline=deadline, until_failure=True)
        slowest = max((run.time for run in runs if not run.failure), default=0.0)
        if floor == _QUICK_SECONDS:
            self._slowest = max(self._slowest, slowest)
        asked = inputs[: len(runs) - bool(runs and runs[-1].failure == Verdict.TLE)]
        answers = self._answers(asked, max(floor, 3 * slowest), deadline)
        return self._observations(cases, runs, answers + [NO_ANSWER] * (len(runs) - len(answers)))

    def settle(self, case: Case, answer: Answer = NO_ANSWER) -> Observation:
        """The observation that a verdict may rest on: fresh processes, alone, with all the time that they are due."""
        observation = self._afresh(case, answer)
        if not observation.wrong or not observation.proven_wrong:
            return observation

        def is_right(run: Run) -> bool:
            answer = (
                observation.answer if observation.verdict != Verdict.TLE else self._answer_afresh(case, NO_ANSWER, run)
            )
            return not self._observations([case], [run], [answer])[0].wrong

        wrong = on_any_toolchain(self._judge, self.candidate, case.data, observation.run, observation.wrong, is_right)
        return replace(observation, wrong=wrong)

    def _answer_afresh(self, case: Case, earlier: Answer, run: Run) -> Answer:
        limit = self.arena.problem.limits.time
        seconds = max(_LARGE_SECONDS, 3 * run.time, 0 if earlier.output is None else 2 * limit)
        [answer] = self.arena.oracle.answers([case.data], seconds, fresh=True)
        if earlier.output is None:
            return answer
        ruling = answer.output is not None and self._judge.rule(case.data, earlier.output, Run(None, answer.output))
        if ruling and (ruling.verdict == Verdict.AC or not ruling.certain):
            return answer
        return replace(earlier, source=f"{earlier.source}, which a second run did not repeat", trusted=False)

    def _afresh(self, case: Case, answer: Answer) -> Observation:
        limits = self.arena.problem.limits
        margin = _MARGIN_OVER_A_DEFAULT if "time" in limits.defaulted else TIME_MARGIN
        run = self._judge.run(
            self.candidate, case.data, limits=self._limits(limits.time * margin), fresh=True, alone=True
        )
        if run.failure == Verdict.TLE:
            reason = f"it was still running after {limits.time * margin:g} s, and the limit is {limits.time:g} s"
            return Observation(case, run, answer, Verdict.TLE, Leg("proven", reason))
        self._slowest = max(self._slowest, run.time if len(case.data) <= _LARGE_BYTES else min(run.time, 0.5))
        [observation] = self._observations([case], [run], [self._answer_afresh(case, answer, run)])
        if observation.wrong or run.time <= limits.time:
            return observation
        reason = f"it took {run.time:.2f} s, close to the limit of {limits.time:g} s"
        remedy = "run it on the judge's machine"
        if "time" in limits.defaulted:
            reason, remedy = f"it took {run.time:.2f} s, and the problem names no limit", "give --time-limit"
        return replace(observation, verdict=Verdict.TLE, wrong=Leg("weak", reason, remedy))

    def _limits(self, seconds: float) -> Limits:
        return replace(self.arena.problem.limits, time=seconds)

    def _answers(self, inputs: list[bytes], seconds: float, deadline: float | None) -> list[Answer]:
        oracle = self.arena.oracle
        seconds = min(2 * self.arena.problem.limits.time, max(seconds, 3 * oracle.sample_time))
        wanted = [data for data in inputs if len(data) < self._oracle_gives_up_at or oracle.test_with(data)]
        answers = dict(zip(wanted, oracle.answers(wanted, seconds, deadline), strict=True))
        self.oracle_errors.update(a.error for a in answers.values() if a.failure not in (None, Verdict.TLE))
        for data, answer in answers.items():
            # A reference too slow for one large input will be too slow for the next.
            if answer.failure == Verdict.TLE and len(data) > _LARGE_BYTES:
                self._oracle_gives_up_at = min(self._oracle_gives_up_at, 0.8 * len(data))
        return [answers.get(data, NO_ANSWER) for data in inputs]

    def _observations(self, cases: Sequence[Case], runs: list[Run], answers: list[Answer]) -> list[Observation]:
        try:
            rulings = self._judge.rule_many([case.data for case in cases], [a.output for a in answers], runs)
        except ToolFault:
            if not self._searching or any(self.arena.oracle.test_with(case.data) for case in cases):
                raise
            rulings = list(map(self._ruling_if_any, cases, answers, runs, strict=False))
        return list(map(self._observation, cases, answers, rulings, strict=False))

    def _ruling_if_any(self, case: Case, answer: Answer, run: Run) -> Ruling:
        """A checker gives up on an input that breaks a promise which the validator cannot check."""
        try:
            return self._judge.rule(case.data, answer.output, run)
        except ToolFault:
            self.unjudged += 1
            return Ruling(Verdict.AC, run, certain=False)

    def _observation(self, case: Case, answer: Answer, ruling: Ruling) -> Observation:
        run, compared = ruling.run, ruling.certain and not ruling.run.failure
        if ruling.verdict == Verdict.AC:
            return Observation(case, run, answer, compared=compared)
        if run.failure:
            kind = uncaught_exception(run) or run.detail if run.failure == Verdict.RE else ""
            return Observation(case, run, answer, run.failure, self._failure_leg(run, answer), kind)
        wrong = None if self._looks_illegal(case, answer) else self._answer_leg(ruling, answer)
        return Observation(case, run, answer, Verdict.WA if wrong else Verdict.AC, wrong, compared=compared)

    def _looks_illegal(self, case: Case, answer: Answer) -> bool:
        """Where nothing can vouch for an input, a reference's strange answer says that it breaks a skipped promise."""
        if self.arena.can_prove_legal or answer.output is None or self.arena.oracle.test_with(case.data):
            return False
        return self._format.is_unlikely(answer.output, case.data)

    def _failure_leg(self, run: Run, answer: Answer) -> Leg:
        problem = self.arena.problem
        reason = last_line(run.stderr) if run.failure == Verdict.RE and uncaught_exception(run) else run.detail
        if run.failure == Verdict.TLE:
            return Leg("weak", reason, "give it the whole time limit")
        if answer.failure == run.failure and self.arena.references:
            return Leg("weak", f"{reason}, but the reference fails too", "check that the input is legal")
        if problem.interactor and answer.output is None and run.failure == Verdict.WA:
            return Leg("weak", reason, "give a program that the interactor accepts on this input with --ref")
        if run.failure == Verdict.MLE and "memory" in problem.limits.defaulted:
            return Leg("weak", f"{reason}, and the problem names no limit", "give --memory-limit")
        return Leg("proven", reason)

    def _answer_leg(self, ruling: Ruling, answer: Answer) -> Leg | None:
        reason = f"its output is not {answer.source}: {ruling.message}"
        if self.arena.problem.checker:
            reason = f"the checker rejects its output: {ruling.message}"
        if ruling.run.thread_crashed:
            reason = f"{own_error(ruling.run)}, and {reason}"
        if not ruling.certain:
            # Among many right answers, only a claim that there is none can be weighed against another output.
            if denies_solution(ruling.run.output) or denies_solution(answer.output):
                return Leg("weak", f"{reason}, but many answers may be right", "give a --checker")
            return None
        return Leg("proven", reason) if answer.trusted else Leg("weak", reason, "give a correct program with --ref")


def can_be_enlarged(case: Case) -> bool:
    return case.making is not None and case.making.recipe.size < LARGEST and len(case.data) > _ENLARGED_FROM_BYTES


def patience_for(inputs: Sequence[bytes], patient: bool) -> float:
    """The CPU seconds that a search waits for a run, at least."""
    return _LARGE_SECONDS if patient or any(len(data) > _LARGE_BYTES for data in inputs) else _QUICK_SECONDS


def denies_solution(output: Data | None) -> bool:
    return isinstance(output, bytes) and _NO_SOLUTION.fullmatch(output) is not None
