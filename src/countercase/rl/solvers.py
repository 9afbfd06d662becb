"""A reward for training solvers: 1 for a program that passes its tests and every counterexample found so far."""

import json
import logging
import os
import threading
from collections.abc import Callable, Mapping, Sequence
from copy import replace
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, PositiveFloat, PositiveInt

from countercase.agents.hidden_judge import official_verdict
from countercase.attack.arena import Arena
from countercase.attack.search import attack
from countercase.cache import cache_folder
from countercase.errors import CountercaseError, Fault, UserError
from countercase.experiments.data.apps import apps_tests
from countercase.experiments.data.parts import split_tests
from countercase.judging.judge import Judge
from countercase.judging.runner import Runner
from countercase.judging.scores import overall
from countercase.llm.extract import extract_program
from countercase.llm.model import Message
from countercase.llm.parallel import concurrently
from countercase.problem.load import problem_from_statement
from countercase.problem.model import Limits, Problem, Program, Statement, Test, Verdict
from countercase.rl.environment import read_settings
from countercase.store import digest, write_whole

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
    """verl's shape. verl cannot skip a reply, so a failure of ours that outlasts a retry raises `Fault`."""
    exam = _exam(ground_truth, extra_info)
    return _retried(lambda: float(exam.survivor(solution_str) is not None))


def solver_reward(
    completions: Sequence[str | Sequence[Message]],
    ground_truth: Sequence[GroundTruth],
    extra_info: Sequence[Mapping[str, Any] | None] | None = None,
    **_: object,
) -> list[float | None]:
    """TRL's shape. None, for a failure of ours or an unusable row, leaves the reply out of its group."""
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


class _Exam:
    def __init__(self, ground_truth: str, hints: RowSettings, runner: Runner) -> None:
        self._judge = Judge(_problem(ground_truth, hints), runner)
        self._hints = hints
        self._name = digest(ground_truth, hints.model_dump(exclude={"attack_seconds"}))

    def survivor(self, reply: str) -> Program | None:
        """The reply's program, if it passes everything."""
        suffixes = [self._hints.suffix] if self._hints.suffix else [".py", ".cpp"]
        programs = (extract_program(reply, suffix, defines=self._judge.problem.function) for suffix in suffixes)
        program = next(filter(None, programs), None)
        if program is None or official_verdict(self._judge, program) is not Verdict.AC:
            return None
        return program if self.passes_counterexamples(program) and not self._breaks(program) else None

    def passes_counterexamples(self, program: Program) -> bool:
        if self._arena is None:
            return True
        found = [_Found.model_validate_json(path.read_bytes()) for path in sorted(self._folder.glob("*.json"))]
        tests = [Test("counterexample", one.input, one.answer) for one in found]
        return not tests or overall(self._arena.lenient_judge.test(program, tests, until_failure=True)) is Verdict.AC

    def _breaks(self, program: Program) -> bool:
        if self._arena is None:
            return False
        outcome = attack(self._arena, program, budget=self._hints.attack_seconds)
        if outcome.status != "broken" or outcome.counterexample is None:
            return False
        found = outcome.counterexample
        # Where many answers are right, only a crash or an exceeded limit is evidence.
        answer = None if self._judge.problem.comparison.many_answers else found.expected
        kept = _Found(input=found.input, answer=answer)
        write_whole(self._folder / f"{digest(found.input)}.json", kept.model_dump_json())
        return True

    @property
    def _folder(self) -> Path:
        return cache_folder(f"{_STORE}/{self._name}")

    @cached_property
    def _arena(self) -> Arena | None:
        """None where nothing that an attack finds could be proven."""
        if not (self._hints.statement and self._hints.reference):
            return None
        reference = Program(self._hints.reference, ".py", "reference")
        if official_verdict(self._judge, reference) is not Verdict.AC:
            _log.warning("a row's reference fails its tests, so its replies are judged on those tests alone")
            return None
        arena = Arena(self._judge, references=[reference])
        return arena if arena.can_prove_legal else None


def _problem(ground_truth: str, hints: RowSettings) -> Problem:
    try:
        pairs, function = apps_tests(ground_truth, hints.starter_code)
    except (ValueError, RecursionError) as error:
        raise UserError(f"the ground truth is not APPS's JSON of inputs and outputs: {error}") from error
    if not pairs:
        raise UserError("the ground truth has no tests")
    tests = split_tests(pairs, public=len(pairs))
    problem = problem_from_statement(hints.statement, "txt", tests=tests) if hints.statement else None
    limits = Limits(hints.time_limit, hints.memory_limit)
    return replace(problem or Problem("problem", Statement()), tests=tuple(tests), limits=limits, function=function)


def _exam(ground_truth: GroundTruth, extra_info: Mapping[str, Any] | None) -> _Exam:
    text = ground_truth if isinstance(ground_truth, str) else json.dumps(ground_truth, default=list)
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
