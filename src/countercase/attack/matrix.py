"""What a pool of programs does on shared inputs: who agrees with whom, and who is proven wrong."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import replace
from dataclasses import dataclass

from countercase.attack.arena import Arena
from countercase.attack.case import Case
from countercase.attack.feedback import Seen
from countercase.attack.trial import patience_for
from countercase.evidence.oracle import NO_ANSWER, Answer
from countercase.evidence.output_format import OutputFormat
from countercase.evidence.rules import Evidence, denies_solution
from countercase.inputs.engine.engine import simplicity
from countercase.judging.results import Run
from countercase.problem.model import Data, Program, Verdict

FAILED = -1
type Split = tuple[int | None, ...]
"""For each program, the number of its answer among the different ones; FAILED; or None if it gave none in time."""

_MOST_STALLS = 2
_CLEARLY_QUICKER = 3
_MOST_RULINGS = 3
"""For one program. Each costs fresh processes, and a failure that three left in doubt will stay there."""


@dataclass(frozen=True)
class Disproof:
    verdict: Verdict
    reason: str
    input: bytes | None


class Matrix:
    def __init__(self, arena: Arena, programs: Sequence[Program]) -> None:
        self.arena, self.programs = arena, programs
        self.splits = Counter[Split]()
        self.examples: dict[Split, Case] = {}
        """The smallest input for each split."""
        self.unlikely: dict[Split, set[int | None]] = {}
        """The answers in that example which do not look like right ones."""
        self._format = OutputFormat(arena.problem)
        self.disproofs: dict[int, Disproof] = {}
        self.slow_on: dict[int, Case] = {}
        """Programs that outran a short wait on an input that a rival answered quickly."""
        self.timed_out: set[int] = set()
        """Those of them that the whole time limit did not satisfy either."""
        self.longest = [0.0] * len(programs)
        self.inputs = self.compared = 0
        self._stalls = Counter[int]()
        self._rulings = Counter[int]()
        self._judge = arena.lenient_judge

    def add(
        self, cases: Sequence[Case], members: Sequence[int], deadline: float, *, patient: bool, usual: float
    ) -> list[Seen]:
        """Run these programs on the cases. `usual` is how long the slowest of them takes on a sample."""
        inputs = [case.data for case in cases]
        seconds = min(self.arena.problem.limits.time, max(patience_for(inputs, patient), 3 * usual))
        members = [index for index in members if self._stalls[index] < (1 if patient else _MOST_STALLS)]
        columns = self.for_each(members, lambda index: self._runs(index, inputs, seconds, deadline))
        answers = self.arena.oracle.answers(inputs, seconds, deadline) if self.arena.has_oracle else None
        # A program that did not get to an input could not lose on it, so only whole rows count.
        rows = zip(cases, answers or [NO_ANSWER] * len(cases), zip(*columns, strict=False), strict=False)
        return [self._record(case, dict(zip(members, runs, strict=True)), answer) for case, answer, runs in rows]

    def for_each(self, members: Sequence[int], work: Callable[[int], list[Run]]) -> list[list[Run]]:
        threads = ThreadPoolExecutor(self._judge.runner.jobs)
        try:
            return list(threads.map(work, members))
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def settle_slow(self, index: int, deadline: float) -> list[Run]:
        """Give a slow program the whole time limit; nothing changes if the deadline comes first."""
        case = self.slow_on[index]
        runs = self._judge.run_many(self.programs[index], [case.data], deadline=deadline)
        for run in runs:
            self.longest[index] = max(self.longest[index], run.time)
            if not run.failure:
                del self.slow_on[index]
                self._stalls[index] -= 1
                continue
            self.timed_out.add(index)
            if time.monotonic() + self.arena.rules.patience < deadline:
                self.put_on_trial(index, case.data)
        return runs

    def put_on_trial(self, index: int, input: bytes, opening: str = "") -> Evidence:
        """Have the rules of evidence weigh a failure, and disprove the program if they find it broken."""
        self._rulings[index] += 1
        found = self.arena.rules.rule(self.programs[index], input)
        if found.status == "broken" and found.wrong:
            self.disproofs.setdefault(index, Disproof(found.verdict, opening + found.wrong.reason, input))
        return found

    def agree(self, a: Data, b: Data) -> bool:
        problem = self.arena.problem
        if a == b or problem.interactor:
            return True
        if problem.comparison.many_answers or problem.checker:
            return _headline(a) == _headline(b)
        return self._judge.same(a, b)

    def _runs(self, index: int, inputs: list[bytes], seconds: float, deadline: float) -> list[Run]:
        limits, runs = replace(self.arena.problem.limits, time=seconds), list[Run]()
        while len(runs) < len(inputs):
            more = self._judge.run_many(
                self.programs[index], inputs[len(runs) :], limits=limits, deadline=deadline, until_failure=True
            )
            runs += more
            if not more or more[-1].failure in (None, Verdict.TLE, Verdict.MLE):
                break
        return runs

    def _record(self, case: Case, runs: dict[int, Run], answer: Answer) -> Seen:
        finished = {index: run for index, run in runs.items() if not run.failure}
        outputs: list[Data] = []
        cells: dict[int, int] = {index: FAILED for index, run in runs.items() if run.failure not in (None, Verdict.TLE)}
        for index, run in finished.items():
            self.longest[index] = max(self.longest[index], run.time)
            cells[index] = next((n for n, other in enumerate(outputs) if self.agree(other, run.output)), len(outputs))
            if cells[index] == len(outputs):
                outputs.append(run.output)
        self.inputs += 1
        self.compared += answer.trusted
        split = tuple(map(cells.get, range(len(self.programs))))
        # An input on which every program fails separates none, and may well be illegal.
        if finished:
            self._note_stalls(case, runs, min(run.time for run in finished.values()))
            self._disprove(case, runs, answer)
            if len(set(cells.values())) > 1:
                self._count(split, case, finished)
        stalled = any(run.failure == Verdict.TLE for run in runs.values())
        seconds = max(run.time for run in runs.values())
        output = outputs[0] if outputs and answer.output is None else answer.output
        return Seen(
            case,
            output,
            seconds,
            seconds / self.arena.problem.limits.time,
            stalled,
            split if split in self.splits else None,
        )

    def _count(self, split: Split, case: Case, runs: dict[int, Run]) -> None:
        known = self.examples.get(split)
        if known is None or simplicity(case.data) < simplicity(known.data):
            if self.arena.legality([case.data])[0].strength == "refuted":
                return
            self.examples[split] = case
            self.unlikely[split] = {
                split[i] for i, run in runs.items() if self._format.is_unlikely(run.output, case.data)
            }
        self.splits[split] += 1

    def _note_stalls(self, case: Case, runs: dict[int, Run], quickest: float) -> None:
        for index, run in runs.items():
            if run.failure == Verdict.TLE:
                self.longest[index] = max(self.longest[index], run.time)
                if run.time > _CLEARLY_QUICKER * quickest:
                    self._stalls[index] += 1
                    self.slow_on.setdefault(index, case)

    def _disprove(self, case: Case, runs: dict[int, Run], answer: Answer) -> None:
        open_cases = [i for i in runs if i not in self.disproofs and self._rulings[i] < _MOST_RULINGS]
        glances = self.arena.rules.glance(
            [case.data] * len(open_cases), [runs[index] for index in open_cases], [answer] * len(open_cases)
        )
        accused = [index for index, found in zip(open_cases, glances, strict=True) if found.proven_wrong]
        if accused and self.arena.can_prove_legal and self.arena.legality([case.data])[0].strength == "proven":
            self.for_each(accused, lambda index: [self.put_on_trial(index, case.data).run])


def _headline(output: Data) -> object:
    """What right answers still share where many are right: whether there is one, and a count or cost that opens it."""
    lines = output.split(b"\n", 1) if isinstance(output, bytes) else []
    opens_with_figure = len(lines) == 2 and lines[1].strip() and len(lines[0].split()) == 1
    return denies_solution(output), opens_with_figure and lines[0].strip().lower()
