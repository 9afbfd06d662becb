"""What a pool of programs does on shared inputs: who agrees with whom, and who is proven wrong."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import replace
from dataclasses import dataclass
from functools import partial

from countercase.attack.arena import Arena
from countercase.attack.case import Case
from countercase.attack.fast_path import FastPath
from countercase.attack.feedback import Seen
from countercase.attack.trial import patience_for
from countercase.evidence.oracle import NO_ANSWER, Answer
from countercase.evidence.output_format import OutputFormat, denies_solution, denies_some_solution
from countercase.evidence.rules import Evidence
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


@dataclass(frozen=True)
class RunsOnCase:
    case: Case
    runs: dict[int, Run]
    answer: Answer
    seconds: float
    """How long each program was waited for."""


class Matrix:
    def __init__(self, arena: Arena, programs: Sequence[Program]) -> None:
        self.arena, self.programs = arena, programs
        self.fast = FastPath(arena.lenient_judge, programs)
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
        self.largest: Case | None = None
        self.longest = [0.0] * len(programs)
        self.inputs = self.compared = 0
        self._stalls = Counter[int]()
        self._rulings = Counter[int]()
        self._judge = arena.lenient_judge

    def run(
        self, cases: Sequence[Case], members: Sequence[int], deadline: float, *, patient: bool, usual: float
    ) -> list[RunsOnCase]:
        """Any thread may run these programs on the cases. `usual` is how long the slowest takes on a sample."""
        inputs = [case.data for case in cases]
        seconds = min(self.arena.problem.limits.time, max(patience_for(inputs, patient), 3 * usual))
        members = [index for index in members if self._stalls[index] < (1 if patient else _MOST_STALLS)]
        served = self.fast.served if self.fast.takes(inputs) and not patient else []
        columns = self.for_each(members, lambda index: self._runs(index, inputs, seconds, deadline, served))
        answers = self.arena.oracle.answers(inputs, seconds, deadline) if self.arena.has_oracle else None
        # A program that did not get to an input could not lose on it, so only whole rows count.
        rows = zip(cases, answers or [NO_ANSWER] * len(cases), zip(*columns, strict=False), strict=False)
        return [RunsOnCase(case, dict(zip(members, runs, strict=True)), answer, seconds) for case, answer, runs in rows]

    def record(self, row: RunsOnCase) -> Seen:
        case, runs, members = row.case, row.runs, list(row.runs)
        traces = tuple(runs[index].trace if index in runs else b"" for index in range(len(self.programs)))
        split = self._split(case.data, runs)
        # A served run only nominates an input.
        if any(traces) and len(set(split) - {None}) > 1 and self._would_be_example(split, case):
            again = self.for_each(members, partial(self._runs, inputs=[case.data], seconds=row.seconds))
            runs = {index: column[0] for index, column in zip(members, again, strict=True)}
            split, nominated = self._split(case.data, runs), split
            if split != nominated and None not in (both[index] for both in (split, nominated) for index in members):
                self.fast.close()
        return replace(self._record(case, runs, split, row.answer), traces=traces)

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

    def agree(self, input: bytes, a: Data, b: Data) -> bool:
        problem = self.arena.problem
        if a == b or problem.interactor:
            return True
        if problem.comparison.many_answers or problem.checker:
            return denies_solution(a) == denies_solution(b) and self.arena.rules.output.agree(input, a, b)
        return self._judge.same(a, b)

    def _runs(
        self,
        index: int,
        inputs: list[bytes],
        seconds: float,
        deadline: float | None = None,
        served: Sequence[Program] = (),
    ) -> list[Run]:
        program, runs = self.programs[index], list[Run]()
        limits = replace(self.arena.problem.limits, time=seconds)
        while len(runs) < len(inputs):
            more = self._judge.run_many(
                program,
                inputs[len(runs) :],
                limits=limits,
                deadline=deadline,
                until_failure=True,
                served=program in served,
            )
            runs += more
            if not more or more[-1].failure in (None, Verdict.TLE, Verdict.MLE):
                break
        return runs

    def _split(self, input: bytes, runs: dict[int, Run]) -> Split:
        cells = {index: FAILED for index, run in runs.items() if run.failure not in (None, Verdict.TLE)}
        outputs = {index: run.output for index, run in runs.items() if not run.failure}
        distinct, answers = list(dict.fromkeys(outputs.values())), list[Data]()
        numbers = {
            output: FAILED for output in distinct if len(distinct) > 1 and self.arena.rules.output.fault(input, output)
        }
        for output in distinct:
            if output not in numbers:
                alike = (number for number, other in enumerate(answers) if self.agree(input, other, output))
                numbers[output] = next(alike, len(answers))
                answers += [output] * (numbers[output] == len(answers))
        cells |= {index: numbers[output] for index, output in outputs.items()}
        return tuple(map(cells.get, range(len(self.programs))))

    def _record(self, case: Case, runs: dict[int, Run], split: Split, answer: Answer) -> Seen:
        finished = {index: run for index, run in runs.items() if not run.failure}
        for index, run in finished.items():
            self.longest[index] = max(self.longest[index], 0.0 if run.trace else run.time)
        self.inputs += 1
        self.largest = max(self.largest or case, case, key=lambda one: len(one.data))
        self.compared += answer.trusted
        is_split = len(set(split) - {None}) > 1
        # An input on which every program fails separates none, and may well be illegal.
        if finished:
            self._note_stalls(case, runs, min(run.time for run in finished.values()))
            if is_split or answer.trusted or self.arena.problem.checker:
                self._disprove(case, runs, answer)
            if is_split and self._would_be_example(split, case):
                self._keep(split, case, finished)
        stalled = any(run.failure == Verdict.TLE for run in runs.values())
        seconds = max(run.time for run in runs.values())
        output = next((run.output for run in finished.values()), None) if answer.output is None else answer.output
        strain = seconds / self.arena.problem.limits.time
        return Seen(case, output, seconds, strain, stalled, split if split in self.examples else None)

    def _would_be_example(self, split: Split, case: Case) -> bool:
        return split not in self.examples or simplicity(case.data) < simplicity(self.examples[split].data)

    def _keep(self, split: Split, case: Case, runs: dict[int, Run]) -> None:
        if self.arena.legality([case.data])[0].strength != "refuted":
            self.examples[split] = case
            self.unlikely[split] = {split[i] for i, run in runs.items() if self._is_unlikely(run.output, case.data)}

    def _is_unlikely(self, output: Data, input: bytes) -> bool:
        """To find no solution is easy, whereas one that is shown has at least the right form."""
        gives_up = self.arena.problem.comparison.many_answers and denies_some_solution(output)
        return gives_up or self._format.is_unlikely(output, input)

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
