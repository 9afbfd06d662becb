"""A reward for training solvers: 1 for a program that passes its tests and every counterexample found so far."""

import json
import logging
import os
import threading
from collections.abc import Callable, Mapping, Sequence
from copy import replace
from functools import cache, cached_property, lru_cache, partial
from itertools import product
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, PositiveFloat, PositiveInt

from countercase.agents.hidden_judge import official_verdict
from countercase.attack.arena import Arena
from countercase.attack.search import attack
from countercase.cache import cache_folder, keep
from countercase.commands.arena import arena_with
from countercase.errors import CountercaseError, Fault, UserError
from countercase.experiments.data.apps import apps_readings
from countercase.experiments.data.parts import Pair, split_tests
from countercase.judging.judge import Judge
from countercase.judging.results import Ruling
from countercase.judging.runner import Runner
from countercase.llm.extract import extract_program, python_or_cpp
from countercase.llm.model import Message
from countercase.llm.parallel import concurrently
from countercase.problem.load import problem_from_statement
from countercase.problem.model import Limits, Problem, Program, Statement, Test, Tool, Verdict
from countercase.rl.environment import read_settings
from countercase.store import digest

type GroundTruth = str | Mapping[str, Any]

_STORE = "counterexamples-1"
_OPEN_PROBLEMS = 64

_log = logging.getLogger(__name__)
_opening = threading.Lock()


class RowSettings(BaseModel):
    """What a row's `extra_info` may say. Its other keys are the trainer's."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    time_limit: PositiveFloat = 4.0
    memory_limit: PositiveInt = 1024
    suffix: Literal[".py", ".cpp", ".c", ".java", ".rs"] | None = None
    starter_code: str = ""
    statement: str = ""
    reference: str = ""
    """A correct Python program. With it and the statement, a program that passes is attacked."""
    attack_seconds: PositiveFloat = 1.0
    checker: str = ""
    """A Python program in the ICPC or the testlib convention, which decides outputs in place of a comparison."""


class Unscorable(UserError):
    """A reply's output differs from the row's, and nothing shows whether it is right."""


class _Found(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    input: bytes
    answer: bytes | None


def compute_score(
    data_source: object,
    solution_str: str,
    ground_truth: GroundTruth,
    extra_info: Mapping[str, Any] | None = None,
    **_: object,
) -> float:
    """verl's shape. verl cannot skip a reply, so one that cannot be judged raises `Fault` or `Unscorable`."""
    exam = _exam(ground_truth, extra_info)
    return _retried(lambda: float(exam.survivor(solution_str) is not None))


def solver_reward(
    completions: Sequence[str | Sequence[Message]],
    ground_truth: Sequence[GroundTruth],
    extra_info: Sequence[Mapping[str, Any] | None] | None = None,
    **_: object,
) -> list[float | None]:
    """TRL's shape. None, for a reply that cannot be judged, leaves it out of its group."""
    rows = list(zip(completions, ground_truth, extra_info or [None] * len(completions), strict=True))

    survivors: dict[int, tuple[_Exam, Program]] = {}

    def first_pass(index: int) -> float:
        completion, truth, info = rows[index]
        exam = _exam(truth, info)
        if program := exam.survivor(completion if isinstance(completion, str) else completion[-1].get("content") or ""):
            survivors[index] = exam, program
        return 0.0

    def second_pass(index: int) -> float:
        """Holds a reply to what was found against the others, so that their order does not matter."""
        exam, program = survivors[index]
        return float(exam.passes_counterexamples(program))

    rewards = concurrently(partial(_or_none, first_pass), range(len(rows)))
    for index, reward in zip(survivors, concurrently(partial(_or_none, second_pass), survivors), strict=True):
        rewards[index] = reward
    return rewards


def is_scorable(ground_truth: GroundTruth, extra_info: Mapping[str, Any] | None = None) -> bool:
    """Whether every output on this row can be called right or wrong. It runs no program."""
    try:
        problem = _problems(_as_json(ground_truth), read_settings(RowSettings, extra_info or {}))[0]
    except UserError:
        return False
    return bool(problem.checker) or (problem.comparison.determined and problem.comparison.doubtful_error is None)


class _Exam:
    def __init__(self, ground_truth: str, hints: RowSettings, runner: Runner) -> None:
        self._readings = [Judge(problem, runner) for problem in _problems(ground_truth, hints)]
        self._hints = hints
        # A row with no checker keeps the name under which its counterexamples are stored.
        unnamed = {"attack_seconds"} if hints.checker else {"attack_seconds", "checker"}
        self._name = digest(ground_truth, hints.model_dump(exclude=unnamed))

    def survivor(self, reply: str) -> Program | None:
        """The reply's program, if it passes everything. Raises `Unscorable` if that cannot be decided."""
        function = self._readings[0].problem.function
        if suffix := self._hints.suffix:
            programs = list(filter(None, [extract_program(reply, suffix, defines=function)]))
        else:
            programs = python_or_cpp(reply, defines=function)
        undecided = None
        for program, judge in product(programs, self._judges):
            failure = _first_failure(judge, program, judge.problem.tests)
            if failure is None and self.passes_counterexamples(program) and not self._breaks(program):
                return program
            if failure and not failure.certain:
                undecided = failure
        if undecided:
            raise Unscorable(
                f"the output differs from the row's ({undecided.message}), but "
                f"{undecided.doubt or 'many answers are right'}: give the row a `checker`, or filter by `is_scorable`"
            )
        return None

    def passes_counterexamples(self, program: Program) -> bool:
        if self._arena is None:
            return True
        found = [_Found.model_validate_json(path.read_bytes()) for path in sorted(self._folder.glob("*.json"))]
        tests = [Test("counterexample", one.input, one.answer) for one in found]
        failure = _first_failure(self._arena.lenient_judge, program, tests)
        return not (failure and failure.certain)

    def _breaks(self, program: Program) -> bool:
        if self._arena is None:
            return False
        outcome = attack(self._arena, program, budget=self._hints.attack_seconds)
        if outcome.status != "broken" or outcome.counterexample is None:
            return False
        found = outcome.counterexample
        kept = _Found(input=found.input, answer=found.expected)
        keep(self._folder / f"{digest(found.input)}.json", kept.model_dump(mode="json"))
        return True

    @property
    def _folder(self) -> Path:
        return cache_folder(f"{_STORE}/{self._name}")

    @cached_property
    def _judges(self) -> list[Judge]:
        """One for each reading of the tests that the reference does not rule out."""
        if len(self._readings) == 1 or not self._hints.reference:
            return self._readings
        reference = Program(self._hints.reference, ".py", "reference")
        fitting = [judge for judge in self._readings if not _first_failure(judge, reference, judge.problem.tests)]
        return fitting or self._readings

    @property
    def _judge(self) -> Judge:
        return self._judges[0]

    @cached_property
    def _arena(self) -> Arena | None:
        """None where nothing that an attack finds could be proven."""
        if not (self._hints.statement and self._hints.reference):
            return None
        reference = Program(self._hints.reference, ".py", "reference")
        if official_verdict(self._judge, reference) is not Verdict.AC:
            _log.warning("a row's reference fails its tests, so its replies are judged on those tests alone")
            return None
        arena = arena_with(self._judge).changed(references=[reference])
        return arena if arena.can_prove_legal else None


def _first_failure(judge: Judge, program: Program, tests: Sequence[Test]) -> Ruling | None:
    """A certain failure if there is one, since a program that only differs on one test may crash on the next."""
    rulings = judge.test(program, tests, until_failure=True) if tests else []
    if rulings and not rulings[-1].certain and (untried := tests[len(rulings) :]):
        rulings += judge.test(program, untried)
    failures = [ruling for ruling in rulings if ruling.verdict is not Verdict.AC]
    return max(failures, key=lambda ruling: ruling.certain, default=None)


def _problems(ground_truth: str, hints: RowSettings) -> list[Problem]:
    """One for each reading of the tests."""
    try:
        readings, function = apps_readings(ground_truth, hints.starter_code)
    except (ValueError, RecursionError) as error:
        raise UserError(f"the ground truth is not APPS's JSON of inputs and outputs: {error}") from error
    if not readings[0]:
        raise UserError("the ground truth has no tests")
    return [_problem(pairs, function, hints) for pairs in readings]


def _problem(pairs: Sequence[Pair], function: str | None, hints: RowSettings) -> Problem:
    tests = split_tests(pairs, public=len(pairs))
    problem = problem_from_statement(hints.statement, "txt", tests=tests) if hints.statement else None
    limits = Limits(hints.time_limit, hints.memory_limit)
    checker = Tool(Program(hints.checker, ".py", "checker"), "unstated") if hints.checker else None
    problem = problem or Problem("problem", Statement())
    return replace(problem, tests=tuple(tests), limits=limits, function=function, checker=checker)


def _as_json(ground_truth: GroundTruth) -> str:
    return ground_truth if isinstance(ground_truth, str) else json.dumps(ground_truth, default=list)


def _exam(ground_truth: GroundTruth, extra_info: Mapping[str, Any] | None) -> _Exam:
    text = _as_json(ground_truth)
    with _opening:
        return _open_exam(text, read_settings(RowSettings, extra_info or {}), _runner(os.getpid()))


_open_exam = lru_cache(_OPEN_PROBLEMS)(_Exam)


@cache
def _runner(_process: int) -> Runner:
    """One for each process: a forked one must not talk to its parent's workers."""
    return Runner()


def _retried(work: Callable[[], float]) -> float:
    try:
        return work()
    except Fault:
        return work()


def _or_none(work: Callable[[int], float], index: int) -> float | None:
    try:
        return _retried(lambda: work(index))
    except CountercaseError as error:
        _log.warning("a reply is left out: %s", error)
        return None
