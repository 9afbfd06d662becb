"""An ICPC package's `data/`: its tests, their groups and their scores."""

from pathlib import Path
from typing import Literal

from pydantic import AliasChoices, AliasPath, Field

from countercase.problem.files import listed, read_test
from countercase.problem.formats.settings import Amount, SettingsFile, checked, read_yaml, unsupported
from countercase.problem.formats.subtasks import with_dependencies
from countercase.problem.model import Subtask, Test

_Words = str | list[str]
_GROUP_FILES = ("testdata.yaml", "test_group.yaml")
# In 2025-09 these describe one group, and are not handed down to the groups inside it.
_NOT_INHERITED = ("max_score", "score_aggregation", "require_pass", "scoring")


class TestGroup(SettingsFile):
    """The keys of both versions."""

    name: str
    input_validator_flags: str | dict[str, str] = ""
    output_validator_flags: str | dict[str, str] = ""
    grader_flags: str = ""
    accept_score: Amount = 1
    input_validator_args: _Words | dict[str, _Words] = ""
    output_validator_args: _Words = ""
    args: _Words = ""
    # The drafts of 2025-09 kept these two under `scoring`, and packages still do.
    max_score: Amount | Literal["unbounded"] | None = Field(
        None, validation_alias=AliasChoices("max_score", AliasPath("scoring", "score"))
    )
    score_aggregation: Literal["pass-fail", "sum", "min"] | None = Field(
        None, validation_alias=AliasChoices("score_aggregation", AliasPath("scoring", "aggregation"))
    )
    require_pass: _Words = Field(default_factory=list)

    @property
    def checker_arguments(self) -> tuple[str, ...]:
        flags = self.output_validator_flags
        return _words(self.output_validator_args or (flags if isinstance(flags, str) else flags.get("flags", "")))

    def validator_arguments(self, validator: Path) -> tuple[str, ...]:
        given = self.input_validator_args or self.input_validator_flags
        if not isinstance(given, dict):
            return _words(given)
        if given.get("name") in (validator.name, validator.stem):
            return _words(given.get("flags", ""))
        return _words(given.get(validator.name) or given.get(validator.stem, ""))


def _words(given: _Words) -> tuple[str, ...]:
    return tuple(given.split() if isinstance(given, str) else given)


def read_tests(root: Path) -> list[Test]:
    if any(root.glob("data/**/*.files")):
        raise unsupported(root, "tests that come as files")
    return [
        read_test(
            input.relative_to(root / "data").with_suffix("").as_posix(),
            input,
            input.with_suffix(".ans"),
            sample=folder == "sample",
        )
        for folder in ("sample", "secret")
        for input in listed(root.glob(f"data/{folder}/**/*.in"))
    ]


def group_folders(root: Path) -> list[Path]:
    """`data/secret`, then the folders in it."""
    return [root / "data/secret", *(path for path in listed(root.glob("data/secret/*")) if path.is_dir())]


def read_groups(root: Path) -> list[TestGroup]:
    def keys(folder: Path, outer: dict[str, object]) -> dict[str, object]:
        found = {key: value for key, value in outer.items() if key not in _NOT_INHERITED}
        for name in _GROUP_FILES:
            found |= read_yaml(folder / name)
        return found | {"name": folder.relative_to(root / "data").as_posix()}

    secret, *inner = group_folders(root)
    shared = keys(secret, keys(root / "data", {}))
    groups = [
        checked(TestGroup, shared, secret),
        *(checked(TestGroup, keys(folder, shared), folder) for folder in inner),
    ]
    if any(group.args for group in groups):
        raise unsupported(root, "command-line arguments for submissions")
    return groups


def read_subtasks(groups: list[TestGroup], tests: list[Test], *, legacy: bool) -> tuple[Subtask, ...]:
    def names(group: str) -> tuple[str, ...]:
        return tuple(test.name for test in tests if test.name.startswith(f"{group}/"))

    secret, *inner = groups
    if legacy:
        return tuple(_legacy_subtask(group, names(group.name)) for group in inner or [secret])
    scored = [group for group in inner if isinstance(group.max_score, float)]
    if not scored or secret.score_aggregation in ("pass-fail", "min"):
        score = secret.max_score if isinstance(secret.max_score, float) else 100
        whole = secret.score_aggregation in ("pass-fail", "min")
        return (Subtask(secret.name, score, names(secret.name), "all" if whole else "sum"),)
    subtasks = [
        Subtask(
            group.name,
            float(group.max_score or 0),
            names(group.name),
            "sum" if group.score_aggregation == "sum" else "all",
        )
        for group in scored
    ]
    needs = {group.name: _words(group.require_pass) + _words(secret.require_pass) for group in scored}
    return with_dependencies(subtasks, needs, {"sample": names("sample")})


def _legacy_subtask(group: TestGroup, tests: tuple[str, ...]) -> Subtask:
    flags = group.grader_flags.split()
    if "min" in flags:
        return Subtask(group.name, group.accept_score, tests)
    averaged = "avg" in flags or "max" in flags
    return Subtask(group.name, group.accept_score * (1 if averaged else len(tests)), tests, "sum")
