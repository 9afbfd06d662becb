"""What validators, checkers and interactors share: how they are made ready, and how their runs are read."""

import re
from copy import replace
from typing import Literal

from countercase.errors import Fault, UserError
from countercase.judging.results import Run
from countercase.judging.runner import Runner
from countercase.problem.model import Limits, Program, Tool, Verdict, read_data
from countercase.serial import as_text

type Role = Literal["validator", "checker", "interactor"]

TOOL_LIMITS = Limits(time=60.0, memory=2048)
"""The ICPC package format's defaults for validation."""
ICPC_YES, ICPC_NO = 42, 43

UNFINISHED = re.compile(r'^\s*raise NotImplementedError\("TODO: (.*)"\)', re.MULTILINE)
"""What a skeleton leaves to the user."""

_SHOWN_CHARACTERS = 300
_PYTHON_2_SHEBANG = re.compile(r"#!.*(?:python|pypy)2")
_UNCAUGHT = re.compile(
    r"^Traceback \(most recent call last\):\n(?:[ \t].*\n)+(?:\w+\.)*(?P<python>\w+)(?![\s\S]*^Traceback )"
    r'|^Exception in thread ".*?" (?:[\w$]+[.$])*(?P<java>\w+)',
    re.MULTILINE,
)
_ERROR_LINE = re.compile(
    r"^(?:Exception in thread \".*?\" )?((?:[\w$]+\.)*[\w$]*(?:Error|Exception)(?::.*)?)$", re.MULTILINE
)
_CTD_TRANSLATOR = """
import sys
from checktestdata.parser import ParserException, parse
from checktestdata.tokenizer import tokenize
try:
    sys.stdout.buffer.write(parse(tokenize(sys.stdin.buffer.read())).python_code(standalone=True).encode())
except ParserException as error:
    sys.exit(f"line {error.token.line}: {error}")
"""


class ToolFault(Fault):
    """A validator, checker or interactor failed on one input."""


def tool_from(program: Program, role: Role) -> Tool:
    """A user's own tool. The judge learns its convention from how it treats the samples."""
    if program.suffix != ".ctd":
        return Tool(program, "unstated")
    if role != "validator":
        raise UserError(f"{program.name}: a .ctd file can be a validator, not a {role}")
    return Tool(program, "ctd")


def built(tool: Tool, role: Role, runner: Runner) -> Tool:
    """The tool in a form that runs here, or a `UserError` that says why there is none."""
    if unfinished := UNFINISHED.search(tool.program.source):
        raise UserError(f"the {role} {tool.program.name} is not finished: {unfinished[1]}, and remove the TODO")
    try:
        program = (_from_ctd if tool.convention == "ctd" else in_its_python)(tool.program, runner)
        error = runner.build(program).error
    except UserError as cause:
        raise UserError(f"the {role} {tool.program.name} cannot run here: {cause}") from cause
    if error is not None:
        raise UserError(f"the {role} {tool.program.name} does not compile: {compiler_complaint(error)}")
    return replace(tool, program=program, convention="icpc" if tool.convention == "ctd" else tool.convention)


def in_each_convention(tool: Tool) -> list[Tool]:
    """The ways to run a tool that does not state its convention, the likeliest first."""
    source = tool.program.source
    guesses = [replace(tool, convention="testlib"), replace(tool, convention="icpc")]
    looks_icpc = "testlib.h" not in source and re.search(rf"\b(?:{ICPC_YES}|{ICPC_NO})\b", source)
    return guesses[::-1] if looks_icpc else guesses


def in_its_python(program: Program, runner: Runner) -> Program:
    """A package's program, marked as Python 2 if its first line or its syntax says so.

    It is never translated: `/`, `map` and `input` would silently change their meaning.
    """
    if program.suffix != ".py" or program.language:
        return program
    old = replace(program, language="python2")
    if _PYTHON_2_SHEBANG.match(program.source):
        return old
    error = runner.build(program).error
    if error is None:
        return program
    try:
        return program if runner.build(old).error else old
    except UserError:
        return old if "Missing parentheses in call to" in error else program


def uncaught_exception(run: Run) -> str | None:
    """The name of the exception that ended a Python or Java program."""
    found = _UNCAUGHT.search(run.stderr) if run.exit_status == 1 else None
    return found and (found["python"] or found["java"])


def exceeded_limit(run: Run) -> bool:
    return run.failure not in (None, Verdict.RE)


def tool_fault(tool: Tool, role: Role, run: Run, words: str = "") -> ToolFault:
    ending = run.detail or f"exit status {run.exit_status}"
    words = words or last_line(run.stderr)
    return ToolFault(f"the {role} {tool.program.name} failed ({ending})" + (f": {words}" if words else ""))


def own_error(run: Run) -> str:
    """How a run failed, in the program's own words where it left any."""
    if run.failure == Verdict.CE:
        return compiler_complaint(run.stderr)
    if run.failure not in (None, Verdict.RE):
        return run.detail
    said = [*_ERROR_LINE.findall(run.stderr)][-1:] or [last_line(run.stderr)]
    return ": ".join(filter(None, (run.detail or "a thread crashed", last_line(said[0]))))


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2].strip()[:_SHOWN_CHARACTERS]


def compiler_complaint(message: str) -> str:
    """The line of a compiler's message that names the first error."""
    found = re.search(r"^.*(?:\berror\b|^\w+Error:).*", message, re.MULTILINE)
    return last_line(found[0] if found else message)


def _from_ctd(script: Program, runner: Runner) -> Program:
    """A Checktestdata script as a stand-alone Python program."""
    run = runner.run(Program(_CTD_TRANSLATOR, ".py"), script.source.encode(), TOOL_LIMITS)
    if run.failure:
        raise UserError(f"it cannot be read as Checktestdata: {last_line(run.stderr) or run.detail}")
    return Program(as_text(read_data(run.output)), ".py", script.name)
