"""ICPC problem packages, in the legacy version and in 2025-09."""

import re
from copy import replace
from pathlib import Path

from pydantic import Field

from countercase.errors import UserError
from countercase.problem.files import listed, read_text
from countercase.problem.formats.icpc_data import TestGroup, read_groups, read_subtasks, read_tests
from countercase.problem.formats.icpc_submissions import read_submissions
from countercase.problem.formats.settings import Amount, SettingsFile, checked, read_yaml, unsupported
from countercase.problem.limits import limits_from
from countercase.problem.model import Comparison, Limits, Problem, Program, Test, Tool
from countercase.problem.programs import BUILT_SUFFIXES, HEADER_SUFFIXES, package_program
from countercase.problem.statement import MARKUPS, problem_from_file, problem_from_statement

_TYPICAL_LIMITS = Limits(memory=2048, defaulted=("time", "memory"))
_NOT_PROGRAMS = (*HEADER_SUFFIXES, *BUILT_SUFFIXES, ".md", ".txt", ".yaml", ".viva")
_CONSTANT = re.compile(r"\{\{([\w.]+)\}\}|\\constant\{([\w.]+)\}")


class _Multipliers(SettingsFile):
    ac_to_time_limit: Amount = 2


class _Limits(SettingsFile):
    time_limit: Amount | None = None
    time_multiplier: Amount = 5
    time_multipliers: _Multipliers = Field(default_factory=_Multipliers)
    time_resolution: Amount = 1
    memory: Amount | None = None
    output: Amount = 0


class _Metadata(SettingsFile):
    problem_format_version: str = "legacy"
    name: str | dict[str, str] = ""
    type: str | list[str] = "pass-fail"
    validation: str = "default"
    validator_flags: str = ""
    limits: _Limits = Field(default_factory=_Limits)
    constants: dict[str, str | dict[str, str]] = Field(default_factory=dict)

    @property
    def legacy(self) -> bool:
        return self.problem_format_version.startswith("legacy")

    @property
    def kinds(self) -> set[str]:
        return {*(self.type.split() if isinstance(self.type, str) else self.type), *self.validation.split()}

    def filled_in(self, text: str) -> str:
        """With the package's constants in place of their names."""

        def value(found: re.Match[str]) -> str:
            name, _, variant = (found[1] or found[2]).partition(".")
            constant = self.constants.get(name, {})
            return ({"value": constant} if isinstance(constant, str) else constant).get(variant or "value", found[0])

        return _CONSTANT.sub(value, text)

    def filled_program(self, program: Program) -> Program:
        files = tuple(
            (name, self.filled_in(data.decode(errors="surrogateescape")).encode(errors="surrogateescape"))
            for name, data in program.files
        )
        return replace(program, source=self.filled_in(program.source), files=files)


def read_icpc(root: Path) -> Problem:
    path = root / "problem.yaml"
    metadata = checked(_Metadata, read_yaml(path), path)
    if kinds := metadata.kinds & {"multi-pass", "submit-answer"}:
        raise unsupported(root, f"the problem type {min(kinds)}")
    if any(root.glob("include/*/*")):
        raise unsupported(root, "files that are included in every submission")
    groups, tests = read_groups(root), read_tests(root)
    problem = _from_statement(root, metadata, tests)
    submissions = read_submissions(root, _programs_in(root, "submissions/*"))
    scored = "scoring" in metadata.kinds
    omissions = [f"{path.name} is in VIVA, which is not run." for path in root.glob("input*validators/*.viva")]
    if scored and (root / "graders").exists():
        omissions.append("The custom grader is not run, so scores follow the default rules.")
    problem = replace(
        problem,
        tests=tuple(tests),
        limits=_limits(root, metadata.limits),
        time_multiplier=metadata.limits.time_multiplier
        if metadata.legacy
        else metadata.limits.time_multipliers.ac_to_time_limit,
        time_resolution=metadata.limits.time_resolution or 1,
        validators=_validators(root, metadata, groups[-1]),
        subtasks=read_subtasks(groups, tests, legacy=metadata.legacy) if scored else (),
        submissions=tuple(replace(one, program=metadata.filled_program(one.program)) for one in submissions),
        interactive="interactive" in metadata.kinds,
        omissions=tuple(omissions),
        folder=root,
        format="icpc",
    )
    return _with_output_validation(problem, root, metadata, groups)


def _from_statement(root: Path, metadata: _Metadata, tests: list[Test]) -> Problem:
    name = metadata.name if isinstance(metadata.name, str) else metadata.name.get("en")
    name = name or root.resolve().name
    paths = [path for folder in ("statement", "problem_statement") for path in listed(root.glob(f"{folder}/problem.*"))]
    readable = [path for path in paths if path.suffix in MARKUPS]
    if not readable:
        return problem_from_file(None, name, tests)
    path = max(readable, key=lambda path: path.stem in ("problem", "problem.en"))
    text = metadata.filled_in(read_text(path, "statement"))
    return problem_from_statement(text, MARKUPS[path.suffix], name=name, tests=tests, folder=path.parent)


def _limits(root: Path, stated: _Limits) -> Limits:
    """DOMjudge and Kattis keep a legacy package's time limit in files of their own."""
    time = stated.time_limit
    for name, prefix in (("domjudge-problem.ini", r"timelimit\s*=\s*['\"]?"), (".timelimit", "")):
        text = read_text(root / name, "settings file") if (root / name).exists() else ""
        if found := re.search(rf"^{prefix}(\d{{1,6}}(?:\.\d+)?)", text, re.MULTILINE):
            time = time or float(found[1])
    limits = limits_from(time, stated.memory, _TYPICAL_LIMITS)
    return replace(limits, output=round(stated.output) or limits.output)


def _programs_in(root: Path, *folders: str) -> list[Path]:
    paths = listed(path for folder in folders for path in root.glob(f"{folder}/*"))
    # A file with no ending is a README or a compiled program.
    return [
        path
        for path in paths
        if path.suffix not in _NOT_PROGRAMS and (path.suffix or (path.is_dir() and path.name != "__pycache__"))
    ]


def _validators(root: Path, metadata: _Metadata, widest: TestGroup) -> tuple[Tool, ...]:
    """With the last group's arguments: by custom, that subtask has no constraints but the problem's own."""
    return tuple(
        Tool(
            metadata.filled_program(package_program(root, path)),
            "ctd" if path.suffix == ".ctd" else "icpc",
            () if path.suffix == ".ctd" else tuple(map(metadata.filled_in, widest.validator_arguments(path))),
        )
        for path in _programs_in(root, "input_validators", "input_format_validators")
    )


def _with_output_validation(problem: Problem, root: Path, metadata: _Metadata, groups: list[TestGroup]) -> Problem:
    if len({group.checker_arguments for group in groups[1:]}) > 1:
        raise unsupported(root, "output validator arguments that differ between groups")
    flags = (*metadata.validator_flags.split(), *map(metadata.filled_in, groups[-1].checker_arguments))
    single = root / "output_validator"
    paths = [single] if single.is_dir() else _programs_in(root, "output_validators")
    if not (problem.interactive or ("custom" in metadata.kinds if metadata.legacy else paths)):
        return replace(problem, comparison=_default_validator(flags, root))
    if len(paths) != 1:
        raise UserError(f"{root} should have one output validator, but has {len(paths)}")
    tool = Tool(metadata.filled_program(package_program(root, paths[0])), "icpc", flags)
    return replace(problem, interactor=tool) if problem.interactive else replace(problem, checker=tool)


class _Tolerances(SettingsFile):
    float_tolerance: Amount | None = None
    float_absolute_tolerance: Amount | None = None
    float_relative_tolerance: Amount | None = None


def _default_validator(flags: tuple[str, ...], root: Path) -> Comparison:
    stated = checked(_Tolerances, dict(zip(flags, (*flags[1:], ""), strict=False)), f"the validator flags of {root}")
    return Comparison(
        absolute_tolerance=stated.float_absolute_tolerance or stated.float_tolerance,
        relative_tolerance=stated.float_relative_tolerance or stated.float_tolerance,
        any_case="case_sensitive" not in flags,
        exact_spaces="space_change_sensitive" in flags,
    )
