"""OJBench: prompts in JSON Lines, and for each problem a folder in DMOJ's format."""

import zipfile
from copy import replace
from typing import Any, Literal

import yaml
from pydantic import BaseModel, Field

from countercase.experiments.data.files import DataFile
from countercase.experiments.data.parts import Pair, problem_with_stated_samples, with_stated_limits
from countercase.experiments.data.row import Row
from countercase.problem.model import Comparison, Problem, Program, Tool
from countercase.problem.programs import with_testlib

_LARGEST_TESTS = 2 << 30
# What the benchmark's own judge allows every test.
_SECONDS = 10.0
_MEGABYTES = 1024


class _OjBenchLine(BaseModel):
    id: int | str
    prompt: str
    dataset: Literal["NOI", "ICPC"]
    language: Literal["cpp", "python"]
    difficulty: str


class _Case(BaseModel):
    input: str | None = Field(None, alias="in")
    out: str | None = None
    batched: list[_Case] = []


class _CheckerArguments(BaseModel):
    files: str | list[str] = []
    type: str = "default"
    precision: int = 6


class _Checker(BaseModel):
    name: str
    args: _CheckerArguments = _CheckerArguments()


class _Init(BaseModel):
    archive: str
    test_cases: list[_Case]
    checker: _Checker | str = "standard"
    interactive: Any = None
    custom_judge: Any = None


def ojbench_row(fields: dict[str, Any], prompts: DataFile) -> Row:
    line = _OjBenchLine.model_validate(fields)
    name = f"loj-{line.id}" if isinstance(line.id, int) else line.id
    init_file = prompts.beside(f"../{line.dataset}/{_plain_name(name)}/init.yml")
    try:
        init = _Init.model_validate(yaml.safe_load(init_file.read()))
        if init.interactive or init.custom_judge:
            raise ValueError("it needs one of DMOJ's own graders")
        problem = problem_with_stated_samples(line.prompt, name, _pairs(init, init_file))
        problem = _with_checker(with_stated_limits(problem, _SECONDS, _MEGABYTES), init, init_file)
    except (OSError, KeyError, yaml.YAMLError, zipfile.BadZipFile) as error:
        raise ValueError(f"its tests cannot be read: {error}") from error
    suffix = ".cpp" if line.language == "cpp" else ".py"
    return Row(f"{name}-{line.language}", problem, split=f"{line.language}-{line.difficulty}", suffix=suffix)


def _plain_name(name: str) -> str:
    if ".." in name.split("/") or name.startswith("/"):
        raise ValueError(f"{name} is outside the problem's folder")
    return name


def _pairs(init: _Init, init_file: DataFile) -> list[Pair]:
    cases = [case for entry in init.test_cases for case in entry.batched or [entry]]
    with init_file.beside(_plain_name(init.archive)).open() as stream, zipfile.ZipFile(stream) as archive:
        if sum(member.file_size for member in archive.infolist()) > _LARGEST_TESTS:
            raise ValueError(f"its tests unpack to more than {_LARGEST_TESTS >> 20} MiB")
        names = dict.fromkeys((case.input, case.out) for case in cases)  # Batches may share tests.
        return [(archive.read(one) if one else b"", archive.read(out) if out else b"") for one, out in names]


def _with_checker(problem: Problem, init: _Init, init_file: DataFile) -> Problem:
    checker = _Checker(name=init.checker) if isinstance(init.checker, str) else init.checker
    if checker.name == "standard":
        return replace(problem, comparison=Comparison())
    if checker.name == "floats":
        tolerance = 10.0**-checker.args.precision
        return replace(problem, comparison=Comparison(tolerance, tolerance))
    if (checker.name, checker.args.type) != ("bridged", "testlib") or not checker.args.files:
        raise ValueError(f"its checker, {checker.name}, is not a standard, floats or testlib one")
    names = [checker.args.files] if isinstance(checker.args.files, str) else checker.args.files
    main, *others = sorted(names, key=lambda name: name.endswith(".h"))
    files = {name: init_file.beside(_plain_name(name)).read() for name in names}
    program = Program(files[main].decode(errors="replace"), ".cpp", main, tuple((name, files[name]) for name in others))
    return replace(problem, checker=Tool(with_testlib(program), "testlib"))
