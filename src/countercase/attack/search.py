"""The search for an input that breaks one candidate."""

import math
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import replace
from dataclasses import dataclass

from countercase.attack.arena import Arena
from countercase.attack.behaviour import Seen
from countercase.attack.case import Case, Observation, Observer, keeping, made_cases
from countercase.attack.explorer import Explorer, batch_size_for
from countercase.attack.fast_path import FastPath
from countercase.attack.findings import SHRINK_SECONDS, as_case, compile_error, conclude, regularities_to_keep
from countercase.attack.leads import Leads
from countercase.attack.outcome import Outcome
from countercase.attack.reach import Reach
from countercase.attack.trial import Trial, can_be_enlarged
from countercase.evidence.oracle import NO_ANSWER
from countercase.evidence.regularities import Regularity
from countercase.inputs.engine.styles import LARGEST
from countercase.problem.model import Program, Verdict, read_data
from countercase.progress import Progress, silent

_BYTES_WORTH_KEEPING = 100_000
_MOST_UNANSWERED = 100
_LEAST_SHRINK_SECONDS = 5.0


def attack(
    arena: Arena,
    candidate: Program,
    *,
    budget: float,
    seed: int = 0,
    start: Sequence[bytes] = (),
    progress: Progress = silent,
    until_difference: bool = False,
    runs: int | None = None,
    interruptible: bool = False,
) -> Outcome:
    """Try the `start` inputs and the problem's tests, then search for `budget` seconds, or up to `runs` inputs.

    `until_difference` ends at the first failure, where the search would otherwise go on for one that is proven.
    An `interruptible` search answers Ctrl-C with its best finding so far, if it has one.
    """
    progress(f"Building {candidate.name}")
    search = _Search(arena, candidate, budget, runs, progress, until_difference)
    try:
        return search.compile_error() or search.run(seed, start)
    except KeyboardInterrupt:
        if interruptible and (outcome := search.best_so_far()):
            return outcome
        raise


@dataclass(frozen=True)
class _Suspicion:
    observation: Observation
    lead: Observer | None
    rank: tuple[bool, bool, int, int]


class _Search:
    def __init__(
        self, arena: Arena, candidate: Program, budget: float, runs: int | None, progress: Progress, hasty: bool
    ) -> None:
        self._arena, self._budget, self._progress, self._hasty = arena, budget, progress, hasty
        self._legality, self._most_runs = arena.rules.legality, runs or math.inf
        self._fast = FastPath(arena.lenient_judge, [candidate, *arena.oracle.programs[:1]], waits=runs is not None)
        self._concluding: tuple[Observation, Observer | None] | None = None
        self._trial, self._leads = Trial(arena, candidate), Leads(arena, candidate, waits=runs is not None)
        self._tried, self._reach = Counter[str](), Reach()
        self._timing = 0.0
        self._unanswered: list[Observation] = []
        self._suspicion: _Suspicion | None = None
        self._doubted: Outcome | None = None
        self._doubted_sizes: dict[tuple[Verdict, str], int] = {}
        self._confined_to: list[Regularity] = []
        self._outcome: Outcome | None = None

    def compile_error(self) -> Outcome | None:
        """The reference is built meanwhile."""
        with ThreadPoolExecutor() as pool:
            for program in self._arena.oracle.programs:
                pool.submit(self._arena.judge.build, program)
            return compile_error(self._arena, self._trial.candidate)

    def best_so_far(self) -> Outcome | None:
        if self._doubted and not self._concluding:
            return self._counted(self._doubted)
        latest = self._concluding or (self._suspicion and (self._suspicion.observation, self._suspicion.lead))
        return self._counted(conclude(self._trial, *latest, shrink_seconds=0)) if latest else None

    def run(self, seed: int, start: Sequence[bytes]) -> Outcome:
        arena = self._arena
        slowest = arena.oracle.sample_time
        seen = self._try_all("given inputs", [as_case(arena, data) for data in start])
        samples = self._try_all("samples", [Case(read_data(test.input)) for test in arena.problem.samples])
        for test in arena.problem.tests:
            if not test.sample:
                seen += self._try_all("the problem's tests", [Case(read_data(test.input))])
        if not self._outcome:
            slowest = max([slowest, *(observation.evidence.run.time for observation in samples)])
            explorer = Explorer(arena, [self._trial.candidate], seed, batch_size_for(slowest))
            explorer.learn(None, list(map(self._seen, samples + seen)))
            self._explore(explorer)
        outcome = self._outcome or self._doubted or self._best_suspicion()
        outcome = outcome or Outcome("survived", Verdict.AC, self._reach.described(self._trial))
        return self._counted(outcome)

    def _counted(self, outcome: Outcome) -> Outcome:
        return replace(outcome, runs=self._reach.runs, compared=self._reach.compared, tried=dict(+self._tried))

    def _explore(self, explorer: Explorer) -> None:
        end = time.monotonic() + self._budget
        while not self._outcome:
            # Timing slow runs is not searching, but a program that is always nearly too slow must not hold us for ever.
            deadline, explorer.confined_to = end + min(self._timing, self._budget), self._confined_to
            if time.monotonic() >= deadline or self._reach.runs >= self._most_runs:
                return
            if not (batch := explorer.next_batch(deadline, served=self._fast.is_open)):
                self._reach.is_exhaustive = explorer.listed_all
                self._wait_for_answers(deadline)
                return
            name, cases = (
                batch.strategy.name,
                batch.cases[: int(min(len(batch.cases), self._most_runs - self._reach.runs))],
            )
            self._progress(f"Searching: {self._reach.runs:,} inputs tried; now {name}")
            observations = self._try(name, cases, deadline, batch.strategy.patient)
            explorer.learn(batch.strategy, list(map(self._seen, observations)))
            if not self._outcome and not self._suspicion:
                for observation, lead in self._leads.follow([one for one in observations if not one.wrong], deadline):
                    self._weigh(observation, lead)

    def _wait_for_answers(self, deadline: float) -> None:
        """When the inputs run out before the budget does, the rest goes to those that the oracle was too slow for."""
        for waiting in self._unanswered:
            if self._outcome or time.monotonic() >= deadline:
                return
            observation = self._trial.wait_for_answer(waiting, deadline)
            self._reach.add_comparison(observation)
            if observation.wrong:
                self._weigh(observation, None)

    def _try_all(self, name: str, cases: list[Case]) -> list[Observation]:
        """The observations worth learning from: large inputs are let go."""
        observations: list[Observation] = []
        while len(observations) < len(cases) and not self._outcome:
            observations += self._try(name, cases[len(observations) :], None, patient=True)
        return [observation for observation in observations if len(observation.case.data) < _BYTES_WORTH_KEEPING]

    def _try(self, name: str, cases: list[Case], deadline: float | None, patient: bool) -> list[Observation]:
        observations = self._observe(cases, deadline, patient)
        for index, observation in enumerate(observations):
            if observation.evidence.verdict == Verdict.TLE and self._may_be_legal(observation.case):
                observations[index] = observation = self._timed(observation.case)
            self._tried[name] += 1
            self._reach.add(observation)
            if observation.wrong:
                self._weigh(observation, None)
            elif self._lacks_only_time(observation):
                self._unanswered.append(observation)
            if self._outcome:
                break
        return observations

    def _observe(self, cases: list[Case], deadline: float | None, patient: bool) -> list[Observation]:
        if patient or not cases or not self._fast.take_turn():
            return self._trial.observe(cases, deadline, patient=patient)
        observations = self._trial.observe(cases, deadline, served=True)
        self._fast.note([observation.evidence.run for observation in observations])
        for index, nominee in enumerate(observations):
            if nominee.wrong and not nominee.evidence.run.failure:
                [observations[index]] = self._trial.observe([nominee.case])
                if not observations[index].wrong:
                    self._fast.close()
        return observations

    def _lacks_only_time(self, observation: Observation) -> bool:
        answer, is_small = observation.evidence.answer, len(observation.case.data) < _BYTES_WORTH_KEEPING
        is_late = answer is NO_ANSWER or answer.failure == Verdict.TLE
        return self._arena.has_oracle and is_late and is_small and len(self._unanswered) < _MOST_UNANSWERED

    def _timed(self, case: Case) -> Observation:
        """Follow up a slow run. At full size it is likelier to pass the limit, and takes no longer to wait for."""
        began, making, regularities = time.monotonic(), case.making, self._legality.regularities
        self._progress(f"Timing a slow run on {len(case.data):,} bytes")
        larger = []
        if making and can_be_enlarged(case):
            recipe = making.recipe
            # Many small cases that are slow point to work which is repeated for each.
            largest = replace(recipe, cases=LARGEST) if recipe.cases > recipe.size else replace(recipe, size=LARGEST)
            larger = made_cases(making.spec, [largest], making.hints, began + self._budget)
        cases = [*(one for one in larger if self._may_be_legal(one)), case]
        regular = (
            [] if self._legality.test_with(case.data) else keeping(cases[:1], regularities, regularities.beyond_chance)
        )
        for chosen in {one.data: one for one in (*regular, *cases)}.values():
            observation = self._trial.settle(chosen)
            if observation.wrong or observation.evidence.run.time > 1:
                break
        self._timing += time.monotonic() - began
        return observation

    def _may_be_legal(self, case: Case) -> bool:
        """Asked before a whole time limit is spent on an input."""
        screened = self._arena.judge.screen([case.data])[0] or self._legality.test_with(case.data)
        return bool(screened) and self._arena.legality([case.data])[0].strength != "refuted"

    def _weigh(self, observation: Observation, lead: Observer | None) -> None:
        if self._arena.legality([observation.case.data])[0].strength == "refuted":
            return
        observation, lacked = self._like_the_samples(observation, lead)
        found = observation.evidence
        proven_legal = not lacked and self._arena.legality([found.input])[0].strength == "proven"
        # With nothing to vouch for an input, a reference that fails on it says that it is illegal.
        if not proven_legal and found.answer.failure == Verdict.RE:
            return
        is_best_possible = found.proven_wrong and not lacked and (proven_legal or not self._arena.can_prove_legal)
        if is_best_possible or (self._hasty and not lead):
            self._follow_up(observation, lead)
            return
        rank = (found.proven_wrong, proven_legal, -len(lacked), -len(found.input))
        if not self._suspicion or rank > self._suspicion.rank:
            self._suspicion = _Suspicion(observation, lead, rank)

    def _like_the_samples(
        self, observation: Observation, lead: Observer | None
    ) -> tuple[Observation, list[Regularity]]:
        """The same failure on an input with the samples' regularities; else this one, and those that it lacks."""
        case, regularities = observation.case, self._legality.regularities
        if not regularities.found or self._legality.test_with(case.data):
            return observation, []
        kept = regularities_to_keep(self._trial)
        if not (lacked := regularities.broken_by(case.data, kept)):
            return observation, []
        if observation.evidence.verdict != Verdict.TLE and (cases := keeping([case], regularities, kept)):
            for other in (lead or self._trial.observe)(cases, None):
                if other.evidence.fails_like(observation.evidence):
                    return other, []
        if observation.evidence.proven_wrong:
            self._confined_to = kept
        return observation, lacked

    def _follow_up(self, observation: Observation, lead: Observer | None) -> None:
        """A failure that its replay leaves in doubt may be borderline, so it is followed up again at twice the size."""
        found, oracle = observation.evidence, self._arena.oracle
        failure, had_erred = (found.verdict, found.kind), oracle.has_erred
        if len(found.input) < 2 * self._doubted_sizes.get(failure, 0):
            return
        outcome = self._concluded(observation, lead)
        assert outcome.counterexample
        # What cannot get through a sample here will not get through the search's inputs either.
        fails_at_once = found.run.failure and self._legality.test_with(found.input)
        if outcome.counterexample.wrong.strength == "proven" or outcome.set_up_error or fails_at_once or self._hasty:
            self._outcome = outcome
        self._doubted = self._doubted or outcome
        if oracle.has_erred == had_erred:
            self._doubted_sizes[failure] = len(found.input)

    def _concluded(self, observation: Observation, lead: Observer | None) -> Outcome:
        def note(smaller: Observation) -> None:
            self._concluding = smaller, lead
            self._progress(f"Shrinking: {len(smaller.case.data):,} bytes")

        self._concluding = observation, lead
        seconds = min(max(self._budget, _LEAST_SHRINK_SECONDS), SHRINK_SECONDS)
        outcome = conclude(self._trial, observation, lead, shrink_seconds=seconds, progress=self._progress, note=note)
        self._concluding = None
        return outcome

    def _best_suspicion(self) -> Outcome | None:
        return self._concluded(self._suspicion.observation, self._suspicion.lead) if self._suspicion else None

    def _seen(self, observation: Observation) -> Seen:
        run, answer, limits = observation.evidence.run, observation.evidence.answer, self._arena.problem.limits
        output = answer.output if answer.output is not None else None if run.failure or answer.failure else run.output
        strain = max(run.time / limits.time, run.memory / limits.memory - 0.2)
        stalled = answer.failure == Verdict.TLE or run.time > 0.2
        return Seen(observation.case, output, run.time, strain, stalled, coverage=run.coverage)
