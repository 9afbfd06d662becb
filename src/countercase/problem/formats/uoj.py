"""UOJ's data folders."""

import re
from copy import replace
from pathlib import Path

from countercase.errors import UserError
from countercase.problem.files import listed, read_test, read_text, within
from countercase.problem.formats.folder import statement_in
from countercase.problem.formats.settings import unsupported
from countercase.problem.formats.standard_checkers import STANDARD_CHECKERS
from countercase.problem.formats.subtasks import with_dependencies
from countercase.problem.limits import limits_from
from countercase.problem.model import Comparison, Problem, Program, Submission, Subtask, Test, Tool, Verdict
from countercase.problem.programs import SOURCE_SUFFIXES, package_program
from countercase.problem.statement import problem_from_file

# The line-by-line checkers have no source here to build. Comparing tokens accepts all that they accept.
_BUILT_IN_CHECKERS = STANDARD_CHECKERS | dict.fromkeys(("lcmp", "fcmp", "bcmp"), Comparison())
_UNSUPPORTED = {"submit_answer": "answers in place of programs", "with_implementer": "a grader linked to the program"}
_MOST_TESTS = 10_000


class _Conf:
    """`problem.conf`: a key and its value on each line."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = read_text(path, "source file")
        self.values = dict(re.findall(r"^[ \t]*(\S+)[ \t]+(\S+)", self.text, re.MULTILINE))

    def number(self, key: str, default: float = 0) -> float:
        if key in self.values and not re.fullmatch(r"\d{1,9}(?:\.\d+)?", self.values[key]):
            raise UserError(f"{self.path}: {key} should be a number, not {self.values[key]}")
        return float(self.values.get(key, default))

    def up_to(self, key: str, default: int = 0) -> range:
        """From 1 to the key's value."""
        if self.number(key) > _MOST_TESTS:
            raise UserError(f"{self.path}: {key} is past the limit of {_MOST_TESTS:,}")
        return range(1, int(self.number(key, default)) + 1)

    def test_files(self, prefix: str, number: int) -> tuple[Path, Path]:
        def path(kind: str) -> Path:
            stem, suffix = self.values.get(f"{kind}_pre", kind), self.values.get(f"{kind}_suf", "txt")
            return within(self.path.parent, self.path.parent / f"{prefix}{stem}{number}.{suffix}")

        return path("input"), path("output")


def read_uoj(root: Path) -> Problem:
    conf = _Conf(root / "problem.conf")
    for key, feature in _UNSUPPORTED.items():
        if conf.values.get(key) == "on":
            raise unsupported(root, feature)
    if conf.values.get("use_builtin_judger") == "off":
        raise unsupported(root, "a judger of its own")
    problem = problem_from_file(statement_in(root), root.resolve().name, _tests(conf))
    limits = limits_from(conf.number("time_limit"), conf.number("memory_limit"), problem.limits)
    interactive = conf.values.get("interaction_mode") == "on"
    problem = replace(
        problem,
        limits=replace(limits, output=int(conf.number("output_limit")) or limits.output),
        validators=tuple(Tool(program, "testlib") for program in _programs(root, "val")),
        interactor=next((Tool(program, "uoj") for program in _programs(root, "interactor") if interactive), None),
        interactive=interactive,
        subtasks=_subtasks(conf),
        submissions=tuple(Submission(program, frozenset({Verdict.AC})) for program in _programs(root, "std")),
        folder=root,
        format="uoj",
        manifest=conf.path,
    )
    if built_in := conf.values.get("use_builtin_checker"):
        if built_in not in _BUILT_IN_CHECKERS:
            raise unsupported(root, f"the built-in checker {built_in}")
        return replace(problem, comparison=_BUILT_IN_CHECKERS[built_in])
    return replace(problem, checker=next((Tool(program, "uoj") for program in _programs(root, "chk")), None))


def _programs(root: Path, stem: str) -> list[Program]:
    paths = listed(root.glob(f"{stem}.*"))
    return [package_program(root, path, "require") for path in paths if path.suffix in SOURCE_SUFFIXES]


def _tests(conf: _Conf) -> list[Test]:
    """The first extra tests are the samples. The other extra tests are where hacks go."""
    samples = conf.up_to("n_sample_tests")
    main = [read_test(str(number), *conf.test_files("", number)) for number in conf.up_to("n_tests", 10)]
    return main + [
        replace(
            read_test(f"ex_{number}", *conf.test_files("ex_", number)),
            sample=number in samples,
            official=number in samples,
        )
        for number in conf.up_to("n_ex_tests")
    ]


def _subtasks(conf: _Conf) -> tuple[Subtask, ...]:
    tests, numbers = conf.up_to("n_tests", 10), conf.up_to("n_subtasks")
    if not numbers:
        scores = {str(test): conf.number(f"point_score_{test}", 100 / len(tests)) for test in tests}
        if len(set(scores.values())) == 1:
            return (Subtask("tests", sum(scores.values()), tuple(scores), "sum"),)
        return tuple(Subtask(f"test {test}", score, (test,)) for test, score in scores.items())
    ends = [0, *(int(conf.number(f"subtask_end_{number}", len(tests))) for number in numbers)]
    subtasks = [
        Subtask(
            str(number),
            conf.number(f"subtask_score_{number}", 100 / len(numbers)),
            tuple(map(str, tests[ends[number - 1] : ends[number]])),
            "sum" if conf.values.get(f"subtask_type_{number}") == "sum" else "all",
        )
        for number in numbers
    ]
    needs: dict[str, list[str]] = {}
    for key, value in conf.values.items():
        if dependent := re.fullmatch(r"subtask_dependence_(\d+)(?:_\d+)?", key):
            needs.setdefault(dependent[1], []).append(value)
    return with_dependencies(subtasks, needs, {})


def with_uoj_test(manifest: Path) -> tuple[str, Path, Path]:
    """The manifest's text with one more extra test, and where that test's input and answer belong."""
    conf = _Conf(manifest)
    number = len(conf.up_to("n_ex_tests")) + 1
    text, found = re.subn(r"^[ \t]*n_ex_tests\b.*", f"n_ex_tests {number}", conf.text, flags=re.MULTILINE)
    return text if found else f"{text.rstrip()}\nn_ex_tests {number}\n", *conf.test_files("ex_", number)
