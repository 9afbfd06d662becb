"""Polygon packages."""

import re
from collections import defaultdict
from copy import replace
from pathlib import Path

from lxml import etree

from countercase.errors import UserError
from countercase.problem.files import MIB, is_saved, read_test, read_text, within
from countercase.problem.formats.settings import Amount, SettingsFile, checked, unsupported
from countercase.problem.formats.standard_checkers import STANDARD_CHECKERS
from countercase.problem.formats.subtasks import with_dependencies
from countercase.problem.limits import limits_from
from countercase.problem.model import Problem, Program, Submission, Subtask, Test, Tool, Verdict
from countercase.problem.programs import package_program
from countercase.problem.statement import MARKUPS, problem_from_file

Element = etree._Element

_PROMISES = {
    "main": {Verdict.AC},
    "accepted": {Verdict.AC},
    "rejected": {Verdict.WA, Verdict.TLE, Verdict.RE, Verdict.MLE},
    "wrong-answer": {Verdict.WA},
    "presentation-error": {Verdict.WA},
    "time-limit-exceeded": {Verdict.TLE},
    "memory-limit-exceeded": {Verdict.MLE},
    "time-limit-exceeded-or-accepted": {Verdict.TLE, Verdict.AC},
    "time-limit-exceeded-or-memory-limit-exceeded": {Verdict.TLE, Verdict.MLE},
}
_LANGUAGES = {"python.2": "python2", "python.pypy2": "python2", "python.pypy3": "pypy", "python.pypy3-64": "pypy"}


class _Numbers(SettingsFile):
    """From an element's attributes and children."""

    points: Amount = 0
    time_limit: Amount = 0
    memory_limit: Amount = 0


def read_polygon(root: Path) -> Problem:
    manifest = root / "problem.xml"
    xml = _parsed(manifest)
    testset = _testset(xml)
    for stream, standard in (("input-file", "stdin"), ("output-file", "stdout")):
        if any(judging.get(stream, "") not in ("", standard) for judging in xml.iterfind("judging")):
            raise unsupported(root, "named files for input and output")
    statement = _statement(root, xml)
    listed = {number: _test(root, testset, number, test, statement) for number, test in _numbered(testset)}
    tests = {number: test for number, test in listed.items() if test}
    title = xml.find("names/name[@language='english']")
    name = xml.get("short-name", root.resolve().name) if title is None else title.get("value", "")
    problem = problem_from_file(statement, name, list(tests.values()))
    stated = _numbers(testset)
    absent = (
        f"{len(listed) - len(tests)} of {len(listed)} tests are left out, as only a full package has generated ones."
    )
    interactor = next(iter(_tools(root, xml, "interactor")), None)
    problem = replace(
        problem,
        limits=limits_from(stated.time_limit / 1000, stated.memory_limit / MIB, problem.limits),
        validators=(*_tools(root, xml, "validators/validator"), *_tools(root, xml, "validator")),
        interactor=interactor,
        interactive=interactor is not None,
        subtasks=_subtasks(testset, tests),
        submissions=_submissions(root, xml),
        omissions=(absent,) if len(tests) < len(listed) else (),
        folder=root,
        format="polygon",
        manifest=manifest,
    )
    return _with_checker(problem, root, xml)


def _parsed(manifest: Path) -> Element:
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True)
    try:
        return etree.fromstring(read_text(manifest, "settings file").encode(), parser)
    except etree.XMLSyntaxError as error:
        raise UserError(f"{manifest}, line {error.lineno}: this is not valid XML") from error


def _testset(xml: Element) -> Element:
    testsets = xml.findall("judging/testset")
    if not testsets:
        raise UserError("problem.xml has no <testset>")
    return max(testsets, key=lambda testset: testset.get("name") == "tests")


def _numbered(testset: Element) -> list[tuple[int, Element]]:
    return list(enumerate(testset.iterfind("tests/test"), 1))


def _numbers(element: Element) -> _Numbers:
    keys = {
        field: element.get(field) or element.findtext(field.replace("_", "-")) or 0 for field in _Numbers.model_fields
    }
    return checked(_Numbers, keys, f"problem.xml, line {element.sourceline}")


def _statement(root: Path, xml: Element) -> Path | None:
    def preference(statement: Element) -> tuple[bool, bool]:
        return statement.get("language") != "english", not statement.get("path", "").endswith(".tex")

    paths = (root / one.get("path", "") for one in sorted(xml.iterfind("statements/statement"), key=preference))
    return next((path for path in paths if path.suffix in MARKUPS and path.is_file()), None)


def _test_files(root: Path, testset: Element, number: int) -> tuple[Path, Path]:
    def path(kind: str, default: str) -> Path:
        pattern = testset.findtext(f"{kind}-path-pattern") or default
        if not re.fullmatch(r"[^%]*%\d{0,2}d[^%]*", pattern):
            raise UserError(f"problem.xml: the {kind} path pattern {pattern!r} should hold one %d")
        return within(root, root / (pattern % number))

    return path("input", "tests/%02d"), path("answer", "tests/%02d.a")


def _test(root: Path, testset: Element, number: int, element: Element, statement: Path | None) -> Test | None:
    input, answer = _test_files(root, testset, number)
    sample = element.get("sample") == "true"
    if sample and statement and not answer.exists():
        # A standard package has answers only in its statement.
        example = statement.with_name(f"example.{number:02}")
        answer = example.with_name(f"{example.name}.a")
        input = input if input.exists() else example
    if not input.exists():
        return None
    description = element.get("description", "")
    return read_test(description if is_saved(description) else f"{number:02}", input, answer, sample=sample)


def _program(root: Path, source: Element) -> Program:
    program = package_program(root, root / (source.get("path") or "?"), "files")
    return replace(program, language=_LANGUAGES.get(source.get("type", "")))


def _tools(root: Path, xml: Element, place: str) -> list[Tool]:
    return [Tool(_program(root, source), "testlib") for source in xml.iterfind(f"assets/{place}/source")]


def _with_checker(problem: Problem, root: Path, xml: Element) -> Problem:
    checker = xml.find("assets/checker")
    name = "" if checker is None else checker.get("name", "")
    standard = name.startswith("std::") and STANDARD_CHECKERS.get(Path(name[5:]).stem)
    if standard and not problem.interactor:
        return replace(problem, comparison=standard)
    return replace(problem, checker=next(iter(_tools(root, xml, "checker")), None))


def _submissions(root: Path, xml: Element) -> tuple[Submission, ...]:
    solutions = sorted(xml.iterfind("assets/solutions/solution"), key=lambda solution: solution.get("tag") != "main")
    return tuple(
        Submission(_program(root, source), frozenset(promised))
        for solution in solutions
        if (promised := _PROMISES.get(solution.get("tag", "")))
        for source in solution.iterfind("source")
    )


def _subtasks(testset: Element, tests: dict[int, Test]) -> tuple[Subtask, ...]:
    members: dict[str, dict[str, float]] = defaultdict(dict)
    for number, element in _numbered(testset):
        if number in tests:
            members[element.get("group", "")][tests[number].name] = _numbers(element).points
    groups = {group.get("name", ""): group for group in testset.iterfind("groups/group")}
    subtasks, needs = [], {}
    for name, points in members.items():
        group = groups.get(name)
        if group is not None and group.get("points-policy") == "complete-group":
            subtasks.append(Subtask(name, _numbers(group).points or sum(points.values()), tuple(points)))
            needs[name] = [needed.get("group", "") for needed in group.iterfind("dependencies/dependency")]
        else:
            subtasks += [Subtask(f"test {test}", score, (test,)) for test, score in points.items() if score]
    if not any(subtask.score for subtask in subtasks):
        return ()
    return with_dependencies(subtasks, needs, {name: tuple(points) for name, points in members.items()})


def with_polygon_test(manifest: Path, name: str) -> tuple[str, Path, Path]:
    """The manifest's text with one more test, and where that test's input and answer belong."""
    xml = _parsed(manifest)
    testset = _testset(xml)
    tests = testset.find("tests")
    etree.SubElement(
        etree.SubElement(testset, "tests") if tests is None else tests, "test", method="manual", description=name
    )
    number = len(_numbered(testset))
    for count in testset.iterfind("test-count"):
        count.text = str(number)
    text = etree.tostring(xml.getroottree(), encoding="utf-8", xml_declaration=True).decode()
    return f"{text}\n", *_test_files(manifest.parent, testset, number)
