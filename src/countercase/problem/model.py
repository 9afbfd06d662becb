"""A problem and its parts, as plain data that every reader produces."""

import re
from collections.abc import Mapping
from copy import replace
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Literal

from countercase.serial import as_text

type Data = bytes | Path
"""An input, an answer or an output. Large ones stay on disk."""

SOLUTION_METHOD = "Solution"
"""As a problem's `function`: the first public method of the class `Solution`, whatever its name."""

_DECLARED_ENCODING = re.compile(r"\A((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+")


def read_data(data: Data) -> bytes:
    return data.read_bytes() if isinstance(data, Path) else data


class Verdict(StrEnum):
    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    RE = "RE"
    MLE = "MLE"
    CE = "CE"


@dataclass(frozen=True)
class Toolchain:
    """What the judge builds and runs solutions with, as far as the user has named it."""

    python: str | None = None
    compiler: str | None = None
    standard: str | None = None


UNNAMED_TOOLCHAIN = Toolchain()


@dataclass(frozen=True)
class Program:
    """Source code. Two programs that differ only in `name` are equal, so they share builds and runs."""

    source: str
    suffix: str
    """The main file's ending, such as `.cpp`. It chooses the language."""
    name: str = field(default="program", compare=False)
    """The path as the user gave it, or a label."""
    files: tuple[tuple[str, bytes], ...] = ()
    """Further files that the build needs, each with its relative path."""
    language: str | None = None
    """A name from the language table, where the suffix does not settle it."""
    saved: bytes | None = field(default=None, repr=False)
    """The file's own bytes, where encoding `source` would not give them back."""
    toolchain: Toolchain = field(default=UNNAMED_TOOLCHAIN, repr=False)
    origin: Literal["user", "package", "model"] = field(default="user", repr=False, compare=False)
    """Who vouches for it. A model's program never counts as a reference, however it is passed."""

    @staticmethod
    def from_bytes(content: bytes, suffix: str, name: str, files: tuple[tuple[str, bytes], ...] = ()) -> Program:
        program = Program(as_text(content), suffix, name, files)
        return program if program.content == content else replace(program, saved=content)

    @property
    def content(self) -> bytes:
        """What the compiler gets. Text that no file holds is UTF-8, whatever a Python `coding:` line in it says."""
        if self.saved is not None and as_text(self.saved) == self.source:
            return self.saved
        return _DECLARED_ENCODING.sub(r"\1utf-8", self.source.removeprefix("\ufeff")).encode(errors="replace")


@dataclass(frozen=True)
class Limits:
    time: float = 2.0
    """CPU seconds."""
    memory: int = 256
    """MiB."""
    output: int = 64
    """MiB."""
    defaulted: tuple[str, ...] = ()
    """Which of `time` and `memory` neither the problem nor the user gave."""


@dataclass(frozen=True)
class Test:
    __test__ = False  # Keeps pytest from collecting it.

    name: str
    input: Data
    answer: Data | None
    sample: bool = False
    official: bool = True
    """False for a test that `--save` added, whose presence does not prove it legal."""


@dataclass(frozen=True)
class Subtask:
    name: str
    score: float
    tests: tuple[str, ...]
    """Names of its tests."""
    aggregation: Literal["all", "sum"] = "all"
    """Whether the score needs every test, or is shared evenly between them."""


@dataclass(frozen=True)
class Comparison:
    """How an output is compared with an answer when there is no checker."""

    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None
    any_case: bool = False
    exact_spaces: bool = False
    many_answers: bool = False
    """Some part of the output is known to be free, so a difference after the determined opening shows nothing."""
    unplaced: str = field(default="", repr=False)
    """Why some part of the output is known neither to be determined nor to be free, as a clause for the user."""
    determined_opening: int = field(default=0, repr=False)
    """How many tokens at the start of a test case's answer are determined although the rest is not."""
    denial: str = field(default="", repr=False)
    """What the statement says to print, and nothing else, where there is no solution. That much is determined."""
    determined_length: bool = field(default=False, repr=False)
    """The first token is free, but for its length."""
    exact_integers: bool = field(default=False, repr=False)
    """The tolerance is for the reals alone: two tokens that are both written as integers must be equal."""
    doubtful_error: float | None = field(default=None, repr=False)
    """With no tolerance, two reals this close may still both be right, as a tie can be rounded either way."""

    @property
    def determined(self) -> bool:
        """Whether the statement determines every part of the output."""
        return not (self.many_answers or self.unplaced)


@dataclass(frozen=True)
class Tool:
    """A problem's own validator, checker or interactor."""

    program: Program
    convention: Literal["icpc", "testlib", "uoj", "ctd", "unstated"]
    arguments: tuple[str, ...] = ()


@dataclass(frozen=True)
class Submission:
    """A program that a package ships, with the verdicts that the package allows for it."""

    program: Program
    promised: frozenset[Verdict]


@dataclass(frozen=True)
class Statement:
    """A statement with its page markup removed. Formulas stay as written, with `_{}` and `^{}` for HTML's indices."""

    text: str = ""
    """All of it, samples included: what a model is shown."""
    sections: Mapping[str, str] = field(default_factory=dict)
    """Any of `story`, `input`, `output`, `constraints`, `interaction`, `scoring` and `notes`, without samples."""


@dataclass(frozen=True)
class Problem:
    name: str
    statement: Statement
    tests: tuple[Test, ...] = ()
    """Samples first."""
    limits: Limits = Limits()
    comparison: Comparison = Comparison()
    validators: tuple[Tool, ...] = ()
    checker: Tool | None = None
    interactor: Tool | None = None
    function: str | None = None
    """For a function-call task, its name. An input is then one JSON value a line, one for each argument."""
    subtasks: tuple[Subtask, ...] = ()
    submissions: tuple[Submission, ...] = ()
    spec_source: str | None = None
    """The folder's own `spec.py`."""
    folder: Path | None = None
    """Where saved tests go; None for a problem that has no folder of its own."""
    format: str = "plain"
    manifest: Path | None = None
    """The file that lists the tests, in formats that have one."""
    interactive: bool = False
    """Whether the problem needs an interactor, even if it has none."""
    parameters: tuple[str, ...] = ()
    """The names of the function's arguments, where the statement's examples give them."""
    omissions: tuple[str, ...] = ()
    """What the package has or names that was not read, as sentences for the user."""
    time_multiplier: float | None = None
    """In an ICPC package with no time limit, the limit is this many times its slowest accepted run."""
    time_resolution: float = 1.0
    """Such a limit is rounded up to a multiple of this many seconds."""
    toolchain: Toolchain = field(default=UNNAMED_TOOLCHAIN, repr=False)

    @property
    def samples(self) -> tuple[Test, ...]:
        return tuple(test for test in self.tests if test.sample)
