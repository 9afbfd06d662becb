"""Competitive Companion's JSON: as it posts it, as cph keeps it, and as a plain folder's `problem.json`."""

import json
import re
from copy import replace
from itertools import count
from pathlib import Path

from pydantic import ConfigDict, Field
from pydantic.alias_generators import to_camel

from countercase.problem.comparison import stated_comparison
from countercase.problem.files import as_judged, is_saved, read_text
from countercase.problem.formats.folder import SETTINGS_FILE, TEST_FOLDER, statement_in
from countercase.problem.formats.settings import Amount, SettingsFile, read_json
from countercase.problem.limits import limits_from
from countercase.problem.model import Problem, Test
from countercase.problem.statement import problem_from_file

_LONGEST_FOLDER_NAME = 60


class _Keys(SettingsFile):
    model_config = ConfigDict(alias_generator=to_camel)


class _Test(_Keys):
    input: str
    output: str = ""
    name: str = ""


class _Batch(_Keys):
    id: str = ""
    size: int = 1


class _Facts(_Keys):
    name: str = ""
    url: str = ""
    interactive: bool | None = None
    time_limit: Amount | None = None
    """Milliseconds."""
    memory_limit: Amount | None = None


class CompanionTask(_Facts):
    tests: list[_Test] = Field(max_length=1000)
    batch: _Batch = Field(default_factory=_Batch)


class _Overrides(_Facts):
    """With our own keys, for what a statement does not say or was read wrongly."""

    function: str | None = None
    tolerance: Amount | None = None
    any_case: bool | None = None
    many_answers: bool | None = None
    exact_spaces: bool | None = None


def with_settings(problem: Problem, path: Path) -> Problem:
    settings = read_json(_Overrides, path)
    flags = settings.model_dump(include={"any_case", "many_answers", "exact_spaces"}, exclude_none=True)
    if settings.many_answers is not None:
        flags |= {"unplaced": "", "determined_opening": 0, "denial": "", "determined_length": False}
    if settings.tolerance is not None:
        flags |= {"doubtful_error": None, "exact_integers": False}
        flags |= dict.fromkeys(("absolute_tolerance", "relative_tolerance"), settings.tolerance or None)
    comparison = replace(problem.comparison, **flags)
    return replace(
        _with_facts(problem, settings), comparison=comparison, function=settings.function or problem.function
    )


def _with_facts(problem: Problem, facts: _Facts) -> Problem:
    return replace(
        problem,
        name=facts.name or problem.name,
        limits=limits_from((facts.time_limit or 0) / 1000, facts.memory_limit, problem.limits),
        interactive=problem.interactive if facts.interactive is None else facts.interactive,
    )


def read_cph(path: Path) -> Problem:
    task = read_json(CompanionTask, path)
    tests = [_test(test, number) for number, test in enumerate(task.tests, 1)]
    folder = path.parent.resolve().parent if path.parent.resolve().name == ".cph" else path.parent
    # The files of several problems may share a folder, and its statement is then no guide.
    alone = len(list(path.parent.glob("*.prob"))) <= 1
    problem = problem_from_file(statement_in(folder) if alone else None, task.name or path.stem, tests)
    if not problem.statement.text:
        problem = replace(problem, comparison=stated_comparison(problem.statement, problem.samples))
    return replace(_with_facts(problem, task), folder=folder if alone else None, format="cph", manifest=path)


def _test(test: _Test, number: int) -> Test:
    answer = as_judged(test.output.encode()) if test.output.strip() else None
    official = not is_saved(test.name)
    name = f"sample-{number}" if official else test.name
    return Test(name, as_judged(test.input.encode()), answer, official and answer is not None, official)


def with_cph_test(path: Path, name: str, input: bytes, answer: bytes | None) -> str:
    """The file's text with one more test, and with every key that cph keeps there."""
    data = json.loads(read_text(path, "settings file"))
    ids = [test["id"] for test in data["tests"] if isinstance(test.get("id"), int)]
    texts = {"input": input.decode(errors="replace"), "output": (answer or b"").decode(errors="replace")}
    data["tests"].append({"id": max(ids, default=0) + 1, "name": name, **texts})
    return json.dumps(data)


def write_task(task: CompanionTask, parent: Path) -> Path:
    """A new plain folder. If the same problem has one already, that is left as it is."""
    stem = re.sub(r"[\W_]+", "-", task.name.lower())[:_LONGEST_FOLDER_NAME].strip("-") or "problem"
    settings = task.model_dump_json(include=set(_Facts.model_fields), by_alias=True, exclude_none=True, indent=2)
    for number in count(1):
        folder = parent / (stem if number == 1 else f"{stem}-{number}")
        if not (folder.exists() or folder.is_symlink()):
            break
        if (
            task.url
            and (folder / SETTINGS_FILE).is_file()
            and json.dumps(task.url, ensure_ascii=False) in read_text(folder / SETTINGS_FILE, "settings file")
        ):
            return folder
    (folder / TEST_FOLDER).mkdir(parents=True)
    for number, test in enumerate(task.tests, 1):
        for suffix, text in (("in", test.input), ("out", test.output)):
            (folder / TEST_FOLDER / f"sample-{number}.{suffix}").write_bytes(as_judged(text.encode()))
    (folder / SETTINGS_FILE).write_text(settings + "\n", encoding="utf-8")
    return folder
