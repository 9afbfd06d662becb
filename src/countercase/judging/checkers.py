"""Ask a problem's own checker whether outputs are right, in the ICPC, testlib or UOJ convention."""

import math
import re
from collections.abc import Iterator, Sequence
from copy import replace
from typing import NamedTuple

from countercase.errors import Fault, UserError
from countercase.judging import tools
from countercase.judging.results import Ruling, Run
from countercase.judging.runner import Runner
from countercase.problem.model import Data, Test, Tool, Verdict, read_data
from countercase.serial import as_text

ICPC_ARGUMENTS = ("input", "answer", "feedback/")
FEEDBACK_FOLDER = {"feedback/": b""}
_MESSAGE, _ERROR = "feedback/judgemessage.txt", "feedback/judgeerror.txt"
_POINTS, _SHARE = "feedback/score.txt", "feedback/score_multiplier.txt"
FEEDBACK_FILES = (_MESSAGE, _ERROR, _POINTS, _SHARE)

_TESTLIB_REJECTIONS = (1, 2, 4, 8)  # Wrong answer, presentation error, extra output, early end.
_TESTLIB_POINTS = 7
_NUMBER = r"(\d+\.?\d*(?:[eE][+-]?\d+)?|\.\d+)"
_SAID_POINTS = re.compile(rf"^points {_NUMBER}", re.MULTILINE)
_SAID = re.compile(r"^(ok|points|wrong|unexpected|partially|FAIL)\b", re.MULTILINE)
_SAYS_WRONG = re.compile(r"\b(?:WA|wrong|incorrect|rejected)\b", re.IGNORECASE)
_LAST_NUMBER = re.compile(rb"(?<!\S)-?\d+(?=\s*\Z)")
_ANSWERS_TO_SPOIL = 3


class Question(NamedTuple):
    input: Data
    answer: Data
    run: Run


def ready(checker: Tool, tests: Sequence[Test], runner: Runner) -> Tool:
    """The checker, built. An unstated convention becomes the one under which it accepts an official answer."""
    checker = tools.built(checker, "checker", runner)
    if checker.convention != "unstated":
        return checker
    guesses = tools.in_each_convention(checker)
    if all(test.answer is None for test in tests):
        return guesses[0]
    complaints = []
    for guess in guesses:
        if not (complaint := complaint_about_answer(guess, tests, runner)):
            _check_that_it_accepts(guess, tests, runner)
            _check_that_it_rejects(guess, tests, runner)
            return guess
        complaints.append(complaint)
    raise UserError(
        f"the checker {checker.program.name} does not accept the problem's own answer, neither as `INPUT OUTPUT ANSWER`"
        f" with exit status 0 nor as `INPUT ANSWER FOLDER < OUTPUT` with 42: {complaints[0]}"
    )


def _check_that_it_accepts(checker: Tool, tests: Sequence[Test], runner: Runner) -> None:
    for test in [test for test in tests if test.sample and test.answer is not None][1:]:
        if complaint := complaint_about_answer(checker, [test], runner):
            raise UserError(f"the checker {checker.program.name} rejects the answer of {test.name}: {complaint}")


def _check_that_it_rejects(checker: Tool, tests: Sequence[Test], runner: Runner) -> None:
    """A checker that only prints its verdict would pass every program."""
    # Answers that are not in memory are large.
    answered = [(test.input, test.answer) for test in tests if isinstance(test.answer, bytes)][:_ANSWERS_TO_SPOIL]
    cases = [Question(input, answer, Run(None, output)) for input, answer in answered for output in spoiled(answer)]
    checks = _run_checker(checker, cases, runner)
    rulings = [read_ruling(checker, "checker", check, case.run) for check, case in zip(checks, cases, strict=True)]
    verdicts = [ruling.verdict if isinstance(ruling, Ruling) else None for ruling in rulings]
    accepted = [check for check, verdict in zip(checks, verdicts, strict=True) if verdict == Verdict.AC]
    if any(_SAYS_WRONG.search(_words(check)) for check in accepted) or (accepted and Verdict.WA not in verdicts):
        yes, no = (tools.ICPC_YES, tools.ICPC_NO) if checker.convention == "icpc" else (0, 1)
        raise UserError(
            f"the checker {checker.program.name} accepts a spoiled sample answer: what it prints is not its verdict, "
            f"so it must exit with status {yes} for a right output and {no} for a wrong one"
        )


def spoiled(answer: bytes) -> Iterator[bytes]:
    """Outputs that are wrong in nearly any problem. Subtler damage may well leave a right answer."""
    tokens = answer.split()
    yield b"?! " * max(len(tokens), 1) + b"\n"
    if tokens:
        yield b""
    if len(tokens) > 1:
        yield answer.rstrip().removesuffix(tokens[-1]) + b"\n"
    if _LAST_NUMBER.search(answer):
        yield _LAST_NUMBER.sub(b"-" + b"987654321" * 5, answer)


def complaint_about_answer(checker: Tool, tests: Sequence[Test], runner: Runner) -> str | None:
    """What the checker holds against the first official answer, given as an output; None if it accepts it."""
    cases = (Question(test.input, test.answer, Run(None, test.answer)) for test in tests if test.answer is not None)
    case = next(cases, None)
    if case is None:
        return "the problem has no answers"
    (result,) = check(checker, [case], runner)
    if isinstance(result, Fault):
        return str(result)
    return None if result.verdict == Verdict.AC else result.message


def check(checker: Tool, cases: Sequence[Question], runner: Runner) -> list[Ruling | Fault]:
    """The checker's ruling on each case, or how it failed to give one."""
    checks = _run_checker(checker, cases, runner)
    return [read_ruling(checker, "checker", check, case.run) for check, case in zip(checks, cases, strict=True)]


def _run_checker(checker: Tool, cases: Sequence[Question], runner: Runner) -> list[Run]:
    icpc = checker.convention == "icpc"
    return runner.run_many(
        checker.program,
        [case.run.output if icpc else b"" for case in cases],
        tools.TOOL_LIMITS,
        arguments=(*(ICPC_ARGUMENTS if icpc else ("input", "output", "answer")), *checker.arguments),
        files=[
            {"input": input, "answer": answer, **(FEEDBACK_FOLDER if icpc else {"output": run.output})}
            for input, answer, run in cases
        ],
        keep=FEEDBACK_FILES if icpc else (),
    )


def read_ruling(tool: Tool, role: tools.Role, check: Run, run: Run) -> Ruling | Fault:
    """What a checker's or an interactor's own run, `check`, says of the program's."""
    ruling = None
    if not tools.exceeded_limit(check):
        ruling = {"icpc": _icpc_ruling, "uoj": _uoj_ruling}.get(tool.convention, _testlib_ruling)(check, run)
    if ruling is None:
        return tools.tool_fault(tool, role, check, tools.last_line(_feedback(check, _ERROR)))
    if ruling.verdict == Verdict.AC:
        return ruling
    return replace(ruling, message=tools.last_line(_words(check)) or f"the {role} rejected the output")


def _words(check: Run) -> str:
    return _feedback(check, _MESSAGE) or check.stderr or as_text(read_data(check.output))


def _icpc_ruling(check: Run, run: Run) -> Ruling | None:
    if check.exit_status == tools.ICPC_NO:
        return Ruling(Verdict.WA, run)
    if check.exit_status != tools.ICPC_YES:
        return None
    try:
        share, points = (float(text) if (text := _feedback(check, name)) else None for name in (_SHARE, _POINTS))
    except ValueError:
        return None
    in_range = 0 <= (share or 0) <= 1 and 0 <= (points or 0) < math.inf
    return Ruling(Verdict.AC, run, score=share, points=points) if in_range else None


def _testlib_ruling(check: Run, run: Run) -> Ruling | None:
    # Python and Java exit with 1 on an exception, which must not pass for testlib's "wrong answer".
    if tools.uncaught_exception(check) not in (None, "AssertionError"):
        return None
    if check.exit_status in _TESTLIB_REJECTIONS or check.stderr.startswith("partially correct"):
        return Ruling(Verdict.WA, run)
    if check.exit_status == _TESTLIB_POINTS:
        return _points_ruling(check, run)
    return Ruling(Verdict.AC, run) if check.exit_status == 0 else None


def _uoj_ruling(check: Run, run: Run) -> Ruling | None:
    said = _SAID.search(check.stderr)
    if said is None or said[1] == "FAIL" or check.exit_status < 0:
        return None
    if said[1] == "points":
        return _points_ruling(check, run)
    return Ruling(Verdict.AC if said[1] == "ok" else Verdict.WA, run)


def _points_ruling(check: Run, run: Run) -> Ruling | None:
    """Points up to 1 are a share of the test; more are on the problem's own scale."""
    said = _SAID_POINTS.search(check.stderr)
    if said is None:
        return None
    if (points := float(said[1])) > 1:
        return Ruling(Verdict.AC, run, points=points)
    return Ruling(Verdict.AC if points == 1 else Verdict.WA, run, score=points)


def _feedback(check: Run, name: str) -> str:
    return as_text(read_data(check.files.get(name, b""))).strip()
