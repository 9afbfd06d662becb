"""An ICPC package's example submissions, and the verdicts that it promises for them."""

import re
from copy import replace
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Literal

from countercase.problem.formats.settings import SettingsFile, checked, read_yaml
from countercase.problem.model import Submission, Verdict
from countercase.problem.programs import package_program

_Code = Literal["AC", "WA", "TLE", "RTE"]
_ALL_CODES: list[_Code] = ["AC", "WA", "TLE", "RTE"]
# The format has no code of its own for running out of memory.
_VERDICTS = {"AC": {Verdict.AC}, "WA": {Verdict.WA}, "TLE": {Verdict.TLE}, "RTE": {Verdict.RE, Verdict.MLE}}
_BY_FOLDER: dict[str, dict[str, list[_Code]]] = {
    "accepted": {"permitted": ["AC"]},
    "rejected": {"required": ["WA", "TLE", "RTE"]},
    "wrong_answer": {"permitted": ["AC", "WA"], "required": ["WA"]},
    "time_limit_exceeded": {"permitted": ["AC", "TLE"], "required": ["TLE"]},
    "run_time_error": {"permitted": ["AC", "RTE"], "required": ["RTE"]},
    "brute_force": {"permitted": ["AC", "TLE", "RTE"], "required": ["TLE", "RTE"]},
}
_MOST_EXPANSIONS = 1000


class _Rule(SettingsFile):
    permitted: list[_Code] = _ALL_CODES
    required: list[_Code] = _ALL_CODES
    language: str | None = None


def read_submissions(root: Path, paths: list[Path]) -> list[Submission]:
    file = root / "submissions/submissions.yaml"
    rules = {glob: checked(_Rule, rule, file) for glob, rule in read_yaml(file).items()}
    for folder, default in _BY_FOLDER.items():
        stated = rules[folder].model_dump(exclude_unset=True) if folder in rules else {}
        rules[folder] = _Rule.model_validate(default | stated)
    submissions = []
    for path in paths:
        name = PurePosixPath(path.relative_to(root / "submissions"))
        matching = [rule for glob, rule in rules.items() if _matches(glob, name)]
        codes = set(_ALL_CODES).intersection(*({*rule.permitted} & {*rule.required} for rule in matching))
        program = package_program(root, path)
        if any(rule.language == "python2" for rule in matching):
            program = replace(program, language="python2")
        submissions.append(Submission(program, frozenset(verdict for code in codes for verdict in _VERDICTS[code])))
    return submissions


def _matches(glob: str, name: PurePosixPath) -> bool:
    """Whether the glob, which may hold `*` and `{a,b}`, names a submission or its folder."""
    patterns = [glob.rstrip("/")]
    for pattern in patterns:
        if len(patterns) > _MOST_EXPANSIONS:
            break
        if braces := re.search(r"\{([^{}]*)\}", pattern):
            patterns += [
                pattern[: braces.start()] + choice + pattern[braces.end() :] for choice in braces[1].split(",")
            ]
    return any(fnmatchcase(str(name if "/" in pattern else name.parent), pattern) for pattern in patterns)
