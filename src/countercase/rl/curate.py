"""`curate`: from judged candidates to a training set and a validation set."""

import itertools
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from copy import replace
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import Unpack

from countercase.commands.workspace import Options, check_counts, listed, open_runner, with_options
from countercase.errors import CountercaseError, UserError
from countercase.experiments.data.read import read_rows
from countercase.experiments.data.row import BadRow
from countercase.judging.judge import Judge
from countercase.judging.results import Ruling, Run
from countercase.judging.runner import Runner
from countercase.judging.scores import overall, score
from countercase.llm.parallel import concurrently
from countercase.problem.model import Problem, Program, Test, Verdict, read_data
from countercase.progress import silent
from countercase.rl.environment import arena_of
from countercase.rl.mix import Band, band_of, choose
from countercase.rl.sources import Offer, Source, fingerprints, program_name, read_offers
from countercase.rl.tasks import Judged, Split, StoredProblem, TaskSet
from countercase.store import digest

VALIDATION_TASKS_A_PROBLEM = 4
_JUDGED_FOR_EACH_KEPT = 4
_TIMEOUTS_BORNE = 3
_PROBLEMS_FOR_EACH_HELD_OUT = 5


@dataclass(frozen=True)
class SplitReport:
    tasks: int
    problems: int
    bands: list[Band]


@dataclass(frozen=True)
class CurateResult:
    out: Path
    train: SplitReport
    validation: SplitReport
    unfilled: list[str]
    """A line for each band that is short."""
    judged: int
    """Programs that were judged now, and not found in the folder."""
    passed_over: dict[str, int]
    """Problems and programs that were not used, by reason."""
    errors: list[BadRow]
    command: str = "curate"


def curate(
    data: Source | Sequence[Source],
    out: str | os.PathLike[str],
    *,
    exclude: Source | Sequence[Source] = (),
    size: int = 20_000,
    per_problem: int = 5,
    validation_problems: int = 100,
    limit: int | None = None,
    **options: Unpack[Options],
) -> CurateResult:
    """`data` is data sets, folders of problems or runs of `bench`. No problem of `exclude`, for evaluation, is used."""
    check_counts(size=size, per_problem=per_problem, validation_problems=validation_problems, limit=limit)
    with open_runner(options) as runner:
        pool = _Offers(
            TaskSet(out), runner, _evaluation_fingerprints(listed(exclude)), per_problem * _JUDGED_FOR_EACH_KEPT
        )
        pool.tasks.start()
        pool.fill(itertools.islice(read_offers(listed(data)), limit), options)
    seed = options.get("seed") or 0
    keys = sorted(pool.bands, key=lambda key: digest(seed, key))
    held = min(validation_problems, max(1, len(keys) // _PROBLEMS_FOR_EACH_HELD_OUT))
    train = pool.save("train", keys[held:], size, per_problem, seed)
    validation = pool.save("validation", keys[:held], held * VALIDATION_TASKS_A_PROBLEM, per_problem, seed)
    unfilled = [
        f"{split} has {band.found} of {band.wanted} candidates with score {band.name}"
        for split, report in (("train", train), ("validation", validation))
        for band in report.bands
        if band.found < band.wanted
    ]
    return CurateResult(Path(out), train, validation, unfilled, pool.judged, dict(+pool.passed_over), pool.errors)


def _evaluation_fingerprints(sources: Sequence[Source]) -> set[str]:
    found: set[str] = set()
    for row in itertools.chain.from_iterable(map(read_rows, sources)):
        if isinstance(row, BadRow):
            raise UserError(f"{row.id} cannot be read, so it cannot be kept out of training: {row.reason}")
        found |= fingerprints(row.problem)
    return found


@dataclass
class _Offers:
    """Every usable task. Only names and bands stay in memory."""

    tasks: TaskSet
    runner: Runner
    evaluation: set[str]
    judged_a_problem: int
    bands: dict[str, dict[str, str]] = field(default_factory=dict)
    seen: set[str] = field(default_factory=set)
    judged: int = 0
    passed_over: Counter[str] = field(default_factory=Counter)
    errors: list[BadRow] = field(default_factory=list)

    def fill(self, offers: Iterable[Offer | BadRow], options: Options) -> None:
        for number, offer in enumerate(offers, 1):
            (options.get("progress") or silent)(f"problem {number}: {self.judged} programs judged")
            if isinstance(offer, BadRow):
                self.errors.append(offer)
                continue
            try:
                if reason := self._add(with_options(offer.row.problem, options), offer.programs):
                    self.passed_over[f"problems {reason}"] += 1
            except CountercaseError as error:
                self.errors.append(BadRow(offer.row.id, str(error)))
        if len(self.bands) < 2:
            reasons = [f"{count} {reason}" for reason, count in (+self.passed_over).items()]
            reasons += [f"{error.id}: {error.reason}" for error in self.errors[:1]]
            raise UserError(
                "; ".join([f"training and validation need 2 usable problems, not {len(self.bands)}", *reasons])
            )

    def save(self, split: Split, keys: list[str], size: int, cap: int, seed: int) -> SplitReport:
        names, bands = choose({key: self.bands[key] for key in keys}, size=size, cap=cap, seed=seed)
        problem_of = {name: name.partition("/")[0] for name in names}
        self.tasks.save_rows(split, {name: self.bands[key][name] for name, key in problem_of.items()})
        return SplitReport(len(names), len(set(problem_of.values())), bands)

    def _add(self, problem: Problem, programs: dict[Program, bool | None]) -> str | None:
        """Why the problem is of no use, if so."""
        its_fingerprints = fingerprints(problem)
        if its_fingerprints & self.evaluation:
            return "that are for evaluation"
        if its_fingerprints & self.seen:
            return "that repeat an earlier one"
        if not (programs and problem.tests):
            return "without programs or without tests"
        key = _key(problem)
        stored = self.tasks.load(key) if self.tasks.has(key) else StoredProblem(problem=_without_hidden_tests(problem))
        if reason := _why_no_break_counts(stored, self.runner):
            return reason
        labelled = self._sample(programs)
        self._judge(Judge(problem, self.runner), key, stored, labelled)
        if stored.reference is None and not problem.interactor:
            return "without a program that passes, as a reference"
        self.seen |= its_fingerprints
        self.bands[key] = {}
        for name, (_, label) in labelled.items():
            candidate = stored.candidates[name]
            accepted = candidate.verdict is Verdict.AC
            if label in (None, accepted):
                self.bands[key][f"{key}/{name}"] = band_of(candidate.score, accepted=accepted)
            else:
                self.passed_over["programs whose label the tests contradict"] += 1
        return None

    def _sample(self, programs: dict[Program, bool | None]) -> dict[str, tuple[Program, bool | None]]:
        """The programs worth judging, taking each label in turn: some data sets have thousands for a problem."""
        distinct = {program_name(program): (program, label) for program, label in programs.items()}
        by_label = [sorted(name for name in distinct if distinct[name][1] is label) for label in (True, False, None)]
        accepted, rejected, unlabelled = by_label
        # Most of the set is wrong programs.
        in_turn = itertools.zip_longest(accepted, rejected[::2], rejected[1::2], unlabelled)
        names = [name for turn in in_turn for name in turn if name][: self.judged_a_problem]
        self.passed_over["programs that repeat an earlier one"] += len(programs) - len(distinct)
        self.passed_over["programs past the number judged for a problem"] += len(distinct) - len(names)
        return {name: distinct[name] for name in names}

    def _judge(
        self, judge: Judge, key: str, stored: StoredProblem, labelled: dict[str, tuple[Program, bool | None]]
    ) -> None:
        def judged(name: str) -> tuple[Judged, float]:
            program = labelled[name][0]
            rulings = _rulings(judge, program)
            seconds = max(ruling.run.time for ruling in rulings)
            return Judged(program=program, verdict=overall(rulings), score=score(judge.problem, rulings)), seconds

        new = [name for name in labelled if name not in stored.candidates]
        results = dict(zip(new, concurrently(judged, new), strict=True))
        stored.candidates |= {name: candidate for name, (candidate, _) in results.items()}
        passing = [
            (labelled[name][1] is None, seconds, name)
            for name, (candidate, seconds) in results.items()
            if candidate.verdict is Verdict.AC and labelled[name][1] is not False
        ]
        if passing and stored.reference is None:
            # One that the data set vouches for, and of those the fastest: it runs in every reward.
            stored.reference = stored.candidates[min(passing)[-1]].program
        if new:
            self.judged += len(new)
            self.tasks.save(key, stored)


def _rulings(judge: Judge, program: Program) -> list[Ruling]:
    """Enough of them for the verdict and the band. Only the first failure, which is the verdict, is confirmed."""
    tests = judge.problem.tests
    rulings = judge.test(program, until_failure=True)
    while (rest := tests[len(rulings) :]) and not _too_slow_to_finish(judge.problem, rulings):
        inputs = [test.input for test in rest]
        runs = judge.run_many(program, inputs, until_failure=True)
        rulings += judge.rule_many(inputs, [test.answer for test in rest], runs)
    return rulings


def _too_slow_to_finish(problem: Problem, rulings: list[Ruling]) -> bool:
    """Each timeout costs seconds, so a program that has several stops once it cannot score over 75."""
    passed = Ruling(Verdict.AC, Run(None, b""))
    at_best = score(problem, rulings + [passed] * (len(problem.tests) - len(rulings)))
    return sum(ruling.verdict is Verdict.TLE for ruling in rulings) >= _TIMEOUTS_BORNE and at_best <= 75


def _why_no_break_counts(stored: StoredProblem, runner: Runner) -> str | None:
    """On such a problem a true break would earn nothing, which teaches the policy not to look for one."""
    problem = stored.problem
    if not problem.comparison.determined and not (problem.checker or problem.interactor):
        return "with many right answers and no checker"
    arena = arena_of(stored, runner)
    if problem.validators:
        arena.judge.validate([test.input for test in problem.tests])  # Raises if a validator does not work.
    if not arena.can_prove_legal:
        return (
            "without a validator that checks all that is promised"
            if problem.validators
            else "without a validator or a complete spec"
        )
    return None


def _without_hidden_tests(problem: Problem) -> Problem:
    # Validators and checkers are tried on an official test before they are trusted, so one always stays.
    kept = problem.samples or problem.tests[:1]
    tests = tuple(Test(test.name, read_data(test.input), _answer(test), test.sample) for test in kept)
    return replace(problem, tests=tests, subtasks=(), submissions=(), folder=None)


def _answer(test: Test) -> bytes | None:
    return None if test.answer is None else read_data(test.answer)


def _key(problem: Problem) -> str:
    """Changes with anything that a verdict or a score depends on, so that a stored one is never stale."""
    tests = (digest(read_data(test.input), _answer(test)) for test in problem.tests)
    return digest(_without_hidden_tests(problem), problem.subtasks, *tests, *filter(None, astuple(problem.toolchain)))
