"""The options that every command shares, and what they open."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import replace
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, TypedDict, cast

from countercase.errors import UserError
from countercase.judging.interaction import require_interactor
from countercase.judging.judge import Judge
from countercase.judging.runner import Runner
from countercase.judging.toolchains import check_toolchain
from countercase.problem.limits import limits_from
from countercase.problem.load import load_problem, load_program
from countercase.problem.model import UNNAMED_TOOLCHAIN, Problem, Program, Toolchain
from countercase.progress import Progress, silent

if TYPE_CHECKING:
    from countercase.llm.model import Model

type ProblemLike = Problem | str | os.PathLike[str]
type ProgramLike = Program | str | os.PathLike[str]

DEFAULT_BUDGET = 10.0


class Options(TypedDict, total=False):
    """Keyword arguments of every command. None means the default."""

    budget: float | None
    time_limit: float | None
    memory_limit: int | None
    python: str | None
    compiler: str | None
    std: str | None
    seed: int | None
    jobs: int | None
    sandbox: bool | None
    model: str | Model | None
    base_url: str | None
    max_tokens: int | None
    max_calls: int | None
    progress: Progress | None
    runner: Runner | None
    """Lasting workers to share between calls, in place of `jobs` and `sandbox`."""


@dataclass
class Workspace:
    judge: Judge
    options: Options

    @property
    def problem(self) -> Problem:
        return self.judge.problem

    @property
    def budget(self) -> float:
        budget = self.options.get("budget")
        return DEFAULT_BUDGET if budget is None else budget

    @property
    def seed(self) -> int:
        return self.options.get("seed") or 0

    @property
    def progress(self) -> Progress:
        return self.options.get("progress") or silent

    @cached_property
    def model(self) -> Model | None:
        return model_from(self.options)

    def solutions(self, given: ProgramLike | Sequence[ProgramLike]) -> list[Program]:
        """The user's programs, once it is known that the named toolchain is for them."""
        programs = as_programs(given)
        check_toolchain(self.problem.toolchain, programs)
        return programs

    def required_model(self, purpose: str) -> Model:
        if self.model is None:
            raise UserError(f"{purpose} needs a model: name one with --model, and its server with --base-url")
        return self.model


def model_from(options: Options) -> Model | None:
    """The model that the user named, if any."""
    model = options.get("model")
    if not isinstance(model, str):
        return model
    from countercase.llm.client import connect

    return connect(
        model,
        base_url=options.get("base_url"),
        max_tokens=options.get("max_tokens"),
        max_calls=options.get("max_calls"),
    )


def as_program(program: ProgramLike) -> Program:
    return program if isinstance(program, Program) else load_program(program)


def listed[Named: ProgramLike](given: Named | Sequence[Named]) -> list[Named]:
    """A lone name, path or program stands for a list of one."""
    return [cast(Named, given)] if isinstance(given, Program | str | os.PathLike) else list(given)


def as_programs(given: ProgramLike | Sequence[ProgramLike]) -> list[Program]:
    return [as_program(program) for program in listed(given)]


def check_counts(least: int = 1, /, **counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and count < least:
            raise UserError(f"--{name.replace('_', '-')} must be at least {least}, not {count}")


def check_options(options: Options) -> None:
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"unknown option {min(unknown)!r}")
    for name in ("budget", "time_limit", "memory_limit", "jobs", "max_tokens", "max_calls"):
        value = options.get(name)
        if isinstance(value, int | float) and not 0 < value < inf:
            raise UserError(f"--{name.replace('_', '-')} must be a positive number, not {value}")
    check_toolchain(toolchain_from(options))


def toolchain_from(options: Options) -> Toolchain:
    names = (options.get("python"), options.get("compiler"), options.get("std"))
    return Toolchain(*(str(name) if name else None for name in names))


def with_options(problem: Problem, options: Options) -> Problem:
    """Under the limits and on the toolchain that the user has named."""
    limits = limits_from(options.get("time_limit"), options.get("memory_limit"), problem.limits)
    named = toolchain_from(options)
    return replace(problem, limits=limits, toolchain=problem.toolchain if named == UNNAMED_TOOLCHAIN else named)


@contextmanager
def open_runner(options: Options) -> Iterator[Runner]:
    check_options(options)
    if shared := options.get("runner"):
        yield shared
        return
    with Runner(jobs=options.get("jobs"), sandbox=options.get("sandbox") is not False) as runner:
        yield runner


@contextmanager
def open_workspace(problem: ProblemLike, options: Options, *, needs_interactor: bool = True) -> Iterator[Workspace]:
    with open_runner(options) as runner:
        loaded = problem if isinstance(problem, Problem) else load_problem(problem)
        if needs_interactor and loaded is not problem:
            require_interactor(loaded)
        yield Workspace(Judge(with_options(loaded, options), runner), options)
