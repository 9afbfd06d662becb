"""The table of programs by tests."""

from collections import Counter
from itertools import batched

from rich.console import Console
from rich.table import Table
from rich.text import Text

from countercase.cli.shell import printable
from countercase.commands.judge import JudgedProgram, JudgedTest, JudgeResult
from countercase.problem.model import Verdict

_TESTS_IN_A_GROUP = 10
_MOST_NAMED_COLUMNS = 6
_COLOURS = {Verdict.AC: "green", Verdict.WA: "red", Verdict.TLE: "magenta", Verdict.MLE: "blue"}
_LEGEND = "Tests in tens: . AC, W WA, T TLE, R RE, M MLE, C CE, ? undecided, - not run"


def render(console: Console, result: JudgeResult) -> None:
    console.print(printable(_heading(result)))
    table = _table(result, named_columns=True) if len(result.tests) <= _MOST_NAMED_COLUMNS else None
    if table and console.measure(table).maximum < console.width:
        console.print(table)
    else:
        console.print(_table(result, named_columns=False))
        console.print(_LEGEND, style="dim")
    for program in result.programs:
        for note in _notes(program):
            console.print(printable(f"{program.name}: {note}"), soft_wrap=True)
    for warning in (*result.omissions, *_doubts_about_time_limit(result)):
        console.print(printable(warning), style="yellow", soft_wrap=True)
    if promises := Counter(program.kept for program in result.programs if program.promised):
        console.print(f"{promises[True]} as promised, {promises[False]} not, {promises[None]} skipped.")


def _heading(result: JudgeResult) -> str:
    limits = result.limits
    origin = {name: " (default)" if name in limits.defaulted else "" for name in ("time", "memory")}
    if result.time_limit_derived:
        origin["time"] = " (from the accepted submissions)"
    tests = f"{len(result.tests)} test{'s' * (len(result.tests) != 1)}"
    return f"{result.problem}: {tests}, {limits.time:g} s{origin['time']}, {limits.memory} MB{origin['memory']}"


def _table(result: JudgeResult, *, named_columns: bool) -> Table:
    scored = any(program.subtasks for program in result.programs)
    table = Table(box=None, pad_edge=False)
    table.add_column("program", overflow="fold")
    for heading in ("verdict", "passed", *["score"] * scored, "time", "memory"):
        table.add_column(heading, no_wrap=True, justify="left" if heading == "verdict" else "right")
    for heading in result.tests if named_columns else ["tests"]:
        table.add_column(printable(heading), overflow="fold")
    for program in result.programs:
        if program.verdict is None:
            table.add_row(printable(program.name), "skipped", style="dim")
            continue
        table.add_row(
            printable(program.name),
            Text(program.verdict + " !" * (program.kept is False), _colour(program.verdict)),
            f"{sum(test.verdict == Verdict.AC and test.certain for test in program.tests)}/{len(result.tests)}",
            *[f"{program.score:.4g}"] * scored,
            f"{max(test.time for test in program.tests):.2f} s",
            f"{max(test.memory for test in program.tests):.0f} MB",
            *(map(_cell, program.tests) if named_columns else [_marks(program, len(result.tests))]),
        )
    return table


def _colour(verdict: Verdict) -> str:
    return _COLOURS.get(verdict, "yellow")


def _cell(test: JudgedTest) -> Text:
    return Text(test.verdict + "?" * (not test.certain), _colour(test.verdict))


def _marks(program: JudgedProgram, count: int) -> Text:
    marks = [(_mark(test), _colour(test.verdict)) for test in program.tests]
    marks += [("-", "dim")] * (count - len(marks))
    return Text(" ").join(Text.assemble(*group) for group in batched(marks, _TESTS_IN_A_GROUP, strict=False))


def _mark(test: JudgedTest) -> str:
    if not test.certain:
        return "?"
    return "." if test.verdict == Verdict.AC else test.verdict[0]


def _notes(program: JudgedProgram) -> list[str]:
    """Why it was skipped, the promise that it breaks, its first failure of each kind, and its points."""
    notes = [f"skipped: {program.skipped}"] if program.skipped else []
    if program.promised and program.kept is False:
        notes.append(f"its folder promises {' or '.join(sorted(program.promised))}, but it gets {program.verdict}")
    first_failures: dict[Verdict, JudgedTest] = {}
    for test in program.tests:
        if test.verdict != Verdict.AC and not program.kept:
            first_failures.setdefault(test.verdict, test)
    notes += map(_failure, first_failures.values())
    if unanswered := sum(test.verdict == Verdict.AC and not test.certain for test in program.tests):
        notes.append(f"no answer to compare with on {unanswered} of its tests")
    if program.subtasks:
        notes.append("points: " + ", ".join(f"{name} {points:g}" for name, points in program.subtasks.items()))
    return notes


def _doubts_about_time_limit(result: JudgeResult) -> list[str]:
    too_fast = any(
        program.kept is False and program.promised == frozenset({Verdict.TLE}) for program in result.programs
    )
    if not (too_fast and result.time_limit_derived):
        return []
    accepted = (program for program in result.programs if program.kept and program.promised == frozenset({Verdict.AC}))
    seconds, name = max((test.time, program.name) for program in accepted for test in program.tests)
    return [f"The time limit follows from {name}, which takes {seconds:.2f} s. Set another with --time-limit."]


def _failure(test: JudgedTest) -> str:
    doubt = "" if test.certain else f" ({test.remedy or 'many answers may be right: pass --checker to decide'})"
    if test.verdict == Verdict.CE:
        return f"CE: {test.message}{doubt}"
    return f"{test.verdict} on {test.name}: {test.message}{doubt}"
