"""Ask a problem's own validators whether inputs are legal."""

import re
import signal
from collections.abc import Sequence
from copy import replace

from countercase.errors import Fault, UserError
from countercase.judging import tools
from countercase.judging.results import Run
from countercase.judging.runner import Runner
from countercase.problem.model import Data, Limits, Test, Tool, read_data
from countercase.serial import as_text

_TRIAL_TESTS = 3
_SCREENING_SECONDS, _SCREENING_SECONDS_PER_BYTE = 0.5, 5e-6
# Real validators refuse an input by a failed assertion, or by any exception that parsing it raises. These exceptions
# are about the validator's own code.
_OWN_MISTAKES = frozenset(
    {"NameError", "UnboundLocalError", "ImportError", "ModuleNotFoundError", "SyntaxError", "NotImplementedError"}
    | {"RecursionError", "ZeroDivisionError", "FileNotFoundError", "PermissionError", "StackOverflowError"}
)
_FAILED_STATEMENT = re.compile(r"line (\d+), in .*\n\s+(\S.*)\n(?:\s+[~^]+\n)?AssertionError\s*\Z")
_CTD_COMPLAINT = re.compile(r"(\d+):(\d+) (.+)")


def ready(validator: Tool, tests: Sequence[Test], runner: Runner) -> Tool:
    """The validator, built and tried on official tests: one that accepts none cannot be believed when it refuses."""
    validator = tools.built(validator, "validator", runner)
    trials = tests[:_TRIAL_TESTS]
    if not trials:
        return validator
    runs = _run(validator, [_with_unix_lines(test.input) for test in trials], runner)
    accepted = next((run for run in runs if _accepts(validator, run)), None)
    if accepted is None:
        raise UserError(
            f"the validator {validator.program.name} does not accept the problem's own test {trials[0].name}: "
            + _reason(runs[0])
        )
    if validator.convention == "unstated":
        return replace(validator, convention="icpc" if accepted.exit_status == tools.ICPC_YES else "testlib")
    return validator


def validate(validators: Sequence[Tool], inputs: Sequence[Data], runner: Runner) -> list[str | None]:
    """For each input, None if every validator accepts it, else the first refusal."""
    refusals: dict[int, str] = {}
    faults: dict[int, Fault] = {}
    for validator in validators:
        pending = [index for index in range(len(inputs)) if index not in refusals]
        for index, run in zip(pending, _run(validator, [inputs[index] for index in pending], runner), strict=True):
            if _accepts(validator, run):
                continue
            if _crashed(run):
                faults.setdefault(index, tools.tool_fault(validator, "validator", run))
            else:
                refusals[index] = f"{validator.program.name}: {_reason(run)}"
    # One validator may rely on the format that another checks, so its crash on a refused input is no fault.
    if undecided := faults.keys() - refusals.keys():
        raise faults[min(undecided)]
    return [refusals.get(index) for index in range(len(inputs))]


def screen(validators: Sequence[Tool], inputs: Sequence[bytes], runner: Runner) -> list[bool]:
    """Which inputs every validator accepts promptly. Real ones crash or loop on kinds of input that no setter wrote."""
    accepted = list(range(len(inputs)))
    seconds = _SCREENING_SECONDS + max(map(len, inputs), default=0) * _SCREENING_SECONDS_PER_BYTE
    for validator in validators:
        runs = _run(validator, [inputs[index] for index in accepted], runner, replace(tools.TOOL_LIMITS, time=seconds))
        accepted = [index for index, run in zip(accepted, runs, strict=True) if _accepts(validator, run)]
    return list(map(set(accepted).__contains__, range(len(inputs))))


def _run(validator: Tool, inputs: Sequence[Data], runner: Runner, limits: Limits = tools.TOOL_LIMITS) -> list[Run]:
    return runner.run_many(validator.program, inputs, limits, arguments=validator.arguments)


def _accepts(validator: Tool, run: Run) -> bool:
    if tools.exceeded_limit(run):
        return False
    if validator.convention == "unstated":
        return run.exit_status in (0, tools.ICPC_YES)
    return run.exit_status == (tools.ICPC_YES if validator.convention == "icpc" else 0)


def _crashed(run: Run) -> bool:
    killed = run.exit_status < 0 and run.exit_status != -signal.SIGABRT
    return killed or tools.exceeded_limit(run) or tools.uncaught_exception(run) in _OWN_MISTAKES


def _reason(run: Run) -> str:
    if assertion := _FAILED_STATEMENT.search(run.stderr):
        return tools.last_line(f"line {assertion[1]}: {assertion[2]}")
    if position := _CTD_COMPLAINT.match(run.stderr):
        return tools.last_line(f"line {position[1]}, column {position[2]}: {position[3]}")
    said = tools.last_line(run.stderr) or tools.last_line(as_text(read_data(run.output)))
    return said or run.detail or f"exit status {run.exit_status}"


def _with_unix_lines(input: Data) -> bytes:
    return read_data(input).replace(b"\r\n", b"\n").removesuffix(b"\n") + b"\n"
