"""The search for an input that breaks one candidate."""

import time
from collections import Counter
from collections.abc import Sequence
from copy import replace
from dataclasses import dataclass

from countercase.attack.arena import Arena
from countercase.attack.behaviour import Seen
from countercase.attack.case import Case, Observation, Observer, made_cases
from countercase.attack.explorer import Explorer, batch_size_for
from countercase.attack.findings import SHRINK_SECONDS, as_case, compile_error, conclude
from countercase.attack.leads import Leads
from countercase.attack.outcome import Outcome
from countercase.attack.trial import Trial, can_be_enlarged
from countercase.inputs.engine.styles import LARGEST
from countercase.problem.model import Program, Verdict, read_data
from countercase.progress import Progress, silent


def attack(
    arena: Arena,
    candidate: Program,
    *,
    budget: float,
    seed: int = 0,
    start: Sequence[bytes] = (),
    progress: Progress = silent,
) -> Outcome:
    """Try the `start` inputs and the problem's tests, then search for `budget` seconds."""
    progress(f"Building {candidate.name}")
    return compile_error(arena, candidate) or _Search(arena, candidate, budget, progress).run(seed, start)


@dataclass(frozen=True)
class _Suspicion:
    observation: Observation
    lead: Observer | None
    rank: tuple[bool, bool, int]


class _Search:
    def __init__(self, arena: Arena, candidate: Program, budget: float, progress: Progress) -> None:
        self._arena, self._budget, self._progress = arena, budget, progress
        self._trial, self._leads = Trial(arena, candidate, searching=True), Leads(arena, candidate)
        self._tried, self._compared = Counter[str](), 0
        self._timing = 0.0
        self._suspicion: _Suspicion | None = None
        self._doubted: Outcome | None = None
        self._doubted_sizes: dict[tuple[Verdict, str], int] = {}
        self._outcome: Outcome | None = None

    def run(self, seed: int, start: Sequence[bytes]) -> Outcome:
        arena = self._arena
        slowest = arena.oracle.sample_time
        seen = self._try_all("given inputs", [as_case(arena, data) for data in start])
        samples = self._try_all("samples", [Case(read_data(test.input)) for test in arena.problem.samples])
        for test in arena.problem.tests:
            if not test.sample:
                seen += self._try_all("the problem's tests", [Case(read_data(test.input))])
        if not self._outcome:
            slowest = max([slowest, *(observation.run.time for observation in samples)])
            explorer = Explorer(arena, [self._trial.candidate], seed, batch_size_for(slowest))
            explorer.learn(None, list(map(self._seen, samples + seen)))
            self._explore(explorer)
        outcome = self._outcome or self._doubted or self._best_suspicion() or self._survival()
        return replace(outcome, runs=self._tried.total(), compared=self._compared, tried=dict(+self._tried))

    def _explore(self, explorer: Explorer) -> None:
        end = time.monotonic() + self._budget
        while not self._outcome:
            # Timing slow runs is not searching, but a program that is always nearly too slow must not hold us for ever.
            deadline = end + min(self._timing, self._budget)
            if time.monotonic() >= deadline or not (batch := explorer.next_batch(deadline)):
                return
            name = batch.strategy.name
            self._progress(f"Searching: {self._tried.total():,} inputs tried; now {name}")
            observations = self._try(name, batch.cases, deadline, batch.strategy.patient)
            explorer.learn(batch.strategy, list(map(self._seen, observations)))
            if not self._outcome and not self._suspicion:
                for observation, lead in self._leads.follow([one for one in observations if not one.wrong], deadline):
                    self._weigh(observation, lead)

    def _try_all(self, name: str, cases: list[Case]) -> list[Observation]:
        """The observations worth learning from: large inputs are let go."""
        observations: list[Observation] = []
        while len(observations) < len(cases) and not self._outcome:
            observations += self._try(name, cases[len(observations) :], None, patient=True)
        return [observation for observation in observations if len(observation.case.data) < 100_000]

    def _try(self, name: str, cases: list[Case], deadline: float | None, patient: bool) -> list[Observation]:
        observations = self._trial.observe(cases, deadline, patient=patient)
        for index, observation in enumerate(observations):
            if observation.verdict == Verdict.TLE and self._may_be_legal(observation.case):
                observations[index] = observation = self._timed(observation.case)
            self._tried[name] += 1
            self._compared += observation.compared
            if observation.wrong:
                self._weigh(observation, None)
            if self._outcome:
                break
        return observations

    def _timed(self, case: Case) -> Observation:
        """Follow up a slow run. At full size it is likelier to pass the limit, and takes no longer to wait for."""
        began, making = time.monotonic(), case.making
        self._progress(f"Timing a slow run on {len(case.data):,} bytes")
        larger = []
        if making and can_be_enlarged(case):
            larger = made_cases(making.spec, [replace(making.recipe, size=LARGEST)], making.hints, began + self._budget)
        for chosen in [*(one for one in larger if self._may_be_legal(one)), case]:
            observation = self._trial.settle(chosen)
            if observation.wrong or observation.run.time > 1:
                break
        self._timing += time.monotonic() - began
        return observation

    def _may_be_legal(self, case: Case) -> bool:
        """Asked before a whole time limit is spent on an input."""
        screened = self._arena.judge.screen([case.data])[0] or self._arena.oracle.test_with(case.data)
        return bool(screened) and self._arena.legality([case.data])[0].strength != "refuted"

    def _weigh(self, observation: Observation, lead: Observer | None) -> None:
        arena = self._arena
        [legal] = arena.legality([observation.case.data])
        proven_legal = legal.strength == "proven"
        # With nothing to vouch for an input, a reference that fails on it says that it is illegal.
        if legal.strength == "refuted" or (not proven_legal and observation.answer.failure == Verdict.RE):
            return
        if observation.proven_wrong and (proven_legal or not arena.can_prove_legal):
            self._follow_up(observation, lead)
            return
        rank = (observation.proven_wrong, proven_legal, -len(observation.case.data))
        if not self._suspicion or rank > self._suspicion.rank:
            self._suspicion = _Suspicion(observation, lead, rank)

    def _follow_up(self, observation: Observation, lead: Observer | None) -> None:
        """A failure that its replay leaves in doubt may be borderline, so it is followed up again at twice the size."""
        failure, data = (observation.verdict, observation.kind), observation.case.data
        if len(data) < 2 * self._doubted_sizes.get(failure, 0):
            return
        outcome = self._concluded(observation, lead)
        assert outcome.counterexample
        # What cannot get through a sample here will not get through the search's inputs either.
        fails_at_once = observation.run.failure and self._arena.oracle.test_with(data)
        if outcome.counterexample.wrong.strength == "proven" or outcome.set_up_error or fails_at_once:
            self._outcome = outcome
        self._doubted, self._doubted_sizes[failure] = self._doubted or outcome, len(data)

    def _concluded(self, observation: Observation, lead: Observer | None) -> Outcome:
        seconds = max(self._budget, SHRINK_SECONDS)
        return conclude(self._trial, observation, lead, shrink_seconds=seconds, progress=self._progress)

    def _best_suspicion(self) -> Outcome | None:
        return self._concluded(self._suspicion.observation, self._suspicion.lead) if self._suspicion else None

    def _seen(self, observation: Observation) -> Seen:
        run, answer, limits = observation.run, observation.answer, self._arena.problem.limits
        output = answer.output if answer.output is not None else None if run.failure or answer.failure else run.output
        strain = max(run.time / limits.time, run.memory / limits.memory - 0.2)
        return Seen(observation.case, output, run.time, strain, stalled=answer.failure == Verdict.TLE or run.time > 0.2)

    def _survival(self) -> Outcome:
        problem, total = self._arena.problem, self._tried.total()
        sentences = [f"No failure in {total:,} inputs. That does not prove the program correct."]
        if problem.comparison.many_answers and not problem.checker:
            sentences.append("Many answers are right here, so its answers went unchecked: give a --checker.")
        elif not self._arena.has_oracle and not problem.interactor:
            sentences.append("Nothing knew the right answers: give a slow but correct program with --ref.")
        elif self._compared < total:
            sentences.append(f"Its answer could be checked on {self._compared:,} of them.")
        for error, _ in self._trial.oracle_errors.most_common(1):
            sentences.append(f"The reference failed on {self._trial.oracle_errors.total():,} of them, as in {error}")
        if self._trial.unjudged:
            sentences.append(f"The checker failed on {self._trial.unjudged:,} inputs, which may be illegal.")
        return Outcome("survived", Verdict.AC, "\n".join(sentences))
