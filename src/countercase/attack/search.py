"""The search for an input that breaks one candidate."""

import math
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import replace
from dataclasses import dataclass

from countercase.attack.arena import Arena
from countercase.attack.case import Case, Observation, Observer, keeping, made_cases
from countercase.attack.explorer import Explorer, first_count_for
from countercase.attack.fast_path import FastPath
from countercase.attack.feedback import Seen
from countercase.attack.findings import SHRINK_SECONDS, as_case, compile_error, conclude, regularities_to_keep
from countercase.attack.lane import Lane, PlayedTurn, in_lanes
from countercase.attack.leads import Leads
from countercase.attack.outcome import Outcome
from countercase.attack.reach import Reach
from countercase.attack.schedule import SearchTurn
from countercase.attack.trial import Trial, can_be_enlarged
from countercase.evidence.oracle import NO_ANSWER
from countercase.evidence.regularities import Regularity
from countercase.inputs.engine.styles import LARGEST
from countercase.problem.model import Program, Verdict, read_data
from countercase.progress import Progress, silent

_BYTES_WORTH_KEEPING = 100_000
_MOST_UNANSWERED = 100
_OPENING_SHARE = 0.1
_LEAST_SECONDS = 5.0
"""For following up a failure, however small the budget."""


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
        self._fast = FastPath(arena.lenient_judge, [candidate, *arena.oracle.programs[:1]])
        self._concluding: tuple[Observation, Observer | None] | None = None
        self._trial, self._leads = Trial(arena, candidate), Leads(arena, candidate)
        self._lane = Lane(self._trial, self._fast, self._leads, is_timed=runs is None)
        self._is_counted, self._end = runs is not None, math.inf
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
            explorer = Explorer(
                arena, [self._trial.candidate], seed, first_count_for(0 if self._is_counted else slowest)
            )
            explorer.learn(None, list(map(self._seen, samples + seen)))
            self._explore(explorer)
        outcome = self._outcome or self._doubted or self._best_suspicion()
        outcome = outcome or Outcome("survived", Verdict.AC, self._reach.described(self._trial))
        return self._counted(outcome)

    def _counted(self, outcome: Outcome) -> Outcome:
        return replace(outcome, runs=self._reach.runs, compared=self._reach.compared, tried=dict(+self._tried))

    def _explore(self, explorer: Explorer) -> None:
        self._end = time.monotonic() + self._budget
        self._play(explorer, 1, until=lambda: explorer.schedule.is_past_opening or self._is_time_to_build())
        if self._goes_on():
            self._prepare(explorer)
        # With two turns in play, which ends first depends on the machine.
        self._play(explorer, 1 if self._is_counted else self._arena.judge.runner.jobs, until=lambda: False)
        if self._goes_on():
            self._reach.is_exhaustive = explorer.listed_all
            self._wait_for_answers(self._deadline)

    @property
    def _deadline(self) -> float:
        # Timing slow runs is not searching, but a program that is always nearly too slow must not hold us for ever.
        return self._end + min(self._timing, max(self._budget, 2 * self._overtime))

    @property
    def _overtime(self) -> float:
        """For the first large inputs, one of which can take longer than a small budget."""
        return min(4 * self._budget, _LEAST_SECONDS)

    def _goes_on(self, overtime: float = 0.0) -> bool:
        is_in_time = time.monotonic() < self._deadline + overtime
        return not self._outcome and is_in_time and self._reach.runs < self._most_runs

    def _next_turn(self, explorer: Explorer) -> SearchTurn | None:
        return explorer.schedule.next_turn(only_owed=not self._goes_on()) if self._goes_on(self._overtime) else None

    def _is_time_to_build(self) -> bool:
        """Many programs fall to the first inputs, and a build would only delay that. A script needs none."""
        programs = (self._trial.candidate, *self._arena.oracle.programs[:1])
        if all(program.suffix == ".py" for program in programs):
            return self._tried.total() > len(self._arena.problem.tests)
        return self._end - time.monotonic() < (1 - _OPENING_SHARE) * self._budget

    def _prepare(self, explorer: Explorer) -> None:
        """Like the first builds, these do not count against the budget."""
        began = time.monotonic()
        self._progress("Building for the search")
        with ThreadPoolExecutor() as pool:
            for building in (
                pool.submit(self._leads.build),
                pool.submit(self._fast.open, is_timed=not self._is_counted),
            ):
                building.result()
        if self._arena.judge.runner.jobs > 1:
            explorer.draw_in_workers()
        self._end += time.monotonic() - began

    def _play(self, explorer: Explorer, lanes: int, until: Callable[[], bool]) -> None:
        """Each lane draws, runs and compares a turn of its own. What they saw is weighed here, one turn at a time."""

        def next_turn() -> SearchTurn | None:
            explorer.confined_to = self._confined_to
            if turn := None if until() else self._next_turn(explorer):
                self._progress(f"Searching: {self._reach.runs:,} inputs tried; now {turn.strategy.name}")
            return turn

        def play(turn: SearchTurn) -> PlayedTurn:
            room = int(min(self._most_runs - self._reach.runs, sys.maxsize))
            return self._lane.play(explorer, turn, room, self._deadline + self._overtime * turn.is_owed)

        for played in in_lanes(lanes, next_turn, play):
            self._take_in(explorer, played)
            if self._outcome:
                return

    def _take_in(self, explorer: Explorer, played: PlayedTurn) -> None:
        observations = self._weigh_all(played.turn.strategy.name, played.observations)
        explorer.learn(played.turn, list(map(self._seen, observations)), played.seconds)
        for observation, lead in played.leads:
            if not self._outcome and not self._suspicion:
                self._weigh(observation, lead)
        self._lane.follows_leads = not self._suspicion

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
            observations += self._weigh_all(name, self._trial.observe(cases[len(observations) :], patient=True))
        return [observation for observation in observations if len(observation.case.data) < _BYTES_WORTH_KEEPING]

    def _weigh_all(self, name: str, observations: list[Observation]) -> list[Observation]:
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

    def _lacks_only_time(self, observation: Observation) -> bool:
        answer, is_small = observation.evidence.answer, len(observation.case.data) < _BYTES_WORTH_KEEPING
        is_late = answer is NO_ANSWER or answer.failure == Verdict.TLE
        return self._arena.has_oracle and is_late and is_small and len(self._unanswered) < _MOST_UNANSWERED

    def _timed(self, case: Case) -> Observation:
        """Follow up a slow run. At full size it is likelier to pass the limit, and takes no longer to wait for."""
        began, making = time.monotonic(), case.making
        self._progress(f"Timing a slow run on {len(case.data):,} bytes")
        larger = []
        if making and can_be_enlarged(case):
            recipe = making.recipe
            # Many small cases that are slow point to work which is repeated for each.
            largest = replace(recipe, cases=LARGEST) if recipe.cases > recipe.size else replace(recipe, size=LARGEST)
            larger = made_cases(making.spec, [largest], making.hints, began + max(self._budget, _LEAST_SECONDS))
        for chosen in (*filter(self._may_be_legal, larger), case):
            observation = self._trial.settle(chosen)
            if observation.wrong or observation.evidence.run.time > 1:
                break
        self._timing += time.monotonic() - began
        return observation

    def _may_be_legal(self, case: Case) -> bool:
        """Asked before a whole time limit is spent on an input."""
        if case.making and not self._arena.problem.validators:
            return True  # What a spec writes it accepts, and a large input takes seconds to read.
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
        observe, is_slow = lead or self._trial.observe, observation.evidence.verdict == Verdict.TLE
        for regular in keeping([case], regularities, kept):
            for other in [self._trial.settle(regular)] if is_slow else observe([regular], None):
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
        seconds = min(max(self._budget, _LEAST_SECONDS), SHRINK_SECONDS)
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
        return Seen(observation.case, output, run.time, strain, stalled, traces=(run.trace, answer.trace))
