"""Whether a failure is the program's own, or comes from this machine's interpreter or compiler."""

import re
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import replace

from countercase.errors import CountercaseError
from countercase.evidence.legs import Leg
from countercase.judging.installations import version_of
from countercase.judging.judge import Judge
from countercase.judging.languages import Language
from countercase.judging.pythons import Interpreter, other_pythons
from countercase.judging.results import Run
from countercase.judging.toolchains import language_of
from countercase.problem.model import Data, Program, Toolchain, Verdict

_LIMITS_PASSED = (Verdict.TLE, Verdict.MLE)
_MODULE = re.compile(r"No module named '(\w+)")
# These hold even where the machine has no other interpreter to show it.
_ONLY_ON_NEW_PYTHONS = {
    "for integer string conversion": "before 3.11 Python does not limit the digits of an integer",
    "RecursionError: Stack overflow (used": "before 3.14 Python needs less stack for each call",
}


def on_any_toolchain(
    judge: Judge, program: Program, input: Data, run: Run, wrong: Leg, is_right: Callable[[Run], bool]
) -> Leg:
    """`wrong`, a proven leg for this run, or a weak one if the judge's toolchain might let the program pass."""
    language = language_of(judge.on_toolchain(program))
    lacking = _lacking(language, run)
    if language.is_own_python and not language.named:
        replays = _replays(judge, program, input, _worth_asking(run))
        for python, other in replays.items():
            passes = not other.failure and is_right(other)
            if passes and python.is_pypy and run.failure == Verdict.TLE:
                hint = f"{python} needs only {other.time:.2f} s, so choose PyPy if the judge has it"
                wrong = replace(wrong, reason=f"{wrong.reason}; {hint}")
            elif passes or (lacking and other.failure != Verdict.CE and not _lacking(language, other)):
                reason = f"{wrong.reason} on {version_of(language)}, but not on {python}"
                return Leg("weak", reason, f"name the judge's interpreter, as in --python {python.option}")
        for sign, difference in _ONLY_ON_NEW_PYTHONS.items():
            if sign in run.stderr:
                reason = f"{wrong.reason} on {version_of(language)}, but {difference}"
                return Leg("weak", reason, "name the judge's interpreter with --python")
    if not lacking:
        return wrong
    action = "build" if run.failure == Verdict.CE else "run"
    option = "--compiler" if language.compilers else "--python"
    reason = f"{version_of(language)} cannot {action} {program.name} here: {lacking}"
    return Leg("weak", reason, f"supply what it lacks, or name the judge's toolchain with {option}", set_up_error=True)


def _lacking(language: Language, run: Run) -> str | None:
    """The line that tells of a library, or a version of the language, which is not on this machine."""
    if not (run.failure in (Verdict.RE, Verdict.CE) or run.thread_crashed):
        return None
    for pattern in filter(None, (language.missing, "" if language.named else language.other_version)):
        for found in re.finditer(pattern, run.stderr, re.MULTILINE):
            line = run.stderr[run.stderr.rfind("\n", 0, found.end() - 1) + 1 :].partition("\n")[0].strip()
            module = _MODULE.search(line)
            # A judge has the whole standard library of the interpreter that was named, and no more of it.
            if not (language.named and module and module[1] in sys.stdlib_module_names):
                return line[:300]
    return None


def _worth_asking(run: Run) -> list[Interpreter]:
    """A crash is quick to repeat on all. Other failures cost a whole run each, so a few stand for the rest."""
    others = other_pythons()
    if run.failure in (Verdict.RE, Verdict.CE) or run.thread_crashed:
        return others
    cpythons = [python for python in others if not python.is_pypy]
    if run.failure not in _LIMITS_PASSED:
        return cpythons[:1]
    spread = [cpythons[place] for place in (0, len(cpythons) // 2, -1)] if cpythons else []
    pypy = others[len(cpythons) :][-1:] if run.failure == Verdict.TLE else []
    return list(dict.fromkeys(spread + pypy))


def _replays(judge: Judge, program: Program, input: Data, pythons: Sequence[Interpreter]) -> dict[Interpreter, Run]:
    def replay(python: Interpreter) -> Run | None:
        try:
            return judge.run(replace(program, toolchain=Toolchain(python=python.path)), input, fresh=True)
        except CountercaseError:  # An interpreter that does not work in the sandbox says nothing of the program.
            return None

    with ThreadPoolExecutor(judge.runner.jobs) as threads:
        return {python: run for python, run in zip(pythons, threads.map(replay, pythons), strict=True) if run}
