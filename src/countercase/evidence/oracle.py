"""Where right answers come from: the problem's tests, references, or a model's brute forces that agree."""

import re
import time
from collections.abc import Callable, Sequence
from copy import replace
from dataclasses import dataclass, field
from functools import cached_property

from countercase.errors import UserError
from countercase.judging.installations import version_of
from countercase.judging.judge import Judge
from countercase.judging.results import Ruling, Run
from countercase.judging.sanitizers import sanitizer_complaint
from countercase.judging.toolchains import language_of
from countercase.judging.tools import ToolFault, compiler_complaint, own_error
from countercase.problem.model import Data, Program, Test, Verdict, read_data

GIVE_A_REFERENCE = "give a correct program with --ref"

_WRAPS_SILENTLY = re.compile(r"\b(?:unsigned|u(?:ll|int\d*|64)|uint\w*_t|__uint128_t|numpy|numba|ctypes)\b")
_TIMEOUTS_PER_BATCH = 2
_TESTS_FOR_A_CHECKER = 4
_SLOWDOWN_WHEN_CHECKED = 3


@dataclass(frozen=True, slots=True)
class Answer:
    output: Data | None = None
    source: str = ""
    """Whose answer it is, as it reads in a sentence."""
    doubt: str = ""
    """Why it can convict no program."""
    is_fixed: bool = False
    """It is a test's, so no run can confirm or change it."""
    failure: Verdict | None = None
    """Why there is no answer, when the programs that should give one all failed."""
    error: str = ""
    """How the first of them failed, or how they differ."""
    trace: bytes = field(default=b"", repr=False, compare=False)

    @property
    def trusted(self) -> bool:
        return self.output is not None and not self.doubt


NO_ANSWER = Answer()


class Oracle:
    def __init__(self, judge: Judge, programs: Sequence[Program], test_with: Callable[[bytes], Test | None]) -> None:
        """A model's programs are asked only where nobody else's are at hand."""
        self._judge, self._test_with = judge, test_with
        self.programs = tuple(program for program in programs if program.origin != "model") or tuple(programs)
        self.origin = self.programs[0].origin if programs else None
        self.has_erred = False
        """Whether a closer look has put one of its answers in doubt."""
        self.conflicts: dict[str, str] = {}
        """For each saved test whose answer the programs contradict, whose answer took its place."""

    @property
    def sample_time(self) -> float:
        """The slowest time on a sample that was answered. Raises `UserError` if a program fails a sample."""
        return max((ruling.run.time for ruling in self._on_samples if not ruling.run.failure), default=0.0)

    @property
    def shows_other_answers(self) -> bool:
        """A reference that departs from a sample's answer, where that may be allowed, shows that it is."""
        return self.origin != "model" and any(ruling.doubt for ruling in self._on_samples)

    @cached_property
    def _on_samples(self) -> list[Ruling]:
        every, samples = list[Ruling](), self._judge.problem.samples
        for program in self.programs:
            if (error := self._judge.build(program).error) is not None:
                raise self._unusable(program, "does not compile", compiler_complaint(error))
            inputs = [test.input for test in samples]
            runs = self._judge.run_many(program, inputs, until_failure=True)
            rulings = self._judge.rule_many(inputs, [test.answer for test in samples], runs)
            for test, ruling in zip(samples, rulings, strict=False):
                if ruling.verdict == Verdict.RE or ruling.run.thread_crashed:
                    raise self._unusable(program, f"fails {test.name}", own_error(ruling.run))
                if ruling.verdict == Verdict.WA and ruling.certain:
                    raise self._unusable(program, f"fails {test.name}", ruling.message)
            every += rulings
        return every

    def _unusable(self, program: Program, fault: str, why: str) -> UserError:
        version = version_of(language_of(self._judge.on_toolchain(program)))
        return UserError(f"the reference {program.name} {fault} on {version}: {why}")

    @cached_property
    def suits_checker(self) -> bool:
        """Whether an output can stand in for an answer file. In some packages that file is a note for the checker."""
        problem = self._judge.problem
        if not (problem.checker and self.programs) or problem.interactor:
            return True
        inputs = [read_data(test.input) for test in problem.tests if test.official][:_TESTS_FOR_A_CHECKER]
        runs = self._runs(self.programs[0], inputs, 2 * problem.limits.time, None, fresh=False)
        return all(
            run.failure or self.passes_checker(data, run.output) for data, run in zip(inputs, runs, strict=False)
        )

    def answers(
        self,
        inputs: Sequence[bytes],
        seconds: float,
        deadline: float | None = None,
        *,
        fresh: bool = False,
        quick: bool = False,
        served: bool = False,
    ) -> list[Answer]:
        """One for each input. Put the likeliest to be quick first: after a few timeouts the rest go unanswered.

        `quick` asks only the first of a package's solutions, which is enough to look for a failure.
        """
        programs = self.programs[:1] if quick and self.origin == "package" else self.programs
        tests = list(map(self._test_with, inputs))
        asked = [data for data, test in zip(inputs, tests, strict=True) if not _has_official_answer(test)]
        columns = [self._runs(program, asked, seconds, deadline, fresh, served) for program in programs]
        # A program that was never asked might have disagreed.
        rows = (dict(zip(programs, runs, strict=True)) for runs in zip(*columns, strict=False))
        computed = map(self._agreed, asked, rows, strict=False)
        return [
            self._with_test(test, NO_ANSWER if _has_official_answer(test) else next(computed, NO_ANSWER))
            for test in tests
        ]

    def confirmed(self, data: bytes, earlier: Answer, seconds: float) -> Answer:
        """The answer from fresh runs of all the programs, in doubt unless it is the `earlier` one."""
        if earlier.is_fixed:
            return earlier
        [answer] = self.answers([data], seconds, fresh=True)
        if earlier.output is None or (answer.output is not None and self._agree(data, earlier.output, answer.output)):
            return answer
        self.has_erred = True
        return replace(earlier, doubt=answer.error or "the reference did not give that answer in a second run")

    def vetted(self, data: bytes, answer: Answer) -> Answer:
        """The answer, in doubt if its program overflows or is undefined on this input."""
        if answer.output is None or answer.doubt or answer.is_fixed:
            return answer
        doubts = [self._flaw(program, data, answer.output) for program in self.programs]
        # One sound program vouches for what the others printed too.
        doubt = doubts[0] if all(doubts) else ""
        if not doubt and self._judge.problem.checker and not self.passes_checker(data, answer.output):
            doubt = "the checker does not accept the reference's own output here"
        self.has_erred |= bool(doubt)
        return replace(answer, doubt=doubt)

    def objects_to(self, data: bytes, answer: Answer) -> bool:
        """Whether a reference that is sound on the samples is undefined on this input."""
        if answer.output is None or answer.is_fixed or not self._is_sound_on_samples:
            return False
        return bool(self._flaw(self.programs[0], data, answer.output))

    def is_exact_on(self, data: bytes) -> bool:
        """Whether a reference's integers cannot have wrapped round unnoticed."""

        def is_exact(program: Program) -> bool:
            if _WRAPS_SILENTLY.search(program.source):
                return False
            is_checked = self._judge.runner.has_checked_build(program)
            return program.suffix == ".py" or (is_checked and not self._checked_run(program, data).failure)

        return any(map(is_exact, self.programs))

    @cached_property
    def _is_sound_on_samples(self) -> bool:
        samples = zip(self._judge.problem.samples, self._on_samples, strict=False)
        return not any(self._flaw(self.programs[0], read_data(test.input), one.run.output) for test, one in samples)

    def _flaw(self, program: Program, data: bytes, output: Data) -> str:
        if not self._judge.runner.has_checked_build(program):
            return ""
        run = self._checked_run(program, data)
        if run.failure == Verdict.RE and (complaint := sanitizer_complaint(run.stderr, program)):
            return f"a checked build of the reference {program.name} reports {complaint}"
        if not run.failure and not self._agree(data, output, run.output):
            return f"the answer of the reference {program.name} changes with the compiler's flags"
        return ""

    def _checked_run(self, program: Program, data: bytes) -> Run:
        limits = self._judge.problem.limits
        limits = replace(limits, time=_SLOWDOWN_WHEN_CHECKED * limits.time, memory=max(limits.memory, 2048))
        return self._judge.run(program, data, limits=limits, checked=True)

    def passes_checker(self, data: bytes, output: Data) -> bool:
        try:
            return self._judge.rule(data, output, Run(None, output)).verdict == Verdict.AC
        except ToolFault:
            return False

    def _agree(self, data: bytes, answer: Data, output: Data) -> bool:
        if answer == output:
            return True
        ruling = self._judge.rule(data, answer, Run(None, output))
        return ruling.verdict == Verdict.AC or not ruling.certain

    def _with_test(self, test: Test | None, computed: Answer) -> Answer:
        """A saved answer is only what some earlier reference printed, so today's outranks it."""
        if test is None or test.answer is None:
            return computed
        if not computed.trusted or computed.output is None:
            return Answer(test.answer, f"the answer of {test.name}", is_fixed=True)
        if not self._agree(read_data(test.input), computed.output, test.answer):
            self.conflicts[test.name] = computed.source
        return computed

    def _runs(
        self,
        program: Program,
        inputs: list[bytes],
        seconds: float,
        deadline: float | None,
        fresh: bool,
        served: bool = False,
    ) -> list[Run]:
        limits = self._judge.problem.limits
        # A brute force may be wasteful and still right.
        limits = replace(limits, time=seconds, memory=max(limits.memory, 2048))
        runs: list[Run] = []
        while len(runs) < len(inputs) and sum(run.failure == Verdict.TLE for run in runs) < _TIMEOUTS_PER_BATCH:
            runs += self._judge.run_many(
                program,
                inputs[len(runs) :],
                limits=limits,
                fresh=fresh,
                deadline=deadline,
                until_failure=True,
                served=served,
            )
            if deadline is not None and time.monotonic() >= deadline:
                break
        return runs

    def _agreed(self, data: bytes, runs: dict[Program, Run]) -> Answer:
        finished = [(program, run) for program, run in runs.items() if not (run.failure or run.thread_crashed)]
        if not finished:
            program, run = next(iter(runs.items()))
            return Answer(failure=run.failure or Verdict.RE, error=f"{program.name}: {own_error(run)}")
        if not self.suits_checker:
            return NO_ANSWER
        (program, first), *others = finished
        for other, run in others:
            if not self._agree(data, first.output, run.output):
                return Answer(error=f"{program.name} and {other.name} give different answers")
        if self.origin != "model":
            return Answer(first.output, f"the answer of the reference {program.name}", trace=first.trace)
        if others:
            return Answer(first.output, f"the answer on which {len(finished)} written brute forces agree")
        return Answer(first.output, f"the answer of {program.name}", "one program by a model is no proof")


def _has_official_answer(test: Test | None) -> bool:
    return test is not None and test.official and test.answer is not None
